"""Each limit of a launch, at the last value that is taken and the first that is not."""

import numpy as np
import pytest
from snippets import ONE_POINTER, declared_kernel, in_waves, run

import amdgpu_lab as lab
from amdgpu_lab.errors import TrapError
from amdgpu_lab.sim.memory.descriptors import encode_descriptor
from amdgpu_lab.sim.memory.formats import Format
from amdgpu_lab.sim.runtime.grid import Grid
from amdgpu_lab.target import subtarget

ONE_WAVE = {"grid": 1, "block": 64}


def in_ir(attributes):
    return lab.parse(f"define amdgpu_kernel void @k() {attributes} {{ ret void }}", mcpu="gfx900")


@pytest.mark.parametrize(
    ("kernel", "taken", "refused", "words"),
    [
        (in_ir(""), {"grid": 1, "block": 1024}, {"block": 1025}, "at most 1024 work-items"),
        (in_ir(""), {"grid": 1, "block": 1}, {"block": 0}, "positive integers"),
        (in_ir(""), {"grid": (1, 1, 2), "block": 1}, {"grid": (1, 1, 1, 2)}, "1 to 3"),
        (in_ir('"amdgpu-flat-work-group-size"="1,70"'), {"grid": 1, "block": (35, 2)},
         {"block": 71}, "at most 70 work-items"),
        (in_ir('"uniform-work-group-size"="true"'), {"global_size": 128, "local_size": 64},
         {"global_size": 129}, "needs full work-groups"),
        (in_ir(""), {**ONE_WAVE, "lds": 0}, {"lds": -1}, "cannot be negative"),
        (declared_kernel("", group_segment_fixed_size=36), {**ONE_WAVE, "lds": 65500},
         {"lds": 65501}, "needs 65,537 bytes of LDS, more than the 65,536 of gfx900"),
        (in_ir(""), {"grid": 2, "block": 65, "trace": 3}, {"trace": 4}, "the waves are 0 to 3"),
        (in_ir(""), {**ONE_WAVE, "max_steps": 1}, {"max_steps": 0}, "at least 1"),
    ],
)  # fmt: skip
def test_a_limit(kernel, taken, refused, words):
    assert lab.launch(kernel, [], **taken).findings == []
    with pytest.raises(lab.LabError, match=words):
        lab.launch(kernel, [], **taken | refused)


def test_the_largest_grid():
    assert Grid.of((1 << 14, 1 << 14), (32, 32)).groups == (512, 512, 1)
    with pytest.raises(lab.LabError, match="at most 268,435,456 work-items"):
        Grid.of((1 << 28) + 1, 64)


@pytest.mark.parametrize(
    ("size", "is_dynamic", "fits"), [(12, 0, True), (8, 0, False), (8, 1, True)]
)
def test_scratch_is_as_large_as_the_descriptor_says(size, is_dynamic, fits):
    fields = {"private_segment_fixed_size": size, "uses_dynamic_stack": is_dynamic}
    kernel = declared_kernel("scratch_store_b32 off, v0, off offset:8", "gfx1100", **fields)
    assert (lab.launch(kernel, [], **ONE_WAVE).findings == []) == fits


def test_a_launch_counts_its_instructions_and_its_active_lanes():
    code = """v_mov_b32 v1, 0
        s_lshl_b32 s3, s0, 3
        s_bfm_b64 exec, s3, 0
        v_mov_b32 v1, 1
        ds_write_b32 v1, v1 offset:3"""
    kernel = declared_kernel(code, group_segment_fixed_size=8)
    result = lab.launch(kernel, [], grid=3, block=64)
    assert result.utilisation == (3 * 64 + 2 * (0 + 8 + 16)) / (9 * 64)
    assert repr(result).splitlines() == [
        "k: 3 waves ran 18 instructions, with 42% of lanes active",
        "  6 VALU, 6 SALU, 3 LDS, 3 branch",
    ]
    assert lab.launch(declared_kernel(""), [], **ONE_WAVE).utilisation == 1


