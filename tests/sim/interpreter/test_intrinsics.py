"""Each operation that the interpreter knows, against the code that llc selects for it.

The two sides share no arithmetic: one follows the LangRef, and the other AMD's manuals. A case is
the result's type, the intrinsic and its operands. An operand that is only a type becomes an
argument, and "s " in front of it makes that one uniform.
"""

import re

import pytest
from oracle import needs_llc

import amdgpu_lab as lab
from amdgpu_lab.check.validation.search import Reference
from amdgpu_lab.sim.interpreter.table import MEANINGS

DPP_CONTROLS = [
    0x1B,
    0xFF,
    0x101,
    0x10F,
    0x113,
    0x125,
    0x130,
    0x134,
    0x138,
    0x13C,
    *range(0x140, 0x144),
]
BUFFER = "s ptr addrspace(8), i32, i32 0, i32 0"
# On these, every bit of the result is defined for every operand, but for a NaN's.
TOTAL = {
    "gfx900": [
        "i32 bswap(i32)", "i48 bswap(i48)", "i32 lround(float 2.5)", "i64 llrint(float 2.5)",
        "i32 @mul.u24(i32, i32)", "i32 @mul.i24(i32, i32)", "i32 @mulhi.u24(i32, i32)",
        "i32 @mulhi.i24(i32, i32)", "i32 @ubfe(i32, i32 5, i32 9)", "i32 @sbfe(i32, i32 5, i32 9)",
        "i32 @sbfe(i32, i32 28, i32 9)", "i32 @perm(i32, i32, i32)",
        *(f"i32 @perm(i32, i32, i32 {n})" for n in (0x10203, 0x7060504, 0x8090A0B, 0xC0D0E08)),
        "i32 @alignbyte(i32, i32, i32)", "i32 @sffbh(i32)", "i32 @sad.u8(i32, i32, i32)",
        "i32 @sad.u16(i32, i32, i32)", "i64 @s.wqm(s i64)", "i32 @s.quadmask(s i32)",
        "<2 x i16> @cvt.pk.i16(i32, i32)", "<2 x i16> @cvt.pk.u16(i32, i32)",
        "<2 x i16> @cvt.pknorm.i16(float, float)", "<2 x i16> @cvt.pknorm.u16(float, float)",
        "<2 x half> @cvt.pkrtz(float, float)", "float @fmul.legacy(float, float)",
        "float @fract(float)", "float @frexp.mant(float)", "i32 @frexp.exp(float)",
        "i1 @class(float, i32)", "i1 @class(half, i32)", "i1 is.fpclass(double, i32 341)",
        "float ldexp(float, i32)", "double ldexp(double, i32)", "i32 fptosi.sat(float)",
        *(f"float {name}(float)" for name in "floor ceil trunc rint roundeven round sqrt".split()),
        "float canonicalize(float)", "double fma(double, double, double)",
        "half fma(half, half, half)", "bfloat minimum(bfloat, bfloat)", "half copysign(half, half)",
        *(f'half fptrunc.round(float, metadata !"round.{way}")'
          for way in "upward downward towardzero tonearest".split()),
        'float experimental.constrained.fsub(float, float, metadata !"round.tonearest", '
        'metadata !"fpexcept.strict")',
        *(f"i8 vector.reduce.{name}(<3 x i8>)" for name in "add mul and or xor smin umax".split()),
        "float vector.reduce.fadd(float, <2 x float>)", "float vector.reduce.fmaximum(<3 x float>)",
        "<3 x i32> stepvector()", "i32 expect(i32, i32 1)", "i32 @wavefrontsize()",
        "i32 @readfirstlane(i32)", "i32 @writelane(s i32, i32 37, i32)", "i64 @ballot(i1)",
        "i1 @inverse.ballot(s i64)", "i32 @mbcnt.lo(i32, i32)", "i32 @mbcnt.hi(i32, i32)",
        *(f"i64 @icmp(i32, i32, i32 {n})" for n in (32, 35, 36, 38, 41)),
        *(f"i64 @fcmp(float, float, i32 {n})" for n in (1, 3, 4, 7, 8, 9, 13, 14)),
        *(f"i32 @wave.reduce.{name}(i32, i32 0)" for name in "add and or xor min umax".split()),
        "i32 @ds.bpermute(i32, i32)",
        *(f"i32 @ds.swizzle(i32, i32 {n})" for n in (0x801B, 0x80B1, 0x041F, 0x2873, 0x40A6)),
        *(f"i32 @update.dpp(i32, i32, i32 {n}, i32 15, i32 15, i1 false)" for n in DPP_CONTROLS),
        "i32 @update.dpp(i32, i32, i32 273, i32 11, i32 6, i1 true)",
        "i32 @mov.dpp(i32, i32 258, i32 15, i32 15, i1 true)",
        "ptr addrspace(3) ptrmask(ptr addrspace(3), i32)", "i1 @is.shared(ptr)",
        "ptr addrspace(8) @make.buffer.rsrc(ptr addrspace(1), i16, i64 4097, i32)",
    ],
    "gfx942": [
        *(f"i32 @{sign}dot{form}, i32, i1 {clamp})" for sign in "su" for clamp in ("true", "false")
          for form in ("2(<2 x i16>, <2 x i16>", "4(i32, i32", "8(i32, i32")),
        "float @cvt.f32.fp8(i32, i32 3)", "<2 x float> @cvt.pk.f32.bf8(i32, i1 true)",
    ],
    "gfx1030 +wavefrontsize64": [
        "i32 @ds.bpermute(i32, i32)",
        *(f"i32 @update.dpp(i32, i32, i32 {n}, i32 15, i32 15, i1 false)" for n in (0x153, 0x165)),
    ],
    "gfx1100": ["i32 @ds.bpermute(i32, i32)", "i32 @wavefrontsize()", "i32 @ballot(i1)"],
    "gfx1201 +wavefrontsize64": ["i32 @ds.bpermute(i32, i32)", "float @cvt.f32.bf8(i32, i32 1)"],
}  # fmt: skip
# These leave something open: a lane that is off, the last bits of a float, or an address.
PARTIAL = {
    "gfx900": [
        *(f"float {name}(float)" for name in "exp exp2 exp10 log log2 log10 sin cos".split()),
        *(f"float @{name}(float)" for name in "rcp rsq sqrt log exp2 sin cos".split()),
        "double @rcp(double)", "float pow(float, float)", "float @fdiv.fast(float, float)",
        "float @fmed3(float, float, float)", "float minnum(float, float)",
        "double fmuladd(double, double, double)", "i32 @readlane(i32, i32 63)",
        "i32 @mov.dpp(i32, i32 258, i32 7, i32 15, i1 false)",
        *(f"{type} @raw.ptr.buffer.load({BUFFER})" for type in ("i8", "i16", "<3 x i32>")),
        "i32 @raw.buffer.load(s <4 x i32>, i32, s i32, i32 0)",
        "i64 @struct.buffer.load(s <4 x i32>, i32, i32 4, i32 0, i32 0)",
        "i32 @s.buffer.load(s <4 x i32>, s i32, i32 0)",
        f"void @raw.ptr.buffer.store(<2 x i32>, {BUFFER})",
        "void @struct.buffer.store(i16, s <4 x i32>, i32, i32 2, i32 0, i32 0)",
        *(f"i32 @raw.ptr.buffer.atomic.{name}(i32, {BUFFER})"
          for name in "swap add sub smin umax xor inc dec".split()),
        "i32 @raw.buffer.atomic.cmpswap(i32, i32, s <4 x i32>, i32, i32 0, i32 0)",
        *(f"{type} @raw.ptr.buffer.load.format({BUFFER})"
          for type in ("<3 x float>", "<2 x half>")),
        *(f"void @raw.ptr.buffer.store.format({type}, "
         f"{BUFFER})" for type in ("float", "<4 x half>")),
        "void memcpy(ptr addrspace(1), ptr addrspace(1), i64 7, i1 false)",
        "void memmove(ptr addrspace(3), ptr addrspace(5), i32 12, i1 false)",
        "void memset(ptr, i8, i64 8, i1 false)",
    ],
    "gfx908": [
        "<4 x float> @mfma.f32.16x16x8bf16(<2 x i16>, <2 x i16>, <4 x float>, i32 0, i32 0, i32 0)",
        *(f"<16 x i32> @mfma.i32.16x16x4i8(i32, i32, <16 x i32>, i32 0, i32 0, i32 {blgp})"
          for blgp in range(8)),
        "<4 x i32> @mfma.i32.4x4x4i8(i32, i32, <4 x i32>, i32 2, i32 3, i32 0)",
    ],
    "gfx942": [
        "float @fdot2(<2 x half>, <2 x half>, float, i1 false)",
        "i32 @cvt.pk.fp8.f32(float, float, i32, i1 true)",
        "i32 @cvt.pk.bf8.f32(float, float, i32, i1 false)",
        "<4 x float> @mfma.f32.16x16x16f16(<4 x half>, <4 x half>, <4 x float>, i32 0, "
        "i32 0, i32 0)",
        "<4 x double> @mfma.f64.16x16x4f64(double, double, <4 x double>, i32 0, i32 0, i32 0)",
        "<16 x float> @mfma.f32.32x32x16.fp8.bf8(i64, i64, <16 x float>, i32 0, i32 0, i32 0)",
        "<4 x i32> @smfmac.i32.16x16x64.i8(<2 x i32>, <4 x i32>, <4 x i32>, i32, i32 0, i32 1)",
        "<4 x float> @smfmac.f32.16x16x32.f16(<4 x half>, <8 x half>, <4 x float>, i32, "
        "i32 0, i32 2)",
        "<4 x float> @smfmac.f32.16x16x32.f16(<4 x half>, <8 x half>, <4 x float>, i32, "
        "i32 1, i32 2)",
    ],
    "gfx950": [f"{{i32, i32}} @permlane{n}.swap(i32, i32, i1 false, i1 false)" for n in (16, 32)],
    "gfx1100": [
        "i32 @mov.dpp8(i32, i32 1234567)",
        *(f"i32 @permlane{x}16(i32, i32, s i32, s i32, i1 false, i1 false)" for x in ("", "x")),
        "<8 x float> @wmma.f32.16x16x16.f16(<16 x half>, <16 x half>, <8 x float>)",
        "<16 x half> @wmma.f16.16x16x16.f16(<16 x half>, <16 x half>, <16 x half>, i1 false)",
        "<8 x i32> @wmma.i32.16x16x16.iu8(i1 true, <4 x i32>, i1 false, <4 x i32>, <8 x "
        "i32>, i1 true)",
    ],
    "gfx1100 +wavefrontsize64": ["i32 @permlane64(i32)"],
    "gfx1201": [
        "i32 @permlanex16.var(i32, i32, i32, i1 false, i1 false)",
        "float @global.atomic.fmin.num(ptr addrspace(1), float)",
        f"i32 @raw.ptr.buffer.atomic.cond.sub.u32(i32, {BUFFER})",
        "<8 x i32> @wmma.i32.16x16x32.iu4(i1 false, <2 x i32>, i1 true, <2 x i32>, <8 x "
        "i32>, i1 false)",
        "<8 x i16> @wmma.bf16.16x16x16.bf16(<8 x i16>, <8 x i16>, <8 x i16>, i1 false)",
        "<8 x float> @swmmac.f32.16x16x32.f16(<8 x half>, <16 x half>, <8 x float>, i16)",
        "<8 x i32> @swmmac.i32.16x16x32.iu8(i1 true, <2 x i32>, i1 true, <4 x i32>, <8 x "
        "i32>, i16, i1 false)",
    ],
}  # fmt: skip


