"""Takes OpenCL C, HIP or LLVM IR through the real compiler."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import CompilerError, expect, warn_assumed
from ..ir.read import read_declarations
from ..loading import file_as_text, parse_machine_code
from ..mir import Function, Module, only_function
from ..mir.choose_target import TargetOptions, assumed_target
from ..programs import REFERENCE_VERSION
from ..target import subtarget
from ..target.naming import plain_triple
from .header import BUILTINS, cast_definitions
from .hip import hip_to_ir
from .mir_input import file_for_llc, run_older
from .stages import stage_flags
from .toolchain import Toolchain, find_toolchain, run

SourceLike = str | os.PathLike[str]
Flags = str | Sequence[str]
TRIPLE = "amdgcn-amd-amdhsa"
# One word, or one line that ends in a suffix and has nothing that a function needs.
_FILE_NAME = re.compile(r"[^\s{;#]+|[^\n{]+\.\w{1,6}")
_HIP_KERNEL = r"^[^/\n]*\b__global__\b"
_OPENCL = "-x", "cl", "-cl-std=CL2.0", "-cl-no-stdinc", "-cl-uniform-work-group-size"
_AS_IR = "-fno-discard-value-names", "-S", "-emit-llvm", "-o", "-"
_IR_FUNCTION = re.compile(r"^\s*(define|declare)\b[^;(]*(\(\d+\)[^;(]*)*@", re.M)
# clang gives each kernel a twin that other kernels may call. Made internal, it is optimised away.
_TWIN = re.compile(r"^define (?:\w+ )*?(?=void @__clang_ocl_kern_imp_)", re.M)


@dataclass(frozen=True)
class Program:
    """LLVM IR that is ready for the back end, with the compiler and the target to use."""

    name: str
    ir: str
    mcpu: str
    mattr: str
    toolchain: Toolchain

    def back_end(self, flags: Sequence[str]) -> subprocess.CompletedProcess[str]:
        """Run llc with these flags. Where there is no llc, clang does its job."""
        stated = re.search(r'^target triple = "(.*)"', self.ir, re.M)
        triple = stated[1] if stated else TRIPLE
        if self.toolchain.llc:
            target = [f"-mtriple={triple}", f"-mcpu={self.mcpu}", f"-mattr={self.mattr}"]
            return run([*self.toolchain.llc, *target, *flags, "-o", "-"], self.ir, self.name)
        levels = [flag for flag in flags if re.fullmatch(r"-O\d", flag)]
        options = [word for flag in flags if flag not in levels for word in ("-mllvm", flag)]
        command = [*self.toolchain.clang, *_clang_target(self.mcpu, self.mattr, triple), "-w"]
        command += ["-x", "ir", "-O2", *levels, "-Xclang", "-disable-llvm-passes", *options]
        return run([*command, "-S", "-o", "-", "-"], self.ir, self.name)

    def text_at(self, stage: str, flags: Sequence[str] = ()) -> str:
        """MIR, or assembly for the stage "asm"."""
        return self.back_end([*stage_flags(stage), *flags]).stdout

    def module_at(self, stage: str, flags: Sequence[str] = ()) -> Module:
        text, name = self.text_at(stage, flags), f"<{self.name.strip('<>')}, {stage}>"
        return parse_machine_code(text, mcpu=self.mcpu, mattr=self.mattr or None, name=name)


def _clang_target(mcpu: str, mattr: str, triple: str = TRIPLE) -> list[str]:
    flags = ["-target", triple, f"-mcpu={mcpu}", "-nogpulib"]
    for feature in filter(None, mattr.split(",")):
        is_wave64 = feature == "+wavefrontsize64"
        flags += (
            ["-mwavefrontsize64"]
            if is_wave64
            else ["-Xclang", "-target-feature", "-Xclang", feature]
        )
    return flags


def prepare(
    source: SourceLike,
    *,
    mcpu: str | None = None,
    mattr: str = "",
    clang_flags: Flags = (),
    llvm: str | int | None = None,
) -> Program:
    """The front half of `compile`: read the source, and turn OpenCL C or HIP into IR."""
    name, text, folder = _read_source(source)
    is_ir = _IR_FUNCTION.search(text) is not None
    given = TargetOptions.given(mcpu or None, mattr)
    target = given.stated_in(text)
    own = re.search(r'"target-cpu"="([\w-]+)"', text)
    stated = given.mcpu or (own[1] if own else target.mcpu)
    mcpu, mattr = subtarget(stated or target.suggested or "gfx900").cpu, target.mattr or ""
    toolchain = find_toolchain(llvm)
    if not stated:
        warn_assumed(f"{name}: {assumed_target(subtarget(mcpu, mattr))}")
    elif own and own[1] != mcpu:
        warn_assumed(f'{name}: llc keeps to a function\'s own "target-cpu", {own[1]}, over {mcpu}')
    if is_ir:
        return Program(name, _with_triple(text, target.triple or ""), mcpu, mattr, toolchain)
    clang = [*toolchain.opencl_compiler(), *_clang_target(mcpu, mattr)]
    flags = [f"-I{folder}", *flag_list(clang_flags, "clang_flags")]
    if name.endswith((".hip", ".cu")) or re.search(_HIP_KERNEL, text, re.M):
        ir = hip_to_ir(text, name, toolchain.clang, subtarget(mcpu, mattr), _front_end_flags(flags))
    else:
        builtins = ["-include", str(BUILTINS), *cast_definitions(text)]
        ir = run([*clang, *_OPENCL, *builtins, *_front_end_flags(flags), "-"], text, name).stdout
    return Program(name, _optimised(ir, name, clang, flags), mcpu, mattr, toolchain)


def flag_list(flags: Flags, argument: str) -> list[str]:
    """One string is split as a shell would split it."""
    try:
        found = shlex.split(flags) if isinstance(flags, str) else list(flags)
    except ValueError as error:
        raise CompilerError(f"cannot split {argument} into flags: {error}") from None
    for flag in found:
        expect(flag, str, f"a string for each of {argument}")
    return found


def _read_source(source: SourceLike) -> tuple[str, str, Path]:
    """Its name, its text, and the folder in which its includes are."""
    if isinstance(source, str) and not _FILE_NAME.fullmatch(source):
        return "<source>", source.lstrip("\ufeff"), Path()
    expect(source, str | os.PathLike, "source code, or the path of a file")
    path = Path(source)
    if path.suffix.lower() in (".mir", ".s", ".amdgcn", ".hsaco", ".co", ".o"):
        raise CompilerError(f"{path.name} is already machine code", hint="read it with lab.load")
    return path.name, file_as_text(source), path.parent


def _with_triple(ir: str, of_run_line: str) -> str:
    """The triple as LLVM 22 spells it. HSA, the default, has no shaders."""
    module = read_declarations(ir)
    if module.triple:
        return ir.replace(f'"{module.triple}"', f'"{plain_triple(module.triple)}"')
    defined = (each for each in module.signatures.values() if each.is_definition)
    if any(each.is_shader or each.convention.startswith("amdgpu_gfx") for each in defined):
        is_usable = of_run_line and "amdhsa" not in of_run_line
        triple = plain_triple(of_run_line) if is_usable else "amdgcn-amd-amdpal"
        separator = " " if ir.startswith((";", "\n")) else "\n"  # Move no line without need.
        return f'target triple = "{triple}"{separator}{ir}'
    return ir


def _front_end_flags(flags: list[str]) -> list[str]:
    if any(flag.startswith("-g") and flag != "-g0" for flag in flags):
        flags = [*flags, "-gembed-source"]  # clang reads it from a pipe, so there is no file.
    return ["-O2", *flags, "-Xclang", "-disable-llvm-passes", *_AS_IR]


def _optimised(ir: str, name: str, clang: list[str], flags: list[str]) -> str:
    levels = [flag for flag in flags if flag.startswith("-O")]
    command = [*clang, "-x", "ir", "-O2", *levels, *_AS_IR, "-"]
    ir = run(command, _TWIN.sub("define internal ", ir), name).stdout
    return re.sub(r"__clang_ocl_kern_imp_(?=\w+\.exit)", "", ir)  # It left its name on a block.


def compile(
    source: SourceLike,
    stage: str = "asm",
    *,
    mcpu: str | None = None,
    mattr: str = "",
    clang_flags: Flags = (),
    llc_flags: Flags = (),
    llvm: str | int | None = None,
) -> Module:
    """Compile OpenCL C, HIP or LLVM IR, given as text or as a file, with the installed LLVM.

    `stage` is where to stop: "isel", "ssa", "pre-ra", "post-ra", "framed", "asm", "before-PASS" or
    "after-PASS". With "-O0" after it, the back end does not optimise. `mcpu` defaults to what the
    source says, or else to gfx900 with a warning. `llvm` chooses among installed releases, by
    number or by folder.
    """
    stage_flags(stage)
    program = prepare(source, mcpu=mcpu, mattr=mattr, clang_flags=clang_flags, llvm=llvm)
    module = program.module_at(stage, flag_list(llc_flags, "llc_flags"))
    if not len(module):
        hint = "start one with `kernel void` or `__global__ void`; what is static, inline or a "
        hint += "template is dropped unless it is used"
        raise CompilerError(f"{program.name} defines no function", hint=hint)
    declared = read_declarations(program.ir).signatures
    for function in module:
        function.number_lines(f"<{function.name}, {stage}>")
        if function.language == "asm" and function.name in declared:  # Metadata may not say.
            function.signature.type_names = declared[function.name].type_names
    return module


def llc_pass(code: Function | Module, name: str, *, llvm: str | int | None = None) -> Function:
    """What the installed llc's own pass makes of a function, to compare with `run_pass`."""
    function = only_function(code)
    expect(name, str, "the name of one pass")
    toolchain, target = find_toolchain(llvm), function.subtarget
    command = [*toolchain.need("llc", "running a pass on MIR"), "-x=mir", f"-run-pass={name}"]
    command += [f"-mtriple={target.triple}", f"-mcpu={target.cpu}", f"-mattr={target.mattr}"]

    def llc(text: str) -> str:
        return run([*command, "-o", "-"], text, function.name).stdout

    if toolchain.version < REFERENCE_VERSION:
        output = run_older(llc, function, toolchain.version)
    else:
        output = llc(file_for_llc(function))
    after = parse_machine_code(output, mcpu=target.cpu, mattr=target.mattr)[function.name]
    after.number_lines(f"<{function.name} after llc's {name}>")
    return after
