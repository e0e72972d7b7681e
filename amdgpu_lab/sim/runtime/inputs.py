"""Inputs for a run: buffers, descriptors, and values for registers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...errors import SimulationError, expect
from ...target import Subtarget
from ..lanes import (
    Word,
    uint32,
    uint64,
)
from ..memory.descriptors import encode_descriptor
from ..memory.formats import Format
from ..memory.spaces import Global

_NUMBER_FORMATS = {"u": "uint", "i": "sint", "f": "float"}


@dataclass(frozen=True, eq=False, repr=False)
class Buffer:
    """An array in global memory, which a run updates in place. As an input, it is its address."""

    array: NDArray[Any]
    name: str = ""

    def __repr__(self) -> str:
        name = f"{self.name} " if self.name else ""
        return f"<buffer {name}of {self.array.size} {self.array.dtype}>"

    def at(self, index: ArrayLike) -> Pointer:
        """The address of an element, or with an array of indices, one address per lane."""
        indices = _numbers(index, "an index is a whole number, or an array of them")
        if indices.dtype.kind == "f" and not (indices % 1 == 0).all():
            raise SimulationError("an index must be a whole number")
        return Pointer(self, indices.astype(np.int64) * self._row_bytes)

    @property
    def _row_bytes(self) -> int:
        """In the run's memory the rows lie side by side, even those of a strided view."""
        return self.array.itemsize * math.prod(self.array.shape[1:])

    @property
    def descriptor(self) -> BufferDescriptor:
        """A descriptor for loads by byte offset (OFFEN, OFFSET)."""
        return BufferDescriptor(self, 0)

    @property
    def indexed_descriptor(self) -> BufferDescriptor:
        """A descriptor for loads by index (IDXEN), whose elements are the array's rows."""
        return BufferDescriptor(self, self._row_bytes)


@dataclass(frozen=True, eq=False)
class Pointer:
    buffer: Buffer
    offset: NDArray[np.int64]


@dataclass(frozen=True)
class BufferDescriptor:
    """Turns into the four dwords that suit the function's subtarget."""

    buffer: Buffer
    stride: int

    def dwords(self, address: int, subtarget: Subtarget) -> list[int]:
        array = self.buffer.array
        channels = (8 * array.itemsize,) * (array.shape[1] if array.ndim == 2 else 1)
        format = Format(channels, _NUMBER_FORMATS.get(array.dtype.kind, "uint"))
        if array.itemsize > 4 or len(channels) > 4 or (len(channels) == 3 and array.itemsize < 4):
            format = Format((32,), "uint")
        records = len(array) if self.stride else array.nbytes
        return encode_descriptor(subtarget, address, records, self.stride, format)


def buffer(values: ArrayLike, name: str = "") -> Buffer:
    """A buffer over a NumPy array, which is not copied. A plain list becomes 32-bit numbers."""
    if isinstance(values, np.ndarray):
        _check_dtype(values, name or "this array")
        return Buffer(np.atleast_1d(values), name)
    cause = "a buffer is made from a NumPy array or a list of numbers"
    array = np.atleast_1d(_numbers(values, cause))
    hint = "for 64-bit elements, pass a NumPy array of that type"
    try:
        if array.dtype.kind == "f":
            return Buffer(_as_floats(array, 4), name)
        _check_range(array, 32)
    except ValueError as error:
        raise SimulationError(f"a list becomes 32-bit numbers, and {error}", hint=hint) from None
    is_unsigned = array.size and array.min() >= 0 and int(array.max()) >= 1 << 31
    return Buffer(array.astype(np.uint32 if is_unsigned else np.int32), name)


def as_array(given: Any) -> NDArray[Any]:
    """Rows that differ in length give an array of one object, which passes for no number."""
    try:
        return np.asarray(given)
    except ValueError:
        return np.array(None)


def _numbers(values: ArrayLike, cause: str) -> NDArray[Any]:
    array = as_array(values)
    if array.dtype.kind not in "biuf":
        raise SimulationError(cause)
    return array


def _check_dtype(array: NDArray[Any], name: str) -> None:
    if array.dtype.name.startswith(("float4_", "float6_", "int4", "uint4")):
        hint = "a GPU packs them end to end: pack them into an array of np.uint8"
        raise SimulationError(f"{name} has one {array.dtype} in each byte", hint=hint)
    if array.dtype.hasobject or array.dtype.kind in "UT" or not array.dtype.isnative:
        hint = 'swap its bytes: a.astype(a.dtype.newbyteorder("="))' * (not array.dtype.isnative)
        cause = f"{name} has the type {array.dtype}, which a GPU cannot hold"
        raise SimulationError(cause, hint=hint)


def _check_range(array: NDArray[Any], bits: int) -> None:
    """Registers have no sign, so a number fits if it does as signed or as unsigned."""
    for extreme in (int(array.min()), int(array.max())) if array.size else ():
        if not -(1 << bits - 1) <= extreme < 1 << bits:
            raise ValueError(f"{extreme} does not fit in {bits} bits")


def _as_floats(array: NDArray[Any], size: int) -> NDArray[Any]:
    with np.errstate(all="ignore"):
        rounded = array.astype(f"f{size}")
    if (lost := np.isinf(rounded) & np.isfinite(array)).any():
        raise ValueError(f"{array[lost].flat[0]} does not fit in a {8 * size}-bit float")
    return rounded


