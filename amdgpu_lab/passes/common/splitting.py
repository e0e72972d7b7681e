"""Ending a block in the middle, and making room for a loop."""

from __future__ import annotations

from ...analysis.budget import reserved_units
from ...analysis.live_units import LiveUnits
from ...mir import ALL_LANES, Block, Instruction


def split_below(instruction: Instruction, *, list_live_ins: bool = True) -> Block:
    """Start a new block after this instruction, and list the physical registers live into it."""
    block = instruction.block
    live = LiveUnits.after(instruction).units if list_live_ins else 0
    live &= ~reserved_units(block.function)
    tail = block.split(instruction.next)
    tail.name = block.name  # Both halves come from the same IR block.
    tail.attributes = tuple(each for each in block.attributes if each.startswith("%ir-block"))
    read = (operand.physical for each in reversed(tail) for operand in each.uses)
    passed_on = (register for successor in tail.successors for register in successor.live_ins)
    for register in sorted(filter(None, [*passed_on, *read]), key=lambda each: -each.size):
        for piece in (register, *register.dwords):
            if piece.size and not piece.units & ~live:
                tail.live_ins[piece] = ALL_LANES
                live &= ~piece.units
    return tail


def branch_back(latch: Block, header: Block) -> None:
    """Add the edge that closes a loop. LLVM lists it before the way out."""
    (way_out,) = latch.successors
    latch.remove_successor(way_out)
    latch.add_successor(header)
    latch.add_successor(way_out)


def number_in_order(*blocks: Block) -> None:
    """Share out the numbers of some new blocks so that they rise in the order given."""
    for block, number in zip(blocks, sorted(block.number for block in blocks), strict=True):
        block.number = number
