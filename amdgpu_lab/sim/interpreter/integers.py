"""Integer arithmetic, comparisons and casts."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from ..lanes import Array
from .table import Run, immediate, means, operation_of, require_defined, width_of
from .values import Bits, all_unknown, choose, computed, exact, held, ones, regrouped

_ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
_ORDERS = {"eq": operator.eq, "ne": operator.ne, "gt": operator.gt, "ge": operator.ge}
_ORDERS |= {"lt": operator.lt, "le": operator.le}


def _range(width: int, *, is_signed: bool) -> tuple[int, int]:
    return (-(1 << width - 1), ones(width - 1)) if is_signed else (0, ones(width))


def _overflows(numbers: Array, width: int, *, is_signed: bool) -> Array:
    least, most = _range(width, is_signed=is_signed)
    return np.asarray((numbers < least) | (numbers > most), bool)


def _exactly(run: Run, *values: Bits, is_signed: bool) -> list[Array]:
    return [exact(value, width_of(run, n), is_signed=is_signed) for n, value in enumerate(values)]


def _promises(run: Run) -> list[bool]:
    """For each of nsw and nuw that it has, whether that is the signed one."""
    return [flag == "nsw" for flag in run.instruction.flags if flag in ("nsw", "nuw")]


def _is_unknown(*values: Bits) -> Array:
    return np.asarray(computed(0, 1, *values).unknown != 0)


@means("add sub mul")
def arithmetic(run: Run, a: Bits, b: Bits) -> Bits:
    """Adds, subtracts or multiplies, and wraps round."""
    combine, width = _ARITHMETIC[run.instruction.opcode], width_of(run)
    unknown = a.unknown | b.unknown
    # A bit of the result depends only on the bits at and below it.
    result = Bits(
        held(combine(a.bits, b.bits), width),
        held(unknown | ~unknown + 1, width),
        a.poison | b.poison,
    )
    for is_signed in _promises(run):
        numbers = combine(*_exactly(run, a, b, is_signed=is_signed))
        result = result.poisoned(_overflows(numbers, width, is_signed=is_signed) | (unknown != 0))
    return result


@means("udiv urem sdiv srem")
def divide(run: Run, a: Bits, b: Bits) -> Bits:
    """Divides, toward zero."""
    opcode, width = run.instruction.opcode, width_of(run)
    x, y = _exactly(run, a, b, is_signed=opcode[0] == "s")
    require_defined(run, b, "the divisor")
    run.undefined(y == 0, "it divides by zero")
    run.undefined((y == -1) & ((x == -(1 << width - 1)) | a.is_doubtful), "the quotient overflows")
    y = np.where(y == 0, 1, y)
    quotient = abs(x) // abs(y) * np.where((x < 0) == (y < 0), 1, -1)
    remainder = x - quotient * y
    result = computed(quotient if opcode.endswith("div") else remainder, width, a, b)
    return result.poisoned(remainder != 0) if "exact" in run.instruction.flags else result


@means("and or xor")
def logic(run: Run, a: Bits, b: Bits) -> Bits:
    """Combines the bits."""
    opcode, unknown = run.instruction.opcode, a.unknown | b.unknown
    may_be_one = [each.bits | each.unknown for each in (a, b)]
    if opcode == "and":
        unknown = unknown & may_be_one[0] & may_be_one[1]
    elif opcode == "or":
        unknown = unknown & ~(a.known_ones | b.known_ones)
    result = Bits(getattr(operator, f"__{opcode}__")(a.bits, b.bits), unknown, a.poison | b.poison)
    is_disjoint = "disjoint" in run.instruction.flags
    return result.poisoned(may_be_one[0] & may_be_one[1] != 0) if is_disjoint else result


def _shifted(opcode: str, bits: Array, count: Array, width: int) -> Array:
    if opcode == "ashr":
        numbers = exact(Bits(held(bits, width)), width, is_signed=True)
        return held(numbers >> count.astype(numbers.dtype), width)
    return held(held(bits, width) << count if opcode == "shl" else bits >> count, width)


@means("shl lshr ashr")
def shift(run: Run, a: Bits, b: Bits) -> Bits:
    """Shifts the bits. A count as large as the width gives poison."""
    opcode, width = run.instruction.opcode, width_of(run)
    is_too_far = b.bits | b.unknown >= width
    count = held(np.where(is_too_far, 0, b.bits), width)
    bits, unknown = (_shifted(opcode, part, count, width) for part in a[:2])
    unknown = unknown | all_unknown(b.unknown != 0, width)
    result = Bits(bits, unknown, a.poison | b.poison).poisoned(is_too_far)
    for flag in run.instruction.flags:
        back = {"nuw": "lshr", "nsw": "ashr", "exact": "shl"}[flag]
        result = result.poisoned((_shifted(back, bits, count, width) != a.bits) | _is_unknown(a, b))
    return result


@means("icmp")
def compare(run: Run, a: Bits, b: Bits, predicate: str = "") -> Bits:
    """Compares two integers or pointers."""
    predicate = predicate or run.instruction.predicate
    flags = _ORDERS[predicate[-2:]](*_exactly(run, a, b, is_signed=predicate[0] == "s"))
    result = computed(np.asarray(flags, bool), 1, a, b)
    if "samesign" in run.instruction.flags:
        return result.poisoned(((a.bits ^ b.bits) >> width_of(run) - 1 != 0) | _is_unknown(a, b))
    return result


def resized(value: Bits, width: int, new_width: int, *, is_signed: bool = False) -> Bits:
    parts = (
        exact(Bits(held(part, width)), width, is_signed=True) if is_signed else part
        for part in value[:2]
    )
    bits, unknown = (held(part, new_width) for part in parts)
    return Bits(bits, unknown, value.poison)


@means("trunc zext sext inttoptr ptrtoint ptrtoaddr")
def resize(run: Run, a: Bits) -> Bits:
    """Makes an integer wider or narrower."""
    instruction, width = run.instruction, width_of(run)
    new_width, a = instruction.type.scalar.bits, run.as_number(a, instruction.operands[0].type)
    result = resized(a, width, new_width, is_signed=instruction.opcode == "sext")
    for is_signed in _promises(run):
        numbers = exact(a, width, is_signed=is_signed)
        result = result.poisoned(
            _overflows(numbers, new_width, is_signed=is_signed) | _is_unknown(a)
        )
    is_promised = "nneg" in instruction.flags
    return result.poisoned((a.bits | a.unknown) >> width - 1 != 0) if is_promised else result


@means("smin smax umin umax")
def extreme(run: Run, a: Bits, b: Bits, name: str = "") -> Bits:
    """Takes the smaller or the larger."""
    name, width = name or operation_of(run.instruction), run.instruction.type.scalar.bits
    x, y = (exact(each, width, is_signed=name[0] == "s") for each in (a, b))
    return computed(np.where((x < y) == name.endswith("min"), x, y), width, a, b)


@means("scmp ucmp")
def three_way(run: Run, a: Bits, b: Bits) -> Bits:
    """Gives -1, 0 or 1 for less, equal or greater."""
    x, y = _exactly(run, a, b, is_signed=operation_of(run.instruction)[0] == "s")
    return computed(1 * (x > y) - 1 * (x < y), run.instruction.type.scalar.bits, a, b)


@means("abs")
def magnitude(run: Run, a: Bits, _: Bits) -> Bits:
    """Drops the sign."""
    numbers, width = abs(exact(a, width_of(run), is_signed=True)), width_of(run)
    is_least = _overflows(numbers, width, is_signed=True) | _is_unknown(a)
    return computed(numbers, width, a).poisoned(is_least & bool(immediate(run, 1)))


@means(" ".join(f"{sign}{name}.with.overflow" for sign in "su" for name in _ARITHMETIC))
def with_overflow(run: Run, a: Bits, b: Bits) -> tuple[Bits, Bits]:
    """Gives the wrapped result, and whether it has overflowed."""
    name, width = operation_of(run.instruction), width_of(run)
    numbers = _ARITHMETIC[name[1:4]](*_exactly(run, a, b, is_signed=name[0] == "s"))
    overflows = _overflows(numbers, width, is_signed=name[0] == "s")
    return computed(numbers, width, a, b), computed(overflows, 1, a, b)


@means("sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat")
def saturating(run: Run, a: Bits, b: Bits) -> Bits:
    """Gives the nearest result that fits."""
    name, width = operation_of(run.instruction), width_of(run)
    x, y = (each.astype(object) for each in _exactly(run, a, b, is_signed=name[0] == "s"))
    is_too_far = (b.bits | b.unknown >= width) & ("shl" in name)
    numbers = x << y % width if "shl" in name else _ARITHMETIC[name[1:4]](x, y)
    least, most = (np.array(n, object) for n in _range(width, is_signed=name[0] == "s"))
    return computed(np.minimum(np.maximum(numbers, least), most), width, a, b).poisoned(is_too_far)


@means("fshl fshr")
def funnel_shift(run: Run, a: Bits, b: Bits, c: Bits) -> Bits:
    """Shifts the two as one, and keeps a half."""
    width = width_of(run)
    count = c.bits.astype(object) % width
    count = width - count if operation_of(run.instruction) == "fshl" else count
    bits, unknown = (
        held((high.astype(object) << width | low.astype(object)) >> count, width)
        for high, low in zip(a[:2], b[:2], strict=True)
    )
    return Bits(bits, unknown | all_unknown(c.unknown != 0, width), a.poison | b.poison | c.poison)


def for_each(function: Callable[..., Any], *arrays: Array) -> Array:
    """A function of Python's own numbers, applied to each element."""
    return np.asarray(np.frompyfunc(function, len(arrays), 1)(*arrays))


