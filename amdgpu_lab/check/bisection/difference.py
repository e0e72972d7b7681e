"""Says how two runs differ: the first wrong value, the instruction that wrote it, and the lanes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...mir import Instruction
from ...sim import Trace
from ...sim.inputs import find_register
from ...sim.lanes import lane_list, name_lanes
from .workload import Outcome, Workload

# Tracing a wave means running the whole launch again, so only so many are searched.
_MOST_WAVES_TRACED = 16


@dataclass(frozen=True, repr=False)
class Difference:
    """`lab.step(difference.trace)` replays the wave. `instruction` ran at `step` of that trace."""

    cause: str
    instruction: Instruction | None = None
    wave: int = 0
    lanes: tuple[int, ...] = ()
    trace: Trace | None = None
    step: int | None = None

    def __repr__(self) -> str:
        place = self.instruction and self.instruction.location
        return f"{self.cause}\n{place}: {place.text.strip()}" if place else self.cause


def find_difference(right: Outcome, other: Outcome, workload: Workload) -> Difference | None:
    for name, wanted in right.arrays.items():
        if (wrong := _wrong_elements(wanted, other.arrays[name])).size:
            return _in_memory(name, wrong, right, other, workload)
    if right.trace and other.trace:
        for register in right.returned:
            if found := _in_register(register, right.trace, other.trace):
                return found
    for finding in other.findings:
        cause = f"The values are the same here, but on a GPU they need not be: {finding.cause}."
        place = finding.instruction, finding.wave, finding.lanes
        return Difference(cause, *place, other.trace, finding.step)
    return None


def _wrong_elements(wanted: NDArray[Any], got: NDArray[Any]) -> NDArray[np.intp]:
    """Elements must have the same bits, except that any NaN is as good as another."""
    bits = (
        np.frombuffer(each.tobytes(), np.uint8).reshape(-1, each.itemsize) for each in (wanted, got)
    )
    differs = np.not_equal(*bits).any(axis=1)
    if wanted.dtype.kind == "f":
        differs &= ~(np.isnan(wanted) & np.isnan(got)).ravel()
    return np.flatnonzero(differs)


def _in_memory(
    name: str, wrong: NDArray[np.intp], right: Outcome, other: Outcome, workload: Workload
) -> Difference:
    wanted, got = right.arrays[name].ravel(), other.arrays[name].ravel()

    def describe(index: int) -> str:
        more = f" In all, {len(wrong):,} of its elements differ." * (len(wrong) > 1)
        return f"Element {index} of {name} is {got[index]}, and was {wanted[index]}.{more}"

    # Work-items mostly write in order, so start with the wave that this element suggests.
    likeliest = int(wrong[0]) * right.waves // len(wanted)
    waves = sorted(range(right.waves), key=lambda wave: abs(wave - likeliest))
    stories = (other, "stores the wrong value in"), (right, "no longer makes this store in")
    for wave in waves[:_MOST_WAVES_TRACED]:
        for outcome, story in stories:
            if not (trace := outcome.trace or workload.run(outcome.function, right, wave).trace):
                continue
            for step, lanes, index in _stores_to(trace, name, outcome.arrays[name], wrong):
                cause = f"{describe(index)} Wave {wave} {story} {name_lanes(lanes)}."
                return Difference(cause, trace.instruction(step), wave, lanes, trace, step)
    return Difference(describe(int(wrong[0])))


def _stores_to(
    trace: Trace, name: str, final: NDArray[Any], elements: NDArray[np.intp]
) -> Iterator[tuple[int, tuple[int, ...], int]]:
    """The stores that give these elements their final values: step, lanes and first element."""
    contents, wanted = final.tobytes(), set(elements.tolist())
    for step, events in trace.events.items():
        hits: dict[int, int] = {}
        for event in (event for event in events if event.kind == "store"):
            columns = (each.tolist() for each in (event.lanes, event.addresses, event.values))
            for lane, address, value in zip(*columns, strict=True):
                array, offset = trace.place(event, address)
                stays = (
                    contents[offset : offset + event.size]
                    == value.to_bytes(4, "little")[: event.size]
                )
                covered = range(
                    offset // final.itemsize, (offset + event.size - 1) // final.itemsize + 1
                )
                if array == name and stays and (struck := wanted.intersection(covered)):
                    hits.setdefault(lane, min(struck))
        if hits:
            yield step, tuple(sorted(hits)), hits[min(hits)]


def _in_register(register: str, right: Trace, other: Trace) -> Difference | None:
    """Only lanes that were on at the start, and had a defined result, count."""
    counted = int(right.exec_before[0]) & ~right.undefined_lanes(register)
    for dword in right.dword_names(find_register(register, right.function)):
        wanted, got = (
            np.broadcast_to(trace.value(dword, len(trace)).word, right.wave_size)
            for trace in (right, other)
        )
        undefined = other.value(dword, len(other)).undefined
        lanes = tuple(n for n in lane_list(counted) if wanted[n] != got[n] or undefined >> n & 1)
        if lanes:
            lane = lanes[0]
            value = "undefined" if undefined >> lane & 1 else got[lane]
            cause = f"{dword} comes back wrong in {name_lanes(lanes)}: "
            cause += f"in lane {lane} it is {value}, and was {wanted[lane]}."
            history = other.histories.get(dword)
            step = history.steps[-1] if history and history.steps[-1] >= 0 else None
            writer = None if step is None else other.instruction(step)
            return Difference(cause, writer, 0, lanes, other, step)
    return None
