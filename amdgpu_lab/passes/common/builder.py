"""Writing a run of new instructions at one place."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ... import target
from ...mir import Block, Imm, Instruction, Operand, Reg, Register, VirtReg, build
from ...target import Opcode, RegClass, SubRegIndex

if TYPE_CHECKING:
    from ...mir.operands import OperandLike


@dataclass(frozen=True)
class Builder:
    """Adds instructions before `place`, or at the end of `block` for None.

    They take their debug location from `like`, and are listed in `made`.
    """

    block: Block
    place: Instruction | None = None
    like: Instruction | None = None
    made: list[Instruction] = field(default_factory=list)

    @staticmethod
    def before(instruction: Instruction) -> Builder:
        return Builder(instruction.block, instruction, instruction)

    def register(self, reg_class: RegClass | str | None) -> VirtReg:
        return self.block.function.new_register(reg_class)

    def emit(self, opcode: Opcode | str, *operands: OperandLike) -> Instruction:
        self.made.append(build(opcode, *operands, like=self.like))
        return self.block.insert(self.made[-1], self.place)

    def value(
        self, reg_class: RegClass | str | None, opcode: Opcode | str, *sources: OperandLike
    ) -> VirtReg:
        """Emit an instruction whose result is a new register, and return the register."""
        result = self.register(reg_class)
        self.emit(opcode, result, *sources)
        return result

    def alu(self, opcode: Opcode | str, *operands: OperandLike) -> Instruction:
        """Emit a vector instruction from its results and sources; every modifier is left at 0."""
        opcode = target.opcode(opcode) if isinstance(opcode, str) else opcode
        given = iter(operands)
        is_value = (info.class_id >= 0 or info.kind == "literal" for info in opcode.operands)
        return self.emit(opcode, *(next(given) if wanted else 0 for wanted in is_value))

    def vector(self, opcode: Opcode | str, *sources: OperandLike) -> VirtReg:
        """Like `alu`, with a new 32-bit VGPR as the result."""
        result = self.register("vgpr_32")
        self.alu(opcode, result, *sources)
        return result

    def join(self, result: Register, parts: Iterable[OperandLike]) -> Instruction:
        """Emit the REG_SEQUENCE that makes `result` of 32-bit parts, lowest first."""
        pairs = ((part, dword(number)) for number, part in enumerate(parts))
        return self.emit("REG_SEQUENCE", result, *(item for pair in pairs for item in pair))

    def extract(self, source: Operand, number: int, reg_class: RegClass | None = None) -> Operand:
        """One 32-bit part of a constant, or of a register by way of a copy."""
        if isinstance(source, Imm):
            return Imm(target.signed(source.value >> 32 * number, 32))
        if not isinstance(source, Reg):
            raise TypeError(f"{source} cannot be taken apart")
        part = part_of(source, dword(number))
        if part.physical:
            return part
        return Reg(self.value(reg_class or part_of(source, dword(0)).reg_class, "COPY", part))


def dword(number: int, count: int = 1) -> SubRegIndex:
    """The index of `count` 32-bit parts from part `number`: `dword(2, 2)` is sub2_sub3."""
    return target.subreg("_".join(f"sub{number + i}" for i in range(count)))


def part_of(operand: Reg, index: SubRegIndex | None) -> Reg:
    """A use, with no flags, of a part of what `operand` names."""
    index = target.compose(operand.subreg, index)
    if operand.physical and (register := operand.physical.part(index)):
        return Reg(register)
    return Reg(operand.register, index)


def reread(operand: Operand) -> Operand:
    """The same value without its flags, for an operand that is about to be read more than once."""
    return part_of(operand, None) if isinstance(operand, Reg) else operand


def killed(register: Register) -> Reg:
    """The last use of a register."""
    return Reg(register, is_kill=True)
