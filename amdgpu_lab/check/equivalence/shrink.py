"""Makes a failing trial small: as few lanes, and as plain numbers, as still show a difference."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ...sim.lanes import Word
from .roles import Input
from .trials import Trial
from .values import Source


def shrink(
    trial: Trial, suspects: tuple[int, ...], inputs: list[Input], fails: Callable[[Trial], bool]
) -> Trial:
    """`suspects` are the lanes that went wrong."""

    def adopt(candidate: Trial) -> bool:
        nonlocal trial
        if is_better := fails(candidate):
            trial = candidate
        return is_better

    def with_lanes(exec: int) -> bool:
        return exec != trial.exec and trial.allows(exec) and adopt(replace(trial, exec=exec))

    alone, first = (1 << suspects[0] if suspects else 0) & trial.exec, trial.exec & -trial.exec
    any(map(with_lanes, (alone, first, alone | first, (2 * alone - 1) & trial.exec)))
    for width in (32, 16, 8, 4, 2, 1):
        for start in reversed(range(0, 64, width)):
            with_lanes(trial.exec & ~((1 << width) - 1 << start))
    for style in ("zero", "small", "byte"):
        if trial.memory.style == style or adopt(replace(trial, memory=Source(style))):
            break
    for name in (each.name for each in inputs if not each.part):
        for plainer in _plainer(trial.registers[name]):
            if np.array_equal(plainer, trial.registers[name]):
                break
            if adopt(replace(trial, registers=trial.registers | {name: plainer})):
                break
    return trial


def _plainer(value: Word) -> Iterator[Word]:
    """Simpler values, simplest first. One that is the same in every lane stays so."""
    yield from np.array([0, 1, 2, 0xFFFFFFFF], np.uint32)
    yield from (value & 7, value & 0xFF, value | 0xFFFFFFF0, value | 0xFFFFFF00)
