"""Which physical registers are live where. A set of them is a bit mask of 16-bit units.

`LiveUnits` trusts the blocks' live-in lists, as LLVM's passes do. `UnitLiveness` works them out
from the instructions, so it serves for assembly too.
"""

from __future__ import annotations

import operator
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, reduce

from .. import target
from ..mir import ALL_LANES, Block, Function, Instruction, Reg, RegMask
from ..target import PhysReg
from .dataflow import solve

_EVERYTHING = -1


@cache
def file_units(file: str) -> int:
    """The units of all of "sgpr", "vgpr" or "agpr"."""
    return target.units_of(target.reg_class(f"{file}_32").members)


def live_in_units(block: Block) -> int:
    """The units that a block's live-in list names."""
    units = 0
    for register, lanes in block.live_ins.items():
        for half in range(register.size):
            part = target.subreg_at(16 * half, 16)
            if lanes == ALL_LANES or register.size == 1 or (part and part.lane_mask & lanes):
                units |= 1 << register.start + half
    return units


def units_read(instruction: Instruction) -> int:
    return _operand_units(instruction, defs=False)


def units_written(instruction: Instruction) -> int:
    """The units that its def operands name; see also `units_clobbered`."""
    return _operand_units(instruction, defs=True)


def units_clobbered(instruction: Instruction) -> int:
    """The units that a call's register mask does not keep. Being a complement, it is negative."""
    masks = (op for op in instruction.operands if isinstance(op, RegMask))
    return reduce(operator.or_, (~mask.preserved_units for mask in masks), 0)


def _operand_units(instruction: Instruction, *, defs: bool) -> int:
    # A bundle's header only repeats the operands of its members.
    if instruction.is_debug or instruction.name == "BUNDLE":
        return 0
    units = 0
    for operand in instruction.operands:
        if isinstance(operand, Reg) and operand.is_def == defs and (defs or not operand.is_undef):
            if isinstance(operand.register, PhysReg):
                units |= operand.register.units
    return units


def registers_in(units: int) -> list[PhysReg]:
    """The 32-bit registers that have any of these units, in order."""
    found: list[PhysReg] = []
    while units > 0:
        start = (units & -units).bit_length() - 1 & ~1
        if register := target.register_at(start, 2):
            found.append(register)
        units &= ~(3 << start)
    return found


@dataclass
class LiveUnits:
    """The physical registers that are live at one point, which can move up through a block.

    live = LiveUnits.at_end(block)
    for instruction in reversed(block):
        live.step_back(instruction)     # now just before `instruction`
        if scc not in live: ...
    """

    units: int = 0

    @classmethod
    def at_end(cls, block: Block) -> LiveUnits:
        """What the block's successors list as live-in."""
        return cls(reduce(operator.or_, map(live_in_units, block.successors), 0))

    @classmethod
    def after(cls, instruction: Instruction) -> LiveUnits:
        live = cls.at_end(instruction.block)
        for later in reversed(list(instruction.following())):
            live.step_back(later)
        return live

    @classmethod
    def before(cls, instruction: Instruction) -> LiveUnits:
        live = cls.after(instruction)
        live.step_back(instruction)
        return live

    def __contains__(self, register: PhysReg) -> bool:
        """Whether any part of the register is live."""
        return bool(self.units & register.units)

    def add(self, register: PhysReg) -> None:
        self.units |= register.units

    def remove(self, register: PhysReg) -> None:
        self.units &= ~register.units

    def step_back(self, instruction: Instruction) -> None:
        """Move from just after the instruction to just before it."""
        self.units &= ~(units_written(instruction) | units_clobbered(instruction))
        self.units |= units_read(instruction)


class UnitLiveness:
    """The liveness of physical registers, from what the instructions read and write.

    A register that nothing can have written yet is not live, even if it is read later.
    """

    def __init__(self, function: Function) -> None:
        self._written = solve(
            function,
            initial=0,
            merge=operator.or_,
            transfer=lambda block, units: reduce(_written_after, block, units),
            boundary=_given_on_entry(function),
        )
        self._wanted = solve(
            function, initial=0, merge=operator.or_, transfer=_wanted_before, backward=True
        )

    def live_in(self, block: Block) -> int:
        return self._wanted.at_start[block] & self._written.at_start[block]

    def live_out(self, block: Block) -> int:
        return self._wanted.at_end[block] & self._written.at_end[block]

    def walk(self, block: Block) -> Iterator[tuple[Instruction, int, int]]:
        """(instruction, live before it, live after it), from the block's end to its start."""
        written = [self._written.at_start[block]]
        for instruction in block:
            written.append(_written_after(written[-1], instruction))
        wanted = LiveUnits(self._wanted.at_end[block])
        for instruction in reversed(block):
            after = wanted.units & written.pop()
            wanted.step_back(instruction)
            yield instruction, wanted.units & written[-1], after


def _written_after(units: int, instruction: Instruction) -> int:
    # Assembly does not say which registers a call returns its results in.
    if instruction.opcode.is_call and instruction.function.language == "asm":
        return _EVERYTHING
    return units | units_written(instruction)


def _wanted_before(block: Block, units: int) -> int:
    live = LiveUnits(units)
    for instruction in reversed(block):
        live.step_back(instruction)
    return live.units


def _given_on_entry(function: Function) -> int:
    """The units that may hold a value on entry. Reserved SGPRs do so without being listed."""
    scalar = ~(file_units("vgpr") | file_units("agpr"))
    if function.blocks and function.tracks_liveness:
        return scalar | live_in_units(function.entry)
    if function.signature.is_kernel:
        return scalar | target.register("vgpr0_vgpr1_vgpr2").units  # The work-item ids.
    return _EVERYTHING
