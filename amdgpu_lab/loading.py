"""Turns a file or a string into a module, whichever language it is in."""

from __future__ import annotations

import os
from pathlib import Path

from .asm import is_assembly, read_assembly
from .errors import ParseError
from .mir import Module, Source
from .mir.choose_target import TargetOptions
from .mir.reader import read_mir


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
    source = make_source(name, text)
    if is_assembly(source.text):
        return read_assembly(source, TargetOptions(mcpu, mattr))
    return read_mir(source, TargetOptions(mcpu, mattr).completed_from(source.text))


def read_text(path: str | os.PathLike[str]) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ParseError(f"cannot read {os.fspath(path)}: {error.strerror}") from None
    except UnicodeDecodeError:
        hint = "save it as UTF-8; an object file or bitcode must be turned into text first"
        raise ParseError(f"{os.fspath(path)} is not UTF-8 text", hint=hint) from None


def make_source(name: str, text: str) -> Source:
    return Source(name, "\n".join(line.rstrip() for line in text.lstrip("\ufeff").splitlines()))
