"""The wait counters. Each case is a program, and the one line of it that comes too early."""

import numpy as np
import pytest
from snippets import LANES, ONE_POINTER, declared_kernel, run

import amdgpu_lab as lab

SHORT = {
    "load": "global_load_dword v2, v[0:1], off",
    "load3": "global_load_dword v3, v[0:1], off",
    "store": "global_store_dword v[0:1], v6, off",
    "atomic": "global_atomic_add v[0:1], v6, off",
    "flat": "flat_load_dword v2, v[0:1]",
    "flat3": "flat_load_dword v3, v[0:1]",
    "flat_lds": "flat_load_dword v2, v[4:5]",
    "flat_lds3": "flat_load_dword v3, v[4:5]",
    "flat_both": "flat_load_dword v2, v[8:9]",
    "flat_store": "flat_store_dword v[0:1], v6",
    "ds": "ds_read_b32 v2, v4",
    "ds3": "ds_read_b32 v3, v4",
    "scalar": "s_load_dword s2, s[0:1], 0",
    "to_lds": "global_load_dword v[0:1], off lds",
    "use": "v_mov_b32 v7, v2",
    "use_s": "s_mov_b32 s3, s2",
    "write": "v_mov_b32 v2, 0",
    "return": "s_setpc_b64 s[30:31]",
}
CASES = """
    gfx900:  load | load3 | vmcnt(1) | use
    gfx900:  load | load3 | vmcnt(2) | !use | use
    gfx900:  load | expcnt(0) lgkmcnt(0) | !use
    gfx900:  load | atomic | vmcnt(1) | use
    gfx1030: load | atomic | vmcnt(1) | !use
    gfx1030: load | global_atomic_add v3, v[0:1], v6, off glc | vmcnt(1) | use
    gfx1030: load | s_waitcnt_vscnt null, 0 | !use
    gfx1030: load | load3 | s_waitcnt_vmcnt null, 1 | use
    gfx1030: ds | scalar | s_waitcnt_lgkmcnt null, 0 | use | use_s
    gfx900:  ds | ds3 | lgkmcnt(1) | use
    gfx900:  ds | ds_write_b32 v4, v6 | lgkmcnt(1) | use
    gfx900:  ds | scalar | lgkmcnt(1) | !use
    gfx900:  scalar | ds | lgkmcnt(1) | !use_s
    gfx900:  ds_swizzle_b32 v2, v6 | vmcnt(0) | !use
    gfx900:  load | buffer_wbinvl1_vol | vmcnt(1) | !use
    gfx1030: load | buffer_gl1_inv | vmcnt(1) | !use
    gfx942:  load | buffer_inv | vmcnt(1) | !use
    gfx942:  load | buffer_wbl2 | vmcnt(1) | use
    gfx803:  flat | flat3 | vmcnt(1) | use
    gfx803:  flat | lgkmcnt(0) | !use
    gfx900:  flat_lds | vmcnt(0) | !use
    gfx900:  flat_lds | lgkmcnt(0) | use
    gfx900:  flat_lds | ds3 | lgkmcnt(1) | !use
    gfx900:  ds | flat3 | lgkmcnt(1) | !use
    gfx900:  load | flat_lds3 | vmcnt(1) | !use
    gfx900:  flat_both | lgkmcnt(0) | !use
    gfx900:  flat_both | vmcnt(0) | !use
    gfx900:  flat_both | vmcnt(0) lgkmcnt(0) | use
    gfx1030: load | flat_lds3 | vmcnt(1) | use
    gfx1030: ds | flat3 | lgkmcnt(1) | use
    gfx1030: ds | flat_store | lgkmcnt(1) | use
    gfx1030: load | flat_store | vmcnt(1) | !use
    gfx1030: flat_lds | ds3 | lgkmcnt(1) | use
    gfx1030: flat_lds | vmcnt(0) | !use
    gfx1030: flat | vmcnt(0) | use
    gfx1030: flat | lgkmcnt(0) | !use
    gfx1030: flat_both | lgkmcnt(0) | !use
    gfx1200: load | load3 | s_wait_loadcnt 1 | use
    gfx1200: load | store | s_wait_loadcnt 1 | !use
    gfx1200: load | s_wait_storecnt 0 | s_wait_dscnt 0 | s_wait_kmcnt 0 | !use
    gfx1200: load | global_inv | s_wait_loadcnt 1 | use
    gfx1200: load | global_wb | s_wait_loadcnt 1 | !use
    gfx1200: ds | ds3 | s_wait_dscnt 1 | use
    gfx1200: ds | s_wait_kmcnt 0 | s_wait_loadcnt 0 | !use
    gfx1200: scalar | s_wait_dscnt 0 | !use_s
    gfx1200: scalar | s_wait_kmcnt 0 | use_s
    gfx1200: load | load3 | s_wait_loadcnt_dscnt 0x13f | use
    gfx1200: load | load3 | s_wait_loadcnt_dscnt 0x200 | !use
    gfx1200: ds | ds3 | s_wait_loadcnt_dscnt 0x3f01 | use
    gfx1200: ds | ds3 | s_wait_loadcnt_dscnt 0x2 | !use
    gfx1200: ds | ds3 | s_wait_storecnt_dscnt 0x3f01 | use
    gfx1200: ds | ds3 | s_wait_storecnt_dscnt 0x2 | !use
    gfx1200: load | s_wait_storecnt_dscnt 0 | !use
    gfx1200: load | scalar | s_wait_idle | use | use_s
    gfx1200: load | vmcnt(5) | use
    gfx900:  load | !write | write
    gfx900:  load | load3 | vmcnt(1) | write
    gfx900:  load | s_branch on | on: | !write
    gfx900:  flat_lds | vmcnt(0) | !write
    gfx900:  scalar | !s_mov_b32 s2, 0
    gfx900:  scalar | !scalar
    gfx900:  load | load
    gfx1200: load | !load
    gfx900:  ds | ds
    gfx900:  load | !ds
    gfx900:  ds | !load
    gfx900:  load | !flat_lds
    gfx900:  load | global_load_short_d16_hi v2, v[0:1], off
    gfx900:  ds | !global_load_short_d16_hi v2, v[0:1], off
    gfx900:  load | !global_load_dword v2, v2, s[0:1]
    gfx900:  load | load3 | vmcnt(1) | !v_mov_b32 v3, 0
    gfx900:  ds | !write
    gfx900:  load | vmcnt(0) | ds | vmcnt(0) | !write
    gfx900:  load | lgkmcnt(0) | !v_cmp_eq_u32_e64 s[2:3], v2, v2
    gfx900:  scalar | s_add_u32 s8, s0, s0 | !v_cmp_eq_u32_e64 s[2:3], v6, v6
    gfx900:  load | flat_lds3 | flat_load_dword v11, v[0:1] | vmcnt(1) | use
    gfx1030: flat_both | vmcnt(0) | !use
    gfx900:  load | !return
    gfx900:  load | load3 | vmcnt(1) | !return
    gfx900:  scalar | vmcnt(0) | !return
    gfx900:  load | vmcnt(0) | store | return
    gfx900:  load | s_endpgm
    gfx1030: to_lds | !ds
    gfx1030: to_lds | !ds_write_b32 v4, v6
    gfx1030: to_lds | lgkmcnt(0) | !flat_lds
    gfx1030: to_lds | to_lds | vmcnt(1) | !ds
    gfx1030: to_lds | load3 | vmcnt(1) | ds
    gfx1030: to_lds | ds_read_b32 v2, v4 offset:128
    gfx1030: to_lds | !ds_read_b32 v2, v6 offset:126
    gfx1030: to_lds | s_mov_b32 m0, 128 | to_lds | vmcnt(1) | ds | !ds_read_b32 v3, v4 offset:128
"""
SHARED = 0x1000_0000


