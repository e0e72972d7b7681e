"""A processor is read from wherever the text names it, and one that is assumed is owned up to."""

import re
import subprocess
import warnings

import pytest

import amdgpu_lab as lab
from amdgpu_lab.asm.encodings import generations_in
from amdgpu_lab.errors import TargetError

MIR = "---\nname: f\nbody: |\n  bb.0:\n    $vgpr0 = COPY $vgpr1\n...\n"
ASM = "v_mov_b32 v0, v1\n"
IR = "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n"


def target_and_warning(read, text, **options):
    with warnings.catch_warnings(record=True, action="always") as caught:
        target = read(text, **options)[0].subtarget
    return target, " ".join(str(each.message) for each in caught)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# RUN: llc -mtriple=amdgpu9.0a-amd-amdhsa %s\n" + MIR, "gfx90a (wave64)"),
        ("# RUN: llc -mtriple=amdgpu10.3 %s\n" + MIR, "gfx10-3-generic (wave32)"),
        ("# RUN: llc -mtriple=amdgpu11-- %s\n" + MIR, "gfx11-generic (wave32)"),
        ("# RUN: llc -mtriple=amdgpu7 %s\n" + MIR, "gfx700 (wave64)"),
        ("# RUN: llc -mtriple=amdgpu9 -mcpu=gfx906 %s\n" + MIR, "gfx906 (wave64)"),
        (
            "# RUN: llc %s \\\n# RUN: -mcpu=gfx1100 -mattr=+wavefrontsize64\n" + MIR,
            "gfx1100 (wave64)",
        ),
        ('--- |\n  target triple = "amdgpu12.01-amd-amdhsa"\n...\n' + MIR, "gfx1201 (wave32)"),
        ('.amdgcn_target "amdgpu12-amd-amdhsa-unknown-gfx1201"\n' + ASM, "gfx1201 (wave32)"),
        ('.amdgcn_target "amdgpu9.50-amd-amdhsa-unknown-"\n' + ASM, "gfx950 (wave64)"),
        ('.amdgcn_target "amdgcn-amd-amdhsa--gfx940"\n' + ASM, "gfx942 (wave64)"),
        ('.hsa_code_object_isa 8,0,3,"AMD","AMDGPU"\n' + ASM, "gfx803 (wave64)"),
        ('.hsa_code_object_isa 9,0,7,"AMD","AMDGPU"\n' + ASM, "gfx906 (wave64)"),
        ('.hsa_code_object_isa 9,0,12,"AMD","AMDGPU"\n' + ASM, "gfx90c (wave64)"),
        (
            ".amd_kernel_code_t\namd_machine_version_major = 10\namd_machine_version_minor = 1\n"
            "amd_machine_version_stepping = 0\nwavefront_size = 6\n.end_amd_kernel_code_t\n" + ASM,
            "gfx1010 (wave64)",
        ),
        ("// RUN: llvm-mc -triple=amdgcn -mcpu=gfx1150 %s\n" + ASM, "gfx1150 (wave32)"),
    ],
)
def test_a_stated_target_is_read(text, expected):
    target, warning = target_and_warning(lab.parse, text)
    assert (repr(target), warning) == (expected, "")
    assert target.triple.startswith("amdgcn")
    assert lab.parse(text, mcpu="gfx908")[0].subtarget.cpu == "gfx908"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (MIR, "gfx900 (wave64)"),
        (ASM, "gfx900 (wave64)"),
        ("$exec_lo = S_MOV_B32 1", "gfx1030 (wave32)"),
        ("s_delay_alu instid0(VALU_DEP_1)", "gfx1100 (wave32)"),
        ("# llc -mcpu=gfx1100 a.mir\n$exec = S_MOV_B64 1", "gfx1100 (wave64)"),
        (f"On a gfx90a, I get\n```\n{ASM}```", "gfx90a (wave64)"),
        (f"Unlike gfx90a, gfx942 gets\n```\n{ASM}```", "gfx900 (wave64)"),
        ("On a gfx90a, I get\n```\ns_delay_alu 0\n```", "gfx1100 (wave32)"),
        (f"; GFX12-NEXT: {ASM}", "gfx1200 (wave32)"),
        (f"; GFX950-SDAG: {ASM}", "gfx950 (wave64)"),
        (
            "k-gfx1101.o:\tfile format elf64-amdgpu\n\ts_nop 0 // 00000000: BF800000",
            "gfx1101 (wave32)",
        ),
        ("\ts_endpgm // 000000000000: BFB00000", "gfx1100 (wave32)"),
    ],
)
def test_an_assumed_target_is_named(text, expected):
    target, warning = target_and_warning(lab.parse, text)
    assert repr(target) == expected
    assert f"so {expected} was assumed; give mcpu" in warning


