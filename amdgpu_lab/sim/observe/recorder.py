"""Writes down what one wave does: changes, never snapshots."""

from __future__ import annotations

from array import array
from collections import defaultdict
from typing import cast

import numpy as np

from ...mir import FrameIndex, Instruction, StackSlot
from ..engine.machine import Machine
from ..findings import Finding
from ..lanes import (
    Word,
    uint32,
    uint64,
)
from ..memory.spaces import Global
from ..state.access import Transfer
from ..state.listener import Listener
from ..state.registers import VECTOR, Cell
from ..state.steps import Step
from ..state.waves import Waves
from .record import History, MemoryEvent, Value
from .trace import Trace


class TraceRecorder(Listener):
    """Follows the wave in one row of a machine's batch."""

    trace_type = Trace

    def __init__(self, machine: Machine, row: int) -> None:
        self.machine, self.row, self.program = machine, row, machine.program
        self.size = self.program.lanes.size
        self.steps: dict[Instruction, int] = {}
        self.decoded: list[Step] = []
        self.indices, self.before, self.after = array("I"), array("Q"), array("Q")
        self.histories: dict[str, History] = {}
        self.events: dict[int, list[MemoryEvent]] = defaultdict(list)
        self.findings: dict[object, Finding] = {}
        self._names: dict[int, str] = {}
        self._waves: Waves | None = None
        self._position = -1
        memory = machine.memory
        self.initial = memory.copy_of_arrays() if isinstance(memory, Global) else {}
        for key in machine.bank.written_keys():
            self._note(key, machine.bank.take(key, np.array([row])), -1)

    def follows(self, waves: Waves) -> bool:
        if waves is not self._waves:
            found = np.flatnonzero(waves.rows == self.row)
            self._waves, self._position = waves, int(found[0]) if len(found) else -1
        return self._position >= 0

    def _own(self, word: Word) -> Word:
        """The followed wave's part of a word."""
        if word.ndim < 2:
            return word
        part = word[self._position if len(word) > 1 else 0]
        return cast(Word, part.copy() if len(part) > 1 else part[0])

    def _note(self, key: int, cell: Cell, step: int) -> None:
        if key not in self._names:
            self._names[key] = self.program.name_key(key)
        undefined = 0 if cell.undefined is None else int(self._own(cell.undefined))
        if name := self._names[key]:
            self._append(name, Value(self._own(cell.value), undefined), step, key >= VECTOR)

    def _append(self, name: str, value: Value, step: int, is_vector: bool) -> None:
        if name not in self.histories:
            self.histories[name] = History(is_vector)
        self.histories[name].append(step, value)

    def on_restore(self, waves: Waves, keys: tuple[int, ...]) -> None:
        for key in keys if self.follows(waves) else ():
            self._note(key, waves.cell(key), len(self.indices) - 1)

    def on_instruction(self, waves: Waves, step: Step, exec_before: Word) -> None:
        assert step.instruction
        index = self.steps.get(step.instruction)
        if index is None:
            index = self.steps[step.instruction] = len(self.decoded)
            self.decoded.append(step)
        number = len(self.indices)
        for key in dict.fromkeys((*step.writes, *waves.picked.get(step.instruction, ()))):
            self._note(key, waves.cell(key), number)
        self.indices.append(index)
        self.before.append(int(self._own(exec_before)))
        self.after.append(int(self._own(waves.exec)))

    def on_access(self, waves: Waves, transfer: Transfer) -> None:
        if not self.follows(waves):
            return
        number, kind = len(self.indices), "load" if transfer.kind == "load" else "store"
        for (access, start, size), loaded in zip(transfer.pieces, transfer.values, strict=False):
            words = np.broadcast_to(self._own(loaded.value), self.size)
            for space, lanes, addresses in access.made_by(self._position):
                addresses = addresses.astype(np.uint64) + uint64(start)
                moved = words[lanes] & uint32((1 << 8 * size) - 1)
                event = MemoryEvent(
                    kind,
                    space.name,
                    size,
                    lanes.astype(np.uint8),
                    addresses,
                    moved,
                    access.is_scalar,
                )
                self.events[number].append(event)
                if space is self.machine.scratch and kind == "store" and np.ptp(addresses) == 0:
                    self._note_scratch(access.instruction, int(addresses[0]) & ~3, start, number)

    def _note_scratch(self, instruction: Instruction, offset: int, start: int, number: int) -> None:
        """A dword of scratch that all lanes address alike is followed like a register."""
        owners = self.row * self.size + np.arange(self.size)
        words, undefined, _ = self.machine.scratch.read(np.full(self.size, offset), owners, 4)
        mask = 0 if undefined is None else int(self.program.lanes.pack(undefined != 0))
        self._append(_scratch_name(instruction, offset, start), Value(words, mask), number, True)

    def on_finding(self, finding: Finding) -> None:
        key = finding.kind, finding.instruction
        if finding.wave == self.machine.first_wave + self.row and key not in self.findings:
            # A branch is judged after its step has been written down.
            is_recorded = (
                bool(self.indices)
                and self.decoded[self.indices[-1]].instruction is finding.instruction
            )
            finding.step = len(self.indices) - is_recorded
            self.findings[key] = finding

    def finish(self) -> Trace:
        return self.trace_type(
            self.program,
            self.machine.memory,
            self.decoded,
            np.array(self.indices, np.uint32),
            np.array(self.before, np.uint64),
            np.array(self.after, np.uint64),
            self.histories,
            dict(self.events),
            self.initial,
            list(self.findings.values()),
        )


def _scratch_name(instruction: Instruction, offset: int, start: int) -> str:
    for access in instruction.memory:
        if isinstance(access.place, StackSlot) and access.place.is_spill:
            return f"{access.place}[{(access.offset + start) // 4}]"
    if instruction.opcode.is_spill and isinstance(place := instruction[1], FrameIndex):
        return f"{place}[{start // 4}]"
    return f"scratch+{offset}"
