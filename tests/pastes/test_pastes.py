"""Code is found in what people paste, and messages point into the text as they have it."""

import re
import warnings
from pathlib import Path

import pytest
from snippets import LANES

import amdgpu_lab as lab
from amdgpu_lab.errors import AssumptionWarning, ParseError

_TEXT = Path(__file__).with_name("pastes.txt").read_text().encode().decode("unicode_escape")
PASTES = [
    pytest.param(text, warning.strip(), id=name)
    for name, warning, text in re.findall(r"^=== (.*) \|(.*)\n((?:(?!===).*\n)*)", _TEXT, re.M)
]
pytestmark = pytest.mark.filterwarnings("ignore::amdgpu_lab.errors.AssumptionWarning")


@pytest.mark.parametrize(("text", "warning"), PASTES)
def test_a_paste_runs_and_says_what_was_assumed(text, warning):
    with warnings.catch_warnings(record=True, action="always") as caught:
        module = lab.parse(text, mcpu="gfx900")
    assert [str(each.message) for each in caught] == [f"<text>: {a}" for a in module.assumptions]
    assert warning in "\n".join(module.assumptions)
    assert module.is_partial == any(words in warning for words in ("goes to", "is missing"))
    assert lab.simulate(module, {"v0": LANES})["v0"].tolist() == (2 * (LANES + 5)).tolist()
    assert str(lab.parse(text.replace("\n", " \r\n"), mcpu="gfx900")[0]) == str(module[0])


@pytest.mark.parametrize(("text", "warning"), [p for p in PASTES if "INLINEASM" not in p.values[0]])
def test_an_error_points_into_the_paste(text, warning):
    """The last shift is given an operand that is none."""
    shifts = list(
        re.finditer(
            r"(?i)(?:lshlrev_b32|add_lshl_u32)\S*\s[^$v%k[]*(\[\[ADD]]|killed|\$vgpr0|v0|%)", text
        )
    )
    broken = text[: shifts[-1].start(1)] + "oops" + text[shifts[-1].end(1) :]
    with pytest.raises(ParseError) as caught:
        lab.parse(broken, mcpu="gfx900")
    place = caught.value.location
    assert place.line == broken[: broken.index("oops")].count("\n") + 1
    assert place.text[place.column - 1 :].startswith("oops")
    if text.isascii() and "\x1b" not in text:
        assert place.text == broken.split("\n")[place.line - 1]


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("v_mov_b32 v0, 1\nwhich ought to be\nv_mov_b32 v0, 2", 2, "no instruction which"),
        ("```\nvmov_b32 v0, 1\nv_mov_b32 v0, 2\n```", 2, "no instruction vmov_b32"),
        ("> v_mov_b32 v0, 2\n> mov v0, 1", 2, "no instruction mov"),
        ("again:\ns_cbranch_scc1 agian", 2, "did you mean again"),
        ("s_cbranch_scc1 7\ns_nop 0\ns_nop 1", 1, "no label '7'"),
        ("f:\ns_branch .LBB0_2\n.size f, 4", 2, "no label '.LBB0_2'"),
        ("; CHECK: v_mov_b32 v{{[0-9]+}}, 0", 1, "expected a 32-bit VGPR"),
        ("name: f\nmachineFunctionInfo:\n  somethingNew: true", 3, "after 22"),
        ("name: f\nframeInfo:\n  framePointerPolicy: all", 3, "no key"),
        ("name: f\nmachineFunctionInfo:\n  isEntryFunc: false", 3, "did you mean"),
        ("V_ADD_U32_e32_term 1, $vgpr0", 1, "opcode"),
    ],
)
def test_what_is_in_doubt_is_refused(text, line, message):
    with pytest.raises(ParseError, match=message) as caught:
        lab.parse(text, mcpu="gfx900")
    assert caught.value.location.line == line


def test_fences_with_no_code():
    with pytest.raises(ParseError, match="holds no MIR or assembly"):
        lab.parse("See below.\n```\n```")


def test_a_kernel_with_code_missing_is_not_launched():
    with pytest.warns(AssumptionWarning, match="missing"):
        kernel = lab.parse("k:\ns_nop 0\n...\ns_endpgm", mcpu="gfx900")
    with pytest.raises(lab.LabError, match="some of the code of k is missing"):
        lab.launch(kernel, global_size=1, local_size=1)


def test_a_listing_shows_the_code_alone():
    function = lab.parse("> 7: v_mov_b32 v0, 1   <-- here", mcpu="gfx900")[0]
    assert str(function).splitlines()[-1].strip() == "v_mov_b32 v0, 1"
    assert lab.to_asm(function.module).split() == ["v_mov_b32_e32", "v0,", "1"]


def test_newer_inline_assembly_gets_the_numbers_of_llvm_22():
    """The numbers are those that llc 22 writes for the constraints "=v,0,n,*m,~{v9}"."""
    text = (
        'INLINEASM &"", sideeffect maystore attdialect, regdef, implicit-def $vgpr0, '
        "reguse tiedto:$0, $vgpr0, imm, 5, mem:m, $vgpr2_vgpr3, clobber, implicit-def $vgpr9"
    )
    operands = lab.parse(text, mcpu="gfx900")[0].entry.first.operands
    words = [operands[position].value for position in (1, 2, 4, 6, 8, 10)]
    assert words == [17, 10, 2147483657, 13, 262158, 12]


@pytest.mark.parametrize(
    "text",
    [
        "  %a = add nuw i32 %x, 1\n  ret i32 %a",
        "```llvm\nloop:  ; preds = %entry\n  %v = load <16 x float>, ptr %p\n```",
    ],
)
def test_ir_outside_a_function_is_told_to_get_one(text):
    with pytest.raises(ParseError, match=r"LLVM IR outside a function(?s:.*)define"):
        lab.parse(text, mcpu="gfx900")
