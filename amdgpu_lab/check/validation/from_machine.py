"""Runs machine code on a trial, with the arguments where its calling convention puts them."""

from __future__ import annotations

import numpy as np

from ... import mir, target
from ...abi.conventions import Place, leaves
from ...abi.inputs import FIXED_INPUTS, descriptor_from_attributes, places_of
from ...analysis.budget import callee_saved_units
from ...analysis.resources import with_callees
from ...errors import LabError
from ...sim.engine.machine import Machine
from ...sim.interpreter.outline import module_for
from ...sim.interpreter.values import Bits, flattened, from_dwords, held, regrouped
from ...sim.lanes import Word, uint32
from ...sim.memory.descriptors import scratch_descriptor
from ...sim.memory.spaces import CODE_REGION
from ...sim.observe.log import FindingLog
from ...sim.observe.recorder import TraceRecorder
from ...sim.runtime import kernel_inputs
from ...sim.runtime.programs import checked_program
from ...sim.runtime.startup import set_dwords, start
from ...sim.state.keys import physical_key
from ...sim.state.registers import VECTOR
from ...sim.state.waves import Waves
from .making import WINDOW
from .memory import MadeUp, noise
from .trial import Original, Outcome, Trial

_RESULT_ADDRESS = WINDOW.start - 0x2000


def _key(place: Place) -> int:
    return physical_key(target.register(f"{place.file}{place.number}"))


_STACK_POINTER = physical_key(target.register("sgpr32"))
_RETURN_ADDRESS = {physical_key(target.register(name)) for name in ("sgpr30", "sgpr31")}


def _alone(function: mir.Function, original: Original) -> mir.Function:
    """A copy, in a module with only what it needs, and with the IR's variables in the same
    order."""
    given, needed = function.module.variables, with_callees(function)
    variables = {}
    for name, declared in original.variables.items():
        own = given.get(name) or given.get(f".L{name}")
        variables[own.name if own else name] = own or declared
    pending = [
        op.name
        for each in needed
        for i in each.instructions()
        for op in i.operands
        if isinstance(op, mir.Symbol)
    ]
    pending += [link.symbol for each in variables.values() for link in each.relocations]
    for name in pending:
        if name in given and name not in variables:
            variables[name] = given[name]
            pending += [link.symbol for link in given[name].relocations]
        elif name in function.module and function.module[name] not in needed:
            needed += [each for each in with_callees(function.module[name]) if each not in needed]
    module = module_for(original.function, variables)
    if function.language == "mir":
        module.ir.signatures = function.module.ir.signatures
    module.functions = [each.copy() for each in needed]
    for each in module:
        each.module = module
    return module[0]