_COUNTS: dict[str, Callable[[int, int], int]] = {
    "ctpop": lambda number, width: number.bit_count(),
    "ctlz": lambda number, width: width - number.bit_length(),
    "cttz": lambda number, width: (number & -number).bit_length() - 1 if number else width,
}


@means("ctpop ctlz cttz")
def count_bits(run: Run, a: Bits, zero_is_poison: Bits | None = None) -> Bits:
    """Counts the ones, or the zeros at one end."""
    count, width = _COUNTS[operation_of(run.instruction)], width_of(run)
    result = computed(for_each(lambda number: count(number, width), a.bits), width, a)
    is_promised = zero_is_poison is not None and immediate(run, 1)
    return result.poisoned(a.known_ones == 0) if is_promised else result


@means("bswap bitreverse")
def reverse(run: Run, a: Bits) -> Bits:
    """Reverses the order of the bytes, or of the bits."""
    width, step = width_of(run), 8 if operation_of(run.instruction) == "bswap" else 1

    def turned(part: Array) -> Array:
        pieces = ((part >> at & ones(step)) << width - step - at for at in range(0, width, step))
        return held(sum(pieces), width)

    return Bits(turned(a.bits), turned(held(a.unknown, width)), a.poison)


@means("@mul.u24 @mul.i24 @mulhi.u24 @mulhi.i24")
def multiply_24(run: Run, a: Bits, b: Bits) -> Bits:
    """Multiplies the low 24 bits."""
    name = operation_of(run.instruction)
    x, y = (exact(resized(each, 32, 24), 24, is_signed=name.endswith("i24")) for each in (a, b))
    return computed(x * y >> 32 * ("mulhi" in name), run.instruction.type.bits, a, b)


