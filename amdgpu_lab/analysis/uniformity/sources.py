"""What AMDGPU tells the analysis: the values that start divergence, and those that stop it.

In LLVM: GCNTTIImpl::isSourceOfDivergence and isAlwaysUniform, in AMDGPUTargetTransformInfo.cpp.
"""

from __future__ import annotations

import re

from ...ir import Argument, Function, InlineAssembly, Instruction, MetadataOperand, Scalar, Value
from ...ir.types import FLAT, I1, PRIVATE

_ID = "llvm.amdgcn.workitem.id."
_SCALAR_CONSTRAINT = re.compile(r"s|r|\{(s\[?\d.*|vcc\w*|exec\w*|m0|scc|ttmp.*|flat_scratch\w*)\}")
_DEEPEST_KNOWN_BITS = 6


def runs_one_lane(function: Function) -> bool:
    """Whether a work-group has only one work-item, which leaves no other lane to differ from."""
    if sizes := _required_sizes(function):
        return sizes == [1, 1, 1]
    bounds = function.signature.attributes.get("amdgpu-flat-work-group-size", "")
    return bounds.replace(" ", "") == "1,1"


def divergent_argument(argument: Argument, function: Function) -> str | None:
    """Why an argument can differ from lane to lane, or None if it cannot."""
    signature = function.signature
    in_sgprs = {"inreg"}
    if signature.is_shader or signature.convention == "amdgpu_gfx":
        in_sgprs.add("byval")
    if signature.is_kernel or in_sgprs & argument.attributes.keys():
        return None
    return "it is an argument that is not inreg, so it arrives in a VGPR, with a value per lane"


def source_of_divergence(instruction: Instruction, function: Function) -> str | None:
    """Why an instruction can differ from lane to lane even if its operands do not."""
    opcode, operands = instruction.opcode, instruction.operands
    if opcode == "load" and operands[0].type.address_space == PRIVATE:
        return "it loads from private memory, of which each lane has its own"
    if opcode == "load" and operands[0].type.address_space == FLAT:
        return "it loads through a flat pointer, which may point into each lane's private memory"
    if opcode in ("atomicrmw", "cmpxchg"):
        return "lanes take turns at an atomic, so each sees what the one before it left"
    intrinsic = instruction.intrinsic.name if instruction.intrinsic else ""
    if opcode == "addrspacecast" or intrinsic == "llvm.amdgcn.addrspacecast.nonnull":
        spaces = operands[0].type.scalar.address_space, instruction.type.scalar.address_space
        if spaces == (PRIVATE, FLAT) and function.subtarget.has("globally-addressable-scratch"):
            return "on this processor, a flat address of private memory holds the lane's number"
        return None
    if intrinsic:
        return _divergent_intrinsic(instruction, intrinsic, function)
    if opcode != "call":
        return None
    if isinstance(instruction.callee, InlineAssembly):
        return "the inline assembly writes a vector register" if _writes_vgpr(instruction) else None
    return "it is the result of a call, and the analysis does not look into other functions"


def _divergent_intrinsic(call: Instruction, name: str, function: Function) -> str | None:
    if name.startswith(_ID):
        axis = name[-1]
        sizes = _required_sizes(function)
        if axis != "x" and sizes:
            if sizes["xyz".index(axis)] == 1 or _rows_fill_waves(function):
                return None
        return f"it is the work-item's {axis} position, which the hardware gives each lane"
    if name == "llvm.read_register":
        operand = call.arguments[0] if call.arguments else None
        node = function.module.node(operand.text) if isinstance(operand, MetadataOperand) else ()
        is_vector = re.match(r"(?!vcc)[va]", str(node[0]) if node else "")
        return "it reads a register with a value per lane" if is_vector or call.type == I1 else None
    if call.intrinsic and call.intrinsic.is_source_of_divergence:
        return f"{name} can give each lane a different result"
    return None


