"""Operand legality against LLVM's verifier, and commuting against the ISA's reversed opcodes."""

import os
import subprocess

import pytest
from oracle import mir_file, needs_llc

import amdgpu_lab as lab
from amdgpu_lab.passes.common.commuting import commute
from amdgpu_lab.passes.common.legality import obstacles
from amdgpu_lab.passes.common.nearby_liveness import need_for
from amdgpu_lab.target import register

REGISTERS = """
bb.0:
  %s:sreg_32 = IMPLICIT_DEF
  %t:sreg_32 = IMPLICIT_DEF
  %ss:sreg_64 = IMPLICIT_DEF
  %v:vgpr_32 = IMPLICIT_DEF
  %vv:vreg_64 = IMPLICIT_DEF
"""
FMA = "%r:vgpr_32 = V_FMA_F32_e64 0, {}, 0, {}, 0, {}, 0, 0, implicit $mode, implicit $exec"
ADD = "%r:vgpr_32 = V_ADD_U32_e32 {}, {}, implicit $exec"
SCALAR = "%r:sreg_32 = S_MUL_I32 {}, {}"
SHIFT = "%r:vreg_64 = V_LSHLREV_B64_e64 {}, {}, implicit $exec"
SELECT = "%r:vgpr_32 = V_CNDMASK_B32_e32 {}, %v, implicit $vcc, implicit $exec"
DOUBLE = "%r:vreg_64 = V_ADD_F64_e64 0, {}, 0, %vv, 0, 0, implicit $mode, implicit $exec"

CASES = [
    ("gfx900", ADD.format("%s", "%v"), "src0", ""),
    ("gfx900", ADD.format("%ss.sub1", "%vv.sub0"), "src0", ""),
    ("gfx900", ADD.format("1000", "%v"), "src0", ""),
    ("gfx900", ADD.format("%v", "%s"), "src1", "register-class"),
    ("gfx900", ADD.format("%vv", "%v"), "src0", "register-class"),
    ("gfx900", ADD.format("%v", "1"), "src1", "literal"),
    ("gfx900", FMA.format("%s", "%s", "64"), "src1", ""),
    ("gfx900", FMA.format("%s", "%t", "%v"), "src1", "constant-bus"),
    ("gfx900", FMA.format("%v", "%v", "65"), "src2", "literal"),
    ("gfx900", SELECT.format("%s"), "src0", "constant-bus"),
    ("gfx1030", FMA.format("%s", "%t", "%v"), "src1", ""),
    ("gfx1030", FMA.format("65", "65", "%s"), "src1", ""),
    ("gfx1030", FMA.format("65", "66", "%v"), "src1", "literal"),
    ("gfx1030", FMA.format("%s", "%t", "65"), "src2", "constant-bus"),
    ("gfx1030", SHIFT.format("%s", "%ss"), "src0", "constant-bus"),
    ("gfx1030", DOUBLE.format(0x4024 << 48), "src0", ""),
    ("gfx900", SCALAR.format("100", "100"), "src1", ""),
    ("gfx900", SCALAR.format("100", "101"), "src1", "literal"),
    ("gfx900", SCALAR.format("%s", "%v"), "src1", "register-class"),
]


def text_of(*lines):
    return mir_file(REGISTERS + "".join(f"  {line}\n" for line in lines), header="")


def last_instruction(*lines, mcpu="gfx900"):
    return lab.parse(text_of(*lines), mcpu=mcpu)[0].entry.last


@pytest.mark.parametrize(("mcpu", "line", "operand", "condition"), CASES)
def test_the_condition_that_an_operand_breaks(mcpu, line, operand, condition):
    found = [each.condition for each in obstacles(last_instruction(line, mcpu=mcpu), operand)]
    assert found[:1] == [condition] * bool(condition)


@needs_llc
@pytest.mark.parametrize(("mcpu", "line", "operand", "condition"), CASES)
def test_the_verifier_of_llvm_agrees(mcpu, line, operand, condition):
    command = ["llc-22", "-x=mir", "-mtriple=amdgcn", f"-mcpu={mcpu}", "-run-pass=none", "-o", "-"]
    environment = {"LLVM_DISABLE_SYMBOLIZATION": "1", "PATH": os.environ["PATH"]}
    done = subprocess.run(
        command, input=text_of(line), capture_output=True, text=True, env=environment
    )
    assert ("Bad machine code" in done.stderr) == bool(condition)


def test_the_reason_names_what_is_on_the_bus():
    (obstacle,) = obstacles(last_instruction(FMA.format("%s", "%t", "%v")), "src1")
    assert obstacle.reason.endswith("one value to V_FMA_F32_e64, which already reads %s")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("%r:vgpr_32 = V_SUB_U32_e64 %v, 7, 0", "V_SUBREV_U32_e64 7, %v, 0"),
        ("%r:sreg_64 = V_CMP_LT_I32_e64 %v, %s", "V_CMP_GT_I32_e64 %s, %v"),
        (
            "%r:vgpr_32 = V_ADD_F32_e64 1, %v, 2, %s, 0, 0, implicit $mode",
            "V_ADD_F32_e64 2, %s, 1, %v, 0, 0",
        ),
        ("%r:vgpr_32 = V_ADD_U32_e32 %s, %v", None),
        ("%r:vgpr_32 = V_LSHLREV_B32_e64 %s, %v", None),  # gfx9 has no V_LSHL_B32.
    ],
)
def test_commuting(before, after):
    instruction = last_instruction(f"{before}, implicit $exec")
    assert commute(instruction) == bool(after)
    assert (after or before) in str(instruction)


@pytest.mark.parametrize(
    ("before", "after", "need"),
    [
        ([], [], ""),
        ([], ["S_NOP 0, implicit $vcc_hi"], "$vcc is read on line"),
        ([], ["$vcc = S_MOV_B64 0", "S_NOP 0, implicit $vcc"], ""),
        (["S_NOP 0, implicit killed $vcc"], ["S_NOP 0"] * 3, ""),
        (["$vcc = S_MOV_B64 0"], ["S_NOP 0"] * 3, "$vcc is written on line"),
        (["S_NOP 0"] * 3, ["S_NOP 0"] * 3, "nothing within 3 instructions"),
    ],
)
def test_whether_vcc_is_needed(before, after, need):
    block = last_instruction(*before, "S_SLEEP 1", *after).block
    place = next(each for each in block if each.name == "S_SLEEP")
    found = need_for(register("vcc"), place, 3)
    assert found.startswith(need) and bool(found) == bool(need)
