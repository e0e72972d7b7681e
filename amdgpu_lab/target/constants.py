"""Inline constants: the values that an instruction can name without a literal dword."""

import struct
from functools import cache

from .opcodes import OperandInfo
from .subtarget import Subtarget

INLINE_INTEGERS = range(-16, 65)
INLINE_FLOATS = (0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0)
# 1/(2 pi) as the hardware holds it, which is not always the nearest value.
INVERSE_TWO_PI = {"f16": 0x3118, "bf16": 0x3E22, "f32": 0x3E22F983, "f64": 0x3FC45F306DC9C882}


def signed(value: int, bits: int) -> int:
    """The low `bits` bits of `value`, read as two's complement."""
    return ((value + (1 << bits - 1)) & (1 << bits) - 1) - (1 << bits - 1)


def float_bits(value: float, float_type: str) -> int:
    """The encoding of `value` as "f16", "bf16", "f32" or "f64"."""
    if float_type == "bf16":
        return float_bits(value, "f32") >> 16
    code = {"f16": "<e", "f32": "<f", "f64": "<d"}[float_type]
    return int.from_bytes(struct.pack(code, value), "little")


@cache
def _inline_floats(float_type: str, has_inverse_two_pi: bool) -> frozenset[int]:
    patterns = {float_bits(value, float_type) for value in INLINE_FLOATS}
    return frozenset(patterns | {INVERSE_TWO_PI[float_type]} if has_inverse_two_pi else patterns)


def is_inline_value(value: int, value_type: str, subtarget: Subtarget) -> bool:
    """Whether `value`, read as `value_type` (see `OperandInfo`), is an inline constant."""

    def fits(bits: int, float_type: str) -> bool:
        floats = _inline_floats(float_type, subtarget.has("inv-2pi-inline-imm"))
        return signed(value, bits) in INLINE_INTEGERS or value & (1 << bits) - 1 in floats

    match value_type:
        case "i32" | "f32" | "v2i32" | "v2f32" | "v2i16":
            return fits(32, "f32")
        case "i64" | "f64":
            return fits(64, "f64")
        case "av64":  # A pseudo that becomes two 32-bit moves.
            return fits(32, "f32") and is_inline_value(value >> 32, "i32", subtarget)
        case "i16":
            return signed(value, 64) in INLINE_INTEGERS
        case "f16" | "bf16":
            is_16_bits = -(1 << 15) <= signed(value, 64) < 1 << 16
            return is_16_bits and subtarget.has("16-bit-insts") and fits(16, value_type)
        case "splat_f16" if subtarget.generation >= 11:
            low, high = value & 0xFFFF, value >> 16 & 0xFFFF
            return signed(value, 32) in INLINE_INTEGERS or (low == high and fits(16, "f16"))
        case "v2f16" | "splat_f16":
            return fits(32, "f16")
        case "v2bf16":
            return fits(32, "bf16")
    return False


def is_inline_constant(value: int, info: OperandInfo, subtarget: Subtarget) -> bool:
    """Whether `value` in this operand costs no literal dword."""
    if info.kind == "literal":
        return False
    if info.is_source or info.kind == "barrier_id":
        return is_inline_value(value, info.value_type, subtarget)
    return True
