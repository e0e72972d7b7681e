import pytest
from oracle import bodies, llc, mir_file, needs_llc

import amdgpu_lab as lab

PRODUCT = "V_MFMA_F32_4X4X1F32_vgprcd_e64 %0, %0, {}, 0, 0, 0, implicit $mode, implicit $exec"
CHAIN = f"""
    bb.0:
      S_NOP 0, implicit-def %0:vgpr_32
      S_NOP 0, implicit-def %9:vreg_128_align2
      %1:vreg_128_align2 = {PRODUCT.format(0)}
      %2:vreg_128_align2 = {PRODUCT.format("%1")}
      {{also}}
      %3:areg_128_align2 = COPY %2
      S_NOP 0, implicit %9
      S_ENDPGM 0, implicit %3
"""
READS_VGPR = "%4:vgpr_32 = V_NOT_B32_e32 %1.sub0, implicit $exec"


@needs_llc
@pytest.mark.parametrize(
    ("also", "vgprs", "rules"),
    [
        ("", 32, ["move_chain"]),
        (READS_VGPR, 32, []),
        ("S_NOP 0, implicit-def %5:areg_512_align2\n      S_NOP 0, implicit %5", 16, []),
        ("S_NOP 0, implicit %1", 10, ["move_chain", "undo_spill"]),
    ],
)
def test_a_chain_moves_to_agprs_as_in_llc(also, vgprs, rules):
    function = lab.parse(mir_file(CHAIN.format(also=also)), mcpu="gfx942")[0]
    done = lab.allocate(function, vgprs=vgprs)
    (result,) = [each for each in done.passes if each.name == "amdgpu-rewrite-agpr-copy-mfma"]
    assert [decision.rule for decision in result.decisions if decision.applied] == rules
    passes = "-start-before=greedy,0", "-stop-after=virtregrewriter,2"
    theirs = llc(done.before.to_mir(), *passes, mcpu="gfx942")
    assert bodies(done.after.to_mir()) == bodies(theirs)
    assert lab.check_allocation(done.before, done.after)
