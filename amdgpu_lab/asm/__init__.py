"""Assembly, to and from the same model as MIR."""

from .printer import block_label, format_instruction
from .reader import is_assembly, read_assembly
from .writer import to_asm, with_comment

__all__ = [
    "block_label",
    "format_instruction",
    "is_assembly",
    "read_assembly",
    "to_asm",
    "with_comment",
]
