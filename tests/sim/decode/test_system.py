"""Waits, clocks, barriers and hardware registers."""

import numpy as np
import pytest
from snippets import ONE_POINTER, declared_kernel, run

import amdgpu_lab as lab
from amdgpu_lab.sim.catalogue import meaning_of

VECTOR, OTHER = "vector memory access", "LDS or scalar memory access"


@pytest.mark.parametrize(
    ("mcpu", "code", "meaning"),
    [
        # vmcnt has four bits before gfx9, and lgkmcnt before gfx10. The largest count never waits.
        ("gfx803", "s_waitcnt lgkmcnt(0)", f"until no {OTHER} is outstanding"),
        ("gfx803", "s_waitcnt vmcnt(14)", f"until at most 14 {VECTOR}es are outstanding"),
        ("gfx900", "s_waitcnt vmcnt(15)", f"until at most 15 {VECTOR}es are outstanding"),
        ("gfx900", "s_waitcnt vmcnt(62)", f"until at most 62 {VECTOR}es are outstanding"),
        ("gfx900", "s_waitcnt lgkmcnt(14)", f"until at most 14 {OTHER}es are outstanding"),
        ("gfx1030", "s_waitcnt lgkmcnt(15)", f"until at most 15 {OTHER}es are outstanding"),
        ("gfx1100", "s_waitcnt lgkmcnt(62)", f"until at most 62 {OTHER}es are outstanding"),
        ("gfx1201", "s_wait_kmcnt 0", f"until no {OTHER} is outstanding"),
        ("gfx1201", "s_wait_loadcnt 0", f"until no {VECTOR} is outstanding"),
        ("gfx900", "s_waitcnt expcnt(0)", "for earlier operations"),
        (
            "gfx900",
            "s_waitcnt 0",
            f"until no {VECTOR} is outstanding and no {OTHER} is outstanding",
        ),
    ],
)
def test_a_wait_says_what_it_waits_for(mcpu, code, meaning):
    assert meaning_of(next(lab.parse(code, mcpu=mcpu)[0].instructions())) == f"Waits {meaning}"


def test_the_clock_counts_its_readings():
    trace = run("s_memtime s[0:1]\ns_memrealtime s[2:3]\ns_waitcnt 0")
    assert (trace["s0"], trace["s1"], trace["s2"]) == (1, 0, 2)
    code = "s_sendmsg_rtn_b32 s0, sendmsg(MSG_RTN_GET_REALTIME)\ns_waitcnt 0"
    assert run(code, mcpu="gfx1100")["s0"] == 1


@pytest.mark.parametrize(
    ("code", "mcpu", "words"),
    [
        ("s_sendmsg_rtn_b32 s0, sendmsg(MSG_RTN_GET_DOORBELL)", "gfx1100", "the only message"),
        ("s_sendmsg 2", "gfx900", "S_SENDMSG"),
        ("s_sendmsg 4", "gfx900", "S_SENDMSG"),
        ("s_barrier_signal_isfirst 1", "gfx1201", "named barriers"),
        ("s_getreg_b32 s0, hwreg(28)", "gfx1201", "hardware register 28"),
        ("s_setreg_b32 hwreg(19), s0", "gfx1030", "hardware register 19"),
        ("s_setreg_b32 hwreg(22), s0", "gfx1030", "hardware register 22"),
        ("s_setreg_b32 hwreg(HW_REG_MODE, 27, 1), s0", "gfx900", "GPR_IDX_EN"),
        ("s_setreg_b32 hwreg(HW_REG_MODE, 28, 1), s0", "gfx803", "VSKIP"),
        ("s_waitcnt_vmcnt s0, 0", "gfx1030", "a count in a register"),
        ("s_set_vgpr_msb 1", "gfx1250", "S_SET_VGPR_MSB"),
        ("s_set_vgpr_msb 0x80", "gfx1250", "S_SET_VGPR_MSB"),
    ],
)
def test_what_is_not_simulated_is_refused(code, mcpu, words):
    with pytest.raises(lab.LabError, match=words):
        run(code, {"s0": 1}, mcpu)


def test_answers_that_are_always_the_same():
    trace = run("s_set_vgpr_msb 0x100\ns_getreg_b32 s0, hwreg(28)\ns_sendmsg 3", mcpu="gfx1250")
    assert trace["s0"] == 0
    assert run("s_alloc_vgpr 32", {"$scc": 0}, "gfx1201")["$scc"] == 1


@pytest.mark.parametrize(("groups", "waves"), [(1, 1), (2, 3)])
def test_one_wave_of_each_work_group_is_the_first_at_a_barrier(groups, waves):
    code = """s_load_b64 s[4:5], s[0:1], 0
        s_barrier_signal_isfirst -1
        s_cselect_b32 s6, 1, 0
        s_barrier_wait -1
        v_mov_b32 v1, s6
        v_lshlrev_b32 v0, 2, v0
        s_wait_kmcnt 0
        global_atomic_add_u32 v0, v1, s[4:5]"""
    kernel = declared_kernel(code, "gfx1201", **ONE_POINTER)
    out = np.zeros(32 * waves, np.uint32)
    lab.launch(kernel, [out], grid=groups, block=32 * waves)
    assert out[::32].tolist() == [groups] + [0] * (waves - 1)
