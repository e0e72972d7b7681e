"""Inputs on which LLVM 22's own passes change the result; see docs/passes.md."""

import pytest
from oracle import llc, mir_file, needs_llc

import amdgpu_lab as lab

EXEC_MASKING, LOWERING = "si-optimize-exec-masking", "si-lower-control-flow"


def entering(combine="S_AND_B64", between="S_NOP 0", result=""):
    return f"""
    bb.0:
      $sgpr0_sgpr1 = COPY $exec
      {between}
      $sgpr2_sgpr3 = {combine} $sgpr0_sgpr1, $vcc, implicit-def $scc
      $exec = COPY $sgpr2_sgpr3
      SI_RETURN {result}
    """


REPEATED = """
bb.0:
  %0:sreg_64 = COPY $sgpr2_sgpr3
  %1:sreg_64 = SI_IF_BREAK %0, %0, implicit-def $scc
  S_NOP 0
  %2:sreg_64 = S_AND_B64 %0, $exec, implicit-def $scc
  %3:sreg_64 = S_AND_B64 %2, $exec, implicit-def $scc
  SI_RETURN implicit %3
"""


@needs_llc
@pytest.mark.parametrize(
    ("pass_name", "body"),
    [
        (EXEC_MASKING, entering(between="$exec = S_MOV_B64 5", result="implicit $sgpr0_sgpr1")),
        (EXEC_MASKING, entering(result="implicit $sgpr2_sgpr3")),
        (LOWERING, REPEATED),
    ],
)
def test_ours_is_right_where_llc_is_not(pass_name, body):
    text = mir_file(body, header="alignment: 1")
    before = lab.parse(text, mcpu="gfx900")[0]
    theirs = lab.parse(llc(text, f"-run-pass={pass_name}"), mcpu="gfx900")[0]
    assert lab.equivalent(before, theirs).outcome == "different"
    assert lab.equivalent(before, lab.run_pass(before, pass_name).after, runs=25)


@pytest.mark.parametrize("combine", ["S_ANDN2_B64", "S_ORN2_B64"])
def test_the_rewrite_that_llvm_demands_admits_to_changing_the_result(combine):
    before = lab.parse(mir_file(entering(combine)), mcpu="gfx900")[0]
    result = lab.run_pass(before, EXEC_MASKING)
    assert "changes the result" in result.decisions[0].reason
    assert lab.equivalent(before, result.after).outcome == "different"
