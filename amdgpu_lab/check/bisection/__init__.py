"""Finds the pass that changes what a program computes, by running the code after each pass.

The first version is the reference. For llc that is the code just after instruction selection,
which is itself compared with the code that is selected at -O0.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ...errors import CompilerError, LabError, SimulationError
from ...llvm.driver import SourceLike
from ...mir import Function
from ...mir.pipeline import Snapshot
from ...sim import StepLimitError
from ...sim.grid import Size
from .difference import Difference, find_difference
from .versions import LlcVersions, Results, versions_in
from .workload import Outcome, Workload

__all__ = ["Bisection", "Difference", "bisect"]


@dataclass(eq=False, repr=False)
class Bisection:
    """`culprit` is the first pass after which the result is not that of the reference."""

    verdict: Literal["same", "different", "cannot tell"]
    reason: str
    culprit: str | None = None
    before: Function | None = None
    after: Function | None = None
    difference: Difference | None = None
    agreed: list[str] = field(default_factory=list)  # The passes whose code gave the same result.
    # Those whose code could not run, and why.
    skipped: dict[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        lines = [f"{self.verdict}: {self.reason}", *map(str, filter(None, [self.difference]))]
        lines += [f"not run after {name}: {why}" for name, why in self.skipped.items()]
        return "\n".join(lines)


def bisect(
    program: SourceLike | Results,
    inputs: Sequence[Any] | Mapping[str, Any],
    *,
    global_size: Size | None = None,
    local_size: Size | None = None,
    exec: Any = None,
    **compiling: Any,
) -> Bisection:
    """Name the first pass that changes a program's result. The inputs are left as they are.

    `program` is OpenCL C or LLVM IR for the installed llc, a list of `run_pass` results, or a
    pipeline. `inputs` and the sizes are as for `launch`, or `inputs` and `exec` as for `simulate`.
    Other keywords are those of `lab.pipeline`, such as `function` and `mcpu`.
    """
    workload = Workload(inputs, global_size, local_size, exec)
    if isinstance(program, str | os.PathLike):
        llc = LlcVersions.of(program, **compiling)
        return _fault_in_selection(llc, workload) or _search(llc.from_selection_on(), workload)
    if compiling:
        raise LabError(f"{', '.join(compiling)} can be given only with source code to compile")
    return _search(versions_in(program), workload)


def _fault_in_selection(llc: LlcVersions, workload: Workload) -> Bisection | None:
    try:
        result = _search(llc.around_selection(), workload)
    except CompilerError:  # Some programs compile only when they are optimised.
        return None
    result.reason += " from that at -O0, or else an IR pass before it does"
    return result if result.verdict == "different" else None


def _search(snapshots: Iterable[Snapshot], workload: Workload) -> Bisection:
    result = Bisection("cannot tell", "there is no code")
    reference: Outcome | None = None
    unchecked: list[str] = []  # Passes since the last one that agreed.
    for snapshot in snapshots:
        try:
            outcome = workload.run(snapshot.function, reference)
            difference = reference and find_difference(reference, outcome, workload)
        except SimulationError as error:
            if reference is None:
                result.reason = f"the code does not run even after {snapshot.name}: {error}"
                return result
            if not isinstance(error, StepLimitError):
                result.skipped[snapshot.name] = error.cause
                unchecked.append(snapshot.name)
                continue
            difference = Difference("The run no longer ends.")
        if difference:
            return _blame(result, snapshot, difference, unchecked)
        if reference is None and outcome.findings:
            result.reason = f"the program is at fault from the start: {outcome.findings[0]}"
            return result
        if reference:
            result.agreed.append(snapshot.name)
        reference, result.before, unchecked = outcome, snapshot.function, []
    if unchecked:
        result.reason = f"the code cannot be run from {unchecked[0]} on"
    elif result.agreed:
        count = len(result.agreed)
        passes = f"each of the {count} passes" if count > 1 else "the one pass"
        result.verdict, result.reason = (
            "same",
            f"the result holds after {passes} that changed the code",
        )
    elif reference:
        result.verdict, result.reason = "same", "no pass changed the code"
    return result


def _blame(
    result: Bisection, snapshot: Snapshot, difference: Difference, unchecked: list[str]
) -> Bisection:
    result.verdict, result.culprit = "different", snapshot.name
    result.after, result.difference = snapshot.function, difference
    others = f", or else {' or '.join(unchecked)} does" if unchecked else ""
    result.reason = f"{snapshot.name} changes the result of {snapshot.function.name}{others}"
    return result
