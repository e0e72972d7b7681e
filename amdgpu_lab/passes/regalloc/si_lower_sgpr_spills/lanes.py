"""Gives each scalar stack slot its lanes, and rewrites its spills and reloads."""

from __future__ import annotations

from collections.abc import Sequence
from operator import or_

from ....analysis.cycles import Cycles
from ....analysis.dataflow import solve
from ....mir import Block, Dominators, Function, Instruction, Reg, StackSlot, VirtReg, build
from ....target import PhysReg
from ....wording import lane_span
from ...common.flags import implicit_def, implicit_use
from ...common.spills import WHOLE_WAVE, count_spill, is_scalar_spill, spilled_slot
from ...common.whole_wave import Lane, take_fixed_lane
from ...framework.context import Context


class LaneSpiller:
    """Hands out lanes in the order that slots are first met."""

    def __init__(
        self, function: Function, context: Context, callers_slots: list[StackSlot]
    ) -> None:
        self.function, self.context, self.callers_slots = function, context, callers_slots
        self.lanes: dict[StackSlot, list[Lane]] = {}
        self.vgprs: list[VirtReg] = []
        self.lanes_taken = 0

    def lower_all(self) -> None:
        dominators = Dominators(self.function)
        accesses: dict[VirtReg, list[Instruction]] = {}
        carried = _slots_that_carry_values(self.function)
        for pseudo in filter(is_scalar_spill, self.function.instructions()):
            slot, register = spilled_slot(pseudo), pseudo.reg(0).physical
            if pseudo.reg(0).is_undef:
                pseudo.remove()
                self.context.applied("drop_undefined_spill", "It stores no value.", pseudo)
            elif slot and register and (lanes := self.lanes_of(slot)):
                first = self.move_through_lanes(pseudo, register, slot, lanes)
                for vgpr in {vgpr for vgpr, _ in lanes if isinstance(vgpr, VirtReg)}:
                    accesses.setdefault(vgpr, []).append(first)
        for vgpr in self.vgprs:
            slots = {slot for slot, lanes in self.lanes.items() if vgpr in dict(lanes)}
            carriers = {block for block, live in carried.items() if live & slots}
            self.define_lane_register(vgpr, accesses[vgpr], dominators, carriers)
        for slot in self.lanes:
            slot.is_dead = True

    def lanes_of(self, slot: StackSlot) -> list[Lane]:
        """The slot's lanes. Empty if no VGPR is left: then prologepilog uses memory."""
        if slot in self.lanes:
            return self.lanes[slot]
        if slot in self.callers_slots:
            # A debugger must be able to find these, so they never move to another VGPR.
            if not (lane := take_fixed_lane(self.function, self.context, highest=True)):
                return []
            self.lanes[slot] = [lane]
        else:
            self.lanes[slot] = [self.next_lane() for _ in range(slot.size // 4)]
        return self.lanes[slot]

    def next_lane(self) -> Lane:
        lane = self.lanes_taken % self.function.subtarget.wave_size
        self.lanes_taken += 1
        if lane == 0:
            self.vgprs.append(self.function.new_register("vgpr_32"))
            self.vgprs[-1].flags = (WHOLE_WAVE,)
        return self.vgprs[-1], lane

    def move_through_lanes(
        self, pseudo: Instruction, register: PhysReg, slot: StackSlot, lanes: list[Lane]
    ) -> Instruction:
        """Replace a spill or reload with one lane move for each SGPR. Returns the first."""
        lanes = lanes[: len(register.dwords)]
        if pseudo.opcode.may_store:
            moves = write_lanes(register, lanes, kill=pseudo.reg(0).is_kill)
            moves[0].id, verb = pseudo.id, "goes to"
            count_spill(self.context, "sgpr", register)
        else:
            moves = read_lanes(register, lanes)
            moves[-1].id, verb = pseudo.id, "comes back from"
        block, following = pseudo.block, pseudo.next
        pseudo.remove()
        for move in moves:
            move.annotations = pseudo.annotations
            block.insert(move, before=following)
        reason = f"SGPRs are spilled to lanes, not memory: {register} {verb} {_describe(lanes)}."
        self.context.applied("move_through_lanes", reason, pseudo, slot=str(slot))
        return moves[0]

    def define_lane_register(
        self,
        vgpr: VirtReg,
        accesses: list[Instruction],
        dominators: Dominators,
        carriers: set[Block],
    ) -> None:
        """A lane move keeps the other lanes, so the VGPR must be defined before the first.

        `carriers` are the blocks in loops at whose start one of its lanes is live.
        """
        reachable = [each.block for each in accesses if dominators.is_reachable(each.block)]
        block = (dominators.common(*reachable) if reachable else None) or accesses[0].block
        why = f"An IMPLICIT_DEF of {vgpr} in {block} would wipe out what the last turn has left."
        if block in carriers and self.context.blocks_unlike_llc(
            "define_lane_register", "nothing-carried", why, accesses[0]
        ):
            block = self.function.entry
        first = next((each for each in accesses if each.block is block), block.first_terminator)
        definition = block.insert(build("IMPLICIT_DEF", vgpr, like=first), before=first)
        definition.comment = "SGPR spill to VGPR lane"
        reason = f"{vgpr} will hold spilled SGPRs. It starts here, ahead of every use of it."
        self.context.applied("define_lane_register", reason, accesses[0])


def _slots_that_carry_values(function: Function) -> dict[Block, frozenset[StackSlot]]:
    """For each block in a loop, the scalar slots that may be reloaded before they are stored."""

    def live_before(block: Block, live: frozenset[StackSlot]) -> frozenset[StackSlot]:
        for pseudo in filter(is_scalar_spill, reversed(list(block))):
            if slot := spilled_slot(pseudo):
                live = live - {slot} if pseudo.opcode.may_store else live | {slot}
        return live

    nothing = frozenset[StackSlot]()
    solution = solve(function, initial=nothing, merge=or_, transfer=live_before, backward=True)
    in_loops = (block for cycle in Cycles(function).outermost for block in cycle.blocks)
    return {block: solution.at_start[block] for block in in_loops}


def write_lanes(register: PhysReg, lanes: Sequence[Lane], *, kill: bool) -> list[Instruction]:
    moves = [
        build("SI_SPILL_S32_TO_VGPR", vgpr, Reg(part), lane, vgpr)
        for part, (vgpr, lane) in zip(register.dwords, lanes, strict=True)
    ]
    moves[-1].reg(1).is_kill = kill
    if len(moves) > 1:
        # Only part of a tuple may hold a value. This lets the verifier accept reading the rest.
        moves[0].add(implicit_def(register), implicit_use(register))
        moves[-1].add(implicit_use(register, kill=kill))
    return moves


def read_lanes(register: PhysReg, lanes: Sequence[Lane]) -> list[Instruction]:
    moves = [
        build("SI_RESTORE_S32_FROM_VGPR", part, vgpr, lane)
        for part, (vgpr, lane) in zip(register.dwords, lanes, strict=True)
    ]
    if len(moves) > 1:
        moves[0].add(implicit_def(register))
    return moves


def _describe(lanes: list[Lane]) -> str:
    (vgpr, first), (last_vgpr, last) = lanes[0], lanes[-1]
    if vgpr is not last_vgpr:
        return f"lane {first} of {vgpr} through lane {last} of {last_vgpr}"
    return f"{lane_span(first, last)} of {vgpr}"
