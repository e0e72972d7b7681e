"""Grades submitted notebooks by running them. This runs the students' code, with no sandbox."""

from __future__ import annotations

import csv
import math
import re
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError

from .marking import all_exercises

_MARK = re.compile(r"(\w+\.\w+): (right|wrong|unanswered)\. ")


@dataclass
class Submission:
    """How one notebook's run ended, and the last outcome of each exercise that it checked."""

    name: str
    run: str = "finished"
    outcomes: dict[str, str] = field(default_factory=dict)


def grade(path: Path, name: str, seconds: float) -> Submission:
    """Run a notebook in an empty folder for at most `seconds`. Its stored outputs do not count."""
    try:
        cells = nbformat.read(path, as_version=4).cells
        code = [nbformat.v4.new_code_cell(c.source) for c in cells if c.cell_type == "code"]
    except (ValueError, AttributeError, KeyError, TypeError, nbformat.ValidationError):
        return Submission(name, "not a notebook")
    notebook, submission = nbformat.v4.new_notebook(cells=code), Submission(name)
    deadline: list[float] = []

    def time_left(_: object) -> int:
        deadline[:] = deadline or [time.monotonic() + seconds]  # From the first cell.
        if (left := deadline[0] - time.monotonic()) <= 0:
            raise CellTimeoutError
        return math.ceil(left)

    with TemporaryDirectory() as folder:
        client = NotebookClient(
            notebook, allow_errors=True, timeout_func=time_left, shutdown_kernel="immediate"
        )
        try:
            client.execute(cwd=folder)
        except CellTimeoutError:
            submission.run = "out of time"
        except DeadKernelError:
            submission.run = "crashed"
    for output in (output for cell in notebook.cells for output in cell.outputs):
        if output.output_type == "error" and submission.run == "finished":
            submission.run = "finished with errors"
        mark = _MARK.match(output.get("data", {}).get("text/plain", ""))
        if mark and mark[1] in all_exercises():
            submission.outcomes[mark[1]] = mark[2]
    return submission


def write_csv(submissions: Iterable[Submission], file: TextIO) -> None:
    """A row per notebook, and a column per exercise of each lesson that was handed in."""
    submissions = list(submissions)
    lessons = {name.partition(".")[0] for each in submissions for name in each.outcomes}
    exercises = [name for name in all_exercises() if name.partition(".")[0] in lessons]
    writer = csv.writer(file)
    writer.writerow(["notebook", "run", "right", *exercises])
    for each in submissions:
        outcomes = [each.outcomes.get(name, "") for name in exercises]
        writer.writerow([_as_text(each.name), each.run, outcomes.count("right"), *outcomes])


def _as_text(cell: str) -> str:
    """A spreadsheet would run a file name such as `=1+1.ipynb` as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
