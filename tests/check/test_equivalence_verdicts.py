"""What `equivalent` says, word for word, about pairs whose difference is known by construction."""

import numpy as np
import pytest
from oracle import indented, mir_file

import amdgpu_lab as lab

EXEC, FLOAT = "implicit $exec", "implicit $mode, implicit $exec"
STORE = f"GLOBAL_STORE_DWORD $vgpr0_vgpr1, %0, 0, 0, {EXEC}\nS_ENDPGM 0"
ALIGNED = f"%a:vreg_64 = V_MOV_B64_PSEUDO 16, {EXEC}\n" + STORE.replace("$vgpr0_vgpr1", "%a")
RETURN = "SI_RETURN implicit %0"
SLOTS = "stack: [{ id: 0, size: 4, alignment: 4 }, { id: 1, size: 8, alignment: 4 }]"


def code(text, header="alignment: 1", mcpu="gfx900"):
    """Line 5 is the first of `text`."""
    return lab.parse(mir_file(indented(f"bb.0:\n{text}"), header=header), mcpu=mcpu)[0]


def moving(value, then=RETURN):
    return f"%0:vgpr_32 = V_MOV_B32_e32 {value}, {EXEC}\n{then}"


def scalar(value, kind="sreg_32 = S_MOV_B32"):
    return f"%0:{kind} {value}\n{RETURN}"


def exporting(target=12, channels=1):
    return f"EXP {target}, $vgpr0, $vgpr0, $vgpr0, $vgpr0, 0, 0, {channels}, {EXEC}\nS_ENDPGM 0"


def partly_undefined(mask, bits, then=RETURN):
    return f"""%u:vgpr_32 = IMPLICIT_DEF
        %1:vgpr_32 = V_AND_B32_e32 {mask}, %u, {EXEC}
        %0:vgpr_32 = V_OR_B32_e32 {bits}, %1, {EXEC}
        {then}"""


def lds(value, offset=0):
    write = f"DS_WRITE_B32_gfx9 %a, %0, {offset}, 0, {EXEC}\nS_ENDPGM 0"
    return f"%a:vgpr_32 = V_MOV_B32_e32 16, {EXEC}\n{moving(value, write)}"


USE, END, TRAP = "S_NOP 0, implicit $vgpr0", "SI_RETURN implicit $vgpr0", "S_TRAP 2"
DIFFERENT = [
    (scalar(65535), scalar(65536), "At the end, %0 is 65535 before and 0x00010000 after."),
    (scalar(-4096), scalar(-4097), "At the end, %0 is -4096 before and 0xffffefff after."),
    (moving(1), moving(2), "At the end, %0 in lane 0 is 1 before and 2 after."),
    (moving(0), moving(1 << 16), "%0 in lane 0 is 0 before and 0x00010000 after."),
    (moving(0), moving(1 << 15), "%0 in lane 0 is 0 before and 32768 after."),
    (scalar(1), moving(2), "At the end, %0 in lane 0 is 1 before and 2 after."),
    (
        scalar(1, "sreg_64 = S_MOV_B64"),
        scalar((1 << 32) + 1, "sreg_64 = S_MOV_B64_IMM_PSEUDO"),
        "At the end, dword 1 of %0 is 0 before and 1 after.",
    ),
    (scalar(1, "sreg_64 = S_MOV_B64"), scalar(1), "%0 has dwords that %0 lacks."),
    (scalar(1), scalar(1).replace(" implicit %0", ""), "the second function returns fewer values."),
    (partly_undefined(1, 1 << 16), moving(0), "is 0x0001000"),
    (partly_undefined(1 << 16, 1), moving(0), "before and 0 after."),
    (partly_undefined(1, 1 << 16, STORE), moving(0, STORE), "ends as undefined (from lane"),
    (f"{USE}\n{END}", END, "Only the first function reaches the S_NOP on line 6."),
    (END, f"{USE}\n{END}", "Only the second function reaches the S_NOP on line 6."),
    (f"{USE}, implicit $vgpr1\n{END}", f"{USE}\n{END}", "hands over fewer values."),
    (
        f"{USE}\nS_ENDPGM 0",
        f"$exec = S_MOV_B64 2\n{USE}\nS_ENDPGM 0",
        "lane 0 is on before and off",
    ),
    (END, f"$exec = S_MOV_B64 7\n{END}", "At the end, lane 3 is on before and off after."),
    (f"$exec = S_MOV_B64 1\n{END}", f"$exec = S_MOV_B64 7\n{END}", "are off before and on after."),
    (exporting(), exporting(target=13), "exports to another target or other channels."),
    (exporting(), exporting(channels=3), "exports to another target or other channels."),
    (exporting(), exporting().replace("12, $vgpr0", "12, $vgpr1"), "At the EXP on line 6, $vgpr0"),
    (END, f"{TRAP}\n{END}", "Only the second function traps, on line 6."),
    (f"S_NOP 0\n{TRAP}\n{END}", END, "Only the first function traps, on line 7."),
    (
        lds(1),
        lds(257),
        "The dword at 0x10 in LDS ends as 1 (from lane 63) before and 257 (from lane",
    ),
    (
        lds(1, 4),
        lds(1),
        "The dword at 0x10 in LDS ends as 0 (unwritten) before and 1 (from lane 63)",
    ),
    (lds(0), lds(1 << 24), "0x10 in LDS ends as 0 (from lane 63) before and 0x01000000 (from lane"),
    (
        END,
        f"%0:sreg_32 = IMPLICIT_DEF\nS_CMP_EQ_U32 %0, 0, implicit-def $scc\n"
        f"S_CBRANCH_SCC1 %bb.1, implicit $scc\nbb.1:\n{END}",
        "Only the second goes wrong, on line 8",
    ),
]


