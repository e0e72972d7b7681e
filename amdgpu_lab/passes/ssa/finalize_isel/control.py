"""Calls, and the pseudos that end a block or the wave."""

from __future__ import annotations

from .... import target
from ....mir import Block, Instruction
from ...common.builder import Builder
from ...common.flags import implicit_def, implicit_use
from ...common.frames import special_register
from ...common.splitting import split_below
from ...framework.context import Context

_TRAP_ABORT = 2
_MESSAGE_INTERRUPT, _MESSAGE_GET_DOORBELL = 1, 128
_DOORBELL_MASK, _QUEUE_WAVE_ABORT = 0x3FF, 0x400
_HALT_FATALLY = 5


def mark_call_frame(marker: Instruction, context: Context) -> None:
    pointer = special_register(context.function, "stackPtrOffsetReg")
    marker.add(implicit_def(pointer), implicit_use(pointer))
    context.function.frame.info["adjustsStack"] = True
    reason = f"{marker.name} may move the stack pointer, so it is marked as reading and writing it."
    context.applied("call-frame", reason, marker)


def expand_call(pseudo: Instruction, context: Context) -> None:
    link = target.register("sgpr30_sgpr31")
    call = Builder.before(pseudo).emit("SI_CALL", link, *pseudo.operands)
    call.memory = pseudo.memory
    pseudo.remove()
    context.applied("call", f"The call leaves its return address in {link}.", pseudo)


def pass_saved_exec(leave: Instruction, context: Context) -> None:
    """A whole-wave function runs with all lanes on, and restores the caller's exec as it leaves."""
    setup = next((i for i in context.function.entry if i.name == "SI_WHOLE_WAVE_FUNC_SETUP"), None)
    if not setup or not (saved := setup.reg(0).virtual):
        raise context.refusal(leave, "the entry block has no SI_WHOLE_WAVE_FUNC_SETUP")
    saved.clear_kills()
    leave.reg(0).register = saved
    context.applied("whole-wave-return", f"The caller's exec is in {saved}.", leave)


def expand_undefined_branch(pseudo: Instruction, context: Context) -> None:
    Builder.before(pseudo).emit("S_CBRANCH_SCC1", pseudo[0]).uses[0].is_undef = True
    pseudo.remove()
    reason = "The condition is undefined, so the branch may test whatever SCC holds."
    context.applied("undefined-branch", reason, pseudo)


def end_block_at_kill(kill: Instruction, context: Context) -> None:
    if kill.next:
        split_below(kill)
    kill.opcode = target.opcode(kill.name.replace("PSEUDO", "TERMINATOR"))
    context.applied("kill", "Killing lanes changes exec, so it must end its block.", kill)


def expand_trap(pseudo: Instruction, context: Context) -> None:
    """Stop the wave, but only if a lane really gets here: the code may run with exec at 0."""
    block, function = pseudo.block, context.function
    halt = function.new_block() if pseudo.name == "SIMULATED_TRAP" else None
    trap = block
    if pseudo.next or block.successors:
        if pseudo.next:
            split_below(pseudo, list_live_ins=False)
        trap = function.new_block(after=function.blocks[-2] if halt else None)
        Builder.before(pseudo).emit("S_CBRANCH_EXECNZ", trap)
        block.add_successor(trap)
    if halt:
        _abort_by_message(Builder(trap, None, pseudo), halt)
        reason = "On gfx11 an S_TRAP may do nothing, so a message aborts the wave."
    else:
        Builder(trap, None, pseudo).emit("S_ENDPGM", 0)
        reason = "With no trap handler, a trap just ends the wave."
    pseudo.remove()
    context.applied("trap", reason, pseudo)


def _abort_by_message(builder: Builder, halt: Block) -> None:
    m0, saved_m0 = target.register("m0"), target.register("ttmp2")
    builder.emit("S_TRAP", _TRAP_ABORT)
    doorbell = builder.value("sreg_32", "S_SENDMSG_RTN_B32", _MESSAGE_GET_DOORBELL)
    builder.emit("S_MOV_B32", saved_m0, m0)
    queue = builder.value("sreg_32", "S_AND_B32", doorbell, _DOORBELL_MASK)
    builder.emit("S_MOV_B32", m0, builder.value("sreg_32", "S_OR_B32", queue, _QUEUE_WAVE_ABORT))
    builder.emit("S_SENDMSG", _MESSAGE_INTERRUPT)
    builder.emit("S_MOV_B32", m0, saved_m0)
    builder.emit("S_BRANCH", halt)
    builder.block.add_successor(halt)
    forever = Builder(halt, None, builder.like)
    forever.emit("S_SETHALT", _HALT_FATALLY)
    forever.emit("S_BRANCH", halt)
    halt.add_successor(halt)


RULES = {
    **dict.fromkeys(["ADJCALLSTACKUP", "ADJCALLSTACKDOWN"], mark_call_frame),
    **dict.fromkeys(["SI_WHOLE_WAVE_FUNC_RETURN", "SI_TCRETURN_GFX_WholeWave"], pass_saved_exec),
    **dict.fromkeys(["SI_KILL_I1_PSEUDO", "SI_KILL_F32_COND_IMM_PSEUDO"], end_block_at_kill),
    **dict.fromkeys(["ENDPGM_TRAP", "SIMULATED_TRAP"], expand_trap),
    "SI_CALL_ISEL": expand_call,
    "SI_BR_UNDEF": expand_undefined_branch,
}
