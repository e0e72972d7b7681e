"""Runs IR on a trial: strictly for the reference, or plainly for what a pass has made of it."""

from __future__ import annotations

import numpy as np

from ... import ir
from ...abi.conventions import leaves
from ...ir import types
from ...mir import Instruction
from ...sim.errors import Unsupported
from ...sim.findings import Finding
from ...sim.interpreter import Interpreter, IRProgram, IRRecorder, StandIn
from ...sim.interpreter.values import Bits, all_unknown, flattened
from ...sim.lanes import Array, Word, uint32
from ...sim.memory.spaces import CODE_REGION, PRIVATE_REGION, SHARED_REGION
from ...sim.runtime.from_ir import hardware_inputs, kernel_arguments
from ...sim.state.access import Access, Transfer
from ...sim.state.batch import Batch
from ...sim.state.legs import Leg
from ...sim.state.listener import Listener
from ...sim.state.waves import Waves
from .making import WINDOW
from .memory import FIRST_BUFFER, PLACED, READER, WRITER, MadeUp
from .trial import Memories, Original, Outcome, StoredRange, Trial, as_bytes

_SPACING = 0x123400  # Between variables, so that no likely index leads from one into another.
_DYNAMIC_LDS = WINDOW.start // 2  # With the static part, it must end before the window.
_SEVERAL = 127
_ORDERLESS = {"add", "sub", "and", "or", "xor", "min", "max", "umin", "umax"}


