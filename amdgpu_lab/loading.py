"""Turns a file or a string into a module, whichever language it is in."""

from __future__ import annotations

import io
import os
import re
from contextlib import suppress
from dataclasses import replace

from . import ir
from .errors import LabError, ParseError, TargetError, expect, warn_assumed
from .ir.read import read_ir
from .limits import MAX_FILE_BYTES, MAX_OBJECT_BYTES
from .mir import Module, Source
from .mir.choose_target import TargetOptions, assumed_target
from .mir.reader import read_mir
from .programs import run_program
from .source import read_text
from .target import Subtarget
from .target.naming import SUBARCH
from .target.requests import split_mcpu
from .triton_kernels import TritonKernel, add_launch_details

_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")  # In output that was saved from a terminal.
_IR = re.compile(r"^[ \t]*(?:(?:define|declare)\s.*@|target triple\s*=)", re.M)
_IR_INSTRUCTION = re.compile(
    r"(?:[\w.]+:.*\s+)?%[\w.]+ = (?:[a-z]+ )+(?:i\d+|ptr|half|float|double|<\d+)\b"
)
_MACHINE_CODE = re.compile(
    r"^(?:--- \||(?:name|body): +[^ ;]|.*# Machine code for "
    r"|[ \t]*(?:\.amdgcn_target|s_endpgm|s_setpc_b64|S_ENDPGM|SI_RETURN)\b)",
    re.M,
)
_MACHINE_MAGIC = b"\x7fELF", b"__CLANG_OFFLOAD_BUNDLE__", b"CCOB"
_BITCODE_MAGIC = b"BC\xc0\xde"
_FENCED = re.compile(r"^```.*\n((?s:.*?))^```", re.M)


def load(
    path: str | os.PathLike[str] | TritonKernel,
    *,
    mcpu: str | None = None,
    mattr: str | None = None,
    lds: int | None = None,
) -> Module | ir.Module:
    """Read MIR, assembly, LLVM IR, a code object or an offload bundle, or take Triton's kernel.

    `mcpu` and `mattr` are as for llc. Without them the target comes from the file: its function
    attributes, `.amdgcn_target`, its triple or its first RUN line. Failing those, a warning says
    which processor was assumed. `lds` is the dynamic LDS that each kernel is launched with.
    """
    if isinstance(path, TritonKernel):
        module: Module | ir.Module = from_triton(path)
    else:
        module = parse(file_as_text(path, mcpu), mcpu=mcpu, mattr=mattr, name=os.fspath(path))
    if lds is not None:
        if lds < 0 or not isinstance(module, Module):
            raise LabError("lds must be a number of bytes, and is for machine code")
        for function in module:
            function.info["dynamicLdsSize"] = lds
    return module


def from_triton(compiled: TritonKernel) -> Module:
    if "amdgcn" not in compiled.asm:
        hint = 'compile it with target=GPUTarget("hip", "gfx942", 64)'
        raise TargetError("Triton has not compiled this kernel for an AMD GPU", hint=hint)
    module = parse_machine_code(compiled.asm["amdgcn"], name=f"<{compiled.metadata.name}.amdgcn>")
    add_launch_details(module, compiled)
    return module


def file_as_text(path: str | os.PathLike[str], mcpu: str | None = None) -> str:
    """A code object as assembly, bitcode as IR, and any other file as it is."""
    expect(path, str | os.PathLike, "the path of a file")
    name, data = os.fspath(path), b""
    if os.path.isfile(path):  # A pipe can be read only once.
        with suppress(OSError), open(path, "rb") as file:  # `read_text` says what is wrong.
            if file.peek().startswith((*_MACHINE_MAGIC, _BITCODE_MAGIC)):
                data = file.read(MAX_OBJECT_BYTES + 1)
    if len(data) > MAX_OBJECT_BYTES:
        raise ParseError(f"{name} is larger than {MAX_OBJECT_BYTES >> 20} MiB")
    if data.startswith(_BITCODE_MAGIC):
        return run_program("llvm-dis", ["-o", "-"], f"reading {name}", data)
    if data:
        from .objects import assembly_of  # Its libraries take a while to import.

        return assembly_of(data, name, mcpu and split_mcpu(mcpu)[0])
    return read_text(path)


def parse(
    text: str, *, mcpu: str | None = None, mattr: str | None = None, name: str = "<text>"
) -> Module | ir.Module:
    """Read MIR, assembly or LLVM IR from a string. `name` stands for the file in error messages.

    The text may be a fragment as it was pasted from a bug report. Whatever had to be assumed is
    given as a warning, and kept in the module's `assumptions`.
    """
    expect(text, str, "code in a string", "to read a file, use lab.load(path)")
    source, options = make_source(name, text), TargetOptions.given(mcpu, mattr)
    return read_ir_module(source, options) if is_ir(source) else read_module(source, options)


