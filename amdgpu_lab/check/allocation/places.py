"""How the checker sees an instruction: as a move, a computation or an event, over 16-bit places."""

from __future__ import annotations

import re
from collections.abc import Hashable

from ... import target
from ...mir import BlockRef, FrameIndex, Imm, Instruction, Operand, Reg, RegMask, VirtReg
from ...passes.common.effects import side_effect
from ...target import PhysReg

# A unit of a physical register, or (a virtual register or a stack slot, a unit of it).
Place = int | tuple[VirtReg | str, int]
MEMORY: Place = "memory", 0  # Stands for all that loads can see. Every event gives it a new value.
LANE_STORE, LANE_LOAD = "SI_SPILL_S32_TO_VGPR", "SI_RESTORE_S32_FROM_VGPR"
_EXEC = target.register("exec")
_SCALAR_LOAD = re.compile(r"S_LOAD_DWORDX\d+_IMM")


def places(operand: Operand, count: int = 0) -> list[Place]:
    """The places that a register operand names, or the first `count` of a stack slot."""
    if isinstance(operand, FrameIndex):
        return [(f"%stack.{operand.slot.id}", unit) for unit in range(count)]
    if not isinstance(operand, Reg):
        return []
    register = operand.register
    if isinstance(register, PhysReg):
        return list(range(register.start, register.start + register.size))
    first = operand.subreg.offset // 16 if operand.subreg else 0
    return [(register, first + unit) for unit in range(max(operand.bits // 16, 1))]


def describe(place: Place) -> str:
    if isinstance(place, int):
        return str(target.register_at(place & ~1, 2) or "a special register")
    whole, unit = place
    is_tuple = isinstance(whole, VirtReg) and whole.reg_class and whole.reg_class.bits > 32
    return f"{whole}.sub{unit // 2}" if is_tuple else str(whole)


def is_ignored(instruction: Instruction) -> bool:
    return instruction.is_debug or instruction.name == "BUNDLE"


def is_move(instruction: Instruction) -> bool:
    """Whether it is a copy, a spill or a reload. A copy to exec is more than that."""
    if instruction.name in ("COPY", "WWM_COPY"):
        return not instruction.writes(_EXEC) and instruction.reg(0).bits == instruction.reg(1).bits
    return instruction.opcode.is_spill


def ends_of(move: Instruction) -> tuple[list[Place], list[Place]]:
    """Where a move puts its value, and where it takes it from."""
    if isinstance(move[1], FrameIndex):
        register = places(move[0])
        slot = places(move[1], len(register))
        return (slot, register) if move.opcode.may_store else (register, slot)
    return places(move[0]), places(move[1])


def is_event(instruction: Instruction) -> bool:
    """Whether it must happen exactly once and in order. Other code may be dropped or repeated."""
    if is_ignored(instruction) or is_move(instruction):
        return False
    return instruction.is_terminator or bool(side_effect(instruction)) or instruction.writes(_EXEC)


def is_exec_switch(instruction: Instruction) -> bool:
    """Whether it turns all lanes on around a whole-wave copy, or back again."""
    kept = instruction.function.info.get("sgprForEXECCopy")
    if not kept or not instruction.name.startswith(("S_MOV_B", "S_OR_SAVEEXEC")):
        return False
    previous = instruction.previous
    if instruction.writes(_EXEC) and instruction[1] == Imm(-1) and previous:
        if previous.name.startswith("S_MOV_B") and str(previous[0]) == kept:
            return True
    return kept in (str(instruction[0]), str(instruction[1]))


def _is_constant_load(instruction: Instruction) -> bool:
    accesses = instruction.memory
    return bool(accesses) and all("invariant" in each.flags for each in accesses)


def operation(instruction: Instruction) -> Hashable:
    """What an instruction does, whatever registers it does it with."""
    if _SCALAR_LOAD.fullmatch(instruction.name):
        return "scalar load"  # Its results say which bytes they are, so a part may be reloaded.
    blocks = instruction.function.blocks
    words = (
        blocks.index(each.block) if isinstance(each, BlockRef) else str(each)
        for each in instruction.operands
        if not isinstance(each, Reg | RegMask)
    )
    is_register = tuple(isinstance(each, Reg) for each in instruction.explicit_operands)
    # A matrix instruction has one opcode for VGPRs and one for AGPRs.
    return instruction.name.replace("_vgprcd", ""), is_register, *words


def inputs(instruction: Instruction) -> list[tuple[Reg | None, Place]]:
    """The places that it reads, each with its operand."""
    opcode = instruction.opcode
    # Lanes that are on where a value is used were on where it was computed, so this may move.
    ignores_exec = opcode.is_rematerializable and not opcode.is_convergent
    found: list[tuple[Reg | None, Place]] = [
        (operand, place)
        for operand in instruction.uses
        if not (ignores_exec and operand.is_implicit and operand.register is _EXEC)
        for place in places(operand)
    ]
    if opcode.may_load and not _is_constant_load(instruction):
        found.append((None, MEMORY))
    return found


def results(instruction: Instruction) -> list[tuple[Hashable, Place]]:
    """The places that it writes, each with a name for which of its results goes there."""
    if _SCALAR_LOAD.fullmatch(instruction.name):
        offset = instruction.imm("offset")
        return [(offset + 2 * unit, place) for unit, place in enumerate(places(instruction[0]))]
    return [
        ((number, unit), place)
        for number, operand in enumerate(instruction.defs)
        for unit, place in enumerate(places(operand))
    ]


def padding(instruction: Instruction) -> set[Place]:
    """The places of implicit defs that write nothing, and only say that a whole tuple is live."""
    implicit = [operand for operand in instruction.defs if operand.is_implicit]
    extra = implicit[len(instruction.opcode.implicit_defs) :]
    return {place for operand in extra for place in places(operand)}
