"""Each pass of the -O0 back end alone, on small inputs, against llc."""

import numpy as np
import pytest
from oracle import assert_same_as_llc, llc, mir_file, needs_llc

import amdgpu_lab as lab
from amdgpu_lab.errors import PassError

CALLED = """
machineFunctionInfo:
  scratchRSrcReg: '$sgpr0_sgpr1_sgpr2_sgpr3'
  frameOffsetReg: '$sgpr33'
  stackPtrOffsetReg: '$sgpr32'
  sgprForEXECCopy: '$sgpr100_sgpr101'
  hasSpilledSGPRs: true
  hasSpilledVGPRs: true
"""
FAR_SLOTS = """
  - { id: 0, size: 5000, alignment: 4 }
  - { id: 1, size: 12, alignment: 4, type: spill-slot }
"""
VECTOR_SLOT = "\n  - { id: 0, size: 8, alignment: 4, type: spill-slot }\n"
SCALAR_SLOT = "\n  - { id: 0, size: 8, alignment: 4, type: spill-slot, stack-id: sgpr-spill }\n"


def function(body, slots=" []"):
    return mir_file(body, header=f"tracksRegLiveness: true\nstack:{slots}{CALLED}")


ACROSS_BLOCKS = """
bb.0:
  liveins: $vgpr0, $sgpr4
  %0:vgpr_32 = COPY $vgpr0
  %1:sreg_32 = COPY $sgpr4
  undef %2.sub0:vreg_64 = COPY %0
  %2.sub1:vreg_64 = V_MOV_B32_e32 %1, implicit $exec
bb.1:
  %0:vgpr_32 = V_ADD_U32_e32 %1, %0, implicit $exec
  S_CBRANCH_SCC1 %bb.1, implicit undef $scc
bb.2:
  $vgpr0 = COPY %2.sub1
  SI_RETURN implicit $vgpr0, implicit %0
"""
SCALAR_SPILL = """
bb.0:
  liveins: $sgpr4_sgpr5
  SI_SPILL_S64_SAVE killed $sgpr4_sgpr5, %stack.0, implicit $exec, implicit $sgpr32
  $sgpr36_sgpr37 = SI_SPILL_S64_RESTORE %stack.0, implicit $exec, implicit $sgpr32
  SI_RETURN
"""
FAR_SPILL = """
bb.0:
  liveins: $vgpr0_vgpr1_vgpr2, $vgpr3
  SI_SPILL_V96_SAVE killed $vgpr0_vgpr1_vgpr2, %stack.1, $sgpr32, 0, implicit $exec :: (store (s96) into %stack.1, align 4, addrspace 5)
  $vgpr40 = V_MOV_B32_e32 %stack.1, implicit $exec
  $vgpr4 = V_ADD_U32_e32 %stack.1, $vgpr3, implicit $exec
  $sgpr5 = S_ADD_I32 8, %stack.0, implicit-def dead $scc
  $sgpr6 = S_MOV_B32 %stack.1
  $vgpr0_vgpr1_vgpr2 = SI_SPILL_V96_RESTORE %stack.1, $sgpr32, 0, implicit $exec :: (load (s96) from %stack.1, align 4, addrspace 5)
  SI_RETURN implicit $vgpr0, implicit $vgpr4, implicit $sgpr5, implicit $sgpr6
"""  # noqa: E501
VECTOR_SPILL = """
bb.0:
  liveins: $vgpr0_vgpr1
  SI_SPILL_V64_SAVE killed $vgpr0_vgpr1, %stack.0, $sgpr32, 0, implicit $exec :: (store (s64) into %stack.0, align 4, addrspace 5)
  $vgpr2_vgpr3 = SI_SPILL_V64_RESTORE %stack.0, $sgpr32, 0, implicit $exec :: (load (s64) from %stack.0, align 4, addrspace 5)
  SI_RETURN implicit $vgpr2_vgpr3
"""  # noqa: E501
COPIES = """
bb.0:
  liveins: $vgpr0_vgpr1_vgpr2_vgpr3, $sgpr4_sgpr5_sgpr6_sgpr7
  $vgpr2_vgpr3_vgpr4_vgpr5 = COPY killed $vgpr0_vgpr1_vgpr2_vgpr3, implicit $exec
  $sgpr8_sgpr9_sgpr10_sgpr11 = COPY killed $sgpr4_sgpr5_sgpr6_sgpr7
  $vgpr6_vgpr7 = V_MOV_B64_PSEUDO 81985529216486895, implicit $exec
  $vgpr6 = COPY $vgpr6
  SI_RETURN
"""
LOADS_IN_A_LOOP = """
bb.0:
  liveins: $vgpr0_vgpr1, $sgpr4_sgpr5
  $vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec
  $vgpr3 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 4, 0, implicit $exec
  $sgpr6 = S_LOAD_DWORD_IMM $sgpr4_sgpr5, 0, 0
bb.1:
  liveins: $vgpr0_vgpr1, $vgpr2, $vgpr3, $sgpr6
  $vgpr4 = V_ADD_U32_e32 $sgpr6, $vgpr2, implicit $exec
  $vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 8, 0, implicit $exec
  GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr3, 0, 0, implicit $exec
  S_CBRANCH_SCC1 %bb.1, implicit undef $scc
bb.2:
  S_SETPC_B64_return undef $sgpr30_sgpr31
"""
ORDERED = """
bb.0:
  liveins: $vgpr0_vgpr1
  $vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec :: (load syncscope("agent") seq_cst (s32), addrspace 1)
  $vgpr3 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec :: (volatile load (s32), addrspace 1)
  GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr2, 0, 0, implicit $exec :: (store syncscope("workgroup") release (s32), addrspace 1)
  GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr2, 0, 0, implicit $exec :: (non-temporal store (s32), addrspace 1)
  ATOMIC_FENCE 6, 1
  S_ENDPGM 0
"""  # noqa: E501
HAZARDS = """
bb.0:
  liveins: $vgpr0_vgpr1_vgpr2_vgpr3, $sgpr0_sgpr1_sgpr2_sgpr3
  $sgpr4 = V_READFIRSTLANE_B32 $vgpr0, implicit $exec
bb.1:
  liveins: $vgpr0_vgpr1_vgpr2_vgpr3, $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr4
  $vgpr4 = BUFFER_LOAD_DWORD_OFFSET $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr4, 0, 0, 0, implicit $exec
  GLOBAL_STORE_DWORDX4 $vgpr0_vgpr1, $vgpr0_vgpr1_vgpr2_vgpr3, 0, 0, implicit $exec
  $vgpr2 = V_MOV_B32_e32 0, implicit $exec
  $m0 = S_MOV_B32 0
  S_SENDMSG 1, implicit $exec, implicit $m0
  S_ENDPGM 0
"""
CASES = [
    ("regallocfast", function(ACROSS_BLOCKS), "gfx900 gfx90a"),
    ("si-lower-sgpr-spills", function(SCALAR_SPILL, SCALAR_SLOT), "gfx900 gfx1030"),
    ("prologepilog", function(SCALAR_SPILL, SCALAR_SLOT), "gfx900"),
    ("prologepilog", function(FAR_SPILL, FAR_SLOTS), "gfx803 gfx900 gfx1100"),
    ("prologepilog", function(VECTOR_SPILL, VECTOR_SLOT), "gfx908 gfx942"),
    ("postrapseudos", function(COPIES), "gfx900 gfx90a gfx942"),
    ("si-post-ra-bundler", function(LOADS_IN_A_LOOP), "gfx900"),
    ("si-insert-waitcnts", function(LOADS_IN_A_LOOP), "gfx900 gfx1030 gfx1100 gfx1200"),
    ("si-memory-legalizer", function(ORDERED), "gfx900"),
    ("post-RA-hazard-rec", function(HAZARDS), "gfx900"),
]


