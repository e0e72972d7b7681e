"""Floats as doubles, and every result that the LangRef allows an operation on them.

An operation has one correctly rounded result, but fast-math flags, `!fpmath`, contraction and the
denormal mode each let the compiler give others. A strict run carries them as a range from `low` to
`high`. Both are NaN for "some NaN", and they are the two infinities for "anything at all".
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, NamedTuple, cast

import ml_dtypes
import numpy as np

from ...ir import Scalar, Type
from ...ir.floats import float_value
from ..errors import Unsupported
from ..lanes import Array
from .table import Run
from .values import INFINITY, NEVER, Bits, held

_DTYPES: dict[str, type[np.generic]] = {
    "half": np.float16,
    "bfloat": ml_dtypes.bfloat16,
    "float": np.float32,
    "double": np.float64,
}
_FUNCTION_FLAGS = {
    "no-nans-fp-math": ["nnan"], "no-infs-fp-math": ["ninf"], "no-signed-zeros-fp-math": ["nsz"],
    "approx-func-fp-math": ["afn"], "unsafe-fp-math": ["nsz", "arcp", "contract", "afn", "reassoc"],
}  # fmt: skip


class Leeway(NamedTuple):
    """How far a result may be from the exact one, besides the rounding."""

    ulps: Any = 0
    absolute: Any = 0
    anything: Array = NEVER  # Where nothing is promised.


EXACT = Leeway()


def dtype_of(type: Type) -> np.dtype[Any]:
    if type.scalar.kind not in _DTYPES:
        raise Unsupported(f"arithmetic on {type} is not simulated")
    return np.dtype(_DTYPES[type.scalar.kind])


def limits_of(type: Type) -> Any:
    return ml_dtypes.finfo(dtype_of(type))


def decoded(bits: Array, type: Type) -> Array:
    dtype = dtype_of(type)
    with np.errstate(invalid="ignore"):  # A signalling NaN is a value like any other.
        return bits.astype(f"u{dtype.itemsize}").view(dtype).astype(np.float64)


def rounded(numbers: Array, type: Type) -> Array:
    """To nearest, with ties to even."""
    if type.scalar.kind == "bfloat":  # Its cast from a double would round twice.
        unit = np.ldexp(1.0, np.maximum(np.frexp(numbers)[1], -125) - 8)
        numbers = np.rint(numbers / unit) * unit
    return numbers.astype(dtype_of(type)).astype(np.float64)


def encoded(numbers: Array, type: Type) -> Array:
    dtype = dtype_of(type)
    return rounded(numbers, type).astype(dtype).view(f"u{dtype.itemsize}").astype(np.uint64)


def least(a: Array, b: Array) -> Array:
    """Here -0 is below 0."""
    return np.where((a < b) | ((a == b) & np.signbit(a)) | np.isnan(a), a, b)


def greatest(a: Array, b: Array) -> Array:
    return -least(-a, -b)


def flags_of(run: Run) -> set[str]:
    attributes = run.function.signature.attributes
    implied = (
        f
        for name, flags in _FUNCTION_FLAGS.items()
        if attributes.get(name) == "true"
        for f in flags
    )
    return {*run.instruction.flags, *implied}


def _denormal_modes(run: Run, type: Type) -> set[str]:
    attributes = run.function.signature.attributes
    mode = attributes.get("denormal-fp-math", "ieee")
    if type.scalar.kind in ("float", "bfloat"):  # A bfloat is worked on as a float.
        mode = attributes.get("denormal-fp-math-f32", mode)
    return {"dynamic"} if "denormal_fpenv" in attributes else set(mode.split(","))


def may_flush(run: Run, type: Type) -> bool:
    return _denormal_modes(run, type) != {"ieee"}


def bounds(value: Bits, type: Type) -> tuple[Array, Array]:
    number, has_range = decoded(value.bits, type), ~(value.low > value.high)
    if not (has_range.any() or value.unknown.any()):
        return number, number
    is_unknown = value.unknown != 0
    low, high = (np.where(is_unknown, end, number) for end in (-np.inf, np.inf))
    return np.where(has_range, value.low, low), np.where(has_range, value.high, high)


def is_anything(low: Array, high: Array) -> Array:
    return cast(Array, (low == -np.inf) & (high == np.inf))


def _with_zeros(run: Run, low: Array, high: Array, type: Type) -> tuple[Array, Array]:
    """A denormal may count as zero, and with nsz one zero is as good as the other."""
    takes_minus = takes_plus = (low <= 0) & (high >= 0) if "nsz" in flags_of(run) else NEVER
    if may_flush(run, type):
        tiny = float(limits_of(type).tiny)
        is_small = (low < tiny) & (high > -tiny)
        negative, positive = is_small & (low < 0), is_small & (high > 0)
        if "nsz" in flags_of(run):
            negative = positive = negative | positive
        elif _denormal_modes(run, type) & {"positive-zero", "dynamic"}:
            positive = positive | negative
        takes_minus, takes_plus = takes_minus | negative, takes_plus | positive
    for zero, where in (-np.zeros(1), takes_minus), (np.zeros(1), takes_plus):
        if where.any():
            low = np.where(where, least(low, zero), low)
            high = np.where(where, greatest(high, zero), high)
    return low, high


def operand_bounds(run: Run, value: Bits, type: Type) -> tuple[Array, Array]:
    return _with_zeros(run, *bounds(value, type), type)


def broken_promises(run: Run, low: Array, high: Array) -> Array:
    """Where nnan or ninf makes poison of a value in this range."""
    flags = flags_of(run)
    has_nan = np.isnan(low) | is_anything(low, high) if "nnan" in flags else NEVER
    return has_nan | (np.isinf(low) | np.isinf(high) if "ninf" in flags else NEVER)


def in_range(bits: Array, low: Array, high: Array, poison: Array, type: Type) -> Bits:
    """The value, with those of its bits unknown on which the ends of the range differ."""
    is_nan, width = np.isnan(low), type.scalar.bits
    if not (is_nan.any() or (low.view(np.int64) != high.view(np.int64)).any()):
        return Bits(bits, poison=poison)
    unknown = encoded(low, type) ^ encoded(high, type)
    is_just_a_sign = (low == 0) & (high == 0)
    for step in 1, 2, 4, 8, 16, 32:
        unknown = np.where(is_just_a_sign, unknown, unknown | unknown >> step)
    unknown = np.where(is_nan, held(~int(encoded(INFINITY, type).item()), width), unknown)
    return Bits(bits, unknown, poison, low, high)


def stated_ulps(run: Run) -> float:
    node = run.function.module.node(run.instruction.metadata.get("fpmath"))
    return float_value(node[0].bits, node[0].type) if node and isinstance(node[0], Scalar) else 0


def _loosened(
    run: Run, leeway: Leeway, inputs: Sequence[Array], result: Array, type: Type
) -> Leeway:
    """The LangRef sets no bound for these flags. Ours are generous, and hold for tame numbers."""
    flags, limits = flags_of(run), limits_of(type)
    name = run.instruction.callee_name or run.instruction.opcode
    is_approximated = "afn" in flags and (
        leeway is not EXACT or "sqrt" in name or name in ("fdiv", "frem")
    )
    is_reciprocal = "arcp" in flags and name == "fdiv"
    is_root = "contract" in flags and (name == "fdiv" or "sqrt" in name)  # The two may become rsq.
    if not (is_approximated or is_reciprocal or is_root or "reassoc" in flags):
        if not (stated := stated_ulps(run)):
            return leeway
        # A `Leeway` counts in eps times the number, and `!fpmath` in eps times its power of two.
        is_normal = np.isfinite(result) & (abs(result) >= float(limits.tiny))
        significand = np.where(is_normal, 2 * abs(np.frexp(result)[0]), 1)
        return leeway._replace(ulps=np.maximum(leeway.ulps, stated / significand))
    reach = 2.0 ** (limits.maxexp // 3)
    wild = (~((abs(x) < reach) & ((abs(x) > 1 / reach) | (x == 0))) for x in (*inputs, result))
    absolute = leeway.absolute
    if "reassoc" in flags and any(word in name for word in ("add", "sub", "fma")):
        absolute = absolute + 4 * float(limits.eps) * sum(map(abs, (*inputs, result)))
    ulps = max(leeway.ulps, stated_ulps(run), 4) * (
        2 ** (limits.nmant // 3) if is_approximated else 1
    )
    is_open = leeway.anything | (is_approximated and name == "frem")
    return Leeway(ulps, absolute, reduce(np.logical_or, wild, is_open))


def operate(
    run: Run,
    function: Callable[..., Array],
    *operands: Bits,
    leeway: Leeway = EXACT,
    types: Sequence[Type] = (),
    result_type: Type | None = None,
    is_monotonic: bool = True,
    may_stay_exact: bool = False,
) -> Bits:
    """`function` takes doubles, and gives one that only needs rounding to the result's type.

    If it is monotonic in each operand, its extremes lie at the ends of their ranges. A product
    `may_stay_exact` if it can be fused with the sum that uses it.
    """
    type = result_type or run.instruction.type
    types = types or [each.type for each in run.instruction.operands[: len(operands)]]
    inputs = [decoded(each.bits, kind) for each, kind in zip(operands, types, strict=True)]
    result = function(*inputs)
    bits, poison = encoded(result, type), reduce(np.logical_or, (each.poison for each in operands))
    if not run.is_strict:
        is_unknown = reduce(np.logical_or, (each.unknown != 0 for each in operands))
        return Bits(bits, is_unknown * held(-1, type.scalar.bits), poison)
    ranges = [operand_bounds(run, each, kind) for each, kind in zip(operands, types, strict=True)]
    leeway, limits = _loosened(run, leeway, inputs, result, type), limits_of(type)
    low, high, anything = _extremes(function, ranges, result, is_monotonic=is_monotonic)
    if np.any(leeway.ulps) or np.any(leeway.absolute):
        slack = leeway.ulps * (
            float(limits.eps) * np.maximum(abs(low), abs(high)) + float(limits.smallest_subnormal)
        )
        slack = np.where(np.isfinite(slack + leeway.absolute), slack + leeway.absolute, 0)
        low, high = (
            np.where(slack > 0, end + side * slack, end) for end, side in ((low, -1), (high, 1))
        )
    ends = rounded(low, type), rounded(high, type)
    if may_stay_exact and type.scalar.kind == "double":
        is_tame = (abs(result) < 1e300) & (abs(result) > 1e-290)
        anything = anything | ~(is_tame | reduce(np.logical_or, (x == 0 for x in inputs)))
        ends = tuple(
            np.where(is_tame, np.nextafter(e, to), e)
            for e, to in zip(ends, (-np.inf, np.inf), strict=True)
        )  # type: ignore[assignment]
    elif may_stay_exact:
        ends = least(low, ends[0]), greatest(high, ends[1])
    if may_flush(run, type):  # Hardware may flush before it rounds.
        ends = tuple(
            np.where(abs(e) < float(limits.tiny), pick(e, r), r)
            for e, r, pick in zip((low, high), ends, (least, greatest), strict=True)
        )  # type: ignore[assignment]
    low, high = _with_zeros(run, *ends, type)
    anything = anything | leeway.anything
    low, high = np.where(anything, -np.inf, low), np.where(anything, np.inf, high)
    for each in (*ranges, (low, high)):
        poison = poison | broken_promises(run, *each)
    return in_range(bits, low, high, poison, type)


def _extremes(
    function: Callable[..., Array],
    ranges: list[tuple[Array, Array]],
    result: Array,
    *,
    is_monotonic: bool,
) -> tuple[Array, Array, Array]:
    low, high, anything = result, result, NEVER
    if all(start is end for start, end in ranges):
        return low, high, anything
    for start, end in ranges:
        anything = anything | is_anything(start, end) | ((start < end) & (not is_monotonic))
    for corner in itertools.product(
        *([start] if start is end else [start, end] for start, end in ranges)
    ):
        value = function(*corner)
        anything = anything | (np.isnan(value) != np.isnan(result))
        low, high = least(low, value), greatest(high, value)
    return low, high, anything


def allows(wanted: Bits, got: Array, type: Type) -> Array:
    """Whether each element of `got` is one that `wanted` could be."""
    is_allowed = (wanted.bits ^ got) & ~held(wanted.unknown, type.scalar.bits) == 0
    has_range = ~(wanted.low > wanted.high) & ~is_anything(wanted.low, wanted.high)
    if has_range.any():
        number, (low, high) = decoded(got, type), (rounded(e, type) for e in wanted[3:])
        is_inside = np.where(np.isnan(low), np.isnan(number), (low <= number) & (number <= high))
        is_allowed = is_allowed & (is_inside | ~has_range)
    return cast(Array, is_allowed | wanted.poison)
