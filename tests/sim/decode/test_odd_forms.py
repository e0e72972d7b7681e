"""Forms that few programs have, each against the ISA manuals or LLVM's account of the pseudo."""

import numpy as np
import pytest
from snippets import LANES, in_waves, run

import amdgpu_lab as lab
from amdgpu_lab.sim.catalogue import meaning_of

NUMBERED = {f"v{n}": 10 * n for n in range(24)} | {f"s{n}": n for n in range(8)}


def firsts(trace, names):
    return [int(np.ravel(trace[name])[0]) for name in names.split()]


def test_a_relative_swap_takes_both_indices_from_m0():
    trace = run("s_mov_b32 m0, 0xfc03fc02\nv_swaprel_b32 v1, v10", NUMBERED, "gfx1030")
    assert firsts(trace, "v1 v4 v10 v12") == [10, 120, 100, 40]


@pytest.mark.parametrize("name", ["v_movrelsd_2_b32", "v_swaprel_b32"])
def test_each_index_of_a_relative_move_has_ten_bits(name):
    far_result, far_source = (
        run(f"s_mov_b32 m0, {m0}\n{name} v1, v2", NUMBERED, "gfx1030") for m0 in (512 << 16, 512)
    )
    assert [each.kind for each in far_result.findings] == ["out-of-bounds"]
    assert far_source.undefined_lanes("v1")


@pytest.mark.parametrize(("code", "names"), [
    ("s_mov_b32 m0, 40\nv_movreld_b32 v1, 7", "v41"),
    ("s_mov_b32 m0, -3\nv_movreld_b32 v9, 7", "v6"),
    ("s_mov_b32 m0, 40\ns_mov_b64 s[0:1], -1\ns_movreld_b64 s[2:3], s[0:1]", "s42 s43"),
])  # fmt: skip
def test_a_trace_has_what_is_written_far_from_the_register_that_is_named(code, names):
    got = firsts(run(code, NUMBERED, "gfx1030"), names)
    assert got == ([7] if names[0] == "v" else [2**32 - 1] * 2)


def test_the_index_of_gpr_indexing_can_change_and_has_eight_bits():
    code = """s_set_gpr_idx_on s1, gpr_idx(SRC0)
        s_set_gpr_idx_idx s0
        v_mov_b32 v0, v2
        s_set_gpr_idx_off"""
    trace = run(code, NUMBERED | {"s0": 0x1281, "v131": 77})
    assert firsts(trace, "v0 m0") == [77, 0x1081]


def test_the_first_vgpr_can_be_indexed():
    code = "s_mov_b32 m0, 200\ns_nop 0\nv_movreld_b32 v0, 7\nv_movrels_b32 v1, v0"
    trace = run(code, {}, "gfx1030", exec=0b10)
    assert trace["v1"][1] == 7
    assert trace.undefined_lanes("v200") & 3 == 1


def test_a_wave_shifts_left():
    trace = run("v_mov_b32_dpp v1, v0 wave_shl:1", {"v0": LANES, "v1": 99})
    assert trace["v1"].tolist() == [*range(1, 64), 99]


@pytest.mark.parametrize(("fetch", "expected"), [("", 0), ("fi:1", 17)])
def test_dpp8_reads_an_inactive_lane_only_if_asked(fetch, expected):
    code = f"v_mov_b32_dpp v1, v0 dpp8:[7,7,7,7,7,7,7,7] {fetch}"
    assert run(code, {"v0": LANES[:32] + 10, "v1": 99}, "gfx1030", exec=1)["v1"][0] == expected


@pytest.mark.parametrize("space", ["shared", "private"])
def test_an_aperture_is_four_gibibytes(space):
    trace = run(f"s_mov_b64 s[0:1], src_{space}_base\ns_mov_b64 s[2:3], src_{space}_limit")
    assert trace["s0"] == 0 < trace["s1"]
    assert trace["s[2:3]"] == trace["s[0:1]"] + 2**32 - 1


@pytest.mark.parametrize(("space", "read"), [
    ("shared", "ds_read_b32 v3, v0"), ("private", "scratch_load_dword v3, v0, off"),
])  # fmt: skip
def test_a_flat_store_in_an_aperture_goes_there_alone(space, read):
    code = f"""s_mov_b64 s[0:1], src_{space}_base
        v_mov_b32 v1, s1
        flat_store_dword v[0:1], v2
        s_waitcnt 0
        {read}
        s_waitcnt 0"""
    trace = run(code, {"v0": 4 * LANES, "v2": LANES + 5})
    assert (trace["v3"].tolist(), trace.findings) == ((LANES + 5).tolist(), [])


