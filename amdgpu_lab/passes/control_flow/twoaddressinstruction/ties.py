"""The two ways to satisfy a tie: remove it, or copy the source into the result."""

from __future__ import annotations

from ....mir import Instruction, Reg, build
from ...framework.context import Context
from .forms import to_three_address
from .homes import Homes, copied_operand


def open_ties(instruction: Instruction) -> list[tuple[Reg, Reg]]:
    """The (result, source) pairs that must share a register and do not yet."""
    pairs = [(instruction.reg(result), instruction.reg(use)) for result, use in instruction.ties()]
    return [(result, source) for result, source in pairs if result.register is not source.register]


def untie(result: Reg, source: Reg, homes: Homes, context: Context) -> bool:
    """Switch to a form with no tie if a copy would survive coalescing. True if that was done."""
    rule, (*_, instruction), head = "untie", result.instruction.bundle(), result.instruction
    if source.is_undef or len(head.bundle()) > 2:
        return False
    if not instruction.opcode.is_convertible_to_three_address:
        return False
    start, end = homes.origin(source.register), homes.destination(result.register)
    if not _dies_here(source):
        what = f"The value that {source} is a copy of" if source.is_kill else source
        motive = f"{what} is not known to die here"
    elif start and end and not start.overlaps(end):
        motive = f"{source} arrives in {start} and {result} must leave in {end}"
    else:
        reason = f"{source} dies here, so {result} can take over its register at no cost."
        context.declined(rule, reason, instruction)
        return False
    if not (untied := to_three_address(instruction)):
        reason = f"{motive}, but these operands fit no form of {instruction.name} without a tie."
        context.declined(rule, reason, instruction)
        return False
    if head is not instruction:
        source.tied_to = None
    context.applied(
        rule, f"{motive}, so a tie would cost a copy. {untied.name} has none.", head, untied
    )
    return True


def _dies_here(operand: Reg) -> bool:
    """Whether this is the value's last use, looking through copies that coalescing will remove."""
    while register := operand.virtual:
        uses = operand.instruction.uses
        if not any(use.is_kill and use.register is register for use in uses):
            return False
        copied = register.definition and copied_operand(register.definition)
        if not copied:
            break
        operand = copied
    return True


def copy_tied_source(result: Reg, source: Reg, context: Context) -> None:
    rule, instruction, old = "copy-tied-source", result.instruction, source.copy()
    if result.virtual and old.virtual and old.reg_class and not old.subreg:
        result.virtual.constrain(old.reg_class)
    if source.is_undef and not result.subreg:
        source.register, source.subreg = result.register, None
        context.applied(rule, f"{old} is undefined, so {result} can stand in for it.", instruction)
        return
    reason = f"The instruction overwrites its tied source, and {old} may be needed afterwards."
    if not context.blocks("overwrite-in-place", "source-survives", reason, instruction):
        if result.virtual and not old.subreg:
            result.virtual.replace_with(old.register)
            context.applied("overwrite-in-place", f"The result now lives in {old}.", instruction)
            return

    copy = build("COPY", result.register, Reg(old.register, old.subreg), like=instruction)
    instruction.insert_before(copy)
    # Other sources can read the copy too, unless the result is written before they are read.
    others = [use for member in instruction.bundle() for use in member.uses if not _is_tied(use)]
    tied_inside = [use for member in instruction.bundle()[1:] for use in member.uses]
    for use in [source, *tied_inside, *([] if result.is_early_clobber else others)]:
        if use.names_same(old):
            use.register, use.subreg = result.register, None
            use.is_kill &= use.instruction is not instruction
    context.applied(rule, f"{result} starts as a copy of {old}, and is then updated.", instruction)


def _is_tied(use: Reg) -> bool:
    return use.instruction.tied_def(use.position) is not None
