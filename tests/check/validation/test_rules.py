"""What the validator compares, what it makes up, and what it says. The code here is IR too, or
assembly that is written out, so that no LLVM is needed."""

import pytest
from validating import GLOBAL, ID, LDS, STACK, against, changed, function

import amdgpu_lab as lab


def test_a_counterexample_is_shrunk_to_one_lane_and_small_numbers():
    body = "%r = sub i32 %a, %b; ret i32 %r"
    result = changed("i32 @f(i32 %a, i32 %b, <2 x float> %c)", body, "sub", "add")
    (lane,) = result.counterexample.lanes
    assert repr(result) == "\n".join([
        f"f: different: in lane {lane}, the result should be 0xffffffff, and is 1",
        f"  active = lane {lane}", "  %a = 0", "  %b = 1", "  %c = <0.0 (0x0), 0.0 (0x0)>",
    ])  # fmt: skip
    assert not result
    assert result.counterexample.before["%r"][lane] == 2**32 - 1
    assert result.counterexample.after["%r"][lane] == 1


@pytest.mark.parametrize(
    ("type", "right", "wrong", "words"),
    [
        ("i32", "4095", "4096", "the result should be 4095, and is 0x1000"),
        ("{i8, i8}", "{i8 1, i8 2}", "{i8 1, i8 3}", "part 1 of the result should be 2, and is 3"),
        ("<2 x i8>", "<i8 poison, i8 2>", "<i8 1, i8 3>", "should be <poison, 2>, and is <1, 3>"),
        ("<2 x i8>", "<i8 undef, i8 2>", "<i8 poison, i8 2>", "<undefined, 2>, and is <poison, 2>"),
        ("i8", "0", "undef", "should be 0, and is undefined"),
        ("half", "1.5", "-2.0", "should be 1.5 (0x3e00), and is -2.0 (0xc000)"),
    ],
)
def test_the_reason_shows_both_values(type, right, wrong, words):
    assert changed(f"{type} @f()", f"ret {type} {right}", right, wrong).reason.endswith(words)


def test_a_reason_names_the_bits_that_are_undefined():
    result = changed("i8 @f()", "%r = and i8 undef, 0; ret i8 %r", ", 0", ", 6")
    assert result.reason.endswith("is undefined in the bits 0x6")


@pytest.mark.parametrize(
    ("pointer", "place"), [(GLOBAL, "of %p"), (LDS, "of LDS"), (STACK, "of scratch")]
)
def test_memory_behind_an_argument_is_compared(pointer, place):
    head = f"void @f({pointer} inreg %p)"
    body = f"%q = getelementptr i8, {pointer} %p, i32 22; store i16 7, {pointer} %q; ret void"
    for old, new in (
        ("i16 7", "i16 8"),
        ("i16 7", "i16 undef"),
        ("i16 7", "i8 7"),
        ("i16 7", "i24 7"),
    ):
        result = changed(head, body.replace("%q; r", "%q, align 1; r"), old, new)
        start = {GLOBAL: 0, LDS: 0, STACK: 0x8000}[pointer] + (24 if "24" in new else 20)
        assert result.reason.startswith(f"the dword at byte {start} {place} should be ")
    assert changed(head, body.replace("7", "7, " + f"{pointer} %p; store i16 undef"), "undef", "3")


def test_its_own_stack_and_lds_are_not_compared_and_a_note_says_so():
    body = (
        f"%s = alloca i32, addrspace(5); store i32 1, {STACK} %s; store i32 1, {LDS} @v; ret i8 0"
    )
    result = changed(
        "i8 @f()", body, "i32 1", "i32 2", before="@v = addrspace(3) global i32 poison"
    )
    assert result.verdict == "same"
    assert result.caveats == ["what it leaves in its LDS variables was not compared"]


def test_all_dynamic_lds_starts_at_one_place():
    before = "".join(f"@{name} = external addrspace(3) global [0 x i32]\n" for name in "ab")
    body = f"store i32 %x, {LDS} @a; %r = load i32, {LDS} @b; ret i32 %r"
    assert changed("i32 @f(i32 inreg %x)", body, "ret i32 %r", "ret i32 %x", before=before)
    assert not changed("i32 @f(i32 inreg %x)", body, "ret i32 %r", "ret i32 1", before=before)


def test_a_work_group_of_several_waves_is_said_to_be_cut_short():
    head = f'amdgpu_kernel void @f({GLOBAL} %p) "amdgpu-flat-work-group-size"="65,65"'
    result = changed(head, f"store i8 1, {GLOBAL} %p; ret void", "1,", "1,")
    assert result.caveats == ["only the first wave of a work-group was run"]
    assert "try bisect" in changed(head, "ret void", "ret", "ret").reason


@pytest.mark.parametrize(
    ("stored", "verdict"), [("5555580000000", "same"), ("5555600000000", "different")]
)
def test_a_stored_float_is_held_to_its_range(stored, verdict):
    body = f"%r = fdiv float 1.0, 3.0, !fpmath !0; store float %r, {GLOBAL} %p; ret void"
    options = {"before": "!0 = !{float 2.5}"}
    result = changed(f"void @f({GLOBAL} %p)", body, "float %r", f"float 0x3FD{stored}", **options)
    assert result.verdict == verdict