@pytest.mark.parametrize(("code", "size"), [
    ("global_atomic_add_u32 v1, v0, v2, s[0:1] scale_offset th:TH_ATOMIC_RETURN", 4),
    ("global_atomic_add_u64 v[4:5], v0, v[2:3], s[0:1] scale_offset th:TH_ATOMIC_RETURN", 8),
])  # fmt: skip
def test_a_scaled_offset_counts_the_elements_of_an_atomic(code, size):
    counts = np.zeros(32, f"u{size}")
    table = lab.buffer(counts)
    run(code, {"s[0:1]": table, "v0": LANES[:32], "v2": LANES[:32], "v3": 0}, "gfx1250")
    assert counts.tolist() == list(range(32))


def test_a_global_access_by_lane_number():
    inputs = {"s[0:1]": lab.buffer(np.arange(40, dtype="u4"))}
    trace = run("global_load_dword_addtid v1, s[0:1] offset:8\ns_waitcnt 0", inputs, "gfx1030")
    assert trace["v1"].tolist() == list(range(2, 34))


@pytest.mark.parametrize(("name", "expected"), [
    ("sshort", -0x7E7F), ("ushort", 0x8181), ("sbyte", -0x7F), ("ubyte", 0x81),
    ("short_d16", 0x8181),
])  # fmt: skip
def test_a_narrow_load_is_extended_by_its_name(name, expected):
    inputs = {"s[0:1]": lab.buffer(np.array([0x5555_8181], "u4")), "v0": 0, "v1": 0}
    lds = {"sshort": "i16", "ushort": "u16", "sbyte": "i8", "ubyte": "u8"}.get(name, "u16_d16")
    code = f"""global_load_{name} v1, v0, s[0:1]
        ds_write_b32 v0, v3
        ds_read_{lds} v2, v0
        s_waitcnt 0"""
    trace = run(code, inputs | {"v2": 0, "v3": 0x5555_8181}, exec=1)
    assert firsts(trace, "v1 v2") == [expected % 2**32] * 2


def test_a_scalar_offset_into_scratch_counts_the_bytes_of_the_whole_wave():
    code = """---
        name: f
        stack: [{ id: 0, size: 64, alignment: 4 }]
        machineFunctionInfo:
          scratchRSrcReg: '$sgpr0_sgpr1_sgpr2_sgpr3'
          stackPtrOffsetReg: '$sgpr32'
        body: |
          bb.0:
            BUFFER_STORE_DWORD_OFFSET $vgpr1, $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr32, 12, 0, 0
            $sgpr4 = S_ADD_U32 $sgpr32, 512
            $vgpr2 = BUFFER_LOAD_DWORD_OFFSET $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr4, 4, 0, 0
        ..."""
    trace = run(" " * 8 + code, {"v1": LANES})
    assert (trace["v2"].tolist(), trace.findings) == (LANES.tolist(), [])


@pytest.mark.parametrize(("high", "expected"), [(0, 0x1111_4000), (1, 0x4000_2222)])
@pytest.mark.parametrize(("mcpu", "mattr"), [("gfx900", ""), ("gfx906", "+sramecc")])
def test_a_formatted_half_keeps_the_other_unless_the_registers_have_ecc(
    mcpu, mattr, high, expected
):
    table = lab.buffer(np.array([2.0], "f4"))
    code = f"""s_mov_b32 s3, 0x27004
        buffer_load_format_d16{"_hi" * high}_x v1, off, s[0:3], 0
        s_waitcnt 0"""
    trace = run(code, {"s[0:1]": table, "s2": 4, "v1": 0x1111_2222}, mcpu, mattr)
    assert trace["v1"][0] == (0x4000 << 16 * high if mattr else expected)


def test_what_would_stop_the_run_is_harmless_in_an_inactive_lane():
    table = lab.buffer(np.arange(4, dtype="u4"))
    code = """%d:vreg_128 = COPY $vgpr0_vgpr1_vgpr2_vgpr3
        %d.sub3:vreg_128 = V_OR_B32_e32 %d.sub3, $vgpr4
        $vgpr5 = BUFFER_LOAD_DWORD_OFFSET %d, 0, 4, 0, 0"""
    inputs = {"v[0:3]": lab.descriptors([table], LANES * 0), "v4": np.where(LANES == 1, 1 << 30, 0)}
    inputs["v3"] = np.where(LANES == 1, 1 << 30, 0x27000)
    with pytest.raises(lab.LabError, match="its descriptor has"):
        run(code, inputs)
    assert run(code, inputs, exec=1)["v5"][0] == 1


