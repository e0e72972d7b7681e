"""Swapping an instruction's first two sources without changing what it computes.

The sources do not take the same things: in a short vector instruction only `src0` takes an SGPR
or a constant. Swapping brings a value to the place that accepts it. An operation that is not
symmetric has a reversed twin, so `V_SUB a, b` becomes `V_SUBREV b, a` and `a < b` becomes `b > a`.
"""

from __future__ import annotations

from ...mir import Imm, Instruction, Reg
from ...target import Opcode, Subtarget
from .legality import constant_misfit, is_literal, register_misfit


def commutable_positions(instruction: Instruction) -> tuple[int, int] | None:
    """The positions of the two sources that may swap, if the opcode has such a pair."""
    opcode = instruction.opcode
    if opcode.is_commutable and "src0" in opcode.positions and "src1" in opcode.positions:
        return opcode.positions["src0"], opcode.positions["src1"]
    return None


def commuted_opcode(opcode: Opcode, subtarget: Subtarget) -> Opcode | None:
    """The opcode to use once the sources have swapped; None if this processor lacks it."""
    twin = opcode.related("commuted_rev") or opcode.related("commuted_orig")
    if twin is None:
        return opcode
    return twin if subtarget.can_encode(twin) else None


def commute(instruction: Instruction) -> bool:
    """Swap `src0` and `src1` with their modifiers. False, and no change, if that is not legal."""
    positions = commutable_positions(instruction)
    opcode = commuted_opcode(instruction.opcode, instruction.function.subtarget)
    if not positions or not opcode or not _may_swap(instruction, *positions):
        return False
    _retie_result(instruction, *positions)
    _swap(instruction, *positions)
    for suffix in ("modifiers", "sel"):
        if instruction.get(f"src0_{suffix}") and instruction.get(f"src1_{suffix}"):
            _swap(instruction, f"src0_{suffix}", f"src1_{suffix}")
    instruction.opcode = opcode
    return True


def _may_swap(instruction: Instruction, first: int, second: int) -> bool:
    opcode, subtarget = instruction.opcode, instruction.function.subtarget
    src0, src1 = instruction[first], instruction[second]
    if isinstance(src0, Reg):
        if isinstance(src1, Reg) and register_misfit(instruction, first, src1):
            return False
        return not register_misfit(instruction, second, src0)
    # LLVM keeps a vector instruction's literal in src0 even where src1 could hold it.
    if opcode.is_valu and is_literal(src0, opcode.operands[second], subtarget):
        return False
    if not isinstance(src1, Reg) and not (isinstance(src0, Imm) and isinstance(src1, Imm)):
        return False
    return not constant_misfit(opcode, second, src0, subtarget)


def _retie_result(instruction: Instruction, first: int, second: int) -> None:
    """A result that already shares a register with its tied source follows the new source."""
    for tied, other in ((first, second), (second, first)):
        newcomer = instruction[other]
        if instruction.tied_def(tied) == 0 and isinstance(newcomer, Reg):
            result = instruction.reg(0)
            if result.register is instruction.reg(tied).register:
                result.register, result.subreg = newcomer.register, newcomer.subreg
                newcomer.is_kill = False
                return


def _swap(instruction: Instruction, first: int | str, second: int | str) -> None:
    one, other = instruction[first], instruction[second]
    instruction[first] = 0  # Frees the operand, so that it moves and is not copied.
    instruction[second] = one
    instruction[first] = other
