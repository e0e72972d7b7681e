"""A block's live-in list as it was written. llc keeps a register that is listed twice."""

from __future__ import annotations

from ..target import PhysReg


class WrittenLiveIns(dict[PhysReg, int]):
    """The live-ins by register, which also remember the entries that they were read from.

    A pass that gives the block a new dict drops the repeats, as LLVM's `sortUniqueLiveIns` does.
    """

    def __init__(self, entries: list[tuple[PhysReg, int]]) -> None:
        super().__init__(_merged(entries))
        self.entries = entries


def _merged(entries: list[tuple[PhysReg, int]]) -> dict[PhysReg, int]:
    merged: dict[PhysReg, int] = {}
    for register, lanes in entries:
        merged[register] = merged.get(register, 0) | lanes
    return merged


def live_in_entries(live_ins: dict[PhysReg, int]) -> list[tuple[PhysReg, int]]:
    """What to print: the written entries that still hold, then those added since."""
    written = live_ins.entries if isinstance(live_ins, WrittenLiveIns) else []
    kept = {reg for reg, lanes in _merged(written).items() if live_ins.get(reg) == lanes}
    added = [(register, lanes) for register, lanes in live_ins.items() if register not in kept]
    return [entry for entry in written if entry[0] in kept] + added
