"""Describes the parts of a run that are the same at every step."""

from __future__ import annotations

import base64
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

import numpy as np

from ....analysis.spills import spill_slots
from ....mir import Function, Instruction, Reg, listing
from ....mir.debug_info import source_line
from ....sim import Trace
from ....sim.runtime.readings import ARRAY_READINGS, float_reading
from ...code.listings import instruction_texts, tokens
from ..timeline import activity
from .masks import is_exec, mask_operands

_TIMELINE_COLUMNS = 600
_MOST_MASKS = 2


class Listing:
    """Holds the lines of every function that ran, each with the registers that it names.

    A line's `place` is what a breakpoint calls it: its number, or "callee:12" if an earlier
    function has a line 12 too. With debug locations, a comment marks each new source line.
    """

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.functions = list(dict.fromkeys([trace.function, *_functions_run(trace)]))
        self.lines: list[dict[str, Any]] = []
        self.position: dict[Instruction, int] = {}
        ran, taken = set(trace.instructions), set[int]()
        for function in self.functions:
            if len(self.functions) > 1:
                self.lines.append({"number": 0, "tokens": [("nl", f"{function.name}:")]})
            masks, shown = mask_operands(function), None
            for line in listing(function):
                entry = {"number": line.number, "tokens": tokens(line.text, function.language)}
                if instruction := line.instruction:
                    if (source := source_line(instruction)) and source != shown:
                        comment, shown = f"  ; {source}  {source.text}".rstrip(), source
                        self.lines.append({"number": 0, "tokens": [("c", comment)]})
                    self.position[instruction] = len(self.lines)
                    named = self._operands(instruction, masks) if instruction in ran else ()
                    entry["operands"] = list(named)
                    is_taken = line.number in taken
                    entry["place"] = f"{function.name}:{line.number}" if is_taken else line.number
                if line.text:
                    self.lines.append(entry)
            taken.update(each.line for each in function.instructions())

    def _operands(self, instruction: Instruction, masks: set[Reg]) -> Iterator[dict[str, Any]]:
        seen = set()
        for operand in instruction.registers:
            name = self.trace.register_name(operand)
            if _is_worth_showing(operand) and (name, operand.is_def) not in seen:
                seen.add((name, operand.is_def))
                if keys := self.trace.dword_names(operand, instruction.function):
                    is_mask = operand in masks and not self._is_vector(keys[0])
                    keys = keys[: self.trace.wave_size // 32] if is_mask else keys
                    kind = {"isMask": is_mask, "reading": float_reading(operand)}
                    yield {"name": name, "keys": keys, "isDef": operand.is_def, **kind}

    def _is_vector(self, key: str) -> bool:
        return key in self.trace.histories and self.trace.histories[key].is_vector


def _functions_run(trace: Trace) -> list[Function]:
    return [instruction.function for instruction in trace.instructions]


def _is_worth_showing(operand: Reg) -> bool:
    """Exec has its own place, and most implicit operands are only notes to the compiler."""
    instruction, name = operand.instruction, operand.register.name
    if is_exec(operand) or not operand.bits or (instruction.is_phi and operand.is_use):
        return False
    if not operand.is_implicit:
        return True
    return instruction.opcode.is_return or name in ("vcc", "vcc_lo", "scc", "m0")


def describe(code: Listing) -> dict[str, Any]:
    trace, function = code.trace, code.trace.function
    shades = 255 * activity(trace.exec_before, trace.wave_size, _TIMELINE_COLUMNS)
    operands = [line.get("operands", ()) for line in code.lines]
    masks = ({each["name"] for each in named if each["isMask"]} for named in operands)
    return {
        "name": function.name,
        "facts": str(function.subtarget),
        "language": function.language,
        "lanes": trace.wave_size,
        "steps": len(trace),
        "lines": code.lines,
        "timeline": base64.b64encode(np.ceil(shades).astype(np.uint8).tobytes()).decode(),
        "findings": [
            {"step": (each.step or 0) + 1, "sign": "⚠", "text": str(each)}
            for each in trace.findings
        ],
        "wrongLanes": [],
        "arrayReadings": {
            name: ARRAY_READINGS.get(dtype, "") for name, dtype in trace.array_types.items()
        },
        "laneSlots": _lane_slots(code),
        "mostMasks": min(max(map(len, masks), default=0), _MOST_MASKS),
        "hasWaterfall": bool(trace.waterfalls),
    }


def unmatched(function: Function, other: Function) -> list[Instruction]:
    """Return the instructions that `other` lacks or has differently. If that is most of them, as
    after register allocation, marking them would say nothing, so none is returned.
    """
    ours, theirs = instruction_texts(function), instruction_texts(other)
    matcher = SequenceMatcher(None, list(ours.values()), list(theirs.values()), autojunk=False)
    matched = {
        at for first, _, size in matcher.get_matching_blocks() for at in range(first, first + size)
    }
    found = [instruction for at, instruction in enumerate(ours) if at not in matched]
    return found if 2 * len(found) <= len(ours) else []


def _lane_slots(code: Listing) -> dict[str, list[int]]:
    """Return, for each VGPR that SGPRs are spilled to, the lanes that hold them."""
    lanes: dict[str, set[int]] = {}
    for function in code.functions:
        for slot in spill_slots(function):
            if slot.lanes and slot.register:
                key = code.trace.dword_names(Reg(slot.register), function)[0]
                lanes.setdefault(key, set()).update(slot.lanes)
    return {key: sorted(used) for key, used in lanes.items()}
