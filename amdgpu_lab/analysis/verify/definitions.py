"""The rules for registers: each is written before it is read, and in SSA form only once.

As in llc, reads are checked only under `tracksRegLiveness: true`. A pasted body has no header to
say that in, so its virtual registers are always checked.
"""

from __future__ import annotations

from collections.abc import Iterator

from ...errors import VerifyError
from ...mir import Block, Function, Instruction, Reg, Register, VirtReg
from ...target import PhysReg, units_of
from ..budget import callee_saved_units, reserved_units
from ..live_units import units_clobbered
from ..liveness import Liveness
from .report import problem


def check(function: Function) -> Iterator[VerifyError]:
    if function.properties.get("isSSA"):
        yield from _defined_once(function)
    form = function.properties.get("form")
    if function.blocks and (function.tracks_liveness or form == "pasted"):
        yield from _virtual_reads(function, checks_entry=form == "pasted")
    # Neither a dump nor assembly says which registers are reserved.
    if function.tracks_liveness and form != "dump" and function.language != "asm":
        reserved = reserved_units(function)
        given = callee_saved_units(function) if _saves_are_placed(function) else 0
        for block in function.blocks:
            yield from _killed_virtual_reads(block)
            yield from _physical_reads(block, reserved, given)


def _line(instruction: Instruction) -> str:
    return f"on line {instruction.line}" if instruction.line else f"in {instruction.block}"


def _defined_once(function: Function) -> Iterator[VerifyError]:
    for register in function.virtual_registers:
        if len(defs := register.defs) > 1:
            cause = (
                f"{register} is already defined {_line(defs[0].instruction)}, and this is SSA form"
            )
            hint = "write a new register; where two paths meet, join their values with a PHI"
            yield problem(defs[1].instruction, cause, hint, at=defs[1])
        elif defs and defs[0].subreg:
            cause = f"in SSA form {register} must be defined whole, not part by part"
            yield problem(defs[0].instruction, cause, "build it with REG_SEQUENCE", at=defs[0])


def _virtual_reads(function: Function, *, checks_entry: bool) -> Iterator[VerifyError]:
    """A register that is live on entry is read on some path that has not written it."""
    liveness = Liveness(function)
    for register in sorted(liveness.live_in[function.entry], key=lambda each: each.index):
        # llc lets pass a read that comes before the definition, when it is in the entry block.
        use = _unwritten_use(register, liveness, function.entry)
        if register.defs and use.instruction.block is function.entry and not checks_entry:
            continue
        if register.defs:
            cause = f"{register} may be read here before it is defined"
            where = _line(register.defs[0].instruction)
            hint = f"its definition {where} must come first on every path; join paths with a PHI"
        else:
            cause = f"{register} is read, but nothing defines it"
            hint = f"define it first, or write 'undef {register}' if its value does not matter"
        yield problem(use.instruction, cause, hint, at=use)


def _unwritten_use(register: VirtReg, liveness: Liveness, entry: Block) -> Reg:
    """A use that control can reach from the entry without passing a definition."""
    uses = [use for use in register.uses if not use.is_undef]
    writers = {operand.instruction.block for operand in register.defs}
    blocks = [entry]
    for block in blocks:
        for use in uses:
            if use.instruction.block is block and not use.instruction.is_phi:
                return use
        if block not in writers:
            onward = (each for each in block.successors if register in liveness.live_in[each])
            blocks += [each for each in onward if each not in blocks]
    return next((use for use in uses if use.instruction.is_phi), uses[0])


def _saves_are_placed(function: Function) -> bool:
    """From then on, a callee-saved register that was not saved holds the caller's value."""
    slots = function.frame.slots + function.frame.fixed_slots
    is_valid = function.frame.info.get("isCalleeSavedInfoValid")
    return bool(is_valid or any(slot.callee_saved for slot in slots))


def _killed_virtual_reads(block: Block) -> Iterator[VerifyError]:
    killed: dict[Register, Reg] = {}
    for members in _bundles(block):
        operands = [op for member in members for op in member.registers if op.virtual]
        for use in operands:
            if use.is_use and use.reads and use.register in killed and not members[0].is_phi:
                yield _read_after(use, killed[use.register])
        killed |= {operand.register: operand for operand in operands if operand.is_kill}
        for result in (operand for operand in operands if operand.is_def):
            killed.pop(result.register, None)


def _physical_reads(block: Block, reserved: int, given: int) -> Iterator[VerifyError]:
    written = given | units_of(block.live_ins)
    ended: dict[PhysReg, Reg] = {}  # By a `killed` or `dead` flag, on this operand.
    for members in _bundles(block):
        operands = {op: op.physical for member in members for op in member.registers if op.physical}
        for use, register in operands.items():
            if use.is_use and use.reads and register.size and not register.units & reserved:
                if wrong := _physical_read(use, register, written, ended):
                    yield wrong
        for member in members:
            written &= ~units_clobbered(member)
        ended |= {register: op for op, register in operands.items() if op.is_kill or op.is_dead}
        written |= units_of(register for op, register in operands.items() if op.is_def)
        fresh = units_of(reg for op, reg in operands.items() if op.is_def and not op.is_dead)
        ended = {register: op for register, op in ended.items() if not register.units & fresh}


def _bundles(block: Block) -> Iterator[list[Instruction]]:
    """A bundle acts at once: all its reads come before its writes."""
    return (each.bundle() for each in block if not each.is_bundled and not each.is_debug)


def _physical_read(
    use: Reg, register: PhysReg, written: int, ended: dict[PhysReg, Reg]
) -> VerifyError | None:
    instruction = use.instruction
    # A part that holds nothing may be read along with the tuple around it.
    tuples = (op.physical for op in instruction.uses if op.is_implicit and op.physical)
    if instruction.is_debug or any(t is not register and t.contains(register) for t in tuples):
        return None
    if not register.units & written:
        hint = f"write it first, or list it in the 'liveins:' of {instruction.block}"
        if call := next((each for each in instruction.preceding() if each.writes(register)), None):
            hint = f"the call {_line(call)} overwrites it: use a callee-saved register"
        return problem(instruction, f"{register} is read, but holds no value here", hint, at=use)
    last = next((operand for whole, operand in ended.items() if whole.contains(register)), None)
    return _read_after(use, last) if last else None


def _read_after(use: Reg, last: Reg) -> VerifyError:
    flag = "killed" if last.is_kill else "dead"
    cause = f"{use.register} is read, but was marked '{flag}' {_line(last.instruction)}"
    hint = f"'{flag}' promises that nothing reads the value again: take the flag off"
    return problem(use.instruction, cause, hint, at=use)
