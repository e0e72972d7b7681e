"""Which made-up runs count: those in which the IR stays in bounds, and its lanes do not race."""

import pytest
from validating import GLOBAL, ID, LDS, STACK, changed, function

import amdgpu_lab as lab
from amdgpu_lab.check.validation.search import Reference

OWN = ID + f"%own = getelementptr i32, {GLOBAL} %p, i32 %id; "
NEXT = f"%n = xor i32 %id, 1; %next = getelementptr i32, {GLOBAL} %p, i32 %n; "
BARRIER = "call void @llvm.amdgcn.s.barrier(); "


@pytest.mark.parametrize(
    ("body", "has_race"),
    [
        (OWN + f"%v = load i32, {GLOBAL} %own; store i32 1, {GLOBAL} %own", False),
        (OWN + f"store i32 1, {GLOBAL} %p", False),
        (OWN + f"store i32 %id, {GLOBAL} %p", True),
        (OWN + f"store i32 1, {GLOBAL} %p; %v = load i32, {GLOBAL} %p", False),
        (OWN + NEXT + f"store i32 1, {GLOBAL} %own; %v = load i32, {GLOBAL} %next", True),
        (OWN + NEXT + f"%v = load i32, {GLOBAL} %next; store i32 1, {GLOBAL} %own", True),
        (OWN + NEXT + f"store i32 1, {GLOBAL} %next; store i32 2, {GLOBAL} %own", True),
        (OWN + NEXT + f"store i32 1, {GLOBAL} %own; {BARRIER}%v = load i32, {GLOBAL} %next", False),
        (OWN + NEXT + f"%v = load i32, {GLOBAL} %next; {BARRIER}store i32 1, {GLOBAL} %own", False),
        (OWN + f"%v = load i32, {GLOBAL} %p; store i32 1, {GLOBAL} %own", True),
        (OWN + f"%v = atomicrmw add {GLOBAL} %p, i32 %id monotonic", False),
        (OWN + f"%v = atomicrmw xchg {GLOBAL} %p, i32 1 monotonic", True),
        (OWN + f"%v = atomicrmw add {GLOBAL} %p, i32 1 monotonic; %u = add i32 %v, 1", True),
        (OWN + f"%s = alloca i32, addrspace(5); store i32 %id, {STACK} %s; store i32 1, "
         f"{GLOBAL} %own", False),
    ],
)  # fmt: skip
def test_lanes_that_would_race_are_run_one_at_a_time(body, has_race):
    kernel = function(f"amdgpu_kernel void @f({GLOBAL} %p)", f"{body}; ret void")
    trial, _ = next(iter(Reference(kernel)))
    assert trial.active.sum() == (1 if has_race else 64)


def by_lanes(accesses, pointer):
    """Each is (a lane or "all", what it does at byte 0 or 1 of the one buffer)."""
    lines = [ID, f"%q = getelementptr i8, {pointer} %p, i32 1"]
    for n, (lane, access) in enumerate(accesses):
        test = "uge i32 %id, 0" if lane == "all" else f"eq i32 %id, {lane}"
        access = access.replace("P", f"{pointer} %p, align 1").replace("Q", f"{pointer} %q")
        lines += [f"%c{n} = icmp {test}; br i1 %c{n}, label %do{n}, label %next{n}"]
        lines += [f"do{n}: {access.replace('load', f'%v{n} = load')}; br label %next{n}; next{n}:"]
    return "; ".join([*lines, "ret i32 0"])


