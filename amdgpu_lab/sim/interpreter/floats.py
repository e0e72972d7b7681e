"""Floating-point arithmetic, comparisons and casts."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial

import numpy as np

from ...ir import Type, types
from ..lanes import Array
from .integers import for_each
from .rounding import (
    Leeway,
    bounds,
    broken_promises,
    decoded,
    encoded,
    flags_of,
    greatest,
    in_range,
    is_anything,
    least,
    limits_of,
    may_flush,
    operand_bounds,
    operate,
    rounded,
)
from .table import Run, immediate, means, operation_of, width_of
from .values import NEVER, Bits, all_unknown, choose, computed, exact, held, joined, ones

Function = Callable[..., Array]
_ARITHMETIC: dict[str, Function] = {"fadd": np.add, "fsub": np.subtract, "fmul": np.multiply}
_WHOLE: dict[str, Function] = {"floor": np.floor, "ceil": np.ceil, "ftrunc": np.trunc}
_WHOLE |= dict.fromkeys(["rint", "nearbyint", "roundeven", "lrint", "llrint"], np.rint)
_WHOLE |= dict.fromkeys(
    ["round", "lround", "llround"],
    lambda x: np.copysign(np.trunc(x) + np.copysign(abs(x - np.trunc(x)) >= 0.5, x), x),
)
_GROWING: dict[str, Function] = {
    "exp": np.exp, "exp2": np.exp2, "exp10": partial(np.power, 10.0), "log": np.log,
    "log2": np.log2, "log10": np.log10,
}  # fmt: skip
_HARDWARE: dict[str, Function] = {
    "amdgcn.rcp": np.reciprocal, "amdgcn.rsq": lambda x: 1 / np.sqrt(x), "amdgcn.sqrt": np.sqrt,
    "amdgcn.log": np.log2, "amdgcn.exp2": np.exp2,
}  # fmt: skip
_LIBRARY_ULPS = 4  # The LangRef sets no bound for these functions. This is OpenCL's.


def _type(run: Run) -> Type:
    return run.instruction.operands[0].type


@means("fadd fsub fmul")
def arithmetic(run: Run, a: Bits, b: Bits, name: str = "") -> Bits:
    """Adds, subtracts or multiplies, and rounds to nearest."""
    name, type = name or run.instruction.opcode, run.instruction.type
    may_fuse = name == "fmul" and ("contract" in flags_of(run) or "reassoc" in flags_of(run))
    function = _ARITHMETIC[name]
    if run.is_strict and name != "fmul" and type.scalar.bits < 64:
        function = _sum_to_odd if name == "fadd" else lambda x, y: _sum_to_odd(x, -y)
    return operate(run, function, a, b, types=[type, type], may_stay_exact=may_fuse)


@means("fdiv")
def divide(run: Run, a: Bits, b: Bits) -> Bits:
    """Divides, and rounds to nearest."""
    low, high = operand_bounds(run, b, _type(run))
    result = operate(run, np.divide, a, b)
    return _anything_where(run, result, np.signbit(low) & ~np.signbit(high))


def _anything_where(run: Run, value: Bits, where: Array) -> Bits:
    if not (run.is_strict and where.any()):
        return value
    anything = Bits(value.bits, held(-1, run.instruction.type.scalar.bits), value.poison)
    return choose(where, anything.poisoned(NEVER | bool(flags_of(run) & {"nnan", "ninf"})), value)


@means("frem")
def remainder(run: Run, a: Bits, b: Bits) -> Bits:
    """Gives the remainder, with the sign of the dividend."""
    return operate(run, np.fmod, a, b, is_monotonic=False)


def _sum_to_odd(x: Array, y: Array) -> Array:
    """An inexact sum gets an odd last bit, so that rounding it again is like rounding it once."""
    total = x + y
    large, small = np.where(abs(x) > abs(y), x, y), np.where(abs(x) > abs(y), y, x)
    error = small - (total - large)
    is_stuck = np.isfinite(total) & (error != 0) & (total.view(np.int64) % 2 == 0)
    return np.where(is_stuck, np.nextafter(total, error * np.inf), total)


def _fused_doubles(x: float, y: float, z: float) -> float:
    if not (math.isfinite(x) and math.isfinite(y)) or not (x and y):
        return x * y + z
    if not math.isfinite(z):
        return z
    total = Fraction(x) * Fraction(y) + Fraction(z)
    is_too_large = abs(total) >= 2**1024 - 2**970
    return (math.inf if total > 0 else -math.inf) if is_too_large else float(total)


def _fused(type: Type) -> Function:
    if type.scalar.bits == 64:
        return lambda x, y, z: for_each(_fused_doubles, x, y, z).astype(np.float64)
    return lambda x, y, z: _sum_to_odd(x * y, z)


@means("fma")
def fused_multiply_add(run: Run, a: Bits, b: Bits, c: Bits) -> Bits:
    """Multiplies and adds, rounding once."""
    return operate(run, _fused(_type(run)), a, b, c)


@means("fmuladd")
def multiply_add(run: Run, a: Bits, b: Bits, c: Bits) -> Bits:
    """Multiplies and adds, rounding once or twice as the compiler likes."""
    if not run.is_strict:
        return fused_multiply_add(run, a, b, c)
    return arithmetic(run, operate(run, np.multiply, a, b, may_stay_exact=True), c, "fadd")


def with_flags(run: Run, value: Bits) -> Bits:
    """What nnan, ninf and nsz allow of a value that is only passed on."""
    type, flags = run.instruction.type, flags_of(run)
    if not (run.is_strict and type.scalar.is_float and flags & {"nnan", "ninf", "nsz"}):
        return value
    low, high = bounds(value, type)
    value, zero = value.poisoned(broken_promises(run, low, high)), np.zeros(1)
    either = in_range(value.bits, least(low, -zero), greatest(high, zero), value.poison, type)
    return choose((low <= 0) & (high >= 0) & ("nsz" in flags), either, value)


def _negated(value: Bits, width: int) -> Bits:
    return value._replace(bits=value.bits ^ 1 << width - 1, low=-value.high, high=-value.low)


def _unsigned(value: Bits, width: int) -> Bits:
    has_range = ~(value.low > value.high) & ~is_anything(value.low, value.high)
    low = np.where(np.signbit(value.low), np.maximum(-value.high, 0.0) + 0.0, value.low)
    high = np.maximum(abs(value.low), abs(value.high))
    ends = np.where(has_range, low, np.inf), np.where(has_range, high, -np.inf)
    return Bits(value.bits & ones(width - 1), value.unknown & ones(width - 1), value.poison, *ends)


@means("fneg fabs")
def change_sign(run: Run, a: Bits) -> Bits:
    """Flips or clears the sign bit."""
    change = _negated if run.instruction.opcode == "fneg" else _unsigned
    return with_flags(run, change(a, width_of(run)))


@means("copysign")
def copy_sign(run: Run, a: Bits, b: Bits) -> Bits:
    """Takes the size of one and the sign of the other."""
    width, b = width_of(run), with_flags(run, b)
    size = _unsigned(a, width)
    result = choose(b.bits >> width - 1 != 0, _negated(size, width), size)
    either = Bits(result.bits, size.unknown | 1 << width - 1, a.poison)
    return with_flags(run, choose(b.unknown >> width - 1 != 0, either, result).poisoned(b.poison))


def _may_signal(value: Bits, type: Type) -> Array:
    quiet_bit = 1 << limits_of(type).nmant - 1
    return np.asarray(np.isnan(decoded(value.bits, type)) & (value.bits & quiet_bit == 0))


@means("minnum maxnum minimum maximum minimumnum maximumnum")
def extreme(run: Run, a: Bits, b: Bits, name: str = "") -> Bits:
    """Takes the smaller or the larger."""
    name, type = name or operation_of(run.instruction), run.instruction.type
    pick = least if name.startswith("min") else greatest

    def function(x: Array, y: Array) -> Array:
        if name.endswith("mum"):
            return np.where(np.isnan(y), y, pick(x, y))
        return np.where(np.isnan(x), y, np.where(np.isnan(y), x, pick(x, y)))

    result = operate(run, function, a, b, types=[type, type])
    if not run.is_strict or name not in ("minnum", "maxnum"):
        return result
    # These two may give either zero, and may or may not pass over a signalling NaN.
    (low, high), zero = bounds(result, type), np.zeros(1)
    are_zeros = (bounds(a, type)[0] <= 0) & (bounds(a, type)[1] >= 0)
    are_zeros = are_zeros & (bounds(b, type)[0] <= 0) & (bounds(b, type)[1] >= 0)
    either = in_range(result.bits, least(low, -zero), greatest(high, zero), result.poison, type)
    is_open = [
        _may_signal(each, type) | (np.isnan(each.low) & (each.unknown != 0)) for each in (a, b)
    ]
    return _anything_where(run, choose(are_zeros, either, result), is_open[0] | is_open[1])


@means("@fmed3")
def median(run: Run, a: Bits, b: Bits, c: Bits) -> Bits:
    """Takes the middle one of three."""

    def function(x: Array, y: Array, z: Array) -> Array:
        middle = np.maximum(np.minimum(x, y), np.minimum(np.maximum(x, y), z))
        return np.where(np.isnan(middle), np.fmin(np.fmin(x, y), z), middle)

    result, numbers = (
        operate(run, function, a, b, c),
        [decoded(v.bits, _type(run)) for v in (a, b, c)],
    )
    is_open = np.isnan(numbers[0]) | np.isnan(numbers[1]) | np.isnan(numbers[2])
    return _anything_where(run, result, is_open | (function(*numbers) == 0))


@means("floor ceil ftrunc rint nearbyint roundeven round")
def to_whole(run: Run, a: Bits, name: str = "") -> Bits:
    """Rounds to a whole number."""
    return operate(run, _WHOLE[name or operation_of(run.instruction)], a)


@means("sqrt")
def square_root(run: Run, a: Bits) -> Bits:
    """Takes the square root, and rounds to nearest."""
    return operate(run, np.sqrt, a)


@means("canonicalize arithmetic.fence")
def same_number(run: Run, a: Bits) -> Bits:
    """Gives the same number, as the result of an operation."""
    return operate(run, np.positive, a)


@means("fpext fptrunc")
def convert(run: Run, a: Bits) -> Bits:
    """Converts to another type of float."""
    is_wider = run.instruction.opcode == "fpext"
    result = operate(
        run, np.positive, a, may_stay_exact=is_wider and run.instruction.type.scalar.bits < 64
    )
    if "afn" in flags_of(run) and not is_wider:  # It may round twice.
        return operate(run, np.positive, a, leeway=Leeway(1))
    return result


@means(" ".join(_GROWING))
def growing(run: Run, a: Bits) -> Bits:
    """Takes an exponential or a logarithm."""
    name = operation_of(run.instruction)
    slack = float(limits_of(_type(run)).eps) * name.startswith("log")
    return operate(run, _GROWING[name], a, leeway=Leeway(_LIBRARY_ULPS, slack))


@means("sin cos @sin @cos")
def circular(run: Run, a: Bits) -> Bits:
    """Takes a sine or a cosine. The hardware's own take the angle in turns."""
    name, eps = operation_of(run.instruction), float(limits_of(_type(run)).eps)
    scale, angle = 2 * np.pi if "." in name else 1, abs(decoded(a.bits, _type(run)))
    leeway = Leeway(_LIBRARY_ULPS, 8 * eps * (1 + scale * angle), ~(angle < 256))
    function = np.sin if name.endswith("sin") else np.cos
    return operate(run, lambda x: function(scale * x), a, leeway=leeway, is_monotonic=False)