@pytest.mark.parametrize(("before", "after", "words"), DIFFERENT, ids=range(len(DIFFERENT)))
def test_a_difference_is_described(before, after, words):
    verdict = lab.equivalent(code(before), code(after), runs=3)
    assert (verdict.outcome, verdict.headline) == ("different", "Different")
    assert words in verdict.reason
    assert verdict.notes == []
    example = verdict.counterexample
    assert all(
        0 <= step < len(run)
        for step, run in zip(example.steps, (example.before, example.after), strict=True)
    )


BUS = "%0:vgpr_32 = V_ADD_U32_e64 $sgpr4, {}, 0, " + f"{EXEC}\n{RETURN}"
SHORT = "%0:vgpr_32 = V_ADD_U32_e32 {}, " + f"{EXEC}\n{RETURN}"
BENT = f"$vgpr9 = V_XOR_B32_e32 $vgpr0, $sgpr4, {EXEC}\n"
UNKNOWN = [
    (f"%1:vgpr_32 = COPY $sgpr5\n{BUS.format('%1')}", BUS.format("$sgpr5"), "constant bus"),
    (f"%1:vgpr_32 = V_MOV_B32_e32 99, {EXEC}\n{BUS.format('%1')}", BUS.format(99), "literal 99"),
    (SHORT.format("$sgpr4, $vgpr0"), SHORT.format("$vgpr0, $sgpr4"), "cannot be encoded"),
    (BENT + SHORT.format("$sgpr5, $vgpr0"), BENT + SHORT.format("$vgpr0, $sgpr5"), "$sgpr5"),
    (partly_undefined(1, 2), moving(0), "leaves partly undefined"),
    (partly_undefined(1 << 16, 1 << 31), moving(0), "leaves partly undefined"),
    (partly_undefined(1, 256, ALIGNED), moving(0, ALIGNED), "leaves partly undefined"),
    (f"{TRAP}\n{END}", f"{TRAP}\n{END}", "In 3 of the runs, both functions trap."),
    (END, f'INLINEASM &"s_sendmsghalt 1", 1\n{END}', "the second function stops: cannot run"),
    (
        f"%0:vreg_64 = IMPLICIT_DEF\nGLOBAL_STORE_DWORD %0, $vgpr0, 0, 0, {EXEC}\n{END}",
        END,
        "relies on an undefined value on line 7",
    ),
]


@pytest.mark.parametrize(("before", "after", "words"), UNKNOWN, ids=range(len(UNKNOWN)))
def test_a_doubt_is_not_green(before, after, words):
    verdict = lab.equivalent(code(before), code(after), runs=3)
    assert (bool(verdict), verdict.headline) == (False, "Cannot tell")
    assert words in verdict.reason


def test_a_rule_that_both_bend_is_no_doubt():
    assert lab.equivalent(code(BENT + END), code(BENT + END), runs=1)


def test_an_instruction_that_cannot_even_be_stood_in_for_gives_no_answer():
    function = code(f"%0:sreg_32 = S_MOV_B32 &elsewhere\n{RETURN}")
    assert "elsewhere is not defined" in lab.equivalent(function, function, runs=1).reason


def test_wave_sizes_must_agree():
    wide, narrow = code(END), code(END, mcpu="gfx1030")
    for pair in ((wide, narrow), (narrow, wide)):
        assert "different wave sizes" in lab.equivalent(*pair).reason


