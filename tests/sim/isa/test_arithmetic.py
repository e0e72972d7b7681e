"""Instructions against a plain model of the ISA manual, one lane at a time, in Python integers."""

import math
import struct
from fractions import Fraction

import numpy as np
import pytest
from snippets import in_waves, mask, run

M = 2**32
EDGES = [
    0,
    1,
    2,
    7,
    31,
    32,
    33,
    255,
    0x7FFF,
    0x8000,
    0xFFFF,
    0x800000,
    2**31 - 1,
    2**31,
    M - 2,
    M - 1,
]


def operands(seed, count=3):
    random = np.random.default_rng(seed)
    edges = random.choice(np.array(EDGES, np.uint32), (count, 64))
    return np.where(
        random.random((count, 64)) < 0.5, edges, random.integers(0, M, (count, 64), np.uint32)
    )


def signed(value, bits=32):
    value &= 2**bits - 1
    return value - 2**bits if value >= 2 ** (bits - 1) else value


def clip(value, low, high):
    return max(low, min(high, value))


def permuted_byte(pool, selector):
    if selector < 8:
        return pool >> 8 * selector & 255
    if selector < 12:
        return 255 * (pool >> 16 * (selector - 8) + 15 & 1)
    return 0 if selector == 12 else 255


def distance(a, b, masked=False):
    pairs = [(a >> s & 255, b >> s & 255) for s in range(0, 32, 8)]
    return sum(abs(x - y) for x, y in pairs if y or not masked)


def halves(apply):
    return lambda a, b, c: sum(
        (apply(a >> s & 0xFFFF, b >> s & 0xFFFF) & 0xFFFF) << s for s in (0, 16)
    )


