"""What the passes refuse, and the figures that their decisions give."""

import pytest
from families import module_text

import amdgpu_lab as lab
from amdgpu_lab.errors import PassError

FIX = "si-fix-sgpr-copies"
STACK = "machineFunctionInfo: { scratchRSrcReg: 's[0:3]', stackPtrOffsetReg: 's32' }"
SCALAR_SLOT = """
stack: [{ id: 0, size: 8, alignment: 4, type: spill-slot, stack-id: sgpr-spill }]
machineFunctionInfo: { stackPtrOffsetReg: 's32', hasSpilledSGPRs: true }"""
FEW_VGPRS = 'void @f() "amdgpu-num-vgpr"="2"'


def function(code, mcpu="gfx900", **family):
    """`code` is in the notation of tests/families.py."""
    return lab.parse(module_text({"code": code} | family, mcpu, ""), mcpu=mcpu)[0]


REFUSED = [
    (FIX, "%ss1 = COPY %vv0; %ss2 = S_BFE_I64 %ss1, 2097153", {}, "only a sign extension"),
    (FIX, "%ss1 = COPY %vv0; %ss2 = S_BFE_I64 %ss1, 2162688", {}, "only a sign extension"),
    (FIX, "%s1 = COPY %v0; s0 = S_MUL_I32 %s1, 3", {}, "cannot become a VGPR"),
    (FIX, "%ss1 = COPY %vv0; SI_CALL_ISEL %ss1, 0", {}, "not between ADJCALLSTACKUP"),
    ("finalize-isel", "DS_GWS_INIT %v0, 0", {}, "not implemented"),
    ("finalize-isel", "SI_WHOLE_WAVE_FUNC_RETURN %ss0", {}, "no SI_WHOLE_WAVE_FUNC_SETUP"),
    ("twoaddressinstruction", "%vv1 = INSERT_SUBREG %vv0, %v0, %v0", {}, "subregister index"),
    ("regallocfast", "bb.1:; %v1 = PHI %v0, %bb.0", {}, "a PHI has no register"),
    (
        "regallocfast",
        "S_NOP 0, implicit-def %v0, implicit-def %v1, implicit-def %v2",
        {"signature": FEW_VGPRS},
        "no register of the class vgpr_32 is left for %v2",
    ),
    (
        "si-lower-sgpr-spills",
        "SI_SPILL_S64_SAVE s[4:5], %stack.0; S_ENDPGM 0, implicit v[0:1]",
        {"signature": FEW_VGPRS, "header": SCALAR_SLOT},
        "too few free VGPRs",
    ),
    ("regallocfast", "S_NOP 0, implicit-def %0:_(s32)", {}, "%0 has no register class"),
    (
        "regallocfast",
        "BUNDLE implicit-def %v0 {; %v0 = V_MOV_B32_e32 0; %v1 = V_MOV_B32_e32 0; }",
        {},
        "its BUNDLE does not list %v1",
    ),
    ("si-lower-wwm-copies", "v0 = WWM_COPY v1", {}, "no SGPR is kept"),
    ("postrapseudos", "%v1 = COPY v0", {}, "names a virtual register"),
    ("postrapseudos", "v0 = COPY undef %x:vgpr_32", {}, "names a virtual register"),
    ("postrapseudos", "v[0:1] = V_MOV_B64_DPP_PSEUDO v[0:1], v[2:3], 1", {}, "64-bit DPP"),
    ("si-memory-legalizer", "ATOMIC_FENCE 2, 1", {}, "order or scope is unknown"),
    ("si-memory-legalizer", "ATOMIC_FENCE 4, 11", {}, "order or scope is unknown"),
    (
        "si-memory-legalizer",
        'v0 = FLAT_LOAD_DWORD v[0:1] :: (load syncscope("room") acquire (s32))',
        {},
        "'room' is not a synchronisation scope",
    ),
    ("postrapseudos", "s0 = COPY v0", {}, "has a value per lane"),
    ("si-late-branch-lowering", "SI_EARLY_TERMINATE_SCC0", {}, "graphics shaders"),
    ("si-late-branch-lowering", "SI_RETURN_TO_EPILOG; bb.1:; S_ENDPGM 0", {}, "graphics shaders"),
]


