"""The record of one wave's run.

Steps count from 0. "At step n" means just after it; step -1 is the start.
"""

from __future__ import annotations

from array import array
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ...analysis.kinds import is_per_lane
from ...errors import SimulationError
from ...mir import Function, Instruction, Reg
from ..engine.program import Program
from ..findings import Finding
from ..lanes import (
    Word,
    uint32,
)
from ..memory.spaces import Global, Space
from ..state.names import find_register
from ..state.steps import Step


class Value(NamedTuple):
    """A dword: one number, or one per lane, and the mask of the lanes in which it is undefined."""

    word: Word
    undefined: int = 0


class Change(NamedTuple):
    name: str
    before: Value
    after: Value


class MemoryEvent(NamedTuple):
    """Up to a dword per lane, loaded or stored. A scalar access counts as lane 0's."""

    kind: str  # "load" or "store"
    space: str  # "global memory", "LDS" or "scratch"
    size: int
    lanes: NDArray[np.uint8]
    addresses: NDArray[np.uint64]
    values: NDArray[np.uint32]
    is_scalar: bool


class History:
    """The values that one dword has had."""

    def __init__(self, is_vector: bool) -> None:
        self.is_vector = is_vector
        self.steps = array("i")
        self._words: list[Word | int] = []
        self._undefined = array("Q")

    def append(self, step: int, value: Value) -> None:
        self.steps.append(step)
        self._words.append(value.word if value.word.ndim else int(value.word))
        self._undefined.append(value.undefined)

    def at(self, step: int) -> Value | None:
        """None before the first write."""
        index = bisect_right(self.steps, step) - 1
        return Value(uint32(self._words[index]), self._undefined[index]) if index >= 0 else None


@dataclass(eq=False, repr=False)
class Record:
    """What was written down of one wave: its steps, its registers and its accesses."""

    _program: Program
    _memory: Space
    _decoded: list[Step]
    indices: NDArray[np.uint32]  # Per step: the place of its instruction in `instructions`.
    exec_before: NDArray[np.uint64]
    exec_after: NDArray[np.uint64]
    histories: dict[str, History]  # By dword: "$vgpr0", "%5.sub1", "%stack.0[1]", "scratch+16".
    events: dict[int, list[MemoryEvent]]  # By step.
    _initial: dict[str, bytes]
    findings: list[Finding]

    def __len__(self) -> int:
        return len(self.indices)

    @property
    def function(self) -> Function:
        return self._program.function

    @property
    def wave_size(self) -> int:
        return self._program.lanes.size

    @cached_property
    def instructions(self) -> list[Instruction]:
        """Each instruction that ran, once, those of called functions included."""
        return [step.instruction for step in self._decoded if step.instruction]

    def instruction(self, step: int) -> Instruction:
        return self.instructions[int(self.indices[step])]

    # Registers

    def dword_names(self, operand: Reg, function: Function | None = None) -> list[str]:
        """The names in `histories` of the dwords of a register operand."""
        operands = self._program.code(function or self.function).operands
        if operands.constant_value(operand) is not None:
            return []
        return [self._program.name_key(key) for key in operands.keys(operand)]

    def register_name(self, operand: Reg) -> str:
        """A register operand, written short."""
        return self._program.entry.operands.name(operand)

    def value(self, dword: str, step: int) -> Value:
        history = self.histories.get(dword)
        return (history and history.at(step)) or Value(uint32(0), (1 << self.wave_size) - 1)

    def state(self, step: int) -> dict[str, Value]:
        """Every dword that has been written by this step."""
        values = ((name, history.at(step)) for name, history in self.histories.items())
        return {name: value for name, value in values if value}

    def changes(self, step: int) -> list[Change]:
        """The dwords that a step wrote, whether or not their values differ."""
        names = [self._program.name_key(key) for key in self._decoded[self.indices[step]].writes]
        if step in self.events:
            names += [name for name in self.histories if name.startswith(("scratch", "%stack"))]
        written = (
            n for n in dict.fromkeys(names) if n and self._was_written(self.histories[n], step)
        )
        return [
            Change(name, self.value(name, step - 1), self.value(name, step)) for name in written
        ]

    @staticmethod
    def _was_written(history: History, step: int) -> bool:
        index = bisect_right(history.steps, step) - 1
        return index >= 0 and history.steps[index] == step

    def __getitem__(self, register: str) -> Any:
        return self.read(register)

    def read(
        self, register: str, dtype: DTypeLike | None = None, *, step: int | None = None
    ) -> Any:
        """A register at a step, by default the last: a number, or an array with a row per lane.

        It is unsigned unless you give a `dtype`. More than 64 bits give a column per dword.
        """
        operand = find_register(register, self.function)
        dwords = [
            self.value(n, len(self) if step is None else step) for n in self.dword_names(operand)
        ]
        is_vector = self._program.entry.operands.varies(operand)
        shape = (self.wave_size,) if is_vector else ()
        table = np.stack([np.broadcast_to(dword.word, shape) for dword in dwords], axis=-1)
        if operand.bits == 16:
            half = int(self._program.entry.operands.is_high_half(operand))
            table = table.view(np.uint16)[..., [half]]
        wanted = np.dtype(dtype or (np.uint64 if operand.bits == 64 else table.dtype))
        if table.shape[-1] * table.itemsize % wanted.itemsize:
            raise SimulationError(f"{register} has {operand.bits} bits, so it is not {wanted}")
        table = table.view(wanted)
        if table.shape[-1] > 1 and operand.bits > 32:
            return table
        return table[..., 0] if is_vector else table[0].item()

    def undefined_lanes(self, register: str, *, step: int | None = None) -> int:
        """The mask of the lanes in which any part of a register is undefined."""
        mask = 0
        for name in self.dword_names(find_register(register, self.function)):
            mask |= self.value(name, len(self) if step is None else step).undefined
        return mask

    # Memory

    def place(self, event: MemoryEvent, address: int) -> tuple[str, int]:
        """The array (or "LDS", or "scratch") that an address lies in, and the offset in bytes."""
        return (
            self._memory.describe(address)
            if event.space == self._memory.name
            else (event.space, address)
        )

    @property
    def array_types(self) -> dict[str, str]:
        """The dtype of each array that was given as a NumPy array, by the array's name."""
        return self._memory.dtypes if isinstance(self._memory, Global) else {}

    def arrays(self, step: int) -> dict[str, bytes]:
        """The bytes of each array at a step, as far as this wave's own stores have changed them."""
        contents = {name: bytearray(data) for name, data in self._initial.items()}
        stores = (
            e for n, found in self.events.items() if n <= step for e in found if e.kind == "store"
        )
        for event in stores:
            for address, value in zip(event.addresses.tolist(), event.values.tolist(), strict=True):
                name, offset = self.place(event, address)
                if name in contents:
                    contents[name][offset : offset + event.size] = value.to_bytes(4, "little")[
                        : event.size
                    ]
        return {name: bytes(data) for name, data in contents.items()}

    # Summaries

    @cached_property
    def is_per_lane(self) -> NDArray[np.bool_]:
        """Per step: whether its instruction does work in each active lane."""
        kinds = np.array([is_per_lane(instruction) for instruction in self.instructions], bool)
        return kinds[self.indices]

    @property
    def utilisation(self) -> float:
        """The share of lanes that were active, over the vector instructions."""
        active = np.bitwise_count(self.exec_before[self.is_per_lane])
        return float(active.mean() / self.wave_size) if len(active) else 1.0
