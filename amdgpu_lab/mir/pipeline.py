"""A function's way through a list of passes, as plain data. llc's passes and ours both fill it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

from ..errors import LabError, UnknownName, did_you_mean
from .function import Function


@runtime_checkable
class Change(Protocol):
    """A function before and after one pass."""

    @property
    def name(self) -> str: ...
    @property
    def before(self) -> Function: ...
    @property
    def after(self) -> Function: ...


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """The function as one pass left it. A second run of a pass is named like `greedy.1`."""

    name: str
    function: Function
    title: str = ""  # What the pass calls itself.

    def __repr__(self) -> str:
        return f"<{self.function.name} after {self.name}>"


@dataclass(eq=False, repr=False)
class Pipeline:
    """Where the function started, then one snapshot for each pass that changed it.

    `pipeline["greedy"]` is the function after that pass, whether or not it changed anything.
    """

    snapshots: list[Snapshot]
    # Every pass that ran, in order, with the position of the snapshot that stood after it.
    passes: dict[str, int] = field(default_factory=dict)

    @classmethod
    def starting_with(cls, function: Function, name: str = "input", title: str = "") -> Pipeline:
        return cls([Snapshot(name, function, title)], {name: 0})

    @classmethod
    def of_results(cls, results: Iterable[Change]) -> Pipeline:
        """From what `run_pass` returned for one pass after another."""
        changes = list(results) if isinstance(results, Iterable) else []
        if not changes or not all(isinstance(each, Change) for each in changes):
            raise LabError("expected lab.pipeline(...), or a list of results of lab.run_pass")
        pipeline = cls.starting_with(changes[0].before)
        for change in changes:
            pipeline.add(change.name, change.after)
        return pipeline

    def add(self, name: str, function: Function | None, title: str = "") -> None:
        """Record a pass and what it left, which must not be edited later. None is no change."""
        runs = sum(known.partition(".")[0] == name for known in self.passes)
        name = f"{name}.{runs}" if runs else name
        if function and str(function) != str(self.snapshots[-1].function):
            self.snapshots.append(Snapshot(name, function, title))
        self.passes[name] = len(self.snapshots) - 1

    def __repr__(self) -> str:
        changed = f"{len(self.snapshots) - 1} of {len(self.passes) - 1} passes changed it"
        return f"<pipeline of {self.snapshots[0].function.name}: {changed}>"

    def __iter__(self) -> Iterator[Snapshot]:
        return iter(self.snapshots)

    def __getitem__(self, name: str) -> Function:
        return self.snapshots[self.position(name)].function

    def position(self, name: str) -> int:
        """The index in `snapshots` of the function as it stood after this pass."""
        if name not in self.passes:
            raise UnknownName(f"no pass '{name}' ran", hint=did_you_mean(name, self.passes))
        return self.passes[name]

    def _ipython_key_completions_(self) -> list[str]:
        return list(self.passes)
