"""Allocate random kernels under random budgets, and judge the results in four ways.

    python -m tools.compare_allocation 0 40 --plant 5

Each must pass the checker, compute what PoCL computes, and equal llc's. Then bugs are planted in it
at random: the checker must reject every one that changes what the kernel computes.
"""

from __future__ import annotations

import argparse
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator

import amdgpu_lab as lab
from amdgpu_lab import target
from amdgpu_lab.analysis.budget import with_budget
from amdgpu_lab.errors import LabError, PassError
from amdgpu_lab.mir import FrameIndex, Function

from .kernels import Case, random_case

TARGETS = "gfx900", "gfx942", "gfx1030", "gfx1100"
PASSES = "-start-before=greedy,0", "-stop-after=virtregrewriter,2"


def llc_body(function: Function, mir: str, *flags: str) -> str | None:
    # llc prints some implicit wave32 operands as $vcc_lo but reads them only as $vcc.
    text = re.sub(r"(implicit[\w -]* \$vcc)_lo", r"\1", mir)
    command = ["llc-22", "-x=mir", f"-mcpu={function.subtarget.cpu}", *flags, "-o", "-", "-"]
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    if done.returncode:
        return None
    allocated = lab.parse(done.stdout, mcpu=function.subtarget.cpu)[function.name]
    allocated.renumber()
    return str(allocated)


def plant_bug(function: Function, chance: random.Random) -> Function:
    """A copy with one register or slot changed, or with one copy, spill or reload left out."""
    twin = function.copy()
    code = list(twin.instructions())
    moves = [each for each in code if each.is_copy or each.opcode.is_spill]
    spills = [each for each in moves if isinstance(each[1], FrameIndex)]
    kind = chance.choice(["register", "drop"] + ["slot"] * bool(spills))
    if kind == "drop" and moves:
        chance.choice(moves).remove()
    elif kind == "slot":
        chance.choice(spills)[1] = chance.choice(spills)[1]
    else:
        operands = [op for each in code for op in each.registers if not op.is_implicit]
        operand = chance.choice([op for op in operands if op.register.file in ("sgpr", "vgpr")])
        old = operand.register
        operand.register = target.register_at(old.start ^ 8, old.size) or old
    return twin


def computes_right(case: Case, kernel: Function) -> bool:
    try:
        return not case.problems(kernel)
    except LabError:
        return False


def judge(seed: int, bugs: int) -> Iterator[tuple[str, bool]]:
    chance, case, mcpu = random.Random(seed), random_case(seed, 5), TARGETS[seed % len(TARGETS)]
    vgprs = chance.choice([12, 16, 20, 24, 32]) // (2 if mcpu == "gfx942" else 1)
    kernel = case.compile(mcpu).module_at("pre-ra")[case.name]
    callees = [each for each in kernel.module if each is not kernel]
    before = with_budget(
        kernel, vgprs=None if callees else vgprs, sgprs=chance.choice([32, 40, 48])
    )
    theirs = llc_body(before, before.module.to_mir(), *PASSES)
    try:
        after = lab.allocate(before).after
    except PassError:
        yield "refused only where llc refuses", theirs is None
        return
    after.module.functions += [lab.allocate(each).after for each in callees]
    yield "pass the checker", bool(lab.check_allocation(before, after))
    yield "compute the right results", computes_right(case, after)
    yield "equal llc's", llc_body(after, after.to_mir(), "-run-pass=none") == theirs
    for _ in range(bugs):
        broken = plant_bug(after, chance)
        is_caught = not lab.check_allocation(before, broken)
        yield "planted bugs are caught or harmless", is_caught or computes_right(case, broken)
        if is_caught:
            yield "planted bugs are caught", True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("stop", type=int, help="the seed to stop before")
    parser.add_argument("--plant", type=int, default=0, help="bugs to plant in each")
    options, good, total = parser.parse_args(), Counter[str](), Counter[str]()
    for seed in range(options.first, options.stop):
        for claim, holds in judge(seed, options.plant):
            total[claim] += 1
            good[claim] += holds
            if not holds:
                print(f"seed {seed} fails: {claim}", flush=True)
    print("\n".join(f"{good[claim]}/{total[claim]} {claim}" for claim in total))
    return int(good.total() != total.total())


if __name__ == "__main__":
    sys.exit(main())
