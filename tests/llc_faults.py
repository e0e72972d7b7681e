"""Inputs that a pass of llc 22 miscompiles, each with the condition that protects our own pass."""

from typing import NamedTuple

from oracle import indented, mir_file

FOLD, FIX, MASKING = "si-fold-operands", "si-fix-sgpr-copies", "si-optimize-exec-masking"
EXEC = "implicit $exec"
SETS_EXEC = "implicit-def $exec, implicit-def $scc, implicit $exec"
FLOAT = "implicit $mode, implicit $exec"
LIVE_INS = "liveins: $vgpr0_vgpr1_vgpr2_vgpr3, $sgpr2_sgpr3, $sgpr4, $vcc"
SLOT = "stack: [{ id: 0, size: 64, alignment: 4 }]"


class Fault(NamedTuple):
    pass_name: str
    condition: str
    body: str
    mcpu: str = "gfx900"
    header: str = ""

    @property
    def text(self):
        body = indented(self.body.replace("bb.0:", f"bb.0:\n{LIVE_INS}", 1))
        return mir_file(body, header=f"tracksRegLiveness: true\n{self.header}")


# Each leaves %n, a scalar that differs from one turn to the next.
LOOPS = {
    "a divergent loop": f"""
        %none:sreg_64 = S_MOV_B64 0
        %zero:sreg_32 = S_MOV_B32 0
        bb.1:
        %left:sreg_64 = PHI %none, %bb.0, %gone, %bb.1
        %count:sreg_32 = PHI %zero, %bb.0, %n, %bb.1
        %n:sreg_32 = S_ADD_I32 %count, 4, implicit-def dead $scc
        {{}}
        %done:sreg_64 = V_CMP_GE_U32_e64 %n, %x, {EXEC}
        %gone:sreg_64 = SI_IF_BREAK %done, %left, implicit-def dead $scc
        SI_LOOP %gone, %bb.1, {SETS_EXEC}
        bb.2:
        SI_END_CF %gone, {SETS_EXEC}""",
    "a waterfall loop": f"""
        %saved:sreg_64 = S_MOV_B64 $exec
        bb.1:
        %n:sreg_32_xm0 = V_READFIRSTLANE_B32 %x, {EXEC}
        %same:sreg_64 = V_CMP_EQ_U32_e64 %n, %x, {EXEC}
        %waiting:sreg_64 = S_AND_SAVEEXEC_B64 %same, {SETS_EXEC}
        bb.2:
        {{}}
        $exec = S_XOR_B64_term $exec, %waiting, implicit-def $scc
        SI_WATERFALL_LOOP %bb.1, {EXEC}
        bb.3:
        $exec = S_MOV_B64 %saved""",
}


def around(loop, inside, after):
    return f"""bb.0:
        %in:vgpr_32 = COPY $vgpr0
        %x:vgpr_32 = V_AND_B32_e32 28, %in, {EXEC}
        {loop.format(inside)}
        {after}
        SI_RETURN implicit %r"""


COPY = "%v:vgpr_32 = COPY %n"
PAIR = "REG_SEQUENCE %n, %subreg.sub0, %n, %subreg.sub1"
# What is made in the loop, what reads it afterwards, the pass and the processor.
PAST_THE_EXIT = {
    "a source": (COPY, f"%r:vgpr_32 = V_ADD_U32_e64 %v, %x, 0, {EXEC}", FOLD, "gfx900"),
    "a commuted source": (COPY, f"%r:vgpr_32 = V_SUB_U32_e32 %x, %v, {EXEC}", FOLD, "gfx900"),
    "a copy": (COPY, "%r:vgpr_32 = COPY %v", FOLD, "gfx900"),
    "a copy of a copy": (
        f"{COPY}\n%w:vgpr_32 = COPY %v",
        f"%r:vgpr_32 = V_NOT_B32_e32 %w, {EXEC}",
        FOLD,
        "gfx900",
    ),
    "a tuple for AGPRs": (f"%t:vreg_64 = {PAIR}", "%r:areg_64 = COPY %t", FOLD, "gfx908"),
    "a tuple for VGPRs": (f"%t:sreg_64 = {PAIR}", "%r:vreg_64 = COPY %t", FIX, "gfx900"),
}


def entering(combine="S_AND_B64", condition="$vcc"):
    return f"""bb.0:
        $sgpr0_sgpr1 = COPY $exec
        $sgpr2_sgpr3 = {combine} $sgpr0_sgpr1, {condition}, implicit-def $scc
        $exec = COPY $sgpr2_sgpr3
        SI_RETURN"""


def buffer_of(size):
    parts = "%base, %subreg.sub0_sub1, %size, %subreg.sub2, %format, %subreg.sub3"
    return f"""bb.0:
        %base:vreg_64 = COPY $vgpr0_vgpr1
        %size:sreg_32 = S_MOV_B32 {size}
        %format:sreg_32 = S_MOV_B32 61440
        %descriptor:sgpr_128 = REG_SEQUENCE {parts}
        %r:vgpr_32 = BUFFER_LOAD_DWORD_OFFSET %descriptor, 0, 8, 0, 0, {EXEC}
        SI_RETURN implicit %r"""


