"""Physical registers and subregister indices.

All registers lie on one line of 16-bit *units*: the SGPRs, the special registers, the VGPRs and
the AGPRs. A register is a run of units, so overlap and containment are integer arithmetic, and a
set of registers is one bit mask. Registers and indices are interned: compare them with `is`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import ClassVar

from ..errors import TargetError, did_you_mean
from ._tables import table


@dataclass(frozen=True, eq=False)
class SubRegIndex:
    """A part of a wider register, such as `sub2_sub3`. Offset and size are in bits."""

    name: str
    number: int
    offset: int
    bits: int
    lane_mask: int

    def __repr__(self) -> str:
        return self.name

    @property
    def dwords(self) -> range:
        """The 32-bit positions that this part touches."""
        return range(self.offset // 32, (self.offset + self.bits + 31) // 32)


@cache
def subreg_indices() -> dict[str, SubRegIndex]:
    """Every index by name, in LLVM's order."""
    rows = table("registers")["subregisters"]
    return {row[0]: SubRegIndex(row[0], number, *row[1:]) for number, row in enumerate(rows)}


@cache
def _indices_by_place() -> dict[tuple[int, int], SubRegIndex]:
    return {(index.offset, index.bits): index for index in subreg_indices().values()}


def subreg(name: str) -> SubRegIndex:
    """The index with this name."""
    if name not in subreg_indices():
        hint = did_you_mean(name, subreg_indices())
        raise TargetError(f"there is no subregister index '{name}'", hint=hint)
    return subreg_indices()[name]


def subreg_at(offset: int, bits: int) -> SubRegIndex | None:
    """The index for `bits` bits from bit `offset`, if LLVM has one."""
    return _indices_by_place().get((offset, bits))


def compose(outer: SubRegIndex | None, inner: SubRegIndex | None) -> SubRegIndex | None:
    """The index of part `inner` of part `outer`. None stands for the whole register."""
    if outer is None or inner is None:
        return outer or inner
    return subreg_at(outer.offset + inner.offset, inner.bits)


@dataclass(frozen=True, eq=False)
class PhysReg:
    """A hardware register or a tuple of them: `size` units from unit `start`."""

    is_virtual: ClassVar[bool] = False

    name: str
    file: str  # "sgpr", "ttmp", "special", "vgpr", "agpr", or "" for $noreg
    start: int
    size: int
    base_class_id: int = -1

    def __repr__(self) -> str:
        return f"${self.name}"

    @cached_property
    def units(self) -> int:
        """The units that this register covers, as a bit mask."""
        return ((1 << self.size) - 1) << self.start

    @property
    def bits(self) -> int:
        return 16 * self.size

    @property
    def index(self) -> int:
        """The number of the first 32-bit register within its file: 4 for $sgpr4_sgpr5."""
        return self.start // 2 - int(table("registers")["files"][self.file])

    @property
    def is_vector(self) -> bool:
        """Whether it holds a value per lane."""
        return self.file in ("vgpr", "agpr")

    @property
    def is_constant(self) -> bool:
        """Whether it always reads the same, like $sgpr_null."""
        return self.name in table("registers")["constant"]

    def overlaps(self, other: PhysReg) -> bool:
        return bool(self.units & other.units)

    def contains(self, other: PhysReg) -> bool:
        return other.size > 0 and not other.units & ~self.units

    def part(self, index: SubRegIndex | None) -> PhysReg | None:
        """The subregister at `index`, or None if there is no such register."""
        if index is None:
            return self
        if index.offset + index.bits > self.bits or index.bits == self.bits:
            return None
        return register_at(self.start + index.offset // 16, index.bits // 16)

    @cached_property
    def dwords(self) -> tuple[PhysReg, ...]:
        """The 32-bit registers that this one is made of (or is half of)."""
        first = self.start & ~1
        found = [register_at(unit, 2) for unit in range(first, self.start + self.size, 2)]
        return tuple(reg for reg in found if reg) or ((self,) if self.size else ())


NOREG = PhysReg("noreg", "", 0, 0)
_NUMBERED = re.compile(r"(sgpr|vgpr|agpr|ttmp)(\d{1,4})(?:_(lo|hi)16$)?")


@cache
def _special_names() -> dict[tuple[int, int], str]:
    return {tuple(place): name for name, place in table("registers")["special"].items()}


@cache
def register_at(start: int, size: int) -> PhysReg | None:
    """The register made of exactly these units, if there is one."""
    facts = table("registers")
    for first, last, step, run_size, base_class in facts["registers"]:
        if run_size == size and start in range(first, last + 1, step):
            file, base = [item for item in facts["files"].items() if 2 * item[1] <= start][-1]
            number = start // 2 - base
            if file == "special":
                name = _special_names()[start, size]
            elif size == 1:
                name = f"{file}{number}_{'hi' if start % 2 else 'lo'}16"
            else:
                name = "_".join(f"{file}{number + i}" for i in range(size // 2))
            return PhysReg(name, file, start, size, base_class)
    return None


def numbered(file: str, index: int, dwords: int = 1) -> PhysReg | None:
    """`numbered("sgpr", 4, 2)` is $sgpr4_sgpr5; None if that tuple is misaligned or too high."""
    found = register_at(2 * (table("registers")["files"][file] + index), 2 * dwords)
    return found if found and found.file == file else None


@cache
def register(name: str) -> PhysReg:
    """The register that MIR calls `$name`."""
    name = name.removeprefix("$")
    if name == "noreg":
        return NOREG
    facts = table("registers")
    found, hint = None, ""
    if name in facts["special"]:
        found = register_at(*facts["special"][name])
    elif match := _NUMBERED.match(name):
        start = 2 * (facts["files"][match[1]] + int(match[2])) + (match[3] == "hi")
        found = register_at(start, 1 if match[3] else 2 * name.count("_") + 2)
        if "_" in name:
            hint = "a tuple lists consecutive registers"
            if match[1] == "sgpr":
                hint += "; an SGPR pair starts at an even one, a wider tuple at a multiple of 4"
    if found is None or found.name != name:
        hint = hint or did_you_mean(name, [*facts["special"], "vgpr0", "sgpr0"], "$")
        raise TargetError(f"there is no register ${name}", hint=hint)
    return found


def units_of(registers: Iterable[PhysReg]) -> int:
    units = 0
    for each in registers:
        units |= each.units
    return units


def first_units(file: str, count: int) -> int:
    """The units of the first `count` registers of a file."""
    return ((1 << 2 * count) - 1) << 2 * int(table("registers")["files"][file])


def preserved_units(mask_name: str) -> int:
    """The units that a call keeps, for a register mask such as `csr_amdgpu`."""
    return int(register_masks()[mask_name], 16)


def register_masks() -> dict[str, str]:
    masks: dict[str, str] = table("registers")["register_masks"]
    return masks