@pytest.mark.parametrize("pointer", [GLOBAL, LDS])
@pytest.mark.parametrize(
    ("accesses", "has_race"),
    [
        ([(0, "store i8 1, P"), (1, "load i8, P")], True),
        ([(0, "load i8, P"), (63, "store i8 1, P")], True),
        ([(63, "store i8 1, P"), (0, "store i8 1, P")], True),
        ([(0, "store i8 1, P"), (0, "load i8, P"), (0, "store i8 2, P")], False),
        ([(0, "load i8, P"), (1, "load i8, P")], False),
        ([(0, "load i8, P"), (1, "load i8, P"), (1, "store i8 1, P")], True),
        ([(0, "store i8 1, P"), (1, "store i8 1, Q")], False),
        ([(0, "store i16 1, P"), (1, "load i8, Q")], True),
        ([("all", "store i8 1, P"), ("all", "store i8 2, P"), (5, "load i8, P")], False),
        ([("all", "store i8 1, P"), (5, "store i8 2, P")], True),
        ([("all", "store i8 undef, P")], False),
    ],
)
def test_two_lanes_are_enough_for_a_race(accesses, has_race, pointer):
    reference = Reference(function(f"i32 @f({pointer} inreg %p)", by_lanes(accesses, pointer)))
    trial, _ = next(iter(reference))
    assert trial.active.sum() == (1 if has_race else 64)


def test_lanes_that_store_the_same_low_byte_do_not_race_and_each_gets_its_turn_if_they_do():
    body = ID + "%v = shl i32 %id, {}; %b = trunc i32 %v to i8; store i8 %b, ptr %p; ret void"
    calm, racing = (function("void @f(ptr inreg %p)", body.format(n)) for n in (8, 7))
    assert lab.validate(calm, calm).caveats == []
    assert "one was run at a time" in lab.validate(racing, racing).caveats[0]
    assert len({int(trial.active.argmax()) for trial, _ in Reference(racing)}) > 20


VARIABLES = """@a = addrspace(3) global [6 x i8] poison @b = addrspace(3) global i8 poison
    @dynamic = external addrspace(3) global [0 x i8]
    @g = addrspace(1) global [6 x i8] zeroinitializer"""


@pytest.mark.parametrize(
    ("pointer", "base", "size"),
    [
        (LDS, "@a", 6),
        (LDS, "@dynamic", 16 << 10),
        (LDS, "%lds", 64 << 10),
        (STACK, "%slot", 6),
        (STACK, "%stack", 32 << 10),
        (GLOBAL, "@g", 6),
    ],
)
def test_an_object_ends_where_its_size_says(pointer, base, size):
    parameter = f"{pointer} inreg {base}" if base in ("%lds", "%stack") else ""
    for offset, is_inside in (0, True), (size - 2, True), (size - 1, False), (-1, False):
        body = f"""%slot = alloca [6 x i8], addrspace(5)
            %q = getelementptr i8, {pointer} {base}, i32 {offset}
            store i16 0, {pointer} %q, align 1; ret i8 0"""
        source = function(f"i8 @f({parameter})", body, before=VARIABLES)
        assert bool(lab.validate(source, source)) == is_inside


def test_variables_and_slots_do_not_overlap():
    slots = "".join(f"%{name} = alloca [99 x i8], addrspace(5); " for name in "st")
    places = [f"{LDS} @a", f"{LDS} @b", f"{LDS} @dynamic", f"{STACK} %s", f"{STACK} %t"]
    stores = "".join(f"store i8 {n}, {place}; " for n, place in enumerate(places))
    for n, place in enumerate(places):
        body = f"{slots}{stores}%r = load i8, {place}; ret i8 %r"
        assert changed("i8 @f()", body, "ret i8 %r", f"ret i8 {n}", before=VARIABLES)


@pytest.mark.parametrize(
    ("type", "pointer"),
    [(LDS, "%p"), (STACK, "%p"), (GLOBAL, "%p"), ("ptr", "%p"), (STACK, "null"), (GLOBAL, "@g")],
)
def test_an_address_that_the_compiler_does_not_choose_is_compared(type, pointer):
    body = f"%n = ptrtoint {type} {pointer} to i64; %r = xor i64 %n, 0; ret i64 %r"
    result = changed(f"i64 @f({type} %p)", body, ", 0;", ", 4;", before=VARIABLES)
    assert result.verdict == "different"


