"""COPY and its kin, relative indexing, and values that are known when a program is loaded."""

import pytest
from snippets import LANES, mask, run

import amdgpu_lab as lab

ODD = mask(LANES % 2)
PAIR = "%0:vreg_64 = COPY $vgpr0_vgpr1\n"
FOUR = "%0:vreg_128 = COPY $vgpr0_vgpr1_vgpr2_vgpr3\n%1:sreg_32 = COPY $sgpr0\n"
INPUTS = {f"v{n}": 0x10001 * (10 + n) + 0x100000 for n in range(10)} | {
    f"s{n}": n + 2 for n in range(8)
}
V = [INPUTS[f"v{n}"] for n in range(10)]


def first_lane(trace, names):
    return [trace[name][0] if name[0] == "v" else trace[name] for name in names.split()]


@pytest.mark.parametrize(
    ("code", "names", "expected"),
    [
        ("$vgpr1_vgpr2 = COPY $vgpr0_vgpr1", "v0 v1 v2 v3", [V[0], V[0], V[1], V[3]]),
        ("$sgpr2_sgpr3 = COPY $sgpr0_sgpr1", "s2 s3", [2, 3]),
        ("$vgpr0_vgpr1 = COPY $sgpr2_sgpr3", "v0 v1", [4, 5]),
        ("$sgpr0_sgpr1 = COPY $vgpr2_vgpr3", "s0 s1", [V[2], V[3]]),
        ("$vgpr0_hi16 = COPY $vgpr1_lo16", "v0", [0x000B000A]),
        ("$vgpr0_lo16 = COPY $vgpr1_hi16", "v0", [0x001A001B]),
        ("$vgpr0_lo16 = COPY $sgpr1", "v0", [0x001A0003]),
        (f"{PAIR}%1:vgpr_32 = EXTRACT_SUBREG %0, %subreg.sub1\n$vgpr5 = COPY %1", "v5", [V[1]]),
        (f"{PAIR}%1:vreg_64 = KILL %0\n$vgpr4_vgpr5 = COPY %1", "v4 v5", V[:2]),
        ("$vgpr0 = KILL $vgpr1", "v0", V[:1]),
        (
            f"{PAIR}%1:vreg_64 = INSERT_SUBREG %0, $vgpr7, %subreg.sub1\n$vgpr4_vgpr5 = COPY %1",
            "v4 v5",
            [V[0], V[7]],
        ),
        (
            "%1:vreg_64 = SUBREG_TO_REG 0, $vgpr7, %subreg.sub0\n$vgpr4_vgpr5 = COPY %1",
            "v4 v5",
            [V[7], 0],
        ),
        (
            "$vgpr0_vgpr1 = REG_SEQUENCE $vgpr0, %subreg.sub1, $vgpr1, %subreg.sub0",
            "v0 v1",
            [V[1], V[0]],
        ),
        (
            "%0:vgpr_32 = REG_SEQUENCE $vgpr1_lo16, %subreg.hi16, $vgpr2_hi16, %subreg.lo16\n"
            "$vgpr0 = COPY %0",
            "v0",
            [0x000B001C],
        ),
        *(
            (f"%0:vgpr_32 = {name} $vgpr3\n$vgpr0 = COPY %0", "v0", [V[3]])
            for name in ("WQM", "SOFT_WQM", "STRICT_WQM", "STRICT_WWM", "WWM_COPY")
        ),
        ("SI_INIT_M0 $sgpr3\n$sgpr0 = COPY $m0", "s0", [5]),
        ("$sgpr0 = GET_GROUPSTATICSIZE", "s0", [0]),
        # Relative indexing, by the 2 in s0.
        (f"{FOUR}%2:vgpr_32 = SI_INDIRECT_SRC_V4 %0, %1, 1\n$vgpr5 = COPY %2", "v5", [V[3]]),
        (f"{FOUR}%2:vgpr_32 = SI_INDIRECT_SRC_V4 %0, %1, -2\n$vgpr5 = COPY %2", "v5", [V[0]]),
        (
            f"{FOUR}%2:vgpr_32 = V_INDIRECT_REG_READ_GPR_IDX_B32_V4 %0, %1, %subreg.sub1\n"
            "$vgpr5 = COPY %2",
            "v5",
            [V[3]],
        ),
        (
            f"{FOUR}%2:vgpr_32 = V_INDIRECT_REG_READ_GPR_IDX_B32_V4 %0, %1, 3\n$vgpr5 = COPY %2",
            "v5",
            [V[2]],
        ),
        *(
            (
                f"{FOUR}$m0 = COPY %1\n%2:vreg_128 = {write}\n$vgpr4_vgpr5_vgpr6_vgpr7 = COPY %2",
                "v4 v5 v6 v7",
                [V[9] if n == at else V[n] for n in range(4)],
            )
            for write, at in (
                ("SI_INDIRECT_DST_V4 %0, %1, -1, $vgpr9", 1),
                ("V_INDIRECT_REG_WRITE_MOVREL_B32_V4 %0, $vgpr9, %subreg.sub1", 3),
                ("V_INDIRECT_REG_WRITE_GPR_IDX_B32_V4 %0, $vgpr9, 1, 11", 2),
            )
        ),
        ("s_mov_b32 m0, s0\ns_nop 0\ns_movrels_b64 s[0:1], s[4:5]", "s0 s1", [8, 9]),
        ("s_mov_b32 m0, s0\ns_nop 0\ns_movreld_b64 s[2:3], s[0:1]", "s3 s4 s5 s6", [5, 2, 3, 8]),
        ("s_mov_b32 m0, s0\ns_nop 0\ns_movreld_b32 s2, s1", "s3 s4 s5", [5, 3, 7]),
        ("s_mov_b32 m0, 0xfc02fc01\ns_movrelsd_2_b32 s2, s0", "s3 s4 s5", [5, 3, 7]),
    ],
)
def test_what_is_copied(code, names, expected):
    mcpu = "gfx1030" if "_2_" in code else "gfx900"
    trace = run(code, INPUTS, mcpu)
    assert first_lane(trace, names) == expected
    assert not trace.findings


