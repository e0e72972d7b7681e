from pathlib import Path

import pytest
from oracle import llc, mir_file, needs_llc

import amdgpu_lab as lab
from amdgpu_lab.errors import VerifyError

CASES = Path(__file__).parent / "cases"
RSRC = "$sgpr0_sgpr1_sgpr2_sgpr3"
EXEC = "implicit $exec"
# The version, its spelling, and LLVM 22's. In `cpol`, glc is 1, slc is 2 and dlc is 4.
UPGRADES = [
    (12, f"$vgpr0 = BUFFER_LOAD_DWORD_OFFSET {RSRC}, 0, 8, 1, 0, 0, 1, 1, {EXEC}",
         f"$vgpr0 = BUFFER_LOAD_DWORD_OFFSET {RSRC}, 0, 8, 5, 1, {EXEC}"),
    (15, f"$vgpr0 = BUFFER_LOAD_DWORD_OFFSET {RSRC}, 0, 8, 3, 0, 1, {EXEC}",
         f"$vgpr0 = BUFFER_LOAD_DWORD_OFFSET {RSRC}, 0, 8, 3, 1, {EXEC}"),
    (12, f"$vgpr0 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 4, 0, 1, 0, {EXEC}",
         f"$vgpr0 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 4, 2, {EXEC}"),
    (12, f"$vgpr0 = GLOBAL_ATOMIC_ADD_RTN $vgpr0_vgpr1, $vgpr2, 0, -1, 0, {EXEC}",
         f"$vgpr0 = GLOBAL_ATOMIC_ADD_RTN $vgpr0_vgpr1, $vgpr2, 0, 1, {EXEC}"),
    (12, "$sgpr0 = S_LOAD_DWORD_IMM $sgpr4_sgpr5, 8, 0, 1 :: (load 4, addrspace 4)",
         "$sgpr0 = S_LOAD_DWORD_IMM $sgpr4_sgpr5, 8, 4 :: (load (s32), addrspace 4)"),
    (11, f"$vgpr0, $vcc = V_ADD_I32_e64 1, $vgpr0, 0, {EXEC}",
         f"$vgpr0, $vcc = V_ADD_CO_U32_e64 1, $vgpr0, 0, {EXEC}"),
    (11, f"$vgpr0 = V_MUL_LO_U32 3, $vgpr0, {EXEC}",
         f"$vgpr0 = V_MUL_LO_U32_e64 3, $vgpr0, {EXEC}"),
    (11, f"$vgpr0, $vcc = V_DIV_SCALE_F32 $vgpr1, $vgpr1, $vgpr2, implicit $mode, {EXEC}",
         "$vgpr0, $vcc = V_DIV_SCALE_F32_e64 0, $vgpr1, 0, $vgpr1, 0, $vgpr2, 0, 0, "
         f"implicit $mode, {EXEC}"),
    (12, f"SI_MASK_BRANCH %bb.0, {EXEC}", f"S_CBRANCH_EXECZ %bb.0, {EXEC}"),
    (17, f"$vgpr0 = V_LSHLREV_B16_t16_e64 1, $vgpr4, {EXEC}",
         f"$vgpr0 = V_LSHLREV_B16_fake16_e64 1, $vgpr4, {EXEC}"),
    (19, f"$vgpr0 = V_MIN_I16_sdwa 1, $vgpr1, 0, $vgpr2, 0, 6, 0, 0, 6, {EXEC}",
         f"$vgpr0 = V_MIN_I16_sdwa 16, $vgpr1, 0, $vgpr2, 0, 6, 0, 0, 6, {EXEC}"),
    (19, f"$vgpr0 = V_DOT4_U32_U8 8, $vgpr1, 8, $vgpr2, 8, 0, 1, 0, 0, 0, 0, {EXEC}",
         f"$vgpr0 = V_DOT4_U32_U8 8, $vgpr1, 8, $vgpr2, 8, 0, 1, 0, 0, {EXEC}"),
    (19, f"$vcc = V_CMP_CLASS_F32_sdwa 1, $vgpr1, 1, $vgpr2, 0, 6, 0, {EXEC}",
         f"$vcc = V_CMP_CLASS_F32_sdwa 1, $vgpr1, 16, $vgpr2, 0, 6, 0, {EXEC}"),
]  # fmt: skip


def upgraded(line):
    return lab.parse(f"bb.0:\n{line}\nbb.1:", mcpu="gfx900")[0]


@pytest.mark.parametrize(("version", "old", "new"), UPGRADES)
def test_an_old_instruction_is_upgraded(version, old, new):
    assert str(upgraded(old).entry.first) == new


@needs_llc
def test_llc_accepts_the_upgrades():
    llc(
        "".join(
            mir_file(f"bb.0:\n  {new}\nbb.1:", f"f{n}", "") for n, (*_, new) in enumerate(UPGRADES)
        ),
        "-run-pass=none",
    )


def test_a_layout_that_cannot_be_upgraded_is_named():
    with_tfe = f"$vgpr0 = BUFFER_LOAD_DWORD_OFFSET {RSRC}, 0, 8, 0, 1, 0, {EXEC}"
    with pytest.raises(VerifyError, match="an older LLVM"):
        lab.verify(upgraded(with_tfe))


def test_a_students_missing_modifiers_are_not_taken_for_an_old_layout():
    line = f"$vgpr0 = V_FMA_F32_e64 $vgpr1, $vgpr1, $vgpr2, implicit $mode, {EXEC}"
    assert str(upgraded(line).entry.first) == line


def test_an_old_sgpr_triple():
    (triple,) = upgraded("$sgpr9_sgpr10_sgpr11 = IMPLICIT_DEF").entry.first.defs
    assert str(triple.register.dwords) == "($sgpr9, $sgpr10, $sgpr11)"


def test_a_whole_file_from_llvm_11():
    module = lab.load(CASES / "llvm11.mir")
    lab.verify(module)
    (load,) = (each for each in module["fetch"].instructions() if each.opcode.is_mubuf)
    assert load.imm("cpol") == 3  # As kernel.ll asks.
    assert module["kernel"].signature.parameters[0].type.address_space == 1
    (address,) = (i for i in module["kernel"].instructions() if i.name == "SI_PC_ADD_REL_OFFSET")
    assert (address[1].offset, address[2].offset) == (0, 0)
    assert lab.parse(module.to_mir()).to_mir() == module.to_mir()
