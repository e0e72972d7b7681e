"""What the timing model records of a run, and which work-groups it runs."""

import numpy as np
import pytest
from snippets import ONE_POINTER, declared_kernel

import amdgpu_lab as lab
from amdgpu_lab.sim.timing import sample
from amdgpu_lab.sim.timing.caches import MEMORY

ADDRESS = "s_load_dwordx2 s[4:5], s[0:1], 0; v_lshlrev_b32 v1, {shift}, v0; s_waitcnt 0; "


def estimate(code, mcpu="gfx900", groups=1, **options):
    fields = ONE_POINTER | {"group_segment_fixed_size": 1 << 14, "private_segment_fixed_size": 16}
    kernel = declared_kernel(code.replace("; ", "\n"), mcpu, **fields)
    lanes = kernel.subtarget.wave_size
    return lab.estimate(kernel, [np.zeros(1 << 22, np.uint32)], grid=groups, block=lanes, **options)


@pytest.mark.parametrize(
    ("access", "shift", "mcpu", "wanted"),
    [
        # The cycles of LDS, the lines, the bytes that pass, and whether it is a load.
        ("global_load_dword v2, v1, s[4:5]", 2, "gfx900", (0, 4, 256, True)),
        ("global_load_dword v2, v1, s[4:5]", 2, "gfx1100", (0, 1, 128, True)),
        ("global_load_ubyte v2, v1, s[4:5]", 0, "gfx900", (0, 1, 256, True)),
        ("global_store_byte v1, v0, s[4:5]", 0, "gfx900", (0, 4, 256, False)),
        ("global_store_byte v1, v0, s[4:5]", 0, "gfx1030", (0, 1, 128, False)),
        ("global_load_dwordx4 v[4:7], v1, s[4:5]", 7, "gfx900", (0, 64, 1024, True)),
        ("v_mov_b32 v1, 0; scratch_store_b64 v1, v[0:1], off", 0, "gfx1100", (0, 2, 256, False)),
        ("ds_write_b32 v1, v0", 2, "gfx900", (2, 0, 0, True)),
        ("ds_write_b32 v1, v0", 4, "gfx900", (8, 0, 0, True)),
        ("ds_write2_b32 v1, v0, v0 offset1:1", 3, "gfx900", (8, 0, 0, True)),
    ],
)
def test_what_an_access_asks_for(access, shift, mcpu, wanted):
    result = estimate(ADDRESS.format(shift=shift) + access, mcpu)
    (request,) = [request for _, request in result._sample.streams[0] if request]
    assert (request.lds_cycles, len(request.lines), request.size, request.is_load) == wanted
    assert MEMORY not in result.busy or "global" in access


def test_a_long_loop_is_recorded_in_part_and_counted_in_full(monkeypatch):
    monkeypatch.setattr(sample, "_WINDOW", 30)
    code = "s_mov_b32 s6, 1000; again: v_add_f32 v1, v0, v0; s_sub_u32 s6, s6, 1; "
    result = estimate(code + "s_cmp_lg_u32 s6, 0; s_cbranch_scc1 again")
    assert 30 < len(result._sample.streams[0]) < 200
    assert result.flops == pytest.approx(1000 * 64)
    assert result.cycles == pytest.approx(1000 * (3 * 4 + 16), rel=0.03)


def test_more_work_groups_than_fit_take_their_turns():
    """The RX Vega 64 has 64 units, and each has LDS for four of these groups."""
    code = "s_nop 15; s_nop 15"
    results = [estimate(code, groups=count) for count in (1, 64 * 4, 64 * 8, 64 * 400)]
    assert [each.resident for each in results] == [1, 4, 4, 4]
    assert [each.cycles / results[0].cycles for each in results] == [1, 1, 2, 100]


def test_the_sample_is_spread_over_the_grid():
    """Only the upper half of the work-groups has anything to do."""
    code = "s_cmp_lt_u32 s2, 3200; s_cbranch_scc1 done; v_add_f32 v1, v0, v0; done:"
    assert estimate(code, groups=6400).flops == pytest.approx(3200 * 64, rel=0.05)


def test_what_every_work_group_reads_is_fetched_from_memory_once():
    code = ADDRESS.format(shift=2) + "global_load_dword v2, v1, s[4:5]; s_waitcnt 0"
    assert estimate(code, groups=4096).memory_bytes == 0  # It stays in L2 between launches.


def test_each_turn_of_a_loop_has_the_conflicts_of_its_own_addresses():
    code = """s_mov_b32 s6, 2; again: v_lshlrev_b32 v1, s6, v0; ds_write_b32 v1, v0
        s_add_u32 s6, s6, 1; s_cmp_lt_u32 s6, 5; s_cbranch_scc1 again"""
    assert [each.lds_cycles for _, each in estimate(code)._sample.streams[0] if each] == [2, 4, 8]


def test_a_processor_of_rdna_is_two_compute_units():
    """The RX 7900 XTX has 96 of them, so the 49th work-group is the first to share."""
    assert [estimate("s_nop 0", "gfx1100", count).resident for count in (48, 49)] == [1, 2]
    assert [estimate("s_nop 0", "gfx1030", count).resident for count in (40, 41)] == [1, 2]


def test_the_figures_for_a_wave_and_for_the_launch_are_scaled_from_those_that_were_played():
    code = ADDRESS.format(shift=2) + "v_lshl_add_u32 v1, s2, 8, v1; s_nop 15; "
    result = estimate(code + "global_store_dword v1, v0, s[4:5]", groups=64 * 100)
    (nop,) = (cycles for each, cycles in result.by_instruction.items() if each.name == "S_NOP")
    assert sum(nop) == pytest.approx(16 * 4)
    assert result.cache_bytes == pytest.approx(64 * 100 * 256 + 100 * 64 * 64, rel=0.25)


def test_each_wave_s_scratch_has_lines_of_its_own():
    streams = estimate("scratch_store_b32 off, v0, off", "gfx1100", groups=4)._sample.streams
    lines = [line for stream in streams for _, each in stream if each for line in each.lines]
    assert len(lines) == len(set(lines)) == 4
    assert {line * 128 >> 32 for line in lines} == {sample.SCRATCH}


def test_code_after_a_long_loop_is_recorded_too(monkeypatch):
    monkeypatch.setattr(sample, "_WINDOW", 30)
    code = "s_mov_b32 s6, 100; again: s_sub_u32 s6, s6, 1; s_cbranch_scc0 again; "
    assert estimate(code + "v_add_f32 v1, v0, v0").flops == 64