@means("pow")
def power(run: Run, a: Bits, b: Bits) -> Bits:
    """Raises to a power. The back end promises nothing unless the base is positive."""
    base, exponent = (decoded(each.bits, _type(run)) for each in (a, b))
    is_tame = (base > 1e-4) & (abs(exponent * np.log2(base)) < 8) & np.isfinite(exponent)
    return operate(run, np.power, a, b, leeway=Leeway(32, 0, ~is_tame), is_monotonic=False)


@means(" ".join(_HARDWARE))
def approximation(run: Run, a: Bits) -> Bits:
    """Uses the hardware's approximation, which has no denormals."""
    function, limits = _HARDWARE[operation_of(run.instruction)], limits_of(_type(run))
    number = decoded(a.bits, _type(run))
    is_small = [(abs(x) < float(limits.tiny)) & (x != 0) for x in (number, function(number))]
    leeway = Leeway(2**29 if limits.bits == 64 else 2, 0, is_small[0] | is_small[1])
    return operate(run, function, a, leeway=leeway, is_monotonic=function is not np.reciprocal)


@means("@fdiv.fast")
def quick_division(run: Run, a: Bits, b: Bits) -> Bits:
    """Divides, to within a few units in the last place."""
    x, y = (abs(decoded(each.bits, types.FLOAT)) for each in (a, b))
    is_tame = (np.minimum(np.minimum(x, y), x / y) > 1e-30) & (
        np.maximum(np.maximum(x, y), x / y) < 1e30
    )
    return operate(run, np.divide, a, b, leeway=Leeway(3, 0, ~is_tame), is_monotonic=False)


