"""How the checker stops at the first thing that is wrong."""

from __future__ import annotations

from ...mir import Instruction


class Mistake(Exception):
    """Later findings would mostly be this one's consequences, so only the first is reported."""

    def __init__(self, instruction: Instruction | None, problem: str) -> None:
        super().__init__(problem)
        self.instruction, self.problem = instruction, problem


def named(instruction: Instruction) -> str:
    place = f"on line {instruction.line}" if instruction.line else f"in {instruction.block}"
    return f"the {instruction.name} {place}"
