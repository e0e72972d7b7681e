"""Faults that a GPU hides are found, and code that only looks faulty is left alone."""

import numpy as np
import pytest
from snippets import LANES, run

import amdgpu_lab as lab

STORE = "\nglobal_store_dword v[8:9], v1, off"


def findings(code, inputs=None, mcpu="gfx900", **options):
    given = {"v[8:9]": lab.buffer(np.zeros(64, np.uint32), "out"), "v0": 1} | (inputs or {})
    return run(code, given, mcpu, **options).findings


@pytest.mark.parametrize(
    ("code", "what", "story"),
    [
        ("v_add_u32 v1, v0, v5" + STORE, "what is stored", "nothing had written v5"),
        ("v_mov_b32 v8, v5\nglobal_load_dword v1, v[8:9], off", "the address", "written v5"),
        ("s_cmp_eq_u32 s3, 12345\ns_cbranch_scc1 x\nx:", "a branch", "written s3"),
        (
            "v_cmp_eq_u32 vcc, 42, v5\ns_and_saveexec_b64 s[0:1], vcc",
            "which lanes run",
            "written v5",
        ),
        (
            "ds_read_b32 v1, v0\ns_waitcnt 0" + STORE,
            "what is stored",
            "LDS that nothing had written",
        ),
        (
            "s_mov_b32 s0, 0\nscratch_store_dword off, v5, s0\nscratch_load_dword v1, off, s0\n"
            "s_waitcnt 0" + STORE,
            "what is stored",
            "nothing had written v5",
        ),
    ],
)
def test_an_undefined_value_that_matters(code, what, story):
    finding = findings(code)[0]
    assert finding.kind == "undefined"
    assert f"decides {what}" in finding.cause and story in finding.cause


def test_it_names_the_lanes_and_the_implicit_def():
    code = """\
        $vgpr1 = IMPLICIT_DEF
        $exec = S_MOV_B64 3
        $vgpr1 = V_MOV_B32_e32 0, implicit $exec
        $exec = S_MOV_B64 15
        GLOBAL_STORE_DWORD $vgpr8_vgpr9, $vgpr1, 0, 0, implicit $exec"""
    (finding,) = findings(code)
    assert (finding.line, finding.lanes, finding.origin.line, finding.step) == (5, (2, 3), 1, 4)


@pytest.mark.parametrize(
    "code",
    [
        "v_and_b32 v1, 0, v5",
        "v_xor_b32 v1, v5, v5",
        "v_lshl_or_b32 v2, v5, 16, v0\nv_and_b32 v1, 0xffff, v2",
        "v_mov_b32 v2, 1\nv_mad_u64_u32 v[1:2], vcc, v0, v0, v[2:3]",
        "s_or_b64 s[0:1], s[0:1], exec\nv_cndmask_b32_e64 v1, v5, v0, s[0:1]",
        "v_writelane_b32 v5, 7, 2\ns_mov_b32 s0, 0\nscratch_store_dword off, v5, s0\n"
        "scratch_load_dword v6, off, s0\ns_waitcnt 0\nv_readlane_b32 s1, v6, 2\nv_mov_b32 v1, s1",
    ],
)
def test_an_undefined_value_that_does_not_matter(code):
    assert findings(code + STORE) == []


def test_an_access_out_of_bounds_is_reported_and_dropped():
    out = lab.buffer(np.zeros(60, np.uint32), "out")
    (finding,) = findings("v_mov_b32 v1, 7" + STORE, {"v[8:9]": out.at(LANES.astype(int) - 1)})
    assert (finding.kind, finding.lanes) == ("out-of-bounds", (0, 61, 62, 63))
    assert finding.cause == "lane 0 writes 4 bytes at offset -4 of out, which has 240 bytes"
    assert (out.array == 7).all()


LOADS = "global_load_dword v1, v[8:9], off\nglobal_load_dword v2, v[8:9], off\n"
SCALAR_LOADS = "s_load_dword s2, s[0:1], 0\ns_load_dword s3, s[0:1], 0\n"


@pytest.mark.parametrize(
    ("mcpu", "code", "is_early"),
    [
        ("gfx900", LOADS + "s_waitcnt vmcnt(1)\nv_mov_b32 v3, v1", False),
        ("gfx900", LOADS + "s_waitcnt vmcnt(1)\nv_mov_b32 v3, v2", True),
        ("gfx900", LOADS + "s_waitcnt lgkmcnt(0)\nv_mov_b32 v3, v1", True),
        ("gfx1100", LOADS + "s_waitcnt vmcnt(0)\nv_mov_b32 v3, v2", False),
        ("gfx1200", LOADS + "s_wait_loadcnt 1\nv_mov_b32 v3, v2", True),
        # Stores count with loads up to gfx9, and on their own from gfx10.
        ("gfx900", LOADS + "global_store_dword v[8:9], v0, off\n"
         "s_waitcnt vmcnt(1)\nv_mov_b32 v3, v2", False),
        ("gfx1030", LOADS + "global_store_dword v[8:9], v0, off\n"
         "s_waitcnt vmcnt(1)\nv_mov_b32 v3, v2", True),
        # Scalar loads come back in any order.
        ("gfx900", SCALAR_LOADS + "s_waitcnt lgkmcnt(1)\ns_mov_b32 s4, s2", True),
        ("gfx900", SCALAR_LOADS + "s_waitcnt lgkmcnt(0)\ns_mov_b32 s4, s3", False),
    ],
)  # fmt: skip
def test_a_read_before_its_wait(mcpu, code, is_early):
    found = findings(code, {"s[0:1]": lab.buffer([1])}, mcpu)
    assert [(each.kind, each.line) for each in found] == [
        ("missing-wait", code.count("\n") + 1)
    ] * is_early


def test_a_copy_of_16_bits_leaves_the_other_half_undefined():
    code = "%0:vgpr_32 = COPY $vgpr0_lo16\n%1:vgpr_32 = V_AND_B32_e32 65535, %0, implicit $exec"
    trace = run(code, {"v0": 0x12345678}, "gfx1100")
    assert (trace["%1"][0], trace.undefined_lanes("%1")) == (0x5678, 0)
    assert trace.undefined_lanes("%0") == 2**32 - 1


def test_an_undefined_value_is_traced_to_the_store_that_skipped_its_lanes():
    code = """scratch_store_dword off, v0, s2 offset:8
        s_mov_b64 exec, 1
        scratch_store_dword off, v0, s2
        s_mov_b64 exec, 3
        scratch_load_dword v1, off, s2
        s_waitcnt 0
        ds_write_b32 v1, v0"""
    (finding,) = run(code, {"v0": 0, "s2": 0}).findings
    assert (finding.lanes, finding.origin.line) == ((1,), 3)
    assert finding.cause.endswith("in lanes that exec had off for the store on line 3")


def test_the_blame_goes_to_the_operand_that_is_undefined_in_an_active_lane():
    code = """
        %0:vgpr_32 = IMPLICIT_DEF
        %1:vgpr_32 = IMPLICIT_DEF
        $exec = S_MOV_B64 1
        %0:vgpr_32 = V_MOV_B32_e32 0, implicit $exec
        %2:vgpr_32 = V_MOV_B32_dpp %0, %1, 228, 15, 15, 0, implicit $exec
        DS_WRITE_B32_gfx9 %2, %0, 0, 0, implicit $exec
    """
    assert "IMPLICIT_DEF" in (finding := run(code).findings[0]).cause
    assert str(finding.origin).startswith("%1")
