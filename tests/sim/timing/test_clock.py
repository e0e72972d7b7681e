"""The parts of the timing model, on cases that are small enough to work out on paper."""

from dataclasses import replace

import numpy as np
import pytest

import amdgpu_lab as lab
from amdgpu_lab.sim.timing.caches import L1, L2, L3, MEMORY, Caches, shares_of_levels
from amdgpu_lab.sim.timing.clock import STATES, Clock
from amdgpu_lab.sim.timing.costs import MATRIX, SCALAR, TRANSCENDENTAL, VECTOR, cost_of
from amdgpu_lab.sim.timing.estimating import duration
from amdgpu_lab.sim.timing.sample import SCRATCH, Request
from amdgpu_lab.target.gpus import GPU

# A line of 64 bytes takes 2 cycles of L2, 4 of L3 and 8 of memory.
TOY = GPU(
    "toy", "gfx900", 1, 1.0, 16, 128, 1 << 12, 32, 1 << 14, 16, (100, 300, 500, 700), 60, 50, 0.5, 0
)


def costs(code, mcpu="gfx900", mattr=""):
    function = lab.parse(code.replace("; ", "\n"), mcpu=mcpu, mattr=mattr)[0]
    return [cost_of(each, function.subtarget) for each in function.instructions()]


@pytest.mark.parametrize(
    ("code", "mcpu", "unit", "busy", "issue", "flops"),
    [
        ("v_add_f32 v0, v1, v2", "gfx900", VECTOR, 4, 4, 64),
        ("v_pk_fma_f16 v0, v1, v2, v3", "gfx900", VECTOR, 4, 4, 256),
        ("v_dot2_f32_f16 v0, v1, v2, v3", "gfx906", VECTOR, 4, 4, 256),
        ("v_rcp_f32 v0, v1", "gfx900", VECTOR, 16, 4, 0),
        ("s_add_u32 s0, s1, s2", "gfx900", SCALAR, 4, 4, 0),
        ("s_nop 2", "gfx900", "", 0, 12, 0),
        ("a:; s_branch a", "gfx900", SCALAR, 4, 16, 0),
        ("v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[0:1], 0", "gfx942", MATRIX, 32, 4, 16384),
        ("v_mfma_f32_4x4x1_16b_f32 a[0:3], v0, v1, 0", "gfx942", MATRIX, 8, 4, 512),
        ("v_accvgpr_read_b32 v0, a0", "gfx942", VECTOR, 4, 4, 0),
        ("v_fma_f32 v0, v1, v2, v3", "gfx1030", VECTOR, 1, 1, 64),
        ("v_fma_f32 v0, v1, v2, v3", "gfx1030,+wavefrontsize64", VECTOR, 2, 1, 128),
        ("v_fma_f32 v0, v1, v2, v3", "gfx1100,+wavefrontsize64", VECTOR, 1, 1, 128),
        ("v_and_b32 v0, v1, v2", "gfx1100,+wavefrontsize64", VECTOR, 2, 1, 0),
        ("v_dual_fmac_f32 v0, v2, v3 :: v_dual_mul_f32 v1, v3, v2", "gfx1100", VECTOR, 1, 1, 96),
        ("v_lshlrev_b64 v[0:1], v2, v[4:5]", "gfx1100", VECTOR, 2, 1, 0),
        ("v_mul_lo_u32 v0, v1, v2", "gfx1100", VECTOR, 4, 1, 0),
        ("v_rcp_f32 v0, v1", "gfx1100", TRANSCENDENTAL, 4, 1, 0),
        ("v_add_f64 v[0:1], v[2:3], v[2:3]", "gfx1100", VECTOR, 32, 1, 32),
        ("s_mul_f32 s0, s1, s2", "gfx1201", SCALAR, 1, 1, 0),
        ("s_delay_alu 1", "gfx1100", "", 0, 0, 0),
        # AMD gives 512 operations a cycle for a CU of gfx11, twice that for gfx12, and so on.
        ("v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], "
         "v[8:15], v[0:7]", "gfx1100", MATRIX, 32, 1, 8192),
        ("v_wmma_i32_16x16x16_iu8 v[0:7], v[8:11], "
         "v[8:11], v[0:7]", "gfx1100", MATRIX, 32, 1, 8192),
        ("v_wmma_i32_16x16x16_iu4 v[0:7], v[8:9], v[8:9], v[0:7]", "gfx1100", MATRIX, 16, 1, 8192),
        ("v_wmma_f32_16x16x16_f16 v[0:7], v[8:11], "
         "v[8:11], v[0:7]", "gfx1201", MATRIX, 16, 1, 8192),
        ("v_wmma_i32_16x16x16_iu8 v[0:7], v[8:9], v[8:9], v[0:7]", "gfx1201", MATRIX, 8, 1, 8192),
        ("v_wmma_i32_16x16x32_iu4 v[0:7], v[8:9], v[8:9], v[0:7]", "gfx1201", MATRIX, 8, 1, 16384),
    ],
)  # fmt: skip
def test_what_an_instruction_costs(code, mcpu, unit, busy, issue, flops):
    (cost,) = costs(code, *mcpu.split(","))
    assert (cost.unit, cost.busy, cost.issue, cost.flops) == (unit, busy, issue, flops)


