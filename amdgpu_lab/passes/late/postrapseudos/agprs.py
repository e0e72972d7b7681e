"""gfx908 can write an AGPR only from a VGPR or a constant, so other copies take two steps."""

from __future__ import annotations

from .... import target
from ....analysis.budget import budget, callee_saved_units, reserved_units, work_group_sizes
from ....analysis.live_units import LiveUnits, units_read
from ....mir import Function, Instruction, Operand, Reg, build
from ....target import PhysReg
from ....target.occupancy import Resources
from ...common.effects import changes_exec
from ...common.frames import special_register
from ...common.usage import first_free
from ...framework.context import Context
from ...framework.decisions import where

_WRITE = "V_ACCVGPR_WRITE_B32_e64"
_CARRIERS = 3  # Taking turns among three VGPRs hides the delay between the two steps.


def move_through_vgpr(
    copy: Instruction, to: PhysReg, source: PhysReg, context: Context, *, kill: bool
) -> list[Instruction]:
    overlap = copy.writes(copy.reg(1).register)
    if not overlap and (origin := _still_in_its_origin(copy, source, context)):
        return [build(_WRITE, to, origin)]
    carrier = _carrier(copy, to.index % _CARRIERS, context)
    first = "V_ACCVGPR_READ_B32_e64" if source.file == "agpr" else "V_MOV_B32_e32"
    return [
        build(first, carrier, Reg(source, is_kill=kill)),
        build(_WRITE, to, Reg(carrier, is_kill=True)),
    ]


def _still_in_its_origin(copy: Instruction, source: PhysReg, context: Context) -> Operand | None:
    """The VGPR or constant that `source` was written from, if that can be used again."""
    between: list[Instruction] = []
    for earlier in copy.preceding():
        between.append(earlier)
        if earlier.writes(source):
            if earlier.name != _WRITE or earlier.reg(0).register is not source:
                return None
            if switch := next(filter(changes_exec, between), None):
                reason = f"Exec is written {where(switch)}, so other lanes of {source} are copied."
                if context.blocks_unlike_llc(
                    "reuse_origin", "exec-unchanged", reason, copy, switch
                ):
                    return None
            if isinstance(origin := earlier[1], Reg):
                if any(each.writes(origin.register) for each in between):
                    return None
                _keep_alive(origin, between)
            return origin
    return None


def _keep_alive(origin: Reg, instructions: list[Instruction]) -> None:
    for instruction in instructions:
        for operand in instruction.uses:
            if operand.physical and origin.physical and operand.physical.overlaps(origin.physical):
                operand.is_kill = False


def _carrier(copy: Instruction, turn: int, context: Context) -> PhysReg:
    function = copy.function
    carrier = special_register(function, "vgprForAGPRCopy")
    if not carrier.size:
        carrier = target.register(f"vgpr{budget(function).vgprs - 1}")
    live = LiveUnits.after(copy).units
    taken = reserved_units(function) | live | units_read(copy)
    if function.frame.info.get("isCalleeSavedInfoValid"):
        taken |= callee_saved_units(function)
    for _ in range(turn):
        spare = first_free(target.reg_class("vgpr_32"), taken)
        if spare and spare.index < _vgprs_that_cost_no_wave(function):
            carrier = spare
            taken |= carrier.units
    if carrier.units & live:
        reason = f"{carrier} is kept for copies to AGPRs, but it holds a value that is read later."
        if context.blocks_unlike_llc("expand_copy", "carrier-free", reason, copy, is_demanded=True):
            raise context.refusal(copy, reason.rstrip("."), "name a free VGPR as vgprForAGPRCopy")
    return carrier


def _vgprs_that_cost_no_wave(function: Function) -> int:
    """As in LLVM, this goes by the size of work-group with which the fewest waves fit."""
    resources, lds = Resources(function.subtarget), function.info.get("ldsSize", 0)
    least, most = work_group_sizes(function)
    sizes = *range(least, most, function.subtarget.wave_size), most
    return resources.max_vgprs(min(resources.waves_by_groups(lds, (n, n)) for n in sizes))
