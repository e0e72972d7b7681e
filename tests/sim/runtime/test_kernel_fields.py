"""What a kernel's descriptor and metadata say is honoured or refused by name."""

import re
import subprocess

import numpy as np
import pytest
from oracle import llc, needs_llc

import amdgpu_lab as lab
from amdgpu_lab.sim.runtime import kernel_fields


def kernel(code="s_nop 0", mcpu="gfx900", metadata="", **fields):
    directives = "".join(f".amdhsa_{name} {value}\n" for name, value in fields.items())
    text = f"k:\n{code}\ns_endpgm\n.amdhsa_kernel k\n{directives}.end_amdhsa_kernel\n"
    if metadata:
        text += (
            f".amdgpu_metadata\namdhsa.kernels: [{{.name: k, {metadata}}}]\n.end_amdgpu_metadata"
        )
    return lab.parse(text, mcpu=mcpu)["k"]


@pytest.mark.parametrize(
    ("mcpu", "fits", "beyond", "fields", "cause"),
    [
        ("gfx900", "v_mov_b32 v7, 0", "v_mov_b32 v8, 0", {"next_free_vgpr": 8},
         "v8 is not the wave's: the kernel's descriptor asks for 8 VGPRs (next_free_vgpr)"),
        ("gfx900", "s_mov_b64 s[6:7], 0", "s_mov_b64 s[8:9], 0", {"next_free_sgpr": 9}, "9 SGPRs"),
        ("gfx1100", "v_mov_b16 v7.h, 0", "v_mov_b16 v8.l, 0", {"next_free_vgpr": 8}, "8 VGPRs"),
        ("gfx908", "v_accvgpr_write_b32 a3, 0", "v_accvgpr_write_b32 a4, 0", {"next_free_vgpr": 4},
         "4 AGPRs"),
        ("gfx90a", "v_mov_b32 v3, 0", "v_mov_b32 v4, 0", {"next_free_vgpr": 9, "accum_offset": 4},
         "4 VGPRs (accum_offset)"),
        ("gfx90a", "v_accvgpr_write_b32 a4, 0", "v_accvgpr_write_b32 a5, 0",
         {"next_free_vgpr": 9, "accum_offset": 4}, "5 AGPRs"),
        ("gfx803", "s_mov_b32 s0, 0", "v_cmp_eq_u32 vcc, 0, v0",
         {"next_free_sgpr": 1, "reserve_vcc": 0, "reserve_flat_scratch": 0}, "reserve_vcc 0"),
        ("gfx803", "s_mov_b64 vcc, 0", "s_mov_b32 flat_scratch_lo, 0",
         {"next_free_sgpr": 1, "reserve_flat_scratch": 0}, "reserve_flat_scratch 0"),
        ("gfx1030", "s_mov_b32 s90, 0", "v_mov_b32 v1, 0",
         {"next_free_sgpr": 1, "next_free_vgpr": 1}, "1 VGPRs"),
    ],
)  # fmt: skip
def test_a_register_that_the_descriptor_does_not_ask_for(mcpu, fits, beyond, fields, cause):
    (finding,) = lab.simulate(kernel(f"{fits}\n{beyond}", mcpu, **fields)).findings
    assert (finding.kind, finding.line) == ("undeclared-register", 3)
    assert cause in finding.cause


HIDDEN = "{.value_kind: by_value, .offset: 0, .size: 4}, {.value_kind: hidden_remainder_y, .size: 2"


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"exception_fp_ieee_div_zero": 1}, "exception_fp_ieee_div_zero 1"),
        ({"shared_vgpr_count": 2}, "shared_vgpr_count"),
        ({"from_a_later_llvm": 1}, "from_a_later_llvm"),
        ({"wavefront_size32": 1}, "wavefront_size32 1"),
        ({"private_segment_fixed_size": 4, "enable_private_segment": 0}, "enable_private_segment"),
        ({"metadata": ".cluster_dims: [2, 1, 1]"}, "cluster_dims"),
        ({"metadata": ".wavefront_size: 32"}, "wavefront_size 32"),
        ({"metadata": ".args: [{.value_kind: image, .offset: 0, .size: 8}]"}, "kind image"),
        ({"metadata": f".args: [{HIDDEN}, .offset: 26}}]"}, "hidden_remainder_y at offset 26"),
    ],
)
def test_a_field_that_a_run_would_not_honour_is_refused(fields, named):
    with pytest.raises(lab.LabError, match=named):
        lab.simulate(kernel(**fields))