def played(code, mcpu="gfx900", requests=None, waves=1, groups=(1, 1), weight=1):
    own, width = costs(code, mcpu), 1 if len(mcpu) == 6 else 2
    clock = Clock(own, [weight] * len(own), TOY, Caches(TOY, 64, {}, width, 1), width)
    stream = [(number, (requests or {}).get(number)) for number in range(len(own))]
    clock.spans = []
    clock.play([[stream] * waves], *groups)
    spent = {state: n for state, n in zip(STATES, np.sum(clock.spent, axis=0), strict=True) if n}
    assert sum(end - start for _, start, end, _ in clock.spans) == sum(spent.values())
    return clock, spent


ADD, LOAD = "v_add_f32 v0, v1, v2", "global_load_dword v3, v[0:1], off"
FAR_APART = Request(0, tuple(range(10, 26)), 256)


def test_a_result_is_waited_for_only_by_what_reads_it():
    assert played(f"{ADD}; v_add_f32 v3, v1, v1", "gfx1030")[1] == {"issuing": 2}
    clock, spent = played(f"{ADD}; v_add_f32 v3, v0, v1", "gfx1030")
    assert (clock.cycles, spent) == (6, {"issuing": 2, "an earlier result": 4})
    pair = "v_lshlrev_b64 v[0:1], v2, v[4:5]; v_add_f32 v3, v{}, v5"
    assert [played(pair.format(n), "gfx1030")[0].cycles for n in range(3)] == [7, 7, 3]


def test_a_fifth_wave_shares_the_first_one_s_simd():
    assert played(f"{ADD}; {ADD}", waves=4)[0].cycles == 8
    clock, spent = played(f"{ADD}; {ADD}", waves=5, weight=3)
    assert (clock.cycles, spent) == (16, {"issuing": 40, "a busy unit": 8})
    assert (clock.busy, clock.flops) == ({VECTOR: 30}, 3 * 10 * 64)


def test_a_work_group_starts_when_another_ends():
    assert played(ADD, waves=2, groups=(1, 3))[0].cycles == 12
    assert played(ADD, waves=2, groups=(2, 3))[0].cycles == 8


def test_only_cdna_multiplies_matrices_beside_its_vector_unit():
    add = "; v_add_f32 v20, v21, v22"
    assert (
        played("v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[0:1], 0" + add, "gfx942")[0].cycles == 8
    )
    wmma = "v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[8:15], v[0:7]"
    assert played(wmma + add, "gfx1100")[0].cycles == 33


def test_a_wait_lets_as_many_loads_stay_outstanding_as_it_says():
    requests = {0: Request(0, (1,), 64), 1: Request(0, (2,), 64)}
    one, none = (played(f"{LOAD}; {LOAD}; s_waitcnt vmcnt({n})", requests=requests) for n in (1, 0))
    assert one[1] == {"issuing": 12, "memory": 1 + 2 + 300 - 8}
    assert none[1] == {"issuing": 12, "memory": 4 + 1 + 2 + 300 - 8}
    assert one[0].cycles == 307  # A work-group is not over until its loads are.


