"""Runs a batch of waves to the end.

Waves that are at the same place run together, as arrays. When a branch parts them, those that are
furthest behind go first, so that they catch the others up and run together again. Waves that spin
on a flag stand aside until the others have had a turn.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

import numpy as np

from ...errors import SimulationError, TrapError
from ...mir import Instruction
from ..decode.branches import Exit
from ..lanes import Array, lane_list, name_lanes
from ..memory.spaces import Space
from ..state.batch import Batch
from ..state.listener import EVENTS, Listener, wants
from ..state.steps import Run
from ..state.waves import Waves
from .calls import Call, target_address
from .code import Segment
from .limits import as_endless, step_limit_error
from .program import Program
from .repeats import Snapshot

Place = tuple[Call, Segment]
_CHECK_EVERY = 4096  # Steps between looks at the limit and the progress bar.
_LONGEST_TURN = 50_000  # Steps after which waves stand aside in any loop.
_WATCHED_STEPS = 2000  # How long a run that has hit its limit is watched, to find its loop.


class Machine(Batch):
    """Set the registers, attach the listeners, then `run`."""

    program: Program

    def __init__(self, program: Program, memory: Space, **shape: int) -> None:
        """`shape` is as for `Batch`."""
        super().__init__(program, memory, **shape)
        self.on_progress: Callable[[int], None] | None = None
        # If set, it may give something to run in place of a segment that listeners would follow.
        self.shortcut: Callable[[Segment], list[Run] | None] | None = None
        self.visits: dict[Segment, int] = {}  # How many waves have run each segment.
        self.steps = 0
        self.stops_when_repeating = False  # Only for memories that keep all in their `words`.
        self._followers: list[Listener] = []
        self._ready: dict[Place, Array] = {}
        self._at_barrier: dict[Place, Array] = {}
        self._aside: dict[Place, Array] = {}
        self._watched: list[Segment] | None = None
        self._snapshot: Snapshot | None = None
        self._snapshot_steps = 0
        self._is_endless = False
        self.listen(*program.checkers)

    def listen(self, *listeners: Listener) -> None:
        for listener in listeners:
            for event in EVENTS:
                if wants(listener, event):
                    self.hearers[event].append(getattr(listener, event))
            if wants(listener, "on_instruction"):
                self._followers.append(listener)

    def counts(self) -> Counter[str]:
        """The instructions that have been run, by kind, summed over the waves."""
        found = Counter[str]()
        for segment, visits in self.visits.items():
            found.update({kind: count * visits for kind, count in segment.kinds.items()})
        return found

    def _tell(self, event: str, *details: object) -> None:
        for hear in self.hearers[event]:
            hear(self, *details)

    def run(self, max_steps: int, rows: Array | None = None) -> None:
        """Run these waves (by default, all) from the entry."""
        self._max_steps, self._next_check = max_steps, min(max_steps, _CHECK_EVERY)
        entry = self.program.entry
        self._ready[Call(entry), entry.entry] = np.arange(self.bank.waves) if rows is None else rows
        waves = None
        self._tell("on_start")
        with np.errstate(all="ignore"):
            while self._ready or self._open_barriers():
                place = min(self._ready, key=_rank)
                rows = self._ready.pop(place)
                if waves is None or not np.array_equal(rows, waves.rows):
                    if waves is not None and not self.has_ended[waves.rows].all():
                        waves.flush()
                    waves = Waves(self, rows)
                self._advance(waves, *place)
        assert waves is not None
        self.last_waves = waves  # Their registers have not been stored in the bank.
        self._tell("on_end")

    def _advance(self, waves: Waves, call: Call, segment: Segment) -> None:
        """Run until the waves part, stop, or reach others that are waiting."""
        followers = [listener for listener in self._followers if listener.follows(waves)]
        visits, count = self.visits, waves.count
        behind = min(map(_rank, self._ready), default=None)
        has_others = bool(self._ready or self._at_barrier or self._aside)
        last_step, changes = self.steps + _LONGEST_TURN, -1
        while True:
            runs = segment.runs if segment.runs is not None else segment.prepare(count)
            if followers:
                self._run_step_by_step(waves, segment, followers)
            else:
                for run in runs:
                    run(waves)
            visits[segment] = visits.get(segment, 0) + count
            self.steps += segment.length
            if self.steps > self._next_check:
                self._check_limit(waves, call, segment)
            elif (then := self._snapshot) and then.segment is segment:
                if then.is_repeated(waves, call):
                    self._is_endless = True
                    self._max_steps = self._next_check = self.steps
            following = segment.next
            if segment.condition:
                taken = segment.condition(waves)
                if waves.unusual:
                    self._doubt_branch(waves, segment)
                takers = np.count_nonzero(taken) if taken.ndim else count * bool(taken)
                if takers == count:
                    following = segment.taken
                elif takers:
                    self._send(call, segment.taken, waves.rows[taken[:, 0]])
                    return self._send(call, segment.next, waves.rows[~taken[:, 0]])
            elif segment.taken:
                following = segment.taken
            elif segment.stops:
                return self._leave(waves, call, segment)
            if following is None:
                return self._return(waves, call, None)
            if behind and (*call.path, following.rank) >= behind:
                return self._send(call, following, waves.rows)
            if has_others and (following.polls or self.steps > last_step):
                if changes == self.changes or self.steps > last_step:
                    return _join(self._aside, (call, following), waves.rows)
                changes = self.changes
            segment = following

    def _run_step_by_step(self, waves: Waves, segment: Segment, followers: list[Listener]) -> None:
        if self.shortcut and (runs := self.shortcut(segment)) is not None:
            for run in runs:
                run(waves)
            return
        for step in segment.steps:
            before = waves.exec
            step.run(waves)
            for listener in followers if step.instruction else ():
                listener.on_instruction(waves, step, before)

    def _doubt_branch(self, waves: Waves, segment: Segment) -> None:
        condition = segment.condition
        assert condition and segment.last
        waves.decide(lambda w: (condition(w),), segment.last, "a branch", per_lane=False)

    def waiting(self) -> dict[object, Array]:
        """The rows of the waves that are neither running nor ended, by where they wait."""
        queues = {"ready": self._ready, "barrier": self._at_barrier, "aside": self._aside}
        return {
            (name, _rank(place)): rows
            for name, places in queues.items()
            for place, rows in places.items()
        }

    def _check_limit(self, waves: Waves, call: Call, segment: Segment) -> None:
        if self.steps <= self._max_steps:
            self._next_check = min(self._max_steps, self.steps + _CHECK_EVERY)
            if self.stops_when_repeating and self.steps > 2 * self._snapshot_steps:
                if self._snapshot:
                    self._snapshot.discard()
                self._snapshot = Snapshot(self, waves, call, segment)
                self._snapshot_steps = self.steps
            if self.on_progress:
                self.on_progress(int(self.has_ended.sum()))
            return
        self._watched = self._watched or []
        self._watched.append(segment)
        if self.steps > self._max_steps + min(self._max_steps, _WATCHED_STEPS):
            error = step_limit_error(self._max_steps, self._watched)
            raise as_endless(error, has_others=bool(self.waiting())) if self._is_endless else error

    def _send(self, call: Call, segment: Segment | None, rows: Array) -> None:
        if segment is None:  # Off the end of the function.
            self.has_ended[rows] = True
        else:
            _join(self._ready, (call, segment), rows)

    def _leave(self, waves: Waves, call: Call, segment: Segment) -> None:
        instruction = segment.last
        assert instruction
        if segment.exit is Exit.END:
            self.has_ended[waves.rows] = True
        elif segment.exit is Exit.BARRIER:
            _join(self._at_barrier, (call, segment), waves.rows)
        elif segment.exit is Exit.RETURN:
            self._return(waves, call, instruction)
        elif segment.exit is Exit.TRAP:
            wave = self.first_wave + int(waves.rows[0])
            trap = TrapError(f"wave {wave} traps", instruction.location)
            trap.instruction, trap.wave = instruction, wave
            trap.lanes = tuple(lane_list(waves.in_wave(waves.exec, 0)))
            group, within = divmod(wave, self.group_waves)
            trap.where = f"work-group {group}, wave {within}, {name_lanes(trap.lanes)}"
            raise trap
        else:
            self._call(waves, call, segment, instruction)

    def _call(self, waves: Waves, call: Call, site: Segment, instruction: Instruction) -> None:
        addresses = np.broadcast_to(target_address(waves, call.code, instruction), (waves.count, 1))
        if site.exit is Exit.TAIL_CALL and (addresses == call.return_address).all():
            # Code that is written by hand may keep its return address in any pair of SGPRs.
            self._return(waves, call, None)
            return
        for address in np.unique(addresses).tolist():
            function = self.program.symbols.function_at(address)
            if function is None:
                cause = f"this calls {address:#x}, which is not a function of this module"
                raise SimulationError(cause, instruction.location)
            callee = call.callee(site, self.program.code(function))
            rows = waves.rows[addresses[:, 0] == address]
            if len(rows) == waves.count:
                callee.enter(waves)
            else:
                waves.flush()
                some = Waves(self, rows)
                callee.enter(some)
                some.flush()
                waves.forget()
            self._send(callee, callee.code.entry, rows)

    def _return(self, waves: Waves, call: Call, instruction: Instruction | None) -> None:
        call.leave(waves, instruction)
        if not (call.caller and call.site):
            self.has_ended[waves.rows] = True
        elif call.site.exit is Exit.TAIL_CALL:
            self._return(waves, call.caller, None)
        else:
            self._send(call.caller, call.site.next, waves.rows)

    def _open_barriers(self) -> bool:
        """Nothing else can run, so each wave has arrived, has ended, or is standing aside."""
        waiting, self._at_barrier = self._at_barrier, {}
        self._ready, self._aside = self._aside, {}
        if self._ready:
            late = np.concatenate(list(self._ready.values())) // self.group_waves
            for place, rows in list(waiting.items()):
                stays = np.isin(rows // self.group_waves, late)
                self._at_barrier |= {place: rows[stays]} if stays.any() else {}
                waiting[place] = rows[~stays]
        opened = [(call, site, rows) for (call, site), rows in waiting.items() if len(rows)]
        for _, segment, rows in opened:
            self._tell("on_barrier", segment.last, rows)
        for call, segment, rows in opened:
            self._send(call, segment.next, rows)
        return bool(self._ready)


def _rank(place: Place) -> tuple[int, ...]:
    return (*place[0].path, place[1].rank)


def _join(places: dict[Place, Array], place: Place, rows: Array) -> None:
    places[place] = np.sort(np.concatenate([places[place], rows])) if place in places else rows
