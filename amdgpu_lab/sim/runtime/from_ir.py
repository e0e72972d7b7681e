"""Starts the interpreter: on a kernel's work-groups, or on one wave of any IR function."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ... import ir
from ...abi.arguments import slots_of
from ...abi.conventions import leaves
from ...errors import SimulationError
from ...ir.types import CONSTANT, FLAT, GLOBAL
from ..interpreter import Interpreter, IRProgram
from ..interpreter.rounding import encoded
from ..interpreter.trace import as_numbers
from ..interpreter.values import Bits, Value, assembled, filled, flattened, from_bytes, held
from ..lanes import Array
from .grid import Identities
from .inputs import Arrays, Buffer, Pointer
from .kernel_inputs import Pointers


def ir_function_in(code: object, *, prefers_kernels: bool) -> ir.Function | None:
    """None if it is not IR."""
    if not isinstance(code, ir.Module):
        return code if isinstance(code, ir.Function) else None
    kernels = [name for name in code.names if code.signatures[name].is_kernel and prefers_kernels]
    return code[kernels[0]] if len(kernels) == 1 else code.only_function()


def hardware_inputs(ids: Identities, pointers: Pointers) -> dict[str, Array]:
    """By the names of the intrinsics that give them."""
    inputs: dict[str, Any] = {
        "wave.id": ids.wave_in_group,
        "kernarg.segment.ptr": pointers.arguments,
        "implicitarg.ptr": pointers.hidden_arguments,
        "dispatch.ptr": pointers.dispatch,
        "queue.ptr": pointers.queue,
        "dispatch.id": 0,
    }
    for axis, group, item in zip("xyz", ids.group, ids.item, strict=True):
        inputs |= {f"workgroup.id.{axis}": group, f"workitem.id.{axis}": item}
    return inputs


def kernel_arguments(program: IRProgram, segment: bytes, address: int) -> list[Value]:
    """A kernel's arguments, read from the same bytes that its machine code would be given."""
    return [
        Bits(held(address + slot.offset, 64))
        if "byref" in argument.attributes
        else from_bytes(segment[slot.offset :], argument.type)
        for argument, slot in zip(program.ir.arguments, slots_of(program.function), strict=True)
    ]


def given_arguments(
    function: ir.Function, inputs: Mapping[str, Any], arrays: Arrays
) -> list[Value]:
    """An argument that is not given is undefined."""
    given = {function.value(name): value for name, value in inputs.items()}
    if strangers := [each.reference for each in given if each not in function.arguments]:
        raise SimulationError(f"{strangers[0]} is not an argument of {function.name}")
    values = []
    for argument in function.arguments:
        try:
            is_given = argument in given
            values.append(
                _value(given[argument], argument.type, function, arrays)
                if is_given
                else filled(argument.type, is_undef=True)
            )
        except (ValueError, TypeError) as error:
            raise SimulationError(f"cannot pass this as {argument.typed}: {error}") from None
    return values


def _value(given: Any, type: ir.Type, function: ir.Function, arrays: Arrays) -> Value:
    if type.is_aggregate:
        members = (type.member(index) for index in range(type.length))
        return tuple(_value(*pair, function, arrays) for pair in zip(given, members, strict=True))
    if isinstance(given, Buffer | Pointer):
        if not (type.is_pointer and type.address_space in (FLAT, GLOBAL, CONSTANT)):
            raise ValueError("a buffer is in global memory")
        pointer = given.at(0) if isinstance(given, Buffer) else given
        given = pointer.offset + arrays.address(pointer.buffer.array, pointer.buffer.name)
    numbers, lanes, width = np.asarray(given), function.subtarget.wave_size, type.scalar.bits
    shapes = [(), (type.count,), (lanes, type.count)] if type.is_vector else [(), (lanes,)]
    if numbers.shape not in shapes:
        hint = "; for an address, use lab.buffer(array)" * type.is_pointer
        raise ValueError(f"its shape must be {' or '.join(map(str, shapes))}{hint}")
    table = np.atleast_2d(numbers).T[:, None] if type.is_vector else numbers.reshape(1, 1, -1)
    if type.scalar.is_float:
        return Bits(encoded(table.astype(np.float64), type))
    if not all(
        isinstance(n, int) and -(1 << width - 1) <= n < 1 << width for n in table.ravel().tolist()
    ):
        raise ValueError(f"it takes whole numbers that fit in {width} bits")
    return Bits(held(table, width))


def returned(machine: Interpreter) -> Any:
    """What the function has returned in each lane. A struct or an array is a tuple."""
    type, lanes = machine.program.ir.signature.result, machine.program.lanes.size
    if machine.result is None:
        return None
    parts = zip(flattened(machine.result), leaves(type), strict=True)
    arrays: Any = (
        as_numbers(np.broadcast_to(part.bits[:, 0], (leaf.count, lanes)), leaf)
        for part, (leaf, _) in parts
    )
    return assembled(type, arrays)
