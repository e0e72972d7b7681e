"""The `amdgpu-lab` command. Each subcommand is a module here with `main(arguments) -> int`."""

from __future__ import annotations

import argparse
import contextlib
import importlib
import io
import sys
import warnings

from ..errors import LabError

COMMANDS = {
    "start": "copy the course into a folder and open it in JupyterLab",
    "llc": "run passes on MIR, with llc's flags",
    "run": "run a kernel or one wave in the simulator",
    "estimate": "say how long a launch would take on a GPU, by a model",
    "pressure": "list the register pressure at each instruction",
    "spills": "list the spill slots",
    "explain": "say why a pass decides as it does, or why a function needs its registers",
    "compare": "set two builds side by side, and hold the second to limits",
    "uniformity": "list the divergent values of LLVM IR, and say why each is",
    "validate": "check the code that llc makes of LLVM IR against that IR",
    "bisect": "find the pass of the installed llc that changes a kernel's result",
    "assignment": "begin a homework assignment, as a copy of the worked one",
    "handout": "make the students' copy of an assignment",
    "grade": "run a folder of submitted notebooks, and write their marks and feedback",
    "doctor": "say what is installed, and what each missing part would give",
}


class _Version(argparse.Action):
    """Looking the version up takes time that the other commands should not pay."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from .doctor import own_version

        print(f"amdgpu-lab {own_version()}")
        parser.exit()


def _prepare_streams() -> None:
    """Windows gives pipes and older consoles a code page, such as cp1252, that lacks most signs."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if isinstance(sys.stdin, io.TextIOWrapper):
        with contextlib.suppress(io.UnsupportedOperation):  # A caller has read from it already.
            sys.stdin.reconfigure(encoding="utf-8-sig", errors=sys.stdin.errors)


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"amdgpu-lab: warning: {message}", file=sys.stderr)


def main(argv: list[str] | None = None) -> int:
    _prepare_streams()
    parser = argparse.ArgumentParser(
        prog="amdgpu-lab",
        description="Learn the LLVM AMDGPU back end, with no GPU.",
        epilog="commands:\n" + "\n".join(f"  {n:<12}{text}" for n, text in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="see amdgpu-lab COMMAND -h")
    options = parser.parse_args(argv)
    command = importlib.import_module(f"{__name__}.{options.command}")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            return int(command.main(options.arguments))
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        return 141
    except (LabError, OSError) as error:
        print(f"amdgpu-lab: error: {error}", file=sys.stderr)
        return int(getattr(command, "FAILURE", 1))
    except KeyboardInterrupt:
        return 130