def test_a_trap_says_where_it_happened():
    code = """v_readfirstlane_b32 s1, v0
        s_lshl_b32 s0, s0, 8
        s_or_b32 s0, s0, s1
        s_cmp_eq_u32 s0, 0x240
        s_cbranch_scc0 done
        s_mov_b64 exec, 6
        s_trap 2
        done:"""
    with pytest.raises(TrapError) as caught:
        lab.launch(declared_kernel(code), [], grid=4, block=192)
    assert (caught.value.wave, caught.value.lanes) == (7, (1, 2))
    assert caught.value.where == "work-group 2, wave 1, lanes 1-2"


@pytest.mark.parametrize(("length", "rest"), [(28, ""), (29, "... and 1 more lines")])
def test_a_long_loop_is_shown_in_part(length, rest):
    with pytest.raises(lab.LabError) as caught:
        run("again:\n" + "s_nop 0\n" * length + "s_branch again", max_steps=100)
    first, *lines = caught.value.cause.splitlines()
    assert first.endswith("stopped after 100 steps, going round this loop:")
    assert [line.partition("| ")[2] for line in lines[30:]] == [rest] * bool(rest)
    assert len(lines) >= 30


@pytest.mark.parametrize(
    ("shape", "dtype", "channels", "kind"),
    [
        (4, "i2", (16,), "sint"),
        ((4, 4), "u1", (8, 8, 8, 8), "uint"),
        ((4, 3), "f4", (32, 32, 32), "float"),
        ((4, 3), "f2", (32,), "uint"),  # No format has three narrow channels, five, or wide ones.
        ((4, 5), "i4", (32,), "uint"),
        (4, "f8", (32,), "uint"),
    ],
)
def test_a_descriptor_has_the_format_of_its_array(shape, dtype, channels, kind):
    array, target = np.zeros(shape, dtype), subtarget("gfx900")
    format, buffer = Format(channels, kind), lab.buffer(array)
    assert buffer.descriptor.dwords(64, target) == encode_descriptor(
        target, 64, array.nbytes, 0, format
    )
    indexed = encode_descriptor(target, 64, 4, array.nbytes // 4, format)
    assert buffer.indexed_descriptor.dwords(64, target) == indexed


def test_two_views_of_one_array_are_one_buffer_unless_they_differ():
    array = np.zeros(4, np.int32)
    given = {"s[0:1]": lab.buffer(array, "whole"), "s[2:3]": lab.buffer(array[:])}
    trace = run("s_cmp_eq_u64 s[0:1], s[2:3]", given)
    assert trace["$scc"] == 1
    assert repr(given["s[0:1]"]) == "<buffer whole of 4 int32>"
    with pytest.raises(lab.LabError, match="overlaps whole"):
        run("s_cmp_eq_u64 s[0:1], s[2:3]", given | {"s[2:3]": lab.buffer(array[1:])})


def test_a_work_group_that_spins_holds_up_only_its_own_barrier():
    """Wave 0 of group 0 waits for a flag that group 1 sets after a barrier."""
    code = """s_load_dwordx2 s[4:5], s[0:1], 0
        v_readfirstlane_b32 s6, v0
        v_mov_b32 v1, 0
        v_mov_b32 v3, s2
        s_or_b32 s6, s6, s2
        s_waitcnt 0
        s_cbranch_scc1 meet
        spin: global_load_dword v2, v1, s[4:5] glc
        s_waitcnt 0
        v_cmp_eq_u32 vcc, 0, v2
        s_cbranch_vccnz spin
        ds_write_b32 v1, v2
        s_waitcnt 0
        meet: s_barrier
        s_cmp_eq_u32 s2, 0
        s_cbranch_scc1 report
        global_atomic_swap v1, v3, s[4:5]
        s_endpgm
        report: ds_read_b32 v2, v1
        s_waitcnt 0
        global_atomic_add v1, v2, s[4:5] offset:4"""
    fields = ONE_POINTER | {"group_segment_fixed_size": 4}
    data = np.zeros(2, np.uint32)
    assert lab.launch(declared_kernel(code, **fields), [data], grid=2, block=128).findings == []
    assert data.tolist() == [1, 128]


def test_an_argument_that_points_to_lds_takes_a_size_from_zero_up():
    text = "define amdgpu_kernel void @k(ptr addrspace(3) %p) { ret void }"
    kernel = lab.parse(text, mcpu="gfx900")
    assert lab.launch(kernel, [0], **ONE_WAVE).findings == []
    for size in -1, True, 1.0:
        with pytest.raises(lab.LabError, match="points to LDS"):
            lab.launch(kernel, [size], **ONE_WAVE)


@pytest.mark.parametrize(("mcpu", "size"), [("gfx900", 64), ("gfx1030", 32)])
def test_exec_is_a_mask_of_the_wave_size_or_a_bool_for_each_lane(mcpu, size):
    function = lab.parse("s_nop 0", mcpu=mcpu)
    top, third = 1 << size - 1, np.arange(size) == 2
    for given, expected in ((-top, top), (2 * top - 1, 2 * top - 1), (third, 4)):
        assert lab.simulate(function, exec=given).exec_before[0] == expected
    for given in (-top - 1, 2 * top, third[1:], third.astype(int)):
        with pytest.raises(lab.LabError, match=f"at most {size} bits"):
            lab.simulate(function, exec=given)
    name = "s[0:1]" if size == 64 else "s0"
    assert lab.simulate(function, {name: third})[name] == 4


def test_a_block_with_fewer_axes_than_its_grid_is_one_deep_in_the_others():
    assert lab.launch(in_ir(""), grid=(2, 3), block=64).waves == 6


@pytest.mark.parametrize(
    "sizes", [{"grid": 1}, {"block": 1}, {"grid": 1, "global_size": 1, "block": 1}]
)
def test_each_size_is_given_once(sizes):
    with pytest.raises(lab.LabError, match="or else grid and block"):
        lab.launch(in_ir(""), **sizes)


def test_the_one_kernel_of_a_module_is_launched_and_a_lone_function_simulated():
    text = """define amdgpu_kernel void @k() { ret void }
        define i32 @f(i32 %x, ptr addrspace(1) %p) {
          %n = load i32, ptr addrspace(1) %p
          %r = add i32 %x, %n
          ret i32 %r
        }"""
    module, table = lab.parse(text, mcpu="gfx900"), lab.buffer([5, 6])
    assert lab.launch(module, **ONE_WAVE).kernel.name == "k"
    assert lab.simulate(module["f"], {"%x": 1, "%p": table}).result[0] == 6
    assert lab.simulate(module["f"], {"%p": table}).undefined_lanes("%r") == 2**64 - 1
    with pytest.raises(lab.LabError, match="%n is not an argument"):
        lab.simulate(module["f"], {"%n": 1})
    with pytest.raises(lab.LabError):
        lab.simulate(module)


def test_a_fault_that_every_wave_has_is_one_finding_with_a_count():
    code = "s_mov_b32 s9, 2\nagain:\nds_write_b32 v0, v0 offset:4096\ns_sub_u32 s9, s9, 1\n"
    kernel = declared_kernel(code + "s_cbranch_scc0 again")
    (finding,) = lab.launch(kernel, **ONE_WAVE).findings
    assert finding.count == 3


@pytest.mark.parametrize(("mcpu", "is_found"), [("gfx803", True), ("gfx1010", False)])
def test_vcc_must_be_reserved_only_before_gfx10(mcpu, is_found):
    kernel = declared_kernel(
        "s_mov_b32 vcc_lo, 0", mcpu, reserve_vcc=0, reserve_flat_scratch=0, reserve_xnack_mask=0
    )
    assert bool(lab.launch(kernel, **ONE_WAVE).findings) == is_found


def test_gfx12_has_the_wave_within_its_group_in_ttmp8():
    (got,), _ = in_waves("v_mov_b32 v1, ttmp8", {1: np.zeros((3, 32))}, [1], "gfx1200")
    assert (got[:, 0] >> 25 & 31).tolist() == [0, 1, 2]


def test_the_arguments_and_the_queue_cannot_be_written():
    for field in ("kernarg_segment_ptr", "queue_ptr", "dispatch_ptr"):
        code = "v_mov_b32 v1, 0\nglobal_store_dword v1, v1, s[0:1]"
        kernel = declared_kernel(code, **{f"user_sgpr_{field}": 1})
        assert lab.launch(kernel, **ONE_WAVE).findings


def test_a_list_of_numbers_from_zero_up_is_unsigned_if_it_must_be():
    assert lab.buffer([0, 1 << 31]).array.dtype == np.uint32
