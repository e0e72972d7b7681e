"""`if`, `else`, and the place where the lanes meet again."""

from __future__ import annotations

from ....mir import Block, Function, Instruction, Operand, Reg, Register, build
from ...common.splitting import split_below
from ...framework.context import Context
from ...framework.decisions import where


class Lowered:
    """What the rules know of the function, and what they have made so far."""

    def __init__(self, function: Function) -> None:
        self.kills = {each.block: each for each in function.instructions() if _is_kill(each)}
        self.whole_masks: set[Register] = set()  # Each holds all of exec as an `if` found it.
        self.restores: dict[Instruction, None] = {}


def lower_if(pseudo: Instruction, lowered: Lowered, context: Context) -> None:
    """Switch off the lanes that fail the condition, and note which lanes must come back."""
    function, subtarget = pseudo.function, pseudo.function.subtarget
    exec, saved, condition = subtarget.exec, pseudo.reg(0).register, pseudo[1]
    saves_all = _may_save_all_of_exec(pseudo, lowered, context)
    entering = saved if saves_all else function.new_register(subtarget.bool_class)
    passing = function.new_register(subtarget.bool_class)
    lowered.whole_masks.add(entering)

    # The claim to write exec keeps the scheduler from putting vector code inside the sequence.
    barrier = Reg(exec, is_def=True, is_implicit=True)
    pseudo.insert_before(build("COPY", entering, exec, barrier, like=pseudo))
    emit(pseudo, "S_AND", passing, entering, condition).defs[-1].is_dead = True
    if not saves_all:
        emit(pseudo, "S_XOR", saved, passing, entering).defs[-1].is_dead = pseudo.defs[-1].is_dead
    emit(pseudo, "S_MOV", exec, Reg(passing, is_kill=True), is_terminator=True)
    replace_by_branch(pseudo, "S_CBRANCH_EXECZ")
    kept = "all that were on, which saves an S_XOR" if saves_all else "the others"
    context.applied(
        "lower-if", f"Exec keeps the lanes set in {condition}; {saved} notes {kept}.", pseudo
    )


def _may_save_all_of_exec(pseudo: Instruction, lowered: Lowered, context: Context) -> bool:
    """Whether to save every entering lane, rather than work out which ones fail the test.

    The end of the `if` ORs the saved mask into exec, so lanes that are on anyway do no harm there.
    """
    rule, saved = "save-all-of-exec", pseudo.reg(0).virtual
    users = saved.users if saved else []
    if [user.name for user in users] != ["SI_END_CF"]:
        readers = " and ".join(f"the {user.name} {where(user)}" for user in users) or "nothing"
        reason = f"Only one SI_END_CF may read {pseudo[0]}, and it is read by {readers}."
        return not context.blocks(rule, "only-restored", reason, pseudo)
    if kill := _kill_between(pseudo.block, users[0].block, lowered):
        reason = f"The {kill.name} {where(kill)} ends lanes for good, and they would come back."
        return not context.blocks(rule, "no-kill", reason, pseudo, kill)
    return True


def _is_kill(instruction: Instruction) -> bool:
    if instruction.name == "SI_DEMOTE_I1":
        return instruction.function.signature.convention == "amdgpu_ps"
    return instruction.name.startswith("SI_KILL") and instruction.is_terminator


def _kill_between(start: Block, end: Block, lowered: Lowered) -> Instruction | None:
    seen, pending = {end}, list(start.successors) if lowered.kills else []
    while pending:
        if (block := pending.pop()) not in seen:
            if block in lowered.kills:
                return lowered.kills[block]
            seen.add(block)
            pending += block.successors
    return None


def lower_else(pseudo: Instruction, lowered: Lowered, context: Context) -> None:
    """Swap the lanes that ran the `then` side for those that waited."""
    block, subtarget = pseudo.block, pseudo.function.subtarget
    exec, finished, waiting = subtarget.exec, pseudo.reg(0).register, pseudo[1]
    # Both groups are on from the top of the block, so that its copies serve every lane.
    ran = pseudo.function.new_register(subtarget.bool_class)
    top = block.first
    if maker := _last_write(waiting, pseudo):
        late = f"{waiting} is not ready at the top of {block}: it is written {where(maker)}."
        if context.blocks_unlike_llc("widen-at-top", "mask-ready", late, pseudo, is_demanded=True):
            top = maker.next
    block.insert(emit(pseudo, "S_OR_SAVEEXEC", ran, waiting), top)
    emit(pseudo, "S_AND", finished, exec, ran)
    emit(pseudo, "S_XOR", exec, exec, finished, is_terminator=True)
    replace_by_branch(pseudo, "S_CBRANCH_EXECZ")
    reason = f"The lanes in {waiting} come on, and those that ran so far wait in {finished}."
    context.applied("lower-else", reason, pseudo)


def lower_end_cf(pseudo: Instruction, lowered: Lowered, context: Context) -> None:
    """Switch the waiting lanes back on, before anything else in the block if that can be done."""
    block, exec, saved = pseudo.block, pseudo.function.subtarget.exec, pseudo.reg(0)
    reason = f"The lanes in {saved} come back on."
    maker = _last_write(saved, pseudo)
    too_late = (
        f"{saved} is not ready at the top of {block}: it is written {where(maker or pseudo)}."
    )
    if maker and context.blocks("restore-at-top", "mask-ready", too_late, pseudo, maker):
        restore = emit(pseudo, "S_OR", exec, exec, saved, is_terminator=True)
        if pseudo.next:
            split_below(pseudo)
        reason += " The block ends here, so that no spill code can slip in above the restore."
    else:
        restore = block.insert(emit(pseudo, "S_OR", exec, exec, saved), block.first)
    pseudo.remove()
    lowered.restores[restore] = None
    context.applied("lower-end-cf", reason, pseudo)


def _last_write(mask: Operand, pseudo: Instruction) -> Instruction | None:
    """The instruction above `pseudo`, in its own block, that makes the mask."""
    above = pseudo.preceding()
    return next((i for i in above if isinstance(mask, Reg) and i.writes(mask.register)), None)


def emit(
    pseudo: Instruction, stem: str, *operands: Operand | Register, is_terminator: bool = False
) -> Instruction:
    """Put an operation on lane masks before `pseudo`.

    Spill code goes above a block's terminators. The last write to exec poses as one, so that the
    lanes that own the spilled values are still on when it runs.
    """
    opcode = pseudo.function.subtarget.mask_opcode(stem, "_term" if is_terminator else "")
    return pseudo.insert_before(build(opcode, *operands, like=pseudo))


def replace_by_branch(pseudo: Instruction, opcode: str) -> None:
    """Branch to the pseudo's target, after any copies that pose as terminators below it."""
    jump = next((each for each in pseudo.following() if each.name == "S_BRANCH"), None)
    pseudo.block.insert(build(opcode, pseudo.targets[0], like=pseudo), jump)
    pseudo.remove()
