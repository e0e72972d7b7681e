"""Which operands an instruction can take: what LLVM's `isOperandLegal` decides, with reasons.

The encoding of an instruction sets three kinds of limit.

- Each operand takes registers of one class. The second source of a short (e32) vector
  instruction has room for a VGPR's number only.
- A few small numbers, the *inline constants*, fit in the operand's own field. Any other is a
  *literal*: an extra dword after the instruction, so there is one at most.
- A vector instruction gets its SGPRs and its literal over the *constant bus*, which carries one
  value per instruction, or two from gfx10 on.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ...mir import FrameIndex, Imm, Instruction, Operand, Reg, RegMask, VirtReg, class_of
from ...target import (
    Opcode,
    OperandInfo,
    RegClass,
    Subtarget,
    is_inline_constant,
    is_inline_value,
    reg_class,
    signed,
)

LEGALITY_CONDITIONS = {
    "register-class": "A register must be of a class that the operand takes.",
    "literal": "A constant must fit the encoding: inline, or as the one literal where allowed.",
    "constant-bus": "A vector instruction reads one SGPR or literal at most, or two from gfx10 on.",
}
OP_SEL_LOW, OP_SEL_HIGH = 4, 8  # Source modifiers: the half that feeds each half of the result.
_TAKES_CONSTANTS = "source", "inline", "literal", "barrier_id"
_SHIFTS_64 = (
    "V_LSHLREV_B64",
    "V_LSHL_B64",
    "V_LSHRREV_B64",
    "V_LSHR_B64",
    "V_ASHRREV_I64",
    "V_ASHR_I64",
)
_PACKED_F32 = "V_PK_ADD_F32", "V_PK_MUL_F32", "V_PK_FMA_F32"


@dataclass(frozen=True)
class Obstacle:
    """Why an operand cannot stand somewhere. `condition` is a key of `LEGALITY_CONDITIONS`."""

    condition: str
    reason: str


def is_legal(instruction: Instruction, key: int | str, operand: Operand | None = None) -> bool:
    """Whether `operand` (by default, the one that is there) may stand at this position."""
    return not any(obstacles(instruction, key, operand))


def obstacles(
    instruction: Instruction, key: int | str, operand: Operand | None = None
) -> Iterator[Obstacle]:
    """Everything that keeps `operand` (by default, the one that is there) from this position."""
    position = instruction.position(key)
    operand = operand or instruction[position]
    if not (info := instruction.info(position)):
        return
    subtarget, opcode = instruction.function.subtarget, instruction.opcode
    if isinstance(operand, Reg):
        if reason := register_misfit(instruction, position, operand):
            yield Obstacle("register-class", reason)
    else:
        reason = _too_wide(opcode, info, operand, subtarget)
        if reason := reason or constant_misfit(opcode, position, operand, subtarget):
            yield Obstacle("literal", reason)
    if opcode.is_valu and uses_constant_bus(operand, info, subtarget):
        yield from _crowded_bus(instruction, position, operand)
    elif opcode.is_salu and is_literal(operand, info, subtarget):
        yield from _second_scalar_literal(instruction, position, operand)


def slot(opcode: Opcode, position: int) -> str:
    """Words for an operand's place, such as "src1 of V_ADD_F32_e32"."""
    name = opcode.operands[position].name if position < len(opcode.operands) else ""
    return f"{name or f'operand {position}'} of {opcode}"


# Registers


def register_kind(operand: Operand | None) -> str:
    """The `RegClass.kind` of a register operand, or "" for anything else."""
    found = class_of(operand.register) if isinstance(operand, Reg) else None
    return found.kind if found else ""


def fits_class(operand: Reg, required: RegClass) -> bool:
    """Whether the register is in the class, or could be narrowed until the part named is."""
    register = operand.register
    if not isinstance(register, VirtReg):
        return register in required
    if register.reg_class is None:
        return False
    if operand.subreg:
        return register.reg_class.subclass_whose_part_is(operand.subreg, required) is not None
    return register.reg_class.common_subclass(required) is not None


