"""Waves that run together keep their own lanes, memory and undefined values."""

import numpy as np
import pytest
from snippets import LANES, ONE_POINTER, declared_kernel, in_waves, run

import amdgpu_lab as lab
from amdgpu_lab.sim.memory import spaces
from amdgpu_lab.sim.state import legs

TABLE = np.arange(1, 3 * 64 + 1, dtype=np.uint32).reshape(3, 64)
ROOMY = {"group_segment_fixed_size": 4096}


def lines(code):
    return code.replace("; ", "\n")


def test_each_lane_of_each_wave_has_its_own_scratch():
    code = "scratch_store_b32 off, v1, off offset:8; s_waitcnt 0; scratch_load_b32 v2, off, off"
    given = TABLE.reshape(6, 32)
    fields = {"private_segment_fixed_size": 16, "enable_private_segment": 1}
    (got,), findings = in_waves(lines(code) + " offset:8", {1: given}, [2], "gfx1100", **fields)
    assert (got.tolist(), findings) == (given.tolist(), [])


@pytest.mark.parametrize(("half", "on"), [("lo", LANES >= 32), ("hi", LANES < 32)])
def test_a_write_to_either_half_of_exec_takes_effect(half, on):
    code = f"s_mov_b32 exec_{half}, 0; v_mov_b32 v1, 0; s_mov_b64 exec, -1"
    (got,), _ = in_waves(lines(code), {1: TABLE}, [1])
    assert got.tolist() == (TABLE * ~on).tolist()


def test_a_uniform_value_is_merged_under_each_wave_s_own_mask():
    code = """v_mov_b32 v2, 0x7fff1234; v_cmp_gt_u32 vcc, 100, v1; s_mov_b64 exec, vcc
        v_mov_b32 v2, -2; s_mov_b64 exec, -1"""
    (got,), _ = in_waves(lines(code), {1: TABLE}, [2])
    assert got.tolist() == np.where(TABLE < 100, 2**32 - 2, 0x7FFF1234).tolist()


@pytest.mark.parametrize("half", ["lo", "hi"])
def test_an_undefined_exec_is_reported_once_and_then_taken_as_it_is(half):
    code = f"s_mov_b32 exec_{half}, s9; s_mov_b64 s[4:5], exec; s_mov_b64 exec, s[4:5]"
    (finding,) = run(lines(code)).findings
    assert "which lanes run" in finding.cause
    assert finding.lanes == tuple(range(32) if half == "lo" else range(32, 64))


@pytest.mark.parametrize(("active", "is_found"), [("0xff00", False), ("0x1ff00", True)])
def test_undefined_lanes_matter_only_when_they_are_on(active, is_found):
    """v2 is defined in lanes 0 to 15."""
    code = f"""s_mov_b64 exec, 0xffff; v_mov_b32 v2, 5; s_mov_b64 exec, {active}
        v_add_u32 v1, v2, v1; s_mov_b64 exec, -1"""
    _, findings = in_waves(lines(code), {1: TABLE}, [1])
    assert [(each.wave, each.lanes) for each in findings] == [(0, (16,))] * is_found


def test_a_finding_names_the_first_wave_that_has_it():
    code = """v_cmp_lt_u32 vcc, 126, v1; s_mov_b64 exec, vcc; v_mov_b32 v1, v9
        s_mov_b64 exec, -1"""
    (finding,) = in_waves(lines(code), {1: TABLE}, [1])[1]
    assert (finding.wave, finding.lanes) == (1, (62, 63))


@pytest.mark.parametrize(
    ("spoiling", "read_at", "is_found"),
    [
        ("ds_write_b32 v3, v9 offset:4", 4, True),
        ("ds_write_b32 v3, v9 offset:4", 0, False),
        ("ds_write_b32 v3, v9 offset:4", 8, False),
        ("ds_write_b8 v3, v9 offset:7", 4, True),
        ("ds_write_b16 v3, v9 offset:7", 4, True),
        ("ds_write_b16 v3, v9 offset:7", 8, True),
        ("ds_write_b64 v3, v[8:9]", 0, False),
        ("ds_write_b64 v3, v[8:9]", 4, True),
    ],
)
def test_lds_that_was_defined_can_be_made_undefined_again(spoiling, read_at, is_found):
    code = f"""v_lshlrev_b32 v3, 4, v0; v_mov_b32 v4, v1; v_mov_b32 v5, v1; v_mov_b32 v6, v1
        v_mov_b32 v7, v1; v_mov_b32 v8, v1; ds_write_b128 v3, v[4:7]; {spoiling}
        ds_read_b32 v2, v3 offset:{read_at}"""
    _, findings = in_waves(lines(code), {1: TABLE}, [2], **ROOMY)
    assert [each.kind for each in findings] == ["undefined"] * is_found