def test_a_float_whose_range_spans_a_power_of_two_is_still_held_to_it():
    body = f"%r = fdiv float 1.0, 1.0, !fpmath !0; store float %r, {GLOBAL} %p; ret void"
    head, options = f"void @f({GLOBAL} inreg %p)", {"before": "!0 = !{float 2.5}"}
    result = changed(head, body, "float %r", "float 1.25", **options)
    assert result.reason.startswith("the float at byte 0 of %p should be from 0.99999")
    assert result.reason.endswith("and is 1.25 (0x3fa00000)")
    overwritten = body.replace("ret", f"store float 1.25, {GLOBAL} %p; ret")
    assert changed(head, overwritten, "float %r", "float 9.0", **options)


def test_what_was_loaded_is_among_the_inputs():
    body = f"%v = load i8, {GLOBAL} %p; %c = icmp eq i8 %v, 77; %r = zext i1 %c to i8; ret i8 %r"
    result = changed(f"i8 @f({GLOBAL} %p)", body, "%c = icmp eq i8 %v, 77", "%c = or i1 0, 0")
    assert result.counterexample.inputs["%v (loaded)"] == "77"


@pytest.mark.parametrize(
    ("type", "constant"),
    [("i32", 123456), ("i64", 2**63), ("i16", 32767), ("i128", -1), ("i32", 2**24), ("i8", 0)],
)
def test_a_fault_at_one_value_is_found_if_that_is_an_edge_or_a_constant(type, constant):
    body = f"%c = icmp ult {type} %x, {constant}; ret i1 %c"
    assert changed(f"i1 @f({type} %x)", body, "ult", "ule").verdict == "different"


@pytest.mark.parametrize("classes", [2, 4, 16, 32, 64, 128, 256, 512])
def test_every_class_of_float_is_tried(classes):
    body = "%c = call i1 @llvm.is.fpclass(double %x, i32 0); ret i1 %c"
    assert changed("i1 @f(double %x)", body, "i32 0", f"i32 {classes}").verdict == "different"


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("ret i32 poison", "it leaves nothing defined to compare"),
        ("%r = udiv i32 1, 0; ret i32 %r", "on made-up inputs, the IR is undefined on line 3: it "
         "divides by zero"),
        ("br label %a; a: br label %a", "on made-up inputs, the run is still going after "
         "1,502 steps"),
        ("call void @llvm.trap(); ret i32 0", "on made-up inputs, wave 0 traps"),
        ("%r = call i32 @f(); ret i32 %r", "on made-up inputs, more than 100 calls are under way"),
        (f"%s = alloca i16, addrspace(5); store i32 0, {STACK} %s; "
         "ret i32 0", "4 bytes that are in no object"),
        (f"%r = load i32, {GLOBAL} null; ret i32 %r", "4 bytes that are in no object"),
        (f"store i32 0, {GLOBAL} @c; ret i32 0", "4 bytes that are in no object"),
        (f"%r = load i32, {LDS} @v, align 2; ret i32 %r", "4 bytes that are in no object"),
        (f"%r = ptrtoint {LDS} @v to i32; ret i32 %r", "it leaves nothing defined to compare"),
        (f"%s = alloca i8, addrspace(5); %r = ptrtoint {STACK} %s to i32; "
         "ret i32 %r", "nothing defined"),
        (f"%s = alloca i8, addrspace(5); %f = addrspacecast {STACK} %s to ptr; "
         "%r = ptrtoint ptr %f to i32; ret i32 %r", "nothing defined"),
        ("%r = ptrtoint ptr @f to i32; ret i32 %r", "nothing defined"),
        (f"%s = alloca i32, addrspace(5); %r = load i32, {STACK} %s; "
         "ret i32 %r", "nothing defined"),
        (f"%s = alloca i32, addrspace(5); store i32 poison, {STACK} %s; %v = load i32, {STACK} %s; "
         "%r = and i32 %v, 0; ret i32 %r", "nothing defined"),
        (f"%s = alloca i8, addrspace(5); store i8 9, {STACK} %s; %v = load i3, {STACK} %s; "
         "%r = zext i3 %v to i32; %t = mul i32 %r, %r; ret i32 %t", "nothing defined"),
        ("%r = call noundef i32 @llvm.umax(i32 poison, i32 0); "
         "ret i32 1", "declared noundef is poison"),
    ],
)  # fmt: skip
def test_it_cannot_tell_where_the_ir_says_nothing(body, reason):
    before = "@v = addrspace(3) global i16 poison @c = addrspace(1) constant i32 1"
    source = function("i32 @f()", body, before=before)
    result = lab.validate(source, source)
    assert (result.verdict, result.runs) == ("cannot tell", 0)
    assert reason in result.reason


def test_lanes_on_which_the_ir_is_undefined_are_left_out():
    body = (
        "%q = udiv i32 7, %x; %z = icmp eq i32 %x, 0; %r = select i1 %z, i32 1, i32 %q; ret i32 %r"
    )
    assert changed("i32 @f(i32 %x)", body, "i32 1,", "i32 2,")


