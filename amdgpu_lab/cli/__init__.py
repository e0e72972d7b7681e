"""The `amdgpu-lab` command. Each subcommand is a module here with `main(arguments) -> int`."""

from __future__ import annotations

import argparse
import importlib
import sys

from ..errors import LabError

COMMANDS = {
    "start": "copy the course into a folder and open it in JupyterLab",
    "llc": "run passes on MIR, with llc's flags",
    "run": "run a kernel or one wave in the simulator",
    "pressure": "list the register pressure at each instruction",
    "spills": "list the spill slots",
    "explain": "say why a pass decides as it does, or why a function needs its registers",
    "bisect": "find the pass of the installed llc that changes a kernel's result",
    "grade": "run a folder of submitted notebooks and write their marks to a CSV file",
}


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="amdgpu-lab",
        description="Learn the LLVM AMDGPU back end, with no GPU.",
        epilog="commands:\n" + "\n".join(f"  {n:<10}{text}" for n, text in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="see amdgpu-lab COMMAND -h")
    options = parser.parse_args(argv)
    command = importlib.import_module(f"{__name__}.{options.command}")
    try:
        return int(command.main(options.arguments))
    except (LabError, OSError) as error:
        print(f"amdgpu-lab: error: {error}", file=sys.stderr)
        return int(getattr(command, "FAILURE", 1))
