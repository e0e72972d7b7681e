"""Prints assembly that was read, and perhaps edited since, as a file again."""

from __future__ import annotations

from collections.abc import Iterator

from ..errors import PassError
from ..mir import Function, Instruction, Module
from .constants import symbol_name
from .objdump import is_disassembly
from .printer import block_label, format_instruction
from .statements import read_statements

_COMMENT_COLUMN = 40


def with_comment(text: str, comment: str) -> str:
    """A line with its comment in the column where llc puts it."""
    padding = " " * max(1, _COMMENT_COLUMN - len(text.lstrip("\t").expandtabs()))
    return f"{text}{padding}; {comment}" if comment else text


def to_asm(program: Function | Module) -> str:
    """Assembly for a function's code, or for a whole module with its directives and data.

    Instructions are printed from the model, so edits show. All else is as it was read.
    """
    functions = [program] if isinstance(program, Function) else program.functions
    if any(function.language != "asm" for function in functions):
        hint = "compile it to the stage 'asm', or print it with to_mir()"
        raise PassError("only a program that was read from assembly can be printed so", hint=hint)
    if isinstance(program, Module) and not is_disassembly(program.source.text):
        return "\n".join(_spliced(program)) + "\n"
    return "\n".join("\n".join(_function_lines(function)) + "\n" for function in functions)


def _instruction_line(instruction: Instruction) -> str:
    return with_comment(f"\t{format_instruction(instruction)}", instruction.comment)


def _code_lines(function: Function) -> Iterator[tuple[int, str]]:
    """Each label and instruction, after the number of the line that it came from, or 0."""
    for block in function.blocks:
        is_target = any(block in each.targets for other in block.predecessors for each in other)
        if block.name or is_target:
            yield block.line, f"{symbol_name(block_label(block))}:"
        elif block.line:
            yield block.line, f"; %{block}:"
        yield from ((instruction.line, _instruction_line(instruction)) for instruction in block)


def _function_lines(function: Function) -> Iterator[str]:
    if function.entry.name != function.name:
        yield f"{symbol_name(function.name)}:"
    yield from (text for _, text in _code_lines(function))


def _spliced(module: Module) -> Iterator[str]:
    """The source, with its instruction lines swapped for those of the model."""
    statements = read_statements(module.source)
    old_code = {each.line for each in statements if each.kind == "instruction"}
    labels = {each.line: each.name for each in statements if each.kind == "label"}
    copied = 0

    def copy_through(last: int) -> Iterator[str]:
        nonlocal copied
        for copied in range(copied + 1, last + 1):  # noqa: B020
            if copied not in old_code:
                yield module.source.lines[copied - 1]
            elif copied in labels:
                yield f"{symbol_name(labels[copied])}:"

    for function in module:
        yield from copy_through(
            next((line for line, name in labels.items() if name == function.name), 0)
        )
        for line, text in _code_lines(function):
            yield from copy_through(line)
            if text.startswith("\t") or not line:
                yield text
    yield from copy_through(len(module.source.lines))
