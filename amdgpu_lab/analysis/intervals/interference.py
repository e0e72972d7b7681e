"""Interference: what each physical register holds at each slot.

A tuple overlaps many others, so the question is asked of each *unit* that the tuple is made of.
Three things can stand in a range's way: a call that overwrites the register, code that names the
register itself (a *fixed* use), and a range that has been assigned to it. Only the last can move.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import filterfalse

from ...mir import Instruction, Reg, RegMask, VirtReg
from ...target import PhysReg
from ...target.rounding import divide_up
from .compute import LiveIntervals
from .ranges import LiveInterval, LiveRange, Value
from .reach import extend_to_uses
from .slots import Slot, after, is_boundary, write

Pieces = list[tuple[int, LiveRange]]  # What is live in each row of a register, by offset.


class Timeline:
    """The assigned segments of one unit, in order."""

    __slots__ = "ends", "owners", "starts", "weights"

    def __init__(self) -> None:
        self.starts: list[Slot] = []
        self.ends: list[Slot] = []
        self.owners: list[LiveInterval] = []
        self.weights: list[float] = []

    def add(self, live: LiveRange, owner: LiveInterval) -> None:
        for start, end in zip(live.starts, live.ends, strict=True):
            position = bisect_left(self.starts, start)
            self.starts.insert(position, start)
            self.ends.insert(position, end)
            self.owners.insert(position, owner)
            self.weights.insert(position, owner.weight)

    def remove(self, starts: list[Slot]) -> None:
        for start in starts:
            at = bisect_left(self.starts, start)
            del self.starts[at], self.ends[at], self.owners[at], self.weights[at]

    def meets(self, live: LiveRange) -> bool:
        starts, ends = self.starts, self.ends
        for index, start in enumerate(live.starts):
            position = bisect_right(ends, start)
            if position == len(ends):
                return False
            if starts[position] < live.ends[index]:
                return True
        return False

    def has_one_as_heavy(self, start: Slot, end: Slot, weight: float) -> bool:
        """Whether the first interval to meet a segment weighs this much."""
        position = bisect_right(self.ends, start)
        return (
            position < len(self.ends)
            and self.weights[position] >= weight
            and self.starts[position] < end
        )

    def rivals(self, live: LiveRange, limit: int) -> dict[LiveInterval, None]:
        """The intervals that meet `live`. The search stops once it has found `limit`."""
        found: dict[LiveInterval, None] = {}
        starts, owners, count = self.starts, self.owners, len(self.starts)
        for index, end in enumerate(live.ends):
            position = bisect_right(self.ends, live.starts[index])
            while position < count and starts[position] < end:
                found[owners[position]] = None
                if len(found) >= limit:
                    return found
                position += 1
        return found


class Matrix:
    """Units against slots. The two halves of a register share a row unless some code parts them."""

    def __init__(self, intervals: LiveIntervals, reserved: int) -> None:
        """`reserved` are the units that will never be asked about."""
        self.intervals, self.slots = intervals, intervals.slots
        self.assigned: dict[VirtReg, PhysReg] = {}
        self.timelines: dict[int, Timeline] = defaultdict(Timeline)
        self._placed: dict[VirtReg, list[tuple[Timeline, list[Slot]]]] = {}
        self._lines: dict[PhysReg, list[Timeline | LiveRange]] = {}
        self.call_slots: list[Slot] = []
        self.call_clobbers: list[int] = []
        self.written_units = 0
        self.units_per_row = 2
        self.fixed = self._fixed_ranges(self._scan(reserved))

    def _scan(self, reserved: int) -> list[Reg]:
        """Note the calls and the use of halves. Returns the operands of allocatable registers."""
        named = []
        for instruction in self.intervals.function.instructions():
            for operand in () if instruction.is_debug else instruction.operands:
                if isinstance(operand, Reg):
                    register = operand.register
                    if operand.subreg and operand.subreg.bits == 16:
                        self.units_per_row = 1
                    if isinstance(register, PhysReg):
                        if operand.is_def:
                            self.written_units |= register.units
                        if register.name != "scc" and register.units & ~reserved:
                            named.append(operand)
                elif isinstance(operand, RegMask):
                    self.call_slots.append(write(self.slots.of(instruction)))
                    self.call_clobbers.append(~operand.preserved_units)
        whole = {each.reg_class for each in self.intervals.function.virtual_registers}
        if any(each and each.bits == 16 for each in (*whole, *named)):
            self.units_per_row = 1
        return named

    def _fixed_ranges(self, operands: list[Reg]) -> dict[int, LiveRange]:
        defs: dict[int, dict[Slot, None]] = defaultdict(lambda: {0: None})
        uses: dict[int, list[Slot]] = defaultdict(list)
        for operand in operands:
            assert operand.physical
            slot = self.intervals.slot_of(operand)
            for row in self.rows(operand.physical):
                if operand.is_def:
                    defs[row][slot] = None
                elif operand.reads:
                    uses[row].append(slot)
        fixed = {row: LiveRange(map(Value, defs[row])) for row in {*defs, *uses}}
        for row, live in fixed.items():
            extend_to_uses(self.slots, live, uses[row])
        return fixed

    def rows(self, register: PhysReg) -> range:
        width = self.units_per_row
        return range(register.start // width, divide_up(register.start + register.size, width))

    def lanes_of_row(self, offset: int) -> int:
        """The lane mask of a register's row. LLVM gives the high half the lower bit."""
        return 3 << 2 * offset if self.units_per_row == 2 else 1 << (offset ^ 1)

    def pieces(self, interval: LiveInterval, *, whole: bool = False) -> Pieces:
        """What is live in each row of a register. Unless `whole`, dead parts take no room."""
        offsets = range(divide_up(max(interval.reg_class.bits, 16), 16 * self.units_per_row))
        if whole or not interval.subranges:
            return [(offset, interval) for offset in offsets]
        return [
            (offset, part)
            for offset in offsets
            for part in interval.subranges
            if part.lanes & self.lanes_of_row(offset)
        ]

    def assign(self, interval: LiveInterval, register: PhysReg) -> None:
        self.assigned[interval.register] = register
        placed = self._placed[interval.register] = []
        first = register.start // self.units_per_row
        for offset, live in self.pieces(interval):
            self.timelines[first + offset].add(live, interval)
            placed.append((self.timelines[first + offset], live.starts))

    def release(self, interval: LiveInterval) -> None:
        del self.assigned[interval.register]
        for timeline, starts in self._placed.pop(interval.register):
            timeline.remove(starts)

    def vacant_among(self, registers: Iterable[PhysReg], pieces: Pieces) -> Iterator[PhysReg]:
        """The registers in which no assigned range meets these pieces."""
        timelines, width = self.timelines, self.units_per_row
        # Most registers are taken right where the range begins, which is quick to see.
        lead, born = next(((at, live.starts[0]) for at, live in pieces if live.starts), (0, -1))
        for register in registers:
            first = register.start // width
            timeline = timelines[first + lead]
            position = bisect_right(timeline.starts, born)
            if position and timeline.ends[position - 1] > born:
                continue
            for offset, live in pieces:
                if timelines[first + offset].meets(live):
                    break
            else:
                yield register

    def is_used(self, register: PhysReg) -> bool:
        """Whether any range is assigned to any part of it."""
        return any(self.timelines[row].starts for row in self.rows(register))

    def forget_write(self, register: PhysReg, slot: Slot) -> None:
        """The instruction at `slot`, which wrote `register` for nothing, has gone."""
        for live in filter(None, map(self.fixed.get, self.rows(register))):
            if value := live.value_written(slot):
                live.remove(value)

    def calls_within(self, start: Slot, end: Slot) -> range:
        return range(bisect_left(self.call_slots, start), bisect_left(self.call_slots, end))

    def clobbered_during(self, live: LiveRange) -> int:
        """The units that calls overwrite while the range is live."""
        units = 0
        for start, end in live.spans() if self.call_slots else ():
            for call in self.calls_within(start, end):
                units |= self.call_clobbers[call]
        return units

    def _lines_of(self, register: PhysReg) -> list[Timeline | LiveRange]:
        """The assigned and the fixed segments of each of its rows."""
        rows = self.rows(register)
        return [*(self.timelines[row] for row in rows), *filter(None, map(self.fixed.get, rows))]

    def busy_span(self, register: PhysReg, top: Slot, bottom: Slot) -> tuple[Slot, Slot] | None:
        """The first and last slot at which a block finds `register` taken; None if it never does.

        They lie outside the block if whatever takes it is live in or out.
        """
        lines = self._lines.get(register)
        if lines is None:
            lines = self._lines[register] = self._lines_of(register)
        first, last = bottom, top
        for line in lines:
            starts, ends = line.starts, line.ends
            begin = bisect_right(ends, top)
            stop = bisect_left(starts, bottom, begin)
            if begin < stop:
                start, end = starts[begin], ends[stop - 1]
                first, last = start if start < first else first, end if end > last else last
        for call in self.calls_within(top, bottom) if self.call_slots else ():
            if register.units & self.call_clobbers[call]:
                slot = self.call_slots[call]
                first, last = min(first, slot), max(last, after(slot))
        return (first, last) if first < bottom else None


