"""Notices that a run has come back to a state that it was in before, and so will never end.

This is Brent's way of finding a cycle: keep one snapshot, compare with it whenever the run passes
the same place, and take a new one each time that the run has doubled in length. Nearly every
comparison ends at a single lane of a register that has differed before.
"""

from __future__ import annotations

import hashlib
from typing import Protocol

import numpy as np

from ..lanes import ZERO, Array, Word
from ..state.registers import PAIR
from ..state.waves import Waves
from .calls import Call
from .code import Segment
from .deciding import Deciding, deciding
from .footprints import Footprints

_MOST_FULL_COMPARISONS = 8


class Running(Protocol):
    """What is looked at of the machine, besides its registers and memories."""

    visits: dict[Segment, int]

    def waiting(self) -> dict[object, Array]: ...


class Snapshot:
    """The state of a run as `waves` leave `segment`."""

    def __init__(self, machine: Running, waves: Waves, call: Call, segment: Segment) -> None:
        self._machine = machine
        self.segment: Segment | None = segment  # None once there is no use in comparing.
        self._call, self._places = call, self._whereabouts(waves, call)
        self._visits = dict(machine.visits)
        self._running = {key: np.array(waves.cell(key).value) for key in _written_keys(waves)}
        self._waiting = {key: np.array(self._in_waiting_waves(waves, key)) for key in self._running}
        self._suspects: list[tuple[int, int]] = []  # A register, and an index into its word.
        self._comparisons = 0
        self._memory: bytes | None = None
        # At first it is supposed that the loop's stores miss the loads that decide it.
        self._stores_count = False
        self._watch: tuple[Deciding, Footprints] | None = None

    def discard(self) -> None:
        self.segment = None
        if self._watch:
            self._watch[1].stop()

    def is_repeated(self, waves: Waves, call: Call) -> bool:
        if any(self._differs_at(waves, key, index) for key, index in self._suspects):
            return False
        self._comparisons += 1
        if self._comparisons == _MOST_FULL_COMPARISONS:
            self.discard()
            return False
        if self._whereabouts(waves, call) != self._places or not (state := self._deciding(waves)):
            return False
        if not all(self._is_same(waves, key) for key in sorted(state.keys)):
            return False
        if state.has_memory and not self._stores_count:
            return self._stores_miss(waves, state)
        # Memory can be large, so it is looked at only now, and again after one more round.
        batch, digest = waves.batch, hashlib.sha256()
        for space in (batch.memory, batch.lds, batch.scratch) if state.has_memory else ():
            digest.update(space.words.data)
        earlier, self._memory = self._memory, digest.digest()
        if earlier:
            self.discard()
        return earlier == self._memory

    def _stores_miss(self, waves: Waves, state: Deciding) -> bool:
        """The accesses are watched for one round. Their addresses repeat, so later ones agree."""
        if not self._watch:
            self._watch = state, Footprints(waves.batch)
            return False
        earlier, footprints = self._watch
        footprints.stop()
        self._stores_count = state != earlier or footprints.stores_reach(state.loads)
        return not self._stores_count

    def _deciding(self, waves: Waves) -> Deciding | None:
        visits = self._machine.visits
        loop = [each for each in visits if visits[each] != self._visits.get(each)]
        if found := deciding(loop, with_stored_data=self._stores_count):
            return found
        # Then everything counts. A call under way may hold its caller's registers out of sight.
        if self._call.caller or self._machine.waiting():
            return None
        self._stores_count = True
        return Deciding(_written_keys(waves), has_memory=True)

    def _differs_at(self, waves: Waves, key: int, index: int) -> bool:
        now, before = waves.cell(key).value, self._running[key]
        return bool(now.shape == before.shape and now.item(index) != before.item(index))

    def _is_same(self, waves: Waves, key: int) -> bool:
        now, before = waves.cell(key).value, self._running.get(key, 0)  # All start at zero.
        differs = np.asarray(now != before)
        if differs.any() and key in self._running and differs.shape == np.shape(before):
            self._suspects.append((key, int(differs.argmax())))
        return not (
            differs.any() or np.any(self._in_waiting_waves(waves, key) != self._waiting.get(key, 0))
        )

    def _whereabouts(self, waves: Waves, call: Call) -> object:
        waiting = {place: rows.tolist() for place, rows in self._machine.waiting().items()}
        return call.path, waves.rows.tolist(), waiting

    def _in_waiting_waves(self, waves: Waves, key: int) -> Word:
        rows = list(self._machine.waiting().values())
        return waves.bank.take(key, np.sort(np.concatenate(rows))).value if rows else ZERO


def _written_keys(waves: Waves) -> set[int]:
    halves = (key + half for key in waves.whole_pairs for half in (0, 1))
    return {key for key in (*waves, *waves.held, *halves, *waves.bank.written_keys()) if key < PAIR}
