"""Code against its IR: right code is the same, each kind of damage is seen, and so are llc's
faults."""

import json
import re
from pathlib import Path

import pytest
from oracle import llc, needs_llc

import amdgpu_lab as lab
from amdgpu_lab.cli import main

pytestmark = needs_llc
PAGE = (Path(__file__).parents[3] / "docs" / "llc-faults.md").read_text("utf-8")
FAULTS = dict(re.findall(r"^## ([^\n]+)\n\n```llvm\n(.*?)```", PAGE, re.M | re.S))
SUM = "define i32 @f(i32 %a, i32 %b) {\n  %r = sub i32 %a, %b\n  ret i32 %r\n}\n"
RIGHT = {
    "aggregates": """define { i8, <2 x half> } @f(i8 signext %a, { i1, <2 x half> } %s) {
        %v = extractvalue { i1, <2 x half> } %s, 1
        %n = fneg <2 x half> %v
        %1 = insertvalue { i8, <2 x half> } poison, i8 %a, 0
        %2 = insertvalue { i8, <2 x half> } %1, <2 x half> %n, 1
        ret { i8, <2 x half> } %2 }""",
    "arguments on the stack": """define i32 @f(<32 x i32> %many, i32 %last) {
        %e = extractelement <32 x i32> %many, i32 31
        %r = mul i32 %e, %last
        ret i32 %r }""",
    "inreg and amdgpu_gfx": """target triple = "amdgcn--amdpal"
        define amdgpu_gfx i64 @f(i64 inreg %a, i64 %b) {
        %r = sub i64 %a, %b
        ret i64 %r }""",
    "a shader": """target triple = "amdgcn--amdpal"
        define amdgpu_ps i32 @f(i32 inreg %a, i32 inreg %b) {
        %r = mul i32 %a, %b
        %s = xor i32 %r, %a
        ret i32 %s }""",
    "a kernel": """define amdgpu_kernel void @f(ptr addrspace(1) %out, i16 %n) {
        %id = call i32 @llvm.amdgcn.workitem.id.x()
        %at = getelementptr i16, ptr addrspace(1) %out, i32 %id
        store i16 %n, ptr addrspace(1) %at
        ret void }""",
    "a result on the stack": """define [40 x i32] @f(i32 %x) {
        %r = insertvalue [40 x i32] zeroinitializer, i32 %x, 39
        ret [40 x i32] %r }""",
    "a flag on the stack": """define i32 @f(<32 x i32> %many, i1 %last) {
        %r = sext i1 %last to i32
        ret i32 %r }""",
    "a copy for byval": """define i32 @f(ptr addrspace(5) byval(i32) %p) {
        %r = load i32, ptr addrspace(5) %p
        ret i32 %r }""",
    "Mesa's scratch": """target triple = "amdgcn--mesa3d"
        define amdgpu_cs float @f(<4 x i32> inreg %first, float %x) {
        %s = alloca float, addrspace(5)
        store volatile float %x, ptr addrspace(5) %s
        %r = load volatile float, ptr addrspace(5) %s
        ret float %r }""",
    "the dispatch packet": """define <3 x i16> @f() {
        %p = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
        %q = getelementptr i8, ptr addrspace(4) %p, i32 4
        %r = load <3 x i16>, ptr addrspace(4) %q, align 4
        ret <3 x i16> %r }""",
    "a table of pointers": """@n = addrspace(1) constant i32 7
        @t = private addrspace(1) constant ptr addrspace(1) @n
        define i32 @f() {
        %p = load volatile ptr addrspace(1), ptr addrspace(1) @t
        %r = load i32, ptr addrspace(1) %p
        ret i32 %r }""",
    "contraction": """define float @f(float %a, float %b, float %c) {
        %p = fmul contract float %a, %b
        %r = fadd contract float %p, %c
        ret float %r }""",
    "fpmath": """define float @f(float %a, float %b) {
        %r = fdiv float %a, %b, !fpmath !0
        ret float %r }
        !0 = !{float 2.5}""",
}


@pytest.mark.parametrize("mcpu", ["gfx900", "gfx1201"])
@pytest.mark.parametrize("name", RIGHT)
def test_right_code_is_the_same(name, mcpu):
    assert lab.validate(RIGHT[name], mcpu=mcpu)["f"].verdict == "same"


