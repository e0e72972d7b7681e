"""What the commands that take LLVM IR share: the file, and llc's flags for the target."""

from __future__ import annotations

import argparse
import sys

from ..errors import ParseError
from ..ir import Function, Module
from ..loading import file_as_text, is_ir, make_source, read_ir_module
from ..mir.choose_target import TargetOptions


def make_parser(command: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        f"amdgpu-lab {command}",
        description=description,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("file", metavar="FILE", help="LLVM IR, or - for standard input")
    parser.add_argument("-f", "--function", metavar="NAME", help="just this function")
    parser.add_argument("-mtriple", "--mtriple", help="as for llc")
    parser.add_argument("-mcpu", "--mcpu", help="the processor, if the file does not say")
    parser.add_argument("-mattr", "--mattr", action="append", help="such as +wavefrontsize64")
    parser.add_argument("--json", action="store_true", help="print JSON, for scripts")
    return parser


def target_options(options: argparse.Namespace) -> TargetOptions:
    return TargetOptions.given(options.mcpu, ",".join(options.mattr or ()) or None, options.mtriple)


def read_module(options: argparse.Namespace) -> Module:
    if options.file == "-":
        source = make_source("<stdin>", sys.stdin.read())
    else:
        source = make_source(options.file, file_as_text(options.file))
    if not is_ir(source):
        hint = "clang writes it with -S -emit-llvm"
        raise ParseError(f"{source.name} is not LLVM IR", hint=hint)
    return read_ir_module(source, target_options(options))


def chosen_functions(options: argparse.Namespace) -> list[Function]:
    module = read_module(options)
    return [module[options.function]] if options.function else module.functions
