"""Inline assembly: its text, with `$0`, `$1` and so on filled in."""

from __future__ import annotations

import re

from ....asm.constants import format_symbol
from ....asm.registers import register_name
from ....errors import PassError
from ....mir import Imm, Instruction, Operand, Reg, Symbol
from ....target.constants import INLINE_INTEGERS

_PLACEHOLDER = re.compile(r"\$(?:(\$)|(\d+)|\{(\d+)\}|\{[^}]*\})")


def inline_asm_lines(instruction: Instruction) -> list[str]:
    template, groups = instruction[0], _operand_groups(instruction)
    assert isinstance(template, Symbol)

    def fill(match: re.Match[str]) -> str:
        number = match[2] or match[3]
        if not match[1] and (not number or int(number) >= len(groups)):
            raise PassError(f"cannot fill in {match[0]} in inline assembly", instruction.location)
        return match[1] or _operand_text(groups[int(number)])

    text = _PLACEHOLDER.sub(fill, template.name)
    return ["\t;;#ASMSTART", *(f"\t{text}".splitlines() if text else ()), "\t;;#ASMEND"]


def _operand_groups(instruction: Instruction) -> list[Operand]:
    """The first operand of each group. A group opens with a flag word that gives its length."""
    groups, position, operands = [], 2, instruction.operands
    while position + 1 < len(operands) and isinstance(flags := operands[position], Imm):
        groups.append(operands[position + 1])
        position += 1 + (flags.value >> 3 & 0x1FFF)
    return groups


def _operand_text(operand: Operand) -> str:
    if isinstance(operand, Reg) and operand.physical:
        return register_name(operand.physical)
    if isinstance(operand, Imm) and operand.value not in INLINE_INTEGERS:
        return hex(operand.value % (1 << 64))
    return format_symbol(operand) if isinstance(operand, Symbol) else str(operand)
