"""What the stepper shows of a run that is the same at every step."""

from __future__ import annotations

import base64
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...analysis.spills import spill_slots
from ...mir import Function, Instruction, Reg, listing
from ...sim import Trace
from ..code import tokens
from ..timeline import activity
from .masks import is_exec, mask_operands

_TIMELINE_COLUMNS = 600
_MOST_MASKS = 2


class Listing:
    """The lines of every function that ran, each with the registers that it names."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.functions = list(dict.fromkeys([trace.function, *_functions_run(trace)]))
        self.lines: list[dict[str, Any]] = []
        self.position: dict[Instruction, int] = {}
        ran = set(trace.instructions)
        for function in self.functions:
            if len(self.functions) > 1:
                self.lines.append({"number": 0, "tokens": [("nl", f"{function.name}:")]})
            masks = mask_operands(function)
            for line in listing(function):
                entry = {"number": line.number, "tokens": tokens(line.text, function.language)}
                if instruction := line.instruction:
                    self.position[instruction] = len(self.lines)
                    named = self._operands(instruction, masks) if instruction in ran else ()
                    entry["operands"] = list(named)
                if line.text:
                    self.lines.append(entry)

    def _operands(self, instruction: Instruction, masks: set[Reg]) -> Iterator[dict[str, Any]]:
        seen = set()
        for operand in instruction.registers:
            name = self.trace.register_name(operand)
            if _is_worth_showing(operand) and (name, operand.is_def) not in seen:
                seen.add((name, operand.is_def))
                if keys := self.trace.dword_names(operand, instruction.function):
                    is_mask = operand in masks and not self._is_vector(keys[0])
                    keys = keys[: self.trace.wave_size // 32] if is_mask else keys
                    kind = {"isMask": is_mask, "floatBits": _float_bits(operand)}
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


def _float_bits(operand: Reg) -> int:
    """32 for a float, 64 for a double, else 0. An opcode names its result's type first."""
    instruction, kind = operand.instruction, ""
    if operand.is_use:
        info = instruction.info(operand.position)
        kind = info.value_type if info and "CNDMASK" not in instruction.name else ""
    elif operand.position == 0 and not re.search("_CMP|_PK", instruction.name):
        named = re.search(r"_([BFIU]\d+)", instruction.name)
        kind = named[1].lower() if named else ""
    return operand.bits if kind == f"f{operand.bits}" and operand.bits >= 32 else 0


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
        "findings": [{"step": (f.step or 0) + 1, "text": str(f)} for f in trace.findings],
        "laneSlots": _lane_slots(code),
        "mostMasks": min(max(map(len, masks), default=0), _MOST_MASKS),
        "hasWaterfall": bool(trace.waterfalls),
    }


def _lane_slots(code: Listing) -> dict[str, list[int]]:
    """For each VGPR that SGPRs are spilled to, the lanes that hold them."""
    lanes: dict[str, set[int]] = {}
    for function in code.functions:
        for slot in spill_slots(function):
            if slot.lanes and slot.register:
                key = code.trace.dword_names(Reg(slot.register), function)[0]
                lanes.setdefault(key, set()).update(slot.lanes)
    return {key: sorted(used) for key, used in lanes.items()}
