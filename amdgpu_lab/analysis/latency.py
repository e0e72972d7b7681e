"""An instruction's latency in LLVM's scheduling model.

In LLVM: SISchedule.td, and TargetSchedModel::computeInstrLatency.
"""

from __future__ import annotations

from ..mir import Instruction
from ..target import Subtarget
from ..target.schedule import Timing, timings

_EIGHT_BIT_FORMATS = 0, 1  # In the cbsz and blgp fields of an F8F6F4 instruction.


def timing_of(instruction: Instruction, cpu: str) -> Timing:
    name = instruction.name
    if cpu == "gfx950" and "F8F6F4" in name:
        is_wide = any(instruction.imm(field) in _EIGHT_BIT_FORMATS for field in ("cbsz", "blgp"))
        passes = (8 if "32X32" in name else 4) * (2 if is_wide else 1)
        return Timing(passes, passes)
    table = timings(cpu)
    return table.get(name) or table["V_MOV_B32_e32" if instruction.opcode.is_valu else "S_MOV_B32"]


def slot_cycles(subtarget: Subtarget) -> int:
    """The cycles in one issue slot. A GCN wave has a turn in every fourth cycle."""
    return 4 if subtarget.generation < 10 else 1
