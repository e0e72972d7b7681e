"""`amdgpu-lab grade`: marks a folder of submitted notebooks into a CSV file."""

from __future__ import annotations

import argparse
from pathlib import Path

from tqdm import tqdm

from ..course.grading import grade, write_csv
from ..errors import LabError


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="amdgpu-lab grade",
        description="Run each notebook under FOLDER and record how its exercises did.",
        epilog="This runs the students' code as you, with no sandbox.",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("-o", "--output", type=Path, default="grades.csv", help="(grades.csv)")
    parser.add_argument("--seconds", type=float, default=120, help="the limit for each (120)")
    options = parser.parse_args(arguments)
    found = sorted(options.folder.rglob("*.ipynb"))
    paths = [path for path in found if ".ipynb_checkpoints" not in path.parts]
    if not paths:
        raise LabError(f"there are no notebooks under {options.folder}")
    options.output.touch()  # Fail now, not after the whole class has run.
    submissions = [
        grade(path, path.relative_to(options.folder).as_posix(), options.seconds)
        for path in tqdm(paths, unit="notebook", disable=None)
    ]
    with options.output.open("w", newline="", encoding="utf-8") as file:
        write_csv(submissions, file)
    print(f"Wrote {options.output}")
    return 0
