"""For exercises whose answer is code: reads it, and judges a run of it lane by lane."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..analysis.verify import verify
from ..loading import parse
from ..mir import Function, Instruction
from ..sim import Trace
from ..sim.inputs import find_register
from ..sim.lanes import lane_list, name_lanes
from .marking import Wrong, require

MOST_STEPS = 5000  # Enough for any exercise, and an endless loop is reported at once.


def read_code(answer: object, language: str, mcpu: str = "gfx900") -> Function:
    """The function in a student's string. `language` is "mir" or "asm"."""
    wanted = "MIR" if language == "mir" else "assembly"
    module = parse(require(answer, str, f"{wanted} in a string"), mcpu=mcpu, name="<your answer>")
    if len(module) != 1 or module[0].language != language:
        raise Wrong(f"The answer should be one piece of {wanted}.")
    if language == "mir":
        verify(module[0])
    return module[0]


def entry_masks(random: np.random.Generator, lanes: int = 64) -> list[NDArray[np.bool_]]:
    """Exec masks to start with: all lanes, some, all but the first few, and only the last."""
    ids = np.arange(lanes)
    return [ids >= 0, random.random(lanes) < 0.6, ids >= 5, ids == lanes - 1]


def expect_lanes(
    trace: Trace, register: str, expected: ArrayLike, inputs: Mapping[str, ArrayLike], hint: str
) -> None:
    """Raise `Wrong` unless a 32-bit register ends as expected. `inputs` are by name and lane."""
    wanted, got = np.asarray(expected).astype(np.int32), trace.read(register, np.int32)
    undefined = lane_list(trace.undefined_lanes(register))
    wrong = sorted({*np.flatnonzero(got != wanted).tolist(), *undefined})
    if not wrong:
        return
    lane = wrong[0]
    result = "is undefined" if lane in undefined else f"is {got[lane]}"
    given = ", ".join(f"{name} = {np.asarray(values)[lane]}" for name, values in inputs.items())
    cause = f"In lane {lane} ({given}), {register} should be {wanted[lane]}, but {result}."
    writer = _last_writer(trace, register, lane)
    if len(trace) and not int(trace.exec_before[0]) >> lane & 1:
        hint = "That lane was off when your code began, so it must stay off and keep its value."
    elif writer is None:
        cause += f" Nothing wrote {register} while that lane was on."
    if len(wrong) > 1:
        cause += f" The result is wrong in {name_lanes(wrong)}."
    raise Wrong(cause, hint, instruction=writer, lanes=wrong, trace=trace)


def _last_writer(trace: Trace, register: str, lane: int) -> Instruction | None:
    name = trace.dword_names(find_register(register, trace.function))[0]
    steps = trace.histories[name].steps if name in trace.histories else ()
    while_on = [step for step in steps if step >= 0 and int(trace.exec_before[step]) >> lane & 1]
    return trace.instruction(while_on[-1]) if while_on else None


def expect_exec_restored(trace: Trace, hint: str) -> None:
    """Raise `Wrong` unless the run ends with the lanes that it began with."""
    if len(trace) and (lanes := lane_list(int(trace.exec_before[0] ^ trace.exec_after[-1]))):
        was = "on" if int(trace.exec_before[0]) >> lanes[0] & 1 else "off"
        last = int(np.flatnonzero(trace.exec_before != trace.exec_after)[-1])
        cause = f"Lane {lanes[0]} was {was} when your code began, and is not {was} at the end."
        raise Wrong(cause, hint, instruction=trace.instruction(last), lanes=lanes, trace=trace)


def expect_no_findings(trace: Trace) -> None:
    """Raise `Wrong` for a fault that a GPU would hide, such as a missing wait."""
    for finding in trace.findings:
        cause = f"In {name_lanes(finding.lanes)}, {finding.cause}."
        raise Wrong(cause, instruction=finding.instruction, lanes=finding.lanes, trace=trace)
