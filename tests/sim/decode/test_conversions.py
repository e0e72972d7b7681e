"""Which bits a scaled conversion of gfx950 reads and writes. The numbers come from ml_dtypes."""

import numpy as np
import pytest
from ml_dtypes import float4_e2m1fn as fp4
from ml_dtypes import float8_e4m3fn as fp8
from snippets import in_waves, run

OLD = 0x11223344


def codes(values, dtype):
    bits = 4 if dtype is fp4 else 8 * np.dtype(dtype).itemsize
    each = np.array(values, dtype).view(f"u{np.dtype(dtype).itemsize}")
    return sum(int(code) << bits * n for n, code in enumerate(each))


def converted(code, **inputs):
    trace = run(f"v_cvt_scalef32_{code}", {"v0": OLD, "v9": 2.0} | inputs, "gfx950")
    assert not trace.findings
    return trace


def put(value, first, bits):
    return OLD & ~((1 << bits) - 1 << first) | value << first


@pytest.mark.parametrize("byte", range(4))
def test_op_sel_picks_the_byte_to_widen(byte):
    selectors = f"op_sel:[{byte % 2},{byte // 2},0]"
    one = converted(f"f32_fp8 v0, v2, v9 {selectors}", v2=codes([1, 2, 3, 4], fp8))
    assert one.read("v0", "f4")[0] == 2 * (byte + 1)
    values = [0.5, 1, 1.5, 2, 3, 4, 6, -1]
    two = converted(f"pk_f32_fp4 v[0:1], v2, v9 {selectors}", v2=codes(values, fp4))
    assert two.read("v[0:1]", "f4")[0].tolist() == [2 * x for x in values[2 * byte :][:2]]


@pytest.mark.parametrize("half", range(2))
def test_op_sel_picks_the_half_to_widen(half):
    code = f"pk_f32_fp8 v[0:1], v2, v9 op_sel:[{half},0,0]"
    got = converted(code, v2=codes([1, 2, 3, 4], fp8)).read("v[0:1]", "f4")[0]
    assert got.tolist() == [[2, 4], [6, 8]][half]


def test_a_whole_dword_of_halves_is_read_and_written():
    pair = codes([2, -6], np.float16)
    assert converted("pk_fp8_f16 v0, v2, v9", v2=pair)["v0"][0] == put(codes([1, -3], fp8), 0, 16)
    assert converted("pk_f16_fp8 v0, v2, v9", v2=codes([1, -3], fp8))["v0"][0] == pair


@pytest.mark.parametrize("byte", range(4))
def test_op_sel_picks_the_byte_to_write(byte):
    selectors = f"op_sel:[0,0,{byte % 2},{byte // 2}]"
    pair = converted(f"pk_fp4_f32 v0, v2, v3, v9 {selectors}", v2=3.0, v3=-8.0)
    assert pair["v0"][0] == put(codes([1.5, -4], fp4), 8 * byte, 8)
    one = converted(f"sr_fp8_f32 v0, v2, v3, v9 {selectors}", v2=6.0, v3=0)
    assert one["v0"][0] == put(codes([3], fp8), 8 * byte, 8)


def test_floats_may_be_negated_or_lose_their_sign():
    trace = converted("pk_fp8_f32 v0, -v2, |v3|, -v9 op_sel:[0,0,0,1]", v2=4.0, v3=-6.0)
    assert trace["v0"][0] == put(codes([-2, 3], fp8), 16, 16)


def test_two_rows_of_floats_are_interleaved():
    rows = np.resize(np.arange(8, dtype="f4"), (64, 16)), np.full((64, 16), -1, "f4")
    inputs = {"v[16:31]": rows[0].view("u4"), "v[32:47]": rows[1].view("u4")}
    code = """2xpk16_fp6_f32 v[0:5], v[16:31], v[32:47], 1.0
        v_cvt_scalef32_pk32_f32_fp6 v[64:95], v[0:5], 1.0"""
    got = converted(code, **inputs).read("v[64:95]", "f4")
    assert np.array_equal(got, np.stack(rows, axis=-1).reshape(64, 32))


def test_each_number_is_rounded_by_random_bits_of_its_own():
    """2.5 lies halfway between two codes. The second number's bits are the first's, shifted up."""
    seeds = np.resize([0, 1 << 30, 1 << 31, 3 << 30], 64)
    got = converted("sr_pk_fp4_f32 v0, v[2:3], v4, v9", v2=5.0, v3=5.0, v4=seeds)["v0"][:4] & 255
    assert got.tolist() == [codes(pair, fp4) for pair in ([2, 2], [2, 3], [3, 2], [3, 3])]


@pytest.mark.parametrize(("code", "value", "plain", "saturated"), [
    ("v_cvt_scalef32_pk_fp8_f32 v1, v1, 0, 1.0", 1000.0, 0x7F, 0x7E),
    ("v_cvt_scalef32_pk_fp8_f32 v1, v1, 0, 1.0", np.inf, 0x7F, 0x7E),
    ("v_cvt_sr_f16_f32 v1, v1, 0", 1e6, 0x7C00, 0x7BFF),
    ("v_cvt_sr_f16_f32 v1, v1, 0", np.inf, 0x7C00, 0x7C00),
    ("v_cvt_sr_bf16_f32 v1, v1, -1", 3.4e38, 0x7F80, 0x7F80),
])  # fmt: skip
def test_the_overflow_bit_of_mode_saturates(code, value, plain, saturated):
    inputs = {1: np.full((2, 64), value, "f4").view("u4")}
    for bit, expected in enumerate((plain, saturated)):
        (got,), _ = in_waves(code, inputs, [1], "gfx950", fp16_overflow=bit)
        assert (got & 0xFFFF == expected).all()
