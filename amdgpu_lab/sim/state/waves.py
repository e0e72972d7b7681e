"""The waves that are running now: their registers, their exec mask, and what they can reach."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

import numpy as np

from ...mir import Instruction
from ...target import Subtarget
from ..findings import Kind
from ..lanes import (
    FALSE,
    Array,
    Word,
    anywhere,
    lane_list,
    select,
    uint32,
)
from ..memory.spaces import Space
from .batch import Batch
from .keys import EXEC, MODE
from .registers import PAIR, VECTOR, Cell, Registers

Words = Sequence[Word]
_UNKNOWN = np.zeros(0)
Compute = Callable[["Waves"], Words]


class Doubt(NamedTuple):
    """What a computation gives in the other worlds, and the undefined register to blame."""

    others: list[Words]
    origin: Word


class Waves(Registers):
    __slots__ = (
        "_active", "_blend", "_exec_key", "_groups", "all_active", "batch", "count", "exec",
        "flat_to_lds", "picked", "shape",
    )  # fmt: skip

    def __init__(self, batch: Batch, rows: Array) -> None:
        super().__init__(batch.bank, rows)
        self.batch = batch
        self.count = len(rows)
        self.shape = (self.count, self.lanes.size)
        self.flat_to_lds: Word = FALSE  # The lanes that the last flat access sent to LDS.
        self.picked: dict[Instruction, list[int]] = {}  # The keys that an indexed write last chose.
        self._groups: Array | None = _UNKNOWN
        self._exec_key = EXEC + PAIR * (self.lanes.size == 64)
        self.use_exec(self[self._exec_key])

    @property
    def subtarget(self) -> Subtarget:
        return self.batch.program.subtarget

    @property
    def mode(self) -> Word:
        return self[MODE]

    @property
    def has_explicit_whole_wave(self) -> bool:
        return self.batch.program.has_explicit_whole_wave

    def owners(self, space: Space) -> Array:
        """Whose LDS or scratch each lane reaches."""
        rows, lanes = self.rows[:, None], self.lanes
        if space is self.batch.lds:
            return rows // self.batch.group_waves
        return cast(Array, rows * lanes.size + lanes.ids)

    @property
    def groups(self) -> Array | None:
        """The work-groups that are running, if the same waves of each are; else None."""
        if self._groups is _UNKNOWN:
            size, rows = self.batch.group_waves, self.rows
            each = int(np.searchsorted(rows, rows[0] // size * size + size))
            groups = rows[::each] // size
            expected = rows[:each] % size + size * groups[:, None]
            is_alike = expected.size == self.count and (expected.ravel() == rows).all()
            self._groups = groups if is_alike else None
        return self._groups

    # The exec mask

    def use_exec(self, mask: Word) -> None:
        """Make `mask` the one that vector instructions obey."""
        self.exec = mask
        self._active: Word | None = None
        self._blend: Word | None = None
        self.all_active = not (np.count_nonzero(~mask) if mask.ndim else ~mask)

    def exec_written(self, instruction: Instruction) -> None:
        mask = self[self._exec_key]
        if self.unusual:
            masks = self.doubt(lambda waves: (waves[self._exec_key],), None)
            if masks:
                lanes = (masks.others[0][0] ^ mask) | (masks.others[1][0] ^ mask)
                self.report_undefined(instruction, lanes, masks.origin, "which lanes run")
            for key in (EXEC, EXEC + 1):
                self.set(key, self.cell(key).value)
        if mask.ndim and mask.shape[-1] > 1:
            mask = self.lanes.pack(self.lanes.unpack(mask))
        self.use_exec(mask)

    @property
    def active(self) -> Word:
        """Exec as one bool per lane."""
        if self._active is None:
            self._active = self.lanes.unpack(self.exec)
        return self._active

    @property
    def blend(self) -> Word:
        """Exec as a dword per lane: all ones or zero."""
        if self._blend is None:
            self._blend = self.lanes.spread(self.exec)
        return self._blend

    def first_active(self, word: Word) -> Word:
        """The value in the first active lane, or in lane 0 if there is none."""
        return self.lanes.pick(word, self.lanes.first(self.exec))

    def under_exec(self, new: Word, old: Word) -> Word:
        """`new` in the active lanes, `old` in the rest."""
        if self.count == 1 and old.size > 1:
            merged = old.copy()
            np.putmask(merged, self.active, new)
            return merged
        # Over many waves, three bitwise passes are quicker than one that branches on the mask.
        blend = self.blend
        if not (old.ndim or old):
            return new & blend
        merged = new ^ old
        if merged.shape != self.shape:
            return merged & blend ^ old
        merged &= blend
        merged ^= old
        return merged

    # Writing

    def write(self, key: int, value: Word) -> None:
        """Give a vector dword a defined value in the active lanes."""
        if self.all_active:
            self.set(key, value)
        elif (present := self.get(key)) is not None:
            self[key] = self.under_exec(value, present)
        else:
            old = self.cell(key)
            value = self.under_exec(value, old.value)
            if old.undefined is not None and anywhere(left := old.undefined & ~self.exec):
                self.set_cell(key, Cell(value, left, old.others, old.origin))
            else:
                self.set(key, value)

    def write_worlds(self, key: int, worlds: Words, origin: Word, *, masked: bool) -> None:
        """Write a dword that is undefined wherever its worlds disagree."""
        value, *others = (uint32(world) for world in worlds)
        disagree = (value != others[0]) | (value != others[1])
        if key < VECTOR and disagree.ndim and disagree.shape[-1] > 1:
            disagree = (disagree & self.active).any(axis=-1, keepdims=disagree.ndim > 1)
        undefined = self.lanes.pack(disagree)
        if masked and not self.all_active:
            old = self.cell(key)
            undefined = undefined & self.exec
            value = self.under_exec(value, old.value)
            if old.undefined is not None:
                origin = select(undefined != 0, origin, old.origin)
                undefined = undefined | (old.undefined & ~self.exec)
                others = list(map(self.under_exec, others, old.others))
        if anywhere(undefined):
            self.set_cell(key, Cell(value, undefined, tuple(others), origin))
        else:
            self.set(key, value)

    # Reading what is undefined or has not arrived

    def can_overlook(self) -> bool:
        """Whether the unusual registers just read are so only in inactive lanes. Forgets them."""
        keys, self.unusual = self.unusual, []
        for key in keys:
            cell = self.held[key]
            if key < VECTOR or cell.awaited or anywhere(cell.undefined & self.exec):
                return False
        return True

    def doubt(
        self, compute: Compute, reader: Instruction | None, *, across_lanes: bool = True
    ) -> Doubt | None:
        """Follow up a `compute` that has read unusual registers. None if they do not matter.

        `reader`, if given, is reported for reading a load too early. Unless `across_lanes`, only
        the active lanes of vector registers count.
        """
        culprits = []
        for key in dict.fromkeys(self.unusual):
            cell = self.cell(key)
            if cell.awaited and reader:
                for hear in self.batch.hearers["on_early_use"]:
                    hear(self, key, reader)
            if cell.undefined is not None:
                in_use = key < VECTOR or anywhere(cell.undefined & self.exec)
                if in_use or across_lanes:
                    culprits.append((not in_use, key, cell))
        self.unusual.clear()
        if not culprits:
            return None
        others = []
        for self.world in (1, 2):
            others.append(compute(self))
        self.world = 0
        self.unusual.clear()
        return Doubt(others, min(culprits, key=lambda culprit: culprit[0])[2].origin)

    def decide(
        self, compute: Compute, instruction: Instruction, what: str, *, per_lane: bool = True
    ) -> Words:
        """Values that must be defined, since they settle `what`. A finding if they are not."""
        words = compute(self)
        if self.unusual and (doubt := self.doubt(compute, instruction, across_lanes=False)):
            disagree: Word = FALSE
            for world in doubt.others:
                for ours, theirs in zip(words, world, strict=True):
                    disagree = disagree | (ours != theirs)
            lanes = self.lanes.pack(disagree)
            self.report_undefined(
                instruction, lanes & self.exec if per_lane else lanes, doubt.origin, what
            )
        return words

    # Findings

    def first_wave_with(self, lanes: Word) -> tuple[int, int] | None:
        """The first running wave in which a lane mask is not empty, and its mask there."""
        masks = np.broadcast_to(lanes, (self.count, 1))[:, 0]
        rows = np.flatnonzero(masks)
        return (int(rows[0]), int(masks[rows[0]])) if len(rows) else None

    def in_wave(self, word: Word, row: int, lane: int = 0) -> int:
        return int(np.broadcast_to(word, self.shape)[row, lane])

    def report(
        self,
        kind: Kind,
        instruction: Instruction,
        lanes: Word,
        explain: Callable[[int, int], tuple[str, Instruction | None]],
    ) -> None:
        """Record a finding, if `lanes` has any. `explain(row, lane)` gives its cause and origin."""
        if found := self.first_wave_with(lanes):
            row, numbers = found[0], lane_list(found[1])
            cause, origin = explain(row, numbers[0])
            self.batch.report(kind, instruction, cause, int(self.rows[row]), numbers, origin)

    def report_undefined(
        self, instruction: Instruction, lanes: Word, origin: Word, what: str
    ) -> None:
        def explain(row: int, lane: int) -> tuple[str, Instruction | None]:
            story, source = self.batch.program.explain_origin(self.in_wave(origin, row))
            return f"an undefined value decides {what}: {story}", source

        self.report("undefined", instruction, lanes, explain)
