"""Wraps an instruction's definition in its encoding: e32, e64, SDWA, DPP, packed or dual."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...mir import BlockRef, Instruction, Reg
from ...target import register
from .. import modes
from ..isa import DEFINITIONS, Definition, base_name
from ..isa.numbers import unsigned
from ..lanes import Word, join
from ..operands import Operands, Reader, Sink
from ..operation import Step, Target, Unsupported, operation
from ..waves import Compute, Waves, Words
from . import results, sources
from .dpp import Shuffle
from .results import SCC_SINK, before
from .sources import OP_SEL, Source, dtype_of

_SCC = register("scc")
_DUAL = re.compile(r"V_DUAL_(\w+?)_X_(\w+)")
Evaluate = Callable[[Waves], Any]


def definitions_of(opcode_name: str) -> list[Definition]:
    """One definition, or two for a dual-issue opcode, or none if any is missing."""
    dual = _DUAL.fullmatch(opcode_name)
    names = [f"V_{half}" for half in dual.groups()] if dual else [opcode_name]
    names = [base_name(name).replace("BITOP2", "BITOP3") for name in names]
    return [DEFINITIONS[name] for name in names] if set(names) <= DEFINITIONS.keys() else []


def decode(instruction: Instruction, operands: Operands) -> Step | None:
    definitions = definitions_of(instruction.name)
    if not definitions:
        return None
    opcode = instruction.opcode
    destinations = [instruction.reg(position) for position in range(opcode.num_defs)]
    uses = range(opcode.num_defs, len(opcode.operands))
    if len(definitions) == 1:
        plan = _Plan(definitions[0], instruction, operands, destinations, uses)
        return operation(
            instruction, plan.compute, plan.targets, plan.meaning, across_lanes=plan.across_lanes
        )
    # Both halves of a dual instruction read their sources before either writes.
    middle = opcode.positions.get("src0Y_modifiers", opcode.positions["src0Y"])
    x, y = (
        _Plan(definition, instruction, operands, [destination], part)
        for definition, destination, part in zip(
            definitions,
            destinations,
            (range(uses.start, middle), range(middle, uses.stop)),
            strict=True,
        )
    )
    meaning = f"{x.meaning}. At the same time, {y.meaning[0].lower()}{y.meaning[1:]}"
    return operation(
        instruction, lambda w: (*x.compute(w), *y.compute(w)), [*x.targets, *y.targets], meaning
    )


class _Plan:
    """One definition bound to one instruction's operands."""

    def __init__(
        self,
        definition: Definition,
        instruction: Instruction,
        operands: Operands,
        destinations: list[Reg],
        uses: range,
    ) -> None:
        self.definition, self.instruction, self.operands = definition, instruction, operands
        self.opcode, self.destinations = instruction.opcode, destinations
        self.is_vector = self.opcode.is_valu or self.opcode.is_ds or self.opcode.name[:2] == "V_"
        self.shuffle = (
            Shuffle(instruction, operands.lanes) if "dpp" in self.opcode.name.lower() else None
        )
        self.across_lanes = definition.across_lanes or self.shuffle is not None
        self.bound = self._bind(sources.sources_of(instruction, uses))
        self.varies = any(operands.varies(source.operand) for source in self.bound.values())
        names = {name: operands.name(source.operand) for name, source in self.bound.items()}
        self.meaning = definition.description.format_map(names)
        is_packed = definition.name.startswith("V_PK_")
        evaluate, sinks = self._packed() if is_packed else self._plain()
        self.targets = [target for sink in sinks for target in sink.targets]
        if definition.ignores_exec:
            self.targets = [Target(key, "whole") for key, _ in self.targets]
        self.compute = _spread(evaluate, sinks)

    # Sources

    def _bind(self, given: list[Source]) -> dict[str, Source]:
        """The source for each parameter."""
        bound, operands = {}, self.operands
        given = [source for source in given if not isinstance(source.operand, BlockRef)]
        if self.definition.name == "V_PK_FMAC_F16":  # It has no op_sel, and no tied operand.
            given = [*given[:2], Source(self.destinations[0])]
            given = [source._replace(modifiers=sources.OP_SEL_HI) for source in given]
        for name, kind in self.definition.parameters.items():
            if kind == "exec":
                bound[name] = Source(operands.exec)
            elif kind == "old":
                bound[name] = Source(results.previous_value(self.instruction))
            elif given:
                bound[name] = given.pop(0)
            elif kind == "flag":
                bound[name] = Source(operands.vcc if self.is_vector else Reg(_SCC))
            elif "BITOP2" in self.opcode.name:
                bound[name] = Source(Reg(register("sgpr_null")))
            else:
                raise Unsupported("it has too few sources")
        self.spare = given
        return bound

    def _reader(self, source: Source, kind: str, is_first: bool) -> Reader:
        operands = self.operands
        if kind in ("mask", "exec"):
            return operands.read_mask(source.operand)
        if kind == "flag":
            if self.is_vector:
                return operands.read_flags(source.operand)
            word = operands.read(
                source.operand, 64 if getattr(source.operand, "bits", 0) > 32 else 32
            )
            return lambda waves: word(waves) != 0
        kind = self.definition.results[0] if kind == "old" else kind
        if "_MIX" in self.opcode.name:
            read = sources.read_mixed(source, operands)
        elif self.opcode.is_vop3p and source.value_type in ("v2f16", "v2i16"):
            read = sources.read_both_halves(source, operands)
        else:
            is_select = self.definition.name.startswith(("V_CNDMASK", "V_SET_INACTIVE"))
            read = sources.read_source(source, kind, operands, has_sign=kind[0] == "f" or is_select)
        read = sources.viewed(read, dtype_of(kind))
        if is_first and self.shuffle:
            return self.shuffle.around(read)
        read = sources.folded(read, source, operands, for_lanes=self.varies)
        flush = modes.flusher(kind, operands.program, is_input=True)
        return (lambda waves: flush(waves, read(waves))) if flush else read

    def _call(self, readers: list[Reader]) -> Evaluate:
        definition, instruction = self.definition, self.instruction
        function = definition.function
        if instruction.imm("clamp") and definition.results[0][0] in "iu":
            function = definition.saturating or function
        spare = iter(getattr(source.operand, "value", 0) for source in self.spare)
        keywords = {
            name: instruction.imm(name) if instruction.get(name) else next(spare, 0)
            for name in definition.keywords
            if name != "waves"
        }
        function = partial(function, **keywords) if keywords else function
        if "waves" in definition.keywords:
            return lambda waves: function(*[read(waves) for read in readers], waves=waves)
        match readers:
            case [a]:
                return lambda waves: function(a(waves))
            case [a, b]:
                return lambda waves: function(a(waves), b(waves))
            case [a, b, c]:
                return lambda waves: function(a(waves), b(waves), c(waves))
        return lambda waves: function(*[read(waves) for read in readers])

    # Results

    def _plain(self) -> tuple[Evaluate, list[Sink]]:
        kinds, pairs = self.definition.results, self.definition.parameters.items()
        readers = [self._reader(self.bound[n], kind, i == 0) for i, (n, kind) in enumerate(pairs)]
        evaluate = self._call(readers)
        if "_CMP" in self.definition.name:
            evaluate = _undefined_where_sources_are(evaluate, readers)
        remaining = iter(self.destinations)
        sinks = [
            self._sink(kind, None if kind == "exec" else next(remaining, None)) for kind in kinds
        ]
        if self.opcode.is_salu and _SCC in self.opcode.implicit_defs and SCC_SINK not in sinks:
            call, is_single = evaluate, len(kinds) == 1
            sinks.append(SCC_SINK)
            if is_single:
                return lambda waves: (value := call(waves), value != 0), sinks
            return lambda waves: (*(values := call(waves)), values[-1] != 0), sinks
        if (
            self.definition.name.startswith(("V_CMPX", "V_CMPSX"))
            and "nosdst" not in self.opcode.name
        ):
            call = evaluate
            return lambda waves: (call(waves),) * 2, [*sinks, self._flags_sink(self.operands.exec)]
        return evaluate, sinks

    def _sink(self, kind: str, destination: Reg | None) -> Sink:
        operands = self.operands
        if kind == "flag":
            if self.is_vector:
                implied = operands.exec if "nosdst" in self.opcode.name else operands.vcc
                return self._flags_sink(destination or implied)
            return results.scalar_flag_sink(destination, operands) if destination else SCC_SINK
        if kind in ("mask", "exec") or destination is None:
            return self._one_per_wave(destination or operands.exec, operands.lanes.size)
        bits = int(kind[1:])
        if operands.is_scalar_place(destination):
            sink = self._one_per_wave(destination, bits)
        else:
            sink = results.value_sink(destination, bits, self.instruction, operands)
        if shuffle := self.shuffle:
            old = operands.read(results.previous_value(self.instruction), bits)
            sink = before(
                sink, lambda waves, new: np.where(shuffle.writers(waves), new, old(waves))
            )
        flush = modes.flusher(kind, operands.program, is_input=False)
        return before(sink, results.to_bits(kind, self.instruction, flush))

    def _one_per_wave(self, destination: Reg, bits: int) -> Sink:
        sink = self.operands.sink(destination, bits, clears=True)
        collapses = self.varies and self.operands.is_scalar_place(destination)
        return before(sink, Waves.first_active if collapses else None)

    def _flags_sink(self, destination: Reg) -> Sink:
        sink, shuffle = self.operands.flags_sink(destination), self.shuffle
        return before(
            sink, (lambda waves, flags: flags & shuffle.writers(waves)) if shuffle else None
        )

    def _packed(self) -> tuple[Evaluate, list[Sink]]:
        """The definition applied twice, to the lower and the upper elements."""
        kind, operands = self.definition.results[0], self.operands
        bits, dtype = int(kind[1:]), dtype_of(kind)
        finish = results.to_bits(kind, self.instruction, None)

        def element(upper: bool) -> Evaluate:
            if self.definition.name == "V_PK_MOV_B32":  # Each half has a source of its own.
                source = self.spare[0] if upper else self.bound["a"]
                return operands.read_dwords(source.operand, 2)[bool(source.modifiers & OP_SEL)]
            raw = (
                sources.read_element(s, bits, operands, upper=upper) for s in self.bound.values()
            )
            return self._call([sources.viewed(read, dtype) for read in raw])

        lower, higher = element(False), element(True)

        def evaluate(waves: Waves) -> Word:
            low, high = finish(waves, lower(waves)), finish(waves, higher(waves))
            return join(low, high) if bits == 32 else np.uint32(low) | np.uint32(high) << 16

        self.meaning += ", for each of two elements"
        return evaluate, [operands.sink(self.destinations[0], 2 * bits)]


def _undefined_where_sources_are(compare: Evaluate, readers: list[Reader]) -> Evaluate:
    """Three worlds would seldom hit the value that a compare looks for, so it is stricter."""

    def evaluate(waves: Waves) -> Word:
        if waves.world != 2:
            return compare(waves)
        waves.world = 1
        others = [unsigned(read(waves)) for read in readers]
        waves.world = 0
        a, b = (unsigned(read(waves)) != other for read, other in zip(readers, others, strict=True))
        flipped = compare(waves) ^ (a | b)
        waves.world = 2
        return flipped

    return evaluate


def _spread(evaluate: Evaluate, sinks: list[Sink]) -> Compute:
    """One word per target, from one result per sink."""
    spreads = [sink.spread for sink in sinks]
    if len(sinks) == 1:
        spread = spreads[0]
        if spread is None:
            return lambda waves: (evaluate(waves),)
        return lambda waves: spread(waves, evaluate(waves))
    if not any(spreads):
        return evaluate

    def compute(waves: Waves) -> Words:
        words: list[Word] = []
        for spread, value in zip(spreads, evaluate(waves)):  # noqa: B905
            words += spread(waves, value) if spread else (value,)
        return words

    return compute
