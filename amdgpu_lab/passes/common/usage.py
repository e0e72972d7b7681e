"""Which physical registers a whole function touches, and the live-in lists of its blocks."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

from ...analysis.budget import reserved_units
from ...analysis.live_units import units_clobbered, units_written
from ...mir import ALL_LANES, Block, Function, Reg
from ...target import PhysReg, RegClass
from ...target.registers import preserved_units
from .calls import has_narrowed_mask


def named_units(function: Function) -> int:
    """The units that any operand names."""
    units = 0
    for instruction in function.instructions():
        for operand in () if instruction.is_debug else instruction.operands:
            if isinstance(operand, Reg) and isinstance(operand.register, PhysReg):
                units |= operand.register.units
    return units


def clobbered_units(function: Function) -> int:
    """The units that the function's calls may overwrite."""
    units = 0
    for instruction in function.instructions():
        units |= units_clobbered(instruction)
    return units


def assumed_clobbers(function: Function) -> int:
    """llc notes what calls may overwrite on reading MIR, before it learns that they do less."""
    has_learnt = any(map(has_narrowed_mask, function.instructions()))
    return clobbered_units(function) | (~preserved_units("csr_amdgpu") if has_learnt else 0)


def touched_units(function: Function) -> int:
    return named_units(function) | assumed_clobbers(function)


def modified_units(function: Function) -> int:
    units = clobbered_units(function)
    for instruction in function.instructions():
        units |= units_written(instruction)
    return units


def first_unused(
    function: Function, registers: Iterable[PhysReg], avoid: int = 0
) -> PhysReg | None:
    """The first of `registers` that is not reserved and that the function never touches."""
    taken = avoid | reserved_units(function) | touched_units(function)
    return next((register for register in registers if not register.units & taken), None)


def first_free(reg_class: RegClass, taken: int) -> PhysReg | None:
    return next((register for register in reg_class.members if not register.units & taken), None)


def rename(function: Function, old: PhysReg, new: PhysReg) -> None:
    """Make every operand that names exactly `old` name `new`."""
    for instruction in function.instructions():
        for operand in instruction.registers:
            if operand.register is old:
                operand.register = new


def add_live_ins(block: Block, *registers: PhysReg) -> None:
    """List more registers as live into a block, and put the list in llc's order."""
    lanes = block.live_ins | dict.fromkeys(registers, ALL_LANES)
    block.live_ins = {register: lanes[register] for register in sorted(lanes, key=llvm_order)}


@cache
def llvm_order(register: PhysReg) -> tuple[int, list[str], list[int]]:
    """A key that sorts as LLVM numbers registers: named ones, numbered ones, halves, tuples."""
    if register.size > 2 and register.file != "special":
        return 9, [register.file], [register.size, register.start]
    words = re.findall(r"\D+", register.name.upper())
    numbers = [int(digits) for digits in re.findall(r"\d+", register.name)]
    return len(words) + len(numbers), words, numbers
