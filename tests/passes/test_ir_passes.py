"""What the passes on LLVM IR decline and refuse, and how they keep SSA form."""

import pytest
from snippets import LANES
from validating import function

import amdgpu_lab as lab

DIAMOND = """%c = icmp ult i32 %x, 9; br i1 %c, label %a, label %b
    a:; br label %join; b:; br label %join; join:; %r = phi i32 [1, %a], [2, %b]; ret i32 %r"""
# %sum is defined on every path to its use, but not once the loop's two exits share a Flow block.
TWO_EXITS = """entry:; br label %head
    head:; %i = phi i32 [0, %entry], [%next, %latch]
    %c = icmp eq i32 %i, %x; br i1 %c, label %early, label %latch
    latch:; %next = add i32 %i, 1; %sum = mul i32 %next, %x
    %d = icmp ult i32 %next, 5; br i1 %d, label %head, label %late
    late:; %both = add i32 %sum, %next; br label %end
    early:; br label %end
    end:; %r = phi i32 [%both, %late], [7, %early]; ret i32 %r"""


@pytest.mark.parametrize("name", ["structurizecfg", "si-annotate-control-flow"])
def test_a_uniform_branch_is_declined(name):
    result = lab.run_pass(function("i32 @f(i32 inreg %x)", DIAMOND), name)
    (decision,) = result.decisions
    assert not (result.changed or decision.applied)
    assert "is uniform" in decision.reason


def test_a_divergent_diamond_must_be_structurized_first():
    diamond = function("i32 @f(i32 %x)", DIAMOND)
    with pytest.raises(lab.LabError, match=r"is not structured(?s:.*)structurizecfg"):
        lab.run_pass(diamond, "si-annotate-control-flow")
    result = lab.run_pass(lab.run_pass(diamond, "structurizecfg").after, "si-annotate-control-flow")
    assert all(each.applied for each in result.decisions)
    assert lab.simulate(result.after, {"%x": LANES}).result.tolist() == [1] * 9 + [2] * 55


def test_a_value_from_inside_a_loop_reaches_its_use_through_a_flow_block():
    code = function("i32 @f(i32 %x)", TWO_EXITS)
    for name in ("structurizecfg", "si-annotate-control-flow"):
        code = lab.run_pass(code, name).after
        expected = [7 if x < 5 else 5 * x + 5 for x in range(64)]
        assert lab.simulate(code, {"%x": LANES}).result.tolist() == expected


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("greedy", {}, "no pass 'greedy' on LLVM IR"),
        ("structurizecfg", {"ignore": "uniform"}, "no condition to switch off"),
    ],
)
def test_what_only_the_passes_on_mir_offer(name, options, words):
    with pytest.raises(lab.LabError, match=words):
        lab.run_pass(function("i32 @f(i32 %x)", DIAMOND), name, **options)


def test_mir_is_not_structurized():
    with pytest.raises(lab.LabError, match="structurizecfg works on LLVM IR"):
        lab.run_pass(lab.parse("S_ENDPGM 0", mcpu="gfx900"), "structurizecfg")


def test_callbr_is_refused():
    body = 'callbr void asm "", "!i"() to label %a [label %b]; a:; ret void; b:; ret void'
    with pytest.raises(lab.LabError, match="cannot handle callbr"):
        lab.run_pass(function("void @f()", body), "structurizecfg")
    with pytest.raises(lab.LabError, match="inline assembly has no meaning"):
        lab.simulate(function("void @f()", body))
