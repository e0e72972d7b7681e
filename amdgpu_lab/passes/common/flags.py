"""The flags and implicit operands that tell later passes which physical registers are live."""

from __future__ import annotations

from ...mir import Instruction, Reg
from ...target import PhysReg


def implicit_use(register: PhysReg, *, kill: bool = False, undef: bool = False) -> Reg:
    return Reg(register, is_implicit=True, is_kill=kill, is_undef=undef)


def implicit_def(register: PhysReg, *, dead: bool = False) -> Reg:
    return Reg(register, is_def=True, is_implicit=True, is_dead=dead)


def with_dead_scc(instruction: Instruction) -> Instruction:
    """The instruction, marked to say that nothing reads the $scc that it writes."""
    for operand in instruction.defs:
        operand.is_dead |= operand.register.name == "scc"
    return instruction


def mark_killed(instruction: Instruction, register: PhysReg) -> None:
    """Say that all of `register` is read here for the last time, and drop kills of its parts."""
    reads = [operand for operand in instruction.uses if not operand.is_undef]
    whole = next((operand for operand in reads if operand.register is register), None)
    kills = [operand for operand in reads if operand.is_kill]
    if covers(kills, register) or (whole and instruction.tied_def(whole.position) is not None):
        return
    for operand in _parts(kills, register):
        operand.is_kill = False
        _drop_if_implicit(operand)
    if whole:
        whole.is_kill = True
    else:
        instruction.add(implicit_use(register, kill=True))


def mark_dead(instruction: Instruction, register: PhysReg) -> None:
    """Say that nothing reads any of `register` as it is written here."""
    dead = [operand for operand in instruction.defs if operand.is_dead]
    if covers(dead, register):
        return
    for operand in _parts(dead, register):
        operand.is_dead = False
        _drop_if_implicit(operand)
    wholes = [operand for operand in instruction.defs if operand.register is register]
    for operand in wholes:
        operand.is_dead = True
    if not wholes:
        instruction.add(implicit_def(register, dead=True))


def mark_defined(instruction: Instruction, register: PhysReg) -> None:
    """Say that all of `register` holds a value from here on."""
    if not covers(instruction.defs, register):
        instruction.add(implicit_def(register))


def covers(operands: list[Reg], register: PhysReg) -> bool:
    """Whether one of the operands names all of `register`."""
    return any(operand.physical and operand.physical.contains(register) for operand in operands)


def _parts(operands: list[Reg], register: PhysReg) -> list[Reg]:
    return [op for op in operands if op.physical and register.contains(op.physical)]


def _drop_if_implicit(operand: Reg) -> None:
    if operand.is_implicit and not operand.instruction.is_inline_asm:
        operand.instruction.remove_operand(operand.position)
