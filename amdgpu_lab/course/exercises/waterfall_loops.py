"""Exercises of the lesson on waterfall loops."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...mir import Function
from ...sim import Trace, buffer, descriptors, simulate
from ..marking import Wrong, exercise, whole_numbers
from ..running import (
    MOST_STEPS,
    entry_masks,
    expect_exec_restored,
    expect_lanes,
    expect_no_findings,
    read_code,
)
from .tour import run_waterfall

_UNTOUCHED = -1


@exercise
def predict_picks(answer: object) -> str:
    trace = run_waterfall(np.resize([2, 0, 0, 1, 2, 3, 1, 3], 64), exec=0b1111_0110)
    picked = [iteration.lane for iteration in trace.waterfalls[0].iterations]
    given = whole_numbers(answer).tolist()
    if given != picked:
        pairs = enumerate(zip(given, picked, strict=False), 1)
        differing = (f"Iteration {n} does not pick lane {a}." for n, (a, b) in pairs if a != b)
        cause = next(differing, f"The loop does not go round {len(given)} times.")
        hint = "It picks the lowest lane that is on and not yet served. Lanes 0 and 3 are off."
        raise Wrong(cause, hint, trace=trace)
    return "Lanes that are off are never picked, so only the active lanes' buffers count."


def _try_loop(function: Function, is_on: NDArray[np.bool_], random: np.random.Generator) -> None:
    """Run a loop that should load v5 from byte v4 of the buffer v[0:3]."""
    tables = 1000 * np.arange(1, 5, dtype=np.int32)[:, None] + np.arange(64, dtype=np.int32)
    which, index = random.integers(4, size=64), random.integers(64, size=64)
    # Some descriptors differ only in their size. A load beyond that gives 0.
    size = random.choice([32, 64], 64, p=[0.2, 0.8])
    buffers = [buffer(table, f"buffer {number}") for number, table in enumerate(tables)]
    inputs = {"v[0:3]": descriptors(buffers, which), "v2": 4 * size, "v4": 4 * index}
    trace = simulate(function, inputs | {"v5": _UNTOUCHED}, exec=is_on, max_steps=MOST_STEPS)
    expect_lanes(
        trace,
        "v5",
        np.where(is_on, np.where(index < size, tables[which, index], 0), _UNTOUCHED),
        {"buffer": which, "its size in v2": 4 * size, "offset": 4 * index},
        "A lane may load only when all four dwords of its descriptor equal those in the SGPRs, "
        "and the loop must go on until no lane is left.",
    )
    expect_exec_restored(
        trace, "The loop ends with exec at 0. Put back the mask that it began with."
    )
    expect_no_findings(trace)
    _expect_loads(trace, len(set(zip(which[is_on], size[is_on], strict=True))))


def _expect_loads(trace: Trace, distinct: int) -> None:
    if (loads := len(trace.events)) > distinct:
        raise Wrong(
            f"The results are right, but {distinct} different descriptors took {loads} loads.",
            "Serve all the lanes that share a descriptor at once, and never serve them again.",
            instruction=trace.instruction(max(trace.events)),
            trace=trace,
        )


def _judge_loop(answer: object) -> None:
    function, random = read_code(answer, "asm"), np.random.default_rng(4)
    for is_on in entry_masks(random):
        _try_loop(function, is_on, random)


@exercise
def mend_the_loop(answer: object) -> str:
    _judge_loop(answer)
    return "A loop cannot assume that it began with every lane, for it may stand under a branch."


@exercise
def write_the_loop(answer: object) -> str:
    _judge_loop(answer)
    return "Every lane reads its own buffer, with one load for each different descriptor."