def test_lds_and_scalar_loads_have_latencies_of_their_own():
    assert played("s_load_dword s0, s[2:3], 0; s_waitcnt lgkmcnt(0)")[0].cycles == 54
    read = "ds_read_b32 v0, v1; s_waitcnt lgkmcnt(0)"
    clock, spent = played(read, requests={0: Request(32)}, waves=2, weight=2)
    assert (clock.cycles, clock.busy) == (2 * 32 + 60 + 4, {"LDS": 128})
    assert spent == {"issuing": 16, "LDS": (32 + 56) + (64 + 56)}
    assert played(read, "gfx1030", {0: Request(32)})[0].cycles == 16 + 60 + 1


def test_a_store_is_waited_for_by_its_own_counter():
    store, requests = "global_store_dword v[0:1], v2, off; ", {0: Request(0, (1,), 64, False)}
    assert "memory" not in played(store + "s_waitcnt vmcnt(0)", "gfx1030", requests)[1]
    assert played(store + "s_waitcnt_vscnt null, 0", "gfx1030", requests)[1]["memory"] == 303.5


def test_a_barrier_holds_the_quick_waves_for_the_slow_one():
    clock, spent = played(f"{ADD}; s_barrier; s_nop 0", waves=5)
    assert (clock.cycles, spent) == (12, {"issuing": 40, "barrier": 16, "a busy unit": 4})


def test_the_nearest_cache_keeps_the_lines_that_were_used_last():
    caches = Caches(TOY, 64, {}, 1, 1)  # It has room for two.
    times = range(0, 8000, 1000)
    waits = [
        caches.serve(Request(0, (line,), 64), time, 1, 0)[1] - time
        for line, time in zip([1, 2, 1, 3, 1, 2, 2, 3], times, strict=True)
    ]
    assert waits == [303, 303, 101, 303, 101, 303, 101, 303]
    assert caches.serve(Request(0, (3,), 256), 9000, 1, 1) == (9000, 9306)  # Another copy's line.
    assert caches.serve(Request(0, (3,), 64, False), 9001, 2, 1) == (9004, 9310)
    assert (caches.lines, caches.busy) == ({L2: 8}, {L1: 14, L2: 20})


def test_each_level_serves_its_share_of_an_array_s_lines():
    caches, first = Caches(TOY, 64, {(7, True): (0.25, 0.5)}, 1, 1), (7 << 32) // 64
    ends = [
        caches.serve(Request(0, (first + n % 8,), 64), 1000 * n, 1, 0)[1] % 1000 for n in range(16)
    ]
    assert sorted(ends[:8]) == [303] * 2 + [507] * 2 + [711] * 4
    assert ends[8:] == [303] * 8  # By now they are all in L2.
    assert caches.lines == {L2: 16, L3: 2, MEMORY: 4}


def copy(gpu, count=1 << 14):
    """The transpose reads each byte of one square and writes each of another."""
    side = int(count**0.5)
    kernel, (a, b) = (
        lab.example("transposes").module["padded"],
        np.ones((2, side, side), np.float32),
    )
    sizes = {"global_size": (side, side), "local_size": (32, 32)}
    return lab.estimate(kernel, [a.copy(), b.copy(), side], gpu=replace(gpu, cpu="gfx90a"), **sizes)


def test_data_comes_from_the_nearest_cache_that_holds_it_all():
    both = 2 * 4 << 14
    small, in_l3, in_l2 = (
        copy(replace(TOY, l1_bytes=16 << 10, **sizes))
        for sizes in ({}, {"l3_bytes": both}, {"l2_bytes": both})
    )
    assert (small.memory_bytes, in_l3.memory_bytes, in_l2.memory_bytes) == (both, 0, 0)
    assert small.cache_bytes == in_l2.cache_bytes == both
    assert (L3 in in_l3.busy, L3 in in_l2.busy) == (True, False)
    assert small.limit == MEMORY
    assert small.busy[MEMORY] * small.seconds == pytest.approx(both / 8e9)
    assert sum(small.stalls.values()) == pytest.approx(1)
    assert repr(small).startswith(f"padded: about {duration(small.seconds)} on the toy, by a model")
    assert f"the memory bus, which is busy {small.busy[MEMORY]:.0%} of" in repr(small)


