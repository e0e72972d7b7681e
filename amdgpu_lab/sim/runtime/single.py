"""Runs one wave of a function, from inputs given by register."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np

from ... import ir
from ...errors import SimulationError, expect
from ...mir import Function, Module, only_function
from ..engine.limits import check_max_steps
from ..engine.machine import Machine
from ..engine.program import Program
from ..interpreter import Interpreter, IRProgram, IRTrace
from ..memory.spaces import Global
from ..observe.log import FindingLog
from ..observe.trace import Trace
from ..state.listener import Listener
from ..state.names import find_register
from ..state.registers import VECTOR
from .from_ir import given_arguments, hardware_inputs, ir_function_in, returned
from .grid import Grid
from .inputs import Arrays, as_array, to_dwords
from .kernel_inputs import Pointers
from .misread import warn_of_misread_inputs
from .programs import prepared, recorder_for
from .startup import start


def simulate(
    code: Function | Module | ir.Function | ir.Module,
    inputs: Mapping[str, Any] | None = None,
    *,
    exec: Any = None,
    as_hardware: bool = False,
    max_steps: int = 200_000,
    listeners: Sequence[Listener] = (),
) -> Trace:
    """Run one wave and return its trace. Buffers among the inputs are updated in place.

    `inputs` maps register names ("$vgpr0", "v[0:3]", "%5") to values: a number, a buffer (its
    address), a descriptor, or an array or list with one of these per lane. `exec` is a bit mask or
    one bool per lane; by default every lane is on. For LLVM IR the names are those of the
    arguments, and the trace's `result` is what the function returns.

    Before si-fix-sgpr-copies, a scalar register can be meant to differ by lane, and is run that
    way. With `as_hardware` it holds the first active lane's value, as it would on a GPU.
    `listeners` are told of each instruction, access, wait and barrier.
    """
    inputs = {} if inputs is None else inputs
    expect(inputs, Mapping, "inputs by register", 'give a dict, such as {"v0": values}')
    check_max_steps(max_steps)
    in_ir, memory = ir_function_in(code, prefers_kernels=False), Global()
    program = (
        IRProgram(in_ir) if in_ir else prepared(only_function(cast("Function", code)), as_hardware)
    )
    program.symbols.install(memory)
    arrays, mask = Arrays(memory), _exec_mask(exec, program.lanes.size)
    machine = _started(program, arrays, inputs, mask)
    memory.seal()
    recorder = recorder_for(machine, 0)
    machine.listen(FindingLog(), recorder, *listeners)
    try:
        machine.run(max_steps)
    except SimulationError as error:
        error.trace = recorder.finish()
        raise
    arrays.update()
    trace = recorder.finish()
    if isinstance(trace, IRTrace):
        trace.result = returned(cast(Interpreter, machine))
    else:
        warn_of_misread_inputs(inputs, trace.instructions, program.entry.operands)
    return trace


def _started(program: Program, arrays: Arrays, inputs: Mapping[str, Any], mask: int) -> Machine:
    if isinstance(program, IRProgram):
        interpreter, lanes = Interpreter(program, arrays.memory), program.lanes
        ids = Grid.of(lanes.size, lanes.size).identities([0], lanes)
        inputs_by_name = hardware_inputs(ids, Pointers(0, 0, 0, 0)).items()
        interpreter.inputs = {name: value for name, value in inputs_by_name if ".ptr" not in name}
        interpreter.enter(
            given_arguments(program.ir, inputs, arrays), lanes.unpack(lanes.mask_type(mask))
        )
        return interpreter
    machine = Machine(program, arrays.memory)
    machine.stops_when_repeating = True
    start(machine, mask)
    for name, value in inputs.items():
        set_input(machine, arrays, name, value)
    return machine


def _exec_mask(given: Any, size: int) -> int:
    if given is None:
        return (1 << size) - 1
    if given is True:
        raise SimulationError("exec=True would be lane 0 alone", hint="for all lanes, leave it out")
    flags = as_array(given)
    if flags.dtype == bool and flags.shape == (size,):
        return sum(1 << int(lane) for lane in np.flatnonzero(flags))
    if isinstance(given, int | np.integer) and -(1 << size - 1) <= int(given) < 1 << size:
        return int(given) & (1 << size) - 1
    raise SimulationError(f"exec must be a mask of at most {size} bits, or {size} bools")


def set_input(machine: Machine, arrays: Arrays, name: str, value: Any) -> None:
    program = machine.program
    operand, operands, size = (
        find_register(name, program.function),
        program.entry.operands,
        program.lanes.size,
    )
    keys = operands.keys(operand)
    if keys[0] < VECTOR and operand.bits >= size:
        if (flags := as_array(value)).dtype == bool and flags.shape == (size,):
            value = _exec_mask(value, size)
    try:
        dwords = to_dwords(value, operand.bits, arrays, program.subtarget)
    except ValueError as error:
        raise SimulationError(f"cannot put this input in {name}: {error}") from None
    for key, dword in zip(keys, dwords, strict=True):
        if dword.ndim and key < VECTOR:
            hint = "give it one value, or put the values in a vector register"
            raise SimulationError(f"{name} is scalar, so it cannot differ by lane", hint=hint)
        if dword.ndim and len(dword) != size:
            raise SimulationError(
                f"{name} is given {len(dword)} values, for a wave of {size} lanes"
            )
        machine.set_register(key, dword << 16 if operands.is_high_half(operand) else dword)
