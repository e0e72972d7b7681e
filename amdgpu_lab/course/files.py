"""Where the course's own files are."""

from __future__ import annotations

from pathlib import Path
from typing import Literal


def course_folder(name: Literal["data", "notebooks"]) -> Path:
    """`data/` or `notebooks/`: inside this package in a wheel, beside the package in a checkout."""
    here = Path(__file__).resolve().parent
    return here / name if (here / name).is_dir() else here.parents[1] / name