def register_misfit(instruction: Instruction, position: int, operand: Reg) -> str:
    """Why the register cannot stand here, leaving the constant bus aside; "" if it can."""
    opcode, required = instruction.opcode, instruction.required_class(position)
    if required is None:
        is_free = opcode.operands[position].kind == "any"
        return "" if is_free else f"{slot(opcode, position)} takes no register"
    if not fits_class(operand, required):
        found = operand.reg_class or "of no class"
        return f"{slot(opcode, position)} takes {required}, and {operand} is {found}"
    if register_kind(operand) == "sgpr":
        return _scalar_quirk(instruction, position, operand)
    return _accumulator_misfit(instruction, operand)


def _scalar_quirk(instruction: Instruction, position: int, operand: Reg) -> str:
    """The places where one family of processors cannot read an SGPR that the class allows."""
    subtarget, opcode = instruction.function.subtarget, instruction.opcode
    if opcode.name == "V_ACCVGPR_WRITE_B32_e64" and not subtarget.has("gfx90a-insts"):
        return f"{opcode} cannot read an SGPR before gfx90a"
    if opcode.name.startswith(_PACKED_F32) and subtarget.generation >= 12:
        modifiers = instruction.imm(f"{opcode.operands[position].name}_modifiers")
        if modifiers & (OP_SEL_LOW | OP_SEL_HIGH):
            return f"{opcode} reads only the low half of an SGPR pair on {subtarget.cpu}"
    if operand.register.name == "src_flat_scratch_base_hi" and opcode.is_salu:
        result = instruction.get("sdst")
        is_wide = isinstance(result, Reg) and result.bits == 64
        if is_wide or opcode.name in ("S_BITCMP0_B64", "S_BITCMP1_B64"):
            return f"a 64-bit scalar instruction misreads {operand}"
    return ""


def _accumulator_misfit(instruction: Instruction, operand: Reg) -> str:
    subtarget, opcode = instruction.function.subtarget, instruction.opcode
    is_agpr = register_kind(operand) == "agpr"
    if is_agpr and not subtarget.has("mai-insts"):
        return f"{subtarget.cpu} has no AGPRs"
    touches_memory = opcode.may_load or opcode.may_store or opcode.is_ds or opcode.is_mimg
    if is_agpr and touches_memory and not subtarget.has("gfx90a-insts"):
        return "memory instructions cannot use AGPRs before gfx90a"
    return ""


# Constants


def is_inline(operand: Operand, info: OperandInfo, subtarget: Subtarget) -> bool:
    return isinstance(operand, Imm) and is_inline_constant(operand.value, info, subtarget)


def is_literal(operand: Operand, info: OperandInfo, subtarget: Subtarget) -> bool:
    """Whether it needs the extra dword. An address does, since its value is not known yet."""
    return not isinstance(operand, Reg | RegMask) and not is_inline(operand, info, subtarget)


def constant_misfit(opcode: Opcode, position: int, operand: Operand, subtarget: Subtarget) -> str:
    """Why the constant cannot stand here, whatever the other operands are; "" if it can."""
    info = opcode.operands[position]
    if info.class_id < 0 or info.kind == "immediate":
        return ""
    place = slot(opcode, position)
    if info.kind not in _TAKES_CONSTANTS:
        return f"{place} takes only a register"
    if is_inline(operand, info, subtarget):
        if opcode.is_mai and info.name == "src2" and subtarget.has("mfma-inline-literal-bug"):
            return f"{subtarget.cpu} misreads an inline constant in {place}"
        if opcode.name.startswith("V_S_") and info.value_type == "f16":
            return f"{subtarget.cpu} misreads an inline constant in {place}"
        return ""
    if info.kind != "source":
        return f"{operand} is not an inline constant, and {place} takes no literal"
    if opcode.is_vop3 and not subtarget.has("vop3-literal"):
        return f"{operand} is not an inline constant, and {opcode} takes no literal before gfx10"
    return ""