@pytest.mark.parametrize(
    ("new", "words"),
    [
        ("v_sub_u32_e32 v0, v1, v0", "should be"),
        ("v_sub_u32_e32 v0, v0, v1\nv_mov_b32_e32 v40, 0", "v40"),
        ("v_sub_u32_e32 v0, v0, v1\ns_mov_b32 s34, 0", "s34"),
        ("v_sub_u32_e32 v0, v0, v1\ns_mov_b64 exec, 1", "other lanes active"),
    ],
)
def test_damage_is_seen(new, words):
    asm = llc(SUM, language="ir").replace("v_sub_u32_e32 v0, v0, v1", new)
    result = lab.validate(SUM, asm, mcpu="gfx900")["f"]
    assert result.verdict == "different"
    assert words in result.reason
    assert lab.step(result) is not None


def test_a_fused_product_needs_the_flag():
    asm = llc(RIGHT["contraction"], language="ir", mcpu="gfx942")
    strict = RIGHT["contraction"].replace(" contract", "")
    assert lab.validate(strict, asm, mcpu="gfx942")["f"].verdict == "different"


def test_an_unknown_intrinsic_affects_its_own_function_alone(tmp_path, capsys):
    clock = "define i64 @g() {\n %t = call i64 @llvm.amdgcn.s.memrealtime()\n ret i64 %t\n}\n"
    (path := tmp_path / "two.ll").write_text(SUM + clock)
    main(["validate", str(path), "--mcpu", "gfx900", "--json"])
    printed = json.dumps(json.loads(capsys.readouterr().out))
    assert re.findall(r'"verdict": "([a-z ]+)"', printed) == ["same", "cannot tell"]


@pytest.mark.needs("clang-22")
@pytest.mark.parametrize(
    ("title", "mcpu", "flags", "culprit"),
    [
        ("A carry from the wrong sum", "gfx900", [], "amdgpu-isel"),
        ("A default case that loses its value", "gfx900", [], "structurizecfg"),
        ("A zero with the wrong sign", "gfx900", [], "amdgpu-isel"),
        ("A byte swap of half a register", "gfx1100", ["-O0"], "amdgpu-isel"),
    ],
)
def test_bisect_names_the_pass_from_the_ir_alone(title, mcpu, flags, culprit):
    assert lab.bisect(FAULTS[title], mcpu=mcpu, llc_flags=flags).culprit == culprit


ELSEWHERE = {
    "A byte swap of half a register": ("gfx1100", "-O0"),
    "A default case that loses its value": None,  # The assembly is right by luck.
    "A loop that is entered behind its guard": ("gfx900", "-O0"),
    "A sign from the wrong half": ("gfx900", "-global-isel"),
    "A shuffle of uniform halves": ("gfx1100", "-global-isel"),
    "One SGPR for two ways": ("gfx900", "-global-isel"),
    "A vector that is unpacked while no lane is on": ("gfx900", "-O0 -global-isel"),
    "A field of 32 bits that comes out as zero": ("gfx900", "-global-isel"),
    "Inactive lanes of an AGPR": ("gfx942", "-O0"),
    "A byte that is added for an OR": ("gfx942", "-O2"),
    "A signalling NaN in a minimum of three": ("gfx950", "-O2"),
    "A product of more than 24 bits": ("gfx1030", "-O2"),
}


@pytest.mark.parametrize("title", [each for each in FAULTS if ELSEWHERE.get(each, True)])
def test_each_fault_in_the_manual_shows(title):
    mcpu, level = ELSEWHERE.get(title, ("gfx900", "-O2"))
    assert lab.validate(FAULTS[title], mcpu=mcpu, llc_flags=level)["f"].verdict == "different"


@pytest.mark.needs("clang-22", "llvm-reduce-22")
def test_the_report_holds_a_reduced_case(tmp_path):
    padded = FAULTS["A zero with the wrong sign"].replace(
        "  ret", "  %unused = fadd float %x, %y\n  ret"
    )
    (path := tmp_path / "zero.ll").write_text(padded)
    main(["bisect", str(path), "--mcpu", "gfx900", "--report", str(tmp_path / "report.md")])
    report = (tmp_path / "report.md").read_text()
    assert "fsub" in report
    assert "fadd" not in report
    assert all(words in report for words in ("-mcpu=gfx900", "Expected:", "Got:"))


@pytest.mark.needs("clang-22")
def test_the_explorer_marks_the_pass_that_goes_wrong():
    wrong, right = (
        lab.explore(lab.llc_pipeline(text, mcpu="gfx900"), validate=True)
        for text in (FAULTS["A zero with the wrong sign"], SUM)
    )
    assert wrong.measures[wrong.position]["name"] == "✗ amdgpu-isel"
    assert {each.verdict for each in right.verdicts} == {"same"}
    assert not any("✗" in each["name"] for each in right.measures)
