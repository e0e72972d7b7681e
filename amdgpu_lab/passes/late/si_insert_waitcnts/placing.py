"""Writes a wait into the code, reusing the wait instructions that stand there already."""

from __future__ import annotations

from .... import target
from ....mir import Block, Instruction
from ....mir.waits import (
    Wait,
    build_wait,
    counter_name,
    describe_wait,
    encode_wait,
    opcodes_for,
    read_wait,
    tighten,
    wait_name,
)
from ...framework.context import Context
from .needs import Need
from .scoreboard import LDS

LDS_LOADS = "S_WAITCNT_lds_direct"


def place_wait(
    need: Need,
    existing: list[Instruction],
    block: Block,
    before: Instruction | None,
    context: Context,
) -> bool:
    """Returns whether the code changed."""
    board, subtarget = need.board, need.board.subtarget
    if any(each.name == LDS_LOADS for each in existing):
        need.add_for("before_release", ["load"], [LDS], "Other waves are about to read LDS, which")
    wait = _with_existing(need, existing, context)
    board.apply(wait)
    changed = False
    if before and before.opcode.is_vinterp and "exp" in need.wait and not existing:
        before["waitexp"] = min(before.imm("waitexp"), wait.pop("exp"))  # It has a wait of its own.
        changed = True
    names = opcodes_for(wait, subtarget)
    for old in existing:
        name = wait_name(old)
        if name not in names:
            old.remove()
            changed = True
            continue
        names.remove(name)
        code = encode_wait(name, wait, subtarget)
        if (old.name, old.imm("simm16")) != (name, code):
            old.opcode, old["simm16"], changed = target.opcode(name), code, True
    for name in names:
        new = block.insert(build_wait(name, wait, subtarget), before)
        new.annotations = tuple(
            a for a in (before.annotations if before else ()) if a[0] == "debug-location"
        )
    if changed or names:
        _record(need, existing, before, context)
    return bool(changed or names)


def _with_existing(need: Need, existing: list[Instruction], context: Context) -> Wait:
    """A wait that a person wrote is kept. A soft one may go if nothing is in flight."""
    wait = need.wait
    may_relax = context.may_optimize
    for old in filter(wait_name, existing):
        asked = read_wait(old)
        is_relaxed = may_relax and old.name.endswith("_soft")
        wait = tighten(wait, need.board.useful(asked) if is_relaxed else asked)
    return dict(wait)


def _record(
    need: Need, existing: list[Instruction], before: Instruction | None, context: Context
) -> None:
    if need.wait:
        counts = describe_wait(need.wait, need.board.subtarget)
        waits_for = tuple(operation.id for operation in need.awaited)
        about = [before] if before else []
        context.applied(need.rule, _reason(need), *about, wait=counts, waits_for=waits_for)
    else:
        reason = "The waits that stood here are merged, and kept only as far as they are needed."
        context.applied("settle_existing_waits", reason, *existing)


def _reason(need: Need) -> str:
    """Where the counters wait for different reasons, each sentence names its counter."""
    if len(set(need.reasons.values())) == 1:
        return next(iter(need.reasons.values()))
    names = {counter: counter_name(counter, need.board.subtarget) for counter in need.reasons}
    return " ".join(f"For {names[counter]}: {why}" for counter, why in need.reasons.items())
