"""Pointers, loads, stores and atomics in IR: their values, and what is undefined."""

import numpy as np
import pytest
from oracle import needs_llc
from validating import GLOBAL, LDS, STACK, function

import amdgpu_lab as lab

VARIABLES = """@shared = addrspace(3) global [64 x i32] poison, align 16
    @table = addrspace(4) constant [4 x i16] [i16 1, i16 2, i16 3, i16 4], align 8
    @alias = alias [4 x i16], ptr addrspace(4) @table"""


def launched(body, data=None):
    """%id is the lane, %p the array, %own the lane's element, and %slot four dwords of stack."""
    text = f"""{VARIABLES}
        define amdgpu_kernel void @k({GLOBAL} %p) {{
        %slot = alloca [4 x i32], align 16, addrspace(5)
        %id = call i32 @llvm.amdgcn.workitem.id.x()
        %own = getelementptr i32, {GLOBAL} %p, i32 %id
        {body.replace("; ", chr(10))}
        ret void }}"""
    data = np.arange(64, dtype=np.int32) if data is None else data
    run = lab.launch(lab.parse(text, mcpu="gfx900")[0], [data], global_size=64, local_size=64)
    return data, run


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (f"%q = getelementptr i8, {GLOBAL} %p, i32 2; %v = load i32, "
         f"{GLOBAL} %q", "not aligned to 4"),
        (f"%v = load i32, {GLOBAL} poison", "poison decides the address"),
        (f"%v = load i32, {GLOBAL} undef", "an undefined value decides the address"),
        ("store i16 1, ptr addrspace(4) @table", "constant memory"),
        (f"%q = getelementptr nuw i8, {GLOBAL} %own, i32 -4; %v = load i8, {GLOBAL} %q", "poison"),
        (f"%q = getelementptr inbounds i8, {LDS} null, i32 -4; %v = load i8, {LDS} %q", "poison"),
        (f"%f = addrspacecast {LDS} @shared to ptr; %s = addrspacecast ptr %f to {STACK}; "
         f"store i8 0, {STACK} %s", "poison"),
        (f"%f = addrspacecast {LDS} @shared to ptr; %g = addrspacecast ptr %f to {GLOBAL}; "
         f"store i8 0, {GLOBAL} %g", "poison"),
        (f"%q = getelementptr i8, {STACK} %slot, i32 4; "
         f"call void @llvm.memcpy({STACK} %slot, {STACK} %q, i32 5, i1 false)", "overlap"),
        (f"call void @llvm.memset({STACK} %slot, i8 0, i32 65537, i1 false)", "65,536 bytes"),
        (f"%q = getelementptr i8, {STACK} %slot, i32 4; "
         f"call void @llvm.memset({STACK} align 8 %q, i8 0, i32 4, i1 false)", "not aligned to 8"),
        ("%big = alloca i8, i32 65536, addrspace(5)", "larger than any stack"),
        (f"%x = cmpxchg {STACK} %slot, i32 0, i32 1 monotonic monotonic", "whether it swaps"),
        (f"%q = getelementptr i8, {STACK} %slot, i32 4; "
         f"call void @llvm.memmove({STACK} %slot, {STACK} align 8 %q, i32 4, i1 false)",
         "not aligned to 8"),
        (f"%q = getelementptr inbounds [{1 << 30} x i8], {LDS} @shared, i32 4; "
         f"%v = load i8, {LDS} %q", "poison"),
        (f"%f = addrspacecast {STACK} %slot to ptr; %s = addrspacecast ptr %f to {LDS}; "
         f"store i8 0, {LDS} %s", "poison"),
        (f"%q = call nonnull {LDS} @llvm.ptrmask({LDS} null, i32 -1); %v = load i8, {LDS} %q",
         "poison"),
        (f"%v = load i32, {GLOBAL} %own, !range !{{i32 0, i32 63}}; %q = udiv i32 1, %v",
         "poison"),
        ("%d = call <4 x i32> @llvm.ssa.copy(<4 x i32> zeroinitializer); "
         "%v = call i32 @llvm.amdgcn.s.buffer.load(<4 x i32> %d, i32 6, i32 0)", "not aligned"),
        ("call void @llvm.assume(i1 false)", "does not hold"),
        ("%v = call i32 @llvm.amdgcn.readlane(i32 %id, i32 64)", "no such lane"),
        ("%v = call i32 @llvm.amdgcn.writelane(i32 1, i32 64, i32 %id)", "no such lane"),
        ("%v = call i32 @llvm.amdgcn.readlane(i32 1, i32 %id)", "the same in every lane"),
    ],
)  # fmt: skip
def test_undefined_behaviour_is_a_finding(body, words):
    assert words in launched(body)[1].findings[0].cause


