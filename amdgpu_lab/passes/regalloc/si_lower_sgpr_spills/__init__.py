"""si-lower-sgpr-spills: keep spilled SGPRs in the lanes of a VGPR.

LLVM reaches scratch memory only with vector instructions. But an SGPR is one value for the
whole wave, and a VGPR has room for one in each lane, so a VGPR can stand in for 64 stack slots.

    SI_SPILL_S64_SAVE $sgpr4_sgpr5, %stack.0       %9 = SI_SPILL_S32_TO_VGPR $sgpr4, 0, %9
                                              =>   %9 = SI_SPILL_S32_TO_VGPR $sgpr5, 1, %9
    $sgpr6 = SI_SPILL_S32_RESTORE %stack.1         $sgpr6 = SI_RESTORE_S32_FROM_VGPR %9, 2

These become `v_writelane_b32` and `v_readlane_b32`, which ignore exec. The new VGPR is a
*whole-wave* register: its lanes matter even where exec is off, so it gets a round of allocation to
itself, and all lanes are turned on whenever it is copied or spilled in turn.

Legality: every lane that a slot is given belongs to that slot alone, and the VGPR is defined at a
point that dominates all of its uses. The pass also saves the callee-saved SGPRs that a function
overwrites, in the same way.

In LLVM: SILowerSGPRSpills.cpp, SILowerSGPRSpills::run.
"""

from __future__ import annotations

from .... import target
from ....analysis.budget import budget, reserved_units
from ....errors import PassError
from ....mir import Function, Stage
from ....target import first_units, units_of
from ...common.analyses import FIXED_LANES, NON_WWM_UNITS, SPILL_COUNTS
from ...common.frames import special_register
from ...common.usage import first_unused, named_units
from ...framework.context import Context
from .callee_saved import save_callee_saved_sgprs
from .lanes import LaneSpiller

STAGES = Stage.SSA, Stage.ALLOCATED
LEAVES = (FIXED_LANES, NON_WWM_UNITS, SPILL_COUNTS)
CONDITIONS = {
    "nothing-carried": "The IMPLICIT_DEF of a VGPR can stand in a loop only if none of its lanes "
    "carries a value from one turn to the next.",
}
_MOST_WHOLE_WAVE_VGPRS = 10


def run(function: Function, context: Context) -> None:
    function.properties |= {"isSSA": False, "noVRegs": False}
    callers_slots = save_callee_saved_sgprs(function, context)
    if not function.frame.slots and not function.frame.fixed_slots:
        return
    spiller = LaneSpiller(function, context, callers_slots)
    if function.info.get("hasSpilledSGPRs"):
        spiller.lower_all()
    if spiller.vgprs:
        set_vgprs_aside(function, context, min(len(spiller.vgprs), _MOST_WHOLE_WAVE_VGPRS))
        lower_exec_copy_register(function)
    else:
        function.info["sgprForEXECCopy"] = ""


def set_vgprs_aside(function: Function, context: Context, count: int) -> None:
    """Give the next round of allocation the highest free VGPRs, and only those."""
    taken = reserved_units(function) | named_units(function)
    vgprs = target.reg_class("vgpr_32").members[: budget(function).vgprs]
    chosen = [register for register in reversed(vgprs) if not register.units & taken][:count]
    if len(chosen) < count:
        cause = f"{function.name} has too few free VGPRs to hold its spilled SGPRs"
        raise PassError(cause, hint="raise its VGPR budget (amdgpu-num-vgpr, amdgpu-waves-per-eu)")
    context[NON_WWM_UNITS] = first_units("vgpr", 256) & ~units_of(chosen)
    names = ", ".join(map(str, chosen))
    context.applied("set_vgprs_aside", f"The spilled SGPRs may use {names}, and no other VGPR.")


def lower_exec_copy_register(function: Function) -> None:
    """The SGPRs kept for saving exec were the highest. Now lower ones are known to be free."""
    kept = special_register(function, "sgprForEXECCopy")
    free = first_unused(function, function.subtarget.lane_mask_class.members)
    if free and free.start < kept.start:
        function.info["sgprForEXECCopy"] = str(free)
