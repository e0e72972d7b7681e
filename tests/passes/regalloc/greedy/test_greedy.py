from functools import cache

import pytest
from crowded import crowded_mir
from oracle import bodies, llc, mir_file, needs_llc

import amdgpu_lab as lab
from amdgpu_lab.analysis.budget import with_budget
from amdgpu_lab.cli import llc as command

PIPELINE = "-start-before=greedy,0", "-stop-after=virtregrewriter,2"
# Seeds that between them use every rule.
CASES = [
    (5, "gfx942"),
    (61, "gfx942"),
    (79, "gfx908"),
    (168, "gfx900"),
    (185, "gfx942"),
    (260, "gfx900"),
    (316, "gfx900"),
    (106, "gfx1100"),
    (493, "gfx942", 5, 26),
]
RULES = """
    assign assign_hint evict evict_for_hint defer split_region split_around_hint split_blocks
    split_local split_instructions spill rematerialise recolour mend_hint merge_spills
    remove_definitions unbundle_copies drop_identity_copy move_members drop_idle_stores
"""
each_case = pytest.mark.parametrize("case", CASES, ids=str)


@cache
def allocation(seed, mcpu, vgprs=None, sgprs=None):
    function = lab.parse(crowded_mir(seed, mcpu), mcpu=mcpu)[0]
    function.renumber()
    return lab.allocate(function, vgprs=vgprs, sgprs=sgprs)


@needs_llc
@each_case
def test_same_code_as_llc(case):
    done, mcpu = allocation(*case), case[1]
    theirs = llc(done.before.to_mir(), *PIPELINE, mcpu=mcpu)
    assert bodies(done.after.to_mir()) == bodies(theirs)


@needs_llc
@pytest.mark.parametrize(
    "flags",
    [
        ["-run-pass=greedy"],
        ["-run-pass=greedy,virtregrewriter,stack-slot-coloring"],
        ["-start-before=greedy,0", "-stop-after=virtregrewriter,0"],
    ],
    ids=str,
)
def test_the_command_can_stop_part_way(flags, tmp_path, capsys):
    path = tmp_path / "crowded.mir"
    path.write_text(crowded_mir(168))
    command.main(["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900", *flags, str(path)])
    assert bodies(capsys.readouterr().out) == bodies(llc(path.read_text(), *flags))


@each_case
def test_passes_the_checker(case):
    done = allocation(*case)
    assert lab.check_allocation(done.before, done.after)


def test_a_whole_wave_register_is_stored_before_it_is_reloaded():
    """llc 22 gets this one wrong: it puts a store below the reload at the top of a loop."""
    done = allocation(21, "gfx942")
    assert "SI_SPILL_WWM" in str(done.after)
    assert lab.check_allocation(done.before, done.after)


def test_the_cases_use_every_rule_and_every_change_has_a_reason():
    results = (result for case in CASES for result in allocation(*case).passes)
    used = {decision.rule for result in results for decision in result.decisions}
    assert used >= set(RULES.split())
    assert "unexplained" not in used


@each_case
def test_replaying_the_steps_gives_the_registers_that_are_written_into_the_code(case):
    done = allocation(*case)
    ranges = {}
    for step in done.decisions:
        ranges |= {state.name: state for state in step.details.get("ranges", ())}
    assert not [state for state in ranges.values() if state.status == "queued"]
    rewrites = [result for result in done.passes if result.name == "virtregrewriter"]
    for result in rewrites:
        rewritten = {instruction.id: instruction for instruction in result.after.instructions()}
        for old in result.before.instructions():
            news = rewritten[old.id].registers if old.id in rewritten else ()
            for virtual, physical in zip(old.registers, news, strict=False):
                if virtual.virtual and physical.physical:
                    chosen = ranges[str(virtual.register)].register
                    assert chosen.part(virtual.subreg) is physical.register
    points = (point for state in ranges.values() for span in state.spans for point in span)
    assert all(identity in done.rows for identity, _ in points)


def test_the_lighter_value_is_the_one_that_is_spilled():
    body = """
        bb.0:
          S_NOP 0, implicit-def %0:vgpr_32
          S_NOP 0, implicit-def %1:vgpr_32
        bb.1:
          S_NOP 0, implicit-def %2:vgpr_32
          S_NOP 0, implicit %1, implicit %2
          S_CBRANCH_VCCNZ %bb.1, implicit undef $vcc
        bb.2:
          S_ENDPGM 0, implicit %0, implicit %1
    """
    function = lab.parse(mir_file(body), mcpu="gfx900")[0]
    listing = str(function)
    done = lab.allocate(function, vgprs=2)
    (spill,) = [step for step in done.decisions if step.rule == "spill"]
    assert spill.details["original"] == "%0"
    assert (spill.details["stores"], spill.details["reloads"]) == (1, 1)
    assert str(function) == listing


