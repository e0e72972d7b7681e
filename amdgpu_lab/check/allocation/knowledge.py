"""What the checker knows at a point: the original's values, and who holds them in the result."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ...mir import Instruction, VirtReg
from .places import Place

# How a value lies in a place: None for all of it, or as one half of an SGPR in one lane of a VGPR.
Lane = tuple[int, int] | None


class Formula(NamedTuple):
    """A value is one result of an operation on what these places hold now (None: on anything)."""

    operation: Hashable
    result: Hashable
    inputs: tuple[Place | None, ...]


class Fact(NamedTuple):
    """What is known between blocks of one place of the original. Undefined places have no fact."""

    holders: frozenset[tuple[Place, Lane]]
    formula: Formula | None = None


Facts = dict[Place, Fact]


def on_both_paths(one: Facts, other: Facts) -> Facts:
    """On a path where a place is undefined, anything will do for it."""
    merged = one | other
    for place in one.keys() & other.keys():
        ours, theirs = one[place], other[place]
        if ours != theirs:
            formula = ours.formula if ours.formula == theirs.formula else None
            merged[place] = Fact(ours.holders & theirs.holders, formula)
    return merged


@dataclass(eq=False, slots=True)
class Symbol:
    """Sixteen bits of some value of the original."""

    home: Place  # Where the original first had it.
    computation: Computation | None = None
    result: Hashable = None


@dataclass(eq=False)
class Computation:
    """An operation of the original on certain values, which the result may repeat."""

    operation: Hashable
    inputs: list[tuple[Place, Symbol] | None]
    instruction: Instruction | None = None
    results: dict[Hashable, Symbol] = field(default_factory=dict)
    is_matched: bool = False


Contents = frozenset[tuple[Symbol, Lane]]
_NOTHING: Contents = frozenset()


class Knowledge:
    """The facts as they change through one block."""

    def __init__(self, facts: Facts) -> None:
        self.values = {place: Symbol(place) for place in facts}  # Of the original.
        self.contents: dict[Place, Contents] = {}  # Of the result.
        self.computations: dict[Hashable, list[Computation]] = {}
        self._by_input: dict[tuple[Hashable, Symbol | None], list[Computation]] = {}
        held: dict[Place, set[tuple[Symbol, Lane]]] = {}
        for place, fact in facts.items():
            symbol = self.values[place]
            for holder, lane in fact.holders:
                held.setdefault(holder, set()).add((symbol, lane))
            if formula := fact.formula:
                read = [self.reading(each) for each in formula.inputs]
                symbol.computation, symbol.result = (
                    Computation(formula.operation, read),
                    formula.result,
                )
                symbol.computation.results[formula.result] = symbol
                self.remember(symbol.computation)
        self.contents = {place: frozenset(symbols) for place, symbols in held.items()}

    def reading(self, place: Place | None) -> tuple[Place, Symbol] | None:
        return (place, self.values[place]) if place is not None and place in self.values else None

    def held(self, place: Place) -> Contents:
        return self.contents.get(place, _NOTHING)

    def holds(self, place: Place, read: tuple[Place, Symbol] | None) -> bool:
        return read is None or (read[1], None) in self.held(place)

    def remember(self, computation: Computation) -> None:
        first = next((read[1] for read in computation.inputs if read), None)
        self.computations.setdefault(computation.operation, []).append(computation)
        self._by_input.setdefault((computation.operation, first), []).append(computation)

    def repeated_by(self, operation: Hashable, sources: list[Place]) -> Iterator[Computation]:
        """The computations that this operation on these places of the result carries out."""
        symbols = {symbol for place in sources for symbol, _ in self.held(place)}
        for first in (None, *symbols):
            for computation in self._by_input.get((operation, first), ()):
                is_alike = len(sources) == len(computation.inputs)
                if is_alike and all(map(self.holds, sources, computation.inputs)):
                    yield computation

    def facts(self, live: Collection[VirtReg]) -> Facts:
        """What to carry to the next blocks: all but the virtual registers that are dead."""
        holders: dict[Symbol, set[tuple[Place, Lane]]] = {}
        for place, contents in self.contents.items():
            for symbol, lane in contents:
                holders.setdefault(symbol, set()).add((place, lane))
        kept = {
            place: symbol
            for place, symbol in self.values.items()
            if isinstance(place, int) or isinstance(place[0], str) or place[0] in live
        }
        return {
            place: Fact(frozenset(holders.get(symbol, ())), _formula(symbol, kept))
            for place, symbol in kept.items()
        }


def _formula(symbol: Symbol, values: dict[Place, Symbol]) -> Formula | None:
    """How to compute the value again, if all that it was computed from is still there."""
    computation = symbol.computation
    if computation and all(values.get(read[0]) is read[1] for read in computation.inputs if read):
        inputs = tuple(read[0] if read else None for read in computation.inputs)
        return Formula(computation.operation, symbol.result, inputs)
    return None
