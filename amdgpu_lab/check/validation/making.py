"""Makes up values of any IR type: at the edges, small, near the function's constants, or random."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

import numpy as np

from ... import ir
from ...abi.conventions import leaves
from ...ir import types
from ...sim.interpreter.buffer_calls import FOUR_FLOATS
from ...sim.interpreter.rounding import encoded, limits_of
from ...sim.interpreter.values import Bits, Value, assembled, held, regrouped
from ...sim.lanes import Array
from ...sim.memory.descriptors import encode_descriptor
from ...target import Subtarget
from .memory import buffer_address

# How likely each kind of value is: small, spaced out by lane, at an edge, random, seen before.
FLAVOURS = {
    "mixed": (0.25, 0.0, 0.35, 0.25, 0.15),
    "small": (0.85, 0.0, 0.0, 0.0, 0.15),
    "spaced": (0.0, 1.0, 0.0, 0.0, 0.0),
    "edges": (0.1, 0.0, 0.8, 0.0, 0.1),
    "random": (0.0, 0.0, 0.0, 1.0, 0.0),
}
WINDOW = range(0x8000, 0x10000)  # Of LDS and scratch, for made-up pointers.
_LANE_SPACING = 1 << 16


@cache
def _edges(type: ir.Type) -> list[int]:
    if not type.is_float or type.bits > 64:
        powers = [
            1 << n for n in (7, 8, 15, 16, 23, 24, 31, 32, 63, type.bits - 1) if n < type.bits
        ]
        return [
            0,
            1,
            2,
            -1,
            -1,
            -2,
            0,
            1,
            *(p + step for p in powers for step in (-1, 0)),
            -powers[-1] + 1,
        ]
    limits = limits_of(type)
    sizes = [
        0,
        0,
        1,
        0.5,
        2,
        2.5,
        limits.tiny,
        limits.smallest_subnormal,
        limits.max,
        np.inf,
        np.nan,
    ]
    sizes += [1.5 * 2**n for n in (7, 15, 31, 63)]  # Beyond a signed integer, within an unsigned.
    with np.errstate(over="ignore"):
        return [
            int(each) for each in encoded(np.outer([1, -1], np.array(sizes, float)).ravel(), type)
        ]


class Facts:
    """What the code of a function says about the values that are worth trying."""

    def __init__(
        self, functions: Iterable[ir.Function], subtarget: Subtarget, lds_start: int
    ) -> None:
        self.subtarget, self.lds_start, self.stride = subtarget, lds_start, 0
        self.constants: dict[ir.Type, list[int]] = defaultdict(list)
        # Values that must have a certain form: buffer descriptors, the indices of a sparse matrix,
        # and matrices that must be the same in every 16 lanes.
        self.descriptors, self.indices, self.repeated = (set[ir.Value]() for _ in range(3))
        self.bfloats = set[ir.Value]()  # Matrix intrinsics take these as integers.
        for instruction in (each for function in functions for each in function.instructions()):
            name = instruction.callee_name
            if ".buffer." in name and ".ptr." not in name and "rsrc" not in name:
                position = 2 if "cmpswap" in name else int(".load" not in name)
                self.descriptors.update(instruction.operands[position : position + 1])
            if re.search("(mfma|wmma).*bf16", name):
                self.bfloats.update(v for v in instruction.arguments if v.type.scalar.bits == 16)
            if ".smfmac." in name or ".swmmac." in name:
                self.indices.add(instruction.operands[5 if ".iu" in name else 3])
            elif ".wmma." in name and subtarget.generation == 11:
                self.repeated.update(instruction.arguments[: 4 if ".iu" in name else 2])
            self.stride = 16 if ".struct." in name else self.stride
            for operand in instruction.operands if instruction.opcode != "getelementptr" else ():
                scalar = operand.element if isinstance(operand, ir.Splat) else operand
                if isinstance(scalar, ir.Scalar) and instruction.opcode not in (
                    "extractelement",
                    "insertelement",
                ):
                    self.constants[scalar.type] += [scalar.bits + step for step in (0, 0, -1, 1)]


class Maker:
    def __init__(self, facts: Facts, seed: int, flavour: str) -> None:
        self._facts, self._chance = facts, np.random.default_rng(seed)
        self._shares = np.cumsum(FLAVOURS[flavour])
        self._earlier: dict[ir.Type, Array] = {}
        self.buffers: dict[int, str] = {}  # Their names, by their addresses.
        self._windows = 0

    def value(self, type: ir.Type, count: int, of: ir.Local) -> Value:
        """With `count` lanes. `of` is the argument or the load that it is for."""
        return assembled(type, (self.leaf(leaf, count, of) for leaf, _ in leaves(type)))

    def leaf(self, type: ir.Type, count: int, of: ir.Local) -> Bits:
        element, shape = type.scalar, (type.count, 1, count)
        if of in self._facts.descriptors and type.bits == 128:
            return regrouped(
                self._pointers(types.pointer(types.RESOURCE), (1, 1, count), of),
                1,
                128,
                element.bits,
            )
        element = types.BFLOAT if of in self._facts.bfloats else element
        if element.is_pointer:
            return self._pointers(element, shape, of)
        if of in self._facts.indices:
            pairs = self._chance.choice([4, 8, 9, 12, 13, 14], (*shape, element.bits // 4))
            return Bits(held((pairs << 4 * np.arange(element.bits // 4)).sum(axis=3), element.bits))
        kinds = self._shares.searchsorted(self._chance.random(shape))
        numbers = np.zeros(shape, object if element.bits > 64 else np.uint64)
        for kind in np.unique(kinds).tolist():
            numbers = np.where(
                kinds == kind, held(self._numbers(kind, element, shape), element.bits), numbers
            )
        self._earlier[element] = numbers
        return Bits(numbers[..., np.arange(count) % 16] if of in self._facts.repeated else numbers)

    def _numbers(self, kind: int, type: ir.Type, shape: tuple[int, int, int]) -> Array:
        chance, is_float = self._chance, type.is_float and type.bits <= 64
        if kind == 4 and type in self._earlier:
            return np.resize(self._earlier[type], shape)
        if kind == 2:
            pool = _edges(type) + (self._facts.constants[type] * 8)[: len(_edges(type))]
            return chance.choice(np.array(pool, object), shape)
        if kind == 3 and not (is_float and chance.random() < 0.5):
            words = chance.integers(0, 2**64, ((type.bits + 63) // 64, *shape), np.uint64)
            return (
                words[0]
                if len(words) == 1
                else np.asarray(sum(w.astype(object) << 64 * n for n, w in enumerate(words)))
            )
        if is_float:
            numbers = (
                chance.integers(-8, 9, shape) / 2 if kind == 0 else chance.normal(0, 10, shape)
            )
            return encoded(numbers, type)
        if kind == 1 and type.bits > 8:
            return np.asarray(
                16 * (chance.permuted(np.indices(shape)[2], axis=2) + chance.integers(4))
            )
        return chance.integers(0, 2 ** chance.integers(1, 6, shape))

    def _pointers(self, type: ir.Type, shape: tuple[int, int, int], of: ir.Local) -> Bits:
        """Each lane gets a part of a buffer to itself."""
        space, lanes = type.address_space, np.arange(shape[2])
        rows = []
        for _ in range(shape[0]):
            if space in (types.LDS, types.PRIVATE):
                start = self._facts.lds_start if space == types.LDS else WINDOW.start
                rows.append(
                    start + self._windows % 4 * 0x2000 + 0x80 * lanes * (space == types.LDS)
                )
                self._windows += 1
                continue
            address = buffer_address(len(self.buffers))
            self.buffers[address] = (
                of.reference if isinstance(of, ir.Argument) else f"the buffer at {of.reference}"
            )
            addresses = address + _LANE_SPACING * lanes.astype(object)
            if space in (types.RESOURCE, types.BUFFER):
                addresses = np.array(
                    [self._descriptor(each) << type.bits - 128 for each in addresses], object
                )
            rows.append(addresses)
        return Bits(held(np.array(rows)[:, None], type.bits))

    def _descriptor(self, address: int) -> int:
        stride = self._facts.stride
        dwords = encode_descriptor(self._facts.subtarget, address, 1 << 26, stride, FOUR_FLOATS)
        return sum(dword << 32 * index for index, dword in enumerate(dwords))
