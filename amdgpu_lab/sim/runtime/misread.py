"""Warns of an input that the code reads as another kind of number than it was given.

A register has no type, so `{"v0": 2}` is the bits 0x2, and a float add takes those for 2.8e-45.
Each input is followed through copies until it is overwritten. Unsigned NumPy types stand for bits,
and are never questioned.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from ...errors import warn_assumed
from ...mir import Instruction, Reg
from ..decode.operands import Operands
from ..state.names import find_register
from .inputs import as_array
from .readings import float_reading


class _Format(NamedTuple):
    dtype: str
    mantissa_bits: int


_FORMATS = {
    "half": _Format("np.float16", 10),
    "bfloat": _Format("ml_dtypes.bfloat16", 7),
    "float": _Format("np.float32", 23),
    "double": _Format("np.float64", 52),
}
_MOVES = "COPY", "V_MOV_B32_e32", "V_MOV_B32_e64", "S_MOV_B32", "S_MOV_B64"


class _Input(NamedTuple):
    name: str
    format: str  # A key of _FORMATS, or "" for integers.
    largest: int  # The largest magnitude among integers.


def warn_of_misread_inputs(
    inputs: Mapping[str, Any], ran: list[Instruction], operands: Operands
) -> None:
    """`ran` has each instruction once, in the order in which they first ran."""
    function, held = operands.function, dict[int, _Input]()
    for name, value in inputs.items():
        register = find_register(name, function)
        if described := _described(name, value, register.bits):
            held |= dict.fromkeys(operands.keys(register), described)
    for instruction in ran:
        if not held or instruction.function is not function:
            return
        for operand in instruction.uses:
            given = held.get(operands.key(operand)) if operand.bits else None
            if given and (doubt := _doubt(given, operand)):
                warn_assumed(doubt)
                held = {key: each for key, each in held.items() if each is not given}
        _follow(instruction, held, operands)


def _described(name: str, value: Any, bits: int) -> _Input | None:
    array = as_array(value)
    is_bfloat = array.dtype.name == "bfloat16"
    if not (is_bfloat or array.dtype.kind in "if") or not array.any():
        return None
    if array.dtype.kind == "i":
        return _Input(name, "", max(-int(array.min()), int(array.max())))
    if is_bfloat or array.itemsize == 2 or bits == 16:
        return _Input(name, "bfloat" if is_bfloat else "half", 0)
    return _Input(name, "double" if bits == 64 and array.ndim < 2 else "float", 0)


def _doubt(given: _Input, operand: Reg) -> str:
    reading = float_reading(operand).partition(".")[0]
    if not reading or reading == given.format:
        return ""
    wanted, instruction = _FORMATS[reading], operand.instruction
    reader = instruction.function.subtarget.mnemonics.get(instruction.name) or instruction.name
    if not given.format and given.largest >> wanted.mantissa_bits:
        return ""  # These are the bits of normal floats.
    return (
        f"{given.name} is given {f'as a {given.format}' if given.format else 'small integers'}, "
        f"and {reader} reads those bits as a {reading}; give it {wanted.dtype} for numbers, "
        "or an unsigned NumPy type for bits"
    )


def _follow(instruction: Instruction, held: dict[int, _Input], operands: Operands) -> None:
    """A move passes an input on, and any other write ends it."""
    moved: list[_Input | None] = []
    if instruction.name in _MOVES and isinstance(source := instruction[1], Reg) and source.bits:
        moved = list(map(held.get, operands.keys(source)))
    for result in instruction.defs:
        for key in operands.keys(result) if result.bits else ():
            held.pop(key, None)
    if moved:
        keys = operands.keys(instruction.reg(0))
        held |= {key: each for key, each in zip(keys, moved, strict=False) if each}
