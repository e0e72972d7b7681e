"""llc's waterfall loops, at every stage that the course ships."""

import numpy as np
import pytest
from snippets import mask, run

import amdgpu_lab as lab

STAGES = ["isel", "after-si-fix-sgpr-copies", "pre-ra", "asm", "post-ra-O0", "asm-O0"]


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.parametrize("mcpu", ["gfx900", "gfx1030"])
@pytest.mark.parametrize("name", ["waterfall", "waterfall_in_branch"])
def test_each_lane_reads_its_own_buffer_in_one_iteration_per_descriptor(name, mcpu, stage):
    function = lab.example(name, stage, mcpu=mcpu)
    size = function.subtarget.wave_size
    for seed in range(6):
        random = np.random.default_rng(seed)
        tables = random.integers(0, 2**31, ((1, 2, 3, 9, 20, size)[seed], 16), np.int32)
        which, index = random.integers(0, len(tables), size), random.integers(0, 16, size)
        if name == "waterfall_in_branch":
            index[random.random(size) < 0.3] = -1
        active = (random.random(size) < 0.7) | (np.arange(size) == seed)
        descriptors = lab.descriptors([lab.buffer(table) for table in tables], which)
        trace = lab.simulate(function, {"v[0:3]": descriptors, "v4": index}, exec=active)

        expected = np.where(index < 0, -1, tables[which, index])
        assert trace.read("v0", np.int32)[active].tolist() == expected[active].tolist()
        assert (trace["exec"], trace.findings) == (mask(active), [])
        loading = active & (index >= 0)
        if stage != "isel":
            (loop,) = trace.waterfalls
            groups = dict.fromkeys(which[loading].tolist())
            assert [each.served for each in loop.iterations] == [
                mask(loading & (which == g)) for g in groups
            ]


def test_without_the_loop_hardware_reads_the_first_lanes_buffer():
    tables = [lab.buffer([10]), lab.buffer([20])]
    inputs = {"v[0:3]": lab.descriptors(tables, np.arange(64) % 2), "v4": 0}
    trace = lab.simulate(lab.example("waterfall", "isel"), inputs, exec=0b1110, as_hardware=True)
    assert trace["v0"][1:4].tolist() == [20, 20, 20]


@pytest.mark.parametrize(
    ("old", "new", "count"),
    [
        ("", "", 1),
        ("v_readfirstlane_b32 s4, v0", "s_mov_b32 s4, 0", 0),
        ("s_xor_b64 exec, exec, s[6:7]", "s_mov_b64 exec, 0", 0),
        ("s_cbranch_execnz", "s_cbranch_scc1", 0),
    ],
)
def test_a_loop_that_lacks_one_of_the_steps_is_no_waterfall(old, new, count):
    code = """again: v_readfirstlane_b32 s4, v0
        v_cmp_eq_u32 vcc, s4, v0
        s_and_saveexec_b64 s[6:7], vcc
        s_xor_b64 exec, exec, s[6:7]
        s_cbranch_execnz again"""
    assert len(run(code.replace(old, new), {"v0": 0}).waterfalls) == count
