"""A few random kernels through each pass. tools/check_passes.py runs as many as you like."""

from functools import cache
from itertools import cycle

import pytest

import amdgpu_lab as lab
from tools.check_passes import PASSES, before_and_after, problems
from tools.kernels import random_case

KERNELS = (2, "gfx1030"), (1, "gfx900")


@cache
def compiled(seed, mcpu):
    case = random_case(seed)
    return case, case.compile(mcpu)


@pytest.mark.needs("clang-22", "llc-22")
@pytest.mark.parametrize(("pass_name", "kernel"), list(zip(PASSES, cycle(KERNELS))))
def test_no_result_changes(pass_name, kernel):
    case, program = compiled(*kernel)
    before, after = before_and_after(case, program, pass_name)
    assert problems(case, after) == []
    assert lab.equivalent(before, after, runs=2).outcome != "different"