@pytest.mark.parametrize(("code", "expected"), [
    ("$sgpr0 = SI_SPILL_S32_RESTORE %stack.0", "Reloads $sgpr0 from %stack.0"),
    ("SI_SPILL_V32_SAVE $vgpr0, %stack.0, $sgpr32, 0", "Spills $vgpr0 to %stack.0"),
])  # fmt: skip
def test_a_spill_says_which_way_it_goes(code, expected):
    text = f"---\nname: f\nstack: [{{ id: 0, size: 4 }}]\nbody: |\n  bb.0:\n    {code}\n...\n"
    assert meaning_of(lab.parse(text, mcpu="gfx900")[0].entry.first).startswith(expected)


def test_a_scalar_carry_is_a_full_mask():
    code = "%0:sreg_32, %1:sreg_64 = S_UADDO_PSEUDO $sgpr0, 1, implicit-def $scc"
    assert [run(code, {"s0": value})["%1"] for value in (5, -1)] == [0, 2**64 - 1]


def test_a_wide_carry_in_counts_its_high_half():
    code = "%0:sreg_32, %1:sreg_64 = S_ADD_CO_PSEUDO 1, 1, $sgpr0_sgpr1, implicit-def $scc"
    assert run(code, {"s[0:1]": 1 << 40})["%0"] == 3


def test_a_lane_mask_in_an_odd_pair_has_no_inactive_lanes():
    code = "%0:sgpr_96 = IMPLICIT_DEF\n%0.sub1_sub2:sgpr_96 = V_CMP_EQ_U32_e64 0, 0"
    trace = run(code, exec=1 << 40 | 2)
    assert (trace["%0.sub1"], trace["%0.sub2"]) == (2, 1 << 8)


def test_the_first_wave_to_reach_a_barrier_is_told_so():
    code = (
        "s_barrier_signal_isfirst -1\ns_barrier_wait -1\ns_cselect_b32 s4, 1, 0\nv_mov_b32 v1, s4"
    )
    (got,), _ = in_waves(code, {1: np.zeros((3, 32))}, [1], "gfx1200")
    assert got[:, 0].tolist() == [1, 0, 0]


def test_an_undefined_input_of_a_phi_leaves_the_other_lanes_alone():
    code = """bb.0:
          %a:vgpr_32 = COPY $vgpr0
          %saved:sreg_64 = SI_IF $sgpr0_sgpr1, %bb.2
        bb.1:
        bb.2:
          %r:vgpr_32 = PHI %a, %bb.0, undef %a, %bb.1
          %s:sreg_32 = PHI $sgpr2, %bb.0, $sgpr3, %bb.1
          SI_END_CF %saved"""
    trace = run(code, {"v0": LANES, "s[0:1]": 0b10, "s2": 4, "s3": 5})
    assert (trace["%r"].tolist(), trace["%s"]) == (LANES.tolist(), 5)


@pytest.mark.parametrize(("mcpu", "code", "expected"), [
    ("gfx803", "v_max_f32 v1, v0, v0", 1),
    ("gfx900", "v_max_f32 v1, v0, v0", 0),
    ("gfx900", "v_mul_f32 v1, v0, v2", 0),
])  # fmt: skip
def test_min_and_max_keep_denormals_up_to_gfx8(mcpu, code, expected):
    flush = "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 2"  # Only the inputs.
    assert run(f"{flush}\n{code}", {"v0": 1, "v2": 2.0**100}, mcpu)["v1"][0] == expected


@pytest.mark.parametrize(("mcpu", "code", "expected"), [
    ("gfx1030", "v_dot2_f32_f16 v0, v1, v1, 0 clamp", 0x3F800000),
    ("gfx1100", "v_dot2_f32_f16 v0, v1, v1, 0 clamp", 0x40800000),
    ("gfx1100", "v_dot4_u32_u8 v0, v1, v1, -1 clamp", 2**32 - 1),
    ("gfx1200", "v_dot4_u32_u8 v0, v1, v1, -1 clamp", 0x40 * 0x40 - 1),
])  # fmt: skip
def test_later_processors_ignore_the_clamp_of_a_dot_product(mcpu, code, expected):
    assert run(code, {"v1": 0x4000}, mcpu)["v0"][0] == expected


