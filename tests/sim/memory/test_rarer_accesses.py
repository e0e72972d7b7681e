"""Transposing loads, and the LDS instructions that compilers seldom use."""

import numpy as np
import pytest
from snippets import LANES, run

import amdgpu_lab as lab


def test_sixteen_lanes_read_four_rows_and_each_gets_a_column():
    tiles = np.arange(256, dtype=np.uint16).reshape(4, 4, 16)
    code = "ds_write_b64 v0, v[2:3]\nds_read_b64_tr_b16 v[4:5], v0\ns_waitcnt lgkmcnt(0)"
    trace = run(code, {"v0": 8 * LANES, "v[2:3]": tiles.reshape(64, 4).view(np.uint32)}, "gfx950")
    assert np.array_equal(trace.read("v[4:5]", np.uint16), tiles.swapaxes(1, 2).reshape(64, 4))


def test_eight_lanes_transpose_an_eight_by_eight_tile_from_memory():
    tiles = np.arange(256, dtype=np.uint16).reshape(4, 8, 8)
    tiles.flags.writeable = False
    code = "global_load_tr_b128 v[4:7], v0, s[0:1]\ns_wait_loadcnt 0"
    trace = run(code, {"v0": 16 * LANES[:32], "s[0:1]": lab.buffer(tiles)}, "gfx1201")
    assert np.array_equal(trace.read("v[4:7]", np.uint16), tiles.swapaxes(1, 2).reshape(32, 8))


def test_append_counts_the_active_lanes():
    code = "ds_write_b32 v0, v1\nds_append v2\nds_consume v3\nds_read_b32 v4, v0\ns_waitcnt 0"
    trace = run(code, {"v0": 8, "v1": 100, "m0": 8}, exec=0b1011)
    assert [trace[name][0] for name in ("v2", "v3", "v4")] == [100, 103, 100]


def test_addtid_and_a_double_swap():
    code = """ds_write_addtid_b32 v1
              ds_write_addtid_b32 v2 offset:256
              ds_wrxchg2_rtn_b32 v[4:5], v0, v2, v1 offset1:64
              ds_read_addtid_b32 v6
              s_waitcnt 0"""
    trace = run(code, {"v0": 4 * LANES, "v1": LANES, "v2": 7, "m0": 0})
    assert np.array_equal(trace["v4"], LANES)
    assert {*trace["v5"], *trace["v6"]} == {7}


def test_a_block_moves_the_registers_that_m0_picks_and_skips_the_others_places():
    source, target = np.arange(100, 132, dtype=np.uint32), np.zeros(32, np.uint32)
    code = """global_load_block v[4:35], v0, s[0:1]
              s_wait_loadcnt 0
              global_store_block v0, v[4:35], s[2:3]"""
    given = {"v0": 0, "s[0:1]": lab.buffer(source), "s[2:3]": lab.buffer(target), "v5": 7}
    trace = run(code, given | {"m0": 0x8000_0005}, "gfx1201", exec=1)
    assert [trace[name][0] for name in ("v4", "v5", "v6", "v35")] == [100, 7, 102, 131]
    assert target.tolist() == [100, 0, 102, *[0] * 28, 131]


@pytest.mark.parametrize(("ticket", "wanted"), [(3, [4, 15]), (2, [3, 10])])
def test_an_ordered_add_happens_only_with_the_right_ticket(ticket, wanted):
    data = np.uint32([3, 10])
    given = {"v0": 0, "v2": ticket, "v3": 5, "s[0:1]": lab.buffer(data)}
    run("global_atomic_ordered_add_b64 v0, v[2:3], s[0:1]", given, "gfx1201", exec=1)
    assert data.tolist() == wanted


def test_a_conditional_exchange_takes_only_the_dwords_whose_top_bit_is_set():
    code = """ds_write_b64 v0, v[2:3]
              ds_condxchg32_rtn_b64 v[6:7], v0, v[4:5]
              ds_read_b64 v[2:3], v0
              s_waitcnt 0"""
    trace = run(code, {"v0": 0, "v2": 1, "v3": 2, "v4": 0, "v5": 0xC000_0009}, exec=1)
    assert [trace[f"v{n}"][0] for n in (6, 7, 2, 3)] == [1, 2, 1, 0x4000_0009]
