"""localstackalloc: let far accesses to a function's own arrays share one address register.

A buffer instruction's offset field reaches 4095 bytes. An access beyond that needs its address in
a VGPR, and prologepilog would compute a fresh one each time. Here, before allocation, the arrays
are given their distances from each other, so that neighbouring accesses can use the same VGPR.

    BUFFER_STORE %1, %stack.1, 0    =>   %9 = V_MOV_B32 %stack.1
    BUFFER_STORE %2, %stack.1, 4         BUFFER_STORE %1, %9, 0
                                         BUFFER_STORE %2, %9, 4

Legality: each access is within the field's reach of the shared address, and prologepilog keeps the
distances. Only buffer accesses are handled; leaving any other alone is slower but still right.

In LLVM: LocalStackSlotAllocation.cpp, insertFrameReferenceRegisters.
"""

from __future__ import annotations

from typing import NamedTuple

from ...mir import FrameIndex, Function, Instruction, Reg, StackSlot, Stage, VirtReg, build
from ...target.rounding import round_up
from ..common.analyses import (
    LOCAL_BLOCK_ALIGNMENT,
)
from ..common.scratch import buffer_offset_fits
from ..framework.context import Context

STAGES = Stage.SSA, Stage.VIRTUAL
LEAVES = (LOCAL_BLOCK_ALIGNMENT,)


class FarAccess(NamedTuple):
    distance: int  # From the first array.
    slot: StackSlot
    instruction: Instruction


def run(function: Function, context: Context) -> None:
    slots = [s for s in function.frame.slots if not s.is_dead and s.stack_id == "default"]
    if not slots:
        return
    end = 0
    for slot in slots:
        slot.other["local-offset"] = round_up(end, slot.alignment)
        end = slot.other["local-offset"] + slot.size
    function.frame.info["localFrameSize"] = end
    if share_addresses(far_accesses(function), context):
        context[LOCAL_BLOCK_ALIGNMENT] = max(slot.alignment for slot in slots)


def far_accesses(function: Function) -> list[FarAccess]:
    found = []
    for instruction in function.instructions():
        address = instruction.get("vaddr") if instruction.opcode.is_mubuf else None
        if isinstance(address, FrameIndex) and "local-offset" in address.slot.other:
            distance = address.slot.other["local-offset"] + instruction.imm("offset")
            if not buffer_offset_fits(function.subtarget, distance):
                found.append(FarAccess(distance, address.slot, instruction))
    return sorted(found, key=lambda access: (access.distance, access.slot.id))


def share_addresses(accesses: list[FarAccess], context: Context) -> bool:
    subtarget, base, start = context.function.subtarget, None, 0
    for access, following in zip(accesses, [*accesses[1:], None], strict=False):
        if not base or not buffer_offset_fits(subtarget, access.distance - start):
            gap = following.distance - access.distance if following else None
            if gap is None or not buffer_offset_fits(subtarget, gap):
                context.declined(
                    "share_addresses", "No other access is near it.", access.instruction
                )
                continue
            base, start = compute_base(access), access.distance
        access.instruction["vaddr"] = base
        access.instruction["offset"] = access.distance - start
        reason = f"It is too far for the offset field, but near the address in {base}."
        context.applied("share_addresses", reason, access.instruction)
    return base is not None


def compute_base(access: FarAccess) -> VirtReg:
    function, offset = access.instruction.function, access.instruction.imm("offset")
    base = function.new_register("vgpr_32")
    code = [build("V_MOV_B32_e32", base, access.slot)]
    if offset:
        constant, array = function.new_register("sreg_32_xm0"), function.new_register("vgpr_32")
        code = [
            build("S_MOV_B32", constant, offset),
            build("V_MOV_B32_e32", array, access.slot),
            _add(function, base, Reg(constant, is_kill=True), array),
        ]
    first = function.entry.first
    for instruction in code:
        function.entry.insert(instruction, first)
    return base


def _add(function: Function, result: VirtReg, left: Reg, right: VirtReg) -> Instruction:
    if function.subtarget.has("add-no-carry-insts"):
        return build("V_ADD_U32_e64", result, left, right, 0)
    carry = function.new_register(function.subtarget.bool_class)
    carry.hint = function.subtarget.vcc
    return build("V_ADD_CO_U32_e64", result, Reg(carry, is_dead=True), left, right, 0)
