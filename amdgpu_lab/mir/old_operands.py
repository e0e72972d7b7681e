"""Brings the operand layouts of LLVM 11 to 21 up to LLVM 22's.

A file does not say which LLVM wrote it. So each rule matches one old layout exactly, and no rule
matches an instruction that LLVM 22 would write. What fits no rule is left for the verifier to name.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from .. import target
from ..target import Opcode
from ..target.syntax import syntax
from .function import Module
from .instruction import Instruction
from .operands import Imm, Reg, Symbol

_POLICY_BITS = {"glc": 1, "slc": 2, "dlc": 4}
_SOURCE_MODIFIERS = "src0_modifiers", "src1_modifiers", "src2_modifiers"
_OLD_SEXT, _SEXT = 1, 16


def upgrade(module: Module) -> None:
    code = [instruction for function in module for instruction in function.instructions()]
    is_before_llvm_13 = any(map(_has_separate_cache_bits, code))
    for instruction in code:
        _upgrade_layout(instruction)
        if is_before_llvm_13 and instruction.name == "SI_PC_ADD_REL_OFFSET":
            _remove_fixed_offsets(instruction)


def _has_separate_cache_bits(instruction: Instruction) -> bool:
    opcode = instruction.opcode
    if not (opcode.is_smem or opcode.is_flat) or "cpol" not in opcode.positions:
        return False
    return any(isinstance(op, Imm) for op in instruction.operands[len(opcode.operands) :])


def _remove_fixed_offsets(instruction: Instruction) -> None:
    """The symbols once included the distance from `s_getpc`, which is now added later."""
    if len(instruction.operands) > 2 and isinstance(low := instruction[1], Symbol):
        for position in (1, 2):
            if isinstance(symbol := instruction[position], Symbol):
                instruction[position] = replace(symbol, offset=low.offset - 4)


def _upgrade_layout(instruction: Instruction) -> None:
    if "_t16_" in instruction.name:
        _rename_true16(instruction)
    opcode = instruction.opcode
    surplus = len(instruction.explicit_operands) - len(opcode.operands)
    if surplus > 0 and not opcode.is_variadic:
        if "cpol" in opcode.positions:
            _merge_cache_policy(instruction, surplus)
        elif surplus == 1:
            _drop_operand(instruction)
        elif surplus == 2 and opcode.name.startswith(("V_DOT4", "V_DOT8")):
            _drop_half_selection(instruction)
    elif surplus < 0 and opcode.is_valu:
        _add_modifiers(instruction, -surplus)
    elif opcode.is_sdwa:
        _move_sign_extension(instruction)


def _move_sign_extension(instruction: Instruction) -> None:
    """An integer source's `sext` once had the bit that negates a float source."""
    form = syntax(instruction.function.subtarget).form_of(instruction.name)
    for source in form.operands if form else ():
        if source.style == "int" and instruction[source.position - 1] == Imm(_OLD_SEXT):
            instruction[source.position - 1] = _SEXT


def _rename_true16(instruction: Instruction) -> None:
    """Until LLVM 20 a `_t16` opcode worked on whole VGPRs. Those are now called `_fake16`."""
    if not (fake := target.find_opcode(instruction.name.replace("_t16_", "_fake16_"))):
        return
    given = instruction.explicit_operands
    is_old = len(given) < len(instruction.opcode.operands)
    for position, operand in enumerate(given):
        required = instruction.required_class(position)
        if required and required.bits == 16 and isinstance(operand, Reg) and not operand.subreg:
            is_old |= operand.bits == 32 and bool(operand.reg_class and operand.reg_class.is_vector)
    if is_old:
        instruction.opcode = fake


def _old_policy_operands(opcode: Opcode) -> Iterable[tuple[str, ...]]:
    """The operands that have stood where `cpol` stands now."""
    if opcode.is_mimg:
        return ("glc", "slc"), ("dlc", "glc", "slc")
    if opcode.is_smem:
        return [("glc", "dlc")]
    if opcode.is_atomic_with_return:
        return [("glc", "slc")]
    if opcode.is_flat:
        return [("glc", "slc", "dlc")]
    return ("cpol", "tfe"), ("glc", "slc", "dlc"), ("glc", "slc", "tfe", "dlc")


def _merge_cache_policy(instruction: Instruction, surplus: int) -> None:
    """LLVM 13 merged the cache bits into `cpol`, and LLVM 16 gave `tfe` opcodes of its own."""
    start = instruction.position("cpol")
    layouts = _old_policy_operands(instruction.opcode)
    names = next((names for names in layouts if len(names) == surplus + 1), ())
    given = zip(names, instruction.operands[start:], strict=False)
    values = {name: operand.value for name, operand in given if isinstance(operand, Imm)}
    if not names or len(values) < len(names) or values.get("tfe"):
        return
    bits = sum(bit for name, bit in _POLICY_BITS.items() if values.get(name))
    for _ in range(surplus):
        instruction.remove_operand(start)
    instruction[start] = values.get("cpol", bits)


def _drop_operand(instruction: Instruction) -> None:
    name = instruction.name
    if name in ("V_ADD_I32_e64", "V_SUB_I32_e64"):
        # In LLVM 11 these were the forms with a carry out.
        if isinstance(carry := instruction[1], Reg) and carry.is_def:
            instruction.opcode = target.opcode(name.replace("_I32", "_CO_U32"))
    elif name == "SI_ELSE" or name.startswith("V_FMAC_F16_fake16"):
        last = len(instruction.opcode.operands)  # Once `execfix`, and `op_sel`.
        if isinstance(instruction[last], Imm):
            instruction.remove_operand(last)
    elif instruction.opcode.is_spill and "soffset" in instruction.opcode.positions:
        if isinstance(descriptor := instruction[2], Reg) and descriptor.bits == 128:
            instruction.remove_operand(2)


def _drop_half_selection(instruction: Instruction) -> None:
    """Dot products of bytes and nibbles had an `op_sel` and an `op_sel_hi`, which did nothing."""
    if "neg_lo" in instruction.opcode.positions:
        for _ in range(2):
            instruction.remove_operand(instruction.position("neg_lo"))


def _add_modifiers(instruction: Instruction, missing: int) -> None:
    """A few opcodes have gained modifier operands, where 0 means what they always did."""
    name, positions = instruction.name, instruction.opcode.positions
    candidates: list[tuple[str, ...]] = []
    if name == "V_SET_INACTIVE_B32":
        candidates = [(*_SOURCE_MODIFIERS, "src2")]
    elif name.startswith("V_DIV_SCALE"):
        candidates = [(*_SOURCE_MODIFIERS, "clamp", "omod")]
    elif "_fake16_" in name:
        candidates = [("op_sel",), (*_SOURCE_MODIFIERS, "op_sel")]
    elif name.endswith("16_gfx9_e64"):
        candidates = [("op_sel",) if "omod" not in positions else ("omod",)]
    for names in candidates:
        added = sorted((positions[each], each) for each in names if each in positions)
        if len(added) == missing:
            unused_mask = Reg(instruction.function.subtarget.vcc, is_undef=True)
            for position, each in added:
                instruction.insert_operand(position, unused_mask if each == "src2" else 0)
            return
