"""The cell magics %%opencl, %%llvm, %%mir and %%amdgcn. Importing amdgpu_lab registers them."""

from __future__ import annotations

import argparse
import shlex
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn

from .errors import LabError

if TYPE_CHECKING:
    from .mir import Function, Module

_COMPILED = {"opencl": "Compile the cell as OpenCL C.", "llvm": "Compile the cell as LLVM IR."}
_READ = {"mir": "Read the cell as MIR.", "amdgcn": "Read the cell as AMDGPU assembly."}


class _Arguments(argparse.ArgumentParser):
    def __init__(self, magic: str) -> None:
        description = (_COMPILED | _READ)[magic]
        super().__init__(f"%%{magic}", description=description, add_help=False)
        self.add_argument("variable", nargs="?", help="where to keep the function")
        self.add_argument("--mcpu", help="the processor, such as gfx1100")
        self.add_argument("--mattr", default="", help="features, such as +wavefrontsize64")
        self.add_argument("--function", help="which function, if the cell has several kernels")
        self.add_argument("-q", "--quiet", action="store_true", help="do not show the code")
        if magic in _COMPILED:
            self.add_argument("--stage", default="asm", help="where to stop, such as isel")
        if magic == "opencl":
            self.add_argument("-D", action="append", default=[], metavar="NAME=VALUE")

    def error(self, message: str) -> NoReturn:
        raise LabError(message, hint=" ".join(self.format_usage().split()))

    def read(self, line: str) -> argparse.Namespace:
        try:
            options = self.parse_args(shlex.split(line, comments=True))
        except ValueError as error:
            self.error(str(error))
        if options.variable and not options.variable.isidentifier():
            self.error(f"'{options.variable}' cannot be the name of a variable")
        return options


def register_magics(shell: Any) -> None:
    """`shell` is the running IPython."""
    for magic in (*_COMPILED, *_READ):
        run = partial(_run, shell, magic)
        run.__doc__ = _Arguments(magic).format_help()
        shell.register_magic_function(run, "cell", magic)


def _run(shell: Any, magic: str, line: str, cell: str) -> Function | Module | None:
    options = _Arguments(magic).read(line)
    module = _compile(cell, options) if magic in _COMPILED else _read(magic, cell, options)
    kernels = [function for function in module if function.is_entry] or module.functions
    result: Function | Module = kernels[0] if len(kernels) == 1 else module
    if options.function:
        result = module[options.function]
    if options.variable:
        shell.user_ns[options.variable] = result
    return None if options.quiet else result


def _compile(cell: str, options: argparse.Namespace) -> Module:
    """A cell that is one of the course's examples, word for word, needs no compiler."""
    from .course.examples import shipped_output
    from .llvm import compile

    flags = [f"-D{definition}" for definition in getattr(options, "D", [])]
    if not flags and not options.mattr:
        if shipped := shipped_output(cell, options.stage, options.mcpu or "gfx900"):
            return shipped
    return compile(cell, options.stage, mcpu=options.mcpu, mattr=options.mattr, clang_flags=flags)


def _read(magic: str, cell: str, options: argparse.Namespace) -> Module:
    from .loading import make_source, read_module
    from .mir.choose_target import TargetOptions

    target = TargetOptions.given(options.mcpu, options.mattr or None)
    return read_module(make_source("<cell>", cell), target, as_assembly=magic == "amdgcn")
