import pytest
from crowded import crowded_mir
from oracle import indented, llc, mir_file, needs_llc

import amdgpu_lab as lab

BEFORE = """
    bb.0:
      liveins: $vgpr0_vgpr1, $sgpr4_sgpr5
      %0:vreg_64 = COPY $vgpr0_vgpr1
      %1:vgpr_32 = GLOBAL_LOAD_DWORD %0, 0, 0, implicit $exec :: (load (s32), addrspace 1)
      %2:sreg_32 = S_MOV_B32 7
      %3:sreg_64 = COPY $sgpr4_sgpr5
      %4:vgpr_32 = V_MOV_B32_e32 0, implicit $exec
    bb.1:
      %5:vgpr_32 = V_ADD_U32_e32 %2, %1, implicit $exec
      %4:vgpr_32 = V_XOR_B32_e32 %5, %4, implicit $exec
      GLOBAL_STORE_DWORD %0, %4, 0, 0, implicit $exec
      S_CBRANCH_VCCNZ %bb.1, implicit undef $vcc
    bb.2:
      S_ENDPGM 0, implicit %3.sub1
"""
AFTER = """
    bb.0:
      liveins: $vgpr0_vgpr1, $sgpr4_sgpr5
      $vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec :: (load (s32), addrspace 1)
      SI_SPILL_V32_SAVE $vgpr2, %stack.0, $sgpr32, 0, implicit $exec
      $vgpr9 = IMPLICIT_DEF
      $vgpr9 = SI_SPILL_S32_TO_VGPR $sgpr4, 0, $vgpr9
      $vgpr9 = SI_SPILL_S32_TO_VGPR $sgpr5, 1, $vgpr9
      $vgpr2 = V_MOV_B32_e32 0, implicit $exec
    bb.1:
      $vgpr3 = SI_SPILL_V32_RESTORE %stack.0, $sgpr32, 0, implicit $exec
      $sgpr4 = S_MOV_B32 7
      $vgpr3 = V_ADD_U32_e32 $sgpr4, $vgpr3, implicit $exec
      $vgpr2 = V_XOR_B32_e32 $vgpr3, $vgpr2, implicit $exec
      GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr2, 0, 0, implicit $exec
      S_CBRANCH_VCCNZ %bb.1, implicit undef $vcc
    bb.2:
      $sgpr6 = SI_RESTORE_S32_FROM_VGPR $vgpr9, 1
      S_ENDPGM 0, implicit $sgpr6
"""
SLOTS = "stack: [{id: 0, type: spill-slot, size: 4}, {id: 1, type: spill-slot, size: 4}]"
RELOAD = "      $vgpr3 = SI_SPILL_V32_RESTORE %stack.0, $sgpr32, 0, implicit $exec\n"
STORE = "      GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr2, 0, 0, implicit $exec\n"
LOAD = "GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec :: (load (s32), addrspace 1)"
# Each bug: the text to replace, its replacement, the opcode to blame, and words of the reason.
BUGS = {
    "lost reload": (RELOAD, "", "V_ADD_U32_e32", "reads $vgpr3 for %1"),
    "wrong slot": ("RESTORE %stack.0", "RESTORE %stack.1", "V_ADD_U32_e32", "for %1"),
    "reload above the loop": (
        "    bb.1:\n" + RELOAD,
        RELOAD + "    bb.1:\n",
        "V_ADD_U32_e32",
        "path",
    ),
    "wrong lane": ("FROM_VGPR $vgpr9, 1", "FROM_VGPR $vgpr9, 0", "S_ENDPGM", "for %3.sub1"),
    "lane register reused": ("$vgpr3", "$vgpr9", "S_ENDPGM", "overwritten $sgpr6"),
    "half of a pair reused": ("$vgpr3", "$vgpr1", "GLOBAL_STORE_DWORD", "has put %5 in $vgpr1"),
    "wrong constant": ("S_MOV_B32 7", "S_MOV_B32 8", "S_MOV_B32", "computes nothing"),
    "load repeated past a store": (RELOAD, f"      $vgpr3 = {LOAD}\n", "GLOBAL_LOAD_DWORD", ""),
    "lost store": (STORE, "", "S_CBRANCH_VCCNZ", "GLOBAL_STORE_DWORD on line"),
    "over the budget": ("$vgpr3", "$vgpr64", "SI_SPILL_V32_RESTORE", "budget is 64 VGPRs"),
    "vector in an SGPR": ("$vgpr3", "$sgpr8", "V_ADD_U32_e32", "needs a vgpr_32"),
}
CHOICE = {"%0": "$vgpr0_vgpr1", "%1": "$vgpr2", "%2": "$sgpr6", "%3": "$sgpr4_sgpr5"}
CHOICE |= {"%4": "$vgpr3", "%5": "$vgpr4"}