@pytest.mark.parametrize(("code", "value", "expected"), [
    ("v_rcp_f16 v1, v0", 0x0001, 0x7BFF), ("v_rcp_f16 v1, v0", 0x0000, 0x7C00),
])  # fmt: skip
def test_only_a_division_by_zero_is_infinite_with_the_overflow_bit(code, value, expected):
    code = f"s_setreg_imm32_b32 hwreg(HW_REG_MODE, 23, 1), 1\n{code}"
    assert run(code, {"v0": value})["v1"][0] == expected


@pytest.mark.parametrize(("code", "expected"), [
    ("v_pk_add_f32 v[0:1], 0x3f800001, 0", [0x3F800001] * 2),
    ("v_dot2_f16_f16 v0, 1, v2, 0", [2]),
    ("v_dot2_f16_f16 v0, -1.0, v2, 0", [0xC000]),
])  # fmt: skip
def test_one_constant_serves_both_elements(code, expected):
    trace = run(code, {"v0": 0, "v2": 0x3C00_3C00}, "gfx1250" if "pk" in code else "gfx1100")
    assert firsts(trace, "v0 v1")[: len(expected)] == expected


def test_a_spill_slot_is_as_large_as_its_widest_spill():
    """stack-slot-coloring gives one slot to spills of several widths."""
    code = """
    name: f
    stack:
      - {id: 0, type: spill-slot, size: 16, alignment: 4, stack-id: sgpr-spill}
      - {id: 1, type: spill-slot, size: 4, alignment: 4, stack-id: sgpr-spill}
    body: |
      SI_SPILL_S32_SAVE $sgpr4, %stack.0, implicit $exec
      SI_SPILL_S32_SAVE $sgpr5, %stack.1, implicit $exec
      SI_SPILL_S128_SAVE $sgpr0_sgpr1_sgpr2_sgpr3, %stack.0, implicit $exec
      $sgpr7 = SI_SPILL_S32_RESTORE %stack.1, implicit $exec
    """
    assert run(code, NUMBERED)["s7"] == 5


@pytest.mark.parametrize("name", ["cdbgsys", "cdbguser", "cdbgsys_or_user", "cdbgsys_and_user"])
def test_no_debugger_is_attached(name):
    assert run(f"s_cbranch_{name} .Lend\ns_mov_b32 s0, 9\n.Lend:\ns_endpgm", NUMBERED)["s0"] == 9


def test_a_far_branch_goes_to_its_block_s_successor():
    code = """
    bb.0:
      successors: %bb.2
      $sgpr4_sgpr5 = S_GETPC_B64
      $sgpr4 = S_ADD_U32 $sgpr4, <mcsymbol far>, implicit-def $scc
      S_SETPC_B64 $sgpr4_sgpr5
    bb.1:
      $sgpr0 = S_MOV_B32 8
    bb.2:
      $sgpr1 = S_MOV_B32 9
    """
    assert firsts(run(code, NUMBERED), "s0 s1") == [0, 9]


@pytest.mark.parametrize("repeats", [1, 30])
def test_a_mask_that_differs_by_lane_gives_each_lane_its_own_bit(repeats):
    """Before si-fix-sgpr-copies, a select of two masks is meant lane by lane."""
    code = f"""
    bb.0:
      %mask:sreg_64_xexec = COPY $vgpr0_vgpr1
    bb.1:
      $vgpr2 = V_CNDMASK_B32_e64 0, 0, 0, 1, %mask, implicit $exec
      $sgpr0 = S_ADD_U32 $sgpr0, 1, implicit-def $scc
      S_CMP_LT_U32 $sgpr0, {repeats}, implicit-def $scc
      S_CBRANCH_SCC1 %bb.1, implicit $scc
    bb.2:
      %rest:sreg_64 = SI_IF %mask, %bb.3, implicit-def $exec, implicit-def $scc, implicit $exec
    bb.3:
    """
    wanted, own = LANES % 3 == 0, np.uint64(1) << LANES.astype(np.uint64)
    trace = run(code, {"v[0:1]": np.where(wanted, own, ~own), "s0": 0})
    assert trace["v2"].tolist() == wanted.tolist()
    assert trace["exec"] == int(own[wanted].sum())


def test_a_store_is_undefined_only_in_the_lanes_that_were_not_written():
    code = """
    v_mov_b32 v2, 5
    s_mov_b64 exec, 3
    global_store_dword v[0:1], v2, off
    """
    trace = run(code, {"v[0:1]": lab.buffer(np.zeros(64, np.int32)).at(LANES)}, exec=1)
    assert [(each.kind, each.lanes) for each in trace.findings] == [("undefined", (1,))]
