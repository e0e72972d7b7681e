"""Lesson 7: which constants fold, folding by hand, and inputs that hide a miscompile."""

from __future__ import annotations

import numpy as np

from ...analysis.verify import verify
from ...loading import parse
from ...mir import Function
from ...passes import run_pass
from ...sim import simulate
from ..examples import example
from ..marking import Wrong, exercise, require

PASS = "si-fold-operands"
LANES = 64
CANDIDATES = 0, 33, 100, -1, -32, 0x40000000, 0x40400000
LIMIT = 1000


def _function(*lines: str) -> Function:
    """A gfx900 function in which `%x` is the first argument."""
    body = "".join(f"    {line}\n" for line in ("%x:vgpr_32 = COPY $vgpr0", *lines))
    function = parse(f"---\nname: answer\nbody: |\n  bb.0:\n{body}...\n", mcpu="gfx900")[0]
    function.number_lines("<answer>")
    return function


def _folds(constant: int) -> bool:
    function = _function(
        f"%k:sreg_32 = S_MOV_B32 {constant}", "$vgpr0 = V_MUL_LO_U32_e64 %x, %k, implicit $exec"
    )
    return run_pass(function, PASS).changed


@exercise
def which_fold(answer: object) -> str:
    chosen = require(answer, list, "a list of numbers")
    if strays := [each for each in chosen if not isinstance(each, int) or each not in CANDIDATES]:
        raise Wrong(f"{strays[0]!r} is not one of the constants in the question.")
    for constant in CANDIDATES:
        if _folds(constant) != (constant in chosen):
            name = f"{constant:#x}" if constant > LIMIT else constant
            outcome = "is not folded" if constant in chosen else "is folded too"
            hint = "Only inline constants fit. The hardware sees bits, not types."
            raise Wrong(f"{name} {outcome}.", hint)
    return "Those are inline constants. The bits of 2.0 are one even in an integer instruction."


@exercise
def fold_by_hand(answer: object) -> str:
    lines = require(answer, str, "one MIR instruction in a string").strip().splitlines()
    if len(lines) != 1:
        raise Wrong(f"That is {len(lines)} lines, and the task is to use one instruction.")
    function = _function(lines[0])
    verify(function)
    compare = function.entry.instructions[-1]
    x = np.random.default_rng(7).integers(0, 2 * LIMIT, LANES, np.uint32)
    x[:5] = LIMIT - 1, LIMIT, LIMIT + 1, 0, 0xFFFFFFFF
    trace = simulate(function, {"$vgpr0": x})
    if trace.undefined_lanes("$vcc"):
        raise Wrong("That does not leave a result in vcc.", instruction=compare)
    found = [bool(trace["$vcc"] >> lane & 1) for lane in range(LANES)]
    if wrong := np.flatnonzero(found != (x < LIMIT)).tolist():
        lane = wrong[0]
        cause = f"In lane {lane}, x is {x[lane]} and your compare says {found[lane]}."
        hint = "Read your instruction aloud with the numbers in. x has no sign."
        raise Wrong(cause, hint, instruction=compare, lanes=wrong, trace=trace)
    return "The literal is in src0, and the comparison is mirrored to match."


@exercise
def hide_the_bug(answer: object) -> str:
    limits = answer.tolist() if isinstance(answer, np.ndarray) else answer
    limits = require(limits, list, f"a list of {LANES} limits")
    if len(limits) != LANES or not all(isinstance(each, int) and 0 < each <= 99 for each in limits):
        raise Wrong(f"The answer should be {LANES} whole numbers, each from 1 to 99.")
    if len(set(limits)) == 1:
        raise Wrong("Every lane has the same limit, and the task is to make some differ.")
    function = example("last_turn")
    careless = run_pass(function, PASS, ignore="exec-unchanged").after
    right, wrong = (simulate(each, {"$vgpr0": np.array(limits)}) for each in (function, careless))
    if right["$sgpr4"] != wrong["$sgpr4"]:
        cause = f"The bug shows: the result is {wrong['$sgpr4']} and should be {right['$sgpr4']}."
        raise Wrong(cause, "Which lane's turn does each version return?", lanes=[0], trace=wrong)
    return "Lane 0 is among the last to leave, so its turn is the wave's. A test would pass."
