"""Matches a definition's parameters with one instruction's operands."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from ...mir import BlockRef, Imm, Instruction, Reg
from ...target import register
from .. import modes
from ..isa import Definition
from ..operands import Operands, Reader
from ..operation import Unsupported, constant
from ..waves import Waves
from . import sources
from .dpp import Shuffle
from .results import previous_value
from .sources import Source

SCC = register("scc")
Evaluate = Callable[[Waves], Any]


class Binding:
    """`uses` are the positions to take sources from: all of them, or one half of a dual's."""

    def __init__(
        self,
        definition: Definition,
        instruction: Instruction,
        operands: Operands,
        destinations: list[Reg],
        uses: range,
    ) -> None:
        self.definition, self.instruction, self.operands = definition, instruction, operands
        self.destinations = destinations
        opcode = instruction.opcode
        self.is_vector = opcode.is_valu or opcode.is_ds or opcode.name.startswith("V_")
        self.shuffle = (
            Shuffle(instruction, operands.lanes) if "dpp" in opcode.name.lower() else None
        )
        given = sources.sources_of(instruction, uses)
        self.spare = [source for source in given if not isinstance(source.operand, BlockRef)]
        if definition.name == "V_PK_FMAC_F16":  # It has no op_sel, and no tied operand.
            listed = [self.spare[0].operand, self.spare[1].operand, destinations[0]]
            self.spare = [Source(operand, sources.OP_SEL_HI) for operand in listed]
        self.sources = {name: self._take(kind) for name, kind in definition.parameters.items()}
        self.varies = any(operands.varies(source.operand) for source in self.sources.values())

    def _take(self, kind: str) -> Source:
        if kind == "exec":
            return Source(self.operands.exec)
        if kind == "old":
            return Source(previous_value(self.instruction))
        if self.spare:
            return self.spare.pop(0)
        if kind == "flag":
            return Source(self.operands.vcc if self.is_vector else Reg(SCC))
        if "BITOP2" in self.instruction.name:
            return Source(Imm(0))
        raise Unsupported("it has too few sources")

    @property
    def meaning(self) -> str:
        kinds, named = self.definition.parameters, self.sources.items()
        names = {n: sources.describe(source, kinds[n], self.operands) for n, source in named}
        return self.definition.description.format_map(names)

    def bits_of(self, kind: str) -> int:
        return int(kind[1:]) if kind[1:].isdecimal() else self.operands.lanes.size

    def typed(self, read: Reader, kind: str) -> Reader:
        """Raw bits as the definition wants them."""
        view = sources.viewed(read, sources.dtype_of(kind))
        flush = modes.flusher(kind, self.operands.program, is_input=True)
        return (lambda waves: flush(waves, view(waves))) if flush else view

    @cached_property
    def readers(self) -> list[Reader]:
        readers = [self._reader(name, kind) for name, kind in self.definition.parameters.items()]
        return [self.shuffle.around(readers[0]), *readers[1:]] if self.shuffle else readers

    def _reader(self, name: str, kind: str) -> Reader:
        operands, source, opcode = self.operands, self.sources[name], self.instruction.opcode
        if kind in ("mask", "exec"):
            return operands.read_mask(source.operand)
        if kind == "flag" and self.is_vector:
            return operands.read_flags(source.operand)
        if kind == "flag":
            is_wide = isinstance(source.operand, Reg) and source.operand.bits > 32
            word = operands.read(source.operand, 64 if is_wide else 32)
            return lambda waves: word(waves) != 0
        kind = self.definition.results[0] if kind == "old" else kind
        if "_MIX" in opcode.name:
            read = sources.read_mixed(source, operands)
        elif opcode.is_vop3p and source.value_type in ("v2f16", "v2i16"):
            read = sources.read_both_halves(source, operands)
        else:
            is_select = self.definition.name.startswith(("V_CNDMASK", "V_SET_INACTIVE"))
            read = sources.read_source(source, kind, operands, has_sign=kind[0] == "f" or is_select)
        typed, is_constant = self.typed(read, kind), isinstance(source.operand, Imm)
        if not is_constant or modes.flusher(kind, operands.program, is_input=True):
            return typed
        # Beside an array, NumPy is quickest with a 0-d array; a count is first worked on alone.
        value, meets_array = typed(NO_WAVES), self.varies and name not in ("count", "offset")
        return constant(np.asarray(value) if meets_array else value)

    @cached_property
    def function(self) -> Callable[..., Any]:
        """The definition, with the instruction's clamp and immediates taken into account."""
        definition, instruction = self.definition, self.instruction
        function = definition.function
        if instruction.imm("clamp") and definition.results[0][0] in "iu":
            function = definition.saturating or function
        spare = (source.operand.value for source in self.spare if isinstance(source.operand, Imm))
        keywords = {
            name: instruction.imm(name) if instruction.get(name) else next(spare, 0)
            for name in definition.keywords
            if name != "waves"
        }
        return partial(function, **keywords) if keywords else function

    def call(self, readers: list[Reader] | None = None) -> Evaluate:
        """Calls the definition on what the readers give."""
        function, readers = self.function, self.readers if readers is None else readers
        if "waves" in self.definition.keywords:
            return lambda waves: function(*[read(waves) for read in readers], waves=waves)
        match readers:
            case [a]:
                return lambda waves: function(a(waves))
            case [a, b]:
                return lambda waves: function(a(waves), b(waves))
            case [a, b, c]:
                return lambda waves: function(a(waves), b(waves), c(waves))
        return lambda waves: function(*[read(waves) for read in readers])


# Reading an immediate looks at no registers.
NO_WAVES: Any = None
