"""Every integer operation of the IR, against a plain model of the LangRef in Python's integers.

A model takes the width and unsigned operands, and gives a number, or None for poison.
"""

import itertools
import operator

import numpy as np
import pytest

import amdgpu_lab as lab


def signed(number, width):
    return number - (number >> width - 1 << width)


def limits(width, sign):
    return (-(2 ** (width - 1)), 2 ** (width - 1) - 1) if sign == "s" else (0, 2**width - 1)


def read(sign, width, *numbers):
    return [signed(each, width) if sign == "s" else each for each in numbers]


def fitting(number, width, sign):
    least, most = limits(width, sign)
    return number if least <= number <= most else None


def clamped(number, width, sign):
    return sorted([number, *limits(width, sign)])[1]


def toward_zero(x, y):
    return abs(x) // abs(y) * (-1 if (x < 0) != (y < 0) else 1)


def digits(number, width):
    return format(number, f"0{width}b")


MODELS = {
    "and T %a, %b": lambda w, a, b: a & b,
    "or T %a, %b": lambda w, a, b: a | b,
    "xor T %a, %b": lambda w, a, b: a ^ b,
    "or disjoint T %a, %b": lambda w, a, b: None if a & b else a | b,
    "shl T %a, %b": lambda w, a, b: a << b if b < w else None,
    "lshr T %a, %b": lambda w, a, b: a >> b if b < w else None,
    "ashr T %a, %b": lambda w, a, b: signed(a, w) >> b if b < w else None,
    "shl nuw T %a, %b": lambda w, a, b: fitting(a << b, w, "u") if b < w else None,
    "shl nsw T %a, %b": lambda w, a, b: fitting(signed(a, w) << b, w, "s") if b < w else None,
    "lshr exact T %a, %b": lambda w, a, b: a >> b if b < w and a % 2**b == 0 else None,
    "icmp eq T %a, %b": lambda w, a, b: a == b,
    "icmp ne T %a, %b": lambda w, a, b: a != b,
    "icmp samesign ult T %a, %b": lambda w, a, b: a < b if a >> w - 1 == b >> w - 1 else None,
    "zext T %a to i70": lambda w, a, b: a,
    "sext T %a to i70": lambda w, a, b: signed(a, w),
    "zext nneg T %a to i70": lambda w, a, b: a if signed(a, w) >= 0 else None,
    "trunc T %a to i2": lambda w, a, b: a,
    "trunc nuw T %a to i2": lambda w, a, b: fitting(a, 2, "u"),
    "trunc nsw T %a to i2": lambda w, a, b: fitting(signed(a, w), 2, "s"),
    "call T @llvm.abs(T %a, i1 false)": lambda w, a, b: abs(signed(a, w)),
    "call T @llvm.abs(T %a, i1 true)": lambda w, a, b: fitting(abs(signed(a, w)), w, "s"),
    "call T @llvm.ctpop(T %a)": lambda w, a, b: digits(a, w).count("1"),
    "call T @llvm.ctlz(T %a, i1 false)": lambda w, a, b: (digits(a, w) + "1").index("1"),
    "call T @llvm.cttz(T %a, i1 false)": lambda w, a, b: (digits(a, w)[::-1] + "1").index("1"),
    "call T @llvm.ctlz(T %a, i1 true)": lambda w, a, b: digits(a, w).index("1") if a else None,
    "call T @llvm.bitreverse(T %a)": lambda w, a, b: int(digits(a, w)[::-1], 2),
    "call T @llvm.fshl(T %a, T %b, T %b)": lambda w, a, b: (a << w | b) << b % w >> w,
    "call T @llvm.fshr(T %a, T %b, T %a)": lambda w, a, b: (a << w | b) >> a % w,
}