def load_machine_code(
    path: str | os.PathLike[str], *, mcpu: str | None = None, mattr: str | None = None
) -> Module:
    """As `load`, for a caller that has no use for LLVM IR."""
    text = file_as_text(path, mcpu)
    return read_module(make_source(os.fspath(path), text), TargetOptions.given(mcpu, mattr))


def parse_machine_code(
    text: str, *, mcpu: str | None = None, mattr: str | None = None, name: str = "<text>"
) -> Module:
    expect(text, str, "MIR or assembly in a string", "to read a file, use lab.load(path)")
    return read_module(make_source(name, text), TargetOptions(mcpu, mattr))


def is_ir(source: Source) -> bool:
    """A MIR file and a dump of llc's hold IR too, but they are read for their machine code."""
    if _MACHINE_CODE.search(source.text):
        return False
    return source.name.endswith((".ll", ".llir")) or bool(_IR.search(source.text))


def read_ir_module(source: Source, options: TargetOptions) -> ir.Module:
    """A processor is assumed only when something comes to depend on it."""
    stated = options.stated_in(source.text)
    if blocks := [each for each in _FENCED.finditer(source.text) if _IR.search(each[1])]:
        above = source.text.count("\n", 0, blocks[0].start(1))
        source = Source(source.name, "\n" * above + blocks[0][1])
    module = read_ir(Source(source.name, source.text.replace("\xa0", " ")))
    if not (stated.triple or module.triple or "amd").startswith("amd"):
        cause = f"this IR is for {stated.triple or module.triple}, not for an AMD GPU"
        hint = "compile its source again, with --target=amdgcn-amd-amdhsa"
        raise TargetError(cause, source.find(r"target triple"), hint)

    def subtarget_for(signature: ir.Signature) -> Subtarget:
        if stated.mcpu or "target-cpu" in signature.attributes:
            return stated.subtarget_for(signature, module.triple)
        guess = replace(stated, mcpu=stated.suggested or "gfx900")
        found = guess.subtarget_for(signature, module.triple)
        if (assumption := assumed_target(found)) not in module.assumptions:
            module.assumptions.append(assumption)
            warn_assumed(f"{source.name}: {assumption}")
        return found

    if stated.mcpu:
        subtarget_for(ir.Signature(""))  # An unknown processor is refused at once.
    module.subtarget_for = subtarget_for
    return module


def read_module(source: Source, options: TargetOptions, *, as_assembly: bool = False) -> Module:
    if not source.text.strip():
        hint = "if a compiler wrote it, look at its messages"
        raise ParseError(f"{source.name} is empty", hint=hint)
    module = _read_clean_or_pasted(source, options, as_assembly)
    for assumption in module.assumptions:
        warn_assumed(f"{source.name}: {assumption}")
    return module


def _read_clean_or_pasted(source: Source, options: TargetOptions, as_assembly: bool) -> Module:
    """Text that reads as it stands is never tidied."""
    from . import pastes  # `amdgpu-lab llc` starts faster without it.

    if not pastes.has_fences(source.text):
        with suppress(ParseError):
            module = _read(source, options, as_assembly)
            if module.ir.text or any(block.first for each in module for block in each.blocks):
                return module
    paste = pastes.tidied(source)
    found = paste.source()
    if not found.text.strip():
        raise ParseError(f"{source.name} holds no MIR or assembly")
    if _IR_INSTRUCTION.match(found.text.lstrip()):
        hint = "put it in a function, as in: define i32 @f(i32 %x) { ... }"
        cause = "this is LLVM IR outside a function, where nothing gives its inputs their types"
        raise ParseError(cause, found.find(r"\S"), hint)
    module = _read(found, replace(options, suggested=paste.processor), as_assembly)
    module.assumptions[:0] = paste.notes()
    return module


def _read(source: Source, options: TargetOptions, as_assembly: bool) -> Module:
    from .asm import is_assembly, read_assembly

    try:
        if as_assembly or is_assembly(source.text):
            return read_assembly(source, options)
        return read_mir(source, options.completed_from(source.text))
    except TargetError as error:
        named = re.search("processor '(.+)'", error.cause)
        if not named or named[1] == options.mcpu:
            raise
        place = source.find(rf"{re.escape(named[1])}|{SUBARCH.pattern}|\.hsa_code_object_isa")
        is_own = '"target-cpu"' in source.text  # Which would win over mcpu.
        hint = error.hint if is_own else f"{error.hint} (or give mcpu)"
        raise TargetError(error.cause, error.location or place, hint) from None


def make_source(name: str, text: str) -> Source:
    """The text as the readers take it: no byte-order mark, colours or trailing spaces."""
    if len(text) > MAX_FILE_BYTES:
        hint = "cut it down to one function, with llvm-extract or llc's -filter-print-funcs"
        raise ParseError(f"{name} is larger than {MAX_FILE_BYTES >> 20} MiB", hint=hint)
    lines = io.StringIO(_COLOUR.sub("", text.lstrip("\ufeff")), newline=None)
    return Source(name, "\n".join(line.rstrip() for line in lines))