def parsed(body):
    return lab.parse(mir_file(body, header=SLOTS), mcpu="gfx900")[0]


def test_spills_lanes_and_recomputed_values_are_followed_round_a_loop():
    verdict = lab.check_allocation(parsed(BEFORE), parsed(AFTER))
    assert repr(verdict) == "f is allocated correctly: every use reads the right value."


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_is_caught_where_it_bites(bug):
    old, new, culprit, words = BUGS[bug]
    verdict = lab.check_allocation(parsed(BEFORE), parsed(AFTER.replace(old, new)))
    assert not verdict
    assert verdict.instruction.name == culprit
    assert words in verdict.problem


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({}, ""),
        ({"%5": "$vgpr2"}, "reads $vgpr2 for %1"),  # Wrong only on the second trip round the loop.
        ({"%2": "$sgpr4"}, ""),  # Only the other half of %3 is read.
        ({"%2": "$sgpr5"}, "for %3.sub1"),
        ({"%0": "$vgpr0"}, "needs a vreg_64"),
        ({"%3": "$sgpr5_sgpr6"}, "starts at an even one"),
        ({"%1": None}, "%1 has been given no register"),
    ],
)
def test_a_student_gives_only_the_choice_of_registers(change, words):
    choice = {name: place for name, place in (CHOICE | change).items() if place}
    verdict = lab.check_allocation(parsed(BEFORE), choice)
    assert bool(verdict) == (not words)
    assert words in verdict.problem


@pytest.mark.parametrize(
    ("instruction", "result", "words"),
    [
        (
            "%1:vgpr_32 = V_MAC_F32_e32 %0, %0, %0, implicit $mode, implicit $exec",
            "$vgpr1",
            "must be",
        ),
        ("S_NOP 0, implicit-def early-clobber %1:vgpr_32, implicit %0", "$vgpr0", "before it has"),
        ("$sgpr30_sgpr31 = SI_CALL undef $sgpr4_sgpr5, 0, csr_amdgpu", "$vgpr1", "overwritten"),
    ],
)
def test_ties_early_clobbers_and_calls(instruction, result, words):
    body = f"bb.0:\n  S_NOP 0, implicit-def %0:vgpr_32\n  {instruction}\n  S_ENDPGM 0, implicit %0"
    assert words in lab.check_allocation(parsed(body), {"%0": "$vgpr0", "%1": result}).problem


@needs_llc
@pytest.mark.parametrize(("seed", "mcpu"), [(168, "gfx900"), (185, "gfx942"), (79, "gfx908")])
def test_the_allocations_of_llc_pass(seed, mcpu):
    text = crowded_mir(seed, mcpu)
    theirs = llc(text, "-start-before=greedy,0", "-stop-after=virtregrewriter,2", mcpu=mcpu)
    assert lab.check_allocation(*(lab.parse(each, mcpu=mcpu)[0] for each in (text, theirs)))


def body_of(lines):
    return parsed(indented(f"bb.0:\n{lines}"))


MAKE, USE = "S_NOP 0, implicit-def {}", "S_ENDPGM 0, implicit {}"
ADD = "{} = V_ADD_U32_e32 1, {}, implicit $exec"
LOAD_8 = "{} = S_LOAD_DWORDX{}_IMM $sgpr4_sgpr5, {}, 0 :: (invariant load (s128), addrspace 4)"
VALUE = f"{MAKE.format('%0:vgpr_32')}\n{USE.format('%0')}"
WIDE_LOAD = f"{LOAD_8.format('%0:sgpr_256', 8, 16)}\n{USE.format('%0.sub4_sub5_sub6_sub7')}"
QUAD = "$sgpr8_sgpr9_sgpr10_sgpr11"
TWO_ADDS = "\n".join(
    [ADD.format("%0:vgpr_32", "$vgpr0"), ADD.format("%1:vgpr_32", "%0"), USE.format("%1")]
)