def add_models(s):
    """Those that come in a signed and an unsigned form."""
    for name in "add", "sub", "mul":

        def exact(w, a, b, name=name):
            return getattr(operator, name)(*read(s, w, a, b))

        MODELS[f"{name} T %a, %b"] = exact
        MODELS[f"{name} n{s}w T %a, %b"] = lambda w, *ab, f=exact: fitting(f(w, *ab), w, s)
        pair = f"call {{T, i1}} @llvm.{s}{name}.with.overflow(T %a, T %b)"
        MODELS[f"{pair}; extractvalue {{T, i1}} %0, 0"] = exact
        MODELS[f"{pair}; extractvalue {{T, i1}} %0, 1"] = lambda w, *ab, f=exact: (
            fitting(f(w, *ab), w, s) is None
        )
        if name != "mul":
            call = f"call T @llvm.{s}{name}.sat(T %a, T %b)"
            MODELS[call] = lambda w, *ab, f=exact: clamped(f(w, *ab), w, s)
    for name in "lt", "le", "gt", "ge":
        compare = getattr(operator, name)
        MODELS[f"icmp {s}{name} T %a, %b"] = lambda w, *ab, f=compare: f(*read(s, w, *ab))
    MODELS.update({
        f"call T @llvm.{s}min(T %a, T %b)": lambda w, *ab: min(read(s, w, *ab)),
        f"call T @llvm.{s}max(T %a, T %b)": lambda w, *ab: max(read(s, w, *ab)),
        f"call i8 @llvm.{s}cmp(T %a, T %b)":
            lambda w, *ab: int(np.sign(operator.sub(*read(s, w, *ab)))),
        f"call T @llvm.{s}shl.sat(T %a, T %b)":
            lambda w, a, b: clamped(read(s, w, a)[0] << b, w, s) if b < w else None,
    })  # fmt: skip


add_models("s")
add_models("u")
WIDTHS = [3, 32, 64, 65]


def run(code, width):
    """Each lane has a pair of its own. At three bits, that is every pair."""
    top = 2 ** (width - 1)
    edges = range(8) if width == 3 else [0, 1, 2, width - 1, top - 1, top, top + 6, 2 * top - 1]
    pairs = list(itertools.product(edges, repeat=2))
    lines = [f"%{n} = {each}" for n, each in enumerate(code.split("; "))]
    text = "define void @f(T %a, T %b) {\nentry:\n" + "\n".join(lines) + "\nret void\n}"
    function = lab.parse(text.replace("T", f"i{width}"), mcpu="gfx900")[0]
    columns = np.array(pairs, object if width > 64 else np.uint64).T
    trace, last = lab.simulate(function, {"%a": columns[0], "%b": columns[1]}), f"%{len(lines) - 1}"
    poisoned = trace.undefined_lanes(last)
    results = [None if poisoned >> lane & 1 else int(n) for lane, n in enumerate(trace[last])]
    return pairs, results, 2 ** function.value(last).type.bits, trace.findings


@pytest.mark.parametrize("code", MODELS)
def test_an_operation_is_what_the_langref_says(code):
    for width in WIDTHS:
        pairs, results, modulus, findings = run(code, width)
        wanted = [MODELS[code](width, *pair) for pair in pairs]
        assert results == [None if each is None else each % modulus for each in wanted]
        assert not findings


@pytest.mark.parametrize("opcode", ["udiv", "sdiv", "urem", "srem", "udiv exact", "sdiv exact"])
@pytest.mark.parametrize("width", WIDTHS)
def test_a_division_is_undefined_only_for_zero_and_for_overflow(opcode, width):
    pairs, results, modulus, findings = run(f"{opcode} T %a, %b", width)
    assert set(findings[0].lanes) == {lane for lane, (_, b) in enumerate(pairs) if b == 0}
    overflows = set()
    for lane, pair in enumerate(pairs):
        x, y = read(opcode[0], width, *pair)
        if y and fitting(toward_zero(x, y), width, opcode[0]) is None:
            overflows.add(lane)
        elif y:
            rest = x - toward_zero(x, y) * y
            wanted = (rest if "rem" in opcode else toward_zero(x, y)) % modulus
            assert results[lane] == (None if rest and "exact" in opcode else wanted)
    findings = run(f"call T @llvm.umax(T %b, T 1); {opcode} T %a, %0", width)[3]
    assert {lane for each in findings for lane in each.lanes} == overflows
