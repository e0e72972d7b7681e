"""Constants that MIR spells out: typed IR constants, and the fields of S_DELAY_ALU."""

from __future__ import annotations

import re
import struct

from ..errors import TargetError
from ..target.constants import float_bits, signed
from .operands import TypedImm

_DEPENDENCIES = (
    "NONE",
    *(f"VALU_DEP_{n}" for n in (1, 2, 3, 4)),
    *(f"TRANS32_DEP_{n}" for n in (1, 2, 3)),
    *(f"SALU_CYCLE_{n}" for n in range(8)),
)
_SKIPS = "SAME", "NEXT", *(f"SKIP_{n}" for n in range(1, 7))
_DELAY = re.compile(r"\.id0_(\w+?)(?:_skip_(\w+?)_id1_(\w+))?")


def read_float(text: str) -> float:
    """A decimal float, or a hexadecimal one, which IR writes as a double whatever its type."""
    if not text.startswith("0x"):
        return float(text)
    return float(struct.unpack(">d", int(text, 16).to_bytes(8))[0])


def typed_constant(type: str, text: str) -> TypedImm:
    """A constant in the spelling that LLVM prints: `i32 -1`, `float 1.000000e+00`."""
    try:
        if type[0] == "i" and text not in ("true", "false"):
            number = signed(int(text), max(int(type[1:]), 1))
            text = str(bool(number)).lower() if type == "i1" else str(number)
        elif type in ("half", "bfloat", "float", "double") and text[:3] not in ("0xH", "0xR"):
            text = _float_text(type, read_float(text))
    except (ValueError, OverflowError):
        raise TargetError(f"'{text}' is not a constant of type {type}") from None
    return TypedImm(type, text)


def _float_text(type: str, value: float) -> str:
    if type == "half":
        return f"0xH{float_bits(value, 'f16'):04X}"
    if type == "bfloat":
        return f"0xR{float_bits(value, 'bf16'):04X}"
    # Decimal only if six digits are exact; else the bits of a double, whatever the type.
    decimal = f"{float(f'{value:.5e}'):.6e}"
    is_exact = "n" not in decimal and float(decimal) == value
    return decimal if is_exact else f"0x{float_bits(value, 'f64'):X}"


def delay_value(text: str) -> int:
    """The operand of S_DELAY_ALU for a name such as `.id0_VALU_DEP_1_skip_NEXT_id1_VALU_DEP_2`."""
    match = _DELAY.fullmatch(text)
    first, skip, second = (match[1], match[2] or "SAME", match[3] or "NONE") if match else [""] * 3
    if not {first, second} <= set(_DEPENDENCIES) or skip not in _SKIPS:
        hint = "it looks like .id0_VALU_DEP_1 or .id0_VALU_DEP_1_skip_NEXT_id1_SALU_CYCLE_1"
        raise TargetError(f"'{text}' is not a delay", hint=hint)
    return _DEPENDENCIES.index(first) | _SKIPS.index(skip) << 4 | _DEPENDENCIES.index(second) << 7


def delay_text(value: int) -> str:
    first, skip, second = value & 15, value >> 4 & 7, value >> 7 & 15
    rest = f"_skip_{_SKIPS[skip]}_id1_{_DEPENDENCIES[second]}" if skip or second else ""
    return f".id0_{_DEPENDENCIES[first]}{rest}"