VECTOR = {
    "v_add_u32 v3, v0, v1": lambda a, b, c: a + b,
    "v_add_u32_e64 v3, v0, v1 clamp": lambda a, b, c: min(a + b, M - 1),
    "v_sub_u32_e64 v3, v0, v1 clamp": lambda a, b, c: max(a - b, 0),
    "v_add_i32 v3, v0, v1 clamp": lambda a, b, c: clip(signed(a) + signed(b), -M // 2, M // 2 - 1),
    "v_sub_i32 v3, v0, v1 clamp": lambda a, b, c: clip(signed(a) - signed(b), -M // 2, M // 2 - 1),
    "v_subrev_u32 v3, v0, v1": lambda a, b, c: b - a,
    "v_mul_hi_i32 v3, v0, v1": lambda a, b, c: signed(a) * signed(b) >> 32,
    "v_mul_hi_u32 v3, v0, v1": lambda a, b, c: a * b >> 32,
    "v_mul_hi_i32_i24 v3, v0, v1": lambda a, b, c: signed(a, 24) * signed(b, 24) >> 32,
    "v_mad_i32_i24 v3, v0, v1, v2": lambda a, b, c: signed(a, 24) * signed(b, 24) + c,
    "v_mad_u32_u16 v3, v0, v1, v2 op_sel:[1,0,0,0]": lambda a, b, c: (a >> 16) * (b & 0xFFFF) + c,
    "v_ashrrev_i32 v3, v0, v1": lambda a, b, c: signed(b) >> (a & 31),
    "v_lshlrev_b16 v3, v0, v1": lambda a, b, c: b << (a & 15) & 0xFFFF,
    "v_add_lshl_u32 v3, v0, v1, v2": lambda a, b, c: a + b << (c & 31),
    "v_bfe_u32 v3, v0, v1, v2": lambda a, b, c: a >> (b & 31) & 2 ** (c & 31) - 1,
    "v_bfe_i32 v3, v0, v1, v2": lambda a, b, c: c & 31 and signed(signed(a) >> (b & 31), c & 31),
    "v_bfi_b32 v3, v0, v1, v2": lambda a, b, c: a & b | ~a & c,
    "v_bfm_b32 v3, v0, v1": lambda a, b, c: 2 ** (a & 31) - 1 << (b & 31),
    "v_alignbit_b32 v3, v0, v1, v2": lambda a, b, c: (a << 32 | b) >> (c & 31),
    "v_alignbyte_b32 v3, v0, v1, v2": lambda a, b, c: (a << 32 | b) >> 8 * (c & 3),
    "v_and_b32 v2, 0x0f0f0f0f, v2\nv_perm_b32 v3, v0, v1, v2": lambda a, b, c: sum(
        permuted_byte(a << 32 | b, c >> s & 15) << s for s in range(0, 32, 8)
    ),
    "v_bfrev_b32 v3, v0": lambda a, b, c: int(f"{a:032b}"[::-1], 2),
    "v_ffbh_u32 v3, v0": lambda a, b, c: 32 - a.bit_length() if a else -1,
    "v_ffbl_b32 v3, v0": lambda a, b, c: (a & -a).bit_length() - 1,
    "v_ffbh_i32 v3, v0": lambda a, b, c: f"{a:032b}".find("10"[a >> 31]),
    "v_bcnt_u32_b32 v3, v0, v1": lambda a, b, c: a.bit_count() + b,
    "v_med3_i32 v3, v0, v1, v2": lambda a, b, c: sorted(map(signed, (a, b, c)))[1],
    "v_min3_u32 v3, v0, v1, v2": lambda a, b, c: min(a, b, c),
    "v_sad_u8 v3, v0, v1, v2": lambda a, b, c: c + distance(a, b),
    "v_qsad_pk_u16_u8 v[4:5], v[0:1], v2, v[1:2]\nv_mov_b32 v3, v5": lambda a, b, c: sum(
        (distance((b << 32 | a) >> 16 + s // 2, c) + (c >> s) & 0xFFFF) << s for s in (0, 16)
    ),
    "v_mqsad_pk_u16_u8 v[3:4], v[0:1], v2, 0": lambda a, b, c: sum(
        distance((b << 32 | a) >> s // 2, c, masked=True) << s for s in (0, 16)
    ),
    "v_pk_sub_i16 v3, v0, v1 clamp": halves(
        lambda a, b: clip(signed(a, 16) - signed(b, 16), -32768, 32767)
    ),
    "v_pk_ashrrev_i16 v3, v0, v1": halves(lambda a, b: signed(b, 16) >> (a & 15)),
    "v_pk_add_u16 v3, v0, v1 op_sel:[1,0] op_sel_hi:[0,0]": lambda a, b, c: (
        (a >> 16) + b & 0xFFFF | a + b << 16
    ),
    "v_add_u32_sdwa v3, sext(v0), v1 src0_sel:BYTE_1 src1_sel:WORD_1": lambda a, b, c: (
        signed(a >> 8, 8) + (b >> 16)
    ),
    "v_mov_b32 v3, v2\nv_xor_b32_sdwa v3, v0, v1 dst_sel:BYTE_2 dst_unused:UNUSED_PRESERVE": (
        lambda a, b, c: c & 0xFF00FFFF | ((a ^ b) & 255) << 16
    ),
    "v_mov_b32_sdwa v3, v0 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT": lambda a, b, c: (
        signed(a, 8) << 8
    ),
    "v_add_co_u32 v3, vcc, v0, v1\nv_addc_co_u32 v3, vcc, v2, v2, vcc": lambda a, b, c: (
        2 * c + (a + b >= M)
    ),
    "v_sub_co_u32 v3, vcc, v0, v1\nv_subbrev_co_u32 v3, vcc, v2, v0, vcc": lambda a, b, c: (
        a - c - (b > a)
    ),
    "v_cmp_lt_i32 vcc, v0, v1\nv_cndmask_b32_e64 v3, -v2, |v2|, vcc": lambda a, b, c: (
        c & 2**31 - 1 if signed(a) < signed(b) else c ^ 2**31
    ),
    "v_mad_i64_i32 v[2:3], vcc, v0, v1, -5": lambda a, b, c: signed(a) * signed(b) - 5 >> 32,
    "v_ashrrev_i64 v[2:3], v2, v[0:1]": lambda a, b, c: signed(b << 32 | a, 64) >> (c & 63) >> 32,
}


@pytest.mark.parametrize("code", VECTOR)
def test_vector_integer(code):
    for seed in range(3):
        a, b, c = operands(seed)
        expected = [
            VECTOR[code](*lane) % M for lane in zip(a.tolist(), b.tolist(), c.tolist(), strict=True)
        ]
        assert run(code, {"v0": a, "v1": b, "v2": c})["v3"].tolist() == expected


def nonzero(value):
    return value, value % M != 0


# The result and SCC, from s0, s1 and SCC.
SCALAR = {
    "s_add_u32 s2, s0, s1": lambda a, b, scc: (a + b, a + b >= M),
    "s_add_i32 s2, s0, s1": lambda a, b, scc: (a + b, signed(a) + signed(b) != signed(a + b)),
    "s_sub_i32 s2, s0, s1": lambda a, b, scc: (a - b, signed(a) - signed(b) != signed(a - b)),
    "s_addc_u32 s2, s0, s1": lambda a, b, scc: (a + b + scc, a + b + scc >= M),
    "s_subb_u32 s2, s0, s1": lambda a, b, scc: (a - b - scc, b + scc > a),
    "s_mul_i32 s2, s0, s1": lambda a, b, scc: (a * b, scc),
    "s_min_i32 s2, s0, s1": lambda a, b, scc: (min(signed(a), signed(b)), signed(a) < signed(b)),
    "s_cselect_b32 s2, s0, s1": lambda a, b, scc: (a if scc else b, scc),
    "s_orn2_b32 s2, s0, s1": lambda a, b, scc: nonzero(a | ~b),
    "s_ashr_i32 s2, s0, s1": lambda a, b, scc: nonzero(signed(a) >> (b & 31)),
    "s_bfe_u32 s2, s0, s1": lambda a, b, scc: nonzero(a >> (b & 31) & 2 ** (b >> 16 & 127) - 1),
    "s_absdiff_i32 s2, s0, s1": lambda a, b, scc: nonzero(abs(signed(a - b))),
    "s_lshl3_add_u32 s2, s0, s1": lambda a, b, scc: (8 * a + b, 8 * a + b >= M),
    "s_bcnt0_i32_b64 s2, s[0:1]": lambda a, b, scc: nonzero(64 - a.bit_count() - b.bit_count()),
    "s_flbit_i32_b64 s2, s[0:1]": lambda a, b, scc: (f"{b:032b}{a:032b}".find("1"), scc),
    "s_wqm_b32 s2, s0": lambda a, b, scc: nonzero(
        sum(15 << s for s in range(0, 32, 4) if a >> s & 15)
    ),
    "s_quadmask_b32 s2, s0": lambda a, b, scc: nonzero(
        sum(1 << q for q in range(8) if a >> 4 * q & 15)
    ),
    "s_pack_lh_b32_b16 s2, s0, s1": lambda a, b, scc: (a & 0xFFFF | b & 0xFFFF0000, scc),
    "s_movk_i32 s2, 0x8001\ns_cmpk_lt_u32 s0, 0x8001": lambda a, b, scc: (-0x7FFF, a < 0x8001),
    "s_mov_b32 s2, s0\ns_bitset0_b32 s2, s1\ns_bitcmp1_b32 s0, s1": lambda a, b, scc: (
        a & ~(1 << (b & 31)),
        a >> (b & 31) & 1,
    ),
}


@pytest.mark.parametrize("code", SCALAR)
def test_scalar_integer(code):
    for a, b, c in operands(5).T.tolist()[:32]:
        trace = run(code, {"s0": a, "s1": b, "$scc": c & 1})
        value, scc = SCALAR[code](a, b, c & 1)
        assert (trace["s2"], trace["$scc"]) == (value % M, scc), (a, b)


def floats(seed, dtype, count):
    """Every exponent is as likely as any other, and the special values come often."""
    random, limits = np.random.default_rng(seed), np.finfo(dtype)
    size = np.dtype(dtype).itemsize
    anything = np.frombuffer(random.bytes(count * 64 * size), dtype).reshape(count, 64)
    special = [0, -0.0, 1, -3, np.inf, np.nan, limits.max, limits.tiny, limits.smallest_subnormal]
    picked = random.choice(np.array(special, dtype), (count, 64))
    return np.where(random.random((count, 64)) < 0.2, picked, anything)


def nearest(exact, dtype):
    """A fraction rounded once, to nearest even."""
    limits = np.finfo(dtype)
    exponent = abs(exact.numerator).bit_length() - exact.denominator.bit_length()
    exponent -= abs(exact) < Fraction(2) ** exponent
    step = Fraction(2) ** (max(exponent, limits.minexp) - limits.nmant)
    value = round(exact / step) * step
    return (
        float(value)
        if abs(value) <= Fraction(float(limits.max))
        else math.inf * (1 if exact > 0 else -1)
    )


@pytest.mark.parametrize(
    ("dtype", "code", "names"),
    [
        (np.float16, "v_fma_f16 v6, v0, v2, v4", "v0 v2 v4 v6"),
        (np.float32, "v_fma_f32 v6, v0, v2, v4", "v0 v2 v4 v6"),
        (np.float64, "v_fma_f64 v[6:7], v[0:1], v[2:3], v[4:5]", "v[0:1] v[2:3] v[4:5] v[6:7]"),
    ],
)
def test_fma_rounds_once(dtype, code, names):
    *sources, result = names.split()
    for seed in range(8):
        a, b, c = floats(seed, dtype, 3)
        with np.errstate(all="ignore"):
            if seed % 2:  # Nearly cancelling, where rounding twice shows.
                a, b = np.random.default_rng(seed).uniform(1, 2, (2, 64)).astype(dtype)
                c = -(a * b)
        got = run(code, dict(zip(sources, (a, b, c), strict=True))).read(result, dtype)
        for x, y, z, value in zip(a.tolist(), b.tolist(), c.tolist(), got.tolist(), strict=True):
            if all(map(math.isfinite, (x, y, z))):
                assert value == nearest(Fraction(x) * Fraction(y) + Fraction(z), dtype), (x, y, z)


@pytest.mark.needs("llc-22")
@pytest.mark.parametrize(("dtype", "name"), [(np.float32, "float"), (np.float64, "double")])
def test_llcs_division_and_square_root_are_exact_over_the_whole_range(dtype, name):
    from oracle import llc

    ir = f"""
        define {{{name}, {name}}} @f({name} %a, {name} %b) {{
          %q = fdiv {name} %a, %b
          %r = call {name} @llvm.sqrt({name} %a)
          %x = insertvalue {{{name}, {name}}} poison, {name} %q, 0
          %y = insertvalue {{{name}, {name}}} %x, {name} %r, 1
          ret {{{name}, {name}}} %y
        }}"""
    listing = llc(ir, language="ir")
    first, second = ("v0", "v1") if dtype is np.float32 else ("v[0:1]", "v[2:3]")
    for seed in range(20):
        a, b = floats(seed, dtype, 2)
        trace = run(listing, {first: a, second: b})
        with np.errstate(all="ignore"):
            np.testing.assert_array_equal(trace.read(first, dtype), a / b)
            np.testing.assert_array_equal(trace.read(second, dtype), np.sqrt(a))


PLAIN_MODE = "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 6), 0\n"  # No IEEE mode, no denormals.


def bits(value):
    return struct.unpack("<I", struct.pack("<f", value))[0]


@pytest.mark.parametrize(
    ("code", "a", "b", "expected"),
    [
        ("v_add_f32_e64 v2, -v0, |v1| mul:2", 1.0, -4.0, bits(3.0)),  # Ignored in IEEE mode.
        (f"{PLAIN_MODE}v_add_f32_e64 v2, -v0, |v1| mul:2", 1.0, -4.0, bits(6.0)),
        ("v_add_f32_e64 v2, v0, v1 clamp", 3.0, 4.0, bits(1.0)),
        ("v_add_f32_e64 v2, v0, v1 clamp", math.nan, 4.0, bits(0.0)),
        ("v_min_f32 v2, v0, v1", 0.0, -0.0, bits(-0.0)),
        ("v_max_f32 v2, v0, v1", math.nan, -2.0, bits(-2.0)),
        ("v_mul_legacy_f32 v2, v0, v1", 0.0, math.inf, bits(0.0)),
        ("v_fract_f32 v2, v0", -1e-20, 0.0, 0x3F7FFFFF),
        ("v_rndne_f32 v2, v0", 2.5, 0.0, bits(2.0)),
        ("v_cvt_i32_f32 v2, v0", 3e10, 0.0, 2**31 - 1),
        ("v_cvt_u32_f32 v2, v0", -5.0, 0.0, 0),
        ("v_cvt_i32_f32 v2, v0", math.nan, 0.0, 0),
        ("v_cvt_pkrtz_f16_f32 v2, v0, v1", 1e9, 1.0009, 0x3C007BFF),
        ("v_mad_f32 v2, v0, v1, 0", 1e-20, 1e-20, 0),
        ("v_mul_f32 v2, v0, v1", 2.0**-100, 2.0**-49, 1),
        (
            "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0\nv_mul_f32 v2, v0, v1",
            2.0**-100,
            2.0**-49,
            0,
        ),
    ],
)
def test_float_corners(code, a, b, expected):
    assert run(code, {"v0": a, "v1": b})["v2"][0] == expected


def test_float_classes():
    values = [
        0x7F800001,
        0x7FC00000,
        *map(bits, [-math.inf, -1, -1e-40, -0.0, 0, 1e-40, 1, math.inf]),
    ]
    lanes = np.resize(np.array(values, np.uint32), 64)
    for kind in range(10):
        trace = run("v_cmp_class_f32 vcc, v0, v1", {"v0": lanes, "v1": 1 << kind})
        assert trace["vcc"] == mask(np.arange(64) % 10 == kind)


@pytest.mark.parametrize(
    ("mcpu", "code", "expected"),
    [
        ("gfx900", "v_add_u16 v1, v0, v0", 0x00000004),
        ("gfx900", "v_add_i16 v1, v0, v0", 0xAAAA0004),
        ("gfx1030", "v_add_nc_u16 v1, v0, v0", 0xAAAA0004),
        ("gfx1100", "v_add_nc_u16 v1.h, v0.h, v0.l", 0x0005BBBB),
    ],
)
def test_what_a_16_bit_result_does_to_the_other_half(mcpu, code, expected):
    assert run(code, {"v0": 0x00030002, "v1": 0xAAAABBBB}, mcpu)["v1"][0] == expected


def test_both_halves_of_a_dual_instruction_read_before_either_writes():
    trace = run("v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v0", {"v0": 1, "v1": 2}, "gfx1100")
    assert (trace["v0"][0], trace["v1"][0]) == (2, 1)


@pytest.mark.parametrize("clamp", ["", " clamp"])
def test_four_wide_sums_of_differences_slide_along_eight_bytes(clamp):
    pool, reference, starts = (
        [9, 200, 3, 77, 0, 255, 31, 100],
        [50, 0, 7, 255],
        [1, 2, 3, 2**32 - 1],
    )
    given = {f"v{4 + n}": start for n, start in enumerate(starts)}
    given |= {"v[0:1]": int.from_bytes(pool, "little"), "v2": int.from_bytes(reference, "little")}
    trace = run(f"v_mqsad_u32_u8 v[8:11], v[0:1], v2, v[4:7]{clamp}", given)
    for n, start in enumerate(starts):
        total = start + sum(abs(a - b) for a, b in zip(pool[n:], reference, strict=False) if b)
        assert trace[f"v{8 + n}"][0] == (min(total, 2**32 - 1) if clamp else total % 2**32)


def test_wide_sums_and_shifts_in_many_waves_at_once():
    """With thousands of lanes, shortcuts are taken where no lane has a carry or a high half."""
    chance = np.random.default_rng(0)
    code = """v_add_co_u32 v1, vcc, v1, v3
        v_addc_co_u32 v2, vcc, v2, v4, vcc
        v_addc_co_u32 v5, vcc, 0, v5, vcc
        v_lshlrev_b64 v[6:7], 1, v[3:4]"""
    for top in (1 << 16, 1 << 32):
        a, b, c, d = chance.integers(0, top, (4, 16, 64), np.uint64)
        b[3, 5] = d[3, 5] = 0xFFFF_FFFF
        d[:2] = 0
        inputs = {1: a, 2: b, 3: c, 4: d, 5: a * 0}
        (low, high, carry, *twice), _ = in_waves(code, inputs, [1, 2, 5, 6, 7])
        x, y = (hi.astype(object) << 32 | lo.astype(object) for lo, hi in ((a, b), (c, d)))
        assert np.array_equal([low, high, carry], [(x + y) >> n & 0xFFFF_FFFF for n in (0, 32, 64)])
        assert np.array_equal(twice, [2 * y >> n & 0xFFFF_FFFF for n in (0, 32)])


@pytest.mark.parametrize(("a", "b", "c", "expected"), [
    (2.0**-75, 2.0**-75 * (1 + 2.0**-23), 0.0, 2.0**-149),  # Just above half the least denormal.
    (2.0**-75, 2.0**-75, 0.0, 0.0),
    (2.0**-75, 2.0**-75, 2.0**-149, 2.0**-148),
    (-(2.0**-75) * (1 - 2.0**-24), 2.0**-75 * (1 + 2.0**-23), 2.0**-127, 2.0**-127 - 2.0**-149),
    (2.0**-75 * (1 - 2.0**-23), 2.0**-75 * (1 + 2.0**-23), 2.0**-127 + 2.0**-149,
     2.0**-127 + 2.0**-149),
])  # fmt: skip
def test_a_fused_multiply_add_rounds_once_among_the_denormals(a, b, c, expected):
    for sign in (1, -1):
        inputs = {f"v{n}": np.full(64, x, "f4") for n, x in enumerate((sign * a, b, sign * c))}
        assert run("v_fma_f32 v0, v0, v1, v2", inputs).read("v0", "f4")[0] == sign * expected