def early_lines(mcpu, lines):
    size = 64 if len(mcpu) == 6 else 32
    table = lab.buffer(np.zeros(64, np.uint32))
    inputs = {"v[0:1]": table, "s[0:1]": table, "m0": 0, "v6": 0, "s[30:31]": 0}
    inputs |= {"v4": 4 * LANES[:size], "v5": SHARED, "v10": LANES[:size] % 2}
    mask = "vcc" if size == 64 else "vcc_lo"
    mixed = [f"v_cmp_eq_u32 {mask}, 0, v10"]
    mixed += [f"v_cndmask_b32 v{8 + n}, v{n}, v{4 + n}, {mask}" for n in range(2)]
    found = run("\n".join([*mixed, *lines]), inputs, mcpu).findings
    return [finding for finding in found if finding.kind == "missing-wait"]


@pytest.mark.parametrize("case", [" ".join(line.split()) for line in CASES.strip().splitlines()])
def test_what_comes_too_early(case):
    mcpu, _, text = case.partition(": ")
    parts = text.split(" | ")
    lines = [SHORT.get(part.lstrip("!"), part.lstrip("!")) for part in parts]
    lines = [f"s_waitcnt {line}" if line.endswith(")") else line for line in lines]
    expected = [4 + n for n, part in enumerate(parts) if part.startswith("!")]
    assert [finding.line for finding in early_lines(mcpu, lines)] == expected


