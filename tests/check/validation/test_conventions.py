"""Where machine code finds its arguments, where it leaves its result, and what it must keep."""

import pytest
from oracle import mir_file
from validating import GLOBAL, ID, STACK, against, function

import amdgpu_lab as lab


@pytest.mark.parametrize(
    ("head", "body", "assembly", "words"),
    [
        ("i32 @f(i8 %x)", "%r = zext i8 %x to i32; ret i32 %r", "", "should be"),
        ("i32 @f(i8 zeroext %x)", "%r = zext i8 %x to i32; ret i32 %r", "", None),
        ("i32 @f(i8 signext %x)", "%r = sext i8 %x to i32; ret i32 %r", "", None),
        ("i32 @f(i8 signext %x)", "%r = zext i8 %x to i32; ret i32 %r", "", "should be"),
        ("i8 @f(i32 %x)", "%r = trunc i32 %x to i8; ret i8 %r", "", None),
        ("zeroext i8 @f(i32 %x)", "%r = trunc i32 %x to i8; ret i8 %r", "", "should be"),
        ("zeroext i8 @f(i8 %x)", "ret i8 %x", "v_and_b32 v0, 0xff, v0", None),
        ("signext i8 @f(i8 %x)", "ret i8 %x", "v_and_b32 v0, 0xff, v0", "should be"),
        ("signext i31 @f(i31 %x)", "ret i31 %x", "v_bfe_i32 v0, v0, 0, 31", None),
        ("i64 @f(i32 %x, i64 %y)", "ret i64 %y", "v_mov_b32 v0, v1; v_mov_b32 v1, v2", None),
        ("i32 @f(i32 inreg %x)", "ret i32 %x", "v_mov_b32 v0, s16", None),
        ("i32 @f()", "ret i32 0", "v_mov_b32 v0, v5", "should be 0"),
        ("i32 @f(i32 %x)", "ret i32 %x", "s_mov_b32 s29, 0; v_mov_b32 v39, 0", None),
        ("i32 @f(i32 %x)", "ret i32 %x", "s_add_u32 s32, s32, 64", "changes s32"),
        ("i32 @f(i32 %x)", "ret i32 %x", "v_mov_b32 v47, 0", "changes v47"),
        ("internal i32 @f(i32 %x)", "ret i32 %x", "v_mov_b32 v47, 0", None),
        ("i32 @f(i32 %x)", "ret i32 %x", "s_or_saveexec_b64 s[4:5], -1; v_mov_b32 v1, 0; "
         "s_mov_b64 exec, s[4:5]", "changes v1 in lanes that were not active"),
        ("amdgpu_gfx i32 @f(i32 %x)", "ret i32 %x", "s_mov_b32 s29, 0", "changes s29"),
        ("amdgpu_gfx i32 @f(i32 %x)", "ret i32 %x", "s_mov_b32 s34, 0", None),
        (f"i32 @f({GLOBAL} %p)", f"%r = load i32, {GLOBAL} %p; ret i32 %r",
         "global_load_dword v2, v[0:1], off; v_mov_b32 v0, v2", "the results agree, but"),
    ],
)  # fmt: skip
def test_the_calling_convention(head, body, assembly, words):
    result = against(head, body, assembly)
    assert result.verdict == (
        "same" if not words else "cannot tell" if "agree" in words else "different"
    )
    assert (words or "") in result.reason


def test_the_upper_agprs_must_be_kept_on_gfx942():
    source = function("i32 @f(i32 %x)", "ret i32 %x", mcpu="gfx942")
    code = "f:\ns_waitcnt 0\nv_accvgpr_write_b32 a130, v0\ns_setpc_b64 s[30:31]\n"
    assert "changes a130" in lab.validate(source, code).reason
    assert lab.validate(source, code.replace("a130", "a31"))


