"""One instruction as a line of assembly, exactly as llc prints it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from ..errors import PassError
from ..mir import Block, BlockRef, Imm, Instruction, Operand, Reg, Symbol
from ..target import Opcode, PhysReg, Subtarget
from ..target.constants import INLINE_INTEGERS
from ..target.syntax import Field, Form, syntax
from .constants import format_constant, format_symbol
from .controls import CONTROLS
from .registers import register_name

NEG, ABS, SEXT, OP_SEL = 1, 2, 16, 4  # Bits of a source's modifiers operand.

# Pseudos that keep a meaning of their own to the end, and the instruction that each is.
_EMITTED_AS = {
    "S_SETPC_B64_return": "S_SETPC_B64",
    "SI_CALL": "S_SWAPPC_B64",
    "SI_TCRETURN": "S_SETPC_B64",
    "SI_TCRETURN_GFX": "S_SETPC_B64",
    "SI_TCRETURN_CHAIN": "S_SETPC_B64",
    "V_MOV_B32_indirect_read": "V_MOV_B32_e32",
    "V_MOV_B32_indirect_write": "V_MOV_B32_e32",
}
# How a 16-bit access to memory is spelt for the low and for the high half of a register.
_HALVES = {
    r"(.*_D16)(.*)_t16": (r"\1\2", r"\1_HI\2"),
    r"(.*_STORE_(?:BYTE|SHORT))(.*)_t16": (r"\1\2", r"\1_D16_HI\2"),
    r"(DS_WRITE_B(?:8|16))_t16": (r"\1_gfx9", r"\1_D16_HI"),
    r"V_FMA_MIX_(B?F16)_t16": (r"V_FMA_MIXLO_\1", r"V_FMA_MIXHI_\1"),
}
_SMALL_TRUTH_TABLES = range(11)  # The only values of bitop3 that llc shows in decimal.
LabelOf = Callable[[Block], str]


def block_label(block: Block) -> str:
    """The block's own label in assembly; in MIR, the `.LBB<function>_<block>` of llc."""
    function = block.function
    if function.language == "asm" and block.name:
        return block.name
    names = function.module.names
    return f".LBB{names.index(function.name) if function.name in names else 0}_{block.number}"


def format_instruction(
    instruction: Instruction, subtarget: Subtarget | None = None, label: LabelOf = block_label
) -> str:
    """The text without indentation or comment. `subtarget` is needed outside a function."""
    subtarget = subtarget or instruction.function.subtarget
    name, operands = _as_emitted(instruction)
    form = syntax(subtarget).form_of(name)
    if form is None or any(operand.virtual for operand in instruction.registers):
        hint = "only final MIR, with registers allocated and pseudos expanded, has one"
        cause = f"{instruction.name} has no assembly form on {subtarget.cpu}"
        raise PassError(cause, instruction.location, hint)
    line = _Line(form, operands, subtarget, label)
    fields = ((field.gap, line.text(field)) for field in (*form.operands, *form.modifiers))
    return form.mnemonic.split()[0] + "".join(gap + text for gap, text in fields if text)


def _as_emitted(instruction: Instruction) -> tuple[str, list[Operand]]:
    name, operands = instruction.name, instruction.explicit_operands
    if name.endswith("_t16"):
        halves = [(i, op.physical) for i, op in enumerate(operands) if isinstance(op, Reg)]
        for pattern, spellings in _HALVES.items():
            for position, half in halves:
                if half and half.size == 1 and (match := re.fullmatch(pattern, name)):
                    operands[position] = Reg(half.dwords[0])
                    return match.expand(spellings[half.start % 2]), operands
    return _EMITTED_AS.get(name, name), operands


def modifiers_position(opcode: Opcode, position: int) -> int:
    return opcode.positions[f"{opcode.operands[position].name}_modifiers"]


class _Line:
    def __init__(
        self, form: Form, operands: Sequence[Operand], subtarget: Subtarget, label: LabelOf
    ) -> None:
        self.form, self.operands, self.subtarget, self.label = form, operands, subtarget, label

    def number(self, position: int) -> int:
        """An immediate. One that only the encoding has, such as `fi`, is 0."""
        operand = self.operands[position] if 0 <= position < len(self.operands) else None
        return operand.value if isinstance(operand, Imm) else 0

    def text(self, field: Field) -> str:
        match field.style:
            case "value" | "block":
                return self.value(field.position)
            case "float" | "int":
                return self.modified(field)
            case "fixed":
                return field.key
            case "vcc":
                return self.subtarget.vcc.name
            case "partner":
                return self.form.mnemonic.split()[1]
            case "named":
                return self.named(field)
            case "bits":
                return self.bits(field)
            case "export":
                return self.exported(field.position)
            case "attribute":
                channel = "xyzw"[self.number(field.position + 1) & 3]
                return f"attr{self.number(field.position)}.{channel}"
        text = self.numeric(field)
        return f"{field.key}:{text}" if field.key and text else text

    def value(self, position: int) -> str:
        match self.operands[position]:
            case Reg(register=PhysReg() as register):
                return register_name(register)
            case Imm(value):
                return format_constant(value, self.form.opcode.operands[position], self.subtarget)
            case BlockRef(block):
                return self.label(block)
            case Symbol() as symbol:
                return format_symbol(symbol)
        raise PassError(f"{self.operands[position]} cannot be written in assembly")

    def modified(self, field: Field) -> str:
        text = self.value(field.position)
        modifiers = self.number(modifiers_position(self.form.opcode, field.position))
        if field.style == "int":
            return f"sext({text})" if modifiers & SEXT else text
        if modifiers & ABS:
            return f"{'-' * (modifiers & NEG)}|{text}|"
        if modifiers & NEG:
            # -1.0 would be another constant, not 1.0 with a modifier.
            return f"-{text}" if isinstance(self.operands[field.position], Reg) else f"neg({text})"
        return text

    def named(self, field: Field) -> str:
        value = self.number(field.position)
        if value in field.names:
            return field.names[value]
        if not field.names.get(0, "absent"):
            known_bits = (1 << max(field.names).bit_length()) - 1
            return field.names.get(value & known_bits, field.names[1])
        return str(value)

    def bits(self, field: Field) -> str:
        elements = [
            int(bool(self.number(position) & bit)) if position >= 0 else bit
            for position, bit in field.places
        ]
        if set(elements) == {field.default}:
            return ""
        return f"{field.key}:[{','.join(map(str, elements))}]"

    def exported(self, position: int) -> str:
        positions = self.form.opcode.positions
        index = position - positions["src0"]
        if not self.number(positions["en"]) >> index & 1:
            return "off"
        is_compressed = self.number(positions["compr"])
        return self.value(positions["src0"] + (index // 2 if is_compressed else index))

    def numeric(self, field: Field) -> str:
        if not isinstance(self.operands[field.position], Imm):
            return self.value(field.position)
        value = self.number(field.position)
        if value == 0 and (field.hides_zero or field.style == "swizzle"):
            return ""
        if field.style in CONTROLS:
            return CONTROLS[field.style].write(value, field, self.subtarget)
        if field.style == "short" and not field.bits:
            return format_constant(value, self.form.opcode.operands[field.position], self.subtarget)
        shown = value % (1 << field.bits) if field.bits else value
        small = _SMALL_TRUTH_TABLES if field.key == "bitop3" else INLINE_INTEGERS
        is_small = field.style == "short" and shown in small
        return str(shown) if field.style == "decimal" or is_small else hex(shown)