@pytest.mark.parametrize(("name", "code", "family", "words"), REFUSED, ids=range(len(REFUSED)))
def test_a_pass_that_cannot_go_on_says_why(name, code, family, words):
    with pytest.raises(PassError, match=words):
        lab.run_pass(function(code, **family), name)


@pytest.mark.parametrize(
    ("name", "mcpu"),
    [
        ("post-RA-hazard-rec", "gfx1250"),
        ("si-memory-legalizer", "gfx90a"),
        ("si-memory-legalizer", "gfx1010"),
    ],
)
def test_a_processor_that_is_not_covered_is_named(name, mcpu):
    with pytest.raises(PassError, match=mcpu):
        lab.run_pass(function("ATOMIC_FENCE 4, 1", mcpu), name)


@pytest.mark.parametrize(
    "code", ["S_BRANCH %bb.2; bb.1:; {}; bb.2:", "bb.1:; {}; S_BRANCH %bb.1"], ids=["on", "back"]
)
def test_a_branch_reaches_as_far_as_its_16_bits_of_dwords(code):
    lab.run_pass(function(code.format("32767* S_NOP 0")), "branch-relaxation")
    with pytest.raises(PassError, match="more than 128 KiB away"):
        lab.run_pass(function(code.format("32768* S_NOP 0")), "branch-relaxation")


def test_the_scheduler_wants_virtual_registers():
    with pytest.raises(PassError, match="works on MIR with virtual registers"):
        lab.schedule(function("v0 = V_NOT_B32_e32 v1"))


REASONS = [
    (
        "post-RA-hazard-rec",
        "s4 = V_READFIRSTLANE_B32 v0; S_NOP 1; v1 = BUFFER_LOAD_DWORD_OFFSET s[8:11], s4",
        "needs 5 wait states after V_READFIRSTLANE_B32 writes to $sgpr4, and had 2.",
    ),
    (
        "si-insert-waitcnts",
        "v0 = DS_READ_B32 v9; v1 = DS_READ_B32 v9; v2 = V_NOT_B32_e32 v0",
        "V_NOT_B32_e32 reads $vgpr0, which an earlier DS_READ_B32 is still using; the 1 issued",
    ),
    (
        "si-insert-waitcnts",
        "s0 = S_LOAD_DWORD_IMM s[4:5]; s1 = S_LOAD_DWORD_IMM s[4:5]; s0 = S_MOV_B32 0",
        "writes $sgpr0, which an earlier S_LOAD_DWORD_IMM is still using; results may come back",
    ),
    (
        "si-insert-waitcnts",
        "s0 = S_LOAD_DWORD_IMM s[4:5]; s1 = S_MOV_B32 s0",
        "which an earlier S_LOAD_DWORD_IMM is still using.",
    ),
    ("postrapseudos", "v0 = COPY v1", "takes one move."),
    ("postrapseudos", "v[0:2] = COPY v[4:6]", "takes 3 moves."),
    ("si-memory-legalizer", "ATOMIC_FENCE 4, 0", "singlethread-scope acquire fence needs no code."),
    ("si-memory-legalizer", "ATOMIC_FENCE 7, 1", "system-scope seq_cst fence waits for"),
    ("si-fold-operands", "%s1 = S_MOV_B32 64; s0 = S_NOT_B32 %s1", "S_NOT_B32 of 64 is -65"),
    ("si-fold-operands", "%s1 = S_MOV_B32 64; s0 = S_ABS_I32 %s1", "hold as an inline constant."),
    ("si-fold-operands", "%s1 = S_MOV_B32 65; s0 = S_ABS_I32 %s1", "can hold as a literal."),
    (
        "si-fold-operands",
        "%v1 = COPY %s0; v0 = V_SUB_F32_e32 %v9, %v1",
        "So the sources swap places, and it becomes V_SUBREV_F32_e32.",
    ),
    ("si-fold-operands", "%v1 = COPY %s0; v0 = V_XOR_B32_e32 %v9, %v1", "sources swap places."),
    (
        "si-fold-operands",
        "%v1 = COPY %s0; v0 = V_ADD_U32_e64 %s1, %v1",
        "the constant bus carries one value to V_ADD_U32_e64, which already reads %s1",
    ),
    ("finalize-isel", "%ss2 = S_ADD_U64_PSEUDO %ss0, 1", "sums 32 bits at a time"),
    (FIX, "%s1 = COPY %v0; %s2 = S_MUL_I32 %s1, 3", "would keep 1 instruction on the scalar unit"),
    (FIX, "%s1 = COPY %v0; %s2 = S_MUL_I32 %s1, 3", "cannot read the vector register %v0"),
    (FIX, "%s1 = COPY %v0", "No scalar arithmetic would be saved"),
    (
        FIX,
        "%s1 = COPY %v0; S_CMP_EQ_U32 %s1, 0; %s2 = S_CSELECT_B32 3, 4",
        "The condition of S_CSELECT_B32 is now a lane mask",
    ),
    ("si-late-branch-lowering", "S_BRANCH %bb.1; bb.1:; SI_RETURN_TO_EPILOG", "bb.1 comes next"),
    ("branch-relaxation", "S_BRANCH %bb.5; bb.5:", "numbered in the order"),
]


