"""Live ranges: sorted segments of the slot line, each holding one value."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import itemgetter

from ...mir import Reg, Register, VirtReg
from ...target import RegClass
from .slots import AFTER, Slot, before

UNSPILLABLE = math.inf  # The weight of a range that spilling could not make any shorter.


@dataclass(eq=False, slots=True)
class Value:
    """What one definition writes, or what several become where their paths join."""

    slot: Slot

    @property
    def is_merge(self) -> bool:
        """Whether it begins at the top of a block, where SSA form would have a PHI."""
        return not self.slot & 3


Segment = tuple[Slot, Slot, Value]  # From the first slot up to but not including the second.


class LiveRange:
    """The lists are replaced, never changed in place, so a snapshot may share them."""

    def __init__(self, values: Iterable[Value] = ()) -> None:
        self.values = list(values)
        self.starts: list[Slot] = []
        self.ends: list[Slot] = []
        self.holds: list[Value] = []

    def __iter__(self) -> Iterator[Segment]:
        return zip(self.starts, self.ends, self.holds, strict=True)

    @property
    def is_empty(self) -> bool:
        return not self.starts

    def set_segments(self, segments: Iterable[Segment]) -> None:
        """Take these segments, and drop the values that are in none of them."""
        starts: list[Slot] = []
        ends: list[Slot] = []
        holds: list[Value] = []
        for start, end, value in sorted(segments, key=itemgetter(0)):
            if holds and holds[-1] is value and start <= ends[-1]:
                ends[-1] = max(ends[-1], end)
            else:
                starts.append(start)
                ends.append(end)
                holds.append(value)
        self.starts, self.ends, self.holds = starts, ends, holds
        held = set(holds)
        self.values = [value for value in self.values if value in held]

    def sort_values(self) -> None:
        """List the values in the order that they are first live."""
        self.values = list(dict.fromkeys(self.holds))

    def snapshot(self) -> LiveRange:
        twin = LiveRange(self.values)
        twin.starts, twin.ends, twin.holds = self.starts, self.ends, self.holds
        return twin

    def add(self, spans: Iterable[tuple[Slot, Slot]]) -> None:
        """Cover more slots, in a range that has a single value."""
        self.values = self.values or [Value(0)]
        self.set_segments([*self, *((start, end, self.values[0]) for start, end in spans)])

    def remove(self, value: Value) -> None:
        self.set_segments(segment for segment in self if segment[2] is not value)

    def spans(self, value: Value | None = None) -> list[tuple[Slot, Slot]]:
        """Where the range is live, or where it holds one value."""
        return [(start, end) for start, end, held in self if value in (None, held)]

    def value_at(self, slot: Slot) -> Value | None:
        position = bisect_right(self.ends, slot)
        if position < len(self.starts) and self.starts[position] <= slot:
            return self.holds[position]
        return None

    def value_before(self, slot: Slot) -> Value | None:
        return self.value_at(slot - 1)

    def value_written(self, slot: Slot) -> Value | None:
        """The value that the instruction at `slot` defines."""
        value = self.value_at(before(slot) + 2)
        return value if value and before(value.slot) == before(slot) else None

    def ends_at(self, slot: Slot) -> bool:
        """Whether the instruction at `slot` is the last to see the value that comes into it."""
        first = before(slot)
        position = bisect_right(self.ends, first)
        if position == len(self.ends):
            return False
        return self.starts[position] <= first == before(self.ends[position])

    def unread_values(self) -> list[Value]:
        """The values that end where they begin."""
        ends = {end for end in self.ends if end & 3 == AFTER}
        return [value for value in self.values if value.slot | AFTER in ends] if ends else []

    def overlaps(self, other: LiveRange) -> bool:
        for start, end in zip(other.starts, other.ends, strict=True):
            position = bisect_right(self.ends, start)
            if position < len(self.starts) and self.starts[position] < end:
                return True
        return False


class SubRange(LiveRange):
    """The liveness of some *lanes* of a register: LLVM's word for its 16-bit parts."""

    def __init__(self, lanes: int, values: Iterable[Value] = ()) -> None:
        super().__init__(values)
        self.lanes = lanes


class LiveInterval(LiveRange):
    """Where a virtual register is live. If its parts are used separately, each has a subrange."""

    def __init__(self, register: VirtReg) -> None:
        super().__init__()
        self.register = register
        self.subranges: list[SubRange] = []
        self.weight = 0.0
        self.hints: list[Register] = [register.hint] if register.hint else []

    def __repr__(self) -> str:
        return f"<live interval of {self.register}: {len(self.starts)} segments>"

    @property
    def reg_class(self) -> RegClass:
        assert self.register.reg_class
        return self.register.reg_class

    @property
    def is_spillable(self) -> bool:
        return self.weight != UNSPILLABLE

    def lanes_at(self, slot: Slot) -> int:
        """The lanes that are live at a slot."""
        if not self.subranges:
            return self.reg_class.lane_mask if self.value_at(slot) else 0
        return sum(part.lanes for part in self.subranges if part.value_at(slot))

    def clear(self) -> None:
        self.set_segments(())
        self.subranges = []

    def remove_definition(self, slot: Slot) -> None:
        """Forget what the instruction at `slot` writes."""
        for part in (self, *self.subranges):
            if value := part.value_written(slot):
                part.remove(value)
        self.subranges = [part for part in self.subranges if not part.is_empty]


def lanes_of(operand: Reg) -> int:
    """The lanes that an operand of a virtual register names."""
    if operand.subreg:
        return operand.subreg.lane_mask
    register = operand.register
    assert isinstance(register, VirtReg) and register.reg_class
    return register.reg_class.lane_mask


def operands_of(register: VirtReg) -> list[Reg]:
    """Its operands outside debug instructions, in LLVM's order: newest def first, then uses.

    The order decides how weights round and in what order new registers are numbered.
    """
    ordered: list[Reg] = []
    for operand in register.operands:
        if operand.is_def:
            ordered.insert(0, operand)
        elif not operand.instruction.is_debug:
            ordered.append(operand)
    return ordered


def is_named(register: VirtReg) -> bool:
    """Whether any instruction but a debug one names it."""
    operands = register.operands
    return bool(operands) and (operands[0].is_def or bool(operands_of(register)))
