"""Runs trial after trial, until one shows a difference or enough have not."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np

from ...errors import SimulationError
from ...mir import Block, Function, Module, only_function
from ...sim import StepLimitError
from ...sim.inputs import find_register
from .compare import Comparer, Difference
from .running import Run, Subject
from .setup import kernel_arguments
from .shrink import shrink
from .trials import Trial, Trials
from .verdict import Counterexample, Verdict

# The search and the shrinking each stop after this many runs of the longest allowed length.
_LONGEST_RUNS = 10
_FIRST_TRIPS, _MOST_OVERRUNS = 40, 12
# A waterfall loop can turn one instruction into hundreds of steps. Beyond that, it is stuck.
_SLACK, _SLOWDOWN = 20_000, 1000
_NOTHING_SEEN = (
    "Nothing that these functions do can be observed: they store no defined value and return none. "
    'To compare a register at the end, name it, as in observe="%1".'
)


def equivalent(
    before: Function | Module,
    after: Function | Module,
    *,
    observe: str | Sequence[str] = (),
    inputs: Mapping[str, Any] | None = None,
    runs: int = 100,
    max_steps: int = 10_000,
    seed: int = 0,
) -> Verdict:
    """Run two functions on the same made-up inputs, and compare what can be observed.

    That is memory, results and exec, and at the end the registers named in `observe`. `inputs`
    fixes registers, as for `simulate`. A run of `before` gets `max_steps` at most.
    """
    before, after = only_function(before), only_function(after)
    names = [observe] if isinstance(observe, str) else list(observe)
    for name in [*names, *(inputs or {})]:  # A misspelt name is an error, not a verdict.
        find_register(name, before), find_register(name, after)
    if before.subtarget.wave_size != after.subtarget.wave_size:
        return Verdict("unknown", "The two functions have different wave sizes.", before, after)
    with np.errstate(all="ignore"):
        return _Search(before, after, names, inputs or {}, max_steps).run(runs, seed)


class _Inconclusive(Exception):
    """This run says nothing either way. One that is `suspicious` also rules out "no difference"."""

    def __init__(self, why: str, *, suspicious: bool = False) -> None:
        self.why, self.suspicious = why, suspicious


class _Search:
    def __init__(
        self,
        before: Function,
        after: Function,
        observe: list[str],
        pinned: Mapping[str, Any],
        max_steps: int,
    ) -> None:
        self.before, self.after = Subject(before, pinned), Subject(after, pinned)
        self.observe, self.max_steps = observe, max_steps
        self.steps_left = _LONGEST_RUNS * max_steps
        # Some inputs loop for ever. So runs get few steps, and more only if most need them.
        self.allowance = min(_FIRST_TRIPS * sum(1 for _ in before.instructions()), max_steps)
        self.overruns = self.ended = 0
        self.compared, self.has_seen = 0, False
        self.reached: set[Block] = set()
        self.set_aside: Counter[str] = Counter()

    def run(self, runs: int, seed: int) -> Verdict:
        trials, suspicion = Trials(self.before.function, seed), ""
        for number in range(runs):
            if self.steps_left <= 0 or min(self.overruns, self.ended) >= _MOST_OVERRUNS:
                break
            trial = trials.draw(number)
            try:
                difference, *_ = self._judge(trial)
            except _Inconclusive as doubt:
                self.set_aside[doubt.why] += 1
                suspicion = suspicion or doubt.why * doubt.suspicious
                continue
            if difference:
                return self._refute(trial, difference, trials)
            self.compared += 1
        if suspicion:
            return self._verdict("unknown", f"In some runs, {suspicion}")
        if self.has_seen:
            return self._verdict("same")
        if self.compared >= self.set_aside.total():
            return self._verdict("unknown", _NOTHING_SEEN)
        why, count = self.set_aside.most_common(1)[0]
        return self._verdict("unknown", f"In {count} of the runs, {why}")

    def _judge(self, trial: Trial, *, traced: bool = False) -> tuple[Difference | None, Run, Run]:
        old = self.before.run(trial, self.allowance, traced=traced)
        self.steps_left -= old.effort
        if isinstance(old.error, StepLimitError):
            self.overruns += 1
            if self.overruns > 2 * self.ended + 3:
                self.allowance = min(4 * self.allowance, self.max_steps)
        else:
            self.ended += 1
        _require_sound(old)
        patience = _SLACK + _SLOWDOWN * old.effort
        limit = min(patience, max(_LONGEST_RUNS * self.max_steps, _SLACK))
        new = self.after.run(trial, limit, traced=traced)
        self.steps_left -= new.effort
        comparer = Comparer(old, new, self.observe)
        if isinstance(new.error, StepLimitError) and limit == patience:
            sentence = f"It ends in {old.steps:,} steps before, and not in {limit:,} after."
            difference: Difference | None = Difference(sentence, (), (old.steps - 1, old.steps - 1))
        elif new.error:
            raise _Inconclusive(f"the second function stops: {_cause(new.error)}", suspicious=True)
        else:
            difference = next(comparer.differences(), None)
        if difference:
            _require_trustworthy(old, new)
        self.has_seen |= comparer.has_seen
        self.reached |= old.blocks | new.blocks
        return difference, old, new

    def _refute(self, trial: Trial, difference: Difference, trials: Trials) -> Verdict:
        def fails(candidate: Trial) -> bool:
            try:
                return self.steps_left > 0 and bool(self._judge(candidate)[0])
            except _Inconclusive:
                return False

        self.steps_left = _LONGEST_RUNS * self.max_steps
        trial = shrink(trial, difference.lanes, trials.inputs, fails)
        found, old, new = self._judge(trial, traced=True)
        assert found
        function = self.before.function
        inputs = kernel_arguments(function, trial) if trial.arguments else dict(trial.registers)
        for name in self.before.pinned:
            for dword in old.trace.dword_names(find_register(name, function)):
                inputs[dword] = old.trace.value(dword, -1).word
        example = Counterexample(trial.exec, inputs, found.lanes, old.trace, new.trace, found.steps)
        return self._verdict("different", found.sentence, example)

    def _verdict(
        self,
        outcome: Literal["same", "different", "unknown"],
        reason: str = "",
        example: Counterexample | None = None,
    ) -> Verdict:
        opaque = tuple(sorted({each.name for each in self.before.opaque | self.after.opaque}))
        functions = self.before.function, self.after.function
        reached, set_aside = frozenset(self.reached), dict(self.set_aside)
        return Verdict(
            outcome, reason, *functions, self.compared, reached, opaque, set_aside, example
        )


def _require_sound(old: Run) -> None:
    """If `before` does something that has no defined meaning, `after` may do anything."""
    if isinstance(old.error, StepLimitError):
        raise _Inconclusive("the first function had not ended when its steps ran out.")
    if old.error:
        is_a_gap = old.error.cause.startswith("cannot run")  # In the simulator, not the program.
        raise _Inconclusive(f"the first function stops: {_cause(old.error)}", suspicious=is_a_gap)
    for finding in old.findings:
        if finding.kind == "undefined":
            raise _Inconclusive(
                f"the first function relies on an undefined value on line {finding.line}."
            )
        if finding.kind == "out-of-bounds":
            raise _Inconclusive(f"the first function goes out of bounds on line {finding.line}.")


def _require_trustworthy(old: Run, new: Run) -> None:
    """A difference counts only if it cannot have come from a guess."""
    if old.opaque_results != new.opaque_results:
        why = "they differ, but perhaps only through an instruction that is not simulated."
        raise _Inconclusive(why, suspicious=True)
    if old.has_made_nan:
        raise _Inconclusive("they differ, but a NaN was made, and its bits are not specified.")


def _cause(error: SimulationError) -> str:
    place = f" (line {error.location.line})" if error.location else ""
    return f"{error.cause.splitlines()[0].rstrip(':')}{place}."
