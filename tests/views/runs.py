"""Runs that several tests of the views look at."""

import numpy as np

import amdgpu_lab as lab


def waterfall_run(which, stage="asm", name="waterfall", mcpu="gfx900", index=None, **options):
    """Lane i loads 100 * (which[i] + 1) + i."""
    function = lab.example(name, stage, mcpu=mcpu)
    lane = np.arange(function.subtarget.wave_size, dtype=np.int32)
    buffers = [lab.buffer(100 * (n + 1) + lane, f"table{n}") for n in range(max(which) + 1)]
    descriptors = lab.descriptors(buffers, np.resize(which, len(lane)))
    inputs = {"v[0:3]": descriptors, "v4": lane if index is None else index}
    return lab.simulate(function, inputs, **options)


COUNTING = """
  s_mov_b32 s0, 0
again:
  s_add_u32 s0, s0, 1
  v_add_u32 v0, s0, v0
  s_cmp_lt_u32 s0, s1
  s_cbranch_scc1 again
  v_mov_b32 v1, v0
"""


def counting_run(trips):
    """After 1 + 4n steps, s0 is n, and v0 is n(n + 1) / 2 plus the lane's number."""
    return lab.simulate(lab.parse(COUNTING), {"s1": trips, "v0": np.arange(64)})