def test_code_may_call_a_helper_and_read_a_table_that_the_ir_does_not_have():
    code = """f: s_waitcnt 0
        s_getpc_b64 s[4:5]
        s_add_u32 s4, s4, helper@rel32@lo+4
        s_addc_u32 s5, s5, helper@rel32@hi+12
        s_setpc_b64 s[4:5]
        .type helper,@function
        helper: s_waitcnt 0
        s_getpc_b64 s[4:5]
        s_add_u32 s4, s4, table@rel32@lo+4
        s_addc_u32 s5, s5, table@rel32@hi+12
        s_load_dwordx2 s[4:5], s[4:5], 0
        s_waitcnt 0
        s_load_dword s4, s[4:5], 0
        s_waitcnt 0
        v_mov_b32 v0, s4
        s_setpc_b64 s[30:31]
        .section .rodata
        .p2align 3
        table: .quad seven
        seven: .long 7"""
    assert (
        lab.validate(function("i32 @f()", "ret i32 7"), f".type f,@function\n{code}").verdict
        == "same"
    )


@pytest.mark.parametrize(
    ("assembly", "mcpu", "changed"),
    [
        ("v_lshlrev_b64 v[39:40], 0, 0", "gfx900", "v40"),
        ("v_lshlrev_b64 v[38:39], 0, 0", "gfx900", None),
        ("s_mov_b64 s[32:33], s[32:33]; s_mov_b32 s33, 0", "gfx900", "s33"),
        ("v_mov_b16 v40.h, 0", "gfx1100", "v40"),
        ("v_mov_b32 v40, v41", "gfx900", "v40"),
        ("v_readfirstlane_b32 s4, v40; v_mov_b32 v40, s4", "gfx900", "v40"),
        ("v_swap_b32 v40, v41; v_swap_b32 v40, v41", "gfx900", None),
        ("s_mov_b32 s34, s35", "gfx900", "s34"),
        ("s_or_saveexec_b64 s[4:5], -1; v_mov_b32 v0, v0; v_xor_b32 v2, 0, v2; "
         "s_mov_b64 exec, s[4:5]", "gfx900", None),
    ],
)  # fmt: skip
def test_every_dword_of_a_callee_saved_register_is_watched(assembly, mcpu, changed):
    result = against("i32 @f(i32 %x)", "ret i32 %x", assembly, mcpu=mcpu)
    assert result.verdict == ("different" if changed else "same")
    assert not changed or f"it changes {changed}, which its caller" in result.reason


def test_a_function_with_a_cross_lane_call_may_use_the_lanes_that_are_off():
    body = "%r = call i32 @llvm.amdgcn.readfirstlane(i32 %x); ret i32 %r"
    code = "v_readfirstlane_b32 s6, v0; s_or_saveexec_b64 s[4:5], -1; v_mov_b32 v0, s6; "
    assert against("i32 @f(i32 %x)", body, code + "s_mov_b64 exec, s[4:5]")


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ("v_readfirstlane_b32 s0, v0", "same"),
        ("v_readlane_b32 s0, v0, 0", "different"),
        ("s_mov_b32 s0, 0", "different"),
        ("v_readfirstlane_b32 s0, v0\nv_readfirstlane_b32 s1, v0\nv_mov_b32 v0, s1", "different"),
    ],
)
def test_a_shader_returns_an_integer_from_its_first_lane_and_a_float_from_each(code, verdict):
    body = """%a = insertvalue {i32, float} poison, i32 %x, 0; %f = bitcast i32 %x to float
        %b = insertvalue {i32, float} %a, float %f, 1; ret {i32, float} %b"""
    shader = function(
        "amdgpu_vs {i32, float} @f(i32 %x)", body, before='target triple = "amdgcn--amdpal"'
    )
    assert lab.validate(shader, f"f:\n{code}\n").verdict == verdict


MANY = "<31 x i32> %many"
LOAD = "buffer_load_{} v0, off, s[0:3], s32 offset:{}; s_waitcnt 0"


