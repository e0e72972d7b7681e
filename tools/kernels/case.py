"""One kernel with its inputs, and the comparison of a simulated run with PoCL's."""

from __future__ import annotations

import hashlib
import os
import warnings
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

import amdgpu_lab as lab
from amdgpu_lab.llvm import Program, prepare
from amdgpu_lab.mir import Function

PORTABLE = Path(__file__).with_name("portable.h").read_text("utf-8")
# By default OpenCL lets these two be a little off, and then no two devices need agree.
EXACT_ARITHMETIC = "-cl-fp32-correctly-rounded-divide-sqrt"
CACHE_SETTING = "KERNEL_RESULTS"  # A folder in which to keep PoCL's results between runs.
Argument = np.ndarray | np.generic


@dataclass(frozen=True, eq=False)
class Case:
    """With a `tolerance` of 0, floats must match exactly; any NaN matches any other."""

    name: str
    code: str
    inputs: tuple[Argument, ...]
    global_size: tuple[int, ...]
    local_size: tuple[int, ...]
    tolerance: float = 0.0

    def __repr__(self) -> str:
        return self.name

    @property
    def source(self) -> str:
        return PORTABLE + self.code

    def arguments(self) -> list[Argument]:
        """A fresh copy of the inputs, for a launch to overwrite."""
        return [argument.copy() for argument in self.inputs]

    def compile(self, mcpu: str, mattr: str = "", llvm: str | None = None) -> Program:
        flags = ["-w", *[EXACT_ARITHMETIC] * (not self.tolerance)]
        return prepare(self.source, mcpu=mcpu, mattr=mattr, clang_flags=flags, llvm=llvm)

    @cached_property
    def expected(self) -> list[Argument]:
        """The arguments as PoCL leaves them."""
        if not (folder := os.environ.get(CACHE_SETTING)):
            return _run_on_pocl(self)
        parts = [self.source.encode(), *(argument.tobytes() for argument in self.inputs)]
        digest = hashlib.sha256(b"".join([*parts, f"{self.global_size}{self.local_size}".encode()]))
        path = Path(folder, f"{self.name}-{digest.hexdigest()[:16]}.npz")
        if not path.exists():
            np.savez(path, *_run_on_pocl(self))
        return [array[()] for array in np.load(path).values()]

    def problems(self, kernel: Function) -> list[str]:
        """Launch a compiled form of this kernel, and list the wrong buffers and the findings."""
        arguments = self.arguments()
        run = lab.launch(
            kernel, arguments, global_size=self.global_size, local_size=self.local_size
        )
        return [*self.differences(arguments), *map(str, run.findings)]

    def differences(self, results: list[Argument]) -> list[str]:
        found = []
        for number, (got, want) in enumerate(zip(results, self.expected, strict=True)):
            same = got == want
            if got.dtype.kind == "f":
                same = np.isclose(got, want, self.tolerance, self.tolerance, equal_nan=True)
            if (wrong := np.flatnonzero(~same)).size:
                first = f"[{wrong[0]}] is {got.flat[wrong[0]]}, not {want.flat[wrong[0]]}"
                found.append(f"argument {number} is wrong in {wrong.size} places: {first}")
        return found


@cache
def _pocl() -> tuple[Any, Any]:
    import pyopencl

    platform = next(each for each in pyopencl.get_platforms() if "Portable" in each.name)
    return pyopencl, pyopencl.CommandQueue(pyopencl.Context(platform.get_devices()[:1]))


def _run_on_pocl(case: Case) -> list[Argument]:
    cl, queue = _pocl()
    with warnings.catch_warnings(action="ignore"):
        program = cl.Program(queue.context, case.source).build(["-w", EXACT_ARITHMETIC])
    results = case.arguments()
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    passed = [cl.Buffer(queue.context, flags, hostbuf=r) if r.ndim else r for r in results]
    cl.Kernel(program, case.name)(queue, case.global_size, case.local_size, *passed)
    for result, buffer in zip(results, passed, strict=True):
        if result.ndim:
            cl.enqueue_copy(queue, result, buffer)
    return results
