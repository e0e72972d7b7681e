"""Which virtual registers are live where, part by part.

A register's parts are named by a *lane mask*, LLVM's term for a set of 16-bit pieces (it has
nothing to do with the lanes of a wave): `sub0` is 0x3 and `sub1` is 0xC. A part is live where
some later instruction may read it and some earlier one may have written it. The second condition
matters for a tuple that is filled piece by piece, or passed on with a piece missing.

A PHI reads each input at the end of the predecessor that it comes from.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..mir import Block, Function, Instruction, Reg, VirtReg
from ..mir.memory import type_bits
from .dataflow import solve

LiveSet = dict[VirtReg, int]  # The lane mask of each register; never 0.


def whole_lanes(register: VirtReg) -> int:
    """The lane mask of the whole register."""
    if register.reg_class:
        return register.reg_class.lane_mask
    return (1 << ((type_bits(register.type or "") or 32) + 15) // 16) - 1


def operand_lanes(operand: Reg) -> int:
    """The lane mask of the part of a virtual register that an operand names."""
    if operand.subreg:
        return operand.subreg.lane_mask
    return whole_lanes(operand.virtual) if operand.virtual else 0


class Effect(NamedTuple):
    """The parts of virtual registers that one instruction reads and writes."""

    instruction: Instruction
    reads: LiveSet
    writes: LiveSet


class Liveness:
    """The liveness of a function's virtual registers as it stands now, in or out of SSA form."""

    def __init__(self, function: Function) -> None:
        self._piecewise = {
            register
            for register in function.virtual_registers
            if any(operand.subreg for operand in register.defs)
        }
        nothing: LiveSet = {}
        self._written = solve(function, initial=nothing, merge=_union, transfer=self._written_after)
        self.effects = {block: list(self._effects(block)) for block in function.blocks}
        self._phi_inputs = _phi_inputs(function)
        solution = solve(
            function, initial=nothing, merge=_union, transfer=self._live_in, backward=True
        )
        self.live_in: dict[Block, LiveSet] = solution.at_start
        self.live_out = {b: self._live_out(b, live) for b, live in solution.at_end.items()}

    def walk(self, block: Block) -> Iterator[tuple[Instruction, LiveSet, LiveSet]]:
        """(instruction, live before it, live after it), from the block's end to its start."""
        after = self.live_out[block]
        for effect in reversed(self.effects[block]):
            before = dict(after)
            _step_back(before, effect)
            yield effect.instruction, before, after
            after = before

    def before(self, instruction: Instruction) -> LiveSet:
        return next(live for at, live, _ in self.walk(instruction.block) if at is instruction)

    def after(self, instruction: Instruction) -> LiveSet:
        return next(live for at, _, live in self.walk(instruction.block) if at is instruction)

    # Forward: which parts of the piecewise registers may have been written

    def _written_after(self, block: Block, before: LiveSet) -> LiveSet:
        written = dict(before)
        for instruction in block if self._piecewise else ():
            self._note_writes(instruction, written)
        return written

    def _note_writes(self, instruction: Instruction, written: LiveSet) -> None:
        operands = [(op, op.virtual) for op in instruction.defs if op.virtual in self._piecewise]
        for operand, register in operands:
            if register and operand.is_undef:  # `undef %0.sub1 = ...` starts a new value.
                written.pop(register, None)
        for operand, register in operands:
            if register:
                written[register] = written.get(register, 0) | operand_lanes(operand)

    def _effects(self, block: Block) -> Iterator[Effect]:
        written = dict(self._written.at_start[block])
        for instruction in block:
            effect = Effect(instruction, {}, {})
            # A bundle's header only repeats the operands of its members.
            is_inert = instruction.is_debug or instruction.name == "BUNDLE"
            for operand in () if is_inert else instruction.registers:
                if register := operand.virtual:
                    lanes = operand_lanes(operand)
                    if operand.is_def:
                        _add(effect.writes, register, lanes)
                    elif not operand.is_undef and not instruction.is_phi:
                        if register in self._piecewise:
                            lanes &= written.get(register, 0)
                        _add(effect.reads, register, lanes)
            if self._piecewise and not is_inert:
                self._note_writes(instruction, written)
            yield effect

    # Backward: which parts may still be read

    def _live_out(self, block: Block, wanted: LiveSet) -> LiveSet:
        live, written = _union(wanted, self._phi_inputs[block]), self._written.at_end[block]
        for register in self._piecewise & live.keys():
            _remove(live, register, ~written.get(register, 0))
        return live

    def _live_in(self, block: Block, wanted: LiveSet) -> LiveSet:
        live = self._live_out(block, wanted)
        for effect in reversed(self.effects[block]):
            _step_back(live, effect)
        return live


def _phi_inputs(function: Function) -> dict[Block, LiveSet]:
    inputs: dict[Block, LiveSet] = {block: {} for block in function.blocks}
    for block in function.blocks:
        for phi in block.phis:
            for value, source in phi.incoming():
                if value.virtual and not value.is_undef:
                    _add(inputs[source], value.virtual, operand_lanes(value))
    return inputs


def _step_back(live: LiveSet, effect: Effect) -> None:
    for register, lanes in effect.writes.items():
        _remove(live, register, lanes)
    for register, lanes in effect.reads.items():
        _add(live, register, lanes)


def _add(live: LiveSet, register: VirtReg, lanes: int) -> None:
    if lanes:
        live[register] = live.get(register, 0) | lanes


def _remove(live: LiveSet, register: VirtReg, lanes: int) -> None:
    if left := live.get(register, 0) & ~lanes:
        live[register] = left
    else:
        live.pop(register, None)


def _union(one: LiveSet, other: LiveSet) -> LiveSet:
    both = one | other
    for register in one.keys() & other.keys():
        both[register] |= one[register]
    return both
