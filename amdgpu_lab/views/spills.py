"""Spill slots as a table."""

from __future__ import annotations

import re

import pandas as pd

from ..analysis import spills
from ..mir import Instruction
from .arguments import Code, as_function
from .table import make_table

_COLUMNS = "slot", "bytes", "holds", "place", "stores", "reloads", "store_lines", "reload_lines"


def spill_slots(code: Code) -> pd.DataFrame:
    """One row per spill slot: what it holds, where it is, and what stores to it and reloads it.

    `bytes` is per lane for vector registers and per wave for scalar ones. `stores` and `reloads`
    count instructions in the code, not the times that they run.
    """
    function = as_function(code)
    spell = _as_assembly if function.language == "asm" else str
    rows = [
        (
            *(spell(slot.name), slot.size, spell(", ".join(slot.holds)), spell(slot.place)),
            *(len(slot.stores), len(slot.reloads), _lines(slot.stores), _lines(slot.reloads)),
        )
        for slot in spills.spill_slots(function)
    ]
    frame = pd.DataFrame(rows, columns=_COLUMNS)
    languages = dict.fromkeys(("slot", "holds"), function.language)
    return make_table(f"Spill slots of {function.name}", frame, languages)


def _as_assembly(text: str) -> str:
    """`$vgpr8` as `v8`, and `$vgpr0_vgpr1` as `v[0:1]`."""
    text = re.sub(r"\$([sva])gpr(\d+)(?:_[sva]gpr(\d+))+", r"\1[\2:\3]", text)
    return re.sub(r"\$([sva])gpr", r"\1", text).replace("$", "")


def _lines(instructions: list[Instruction]) -> list[int]:
    return [instruction.line for instruction in instructions]
