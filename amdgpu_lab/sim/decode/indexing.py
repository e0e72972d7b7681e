"""Relative indexing: reading or writing the register that a run-time index picks."""

from __future__ import annotations

from functools import cache, partial

import numpy as np

from ...mir import Imm, Instruction, Operand, Reg, SubRegRef, VirtReg
from ...target import reg_class, register
from ...target.registers import subreg_indices
from ..errors import Unsupported
from ..isa import base_name
from ..lanes import (
    ZERO,
    Word,
    int32,
    int64,
    select,
    uint32,
)
from ..state.keys import M0
from ..state.registers import VECTOR
from ..state.steps import Step, Target, in_turn, operation
from ..state.waves import Waves, Words
from .moves import as_step, copy
from .operands import Operands, Reader
from .unread import ignore

_M0 = Reg(register("m0"))
_INDEX_SOURCE, _INDEX_DESTINATION = 1, 8  # Bits of S_SET_GPR_IDX_ON's mode.
_LARGEST_TUPLE = 32
_WHOLE = range(32)


def decode(instruction: Instruction, operands: Operands) -> Step | None:
    name, given = base_name(instruction.name), instruction.explicit_operands
    if name == "S_SET_GPR_IDX_ON" or "_INDIRECT_" in name:
        given = [instruction[position] for position in range(len(given))]
    if name == "S_SET_GPR_IDX_ON":
        ends = (each.name == "S_SET_GPR_IDX_OFF" for each in instruction.following())
        if instruction.block.successors and not any(ends):
            raise Unsupported("GPR indexing is simulated only if the same block turns it off")
        index, mode = operands.read(given[0]), uint32(_number(given[1]) << 12)
        meaning = (
            f"Adds {operands.name(given[0])} to register numbers, until indexing is turned off"
        )
        return operation(
            instruction, lambda waves: (index(waves) & 255 | mode,), [Target(M0, "whole")], meaning
        )
    if name == "S_SET_GPR_IDX_IDX":
        index, meaning = operands.read(instruction[0]), "Changes the index of GPR indexing"
        return operation(
            instruction,
            lambda w: (w[M0] & ~uint32(255) | index(w) & 255,),
            [Target(M0, "whole")],
            meaning,
        )
    if name == "V_SWAPREL_B32":
        return _swap(instruction, operands)
    if name.startswith(("SI_INDIRECT_SRC", "V_INDIRECT_REG_READ")):
        source = _Indexed(operands, instruction.reg(1), given[2], _start(name, given[3]))
        return _read(instruction, source)
    if name.startswith("SI_INDIRECT_DST"):
        return _insert(instruction, operands, given[4], given[2], _number(given[3]))
    if "_INDIRECT_REG_WRITE_" in name:
        index_operand = given[3] if "GPR_IDX" in name else _M0
        return _insert(instruction, operands, given[2], index_operand, _start(name, given[-1]))
    mode_bits = 0
    if instruction.opcode.is_valu and operands.uses_gpr_indexing:
        mode_bits = _indexing_mode(instruction)
    if mode_bits and (name != "V_MOV_B32" or mode_bits not in (_INDEX_SOURCE, _INDEX_DESTINATION)):
        raise Unsupported(
            "in GPR indexing mode, only a V_MOV_B32 with one indexed operand is simulated"
        )
    if "_MOVREL" in name and (instruction.opcode.is_sdwa or "dpp" in instruction.name):
        raise Unsupported("relative indexing with SDWA or DPP is not simulated")
    at = instruction.opcode.positions.get("src0", 1)  # V_MOV_B32_indirect_* name no operands.
    bits = range(8) if mode_bits else _WHOLE  # In GPR indexing mode, m0 also holds the mode.
    if name[1:].startswith("_MOVRELS_") or mode_bits == _INDEX_SOURCE:
        return _read(instruction, _Indexed(operands, instruction.reg(at), _M0, bits=bits))
    if name[1:].startswith("_MOVRELD_") or mode_bits == _INDEX_DESTINATION:
        to = _Indexed(operands, instruction.reg(0), _M0, bits=bits)
        return _write(instruction, to, instruction[at])
    if name[1:].startswith("_MOVRELSD_"):
        low, high = (range(10), range(16, 26)) if "_2_" in name else (_WHOLE, _WHOLE)
        source = _Indexed(operands, instruction.reg(at), _M0, bits=low)
        return _write(instruction, _Indexed(operands, instruction.reg(0), _M0, bits=high), source)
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
    for earlier in instruction.preceding():
        if earlier.name == "S_SET_GPR_IDX_ON":
            return _number(earlier[1])
        if earlier.name == "S_SET_GPR_IDX_OFF":
            break
    return 0