def descriptors(
    buffers: Sequence[Buffer], choice: ArrayLike, *, indexed: bool = False
) -> list[BufferDescriptor]:
    """One descriptor per lane: lane `i` gets that of `buffers[choice[i]]`."""
    hint = "make each with lab.buffer(array)"
    expect(buffers, Sequence, "a list of buffers", hint)
    for one in buffers:
        expect(one, Buffer, "a buffer", hint)
    if not buffers:
        raise SimulationError("there are no buffers to choose from", hint=hint)
    cause = f"each choice must be a whole number from 0 to {len(buffers) - 1}"
    indices = np.atleast_1d(_numbers(choice, cause))
    is_in_range = np.isin(indices, range(len(buffers))).all()
    if indices.dtype.kind == "f" or indices.ndim > 1 or not is_in_range:
        raise SimulationError(cause)
    each = [one.indexed_descriptor if indexed else one.descriptor for one in buffers]
    return [each[index] for index in indices.tolist()]


class Arrays:
    """The user's arrays in a run's global memory."""

    def __init__(self, memory: Global) -> None:
        self.memory = memory
        self._placed: list[tuple[NDArray[Any], int]] = []
        self._by_identity: dict[int, int] = {}

    def address(self, array: NDArray[Any], name: str) -> int:
        if id(array) not in self._by_identity:
            self._by_identity[id(array)] = self._place(array, name or f"buffer {len(self._placed)}")
        return self._by_identity[id(array)]

    def _place(self, array: NDArray[Any], name: str) -> int:
        _check_dtype(array, name)
        for other, address in self._placed:
            if np.may_share_memory(array, other) and np.shares_memory(array, other):
                if array.__array_interface__ == other.__array_interface__:
                    return address
                cause = f"{name} overlaps {self.memory.describe(address)[0]}"
                raise SimulationError(cause, hint="pass the same array for both, or a copy")
        data = np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
        address = self.memory.add(name, data, is_writable=array.flags.writeable)
        self._placed.append((array, address))
        self.memory.dtypes[name] = array.dtype.name
        return address

    def update(self) -> None:
        """Copy what the run wrote back into the arrays."""
        for array, address in self._placed:
            if array.flags.writeable:
                array[...] = self.memory.contents(address).view(array.dtype).reshape(array.shape)


def to_dwords(value: Any, bits: int, arrays: Arrays, subtarget: Subtarget) -> list[Word]:
    """An input as dwords, each a scalar or one value per lane. Raises ValueError if it is unfit."""
    count = (bits + 31) // 32
    if isinstance(value, Buffer):
        value = value.at(0)
    if isinstance(value, Pointer):
        if count != 2:
            raise ValueError(f"an address is 64 bits, and the register is {bits}")
        value = uint64(value.offset + arrays.address(value.buffer.array, value.buffer.name))
    if isinstance(value, BufferDescriptor):
        if count != 4:
            raise ValueError(f"a descriptor is 128 bits, and the register is {bits}")
        address = arrays.address(value.buffer.array, value.buffer.name)
        return [uint32(dword) for dword in value.dwords(address, subtarget)]
    width = 16 if bits == 16 else 32 * count
    if isinstance(value, int) and not -(1 << width - 1) <= value < 1 << width:
        raise ValueError(f"{value} does not fit in {width} bits")
    if isinstance(value, int):
        return [uint32(value >> 32 * dword & 0xFFFFFFFF) for dword in range(count)]
    if isinstance(value, list | tuple) and not _has_plain_floats(value):
        lanes = [to_dwords(item, bits, arrays, subtarget) for item in value]
        if any(np.ndim(dword) for lane in lanes for dword in lane):
            if count == 1 and 1 in (len(lanes), max(np.size(lane) for lane in lanes)):
                return [np.ravel(lanes)]  # A single row or column.
            raise ValueError(f"a list has one value per lane; or give a (lanes, {count}) array")
        return list(np.array(lanes, np.uint32).reshape(-1, count).T)
    return _array_dwords(np.asarray(value), width, isinstance(value, np.ndarray | np.generic))


def _has_plain_floats(values: Sequence[Any]) -> bool:
    """Whether the list is one of floats, so that a 0 or a 2 in it means 0.0 or 2.0."""
    has_floats = any(isinstance(item, np.floating) for item in values)
    return any(isinstance(item, float) or (has_floats and type(item) is int) for item in values)


def _array_dwords(array: NDArray[Any], bits: int, is_typed: bool) -> list[Word]:
    count = (bits + 31) // 32
    if array.dtype.name.startswith(("bfloat", "float8_", "float6_", "float4_")):
        array = array.view(f"u{array.itemsize}")
    if array.dtype.kind not in "biuf":
        raise ValueError("it must be a number, an array of numbers, a buffer or a descriptor")
    if array.ndim == 2 and array.shape[1] == count:
        return [_array_dwords(column, min(bits, 32), is_typed)[0] for column in array.T]
    if array.ndim > 1 or count > 2:
        raise ValueError(f"give an array of shape (lanes, {count}), one column per dword")
    if array.dtype.kind == "f":
        size = 2 if is_typed and array.itemsize == 2 else bits // 8
        array = _as_floats(array, size).view(f"u{size}")
    _check_range(array, bits)
    wide = array.astype(np.uint64)
    return [uint32(wide >> uint64(32 * dword)) for dword in range(count)]
