"""Turns a file or a string into a module, whichever language it is in."""

from __future__ import annotations

import io
import os
import re

from .errors import ParseError, TargetError, expect
from .mir import Module, Source
from .mir.choose_target import TargetOptions
from .mir.limits import MAX_FILE_BYTES
from .mir.reader import read_mir

_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # In output that was saved from a terminal.


def load(
    path: str | os.PathLike[str], *, mcpu: str | None = None, mattr: str | None = None
) -> Module:
    """Read a MIR or assembly file.

    `mcpu` and `mattr` are as for llc. Without them the target comes from the file: its function
    attributes, `.amdgcn_target`, or its first RUN line.
    """
    return parse(read_text(path), mcpu=mcpu, mattr=mattr, name=os.fspath(path))


def parse(
    text: str, *, mcpu: str | None = None, mattr: str | None = None, name: str = "<text>"
) -> Module:
    """Read MIR or assembly from a string. `name` stands for the file in error messages."""
    from .asm import is_assembly, read_assembly  # `amdgpu-lab llc` starts faster without it.

    expect(text, str, "MIR or assembly in a string", "to read a file, use lab.load(path)")
    source = make_source(name, text)
    if not source.text.strip():
        raise ParseError(f"{name} is empty", hint="if a compiler wrote it, look at its messages")
    try:
        if is_assembly(source.text):
            return read_assembly(source, TargetOptions(mcpu, mattr))
        return read_mir(source, TargetOptions(mcpu, mattr).completed_from(source.text))
    except TargetError as error:
        # An unknown processor may have come from the text rather than from the caller.
        named = re.search("'(.+)'", error.cause)
        place = source.find(re.escape(named[1])) if named and named[1] != mcpu else None
        raise TargetError(error.cause, error.location or place, error.hint) from None


def read_text(path: str | os.PathLike[str]) -> str:
    expect(path, str | os.PathLike, "the path of a file")
    try:
        with open(path, encoding="utf-8-sig") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ParseError(f"cannot read {os.fspath(path)}: {error.strerror}") from None
    except UnicodeDecodeError:
        hint = "save it as UTF-8; an object file or bitcode must be turned into text first"
        raise ParseError(f"{os.fspath(path)} is not UTF-8 text", hint=hint) from None


def make_source(name: str, text: str) -> Source:
    """The text as the readers take it: no byte-order mark, colours or trailing spaces."""
    if len(text) > MAX_FILE_BYTES:
        hint = "cut it down to one function, with llvm-extract or llc's -filter-print-funcs"
        raise ParseError(f"{name} is larger than {MAX_FILE_BYTES >> 20} MiB", hint=hint)
    lines = io.StringIO(_COLOUR.sub("", text.lstrip("\ufeff")), newline=None)
    return Source(name, "\n".join(line.rstrip() for line in lines))
