"""The kernels in written/, which are the kind that people really write.

A file holds several. Each starts with a line that gives its grid, its work-group, its arguments
and perhaps a tolerance:

    //@ 16x16 / 8x8: f4[256] -4..4, u1[256], i4 7 ~ 1e-5

Types are NumPy's codes. An array is filled with random numbers from its range, or else with zeros.
"""

from __future__ import annotations

import re
import zlib
from pathlib import Path

import numpy as np

from .case import Argument, Case

_CASE = re.compile(r"^//@ (\S+) / (\S+): (.*?)(?: ~ (\S+))?\n((?s:.*?))(?=^//@|\Z)", re.M)
_ARGUMENT = re.compile(r"(\w+)(?:\[(\d+)\])?(?: (\S+?)(?:\.\.(\S+))?)?")


def written_cases() -> dict[str, Case]:
    paths = sorted(Path(__file__).with_name("written").glob("*.cl"))
    cases = (_case(*parts) for path in paths for parts in _CASE.findall(path.read_text("utf-8")))
    return {case.name: case for case in cases}


def _case(grid: str, group: str, arguments: str, tolerance: str, code: str) -> Case:
    name = re.findall(r"\bkernel void (\w+)", code)[-1]
    random = np.random.default_rng(zlib.crc32(name.encode()))
    inputs = tuple(_argument(text, random) for text in arguments.split(", "))
    sizes = (tuple(map(int, text.split("x"))) for text in (grid, group))
    return Case(name, code, inputs, *sizes, float(tolerance or 0))


def _argument(text: str, random: np.random.Generator) -> Argument:
    code, count, low, high = _ARGUMENT.fullmatch(text).groups()
    dtype = np.dtype(code)
    if not count:
        return dtype.type(low)
    if low == "any":
        return np.frombuffer(random.bytes(int(count) * dtype.itemsize), dtype).copy()
    if not high:
        return np.full(int(count), dtype.type(low or 0))
    if dtype.kind == "f":
        return random.uniform(float(low), float(high), int(count)).astype(dtype)
    return random.integers(int(low), int(high), int(count), dtype, endpoint=True)
