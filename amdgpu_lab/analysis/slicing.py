"""The instructions that decide where a wave goes and which addresses it uses.

The others only compute results. Who wants to know how long a kernel takes can leave them out.
"""

from __future__ import annotations

import re

from .. import target
from ..mir import Block, Function, Instruction
from ..mir.operands import physical_units
from .dataflow import solve

_EXEC = target.register("exec").units
_HIDES_OPERANDS = re.compile(r"MOVREL|GPR_IDX|SWAPPC|SETPC|INLINEASM|CALL|PERMUTE|SWIZZLE")
_DATA = "vdata", "data0", "data1", "vdst_in"
# The register units that steer, and those that steer only in lanes which a later write leaves
# alone. The second kind counts again once exec has changed.
_Steering = tuple[int, int]


def steering_instructions(function: Function) -> set[Instruction]:
    """For allocated code. If a loaded value steers, so does every store, and what it stores."""
    every = set(function.instructions())
    if any(_HIDES_OPERANDS.search(each.name) and not each.opcode.is_ds for each in every):
        return every
    needed = _slice(function, keeps_stores=False)
    if any(_is_access(each) for each in needed):
        return _slice(function, keeps_stores=True)
    return needed


def _is_access(instruction: Instruction) -> bool:
    opcode = instruction.opcode
    return (opcode.is_vmem or opcode.is_ds) and not _HIDES_OPERANDS.search(opcode.name)


def _slice(function: Function, *, keeps_stores: bool) -> set[Instruction]:
    needed: set[Instruction] = set()

    def walk(block: Block, below: _Steering) -> _Steering:
        live, hidden = below
        for each in reversed(list(block)):
            writes, opcode = physical_units(each.defs), each.opcode
            only_computes = opcode.is_valu or opcode.is_vmem or opcode.is_ds
            if not only_computes or writes & (live | _EXEC) or (keeps_stores and opcode.may_store):
                needed.add(each)
                hidden |= live & writes * only_computes
                live = live & ~writes | physical_units(each.uses) | hidden * bool(writes & _EXEC)
                if opcode.is_dpp or "LANE" in each.name:  # It may read a lane that is off.
                    live |= hidden
            elif _is_access(each):
                data = [each.get(name) for name in _DATA]
                live |= physical_units(
                    [use for use in each.uses if not any(use is d for d in data)]
                )
        return live, hidden

    solve(
        function,
        initial=(0, 0),
        merge=lambda a, b: (a[0] | b[0], a[1] | b[1]),
        transfer=walk,
        backward=True,
    )
    return needed
