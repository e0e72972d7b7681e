"""Finds the registers that decide which way a loop goes.

A sum that only grows has no say in whether its loop ends. What does is whatever the branches read,
and whatever that is computed from. Where an instruction may read more than it names, there is no
answer.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ...mir import Instruction, Reg
from ...target import PhysReg
from ..decode.branches import Exit
from ..decode.operands import Operands
from ..state.keys import EXEC, M0, MODE, SCC
from .code import Segment

_HAS_HIDDEN_STATE = re.compile(
    r"MOVREL|INDIRECT|GPR_IDX|INLINEASM|[GS]ETREG|TIME|CYCLES|SENDMSG|SPILL|STACK|src_(scc|vccz)"
)
# These are certain to write all 32 bits of each result in every active lane, and in no other lane.
_REPLACES_RESULT = re.compile(
    r"[SV]_(MOV|ADDC?|SUB|AND|OR|XOR|MUL|LSHL(REV)?)(_CO)?_[BUIF](32|64)(_e32|_e64)?"
    r"|(GLOBAL|FLAT|S)_LOAD_DWORD(X\d)?(_SADDR|_IMM)?|DS_READ_B(32|64)(_gfx9)?"
)
_DATA_OPERANDS = "vdata", "vdata_in", "sdata", "data0", "data1"
_STAYS_IN_FUNCTION = Exit.FALL, Exit.JUMP, Exit.BRANCH, Exit.BARRIER, Exit.END
_EXEC = frozenset({EXEC, EXEC + 1})
_ALWAYS = _EXEC | {M0, MODE}


class Deciding(NamedTuple):
    keys: set[int]  # Between any two segments.
    has_memory: bool  # Whether one of them is loaded, in a loop that also stores.
    loads: frozenset[Instruction] = frozenset()  # Those that they come from.


class _Flow(NamedTuple):
    instruction: Instruction
    reads: set[int]
    writes: set[int]
    replaces: set[int]  # Those writes that leave nothing of the old value in the active lanes.
    steers: set[int]  # For a store, the reads that a later load can tell apart.


def deciding(loop: Collection[Segment], *, with_stored_data: bool) -> Deciding | None:
    """`loop` has every segment that ran on the way round.

    Once a load decides, so does where each store goes. What is stored decides only if the load can
    see it, which the caller says through `with_stored_data`.
    """
    functions = {segment.code.function for segment in loop}
    if any(segment.exit not in _STAYS_IN_FUNCTION for segment in loop) or len(functions) > 1:
        return None
    if any(map(_has_hidden_inputs, functions.pop().instructions())):
        return None
    segments = [
        [_flow(each, segment.code.operands, with_stored_data) for each in segment.instructions]
        for segment in loop
    ]
    keys, loads, has_grown = set(_ALWAYS), set[Instruction](), True
    while has_grown:
        known = len(keys) + len(loads)
        for flows in segments:
            keys |= _needed_at_top(flows, keys, loads)
        has_grown = len(keys) + len(loads) > known
    has_store = any(flow.instruction.opcode.may_store for flows in segments for flow in flows)
    return Deciding(keys, has_store and bool(loads), frozenset(loads))


def _needed_at_top(flows: list[_Flow], at_end: set[int], loads: set[Instruction]) -> set[int]:
    """Adds the loads that matter to `loads`.

    A register is often used for two values in turn. Above the write of the one that decides, only
    its inactive lanes are needed, and no write under the same exec touches those.
    """
    needed, in_inactive_lanes = set(at_end), set[int]()
    for instruction, reads, writes, replaces, steers in reversed(flows):
        if writes & _EXEC:
            needed |= in_inactive_lanes
        opcode = instruction.opcode
        if opcode.is_terminator or writes & needed or (writes - replaces) & in_inactive_lanes:
            in_inactive_lanes |= replaces & needed
            needed = needed - replaces | reads
            if opcode.may_load:
                loads.add(instruction)
        if loads:
            needed |= steers
    return needed | in_inactive_lanes


def _has_hidden_inputs(instruction: Instruction) -> bool:
    sources = (use.physical.name for use in instruction.uses if use.physical)
    return any(map(_HAS_HIDDEN_STATE.search, [instruction.name, *sources]))


def _flow(instruction: Instruction, operands: Operands, with_stored_data: bool) -> _Flow:
    def keys(named: Iterable[Reg], implied: Iterable[PhysReg] = ()) -> set[int]:
        registers = [*named, *map(Reg, implied)]
        return {key for each in registers if each.bits for key in operands.keys(each)}

    opcode = instruction.opcode
    reads = keys(instruction.uses, opcode.implicit_uses)
    writes = keys(instruction.defs, opcode.implicit_defs)
    replaces = writes & {SCC}
    if _REPLACES_RESULT.fullmatch(instruction.name) and instruction.reg(0).physical:
        replaces |= keys([instruction.reg(0)]) - _ALWAYS
    data = [] if with_stored_data else [opcode.positions.get(name) for name in _DATA_OPERANDS]
    steering = (use for use in instruction.uses if use.position not in data)
    steers = keys(steering, opcode.implicit_uses) if opcode.may_store else set()
    return _Flow(instruction, reads, writes, replaces, steers)