def held_in(register, *between):
    return "\n".join([MAKE.format(register), *between, USE.format(register)])


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (VALUE, VALUE, "%0 has been given no register."),
        (VALUE, held_in("$vgpr0", "bb.1:"), "its blocks and the edges"),
        (VALUE, held_in("$vgpr0", "S_SLEEP 0"), "of the original is missing or changed"),
        ("S_NOP 0", "S_NOP 0\nS_SLEEP 0", "the S_SLEEP on line 7 is not in the original"),
        (VALUE, held_in("$vgpr0", "$vgpr0 = IMPLICIT_DEF"), "has overwritten $vgpr0"),
        (VALUE, held_in("$vgpr0", "$vgpr0 = KILL $vgpr0"), ""),
        (VALUE, held_in("$vgpr0", "$sgpr4 = COPY $vgpr0"), "copies a vector to $sgpr4"),
        (VALUE, held_in("$vgpr0_vgpr1"), "does not read the same parts"),
        (VALUE, held_in("$vgpr0", "$ttmp0 = COPY $sgpr4"), "uses $ttmp0, which is reserved"),
        (VALUE, held_in("$vgpr0", "$sgpr103 = COPY $sgpr4"), "the budget is"),
        (WIDE_LOAD, f"{LOAD_8.format(QUAD, 4, 32)}\n{USE.format(QUAD)}", ""),
        (WIDE_LOAD, f"{LOAD_8.format(QUAD, 4, 28)}\n{USE.format(QUAD)}", "for %0.sub4"),
        (
            TWO_ADDS,
            "\n".join([*[ADD.format("$vgpr1", "$vgpr0")] * 2, USE.format("$vgpr1")]),
            "reads $vgpr1 for %1, but the V_ADD_U32_e32 on line 7 has put %0 in $vgpr1",
        ),
        (
            TWO_ADDS,
            "\n".join([ADD.format("$vgpr1", "$vgpr0"), ADD.format("$vgpr1", "$vgpr2")])
            + f"\n{USE.format('$vgpr1')}",
            "the V_ADD_U32_e32 on line 7 reads $vgpr2 for %0",
        ),
        (f"%0:vgpr_32 = IMPLICIT_DEF\n{USE.format('%0')}", USE.format("$vgpr7"), ""),
        (f"%0:vgpr_32 = COPY undef $vgpr0\n{USE.format('%0')}", USE.format("$vgpr7"), ""),
        (
            f"%0:vgpr_32 = COPY $vgpr0\n{USE.format('%0')}",
            USE.format("$vgpr7"),
            "$vgpr7 does not hold that",
        ),
        (
            f"%0:sreg_64 = COPY $sgpr4_sgpr5\n$exec = COPY %0\n{USE.format('$vgpr0')}",
            USE.format("$vgpr0"),
            "the COPY on line 7 of the original is missing",
        ),
    ],
    ids=lambda text: text[-24:],
)
def test_what_the_checker_says(before, after, words):
    verdict = lab.check_allocation(body_of(before), body_of(after))
    assert bool(verdict) == (not words)
    assert words in repr(verdict)
    assert repr(verdict).endswith(str(verdict.instruction or "."))


def test_a_register_with_a_fixed_job_is_off_limits():
    header = "machineFunctionInfo: { stackPtrOffsetReg: '$sgpr32' }"
    body = f"bb.0:\n  %0:sreg_32 = S_MOV_B32 1\n  {USE.format('%0')}"
    before = lab.parse(mir_file(body, header=header), mcpu="gfx900")
    assert "kept for the stack pointer" in lab.check_allocation(before, {"0": "$sgpr32"}).problem


def diamond(start, left, right, end):
    branch = "S_CBRANCH_VCCNZ %bb.2, implicit undef $vcc"
    return f"{start}\n{branch}\nbb.1:\n{left}\nS_BRANCH %bb.3\nbb.2:\n{right}\nbb.3:\n{end}"


MOVE, SPOIL = "$vgpr1 = COPY $vgpr0", "$vgpr0 = IMPLICIT_DEF"


@pytest.mark.parametrize(
    ("left", "right", "read", "is_right"),
    [
        (MOVE, MOVE, "$vgpr1", True),
        (MOVE, "", "$vgpr0", True),
        (MOVE, "", "$vgpr1", False),
        ("", MOVE, "$vgpr1", False),
        (SPOIL, "", "$vgpr0", False),
        ("", SPOIL, "$vgpr0", False),
    ],
)
def test_a_value_must_arrive_on_both_paths(left, right, read, is_right):
    before = diamond(MAKE.format("%0:vgpr_32"), "", "", USE.format("%0"))
    after = diamond(MAKE.format("$vgpr0"), left, right, USE.format(read))
    assert bool(lab.check_allocation(body_of(before), body_of(after))) == is_right