def test_a_field_that_is_zero_or_in_its_place_is_fine():
    function = kernel(metadata=f".args: [{HIDDEN}, .offset: 28}}]", exception_int_div_zero=0)
    assert len(lab.simulate(function)) == 2


def test_an_sdwa_compare_on_gfx8_writes_vcc():
    code = "v_cmp_eq_u32 vcc, v1, v0 src0_sel:WORD_1 src1_sel:DWORD"
    function = kernel(code, "gfx803", next_free_sgpr=0)
    trace = lab.simulate(function, {"v0": np.arange(64), "v1": 3 << 16})
    assert (trace["vcc"], trace.findings) == (8, [])


def test_a_promised_number_of_work_groups():
    function = kernel(metadata=".max_num_workgroups_y: 2")
    assert lab.launch(function, global_size=(192, 2), local_size=(64, 1)).waves == 6
    with pytest.raises(lab.LabError, match="at most 2 work-groups along y"):
        lab.launch(function, global_size=(64, 3), local_size=(64, 1))


def test_the_registers_that_the_hardware_fills_in():
    """LLVM's AMDGPUUsage, Initial Kernel Execution State."""
    on = ["user_sgpr_dispatch_id", "user_sgpr_private_segment_size", "system_sgpr_workgroup_id_z"]
    on += ["system_sgpr_workgroup_info", "system_sgpr_private_segment_wavefront_offset"]
    row = "{.value_kind: dynamic_shared_pointer, .offset: 8, .size: 4, .pointee_align: 64}"
    function = kernel(
        mcpu="gfx90a", metadata=f".args: [{{.value_kind: by_value, .offset: 4, .size: 4}}, {row}]",
        **dict.fromkeys(on, 1), user_sgpr_kernarg_preload_length=2, private_segment_fixed_size=24,
        user_sgpr_kernarg_preload_offset=1, system_vgpr_workitem_id=1, group_segment_fixed_size=4,
    )  # fmt: skip
    shape = {"global_size": (64, 4, 3), "local_size": (32, 4, 1)}
    for wave, info in ((10, 1 << 31 | 2), (11, 2)):
        trace = lab.launch(function, [np.uint32(77), 16], trace=wave, **shape).trace
        assert [trace[f"s{n}"] for n in range(9)] == [0, 0, 24, 77, 64, 1, 2, info, 0]
    assert trace["v0"][33] == 3 << 10 | 1


IR = """
@tile = addrspace(3) global [{words} x i32] undef
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) #0 {{
  call void asm sideeffect "", "~{{{register}}}"()
  %x = call i32 @llvm.amdgcn.workgroup.id.x()
  store volatile i32 %n, ptr addrspace(3) @tile
  %back = load volatile i32, ptr addrspace(3) @tile
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 %back, ptr addrspace(1) %place
  ret void
}}
declare i32 @llvm.amdgcn.workgroup.id.x()
attributes #0 = {{ "amdgpu-flat-work-group-size"="1,{size}" }}
"""


def ir(words=1, register="v1", size=256):
    return IR.format(words=words, register=register, size=size)