def test_same_says_what_it_reached_and_what_it_did_not_cover():
    function = code("".join(f"bb.{n}:\n" for n in range(1, 9)) + END)
    lines = repr(lab.equivalent(function, code(END), runs=1)).splitlines()
    assert lines[:3] == [
        "No difference in 1 run.",
        f"  Before: reached every block ({', '.join(f'bb.{n}' for n in range(8))} and 1 more).",
        "  After: reached every block (bb.0).",
    ]
    assert lines[3].startswith("  Not covered: ")


def test_a_stack_address_is_the_compilers_choice_but_what_is_stored_there_is_not():
    swapped = "stack: [{ id: 1, size: 8, alignment: 4 }, { id: 0, size: 4, alignment: 4 }]"
    info = (
        "\nmachineFunctionInfo: { scratchRSrcReg: '$sgpr0_sgpr1_sgpr2_sgpr3', "
        "stackPtrOffsetReg: '$sgpr32', frameOffsetReg: '$sgpr33' }"
    )
    before = code(moving("%stack.1"), SLOTS)
    verdict = lab.equivalent(before, code(moving("%stack.1"), SLOTS.replace("size: 4", "size: 16")))
    assert "a result is a stack address" in verdict.reason
    assert lab.equivalent(before, code(moving("%stack.0"), SLOTS)).outcome == "different"
    assert lab.equivalent(code(moving(1), SLOTS + info), code(moving(2), swapped)).counterexample


@pytest.mark.parametrize(
    ("opcode", "sources", "kind"),
    [
        ("V_MUL_F32_e64", ("$vgpr0", "$vgpr1"), "vgpr_32"),
        ("V_MUL_F16_e64", ("$vgpr0", "$vgpr1"), "vgpr_32"),
        ("V_MUL_F64_e64", ("$vgpr0_vgpr1", "$vgpr2_vgpr3"), "vreg_64"),
    ],
)
def test_a_nan_excuses_only_its_own_bits(opcode, sources, kind):
    def product(left, right, extra=0):
        multiply = f"%0:{kind} = {opcode} 0, {left}, 0, {right}, 0, 0, {FLOAT}"
        return code(f"{multiply}\n%1:sreg_32 = S_MOV_B32 {extra}\n{RETURN}, implicit %1")

    nans = {f"v{n}": 0x7FFF7F00 + n for n in range(4)}
    swapped = lab.equivalent(product(*sources), product(*sources[::-1]), inputs=nans, runs=2)
    assert swapped.outcome != "different"
    assert lab.equivalent(product(*sources), product(*sources, 1), inputs=nans).counterexample


