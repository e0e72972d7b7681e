"""Buffer descriptors: the four dwords that say where a buffer is and what it holds."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...target import Subtarget
from ..isa.numbers import field
from ..lanes import ZERO, Word, join, select
from .formats import Format, formats
from .spaces import SCRATCH_REGION

_IDENTITY_SELECT = 4 | 5 << 3 | 6 << 6 | 7 << 9
_CHECK_INDEX_AND_OFFSET, _CHECK_INDEX, _CHECK_NOTHING, _CHECK_OFFSET = range(4)


def _has_long_fields(subtarget: Subtarget) -> bool:
    return subtarget.has("45-bit-num-records-buffer-resource")


def encode_descriptor(
    subtarget: Subtarget, address: int, records: int, stride: int, format: Format
) -> list[int]:
    """The dwords for `records` elements of `stride` bytes, or `records` bytes if it is 0."""
    if _has_long_fields(subtarget):
        packed = address | records << 57 | stride << 108
    else:
        number = next(n for n, known in formats(subtarget.generation).items() if known == format)
        if subtarget.generation < 10:
            flags = (number & 15) << 15 | number >> 4 << 12
            records *= stride if stride and subtarget.generation == 8 else 1
        else:
            flags = number << 12 | (subtarget.generation == 10) << 24
            flags |= (_CHECK_INDEX if stride else _CHECK_OFFSET) << 28
        packed = address | stride << 48 | records << 64 | (flags | _IDENTITY_SELECT) << 96
    return [packed >> shift & 0xFFFFFFFF for shift in range(0, 128, 32)]


def scratch_descriptor() -> list[int]:
    """Swizzled, with the lane number added to the index, and no size limit."""
    return [0, SCRATCH_REGION | 1 << 31, 0xFFFFFFFF, 0x00E00000 | 4 << 15 | _IDENTITY_SELECT]


class Descriptor(NamedTuple):
    """Four words, read by the rules of one subtarget."""

    words: list[Word]
    subtarget: Subtarget

    @property
    def base(self) -> Word:
        high_bits = 25 if _has_long_fields(self.subtarget) else 16
        return join(self.words[0], self.words[1] & np.uint32(2**high_bits - 1))

    @property
    def is_scratch(self) -> Word:
        return self.words[1] & 0xFFFF == SCRATCH_REGION

    @property
    def stride(self) -> Word:
        if _has_long_fields(self.subtarget):
            return field(self.words[3], 12, 14)
        return field(self.words[1], 16, 14)

    @property
    def records(self) -> Word:
        if _has_long_fields(self.subtarget):
            return join(self.words[2], self.words[3] & 63) << 7 | self.words[1] >> 25
        return np.uint64(self.words[2])

    @property
    def adds_lane(self) -> Word:
        return np.False_ if _has_long_fields(self.subtarget) else self.words[3] >> 23 & 1 == 1

    @property
    def format_number(self) -> Word:
        flags, generation = self.words[3], self.subtarget.generation
        if generation < 10:
            return field(flags, 15, 4) | field(flags, 12, 3) << 4
        return field(flags, 12, 7 if generation == 10 else 6)

    def offset_of(self, index: Word, offset: Word) -> Word:
        """The distance from the base. A swizzled buffer interleaves its elements dword by dword."""
        linear = np.uint64(index) * self.stride + offset
        is_swizzled = self.words[1] >> (30 if self.subtarget.generation >= 11 else 31) != 0
        if _has_long_fields(self.subtarget) or not np.any(is_swizzled):
            return linear
        group = np.uint64(8) << field(self.words[3], 21, 2)
        swizzled = (index // group * self.stride + (offset & ~np.uint32(3))) * group
        return select(is_swizzled, swizzled + index % group * 4 + (offset & 3), linear)

    def holds(self, index: Word, offset: Word, size: int, *, is_indexed: bool) -> Word:
        """The range check. As LLVM documents it, the scalar offset takes no part."""
        end, records, stride = np.uint64(offset) + size, self.records, self.stride
        if self.subtarget.generation == 8:
            return np.uint64(index) * stride + end <= records
        by_index = index < records
        if self.subtarget.generation < 10 or _has_long_fields(self.subtarget):
            return select(stride != (ZERO if is_indexed else stride), by_index, end <= records)
        rule = field(self.words[3], 28, 2)
        return np.select(
            [rule == _CHECK_INDEX_AND_OFFSET, rule == _CHECK_INDEX, rule == _CHECK_NOTHING],
            [by_index & (end <= stride), by_index, records != 0],
            end <= records,
        )
