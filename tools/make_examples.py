"""Remakes llc's output in data/ from the examples' manifests. Needs LLVM 22.

Usage: python tools/make_examples.py [NAME...]
"""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from amdgpu_lab.course.examples import AS_WRITTEN, Example, catalogue
from amdgpu_lab.llvm import prepare, stage_flags


def outputs(example: Example) -> Iterator[tuple[Path, str]]:
    """Each file that llc makes for an example, with the text that it should hold."""
    for mcpu in example.mcpu:
        source, ir, front_end = example.source, None, ""
        if source.endswith(".cl"):
            ir = prepare(example.folder / source, mcpu=mcpu, llvm=22).ir
            source, front_end = "-", f"amdgpu_lab.llvm.prepare('{source}', mcpu='{mcpu}').ir | "
        for stage in example.stages:
            if stage != AS_WRITTEN:
                target = ["-mtriple=amdgcn-amd-amdhsa", f"-mcpu={mcpu}"]
                flags = [*target, *example.flags, *stage_flags(stage)]
                command = ["llc-22", *flags, source, "-o", "-"]
                text = subprocess.check_output(command, cwd=example.folder, input=ir, text=True)
                path = example.path(stage, mcpu)
                comment = "#" if path.suffix == ".mir" else ";"
                yield path, f"{comment} Made by: {front_end}{' '.join(command)}\n{text}"


if __name__ == "__main__":
    examples = catalogue()
    for name in sys.argv[1:] or examples:
        for path, text in outputs(examples[name]):
            path.write_text(text, encoding="utf-8")
