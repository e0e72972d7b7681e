"""What each access of a traced wave costs, worked out from the widths of lines and banks."""

import numpy as np
import pytest
from snippets import LANES, run

import amdgpu_lab as lab
from amdgpu_lab.sim.observe.traffic import traffic_of


@pytest.mark.parametrize(
    ("code", "addresses", "costs"),
    [
        # On gfx900 a line has 64 bytes, and LDS serves 32 lanes in a cycle, from 32 banks.
        ("global_load_dword v2, v0, s[0:1]", 4 * LANES, [(4, 4, 256)]),
        ("global_load_dword v2, v0, s[0:1]", 4 * LANES + 4, [(5, 4, 256)]),
        ("global_load_dwordx2 v[2:3], v0, s[0:1]", 64 * LANES, [(64, 8, 512)]),
        ("global_load_ubyte v2, v0, s[0:1]", 64 * (LANES % 3), [(3, 1, 3)]),
        ("global_load_dword v2, v0, s[0:1]", LANES**2 // 64, [(2, 2, 66)]),
        ("s_load_dword s2, s[0:1], 0", 0, []),
        ("scratch_store_dwordx2 v0, v[0:1], off", 8, [(4, 4, 256)] * 2),
        ("scratch_store_dword v0, v1, off", 4 * LANES, [(64, 4, 256)]),
        ("scratch_store_short v0, v1, off", 2 * (LANES % 2), [(4, 2, 128)]),
        ("scratch_store_dword v0, v1, off", 4 * (LANES // 32), [(4, 4, 256)]),
        ("ds_write_b32 v0, v1", 4 * LANES, [(2, 2, 256)]),
        ("ds_write_b32 v0, v1", 8 * LANES, [(4, 2, 256)]),
        ("ds_read_b32 v2, v0", 128 * LANES, [(64, 2, 256)]),
        ("ds_read_b32 v2, v0", 0, [(2, 2, 4)]),
        ("ds_add_u32 v0, v1", 0, [(64, 2, 4)]),
        ("ds_write2_b32 v0, v1, v1 offset1:64", 4 * LANES, [(2, 2, 256)] * 2),
    ],
)
def test_the_cost_the_least_that_it_could_be_and_the_bytes_wanted(code, addresses, costs):
    given = {"v0": addresses, "v1": 1, "s[0:1]": lab.buffer(np.zeros(1024, np.uint32))}
    assert [(each.cost, each.least, each.wanted) for each in traffic_of(run(code, given))] == costs
