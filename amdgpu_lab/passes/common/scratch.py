"""How far an instruction's own offset field can reach into scratch memory."""

from __future__ import annotations

from ...target import Subtarget


def buffer_offset_fits(subtarget: Subtarget, offset: int) -> bool:
    return 0 <= offset < 1 << (23 if subtarget.generation >= 12 else 12)


def scratch_offset_fits(subtarget: Subtarget, offset: int) -> bool:
    """For the SCRATCH_* instructions, whose offset is signed."""
    if offset < 0 and subtarget.has("negative-scratch-offset-bug"):
        return False
    if offset < 0 and offset % 4 and subtarget.has("negative-unaligned-scratch-offset-bug"):
        return False
    reach = 1 << {10: 11, 12: 23}.get(subtarget.generation, 12)
    return -reach <= offset < reach


def offset_fits(subtarget: Subtarget, offset: int) -> bool:
    """For the kind of instruction that this subtarget spills with."""
    fits = scratch_offset_fits if subtarget.uses_flat_scratch else buffer_offset_fits
    return fits(subtarget, offset)
