"""Finds the operands that hold floats, for the stepper to show and for inputs to be held to.

A reading is "float", "double", "half" or "bfloat". The last two stand for both halves of a dword,
unless ".low" or ".high" follows. The stepper's `values.js` has a function for each.
"""

from __future__ import annotations

import re

from ...mir import Instruction, Reg
from ...target import find_opcode
from ...target.matrix import matrix_shape
from ..decode.operands import Operands
from ..interpreter import StandIn

_READINGS = {"f32": "float", "f64": "double", "f16": "half", "bf16": "bfloat"}
ARRAY_READINGS = {"float32": "float", "float16": "half", "bfloat16": "bfloat", "int32": "decimal"}
_OP_SEL, _OP_SEL_HI = 4, 8  # Bits of a source's modifiers. The second is also the result's op_sel.
_WORD_0, _WORD_1, _DWORD = 4, 5, 6  # SDWA's selections. The others are bytes.
_TYPE = re.compile(r"_((?:BF|FP|[BFIU])\d+)(?=_|$)")
# The tables say how a constant is encoded, which for these is not how the source is read.
_UNLIKE_THE_TABLES = (
    (r"V_(LDEXP|CMPX?_CLASS)", ("src1",), ""),
    (r"V_CVT_PK_F32_[BF][FP]8", ("src0",), ""),
    (r"V_CVT_F32_BF16", ("src0",), "bf16"),
    (r"V_PK_FMAC_F16", ("src0", "src1"), "v2f16"),
)
_ENCODING = re.compile(r"(_e32|_e64)?(_dpp8?|_sdwa)?$")
_MATRIX = re.compile(r"V_(MFMA|SMFMAC|WMMA|SWMMAC)_")
_GIVES_A_PAIR = re.compile(r"V_(PK_|CVT_PK|CVT_SCALEF32_PK|PACK_)")


def float_reading(operand: Reg) -> str:
    """Return how the instruction reads or writes this operand, or "" if it is not a float."""
    instruction = operand.instruction
    if isinstance(instruction, StandIn):
        type = instruction.values[operand.position].type
        kind = type.scalar.kind if type.scalar.is_float and type.scalar.bits <= 64 else ""
        return f"{kind}.low" if kind and type.bits == 16 else kind
    if operand.is_implicit or not (instruction.opcode.is_valu or instruction.opcode.is_salu):
        return ""
    kind = _source_type(operand) if operand.is_use else _result_type(operand)
    reading = _READINGS.get(kind.removeprefix("v2"), "")
    if reading == "double":
        return reading if operand.bits == 64 else ""
    if reading in ("half", "bfloat") and not kind.startswith("v2"):
        half = _half(operand)
        return half and f"{reading}.{half}"
    return reading


def _name_of(operand: Reg) -> str:
    info = operand.instruction.info(operand.position)
    return info.name if info else ""


def _source_type(operand: Reg) -> str:
    instruction, name = operand.instruction, _name_of(operand)
    info = instruction.info(operand.position)
    if not info or "CNDMASK" in instruction.name:
        return ""
    for pattern, sources, kind in _UNLIKE_THE_TABLES:
        if name in sources and re.match(pattern, instruction.name):
            return kind
    if _MATRIX.match(instruction.name):
        return _matrix_type(instruction, name)
    if "_MIX" in instruction.name and name.startswith("src"):
        return info.value_type if instruction.imm(f"{name}_modifiers") & _OP_SEL_HI else "f32"
    if info.value_type or name not in ("src0", "src1", "src2"):
        return info.value_type
    # The tables give no type to a source that cannot be a constant, but in the long encoding most
    # can. Failing that, an accumulator has the type of the result, and any other has that of the
    # first source.
    long = find_opcode(_ENCODING.sub("", instruction.name) + "_e64")
    if long and name in long.positions and (kind := long.operands[long.positions[name]].value_type):
        return kind
    if name == "src2":
        return _result_type(instruction.reg(0)) if instruction.opcode.num_defs else ""
    first = next((each for each in instruction.opcode.operands if each.name == "src0"), None)
    named = _TYPE.findall(instruction.name)
    return (first and first.value_type) or (named[-1].lower() if named else "")


def _matrix_type(instruction: Instruction, source: str) -> str:
    if not (shape := matrix_shape(instruction.opcode, instruction.function.subtarget)):
        return ""
    addend = "" if shape.is_sparse else shape.d_type  # Its third source may hold indices.
    kind = {"src0": shape.a_type, "src1": shape.b_type, "src2": addend}.get(source, "")
    return "v2" * kind.endswith("16") + kind


def _result_type(operand: Reg) -> str:
    """The tables have no types for results, but an opcode's name gives that type first."""
    name = operand.instruction.name
    named = _TYPE.search(name.replace("V_PACK_B32", "V_PACK"))
    if operand.position or "_CMP" in name or not named:
        return ""
    return "v2" * bool(_GIVES_A_PAIR.match(name)) + named[1].lower()


def _half(operand: Reg) -> str:
    """Return which half of its dword a 16-bit operand takes, or "" if it takes a byte."""
    instruction = operand.instruction
    name = _name_of(operand) if operand.is_use else "dst"
    selection = instruction.imm(f"{name}_sel", _DWORD)
    if operand.bits == 16:
        is_high = Operands.is_high_half(operand)
    elif selection != _DWORD:
        return {_WORD_0: "low", _WORD_1: "high"}.get(selection, "")
    elif operand.is_use:
        is_high = bool(instruction.imm(f"{name}_modifiers") & _OP_SEL)
    elif instruction.opcode.is_vop3p:
        is_high = "MIXHI" in instruction.name
    else:
        is_high = bool(instruction.imm("src0_modifiers") & _OP_SEL_HI)
    return "high" if is_high else "low"
