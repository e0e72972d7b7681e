"""A loop that can never end is stopped early, and one that is only long never is."""

import random

import numpy as np
import pytest

import amdgpu_lab as lab
from amdgpu_lab.sim.engine import machine
from amdgpu_lab.sim.errors import StepLimitError

LIMIT = 6000
# s[0:1] is the array's address, v1 is 0, and s4 and s5 are 0.
START = """
k:
  s_load_dwordx2 s[0:1], s[0:1], 0
  v_mov_b32 v1, 0
  v_mov_b32 v2, 0
  s_mov_b64 s[4:5], 0
  s_waitcnt lgkmcnt(0)
.Lloop:
"""
END = """
  s_endpgm
.amdhsa_kernel k
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_group_segment_fixed_size 4
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 32
.end_amdhsa_kernel
"""
LOAD = "global_load_dword v2, v1, s[0:1]|s_waitcnt vmcnt(0)"
STORE = "global_store_dword v1, v2, s[0:1]"
COUNT_AT_4 = f"{LOAD}|v_add_u32 v2, 1, v2|{STORE}".replace("s[0:1]", "s[0:1] offset:4")
UNTIL_300 = "s_cmpk_lg_u32 s4, 300|s_cbranch_scc1 .Lloop"
# Waves other than the first of a group run one more instruction.
PARTING = "v_readfirstlane_b32 s6, v0|s_cmp_eq_u32 s6, 0|s_cbranch_scc1 .Ljoin|{}|.Ljoin:"
ENDLESS = {
    "nothing changes": "s_branch .Lloop",
    "a scalar sum grows": f"s_add_u32 s5, s5, 1|{UNTIL_300}",
    "a sum is stored": f"v_add_u32 v2, 1, v2|{STORE}|{UNTIL_300}",
    "the counter goes round": f"s_add_u32 s4, s4, 1|s_and_b32 s4, s4, 15|{UNTIL_300}",
    "a flag is never set": f"s_add_u32 s5, s5, 1|{LOAD}|v_readfirstlane_b32 s4, v2|{UNTIL_300}",
    "a flag is stored unchanged": f"{LOAD}|{STORE}|v_readfirstlane_b32 s4, v2|{UNTIL_300}",
    "a count beside the flag grows": f"{COUNT_AT_4}|{LOAD}|v_readfirstlane_b32 s4, v2|{UNTIL_300}",
    "an atomic count grows": "v_mov_b32 v3, 1|global_atomic_add v1, v3, s[0:1] offset:4|"
    f"{LOAD}|v_readfirstlane_b32 s4, v2|{UNTIL_300}",
    "a count in LDS grows": "v_add_u32 v3, 1, v0|ds_add_u32 v1, v3|"
    f"{LOAD}|v_readfirstlane_b32 s4, v2|{UNTIL_300}",
    "an inner loop ends": "s_mov_b32 s5, 0|.Linner:|s_add_u32 s5, s5, 1|s_cmp_lg_u32 s5, 20|"
    "s_cbranch_scc1 .Linner|s_branch .Lloop",
    "the waves part and meet": f"{PARTING.format('v_add_u32 v2, 1, v2')}|s_barrier|{UNTIL_300}",
    "state is read in hiding": f"s_getreg_b32 s5, hwreg(HW_REG_MODE)|{UNTIL_300}",
}
# Each counts to 300 in its own place, and clears every copy of the count.
TO_S4 = "v_readfirstlane_b32 s4, v2|v_mov_b32 v2, 0|s_cmpk_lg_u32 s4, 300|s_mov_b32 s4, 0|"
TO_S4 += "s_cbranch_scc1 .Lloop"
LONG = {
    "a scalar": f"s_add_u32 s4, s4, 1|{UNTIL_300}",
    "a pair": "s_add_u32 s4, s4, 1|s_mov_b64 s[6:7], s[4:5]|s_mov_b64 s[8:9], 300|"
    "s_cmp_lg_u64 s[6:7], s[8:9]|s_mov_b64 s[6:7], 0|s_cbranch_scc1 .Lloop",
    "a carry": "s_add_u32 s5, s5, 0xda740e|s_addc_u32 s4, s4, 0|s_cmp_eq_u32 s4, 0|"
    "s_cbranch_scc1 .Lloop",
    "a carry, as an operand": "s_add_u32 s5, s5, 0xda740e|s_mov_b32 s4, src_scc|"
    "s_cmp_eq_u32 s4, 0|s_cbranch_scc1 .Lloop",
    "global memory": f"{LOAD}|v_add_u32 v2, 1, v2|{STORE}|{TO_S4}",
    "an atomic": "v_cmp_eq_u32 vcc, 0, v0|v_cndmask_b32 v2, 0, 1, vcc|"
    f"global_atomic_add v1, v2, s[0:1]|{LOAD}|{TO_S4}",
    "the high byte of a flag": "s_add_u32 s5, s5, 0xda740e|s_addc_u32 s6, 0, 0|v_mov_b32 v2, s6|"
    f"global_store_byte v1, v2, s[0:1] offset:3|{LOAD}|v_cmp_eq_u32 vcc, 0, v2|"
    "s_cbranch_vccnz .Lloop",
    "an address that walks to the flag": "s_add_u32 s5, s5, 4|v_sub_u32 v3, 1200, v1|"
    "v_subrev_u32 v3, s5, v3|v_mov_b32 v2, 300|global_store_dword v3, v2, s[0:1]|"
    f"{LOAD}|{TO_S4}",
    "lanes that a move leaves out": "s_add_u32 s5, s5, 0xda740e|s_addc_u32 s6, 0, 0|"
    "v_mov_b32 v2, s6|s_mov_b64 exec, 1|v_mov_b32 v2, 0|s_mov_b64 exec, -1|"
    "v_cmp_ne_u32 vcc, 0, v2|s_cbranch_vccz .Lloop",
    "a lane that is off": "s_mov_b64 exec, 1|s_add_u32 s5, s5, 0xda740e|s_addc_u32 s6, 0, 0|"
    "v_writelane_b32 v2, s6, 9|v_mov_b32 v2, 0|v_readlane_b32 s4, v2, 9|s_cmp_eq_u32 s4, 0|"
    "s_cbranch_scc1 .Lloop",
    "a lane that is off, from another block": "s_mov_b64 exec, 1|s_add_u32 s5, s5, 0xda740e|"
    "s_addc_u32 s6, 0, 0|v_writelane_b32 v2, s6, 9|s_branch .Lnext|.Lnext:|v_mov_b32 v2, 0|"
    "v_readlane_b32 s4, v2, 9|s_cmp_eq_u32 s4, 0|s_cbranch_scc1 .Lloop",
    "a move that may not happen": "s_add_u32 s5, s5, 0xda740e|s_addc_u32 s4, 0, 0|"
    "s_cmp_lg_u32 0, 0|s_cmov_b32 s4, 0|s_cmp_eq_u32 s4, 0|s_cbranch_scc1 .Lloop",
    "one lane": "v_readlane_b32 s4, v1, 9|s_add_u32 s4, s4, 1|v_writelane_b32 v1, s4, 9|"
    f"v_mov_b32 v2, s4|{TO_S4}",
    "exec": "v_add_u32 v2, 1, v2|v_cmpx_gt_u32 vcc, 300, v2|s_cbranch_execnz .Lloop",
    "an indexed register": "s_add_u32 s5, s5, 1|s_mov_b32 m0, 1|s_movrels_b32 s6, s4|"
    "s_cmpk_lg_u32 s6, 300|s_mov_b32 s6, 0|s_cbranch_scc1 .Lloop",
}