class _OnMadeUpInputs(Interpreter):
    def __init__(
        self,
        program: IRProgram,
        original: Original,
        trial: Trial,
        memories: Memories,
        *,
        is_strict: bool,
    ) -> None:
        super().__init__(program, memories.memory, lds_size=0)
        self.original, self.trial, self.is_strict = original, trial, is_strict
        self.lds, self.scratch, self.ranges = memories.lds, memories.scratch, list[StoredRange]()
        in_lds = [
            each
            for each in program.function.module.variables.values()
            if each.address_space == types.LDS
        ]
        # Variables with no size are dynamic LDS, and all stand for the same bytes.
        self._lds_places = {
            each.name: PLACED + _SPACING * n * bool(each.size) for n, each in enumerate(in_lds, 1)
        }
        self._in_lds = [range(original.facts.lds_start, WINDOW.stop)]
        for each in in_lds:
            start = self._lds_places[each.name]
            self._in_lds.append(range(start, start + (each.size or _DYNAMIC_LDS)))
        self._in_scratch = [WINDOW, range(original.passing.stack_bytes if original.passing else 0)]
        if is_strict:
            memories.memory.fits = self._fits_in_memory
            memories.lds.fits = lambda at, size, _: _is_within(self._in_lds, at, size)
            memories.scratch.fits = lambda at, size, _: _is_within(self._in_scratch, at, size)

    def _fits_in_memory(self, addresses: Word, size: int, writes: bool) -> Word:
        assert isinstance(self.memory, MadeUp)
        named = enumerate(self.memory.regions)
        objects = [
            range(start := MadeUp.address_of(n), start + r.size)
            for n, r in named
            if r.size and (r.is_writable or not writes)
        ]
        return _is_within(
            [*objects, range(FIRST_BUFFER // 2 << 32, CODE_REGION << 32)], addresses, size
        )

    def allocate(self, size: int, alignment: int) -> int:
        if (start := PLACED + _SPACING * 4 * len(self._in_scratch)) >= 1 << 31:
            raise Unsupported("it makes too many allocas")
        self._in_scratch.append(range(start, start + size))
        return start

    def address_of(self, name: str) -> int:
        return self._lds_places.get(name) or super().address_of(name)

    def before_load(self, access: Access, type: ir.Type) -> None:
        for leg in access.legs if self.is_strict else ():
            assert isinstance(leg.space, MadeUp)
            count = len(leg.offsets)
            leg.space.settle(
                leg.space.keys(leg.offsets, leg.owners, access.size),
                lambda count=count: as_bytes(
                    self.trial.maker.leaf(type, count, self.instruction), type, count
                ),  # type: ignore[misc]
            )

    def after_store(self, access: Access, type: ir.Type, value: Bits) -> None:
        for leg in access.legs if not (value.low > value.high).all() else ():
            assert isinstance(leg.space, MadeUp)
            own = value.each(lambda part, at=leg.numbered: part[..., at % part.shape[2]])  # type: ignore[misc]
            self.ranges.append(
                StoredRange(
                    leg.space, leg.space.keys(leg.offsets, leg.owners, access.size), own, type
                )
            )

    def as_number(self, value: Bits, type: ir.Type) -> Bits:
        if not (self.is_strict and type.scalar.is_pointer and type.scalar.bits <= 64):
            return value
        low, region = value.bits % 2**32, value.bits >> 32
        space = type.scalar.address_space
        is_stack = (region == PRIVATE_REGION) | (space == types.PRIVATE)
        is_local = is_stack | (region == SHARED_REGION) | (space == types.LDS)
        is_chosen = is_local & (
            ((low >= PLACED) & (low < 1 << 31)) | (is_stack & (low > 0) & (low < WINDOW.start))
        )
        return value._replace(
            unknown=value.unknown
            | all_unknown(is_chosen | (region == CODE_REGION), type.scalar.bits)
        )


def _is_within(objects: list[range], addresses: Word, size: int) -> Word:
    starts, ends = np.array([(each.start, each.stop) for each in objects], np.uint64).T
    at = addresses[:, None]
    return np.asarray(((at >= starts) & (at < ends) & (at + np.uint64(size) <= ends)).any(axis=1))


class _Watcher(Listener):
    """Notes lanes that do what the IR leaves undefined, and races between the lanes of the wave."""

    def __init__(self, memories: Memories, lanes: int, *, is_in_step: bool) -> None:
        self._lanes, self._is_in_step = lanes, is_in_step
        self.memories, self.has_race = memories, False
        self.findings: list[Finding] = []

    def on_finding(self, finding: Finding) -> None:
        self.findings.append(finding)

    def on_barrier(self, batch: Batch, instruction: Instruction, rows: Array) -> None:
        for space in self.memories:
            space.table[WRITER:] = 0

    def on_access(self, waves: Waves, transfer: Transfer) -> None:
        (access,) = transfer.accesses
        assert isinstance(access.instruction, StandIn)
        instruction = access.instruction.ir
        if transfer.kind == "atomic" and instruction.predicate in _ORDERLESS:
            if not instruction.block or not instruction.block.function.users()[instruction]:
                return
        for leg in access.legs:
            if isinstance(space := leg.space, MadeUp) and space is not self.memories.scratch:
                columns, own = (
                    space.columns(space.keys(leg.offsets, 0, access.size)),
                    leg.numbered[:, None] + 1,
                )
                writers, readers = space.table[WRITER:, columns]
                row = READER if transfer.kind == "load" else WRITER
                space.table[row, columns] = own
                is_shared = space.table[row, columns] != own
                # What several lanes have written alike may be read by any, or replaced by all.
                is_by_a_few = row == WRITER and len(own) < self._lanes
                is_foreign = (writers != 0) & (writers != own)
                self.has_race |= bool((is_foreign & ((writers != _SEVERAL) | is_by_a_few)).any())
                if row == READER:
                    is_shared |= (readers != 0) & (readers != own)
                else:
                    is_read = ((readers != 0) & (readers != own)).any()
                    self.has_race |= bool(is_read and not self._is_in_step)
                    self.has_race |= bool(is_shared.any()) and (
                        transfer.kind == "atomic" or _differ(leg, transfer)
                    )
                space.table[row, columns[is_shared]] = _SEVERAL


def _differ(leg: Leg, transfer: Transfer) -> bool:
    """Whether some lane's store has been overwritten by another's."""
    pairs = zip(transfer.pieces, transfer.values, strict=True)
    return any(
        (leg.own(leg.read(start, size).value ^ stored.value) & uint32((1 << 8 * size) - 1)).any()
        or (
            stored.undefined is not None
            and leg.own(stored.undefined).any()
            and np.ptp(leg.own(stored.undefined)) != 0
        )
        for (_, start, size), stored in pairs
    )


def run_ir(
    original: Original,
    trial: Trial,
    max_steps: int,
    program: IRProgram | None = None,
    *,
    is_traced: bool = False,
) -> Outcome:
    """With a `program`, it is that which is run, and plainly."""
    memories, running = trial.memories.fresh(), program or original.program
    pointers, segment = original.install(trial, running.symbols, memories.memory)
    machine = _OnMadeUpInputs(running, original, trial, memories, is_strict=program is None)
    signature, inputs = (
        original.function.signature,
        hardware_inputs(original.identities(trial), pointers),
    )
    lacking = [] if running.subtarget.is_hsa else ["implicitarg.ptr", "dispatch.ptr", "queue.ptr"]
    lacking += [] if signature.is_kernel else ["kernarg.segment.ptr", "wave.id"]
    is_graphics = signature.is_shader or signature.convention == "amdgpu_gfx"
    machine.inputs = (
        {}
        if is_graphics
        else {name: value for name, value in inputs.items() if name not in lacking}
    )
    arguments = (
        kernel_arguments(running, segment, pointers.arguments)
        if signature.is_kernel
        else trial.arguments
    )
    machine.enter(arguments, trial.active, may_be_traced=is_traced)
    watcher, recorder = (
        _Watcher(memories, int(trial.active.sum()), is_in_step=original.is_in_step),
        IRRecorder(machine, 0) if is_traced else None,
    )
    machine.listen(watcher, *filter(None, [recorder]))
    machine.run(max_steps)
    parts = flattened(machine.result) if machine.result is not None else []
    result = [
        machine.as_number(part, leaf)
        for part, (leaf, _) in zip(parts, leaves(signature.result), strict=False)
    ]
    trace = recorder.finish() if recorder else None
    return Outcome(
        result,
        memories,
        watcher.findings,
        machine.steps,
        trace,
        machine.ranges,
        machine.reached,
        has_race=watcher.has_race,
    )