def test_running_out_names_the_instruction_and_what_is_live_there():
    body = """
        bb.0:
          S_NOP 0, implicit-def %0:vreg_128
          S_NOP 0, implicit-def %1:vreg_128
          S_SLEEP 0, implicit %0, implicit %1
          S_ENDPGM 0
    """
    function = with_budget(lab.parse(mir_file(body), mcpu="gfx900")[0], vgprs=6)
    with pytest.raises(lab.LabError, match="ran out of registers at S_SLEEP") as caught:
        lab.allocate(function)
    assert "%0:vreg_128" in caught.value.cause
    assert "%1:vreg_128" in caught.value.cause
    assert "more" not in caught.value.cause.partition("%1:vreg_128")[2].split(".")[0]
    assert "S_SLEEP" in caught.value.location.text


def test_the_rewriter_alone_says_that_greedy_must_come_first():
    body = "bb.0:\n  %0:sreg_32 = S_MOV_B32 0\n  S_ENDPGM 0, implicit %0"
    with pytest.raises(lab.LabError, match="right after greedy"):
        lab.run_pass(lab.parse(mir_file(body), mcpu="gfx900")[0], "virtregrewriter")


@needs_llc
@pytest.mark.parametrize("seed", range(1000, 1020))
def test_more_crowded_functions_through_the_command(seed, tmp_path, capsys):
    """Close calls hang on the allocator's constants, and it takes many functions to meet them."""
    mcpu = ["gfx900", "gfx908", "gfx900", "gfx1100"][seed % 4]
    (path := tmp_path / "crowded.mir").write_text(crowded_mir(seed, mcpu))
    command.main(["-mtriple=amdgcn-amd-amdhsa", f"-mcpu={mcpu}", *PIPELINE, str(path)])
    assert bodies(capsys.readouterr().out) == bodies(llc(path.read_text(), *PIPELINE, mcpu=mcpu))


def test_weights_follow_llvms_formula():
    """(reads + writes, by frequency) / (length + 25 instructions), where an instruction is 16."""
    body = """
        bb.0:
          S_NOP 0, implicit-def %0:vgpr_32
          %1:vgpr_32 = V_MOV_B32_e32 7, implicit $exec
          S_NOP 0, implicit-def %2:vgpr_32
        bb.1:
          successors: %bb.1(0x60000000), %bb.2(0x20000000)
          %2:vgpr_32 = V_NOT_B32_e32 %2, implicit $exec
          S_CBRANCH_VCCNZ %bb.1, implicit undef $vcc
        bb.2:
          $vgpr5 = COPY %0
          S_ENDPGM 0, implicit %1, implicit %2, implicit $vgpr5
    """
    done = lab.allocate(lab.parse(mir_file(body), mcpu="gfx900")[0])
    weights = {step.details.get("register"): step.details.get("weight") for step in done.decisions}
    trips = 4
    assert weights["%0"] == pytest.approx(2 * 1.01 / (16 * (7 + 25)))  # It has a hint.
    assert weights["%1"] == pytest.approx(2 * 0.5 / (16 * (7 + 25)))  # It can be recomputed.
    assert weights["%2"] == pytest.approx((2 + 2 * trips * 3) / (16 * (6 + 25)))  # A loop counter.


@pytest.mark.parametrize(("count", "more"), [(12, ""), (13, " and 1 more"), (15, " and 3 more")])
def test_running_out_names_a_dozen_of_the_live_values(count, more):
    made = "".join(f"S_NOP 0, implicit-def %{n}:vgpr_32\n  " for n in range(count + 1))
    used = ", ".join(f"implicit %{n}" for n in range(count + 1))
    scalar = "S_NOP 0, implicit-def %s:sreg_32"
    body = f"bb.0:\n  {made}{scalar}\n  S_SLEEP 0, {used}, implicit %s\n  S_ENDPGM 0"
    with pytest.raises(lab.LabError) as caught:
        lab.allocate(lab.parse(mir_file(body), mcpu="gfx900")[0], vgprs=count)
    assert caught.value.cause.endswith(f" in $vgpr11{more}")
