"""Copy the course into a folder and open it in JupyterLab. A file you have changed is kept."""

from __future__ import annotations

import argparse
import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
from nbformat.sign import NotebookNotary

from ..course.files import course_folder

_FIRST_PAGE = "00_index.ipynb"


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("amdgpu-lab start", description=__doc__)
    parser.add_argument(
        "folder",
        nargs="?",
        default="my-course",
        type=Path,
        metavar="DIR",
        help="default: my-course",
    )
    parser.add_argument("--copy-only", action="store_true", help="do not open JupyterLab")
    options = parser.parse_args(arguments)
    kept = copy_course(options.folder)
    print(f"The course is in {options.folder.resolve()}")
    for path in kept:
        print(f"Kept your {path}; delete it to get the original back.")
    if options.copy_only:
        return 0
    trust_lessons()
    command = [sys.executable, "-m", "jupyterlab", _FIRST_PAGE]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")  # As in a container, where there is no other user.
    # Ctrl-C reaches JupyterLab too, which asks before it stops.
    with subprocess.Popen(command, cwd=options.folder) as server:
        while server.returncode is None:
            with contextlib.suppress(KeyboardInterrupt):
                server.wait()
    return server.returncode


def copy_course(folder: Path) -> list[Path]:
    """Copy the files that are not there yet. Returns those that are there and differ."""
    kept = []
    for source, prefix in ((course_folder("notebooks"), ""), (course_folder("data"), "data")):
        for original in sorted(source.rglob("*")):
            name = Path(prefix, original.relative_to(source))
            if original.is_dir() or any(part.startswith((".", "__")) for part in name.parts):
                continue
            copy = folder / name
            if not (copy.exists() or copy.is_symlink()):
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(original, copy)
            elif not copy.is_file() or copy.read_bytes() != original.read_bytes():
                kept.append(name)
    return kept


def trust_lessons() -> None:
    """Jupyter strips the styles from stored output unless it trusts the notebook.

    Trust goes by content, so this covers the lessons as shipped and nothing else.
    """
    notary = NotebookNotary()
    for path in course_folder("notebooks").glob("*.ipynb"):
        notary.sign(nbformat.read(path, as_version=4))
