"""The checks say why they have no verdict, and give one for the nearest case that allows it."""

import pytest
from oracle import indented, mir_file, needs_llc
from validating import GLOBAL, ID, LDS, function

import amdgpu_lab as lab

EXEC = "implicit $exec"
DOUBLE = "define i32 @f(i32 %x) {\n%y = add i32 %x, %x\nret i32 %y\n}"


def mir(text):
    return lab.parse(mir_file(indented(f"bb.0:\n{text}")), mcpu="gfx900")[0]


@pytest.mark.parametrize(
    "sizes", [{"exec": 1}, {"observe": "v0"}, {"global_size": 64}, {"local_size": 64}]
)
def test_inputs_are_not_made_up_beside_sizes(sizes):
    with pytest.raises(lab.LabError, match="give the inputs"):
        lab.bisect(DOUBLE, mcpu="gfx900", **sizes)


@needs_llc
def test_inputs_are_not_made_up_for_mir():
    code = mir("S_ENDPGM 0")
    with pytest.raises(lab.LabError, match="give the inputs"):
        lab.bisect(code.to_mir(), mcpu="gfx900", llc_flags="-run-pass=si-fold-operands")
    with pytest.raises(lab.LabError, match="give the inputs"):
        lab.bisect([lab.run_pass(code, "dead-mi-elimination")])


@needs_llc
def test_ir_that_does_not_run_cannot_be_bisected():
    code = DOUBLE.replace("add i32 %x, %x", 'call i32 asm "v_mov_b32 $0, 1", "=v"()')
    result = lab.bisect(code, mcpu="gfx900")
    assert result.verdict == "cannot tell"
    assert "inline assembly" in result.reason


@needs_llc
def test_each_function_of_a_module_gets_its_own_verdict():
    unselectable = DOUBLE.replace("@f", "@g").replace(
        "add i32 %x, %x", "call i32 @llvm.amdgcn.permlane64(i32 %x)"
    )
    verdicts = lab.validate(f"{DOUBLE}\n{unselectable}", mcpu="gfx900")
    assert [each.verdict for each in verdicts.values()] == ["same", "cannot tell"]
    assert "g does not compile" in verdicts["g"].reason
    assert repr(verdicts) == f"{verdicts['f']!r}\n{verdicts['g']!r}"


def test_validation_starts_from_ir():
    with pytest.raises(lab.LabError, match="validate starts from LLVM IR"):
        lab.validate("f:\ns_endpgm\n", mcpu="gfx900")


def test_code_for_another_wave_size_is_not_validated():
    code = lab.parse("f:\ns_setpc_b64 s[30:31]", mcpu="gfx1030")
    result = lab.validate(lab.parse(DOUBLE, mcpu="gfx900")[0], code)
    assert result.verdict == "cannot tell"
    assert "wave32" in result.reason


@pytest.mark.parametrize(("value", "verdict"), [("v0", "same"), ("v1", "different")])
def test_a_kernel_with_no_descriptor_gets_the_inputs_that_its_attributes_ask_for(value, verdict):
    """With nothing switched off: the scratch descriptor, two pointers, and then the arguments."""
    body = f"{ID}%at = getelementptr i32, {GLOBAL} %p, i32 %id; store i32 %id, {GLOBAL} %at"
    kernel = function(f"amdgpu_kernel void @f({GLOBAL} %p)", f"{body}; ret void")
    listing = f"""f:
        s_load_dwordx2 s[0:1], s[8:9], 0
        v_lshlrev_b32 v1, 2, v0
        s_waitcnt 0
        global_store_dword v1, {value}, s[0:1]
        s_endpgm"""
    result = lab.validate(kernel, listing)
    assert result.verdict == verdict
    if example := result.counterexample:
        assert str(example).splitlines()[0] == str(example.mismatch)
        assert f"  %p = {example.inputs['%p']}" in str(example).splitlines()


def test_a_run_out_of_bounds_says_nothing():
    def writing(index, value):
        code = f"s_mov_b32 m0, {index}\ns_nop 0\nv_movreld_b32 v1, 5\nv_mov_b32 v0, {value}"
        return lab.parse(code, mcpu="gfx803")

    assert lab.equivalent(writing(1, 0), writing(1, 1), observe="v0").counterexample
    result = lab.equivalent(writing(300, 0), writing(300, 1), observe="v0")
    assert result.outcome == "unknown"
    assert "goes out of bounds on line 3" in result.reason


def test_an_undef_use_may_be_anything():
    use = f"%0:vgpr_32 = V_MOV_B32_e32 {{}}, {EXEC}\nS_NOP 0, implicit {{}} %0"
    result = lab.equivalent(mir(use.format(1, "undef")), mir(use.format(2, "undef")))
    assert "Nothing that these functions do can be observed" in result.reason
    assert lab.equivalent(mir(use.format(1, "")), mir(use.format(1, "undef"))).counterexample


@needs_llc
def test_a_counterexample_shows_each_kind_of_kernel_argument():
    text = f"""define amdgpu_kernel void @f({GLOBAL} %p, {LDS} %room, <4 x i32> %four) {{
        store i32 VALUE, {GLOBAL} %p
        ret void }}"""
    before, after = (lab.compile(text.replace("VALUE", n), "isel", mcpu="gfx900") for n in "56")
    inputs = lab.equivalent(before, after).counterexample.inputs
    assert inputs["four"].nbytes == 16
    lab.launch(before, list(inputs.values()), grid=1, block=64)
    assert inputs["p"][0] == 5