def function_for(target, case):
    result, name, operands = re.fullmatch(r"(.*?) (?!addrspace)([@\w.]+)\((.*)\)", case).groups()
    parameters, arguments = [], []
    for number, operand in enumerate(filter(None, operands.split(", "))):
        if re.search(r' ([\d.]+|true|false|!".*")$', operand):
            arguments.append(operand)
        else:
            type = operand.removeprefix("s ")
            parameters.append(f"{type} {'inreg ' * (type != operand)}%a{number}")
            arguments.append(f"{type} %a{number}")
    call = f"call {result} @llvm.{name.replace('@', 'amdgcn.')}({', '.join(arguments)})"
    body = f"{call}\nret void" if result == "void" else f"%r = {call}\nret {result} %r"
    mcpu, _, mattr = target.partition(" ")
    text = f"define {result} @f({', '.join(parameters)}) {{\n{body}\n}}"
    return lab.parse(text, mcpu=mcpu, mattr=mattr)[0]


def cases(*tables):
    return [(target, case) for table in tables for target in table for case in table[target]]


@needs_llc
@pytest.mark.parametrize(("target", "case"), cases(TOTAL, PARTIAL))
def test_it_agrees_with_the_code_that_llc_selects(target, case):
    function = function_for(target, case)
    result = lab.validate(function)
    assert result.verdict == "same", result.reason
    assert lab.validate(function, function).verdict == "same"  # An ordinary run is allowed too.


@pytest.mark.parametrize(("target", "case"), cases(TOTAL))
def test_nothing_is_left_open_that_is_defined(target, case):
    """Otherwise the test above would pass whatever the code did."""
    function = function_for(target, case)
    reference = Reference(function)
    for _, (trial, outcome) in zip(range(3), reference, strict=False):
        (result,) = outcome.result
        is_nan = result.low != result.low
        assert not (result.is_doubtful & ~is_nan & trial.active).any()
        assert (trial.active == reference.original.trial(trial.seed, "small").active).all()
    assert trial.seed == 2


def test_every_meaning_has_a_sentence_for_the_stepper():
    assert [name for name, meaning in MEANINGS.items() if not meaning.__doc__] == []
