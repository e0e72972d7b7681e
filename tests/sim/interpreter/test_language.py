"""What the LangRef says of poison, undefined behaviour and the meeting of lanes."""

import numpy as np
import pytest

import amdgpu_lab as lab

LANES = np.arange(64)


def run(body, type="i32", **inputs):
    text = f"define {type} @f(i32 %x) {{\nentry:\n{body}\n}}"
    return lab.simulate(lab.parse(text, mcpu="gfx900"), {"%x": inputs.get("x", LANES)})


@pytest.mark.parametrize(
    ("operation", "poisoned"),
    [
        ("shl i32 1, %x", LANES >= 32),
        ("add nuw i32 %x, -10", LANES >= 10),
        ("add nsw i32 %x, 2147483640", LANES >= 8),
        ("udiv exact i32 %x, 4", LANES % 4 != 0),
        ("or disjoint i32 %x, 2", LANES & 2 != 0),
        ("add i32 %x, -10", LANES < 0),
    ],
)
def test_poison_is_made_only_in_the_lanes_that_break_a_promise(operation, poisoned):
    trace = run(f"%r = {operation}\n%frozen = freeze i32 %r\nret i32 %frozen")
    assert trace.undefined_lanes("%r") == sum(1 << int(lane) for lane in LANES[poisoned])
    assert trace.undefined_lanes("%frozen") == 0
    assert not trace.findings


def test_dividing_by_zero_and_branching_on_poison_are_findings():
    assert list(run("%r = udiv i32 7, %x\nret i32 %r").findings[0].lanes) == [0]
    body = """%r = shl i32 1, %x
        %c = icmp eq i32 %r, 1
        br i1 %c, label %a, label %b
        a: ret i32 1
        b: ret i32 2"""
    assert list(run(body).findings[0].lanes) == list(range(32, 64))


def test_lanes_part_at_a_branch_and_meet_again_after_it():
    trace = run(
        """%c = icmp ult i32 %x, 4
        br i1 %c, label %few, label %all
        few: %inside = call i64 @llvm.amdgcn.ballot.i64(i1 true)
        br label %all
        all: %r = phi i64 [ %inside, %few ], [ 0, %entry ]
        %after = call i64 @llvm.amdgcn.ballot.i64(i1 true)
        ret i64 %r""",
        "i64",
    )
    assert trace.result.tolist() == [15] * 4 + [0] * 60
    assert set(trace["%after"].tolist()) == {2**64 - 1}


def test_an_unknown_intrinsic_is_named():
    with pytest.raises(lab.LabError, match="memrealtime"):
        run("%t = call i64 @llvm.amdgcn.s.memrealtime()\nret i32 %x")


def passed(type, value):
    function = lab.parse(f"define {type} @f({type} %x) {{ ret {type} %x }}", mcpu="gfx900")
    return lab.simulate(function, {"%x": value}).result


def test_arguments_and_results_are_numpy_s_numbers():
    assert passed("i8", -128).tolist() == [128] * 64
    assert passed("i8", 255).dtype == np.uint8
    assert passed("i17", LANES).dtype == np.uint32
    assert passed("i65", 2**64).tolist() == [2**64] * 64
    assert passed("<2 x half>", [1.5, 2]).tolist() == [[1.5, 2]] * 64
    assert passed("<2 x i8>", np.arange(128).reshape(64, 2))[5].tolist() == [10, 11]
    flag, number = passed("{i1, float}", (True, 2))
    assert (flag.dtype, flag.all(), number.dtype, number[0]) == (bool, True, np.float32, 2)


@pytest.mark.parametrize(
    ("type", "value", "words"),
    [
        ("i8", 256, "fit in 8 bits$"),
        ("i8", -129, "fit in 8 bits$"),
        ("i8", 1.5, "whole numbers"),
        ("i8", [1, 2], r"shape must be \(\) or \(64,\)$"),
        ("ptr", np.zeros(3), "use lab.buffer"),
        ("ptr addrspace(3)", lab.buffer([1]), "in global memory"),
        ("i64", lab.buffer([1]), "in global memory"),
        ("{i8, i8}", (1,), "cannot pass this"),
    ],
)
def test_an_argument_that_does_not_fit_is_refused(type, value, words):
    with pytest.raises(lab.LabError, match=words):
        passed(type, value)


def test_a_pointer_into_a_buffer():
    text = "define i32 @f(ptr %p) {\n%r = load i32, ptr %p\nret i32 %r\n}"
    pointer = lab.buffer(np.int32([5, 6, 7])).at(LANES % 3)
    result = lab.simulate(lab.parse(text, mcpu="gfx900"), {"%p": pointer}).result
    assert result.tolist() == (5 + LANES % 3).tolist()


@pytest.mark.parametrize(
    ("call", "undefined"),
    [
        ("readlane(i32 %x, i32 3)", 0),
        ("readlane(i32 %x, i32 4)", 0b1111),
        ("mov.dpp(i32 %x, i32 257, i32 15, i32 15, i1 false)", 0b1000),
        ("mov.dpp(i32 %x, i32 257, i32 15, i32 15, i1 true)", 0),
        ("cvt.pk.fp8.f32(float 1.0, float 1.0, i32 %x, i1 true)", 0),
    ],
)
def test_a_lane_that_is_off_has_no_value_to_give(call, undefined):
    text = f"define i32 @f(i32 %x) {{\n%r = call i32 @llvm.amdgcn.{call}\nret i32 %r\n}}"
    trace = lab.simulate(lab.parse(text, mcpu="gfx942"), {"%x": LANES}, exec=0b1111)
    assert trace.undefined_lanes("%r") & 0b1111 == undefined
