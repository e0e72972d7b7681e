"""The generated tables, held against llc and llvm-mc."""

import re
import subprocess

import pytest
from oracle import llc, mir_file, needs_llc

from amdgpu_lab import target
from amdgpu_lab.errors import TargetError
from amdgpu_lab.target.constants import INLINE_FLOATS, INVERSE_TWO_PI, float_bits
from amdgpu_lab.target.registers import subreg_indices


def run(*command, text=""):
    return subprocess.run(command, input=text, capture_output=True, text=True)


@needs_llc
def test_the_processors_are_llcs():
    listed = run("llc-22", "-mtriple=amdgcn", "-mcpu=help").stderr
    assert set(re.findall(r"Select the (\S+) processor", listed)) == set(target.processors())


@needs_llc
@pytest.mark.parametrize(
    ("mcpu", "mattr"),
    [("gfx900", ""), ("gfx1030", ""), ("gfx1100", "+wavefrontsize64"), ("gfx1250", "")],
)
def test_wave_size(mcpu, mattr):
    assembly = llc(
        "define amdgpu_kernel void @k() { ret void }", f"-mattr={mattr}", mcpu=mcpu, language="ir"
    )
    assert f".wavefront_size: {target.subtarget(mcpu, mattr).wave_size}" in assembly


@needs_llc
def test_llc_knows_the_first_and_last_register_of_each_class_and_every_index():
    names = "sreg_32", "sreg_64", "sgpr_96", "sgpr_1024", "vgpr_16", "vreg_96_align2", "areg_512"
    members = [target.reg_class(name).members[end] for name in names for end in (0, -1)]
    lines = [f"{each} = IMPLICIT_DEF" for each in members]
    lines += [f"undef %0.{name}:vreg_1024 = IMPLICIT_DEF" for name in subreg_indices()]
    printed = llc(mir_file("bb.0:\n" + "\n".join(lines)), "-run-pass=none")
    assert all(line in printed for line in lines)
    assert all(target.register(each.name) is each for each in members)


@needs_llc
def test_llc_accepts_instructions_made_from_the_operand_tables():
    """A sample of the ALU opcodes, each with operands of the classes that the table gives."""
    subtarget, lines = target.subtarget("gfx900"), []
    opcodes = [
        target.opcode(name) for name in target.opcode_names() if subtarget.mnemonics.get(name)
    ]
    plain = [
        o for o in opcodes if o.is_sop2 or (o.name.endswith("_e64") and "MOVREL" not in o.name)
    ]
    for opcode in plain[::5]:
        operands = []
        for info in opcode.operands:
            required = subtarget.operand_class(info)
            is_register = required and (
                not info.is_source or info.tied_to is not None or len(operands) < opcode.num_defs
            )
            name = f"%{16 * len(lines) + len(operands)}"
            operands.append(
                f"undef {name}:{required.allocatable_subclass()}" if is_register else "0"
            )
        operands += [f"implicit-def {register}" for register in opcode.implicit_defs]
        operands += [f"implicit {register}" for register in opcode.implicit_uses]
        results = ", ".join(operands[: opcode.num_defs]).replace("undef ", "")
        lines.append(
            f"{results} {'=' * bool(results)} {opcode} {', '.join(operands[opcode.num_defs :])}"
        )
    assert len(lines) > 100
    llc(
        mir_file("bb.0:\n" + "\n".join(lines), header=""), "-run-pass=none", "-verify-machineinstrs"
    )


@pytest.mark.needs("llvm-mc-22")
@pytest.mark.parametrize("mcpu", ["gfx700", "gfx900"])
def test_inline_constants_are_those_that_need_no_literal(mcpu):
    floats = [float_bits(value, "f32") for value in (*INLINE_FLOATS, 3.0, -0.0, 8.0)]
    values = [-17, -16, 0, 64, 65, 0xFFFFFFF0, 0x3C00, INVERSE_TWO_PI["f32"], *floats]
    text = "".join(f"v_add_f32 v0, {value}, v0\n" for value in values)
    listing = run(
        "llvm-mc-22", "-triple=amdgcn", f"-mcpu={mcpu}", "-show-encoding", text=text
    ).stdout
    is_short = [encoding.count(",") == 3 for encoding in re.findall(r"encoding: (.*)", listing)]
    assert [
        target.is_inline_value(value, "f32", target.subtarget(mcpu)) for value in values
    ] == is_short


def test_registers_overlap_by_units():
    pair, high = target.register("vgpr3_vgpr4"), target.register("vgpr4_hi16")
    assert pair.contains(high)
    assert not high.overlaps(target.register("vgpr4_lo16"))
    assert pair.part(target.subreg("sub1_hi16")) is high
    assert target.register("exec").dwords == (
        target.register("exec_lo"),
        target.register("exec_hi"),
    )
    assert target.numbered("sgpr", 1, 2) is None
    assert target.compose(target.subreg("sub2_sub3"), target.subreg("sub1")) is target.subreg(
        "sub3"
    )


def test_a_misspelt_feature_is_not_taken_for_an_absent_one():
    with pytest.raises(TargetError, match="did you mean vop3-literal"):
        target.subtarget("gfx900").has("vop3-literals")
