"""What the interpreter does not model stops the run by name, and its nearest neighbour runs."""

import numpy as np
import pytest
from validating import GLOBAL, ID, function

import amdgpu_lab as lab

RESOURCE = (
    f"%r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc({GLOBAL} %p, i16 0, i64 64, i32 0)"
)
LOAD = "%v = call {} @llvm.amdgcn.raw.ptr.buffer.load{}(ptr addrspace(8) %r, i32 0, i32 0, i32 {})"
BY_WORDS = (
    "%v = call i32 @llvm.amdgcn.raw.buffer.load(<4 x i32> splat (i32 0), i32 0, i32 0, i32 0)"
)
SWIZZLE = "%v = call i32 @llvm.amdgcn.ds.swizzle(i32 1, i32 {})"
DPP = "%v = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 1, i32 {}, i32 15, i32 15, i1 false)"
MFMA = (
    "%v = call <16 x float> @llvm.amdgcn.mfma.f32.16x16x1f32(float 1.0, float 1.0, "
    "<16 x float> zeroinitializer, i32 {}, i32 {}, i32 0)"
)
DOUBLE_MFMA = (
    "%v = call <4 x double> @llvm.amdgcn.mfma.f64.16x16x4f64(double 1.0, double 1.0, "
    "<4 x double> zeroinitializer, i32 0, i32 0, i32 {})"
)
WMMA = (
    "%v = call <16 x half> @llvm.amdgcn.wmma.f16.16x16x16.f16(<16 x half> zeroinitializer, "
    "<16 x half> zeroinitializer, <16 x half> zeroinitializer, i1 {})"
)
ROUNDED = (
    "%v = call float @llvm.experimental.constrained.fadd(float 1.0, float 2.0, "
    'metadata !"round.{}", metadata !"fpexcept.ignore")'
)
IF = f"{ID}%c = icmp {{}} i32 %id, 64; br i1 %c, label %then, label %end; then:; {{}}; end:"

# The processor, a body with a gap, what runs in the gap, what does not, and the reason.
CASES = [
    ("gfx900", f"{RESOURCE}; " + LOAD.format("i32", "", "{}"), 7, 8, "swizzled buffer"),
    ("gfx1100", f"{RESOURCE}; " + LOAD.format("i32", "", "{}"), 3, 8, "swizzled buffer"),
    ("gfx1200", f"{RESOURCE}; " + LOAD.format("i32", "", "{}"), 8, 64, "swizzled buffer"),
    ("gfx900", f"{RESOURCE}; " + LOAD.format("{}", "", 0), "i32", "{i32, i32}", "fail flag"),
    ("gfx900", SWIZZLE, 0x7FFF, 0xC000, "rotating and FFT"),
    ("gfx900", SWIZZLE, 0x80FF, 0x8100, "rotating and FFT"),
    ("gfx900", f"{ID}{SWIZZLE}", 1, "%id", "must be a constant"),
    ("gfx900", DPP, 0x143, 0x144, "0x144 is no DPP control"),
    ("gfx942", MFMA.format("{}", 0), 2, 3, "cbsz, abid or blgp"),
    ("gfx942", MFMA.format(1, "{}"), 1, 2, "cbsz, abid or blgp"),
    ("gfx942", DOUBLE_MFMA, 0, 1, "cbsz, abid or blgp"),
    ("gfx1100", WMMA, "false", "true", "this form of it"),
    ("gfx900", ROUNDED, "tonearest", "upward", "a rounding mode that nothing has set"),
    ("gfx900", ROUNDED, "dynamic", "tonearestaway", "a rounding mode that nothing has set"),
    ("gfx900", "%v = call i32 @llvm.{}(i32 1)", "ctpop", "popcount", "no such intrinsic"),
    ("gfx900", "%v = call i32 {}(i32 1)", "@g", 'asm "", "=v,v"', "inline assembly"),
    ("gfx900", "%v = call i32 @g({} 1)", "i32", "i64", "no function of this type"),
    ("gfx900", "%v = fadd {0} zeroinitializer, zeroinitializer", "double", "fp128", "on fp128"),
    ("gfx900", "%v = alloca i32, addrspace({})", 5, 0, "the stack is in address space 5"),
    ("gfx900", "%v = alloca [{} x i8], addrspace(5)", 2**17, 2**18 + 1, "only 262,144 bytes"),
    ("gfx900", f"%v = addrspacecast {GLOBAL} %p to ptr addrspace({{}})", 4, 3, "space 1 to 3"),
    ("gfx900", "%v = load i8, {}", f"{GLOBAL} %p", "ptr addrspace(2) null", "address space 2"),
]  # fmt: skip


def simulated(body, mcpu):
    callee = "define i32 @g(i32 %x) {\nret i32 %x\n}"
    code = function(f"void @f({GLOBAL} %p)", f"{body}; ret void", mcpu, callee)
    return lab.simulate(code, {"%p": lab.buffer(np.zeros(16, np.int32))})


@pytest.mark.parametrize(("mcpu", "body", "runs", "stops", "words"), CASES, ids=range(len(CASES)))
def test_the_edge_of_what_is_simulated(mcpu, body, runs, stops, words):
    assert not simulated(body.format(runs), mcpu).findings
    with pytest.raises(lab.LabError, match=words) as caught:
        simulated(body.format(stops), mcpu)
    assert caught.value.location.line > 3


@pytest.mark.parametrize("body", [RESOURCE, BY_WORDS])
def test_the_descriptors_of_gfx1250_are_refused(body):
    assert len(simulated(body, "gfx1200")) == 2
    with pytest.raises(lab.LabError, match="descriptors of gfx1250"):
        simulated(body, "gfx1250")


@pytest.mark.parametrize("type", ["i16", "double", "{float, i32}"])
def test_a_formatted_load_has_dwords_or_halves(type):
    with pytest.raises(lab.LabError, match="only dwords and halves"):
        simulated(f"{RESOURCE}; {LOAD.format(type, '.format', 0)}", "gfx900")


def test_unreachable_code_counts_only_if_a_lane_gets_there():
    assert not simulated(IF.format("uge", "unreachable"), "gfx900").findings
    (finding,) = simulated(IF.format("ult", "unreachable"), "gfx900").findings
    assert "marked unreachable" in finding.cause


def test_waves_must_meet_at_the_same_barrier():
    wait = "call void @llvm.amdgcn.s.barrier()"
    body = f"{IF.format('ult', f'{wait}; ret void')}; {wait}; ret void"
    kernel = function("amdgpu_kernel void @f()", body)
    assert not lab.launch(kernel, [], global_size=128, local_size=64).findings
    with pytest.raises(lab.LabError, match="meet at different barrier calls"):
        lab.launch(kernel, [], global_size=128, local_size=128)


def test_a_trace_reads_vectors_of_up_to_32_dwords():
    wide = "%{0} = insertelement <{1} x i32> zeroinitializer, i32 5, i32 31"
    trace = simulated(f"{wide.format('fits', 32)}; {wide.format('long', 33)}", "gfx900")
    assert trace["%fits"][0].tolist() == [0] * 31 + [5]
    assert trace.ir.name == "f"
    with pytest.raises(lab.LabError, match="only scalars and short vectors"):
        trace["%long"]