@pytest.fixture(autouse=True)
def frequent_snapshots(monkeypatch):
    monkeypatch.setattr(machine, "_CHECK_EVERY", 64)
    monkeypatch.setattr(machine, "_WATCHED_STEPS", 100)


def launch(body, size=64, **options):
    kernel = lab.parse(START + body.replace("|", "\n") + END, mcpu="gfx900")
    memory = np.zeros(300, np.uint32)
    options = {"global_size": size, "local_size": size, "max_steps": LIMIT} | options
    return lab.launch(kernel, [memory], **options), memory


@pytest.mark.parametrize("name", ENDLESS)
def test_an_endless_loop_is_stopped_before_the_limit(name):
    with pytest.raises(StepLimitError, match=r"after \d{2,3} steps, going round") as caught:
        launch(ENDLESS[name], 128)
    assert "would never end" in caught.value.hint


@pytest.mark.parametrize("name", LONG)
def test_a_long_loop_runs_to_its_end(name):
    assert launch(LONG[name])[0].instructions > 900


# s5 counts, and s6 is 1 in about every 40th round. The rest hand that on, hide it or overwrite it.
SLOW_CARRY = "s_add_u32 s5, s5, 0x6666667|s_addc_u32 s6, 0, 0"
HANDING_ON = [
    "v_mov_b32 v{v}, s{s}", "v_mov_b32 v{v}, 0", "v_or_b32 v{v}, v2, v3", "s_mov_b32 s{s}, s6",
    "s_mov_b64 exec, 1", "s_mov_b64 exec, -1", "v_readlane_b32 s{s}, v{v}, 9",
    "v_writelane_b32 v{v}, s{s}, 9", "global_store_dword v1, v{v}, s[0:1] offset:{at}",
    "global_load_dword v{v}, v1, s[0:1] offset:{at}", "global_atomic_or v1, v{v}, s[0:1]",
    "ds_write_b32 v1, v{v}", "ds_read_b32 v{v}, v1", "s_barrier",
]  # fmt: skip