class Probe:
    """Asks the matrix where one interval could go."""

    def __init__(self, matrix: Matrix, interval: LiveInterval) -> None:
        self.matrix, self.interval = matrix, interval
        self.pieces = matrix.pieces(interval)
        self.clobbered = matrix.clobbered_during(interval)

    def free_among(self, registers: Iterable[PhysReg]) -> Iterator[PhysReg]:
        return filterfalse(self.is_blocked, self.matrix.vacant_among(registers, self.pieces))

    def is_free(self, register: PhysReg) -> bool:
        return any(self.free_among([register]))

    def is_blocked(self, register: PhysReg) -> bool:
        """Whether something that cannot be moved is in the way."""
        if self.clobbered and register.units & self.clobbered:
            return True
        first, fixed = register.start // self.matrix.units_per_row, self.matrix.fixed
        for offset, live in self.pieces:
            if first + offset in fixed and self._clashes(live, fixed[first + offset], register):
                return True
        return False

    def rivals(self, register: PhysReg, limit: int) -> Iterator[dict[LiveInterval, None]]:
        """For each row of `register`, up to `limit` assigned intervals that are in the way.

        As in LLVM this takes no account of subranges, so it may name some that could stay.
        """
        for row in self.matrix.rows(register):
            yield self.matrix.timelines[row].rivals(self.interval, limit)

    def _clashes(self, live: LiveRange, fixed: LiveRange, register: PhysReg) -> bool:
        """Two ranges may overlap from a copy between them on: both then hold the same value."""
        for start, end in zip(live.starts, live.ends, strict=True):
            for position in range(bisect_right(fixed.ends, start), bisect_left(fixed.starts, end)):
                later = max(start, fixed.starts[position])
                copy = None if is_boundary(later) else self.matrix.slots.instruction(later)
                if not copy or not self._would_vanish(copy, register):
                    return True
        return False

    def _would_vanish(self, copy: Instruction, register: PhysReg) -> bool:
        if not copy.is_copy:
            return False
        ours, theirs = copy.reg(0), copy.reg(1)
        if theirs.register is self.interval.register:
            ours, theirs = theirs, ours
        is_ours = ours.register is self.interval.register
        return is_ours and register.part(ours.subreg) is theirs.register
