"""The value of an IR instruction in every lane, with all that the LangRef leaves open about it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np

from ...abi.conventions import leaves
from ...ir import Type
from ..lanes import Array

NONE, NEVER = np.zeros((1, 1, 1), np.uint64), np.zeros((1, 1, 1), bool)
INFINITY = np.full((1, 1, 1), np.inf)
_BELOW_ALL = -INFINITY


class Bits(NamedTuple):
    """A scalar or a vector. Each array broadcasts to elements by waves by lanes.

    Numbers of up to 64 bits are held as uint64, and wider ones as Python's integers. An `unknown`
    bit could be either, as one of `undef` could. A float that may be any from `low` to `high` has
    those too; where `low` is above `high`, the bits say all that is known.
    """

    bits: Array
    unknown: Array = NONE
    poison: Array = NEVER
    low: Array = INFINITY
    high: Array = _BELOW_ALL

    @property
    def is_doubtful(self) -> Array:
        return cast(Array, self.poison | (self.unknown != 0))

    @property
    def known_ones(self) -> Array:
        return cast(Array, (self.bits | self.unknown) ^ self.unknown)

    def each(self, change: Callable[[Array], Array]) -> Bits:
        """With its elements or lanes rearranged. An array that is the same throughout is kept."""
        return Bits(*(part if part.size == 1 else change(part) for part in self))

    def element(self, index: int) -> Bits:
        return self.each(lambda part: part[index : index + 1] if len(part) > 1 else part)

    def poisoned(self, where: Array) -> Bits:
        return self._replace(poison=self.poison | where) if where.any() else self


Value: TypeAlias = "Bits | tuple[Value, ...]"  # A struct or an array is a plain tuple.


def ones(width: int) -> int:
    return (1 << width) - 1


def held(numbers: Any, width: int) -> Array:
    """Integers of any kind, wrapped to `width` bits."""
    array = np.array(numbers, object) if isinstance(numbers, int) else np.asarray(numbers)
    array = array.reshape((1,) * (3 - array.ndim) + array.shape)
    if width > 64 or array.dtype == object:
        wrapped = array.astype(object) & ones(width)
        return np.asarray(wrapped, object if width > 64 else np.uint64)
    return array.astype(np.uint64) & np.uint64(ones(width))


def exact(value: Bits, width: int, *, is_signed: bool) -> Array:
    """As numbers whose sums and products cannot overflow."""
    numbers = value.bits
    if width <= 64:
        spare = np.uint64(64 - width)
        numbers = (numbers << spare).view(np.int64) >> np.int64(spare) if is_signed else numbers
        is_small = max(int(numbers.max()), -int(numbers.min())) <= 1 << 31
        return numbers.astype(np.int64 if is_small else object)
    return cast(Array, numbers - (numbers >> width - 1 << width) if is_signed else numbers)


def all_unknown(where: Array, width: int) -> Array:
    return where * held(-1, width) if where.any() else held(0, width)


def computed(numbers: Any, width: int, *sources: Bits) -> Bits:
    """A result of which nothing is known unless its sources are known entirely."""
    is_unknown, poison = NEVER, NEVER
    for source in sources:
        is_unknown, poison = is_unknown | (source.unknown != 0), poison | source.poison
    return Bits(held(numbers, width), all_unknown(is_unknown, width), poison)


def filled(type: Type, *, is_undef: bool = False, is_poison: bool = False) -> Value:
    if type.is_aggregate:
        members = (type.member(index) for index in range(type.length))
        return tuple(filled(each, is_undef=is_undef, is_poison=is_poison) for each in members)
    width = type.scalar.bits
    return Bits(held(0, width), held(-is_undef, width), NEVER | is_poison)


def chosen(where: Array, first: Value, second: Value) -> Value:
    if not isinstance(first, Bits):
        return tuple(chosen(where, *pair) for pair in zip(first, second, strict=True))  # type: ignore[arg-type]
    pairs = zip(first, cast(Bits, second), strict=True)
    return Bits(*(one if one is other else np.where(where, one, other) for one, other in pairs))


def choose(where: Array, first: Bits, second: Bits) -> Bits:
    return cast(Bits, chosen(where, first, second))


def joined(elements: Sequence[Bits]) -> Bits:
    """A vector of these scalars."""

    def join(parts: Sequence[Array]) -> Array:
        if all(part is parts[0] for part in parts):
            return parts[0]
        return np.concatenate(np.broadcast_arrays(*parts))

    return Bits(*map(join, zip(*elements, strict=True)))


def regrouped(value: Bits, count: int, width: int, new_width: int) -> Bits:
    """The same row of bits, cut into elements of another width. Zeros fill the last one."""
    if width == new_width:
        return value
    elements, widest = [value.element(n) for n in range(count)], max(width, new_width)
    results = []
    for start in range(0, count * width, new_width):
        bits, unknown, poison = held(0, widest), held(0, widest), NEVER
        for index in range(start // width, min(count, (start + new_width - 1) // width + 1)):
            piece, shift = elements[index], index * width - start
            wide = (held(part, widest) if widest > 64 else part for part in piece[:2])
            moved = [part << shift if shift >= 0 else part >> -shift for part in wide]
            bits, unknown, poison = bits | moved[0], unknown | moved[1], poison | piece.poison
        results.append(Bits(held(bits, new_width), held(unknown, new_width), poison))
    return joined(results)


def in_dwords(value: Bits, type: Type) -> list[Bits]:
    """As it lies in memory. A poison element has only unknown bits."""
    width = type.scalar.bits
    flat = Bits(value.bits, value.unknown | all_unknown(value.poison, width))
    dwords = regrouped(flat, type.count, width, 32)
    return [dwords.element(index) for index in range((type.bits + 31) // 32)]


def from_dwords(dwords: Sequence[Bits], type: Type) -> Bits:
    whole = regrouped(joined(dwords), len(dwords), 32, type.scalar.bits)
    return whole.each(lambda part: part[: type.count])


def flattened(value: Value) -> list[Bits]:
    return [value] if isinstance(value, Bits) else [b for each in value for b in flattened(each)]


def assembled(type: Type, parts: Iterator[Bits]) -> Value:
    """The reverse of `flattened`."""
    if not type.is_aggregate:
        return next(parts)
    return tuple(assembled(type.member(index), parts) for index in range(type.length))


def from_bytes(data: bytes, type: Type) -> Value:
    def leaf(kind: Type, offset: int) -> Bits:
        number, width = int.from_bytes(data[offset:][: kind.store_size], "little"), kind.scalar.bits
        return Bits(np.concatenate([held(number >> width * n, width) for n in range(kind.count)]))

    return assembled(type, (leaf(*each) for each in leaves(type)))
