"""Basic blocks and the edges between them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..target import PhysReg
from .instruction import Instruction
from .operands import BlockRef, Reg

if TYPE_CHECKING:
    from .function import Function

CERTAIN = 1 << 31  # A branch probability of 1.
ALL_LANES = (1 << 64) - 1  # The lane mask of a register that is live as a whole.


class Block:
    """A basic block. Iterating gives a snapshot, so it is safe to edit on the way."""

    def __init__(self, function: Function, number: int, name: str = "") -> None:
        self.function = function
        self.number = number
        self.name = name  # The IR block's name in MIR; the label in assembly.
        self.attributes: tuple[str, ...] = ()  # "%ir-block.3", "align 64", ...
        self.live_ins: dict[PhysReg, int] = {}  # Each with its lane mask.
        self.successors: list[Block] = []
        self.probabilities: list[int | None] = []  # Out of CERTAIN; None when unknown.
        self.predecessors: list[Block] = []
        self.first: Instruction | None = None
        self.last: Instruction | None = None
        self.line = 0

    def __repr__(self) -> str:
        return f"bb.{self.number}"

    # Instructions

    @property
    def instructions(self) -> list[Instruction]:
        """Every instruction, those inside bundles included."""
        found, instruction = [], self.first
        while instruction:
            found.append(instruction)
            instruction = instruction.next
        return found

    def __iter__(self) -> Iterator[Instruction]:
        return iter(self.instructions)

    def __reversed__(self) -> Iterator[Instruction]:
        return reversed(self.instructions)

    @property
    def phis(self) -> list[Instruction]:
        found, instruction = [], self.first
        while instruction and instruction.is_phi:
            found.append(instruction)
            instruction = instruction.next
        return found

    @property
    def first_non_phi(self) -> Instruction | None:
        phis = self.phis
        return phis[-1].next if phis else self.first

    @property
    def first_terminator(self) -> Instruction | None:
        """The start of the run of terminators that ends the block."""
        found, instruction = None, self.last
        while instruction:
            if not instruction.is_bundled and not instruction.is_debug:
                if not instruction.is_terminator:
                    break
                found = instruction
            instruction = instruction.previous
        return found

    @property
    def terminators(self) -> list[Instruction]:
        first = self.first_terminator
        return [first, *first.following()] if first else []

    def insert(self, instruction: Instruction, before: Instruction | None) -> Instruction:
        """Put `instruction` before another, or at the end for None, and return it.

        One that is already in a block is moved, and keeps its place among its registers' uses.
        """
        if instruction is before:
            return instruction
        if instruction._block:
            instruction._block._detach(instruction)
        else:
            for operand in instruction.operands:
                if isinstance(operand, Reg):
                    operand._link()
        previous = before.previous if before else self.last
        instruction._block, instruction.previous, instruction.next = self, previous, before
        if previous:
            previous.next = instruction
        else:
            self.first = instruction
        if before:
            before.previous = instruction
            instruction.is_bundled = before.is_bundled
        else:
            self.last = instruction
        if not instruction.id:
            instruction.id = self.function.new_instruction_id()
        instruction.note_change()
        return instruction

    def append(self, instruction: Instruction) -> Instruction:
        return self.insert(instruction, None)

    def _detach(self, instruction: Instruction) -> None:
        previous, following = instruction.previous, instruction.next
        if previous:
            previous.next = following
        else:
            self.first = following
        if following:
            following.previous = previous
            following.is_bundled &= instruction.is_bundled
        else:
            self.last = previous
        instruction.is_bundled = False

    def _unlink(self, instruction: Instruction) -> None:
        instruction.note_change()
        self._detach(instruction)
        for operand in instruction.registers:
            operand._unlink()
        instruction._block = instruction.previous = instruction.next = None

    # Edges

    @property
    def layout_successor(self) -> Block | None:
        """The block that is written after this one."""
        blocks = self.function.blocks
        position = blocks.index(self) + 1
        return blocks[position] if position < len(blocks) else None

    @property
    def may_fall_through(self) -> bool:
        """Whether control can run off the end, rather than always branch or return."""
        instruction = self.last
        while instruction and instruction.is_debug:
            instruction = instruction.previous
        while instruction and not instruction.opcode.is_barrier and instruction.is_bundled:
            instruction = instruction.previous
        return not (instruction and instruction.opcode.is_barrier)

    def implied_successors(self, layout_successor: Block | None) -> list[Block]:
        """The successors that the instructions show: branch targets, then the fall-through."""
        found = [block for each in self if not each.is_phi for block in each.targets]
        if layout_successor and self.may_fall_through:
            found.append(layout_successor)
        return list(dict.fromkeys(found))

    def add_successor(self, successor: Block, probability: int | None = None) -> None:
        self.successors.append(successor)
        self.probabilities.append(probability)
        successor.predecessors.append(self)

    def remove_successor(self, successor: Block) -> None:
        position = self.successors.index(successor)
        del self.successors[position], self.probabilities[position]
        successor.predecessors.remove(self)

    def replace_successor(self, old: Block, new: Block) -> None:
        """Move the edge, merging it with one to `new` if there is one. Branches are not changed."""
        if old is new:
            return
        position = self.successors.index(old)
        if new in self.successors:
            kept = self.successors.index(new)
            ours, theirs = self.probabilities[kept], self.probabilities[position]
            if ours is not None and theirs is not None:
                self.probabilities[kept] = min(ours + theirs, CERTAIN)
            self.remove_successor(old)
        else:
            self.successors[position] = new
            old.predecessors.remove(self)
            new.predecessors.append(self)

    def retarget(self, old: Block, new: Block) -> None:
        """Send the edge to `old`, and the branches that take it, to `new`."""
        for instruction in self.terminators:
            _replace_block_operands(instruction, old, new)
        self.replace_successor(old, new)

    def replace_phi_source(self, old: Block, new: Block) -> None:
        for phi in self.phis:
            _replace_block_operands(phi, old, new)

    def take_successors(self, other: Block) -> None:
        """Take over every edge out of `other`, and update the PHIs that they lead to."""
        for successor, probability in list(zip(other.successors, other.probabilities, strict=True)):
            other.remove_successor(successor)
            self.add_successor(successor, probability)
            successor.replace_phi_source(other, self)

    def split(self, at: Instruction | None) -> Block:
        """Move `at` and all after it to a new block that this one falls into, and return that."""
        tail = self.function.new_block(after=self)
        for instruction in [at, *at.following()] if at else []:
            is_bundled = instruction.is_bundled
            following_is_bundled = bool(instruction.next and instruction.next.is_bundled)
            following = instruction.next
            tail.append(instruction).is_bundled = is_bundled
            if following:
                following.is_bundled = following_is_bundled
        tail.take_successors(self)
        self.add_successor(tail)
        return tail

    def edge_probabilities(self) -> list[int]:
        """The probability of each edge; unknown ones share what the known ones leave."""
        known = [p for p in self.probabilities if p is not None]
        unknown = len(self.probabilities) - len(known)
        share = max(CERTAIN - sum(known), 0) // (unknown or 1)
        return [share if p is None else p for p in self.probabilities]

    def normalise_probabilities(self) -> None:
        """Scale the probabilities so that they sum to 1."""
        weights = self.edge_probabilities()
        if None not in self.probabilities or sum(weights) > CERTAIN:
            weights = weights if any(weights) else [1] * len(weights)
            total = sum(weights)
            weights = [(weight * CERTAIN + total // 2) // total for weight in weights]
        self.probabilities = list(weights)


def _replace_block_operands(instruction: Instruction, old: Block, new: Block) -> None:
    for position, operand in enumerate(instruction.operands):
        if isinstance(operand, BlockRef) and operand.block is old:
            instruction[position] = new
