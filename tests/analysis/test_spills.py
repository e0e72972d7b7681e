"""Expected values are llc's own: the spill counts and scratch size in a kernel's metadata."""

import re

import pytest
from oracle import llc, needs_llc

import amdgpu_lab as lab
from amdgpu_lab.analysis.spills import spill_slots


def crowded(constraint, clobbered):
    """A kernel that holds a 64-bit value across code that overwrites every register of its file."""
    clobbers = ",".join(f"~{{{name}}}" for name in clobbered)
    return f"""
    define amdgpu_kernel void @k() "amdgpu-num-vgpr"="24" "amdgpu-no-flat-scratch-init" {{
      %value = call i64 asm sideeffect "; $0", "={constraint}"()
      call void asm sideeffect "", "{clobbers}"()
      call void asm sideeffect "; $0", "{constraint}"(i64 %value)
      ret void
    }}"""


VECTOR = crowded("v", [f"v{n}" for n in range(24)])
SCALAR = crowded("s", [*(f"s{n}" for n in range(102)), "vcc"])


def slots(ir, mcpu, *flags):
    return spill_slots(lab.parse(llc(ir, *flags, mcpu=mcpu, language="ir"), mcpu=mcpu)["k"])


@needs_llc
@pytest.mark.parametrize("mcpu", ["gfx900", "gfx1100"])
def test_a_vector_spill_at_each_stage(mcpu):
    (early,) = slots(VECTOR, mcpu, "-stop-after=greedy,2")
    assert (early.size, early.file, early.place) == (8, "vgpr", "not placed yet")
    assert (len(early.stores), len(early.reloads)) == (1, 1)
    (framed,) = slots(VECTOR, mcpu, "-stop-after=prologepilog")
    assert (framed.size, framed.place, framed.holds) == (8, "scratch offset 0", ["$vgpr0_vgpr1"])
    assembly = llc(VECTOR, mcpu=mcpu, language="ir")
    final = spill_slots(lab.parse(assembly)["k"])
    assert sum(slot.size for slot in final) == 4 * int(
        re.search(r"vgpr_spill_count: (\d+)", assembly)[1]
    )
    assert final[0].offset == 0


@needs_llc
def test_a_scalar_spill_at_each_stage():
    (early,) = slots(SCALAR, "gfx900", "-stop-after=greedy,0")
    assert (early.size, early.file, early.place) == (8, "sgpr", "not placed yet")
    (lowered,) = slots(SCALAR, "gfx900", "-stop-after=prologepilog")
    assert (lowered.size, lowered.place) == (8, "$vgpr0 lanes 0-1")
    assert (len(lowered.stores), len(lowered.reloads)) == (2, 2)
    assert [slot.place for slot in slots(SCALAR, "gfx900")] == ["$vgpr0 lane 0", "$vgpr0 lane 1"]


def test_assembly_far_offsets_agprs_and_lane_moves_that_are_no_spills():
    function = lab.parse("""
        s_add_i32 s4, s32, 0x40100
        buffer_store_dword v1, off, s[0:3], s4 offset:4 ; 4-byte Folded Spill
        buffer_store_dword v1, off, s[0:3], s32 offset:8
        v_accvgpr_write_b32 a3, v2 ; Reload Reuse
        v_accvgpr_read_b32 v5, a3 ; Reload Reuse
        v_readlane_b32 s5, v1, 63
    """, mcpu="gfx908")[0]  # fmt: skip
    found = [(slot.place, slot.holds) for slot in spill_slots(function)]
    assert found == [(f"scratch $sgpr32 + {0x40100 // 64 + 4}", ["$vgpr1"]), ("$agpr3", ["$vgpr2"])]
