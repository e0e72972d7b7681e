"""Exercises of the lesson on writing and launching a kernel."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...llvm import compile, main_function
from ...sim import Launch, launch
from ...sim.lanes import name_lanes
from ..examples import example
from ..marking import Wrong, attempt, exercise, require, whole_number, whole_numbers
from ..running import MOST_STEPS


def _brighten(pixels: int, n: int, global_size: int, local_size: int) -> Launch:
    arguments = [np.zeros(pixels, np.float32), 2.0, n]
    return launch(example("brighten"), arguments, global_size=global_size, local_size=local_size)


@exercise
def count_waves(answer: object) -> str:
    waves = _brighten(240, 240, 240, 80).waves
    if whole_number(answer) != waves:
        hint = "A wave never holds work-items of two work-groups. How many does one group need?"
        raise Wrong(f"It is not {answer} waves.", hint)
    return "Each group of 80 needs a full wave, and a second one with only 16 lanes on."


@exercise
def find_the_lane(answer: object) -> str:
    finding = _brighten(200, 256, 256, 128).findings[0]
    wave, lane = whole_numbers(answer, 2)
    if (wave, lane) != (finding.wave, finding.lanes[0]):
        cause = f"Lane {lane} of wave {wave} is work-item {64 * wave + lane}."
        hint = "The last pixel is number 199. Which work-item is the first to want one more?"
        raise Wrong(cause, hint, instruction=finding.instruction)
    return f"Work-item 200 is the first, and {name_lanes(finding.lanes)} of that wave all overrun."


@exercise
def size_the_grid(answer: Callable[[int, int], object]) -> str:
    for n, local_size in (100, 64), (128, 64), (1, 256), (1000, 96):
        size = whole_number(attempt(answer, n, local_size))
        case = f"For n = {n} and local_size = {local_size}, you give {size}"
        if size % local_size:
            raise Wrong(f"{case}, which is not a whole number of work-groups.")
        if size < n:
            raise Wrong(f"{case}, so no work-item has pixel {n - 1}.", "Round up, not down.")
        if size >= n + local_size:
            raise Wrong(f"{case}, so the last work-group has nothing to do.")
    return "Every pixel has a work-item, and the kernel's own test turns the spare ones off."


@exercise
def every_lane_busy(answer: object) -> str:
    source = require(answer, str, "OpenCL C in a string")
    kernel = main_function(compile(f"{source}\n"), None)
    given = np.random.default_rng(5).uniform(1, 100, 384).astype(np.float32)
    wanted, got = np.where(np.arange(384) % 3, given, np.sqrt(given)), given.copy()
    run = launch(kernel, [got], global_size=128, local_size=64, max_steps=MOST_STEPS)
    for finding in run.findings:
        cause = f"In wave {finding.wave}, {finding.cause}."
        raise Wrong(cause, instruction=finding.instruction, lanes=finding.lanes)
    for index in np.flatnonzero(~np.isclose(got, wanted))[:1]:
        cause = f"x[{index}] should end as {wanted[index]:.4g}, but is {got[index]:.4g}."
        raise Wrong(cause, "There are 128 work-items for 384 elements. Which one is whose?")
    if run.utilisation < 1:
        cause = f"The result is right, but only {run.utilisation:.0%} of lanes are at work."
        raise Wrong(cause, "Choose each work-item's element so that it needs no test.")
    return "A third as many work-items, and none of them idle."
