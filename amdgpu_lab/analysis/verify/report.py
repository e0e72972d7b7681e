"""Makes the verifier's errors point at the right word."""

from __future__ import annotations

import re
from dataclasses import replace

from ...errors import VerifyError
from ...mir import Block, Instruction, Operand, Reg


def problem(
    instruction: Instruction, cause: str, hint: str = "", at: Operand | None = None
) -> VerifyError:
    """An error with the caret under the operand `at`, or else under the opcode."""
    place = instruction.location
    if not place:
        where = f"{instruction.block} of {instruction.function.name}"
        return VerifyError(f"{cause}\nin {where}: {instruction}", hint=hint)
    opcode = place.text.find(instruction.name)
    is_result = isinstance(at, Reg) and at.is_def and not at.is_implicit
    word = re.compile(rf"(?<![\w%$]){re.escape(str(at or instruction.name))}(?!\w)")
    if found := word.search(place.text, 0 if is_result else max(opcode, 0)):
        place = replace(place, column=found.start() + 1)
    return VerifyError(cause, place, hint)


def block_problem(block: Block, cause: str, hint: str = "") -> VerifyError:
    return VerifyError(
        cause, block.function.source.locate(block.line) if block.line else None, hint
    )
