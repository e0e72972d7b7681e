"""Runs the original and the allocated function side by side, until the facts stop changing.

Events (stores, calls, branches, changes of exec) must come in the same order in both, and are the
points at which the two are brought level. Between them the original runs first, and each
computation of the result must then be one that the original has made, on the same values.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest

from ...analysis.dataflow import solve
from ...analysis.liveness import Liveness
from ...mir import Block, Function, Imm, Instruction, Reg, RegMask, VirtReg
from .knowledge import Computation, Fact, Facts, Knowledge, Symbol, on_both_paths
from .mistake import Mistake, named
from .places import (
    LANE_LOAD,
    LANE_STORE,
    MEMORY,
    Place,
    describe,
    ends_of,
    inputs,
    is_event,
    is_exec_switch,
    is_ignored,
    is_move,
    operation,
    padding,
    places,
    results,
)


def prove(before: Function, after: Function) -> None:
    """Raises a `Mistake` at the first use that may read the wrong value.

    Facts only shrink as more paths are seen, so a use that fails on the way fails for good.
    """
    twins, live_out = dict(zip(before.blocks, after.blocks, strict=True)), Liveness(before).live_out
    operands = (operand for each in before.instructions() for operand in each.registers)
    given = {MEMORY, *(place for each in operands if each.physical for place in places(each))}

    def transfer(block: Block, facts: Facts) -> Facts:
        walk = _Walk(Knowledge(facts))
        walk.run(block, twins[block])
        return walk.known.facts(live_out[block])

    on_entry: Facts = {place: Fact(frozenset({(place, None)})) for place in given}
    solve(before, initial=Facts(), merge=on_both_paths, transfer=transfer, boundary=on_entry)


def _stretches(block: Block) -> Iterator[tuple[list[Instruction], Instruction | None]]:
    """The code up to each event, with that event; and what follows the last."""
    stretch: list[Instruction] = []
    for instruction in block:
        if is_event(instruction) and not is_exec_switch(instruction):
            yield stretch, instruction
            stretch = []
        elif not is_ignored(instruction):
            stretch.append(instruction)
    yield stretch, None


class _Walk:
    def __init__(self, known: Knowledge) -> None:
        self.known = known
        self.writers: dict[Place, Instruction] = {}

    def run(self, original: Block, result: Block) -> None:
        for ours, theirs in zip_longest(_stretches(original), _stretches(result)):
            (old_code, old_event), (new_code, new_event) = ours, theirs
            for instruction in old_code:
                self.step_original(instruction)
            for instruction in new_code:
                self.step_result(instruction)
            if old_event and new_event and operation(old_event) == operation(new_event):
                self.step_both(old_event, new_event)
            elif old_event:
                raise Mistake(
                    new_event, f"{named(old_event)} of the original is missing or changed."
                )
            elif new_event:
                raise Mistake(new_event, f"{named(new_event)} is not in the original.")

    # The original

    def read_by(self, instruction: Instruction) -> list[tuple[Place, Symbol] | None]:
        return [
            None if operand and operand.is_undef else self.known.reading(place)
            for operand, place in inputs(instruction)
        ]

    def forget_results(self, instruction: Instruction) -> None:
        """`undef %1.sub0 = ...` leaves the rest of %1 undefined too."""
        for operand in instruction.defs:
            is_whole = operand.is_undef and isinstance(operand.register, VirtReg)
            for place in places(Reg(operand.register) if is_whole else operand):
                self.known.values.pop(place, None)

    def step_original(self, instruction: Instruction) -> None:
        values = self.known.values
        if instruction.name in ("IMPLICIT_DEF", "KILL"):
            self.forget_results(instruction)
        elif is_move(instruction):
            targets, sources = ends_of(instruction)
            is_undefined = any(operand.is_undef for operand in instruction.uses[:1])
            moved = [None if is_undefined else values.get(place) for place in sources]
            self.forget_results(instruction)
            for place, symbol in zip(targets, moved, strict=True):
                values.pop(place, None)
                if symbol:
                    values[place] = symbol
        else:
            computation = Computation(
                operation(instruction), self.read_by(instruction), instruction
            )
            self.forget_results(instruction)
            for result, place in results(instruction):
                values[place] = computation.results[result] = Symbol(place, computation, result)
            self.known.remember(computation)

    # The result

    def write(self, instruction: Instruction, place: Place, *symbols: Symbol) -> None:
        self.known.contents[place] = frozenset((symbol, None) for symbol in symbols)
        self.writers[place] = instruction

    def step_result(self, instruction: Instruction) -> None:
        if instruction.name in (LANE_STORE, LANE_LOAD):
            self.move_lane(instruction)
        elif is_move(instruction):
            targets, sources = ends_of(instruction)
            self.known.contents |= zip(targets, list(map(self.known.held, sources)), strict=True)
            self.writers |= dict.fromkeys(targets, instruction)
        elif instruction.name == "IMPLICIT_DEF" or is_exec_switch(instruction):
            for operand in instruction.defs:
                is_kept = operand.register.name.startswith("exec")
                for place in () if is_kept else places(operand):
                    self.write(instruction, place)
        elif instruction.name != "KILL":
            self.compute(instruction)

    def move_lane(self, instruction: Instruction) -> None:
        """The lanes are kept with the VGPR's low half, and so go wherever that is copied."""
        known, lane = self.known, instruction[2]
        number = lane.value if isinstance(lane, Imm) else -1
        if instruction.name == LANE_STORE:
            vgpr = places(instruction[0])[0]
            others = {(each, at) for each, at in known.held(vgpr) if at and at[0] != number}
            for half, place in enumerate(places(instruction[1])):
                others |= {(each, (number, half)) for each, at in known.held(place) if not at}
            self.write(instruction, places(instruction[0])[1])
            known.contents[vgpr] = frozenset(others)
        else:
            stored = known.held(places(instruction[1])[0])
            for half, place in enumerate(places(instruction[0])):
                self.write(
                    instruction, place, *(each for each, at in stored if at == (number, half))
                )

    def compute(self, instruction: Instruction) -> None:
        kind, sources = operation(instruction), [place for _, place in inputs(instruction)]
        written = results(instruction)
        matches = [
            each
            for each in self.known.repeated_by(kind, sources)
            if any(result in each.results for result, _ in written)
        ]
        if not matches:
            raise self.unexplained(instruction)
        _check_early_clobbers(instruction, matches[0].inputs)
        for result, place in written:
            symbols = [each.results[result] for each in matches if result in each.results]
            if symbols or place not in padding(instruction):
                self.write(instruction, place, *symbols)
        next((each for each in matches if not each.is_matched), matches[0]).is_matched = True

    def unexplained(self, instruction: Instruction) -> Mistake:
        """Blame the operand that keeps it from being the computation that was due next."""
        alike = self.known.computations.get(operation(instruction), [])
        due = [each for each in alike if each.instruction and not each.is_matched]
        for computation in due[:1] or alike[-1:]:
            if mistake := self.wrong_input(instruction, computation.inputs):
                return mistake
        return Mistake(
            instruction, f"{named(instruction)} computes nothing that the original does."
        )

    def wrong_input(
        self, instruction: Instruction, wanted: list[tuple[Place, Symbol] | None]
    ) -> Mistake | None:
        for (operand, place), read in zip(inputs(instruction), wanted, strict=False):
            if read and not self.known.holds(place, read):
                where = describe(place)
                problem = f"{named(instruction)} reads {operand or where} for {describe(read[0])}"
                return Mistake(instruction, f"{problem}, but {self.what_is_in(place)}.")
        return None

    def what_is_in(self, place: Place) -> str:
        names = sorted(
            {describe(symbol.home) for symbol, lane in self.known.held(place) if not lane}
        )
        names = [name for name in names if name.startswith("%")]
        writer = self.writers.get(place)
        if writer and names:
            return f"{named(writer)} has put {names[0]} in {describe(place)}"
        if writer:
            return f"{named(writer)} has overwritten {describe(place)}"
        if names:
            return f"{describe(place)} holds {names[0]}"
        return f"on some path to this block {describe(place)} does not hold that"

    # Both

    def step_both(self, old: Instruction, new: Instruction) -> None:
        wanted, known = self.read_by(old), self.known
        if len(wanted) != len(inputs(new)):
            raise Mistake(new, f"{named(new)} does not read the same parts as the original.")
        if mistake := self.wrong_input(new, wanted):
            raise mistake
        _check_early_clobbers(new, wanted)
        for mask in (operand for operand in old.operands if isinstance(operand, RegMask)):
            for place in [each for each in known.values if _is_lost(each, mask)]:
                del known.values[place]
            for place in [each for each in known.contents if _is_lost(each, mask)]:
                self.write(new, place)
        self.forget_results(old)
        written = ([MEMORY, *(place for _, place in results(each))] for each in (old, new))
        for before, after in zip(*written, strict=False):
            known.values[before] = Symbol(before)
            self.write(new, after, known.values[before])


def _check_early_clobbers(
    instruction: Instruction, wanted: list[tuple[Place, Symbol] | None]
) -> None:
    for result in (operand for operand in instruction.defs if operand.is_early_clobber):
        for (source, place), read in zip(inputs(instruction), wanted, strict=True):
            if read and source and place in places(result):
                if instruction.tied_def(source.position) is None:
                    problem = f"{named(instruction)} writes {result} before it has read {source}."
                    raise Mistake(instruction, problem)


def _is_lost(place: Place, mask: RegMask) -> bool:
    return isinstance(place, int) and not mask.preserved_units >> place & 1