class Compiled:
    """Machine code at any stage, made ready to be run again and again."""

    def __init__(self, function: mir.Function, original: Original) -> None:
        self.original, self.function = original, _alone(function, original)
        function, info = self.function, self.function.info
        if function.subtarget.wave_size != original.lanes.size:
            raise LabError(
                f"the code is for {function.subtarget}, and the IR for "
                f"{original.function.subtarget}"
            )
        if function.language == "asm" and original.is_kernel and "descriptor" not in info:
            info["descriptor"] = descriptor_from_attributes(function)
            places = places_of(function)
            del info["descriptor"]
            info["argumentInfo"] = {
                name: {"reg": str(reg), "mask": 1 << shift} for name, (reg, shift) in places.items()
            }
        elif original.function.signature.convention in ("ccc", "fastcc", "coldcc"):
            info["argumentInfo"] = FIXED_INPUTS
        self.program = checked_program(function)
        is_framed = self.program.stage >= mir.Stage.FRAMED and not function.is_entry
        named = (
            op.physical
            for each in function.module
            for i in each.instructions()
            for op in i.registers
            if op.physical
        )
        registers = (
            {each for each in named if each.file in ("sgpr", "vgpr", "agpr")}
            if is_framed
            else set()
        )
        self._keys = sorted(
            {physical_key(each) + n for each in registers for n in range((each.size + 1) // 2)}
        )
        self._preserved = callee_saved_units(function)
        if {"internal", "private"} & set(function.signature.linkage):
            self._preserved = 0  # llc knows all its callers, and tells them what it overwrites.

    def run(self, trial: Trial, max_steps: int, *, is_traced: bool = False) -> Outcome:
        original, memories, lanes = self.original, trial.memories.fresh(), self.program.lanes
        pointers, segment = original.install(trial, self.program.symbols, memories.memory)
        machine, ids = (
            Machine(self.program, memories.memory, lds_size=0),
            original.identities(trial),
        )
        machine.lds, machine.scratch = memories.lds, memories.scratch
        for key in self._keys:  # A caller leaves something in every register.
            junk = noise(key * 64 + lanes.ids.astype(np.uint64), trial.seed)
            machine.set_register(key, junk if key >= VECTOR else junk[0])
        if (
            self.function.info.keys() & {"descriptor", "argumentInfo"}
            and not self.function.signature.is_shader
        ):
            kernel_inputs.set_inputs(machine, ids, pointers, segment)
        if self.function.signature.is_shader and "mesa3d" in self.function.subtarget.triple:
            is_compute = self.function.signature.convention == "amdgpu_cs"
            pointer = scratch_descriptor()[:2] if is_compute else [0, CODE_REGION]
            set_dwords(machine, target.register("sgpr0"), pointer)  # It leads to scratch.
        start(machine, ids.exec)
        self._pass_arguments(machine, trial)
        before = {key: machine.bank.take(key, np.array([0])).value for key in self._keys}
        log, recorder = FindingLog(), TraceRecorder(machine, 0) if is_traced else None
        machine.listen(log, *filter(None, [recorder]))
        machine.run(max_steps)
        waves = machine.last_waves
        outcome = Outcome(
            [], memories, log.findings, machine.steps, recorder.finish() if recorder else None
        )
        if original.passing:
            self._fetch_result(waves, memories.scratch, outcome)
            outcome.broken_rule = self._broken_rule(waves, before, trial) if self._keys else ""
        return outcome

    def _pass_arguments(self, machine: Machine, trial: Trial) -> None:
        if not (passing := self.original.passing):
            return
        for argument, value, places in zip(
            self.original.function.arguments, trial.arguments, passing.arguments, strict=True
        ):
            values, kinds = flattened(value), [leaf for leaf, _ in leaves(argument.type)]
            wholes = (
                [
                    regrouped(v, k.count, k.scalar.bits, k.bits).bits
                    for v, k in zip(values, kinds, strict=True)
                ]
                if places
                else []
            )
            for part, place in places:
                word = held(wholes[part.leaf] >> part.start, part.bits)[0, 0]
                is_extended = (
                    argument.attributes.keys() & {"zeroext", "signext"}
                    and not kinds[part.leaf].is_vector
                )
                above = (
                    noise(word, trial.seed)
                    if not is_extended
                    else 0 - (word >> part.bits - 1) * ("signext" in argument.attributes)
                )
                if part.bits == 1 and place.file == "stack":
                    above = above * 0  # It is stored as a whole byte.
                word = uint32(word | above.astype(np.uint64) << part.bits)
                self._put(machine, place, word if len(word) > 1 else word[0])
        if passing.result_pointer:
            self._put(machine, passing.result_pointer, uint32(_RESULT_ADDRESS))

    def _put(self, machine: Machine, place: Place, word: Word) -> None:
        ids = self.program.lanes.ids
        if place.file == "stack":
            machine.scratch.write(np.full(len(ids), place.number), ids, 4, word)
        else:
            machine.set_register(_key(place), word)

    def _fetch_result(self, waves: Waves, scratch: MadeUp, outcome: Outcome) -> None:
        passing, signature, ids = (
            self.original.passing,
            self.original.function.signature,
            self.program.lanes.ids,
        )
        assert passing
        for number, (leaf, offset) in enumerate(leaves(signature.result)):
            if passing.result_pointer:
                places = range(
                    _RESULT_ADDRESS + offset, _RESULT_ADDRESS + offset + leaf.store_size, 4
                )
                outcome.result.append(
                    from_dwords(
                        [
                            Bits(held(scratch.read(np.full(len(ids), at), ids, 4)[0], 32))
                            for at in places
                        ],
                        leaf,
                    )
                )
                continue
            bits = unknown = held(0, leaf.bits)
            for part, place in (each for each in passing.result if each[0].leaf == number):
                word = _register(waves, _key(place))
                bits, unknown = (
                    whole | held(held(own, part.bits), leaf.bits) << part.start
                    for whole, own in ((bits, word.bits), (unknown, word.unknown))
                )
                outcome.extensions = [word]
            outcome.result.append(regrouped(Bits(bits, unknown), 1, leaf.bits, leaf.scalar.bits))

    def _broken_rule(self, waves: Waves, before: dict[int, Word], trial: Trial) -> str:
        assert self.original.passing
        lanes, results = (
            self.program.lanes,
            {_key(place) for _, place in self.original.passing.result},
        )
        if waves.exec != lanes.pack(trial.active):
            return "it returns with other lanes active than it was called with"
        for key, old in before.items():
            name = self.program.name_key(key)
            is_kept = self._preserved >> 2 * (key % VECTOR) & 1 and key not in results
            changed = waves.cell(key).value != old
            if (is_kept or key == _STACK_POINTER) and key not in _RETURN_ADDRESS and changed.any():
                return f"it changes {name}, which its caller counts on it to keep"
            if (
                key >= VECTOR
                and not self.original.is_convergent
                and (changed & ~trial.active).any()
            ):
                return f"it changes {name} in lanes that were not active"
        return ""


def _register(waves: Waves, key: int) -> Bits:
    cell = waves.cell(key)
    if cell.undefined is None:
        return Bits(held(cell.value, 32))
    doubts = (cell.value ^ cell.others[0] | cell.value ^ cell.others[1]) & waves.lanes.spread(
        cell.undefined
    )
    return Bits(held(cell.value, 32), held(doubts, 32))
