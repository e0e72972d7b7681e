"""The limits on an instruction's scalar inputs: the constant bus, and one literal at most."""

from __future__ import annotations

from collections.abc import Iterator

from ...errors import VerifyError
from ...mir import Imm, Instruction, Reg, Register, class_of
from ...target import PhysReg, is_inline_constant
from .report import problem

_SOURCES = "src0", "src1", "src2"
_IMPLICIT_ON_THE_BUS = "vcc", "vcc_lo", "vcc_hi", "m0", "flat_scr"


def scalar_input_problems(instruction: Instruction) -> Iterator[VerifyError]:
    opcode, subtarget = instruction.opcode, instruction.function.subtarget
    if not (opcode.is_valu or opcode.is_sop2 or opcode.is_sopc):
        return
    literals = _literals(instruction)
    if len(literals) > 1:
        cause = f"{opcode} has room for one literal, but needs {len(literals)}"
        yield problem(instruction, cause, "put one of them in a register first", at=literals[1])
    elif literals and opcode.is_vop3 and not subtarget.has("vop3-literal"):
        cause = f"before gfx10 the long (e64) encoding has no room for the literal {literals[0]}"
        yield problem(instruction, cause, "put it in a register first", at=literals[0])
    elif opcode.is_valu and opcode.name != "V_WRITELANE_B32":
        inputs = [*_scalar_registers(instruction), *literals]
        if len(inputs) > (limit := 2 if subtarget.generation >= 10 else 1):
            cause = (
                f"{opcode} reads {' and '.join(map(str, inputs))} over the constant bus, which on "
                f"{subtarget.cpu} carries {'one value' if limit == 1 else 'two values'}"
            )
            yield problem(instruction, cause, "COPY one of them to a VGPR first")


def _literals(instruction: Instruction) -> list[Imm]:
    subtarget, found = instruction.function.subtarget, []
    for name in _SOURCES:
        if isinstance(operand := instruction.get(name), Imm) and (info := instruction.info(name)):
            if not is_inline_constant(operand.value, info, subtarget) and operand not in found:
                found.append(operand)
    return found


def _scalar_registers(instruction: Instruction) -> list[Register]:
    sources = (instruction.get(name) for name in _SOURCES)
    found = list(
        dict.fromkeys(op.register for op in sources if isinstance(op, Reg) and _is_sgpr(op))
    )
    hidden = (op.physical for op in instruction.uses if op.is_implicit and op.physical)
    # Only the first one counts, as in llc.
    if first := next((each for each in hidden if each.name in _IMPLICIT_ON_THE_BUS), None):
        if not any(isinstance(each, PhysReg) and each.overlaps(first) for each in found):
            found.append(first)
    return found if "src0" in instruction.opcode.positions else []


def _is_sgpr(operand: Reg) -> bool:
    reg_class = class_of(operand.register)
    is_null = operand.register.name.startswith("sgpr_null")
    return bool(reg_class and reg_class.is_scalar) and not is_null
