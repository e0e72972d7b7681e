"""The bisector on the real llc: no blame for right code, and the right blame for a fault."""

import json
import re

import numpy as np
import pytest

import amdgpu_lab as lab
from amdgpu_lab.check.bisection.selection import check_selection
from amdgpu_lab.check.bisection.workload import Workload
from amdgpu_lab.cli import main
from amdgpu_lab.llvm.job import prepare_job
from amdgpu_lab.views.passes.bisection import bisection_html

pytestmark = pytest.mark.needs("llc-22")
XOR = "define i32 @f(i32 %a, i32 %b) {\n  %c = xor i32 %a, %b\n  ret i32 %c\n}\n"
INPUTS = {"v0": np.arange(64), "v1": 32}
UNCOVERED = "IR passes and instruction selection are not covered"


@pytest.fixture
def faulty_llc(tmp_path):
    """An llc that turns XOR into OR when its flags match a pattern of the shell's."""

    def make(pattern, unless="never"):
        llc = tmp_path / "llc"
        llc.write_text(f"""#!/bin/sh
case "$*" in {unless}) ;; {pattern}) llc-22 "$@" | sed s/V_XOR_B32/V_OR_B32/; exit;; esac
exec llc-22 "$@"
""")
        llc.chmod(0o755)
        return str(tmp_path)

    return make


def selection(flags, llvm=22, source=XOR):
    job = prepare_job(source, None, "gfx900", "", (), flags, llvm)
    return check_selection(job, Workload.of(INPUTS, None, None))


def test_a_function_that_returns_a_value_holds_to_the_end():
    source = XOR.replace("define", "define amdgpu_gfx")
    result = lab.bisect(source, INPUTS, mcpu="gfx900", llc_flags="-O0")
    assert (result.verdict, result.agreed[-1]) == ("same", "asm-printer")
    assert result.reason.endswith(UNCOVERED)
    assert result.caveats == [
        "SelectionDAG with optimisation gives the same result, but may share a fault"
    ]


def test_a_shader_through_global_isel():
    source = """define amdgpu_ps { i32, float } @shade(i32 inreg %n, float %x) {
      %m = add i32 %n, 1
      %first = insertvalue { i32, float } poison, i32 %m, 0
      %both = insertvalue { i32, float } %first, float %x, 1
      ret { i32, float } %both
    }"""
    flags = "-global-isel -stop-after finalize-isel"
    result = lab.bisect(source, {"s0": 2, "v0": 1.5}, mcpu="gfx1100", llc_flags=flags)
    assert result.verdict == "same"
    assert result.reason.endswith(UNCOVERED)
    early = lab.bisect(XOR, INPUTS, mcpu="gfx900", llc_flags="-global-isel -stop-after=legalizer")
    assert early.reason == "llc stops before it has selected instructions"


def test_a_shaders_scalar_result_is_compared():
    def add_two(function, log):
        next(each for each in function.instructions() if each.name == "S_ADD_I32")["src1"] = 2

    source = "define amdgpu_vs i32 @f(i32 inreg %n) {\n %m = add i32 %n, 1\n ret i32 %m\n}"
    shader = lab.llc_pipeline(source, mcpu="gfx900", llc_flags="-stop-after=si-fix-sgpr-copies")
    result = lab.bisect(lab.run_pass(shader["si-fix-sgpr-copies"], add_two), {"s0": 5})
    assert "$sgpr0 comes back wrong in lanes 0-63: in lane 0 it is 7, and was 6" in repr(result)


def test_a_fault_in_selection_shows_against_unoptimised_code(faulty_llc):
    result = lab.bisect(XOR, INPUTS, mcpu="gfx900", llvm=faulty_llc("*", unless="*-O0*"))
    assert (result.culprit, result.difference.lanes) == ("amdgpu-isel", tuple(range(32, 64)))
    assert "from that of SelectionDAG at -O0, or else an IR pass" in result.reason
    assert "V_XOR" in str(result.before)
    assert "Selected another way" in bisection_html(result)


def test_a_fault_of_unoptimised_selection_is_blamed_only_at_O0(faulty_llc):
    llvm = faulty_llc("*-O0*", unless="*-global-isel*")
    assert "from that of SelectionDAG with optimisation" in selection("-O2 -O0", llvm).reason
    acquitted = selection("", llvm)
    assert acquitted.verdict == "cannot tell"
    assert acquitted.reason.endswith("likely one to be wrong: GlobalISel at -O0 gives this one")
    assert selection("-global-isel", llvm).reason.endswith("with optimisation gives this one")


def test_a_fault_that_global_isel_has_at_every_level(faulty_llc):
    llvm = faulty_llc("*-global-isel*")
    assert selection("-global-isel", llvm).culprit == "instruction-select"
    rough = selection("-global-isel", llvm, f"{XOR}declare float @llvm.sin.f32(float)")
    assert rough.reason.startswith("GlobalISel at -O0 gives the same result")


