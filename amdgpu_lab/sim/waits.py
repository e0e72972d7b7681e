"""Wait counters: finds a register that is read before the load that fills it has been awaited.

Loads take effect at once here. Each gets a ticket from its counter, and a wait for "at most N
outstanding" serves all but the last N tickets. Scalar loads return out of order, so only a wait
for zero serves them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..mir import Function, Instruction
from ..target import Subtarget
from ..target.waits import counter_layout, counts_in
from .lanes import Word, anywhere
from .operation import Step, in_turn
from .waves import Waves

if TYPE_CHECKING:
    from .operands import Operands
    from .program import Program

_ONE = np.uint32(1)
_SINGLE_WAITS = {
    "S_WAITCNT_VMCNT": ("vector",),
    "S_WAITCNT_LGKMCNT": ("lds", "scalar"),
    "S_WAIT_LOADCNT": ("vector",),
    "S_WAIT_DSCNT": ("lds",),
    "S_WAIT_KMCNT": ("scalar",),
}
_SPELLING = {
    "vector": ("vmcnt", "loadcnt"),
    "lds": ("lgkmcnt", "dscnt"),
    "scalar": ("lgkmcnt", "kmcnt"),
}


def has_waits(function: Function) -> bool:
    """Whether si-insert-waitcnts has run, so that a missing wait is a fault."""
    if function.language == "asm":
        return True
    if any(register.operands for register in function.virtual_registers):
        return False
    is_wait = (
        i.name.startswith("S_WAIT") and not i.name.endswith(("_soft", "_lds_direct"))
        for i in function.instructions()
    )
    return any(is_wait)


def limits(instruction: Instruction, subtarget: Subtarget) -> dict[str, int]:
    """How many operations a wait lets stay outstanding, by counter."""
    name, code = instruction.name.removesuffix("_soft"), instruction.imm("simm16")
    if name == "S_WAITCNT":
        counts = counts_in(code, counter_layout(subtarget))
        return {counter: counts[old_name] for counter, (old_name, _) in _SPELLING.items()}
    if name == "S_WAIT_LOADCNT_DSCNT":
        return {"vector": code >> 8 & 63, "lds": code & 63}
    if name == "S_WAIT_STORECNT_DSCNT":
        return {"lds": code & 63}
    if name == "S_WAIT_IDLE":
        return dict.fromkeys(_SPELLING, 0)
    return dict.fromkeys(_SINGLE_WAITS.get(name, ()), code)


def counters_of(instruction: Instruction, subtarget: Subtarget) -> frozenset[str]:
    """The counters that an instruction adds to. From gfx10, stores have one that loads ignore."""
    opcode = instruction.opcode
    if opcode.is_smem:
        return frozenset({"scalar"})
    is_store = opcode.may_store and not opcode.num_defs
    counts_vector = opcode.counts_vm and not (is_store and subtarget.generation >= 10)
    counts_lds = opcode.is_ds or (opcode.is_flat and opcode.counts_lgkm)
    return frozenset(["vector"] * counts_vector + ["lds"] * counts_lds)


class Counters:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._key = program.keys.internal

    def track(self, step: Step, instruction: Instruction, operands: Operands) -> Step:
        """`step`, followed by whatever the instruction does to the counters."""
        if waits := limits(instruction, operands.subtarget):
            return Step(lambda waves: self._serve(waves, waits), instruction, (), step.meaning)
        counters = counters_of(instruction, operands.subtarget)
        if not counters:
            return step
        keys = [k for d in instruction.defs if not d.is_implicit for k in operands.keys(d)]
        number = np.uint32(self.program.number(instruction))

        def issue(waves: Waves) -> None:
            for counter in counters:
                ticket = waves[self._key(("issued", counter))] + _ONE
                waves.set(self._key(("issued", counter)), ticket)
                for key in keys:
                    waves.set(self._key(("ticket", counter, key)), ticket)
            for key in keys:
                waves.set(self._key(("load", key)), number)
                waves.set_cell(key, waves.cell(key)._replace(awaited=counters))

        return in_turn(instruction, [step, Step(issue, None)], step.meaning)

    def _serve(self, waves: Waves, waits: dict[str, int]) -> None:
        for counter, most in waits.items():
            if counter != "scalar" or most == 0:
                issued, served = (
                    waves[self._key(("issued", counter))],
                    self._key(("served", counter)),
                )
                reached = np.maximum(issued, np.uint32(most)) - np.uint32(most)
                waves.set(served, np.maximum(waves[served], reached))

    def check(self, waves: Waves, key: int, reader: Instruction) -> None:
        """Report `reader` if the load into `key` is still in flight; either way, say so once."""
        cell = waves.cell(key)
        for counter in sorted(cell.awaited):
            ticket = self._key(("ticket", counter, key))
            early: Word = waves[ticket] > waves[self._key(("served", counter))]
            if anywhere(early):
                self._report(waves, key, reader, counter, early)
            waves.set(ticket, np.uint32(0))
        waves.set_cell(key, cell._replace(awaited=frozenset()))

    def _report(
        self, waves: Waves, key: int, reader: Instruction, counter: str, early: Word
    ) -> None:
        def explain(row: int, lane: int) -> tuple[str, Instruction]:
            load = self.program.instructions[waves.in_wave(waves[self._key(("load", key))], row)]
            spelling = _SPELLING[counter][reader.function.subtarget.generation >= 12]
            name = self.program.name_key(key)
            return (
                f"{name} is read before a wait on {spelling} for the load on line {load.line}",
                load,
            )

        lanes = waves.exec if reader.reads(reader.function.subtarget.exec) else waves.lanes.all
        waves.report("missing-wait", reader, waves.lanes.pack(early) & lanes, explain)
