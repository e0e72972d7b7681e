"""Run kernels in the simulator at each stage of the compiler, and compare with PoCL.

python -m tools.kernels written            every written kernel
python -m tools.kernels 0:500 sobel        seeds 0 to 499, and one written kernel
python -m tools.kernels 17 --show          print a kernel

Two more stages follow every pass: `bisect` those of llc, and `our-O0` ours (with --mcpu gfx900).
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Iterator

import amdgpu_lab as lab
from amdgpu_lab.errors import CompilerError, LabError
from amdgpu_lab.llvm import Program

from . import Case, random_case, written_cases

STAGES = "isel", "ssa", "pre-ra", "post-ra", "framed", "asm", "asm-O0"
TARGETS = "gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1250"
LAST_STAGE = {"gfx1250": "pre-ra"}


def chosen_cases(names: list[str]) -> Iterator[Case]:
    written = written_cases()
    for name in names:
        first, _, stop = name.partition(":")
        if first.isdecimal():
            yield from map(random_case, range(int(first), int(stop or int(first) + 1)))
        else:
            yield from written.values() if name == "written" else [written[name]]


def problems_at(stage: str, case: Case, program: Program) -> list[str]:
    if stage == "bisect":
        return problems_in_llc(case, program)
    if stage == "our-O0":
        return problems_in_our_back_end(case, program)
    return case.problems(program.module_at(stage)[case.name])


def problems_in_our_back_end(case: Case, program: Program) -> list[str]:
    """From si-insert-waitcnts on, a read before its wait is one of the problems."""
    compiled = lab.run_pipeline(program.module_at("isel-O0")[case.name])
    for snapshot in compiled.pipeline:
        lab.verify(snapshot.function)
        if found := case.problems(snapshot.function):
            return [f"after {snapshot.name}: {problem}" for problem in found]
    return case.problems(compiled.assembled)


def problems_in_llc(case: Case, program: Program) -> list[str]:
    sizes = {"global_size": case.global_size, "local_size": case.local_size}
    llvm = program.toolchain.version
    found = lab.bisect(program.ir, case.inputs, function=case.name, llvm=llvm, **sizes)
    return [] if found.verdict == "same" else [repr(found)]


def outcomes(
    case: Case, target: str, stages: list[str], llvm: str | None
) -> Iterator[tuple[str, str, list[str]]]:
    """For each stage: "right", "wrong" or "not compiled", and what was wrong."""
    mcpu, plus, feature = target.partition("+")
    try:
        program = case.compile(mcpu, plus + feature, llvm)
    except CompilerError as error:  # An older clang lacks some built-ins.
        yield "clang", "not compiled", [str(error)]
        return
    for stage in stages:
        try:
            problems = problems_at(stage, case, program)
            yield stage, "wrong" if problems else "right", problems
        except LabError as error:
            yield (
                stage,
                "not compiled" if isinstance(error, CompilerError) else "wrong",
                [str(error)],
            )
        if stage == LAST_STAGE.get(mcpu):
            return


def main() -> bool:
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    parser.add_argument("kernels", nargs="+")
    parser.add_argument("--mcpu", default=",".join(TARGETS), help="as in gfx1100+wavefrontsize64")
    parser.add_argument("--stages", default=",".join(STAGES))
    parser.add_argument("--llvm", metavar="RELEASE", help="another installed release, such as 19")
    parser.add_argument("--rotate", action="store_true", help="one processor per kernel, in turn")
    parser.add_argument("--show", action="store_true", help="print the source and run nothing")
    options = parser.parse_args()
    targets, stages, tally = options.mcpu.split(","), options.stages.split(","), Counter[str]()
    for number, case in enumerate(chosen_cases(options.kernels)):
        if options.show:
            print(case.source)
            continue
        tally["kernels"] += 1
        for target in [targets[number % len(targets)]] if options.rotate else targets:
            for stage, outcome, problems in outcomes(case, target, stages, options.llvm):
                tally[f"runs {outcome}"] += 1
                if problems:
                    print(f"{case.name} {target} {stage}: {problems[0]}", flush=True)
    print(", ".join(f"{count} {what}" for what, count in tally.items()), file=sys.stderr)
    return not tally["runs wrong"]


if __name__ == "__main__":
    sys.exit(not main())