def test_an_undefined_value_that_optimisation_drops_is_not_the_selectors_fault():
    source = """define i32 @f(i32 %a, i32 %b, i32 %absent) {
      %zero = xor i32 %absent, %a
      %none = and i32 %zero, 0
      %never = icmp eq i32 %absent, 5
      br i1 %never, label %one, label %two
    one:
      br label %two
    two:
      ret i32 %b
    }"""
    assert selection("-O0", source=source).reason.startswith("the result could not be compared")


@pytest.fixture(scope="module")
def mir():
    job = prepare_job(XOR, None, "gfx900", "", (), (), 22)
    return job.output(["-stop-after=dead-mi-elimination,0"])


def test_mir_goes_on_from_where_its_run_line_says(mir, faulty_llc):
    flags = "-start-after dead-mi-elimination -stop-after=si-shrink-instructions"
    text = f"# RUN: llc -mtriple=amdgcn -mcpu=gfx900 {flags} -o - %s | FileCheck %s\n{mir}"
    result = lab.bisect(text, INPUTS)
    assert result.verdict == "same"
    assert result.caveats == ["the passes before llc's starting point are not covered"]
    assert "dead-mi-elimination.1" in lab.llc_pipeline(text).passes
    with pytest.raises(lab.LabError, match="does not say which passes"):
        lab.bisect(mir, INPUTS)


def test_each_of_the_passes_named_is_run(mir, faulty_llc, tmp_path):
    (tmp_path / "f.mir").write_text(mir)
    flags = ["-run-pass=machine-cse,machine-cse", "-run-pass=machine-sink"]
    llvm = faulty_llc("*machine-cse,machine-cse*")
    result = lab.bisect(str(tmp_path / "f.mir"), INPUTS, llc_flags=flags, llvm=llvm)
    assert (result.agreed, result.culprit) == (["machine-cse"], "machine-cse.1")


def test_the_command_takes_registers(tmp_path, capsys):
    (tmp_path / "put.ll").write_text(
        "define void @put(i32 %x, ptr addrspace(1) %to, ptr addrspace(5) %unused) {\n"
        "  store i32 %x, ptr addrspace(1) %to\n  ret void\n}"
    )
    command = ["bisect", str(tmp_path / "put.ll"), "v0=3", "v[1:2]=@u32[1]", "--mcpu", "gfx900"]
    command.append("--llc-flags=-stop-after=si-fix-sgpr-copies")
    assert main([*command, "--exec", "1", "--json"]) == 0
    assert "pointer to scratch" in json.loads(capsys.readouterr().out)["caveats"][0]
    assert main([*command, "--global-size", "64"]) == 2


KERNEL = """define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %id
  %v = xor i32 %id, 5
  store i32 %v, ptr addrspace(1) %own
  ret void
}"""


def on_a_launch(llvm):
    sizes = {"global_size": 128, "local_size": 128}
    out = np.zeros(128, np.uint32)
    return lab.bisect(KERNEL, [out], mcpu="gfx900", llc_flags="-O0", llvm=llvm, **sizes)


def test_on_a_launch_selection_is_held_to_the_ir_itself(faulty_llc):
    """Every selector has this fault, so no other code could show it."""
    result = on_a_launch(faulty_llc("*"))
    assert (result.culprit, result.before.language) == ("amdgpu-isel", "ir")
    assert result.difference.cause.startswith("Element 1 of argument 0 is 5, and was 4.")


def test_on_a_launch_same_covers_the_ir_passes_and_selection():
    result = on_a_launch(22)
    assert (result.verdict, result.agreed[-1]) == ("same", "asm-printer")
    assert "amdgpu-isel" in result.agreed
    assert UNCOVERED not in result.reason


def test_on_made_up_inputs_each_pass_that_changed_the_code_is_checked(faulty_llc):
    right = lab.bisect(XOR, mcpu="gfx900", llc_flags="-O0")
    assert (right.verdict, right.agreed[-1], right.skipped) == ("same", "asm-printer", {})
    wrong = lab.bisect(XOR, mcpu="gfx900", llc_flags="-O0", llvm=faulty_llc("*"))
    told = r"In lane \d+, the result should be 0, and is 1. The inputs: .*%a = 1; %b = 1."
    assert re.fullmatch(told, wrong.difference.cause)


@pytest.mark.parametrize(("space", "has_caveat"), [(5, True), (1, False)])
def test_same_says_that_a_callers_scratch_is_not_compared(space, has_caveat):
    source = XOR.replace("i32 %b)", f"i32 %b, ptr addrspace({space}) %p)")
    result = lab.bisect(source, INPUTS, mcpu="gfx900", llc_flags="-O0")
    assert any("pointer to scratch" in each for each in result.caveats) == has_caveat
