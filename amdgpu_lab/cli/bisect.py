"""Run a kernel after each pass of the installed llc, and name the first that changes its result.

  amdgpu-lab bisect saxpy.ll f32:2 'f32[256]=range' 'f32[256]=1' 256 --global-size 256

The exit status is 0 if the result stays the same, 1 if it differs, and 2 if that cannot be told.
"""

from __future__ import annotations

import argparse
import shlex
from pathlib import Path
from typing import Any

from ..check.bisection import bisect
from . import values
from .reporting import show

FAILURE = 2
_STATUS = {"same": 0, "different": 1, "cannot tell": FAILURE}


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "amdgpu-lab bisect",
        description=f"{__doc__}\n{values.HELP}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    sizes: dict[str, Any] = {"type": values.read_sizes, "metavar": "X[,Y,Z]"}
    add("file", metavar="FILE", type=Path, help="OpenCL C or LLVM IR")
    add("inputs", nargs="*", metavar="VALUE", help="the kernel's arguments")
    add("--global-size", default=(64,), help="launch this many work-items (64)", **sizes)
    add("--local-size", help="in groups of this many (64)", **sizes)
    add("-f", "--function", metavar="NAME", help="the kernel, if not the first")
    add("--mcpu", help="the processor, if the file does not say (gfx900)")
    add("--mattr", default="", help="features, such as +wavefrontsize64")
    add("--llc-flags", type=shlex.split, default=[], metavar="FLAGS", help="as in --llc-flags=-O0")
    add("--llvm", metavar="RELEASE", help="a release number, or the folder that holds llc")
    add("--json", action="store_true", help="print JSON, for scripts")
    options = parser.parse_intermixed_args(arguments)
    size = options.global_size
    result = bisect(
        options.file,
        values.read_values(options.inputs),
        global_size=size,
        local_size=options.local_size or values.default_local_size(size),
        function=options.function,
        mcpu=options.mcpu,
        mattr=options.mattr,
        llc_flags=options.llc_flags,
        llvm=options.llvm,
    )
    keys = "verdict", "reason", "culprit", "agreed", "skipped"
    report = {key: getattr(result, key) for key in keys}
    if found := result.difference:
        line = found.instruction and found.instruction.line
        report["difference"] = {"cause": found.cause, "line": line}
        report["difference"] |= {"wave": found.wave, "lanes": list(found.lanes)}
    show(options, report, [repr(result).split("\n")])
    return _STATUS[result.verdict]
