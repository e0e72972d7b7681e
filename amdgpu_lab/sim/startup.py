"""What every wave finds when it starts, whether it is launched or run on its own."""

from __future__ import annotations

import numpy as np

from ..target import PhysReg, register
from .calls import stack_pointer, stack_scale
from .frames import has_frame
from .keys import EXEC, MODE, physical_key
from .lanes import Word, split
from .machine import Machine
from .memory.descriptors import scratch_descriptor
from .modes import initial_mode


def set_dwords(machine: Machine, reg: PhysReg, dwords: list[Word]) -> None:
    for index, dword in enumerate(dwords):
        machine.set_register(physical_key(reg) + index, dword)


def start(machine: Machine, exec: Word) -> None:
    """Set exec, the mode, and the registers through which the stack is reached."""
    code = machine.program.entry
    function = code.function
    for key, half in zip((EXEC, EXEC + 1), split(np.uint64(exec)), strict=True):
        machine.set_register(key, half)
    machine.set_register(MODE, initial_mode(function))
    if has_frame(function) and (function.is_entry or function.name == "snippet"):
        return  # Such code sets up its own stack.
    top = 0 if has_frame(function) else code.operands.frame.size * stack_scale(function)
    set_dwords(machine, stack_pointer(function), [top])
    if not function.subtarget.uses_flat_scratch:
        default = "$sgpr0_sgpr1_sgpr2_sgpr3" if function.language == "asm" else "$private_rsrc_reg"
        resource = register(function.info.get("scratchRSrcReg") or default)
        set_dwords(machine, resource, scratch_descriptor())
