"""The rarer forms of LDS access, against what the ISA manuals say of their addresses."""

import numpy as np
import pytest
from snippets import LANES, in_waves, run

import amdgpu_lab as lab

LDS = {"group_segment_fixed_size": 16384}


def results(code, inputs, names, mcpu="gfx900", **options):
    trace = run(f"{code}\ns_waitcnt 0", inputs, mcpu, **options)
    assert not trace.findings
    return [trace[name].tolist() for name in names.split()]


def test_a_pair_of_wide_writes_takes_two_dwords_from_each_operand():
    code = """ds_write2_b64 v0, v[2:3], v[4:5] offset0:1 offset1:3
        ds_read_b64 v[6:7], v0 offset:8
        ds_read_b64 v[8:9], v0 offset:24"""
    inputs = {"v0": 32 * LANES} | {f"v{n}": LANES + 100 * n for n in range(2, 6)}
    assert results(code, inputs, "v6 v7 v8 v9") == [inputs[f"v{n}"].tolist() for n in range(2, 6)]


@pytest.mark.parametrize(("form", "stride"), [("2", 1), ("2st64", 64)])
@pytest.mark.parametrize("dwords", [1, 2])
def test_a_pair_of_swaps(form, stride, dwords):
    def vgprs(first, count=dwords):
        return f"v[{first}:{first + count - 1}]"

    bits, places = 32 * dwords, [4 * dwords * stride * n for n in (1, 3)]
    lines = [f"ds_write_b{bits} v0, {vgprs(10 + 2 * n)} offset:{places[n]}" for n in (0, 1)]
    swap = f"{vgprs(20, 2 * dwords)}, v0, {vgprs(14)}, {vgprs(16)} offset0:1 offset1:3"
    lines.append(f"ds_wrxchg{form}_rtn_b{bits} {swap}")
    lines += [f"ds_read_b{bits} {vgprs(24 + 2 * n)}, v0 offset:{places[n]}" for n in (0, 1)]
    inputs = {"v0": (32 if stride == 1 else 8) * LANES}
    inputs |= {f"v{n}": LANES + 100 * n for n in range(10, 18)}
    trace = run("\n".join([*lines, "s_waitcnt 0"]), inputs, exec=0xFFFF_FFFF_FFFF)
    for n, dword in np.ndindex(2, dwords):
        assert (trace[f"v{20 + dwords * n + dword}"] == inputs[f"v{10 + 2 * n + dword}"])[:48].all()
        assert (trace[f"v{24 + 2 * n + dword}"] == inputs[f"v{14 + 2 * n + dword}"])[:48].all()


def test_only_the_low_half_of_m0_is_an_address():
    code = """ds_write_addtid_b32 v1 offset:8
        ds_read_b32 v2, v0 offset:24
        ds_append v3 offset:12
        ds_consume v4 offset:12
        ds_read_b32 v5, v0 offset:28"""
    inputs = {"m0": 0x7_0010, "v0": 4 * LANES, "v1": LANES + 50}
    got = results(code, inputs, "v2 v3 v4 v5", exec=0b1111)
    assert [each[:3] for each in got] == [[50, 51, 52], [51] * 3, [55] * 3, [51, 52, 53]]


@pytest.mark.parametrize(("limit", "kept"), [(8, 2), (11, 2), (12, 3), (0x8000, 4), (-1, 4)])
def test_up_to_gfx8_m0_limits_the_addresses(limit, kept):
    code = f"s_mov_b32 m0, {limit}\nds_write_b32 v0, v1\nds_read_b32 v2, v0\ns_waitcnt 0"
    trace = run(code, {"v0": 4 * LANES, "v1": 7}, "gfx803", exec=0b1111)
    assert trace["v2"][:4].tolist() == [7] * kept + [0] * (4 - kept)
    assert bool(trace.findings) == (kept < 4)


@pytest.mark.parametrize(("m0", "inside"), [(0x8000, False), (0x10000, True)])
def test_a_limit_of_64_kib_is_none(m0, inside):
    trace = run("ds_write_b32 v0, v0", {"m0": m0, "v0": 0xFFFC}, "gfx803", exec=1)
    assert bool(trace.findings) != inside


def test_mir_may_leave_m0_unset_but_obeys_it_once_it_is_set():
    write = "DS_WRITE_B32 $vgpr0, $vgpr0, 0, 0, implicit $m0, implicit $exec"
    assert not run(write, {"v0": 4 * LANES}, "gfx803").findings
    assert run(f"$m0 = S_MOV_B32 16\n{write}", {"v0": 4 * LANES}, "gfx803").findings


