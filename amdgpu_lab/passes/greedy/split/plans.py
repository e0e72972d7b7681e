"""For one register, the region in which a range could keep it, and what the copies would cost.

A plan with no register is the *compact* region: the blocks that use the value and whatever joins
them closely, leaving out the long stretches that it only passes through.
"""

from __future__ import annotations

from ....analysis.intervals import Slot
from ....analysis.intervals.slots import before
from ....mir import Block
from ....target import PhysReg
from .placement import Placement, Pull
from .usage import BlockUse, Usage, first_split_point, last_split_point

_MOST_BLOCKS_VISITED = 10_000
_GROUP = 8  # LLVM hands blocks to the placement this many at a time, and the order can matter.


class Plan:
    """Call `work_out`. If it succeeds, `bundles` are those to be crossed in the register."""

    def __init__(self, usage: Usage, register: PhysReg | None) -> None:
        self.usage, self.register = usage, register
        self.allocator, self.slots = usage.allocator, usage.slots
        self.placement = Placement(usage.allocator)
        self.bundles: set[int] = set()
        self.through_blocks: list[Block] = []  # Those that touch the region.
        self.cost = 0  # How often its copies would run.

    def busy(self, block: Block) -> tuple[Slot, Slot] | None:
        return self.allocator.matrix.busy_span(self.register, block) if self.register else None

    def work_out(self, limit: float) -> bool:
        """Whether there is a region, at a cost below `limit`."""
        pulls = []
        for use in self.usage.use_blocks:
            at_top, at_bottom, copies = self._pulls(use)
            self.cost += copies * self.allocator.frequencies[use.block]
            if self.cost >= limit or (at_top is not Pull.REGISTER and self._starts_too_early(use)):
                return False
            self.placement.pull(use.block, at_top, at_bottom)
            pulls.append((at_top, at_bottom))
        if not self._grow(self.placement.first_choices()):
            return False
        self.bundles = self.placement.in_register()
        self.cost += self._cost_at_borders(pulls)
        return bool(self.bundles) and self.cost < limit

    def _pulls(self, use: BlockUse) -> tuple[Pull, Pull, int]:
        """What a block wants at each end, and the copies that it needs even if it gets that."""
        last = self.slots.instruction(use.last)
        matters_after = use.is_live_out and not (last and last.name == "IMPLICIT_DEF")
        at_top = Pull.REGISTER if use.is_live_in else Pull.NONE
        at_bottom = Pull.REGISTER if matters_after else Pull.NONE
        copies = 0
        if busy := self.busy(use.block):
            taken_from, taken_until = busy
            if use.is_live_in:
                if taken_from <= self.slots.start(use.block):
                    at_top = Pull.MUST_SPILL
                elif taken_from < use.first:
                    at_top = Pull.MEMORY
                copies += taken_from < use.last or at_top is not Pull.REGISTER
            if use.is_live_out:
                must_spill = taken_until >= last_split_point(self.slots, use.block)
                if must_spill or taken_until > use.last:
                    at_bottom = Pull.MUST_SPILL if must_spill else Pull.MEMORY
                copies += must_spill or taken_until > use.first
        return at_top, at_bottom, copies

    def _starts_too_early(self, use: BlockUse) -> bool:
        """A reload for a use in the code that restores exec would run in the wrong lanes."""
        return use.is_live_in and before(use.first) < first_split_point(self.slots, use.block)

    def _grow(self, converts: list[int]) -> bool:
        """Bring in the through blocks around each bundle that wants the register."""
        unseen, visits = set(self.usage.through_blocks), 0
        while True:
            reached = [block for each in converts for block in self.allocator.bundles.blocks[each]]
            if (visits := visits + len(reached)) >= _MOST_BLOCKS_VISITED:
                return False
            added = [block for block in dict.fromkeys(reached) if block in unseen]
            if not added:
                return True
            unseen.difference_update(added)
            self.through_blocks += added
            if self.register is None:
                self._shun(added)
            elif not self._pass_through(added):
                return False
            converts = self.placement.settle()

    def _shun(self, blocks: list[Block]) -> None:
        """The compact region avoids through blocks, except the loop of a loop counter."""
        loops = self.allocator.loops
        loop = loops.innermost(blocks[0])
        is_own_loop = loop and loop.header is blocks[0] and len(blocks) > 1
        if is_own_loop and self.usage.looks_like_loop_counter:
            if all(loops.innermost(block) is loop for block in blocks):
                return
        for block in blocks:
            self.placement.pull(block, Pull.MEMORY, Pull.MEMORY, strength=2)

    def _pass_through(self, blocks: list[Block]) -> bool:
        free: list[Block] = []
        taken: list[tuple[Block, Pull, Pull]] = []
        for block in blocks:
            if busy := self.busy(block):
                first = next((each for each in block if not each.is_debug), None)
                if first and self.slots.of(first) < first_split_point(self.slots, block):
                    return False
                taken.append((block, *self._pulls_of_through_block(block, *busy)))
            else:
                free.append(block)
            if len(taken) == _GROUP:
                self._hand_over(taken, [])
            if len(free) == _GROUP:
                self._hand_over([], free)
        self._hand_over(taken, free)
        return True

    def _pulls_of_through_block(self, block: Block, first: Slot, last: Slot) -> tuple[Pull, Pull]:
        top = first_split_point(self.slots, block, self.usage.interval.register)
        no_room_above = first <= self.slots.start(block) or before(first) < top
        no_room_below = last >= last_split_point(self.slots, block)
        at_top = Pull.MUST_SPILL if no_room_above else Pull.MEMORY
        return at_top, Pull.MUST_SPILL if no_room_below else Pull.MEMORY

    def _hand_over(self, taken: list[tuple[Block, Pull, Pull]], free: list[Block]) -> None:
        for pulls in taken:
            self.placement.pull(*pulls)
        for block in free:
            self.placement.link(block)
        taken.clear()
        free.clear()

    def sides(self, block: Block) -> tuple[bool, bool]:
        """Whether the value enters the block in the register, and whether it leaves in it."""
        bundles = self.allocator.bundles
        return bundles.entering[block] in self.bundles, bundles.leaving[block] in self.bundles

    def _cost_at_borders(self, pulls: list[tuple[Pull, Pull]]) -> int:
        frequencies, cost = self.allocator.frequencies, 0
        for use, (at_top, at_bottom) in zip(self.usage.use_blocks, pulls, strict=True):
            enters, leaves = self.sides(use.block)
            copies = int(use.is_live_in and enters != (at_top is Pull.REGISTER))
            copies += use.is_live_out and leaves != (at_bottom is Pull.REGISTER)
            cost += copies * frequencies[use.block]
        for block in self.through_blocks:
            enters, leaves = self.sides(block)
            copies = 2 * bool(self.busy(block)) if enters and leaves else enters + leaves
            cost += copies * frequencies[block]
        return cost
