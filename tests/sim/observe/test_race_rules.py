"""What orders two waves' accesses, by the memory model of AMDGPUUsage, in a few lines each."""

import numpy as np
import pytest
from snippets import ONE_POINTER, declared_kernel

import amdgpu_lab as lab
from amdgpu_lab.sim.observe.races import ledgers
from amdgpu_lab.sim.runtime import dispatch

# s[4:5] is the array, s6 the wave in its group and s7 the group. v1 is 4 * the work-item's id,
# v2 is the same for its partner in the other wave, and v3 is 0.
START = """s_load_dwordx2 s[4:5], s[0:1], 0
    s_mov_b32 s7, {group}
    v_and_b32 v0, 1023, v0
    v_readfirstlane_b32 s6, v0
    s_lshr_b32 s6, s6, {shift}
    v_lshlrev_b32 v1, 2, v0
    v_xor_b32 v2, {across}, v1
    v_mov_b32 v3, 0
    {wait}
    s_lshl_b32 s8, s7, {group_shift}
    s_add_u32 s4, s4, s8
    s_nop 4
"""


@pytest.fixture(params=[1024, 2], ids=["one batch", "many batches"])
def batches(request, monkeypatch):
    monkeypatch.setattr(dispatch, "BATCH_WAVES", request.param)
    monkeypatch.setattr(dispatch, "_LDS_PER_BATCH", 0)


def races(code, mcpu="gfx900", groups=3, waves=2, apart=True, **fields):
    """Each group has its own 4 KiB of the array, if they are `apart`."""
    lanes, is_gfx12 = 32 if len(mcpu) == 7 else 64, mcpu.startswith("gfx12")
    start = START.format(
        group="ttmp9" if is_gfx12 else "s2",
        shift=lanes.bit_length() - 1,
        across=4 * lanes,
        wait="s_wait_idle" if is_gfx12 else "s_waitcnt 0",
        group_shift="12" if apart else "0\ns_mov_b32 s8, 0",
    )
    fields |= {"wavefront_size32": 1} if lanes == 32 else {}
    fields |= {"accum_offset": 8} if mcpu in ("gfx90a", "gfx942") else {}
    fields |= {"group_segment_fixed_size": 1024, **ONE_POINTER}
    kernel = declared_kernel(start + code.replace("|", "\n"), mcpu, **fields)
    data = np.full(1024 * groups, 7 << 24, np.uint32)
    data[1000] = 0
    found = lab.launch(kernel, [data], grid=groups, block=waves * lanes).findings
    return [each for each in found if each.kind == "race"]


def across(between):
    return f"global_store_dword v1, v0, s[4:5]|{between}|global_load_dword v4, v2, s[4:5]"


SPLIT = "s_barrier_signal -1|{}|s_barrier_wait -1"
IN_LDS = "ds_write_b32 v1, v0|{}|ds_read_b32 v4, v2"


