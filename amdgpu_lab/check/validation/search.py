"""Makes trials that the IR defines, holds other code to them, and shrinks one that fails."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from ... import ir, mir
from ...abi.conventions import leaves
from ...errors import LabError, SimulationError, TrapError
from ...sim.errors import StepLimitError
from ...sim.interpreter import IRProgram
from ...sim.interpreter.machine import TooLong
from ...sim.interpreter.values import Bits, assembled, choose, flattened, held
from ...sim.lanes import name_lanes
from ...wording import counted
from .comparing import Mismatch, mismatch, says_something, shown
from .from_ir import run_ir
from .from_machine import Compiled
from .trial import Original, Outcome, Trial
from .verdict import Counterexample, Validation

_FLAVOURS = "mixed", "small", "random", "edges", "spaced", "mixed", "edges", "random"
_IR_STEPS = 1500  # For one trial, besides one pass over the code.
_MOST_LONG_RUNS = 4
_PATIENCE = 2000  # Machine instructions for each one of IR. One division can take hundreds.
_LEAST_RUNS, _MOST_RUNS, _MOST_TRIALS = 3, 32, 48
_ENOUGH_VALUES, _ENOUGH_STEPS = 256, 12_000
_MOST_SHRINKING = 60
Run = Callable[..., Outcome]  # From a trial, a limit on steps, and `is_traced`.


class Reference:
    """The trials of one function, with what its IR does on each. They are made as they are
    needed."""

    def __init__(self, function: ir.Function) -> None:
        self.original = Original(function)
        self._limit = _IR_STEPS + len(self.original.program.stand_ins)
        self._made: list[tuple[Trial, Outcome]] = []
        self._long_runs = 0
        self._seed, self._takes_one_lane = 0, False
        self._has_said_nothing, self._fault = False, ""

    @property
    def obstacle(self) -> str:
        """Why there is no trial, if there is none."""
        is_at_fault = self._fault and not self._has_said_nothing
        reason = self._fault if is_at_fault else "it leaves nothing defined to compare"
        others = "; only one wave of its work-group is run here, so try bisect with real inputs"
        return reason + others * self.original.is_one_of_several

    def __iter__(self) -> Iterator[tuple[Trial, Outcome]]:
        yield from list(self._made)
        while self._seed < (_MOST_TRIALS if self._made else 12):
            # Large numbers make long loops.
            flavour = "small" if self._long_runs > 1 else _FLAVOURS[self._seed % len(_FLAVOURS)]
            trial = self.original.trial(self._seed, flavour)
            self._seed += 1
            if found := self.defined_part(_one_lane(trial) if self._takes_one_lane else trial):
                self._made.append(found)
                yield found

    def defined_part(
        self, trial: Trial, *, is_traced: bool = False
    ) -> tuple[Trial, Outcome] | None:
        """The trial without the lanes on which the IR is undefined, traps, races or takes long."""
        for _ in range(4):
            if not trial.active.any() or self._long_runs > _MOST_LONG_RUNS:
                break
            faulty: list[int]
            try:
                outcome = run_ir(self.original, trial, self._limit, is_traced=is_traced)
            except (TooLong, TrapError) as error:
                self._long_runs += isinstance(error, TooLong)
                faulty, self._fault = list(error.lanes), f"on made-up inputs, {error.cause}"
            else:
                trial = replace(trial, memories=outcome.memories)
                faulty = [lane for each in outcome.findings for lane in each.lanes]
                if outcome.findings:
                    first = outcome.findings[0]
                    self._fault = (
                        f"on made-up inputs, the IR is undefined on line {first.line}: "
                        f"{first.cause}"
                    )
                elif outcome.has_race:
                    trial, self._takes_one_lane = _one_lane(trial), True
                elif says_something(self.original, trial, outcome):
                    return trial, outcome
                else:
                    self._has_said_nothing = True
                    return None
            trial = trial.only(~np.isin(np.arange(len(trial.active)), faulty))
        return None

    def runner(self, code: mir.Function | ir.Function) -> Run:
        if isinstance(code, mir.Function):
            return Compiled(code, self.original).run
        program = IRProgram(code, like=self.original.variables)

        def run(trial: Trial, max_steps: int, *, is_traced: bool = False) -> Outcome:
            outcome = run_ir(self.original, trial, max_steps, program, is_traced=is_traced)
            if outcome.findings:
                raise SimulationError(str(outcome.findings[0]))
            return outcome

        return run

    def check(self, code: mir.Function | ir.Function) -> Validation:
        name, runs, values, steps = self.original.function.name, 0, 0, 0
        reached, doubt, run = set[ir.Block](), "", None
        try:
            for trial, wanted in self:
                run = run or self.runner(code)
                found, got = self._compare(run, trial, wanted)
                runs, reached = runs + 1, reached | wanted.reached
                if found:
                    example = self._shrunk(run, trial, found)
                    return Validation(name, "different", str(example.mismatch), runs, example)
                assert got
                doubt = doubt or next(
                    (
                        str(each)
                        for each in got.findings
                        if each.kind in ("missing-wait", "undeclared-register")
                    ),
                    "",
                )
                values, steps = (
                    values + self._variety(trial, wanted),
                    steps + wanted.steps + got.steps,
                )
                is_covered = values >= _ENOUGH_VALUES and len(reached) >= len(
                    self.original.function.blocks
                )
                if runs >= _MOST_RUNS or (
                    runs >= _LEAST_RUNS and (is_covered or steps > _ENOUGH_STEPS)
                ):
                    break
        except LabError as error:
            place = f" (line {error.location.line})" if error.location else ""
            cause = error.summary if isinstance(error, StepLimitError) else error.cause
            return Validation(name, "cannot tell", cause + place, runs)
        if doubt or not runs:
            return Validation(
                name,
                "cannot tell",
                f"the results agree, but there is a finding: {doubt}" if doubt else self.obstacle,
                runs,
            )
        reason = f"the code does what the IR allows in {counted(runs, 'run')} on made-up inputs"
        return Validation(name, "same", reason, runs, caveats=list(self._caveats(reached)))

    def _variety(self, trial: Trial, wanted: Outcome) -> int:
        """How many inputs a trial counts as. What all its lanes share is tried only once."""
        original = self.original
        shared = (each for each in original.function.arguments if original.is_uniform(each))
        has_shared = original.is_kernel or any(not each.type.is_pointer for each in shared)
        return min(int(trial.active.sum()), 8 if has_shared else 64)

    def _caveats(self, reached: set[ir.Block]) -> Iterator[str]:
        if missed := [
            str(block) for block in self.original.function.blocks if block not in reached
        ]:
            yield f"no run reached {', '.join(missed[:8])}{', ...' * (len(missed) > 8)}"
        if self.original.has_own_lds:
            yield "what it leaves in its LDS variables was not compared"
        if self.original.is_one_of_several:
            yield "only the first wave of a work-group was run"
        if self._takes_one_lane:
            yield "its lanes would race with each other, so one was run at a time"

    def _compare(
        self, run: Run, trial: Trial, wanted: Outcome, **options: bool
    ) -> tuple[Mismatch | None, Outcome | None]:
        try:
            got = run(trial, _PATIENCE * (wanted.steps + 10), **options)
        except TrapError as trap:
            return Mismatch(
                f"the code traps on line {trap.location.line if trap.location else 0}, "
                "and the IR does not"
            ), None
        return mismatch(self.original, trial, wanted, got), got

    def _shrunk(self, run: Run, trial: Trial, found: Mismatch) -> Counterexample:
        self._long_runs = 0

        def fails(candidate: Trial) -> tuple[Trial, Mismatch] | None:
            try:
                defined = self.defined_part(candidate)
                again = defined and self._compare(run, *defined)[0]
            except LabError:
                return None
            return (defined[0], again) if defined and again else None

        lanes = np.flatnonzero(trial.active).tolist()
        for lane in (
            ([found.lane] if found.lane is not None else lanes[:8]) if len(lanes) > 1 else ()
        ):
            if smaller := fails(trial.only(np.arange(len(trial.active)) == lane)):
                trial, found = smaller
                break
        for position, leaf, index, number in islice(
            _simplifications(self.original.function), _MOST_SHRINKING
        ):
            type, parts = self._type_of(position), flattened(trial.arguments[position])
            if (
                parts[leaf]
                .element(index)
                .bits[
                    ...,
                    trial.active[: parts[leaf].bits.shape[2]] | (parts[leaf].bits.shape[2] == 1),
                ]
                > number
            ).any():
                kind = [each for each, _ in leaves(type)][leaf]
                parts[leaf] = choose(
                    np.arange(kind.count)[:, None, None] == index,
                    Bits(held(number, kind.scalar.bits)),
                    parts[leaf],
                )
                arguments = [
                    *trial.arguments[:position],
                    assembled(type, iter(parts)),
                    *trial.arguments[position + 1 :],
                ]
                trial, found = fails(replace(trial, arguments=arguments)) or (trial, found)
        return self._example(run, trial, found)

    def _type_of(self, position: int) -> ir.Type:
        signature = self.original.function.signature
        return (signature.parameters if signature.is_kernel else signature.arguments)[position].type

    def _example(self, run: Run, trial: Trial, found: Mismatch) -> Counterexample:
        wanted = run_ir(self.original, trial, self._limit, is_traced=True)
        got = self._compare(run, trial, wanted, is_traced=True)[1]
        lanes = tuple(np.flatnonzero(trial.active).tolist())
        lane, inputs = lanes[0] if found.lane is None else found.lane, {"active": name_lanes(lanes)}
        for position, argument in enumerate(self.original.function.arguments):
            pairs = zip(
                flattened(trial.arguments[position]), leaves(self._type_of(position)), strict=True
            )
            inputs[argument.reference] = ", ".join(
                shown(part, leaf, lane) for part, (leaf, _) in pairs
            )
        assert wanted.trace
        for each in self.original.function.instructions():
            if (
                each.opcode == "load"
                and 0 < each.type.bits <= 1024
                and not wanted.trace.undefined_lanes(each.name) >> lane & 1
            ):
                inputs[f"{each.reference} (loaded)"] = str(wanted.trace[each.name][lane])
        return Counterexample(found, inputs, lanes, wanted.trace, got.trace if got else None)


def _one_lane(trial: Trial) -> Trial:
    lanes = np.flatnonzero(trial.active)
    return trial.only(np.arange(len(trial.active)) == lanes[trial.seed * 13 % len(lanes)])


def _simplifications(function: ir.Function) -> Iterator[tuple[int, int, int, int]]:
    """An argument, one of its scalars or vectors, an element, and the number to try there."""
    for position, argument in enumerate(function.arguments):
        for leaf, (type, _) in enumerate(leaves(argument.type)):
            for index in range(0 if type.scalar.is_pointer else type.count):
                yield from (
                    (position, leaf, index, n) for n in range(1 if type.scalar.is_float else 2)
                )