@pytest.mark.parametrize(
    ("last", "body", "assembly", "verdict"),
    [
        ("i32 %pad, i32 %x", "%r = add i32 %x, 0", LOAD.format("dword", 4), "same"),
        ("i32 %pad, i32 %x", "%r = add i32 %x, 0", LOAD.format("dword", 0), "different"),
        ("i16 %x", "%r = zext i16 %x to i32", LOAD.format("ushort", 0), "same"),
        ("i16 %x", "%r = zext i16 %x to i32", LOAD.format("dword", 0), "different"),
        ("i1 %x", "%r = zext i1 %x to i32", LOAD.format("ubyte", 0), "same"),
        (f"{STACK} byval([2 x i32]) %x", f"%p = getelementptr i8, {STACK} %x, i32 4; "
         f"%r = load i32, {STACK} %p", LOAD.format("dword", 4), "same"),
        (f"{STACK} byval([2 x i32]) %x", f"%p = getelementptr i8, {STACK} %x, i32 8; "
         f"%r = load i32, {STACK} %p", LOAD.format("dword", 8), "cannot tell"),
    ],
)  # fmt: skip
def test_arguments_on_the_stack(last, body, assembly, verdict):
    assert against(f"i32 @f({MANY}, {last})", f"{body}; ret i32 %r", assembly).verdict == verdict


@pytest.mark.parametrize(("offset", "verdict"), [(164, "same"), (160, "different")])
def test_a_large_result_goes_through_a_pointer(offset, verdict):
    type = "{[40 x i32], <2 x i32>}"
    body = f"%v = insertelement <2 x i32> poison, i32 %x, i32 1; %r = insertvalue {type} poison, "
    store = f"buffer_store_dword v1, v0, s[0:3], 0 offen offset:{offset}"
    assert (
        against(f"{type} @f(i32 %x)", body + f"<2 x i32> %v, 1; ret {type} %r", store).verdict
        == verdict
    )


@pytest.mark.parametrize(("mask", "verdict"), [(0xFF00, "same"), (0x180, "different")])
def test_only_the_bits_above_a_narrow_result_may_be_undefined(mask, verdict):
    code = f"""bb.0:
          %0:vgpr_32 = IMPLICIT_DEF
          $vgpr0 = V_AND_B32_e32 {mask}, %0, implicit $exec
          SI_RETURN implicit $vgpr0"""
    selected = lab.parse(mir_file(code.replace("\n        ", "\n")), mcpu="gfx900")[0]
    result = lab.validate(function("i8 @f()", "ret i8 0"), selected)
    assert result.verdict == verdict
    assert verdict == "same" or result.reason.endswith("undefined in the bits 0x80")


def test_a_function_gets_its_ids_packed_in_v31():
    body = ID.replace("id.x", "id.y") + "ret i32 %id"
    assert against("i32 @f()", body, "v_bfe_u32 v0, v31, 10, 10")
    assert against("i32 @f()", body, "v_bfe_u32 v0, v31, 20, 10").verdict == "different"


def test_code_for_another_wave_size_is_not_compared():
    code = lab.parse("f:\ns_setpc_b64 s[30:31]", mcpu="gfx1030")[0]
    result = lab.validate(function("i8 @f()", "ret i8 0"), code)
    assert (result.verdict, result.reason[:23]) == ("cannot tell", "the code is for gfx1030")


@pytest.mark.parametrize(
    ("head", "name", "triple"),
    [
        ("i64 @f()", "ptr addrspace(4) @llvm.amdgcn.dispatch.ptr", "amdgcn--"),
        ("i64 @f()", "ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr", "amdgcn-amd-amdhsa"),
        ("amdgpu_gfx i64 @f()", "i32 @llvm.amdgcn.workitem.id.x", "amdgcn--amdpal"),
        ("amdgpu_cs i64 @f()", "i32 @llvm.amdgcn.workgroup.id.x", "amdgcn--amdpal"),
    ],
)
def test_an_input_that_the_convention_does_not_pass_is_not_made_up(head, name, triple):
    source = function(head, f"%r = call {name}(); ret i64 0", before=f'target triple = "{triple}"')
    assert "is not given it" in lab.validate(source, source).reason