class _Indexed:
    """The register that lies `start` places, and as many as `index` says, after `base`."""

    def __init__(
        self, operands: Operands, base: Reg, index: Operand, start: int = 0, bits: range = _WHOLE
    ) -> None:
        self.operands, self.base, self.index = operands, base, index
        first, subtarget = operands.key(base), operands.subtarget
        self.is_vector = first >= VECTOR
        if base.physical:  # It may name any register of its file.
            lowest = first - base.physical.index
            self.reach = range(lowest, lowest + (256 if self.is_vector else 106))
        else:
            self.reach = operands.keys(Reg(base.register))
        has_gpr_mode = subtarget.has("vgpr-index-mode") and not subtarget.has("movrel")
        if index is _M0 and has_gpr_mode and self.is_vector:
            bits = range(8)
        read, mask = operands.read(index), uint32((1 << len(bits)) - 1)
        self.key: Reader = lambda w: int64(int32(read(w) >> bits.start & mask)) + first + start

    def __str__(self) -> str:
        name = self.operands.name
        return f"the register {name(self.index)} places after {name(self.base)}"

    def holds(self, key: int, dwords: int) -> bool:
        return key in self.reach and key + dwords - 1 in self.reach

    def readers(self, dwords: int) -> list[Reader]:
        """Past the end, they give an undefined value."""
        blank = self.operands.program.keys.of(("undef", self.is_vector), 1, self.is_vector)

        def read(dword: int, waves: Waves) -> Word:
            keys, word = self.key(waves), ZERO
            for key in np.unique(keys).tolist():
                picked = key + dword if self.holds(key, dwords) else blank
                word = select(keys == key, waves[picked], word)
            return word

        return [partial(read, dword) for dword in range(dwords)]


def _read(instruction: Instruction, source: _Indexed) -> Step:
    destination, operands = instruction.reg(0), source.operands
    readers = source.readers(len(operands.keys(destination)))
    targets = [operands.target(destination, dword) for dword in range(len(readers))]
    return operation(instruction, lambda w: [r(w) for r in readers], targets, f"Reads {source}")


def _write(instruction: Instruction, to: _Indexed, value: Operand | _Indexed) -> Step:
    operands, dwords = to.operands, 2 if "_B64" in instruction.name else 1
    if isinstance(value, _Indexed):
        readers, name = value.readers(dwords), str(value)
    else:
        readers, name = operands.read_dwords(value, dwords), operands.name(value)
    mode = operands.target(to.base).mode
    stray = f"the index in {operands.name(to.index)} picks no register of {operands.name(to.base)}"

    @cache
    def write_to(key: int) -> Step:
        def compute(waves: Waves) -> Words:
            is_chosen: Word = to.key(waves) == key
            if not is_chosen.ndim and is_chosen:
                return [read(waves) for read in readers]
            return [
                select(is_chosen, read(waves), waves[key + i]) for i, read in enumerate(readers)
            ]

        return operation(instruction, compute, [Target(key + i, mode) for i in range(dwords)])

    def run(waves: Waves) -> None:
        keys = to.key(waves)
        waves.unusual.clear()
        picked = waves.picked[instruction] = []
        for key in np.unique(keys).tolist():
            if to.holds(key, dwords):
                write_to(key).run(waves)
                picked += range(key, key + dwords)
            else:
                lanes = waves.lanes.pack(keys == key) & waves.exec
                waves.report("out-of-bounds", instruction, lanes, lambda *_: (stray, None))

    first = operands.key(to.base)
    nearby = tuple(key for key in range(first, first + _LARGEST_TUPLE) if key in to.reach)
    return Step(run, instruction, nearby, f"Writes {name} to {to}")


def _insert(
    instruction: Instruction, operands: Operands, value: Operand, index: Operand, start: int
) -> Step:
    """A pseudo that gives a copy of a tuple with one element replaced."""
    destination = instruction.reg(0)
    write = _write(instruction, _Indexed(operands, destination, index, start), value)
    whole = as_step(instruction, copy(destination, instruction[1], operands), "")
    return in_turn(instruction, [whole, write], write.meaning)


def _swap(instruction: Instruction, operands: Operands) -> Step:
    """m0 holds two indices: that of the source in its low half, and the other in its high half."""
    ignore(instruction, "src0", "src1")  # They repeat the two destinations.
    places = [
        _Indexed(operands, instruction.reg(position), _M0, bits=bits)
        for position, bits in enumerate((range(16, 26), range(10)))
    ]
    held = [Reg(VirtReg("held", -1, reg_class("vgpr_32"))) for _ in places]
    moves = [
        (place.readers(1)[0], operands.sink(to, 32)) for place, to in zip(places, held, strict=True)
    ]
    writes = [
        _write(instruction, place, value) for place, value in zip(places, held[::-1], strict=True)
    ]
    return in_turn(
        instruction, [as_step(instruction, moves, ""), *writes], "Swaps {} and {}".format(*places)
    )
