"""Run passes on MIR. The flags are llc's, with one dash or two."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from ..loading import make_source, read_text
from ..mir.choose_target import TargetOptions
from ..mir.reader import read_mir
from ..mir.writer import format_module
from ..passes import find_pass
from ..passes.runner import apply


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("amdgpu-lab llc", description=__doc__, allow_abbrev=False)

    def flag(name: str, help: str, **settings: object) -> None:
        parser.add_argument(f"-{name}", f"--{name}", help=help, **settings)  # type: ignore[arg-type]

    parser.add_argument("file", nargs="?", default="-", help="a MIR file, or - for standard input")
    flag("o", "where to write (default: standard output)", default="-", metavar="FILE")
    flag("x", "the input language", choices=["mir"])
    flag("mtriple", "the target triple")
    flag("march", "the architecture", choices=["amdgcn"])
    flag("mcpu", "the processor, such as gfx900")
    flag("mattr", "features, such as +wavefrontsize64", action="append", default=[])
    flag("O0", "use the unoptimised pipeline", action="store_true")
    flag("run-pass", "passes to run, with commas between", action="append", default=[])
    for edge in ("start-before", "start-after", "stop-before", "stop-after"):
        flag(edge, f"{edge.replace('-', ' ')} this pass of the pipeline", metavar="PASS[,N]")
    flag("simplify-mir", "leave out what can be inferred", action="store_true")
    flag("verify-machineinstrs", "verify the code after each pass", action="store_true")
    return parser


def main(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    names = [name for given in options.run_pass for name in given.split(",") if name != "none"]
    passes = [find_pass(name) for name in names]
    if options.file == "-":
        source = make_source("<stdin>", sys.stdin.read())
    else:
        source = make_source(options.file, read_text(options.file))
    mattr = ",".join(options.mattr) or None
    target = TargetOptions(options.mcpu, mattr, options.mtriple or options.march)
    module = read_mir(source, target if target.triple else target.completed_from(source.text))
    for function in module:
        function.renumber()
        shared: dict[str, object] = {}
        for chosen in passes:
            apply(chosen, function, optimize=not options.O0, shared=shared)
    text = format_module(module, module.functions, simplify=options.simplify_mir)
    if options.o == "-":
        sys.stdout.write(text)
    else:
        Path(options.o).write_text(text, encoding="utf-8")
    return 0