@pytest.mark.parametrize(("written_at", "is_found"), [(4, False), (0, True)])
def test_every_dword_of_a_wide_read_must_have_been_written(written_at, is_found):
    code = f"""v_lshlrev_b32 v3, 4, v0; ds_write_b32 v3, v1 offset:8
        ds_write_b32 v3, v1 offset:{8 + written_at}; ds_write_b32 v3, v1 offset:4
        ds_read_b64 v[4:5], v3 offset:8"""
    _, findings = in_waves(lines(code), {1: TABLE}, [5], **ROOMY)
    assert ["LDS that nothing had written" in each.cause for each in findings] == [True] * is_found


def copied(width, order, first):
    """Each of 4,096 lanes copies `width` dwords from the second half of an array to the first."""
    size, count = 4 * width, 4096
    suffix, data = {1: ("", "v4"), 2: ("x2", "v[4:5]"), 4: ("x4", "v[4:7]")}[width]
    code = f"""s_load_dwordx2 s[4:5], s[0:1], 0; v_lshl_add_u32 v0, s2, 6, v0; {order}
        v_mul_u32_u24 v0, {size}, v0; v_mul_u32_u24 v1, {size}, v1
        v_add_u32 v1, {size * count}, v1; s_waitcnt 0
        global_load_dword{suffix} {data}, v1, s[4:5] offset:{size * first}; s_waitcnt 0
        global_store_dword{suffix} v0, {data}, s[4:5]"""
    array = np.arange((2 * count + first) * width, dtype=np.uint32).reshape(-1, width)
    kernel, given = declared_kernel(lines(code), **ONE_POINTER), array[count + first :].copy()
    assert lab.launch(kernel, [array], grid=64, block=64).findings == []
    return given, array[:count]


@pytest.mark.parametrize("width", [1, 2, 4])
@pytest.mark.parametrize("first", [0, 3])
def test_lanes_in_a_row_are_copied_as_one_run(width, first, monkeypatch):
    seen, find = [], legs.InOneArray.find

    def noting(leg, **options):
        is_found = find(leg, **options)
        seen.append(leg.is_run)
        return is_found

    monkeypatch.setattr(legs.InOneArray, "find", noting)
    given, got = copied(width, "v_mov_b32 v1, v0", first)
    assert np.array_equal(got, given)
    assert seen[-2:] == [True, True]


@pytest.mark.parametrize("width", [1, 4])
@pytest.mark.parametrize(("lane", "source"), [(7, 6), (7, 8), (0, 1), (4095, 4094)])
def test_one_lane_out_of_its_place_breaks_the_run(width, lane, source):
    order = f"v_mov_b32 v1, {source}; v_cmp_eq_u32 vcc, {lane}, v0; v_cndmask_b32 v1, v0, v1, vcc"
    given, got = copied(width, order, 0)
    given[lane] = given[source]
    assert np.array_equal(got, given)


def test_a_race_within_a_run_names_its_byte():
    code = """s_load_dwordx2 s[4:5], s[0:1], 0; v_lshl_add_u32 v0, s2, 6, v0
        v_lshlrev_b32 v1, 2, v0; s_waitcnt 0; global_store_dword v1, v0, s[4:5] offset:8
        global_load_dword v2, v1, s[4:5] offset:12"""
    kernel = declared_kernel(lines(code), **ONE_POINTER)
    (race,) = lab.launch(kernel, [np.zeros(4100, np.uint32)], grid=64, block=64).findings
    assert (race.kind, race.wave, race.lanes) == ("race", 0, (63,))
    assert "byte 264" in race.cause


def test_a_run_that_needs_too_much_memory_is_refused(monkeypatch):
    kernel = declared_kernel("scratch_store_b32 off, v0, off offset:1020", "gfx1100",
                             private_segment_fixed_size=1024, enable_private_segment=1,
                             **ONE_POINTER)  # fmt: skip
    monkeypatch.setattr(spaces, "MAX_BYTES", 1 << 15)
    lab.launch(kernel, [np.zeros(1 << 14, np.uint8)], grid=1, block=32)
    with pytest.raises(lab.LabError, match="needs more than 0 GiB of scratch"):
        lab.launch(kernel, [np.zeros(4, np.uint8)], grid=1, block=64)
    with pytest.raises(lab.LabError, match="a run may have 0 GiB in"):
        lab.launch(kernel, [np.zeros(1 << 15, np.uint8)], grid=1, block=32)


def test_a_variable_can_hold_the_addresses_of_others():
    text = """@numbers = addrspace(1) constant [3 x i32] [i32 5, i32 6, i32 7]
        @links = addrspace(1) constant {i32, [2 x ptr addrspace(1)], i32} {i32 1,
            [2 x ptr addrspace(1)] [ptr addrspace(1) @numbers,
            ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @numbers, i32 8)], i32 100}
        define i32 @f(i32 %n) {
          %at = getelementptr ptr addrspace(1), ptr addrspace(1) @links, i32 %n
          %link = load ptr addrspace(1), ptr addrspace(1) %at
          %number = load i32, ptr addrspace(1) %link
          %last = load i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @links, i32 24)
          %sum = add i32 %number, %last
          ret i32 %sum }"""
    trace = lab.simulate(lab.parse(text, mcpu="gfx900")["f"], {"%n": 1 + LANES % 2})
    assert (trace.result.tolist(), trace.findings) == ([105, 107] * 32, [])
