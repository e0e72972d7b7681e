"""Live intervals: for each register, the stretches of the program in which it holds a value."""

from .compute import LiveIntervals
from .interference import Matrix, Probe
from .ranges import UNSPILLABLE, LiveInterval, LiveRange, SubRange, Value
from .slots import Slot, SlotIndexes

__all__ = [
    "UNSPILLABLE",
    "LiveInterval",
    "LiveIntervals",
    "LiveRange",
    "Matrix",
    "Probe",
    "Slot",
    "SlotIndexes",
    "SubRange",
    "Value",
]
