"""Exercises of the lesson on waves and the exec mask."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ...sim import simulate
from ...sim.lanes import lane_list
from ..examples import example
from ..marking import Wrong, attempt, exercise, whole_number, whole_numbers
from ..running import MOST_STEPS, entry_masks, expect_exec_restored, expect_lanes, read_code


@exercise
def predict_mask(answer: object) -> str:
    x = np.resize([4, 7, 10, 2, 9, 6, 8, 3], 64)
    trace = simulate(example("odd_or_even", "asm"), {"v0": x}, exec=0b1101_1011)
    step = next(n for n in range(len(trace)) if "LSHRREV" in trace.instruction(n).name)
    mask, given = int(trace.exec_before[step]), whole_number(answer)
    if given != mask:
        lanes = lane_list((given ^ mask) & (1 << 64) - 1) or [64]
        state = "on" if mask >> lanes[0] & 1 else "off"
        raise Wrong(
            f"Lane {lanes[0]} is {state} here, but not in your mask.",
            "Lane 0 is the rightmost bit, and a lane that is off on entry stays off.",
            instruction=trace.instruction(step),
            lanes=lanes,
            trace=trace,
        )
    return "These are the lanes that were on at the start and hold an even number."


def _steps(numbers: NDArray[np.int64]) -> int:
    function = example("bit_length", "asm")
    return sum(len(simulate(function, {"v0": wave})) for wave in numbers.reshape(-1, 64))


@exercise
def arrange(answer: Callable[[list[int]], object]) -> str:
    random = np.random.default_rng(3)
    for most_bits in 30, 12:
        numbers = random.integers(1, 1 << random.integers(1, most_bits, 256), endpoint=True)
        arranged = whole_numbers(attempt(answer, numbers.tolist()), count=len(numbers))
        if sorted(arranged) != sorted(numbers):
            raise Wrong("You must return the same numbers, in another order.")
        steps, best = _steps(arranged), _steps(np.sort(numbers))
        if steps > best:
            hint = "A wave runs as long as its slowest lane. Which numbers should share a wave?"
            raise Wrong(f"Your four waves take {steps} steps, and {best} are enough.", hint)
    return f"The waves take {steps} steps, not {_steps(numbers)}: like lanes now run together."


@exercise
def write_an_if(answer: object) -> str:
    function, random = read_code(answer, "asm"), np.random.default_rng(3)
    for is_on in entry_masks(random):
        x = random.integers(-99, 100, 64)
        trace = simulate(function, {"v0": x}, exec=is_on, max_steps=MOST_STEPS)
        expect_lanes(
            trace,
            "v0",
            np.where(is_on, abs(x), x),
            {"x": x},
            "Compare into vcc, then narrow exec to those lanes before the subtraction.",
        )
        expect_exec_restored(trace, "Save exec when you narrow it, and put that mask back.")
    return "It is right for any lanes that it starts with, so it can stand inside another if."
