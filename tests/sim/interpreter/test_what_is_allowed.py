"""The set of results that the LangRef allows, for what it leaves open.

Each case is a little code with constant operands, the constants that may take its place, and some
that may not. `validate` is asked about each. In the code, ";" separates lines, which are named %0,
%1 and so on; the last one is returned.
"""

import re

import numpy as np
import pytest

import amdgpu_lab as lab

POISON, ANYTHING = "poison", "anything"
FLUSHING = '"denormal-fp-math"="preserve-sign,preserve-sign"'
NAN, INFINITY, DENORMAL = "0x7FF8000000000000", "0x7FF0000000000000", "0x37D0000000000000"
SIGNALLING = "0x7FF4000000000000"


def function(type, code, attributes=""):
    lines = [f"%{n} = {each}" for n, each in enumerate(code.split("; "))]
    text = f"define {type} @f() {attributes} {{\nentry:\n" + "\n".join(lines)
    text += f"\nret {type} %{len(lines) - 1}\n}}\n!0 = !{{float 2.5}}"
    return lab.parse(text, mcpu="gfx1201")[0]


def verdict(type, code, number, attributes=""):
    if type in ("half", "float", "double"):
        size = {"half": 2, "float": 4, "double": 8}[type]
        bits = np.array(number, f"f{size}").view(f"i{size}")
        constant = f"bitcast i{8 * size} {bits} to {type}"
    else:
        constant = f"add {type} {number}, 0"
    return lab.validate(function(type, code, attributes), function(type, constant)).verdict


def check(type, code, allowed, forbidden=(), attributes=""):
    if allowed in (POISON, ANYTHING):
        assert verdict(type, code, 1, attributes) == "cannot tell"
        # With all its bits masked off, only poison is still not zero.
        last, width = code.count(";"), function(type, code).signature.result.bits
        masked = f"{code}; bitcast {type} %{last} to i{width}; and i{width} %{last + 1}, 0"
        wanted = "cannot tell" if allowed == POISON else "same"
        assert verdict(f"i{width}", masked, 0, attributes) == wanted
        return
    verdicts = [verdict(type, code, each, attributes) for each in (*allowed, *forbidden)]
    assert verdicts == ["same"] * len(allowed) + ["different"] * len(forbidden)
    assert lab.validate(*[function(type, code, attributes)] * 2).verdict == "same"


def near(number, *steps, dtype=np.float32):
    """The floats that are these many steps from a number."""
    bits = np.array(number, dtype).view(f"i{np.dtype(dtype).itemsize}")
    return list((bits + np.array(steps, bits.dtype)).view(dtype))


def call(name, *operands, type="float", flags=""):
    return f"call {flags} {type} @llvm.{name}({', '.join(f'{type} {x}' for x in operands)})"


def dot(a, b, c, d, addend, clamp="false"):
    """a * b + c * d + addend."""
    pairs = f"<2 x half> <half {a}, half {c}>, <2 x half> <half {b}, half {d}>"
    return f"call float @llvm.amdgcn.fdot2({pairs}, float {addend}, i1 {clamp})"