@pytest.mark.parametrize("mcpu", ["gfx803", "gfx900"])
def test_gpr_indexing_lasts_until_it_is_turned_off(mcpu):
    waiting = "s_nop 0\n" * 40
    code = f"""
        s_set_gpr_idx_on s0, gpr_idx(SRC0)\n{waiting}v_mov_b32 v8, v1
        s_set_gpr_idx_on s0, gpr_idx(DST)
        v_mov_b32 v4, v0
        s_set_gpr_idx_off
        v_mov_b32 v9, v1
    """
    trace = run(code, INPUTS | {"s0": 0x302}, mcpu)
    assert first_lane(trace, "v8 v4 v6 v9") == [V[3], V[4], V[0], V[1]]
    assert trace["m0"] == 0x8002


def test_an_index_may_differ_by_lane_until_its_loop_is_made():
    code = f"""{FOUR}%2:vgpr_32 = COPY $vgpr8
%3:vgpr_32 = SI_INDIRECT_SRC_V4 %0, %2, 0
%4:vreg_128 = SI_INDIRECT_DST_V4 %0, %2, 0, $vgpr9"""
    trace = run(code, INPUTS | {"v8": LANES % 5})
    assert trace["%3"][:4].tolist() == V[:4]
    assert trace.undefined_lanes("%3") == mask(LANES % 5 == 4)
    assert trace["%4.sub1"][:5].tolist() == [V[1], V[9], V[1], V[1], V[1]]
    (finding,) = trace.findings
    assert (finding.kind, finding.lanes) == ("out-of-bounds", tuple(range(4, 64, 5)))


@pytest.mark.parametrize(
    ("code", "index", "is_inside"),
    [
        ("v_movreld_b32 v5, 1", 250, True),
        ("v_movreld_b32 v5, 1", 251, False),
        ("v_movreld_b32 v5, 1", -5, True),
        ("v_movreld_b32 v5, 1", -6, False),
        ("s_movreld_b64 s[4:5], 1", 100, True),
        ("s_movreld_b64 s[4:5], 1", 101, False),
    ],
)
def test_an_index_past_the_register_file_is_reported(code, index, is_inside):
    kinds = [each.kind for each in run(code, {"m0": index}, "gfx1030").findings]
    assert kinds == ([] if is_inside else ["out-of-bounds"])