@pytest.mark.parametrize(
    ("mcpu", "names", "cause"),
    [
        ("gfx900", "load use", "v2 is read before a wait on vmcnt for the load on line 4"),
        ("gfx1200", "ds write", "v2 is overwritten before a wait on dscnt for the load on line 4"),
        ("gfx1200", "scalar return",
         "s2 is left to the caller before a wait on kmcnt for the load on line 4"),
        ("gfx1030", "to_lds ds", "LDS is read before a wait on vmcnt for the load to it on line 4"),
        ("gfx900", "flat_lds use", "v2 is read before a wait on lgkmcnt for the load on line 4; a "
         "flat load from LDS keeps no order, so only a wait for 0 covers it"),
    ],
)  # fmt: skip
def test_the_cause_names_the_register_the_counter_and_the_load(mcpu, names, cause):
    (finding,) = early_lines(mcpu, [SHORT[name] for name in names.split()])
    assert (finding.cause, finding.origin.line, finding.lanes[:2]) == (cause, 4, (0, 1))


@pytest.mark.parametrize(
    ("wait", "first", "counter"),
    [
        ("vmcnt(0) lgkmcnt(0)", "v_add_u32 v0, s4, v0", None),
        ("lgkmcnt(0)", "v_add_u32 v0, 1, v0", "vmcnt"),
        ("vmcnt(0) lgkmcnt(1)", "v_mov_b32 v0, 1", "lgkmcnt"),
        ("vmcnt(0)", "s_mov_b32 s4, 0", "lgkmcnt"),
        ("lgkmcnt(0)", "s_mov_b32 s4, 0", None),
        ("expcnt(0)", "s_nop 0", None),
    ],
)
def test_a_function_waits_for_its_callers_loads(wait, first, counter):
    body = f"f:\ns_waitcnt {wait}\n{first}\n"
    found = run(f".type f,@function\n{body}{SHORT['return']}").findings
    assert [(each.line, f"wait on {counter} " in each.cause) for each in found] == [
        (4, True)
    ] * bool(counter)
    assert not run(body + SHORT["return"]).findings  # Nothing says that it keeps the convention.
    assert not run(f".type f,@function\n{body}").findings  # A shader has no caller.


MIR_LOAD = "$vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec"
MIR_USE = "$vgpr3 = V_MOV_B32_e32 $vgpr2, implicit $exec"


