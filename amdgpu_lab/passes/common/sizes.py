"""How many bytes of machine code an instruction takes."""

from __future__ import annotations

from ...mir import Function, Instruction
from .legality import is_literal

BRANCH_REACH = 1 << 17  # Bytes: a signed 16-bit count of dwords.


def encoded_size(instruction: Instruction) -> int:
    opcode, subtarget = instruction.opcode, instruction.function.subtarget
    if opcode.is_flat or opcode.is_export or opcode.is_image:
        return 8
    if opcode.is_smem or opcode.name in ("V_READLANE_B32", "V_WRITELANE_B32"):
        return 8 if subtarget.generation >= 8 else 4
    pairs = zip(instruction.operands, opcode.operands, strict=False)
    has_literal = (opcode.is_salu or opcode.is_valu) and any(
        info.kind in ("source", "literal") and is_literal(operand, info, subtarget)
        for operand, info in pairs
    )
    return opcode.size + 4 * has_literal


def code_size(function: Function) -> int:
    return sum(map(encoded_size, function.instructions()))