STORED = f"; store i32 %v, {GLOBAL} %own"
LANES = np.arange(64)


@pytest.mark.parametrize(
    ("body", "wanted"),
    [
        ("%q = getelementptr i16, ptr addrspace(4) @alias, i32 2; %v = load i32, ptr "
         "addrspace(4) %q", 0x40003),
        (f"%q = getelementptr {{i8, [3 x i16]}}, {LDS} null, i32 %id, i32 1, i8 -1; "
         f"%v = ptrtoint {LDS} %q to i32", 8 * LANES),
        (f"%q = getelementptr nuw i8, {LDS} null, i32 0; %v = ptrtoint {LDS} %q to i32", 0),
        (f"%q = getelementptr i8, {LDS} null, i32 -4; %v = ptrtoint {LDS} %q to i32", -4),
        (f"%s = addrspacecast ptr null to {STACK}; %v = ptrtoint {STACK} %s to i32", -1),
        (f"%n = inttoptr i32 -1 to {LDS}; %f = addrspacecast {LDS} %n to ptr; "
         "%z = icmp eq ptr %f, null; %v = zext i1 %z to i32", 1),
        (f"%f = addrspacecast {STACK} %slot to ptr; %a = call i1 @llvm.amdgcn.is.private(ptr %f); "
         "%b = call i1 @llvm.amdgcn.is.shared(ptr %f); %c = icmp ugt i1 %a, %b; "
         "%v = zext i1 %c to i32", 1),
        (f"%f = addrspacecast {STACK} %slot to ptr; store i32 %id, ptr %f; "
         f"%v = load i32, {STACK} %slot", LANES),
        (f"%q = getelementptr i32, {LDS} @shared, i32 %id; %f = addrspacecast {LDS} %q to ptr; "
         f"store i32 %id, ptr %f; %b = addrspacecast ptr %f to {LDS}; %v = load i32, "
         f"{LDS} %b", LANES),
        (f"store i56 u0x07060504030201, {STACK} %slot; "
         f"%q = getelementptr i8, {STACK} %slot, i32 3; "
         f"%v = load i32, {STACK} %q, align 1", 0x07060504),
        (f"store i64 u0x0807060504030201, {STACK} %slot; %q = getelementptr i8, {STACK} %slot, "
         f"i32 1; call void @llvm.memmove({STACK} %q, {STACK} %slot, i32 6, i1 false); "
         f"%r = getelementptr i8, {STACK} %slot, i32 4; %v = load i32, {STACK} %r", 0x08060504),
        (f"%a = alloca i32, addrspace(5); %b = alloca i32, addrspace(5); %x = ptrtoint {STACK} %a "
         f"to i32; %y = ptrtoint {STACK} %b to i32; %v = sub i32 %y, %x", 4),
        (f"store {{i32, i32}} {{i32 1, i32 2}}, {STACK} %slot; %f = addrspacecast {STACK} %slot to "
         "ptr; %s = load {i32, i32}, ptr %f; %v = extractvalue {i32, i32} %s, 1", 2),
        (f"store i32 0, {STACK} %slot; %n = and i32 %id, 3; "
         f"call void @llvm.memset({STACK} %slot, i8 1, i32 %n, i1 false); "
         f"%v = load i32, {STACK} %slot", np.resize([0, 1, 0x101, 0x10101], 64)),
        (f"store i32 %id, {STACK} %slot; %q = getelementptr i8, {STACK} %slot, i32 4; "
         f"call void @llvm.memcpy({STACK} %q, {STACK} %slot, i32 4, i1 false); "
         f"call void @llvm.memcpy({STACK} %q, {STACK} %q, i32 4, i1 false); "
         f"%v = load i32, {STACK} %q", LANES),
        (f"%a = alloca i8, addrspace(5); %b = alloca i32, i32 3, align 64, addrspace(5); "
         f"%c = alloca i8, addrspace(5); %x = ptrtoint {STACK} %b to i32; "
         f"%y = ptrtoint {STACK} %c to i32; %d = sub i32 %y, %x; %m = and i32 %x, 63; "
         "%v = add i32 %d, %m", 12),
    ],
)  # fmt: skip
def test_a_value_through_a_pointer(body, wanted):
    data, run = launched(body + STORED)
    assert run.findings == []
    assert data.tolist() == np.broadcast_to(wanted, 64).tolist()


