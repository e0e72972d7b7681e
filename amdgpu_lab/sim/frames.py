"""Where a function's stack slots lie, before and after the compiler has laid out its frame."""

from __future__ import annotations

from ..mir import FrameIndex, Function, StackSlot
from ..mir.frame import STACK_ALIGNMENT
from ..target.rounding import round_up


def has_frame(function: Function) -> bool:
    """Whether prologepilog has run, so that the code keeps its own stack pointer."""
    frame = function.frame
    if function.language == "asm" or frame.info.get("stackSize"):
        return True
    # With an empty frame it matters only for stack arguments, which it stops calling by name.
    operands = (operand for each in function.instructions() for operand in each.operands)
    return bool(frame.fixed_slots) and not any(isinstance(each, FrameIndex) for each in operands)


class FrameLayout:
    """Per-lane byte offsets from the start of the frame. Slots in VGPR lanes take no room."""

    def __init__(self, function: Function) -> None:
        frame = function.frame
        self.offsets: dict[StackSlot, int] = {slot: slot.offset for slot in frame.fixed_slots}
        end = max((slot.offset + slot.size for slot in frame.fixed_slots), default=0)
        is_laid_out = has_frame(function)
        for slot in frame.slots:
            if is_laid_out:
                self.offsets[slot] = slot.offset
            else:
                self.offsets[slot] = round_up(end, max(slot.alignment, 4))
                end = self.offsets[slot] + slot.size * (slot.stack_id == "default")
        self.size = round_up(end, STACK_ALIGNMENT)