@pytest.mark.usefixtures("batches")
@pytest.mark.parametrize(("mcpu", "fields", "code", "cause"), [
    ("gfx900", {}, across("s_waitcnt 0"), "no barrier"),
    ("gfx900", {}, across("s_barrier"), None),  # One compute unit keeps its waves in order.
    ("gfx90a", {"tg_split": 1}, across("s_barrier"), "does not wait on vmcnt"),
    ("gfx90a", {"tg_split": 1}, across("s_waitcnt vmcnt(0)|s_barrier"), None),
    ("gfx1030", {}, across("s_waitcnt 0|s_barrier"), "does not wait on vscnt"),
    ("gfx1030", {}, across("s_waitcnt_vscnt null, 1|s_barrier"), "does not wait on vscnt"),
    ("gfx1030", {}, across("s_waitcnt_vscnt null, 0|s_barrier"), None),
    ("gfx1030", {"workgroup_processor_mode": 0}, across("s_barrier"), None),
    ("gfx1030", {},
     across("global_store_dword v1, v0, s[4:5] offset:1024|s_waitcnt_vscnt null, 1|s_barrier"),
     None),
    ("gfx1200", {}, across("s_wait_storecnt 0|" + SPLIT.format("")), None),
    ("gfx1200", {}, across(SPLIT.format("s_wait_storecnt 0")), "does not wait on storecnt"),
    ("gfx1200", {}, IN_LDS.format("s_wait_dscnt 0|" + SPLIT.format("")), None),
    ("gfx1200", {}, SPLIT.format("ds_write_b32 v1, v0|s_wait_dscnt 0") + "|ds_read_b32 v4, v2",
     "no barrier"),
    ("gfx900", {}, IN_LDS.format("s_waitcnt lgkmcnt(0)|s_barrier"), None),
    ("gfx900", {}, IN_LDS.format("ds_write_b32 v1, v0 offset:512|s_waitcnt lgkmcnt(1)|s_barrier"),
     None),
    ("gfx900", {}, IN_LDS.format("s_waitcnt lgkmcnt(1)|s_barrier"), "does not wait on lgkmcnt"),
    ("gfx900", {}, "ds_read_b32 v4, v2|s_waitcnt 0|ds_write_b32 v1, v0", "no barrier"),
    ("gfx900", {}, "ds_read_b32 v4, v2|s_waitcnt 0|s_barrier|ds_write_b32 v1, v0", None),
    ("gfx900", {}, "ds_read_b32 v4, v2|s_barrier|ds_write_b32 v1, v0", "does not wait on lgkmcnt"),
    ("gfx900", {}, "ds_add_u32 v3, v0|ds_add_u32 v3, v1", None),
    ("gfx900", {}, "ds_add_u32 v3, v0|ds_read_b32 v4, v3", "atomically updates"),
    ("gfx900", {}, "ds_wrxchg_rtn_b32 v4, v3, v0|ds_read_b32 v5, v3", None),
    ("gfx900", {}, "ds_write_b32 v1, v0|ds_append v4", "atomically updates"),
    ("gfx900", {}, "ds_write_b8 v1, v0 offset:1|ds_read_u8 v4, v2", None),
    ("gfx900", {}, "ds_write_b8 v1, v0 offset:3|ds_read_b32 v4, v2", "no barrier"),
    ("gfx900", {}, "ds_write_b32 v1, v0|ds_read_u8 v4, v2 offset:3", "no barrier"),
])  # fmt: skip
def test_two_waves_of_a_group(mcpu, fields, code, cause):
    found = races(code, mcpu, **fields)
    assert len(found) == bool(cause)
    assert not cause or cause in found[0].cause
    assert all(each.wave // 2 == each.other_wave // 2 for each in found)


def only(test, code, label="done"):
    return f"{test}|s_cbranch_scc0 {label}|{code}|{label}:"


@pytest.mark.usefixtures("batches")
@pytest.mark.parametrize("space", ["LDS", "argument 0"])
def test_a_race_in_a_later_group_names_its_waves_lanes_and_byte(space):
    """Lane 63 of the first wave writes what lanes 5 and 63 of the second read."""
    write, read = "ds_write_b32 v1, v0", "ds_read_b32 v4, v3 offset:252"
    if space != "LDS":
        write, read = (
            "global_store_dword v1, v0, s[4:5]",
            "global_load_dword v4, v3, s[4:5] offset:252",
        )
    narrow = "s_mov_b32 exec_lo, 32|s_mov_b32 exec_hi, 0x80000000"
    reader = only("s_cmp_eq_u32 s6, 1", f"{narrow}|{read}", "next")
    (race,) = races(f"{write}|s_waitcnt 0|" + only("s_cmp_eq_u32 s7, 2", reader), groups=4)
    assert (race.wave, race.lanes, race.other_wave, race.other_lane) == (5, (5, 63), 4, 63)
    assert race.place == (space, 252 + 8192 * (space != "LDS"))
    assert "which lane 63 of wave 4 writes" in race.cause
    assert len(race.replay(5)) > len(race.replay(4))


def test_waves_that_have_issued_different_numbers_of_accesses():
    """Wave n makes 5 n writes first, and each waits for all but its last."""
    code = """s_mul_i32 s9, s6, 5|more:|s_cmp_eq_u32 s9, 0|s_cbranch_scc1 on
        ds_read_b32 v5, v3 offset:1020|s_sub_u32 s9, s9, 1|s_branch more|on:
        v_lshrrev_b32 v6, 1, v1|v_lshrrev_b32 v7, 1, v2
        ds_write_b16 v6, v0|{}|s_waitcnt lgkmcnt(1)|s_barrier|ds_read_u16 v4, v7"""
    for waves in (2, 4):
        assert not races(code.format("ds_read_b32 v5, v3 offset:1020"), waves=waves)
        assert races(code.format("s_nop 0"), waves=waves)


GIVE = (
    "global_store_dword v1, v0, s[4:5]|{release}|v_mov_b32 v5, 1|global_atomic_swap v3, v5, "
    "s[4:5] offset:4000"
)
SPIN = """spin:|global_load_dword v5, v3, s[4:5] offset:4000 glc|s_waitcnt 0
    v_cmp_eq_u32 vcc, 0, v5|s_cbranch_vccnz spin|{acquire}"""
TAKE = "global_load_dword v4, v1, s[4:5]"


@pytest.mark.usefixtures("batches")
@pytest.mark.parametrize(("release", "acquire", "is_race"), [
    ("s_waitcnt 0", "buffer_wbinvl1_vol", False),
    ("s_nop 0", "buffer_wbinvl1_vol", True),
    ("s_waitcnt 0", "s_nop 0", True),
])  # fmt: skip
def test_a_flag_speaks_for_a_whole_group_on_either_side_of_a_barrier(release, acquire, is_race):
    """All of group 1 writes and its first wave sets the flag; group 2's first wave waits for it."""
    write, _, signal = GIVE.format(release="@").partition("@")
    first = "s_cmp_eq_u32 s6, 0"
    giver = f"{write}|{release}|s_barrier|{only(first, signal, 'a')}"
    taker = f"{only(first, SPIN.format(acquire=acquire), 'b')}|s_barrier|{TAKE}"
    code = only("s_cmp_eq_u32 s7, 1", giver, "c") + "|" + only("s_cmp_eq_u32 s7, 2", taker)
    found = races(code, apart=False)
    assert bool(found) == is_race
    assert all("different work-groups" in each.cause for each in found)


def test_within_a_group_a_flag_needs_no_invalidation():
    code = only("s_cmp_eq_u32 s6, 0", GIVE.format(release=""), "a")
    taker = SPIN.format(acquire="") + "|global_load_dword v4, v2, s[4:5]"
    assert not races(code + "|" + only("s_cmp_eq_u32 s6, 1", taker), groups=1)


READS = (
    "s_mov_b32 s9, 9|again:|global_load_dword v4, {}, s[4:5]|s_sub_u32 s9, s9, "
    "1|s_cbranch_scc0 again"
)


@pytest.mark.parametrize(("address", "is_race"), [("v1", False), ("v2", True)])
def test_an_array_that_looked_like_an_input_and_is_then_written(address, is_race, monkeypatch):
    monkeypatch.setattr(ledgers, "_MOST_KEPT", 4)
    assert bool(races(READS.format(address) + "|global_store_dword v1, v0, s[4:5]")) == is_race


@pytest.mark.parametrize(("first", "second", "is_race"), [
    ("v1, s[4:5]", "v1, {}s[4:5]", False),
    ("v1, s[4:5]", "v1, {}s[4:5] offset:4", True),
    ("v1, s[4:5]", "v1, {}s[4:5] offset:508", True),
    ("v1, s[4:5]", "v1, {}s[4:5] offset:512", False),
    ("v1, s[4:5] offset:508", "v1, {}s[4:5]", True),
    ("v2, s[4:5]", "v2, {}s[4:5]", False),
    ("v2, s[4:5]", "v1, {}s[4:5]", True),
    ("v3, s[4:5] offset:508", "v1, {}s[4:5]", True),
])  # fmt: skip
@pytest.mark.parametrize("groups", [1, 40])
def test_a_load_and_a_store_that_just_meet_or_just_miss(first, second, is_race, groups):
    code = f"global_load_dword v4, {first}|global_store_dword {second.format('v0, ')}"
    assert bool(races(code, groups=groups)) == is_race


@pytest.mark.usefixtures("batches")
def test_a_wave_that_misses_a_barrier_is_named_by_its_number_in_the_launch():
    code = (
        "s_cmp_eq_u32 s2, 2|v_readfirstlane_b32 s6, v0|s_cselect_b32 s6, s6, 0|s_cmp_eq_u32 s6, 0"
    )
    kernel = declared_kernel(only(code, "s_barrier").replace("|", "\n"), **ONE_POINTER)
    (finding,) = lab.launch(kernel, [np.zeros(1)], grid=4, block=128).findings
    assert finding.cause == "wave 5 ended without reaching this barrier"


@pytest.mark.parametrize(("test", "is_race"), [
    ("s_cmp_lt_u32 s9, 3", True),
    ("v_cmp_eq_u32 vcc, 0, v4|v_cmp_eq_u32 vcc, 0, v3|s_cmp_eq_u64 vcc, 0", True),
    ("v_readfirstlane_b32 s10, v4|s_cmp_eq_u32 s10, -1", False),
])  # fmt: skip
def test_a_load_is_a_poll_only_if_its_loop_branches_on_it(test, is_race):
    loop = (
        "s_mov_b32 s9, 0|again:|global_load_dword v4, v2, s[4:5]|s_add_u32 s9, s9, "
        f"1|s_waitcnt 0|{test}"
    )
    assert bool(races(f"{loop}|s_cbranch_scc1 again|global_store_dword v1, v0, s[4:5]")) == is_race
