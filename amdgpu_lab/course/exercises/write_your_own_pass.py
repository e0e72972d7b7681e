"""Lesson 9: three small passes, each tried on code that it should change and code it must not."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from ...mir import Function
from ...passes import Log, run_pass
from ..comparing import function_of, require_same
from ..marking import Wrong, attempt, exercise

_PROGRAM = """
bb.0:
  %x:vgpr_32 = COPY $vgpr0
  %pair:vreg_64 = COPY $vgpr2_vgpr3
  %s:sreg_32 = COPY $sgpr4
  {}
  SI_RETURN implicit %r
"""


class Sample(NamedTuple):
    """Lines that leave a result in %r. With `goes`, no such opcode may be left after the pass."""

    lines: tuple[str, ...]
    hint: str
    goes: str = ""


def _try_on(answer: Callable[..., Any], *samples: Sample) -> None:
    def your_pass(function: Function, log: Log) -> None:
        attempt(answer, function, log)

    for lines, hint, goes in samples:
        before = function_of(_PROGRAM.format("\n".join(lines)))
        after = run_pass(before, your_pass).after
        code = "; ".join(line.partition(", implicit")[0] for line in lines)
        require_same(before, after, hint, f"Your pass breaks: {code}.")
        if left := next((each for each in after.instructions() if each.name == goes), None):
            raise Wrong(f"Your pass leaves the {goes} in: {code}.", hint, instruction=left)


def _vector(result: str, text: str) -> str:
    return f"%{result}:vgpr_32 = {text}, implicit $exec"


@exercise
def subtract_self(answer: Any) -> str:
    def sample(sources: str, hint: str, goes: str = "") -> Sample:
        return Sample((_vector("r", f"V_SUB_U32_e32 {sources}"),), hint, goes)

    _try_on(
        answer,
        sample("%x, %x", "Replace it by a move of 0.", "V_SUB_U32_e32"),
        sample("5, %x", "A source may be a constant."),
        sample("%pair.sub0, %pair.sub1", "Two halves of one register are different values."),
        sample("%pair.sub1, %pair.sub1", "This is one value twice.", "V_SUB_U32_e32"),
    )
    return "It goes wherever both sources are the same part of the same register, and only there."


@exercise
def shifts_to_mask(answer: Any) -> str:
    def sample(left: object, right: object, hint: str, goes: str = "") -> Sample:
        up = _vector("up", f"V_LSHLREV_B32_e32 {left}, %x")
        return Sample((up, _vector("r", f"V_LSHRREV_B32_e32 {right}, %up")), hint, goes)

    down = "V_LSHRREV_B32_e32"
    _try_on(
        answer,
        sample(24, 24, "Which bits of x survive the round trip?", down),
        sample(3, 3, "Which bits of x survive the round trip?", down),
        sample(8, 4, "With unequal amounts, the bits end up somewhere else."),
        sample("%s", "%s", "The amount may be in a register."),
        sample(40, 40, "The hardware uses only the low five bits of a shift amount."),
        Sample((_vector("r", f"{down} 8, %x"),), "The source may not come from a shift."),
    )
    return "The left shift is now unread, and dead-mi-elimination will take it away."


@exercise
def scalar_shift(answer: Any) -> str:
    def times(factor: int) -> str:
        return f"%t:sreg_32 = S_MUL_I32 %s, {factor}"

    compare, result = "S_CMP_LT_U32 %s, 5, implicit-def $scc", "%r:sreg_32 = COPY %t"
    choose = "%r:sreg_32 = S_CSELECT_B32 %t, 7, implicit $scc"
    flag = "S_LSHL_B32 writes a register that S_MUL_I32 leaves alone. Does anything need it?"
    _try_on(
        answer,
        Sample((times(8), result), "8 is 2 to the power of 3.", "S_MUL_I32"),
        Sample((times(12), result), "12 is not a power of two."),
        Sample((times(0), result), "0 is not a power of two."),
        Sample((compare, times(8), choose), flag),
        Sample((times(8), compare, choose), "SCC is written again before it is read.", "S_MUL_I32"),
    )
    return "A rewrite must leave alone every register that is still needed, implicit ones included."
