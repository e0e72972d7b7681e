"""Calls, frames and symbols in MIR that prologepilog has not seen yet."""

import numpy as np
import pytest
from oracle import mir_file
from snippets import LANES, in_waves, run

import amdgpu_lab as lab
from amdgpu_lab.abi.stack import FrameLayout
from amdgpu_lab.mir import Stage, stage_of

STACK = """
stack:
  - { id: 0, size: 2, alignment: 2 }
  - { id: 1, size: 64, alignment: 4, stack-id: sgpr-spill }
  - { id: 2, size: 12, alignment: 8 }
"""
CALL = """
$sgpr4_sgpr5 = SI_PC_ADD_REL_OFFSET target-flags(amdgpu-rel32-lo) @{0}, \
target-flags(amdgpu-rel32-hi) @{0}, implicit-def $scc
$sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, @{0}, csr_amdgpu
"""
SAVE = "SI_SPILL_V32_SAVE $vgpr{}, %stack.2, $sgpr32, 0, implicit $exec\n"
RESTORE = "$vgpr{} = SI_SPILL_V32_RESTORE %stack.2, $sgpr32, 0, implicit $exec\n"


def module(mcpu="gfx900", **bodies):
    text = "".join(mir_file(f"bb.0:\n{body}", name, STACK) for name, body in bodies.items())
    return lab.parse(text, mcpu=mcpu)


@pytest.mark.parametrize("mcpu", ["gfx900", "gfx942"])
def test_a_callee_keeps_its_callers_frame_registers_and_inactive_lanes(mcpu):
    callee = "".join(f"$vgpr{n} = V_MOV_B32_e32 7, implicit $exec\n" for n in (0, 1, 40))
    callee += f"$sgpr36 = S_MOV_B32 7\n$sgpr6 = S_MOV_B32 7\n{SAVE.format(0)}SI_RETURN"
    caller = SAVE.format(0) + CALL.format("g") + RESTORE.format(2) + "SI_RETURN"
    inputs = {"v0": LANES, "v40": 1, "s36": 2, "s6": 3}
    trace = lab.simulate(module(mcpu, f=caller, g=callee)["f"], inputs, exec=0b110)
    assert trace["v0"][:4].tolist() == [0, 7, 7, 3]
    assert trace["v2"][1:3].tolist() == [1, 2]
    assert (trace["v40"][1], trace["s36"], trace["s6"]) == (1, 2, 7)
    assert (trace["v1"][1], trace.undefined_lanes("v1")) == (7, 2**64 - 7)
    back = max(n for n in range(len(trace)) if trace.instruction(n).function.name == "g")
    assert [trace.read("s36", step=step) for step in (back - 1, back)] == [7, 2]
    stores = [e for events in trace.events.values() for e in events if e.kind == "store"]
    assert [int(event.addresses[0]) for event in stores] == [8, 32 + 8]


def test_each_level_of_a_recursion_has_its_own_virtual_registers():
    body = f"""
%0:sreg_32 = COPY $sgpr8
SI_SPILL_S32_SAVE $sgpr8, %stack.1, implicit $exec
S_CMP_EQ_U32 %0, 0, implicit-def $scc
S_CBRANCH_SCC1 %bb.2, implicit $scc
bb.1:
$sgpr8 = S_SUB_U32 %0, 1, implicit-def $scc
{CALL.format("f")}
$sgpr9 = SI_SPILL_S32_RESTORE %stack.1, implicit $exec
%1:sreg_32 = S_MUL_I32 %0, $sgpr9
$sgpr8 = S_ADD_U32 $sgpr8, %1, implicit-def $scc
bb.2:
SI_RETURN"""
    assert lab.simulate(module(f=body)["f"], {"s8": 4})["s8"] == 16 + 9 + 4 + 1


def test_a_recursion_that_never_ends():
    with pytest.raises(lab.LabError, match="nested more than 500 deep"):
        lab.simulate(module(f=CALL.format("f") + "SI_RETURN")["f"])


ASSEMBLY = """
    f:
    s_getpc_b64 s[4:5]
    s_add_u32 s4, s4, g@rel32@lo+4
    s_addc_u32 s5, s5, g@rel32@hi+12
    s_swappc_b64 s[30:31], s[4:5]
    s_add_u32 s8, s8, 100
    s_endpgm
    g:
    s_getpc_b64 s[4:5]
    s_add_u32 s4, s4, h@rel32@lo+4
    s_addc_u32 s5, s5, h@rel32@hi+12
    s_setpc_b64 s[4:5]
    h:
    s_add_u32 {0}, {0}, 4
    s_setpc_b64 s[30:31]
"""