def test_a_random_loop_is_called_endless_only_if_it_does_not_end(monkeypatch):
    chance, outcomes = random.Random(1), set()
    for _ in range(20):
        lines = [
            line.format(v=chance.choice("23"), s=chance.choice("46"), at=chance.choice("04"))
            for line in chance.choices(HANDING_ON, k=8)
        ]
        lines = [SLOW_CARRY, *lines, f"v_readlane_b32 s7, v2, {chance.choice('09')}"]
        body = "|".join([*lines, "s_cmp_eq_u32 s7, 0", "s_cbranch_scc1 .Lloop"])
        try:
            launch(body, max_steps=1500)
            outcomes.add("ends")
        except StepLimitError as error:
            if "would never end" in error.hint:
                outcomes.add("endless")
                with monkeypatch.context() as patch:
                    patch.setattr(machine.Snapshot, "is_repeated", lambda *_: False)
                    with pytest.raises(StepLimitError):
                        launch(body, max_steps=1500)
    assert outcomes == {"ends", "endless"}


def test_a_counter_in_a_wave_that_is_waiting_counts():
    counts = "s_add_u32 s4, s4, 1|s_cmpk_eq_u32 s4, 300|s_cbranch_scc1 .Lout|s_nop 0"
    body = f"{PARTING.format(counts)}|s_barrier|s_branch .Lloop|.Lout:|s_trap 2"
    with pytest.raises(lab.LabError, match="wave 1 traps") as caught:
        launch(body, 128, trace=1)
    assert (caught.value.wave, caught.value.instruction.name) == (1, "S_TRAP")
    assert caught.value.trace["s4"] == 300


def test_only_a_run_with_other_waves_is_told_about_waiting_for_them():
    spin = "v_readfirstlane_b32 s6, v0|s_cmp_eq_u32 s6, 0|s_cbranch_scc1 .Lloop"
    for size, has_others in (64, False), (128, True):
        with pytest.raises(StepLimitError) as caught:
            launch(spin, size)
        assert ("another wave" in caught.value.hint) == has_others


def test_a_loop_that_may_end_runs_to_the_limit():
    with pytest.raises(StepLimitError, match=r"after 500 steps(?s:.*)a larger max_steps"):
        launch(f"s_add_u32 s4, s4, 7|{UNTIL_300}", max_steps=500)


def test_the_limit_is_at_least_one_step():
    nothing = lab.parse("s_endpgm", mcpu="gfx900")
    assert len(lab.simulate(nothing, max_steps=1)) == 1
    with pytest.raises(lab.LabError, match="at least 1, not 0"):
        lab.simulate(nothing, max_steps=0)


@pytest.mark.parametrize("step", [0, 1])
def test_a_counter_in_a_phi(step):
    code = f"""
    bb.0:
      %zero:sreg_32 = S_MOV_B32 0
    bb.1:
      %i:sreg_32 = PHI %zero, %bb.0, %next, %bb.1
      %sum:sreg_32 = PHI %zero, %bb.0, %more, %bb.1
      %more:sreg_32 = S_ADD_I32 %sum, 3, implicit-def dead $scc
      %next:sreg_32 = S_ADD_I32 %i, {step}, implicit-def dead $scc
      DBG_VALUE $noreg, $noreg
      S_CMP_LG_U32 %next, 100, implicit-def $scc
      S_CBRANCH_SCC1 %bb.1, implicit $scc
    bb.2:
      SI_RETURN
    """
    function = lab.parse(code, mcpu="gfx900")
    if step:
        assert lab.simulate(function)["%more"] == 300
    else:
        with pytest.raises(StepLimitError, match="would never end"):
            lab.simulate(function)


@pytest.mark.parametrize("step", [0, 1])
def test_a_counter_that_a_call_keeps_out_of_sight(step):
    """The callee overwrites the counter, which its return puts back."""
    code = f"""
--- |
  define void @caller() {{ ret void }}
  define void @callee() {{ ret void }}
...
---
name: caller
body: |
  bb.0:
    $sgpr36 = S_MOV_B32 0
  bb.1:
    $sgpr4_sgpr5 = SI_PC_ADD_REL_OFFSET target-flags(amdgpu-rel32-lo) @callee, \
target-flags(amdgpu-rel32-hi) @callee, implicit-def $scc
    $sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, @callee, csr_amdgpu
    $sgpr36 = S_ADD_U32 $sgpr36, {step}, implicit-def $scc
    S_CMP_LG_U32 $sgpr36, 200, implicit-def $scc
    S_CBRANCH_SCC1 %bb.1, implicit $scc
  bb.2:
    SI_RETURN
...
---
name: callee
body: |
  bb.0:
    $sgpr36 = S_MOV_B32 7
  bb.1:
    S_NOP 0
    SI_RETURN
...
"""
    caller = lab.parse(code, mcpu="gfx900")["caller"]
    if step:
        assert lab.simulate(caller)["s36"] == 200
    else:
        with pytest.raises(StepLimitError, match="would never end"):
            lab.simulate(caller, max_steps=LIMIT)
