"""Every operand and modifier is honoured, or refused by name."""

import pytest
from isa_manual.opcodes import OPCODES
from snippets import run

import amdgpu_lab as lab
from amdgpu_lab import target
from amdgpu_lab.mir import BlockRef, Imm, Instruction
from amdgpu_lab.sim.catalogue import example_of as sample
from amdgpu_lab.sim.decode import decode
from amdgpu_lab.sim.decode.unread import fully_read, ignore, ignore_bits
from amdgpu_lab.sim.engine.program import Program
from amdgpu_lab.sim.errors import Unsupported
from amdgpu_lab.sim.isa import DEFINITIONS, Definition
from amdgpu_lab.sim.isa.definitions import F32, R, T
from amdgpu_lab.sim.state.steps import Step, idle, nothing


def machine_opcodes():
    """Each opcode that one of these processors can encode, with the newest that can."""
    subtargets = [target.subtarget(f"gfx{number}") for number in (1250, 1100, 1030, 942, 900)]
    for name in target.opcode_names():
        owners = (each for each in subtargets if each.mnemonics.get(name, "")[:1].islower())
        if owner := next(owners, None):
            yield target.opcode(name), owner


LAYOUTS = list({opcode.operands: (opcode, on) for opcode, on in machine_opcodes()}.values())
# Caches are not modelled, swz is not encoded, and the source modifiers repeat the other four.
HARMLESS = {"cpol", "swz", "op_sel", "op_sel_hi", "neg_lo", "neg_hi"}


def test_no_operand_of_any_layout_can_be_left_unread():
    refused = 0
    for opcode, subtarget in LAYOUTS:
        instruction = sample(opcode, subtarget)
        for position, info in enumerate(opcode.operands):
            if info.name in HARMLESS or opcode.is_variadic:
                continue
            if isinstance(instruction[position], BlockRef):
                continue
            if isinstance(instruction[position], Imm):
                instruction[position] = 1

            def read_the_others(instruction=instruction, position=position):
                others = [instruction[n] for n in range(len(instruction.operands)) if n != position]
                return Step(others.append, instruction)

            name = info.name.removesuffix("_modifiers") or f"operand {position}"
            with pytest.raises(Unsupported, match=name):
                fully_read(instruction, read_the_others)
            assert type(instruction) is Instruction
            refused += 1
    assert refused > 3000


def test_each_bit_of_the_source_modifiers_is_read_or_refused_by_name():
    instruction = lab.parse("v_add_f32_e64 v0, -|v1|, v2", mcpu="gfx900")[0].blocks[0].first

    def reading(*masks):
        ignore(instruction, "vdst", "src0", "src1", "no_such_operand")
        for mask in masks:
            ignore_bits(instruction.imm("src0_modifiers"), mask)
        return Step(print, instruction)

    assert fully_read(instruction, lambda: reading(1, 2))
    with pytest.raises(Unsupported, match="neg on its 'src0' operand"):
        fully_read(instruction, lambda: reading(2))
    with pytest.raises(Unsupported, match="abs or neg_hi on its 'src0' operand"):
        fully_read(instruction, lambda: reading(1, 4))
    assert fully_read(instruction, lambda: nothing(instruction, "Is a hint")).run is idle


def test_the_plain_form_of_every_meaning_is_fully_read():
    for opcode, subtarget in machine_opcodes():
        if (
            opcode.name in OPCODES.get(opcode.name.partition("_e64")[0], ())
            and "CMP" not in opcode.name
        ):
            instruction = sample(opcode, subtarget)
            assert decode(instruction, Program(instruction.function).entry.operands).meaning


