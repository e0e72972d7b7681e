"""Remakes llc's output in data/ from the examples' manifests. Needs LLVM 22.

Usage: python tools/make_examples.py [NAME...]
"""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from amdgpu_lab.course.examples import AS_WRITTEN, Example, catalogue

STAGES = {
    "isel": ["-stop-after=amdgpu-isel"],
    "ssa": ["-stop-before=phi-node-elimination"],
    "pre-ra": ["-stop-before=greedy,0"],
    "post-ra": ["-stop-after=virtregrewriter,2"],
    "framed": ["-stop-after=prologepilog"],
    "asm": [],
    "pre-ra-O0": ["-O0", "-stop-before=regallocfast,0"],
    "post-ra-O0": ["-O0", "-stop-after=regallocfast,2"],
}


def stage_flags(stage: str) -> list[str]:
    if stage in STAGES:
        return STAGES[stage]
    if stage.endswith("-O0"):
        return ["-O0", *stage_flags(stage.removesuffix("-O0"))]
    side, _, pass_name = stage.partition("-")
    name, _, instance = pass_name.partition(".")
    return [f"-stop-{side}={name},{instance or 0}"]


def outputs(example: Example) -> Iterator[tuple[Path, str]]:
    """Each file that llc makes for an example, with the text that it should hold."""
    for mcpu in example.mcpu:
        for stage in example.stages:
            if stage != AS_WRITTEN:
                target = ["-mtriple=amdgcn-amd-amdhsa", f"-mcpu={mcpu}"]
                flags = [*target, *example.flags, *stage_flags(stage)]
                command = ["llc-22", *flags, example.source, "-o", "-"]
                text = subprocess.check_output(command, cwd=example.folder, text=True)
                path = example.path(stage, mcpu)
                comment = "#" if path.suffix == ".mir" else ";"
                yield path, f"{comment} Made by: {' '.join(command)}\n{text}"


if __name__ == "__main__":
    examples = catalogue()
    for name in sys.argv[1:] or examples:
        for path, text in outputs(examples[name]):
            path.write_text(text, encoding="utf-8")
