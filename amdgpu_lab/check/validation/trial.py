"""One set of made-up inputs, and what a run on them leaves behind."""

from __future__ import annotations

import math
import re
import zlib
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ... import ir
from ...abi.arguments import HIDDEN_BYTES, slots_of
from ...abi.conventions import Passing, leaves, passing_of
from ...analysis.budget import work_group_sizes
from ...ir import types
from ...sim import Finding, Trace
from ...sim.interpreter import IRProgram
from ...sim.interpreter.values import Bits, Value, flattened, held, in_dwords
from ...sim.lanes import ZERO, Array
from ...sim.runtime.arguments import dispatch_packet, pack_hidden, queue
from ...sim.runtime.grid import Grid, Identities
from ...sim.runtime.kernel_inputs import Pointers
from ...sim.state.symbols import Symbols
from ...target.rounding import round_up
from .making import WINDOW, Facts, Maker
from .memory import MadeUp


class Memories(NamedTuple):
    memory: MadeUp
    lds: MadeUp
    scratch: MadeUp

    def fresh(self) -> Memories:
        return Memories(*(each.fresh() for each in self))


class StoredRange(NamedTuple):
    """A float that was stored, and that may be any of a range."""

    space: MadeUp
    keys: Array  # A row for each lane.
    value: Bits  # With just those lanes.
    type: ir.Type


@dataclass
class Outcome:
    result: list[Bits]  # For each scalar or vector that is returned.
    memories: Memories
    findings: list[Finding]
    steps: int
    trace: Trace | None = None
    ranges: list[StoredRange] = field(default_factory=list)
    reached: set[ir.Block] = field(default_factory=set)
    broken_rule: str = ""  # Of the calling convention.
    extensions: list[Bits] = field(default_factory=list)  # The bits above a narrow result.
    has_race: bool = False


@dataclass(frozen=True)
class Trial:
    """`arguments` have one value for each lane, or one for all. `active` is one bool for each."""

    seed: int
    arguments: list[Value]
    active: Array
    grid: Grid
    group: int
    memories: Memories  # They hold what earlier runs of this trial have made up.
    maker: Maker

    def only(self, lanes: Array) -> Trial:
        return replace(self, active=self.active & lanes)


def as_bytes(value: Bits, type: ir.Type, lanes: int) -> Array:
    """A row for each lane."""
    dwords = [np.broadcast_to(each.bits[0, 0], lanes) for each in in_dwords(value, type)]
    return np.stack(dwords, axis=1).astype(np.uint32).view(np.uint8)[:, : type.store_size]