@needs_llc
@pytest.mark.parametrize(
    ("name", "text", "mcpu"),
    [
        pytest.param(name, text, mcpu, id=f"{name}-{mcpu}")
        for name, text, processors in CASES
        for mcpu in processors.split()
    ],
)
def test_a_pass_changes_the_code_as_llc_does_and_says_why(name, text, mcpu):
    result = assert_same_as_llc(text, name, mcpu)
    assert result.changed
    assert "unexplained" not in [decision.rule for decision in result.decisions]


def test_a_scalar_add_keeps_the_frame_base_when_no_sgpr_is_free():
    """llc 22 drops the base here, so the expected value comes from the frame's layout."""
    live = [*(f"$sgpr{number}" for number in range(4, 30)), "$vcc"]
    live += [f"$sgpr{number}" for number in range(40, 100)]
    body = f"""
    bb.0:
      liveins: {", ".join(live)}
      $sgpr7 = S_ADD_I32 $sgpr7, %stack.1, implicit-def dead $scc
      SI_RETURN {", ".join(f"implicit {name}" for name in live)}
    """
    after = lab.run_pass(
        lab.parse(function(body, FAR_SLOTS), mcpu="gfx900")[0], "prologepilog"
    ).after
    trace = lab.simulate(after, {"$sgpr7": 3, "$sgpr32": 64 * 48})
    assert trace["$sgpr7"] == 3 + 48 + after.frame.slots[1].offset
    assert trace["$sgpr32"] == 64 * 48


