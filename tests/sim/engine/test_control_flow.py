import numpy as np
import pytest
from snippets import LANES, run

import amdgpu_lab as lab
from amdgpu_lab.sim import StepLimitError

EFFECTS = "implicit-def $exec, implicit-def $scc, implicit $exec"

IF_ELSE = f"""
    bb.0:
      %1:sreg_64 = V_CMP_GT_U32_e64 10, %0:vgpr_32, implicit $exec
      %2:sreg_64 = SI_IF %1, %bb.2, {EFFECTS}
    bb.1:
      %3:vgpr_32 = V_ADD_U32_e32 100, %0, implicit $exec
    bb.2:
      %4:vgpr_32 = PHI undef %9:vgpr_32, %bb.0, %3, %bb.1
      %5:vgpr_32 = PHI %0, %bb.0, undef %9, %bb.1
      %6:sreg_64 = SI_ELSE %2, %bb.4, {EFFECTS}
    bb.3:
      %7:vgpr_32 = V_ADD_U32_e32 200, %5, implicit $exec
    bb.4:
      %8:vgpr_32 = PHI %4, %bb.2, %7, %bb.3
      $vgpr0 = COPY %8
      SI_END_CF %6, {EFFECTS}
"""


@pytest.mark.parametrize("values", [LANES, LANES * 0, LANES + 50])
def test_each_lane_takes_the_phi_input_of_its_own_side(values):
    trace = run(IF_ELSE, {"%0": values})
    assert trace["v0"].tolist() == [v + (100 if v < 10 else 200) for v in values.tolist()]
    assert (trace["exec"], trace.undefined_lanes("v0")) == (2**64 - 1, 0)


def test_a_lane_that_leaves_a_loop_keeps_the_values_of_its_last_iteration():
    code = f"""
        bb.0:
          %1:sreg_64 = S_MOV_B64 0
          %2:vgpr_32 = V_MOV_B32_e32 0, implicit $exec
        bb.1:
          %3:sreg_64 = PHI %1, %bb.0, %7, %bb.1
          %4:vgpr_32 = PHI %2, %bb.0, %5, %bb.1
          %5:vgpr_32 = V_ADD_U32_e32 1, %4, implicit $exec
          %6:sreg_64 = V_CMP_GT_U32_e64 %5, %0:vgpr_32, implicit $exec
          %7:sreg_64 = SI_IF_BREAK %6, %3, implicit-def $scc
          SI_LOOP %7, %bb.1, {EFFECTS}
        bb.2:
          SI_END_CF %7, {EFFECTS}
    """
    trace = run(code, {"%0": LANES % 7})
    assert trace["%4"].tolist() == (LANES % 7).tolist()
    assert trace["exec"] == 2**64 - 1


def test_term_moves_run_before_the_branch_of_an_if():
    code = f"""
        bb.0:
          %1:sreg_64 = SI_IF %0:sreg_64, %bb.2, {EFFECTS}
          %2:sreg_64 = S_MOV_B64_term %1
        bb.1:
          S_NOP 0
        bb.2:
          SI_END_CF %2, {EFFECTS}
    """
    assert run(code, {"%0": 0}, exec=0xF0)["exec"] == 0xF0


def test_a_scalar_register_may_differ_by_lane_until_it_is_fixed():
    code = """
        %0:sreg_32 = COPY $vgpr0
        S_CMP_LT_U32 %0, 6, implicit-def $scc
        %1:sreg_32 = S_CSELECT_B32 %0, 0, implicit $scc
        $vgpr1 = COPY %1"""
    assert run(code, {"v0": LANES}, exec=0xF0)["v1"][4:8].tolist() == [4, 5, 0, 0]
    assert run(code, {"v0": LANES}, exec=0xF0, as_hardware=True)["v1"][4:8].tolist() == [4] * 4


def test_a_vreg_1_is_one_bit_per_lane_written_under_exec():
    code = """
        %0:vreg_1 = COPY $sgpr0_sgpr1
        $exec = S_MOV_B64 12
        %0:vreg_1 = COPY $sgpr2_sgpr3
        $exec = S_MOV_B64 -1
        $vcc = COPY %0"""
    assert run(code, {"s[0:1]": 0b0101, "s[2:3]": 0b1010})["vcc"] == 0b1001