UPDATES = {
    "add": lambda old, new: old + new,
    "sub": lambda old, new: old - new,
    "xchg": lambda old, new: new,
    "nand": lambda old, new: ~(old & new),
    "umin": min,
    "uinc_wrap": lambda old, new: 0 if old >= new else old + 1,
    "udec_wrap": lambda old, new: new if old == 0 or old > new else old - 1,
    "usub_cond": lambda old, new: old - new if old >= new else old,
    "usub_sat": lambda old, new: max(old - new, 0),
}


@pytest.mark.parametrize("name", UPDATES)
def test_lanes_take_turns_at_an_atomic(name):
    """Sixteen elements are updated by four lanes each, and each lane keeps what it found."""
    data = np.random.default_rng(1).integers(0, 7, 80).astype(np.uint32)
    wanted = data.tolist()
    for lane in range(64):
        at, given = 64 + lane % 16, wanted[lane]
        wanted[lane], wanted[at] = wanted[at], UPDATES[name](wanted[at], given) % 2**32
    body = f"""%low = and i32 %id, 15; %at = add i32 %low, 64
        %q = getelementptr i32, {GLOBAL} %p, i32 %at; %given = load i32, {GLOBAL} %own
        %v = atomicrmw {name} {GLOBAL} %q, i32 %given monotonic"""
    assert launched(body + STORED, data)[0].tolist() == wanted


def test_only_the_first_lane_to_find_the_expected_value_swaps():
    body = f"""%new = add i32 %id, 100; %last = getelementptr i32, {GLOBAL} %p, i32 64
        %x = cmpxchg {GLOBAL} %last, i32 %id, i32 %new monotonic monotonic
        %has = extractvalue {{i32, i1}} %x, 1; %v = zext i1 %has to i32"""
    data, _ = launched(body + STORED, np.full(65, 9, np.int32))
    assert data.tolist() == [*(LANES == 9), 109]


def buffer(stride, records):
    return (f"%d = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc({GLOBAL} %p, i16 {stride}, "
            f"i64 {records}, i32 159744); %at = shl i32 %id, 2; ")  # fmt: skip


@pytest.mark.parametrize(
    ("body", "wanted"),
    [
        (buffer(0, 42) + "%v = call i32 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %d, "
         "i32 %at, i32 0, i32 0)", LANES * (LANES < 10)),
        (buffer(8, 5) + "%v = call i32 @llvm.amdgcn.struct.ptr.buffer.load(ptr addrspace(8) %d, "
         "i32 %id, i32 4, i32 0, i32 0)", (2 * LANES + 1) * (LANES < 5)),
        (buffer(0, 44) + "%f = addrspacecast ptr addrspace(8) %d to ptr addrspace(7); "
         "%q = getelementptr i32, ptr addrspace(7) %f, i32 %id; "
         "%w = load {i32, i32}, ptr addrspace(7) %q; %v = extractvalue {i32, i32} %w, 1",
         (LANES + 1) * (LANES < 10)),
        (buffer(8196, 1) + "%v = call i32 @llvm.amdgcn.struct.ptr.buffer.load(ptr addrspace(8) %d, "
         "i32 %id, i32 12, i32 0, i32 0)", 3 * (LANES < 1)),
        (buffer(0, 2**31) + "%v = call i32 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %d, "
         "i32 %at, i32 0, i32 0)", LANES),
        (buffer(0, 40) + "%f = addrspacecast ptr addrspace(8) %d to ptr addrspace(7); "
         "%q = getelementptr i32, ptr addrspace(7) %f, i32 %id; %v = load i32, ptr addrspace(7) %q",
         LANES * (LANES < 10)),
    ],
)  # fmt: skip
def test_a_buffer_gives_zero_beyond_its_records(body, wanted):
    data, _ = launched(f"{body}; call void @llvm.amdgcn.s.barrier(){STORED}")
    assert data.tolist() == wanted.tolist()


