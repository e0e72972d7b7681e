"""The MODE register, as far as it is modelled: denormals, and whether omod is obeyed."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ..mir import Function
from .isa.numbers import flush
from .keys import MODE
from .lanes import Word, select
from .waves import Waves

if TYPE_CHECKING:
    from .program import Program

ROUNDING_BITS = 0xF
KEEPS_DENORMALS = 0xF0
_DENORMAL_KEYS = (
    "fp32-input-denormals",
    "fp32-output-denormals",
    "fp64-fp16-input-denormals",
    "fp64-fp16-output-denormals",
)
_DX10_CLAMP, _IEEE = 1 << 8, 1 << 9


def initial_mode(function: Function) -> int:
    if descriptor := function.info.get("descriptor"):
        single = descriptor.get("float_denorm_mode_32", 0)
        denormals = single | descriptor.get("float_denorm_mode_16_64", 3) << 2
        is_ieee = descriptor.get("ieee_mode", 1)
    else:
        mode = function.info.get("mode", {})
        denormals = sum(mode.get(key, True) << bit for bit, key in enumerate(_DENORMAL_KEYS))
        is_ieee = mode.get("ieee", True)
    return int(denormals << 4 | _DX10_CLAMP | _IEEE * bool(is_ieee))


def _keeps_denormals(kind: str, *, is_input: bool) -> int:
    return 1 << 4 + 2 * (kind != "f32") + (not is_input)


def obeys_omod(waves: Waves, kind: str) -> Word:
    """Up to gfx10, hardware ignores an output multiplier in IEEE mode, or if it keeps denormals."""
    if waves.machine.program.subtarget.generation > 10:
        return np.True_
    return waves[MODE] & np.uint32(_IEEE | _keeps_denormals(kind, is_input=False)) == 0


def flusher(kind: str, program: Program, *, is_input: bool) -> Callable[[Waves, Word], Word] | None:
    """What MODE does to a float of this kind, or None if this program never flushes."""
    if kind[0] != "f" or not program.may_flush_denormals:
        return None
    keeps = np.uint32(_keeps_denormals(kind, is_input=is_input))
    return lambda waves, value: select(waves[MODE] & keeps != 0, value, flush(value))