@means("@ubfe @sbfe")
def bit_field(run: Run, a: Bits, offset: Bits, count: Bits) -> Bits:
    """Extracts a field of bits."""
    width, is_signed = width_of(run), operation_of(run.instruction).endswith("sbfe")
    start, size = (each.bits.astype(object) % width for each in (offset, count))
    field = exact(a, width, is_signed=is_signed) >> start & (1 << size) - 1
    field = field - (field << 1 & 1 << size) * is_signed
    result = computed(field, width, a, offset, count)
    is_open = (offset.bits >= width) | (count.bits >= width)  # Folding and hardware disagree there.
    return choose(is_open & run.is_strict, result._replace(unknown=held(-1, width)), result)


@means("@perm")
def permute(run: Run, high: Bits, low: Bits, selectors: Bits) -> Bits:
    """Picks each byte from the bytes of two dwords."""

    def byte(pool: int, selector: int) -> int:
        if selector < 8:
            return pool >> 8 * selector & 255
        return 255 * (selector > 12 if selector >= 12 else pool >> 16 * (selector - 7) - 1 & 1)

    pool = high.bits << 32 | low.bits
    picks = (for_each(byte, pool, selectors.bits >> at & 255) << at for at in range(0, 32, 8))
    return computed(sum(picks), 32, high, low, selectors)


@means("@alignbyte")
def align_bytes(run: Run, high: Bits, low: Bits, count: Bits) -> Bits:
    """Takes four bytes from the middle of eight."""
    return computed((high.bits << 32 | low.bits) >> 8 * (count.bits & 3), 32, high, low, count)


@means("@sdot2 @udot2 @sdot4 @udot4 @sdot8 @udot8")
def dot(run: Run, a: Bits, b: Bits, c: Bits, _: Bits) -> Bits:
    """Adds a dot product of small integers to a dword."""
    name = operation_of(run.instruction)
    count, is_signed = int(name[-1]), name[-5] == "s"
    x, y = (
        exact(
            regrouped(v, 32 // width_of(run), width_of(run), 32 // count),
            32 // count,
            is_signed=is_signed,
        )
        for v in (a, b)
    )
    products = np.broadcast_to(x * y, (count, *(x * y).shape[1:]))
    total = products.sum(axis=0, keepdims=True) + exact(c, 32, is_signed=is_signed)
    total = np.clip(total, *_range(32, is_signed=is_signed)) if immediate(run, 3) else total
    return computed(
        total, 32, c, *(each.element(n) for each in (a, b) for n in range(len(each.bits)))
    )