@pytest.mark.parametrize(
    "flags", ["i16 -32768, i64 64, i32 159744", "i16 16384, i64 64, i32 159744",
              f"i16 0, i64 64, i32 {1 << 23}", f"i16 0, i64 64, i32 {1 << 30}"]
)  # fmt: skip
def test_a_buffer_that_is_not_plain_is_reported(flags):
    body = f"""%d = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc({GLOBAL} %p, {flags})
        %v = call i32 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %d, i32 0, i32 0, i32 0)"""
    assert "not simulated in IR" in launched(body)[1].findings[0].cause


@pytest.mark.parametrize(("stored", "verdict"), [(0x1FFF, "same"), (0x2000, "cannot tell")])
def test_an_odd_width_may_be_loaded_only_if_the_spare_bits_are_clear(stored, verdict):
    body = f"%s = alloca i16, addrspace(5); store i16 {stored}, {STACK} %s; "
    loads = function("i13 @f()", body + f"%v = load i13, {STACK} %s; ret i13 %v")
    assert lab.validate(loads, function("i13 @f()", "ret i13 -1")).verdict == verdict


@pytest.mark.parametrize(
    ("number", "verdict"), [(0x1005, "same"), (0xF005, "same"), (0x0005, "different")]
)
def test_the_spare_bits_of_a_stored_odd_width_may_be_anything(number, verdict):
    head = f"void @f({GLOBAL} %p)"
    odd = function(head, f"store i13 -4091, {GLOBAL} %p; ret void")
    whole = function(head, f"store i16 {number}, {GLOBAL} %p; ret void")
    assert lab.validate(odd, whole).verdict == verdict


PROGRAMS = {
    "a copy for byval": f"""define i32 @g({STACK} byval(i32) %s) noinline {{
            %v = load i32, {STACK} %s
            store i32 0, {STACK} %s
            ret i32 %v }}
        define i32 @f(i32 %x) {{
            %s = alloca i32, addrspace(5)
            store i32 %x, {STACK} %s
            %a = call i32 @g({STACK} byval(i32) %s)
            %b = load i32, {STACK} %s
            %r = add i32 %a, %b
            ret i32 %r }}""",
    "a call through a divergent pointer": """define i32 @g(i32 %x) { ret i32 %x }
        define i32 @h(i32 %x) { ret i32 7 }
        define i32 @f(i32 %x, i1 %c) {
            %to = select i1 %c, ptr @g, ptr @h
            %r = call i32 %to(i32 %x)
            ret i32 %r }""",
    "a switch": """define i32 @f(i2 %x) {
            switch i2 %x, label %c [ i2 0, label %a  i2 1, label %b  i2 2, label %a ]
            a: ret i32 5
            b: ret i32 6
            c: ret i32 7 }""",
    "a value for the lanes that are off": """define i32 @f(i32 %x) {
            %all = call i32 @llvm.amdgcn.set.inactive(i32 %x, i32 5)
            %next = call i32 @llvm.amdgcn.update.dpp(
                i32 9, i32 %all, i32 273, i32 15, i32 15, i1 false)
            %sum = add i32 %all, %next
            %r = call i32 @llvm.amdgcn.strict.wwm(i32 %sum)
            ret i32 %r }""",
    "an odd width in memory": f"""define i13 @f({GLOBAL} %p, i13 %x) {{
            store i13 %x, {GLOBAL} %p
            %r = load volatile i13, {GLOBAL} %p
            ret i13 %r }}""",
    "a float atomic": f"""define float @f({LDS} %p, float %x) {{
            %r = atomicrmw fadd {LDS} %p, float %x monotonic
            ret float %r }}""",
    "a fat pointer": """define i32 @f(ptr addrspace(7) inreg %p, i8 %n) {
            %at = zext i8 %n to i32
            %q = getelementptr i32, ptr addrspace(7) %p, i32 %at
            %r = load i32, ptr addrspace(7) %q
            ret i32 %r }""",
    "a constant expression": """@t = addrspace(1) constant [2 x i32] [i32 3, i32 4]
        define i32 @f() {
            %r = load volatile i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @t, i32 4)
            ret i32 %r }""",
}


@needs_llc
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_agrees_with_its_code_and_not_with_another_result(name):
    program = lab.parse(PROGRAMS[name], mcpu="gfx900")["f"]
    result = lab.validate(program)
    assert result.verdict == "same", result.reason
    head, _, tail = PROGRAMS[name].rpartition("ret ")
    type = tail.split()[0]
    other = lab.parse(f"{head}ret {type} zeroinitializer }}", mcpu="gfx900")["f"]
    assert lab.validate(program, other).verdict == "different"