def test_a_copy_to_a_scalar_takes_the_first_active_lane():
    trace = run(
        "$sgpr0 = COPY $vgpr0\n$sgpr2_sgpr3 = COPY $vgpr0_vgpr1",
        {"v0": LANES, "v1": LANES + 9},
        exec=0b11000,
    )
    assert first_lane(trace, "s0 s2 s3") == [3, 3, 12]


def test_only_a_whole_wave_copy_writes_inactive_lanes():
    trace = run(
        "$vgpr1 = WWM_COPY $vgpr0\n$vgpr2 = COPY $vgpr0", {"v0": 7, "v1": 1, "v2": 2}, exec=1
    )
    assert (trace["v1"][:2].tolist(), trace["v2"][:2].tolist()) == ([7, 7], [7, 2])


@pytest.mark.parametrize(
    ("source", "expected"), [("$sgpr0_sgpr1", 0b0110), ("$vgpr0", 0b1010), ("$sgpr2", 0b1110)]
)
def test_through_a_vreg_1(source, expected):
    code = f"%0:vreg_1 = COPY {source}\n$sgpr4_sgpr5 = COPY %0\n$vgpr1 = COPY %0"
    trace = run(code, {"s[0:1]": 0b0111, "v0": LANES % 2 * 4, "s2": 8, "v1": 0}, exec=0b1110)
    assert trace["s[4:5]"] == mask(trace["v1"] == 1) == expected


@pytest.mark.parametrize(
    ("code", "value", "expected"),
    [
        ("$scc = COPY $sgpr0_sgpr1", 1 << 40, 1),
        ("$scc = COPY $sgpr0", 1 << 40, 0),
        ("$scc = COPY $sgpr0", 1, 1),
        ("%0:sreg_64 = COPY $sgpr0_sgpr1\n$scc = COPY %0", 1 << 40, 0),  # The lane is inactive.
        ("%0:sreg_64 = COPY $sgpr0_sgpr1\n$scc = COPY %0", 1 << 41, 1),
        ("%0:sreg_32 = COPY $sgpr0\n$scc = COPY %0", 1, 1),
    ],
)
def test_a_copy_to_scc(code, value, expected):
    assert run(code, {"s[0:1]": value}, exec=ODD)["$scc"] == expected


@pytest.mark.parametrize("scc", [0, 1])
def test_scc_is_copied_as_a_mask_before_allocation_and_as_a_bit_after(scc):
    trace = run("%0:sreg_64 = COPY $scc\n%1:sreg_32 = COPY $scc\n$sgpr0 = COPY $scc", {"$scc": scc})
    assert (trace["%0"], trace["%1"], trace["s0"]) == (scc * (2**64 - 1), scc * (2**32 - 1), scc)


@pytest.mark.parametrize("half", ["lo16", "hi16"])
def test_an_implicit_def_of_a_half_leaves_the_other_defined(half):
    code = f"""
        $vgpr0_{half} = IMPLICIT_DEF
        $vgpr1 = V_AND_B32_e32 65535, $vgpr0
        $vgpr2 = V_LSHRREV_B32_e32 16, $vgpr0
    """
    trace = run(code, {"v0": 5}, "gfx1100")
    undefined = [trace.undefined_lanes(name) != 0 for name in ("v1", "v2")]
    assert undefined == [half == "lo16", half == "hi16"]


def test_a_copy_of_an_undef_operand_is_undefined_whatever_the_register_holds():
    trace = run(f"{PAIR}%1:vreg_64 = COPY undef %0\n$vgpr4 = COPY undef $vgpr0", INPUTS, exec=ODD)
    assert trace.undefined_lanes("%1.sub1") & ODD == ODD
    assert trace.undefined_lanes("v4") == 0


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (f"{PAIR}%1:vgpr_32 = EXTRACT_SUBREG %0, %subreg.sub2", "has no part sub2"),
        ("$vgpr5 = EXTRACT_SUBREG $vgpr0_vgpr1, %subreg.sub2", "has no part sub2"),
        (f"{FOUR}%2:vgpr_32 = SI_INDIRECT_SRC_V4 %0, %1, %1", "must be a number"),
    ],
)
def test_refusals(code, cause):
    with pytest.raises(lab.LabError, match=cause):
        run(code, INPUTS)
