"""Lazy access to the tables that tools/tables/generate.py reads out of LLVM 22."""

import gzip
import json
from functools import cache
from pathlib import Path
from typing import Any


@cache
def table(name: str) -> Any:
    path = Path(__file__).parent / "tables" / f"{name}.json.gz"
    return json.loads(gzip.decompress(path.read_bytes()))