def elements(tables, bits):
    """Dwords as waves by lanes, to elements as waves by lanes by items."""
    octets = np.ascontiguousarray(np.moveaxis(tables, 0, -1)).view("u1")
    flags = np.unpackbits(octets, axis=-1, bitorder="little")
    return flags.reshape(*flags.shape[:2], -1, bits) @ (1 << np.arange(bits))


@pytest.mark.parametrize(("name", "dwords", "bits"), [
    ("b64_tr_b16", 2, 16), ("b64_tr_b8", 2, 8), ("b64_tr_b4", 2, 4), ("b96_tr_b6", 3, 6),
])  # fmt: skip
def test_sixteen_lanes_read_rows_of_sixteen_and_get_a_column_each(name, dwords, bits):
    data = np.random.default_rng(0).integers(0, 1 << 32, (dwords, 2, 64), np.uint32)
    inputs = {1: 16 * np.arange(128).reshape(2, 64), **dict(enumerate(data, 4))}
    code = f"""ds_write_b{32 * dwords} v1, v[4:{3 + dwords}]
        ds_read_{name} v[8:{7 + dwords}], v1"""
    got, findings = in_waves(code, inputs, range(8, 8 + dwords), "gfx950", **LDS)
    rows = elements(data, bits).reshape(2, 4, -1, 16)
    assert np.array_equal(elements(got, bits), rows.swapaxes(2, 3).reshape(2, 64, -1))
    assert not findings


@pytest.mark.parametrize("lanes", [32, 64])
@pytest.mark.parametrize(("name", "dtype"), [("b128", "u2"), ("b64", "u1")])
def test_eight_lanes_read_a_square_of_global_memory(name, dtype, lanes):
    """In a wave64 only the first 32 lanes give an address, and each lane gets half as much."""
    squares = np.arange(256).astype(dtype).reshape(4, 8, 8)
    last = squares[0, 0].nbytes * 32 // lanes // 4 - 1
    offsets = np.where(LANES < 32, squares[0, 0].nbytes * LANES, 1 << 20)[:lanes]
    code = f"global_load_tr_{name} v[0:{last}], v8, s[0:1]\ns_wait_loadcnt 0"
    inputs = {"s[0:1]": lab.buffer(squares), "v8": offsets}
    trace = run(code, inputs, "gfx1201", f"+wavefrontsize{lanes}")
    got = np.stack([trace[f"v{n}"] for n in range(last + 1)], axis=1).view(dtype)
    assert np.array_equal(
        np.hstack(np.split(got, lanes // 32)), squares.swapaxes(1, 2).reshape(32, 8)
    )
    assert not trace.findings


def test_an_undefined_element_goes_to_its_own_column():
    code = """ds_write_b64 v0, v[2:3]
        s_mov_b64 exec, 1
        ds_write_b16 v0, v9 offset:2
        s_mov_b64 exec, -1
        ds_read_b64_tr_b16 v[4:5], v0
        s_waitcnt 0"""
    trace = run(code, {"v0": 8 * LANES, "v[2:3]": 0}, "gfx950")
    assert (trace.undefined_lanes("v4"), trace.undefined_lanes("v5")) == (0b10, 0)


def test_a_transposing_load_needs_all_lanes_or_none():
    code, inputs = "ds_read_b64_tr_b16 v[4:5], v0", {"v0": 0}
    run(code, inputs, "gfx950", exec=0)
    for exec in (1, 2**64 - 2):
        with pytest.raises(lab.LabError, match="needs every lane"):
            run(code, inputs, "gfx950", exec=exec)


@pytest.mark.parametrize(
    ("name", "expected"), [("sbyte", -0x7F), ("sshort", -0x7E7F), ("ubyte", 0x81)]
)
def test_a_narrow_load_into_lds_fills_a_dword(name, expected):
    code = f"""global_load_lds_{name} v0, s[0:1] offset:128
        s_waitcnt 0
        ds_read_b32 v2, v1 offset:145"""
    inputs = {"s[0:1]": lab.buffer(np.full(99, 0x8181, "u2")), "v0": 0, "v1": 4 * LANES + 3}
    got = results(code, inputs | {"m0": 0x30014}, "v2", "gfx942")
    assert got == [[expected % 2**32] * 64]


def test_the_addresses_of_a_scalar_load_lose_their_low_bits():
    table = lab.buffer(np.arange(64, dtype="u4") + 10)
    code = """s_add_u32 s0, s0, 7
        s_load_dword s8, s[0:1], 0
        s_add_u32 s4, s4, 11
        s_buffer_load_dword s9, s[4:7], 0
        s_mov_b32 s2, 1
        s_scratch_load_dword s10, s[0:1], s2
        s_waitcnt 0"""
    trace = run(code, {"s[0:1]": table, "s[4:5]": table, "s6": 256, "s7": 0x27000})
    assert [trace[name] for name in ("s8", "s9", "s10")] == [11, 12, 27]