def test_a_tail_call_returns_to_the_first_caller():
    assert run(ASSEMBLY.format("s8"), {"s8": 1})["s8"] == 105
    with pytest.raises(lab.LabError, match="h returns to somewhere it was not called from"):
        run(ASSEMBLY.format("s30"), {"s8": 1})


def test_slots_are_laid_out_after_the_stack_arguments():
    header = f"fixedStack:\n  - {{ id: 0, offset: 4, size: 5, alignment: 4 }}{STACK}"
    body = "bb.0:\n$vgpr0 = V_MOV_B32_e32 %fixed-stack.0, implicit $exec"
    function = lab.parse(mir_file(body, header=header), mcpu="gfx900")[0]
    layout = FrameLayout(function)
    assert (list(layout.offsets.values()), layout.size) == ([4, 12, 16, 16], 32)
    assert stage_of(function) < Stage.FRAMED
    assert (
        stage_of(lab.parse(mir_file("bb.0:\nS_NOP 0", header=header), mcpu="gfx900")[0])
        is Stage.FRAMED
    )


def test_a_kernel_in_mir_gets_its_ids_where_its_argument_info_says():
    header = """
        machineFunctionInfo:
          isEntryFunction: true
          argumentInfo:
            workGroupIDY: { reg: '$sgpr9' }
            workItemIDX: { reg: '$vgpr31', mask: 1023 }
            workItemIDY: { reg: '$vgpr31', mask: 1047552 }"""
    kernel = lab.parse(mir_file("bb.0:\nS_ENDPGM 0", header=header), mcpu="gfx900")[0]
    trace = lab.launch(kernel, global_size=(8, 16), local_size=(8, 8), trace=1).trace
    assert trace["s9"] == 1
    assert trace["v31"].tolist() == (LANES % 8 | LANES // 8 << 10).tolist()


def test_what_feeds_a_strict_wwm_runs_in_every_lane():
    code = """
        %0:vgpr_32 = V_MOV_B32_e32 5, implicit $exec
        %1:vgpr_32 = V_MOV_B32_e32 2, implicit $exec
        %2:sreg_64 = IMPLICIT_DEF
        %3:vgpr_32 = V_SET_INACTIVE_B32 0, %0, 0, %1, %2, implicit $exec
        %4:vgpr_32 = V_ADD_U32_e32 1, %3, implicit $exec
        %5:vgpr_32 = STRICT_WWM %4, implicit $exec"""
    trace = run(code, exec=1)
    assert trace["%4"][:2].tolist() == [6, 3]
    assert trace.undefined_lanes("%0") == trace.undefined_lanes("%5") == 2**64 - 2


def test_a_scalar_load_may_run_past_the_end_but_not_start_there():
    table = {"s[0:1]": lab.buffer(np.uint32([1, 2]), "table")}
    assert not run("s_load_dwordx4 s[4:7], s[0:1], 4", table).findings
    (finding,) = run("s_load_dwordx4 s[4:7], s[0:1], 8", table).findings
    assert finding.cause == "the wave reads 16 bytes at offset 8 of table, which has 8 bytes"


def test_each_wave_calls_the_function_that_it_has_the_address_of():
    def address(pair, name):
        return f"""s_getpc_b64 s[{pair}:{pair + 1}]
            s_add_u32 s{pair}, s{pair}, {name}@rel32@lo+4
            s_addc_u32 s{pair + 1}, s{pair + 1}, {name}@rel32@hi+12"""

    code = f"""{address(4, "one")}
        {address(6, "two")}
        v_readfirstlane_b32 s8, v1
        s_cmp_eq_u32 s8, 0
        s_cselect_b64 s[4:5], s[4:5], s[6:7]
        s_swappc_b64 s[10:11], s[4:5]"""
    callees = "".join(
        f".type {name},@function\n{name}:\ns_waitcnt 0\nv_add_u32 v1, {n}, "
        "v1\ns_setpc_b64 s[10:11]\n"
        for name, n in (("one", 10), ("two", 20))
    )
    choices = np.repeat([[1], [0], [0], [1]], 64, axis=1)
    (got,), findings = in_waves(code, {1: choices}, [1], before=callees)
    assert (got[:, 0].tolist(), findings) == ([21, 10, 10, 21], [])


def test_the_frames_of_nested_calls_do_not_overlap():
    inner = f"$vgpr1 = V_MOV_B32_e32 3\n{SAVE.format(1)}SI_RETURN"
    middle = f"$vgpr1 = V_MOV_B32_e32 2\n{SAVE.format(1)}{CALL.format('h')}{RESTORE.format(2)}"
    outer = f"{SAVE.format(0)}{CALL.format('g')}{RESTORE.format(3)}SI_RETURN"
    trace = lab.simulate(module(f=outer, g=f"{middle}SI_RETURN", h=inner)["f"], {"v0": 1})
    assert (trace["v2"][0], trace["v3"][0]) == (2, 1)
