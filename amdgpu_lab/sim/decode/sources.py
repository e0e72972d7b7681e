"""Reading an arithmetic instruction's sources: types, modifiers, op_sel and SDWA."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ...mir import Imm, Instruction, Operand
from ..isa.numbers import field, unsigned
from ..lanes import UINT
from ..operands import Operands, Reader

NEG, ABS, OP_SEL, OP_SEL_HI, SEXT = 1, 2, 4, 8, 16
NEG_HI, DESTINATION_HIGH = ABS, OP_SEL_HI
# SDWA's selectors, as (first bit, number of bits).
SELECTIONS = (0, 8), (8, 8), (16, 8), (24, 8), (0, 16), (16, 16), (0, 32)
WHOLE_DWORD = 6
_SELECTION_NAMES = "byte 0", "byte 1", "byte 2", "byte 3", "the low half", "the high half"

_SOURCE_NAMES = {"", "imm", "immX", "simm16", "sdst", "sdst_in", "addr", "data0"}


class Source(NamedTuple):
    operand: Operand
    modifiers: int = 0
    selection: int = WHOLE_DWORD
    value_type: str = ""


def dtype_of(kind: str) -> Any:
    """The NumPy type for "u32", "f16" and the like."""
    return np.dtype(f"{kind[0]}{int(kind[1:]) // 8}").type


def sources_of(instruction: Instruction, positions: range) -> list[Source]:
    """The operands at these positions that carry values, each with its modifiers."""
    found = []
    for position in positions:
        info, operand = instruction.opcode.operands[position], instruction[position]
        name = info.name
        is_plain = name.removeprefix("v").rstrip("XY") in ("src0", "src1", "src2")
        is_tied_input = name == "vdst_in" and "WRITELANE" in instruction.name
        is_swapped = name == "vdst_in" and "_SWAP_" in instruction.name
        if is_plain or is_tied_input or is_swapped or name in _SOURCE_NAMES:
            if name == "simm16" and isinstance(operand, Imm):
                is_unsigned = instruction.name.endswith("_U32")
                operand = Imm(
                    int((np.uint16 if is_unsigned else np.int16)(np.int64(operand.value)))
                )
            modifiers = instruction.imm(f"{name}_modifiers")
            selection = instruction.imm(f"{name}_sel", WHOLE_DWORD)
            found.append(Source(operand, modifiers, selection, info.value_type))
    return found


def viewed(read: Reader, dtype: Any) -> Reader:
    return read if dtype in UINT.values() else lambda waves: read(waves).view(dtype)


def with_sign(read: Reader, bits: int, *, absolute: bool, negated: bool) -> Reader:
    """The abs and neg modifiers, which touch nothing but the sign bit."""
    if not (absolute or negated):
        return read
    keep, flip = UINT[bits]((1 << bits - absolute) - 1), UINT[bits](negated << bits - 1)
    return lambda waves: read(waves) & keep ^ flip


def _selected(whole: Reader, selection: int, bits: int) -> Reader:
    offset, count = SELECTIONS[selection]
    return lambda waves: UINT[bits](field(whole(waves), offset, count))


def read_source(source: Source, kind: str, operands: Operands, *, has_sign: bool) -> Reader:
    """A reader of the raw bits, with modifiers applied. `has_sign`: it takes abs and neg."""
    operand, modifiers, selection, _ = source
    bits = int(kind[1:])
    if selection != WHOLE_DWORD:
        whole = viewed(operands.read(operand), np.int32 if modifiers & SEXT else np.uint32)
        read = _selected(whole, selection, bits)
    else:
        read = operands.read(operand, bits, high=bits == 16 and bool(modifiers & OP_SEL))
    if not has_sign:
        return read
    return with_sign(read, bits, absolute=bool(modifiers & ABS), negated=bool(modifiers & NEG))


def read_element(source: Source, bits: int, operands: Operands, *, upper: bool) -> Reader:
    """What a packed instruction's lower or upper operation reads from a source."""
    operand, modifiers = source.operand, source.modifiers
    high = bool(modifiers & (OP_SEL_HI if upper else OP_SEL))
    if bits == 16:
        read = operands.read(operand, 16, high=high)
    else:
        read = operands.read_dwords(operand, 2)[high]
    negated = bool(modifiers & (NEG_HI if upper else NEG))
    return with_sign(read, bits, absolute=False, negated=negated)


def read_both_halves(source: Source, operands: Operands) -> Reader:
    """A pair of halves as one dword, after op_sel and neg have rearranged it."""
    low, high = (read_element(source, 16, operands, upper=upper) for upper in (False, True))
    return lambda waves: np.uint32(low(waves)) | np.uint32(high(waves)) << 16


def read_mixed(source: Source, operands: Operands) -> Reader:
    """A source of a mixed-precision instruction: op_sel_hi says that it is a half."""
    is_half = source.modifiers & OP_SEL_HI
    read = read_source(source, "f16" if is_half else "f32", operands, has_sign=True)
    return (lambda waves: unsigned(np.float32(read(waves).view(np.float16)))) if is_half else read


def describe(source: Source, kind: str, operands: Operands) -> str:
    """A source in words, with what its modifiers do and a float constant as a number."""
    operand, modifiers = source.operand, source.modifiers
    name, is_float = operands.name(operand), kind[0] == "f" and kind != "flag"
    if isinstance(operand, Imm) and is_float and not source.value_type.startswith("v2"):
        name = str(UINT[int(kind[1:])](np.int64(operand.value)).view(dtype_of(kind)))
    if source.selection != WHOLE_DWORD:
        name = f"{_SELECTION_NAMES[source.selection]} of {name}"
    if is_float and not source.value_type.startswith("v2"):
        name = "-" * (modifiers & NEG) + (f"|{name}|" if modifiers & ABS else name)
    return name
