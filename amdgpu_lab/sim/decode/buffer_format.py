"""Formatted buffer accesses, which convert between an element's channels and registers."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...mir import Instruction
from ...wording import counted
from ..isa.numbers import field, unsigned
from ..lanes import ZERO, Word, select
from ..memory.access import Access, Loaded
from ..memory.descriptors import Descriptor
from ..memory.formats import Format, formats
from ..operands import Operands
from ..operation import Step, Unsupported
from ..waves import Waves, Words
from .transfer import Addressing, receive

_FIRST_CHANNEL = 4  # In a descriptor's selectors, 0 and 1 are themselves and 4 to 7 are channels.


def decode(instruction: Instruction, operands: Operands, what: str, addressing: Addressing) -> Step:
    """`what` is the middle of the opcode's name: FORMAT_XY, FORMAT_D16_XYZW, ..."""
    if "_HI_" in what:
        raise Unsupported("formatted accesses to the high half of a register are not simulated")
    access = _Formatted(instruction, operands, what, addressing)
    channels = counted(access.count, "channel")
    if instruction.opcode.may_store:
        meaning = f"Converts and stores {channels} to {addressing.text}"
        return Step(access.store, instruction, (), meaning)
    keys = tuple(operands.keys(access.data))
    return Step(
        access.load, instruction, keys, f"Loads and converts {channels} from {addressing.text}"
    )


class _Formatted:
    def __init__(
        self, instruction: Instruction, operands: Operands, what: str, addressing: Addressing
    ) -> None:
        self.instruction, self.operands, self.addressing = instruction, operands, addressing
        self.data = instruction.reg("vdata")
        self.count = len(what.removesuffix("_UNPACKED").rpartition("_")[2])
        self.is_half = "D16" in what
        self.per_dword = 2 if self.is_half and "UNPACKED" not in what else 1

    def _by_format(
        self, waves: Waves, words: Words, *, writes: bool
    ) -> Iterator[tuple[Format, Word, Access]]:
        """Each format in use, with its lanes. An invalid one reads zero and writes nothing."""
        subtarget = self.operands.subtarget
        numbers = Descriptor(list(words[:4]), subtarget).format_number
        if self.instruction.opcode.is_mtbuf:
            numbers = np.uint32(self.instruction.imm("format"))
        for number in np.unique(numbers).tolist():
            if format := formats(subtarget.generation).get(number):
                lanes = numbers == number
                routes = self.addressing.routes(waves, words, 0, format.size)
                routes = [route._replace(lanes=route.lanes & lanes) for route in routes]
                yield (
                    format,
                    lanes,
                    Access(waves, self.instruction, routes, format.size, writes=writes),
                )

    def load(self, waves: Waves) -> None:
        words, values = self.addressing.words(waves, self.instruction), [ZERO] * self.count
        for format, lanes, access in self._by_format(waves, words, writes=False):
            pieces = _pieces(access)
            loaded = [access.load(start, size) for _, start, size in pieces]
            waves.machine.observe(waves, "load", pieces, loaded)
            channels = format.decode([each.value for each in loaded])
            one = np.uint32(1) if format.is_integer else unsigned(np.float32(1))
            choices = [ZERO, one, ZERO, ZERO, *channels, *[ZERO, ZERO, one][len(channels) - 1 :]]
            for index in range(self.count):
                selector = np.uint32(_FIRST_CHANNEL + index)
                if not self.instruction.opcode.is_mtbuf:
                    selector = field(words[3], 3 * index, 3)
                value = np.choose(selector, choices)
                if self.is_half:
                    half = (
                        value if format.is_integer else unsigned(np.float16(value.view(np.float32)))
                    )
                    value = np.uint32(np.uint16(half))
                values[index] = select(lanes, value, values[index])
        for dword, first in enumerate(range(0, self.count, self.per_dword)):
            group = values[first : first + self.per_dword]
            packed = sum((value << 16 * i for i, value in enumerate(group)), ZERO)
            receive(waves, self.operands.target(self.data, dword), Loaded(packed))

    def store(self, waves: Waves) -> None:
        words, readers = (
            self.addressing.words(waves, self.instruction),
            self.operands.read_dwords(self.data),
        )
        dwords = waves.decide(
            lambda w: [read(w) for read in readers], self.instruction, "what is stored"
        )
        for format, _, access in self._by_format(waves, words, writes=True):
            channels = [self._channel(dwords, index, format) for index in range(self.count)]
            pieces, values = _pieces(access), [Loaded(word) for word in format.encode(channels)]
            for (_, start, size), value in zip(pieces, values, strict=True):
                access.store(start, size, value)
            waves.machine.observe(waves, "store", pieces, values)

    def _channel(self, dwords: Words, index: int, format: Format) -> Word:
        word = dwords[index // self.per_dword]
        if not self.is_half:
            return word
        half = np.uint16(word >> 16 * (index % self.per_dword))
        if format.is_integer:
            return np.uint32(half.view(np.int16) if format.number == "sint" else half)
        return unsigned(np.float32(half.view(np.float16)))


def _pieces(access: Access) -> list[tuple[Access, int, int]]:
    return [(access, start, min(access.size, 4)) for start in range(0, access.size, 4)]
