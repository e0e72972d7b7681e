"""Relative indexing: reading or writing the register that a run-time index picks."""

from __future__ import annotations

from functools import cache

import numpy as np

from ...mir import Imm, Instruction, Operand, Reg, SubRegRef
from ...target import register
from ...target.registers import subreg_indices
from ..isa import base_name
from ..keys import M0
from ..lanes import ZERO, Word, select
from ..operands import Operands, Reader
from ..operation import Step, Target, Unsupported, in_turn, operation
from ..registers import VECTOR
from ..waves import Waves, Words
from .moves import as_step, copy

_M0 = Reg(register("m0"))
_INDEX_SOURCE, _INDEX_DESTINATION = 1, 8  # Bits of S_SET_GPR_IDX_ON's mode.
_LARGEST_TUPLE = 32


def decode(instruction: Instruction, operands: Operands) -> Step | None:
    name, given = base_name(instruction.name), instruction.explicit_operands
    if name == "S_SET_GPR_IDX_ON":
        index, mode = operands.read(given[0]), np.uint32(_number(given[1]) << 12)
        meaning = (
            f"Adds {operands.name(given[0])} to register numbers, until indexing is turned off"
        )
        return operation(
            instruction, lambda waves: (index(waves) & 255 | mode,), [Target(M0, "whole")], meaning
        )
    if name.startswith(("SI_INDIRECT_SRC", "V_INDIRECT_REG_READ")):
        return _read(instruction, operands, instruction.reg(1), given[2], _start(name, given[3]))
    if name.startswith("SI_INDIRECT_DST"):
        return _insert(instruction, operands, given[4], given[2], _number(given[3]))
    if "_INDIRECT_REG_WRITE_" in name:
        index_operand = given[3] if "GPR_IDX" in name else _M0
        return _insert(instruction, operands, given[2], index_operand, _start(name, given[-1]))
    mode_bits = _indexing_mode(instruction) if instruction.opcode.is_valu else 0
    if mode_bits and (name != "V_MOV_B32" or mode_bits not in (_INDEX_SOURCE, _INDEX_DESTINATION)):
        raise Unsupported(
            "in GPR indexing mode, only a V_MOV_B32 with one indexed operand is simulated"
        )
    at = instruction.opcode.positions.get("src0", 1)  # V_MOV_B32_indirect_* name no operands.
    if name[1:].startswith("_MOVRELS_") or mode_bits == _INDEX_SOURCE:
        source = instruction.reg(at)
        return _read(instruction, operands, source, _M0, 0)
    if name[1:].startswith("_MOVRELD_") or mode_bits == _INDEX_DESTINATION:
        return _write(instruction, operands, instruction.reg(0), instruction[at], _M0, 0)
    return None


def _number(operand: Operand) -> int:
    if not isinstance(operand, Imm):
        raise Unsupported(f"{operand} is not a number")
    return operand.value


def _start(name: str, operand: Operand) -> int:
    """The constant part of the index: a number, or the subregister to count from."""
    if name.startswith("SI_"):
        return _number(operand)
    if isinstance(operand, SubRegRef):
        return operand.index.offset // 32
    return list(subreg_indices().values())[_number(operand) - 1].offset // 32


def _indexing_mode(instruction: Instruction) -> int:
    if instruction.function.subtarget.generation not in (8, 9):
        return 0
    for distance, earlier in enumerate(instruction.preceding()):
        if earlier.name == "S_SET_GPR_IDX_ON":
            return _number(earlier[1])
        if earlier.name == "S_SET_GPR_IDX_OFF" or distance > _LARGEST_TUPLE:
            break
    return 0


def _reach(base: Reg, operands: Operands) -> range:
    """The keys that an index from `base` may name: its virtual register, or its whole file."""
    if base.virtual:
        return operands.keys(Reg(base.virtual))
    assert base.physical
    first = operands.key(base) - base.physical.index
    return range(first, first + (256 if first >= VECTOR else 106))


def _key_reader(base: Reg, index: Operand, start: int, operands: Operands) -> Reader:
    """Reads the key that the index names."""
    read, first = operands.read(index), operands.key(base) + start
    is_gpr_mode = index is _M0 and operands.subtarget.has("vgpr-index-mode") and first >= VECTOR
    is_gpr_mode = is_gpr_mode and not operands.subtarget.has("movrel")
    mask = np.uint32(255 if is_gpr_mode else 0xFFFFFFFF)
    return lambda waves: np.int64(np.int32(read(waves) & mask)) + first


def _read(
    instruction: Instruction, operands: Operands, base: Reg, index: Operand, start: int
) -> Step:
    destination = instruction.reg(0)
    key_of, reach = _key_reader(base, index, start, operands), _reach(base, operands)
    count, is_vector = len(operands.keys(destination)), reach.start >= VECTOR
    blank = operands.program.keys.of(("undef", is_vector), 1, is_vector)  # Nothing writes it.

    def compute(waves: Waves) -> Words:
        keys, words = key_of(waves), [ZERO] * count
        for key in np.unique(keys).tolist():
            is_inside = key in reach and key + count - 1 in reach
            picked = (waves[key + i if is_inside else blank] for i in range(count))
            words = [select(keys == key, *pair) for pair in zip(picked, words, strict=True)]
        return words

    targets = [operands.target(destination, dword) for dword in range(count)]
    meaning = f"Reads the register {operands.name(index)} places after {operands.name(base)}"
    return operation(instruction, compute, targets, meaning)


def _write(
    instruction: Instruction,
    operands: Operands,
    base: Reg,
    value: Operand,
    index: Operand,
    start: int,
) -> Step:
    key_of, reach = _key_reader(base, index, start, operands), _reach(base, operands)
    readers = operands.read_dwords(value, 2 if "_B64" in instruction.name else 1)
    mode = operands.target(base).mode
    stray = f"the index in {operands.name(index)} picks no register of {operands.name(base)}"

    @cache
    def write_to(key: int) -> Step:
        def compute(waves: Waves) -> Words:
            is_chosen: Word = key_of(waves) == key
            if not is_chosen.ndim and is_chosen:
                return [read(waves) for read in readers]
            return [
                select(is_chosen, read(waves), waves[key + i]) for i, read in enumerate(readers)
            ]

        return operation(instruction, compute, [Target(key + i, mode) for i in range(len(readers))])

    def run(waves: Waves) -> None:
        keys = key_of(waves)
        waves.unusual.clear()
        for key in np.unique(keys).tolist():
            if key in reach and key + len(readers) - 1 in reach:
                write_to(key).run(waves)
            else:
                lanes = waves.lanes.pack(keys == key) & waves.exec
                waves.report("out-of-bounds", instruction, lanes, lambda *_: (stray, None))

    first = operands.key(base)
    nearby = tuple(key for key in range(first, first + _LARGEST_TUPLE) if key in reach)
    place = f"the register {operands.name(index)} places after {operands.name(base)}"
    return Step(run, instruction, nearby, f"Writes {operands.name(value)} to {place}")


def _insert(
    instruction: Instruction, operands: Operands, value: Operand, index: Operand, start: int
) -> Step:
    """A pseudo that gives a copy of a tuple with one element replaced."""
    destination = instruction.reg(0)
    write = _write(instruction, operands, destination, value, index, start)
    whole = as_step(instruction, copy(destination, instruction[1], operands), "")
    return in_turn(instruction, [whole, write], write.meaning)
