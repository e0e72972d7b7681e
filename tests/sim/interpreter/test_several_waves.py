"""IR in launches of several waves and work-groups, against NumPy."""

import numpy as np
import pytest
from validating import GLOBAL, LDS, STACK

import amdgpu_lab as lab

GIVEN = np.random.default_rng(5).integers(0, 2**32, (6, 64), np.uint32)
BYTES = GIVEN.view(np.int8).reshape(6, 64, 4).astype(int)
WITHIN_GROUP = np.arange(GIVEN.size).reshape(GIVEN.shape) % 128


def launched(body, before=""):
    """Three work-groups of two waves. Each lane has %x of GIVEN, and leaves %v in its place."""
    text = f"""@count = addrspace(3) global i32 poison
        {before}
        define amdgpu_kernel void @k({GLOBAL} %p) {{
        %id = call i32 @llvm.amdgcn.workitem.id.x()
        %group = call i32 @llvm.amdgcn.workgroup.id.x()
        %own = getelementptr [128 x i32], {GLOBAL} %p, i32 %group, i32 %id
        %x = load i32, {GLOBAL} %own
        {body.replace("; ", chr(10))}
        store i32 %v, {GLOBAL} %own
        ret void }}"""
    data = GIVEN.copy()
    run = lab.launch(lab.parse(text, mcpu="gfx906")["k"], [data], grid=3, block=128)
    return data, run.findings


BARRIER = "call void @llvm.amdgcn.s.barrier()"
CASES = {
    "a ballot": (
        "%c = icmp slt i32 %x, 0; %m = call i64 @llvm.amdgcn.ballot(i1 %c); "
        "%n = call i64 @llvm.ctpop(i64 %m); %v = trunc i64 %n to i32",
        (GIVEN >> 31).sum(axis=1, keepdims=True),
    ),
    "the first lane": ("%v = call i32 @llvm.amdgcn.readfirstlane(i32 %x)", GIVEN[:, :1]),
    "a dot product": (
        "%v = call i32 @llvm.amdgcn.sdot4(i32 %x, i32 %x, i32 %id, i1 false)",
        (BYTES * BYTES).sum(axis=2) + WITHIN_GROUP,
    ),
    "an atomic in each group's LDS": (
        f"store i32 %group, {LDS} @count; {BARRIER}; "
        f"%v = atomicrmw add {LDS} @count, i32 1 monotonic",
        WITHIN_GROUP + np.arange(6)[:, None] // 2,
    ),
    "an atomic on each lane's stack": (
        f"%s = alloca i32, addrspace(5); store i32 %x, {STACK} %s; "
        f"%old = atomicrmw add {STACK} %s, i32 %id monotonic; %v = load i32, {STACK} %s",
        (GIVEN + WITHIN_GROUP) % 2**32,
    ),
    "a mask that keeps the high half of a pointer": (
        f"%q = call {GLOBAL} @llvm.ptrmask({GLOBAL} %own, i64 -256); "
        f"%v = load i32, {GLOBAL} %q; {BARRIER}",
        GIVEN[:, :1],
    ),
    "a product that needs more than 64 bits": (
        "%w = zext i32 %x to i64; %n = sub i64 0, %w; %big = shl i64 %n, 20; "
        "%r = call {i64, i1} @llvm.smul.with.overflow(i64 %big, i64 4096); "
        "%o = extractvalue {i64, i1} %r, 1; %v = zext i1 %o to i32",
        GIVEN > 2**31,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_each_wave_has_its_own_result(name):
    body, wanted = CASES[name]
    data, findings = launched(body)
    assert findings == []
    assert data.tolist() == np.broadcast_to(wanted, data.shape).astype(int).tolist()


def test_a_trap_names_its_wave_and_lanes():
    body = """%n = mul i32 %id, %group; %c = icmp ugt i32 %n, 251; br i1 %c, label %bad, label %ok
        bad:; call void @llvm.trap(); unreachable; ok:; %v = add i32 %x, 0"""
    with pytest.raises(lab.LabError, match="wave 5 traps") as caught:
        launched(body)
    assert (caught.value.wave, caught.value.lanes) == (5, (62, 63))


def test_a_finding_names_its_wave_and_lanes():
    body = "%n = mul i32 %id, %group; %d = sub i32 %n, 254; %v = udiv i32 1, %d"
    (finding,) = launched(body)[1]
    assert (finding.wave, finding.lanes) == (5, (63,))


@pytest.mark.parametrize(("depth", "ends"), [(98, True), (99, False)])
def test_a_hundred_calls_may_be_under_way(depth, ends):
    down = """define i32 @down(i32 %n) {
        %last = icmp eq i32 %n, 0
        br i1 %last, label %end, label %more
        more: %m = sub i32 %n, 1
        %r = call i32 @down(i32 %m)
        ret i32 %r
        end: ret i32 7 }"""
    body = f"%first = call i32 @down(i32 {depth}); %v = call i32 @down(i32 {depth})"
    if ends:
        assert (launched(body, down)[0] == 7).all()
    else:
        with pytest.raises(lab.LabError, match="more than 100 calls"):
            launched(body, down)


def test_lds_variables_lie_after_those_that_have_an_address():
    variables = """@fixed = addrspace(3) global [5 x i32] poison, !absolute_symbol !0
        @open = external addrspace(3) global [0 x i8], align 1
        !0 = !{i32 8, i32 9}"""
    at = [f"%{name} = ptrtoint {LDS} @{name} to i32" for name in ("fixed", "count", "open")]
    body = "; ".join(at) + "; %a = mul i32 %count, 100; %b = mul i32 %open, 10000; "
    data, _ = launched(body + "%c = add i32 %a, %b; %v = add i32 %c, %fixed", variables)
    assert data[0, 0] == 32_28_08