def _too_wide(opcode: Opcode, info: OperandInfo, operand: Operand, subtarget: Subtarget) -> str:
    """A 32-bit literal is the high half of a double, or the low half of any other 64-bit value."""
    if not isinstance(operand, Imm) or info.kind != "source" or info.constant_bits != 64:
        return ""
    if is_inline_value(operand.value, "i64", subtarget):
        return ""
    value, is_double = signed(operand.value, 64), info.value_type == "f64"
    fits = value & 0xFFFFFFFF == 0 if is_double else -(1 << 31) <= value < 1 << 32
    if not fits:
        if subtarget.has("64-bit-literals") and opcode.size == 4:
            return ""
        if is_double:
            return f"a literal gives only the high half of a double, and {operand} has a low half"
        return f"{operand} does not fit in a 32-bit literal"
    if not is_double and signed(value, 32) < 0:
        return f"{operand} has bit 31 set, and LLVM does not know how {opcode} extends a literal"
    return ""


def _other_operands(
    instruction: Instruction, position: int
) -> Iterator[tuple[Operand, OperandInfo | None]]:
    for index, other in enumerate(instruction.operands):
        if index != position:
            yield other, instruction.info(index)


def _second_scalar_literal(
    instruction: Instruction, position: int, operand: Operand
) -> Iterator[Obstacle]:
    subtarget = instruction.function.subtarget
    for other, info in _other_operands(instruction, position):
        # Two mentions of one stack slot are rewritten separately, so they are two literals.
        is_shared = other == operand and not isinstance(other, FrameIndex)
        if info and is_literal(other, info, subtarget) and not is_shared:
            yield Obstacle("literal", f"{instruction.name} already has its one literal, {other}")


# The constant bus


def constant_bus_limit(opcode: Opcode, subtarget: Subtarget) -> int:
    """How many different SGPRs and literals one vector instruction may read."""
    return 1 if subtarget.generation < 10 or opcode.name.startswith(_SHIFTS_64) else 2


def uses_constant_bus(operand: Operand, info: OperandInfo | None, subtarget: Subtarget) -> bool:
    """Whether reading this operand takes a place on a vector instruction's constant bus."""
    if not isinstance(operand, Reg):
        return info is not None and is_literal(operand, info, subtarget)
    register = operand.register
    if operand.is_def:
        return False
    if isinstance(register, VirtReg):
        return register_kind(operand) == "sgpr"
    if operand.is_implicit:
        return register.name in ("vcc", "vcc_lo", "m0")
    is_scalar = register in reg_class("sreg_32") or register in reg_class("sreg_64")
    return is_scalar and not register.name.startswith("sgpr_null")


def _crowded_bus(instruction: Instruction, position: int, operand: Operand) -> Iterator[Obstacle]:
    subtarget, opcode = instruction.function.subtarget, instruction.opcode
    # Keyed by spelling, since a value that is named twice travels once.
    riders = {repr(operand): operand}
    for other, info in _other_operands(instruction, position):
        is_value = isinstance(other, Reg) or (info and info.kind in _TAKES_CONSTANTS)
        if is_value and uses_constant_bus(other, info, subtarget):
            riders.setdefault(repr(other), other)
    literals = [name for name, rider in riders.items() if not isinstance(rider, Reg)]
    if len(literals) > 1:
        yield Obstacle("literal", f"{opcode} already has its one literal, {literals[-1]}")
    limit = constant_bus_limit(opcode, subtarget)
    if len(riders) > limit:
        taken = " and ".join(list(riders)[1:])
        carries = "one value" if limit == 1 else "two values"
        reason = f"the constant bus carries {carries} to {opcode}, which already reads {taken}"
        yield Obstacle("constant-bus", reason)
