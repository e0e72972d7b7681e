import pytest

import amdgpu_lab as lab


def test_a_mnemonic_and_its_opcode_are_described_alike():
    described = lab.describe("v_cndmask_b32")
    assert "V_CNDMASK_B32_e64" in described.opcodes
    assert {"gfx600", "gfx1201"} <= set(described.processors)
    assert [row.name for row in described.operands][:3] == ["vdst", "src0", "src1"]
    assert lab.describe("V_CNDMASK_B32_e32").meaning == described.meaning


def test_it_knows_which_processors_have_an_instruction():
    assert lab.describe("v_mfma_f32_16x16x32_bf16").processors == ["gfx950"]
    with pytest.raises(lab.LabError, match="gfx900 has no instruction v_dot2_f32_f16"):
        lab.describe("v_dot2_f32_f16", mcpu="gfx900")
    with pytest.raises(lab.LabError, match="did you mean v_cndmask_b32"):
        lab.describe("v_cndmsk_b32")


def test_it_says_what_the_simulator_lacks():
    assert lab.describe("v_movrels_b32", mcpu="gfx1030").is_simulated
    assert not lab.describe("image_load").is_simulated


def test_a_description_in_full():
    assert repr(lab.describe("v_mac_f32", mcpu="gfx900")).splitlines()[:7] == [
        "v_mac_f32_e32 v0, v1, v2",
        lab.describe("V_MAC_F32_e32").meaning,
        "  vdst       written  32-bit VGPR",
        "  src0       read     32-bit VGPR or SGPR, or a constant",
        "  src1       read     32-bit VGPR",
        "  src2       read     the same register as vdst",
        "  implicit   read     mode",
    ]


def test_whole_generations_are_named_as_such():
    every = ", ".join(f"all gfx{generation}" for generation in range(6, 13))
    assert lab.describe("s_endpgm").processors_in_short == every
    assert lab.describe("v_mfma_f32_16x16x32_bf16").processors_in_short == "gfx950"
    assert lab.describe("SI_IF").processors_in_short.startswith("none")


def test_a_pseudo_instruction_is_shown_as_mir():
    assert lab.describe("V_MOV_B64_PSEUDO").example.startswith("$vgpr0_vgpr1 = V_MOV_B64_PSEUDO ")
    assert (lab.describe("COPY").example, lab.describe("COPY").operands) == ("COPY", [])


@pytest.mark.parametrize(
    ("name", "example"),
    [
        ("V_MOV_B32_dpp", "v_mov_b32_dpp v0, v1 quad_perm:[0,1,2,3] row_mask:0xf bank_mask:0xf"),
        (
            "V_MOV_B32_sdwa",
            "v_mov_b32_sdwa v0, v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:DWORD",
        ),
        ("v_pk_add_f16", "v_pk_add_f16 v0, v1, v2"),
        ("s_getreg_b32", "s_getreg_b32 s0, hwreg(HW_REG_MODE)"),
        ("s_sendmsg", "s_sendmsg sendmsg(MSG_INTERRUPT)"),
        ("s_barrier_wait", "s_barrier_wait -1"),
        ("s_waitcnt_vscnt", "s_waitcnt_vscnt null, 0x0"),
    ],
)
def test_an_example_has_neutral_modifiers(name, example):
    assert lab.describe(name).example == example


def test_an_approximation_is_said_to_be_one():
    assert "last bits" in lab.describe("v_rcp_f32").meaning
    assert "last bits" not in lab.describe("v_add_f32").meaning
