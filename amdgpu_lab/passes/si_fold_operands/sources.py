"""Puts a constant, an address or a register in a source operand of a hardware instruction.

If the operand cannot take it, the instruction may have another form that can: one whose sources
are swapped, or a relative with more room.
"""

from __future__ import annotations

from ...mir import Imm, Reg, class_of
from ...target import subreg
from ..common.commuting import commutable_positions, commute
from ..common.legality import Obstacle, is_inline, obstacles, register_kind, slot
from .folding import EXEC, Fold, Folding
from .packed import fold_packed_constant, takes_op_sel
from .relatives import CARRY_ADDS, shrink_carry_add, switch_to_relative, untie_matrix_accumulator
from .values import is_same


def fold_into_source(fold: Fold, folding: Folding) -> bool:
    """Make the fold if it is legal. Returns whether the encoding had room for the value."""
    if takes_op_sel(fold, folding) and fold_packed_constant(fold, folding):
        return True
    obstacle = _obstacle(fold, folding)
    if obstacle is None:
        _replace(fold, folding)
        return True
    if not takes_op_sel(fold, folding):
        if switch_to_relative(fold, folding, lambda: _make_room(fold, folding)):
            if not fold.is_stale:
                _replace(fold, folding)
            return True
        if _swap_sources(fold, folding):
            _replace(fold, folding)
            return True
        if fold.user.name in CARRY_ADDS and shrink_carry_add(fold, folding):
            return True
    folding.blocks(_rule(fold), obstacle.condition, fold, obstacle.reason)
    return False


def _rule(fold: Fold) -> str:
    return "fold-copy" if fold.is_register else "fold-constant"


def _obstacle(fold: Fold, folding: Folding) -> Obstacle | None:
    found = obstacles(fold.user, fold.use.position, fold.value)
    return next((each for each in found if each.condition not in folding.log.ignored), None)


def _make_room(fold: Fold, folding: Folding) -> bool:
    return _obstacle(fold, folding) is None or _swap_sources(fold, folding)


def _swap_sources(fold: Fold, folding: Folding) -> bool:
    """Commute the user, if the value is legal in the other source."""
    user, pair = fold.user, commutable_positions(fold.user)
    if not pair or fold.use.position not in pair or is_same(user[pair[0]], user[pair[1]]):
        return False
    if not all(isinstance(user[position], Reg) for position in pair):
        return False
    obstacle, old = _obstacle(fold, folding), user.opcode
    with folding.trial(user):
        if not commute(user):
            return False
        if _obstacle(fold, folding):
            commute(user)
            return False
    renamed = "" if user.opcode is old else f" and it becomes {user.name}"
    objection = obstacle.reason if obstacle else ""
    reason = f"{fold.fact}, but {objection}. So the sources swap places{renamed}."
    folding.log.applied("commute", reason, user, fold.move)
    return True


def _replace(fold: Fold, folding: Folding) -> None:
    if isinstance(fold.value, Reg):
        _replace_with_register(fold, fold.value, folding)
        return
    user, position, fact = fold.user, fold.use.position, fold.fact
    if user.tied_def(position) is not None and not untie_matrix_accumulator(user):
        folding.decline(_rule(fold), fold, f"{slot(user.opcode, position)} is also the result")
        return
    user[position] = fold.value
    info, cost = user.opcode.operands[position], ""
    if isinstance(fold.value, Imm) and info.is_source:
        is_free = is_inline(fold.value, info, folding.subtarget)
        cost = " as an inline constant" if is_free else " as a literal"
    reason = f"{fact}, which {slot(user.opcode, position)} can hold{cost}."
    folding.log.applied(_rule(fold), reason, user, fold.move)


def _replace_with_register(fold: Fold, source: Reg, folding: Folding) -> None:
    user, use = fold.user, fold.use
    if source.virtual and fold.move.reads(EXEC) and folding.exec_blocks(_rule(fold), fold):
        return
    reason = f"{fold.fact}, which {slot(user.opcode, use.position)} can read directly."
    required, whole = user.required_class(use.position), class_of(source.register)
    if required and whole and source.subreg:
        required = whole.subclass_whose_part_is(source.subreg, required)
    if required and source.virtual:
        source.virtual.constrain(required)
    assert not use.subreg or (use.subreg is subreg("lo16") and register_kind(source) == "sgpr")
    use.register, use.subreg, use.is_undef = source.register, source.subreg, source.is_undef
    folding.extend_life(source.register, use)
    folding.log.applied(_rule(fold), reason, user, fold.move)