def test_an_endless_loop_is_stopped_and_shown():
    code = "s_mov_b32 s0, 0\nagain:\ns_add_u32 s0, s0, 2\ns_cmp_lg_u32 s0, 7\ns_cbranch_scc1 again"
    with pytest.raises(StepLimitError, match="after 500 steps, going round this loop") as caught:
        run(code, max_steps=500)
    assert "s_cmp_lg_u32 s0, 7" in str(caught.value)
    assert "s_mov_b32" not in str(caught.value)
    assert len(caught.value.trace) >= 500


def test_an_unknown_opcode_stops_the_run_only_if_it_is_reached():
    code = "s_cbranch_scc1 done\ns_sethalt 1\ndone:\ns_endpgm"
    assert len(run(code, {"$scc": 1})) == 2
    with pytest.raises(lab.LabError, match=r"<text>:2:1: cannot run S_SETHALT"):
        run(code, {"$scc": 0})


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"s0": LANES}, "s0 is scalar"),
        ({"v0": np.arange(10)}, "10 values, for a wave of 64"),
        ({"v0": lab.buffer([1])}, "an address is 64 bits"),
        ({"v0": 2**32}, "does not fit"),
        ({"v0": "one"}, "must be a number"),
        ({"%7": 1}, "no register %7"),
        ({"$vgrp0": 1}, "did you mean"),
    ],
)
def test_bad_inputs(inputs, message):
    with pytest.raises(lab.LabError, match=message):
        run("s_nop 0", inputs)


def test_an_edit_after_a_run_is_seen_by_the_next():
    function = lab.parse("$sgpr0 = S_MOV_B32 1")[0]
    assert lab.simulate(function)["s0"] == 1
    function.entry.first[1] = 2
    assert lab.simulate(function)["s0"] == 2


def test_a_phi_takes_its_value_from_the_end_of_a_block_that_has_a_barrier_in_it():
    code = """
        bb.0:
          %0:sreg_32 = S_MOV_B32 1
          %1:vgpr_32 = V_MOV_B32_e32 1, implicit $exec
        bb.1:
          %2:sreg_32 = PHI %0, %bb.0, %4, %bb.2
          %3:vgpr_32 = PHI %1, %bb.0, %5, %bb.2
          S_CMP_GT_U32 %2, 4, implicit-def $scc
          S_CBRANCH_SCC1 %bb.3, implicit $scc
          S_BRANCH %bb.2
        bb.3:
          S_BARRIER
          %6:sreg_32 = S_LSHL_B32 %2, 1, implicit-def $scc
          %7:vgpr_32 = V_LSHLREV_B32_e32 1, %3, implicit $exec
        bb.4:
          %8:sreg_32 = PHI %6, %bb.3
          %9:vgpr_32 = PHI %7, %bb.3
          S_ENDPGM 0, implicit %8, implicit %9
        bb.2:
          %4:sreg_32 = S_ADD_I32 %2, %2, implicit-def $scc
          %5:vgpr_32 = V_ADD_U32_e32 1, %3, implicit $exec
          S_BRANCH %bb.1
    """
    trace = run(code)
    assert (trace["%8"], trace["%9"][0]) == (16, 8)


def test_waves_that_run_off_the_end_at_different_times():
    code = "v_readfirstlane_b32 s4, v0\nagain:\ns_sub_u32 s4, s4, 64\ns_cbranch_scc0 again"
    text = f"k:\n{code}\n.amdhsa_kernel k\n.end_amdhsa_kernel"
    result = lab.launch(lab.parse(text, mcpu="gfx900"), grid=1, block=192)
    assert result.instructions == 3 + 2 * (1 + 2 + 3)


def test_a_branch_on_an_undefined_value_is_a_finding_even_with_no_lane_active():
    assert run("s_cmp_eq_u32 s9, 0\ns_cbranch_scc1 on\non: s_nop 0", exec=0).findings


def test_the_limit_shows_only_the_blocks_that_are_gone_round():
    code = "s_mov_b32 s0, 0\nagain:\ns_add_u32 s0, s0, 1\ns_cbranch_scc0 again\ns_nop 7"
    with pytest.raises(lab.LabError, match="going round this loop") as stopped:
        run(code, max_steps=4)
    assert "s_add_u32" in stopped.value.cause
    assert "s_mov_b32" not in stopped.value.cause
    assert len(run(code.replace("s0, 0", "s0, -2"), max_steps=6)) == 6
