"""Registers as assembly spells them: `v[4:5]` is $vgpr4_vgpr5, and `v1.l` is $vgpr1_lo16."""

from __future__ import annotations

import re
from functools import cache

from ..errors import ParseError
from ..target import PhysReg, numbered, register, subreg

_FILES = {"v": "vgpr", "s": "sgpr", "a": "agpr", "acc": "agpr", "ttmp": "ttmp"}
_PREFIXES = {"vgpr": "v", "sgpr": "s", "agpr": "a", "ttmp": "ttmp"}
_NUMBERED = re.compile(r"(v|s|a|acc|ttmp)(?:(\d{1,4})|\[(\d{1,4})(?::(\d{1,4}))?\])(?:\.([lh]))?")
_PAIRS = "exec", "vcc", "tba", "tma", "xnack_mask"
_APERTURES = "shared_base", "shared_limit", "private_base", "private_limit"
_CONDITIONS = "scc", "vccz", "execz", "pops_exiting_wave_id"

# For each special name, the registers that it may mean: the operand's width chooses.
_SPECIAL = {
    **{f"{pair}{half}": (f"{pair}{half}",) for pair in _PAIRS for half in ("", "_lo", "_hi")},
    **{f"flat_scratch{half}": (f"flat_scr{half}",) for half in ("", "_lo", "_hi")},
    **{f"src_{name}": (f"src_{name}", f"src_{name}_lo") for name in _APERTURES},
    **{f"src_{name}": (f"src_{name}",) for name in _CONDITIONS},
    "src_flat_scratch_base_lo": ("src_flat_scratch_base_lo", "src_flat_scratch_base"),
    "src_flat_scratch_base_hi": ("src_flat_scratch_base_hi",),
    "src_lds_direct": ("lds_direct",),
    "null": ("sgpr_null", "sgpr_null64", "sgpr_null128", "sgpr_null256"),
    "m0": ("m0",),
}
_SPECIAL_NAMES = {name: text for text, names in _SPECIAL.items() for name in names}


@cache
def registers_named(text: str) -> tuple[PhysReg, ...]:
    """The registers that `text` may mean; none if it is not a register's name."""
    if special := _SPECIAL.get(text) or _SPECIAL.get(f"src_{text}"):
        return tuple(map(register, special))
    match = _NUMBERED.fullmatch(text.replace(" ", ""))
    if not match:
        return ()
    prefix, single, first, last, half = match.groups()
    start = int(single or first)
    found = numbered(_FILES[prefix], start, int(last or start) - start + 1)
    if found and half:
        found = found.part(subreg("lo16" if half == "l" else "hi16"))
    if found is None:
        hint = "an SGPR pair starts at an even register, and a wider tuple at a multiple of 4"
        raise ParseError(
            f"there is no register {text}", hint=hint if last and prefix == "s" else ""
        )
    return (found,)


@cache
def register_name(reg: PhysReg) -> str:
    if reg.file not in _PREFIXES:
        return _SPECIAL_NAMES.get(reg.name, reg.name)
    prefix = _PREFIXES[reg.file]
    if reg.size == 1:
        return f"{prefix}{reg.index}.{'h' if reg.start % 2 else 'l'}"
    last = reg.index + reg.size // 2 - 1
    return f"{prefix}{reg.index}" if reg.size == 2 else f"{prefix}[{reg.index}:{last}]"