@needs_llc
@pytest.mark.parametrize(
    ("mcpu", "flags", "options"),
    [
        ("gfx900", [], {"register": "s90"}),
        ("gfx803", ["-mtriple=amdgcn-mesa-mesa3d"], {"register": "v70"}),
        ("gfx942", [], {"register": "a130"}),
        ("gfx1030", ["-mattr=+cumode"], {"size": 64}),
        ("gfx1100", ["-mattr=+cumode"], {"words": 5000}),
        ("gfx1200", [], {"register": "v150"}),
        ("gfx1250", [], {"register": "v150"}),
    ],
)
def test_llcs_kernels_run_and_have_llcs_occupancy(mcpu, flags, options):
    listing = llc(ir(**options), *flags, mcpu=mcpu, language="ir")
    function, out = lab.parse(listing, mcpu=mcpu)["k"], np.zeros(3, np.uint32)
    assert lab.occupancy(function).waves == int(re.search(r"; Occupancy: (\d+)", listing)[1])
    assert not lab.launch(function, [out, np.uint32(9)], global_size=96, local_size=32).findings
    assert out.tolist() == [9, 9, 9]
    unlisted = function.info["descriptor"].keys() - kernel_fields.HONOURED
    unlisted -= kernel_fields.WITHOUT_EFFECT
    assert not any(function.info["descriptor"][name] for name in unlisted)


@pytest.mark.needs("llc-15")
def test_a_kernel_of_code_object_version_2():
    flags = "-opaque-pointers -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -amdhsa-code-object-version=2"
    command = ["llc-15", *flags.split()]
    listing = subprocess.run(command, input=ir(), capture_output=True, text=True).stdout
    function, out = lab.parse(listing, mcpu="gfx900")["k"], np.zeros(2, np.uint32)
    assert not lab.launch(function, [out, np.int32(9)], global_size=128, local_size=64).findings
    assert out.tolist() == [9, 9]
    with pytest.raises(lab.LabError, match="at most 256"):
        lab.launch(function, [out, 9], global_size=512, local_size=512)


def test_the_older_descriptor_sets_the_mode_and_refuses_by_name():
    def old(*fields):
        lines = "\n".join(fields)
        code = "s_getreg_b32 s0, hwreg(HW_REG_MODE)\nv_mov_b32 v7, 0\nv_mov_b32 v8, 0\ns_endpgm"
        text = f"k:\n.amd_kernel_code_t\n{lines}\n.end_amd_kernel_code_t\n{code}"
        return lab.simulate(lab.parse(text, mcpu="gfx900")["k"])

    trace = old(
        "float_mode = 0xc0 ; a comment", "enable_ieee_mode = 1", "compute_pgm_rsrc1_vgprs = 1"
    )
    assert trace["s0"] == 0x2C0
    assert [finding.cause[:2] for finding in trace.findings] == ["v8"]
    for field in ("enable_sgpr_grid_workgroup_count_x = 1", "wavefront_size = 5", "float_mode"):
        with pytest.raises(lab.LabError, match=field.split()[0].removeprefix("enable_sgpr")):
            old(field)


@pytest.mark.parametrize(
    ("mcpu", "lds", "llcs", "hardware"),
    [
        ("gfx600", 3600, 3, 2),  # 9 groups of one wave, or 8 of 3,840 bytes.
        ("gfx900", 3100, 6, 5),  # 21, or 18 of 3,584.
        ("gfx900", 3072, 6, 6),
        ("gfx950", 7700, 6, 5),  # 21, or 18 of 8,960.
        ("gfx1030", 7200, 9, 8),  # 18 groups of two waves, or 16 of 8,192.
    ],
)
def test_the_hardware_rounds_lds_up(mcpu, lds, llcs, hardware):
    metadata = ".reqd_workgroup_size: [32, 2, 1]"
    card = lab.occupancy(kernel(mcpu=mcpu, metadata=metadata, group_segment_fixed_size=lds))
    assert (card.waves, card.hardware_waves) == (llcs, hardware)
    assert ("the hardware rounds" in repr(card)) == (llcs != hardware)
    assert ("hands out LDS in blocks" in card._repr_html_()) == (llcs != hardware)


def test_the_verifier_takes_assembly_for_any_opcode_that_it_may_stand_for():
    lab.verify(
        lab.parse("v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[8:15], v[16:23]", mcpu="gfx1100")
    )
    lab.verify(lab.parse("s_mov_b32 s36, f@abs32@lo\ns_setpc_b64 s[36:37]", mcpu="gfx1030"))