@means("@fract")
def fraction(run: Run, a: Bits) -> Bits:
    """Keeps what is above the floor."""
    below_one = 1 - float(limits_of(_type(run)).epsneg)
    return operate(run, lambda x: np.minimum(x - np.floor(x), below_one), a, is_monotonic=False)


@means("ldexp")
def scale(run: Run, a: Bits, b: Bits) -> Bits:
    """Multiplies by a power of two."""
    count = np.clip(exact(b, width_of(run, 1), is_signed=True), -2200, 2200).astype(np.int32)
    result = operate(run, lambda x: np.ldexp(x, count), a).poisoned(b.poison)
    return choose(b.unknown != 0, Bits(result.bits, held(-1, width_of(run)), result.poison), result)


@means("frexp @frexp.mant @frexp.exp")
def take_apart(run: Run, a: Bits) -> tuple[Bits, Bits] | Bits:
    """Splits a float into a fraction and a power of two."""
    name, type, number = operation_of(run.instruction), _type(run), decoded(a.bits, _type(run))
    low, high = operand_bounds(run, a, type) if run.is_strict else (number, number)
    part = operate(run, lambda x: np.frexp(x)[0], a, result_type=type, is_monotonic=False)
    width = (
        run.instruction.type.members[1] if name == "frexp" else run.instruction.type
    ).scalar.bits
    is_open = (low < high) | (~np.isfinite(number) & (name == "frexp"))
    count = computed(np.frexp(number)[1], width, a, Bits(a.bits, held(is_open, 1)))
    return (part, count) if name == "frexp" else part if name.endswith("mant") else count