def always_uniform(instruction: Instruction, function: Function) -> str | None:
    """Why an instruction is the same in every lane even if its operands are not."""
    operands = instruction.operands
    if instruction.intrinsic and instruction.intrinsic.is_always_uniform:
        return f"{instruction.intrinsic.name} gives one result for the whole wave"
    if instruction.opcode == "call" and isinstance(instruction.callee, InlineAssembly):
        return None if _writes_vgpr(instruction) else "the inline assembly writes only SGPRs"
    if instruction.opcode == "extractvalue" and isinstance(call := operands[0], Instruction):
        name = call.intrinsic.name if call.intrinsic else ""
        if name in ("llvm.amdgcn.if", "llvm.amdgcn.else") and instruction.indices == (1,):
            return "it is a saved exec mask, of which the wave has one"
        if isinstance(call.callee, InlineAssembly) and len(instruction.indices) == 1:
            if not _writes_vgpr(call, instruction.indices[0]):
                return "the inline assembly writes this result to an SGPR"
    if _drops_the_lane_number(instruction, function):
        return "it drops the bits of the work-item's x position that differ within a wave"
    return None


def _writes_vgpr(call: Instruction, result: int | None = None) -> bool:
    """Whether any output of inline assembly, or the one given, may be other than an SGPR."""
    assert isinstance(call.callee, InlineAssembly)
    constraints = call.callee.constraints.split(",")
    outputs = [each.lstrip("=&") for each in constraints if each.startswith("=")]
    chosen = outputs if result is None else outputs[result : result + 1]
    return not all(_SCALAR_CONSTRAINT.fullmatch(each) for each in chosen)


def _required_sizes(function: Function) -> list[int]:
    sizes = function.module.numbers(function.signature.metadata.get("reqd_work_group_size"))
    return sizes if len(sizes) == 3 else []


def _rows_fill_waves(function: Function) -> bool:
    """Whether every row of the work-group is a whole number of waves, so that none spans two."""
    sizes = _required_sizes(function)
    return bool(sizes) and sizes[0].bit_count() == 1 and sizes[0] >= function.subtarget.wave_size


def _drops_the_lane_number(instruction: Instruction, function: Function) -> bool:
    """Whether it is the x position shifted or masked, so that what is left numbers the wave."""
    if instruction.opcode not in ("lshr", "ashr", "and"):
        return False
    sizes = _required_sizes(function)
    if not sizes or (sizes[1:] != [1, 1] and sizes[0].bit_count() != 1):
        return False  # A row could end inside a wave, and x start again from 0.
    lane_bits = function.subtarget.wave_size.bit_length() - 1
    first, second = instruction.operands
    if instruction.opcode == "and":
        pairs = (first, second), (second, first)
        return any(_is_x(one) and _low_zeros(other) >= lane_bits for one, other in pairs)
    return _is_x(first) and isinstance(second, Scalar) and second.bits >= lane_bits


def _is_x(value: Value) -> bool:
    return isinstance(value, Instruction) and value.callee_name == f"{_ID}x"


def _low_zeros(value: Value, depth: int = 0) -> int:
    """How many of a value's lowest bits are certainly zero."""
    if isinstance(value, Scalar):
        return (value.bits & -value.bits).bit_length() - 1 if value.bits else value.type.bits
    if not isinstance(value, Instruction) or depth == _DEEPEST_KNOWN_BITS or value.is_phi:
        return 0
    zeros = [_low_zeros(operand, depth + 1) for operand in value.operands]
    match value.opcode, value.operands:
        case "shl", [_, Scalar(bits=amount)]:
            return zeros[0] + amount
        case "shl" | "zext" | "sext" | "trunc", _:
            return zeros[0]
        case "and", _:
            return max(zeros)
        case "mul", _:
            return sum(zeros)
        case "or" | "xor" | "add" | "sub" | "select", _:
            return min(zeros[-2:])
    return 0
