"""The kernel ABI, on small kernels whose results NumPy can state."""

import struct

import numpy as np
import pytest

import amdgpu_lab as lab
from amdgpu_lab.sim.engine import code
from amdgpu_lab.sim.runtime import dispatch

pytestmark = pytest.mark.needs("clang-22", "llc-22")
EVERYWHERE = pytest.mark.parametrize(
    ("mcpu", "stage"),
    [
        ("gfx803", "asm"),
        ("gfx900", "isel"),
        ("gfx942", "asm"),
        ("gfx1100", "post-ra"),
        ("gfx1200", "asm"),
    ],
)


def kernel(source, mcpu="gfx900", stage="asm"):
    return lab.compile(source, stage=stage, mcpu=mcpu)["k"]


@EVERYWHERE
def test_ids_in_three_dimensions_with_partial_waves(mcpu, stage):
    source = """kernel void k(global uint *out) {
        uint x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
        out[(z * get_global_size(1) + y) * get_global_size(0) + x] =
            get_local_id(0) + 10 * get_local_id(1) + 100 * get_local_id(2) + 1000 * get_group_id(2);
    }"""
    out = np.zeros((6, 10, 14), np.uint32)
    result = lab.launch(
        kernel(source, mcpu, stage), [out], global_size=(14, 10, 6), local_size=(7, 5, 2)
    )
    z, y, x = np.indices(out.shape)
    assert (out == x % 7 + 10 * (y % 5) + 100 * (z % 2) + 1000 * (z // 2)).all()
    assert result.findings == []


@EVERYWHERE
def test_arguments_of_every_size(mcpu, stage):
    source = """kernel void k(char a, double b, ushort c, float3 d,
                              local int *tile, long e, global double *out) {
        tile[get_local_id(0)] = a;
        barrier(CLK_LOCAL_MEM_FENCE);
        *out = tile[1] + b + c + d.z + e;
    }"""
    out, vector = np.zeros(1), np.array([1, 2, 3], np.float32)
    arguments = [np.int8(-3), 0.5, np.uint16(60000), vector, 8, 2**40, out]
    result = lab.launch(kernel(source, mcpu, stage), arguments, global_size=2, local_size=2)
    assert (out[0], result.findings) == (-3 + 0.5 + 60000 + 3 + 2**40, [])


@pytest.mark.parametrize("stage", ["isel", "pre-ra", "post-ra", "framed", "asm", "asm-O0"])
@pytest.mark.parametrize("mcpu", ["gfx900", "gfx1100"])
def test_recursion_stack_arguments_and_indirect_calls(mcpu, stage):
    source = """
    __attribute__((noinline)) uint fib(uint n) { return n < 2 ? n : fib(n - 1) * 3 + fib(n - 2); }
    __attribute__((noinline)) uint pick(uint16 a, uint16 b, uint16 c, uint i) {
        uint own[20];
        for (uint j = 0; j < 20; j++) own[j] = j * i;
        return c.sf + b.s1 + a.s0 + own[i % 20];
    }
    kernel void k(global uint *out) {
        uint i = get_global_id(0);
        out[i] = fib(i % 6) + pick((uint16)(i), (uint16)(2), (uint16)(3 * i), i);
    }"""
    out, i = np.zeros(128, np.uint32), np.arange(128)
    result = lab.launch(kernel(source, mcpu, stage), [out], global_size=128, local_size=64)
    assert (
        out.tolist() == (np.array([0, 1, 3, 10, 33, 109])[i % 6] + 4 * i + 2 + i % 20 * i).tolist()
    )
    assert result.findings == []


STEPS = """kernel void k(global uint *n) {
    uint i = get_global_id(0), v = n[i], steps = 0;
    for (; v > 1; steps++) v = v % 3 ? v - 1 : v / 3;
    n[i] = steps;
}"""


def steps_from(v):
    return 0 if v <= 1 else 1 + steps_from(v - 1 if v % 3 else v // 3)


@pytest.mark.parametrize("hot", [1, 10**9], ids=["fused", "step by step"])
def test_waves_that_part_and_meet_across_batches(hot, monkeypatch):
    monkeypatch.setattr(code, "HOT", hot)
    monkeypatch.setattr(dispatch, "BATCH_WAVES", 6)
    random = np.random.default_rng(0)
    values = (random.integers(0, 9, 1280) * 3 ** np.repeat(random.integers(0, 12, 20), 64)).astype(
        np.uint32
    )
    expected = [steps_from(value) for value in values.tolist()]
    result = lab.launch(kernel(STEPS), [values], global_size=1280, local_size=128, trace=13)
    assert values.tolist() == expected
    stored = [event for events in result.trace.events.values() for event in events][-1]
    assert stored.values.tolist() == expected[13 * 64 : 14 * 64]


def test_counts_agree_with_the_trace_of_a_single_wave():
    values = np.arange(64, dtype=np.uint32)
    result = lab.launch(kernel(STEPS), [values], global_size=64, local_size=64, trace=0)
    assert result.instructions == len(result.trace)
    assert result.counts["vector memory"] == 2
    assert result.utilisation == pytest.approx(result.trace.utilisation)


def test_a_barrier_that_one_wave_skips():
    source = """kernel void k(global uint *out) {
        if (get_local_id(0) < 64) barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = 1;
    }"""
    out = np.zeros(128, np.uint32)
    (finding,) = lab.launch(kernel(source), [out], global_size=128, local_size=128).findings
    assert (finding.kind, finding.wave, finding.instruction.name) == ("barrier", 1, "S_BARRIER")


def test_a_failed_run_leaves_the_arrays_alone():
    source = "kernel void k(volatile global uint *n) { while (n[0] != 1) n[0] += 2; }"
    values = np.zeros(1, np.uint32)
    with pytest.raises(lab.LabError, match="stopped after 1,000 steps"):
        lab.launch(kernel(source), [values], global_size=1, local_size=1, max_steps=1000)
    assert values[0] == 0


def test_bad_launches():
    scale = kernel(
        "kernel void k(global float *x, float by) { x[get_global_id(0)] *= by; }", stage="isel"
    )
    x = np.ones(64, np.float32)
    for arguments, sizes, message in [
        ([x], (64, 64), "takes 2 arguments"),
        ([x, np.float64(1e300)], (64, 64), "by is declared as float"),
        ([[1.0], 2.0], (64, 64), "is a pointer"),
        ([x, 2.0], (64, 0), "positive integers"),
        ([x, 2.0], (512, 512), "at most 256 work-items"),
        ([x, 2.0], (2**40, 64), "a launch has at most"),
    ]:
        with pytest.raises(lab.LabError, match=message):
            lab.launch(scale, arguments, global_size=sizes[0], local_size=sizes[1])


def test_a_strided_view_is_updated_in_place():
    scale = kernel("kernel void k(global float *x, float by) { x[get_global_id(0)] *= by; }")
    x = np.ones(8, np.float32)
    lab.launch(scale, [x[::2], 3.0], global_size=4, local_size=4)
    assert x.tolist() == [3, 1] * 4


def test_a_long_run_shows_progress_and_survives_an_interrupt(monkeypatch):
    seen = []

    class Bar:
        n = 0

        def __init__(self, total, **_):
            seen.append(f"of {total}")

        def update(self, waves):
            raise KeyboardInterrupt

        def close(self):
            seen.append("closed")

    steps, values = kernel(STEPS), np.arange(128, dtype=np.uint32)
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr("amdgpu_lab.sim.progress.PATIENCE", -1)
        patched.setattr("tqdm.auto.tqdm", Bar)
        lab.launch(steps, [values], global_size=128, local_size=64)
    assert (seen, values.tolist()) == (["of 2", "closed"], list(range(128)))
    lab.launch(steps, [values], global_size=128, local_size=64)
    assert values.tolist() == [steps_from(value) for value in range(128)]


def copied_from(pointer, count, triple="amdgcn-amd-amdhsa"):
    """The bytes behind one of the pointers that a kernel is given, in a grid of 70 by 6 by 1."""
    text = f"""target triple = "{triple}"
        @held = addrspace(3) global [5 x i32] poison
        define amdgpu_kernel void @k(ptr addrspace(1) %out) {{
          store i32 0, ptr addrspace(3) @held
          %p = call ptr addrspace(4) @llvm.amdgcn.{pointer}.ptr()
          %v = load <{count} x i8>, ptr addrspace(4) %p, align 1
          store <{count} x i8> %v, ptr addrspace(1) %out, align 1
          ret void }}"""
    out = np.zeros(count, np.uint8)
    lab.launch(lab.parse(text, mcpu="gfx900"), [out], global_size=(70, 6), local_size=(32, 2))
    return out.tobytes()


def test_the_dispatch_packet_is_laid_out_as_hsa_says():
    fields = struct.unpack("<6H5I", copied_from("dispatch", 32))
    assert fields[:9] == (2, 2, 32, 2, 1, 0, 70, 6, 1)
    assert fields[10] == 20  # The bytes of LDS.


def test_the_hidden_arguments_are_laid_out_as_amdgpu_usage_says():
    hidden = copied_from("implicitarg", 66)
    assert struct.unpack_from("<3I6H", hidden) == (2, 3, 1, 32, 2, 1, 6, 0, 0)
    assert struct.unpack_from("<3QH", hidden, 40) == (0, 0, 0, 2)


def test_with_no_runtime_the_sizes_come_before_the_arguments():
    header = copied_from("kernarg.segment", 36, "amdgcn--")
    assert struct.unpack("<9I", header) == (3, 3, 1, 70, 6, 1, 32, 2, 1)


def test_the_last_work_group_of_each_axis_may_be_smaller():
    text = """define amdgpu_kernel void @k(ptr addrspace(1) %out) {
        %x = call i32 @llvm.amdgcn.workitem.id.x()
        %y = call i32 @llvm.amdgcn.workitem.id.y()
        %gx = call i32 @llvm.amdgcn.workgroup.id.x()
        %gy = call i32 @llvm.amdgcn.workgroup.id.y()
        %p = getelementptr [4 x [3 x [32 x i32]]], ptr addrspace(1) %out,
            i32 %gy, i32 %y, i32 %gx, i32 %x
        %was = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
        ret void }"""
    out = np.zeros((8, 96), np.int32)
    lab.launch(lab.parse(text, mcpu="gfx900"), [out], global_size=(70, 7), local_size=(32, 4))
    assert (out[:7, :70].min(), out.sum()) == (1, 490)
