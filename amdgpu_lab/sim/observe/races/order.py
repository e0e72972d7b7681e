"""Which accesses are certain to have happened before a wave's present one.

Every access that is made gets the next *stamp*. A *token* packs a wave, a stamp and a lane into one
number, and the largest token is therefore that of the highest wave.
"""

from __future__ import annotations

from array import array
from typing import cast

import numpy as np

from ....mir import Instruction
from ...lanes import Array, Word
from .roles import Role

WAVE_SHIFT, STAMP_SHIFT = 39, 6
_STAMP_MASK = (1 << WAVE_SHIFT - STAMP_SHIFT) - 1
QUEUES = "vector", "lds", "scalar", "store"


def wave_of(tokens: Word) -> Word:
    return tokens >> WAVE_SHIFT


def stamp_of(tokens: Word) -> Word:
    return tokens >> STAMP_SHIFT & _STAMP_MASK


def columns(waves: Array) -> slice | Array:
    """A slice is quicker, and the waves are usually all those of a batch."""
    return slice(waves[0], waves[-1] + 1) if waves[-1] - waves[0] == len(waves) - 1 else waves


class Order:
    """A *point* in a wave's run is a column: the tickets served in each queue, then the stamp."""

    def __init__(self, waves: int, group_waves: int) -> None:
        self.group_waves = group_waves
        self.instructions: list[Instruction | None] = [None]
        # For each stamp: its role, its queue, its ticket, and the one that a barrier must serve.
        self._facts = array("q", [0] * 4)
        self.served = np.zeros((len(QUEUES), waves), np.int64)
        # The points at which each wave last signalled a barrier, passed one, and wrote a flag.
        self._signalled, self._passed, self._released = np.zeros(
            (3, len(QUEUES) + 1, waves), np.int64
        )
        self._released_with_group = np.zeros_like(self._passed)
        # The newest write that each wave has heard of, and the same at its last cache invalidation.
        self._heard, self._acquired = np.zeros((2, waves), np.int64)

    @property
    def now(self) -> int:
        return len(self.instructions) - 1

    def stamp(
        self, instruction: Instruction, role: Role, queue: str, ticket: int, *, must_wait: bool
    ) -> int:
        """Without `must_wait`, a barrier orders the access even if it has not been waited for."""
        self.instructions.append(instruction)
        self._facts.extend((role, QUEUES.index(queue), ticket, ticket * must_wait))
        return self.now

    def facts(self, tokens: Array) -> Array:
        return np.frombuffer(self._facts, np.int64).reshape(-1, 4)[stamp_of(tokens)].T

    def _mark(self, point: Array, waves: Array) -> None:
        some = columns(waves)
        point[:-1, some], point[-1, some] = self.served[:, some], self.now

    def signal(self, waves: Array) -> None:
        self._mark(self._signalled, waves)

    def pass_barrier(self, waves: Array, *, has_signalled: bool, has_heard: bool) -> None:
        if has_signalled:
            self._passed[:, waves] = self._signalled[:, waves]
        else:
            self._mark(self._passed, waves)
        for knowledge in (self._heard, self._acquired) if has_heard else ():
            best = knowledge.reshape(-1, self.group_waves).max(axis=1)
            knowledge[waves] = best[waves // self.group_waves]

    def release(self, waves: Array) -> None:
        """Any write may be the flag. It also speaks for what a barrier has ordered before it."""
        self._mark(self._released, waves)
        firsts = np.unique(waves // self.group_waves) * self.group_waves
        mates = (firsts[:, None] + np.arange(self.group_waves)).ravel()
        mates = np.setdiff1d(mates, waves)  # A wave must still wait for its own accesses.
        self._released_with_group[:, mates] = self._passed[:, mates]

    def hear(self, waves: Array, stamps: Word | int) -> None:
        np.maximum.at(self._heard, waves, stamps)

    def acquire(self, waves: Array) -> None:
        self._acquired[waves] = self._heard[waves]

    @staticmethod
    def _is_before(point: Array, tokens: Array, queues: Array, tickets: Array) -> Array:
        waves = wave_of(tokens)
        return cast(
            Array, (stamp_of(tokens) <= point[-1, waves]) & (tickets <= point[queues, waves])
        )

    def is_behind_barrier(self, tokens: Array) -> Array:
        _, queues, _, tickets = self.facts(tokens)
        return self._is_before(self._passed, tokens, queues, tickets)

    def is_through_barrier(self, waves: Array, point: Array) -> bool:
        """Whether all that these waves had done by a point is behind their last barrier."""
        return bool((point <= self._passed[:, columns(waves)]).all())

    def was_left_in_flight(self, token: Word) -> bool:
        """Whether its wave has since passed a barrier without waiting for it."""
        is_earlier = stamp_of(token) <= self._passed[-1, wave_of(token)]
        return bool(is_earlier and not self.is_behind_barrier(token))

    def precedes(self, tokens: Array, waves: Array, *, needs_fresh_cache: bool) -> Array:
        """For each access: whether it is ordered before what the matching wave does now."""
        _, queues, tickets, barrier_tickets = self.facts(tokens)
        are_mates = wave_of(tokens) // self.group_waves == waves // self.group_waves
        is_ordered = are_mates & self._is_before(self._passed, tokens, queues, barrier_tickets)
        if is_ordered.all() or not self._heard.any():
            return cast(Array, is_ordered)
        is_released = self._is_before(
            self._released, tokens, queues, np.where(are_mates, barrier_tickets, tickets)
        ) | self._is_before(self._released_with_group, tokens, queues, barrier_tickets)
        known = np.where(
            are_mates | (not needs_fresh_cache), self._heard[waves], self._acquired[waves]
        )
        return cast(Array, is_ordered | (is_released & (known > stamp_of(tokens))))