class Original:
    """The IR function that is the reference, with all that its trials have in common."""

    def __init__(self, function: ir.Function) -> None:
        self.function, self.program = function, IRProgram(function)
        self.is_kernel, self.lanes = function.signature.is_kernel, self.program.lanes
        self._salt = zlib.crc32(function.name.encode())  # So that no value is missed everywhere.
        self.passing: Passing | None = None if self.is_kernel else passing_of(function)
        self.variables = self.program.function.module.variables
        code = [each for body in self.program.bodies.values() for each in body.instructions()]
        self.is_convergent = any(each.intrinsic and each.intrinsic.is_convergent for each in code)
        # A matrix product holds all the lanes together, so what they read before it is read by all.
        has_product = any(re.search("mfma|wmma", each.callee_name) for each in code)
        self.is_in_step = has_product and len(function.blocks) == 1
        self.has_own_lds = any(each.address_space == types.LDS for each in self.variables.values())
        self.facts = Facts(
            self.program.bodies.values(), function.subtarget, WINDOW.start * self.has_own_lds
        )
        self._has_axes = any(each.callee_name.endswith(("item.id.y", "item.id.z")) for each in code)
        # llc may move a kernel's allocas to LDS, unless an argument points there.
        self.may_take_lds = self.is_kernel and any(each.opcode == "alloca" for each in code)

    @property
    def is_one_of_several(self) -> bool:
        """Whether it insists on a work-group of more than one wave."""
        return math.prod(self._group_shape()) > self.lanes.size

    def is_uniform(self, argument: ir.Argument) -> bool:
        return self.is_kernel or "inreg" in argument.attributes

    def trial(self, seed: int, flavour: str) -> Trial:
        maker, size = Maker(self.facts, seed + self._salt, flavour), self.lanes.size
        arguments = [
            maker.value(
                each.attributes.types.get("byref", each.type) if self.is_kernel else each.type,
                1 if self.is_uniform(each) else size,
                each,
            )
            for each in self.function.arguments
        ]
        for position, offset in self.passing.copies.items() if self.passing else ():
            arguments[position] = Bits(held(offset, 32))
        memories = Memories(
            MadeUp(MadeUp.name, seed), MadeUp("LDS", seed), MadeUp("scratch", seed, size)
        )
        memories.memory.names = maker.buffers
        memories.memory.unsettled = {
            f"@{name}" for name, each in self.variables.items() if each.data is None
        }
        local = self._group_shape()
        is_bounded = "amdgpu-max-num-workgroups" in self.function.signature.attributes
        groups = (1, 1, 1) if is_bounded else (3, 2, 2) if self._has_axes or seed % 2 else (5, 1, 1)
        grid = Grid.of([a * b for a, b in zip(groups, local, strict=True)], local)
        active = np.arange(size) < math.prod(local)
        if seed % 3 == 1 and not self.is_kernel:  # A function may be called with some lanes off.
            active &= np.random.default_rng(seed).random(size) < 0.7
        return Trial(seed, arguments, active, grid, seed * 7 % math.prod(groups), memories, maker)

    def _group_shape(self) -> list[int]:
        signature, size = self.function.signature, self.lanes.size
        if required := self.function.module.numbers(signature.metadata.get("reqd_work_group_size")):
            return required
        least, most = work_group_sizes(self.program.function)
        total = max(least, min(size, most))
        return [total // 8, 4, 2] if self._has_axes and total % 8 == 0 else [total, 1, 1]

    def identities(self, trial: Trial) -> Identities:
        """Those of the first wave of the trial's work-group."""
        ids = trial.grid.identities([trial.group], self.lanes)

        def first(word: Array) -> Array:
            return word[0] if word.ndim == 2 else word

        group = [first(axis)[0] for axis in ids.group]
        return Identities(group, list(map(first, ids.item)), ZERO, self.lanes.pack(trial.active))

    def install(self, trial: Trial, symbols: Symbols, memory: MadeUp) -> tuple[Pointers, bytes]:
        """Adds the variables and what a runtime sets up. Both sides get the same addresses."""
        symbols.install(memory)
        while len(memory.regions) < len(self.variables) + 32:  # Room for the compiler's own.
            memory.add("nothing", b"", is_writable=False)
        kernel, grid = self.program.function, trial.grid
        slots = slots_of(kernel) if self.is_kernel else []
        hidden = round_up(max((slot.offset + slot.size for slot in slots), default=0), 8)
        segment = bytearray(hidden + HIDDEN_BYTES)
        for slot, parameter, value in zip(
            slots, kernel.signature.parameters, trial.arguments, strict=False
        ):
            for (leaf, offset), part in zip(
                leaves(parameter.type, slot.offset), flattened(value), strict=True
            ):
                segment[offset : offset + leaf.store_size] = as_bytes(part, leaf, 1).tobytes()
        pack_hidden(segment, hidden, kernel, grid, {})
        address = memory.add("the kernel's arguments", bytes(segment), is_writable=False)
        packet = memory.add(
            "the dispatch packet", dispatch_packet(grid, address, 0, 0), is_writable=False
        )
        return Pointers(
            address, address + hidden, packet, memory.add("the queue", queue(), is_writable=False)
        ), bytes(segment)
