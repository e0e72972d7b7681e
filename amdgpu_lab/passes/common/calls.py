"""What a call instruction calls."""

from __future__ import annotations

from ...mir import Instruction, RegMask, Symbol


def callee_name(instruction: Instruction) -> str | None:
    """The function that a direct call names. None for an indirect call, or for no call at all."""
    if not instruction.opcode.is_call:
        return None
    return next((op.name for op in instruction.operands if isinstance(op, Symbol)), None)


def has_narrowed_mask(instruction: Instruction) -> bool:
    """Whether it is a call that lists the registers it keeps, rather than name a convention."""
    return instruction.opcode.is_call and any(
        isinstance(operand, RegMask) and operand.name.startswith("CustomRegMask")
        for operand in instruction.operands
    )
