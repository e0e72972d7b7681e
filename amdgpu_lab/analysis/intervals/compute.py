"""The live intervals of a function's virtual registers, and keeping them right as code changes."""

from __future__ import annotations

from collections.abc import Iterable

from ...errors import PassError
from ...mir import Function, Instruction, Reg, VirtReg
from .components import split_components
from .ranges import LiveInterval, LiveRange, SubRange, Value, is_named, lanes_of, operands_of
from .reach import Merges, existing_merges, extend_to_uses
from .slots import Slot, SlotIndexes, write


class LiveIntervals:
    """`intervals[register]` is computed on first use.

    As in LLVM, computing an interval edits the function: kill flags go, unread results are marked
    dead, and a register whose values have nothing to do with each other becomes several.
    """

    def __init__(self, function: Function) -> None:
        self.function = function
        self.slots = SlotIndexes(function)
        self._intervals: dict[VirtReg, LiveInterval] = {}
        for instruction in function.instructions():
            if instruction.is_phi:
                cause = f"live intervals need code without PHIs, and {function.name} has one"
                raise PassError(cause, instruction.location, "run phi-node-elimination first")
        for register in list(function.virtual_registers):
            if is_named(register) and self[register].unread_values():
                self.separate(self[register])

    def __getitem__(self, register: VirtReg) -> LiveInterval:
        if register not in self._intervals:
            self._compute(self.create(register))
        return self._intervals[register]

    def create(self, register: VirtReg) -> LiveInterval:
        """An empty interval, for the caller to fill."""
        if register.reg_class is None:
            cause = f"{register} in {self.function.name} has no register class"
            raise PassError(cause, hint="live intervals need selected instructions")
        interval = self._intervals[register] = LiveInterval(register)
        return interval

    def forget(self, register: VirtReg) -> None:
        self._intervals.pop(register, None)

    def follow(self, function: Function) -> None:
        """Catch up with a copy of the function, or with a pass that only added registers."""
        self.slots.follow(function)
        if function is self.function:
            return
        self.function, registers = function, function.virtual_registers
        for interval in self._intervals.values():
            interval.register = registers[interval.register.index]
            interval.hints = [
                registers[hint.index] if isinstance(hint, VirtReg) else hint
                for hint in interval.hints
            ]
        self._intervals = {interval.register: interval for interval in self._intervals.values()}

    def clone(self, register: VirtReg) -> VirtReg:
        twin = self.function.new_register(register.reg_class)
        twin.flags = register.flags
        return twin

    # Measuring

    def size(self, live: LiveRange) -> int:
        """The length of a range, where an instruction of the input counts 16."""
        number = self.slots.number
        return sum(map(number, live.ends)) - sum(map(number, live.starts))

    def is_local(self, live: LiveRange) -> bool:
        """Whether it begins and ends inside one block."""
        if live.is_empty or not live.starts[0] & 3 or not live.ends[-1] & 3:
            return False
        return self.slots.block(live.starts[0]) is self.slots.block(live.ends[-1])

    def format(self, live: LiveRange) -> str:
        """The segments as LLVM prints them, such as `[16r,48r)[64B,96r)`."""
        text = self.slots.format
        return "".join(f"[{text(start)},{text(end)})" for start, end in live.spans())

    def slot_of(self, operand: Reg) -> Slot:
        """Where an operand is written, or how far the value that it reads must reach."""
        instruction, early = operand.instruction, operand.is_early_clobber
        first = instruction.operands[0]
        may_be_tied_early = instruction.is_inline_asm or (
            isinstance(first, Reg) and first.is_early_clobber
        )
        if may_be_tied_early and (tied := instruction.tied_def(operand.position)) is not None:
            early = instruction.reg(tied).is_early_clobber
        return write(self.slots.of(instruction), early=early)

    # Computing

    def _compute(self, interval: LiveInterval) -> None:
        operands = operands_of(interval.register)
        writes = [(self.slot_of(each), lanes_of(each)) for each in operands if each.is_def]
        for lanes in _separate_parts(operands):
            slots = dict.fromkeys(slot for slot, written in writes if written & lanes)
            interval.subranges.append(SubRange(lanes, map(Value, slots)))
        interval.values = list(map(Value, dict.fromkeys(slot for slot, _ in writes)))
        self.fill(interval, operands=operands)
        self.mark_flags(interval)

    def fill(
        self,
        interval: LiveInterval,
        merges: dict[LiveRange, Merges] | None = None,
        operands: list[Reg] | None = None,
    ) -> None:
        """Work out the segments of an interval whose ranges list their definitions."""
        merges, operands = merges or {}, operands or operands_of(interval.register)
        for operand in operands:
            operand.is_kill = False
        reads = [(self.slot_of(operand), operand) for operand in operands if operand.reads]
        if interval.subranges:
            fresh = [
                (self.slot_of(op), lanes_of(op)) for op in operands if op.is_def and op.is_undef
            ]
            uses = [(slot, lanes_of(operand)) for slot, operand in reads if not operand.is_def]
            for part in interval.subranges:
                needed = [slot for slot, lanes in uses if lanes & part.lanes]
                if not part.is_empty:  # It is being shrunk, and must not grow anywhere.
                    needed = [slot for slot in needed if part.value_before(slot)]
                undefined = [slot for slot, lanes in fresh if part.lanes & ~lanes]
                extend_to_uses(self.slots, part, needed, undefined, merges.get(part))
            interval.subranges = [part for part in interval.subranges if not part.is_empty]
            if interval not in merges:
                defined = (v.slot for part in interval.subranges for v in part.values if v.slot & 3)
                interval.values = list(map(Value, dict.fromkeys(defined)))
        extend_to_uses(self.slots, interval, [slot for slot, _ in reads], (), merges.get(interval))

    def mark_flags(self, interval: LiveInterval) -> list[Instruction]:
        """Mark results `dead` and first writes of a part `undef`. Returns what is wholly dead."""
        register = interval.register
        for value in interval.values if interval.subranges else ():
            if not value.is_merge and not interval.value_before(value.slot):
                for operand in self._results(value, register):
                    operand.is_undef |= operand.subreg is not None
        return self.mark_dead(register, interval.unread_values())

    def mark_dead(self, register: VirtReg, values: Iterable[Value]) -> list[Instruction]:
        """Mark the results that define these values. Returns instructions with no other result."""
        dead = []
        for value in values:
            results = self._results(value, register)
            for operand in results:
                operand.is_dead = True
            if results and all(operand.is_dead for operand in results[0].instruction.defs):
                dead.append(results[0].instruction)
        return dead

    def _results(self, value: Value, register: VirtReg) -> list[Reg]:
        instruction = self.slots.instruction(value.slot)
        return [op for op in instruction.defs if op.register is register] if instruction else []

    def shrink(self, interval: LiveInterval) -> tuple[list[Instruction], bool]:
        """Cut an interval back to the uses that are left.

        Returns the instructions that are now dead, and whether it may have come apart.
        """
        count = len(interval.values)
        parts: list[LiveRange] = [interval, *interval.subranges]
        self.fill(interval, {part: existing_merges(self.slots, part, part) for part in parts})
        has_come_apart = len(interval.values) < count or bool(interval.unread_values())
        return self.mark_flags(interval), has_come_apart

    def separate(self, interval: LiveInterval) -> list[LiveInterval]:
        """Give each group of connected values but the first a new register."""
        register = interval.register
        return split_components(self.slots, interval, lambda: self.create(self.clone(register)))


def _separate_parts(operands: list[Reg]) -> list[int]:
    """The lanes of a register, in groups that every operand names together; none if it has one."""
    operands = [operand for operand in operands if operand.is_def or not operand.is_undef]
    if not any(operand.subreg for operand in operands):
        return []
    parts: list[int] = []
    for lanes in dict.fromkeys(map(lanes_of, operands)):
        parts = refine(parts, lanes)
    return parts


def refine(parts: list[int], lanes: int) -> list[int]:
    """Divide groups of lanes so that `lanes` is a union of whole groups. New ones come first."""
    divided = [part & lanes for part in parts if part & lanes and part & ~lanes]
    kept = [part & ~lanes or part for part in parts]
    uncovered = lanes & ~sum(parts)
    return [*([uncovered] if uncovered else []), *reversed(divided), *kept]
