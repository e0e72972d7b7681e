"""Lists the physical registers that are live into a new block.

The list is built as LLVM builds it, from whole registers and their parts, so that it names the
same tuples in the same order.
"""

from __future__ import annotations

from ...analysis.budget import reserved_units
from ...mir import ALL_LANES, Block
from ...target import PhysReg, register_at, subreg_at


def live_in_list(block: Block) -> dict[PhysReg, int]:
    """From the block's own instructions and the lists of its successors."""
    reserved = reserved_units(block.function)
    live = [each for each in _live_into(block) if not each.units & reserved]
    widest = (one for one in live if not any(o is not one and o.contains(one) for o in live))
    return dict.fromkeys(widest, ALL_LANES)


def _live_into(block: Block) -> list[PhysReg]:
    live: list[PhysReg] = []

    def add(register: PhysReg) -> None:
        live.extend([each for each in (register, *_parts(register)) if each not in live])

    for successor in block.successors:
        for register, lanes in successor.live_ins.items():
            parts = _parts(register) if lanes != ALL_LANES else []
            for each in [part for part in parts if _lanes(part, register) & lanes] or [register]:
                add(each)
    for instruction in reversed(block):
        for dead in [each for each in live if instruction.writes(each)]:
            live[live.index(dead)] = live[-1]
            live.pop()
        for use in instruction.uses:
            if use.physical and use.physical.size and use.reads and not instruction.is_debug:
                add(use.physical)
    return live


def _parts(register: PhysReg) -> list[PhysReg]:
    """The dwords of a tuple, and then the smaller tuples within it."""
    end = register.start + register.size
    found = (
        register_at(start, size)
        for size in range(2, register.size, 2)
        for start in range(register.start, end - size + 1, 2)
    )
    return [part for part in found if part]


def _lanes(part: PhysReg, whole: PhysReg) -> int:
    index = subreg_at(16 * (part.start - whole.start), part.bits)
    return index.lane_mask if index else 0
