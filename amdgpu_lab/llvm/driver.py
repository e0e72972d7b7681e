"""Takes OpenCL C or LLVM IR through the real compiler."""

from __future__ import annotations

import json
import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import CompilerError
from ..loading import parse, read_text
from ..mir import Function, Module, only_function
from ..target import subtarget
from .header import BUILTINS, cast_definitions
from .stages import stage_flags
from .toolchain import Toolchain, find_toolchain, run

SourceLike = str | os.PathLike[str]
TRIPLE = "amdgcn-amd-amdhsa"
_OPENCL = "-x", "cl", "-cl-std=CL2.0", "-cl-no-stdinc", "-cl-uniform-work-group-size"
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
        return parse(text, mcpu=self.mcpu, mattr=self.mattr or None, name=name)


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
    clang_flags: Sequence[str] = (),
    llvm: str | int | None = None,
) -> Program:
    """The front half of `compile`: read the source, and turn OpenCL C into optimised IR."""
    if isinstance(source, str) and not re.fullmatch(r"[^\n{]+\.(cl|ll)", source):
        name, text, folder = "<source>", source.lstrip("\ufeff"), Path()
    else:
        text, name, folder = read_text(source), Path(source).name, Path(source).parent
    stated = re.search(r'"target-cpu"="([\w-]+)"', text)
    mcpu = subtarget(mcpu or (stated[1] if stated else "gfx900")).cpu
    toolchain = find_toolchain(llvm)
    if not _IR_FUNCTION.search(text):
        clang = [*toolchain.opencl_compiler(), *_clang_target(mcpu, mattr)]
        text = _opencl_to_ir(text, name, clang, [f"-I{folder}", *clang_flags])
    return Program(name, text, mcpu, mattr, toolchain)


def _opencl_to_ir(text: str, name: str, clang: list[str], flags: list[str]) -> str:
    output = ["-S", "-emit-llvm", "-o", "-", "-"]
    builtins = ["-include", str(BUILTINS), *cast_definitions(text)]
    unoptimised = ["-O2", *flags, "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names"]
    ir = run([*clang, *_OPENCL, *builtins, *unoptimised, *output], text, name).stdout
    levels = [flag for flag in flags if flag.startswith("-O")]
    optimise = [*clang, "-x", "ir", "-O2", *levels, "-fno-discard-value-names", *output]
    ir = run(optimise, _TWIN.sub("define internal ", ir), name).stdout
    return re.sub(r"__clang_ocl_kern_imp_(?=\w+\.exit)", "", ir)  # It left its name on a block.


def compile(
    source: SourceLike,
    stage: str = "asm",
    *,
    mcpu: str | None = None,
    mattr: str = "",
    clang_flags: Sequence[str] = (),
    llc_flags: Sequence[str] = (),
    llvm: str | int | None = None,
) -> Module:
    """Compile OpenCL C or LLVM IR, given as text or as a file, with the installed LLVM.

    `stage` is where to stop: "isel", "ssa", "pre-ra", "post-ra", "framed", "asm", "before-PASS" or
    "after-PASS". With "-O0" after it, the back end does not optimise. `mcpu` defaults to gfx900.
    `llvm` chooses among installed releases, by number or by folder.
    """
    stage_flags(stage)
    program = prepare(source, mcpu=mcpu, mattr=mattr, clang_flags=clang_flags, llvm=llvm)
    module = program.module_at(stage, llc_flags)
    if not len(module):
        hint = "start one with `kernel void`; an unused static or inline function is dropped"
        raise CompilerError(f"{program.name} defines no function", hint=hint)
    for function in module:
        function.number_lines(f"<{function.name}, {stage}>")
    return module


def llc_pass(function: Function | Module, name: str, *, llvm: str | int | None = None) -> Function:
    """What the installed llc's own pass makes of a function, to compare with `run_pass`."""
    function = only_function(function)
    llc = find_toolchain(llvm).need("llc", "running a pass on MIR")
    target = function.subtarget
    flags = [f"-mtriple={target.triple}", f"-mcpu={target.cpu}", f"-mattr={target.mattr}"]
    # llc prints some implicit wave32 operands as $vcc_lo, but reads them only as $vcc.
    text = re.sub(r"(implicit[\w -]* \$vcc)_lo", r"\1", function.to_mir())
    for other in function.module.ir.functions.values():
        if other.is_definition and other.name != function.name:  # llc would crash on no body.
            text += f"---\nname: {json.dumps(other.name)}\nbody: |\n  bb.0:\n...\n"
    done = run([*llc, "-x=mir", *flags, f"-run-pass={name}", "-o", "-"], text, function.name)
    after = parse(done.stdout, mcpu=target.cpu, mattr=target.mattr)[function.name]
    after.number_lines(f"<{function.name} after llc's {name}>")
    return after
