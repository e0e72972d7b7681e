"""Ending a block in the middle, and making room for a loop."""

from __future__ import annotations

from ...mir import Block, Instruction
from .live_in_list import live_in_list


def split_below(instruction: Instruction, *, list_live_ins: bool = True) -> Block:
    """Start a new block after this instruction, and list the physical registers live into it."""
    block = instruction.block
    tail = block.split(instruction.next)
    tail.name = block.name  # Both halves come from the same IR block.
    tail.attributes = tuple(each for each in block.attributes if each.startswith("%ir-block"))
    if list_live_ins:
        tail.live_ins = live_in_list(tail)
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