@pytest.mark.parametrize(
    ("mcpu", "code", "cause"),
    [
        ("gfx950", "v_cvt_f32_bf16_e64 v0, v1 clamp", "clamp is not simulated"),
        (
            "gfx900",
            "$vgpr0 = V_MAX3_I16_e64 1, $vgpr1, 0, $vgpr1, 0, $vgpr1, 0, 0",
            "neg on its 'src0'",
        ),
        ("gfx900", "$vgpr0 = V_ADD_F32_e64 0, $vgpr1, 4, $vgpr1, 0, 0", "op_sel on its 'src1'"),
        ("gfx900", "$vgpr0 = V_ADD_F32_e64 8, $vgpr1, 0, $vgpr1, 0, 0", "op_sel_hi on its 'src0'"),
        (
            "gfx900",
            "$vgpr0 = V_ADD_F32_e64 32, $vgpr1, 0, $vgpr1, 0, 0",
            "'src0_modifiers' operand is 32",
        ),
        ("gfx900", "$vgpr0 = V_MOV_B32_dpp $vgpr0, $vgpr1, 324, 15, 15, 0", "0x144 is not a DPP"),
        ("gfx900", "ds_swizzle_b32 v0, v1 offset:1 gds", "'gds' operand is"),
        ("gfx900", "s_getreg_b32 s0, hwreg(HW_REG_STATUS)", "hardware register 2 "),
        ("gfx900", "s_setreg_b32 hwreg(HW_REG_TRAPSTS), s0", "hardware register 3 "),
        ("gfx900", "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 27, 1), 1", "sets GPR_IDX_EN"),
        ("gfx900", "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 28, 1), 1", "sets VSKIP"),
        ("gfx900", "s_sendmsghalt sendmsg(MSG_INTERRUPT)", "no definition"),
        ("gfx1250", "s_set_vgpr_msb 1", "no definition"),
        ("gfx1250", "s_set_vgpr_msb 128", "no definition"),
        ("gfx950", "v_cvt_pk_bf16_f32 v0, v1, v2 mul:2", "'omod' operand is 1"),
        ("gfx942", "v_mfma_f32_4x4x1_16b_f32 a[0:3], v0, v1, a[0:3] cbsz:5", "beyond its 16"),
        ("gfx1250", "v_wmma_f32_16x16x4_f32 v[0:7], v[8:9], v[8:9], v[0:7]", "matrix instr"),
        ("gfx900", "image_load v0, v[1:4], s[0:7] dmask:1", "image instructions"),
        ("gfx900", "%0:_(s32) = G_IMPLICIT_DEF", "run instruction selection first"),
        (
            "gfx1030",
            "$vgpr0 = V_MOVRELS_B32_sdwa 0, $vgpr1, 0, 6, 0, 6",
            "relative indexing with SDWA",
        ),
        ("gfx900", "s_set_gpr_idx_on s0, gpr_idx(SRC0)\nv_add_f32 v0, v1, v2", "only a V_MOV_B32"),
        (
            "gfx900",
            "s_set_gpr_idx_on s0, gpr_idx(SRC0,DST)\nv_mov_b32 v0, v1",
            "one indexed operand",
        ),
        (
            "gfx900",
            "s_set_gpr_idx_on s0, gpr_idx(SRC0)\ns_branch a\na:\ns_set_gpr_idx_off",
            "same block",
        ),
    ],
)
def test_refusals(mcpu, code, cause):
    with pytest.raises(lab.LabError, match=cause):
        run(code, {"s0": 0}, mcpu)


def test_an_instruction_that_has_lost_an_operand_is_refused():
    instruction = sample(target.opcode("S_ADD_U32"), target.subtarget("gfx900"))
    instruction.remove_operand(2)
    with pytest.raises(Unsupported, match="gives it 3 explicit operands, and it has 2"):
        decode(instruction, Program(instruction.function).entry.operands)


@pytest.mark.parametrize(
    ("field", "value"), [("src0_modifiers", 1), ("src1_modifiers", 2), ("src0_sel", 4)]
)
def test_modifiers_on_pk_fmac_are_refused(field, value):
    instruction = sample(target.opcode("V_PK_FMAC_F16_sdwa"), target.subtarget("gfx1030"))
    instruction[field] = value
    with pytest.raises(Unsupported, match="neg, abs and SDWA"):
        decode(instruction, Program(instruction.function).entry.operands)


def test_a_wave64_cannot_run_a_dual_instruction():
    opcode = target.opcode("V_DUAL_MOV_B32_e32_X_MOV_B32_e32_gfx11")
    instruction = sample(opcode, target.subtarget("gfx1100", "+wavefrontsize64"))
    with pytest.raises(Unsupported, match="only a wave32"):
        decode(instruction, Program(instruction.function).entry.operands)


def test_a_definition_cannot_take_a_small_float_from_its_name():
    def convert(a: T) -> R:
        return a

    for name in ("V_CVT_F32_FP8", "V_CVT_F32_BF16", "V_CVT_F32_F8"):
        with pytest.raises(TypeError, match="must spell out"):
            _ = Definition(name, convert).parameters


@pytest.mark.parametrize(("name", "listed"), [("V_CVT_F32_FP8", "i32"), ("V_CVT_F32_F16", "f16")])
def test_a_definition_must_agree_with_the_tables(monkeypatch, name, listed):
    def convert(a: F32) -> F32:
        """Converts {a}."""
        return a

    monkeypatch.setitem(DEFINITIONS, name, Definition(name, convert))
    with pytest.raises(lab.LabError, match=f"the type {listed}, and not f32"):
        run(f"{name.lower()} v0, v1", {"v1": 0}, "gfx942")


@pytest.mark.parametrize("source", ["lds_direct", "src_pops_exiting_wave_id"])
@pytest.mark.parametrize("reader", ["v_mov_b32 v0, {}", "v_add_f32 v0, {}, v1"])
def test_a_source_that_is_no_register_is_refused_by_name(reader, source):
    with pytest.raises(lab.LabError, match=f"{source} has no value that can be simulated"):
        run(reader.format(source))