FAULTS = {
    f"{what} after {kind}": Fault(name, "same-turn", around(loop, inside, after), mcpu)
    for kind, loop in LOOPS.items()
    for what, (inside, after, name, mcpu) in PAST_THE_EXIT.items()
} | {
    "a stack address after a loop": Fault(
        FOLD,
        "same-turn",
        around(
            LOOPS["a divergent loop"],
            "%a:sreg_32 = S_ADD_I32 %n, %stack.0, implicit-def dead $scc",
            "%r:vgpr_32 = COPY %a",
        ),
        header=SLOT,
    ),
    "a stack address under a narrow exec": Fault(
        FOLD,
        "exec-unchanged",
        f"""bb.0:
        %saved:sreg_64 = S_AND_SAVEEXEC_B64 1, {SETS_EXEC}
        %a:sreg_32 = S_ADD_I32 8, %stack.0, implicit-def dead $scc
        $exec = S_MOV_B64 %saved
        %r:vgpr_32 = COPY %a
        SI_RETURN implicit %r""",
        header=SLOT,
    ),
    "a clamp of a copy whose source has another user": Fault(
        FOLD,
        "single-user",
        f"""bb.0:
        %sum:vgpr_32 = nofpexcept V_ADD_F32_e64 0, $vgpr0, 0, $vgpr1, 0, 0, {FLOAT}
        %copy:vgpr_32 = COPY %sum, {EXEC}
        bb.1:
        %r:vgpr_32 = nofpexcept V_MAX_F32_e64 0, %copy, 0, %copy, 1, 0, {FLOAT}
        SI_RETURN implicit %r, implicit %sum""",
    ),
    "ANDN2": Fault(MASKING, "same-operand-inverted", entering("S_ANDN2_B64")),
    "ORN2": Fault(MASKING, "same-operand-inverted", entering("S_ORN2_B64")),
    "the saved exec twice": Fault(MASKING, "copy-unread", entering(condition="$sgpr0_sgpr1")),
    "SCC after a saveexec": Fault(
        MASKING,
        "scc-unused",
        f"""bb.0:
        $vcc_lo = V_CMP_GT_I32_e64 0, $vgpr0, {EXEC}
        $sgpr0 = S_AND_SAVEEXEC_B32 $vcc_lo, {SETS_EXEC}
        $sgpr1 = S_CSELECT_B32 1, 2, implicit $scc
        SI_RETURN implicit $sgpr1""",
        "gfx1030",
    ),
    "a range check": Fault(FIX, "descriptor-unneeded", buffer_of(4), "gfx700"),
    "an else whose mask is made in its own block": Fault(
        "si-lower-control-flow",
        "mask-ready",
        f"""bb.0:
        %0:sreg_64 = S_NOT_B64 $exec, implicit-def $scc
        %1:sreg_64 = SI_ELSE %0, %bb.2, {SETS_EXEC}
        bb.1:
        bb.2:
        SI_RETURN implicit %1""",
    ),
    "a PHI's copy under a narrow exec": Fault(
        "phi-node-elimination",
        "exec-unchanged",
        f"""bb.0:
        %x:vgpr_32 = COPY $vgpr0
        bb.1:
        %r:vgpr_32 = PHI %x, %bb.0
        %one:sreg_64 = S_MOV_B64 1
        %saved:sreg_64 = S_AND_SAVEEXEC_B64 %one, {SETS_EXEC}
        S_NOP 0, implicit %r
        $exec = S_MOV_B64 %saved
        SI_RETURN implicit %r""",
    ),
    "a spilled SGPR that goes round a loop": Fault(
        "si-lower-sgpr-spills",
        "nothing-carried",
        """bb.0:
        $sgpr5 = S_MOV_B32 0
        bb.1:
        liveins: $sgpr4, $sgpr5
        $sgpr6 = SI_SPILL_S32_RESTORE %stack.0, implicit $exec, implicit $sgpr32
        SI_SPILL_S32_SAVE $sgpr4, %stack.0, implicit $exec, implicit $sgpr32
        $sgpr5 = S_XOR_B32 $sgpr5, 1, implicit-def $scc
        S_CBRANCH_SCC1 %bb.1, implicit $scc
        bb.2:
        liveins: $sgpr6
        SI_RETURN implicit $sgpr6""",
        header="stack: [{ id: 0, size: 4, alignment: 4, type: spill-slot, stack-id: sgpr-spill }]\n"
        "machineFunctionInfo: { hasSpilledSGPRs: true, stackPtrOffsetReg: '$sgpr32' }",
    ),
    "an AGPR written under a narrow exec": Fault(
        "postrapseudos",
        "exec-unchanged",
        f"""bb.0:
        $agpr0 = V_ACCVGPR_WRITE_B32_e64 7, {EXEC}
        $sgpr0_sgpr1 = S_AND_SAVEEXEC_B64 1, {SETS_EXEC}
        $agpr0 = V_ACCVGPR_WRITE_B32_e64 $vgpr0, {EXEC}
        $exec = S_MOV_B64 $sgpr0_sgpr1
        $agpr1 = COPY $agpr0, {EXEC}
        SI_RETURN implicit $agpr1""",
        "gfx908",
    ),
}


def conditions_tried(pass_name):
    return {fault.condition for fault in FAULTS.values() if fault.pass_name == pass_name}