def test_a_function_that_names_its_processor_needs_no_warning():
    ir = '--- |\n  define void @f() "target-cpu"="gfx803" { ret void }\n...\n'
    target, warning = target_and_warning(lab.parse, ir + MIR)
    assert (target.cpu, warning) == ("gfx803", "")


def test_a_processor_that_is_too_new_is_asked_about():
    with pytest.raises(TargetError, match=r"1:21: .* 'gfx1310'(?s:.*)mcpu"):
        lab.parse("# RUN: llc -mtriple=amdgpu13.10 %s\n" + MIR)


@pytest.mark.needs("llvm-mc-22")
@pytest.mark.parametrize("mcpu", ["gfx700", "gfx803", "gfx942", "gfx1030", "gfx1100", "gfx1200"])
def test_encodings_tell_the_generation(mcpu):
    code = """s_endpgm|s_waitcnt 0|s_setpc_b64 s[30:31]|s_mov_b32 s1, s2|s_load_dword s1, s[2:3], 4
    |global_load_dword v0, v[0:1], off|v_add_f32 v1, v2, v3|v_mul_f32 v1, v2, v3
    |v_and_b32 v1, v2, v3
    |v_xor_b32 v1, v2, v3|v_lshlrev_b32 v1, v2, v3|v_fma_f32 v1, v2, v3, v4|v_mov_b32_e64 v0, v1
    |v_cmp_eq_u32_e64 vcc, v0, v1|v_mul_lo_u32 v0, v1, v2|s_load_dwordx16 s[0:15], s[2:3], 0"""
    command = ["llvm-mc-22", "-triple=amdgcn", f"-mcpu={mcpu}", "-show-encoding"]
    output = subprocess.run(command, input=code.replace("|", "\n"), capture_output=True, text=True)
    listing = [
        f"{text} // 000000000000: {''.join(reversed(re.findall('0x(..)', dword))).upper()}"
        for text, dword in re.findall(r"(.*); encoding: \[(.{19})", output.stdout)
    ]
    assert len(listing) >= 14
    generation = int(mcpu[3:-2])
    assert generations_in("\n".join(listing)) == ({8, 9} if generation == 8 else {generation})


@pytest.mark.needs("llc-22")
@pytest.mark.parametrize(
    ("text", "expected", "words"),
    [
        ("; RUN: llc -mcpu=gfx1100 -mattr=+wavefrontsize64 %s\n" + IR, "gfx1100 (wave64)", ""),
        ('target triple = "amdgpu9.42-amd-amdhsa"\n' + IR, "gfx942 (wave64)", ""),
        (
            "; RUN: llc -mcpu=gfx1030\n" + IR.replace("i32 @", "amdgpu_ps i32 @"),
            "gfx1030 (wave32)",
            "",
        ),
        (IR, "gfx900 (wave64)", "gfx900 (wave64) was assumed"),
    ],
)
def test_the_target_of_ir(text, expected, words):
    target, warning = target_and_warning(lab.compile, text)
    assert repr(target) == expected
    assert words in warning if words else not warning


@pytest.mark.parametrize("text", [MIR, ASM, IR], ids=["MIR", "assembly", "IR"])
def test_mcpu_may_be_a_target_id(text):
    target, warning = target_and_warning(lab.parse, text, mcpu="gfx90a:sramecc+:xnack-")
    assert (target.cpu, target.mattr, warning) == ("gfx90a", "+sramecc,-xnack", "")


@pytest.mark.needs("llc-22")
def test_a_target_id_reaches_the_compiler():
    assert "gfx90a:sramecc-:xnack+" in lab.to_asm(lab.compile(IR, mcpu="gfx90a:sramecc-:xnack+"))


def test_a_product_name_is_answered_with_its_processor():
    with pytest.raises(TargetError, match="the MI300X is a gfx942"):
        lab.parse(ASM, mcpu="AMD Instinct MI300X")


@pytest.mark.parametrize(
    ("mcpu", "mattr", "lanes", "expected"),
    [
        ("gfx1100", "+wavefrontsize46", 32, "no feature 'wavefrontsize46', so it is ignored; did"),
        ("gfx900", "+wavefrontsize32", 64, "gfx900 has only wave64"),
        ("gfx900", "-wavefrontsize32,+XNACK", 64, "^$"),
        ("gfx1010", "+wavefrontsize32", 32, "^$"),
    ],
)
def test_a_feature_that_has_no_effect_is_named(mcpu, mattr, lanes, expected):
    target, warning = target_and_warning(lab.parse, ASM, mcpu=mcpu, mattr=mattr)
    assert target.wave_size == lanes
    assert re.search(expected, warning)