_HOLDS: dict[str, Function] = {
    "eq": operator.eq,
    "gt": operator.gt,
    "ge": operator.ge,
    "lt": operator.lt,
    "le": operator.le,
}
_HOLDS["ne"] = lambda x, y: (x < y) | (x > y)


@means("fcmp")
def compare(run: Run, a: Bits, b: Bits, predicate: str = "") -> Bits:
    """Compares two floats. An ordered comparison with NaN is false, and an unordered one true."""
    predicate, type = predicate or run.instruction.predicate, _type(run)

    def holds(x: Array, y: Array) -> Array:
        unordered = np.isnan(x) | np.isnan(y)
        fixed = {
            "true": unordered | True,
            "false": unordered & False,
            "ord": ~unordered,
            "uno": unordered,
        }
        if predicate in fixed:
            return np.asarray(fixed[predicate])
        return np.asarray(_HOLDS[predicate[1:]](x, y) | (unordered & (predicate[0] == "u")))

    flags = holds(decoded(a.bits, type), decoded(b.bits, type))
    if not run.is_strict:
        return computed(flags, 1, a, b)
    (a_low, a_high), (b_low, b_high) = (operand_bounds(run, each, type) for each in (a, b))
    overlap = (a_low <= b_high) & (b_low <= a_high) & ((a_low < a_high) | (b_low < b_high))
    is_open = overlap | is_anything(a_low, a_high) | is_anything(b_low, b_high)
    poison = (
        a.poison
        | b.poison
        | broken_promises(run, a_low, a_high)
        | broken_promises(run, b_low, b_high)
    )
    return Bits(held(flags, 1), held(is_open, 1), poison)