@pytest.mark.parametrize("change", ["", ADD.format("%0", "%0")])
def test_a_value_can_be_computed_again_in_a_later_block_only_from_the_same_inputs(change):
    start = f"{MAKE.format('%0:vgpr_32')}\n%1:vgpr_32 = V_NOT_B32_e32 %0, implicit $exec"
    before = f"{start}\n{change}\nbb.1:\nS_ENDPGM 0, implicit %0, implicit %1"
    after = f"""{MAKE.format("$vgpr0")}
        {change.replace("%0", "$vgpr0")}
        bb.1:
        $vgpr1 = V_NOT_B32_e32 $vgpr0, implicit $exec
        S_ENDPGM 0, implicit $vgpr0, implicit $vgpr1"""
    assert bool(lab.check_allocation(body_of(before), body_of(after))) == (not change)


@pytest.mark.parametrize(("flag", "is_right"), [("undef", True), ("", False)])
def test_an_undef_write_of_one_part_gives_up_the_other(flag, is_right):
    before = f"{MAKE.format('%0:vreg_64')}\n{flag} %0.sub0 = COPY $vgpr4\n{USE.format('%0')}"
    after = f"{MAKE.format('$vgpr0_vgpr1')}\n{USE.format('$vgpr4_vgpr5')}"
    assert bool(lab.check_allocation(body_of(before), body_of(after))) == is_right


@pytest.mark.parametrize(
    ("saved", "read", "is_right"), [(1, 0, True), (0, 0, False), (1, 2, False)]
)
def test_a_lane_holds_what_was_last_put_in_it(saved, read, is_right):
    after = f"""{MAKE.format("$sgpr4")}
        $vgpr9 = SI_SPILL_S32_TO_VGPR $sgpr4, 0, undef $vgpr9
        $vgpr9 = SI_SPILL_S32_TO_VGPR $sgpr9, {saved}, $vgpr9
        $sgpr5 = SI_RESTORE_S32_FROM_VGPR $vgpr9, {read}
        {USE.format("$sgpr5")}"""
    before = f"{MAKE.format('%0:sgpr_32')}\n{USE.format('%0')}"
    assert bool(lab.check_allocation(body_of(before), body_of(after))) == is_right


@pytest.mark.parametrize(
    ("switch", "is_right"),
    [
        ("$sgpr8_sgpr9 = S_OR_SAVEEXEC_B64 -1, implicit-def $exec, implicit-def $scc, "
         "implicit $exec", True),
        ("$sgpr8_sgpr9 = S_MOV_B64 $exec\n$exec = S_MOV_B64 -1", True),
        ("$sgpr8_sgpr9 = S_MOV_B64 $exec\n$exec = S_MOV_B64 -2", False),
        ("$sgpr8_sgpr9 = S_MOV_B64 $exec\n$sgpr4_sgpr5 = S_MOV_B64 -1", False),
        ("$exec = S_MOV_B64 -1", False),
    ],
)  # fmt: skip
def test_exec_may_be_turned_on_round_a_copy_if_it_is_kept_in_the_place_for_that(switch, is_right):
    header = "machineFunctionInfo: { sgprForEXECCopy: '$sgpr8_sgpr9' }"
    lines = [MAKE.format("$vgpr0"), switch, MOVE, "$exec = S_MOV_B64 $sgpr8_sgpr9"]
    before, after = (
        lab.parse(mir_file(indented(f"bb.0:\n{body}"), header=header), mcpu="gfx900")[0]
        for body in (VALUE, "\n".join([*lines, USE.format("$vgpr1")]))
    )
    assert bool(lab.check_allocation(before, after)) == is_right


def test_a_reserved_register_that_the_original_names_is_no_mistake():
    code = f"$ttmp0 = COPY $sgpr4\n{VALUE}"
    assert lab.check_allocation(body_of(code), {"%0": "$vgpr0"})


def test_debug_values_are_passed_over():
    after = held_in("$vgpr0", "DBG_VALUE $vgpr7, $noreg")
    assert lab.check_allocation(body_of(VALUE), body_of(after))
