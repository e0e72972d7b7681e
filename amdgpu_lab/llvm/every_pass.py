"""Follows a function through every machine pass of the real llc.

One run with `-print-after-all` names the passes and shows which of them changed something. Those
dumps lack the frame and the function's settings, so they cannot be run: for each pass that
matters, llc is stopped there and its whole MIR is read.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from ..errors import CompilerError
from ..mir import Function, Module
from ..mir.pipeline import Pipeline
from .driver import Program, SourceLike, prepare

_DUMP = re.compile(
    r"^# \*\*\* IR Dump After (.*) \(([\w-]+)\) \*\*\*:\n# Machine code for function (.*?): .*\n"
    r"((?s:.*?))^# End machine code",
    re.M,
)
# These run because another pass needs them, so llc cannot be told to stop at them.
_ON_DEMAND = {"slotindexes", "liveintervals", "livestacks", "virtregmap", "liveregmatrix"}
_ON_DEMAND |= {"livedebugvars", "unreachable-mbb-elimination", "machinedomtree", "machine-loops"}
# Slot indexes come and go with the analyses that are alive, while the code stays the same.
_SLOT_INDEX = re.compile(r"^\d*B?\t| *\t", re.M)


@dataclass(frozen=True)
class LlcPass:
    """One machine pass of llc. At `stage`, the module is as this pass left it."""

    name: str
    run: int  # 0 the first time that a pass of this name runs.
    title: str
    stage: str
    changed: frozenset[str]  # The functions that it changed.

    @property
    def run_name(self) -> str:
        return f"{self.name}.{self.run}" if self.run else self.name


def llc_passes(program: Program, flags: Sequence[str] = ()) -> list[LlcPass]:
    """The passes from instruction selection on, in the order in which they run."""
    log = program.back_end([*flags, "-print-after-all"]).stderr
    runs: dict[tuple[str, int], tuple[str, set[str]]] = {}
    counts, code = Counter[tuple[str, str]](), dict[str, str]()
    for title, name, function, body in _DUMP.findall(log):
        if name not in _ON_DEMAND:
            _, changed = runs.setdefault((name, counts[function, name]), (title, set()))
            counts[function, name] += 1
            body = _SLOT_INDEX.sub("", body)
            if code.get(function) != body:
                code[function] = body
                changed.add(function)
    if not runs:
        raise CompilerError(f"{program.name} defines no function")
    # Some passes bring others along, which -stop-after would run too. Stopping before is exact.
    stages = [f"before-{name}.{run}" for name, run in list(runs)[1:]]
    stages.append("after-{}.{}".format(*list(runs)[-1]))
    return [
        LlcPass(name, run, title, stage, frozenset(changed))
        for ((name, run), (title, changed)), stage in zip(runs.items(), stages, strict=True)
    ]


def main_function(module: Module, name: str | None) -> Function:
    """The function with this name; by default, the first kernel or else the first function."""
    return module[name] if name else next((each for each in module if each.is_entry), module[0])


def pipeline(
    source: SourceLike,
    function: str | None = None,
    *,
    mcpu: str | None = None,
    mattr: str = "",
    clang_flags: Sequence[str] = (),
    llc_flags: Sequence[str] = (),
    llvm: str | int | None = None,
) -> Pipeline:
    """A function after each pass of the installed llc, from instruction selection to assembly.

    The arguments are those of `compile`; `llc_flags=["-O0"]` follows the unoptimised pipeline.
    """
    program = prepare(source, mcpu=mcpu, mattr=mattr, clang_flags=clang_flags, llvm=llvm)
    passes = llc_passes(program, llc_flags)
    name = main_function(program.module_at(passes[0].stage, llc_flags), function).name

    def function_at(stage: str) -> Function:
        found = program.module_at(stage, llc_flags)[name]
        found.number_lines(f"<{name}, {stage}>")
        return found

    stages = [*(each.stage for each in passes if name in each.changed), "asm"]
    with ThreadPoolExecutor(4) as pool:
        found = dict(zip(stages, pool.map(function_at, stages), strict=True))
    result = Pipeline.starting_with(found[passes[0].stage], passes[0].name, passes[0].title)
    for each in passes[1:]:
        result.add(each.name, found.get(each.stage), each.title)
    result.add("asm-printer", found["asm"], "AMDGPU Assembly Printer")
    return result
