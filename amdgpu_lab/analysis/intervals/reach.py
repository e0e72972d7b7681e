"""Fills in a live range by walking back from each use to the definitions that reach it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence

from ...mir import Block
from .ranges import LiveRange, Value
from .slots import Slot, SlotIndexes, after

Merges = Mapping[Block, tuple[Value, Sequence[Block]]]


def extend_to_uses(
    slots: SlotIndexes,
    live: LiveRange,
    uses: Sequence[Slot],
    undefined: Sequence[Slot] = (),
    merges: Merges | None = None,
) -> None:
    """Give `live`, whose `values` are its definitions, the segments that reach `uses`.

    Nothing is live from a point in `undefined` to the next definition. A new value is made where
    different ones join. `merges` names such values that exist already, each with the predecessors
    that feed it; those that no use needs are dropped.
    """
    if len(live.values) == 1 and not undefined and not merges:
        # Most ranges are one definition with its uses just below.
        start = live.values[0].slot
        end = max(uses, default=after(start))
        if start < min(uses, default=end) and end <= slots.end(slots.block(start)):
            live.starts, live.ends, live.holds = [start], [end], list(live.values)
            return
    walk = _Walk(slots, live, undefined, merges or {})
    for use in uses:
        walk.reach(use, slots.block(use - 1))
    segments = []
    if walk.live_in:
        walk.reach_through_predecessors()
        for block, value in walk.incoming_values().items():
            segments.append((slots.start(block), walk.live_in[block], value))
    segments += [(value.slot, end, value) for value, end in walk.ends.items()]
    live.values = list(dict.fromkeys([*live.values, *(value for _, _, value in segments)]))
    live.set_segments(segments)


class _Walk:
    def __init__(
        self, slots: SlotIndexes, live: LiveRange, undefined: Iterable[Slot], merges: Merges
    ) -> None:
        self.slots, self.merges = slots, merges
        merged = {value for value, _ in merges.values()}
        self.ends = {value: after(value.slot) for value in live.values if value not in merged}
        self.events: dict[Slot, Value | None] = dict.fromkeys(undefined)
        self.events |= {value.slot: value for value in self.ends}
        self.event_slots = sorted(self.events)
        self.live_in: dict[Block, Slot] = {}  # How far the incoming value is needed.
        # What leaves a predecessor: a value, nothing, or whatever entered that block.
        self.outgoing: dict[Block, Value | Block | None] = {}

    def reach(self, use: Slot, block: Block) -> Value | Block | None:
        position = bisect_left(self.event_slots, use) - 1
        if position < 0 or self.event_slots[position] < self.slots.start(block):
            self.live_in[block] = max(use, self.live_in.get(block, use))
            return block
        if (value := self.events[self.event_slots[position]]) and self.ends[value] < use:
            self.ends[value] = use
        return value

    def sources(self, block: Block) -> Sequence[Block]:
        return self.merges[block][1] if block in self.merges else block.predecessors

    def reach_through_predecessors(self) -> None:
        pending = list(self.live_in)
        while pending:
            for source in self.sources(pending.pop()):
                if source not in self.outgoing:
                    was_live_in = source in self.live_in
                    self.outgoing[source] = self.reach(self.slots.end(source), source)
                    if not was_live_in and source in self.live_in:
                        pending.append(source)

    def blocks_with_a_value(self) -> list[Block]:
        """The live-in blocks that some definition reaches, in layout order."""
        found: set[Block] = set()
        pending = [block for block, out in self.outgoing.items() if isinstance(out, Value)]
        while pending:
            source = pending.pop()
            for block in source.successors:
                if block in self.live_in and block not in found and source in self.sources(block):
                    found.add(block)
                    if self.outgoing.get(block) is block:
                        pending.append(block)
        return sorted(found, key=self.slots.start)

    def incoming_values(self) -> dict[Block, Value]:
        """Suppose a merge at the top of every block, then drop those that merge only one value."""
        own = {
            block: self.merges[block][0] if block in self.merges else Value(self.slots.start(block))
            for block in self.blocks_with_a_value()
        }
        same_as: dict[Value, Value] = {}

        def resolve(out: Value | Block | None) -> Value | None:
            value = own.get(out) if isinstance(out, Block) else out
            passed = []
            while value in same_as:
                passed.append(value)
                value = same_as[value]
            # Chains grow as long as the function; shorten them as they are walked.
            if value is not None and len(passed) > 1:
                same_as.update(dict.fromkeys(passed, value))
            return value

        undecided = [block for block in own if block not in self.merges]
        while True:
            for block in undecided:
                inputs = {resolve(self.outgoing[each]) for each in block.predecessors} - {
                    own[block]
                }
                if len(inputs) == 1 and (only := inputs.pop()):
                    same_as[own[block]] = only
            left = [block for block in undecided if own[block] not in same_as]
            if len(left) == len(undecided):
                return {block: resolve(block) or value for block, value in own.items()}
            undecided = left


def existing_merges(slots: SlotIndexes, old: LiveRange, new: LiveRange) -> Merges:
    """The merges of `new`, each with the predecessors that `old` is live out of."""
    merges = {}
    for value in new.values:
        if value.is_merge:
            block = slots.block(value.slot)
            feeding = [each for each in block.predecessors if old.value_before(slots.end(each))]
            merges[block] = value, feeding
    return merges
