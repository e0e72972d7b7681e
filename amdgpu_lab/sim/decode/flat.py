"""Global, flat and scratch instructions: memory by address."""

from __future__ import annotations

import re

import numpy as np

from ...mir import Instruction
from ..isa import base_name
from ..lanes import Word
from ..memory.access import Route
from ..memory.spaces import PRIVATE_REGION, SHARED_REGION
from ..operands import Operands, Reader, needed
from ..operation import Step
from ..waves import Waves, Words
from . import transfer
from .transfer import Addressing

_NAME = re.compile(r"(GLOBAL|FLAT|SCRATCH)_(LOAD|STORE|ATOMIC)_(\w+?)(?:_SADDR|_SVS|_ST)?(?:_RTN)?")
_PLACES = {"GLOBAL": "global memory at", "FLAT": "the flat address", "SCRATCH": "scratch at"}
_SCALE_OFFSET = 1 << 11  # In cpol on gfx1250: the vector offset counts elements, not bytes.
_LANE_SHIFT = 26  # gfx1250 keeps the lane's number below this bit of a private address's region.


def decode(instruction: Instruction, operands: Operands) -> Step | None:
    match = _NAME.fullmatch(base_name(instruction.name))
    if not match:
        return None
    segment, action, what = match.groups()
    if action == "ATOMIC":
        size = 8 if what.endswith(("_X2", "64")) else 4
        addressing = _addressing(instruction, operands, segment, size)
        data = needed(instruction, "vdata")
        return transfer.atomic(instruction, operands, what, [data], addressing)
    width = transfer.width_of(what.removeprefix("LDS_"))
    addressing = _addressing(instruction, operands, segment, width.size)
    if what.startswith("LDS_"):
        return transfer.load_to_lds(instruction, addressing, width)
    if action == "LOAD":
        return transfer.load(instruction, operands, instruction.reg("vdst"), addressing, width)
    return transfer.store(instruction, operands, needed(instruction, "vdata"), addressing, width)


def scale_of(instruction: Instruction, operands: Operands, size: int) -> int:
    has_scaling = operands.subtarget.has("gfx1250-insts")
    return size if has_scaling and instruction.imm("cpol") & _SCALE_OFFSET else 1


def _addressing(
    instruction: Instruction, operands: Operands, segment: str, size: int
) -> Addressing:
    vector, scalar = instruction.get("vaddr"), instruction.get("saddr")
    offset, scale = instruction.imm("offset"), scale_of(instruction, operands, size)
    terms = [operands.name(scalar)] if scalar else []
    terms += [operands.name(vector) + (f" * {scale}" if scale > 1 else "")] if vector else []
    terms += [str(offset)] if offset or not terms else []
    bits = 32 if segment == "SCRATCH" else 64
    unsigned = np.uint32 if bits == 32 else np.uint64
    readers: list[Reader] = [operands.read(scalar, bits)] if scalar else []
    if vector and (scalar or bits == 32):
        narrow, factor = operands.read(vector), unsigned(scale)
        is_signed = operands.subtarget.has("gfx1250-insts")
        extend = np.int32 if is_signed else np.uint32
        readers.append(lambda waves: unsigned(narrow(waves).view(extend)) * factor)
    elif vector:
        readers.append(operands.read(vector, 64))
    displacement = unsigned(np.int64(offset))

    def routes(waves: Waves, words: Words, start: int, size: int) -> list[Route]:
        address: Word = sum(words, displacement)
        if segment == "FLAT":
            return _by_aperture(waves, address)
        machine = waves.machine
        return [Route(machine.scratch if segment == "SCRATCH" else machine.memory, address)]

    return Addressing(readers, routes, f"{_PLACES[segment]} {' + '.join(terms)}")


def _by_aperture(waves: Waves, address: Word) -> list[Route]:
    """A flat address says by its high dword which memory it is in."""
    region, machine = address >> np.uint64(32), waves.machine
    is_shared = region == SHARED_REGION
    is_private = region >> _LANE_SHIFT == PRIVATE_REGION >> _LANE_SHIFT
    return [
        Route(machine.memory, address, ~(is_shared | is_private)),
        Route(machine.lds, np.uint32(address), is_shared),
        Route(machine.scratch, np.uint32(address), is_private),
    ]
