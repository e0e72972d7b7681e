"""Turns each instruction, once, into a `Step` that can run it."""

from __future__ import annotations

from functools import partial

from ...mir import Instruction, Reg
from ...mir.old_names import last_version_with
from ..errors import Unsupported
from ..state.steps import Step
from . import (
    alu,
    buffer,
    conversions,
    flat,
    indexing,
    lds,
    matrix,
    moves,
    scalar_memory,
    spills,
    system,
)
from .operands import Operands
from .unread import fully_read

# Each returns None for an instruction that is not of its kind.
_DECODERS = (
    moves.decode,
    indexing.decode,
    system.decode,
    alu.decode,
    conversions.decode,
    matrix.decode,
    spills.decode,
    scalar_memory.decode,
    flat.decode,
    buffer.decode,
    lds.decode,
)


def decode(instruction: Instruction, operands: Operands) -> Step:
    """Raises `Unsupported` if the instruction has no meaning here. Branches are not done here."""
    opcode = instruction.opcode
    if "is_retired" in opcode.traits:
        raise Unsupported(f"LLVM {last_version_with(opcode.name)} was the last to have this opcode")
    declared, given = len(opcode.operands), len(instruction.explicit_operands)
    if given != declared and not opcode.is_variadic:
        raise Unsupported(f"LLVM 22 gives it {declared} explicit operands, and it has {given}")
    for info, operand in zip(opcode.operands, instruction.operands, strict=False):
        if info.name and info.kind == "immediate" and isinstance(operand, Reg):
            raise Unsupported(f"its '{info.name}' must be a number, and is {operand}")
    if step := fully_read(instruction, partial(_by_kind, instruction, operands)):
        return step
    if opcode.is_mai or opcode.is_wmma or opcode.is_swmmac:
        raise Unsupported(f"this matrix instruction of {operands.subtarget.cpu} is not simulated")
    if opcode.is_image:
        raise Unsupported("image instructions are not simulated")
    if opcode.is_generic:
        raise Unsupported("generic instructions are not simulated; run instruction selection first")
    raise Unsupported("the simulator has no definition for it")


def _by_kind(instruction: Instruction, operands: Operands) -> Step | None:
    return next(filter(None, (decoder(instruction, operands) for decoder in _DECODERS)), None)
