"""Writes a student's choice of registers into a copy of the function."""

from __future__ import annotations

from collections.abc import Mapping

from ... import target
from ...errors import TargetError
from ...mir import Function, VirtReg
from ...target import PhysReg
from .mistake import Mistake


def with_assignment(function: Function, assignment: Mapping[str, str]) -> Function:
    twin = function.copy()
    choices = {str(name).removeprefix("%"): str(place) for name, place in assignment.items()}
    for register in twin.virtual_registers:
        if operands := register.operands:
            place = _chosen(register, choices.get(register.name))
            for operand in operands:
                operand.register, operand.subreg = place.part(operand.subreg) or place, None
                operand.is_undef &= not operand.is_def
    return twin


def _chosen(register: VirtReg, name: str | None) -> PhysReg:
    first = register.operands[0].instruction
    if name is None:
        raise Mistake(first, f"{register} has been given no register.")
    try:
        place = target.register(name)
    except TargetError as error:
        hint = f" ({error.hint})" if error.hint else ""
        raise Mistake(first, f"{register} cannot go in {name}: {error.cause}{hint}.") from None
    if register.reg_class and place not in register.reg_class:
        example = register.reg_class.members[0]
        problem = (
            f"{register} cannot go in {place}: it needs a {register.reg_class}, like {example}."
        )
        raise Mistake(first, problem)
    return place