def test_a_loop_that_is_long_for_large_numbers_is_tried_on_small_ones():
    body = """br label %loop; loop: %i = phi i32 [ 0, %0 ], [ %next, %loop ]
        %next = add i32 %i, 1; %again = icmp ult i32 %next, %n
        br i1 %again, label %loop, label %done; done: ret i32 %next"""
    source = function("i32 @f(i32 inreg %n)", body)
    assert lab.validate(source, source).runs >= 20
    assert changed("i32 @f(i32 inreg %n)", body, "ult", "ule").counterexample.inputs["%n"] == "1"


def test_a_long_function_gets_only_a_few_runs():
    adds = "".join(f"%v{n + 1} = add i32 %v{n}, 1; " for n in range(2100))
    source = function("i32 @f(i32 inreg %v0)", adds + "ret i32 %v2100")
    assert lab.validate(source, source).runs == 3


def test_each_element_and_member_of_an_argument_is_shrunk():
    body = """%v = extractvalue {i8, <3 x i16>} %s, 1; %e = extractelement <3 x i16> %v, i32 2
        %r = icmp ne i16 %e, 0; ret i1 %r"""
    result = changed("i1 @f({i8, <3 x i16>} %s, float inreg %x)", body, "i1 %r", "i1 false")
    assert [result.counterexample.inputs[name] for name in ("%s", "%x")] == [
        "0, <0, 0, 1>",
        "0.0 (0x0)",
    ]


@pytest.mark.parametrize(("pointer", "name"), [(GLOBAL, "%p"), (STACK, "scratch")])
def test_a_wrong_store_is_put_down_to_its_lane(pointer, name):
    body = (
        ID
        + f"%c = icmp eq i32 %id, 64; %v = zext i1 %c to i32; store i32 %v, {pointer} %p; ret void"
    )
    for lane in 0, 63:
        result = changed(f"void @f({pointer} %p)", body, ", 64", f", {lane}")
        assert (result.counterexample.mismatch.lane, result.counterexample.lanes) == (lane, (lane,))
        assert result.reason.endswith(f"of {name} should be 0, and is 1")


def test_a_store_that_the_ir_does_not_make_is_a_difference():
    head = f"amdgpu_kernel void @f({GLOBAL} %out, {LDS} %p)"
    body = f"store i8 0, {GLOBAL} %out; ret void"
    assert changed(head, body, "ret", f"store i8 0, {LDS} %p; ret").verdict == "different"
    # But llc may move a kernel's alloca to LDS.
    assert changed(
        head, "%s = alloca i8, addrspace(5); " + body, "ret", f"store i8 0, {LDS} %p; ret"
    )


@pytest.mark.parametrize(
    ("stride", "records", "offset", "flags", "is_clear"),
    [
        (0, 12, 8, 159744, True),
        (0, 11, 8, 159744, False),
        (0, 12, 6, 159744, False),
        (4, 12, 8, 159744, False),
        (0, 12, 8, 0, False),
        (0, 12, 8, 159744 + 2**23, False),
        (0x4000, 12, 8, 159744, False),
        (0, 2**31, 2**30, 159744, False),
    ],
)
def test_a_buffer_access_counts_only_where_all_generations_agree(
    stride, records, offset, flags, is_clear
):
    for offsets in f"i32 {offset}, i32 0", f"i32 0, i32 {offset}":
        body = f"""%d = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(
                {GLOBAL} %p, i16 {stride}, i64 {records}, i32 {flags})
            %r = call i32 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %d, {offsets}, i32 0)
            ret i32 %r"""
        source = function(f"i32 @f({GLOBAL} inreg %p)", body)
        assert (next(iter(Reference(source)), None) is not None) == is_clear


@pytest.mark.parametrize(("offset", "is_aligned"), [(4, True), (6, False), (3, False)])
def test_a_scalar_buffer_load_must_be_aligned(offset, is_aligned):
    call = f"%r = call i64 @llvm.amdgcn.s.buffer.load(<4 x i32> %d, i32 {offset}, i32 0)"
    source = function("i64 @f(<4 x i32> inreg %d)", f"{call}; ret i64 %r")
    assert bool(lab.validate(source, source)) == is_aligned