@pytest.mark.parametrize(
    ("lines", "count"),
    [
        ([MIR_LOAD, MIR_USE], 0),
        (["S_WAITCNT 0", MIR_LOAD, MIR_USE], 1),
        (["S_WAITCNT 0", "S_WAITCNT_soft 0", MIR_LOAD, MIR_USE], 0),
        (["S_WAITCNT 0", "%0:vgpr_32 = IMPLICIT_DEF", MIR_LOAD, MIR_USE], 0),
        (["S_WAITCNT 0", MIR_LOAD, "$vgpr2 = IMPLICIT_DEF"], 0),
        (["S_WAITCNT 0", MIR_LOAD, "SI_RETURN"], 1),
        (["S_WAITCNT 0", MIR_LOAD, 'INLINEASM &"v_mov_b32 v2, 0", 1'], 1),
        (["S_WAITCNT 0", 'INLINEASM &"ds_read_b32 v2, v0", 1', "SI_RETURN"], 1),
    ],
)
def test_mir_is_checked_once_its_waits_are_in(lines, count):
    found = run("\n".join(lines), {"v[0:1]": lab.buffer([1])}).findings
    assert sum(finding.kind == "missing-wait" for finding in found) == count


@pytest.mark.parametrize(
    ("mcpu", "half", "count"), [("gfx1250", "hi", 0), ("gfx1250", "lo", 1), ("gfx1100", "hi", 1)]
)
def test_the_halves_of_a_register(mcpu, half, count):
    code = f"""
        S_WAIT_IDLE
        $vgpr2_lo16 = GLOBAL_LOAD_SHORT_D16_t16 $vgpr0_vgpr1, 0, 0, implicit $exec
        $vgpr2_{half}16 = V_MOV_B16_t16_e32 0, implicit $exec"""
    mattr = "+real-true16" + ",-d16-write-vgpr32" * (mcpu == "gfx1250")
    found = run(code, {"v[0:1]": lab.buffer([1]), "v2": 0}, mcpu, mattr).findings
    assert len(found) == count


@pytest.mark.parametrize(
    ("wait", "kinds"), [("s_waitcnt vmcnt(0)", []), ("s_nop 0", ["missing-wait", "race"])]
)
def test_a_barrier_does_not_wait_for_another_waves_load_to_lds(wait, kinds):
    code = f"""
        k:
        s_load_dwordx2 s[0:1], s[0:1], 0
        v_lshlrev_b32 v1, 2, v0
        v_readfirstlane_b32 s2, v1
        s_mov_b32 m0, s2
        s_waitcnt lgkmcnt(0)
        global_load_lds_dword v1, s[0:1]
        {wait}
        s_barrier
        v_xor_b32 v1, 0x100, v1
        ds_read_b32 v2, v1
        s_endpgm
        .amdhsa_kernel k
        .amdhsa_group_segment_fixed_size 512
        .amdhsa_user_sgpr_kernarg_segment_ptr 1
        .end_amdhsa_kernel"""
    kernel, data = lab.parse(code, mcpu="gfx942")["k"], np.zeros(128, np.uint32)
    findings = lab.launch(kernel, [data], global_size=256, local_size=128).findings
    assert sorted(each.kind for each in findings if each.kind != "hazard") == kinds


def test_the_table_of_waits_knows_that_a_flat_load_of_lds_keeps_no_order():
    code = "\n".join([SHORT["flat_lds"], SHORT["ds3"], SHORT["ds3"], "s_waitcnt lgkmcnt(1)"])
    table = lab.waits(run(code, {"v4": 0, "v5": SHARED}))
    assert table["waits for"].tolist() == [SHORT["ds3"]]
    assert table["still in flight"].tolist() == [2]


def test_only_the_wave_that_comes_early_is_reported():
    code = """s_load_dword s4, s[0:1], 0
        v_readfirstlane_b32 s5, v0
        s_cmp_eq_u32 s5, 64
        s_cbranch_scc1 on
        s_waitcnt 0
        on:
        v_mov_b32 v1, s4"""
    kernel = declared_kernel(code, **ONE_POINTER)
    (finding,) = lab.launch(kernel, [np.zeros(1)], grid=1, block=192).findings
    assert (finding.wave, len(finding.lanes)) == (1, 64)
