"""The versions of a function that the bisector runs, from llc or from passes of our own."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import Any

from ...errors import LabError
from ...llvm import llc_passes, main_function, prepare
from ...llvm.driver import SourceLike
from ...mir.pipeline import Pipeline, Snapshot
from ...passes import PassResult

Versions = SourceLike | Pipeline | PassResult | Sequence[PassResult]


def versions_of(program: Versions, **compiling: Any) -> Iterator[Snapshot]:
    if isinstance(program, str | os.PathLike):
        return _from_llc(program, **compiling)
    if compiling:
        raise LabError(f"{', '.join(compiling)} can be given only with source code to compile")
    if isinstance(program, PassResult):
        program = [program]
    return iter(program if isinstance(program, Pipeline) else Pipeline.of_results(program))


def _from_llc(
    source: SourceLike, function: str | None = None, llc_flags: Sequence[str] = (), **options: Any
) -> Iterator[Snapshot]:
    """Each is compiled when it is asked for. A pass that changes only a callee counts too."""
    program = prepare(source, **options)
    steps = [(each.run_name, each.stage) for each in llc_passes(program, llc_flags) if each.changed]
    for name, stage in [*steps, ("asm-printer", "asm")]:
        found = main_function(program.module_at(stage, llc_flags), function)
        for each in found.module:
            each.number_lines(f"<{each.name} after {name}>")
        yield Snapshot(name, found)