def test_a_counterexample_lists_its_inputs_lane_by_lane():
    first = code(f"%0:sreg_32_xm0 = V_READFIRSTLANE_B32 $vgpr0, {EXEC}\n{RETURN}, implicit $sgpr4")
    each = code(f"%0:vgpr_32 = COPY $vgpr0\n{RETURN}, implicit $sgpr4")
    verdict = lab.equivalent(each, first, inputs={"v0": np.arange(64) // 3, "s4": 70000})
    assert verdict.counterexample.lanes == (3,)
    assert repr(verdict).splitlines() == [
        "Different. At the end, %0 in lane 3 is 1 before and 0 after.",
        "  exec = lanes 0, 3",
        "  $sgpr4 = 0x00011170",
        "  $vgpr0 = 0, 1",
    ]


def test_a_counterexample_that_needs_many_lanes_shows_a_few():
    def counting(most):
        count = "%1:sreg_32 = S_BCNT1_I32_B64 $exec, implicit-def $scc"
        least = f"%0:sreg_32 = S_MIN_U32 %1, {most}, implicit-def $scc"
        return code(f"{count}\n{least}\n{RETURN}, implicit $vgpr0")

    verdict = lab.equivalent(counting(9), counting(10), inputs={"v0": np.arange(64)})
    assert verdict.counterexample.exec == 0x3FF
    assert repr(verdict.counterexample).splitlines()[1:] == [
        "values in lanes 0-7:",
        "$vgpr0 = 0, 1, 2, 3, 4, 5, 6, 7",
    ]


def only_when(setup):
    """Returns 1 if `setup` leaves %c set, where the other function always returns 0."""
    select = f"%0:vgpr_32 = V_CNDMASK_B32_e64 0, 0, 0, {{}}, %c, {EXEC}\n{RETURN}"
    return [code(f"{setup}\n{select.format(value)}") for value in (0, 1)]


def comparing(compare, left, right="$vgpr0", modifiers=False):
    sources = f"0, {left}, 0, {right}, 0, {FLOAT}" if modifiers else f"{left}, {right}, {EXEC}"
    return f"%c:sreg_64_xexec = V_CMP_{compare}_e64 {sources}"


NEEDS = {
    "a small negative number": f"%1:vgpr_32 = V_MUL_LO_U32_e64 -3, $vgpr0, {EXEC}\n"
    + comparing("EQ_U32", 33, "%1"),
    "a round float": f"%1:vgpr_32 = V_MUL_F32_e32 $vgpr0, $vgpr0, {FLOAT}\n"
    f"%2:vgpr_32 = V_MOV_B32_e32 1091567616, {EXEC}\n" + comparing("EQ_F32", "%2", "%1", True),
    "the most negative number": f"%1:vgpr_32 = V_BFREV_B32_e32 $vgpr0, {EXEC}\n"
    + comparing("EQ_U32", 1, "%1"),
    "the largest number": f"%1:vgpr_32 = V_BFREV_B32_e32 $vgpr0, {EXEC}\n"
    + comparing("EQ_U32", -2, "%1"),
    "one past a constant": f"%1:vgpr_32 = V_SUBREV_U32_e32 555555, $vgpr0, {EXEC}\n"
    + comparing("EQ_U32", 1, "%1"),
    "one short of a constant": f"%1:vgpr_32 = V_SUB_U32_e32 555555, $vgpr0, {EXEC}\n"
    + comparing("EQ_U32", 1, "%1"),
    "SCC set": "%c:sreg_64_xexec = S_CSELECT_B64 -1, 0, implicit $scc",
    "SCC clear": "%c:sreg_64_xexec = S_CSELECT_B64 0, -1, implicit $scc",
    "m0": "%1:sreg_32 = COPY $m0\n" + comparing("EQ_U32", 5, "%1"),
    "a virtual input": comparing("EQ_U32", 5, "%in.sub1:vreg_64"),
    "a value in memory": f"%1:vgpr_32 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, {EXEC}\n"
    + comparing("EQ_U32", 7, "%1"),
}


@pytest.mark.parametrize("name", NEEDS)
def test_the_inputs_reach_a_bug_that_needs(name):
    assert lab.equivalent(*only_when(NEEDS[name])).outcome == "different"


def test_a_long_loop_is_given_the_steps_that_it_needs():
    def counting(step):
        return code(f"""%0:sreg_32 = S_MOV_B32 0
            bb.1:
            %0:sreg_32 = S_ADD_U32 %0, {step}, implicit-def $scc
            S_CMP_LT_U32 %0, 200, implicit-def $scc
            S_CBRANCH_SCC1 %bb.1, implicit $scc
            bb.2:
            {RETURN}""")

    verdict = lab.equivalent(counting(1), counting(2), runs=6)
    assert verdict
    assert verdict.runs + sum(verdict.set_aside.values()) == 6
    assert "more: the first function had not ended" in repr(verdict)
    assert not lab.equivalent(counting(1), counting(2), runs=6, max_steps=100)


def test_a_store_through_a_descriptor_names_its_buffer():
    def storing(value):
        store = f"BUFFER_STORE_DWORD_OFFSET %0, $sgpr4_sgpr5_sgpr6_sgpr7, 0, 8, 0, 0, {EXEC}"
        return code(moving(value, f"{store}\nS_ENDPGM 0"))

    reason = lab.equivalent(storing(1), storing(2)).reason
    assert reason.startswith("The dword at byte 8 of buffer 0 ends as 1 (from lane")


@pytest.mark.parametrize("half", ["lo16", "hi16"])
def test_a_half_register_is_compared_alone(half):
    def returning(value):
        return code(moving(value, f"SI_RETURN implicit %0.{half}"), mcpu="gfx1100")

    own, other = (1, 1 << 16) if half == "lo16" else (1 << 16, 1)
    assert lab.equivalent(returning(0), returning(other), runs=1)
    assert "is 0 before and 1 after" in lab.equivalent(returning(0), returning(own)).reason


@pytest.mark.parametrize(
    ("mask", "bit", "differs"),
    [(0x8000, 0x10000, True), (0x10000, 0x8000, True), (0x8000, 1, False)],
)
def test_an_undefined_bit_excuses_only_its_own_half(mask, bit, differs):
    before, after = (code(partly_undefined(mask, bits, ALIGNED)) for bits in (0, bit))
    assert (lab.equivalent(before, after).outcome == "different") == differs


def test_a_virtual_register_that_nothing_writes_is_an_input():
    before, after = (
        code(f"%0:vgpr_32 = V_{name}_B32_e32 %1:vgpr_32, {EXEC}\n{RETURN}")
        for name in ("MOV", "NOT")
    )
    assert lab.equivalent(before, before).outcome == "same"
    assert lab.equivalent(before, after).outcome == "different"
