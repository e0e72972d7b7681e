"""The step limit, and the message that shows which loop ran into it."""

from __future__ import annotations

from collections import Counter

from ...errors import SimulationError
from ...mir import listing
from ..errors import StepLimitError
from .code import Segment

_MOST_LINES = 30


def step_limit_error(limit: int, recent: list[Segment]) -> StepLimitError:
    """`recent` are the segments that the run was last seen in."""
    function = recent[-1].code.function
    visits = Counter(segment for segment in recent if segment.code.function is function)
    repeated = {segment.block for segment, count in visits.items() if count > 1}
    blocks = repeated or {segment.block for segment in visits}
    lines = [line for line in listing(function) if line.block in blocks and line.number]
    shown = [f"{line.number:>6} | {line.text[:110]}" for line in lines[:_MOST_LINES]]
    shown += [f"{'':>6} | ... and {len(lines) - _MOST_LINES} more lines"] * (
        len(lines) > _MOST_LINES
    )
    where = "going round this loop" if repeated else "here"
    return StepLimitError(
        f"{function.name} was stopped after {limit:,} steps",
        place=f", {where}:\n" + "\n".join(shown),
        hint="check that something in the loop moves it toward its exit; "
        "if it is only long, pass a larger max_steps",
    )


def as_endless(error: StepLimitError, *, has_others: bool) -> StepLimitError:
    """The same error, for a run that was stopped because its state had repeated."""
    hint = (
        "it would never end: all that its branches depend on came back to the same values. "
        "Check that something in the loop moves it toward its exit"
    )
    if has_others:
        hint += ". If it waits for another wave, check that it does so by loading from memory"
    return StepLimitError(error.summary, hint=hint, place=error.place)


def check_max_steps(max_steps: int) -> None:
    if max_steps < 1:
        raise SimulationError(f"max_steps must be at least 1, not {max_steps}")