@means("is.fpclass @class")
def classify(run: Run, a: Bits, classes: Bits) -> Bits:
    """Tests which kind of float it is."""
    type = _type(run)
    number, tiny = decoded(a.bits, type), float(limits_of(type).tiny)
    size = 1 * (number != 0) + (abs(number) >= tiny) + np.isinf(number)
    kind = np.where(np.signbit(number), 5 - size, 6 + size)
    kind = np.where(np.isnan(number), 1 - _may_signal(a, type), kind).astype(np.uint64)
    is_open = (abs(number) < tiny) & (number != 0) & may_flush(run, type) & run.is_strict
    return computed(classes.bits >> kind, 1, a, classes, Bits(a.bits, held(is_open, 1)))


@means("fptosi fptoui fptosi.sat fptoui.sat lround llround lrint llrint")
def to_integer(run: Run, a: Bits) -> Bits:
    """Converts to an integer. What does not fit gives poison, unless it saturates."""
    name, width = operation_of(run.instruction), run.instruction.type.scalar.bits
    least_held = 0 if "ui" in name else -(1 << width - 1)
    most, to_whole = least_held + ones(width), _WHOLE.get(name, np.trunc)

    def nearest_held(number: float) -> int:
        return 0 if number != number else int(max(least_held, min(most, number)))

    low, high = (to_whole(rounded(end, _type(run))) for end in bounds(a, _type(run)))
    numbers = for_each(nearest_held, to_whole(decoded(a.bits, _type(run))))
    result = Bits(held(numbers, width), all_unknown(low < high, width), a.poison)
    fits = for_each(lambda x, y: least_held <= x and y <= most, low, high).astype(bool)
    return result if name.endswith(".sat") else result.poisoned(~fits)


def _as_double(number: int, *, is_final: bool) -> float:
    """Unless the double is the result, bits that are cut off leave a mark in the last one kept."""
    spare = max(abs(number).bit_length() - 53, 0)
    if abs(number) >= 2**1024 - 2**970:
        return math.inf if number > 0 else -math.inf
    if is_final:
        return float(number)
    kept = abs(number) >> spare | bool(abs(number) & ones(spare))
    return math.ldexp(-kept if number < 0 else kept, spare)


@means("sitofp uitofp")
def from_integer(run: Run, a: Bits) -> Bits:
    """Converts an integer to the nearest float."""
    type, width = run.instruction.type, width_of(run)
    numbers = exact(a, width, is_signed=run.instruction.opcode == "sitofp")
    if width > 53:
        numbers = for_each(partial(_as_double, is_final=type.scalar.bits == 64), numbers)
    result = computed(encoded(numbers.astype(np.float64), type), type.scalar.bits, a)
    is_promised = "nneg" in run.instruction.flags
    return result.poisoned((a.bits | a.unknown) >> width - 1 != 0) if is_promised else result


@means("@cvt.pkrtz")
def pack_toward_zero(run: Run, a: Bits, b: Bits) -> Bits:
    """Converts two floats to halves, rounding toward zero."""

    def function(x: Array) -> Array:
        unit = np.ldexp(1.0, np.maximum(np.frexp(x)[1], -13) - 11)
        return np.where(np.isinf(x), x, np.clip(np.trunc(x / unit) * unit, -65504, 65504))

    return joined([operate(run, function, each, result_type=types.HALF) for each in (a, b)])


@means("@fdot2 @fdot2.f32.bf16")
def dot(run: Run, a: Bits, b: Bits, c: Bits, _: Bits) -> Bits:
    """Adds the dot product of two pairs to a float."""
    halves, kind = [each.element(n) for n in (0, 1) for each in (a, b)], _type(run).scalar
    kind = kind if kind.is_float else types.BFLOAT
    sizes = [abs(decoded(each.bits, kind)) for each in halves]
    total = sizes[0] * sizes[1] + sizes[2] * sizes[3] + abs(decoded(c.bits, types.FLOAT))
    is_open = ~((total > 1e-3) & (total < 1e30)) | (
        np.stack(np.broadcast_arrays(*sizes)).min(axis=0) < 1e-4
    )
    leeway = Leeway(1, total * 2.0**-21, is_open | bool(immediate(run, 3)))
    return operate(
        run,
        lambda p, q, r, s, t: p * q + r * s + t,
        *halves,
        c,
        leeway=leeway,
        types=[*[kind] * 4, types.FLOAT],
    )
