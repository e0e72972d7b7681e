"""Slot indexes: every point of a function on one line, in layout order.

Each instruction has four points, so that a range can end where it reads and another can begin
where it writes without the two meeting:

    before    early    write    after
    reads     early-   ordinary results are written, and a last use ends
    are live  clobbers

LLVM numbers instructions 16 apart, squeezes new ones in between and renumbers when it runs out of
room. Those numbers measure how long a range is, so they decide priorities and weights, and
`number` gives exactly them. A `Slot` itself only says what comes first, and never changes.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from ...errors import PassError
from ...mir import Block, Function, Instruction

Slot = int
BEFORE, EARLY, WRITE, AFTER = range(4)
INSTRUCTION_DISTANCE = 16
_ROOM = 1 << 480  # Between two neighbours at the start, for the instructions that will be added.


def before(slot: Slot) -> Slot:
    """The first point of the instruction (or block boundary) that `slot` is in."""
    return slot & ~3


def write(slot: Slot, *, early: bool = False) -> Slot:
    return slot & ~3 | (EARLY if early else WRITE)


def after(slot: Slot) -> Slot:
    return slot | AFTER


def is_boundary(slot: Slot) -> bool:
    """Whether a range that starts or ends here does so at the edge of a block."""
    return not slot & 3


@dataclass(eq=False, slots=True, repr=False)
class Entry:
    """An instruction or a block boundary. It stays on the line when its instruction is removed."""

    slot: Slot
    number: int
    id: int  # The instruction's id, or for the top of the block at position p, -1 - p.
    instruction: Instruction | None = None
    age: int = 0
    former_ids: tuple[int, ...] = ()  # Of the instructions that this one has replaced.
    previous: Entry | None = None
    next: Entry | None = None


class SlotIndexes:
    """A bundle counts as one instruction, and debug instructions do not count."""

    def __init__(self, function: Function) -> None:
        self._by_slot: dict[Slot, Entry] = {}
        self._by_id: dict[int, Entry] = {}
        self.boundaries: list[Slot] = []  # The top of each block, and the end of the last.
        self._last: Entry | None = None
        for position, block in enumerate(function.blocks):
            self.boundaries.append(self._append(-1 - position, None))
            for instruction in filter(_is_numbered, block):
                self._append(instruction.id, instruction)
        self.boundaries.append(self._append(-1 - len(function.blocks), None))
        self._note_blocks(function)

    def _append(self, identity: int, instruction: Instruction | None) -> Slot:
        count = len(self._by_slot)
        entry = Entry(count * _ROOM, count * INSTRUCTION_DISTANCE, identity, instruction)
        if self._last:
            entry.previous, self._last.next = self._last, entry
        self._last = self._by_slot[entry.slot] = self._by_id[identity] = entry
        return entry.slot

    def _note_blocks(self, function: Function) -> None:
        self.blocks = list(function.blocks)
        self._positions = {block: position for position, block in enumerate(self.blocks)}

    def follow(self, function: Function) -> None:
        """Catch up with a copy of the function, or with edits that left its blocks in place."""
        self._note_blocks(function)
        present = {each.id: each for each in filter(_is_numbered, function.instructions())}
        for entry in list(self._by_id.values()):
            entry.instruction = present.pop(entry.id, None)
            if entry.id > 0 and entry.instruction is None:
                del self._by_id[entry.id]
        for instruction in present.values():
            self.insert(instruction)

    def __iter__(self) -> Iterator[Entry]:
        entry: Entry | None = self._by_slot[0]
        while entry:
            yield entry
            entry = entry.next

    # Looking up

    def of(self, instruction: Instruction) -> Slot:
        """The point before an instruction."""
        while instruction.is_bundled and instruction.previous:
            instruction = instruction.previous
        return self._by_id[instruction.id].slot

    def entry(self, slot: Slot) -> Entry:
        return self._by_slot[slot & ~3]

    def instruction(self, slot: Slot) -> Instruction | None:
        """None at a block boundary and where an instruction has been removed."""
        return self._by_slot[slot & ~3].instruction

    def next_instruction(self, slot: Slot) -> Slot:
        """The point before the next instruction, or the end of the function."""
        entry = self.entry(slot).next
        while entry and not entry.instruction:
            entry = entry.next
        return entry.slot if entry else self.boundaries[-1]

    def number(self, slot: Slot) -> int:
        return self._by_slot[slot & ~3].number + (slot & 3)

    def block(self, slot: Slot) -> Block:
        return self.blocks[bisect_right(self.boundaries, slot) - 1]

    def start(self, block: Block) -> Slot:
        return self.boundaries[self._positions[block]]

    def end(self, block: Block) -> Slot:
        """The top of the next block."""
        return self.boundaries[self._positions[block] + 1]

    def blocks_entered(self, start: Slot, end: Slot) -> list[Block]:
        """The blocks whose tops lie from `start` up to but not including `end`."""
        first, last = (bisect_right(self.boundaries, slot - 1) for slot in (start, end))
        return self.blocks[first:last]

    def format(self, slot: Slot) -> str:
        """As LLVM prints it, such as `48r`."""
        return f"{self.entry(slot).number}{'Berd'[slot & 3]}"

    # Editing

    def insert(self, instruction: Instruction, *, late: bool = False) -> Slot:
        """Number a new instruction. If `late`, it goes after removed ones in the same gap."""
        block = instruction.block
        if late:
            neighbour = self._first_numbered(instruction.following()) or self.entry(self.end(block))
            previous, following = neighbour.previous, neighbour
        else:
            top = self.entry(self.start(block))
            previous = self._first_numbered(instruction.preceding()) or top
            following = previous.next or previous
        assert previous
        step = (following.number - previous.number) // 2 & ~3
        slot = _slot_between(previous, following)
        entry = Entry(slot, previous.number + step, instruction.id, instruction, len(self._by_slot))
        entry.previous, entry.next = previous, following
        previous.next = following.previous = self._by_slot[slot] = self._by_id[entry.id] = entry
        if not step:
            _make_room(entry)
        return slot

    def _first_numbered(self, instructions: Iterator[Instruction]) -> Entry | None:
        return next((self._by_id[each.id] for each in instructions if each.id in self._by_id), None)

    def replace(self, old: Instruction, new: Instruction) -> None:
        entry = self._by_id[new.id] = self._by_id.pop(old.id)
        entry.former_ids += (old.id,)
        entry.id, entry.instruction = new.id, new

    def erase(self, instruction: Instruction) -> None:
        """Remove an instruction from the function. The rest of its bundle keeps the slot."""
        following = instruction.next
        if instruction.id in self._by_id:
            if following and following.is_bundled:
                self.replace(instruction, following)
            else:
                self._by_id.pop(instruction.id).instruction = None
        instruction.remove()

    def respace(self) -> None:
        """Number all entries evenly again, those of removed instructions included."""
        for count, entry in enumerate(self):
            entry.number = count * INSTRUCTION_DISTANCE


def _is_numbered(instruction: Instruction) -> bool:
    return not instruction.is_bundled and not instruction.is_debug


def _slot_between(previous: Entry, following: Entry) -> Slot:
    # New code comes in runs, so keep close to the newer neighbour and leave room for the next.
    step = before((following.slot - previous.slot) // 64)
    if not step:
        raise PassError("too many instructions were inserted at one place")
    return following.slot - step if following.age > previous.age else previous.slot + step


def _make_room(first: Entry) -> None:
    """Push entries up, half the usual distance apart, until they no longer collide."""
    number = first.number
    entry: Entry | None = first
    while entry and entry.number <= number:
        entry.number = number = number + INSTRUCTION_DISTANCE // 2
        entry = entry.next
