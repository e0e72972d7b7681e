"""Bundles: runs of instructions that later passes must keep together."""

from __future__ import annotations

from ...mir import Instruction, MemoryAccess, Reg, Register, build
from ...target import PhysReg


def accesses_memory(instruction: Instruction) -> bool:
    return instruction.opcode.may_load or instruction.opcode.may_store


def bundle(members: list[Instruction]) -> Instruction:
    """Join consecutive instructions under a BUNDLE that lists what they read and write in all."""
    results: dict[Register, Reg] = {}
    sources: dict[Register, Reg] = {}
    written = 0
    for member in members:
        for operand in () if member.is_debug else member.uses:
            register = operand.register
            is_written = isinstance(register, PhysReg) and not register.units & ~written
            if register.name == "noreg":
                continue
            if register in results or is_written:
                operand.is_internal = True
                if operand.is_kill and register in results:
                    results[register].is_dead = True
            else:
                source = Reg(register, is_implicit=True, is_undef=operand.is_undef)
                sources.setdefault(register, source).is_kill |= operand.is_kill
        for operand in member.defs:
            result = Reg(operand.register, is_def=True, is_implicit=True)
            results.setdefault(operand.register, result).is_dead = operand.is_dead
            if operand.physical and not operand.is_dead:
                written |= operand.physical.units
    header = members[0].insert_before(build("BUNDLE", *results.values(), *sources.values()))
    header.memory = _merged_memory(list(filter(accesses_memory, members)))
    for member in members:
        member.is_bundled = True
        member.note_change()
    return header


def _merged_memory(accesses: list[Instruction]) -> tuple[MemoryAccess, ...]:
    if not all(access.memory for access in accesses):
        return ()  # One of them could touch anything.
    different = (each for each in accesses[1:] if each.memory != accesses[0].memory)
    return tuple(memory for each in (*accesses[:1], *different) for memory in each.memory)


def unbundle(header: Instruction) -> None:
    for member in header.bundle()[1:]:
        member.is_bundled = False
        for operand in member.registers:
            operand.is_internal = False
        member.note_change()
    header.remove()