LOW_BITS = "and i8 undef, 3; "  # %0 is 0, 1, 2 or 3.
ANY_FLOAT = "bitcast i32 undef to float; "
ROUGH_THIRD = "fdiv float 1.0, 3.0, !fpmath !0; "
NEAR_ZERO = ROUGH_THIRD + "fsub float %0, 0x3FD5555560000000; "
SQUARE = "fmul contract float 4097.0, 4097.0; "  # Exactly, it is 1 more than the nearest float.
INTEGERS = [
    (LOW_BITS + "or i8 %0, 9", [9, 11], [8, 13]),
    (LOW_BITS + "or i8 9, %0", [9, 11], [8, 13]),
    (LOW_BITS + "and i8 6, %0", [0, 2], [1, 4]),
    (LOW_BITS + "xor i8 %0, 8", [8, 11], [0, 12]),
    (LOW_BITS + "or disjoint i8 %0, 4", [4, 7], [3]),
    (LOW_BITS + "or disjoint i8 %0, 2", POISON),
    (LOW_BITS + "shl i8 %0, 2; add i8 %1, 5", [5, 17], [4, 7]),
    (LOW_BITS + "shl i8 %0, 6; ashr i8 %1, 1", [0, 32, -32], [16]),
    (LOW_BITS + "shl i8 1, %0", ANYTHING),
    (LOW_BITS + "shl i8 %0, 2; shl i8 1, %1", POISON),
    (LOW_BITS + "add nsw i8 %0, 126", POISON),
    (LOW_BITS + "lshr exact i8 %0, 1", POISON),
    (LOW_BITS + "trunc nuw i8 %0 to i1; zext i1 %1 to i8", POISON),
    (LOW_BITS + "shl i8 %0, 6; zext nneg i8 %1 to i9; trunc i9 %2 to i8", POISON),
    (LOW_BITS + "zext nneg i8 %0 to i9; trunc i9 %1 to i8", [0, 3], [4]),
    (LOW_BITS + "shl i8 %0, 6; uitofp nneg i8 %1 to half; fptoui half %2 to i8", POISON),
    (LOW_BITS + "udiv i8 %0, 3", ANYTHING),
    (LOW_BITS + "call i8 @llvm.bitreverse(i8 %0)", [0, 192], [1, 32]),
    (LOW_BITS + "call i8 @llvm.fshl(i8 %0, i8 128, i8 1)", [1, 7], [0, 9]),
    (LOW_BITS + "call i8 @llvm.fshl(i8 5, i8 128, i8 %0)", ANYTHING),
    (LOW_BITS + "call i8 @llvm.ctlz(i8 %0, i1 true)", POISON),
    (LOW_BITS + "freeze i8 %0", [0, 3], [4]),
    (LOW_BITS + "extractelement <2 x i8> <i8 1, i8 2>, i8 %0", POISON),
    ("freeze i8 poison", ANYTHING),
    ("xor i8 poison, 1", POISON),
    ("and i8 1, poison", POISON),
    ("mul i8 0, poison", POISON),
    ("lshr i8 0, poison", POISON),
    ("call i8 @llvm.fshr(i8 poison, i8 1, i8 0)", POISON),
    ("call i8 @llvm.umin(i8 0, i8 poison)", POISON),
    ("select i1 undef, i8 4, i8 6", [4, 6], [5, 0]),
    (LOW_BITS + "select i1 undef, i8 %0, i8 0", [0, 3], [4]),
    (LOW_BITS + "select i1 undef, i8 0, i8 %0", [0, 3], [4]),
    (LOW_BITS + "call range(i8 0, 2) i8 @llvm.umax(i8 %0, i8 0)", POISON),
    ("insertvalue [2 x [2 x [2 x i8]]] zeroinitializer, i8 5, 1, 0, 1; "
         "extractvalue [2 x [2 x [2 x i8]]] %0, 1, 0, 1", [5], [0]),
    ("bitcast <2 x i16> <i16 1, i16 poison> to i32; trunc i32 %0 to i8", POISON),
    ("call i32 @llvm.amdgcn.perm(i32 -1, i32 -1, i32 12); trunc i32 %0 to i8", [0], [255]),
    ("call i32 @llvm.amdgcn.perm(i32 0, i32 0, i32 13); trunc i32 %0 to i8", [255], [0]),
    (f"fcmp true float {NAN}, 1.0; fcmp true float 0.0, 1.0; and i1 %0, %1; zext i1 %2 to i8",
         [1], [0]),
    (f"fcmp false float {NAN}, 1.0; zext i1 %0 to i8", [0], [1]),
    (ANY_FLOAT + "fcmp olt float %0, 1.0; zext i1 %1 to i8", [0, 1], [2]),
    (ANY_FLOAT + "fcmp olt float 1.0, %0; zext i1 %1 to i8", [0, 1], [2]),
    (f"call i1 @llvm.is.fpclass(float {SIGNALLING}, i32 1); zext i1 %0 to i8", [1], [0]),
    (f"call i1 @llvm.is.fpclass(float {NAN}, i32 2); zext i1 %0 to i8", [1], [0]),
    (f"call i1 @llvm.is.fpclass(float {DENORMAL}, i32 128); zext i1 %0 to i8", [1], [0]),
    (f"call i1 @llvm.is.fpclass(float {DENORMAL}, i32 128); zext i1 %0 to i8", [0, 1], [2],
         FLUSHING),
    ("call i1 @llvm.is.fpclass(float 0.0, i32 64); zext i1 %0 to i8", [1], [0], FLUSHING),
    ("call i1 @llvm.is.fpclass(float 0x3810000000000000, i32 256); zext i1 %0 to i8", [1], [0],
         FLUSHING),
    ("call <2 x half> @llvm.amdgcn.cvt.pkrtz(float 0x3E88000000000000, float 0.0); "
         "bitcast <2 x half> %0 to i32; trunc i32 %1 to i8", [3], [2, 4]),
    ("call i32 @llvm.amdgcn.cvt.pk.bf8.f32(float 57344.0, float 0.0, i32 0, i1 false); "
         "trunc i32 %0 to i8", [0x7B], [0x7C]),
    ("call <2 x i16> @llvm.amdgcn.cvt.pk.u16(i32 0, i32 0); bitcast <2 x i16> %0 to i32; "
         "trunc i32 %1 to i8", [0], [255]),
    ("select i1 undef, i8 4, i8 poison", POISON),
    ("select i1 true, i8 4, i8 poison", [4], [0]),
    ("select i1 poison, i8 4, i8 4", POISON),
    ("extractelement <2 x i8> <i8 1, i8 poison>, i32 0", [1], [0]),
    ("extractelement <2 x i8> <i8 1, i8 2>, i32 2", POISON),
    ("insertelement <2 x i4> zeroinitializer, i4 1, i32 2; bitcast <2 x i4> %0 to i8", POISON),
    ("bitcast <2 x i4> <i4 1, i4 undef> to i8", [1, 0x71], [2]),
    ("bitcast <2 x i4> <i4 1, i4 poison> to i8", POISON),
    ("shufflevector <1 x i8> <i8 1>, <1 x i8> <i8 2>, <1 x i32> poison; bitcast <1 x i8> "
         "%0 to i8", POISON),
    ("call range(i8 2, 5) i8 @llvm.umax(i8 2, i8 0)", [2], [3]),
    ("call range(i8 2, 5) i8 @llvm.umax(i8 5, i8 0)", POISON),
    ("call range(i8 2, 5) i8 @llvm.umax(i8 1, i8 0)", POISON),
    ("call range(i8 -2, 5) i8 @llvm.umax(i8 -1, i8 0)", [-1], [0]),
    ("fptosi float -128.5 to i8", [-128], [-127]),
    ("fptosi float 127.5 to i8", [127], [126]),
    ("fptosi float 128.0 to i8", POISON),
    ("fptosi float -129.0 to i8", POISON),
    ("fptoui float -0.5 to i8", [0], [1]),
    ("fptoui float -1.0 to i8", POISON),
    ("fptoui float 256.0 to i8", POISON),
    (f"fptoui float {NAN} to i8", POISON),
    (f"call i8 @llvm.fptosi.sat(float {NAN})", [0], [1]),
    ("call i8 @llvm.fptosi.sat(float -999.0)", [-128], [0]),
    ("call i8 @llvm.fptoui.sat(float 999.0)", [255], [0]),
    ("fdiv float 6.0, 3.0, !fpmath !0; fptoui float %0 to i8", ANYTHING),
    (ROUGH_THIRD + "fcmp olt float %0, 0.5; zext i1 %1 to i8", [1], [0]),
    (ROUGH_THIRD + "fcmp olt float 0.5, %0; zext i1 %1 to i8", [0], [1]),
    (ROUGH_THIRD + "fcmp olt float %0, 0x3FD5555560000000; zext i1 %1 to i8", [0, 1], [2]),
    (ROUGH_THIRD + "fcmp olt float 0x3FD5555560000000, %0; zext i1 %1 to i8", [0, 1], [2]),
    (ANY_FLOAT + f"fcmp ord float %0, {NAN}; zext i1 %1 to i8", [0], [2]),
    (f"fcmp nnan olt float 1.0, {NAN}; zext i1 %0 to i8", POISON),
    (f"fcmp ninf olt float {INFINITY}, 1.0; zext i1 %0 to i8", POISON),
    (f"fcmp ninf ult float {NAN}, 1.0; zext i1 %0 to i8", [1], [0]),
    ("fcmp oeq float 1.0, poison; zext i1 %0 to i8", POISON),
    ("call i32 @llvm.amdgcn.ubfe(i32 -1, i32 31, i32 31); trunc i32 %0 to i8", [1], [0]),
    ("call i32 @llvm.amdgcn.ubfe(i32 -1, i32 32, i32 1); trunc i32 %0 to i8", ANYTHING),
    ("call i32 @llvm.amdgcn.ubfe(i32 -1, i32 1, i32 32); trunc i32 %0 to i8", ANYTHING),
    *(
        (f"call i32 @llvm.amdgcn.cvt.pk.bf8.f32(float {a}, float 2.0, i32 {old}, i1 {high}); "
         f"lshr i32 %0, {at}; trunc i32 %1 to i8", *result)
        for a, old, high, at, *result in [
            ("1.0", "undef", "false", 0, [0x3C], [0x3D]),
            ("1.0", "undef", "true", 24, [0x40], [0xC0]),
            ("1.0", "undef", "false", 16, ANYTHING), ("1.0e+6", 7, "true", 16, ANYTHING),
            ("1.0e+6", 7, "true", 0, [7], [6]), ("poison", 7, "true", 0, POISON),
        ]
    ),
    ("call i64 @llvm.amdgcn.icmp(i32 1, i32 1, i32 31); trunc i64 %0 to i8", POISON),
    ("call i64 @llvm.amdgcn.fcmp(float 1.0, float 1.0, i32 32); trunc i64 %0 to i8", POISON),
    ("call i64 @llvm.amdgcn.ballot(i1 poison); trunc i64 %0 to i8", POISON),
    (f"call {{float, i8}} @llvm.frexp(float {INFINITY}); extractvalue "
         f"{{float, i8}} %0, 1", ANYTHING),
    ("call {float, i8} @llvm.frexp(float 12.0); extractvalue {float, i8} %0, 1", [4], [3]),
]  # fmt: skip
FLOATS = [
    ("fdiv float 1.0, 3.0", [1 / 3], near(1 / 3, -1, 1)),
    (ROUGH_THIRD[:-2], near(1 / 3, -2, 0, 2), near(1 / 3, -4, 4)),
    (ROUGH_THIRD + "fneg float %0", near(-1 / 3, -2, 2), [1 / 3, *near(-1 / 3, -4, 4)]),
    (ROUGH_THIRD + "fmul float %0, -2.0", near(-2 / 3, -2, 2), near(-2 / 3, -4, 4)),
    (ROUGH_THIRD + "fneg float %0; " + call("fabs", "%1"), near(1 / 3, -2, 2), near(1 / 3, -4, 4)),
    (ROUGH_THIRD + call("copysign", "%0", "-0.0"), near(-1 / 3, -2, 2), [1 / 3]),
    (NEAR_ZERO + call("fabs", "%1"), [0, 5e-8], [-3e-8, 1e-6]),
    (ROUGH_THIRD + "fneg float %0; " + call("copysign", "%1", "1.0"), near(1 / 3, -2, 2), [0.3]),
    *((ROUGH_THIRD + call(name, "%0"), ANYTHING) for name in ("sin", "amdgcn.fract", "amdgcn.rcp")),
    (ROUGH_THIRD + call("pow", "%0", "2.0"), ANYTHING),
    (ROUGH_THIRD + call("amdgcn.frexp.mant", "%0"), ANYTHING),
    (NEAR_ZERO + call("minnum", "%1", "0.0"), [-0.0, 0.0, -5e-8], [5e-8]),
    (NEAR_ZERO + "fneg nsz float %1", [-0.0, 0.0, 5e-8], [1e-6]),
    (dot("2.0", "3.0", "4.0", "0.5", "1.0"), near(9, -5, 5), near(9, -8, 8)),
    (dot("2.0", "-3.0", "4.0", "1.5", "0.125"), [0.125005, 0.124995], [0.125007, 0.124993]),
    (dot("2.0", "3.0", "4.0", "0.5", "1.0", clamp="true"), ANYTHING),
    (dot("2.0", "3.0", "4.0", "0xH0001", "1.0"), ANYTHING),
    (dot("0xH1400", "0xH1400", "0xH1400", "0xH1400", "0.0"), ANYTHING),
    (dot("2.0", "3.0", "4.0", "0.5", "0x4700000000000000"), ANYTHING),
    (f"fmul float {DENORMAL}, -1.0", [-(2.0**-130), -0.0], [0.0], FLUSHING),
    (f"fmul float {DENORMAL}, 1.0", [0.0], [-0.0], FLUSHING),
    (f"fmul nsz float {DENORMAL}, 1.0", [0.0, -0.0], [-(2.0**-130)], FLUSHING),
    (f"fneg float {DENORMAL}; fmul float %0, 1.0", [-0.0], [0.0], FLUSHING),
    (f"fneg float {DENORMAL}; fmul float %0, 1.0", [-0.0, 0.0], [1e-45],
         '"denormal-fp-math"="positive-zero"'),
    ("shl i1100 -1, 1090; sitofp i1100 %0 to float", [-np.inf], [np.inf]),
    ("call nofpclass(all) float @llvm.canonicalize(float 1.0)", POISON),
    ('call float @llvm.experimental.constrained.fadd(float 1.0, float 2.0, metadata '
         '!"round.tonearest", metadata !"fpexcept.ignore")', [3], near(3, 1)),
    (ROUGH_THIRD + "frem float 5.0, %0", ANYTHING),
    (NEAR_ZERO + "fdiv float 1.0, %1", ANYTHING),
    (NEAR_ZERO + call("sqrt", "%1"), ANYTHING),
    ("fdiv arcp float 1.0, 3.0", near(1 / 3, -4, 4), near(1 / 3, -7, 7)),
    ("fdiv contract float 1.0, 3.0", near(1 / 3, -4, 4), near(1 / 3, -7, 7)),
    ("fdiv afn float 1.0, 3.0", near(1 / 3, -500, 500), near(1 / 3, -800, 800)),
    ("fdiv arcp float 0.0, 3.0", [0], [1e-30]),
    ("fdiv arcp float 1.0, 0x4300000000000000", ANYTHING),
    ("fdiv arcp float 0x3D00000000000000, 0x3D00000000000000", ANYTHING),
    ("fmul arcp afn float 3.0, 5.0", [15], near(15, -1, 1)),
    ("frem afn float 7.0, 3.0", ANYTHING),
    ("frem float -7.0, 3.0", [-1], [2]),
    (call("sqrt", "2.0"), [2**0.5], near(2**0.5, -1, 1)),
    (call("sqrt", "2.0", flags="contract"), near(2**0.5, -4, 4), near(2**0.5, -7, 7)),
    ("fadd reassoc float 1024.0, -1023.0", [1.0005, 0.9995], [1.002, 0.998]),
    ("fmul reassoc float 3.0, 0.5", near(1.5, -4, 4), near(1.5, -7, 7)),
    (SQUARE + "fadd contract float %0, -16785408.0", [0, 1], [2, -1]),
    (SQUARE + "fsub contract float 16785408.0, %0", [0, -1], [1, -2]),
    (SQUARE.replace(" contract", "") + "fadd contract float %0, -16785408.0", [0], [1]),
    (call("fmuladd", "4097.0", "4097.0", "-16785408.0"), [0, 1], [2, -1]),
    (call("fma", "4097.0", "4097.0", "-16785408.0"), [1], [0]),
    (call("fma", "4097.0", "4097.0", "0x3C00000000000000"), [16785410], [16785408]),
    (call("fma", "4097.0", "-4097.0", "0xBC00000000000000"), [-16785410], [-16785408]),
    ("fadd float -0.0, -0.0", [-0.0], [0.0]),
    ("fadd nsz float -0.0, -0.0", [-0.0, 0.0], [1e-45]),
    ("fadd nsz float 1.0, 2.0", [3], [0.0, -3]),
    ("fneg nsz float 0.0", [-0.0, 0.0], [1e-45]),
    ("fneg nsz float 1.0", [-1], [0.0, 1]),
    ("fneg nnan float 0.0", [-0.0], [0.0]),
    (f"fneg nnan float {NAN}", POISON),
    (f"fadd float {NAN}, 1.0", [np.nan, -np.nan, *near(np.nan, 5)], [np.inf, 1]),
    (f"fadd nnan float {NAN}, 1.0", POISON),
    (f"fadd nnan float {INFINITY}, 1.0", [np.inf], [np.nan]),
    (f"fsub nnan float {INFINITY}, {INFINITY}", POISON),
    (f"fdiv ninf float 1.0, {INFINITY}", POISON),
    (f"select nnan i1 true, float 1.0, float {NAN}", POISON),
    ("select nnan i1 true, float 1.0, float poison", [1], [0]),
    (ANY_FLOAT + "fadd float %0, 1.0", ANYTHING),
    (ANY_FLOAT + "fadd nnan float %0, 1.0", POISON),
    (ANY_FLOAT + call("fabs", "%0"), [0, 7, np.nan], [-7]),
    (ANY_FLOAT + call("copysign", "2.0", "%0"), [2, -2], [3]),
    (call("copysign", "2.0", "poison"), POISON),
    ("fadd float 1.0, poison", POISON),
    ("call float @llvm.ldexp(float 1.0, i32 undef)", ANYTHING),
    ("call float @llvm.ldexp(float 1.0, i32 poison)", POISON),
    (f"fmul float {DENORMAL}, 1.0", [2.0**-130], [0]),
    (f"fmul float {DENORMAL}, 1.0", [2.0**-130, 0], [2.0**-129], FLUSHING),
    (f"fmul float {DENORMAL}, 1024.0", [2.0**-120, 0], [2.0**-119], FLUSHING),
    ("fmul float 0x3810000000000000, 1.0", [2.0**-126], [0], FLUSHING),
    ("fmul float 0.0, 1.0", [0.0], [-0.0], FLUSHING),
    ("fadd float -0.0, -0.0", [-0.0, 0.0], [1], '"no-signed-zeros-fp-math"="true"'),
    ("fadd float -0.0, -0.0", [-0.0], [0.0], '"no-signed-zeros-fp-math"="false"'),
    (call("minnum", "0.0", "-0.0"), [0.0, -0.0], [1e-45]),
    (call("minnum", "0.0", "1.0"), [0.0], [-0.0]),
    (call("maxnum", "-1.0", "-0.0"), [-0.0], [0.0]),
    (call("maxnum", "1.0", NAN), [1], [np.nan]),
    (call("maxnum", "1.0", SIGNALLING), ANYTHING),
    (call("maxnum", SIGNALLING, "1.0"), ANYTHING),
    (call("maximumnum", SIGNALLING, "1.0"), [1], [np.nan]),
    (call("minimumnum", "0.0", "-0.0"), [-0.0], [0.0]),
    (call("maximum", "-0.0", "0.0"), [0.0], [-0.0]),
    (call("minimum", "1.0", NAN), [np.nan], [1]),
    (call("amdgcn.fmed3", "3.0", "1.0", "2.0"), [2], [1, 3]),
    (call("amdgcn.fmed3", "-1.0", "0.0", "2.0"), ANYTHING),
    *((call("amdgcn.fmed3", *np.roll([NAN, "1.0", "2.0"], n)), ANYTHING) for n in range(3)),
    (call("exp2", "0.5"), near(2**0.5, -4, 4), near(2**0.5, -7, 7)),
    (call("exp10", "2.0"), near(100, -4, 4), near(100, -8, 8)),
    (call("log", "1.0"), [0, 1e-7, -1e-7], [2e-7]),
    (call("sin", "1.0"), [0.841472, 0.84147], [0.841474, 0.841468]),
    (call("cos", "255.0"), [np.cos(255)], [np.cos(255) + 0.001]),
    (call("cos", "256.0"), ANYTHING),
    (call("amdgcn.sin", "0.25"), [1], [0.99999]),
    (call("pow", "2.0", "3.0"), near(8, -32, 32), near(8, -70, 33)),
    (call("pow", "2.0", "8.0"), ANYTHING),
    (call("pow", "-2.0", "2.0"), ANYTHING),
    (call("amdgcn.rcp", "4.0"), near(0.25, -2, 2), near(0.25, -5, 3)),
    (call("amdgcn.rcp", "0.0"), [np.inf], [0]),
    (call("amdgcn.rsq", DENORMAL), ANYTHING),
    (call("amdgcn.exp2", "-130.0"), ANYTHING),
    (call("amdgcn.fdiv.fast", "1.0", "4.0"), near(0.25, -3, 3), near(0.25, -7, 4)),
    (call("amdgcn.fdiv.fast", "0x4700000000000000", "0x4700000000000000"), ANYTHING),
    (call("amdgcn.fdiv.fast", "0x3C00000000000000", "0x4400000000000000"), ANYTHING),
    (call("amdgcn.fract", "0xBC00000000000000"), near(1, -1), [1]),
    (call("round", "-2.5"), [-3], [-2]),
    (call("round", "0x3FDFFFFFE0000000"), [0], [1]),
    ("fptrunc double 0x3FF0000010000001 to float", near(1, 1), [1]),
    ("fptrunc afn double 0x3FF0000010000001 to float", near(1, 0, 1), [1.001]),
    ("uitofp i64 9007199791611905 to float", near(2**53, 1), [2**53]),
    ("sitofp i64 -9007199791611905 to float", near(-(2**53), 1), [-(2**53)]),
    ("uitofp i64 9007199791611904 to float", [2**53], near(2**53, 1)),
    ("sitofp i1100 -1 to float", [-1], [1]),
    ("uitofp i1100 -1 to float", [np.inf], [0]),
    ("uitofp nneg i8 127 to float", [127], [0]),
    ("uitofp nneg i8 128 to float", POISON),
    *(
        (f"call nofpclass({kind}) float @llvm.canonicalize(float {text})", *result)
        for kind, inside, outside in [
            ("nan", NAN, 1.0), ("pinf", INFINITY, -np.inf), ("zero", "0.0", 1.0),
            ("zero", "-0.0", -1.0), ("sub", DENORMAL, 2.0**-126), ("nnorm", "-1.0", 1.0),
        ]
        for text, *result in [
            (inside, POISON), (f"0x{np.float64(outside).view(np.uint64):016X}", [outside], [9])
        ]
    ),
]  # fmt: skip
LARGEST = np.finfo(float).max
LONG = "134217729.0"  # Its square needs 55 bits.
DOUBLES = [
    (call("fma", LONG, LONG, "-18014398777917440.0", type="double"), [1], [0]),
    (call("fmuladd", LONG, LONG, "-18014398777917440.0", type="double"), [0, 1], [5, -5]),
    (call("fmuladd", "0.0", LONG, "2.0", type="double"), [2], [2.1]),
    (call("fmuladd", "1.0e-200", "1.0e-100", "0.0", type="double"), ANYTHING),
    (call("fmuladd", "1.0e+200", "1.0e+101", "0.0", type="double"), ANYTHING),
    (call("fma", "1.0e+200", "-1.0e+200", "1.0", type="double"), [-np.inf], [np.inf]),
    (call("fma", "1.0e+200", "-1.0e+200", INFINITY, type="double"), [np.inf], [np.nan]),
    (call("fma", "0x7FEFFFFFFFFFFFFF", "1.0", "1.0", type="double"), [LARGEST], [np.inf]),
    # Halfway from the largest double to the next power of two rounds up, to infinity.
    (call("fma", "0x7FEFFFFFFFFFFFFF", "1.0", "0x7C90000000000000", type="double"), [np.inf], [0]),
    (call("fma", "0x7FEFFFFFFFFFFFFF", "1.0", "0x7C80000000000000", type="double"), [LARGEST], [0]),
    (f"uitofp i1024 {2**1024 - 2**970} to double", [np.inf], [LARGEST]),
    (f"uitofp i1024 {2**1024 - 2**970 - 1} to double", [LARGEST], [np.inf]),
    (call("fma", "-0.0", "1.0", "-0.0", type="double"), [-0.0], [0.0]),
    (call("amdgcn.rcp", "4.0", type="double"), [0.25 + 2e-8], [0.25 + 4e-8]),
    ("uitofp i64 9007199254740993 to double", [2**53], [2**53 + 2]),
    ("fmul double 0x0000000000000001, 1.0", [5e-324], [0], FLUSHING.replace('h"', 'h-f32"')),
]  # fmt: skip


@pytest.mark.parametrize(
    ("type", "case"),
    [
        pytest.param(type, case, id=re.sub(r"call |float |@llvm.", "", case[0])[:150])
        for type, cases in (("i8", INTEGERS), ("float", FLOATS), ("double", DOUBLES))
        for case in cases
    ],
)
def test_just_what_the_langref_allows_is_allowed(type, case):
    check(type, *case)
