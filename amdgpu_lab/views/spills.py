"""Spill slots as a table."""

from __future__ import annotations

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
    rows = [
        (
            *(slot.name, slot.size, ", ".join(slot.holds), slot.place),
            *(len(slot.stores), len(slot.reloads), _lines(slot.stores), _lines(slot.reloads)),
        )
        for slot in spills.spill_slots(function)
    ]
    frame = pd.DataFrame(rows, columns=_COLUMNS)
    languages = dict.fromkeys(("slot", "holds"), function.language)
    return make_table(f"Spill slots of {function.name}", frame, languages)


def _lines(instructions: list[Instruction]) -> list[int]:
    return [instruction.line for instruction in instructions]