def test_a_launch_that_fills_no_unit_is_limited_by_latency():
    data = np.ones(1024, np.float32)
    result = lab.estimate(lab.example("polish"), [data, 0.5], global_size=256, local_size=256)
    assert (result.resident, result.group_waves, result.waves_per_simd) == (1, 4, 8)
    assert result.cycles == result.play(1, 1).cycles
    assert result.seconds == pytest.approx(result.cycles / 1.7e9 + 2e-6)
    assert sum(map(sum, result.by_instruction.values())) == pytest.approx(result.cycles, rel=0.2)
    assert f"memory {result.stalls['memory']:.0%} of the time, and 1 wave on a SIMD" in repr(result)


def test_durations():
    assert list(map(duration, [1.234, 1, 0.01234, 1e-3, 5e-7])) == [
        "1.23 s", "1 s", "12.3 ms", "1 ms", "0.5 µs"
    ]  # fmt: skip


class Lines:
    """Stands in for a sample: each work-group reads these lines of array 1, and some scratch."""

    line = 64

    def __init__(self, *groups):
        self.groups = groups

    def lines_of(self, position):
        lines = dict.fromkeys(self.groups[position], 1)
        return {(1, True): lines, (SCRATCH, True): dict.fromkeys(range(999), 1)}


@pytest.mark.parametrize(
    ("size", "neighbour", "in_l3", "in_memory"),
    [
        # 256 work-groups ask for 64 KiB in all. L2 holds 4 KiB, and L3 16.
        (64, [8, 9], 0, 1),
        (256, [8, 9], 0, 1),
        (4, [8, 9], 0, 0),
        (8, [0, 1, 2, 3], 1 / 8, 0),
        (8, [8, 9], 1 / 8 + 7 / 8 * 1 / 2, 0),
        (16, [8, 9], 1 / 4 + 3 / 4 * 3 / 4, 0),
        (32, [0, 1, 2, 3], 0, 1 / 2),
        (32, [0, 9], 1 / 2 * 3 / 4 * (7 / 8 - 1 / 2), 1 / 2 + 1 / 2 * 3 / 4 * 1 / 2),
    ],
)
def test_the_share_of_an_array_that_each_level_serves(size, neighbour, in_l3, in_memory):
    sample = Lines([0, 1, 2, 3], neighbour, [0, 1, 2, 3, 4])
    shares = shares_of_levels(sample, range(1, 2), 256, [0, size << 10], TOY)
    assert shares == {(1, True): pytest.approx((in_l3, in_memory))}


def test_a_unit_of_two_has_twice_the_cache_and_takes_at_most_64_bytes_a_cycle_for_each():
    gpu = replace(TOY, l2_bandwidth=9999, gigahertz=2.0)
    caches = Caches(gpu, 64, {}, 2, 3)
    for line in [1, 2, 3, 4, 1, 5, 2]:
        caches.serve(Request(0, (line,), 64), 0, 1, 0)
    assert (caches.lines[L2], caches.busy[L2]) == (6, 3)


def test_waits_one_after_another_each_see_the_loads_that_are_left():
    requests = {n: Request(0, (n,), 64) for n in range(3)}
    waits = "; ".join(f"s_waitcnt vmcnt({n}); s_nop 0" for n in (2, 0))
    clock, _ = played(f"{LOAD}; {LOAD}; {LOAD}; {waits}", requests=requests | {2: FAR_APART})
    assert clock.cycles == 8 + 16 + 16 * 2 + 300 + 2 * 4


def test_a_flat_access_that_reaches_lds_takes_its_cycles():
    flat = "flat_load_dword v3, v[0:1]; s_waitcnt 0"
    assert played(flat, requests={0: Request(32)})[0].busy == {"LDS": 32}
    assert played(flat, requests={0: Request(0, (1,), 64)})[0].busy == {}
    assert played("ds_swizzle_b32 v0, v1 offset:0")[0].busy == {"LDS": 1}


def test_each_instruction_goes_to_its_own_unit():
    """The cycles are an average over the four SIMDs."""
    assert played(f"{ADD}; s_mov_b32 s0, 0; {ADD}")[0].busy == {VECTOR: 2, SCALAR: 1}
    assert played(f"s_mov_b32 s0, 0; {ADD}")[0].busy == {VECTOR: 1, SCALAR: 1}
