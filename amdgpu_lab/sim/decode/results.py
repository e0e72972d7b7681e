"""Writing an arithmetic instruction's results: types, clamp, omod, halves and SDWA."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...mir import Instruction, Operand, Reg
from ..isa.numbers import field, like
from ..keys import SCC
from ..lanes import UINT, Word, select
from ..modes import obeys_omod
from ..operands import Operands, Sink
from ..operation import Target
from ..waves import Waves
from .sources import DESTINATION_HIGH, SELECTIONS, WHOLE_DWORD, dtype_of

Finish = Callable[[Waves, Word], Word]

SCC_SINK = Sink((Target(SCC, "whole"),))
_OUTPUT_FACTORS = 1, 2, 4, 0.5
_SIGN_EXTEND, _PRESERVE = 1, 2


def before(sink: Sink, finish: Finish | None) -> Sink:
    """`sink`, with `finish` applied to the value on its way there."""
    targets, spread = sink
    if finish is None:
        return sink
    if spread is None:
        return Sink(targets, lambda waves, word: (finish(waves, word),))
    return Sink(targets, lambda waves, word: spread(waves, finish(waves, word)))


def to_bits(kind: str, instruction: Instruction, flush: Finish | None) -> Finish:
    """Turns what a definition returns into raw bits, by way of the output modifiers."""
    dtype, raw = dtype_of(kind), UINT[int(kind[1:])]
    if kind[0] == "u":
        return lambda waves, word: dtype(word)
    if kind[0] == "i":
        return lambda waves, word: dtype(word).view(raw)
    factor, clamps = _OUTPUT_FACTORS[instruction.imm("omod") & 3], instruction.imm("clamp")

    def finish(waves: Waves, word: Word) -> Word:
        value = dtype(word)
        if factor != 1:
            value = select(obeys_omod(waves, kind), value * dtype(factor), value)
        if clamps:
            value = np.where(value > 0, np.minimum(value, dtype(1)), dtype(0))
        return (flush(waves, value) if flush else value).view(raw)

    return finish


def _clears_high_half(instruction: Instruction, operands: Operands) -> bool:
    """Up to gfx9, a 16-bit result zeroes the other half, unless the opcode was new in gfx9."""
    opcode, generation = instruction.opcode, operands.subtarget.generation
    if opcode.is_salu or generation < 9 or instruction.name.startswith("V_S_"):
        return True
    is_multiply_add = instruction.name.startswith(("V_MAC_", "V_MADAK_", "V_MADMK_"))
    return generation == 9 and not (instruction.get("op_sel") or is_multiply_add)


def value_sink(destination: Reg, bits: int, instruction: Instruction, operands: Operands) -> Sink:
    """Where raw bits go, by the instruction's encoding."""
    selection = instruction.imm("dst_sel", WHOLE_DWORD)
    if selection != WHOLE_DWORD:
        return before(operands.sink(destination, 32), _placed(selection, instruction, operands))
    if instruction.opcode.is_vop3p:
        high = "MIXHI" in instruction.name
    else:
        high = bool(instruction.imm("src0_modifiers") & DESTINATION_HIGH)
    clears = bits == 16 and (instruction.opcode.is_sdwa or _clears_high_half(instruction, operands))
    tied = instruction.get("vdst_in")
    return operands.sink(destination, bits, high=high, clears=clears, tied=tied)


def _placed(selection: int, instruction: Instruction, operands: Operands) -> Finish:
    """SDWA: puts the low bits of a result in one byte or half of the dword."""
    offset, count = SELECTIONS[selection]
    unused = instruction.imm("dst_unused")
    mask = np.uint32((1 << count) - 1 << offset)
    if unused == _SIGN_EXTEND:
        return lambda waves, word: np.uint32(field(np.int32(word), 0, count) << offset)
    if unused != _PRESERVE:
        return lambda waves, word: np.uint32(word) << offset & mask
    old = operands.read(previous_value(instruction))
    return lambda waves, word: np.uint32(word) << offset & mask | old(waves) & ~mask


def previous_value(instruction: Instruction) -> Operand:
    """The operand that holds what the destination keeps where it is not written."""
    tied = [use for definition, use in instruction.ties() if definition == 0]
    return instruction[tied[0] if tied else 0]


def scalar_flag_sink(destination: Reg, operands: Operands) -> Sink:
    """A scalar pseudo's carry, which is kept as a full or empty lane mask."""
    full = UINT[destination.bits](2**destination.bits - 1)
    sink = operands.sink(destination, destination.bits)
    return before(sink, lambda waves, flag: select(flag, full, like(full, 0)))