def test_a_new_trap_is_a_difference_and_new_undefined_behaviour_a_doubt():
    trap = changed("i8 @f()", "ret i8 0", "ret", "call void @llvm.trap(); ret")
    assert trap.reason == "the code traps on line 3, and the IR does not"
    assert changed("i8 @f()", "ret i8 0", "ret", "%x = udiv i8 1, 0; ret").verdict == "cannot tell"


def test_runs_go_on_until_every_block_is_reached_and_the_rest_are_named():
    plain = function("i32 @f(i32 %x)", "ret i32 %x")
    assert 4 <= lab.validate(plain, plain).runs <= 5  # 256 values, with some lanes off.
    shared = function("i32 @f(i32 inreg %x)", "ret i32 %x")
    assert lab.validate(shared, shared).runs == 32
    dead = function("i8 @f()", "br i1 true, label %a, label %b; a: ret i8 0; b: ret i8 1")
    assert repr(lab.validate(dead, dead)) == (
        "f: same: the code does what the IR allows in 32 runs on made-up inputs\n"
        "  note: no run reached %b"
    )


@pytest.mark.parametrize(
    "name",
    [
        "workitem.id.x",
        "workitem.id.y",
        "workitem.id.z",
        "workgroup.id.x",
        "workgroup.id.y",
        "workgroup.id.z",
    ],
)
def test_no_id_is_always_zero(name):
    body = f"%id = call i32 @llvm.amdgcn.{name}(); ret i32 %id"
    assert changed("i32 @f()", body, "i32 %id", "i32 0").verdict == "different"


def test_a_kernel_is_run_with_the_size_of_group_that_it_asks_for():
    body = ID + "%c = icmp ult i32 %id, 5; store i1 %c, ptr addrspace(1) %p; ret void"
    head = f"amdgpu_kernel void @f({GLOBAL} %p)"
    for bound, before in (
        ('"amdgpu-flat-work-group-size"="1,5"', ""),
        ("!reqd_work_group_size !0", "!0 = !{i32 5, i32 1, i32 1}"),
    ):
        assert changed(f"{head} {bound}", body, "i1 %c", "i1 true", before=before)
        assert not changed(f"{head} {bound}", body, "%id, 5", "%id, 4", before=before)


def test_a_module_is_the_same_only_if_all_its_functions_are():
    text = "define i8 @f() { ret i8 0 }\ndefine i8 @g() { ret i8 0 }"
    code = "".join(f"{name}:\nv_mov_b32 v0, VALUE\ns_setpc_b64 s[30:31]\n" for name in "fg")
    assert lab.validate(text, code.replace("VALUE", "0"), mcpu="gfx900")
    verdicts = lab.validate(
        text, code.replace("VALUE", "0", 1).replace("VALUE", "1"), mcpu="gfx900"
    )
    assert not verdicts
    assert [each.verdict for each in verdicts.values()] == ["same", "different"]


@pytest.mark.parametrize(
    ("options", "words"),
    [({"mcpu": "gfx900"}, "still to be read"), ({"mattr": "+xnack"}, "still to be read"),
     ({"llc_flags": "-O0"}, "when llc is to be run"), ({"llvm": 22}, "when llc is to be run")],
)  # fmt: skip
def test_an_option_that_would_be_ignored_is_refused(options, words):
    source = function("i8 @f()", "ret i8 0")
    with pytest.raises(lab.LabError, match=words):
        lab.validate(source, source, **options)


@pytest.mark.parametrize("step", [-1, 1])
def test_the_neighbours_of_a_constant_are_tried(step):
    body = "%c = icmp eq i32 %x, 123456; ret i1 false"
    other = f"%x, {123456 + step}; ret i1 %c"
    assert changed("i1 @f(i32 %x)", body, "%x, 123456; ret i1 false", other).verdict == "different"


def test_some_operands_are_made_equal():
    body = (
        "%c = icmp ult i64 %x, %y; %big = icmp ugt i64 %x, 99999; %r = and i1 %c, %big; ret i1 %r"
    )
    assert changed("i1 @f(i64 %x, i64 %y)", body, "ult", "ule").verdict == "different"


@pytest.mark.parametrize(
    ("conversion", "outcome"),
    [
        ("v_cvt_f16_f32 v0, v0", "same"),
        ("v_cvt_pkrtz_f16_f32 v0, v0, 0", "same"),
        ("v_cvt_f16_f32 v0, v0; v_add_f16 v0, 0x1400, v0", "different"),
    ],
)
def test_a_formatted_load_of_a_half_may_round_either_way_and_no_further(conversion, outcome):
    body = (
        "%v = call half @llvm.amdgcn.raw.ptr.buffer.load.format.f16("
        "ptr addrspace(8) %r, i32 %at, i32 0, i32 0); ret half %v"
    )
    load = "buffer_load_format_x v0, v0, s[16:19], 0 offen; s_waitcnt 0"
    head = "half @f(ptr addrspace(8) inreg %r, i32 %at)"
    assert against(head, body, f"{load}; {conversion}").verdict == outcome
