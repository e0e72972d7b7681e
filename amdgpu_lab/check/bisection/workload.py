"""A launch or a single wave, run again and again on fresh copies of its inputs."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import LabError
from ...mir import Function
from ...sim import Buffer, Finding, Trace, launch, simulate
from ...sim.grid import Size

# Unoptimised code is a few times longer than its source. A run this much longer will never end.
_PATIENCE = 50


@dataclass(frozen=True)
class Outcome:
    """What one version of the code left behind."""

    function: Function
    arrays: dict[str, NDArray[Any]]
    findings: list[Finding]
    steps: int
    waves: int = 1
    trace: Trace | None = None
    returned: list[str] = field(default_factory=list)  # The registers that hold a result.


@dataclass(frozen=True)
class Workload:
    inputs: Sequence[Any] | Mapping[str, Any]
    global_size: Size | None
    local_size: Size | None
    exec: Any

    def run(
        self, function: Function, reference: Outcome | None, wave: int | None = None
    ) -> Outcome:
        """`wave` is the one to trace in a launch."""
        inputs = copy.deepcopy(self.inputs)
        limit: dict[str, Any] = (
            {"max_steps": _PATIENCE * (reference.steps + 100)} if reference else {}
        )
        if isinstance(inputs, Mapping):
            trace = simulate(function, inputs, exec=self.exec, **limit)
            contents = trace.arrays(len(trace))
            arrays = {name: _as_words(data) for name, data in contents.items()}
            returned = reference.returned if reference else list(_returned(trace))
            return Outcome(function, arrays, trace.findings, len(trace), 1, trace, returned)
        if self.global_size is None or self.local_size is None:
            hint = "or give the inputs of one wave as a dict, by register"
            raise LabError("a launch needs global_size and local_size", hint=hint)
        named = [
            Buffer(value, f"argument {number}")
            if isinstance(value, np.ndarray) and value.ndim
            else value
            for number, value in enumerate(inputs)
        ]
        sizes: dict[str, Any] = {"global_size": self.global_size, "local_size": self.local_size}
        run = launch(function, named, trace=wave, **sizes, **limit)
        arrays = {each.name: each.array for each in named if isinstance(each, Buffer)}
        return Outcome(function, arrays, run.findings, run.instructions, run.waves, run.trace)


def _as_words(data: bytes) -> NDArray[Any]:
    return np.frombuffer(data, np.uint8 if len(data) % 4 else np.uint32)


def _returned(trace: Trace) -> Iterator[str]:
    last = trace.instruction(-1) if len(trace) else None
    if last and last.is_terminator:
        yield from (str(use) for use in last.uses if use.is_implicit and use.physical)
