"""Finds the loops in which a wave waits for another to change a flag in memory.

Such a loop reads the same address each time round, branches on what it finds, and stores nothing.
The compiler would have moved an ordinary load out of it, so the one that is left was atomic or
volatile.
"""

from __future__ import annotations

from ..mir import Block, Function, Instruction, Reg
from ..target import PhysReg, register
from .loops import Loop, Loops

_LONGEST = 64  # Instructions. A longer loop is there to compute something.
_ADDRESS_OPERANDS = "addr", "vaddr", "saddr", "sbase", "srsrc", "soffset"


def is_atomic(instruction: Instruction) -> bool:
    opcode = instruction.opcode
    if opcode.is_ds:
        return opcode.may_load and opcode.may_store
    return opcode.is_atomic_with_return or opcode.is_atomic_without_return


def polling_loops(function: Function, loops: Loops | None = None) -> dict[Block, list[Instruction]]:
    """The header of each, with the instructions that read the flag."""
    found = ((loop.header, _polls(loop)) for loop in loops or Loops(function) if not loop.children)
    return {header: polls for header, polls in found if polls}


def _parts(operand: Reg) -> set[object]:
    named = operand.register
    if isinstance(named, PhysReg):
        return set(range(named.start, named.start + named.size))
    return {named}


_CONDITIONS = _parts(Reg(register("scc"))) | _parts(Reg(register("vcc")))


def _polls(loop: Loop) -> list[Instruction]:
    code = [each for block in loop.blocks for each in block]
    if len(code) > _LONGEST or any("BARRIER" in each.name for each in code):
        return []
    accesses = [each for each in code if any(map(each.get, _ADDRESS_OPERANDS))]
    if not accesses or any(each.opcode.may_store and not is_atomic(each) for each in accesses):
        return []
    varying = {part for each in code for result in each.defs for part in _parts(result)}
    polls = []
    for each in code:
        addresses = [a for name in _ADDRESS_OPERANDS if isinstance(a := each.get(name), Reg)]
        sources = addresses or [use for use in each.uses if not use.is_implicit]
        is_fixed = not any(_parts(source) & varying for source in sources)
        results = {part for result in each.defs for part in _parts(result)}
        if addresses and is_fixed and results and "SCRATCH" not in each.name:
            polls.append(each)
        varying = varying - results if is_fixed and not addresses else varying | results
    return [each for each in polls if _decides_a_branch(each, code)]


def _decides_a_branch(load: Instruction, code: list[Instruction]) -> bool:
    """Follows the loaded value twice round the loop, since it may be tested on the next turn."""
    start, reached = code.index(load), set[object]()
    for each in (code[start:] + code[:start]) * 2:
        results = {part for result in each.defs for part in _parts(result)}
        if each is load or any(_parts(use) & reached for use in each.uses):
            if each.is_terminator:
                return True
            reached |= results
        else:  # Every compare overwrites these. Another register may be written on one path only.
            reached -= results & _CONDITIONS
    return False