@pytest.mark.parametrize(("name", "code", "words"), REASONS, ids=range(len(REASONS)))
def test_a_reason_gives_the_facts(name, code, words):
    decisions = lab.run_pass(function(code), name).decisions
    assert words in " ".join(decision.reason for decision in decisions)
    assert "unexplained" not in [decision.rule for decision in decisions]


def test_a_score_is_the_chain_less_its_crossings():
    code = """%ss1 = COPY %vv0; %s2 = COPY %v1; %s3 = S_MUL_I32 %ss1.sub0, %s2
        %s4 = S_MUL_I32 %s3, 3; %s5 = S_MUL_I32 %s4, 3; %s6 = S_MUL_I32 %s5, 3
        %s7 = S_MUL_I32 %s6, 3; %s8 = S_MUL_I32 %s7, 3; %s9 = S_MUL_I32 %s8, 3
        %v9 = COPY %s9; DS_WRITE_B32_gfx9 %v9, %v9"""
    details = lab.run_pass(function(code), FIX).decisions[0].details
    crossings = {"lane_reads": 2, "copies_back": 1, "siblings": 1}
    assert details == {"chain": 7, "score": 3, "threshold": 3, **crossings}


def test_spilled_sgprs_are_told_their_lanes():
    code = "SI_SPILL_S64_SAVE s[4:5], %stack.0; s[6:7] = SI_SPILL_S64_RESTORE %stack.0"
    decisions = lab.run_pass(function(code, header=SCALAR_SLOT), "si-lower-sgpr-spills").decisions
    assert "$sgpr4_sgpr5 goes to lanes 0" in decisions[0].reason
    assert "$sgpr6_sgpr7 comes back from lanes 0" in decisions[1].reason


def test_a_spill_counts_its_stores_reloads_and_recomputed_uses():
    code = """S_NOP 0, implicit-def %v0; %v1 = V_MOV_B32_e32 7
        S_NOP 0, implicit-def v[0:1]; S_NOP 0, implicit %v0, implicit %v1
        S_NOP 0, implicit-def v[0:1]; S_ENDPGM 0, implicit %v0, implicit %v1"""
    done = lab.allocate(function(code, header=f"tracksRegLiveness: true\n{STACK}"), vgprs=2)
    steps = {step.rule: step for step in done.decisions}
    assert steps["fill_queue"].reason.startswith("This round is for VGPRs. 2 live ranges wait")
    assert "It goes to %stack.0, with 1 store and 2 reloads." in steps["spill"].reason
    assert "it is computed again at 2 uses." in steps["rematerialise"].reason


def test_running_out_lists_the_fixed_registers_that_are_live():
    code = "S_NOP 0, implicit-def v1; S_SLEEP 0, implicit-def %vv0; S_ENDPGM 0, implicit v1"
    with pytest.raises(PassError, match=r"nowhere in the 2 that it may use.*there: \$vgpr1\b"):
        lab.allocate(function(code, header="tracksRegLiveness: true"), vgprs=2)


@pytest.mark.parametrize("name", ["regallocfast", "greedy"])
def test_a_debug_value_keeps_nothing_alive(name):
    code = "%v0 = V_MOV_B32_e32 1; DBG_VALUE %v0, $noreg; S_ENDPGM 0, implicit %v0"
    after = lab.run_pass(function(code), name).after
    assert ("DBG_VALUE renamable $vgpr0" in str(after)) == (name == "regallocfast")
    assert "DBG_VALUE %v0" not in str(after)
