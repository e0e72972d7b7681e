"""The versions of a function that the bisector runs, from llc or from passes of our own."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...llvm import Program, llc_passes, main_function, prepare
from ...llvm.driver import SourceLike
from ...llvm.rounding import exact_float_flags, with_exact_floats
from ...mir import Module
from ...mir.pipeline import Pipeline, Snapshot
from ...passes import PassResult

Results = Pipeline | PassResult | Sequence[PassResult]


def versions_in(results: Results) -> Pipeline:
    if isinstance(results, PassResult):
        results = [results]
    return results if isinstance(results, Pipeline) else Pipeline.of_results(results)


@dataclass(frozen=True)
class LlcVersions:
    """Each version is compiled when it is asked for."""

    program: Program
    function: str | None
    flags: Sequence[str]

    @classmethod
    def of(
        cls,
        source: SourceLike,
        function: str | None = None,
        llc_flags: Sequence[str] = (),
        **options: Any,
    ) -> LlcVersions:
        return cls(prepare(source, **options), function, llc_flags)

    def around_selection(self) -> Iterator[Snapshot]:
        """IR cannot be run. So the code selected at -O0 stands in for it, as the plainest form."""
        if "-O0" in self.flags:
            return
        exact = replace(self.program, ir=with_exact_floats(self.program.ir))
        flags = [*self.flags, *exact_float_flags(exact.ir)]
        plain = [flag for flag in flags if not re.fullmatch(r"-O\d", flag)]
        yield self._snapshot("amdgpu-isel at -O0", exact.module_at("isel-O0", plain))
        yield self._snapshot("amdgpu-isel", exact.module_at("isel", flags))

    def from_selection_on(self) -> Iterator[Snapshot]:
        """A pass that changes only a callee counts too."""
        passes = llc_passes(self.program, self.flags)
        steps = [(each.run_name, each.stage) for each in passes if each.changed]
        for name, stage in [*steps, ("asm-printer", "asm")]:
            yield self._snapshot(name, self.program.module_at(stage, self.flags))

    def _snapshot(self, name: str, module: Module) -> Snapshot:
        for each in module:
            each.number_lines(f"<{each.name} after {name}>")
        return Snapshot(name, main_function(module, self.function))