def test_an_overlapping_copy_reads_each_part_before_it_is_overwritten():
    after = lab.run_pass(lab.parse(function(COPIES), mcpu="gfx900")[0], "postrapseudos").after
    trace = lab.simulate(after, {f"v{n}": 10 + n for n in range(4)})
    assert np.array_equal(trace["v[2:5]"][0], [10, 11, 12, 13])


@pytest.mark.parametrize(
    ("name", "body", "mcpu", "words"),
    [
        ("postrapseudos", "bb.0:\n  $sgpr0 = COPY $vgpr0", "gfx900", "a value per lane"),
        ("si-memory-legalizer", ORDERED, "gfx1100", "gfx1100"),
        ("post-RA-hazard-rec", HAZARDS, "gfx1250", "gfx1250"),
        ("si-insert-waitcnts", LOADS_IN_A_LOOP, "gfx1250", "gfx1250"),
    ],
)
def test_what_is_not_covered_is_refused_by_name(name, body, mcpu, words):
    with pytest.raises(PassError, match=words):
        lab.run_pass(lab.parse(mir_file(body), mcpu=mcpu)[0], name)


@pytest.mark.parametrize("amount", [7, 15])
def test_a_shift_by_the_last_vgpr_of_a_block_is_refused_on_gfx90a(amount):
    function = lab.parse(f"v_lshlrev_b64 v[0:1], v{amount}, v[2:3]", mcpu="gfx90a")[0]
    with pytest.raises(PassError, match="V_LSHLREV_B64"):
        lab.run_pass(function, "post-RA-hazard-rec")


@needs_llc
@pytest.mark.parametrize("spaces", ["!1", "!2", "!{!1, !2}"])
def test_a_fence_waits_only_for_the_address_spaces_that_it_names(spaces):
    source = f"""define void @f() {{
          fence syncscope("agent") seq_cst, !mmra {spaces}
          ret void }}
        !1 = !{{!"amdgpu-synchronize-as", !"local"}}
        !2 = !{{!"amdgpu-synchronize-as", !"global"}}"""
    # llc cannot read the `mmra` that it prints, so both sides come from the IR.
    before, after = (
        lab.parse(llc(source, "-O0", f"-stop-{when}=si-memory-legalizer", language="ir"))[0]
        for when in ("before", "after")
    )
    ours = lab.run_pass(before, "si-memory-legalizer").after
    assert list(map(str, ours.instructions())) == list(map(str, after.instructions()))
