"""Facts about the hardware and LLVM's description of it: opcodes, registers and subtargets."""

from .classes import RegClass, base_class, class_for, reg_class
from .constants import is_inline_constant, is_inline_value, signed
from .opcodes import Opcode, OperandInfo, find_opcode, opcode, opcode_names
from .registers import (
    NOREG,
    PhysReg,
    SubRegIndex,
    compose,
    first_units,
    numbered,
    register,
    register_at,
    subreg,
    subreg_at,
    units_of,
)
from .subtarget import Subtarget, processors, subtarget

__all__ = [
    "NOREG",
    "Opcode",
    "OperandInfo",
    "PhysReg",
    "RegClass",
    "SubRegIndex",
    "Subtarget",
    "base_class",
    "class_for",
    "compose",
    "find_opcode",
    "first_units",
    "is_inline_constant",
    "is_inline_value",
    "numbered",
    "opcode",
    "opcode_names",
    "processors",
    "reg_class",
    "register",
    "register_at",
    "signed",
    "subreg",
    "subreg_at",
    "subtarget",
    "units_of",
]
