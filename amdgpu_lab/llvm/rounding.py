"""Makes the float arithmetic of LLVM IR exact, so that any two compilations of it must agree."""

from __future__ import annotations

import re

_FAST_MATH = re.compile(
    r"(= (?:tail )?[a-z]+)(?: (?:fast|reassoc|nnan|ninf|nsz|arcp|contract|afn))+(?= )"
)
_MULTIPLY_ADD = re.compile(r"^declare .*@llvm\.fmuladd(\.\w+)\(.*$", re.M)
_FLOAT_ATOMIC = re.compile(r"\batomicrmw (volatile )?f(add|sub) ")


def with_exact_floats(ir: str) -> str:
    ir = _FAST_MATH.sub(r"\1", ir)
    ir = re.sub(r", !fpmath !\d+", "", ir)
    ir = ir.replace('-fp-math"="true"', '-fp-math"="false"')
    # An intrinsic may be declared only once.
    declared_once = _MULTIPLY_ADD.sub(lambda line: line[0] * (f"@llvm.fma{line[1]}(" not in ir), ir)
    return declared_once.replace("@llvm.fmuladd.", "@llvm.fma.")


def exact_float_flags(ir: str) -> list[str]:
    """The atomic optimiser sums a wave's values before it adds them, which rounds differently."""
    return ["-amdgpu-atomic-optimizer-strategy=None"] if _FLOAT_ATOMIC.search(ir) else []
