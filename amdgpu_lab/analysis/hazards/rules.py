"""The two kinds of hazard, and the table that holds every rule."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...mir import Instruction, Reg
from ...target import Subtarget
from .code import Op, Test, units


class Gap(NamedTuple):
    """So many wait states must lie between the nearest instruction that `is_cause` and this one.

    Where the number depends on that instruction, `needs` gives it, and `length` is the most.
    """

    length: int
    is_cause: Test
    what: str
    needs: Callable[[Op], int] | None = None
    until: Test | None = None


class Dependency(NamedTuple):
    """No number of wait states is enough: a certain instruction must come between."""

    cause: Op | None
    what: str
    cure: Callable[[], Instruction]
    cure_text: str


Rule = Callable[[Op], Iterator[Gap | Dependency]]
RULES: list[tuple[Callable[[Subtarget], bool], Rule]] = []


def rule(applies: Callable[[Subtarget], bool] | str) -> Callable[[Rule], Rule]:
    """Enters a rule in the table, for the processors that pass a test or have a feature."""

    def enter(function: Rule) -> Rule:
        test = (lambda subtarget: subtarget.has(applies)) if isinstance(applies, str) else applies
        RULES.append((test, function))
        return function

    return enter


def written(length: int, operand: Reg | int, by: Test, name: str = "") -> Gap:
    """A gap after a write of an operand, or of the register units that are called `name`."""
    mask = operand if isinstance(operand, int) else units(operand)
    name = name if isinstance(operand, int) else str(operand.register)
    return Gap(length, lambda earlier: earlier.writes & mask and by(earlier), f"writes to {name}")


def valu(op: Op) -> bool:
    return op.is_valu


def salu(op: Op) -> bool:
    return op.is_salu
