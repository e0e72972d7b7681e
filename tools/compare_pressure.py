"""Compare our register pressure with `llc -run-pass=amdgpu-print-rp`, instruction by instruction.

    python tools/compare_pressure.py FOLDER [--mcpu gfx900,gfx1100]

FOLDER holds OpenCL C kernels (`.cl`, with a `prelude.h` if they need one) or LLVM IR (`.ll`).
Each is compiled to just before register allocation, and also to its last SSA form. PHIs are left
out: there llc's tracker counts the inputs from every predecessor as live at once, and itself
reports that as a mismatch with its live intervals.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
from pathlib import Path

import amdgpu_lab as lab
from amdgpu_lab.analysis.pressure import Counts, Pressure
from amdgpu_lab.mir import Function

STAGES = "-stop-before=phi-node-elimination", "-stop-before=greedy,0"
TRIPLE = "amdgcn-amd-amdhsa"
# Two rows for each instruction: the pressure before it, then the pressure at it and its text.
_ROWS = re.compile(r"^ +(\d+) +(\d+) *\n +(\d+) +(\d+) +\S", re.M)


def run(command: list[str], text: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def kernel_ir(path: Path, mcpu: str) -> str:
    if path.suffix == ".ll":
        return path.read_text()
    prelude = path.with_name("prelude.h")
    flags = f"-x cl -cl-std=CL2.0 -nogpulib -O2 -target {TRIPLE} -mcpu={mcpu} -S -emit-llvm"
    include = ["-include", str(prelude)] if prelude.exists() else []
    done = run(["clang-22", *flags.split(), *include, "-o", "-", "-"], path.read_text())
    done.check_returncode()
    return done.stdout


def llc_pressure(mir: str, mcpu: str) -> list[list[tuple[int, ...]]] | None:
    """The rows of each function, or None if llc cannot read the MIR."""
    # llc prints some implicit wave32 operands as $vcc_lo but reads them only as $vcc.
    mir = re.sub(r"(implicit[\w -]* \$vcc)_lo", r"\1", mir)
    flags = f"-x=mir -mtriple={TRIPLE} -mcpu={mcpu} -run-pass=amdgpu-print-rp -filetype=null"
    done = run(["llc-22", *flags.split(), "-"], mir)
    if done.returncode:
        return None
    reports = done.stderr.split("\nname: ")[1:]
    return [[tuple(map(int, row)) for row in _ROWS.findall(report)] for report in reports]


def differences(function: Function, theirs: list[tuple[int, ...]]) -> tuple[int, list[str]]:
    """How many instructions were compared, and a line for each that differs."""

    def columns(counts: Counts) -> tuple[int, int]:
        return counts.sgpr, max(counts.vgpr, counts.agpr)  # llc has one column for both.

    points = [point for point in Pressure(function).points if not point.instruction.is_bundled]
    rows = [pair for pair in zip(points, theirs, strict=True) if not pair[0].instruction.is_phi]
    return len(rows), [
        f"{function.name}: ours {ours}, llc {row}: {point.instruction}"
        for point, row in rows
        if (ours := (*columns(point.before), *columns(point.during))) != row
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--mcpu", default="gfx900,gfx942,gfx1030,gfx1100,gfx1250")
    options = parser.parse_args()
    compared = different = unreadable = 0
    for path in sorted([*options.folder.glob("*.cl"), *options.folder.glob("*.ll")]):
        for mcpu in options.mcpu.split(","):
            ir = kernel_ir(path, mcpu)
            for stage in STAGES:
                made = run(["llc-22", f"-mtriple={TRIPLE}", f"-mcpu={mcpu}", stage, "-o", "-"], ir)
                made.check_returncode()
                if (reports := llc_pressure(made.stdout, mcpu)) is None:
                    unreadable += 1
                    continue
                for function, rows in zip(lab.parse(made.stdout, mcpu=mcpu), reports, strict=True):
                    count, lines = differences(function, rows)
                    compared, different = compared + count, different + len(lines)
                    for line in lines[:3]:
                        print(f"{path.name} {mcpu} {stage} {line}")
    print(f"{compared - different}/{compared} instructions equal llc's pressure")
    print(f"{unreadable} files left out because llc cannot read its own MIR")
    return int(different > 0 or compared == 0)


if __name__ == "__main__":
    sys.exit(main())
