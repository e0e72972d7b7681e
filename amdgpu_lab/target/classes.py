"""Register classes: the sets of physical registers that a virtual register may be given."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cache, cached_property

from ..errors import TargetError, did_you_mean
from ._tables import table
from .registers import PhysReg, SubRegIndex, register_at

_ALIGNMENT, _HAS_VGPR, _HAS_AGPR, _HAS_SGPR = 3, 4, 8, 16


@dataclass(frozen=True, eq=False)
class RegClass:
    """One of LLVM's register classes. Classes are interned: compare them with `is`."""

    id: int
    llvm_name: str
    bits: int
    is_allocatable: bool
    allocation_priority: int
    has_global_priority: bool
    copy_cost: int
    _flags: int
    lane_mask: int
    _subclasses: int
    _member_runs: str

    def __repr__(self) -> str:
        return self.name

    @cached_property
    def name(self) -> str:
        return self.llvm_name.lower()

    @property
    def dwords(self) -> int:
        return (self.bits + 31) // 32

    @property
    def has_sgprs(self) -> bool:
        return bool(self._flags & _HAS_SGPR)

    @property
    def has_vgprs(self) -> bool:
        return bool(self._flags & _HAS_VGPR)

    @property
    def has_agprs(self) -> bool:
        return bool(self._flags & _HAS_AGPR)

    @cached_property
    def kind(self) -> str:
        """ "sgpr", "vgpr", "agpr", "av" (either vector file) or "vs" (scalar or vector)."""
        if self.has_sgprs:
            return "vs" if self.has_vgprs or self.has_agprs else "sgpr"
        if self.has_agprs:
            return "av" if self.has_vgprs else "agpr"
        return "vgpr"

    @property
    def is_scalar(self) -> bool:
        return self.kind == "sgpr"

    @property
    def is_vector(self) -> bool:
        return not self.has_sgprs

    @property
    def is_aligned(self) -> bool:
        """Whether this is a class of vector tuples that start at even registers."""
        return self._flags & _ALIGNMENT == 2

    @cached_property
    def _runs(self) -> list[tuple[range, int]]:
        runs = json.loads(self._member_runs)
        return [(range(first, last + 1, step), size) for first, last, step, size in runs]

    @cached_property
    def members(self) -> tuple[PhysReg, ...]:
        """The registers, in LLVM's allocation order."""
        found = (register_at(start, size) for starts, size in self._runs for start in starts)
        return tuple(reg for reg in found if reg)

    def __contains__(self, reg: PhysReg) -> bool:
        return any(reg.size == size and reg.start in starts for starts, size in self._runs)

    def includes(self, other: RegClass) -> bool:
        """Whether `other` is this class or a subclass of it."""
        return bool(self._subclasses >> other.id & 1)

    def common_subclass(self, other: RegClass) -> RegClass | None:
        """The largest class within both."""
        return _largest(self._subclasses & other._subclasses)

    def subclasses(self) -> list[RegClass]:
        """This class and those within it, largest first."""
        return [
            class_by_id(i)
            for i in range(self._subclasses.bit_length())
            if self._subclasses >> i & 1
        ]

    def allocatable_subclass(self) -> RegClass | None:
        """The largest class within this one that a virtual register may have."""
        return next((rc for rc in self.subclasses() if rc.is_allocatable), None)

    @cached_property
    def _relations(self) -> dict[str, dict[str, int | str]]:
        relations: dict[str, dict[str, int | str]] = json.loads(table("class_relations")[self.id])
        return relations

    def _related(self, relation: str, index: SubRegIndex | None) -> RegClass | None:
        if index is None:
            return self
        found = self._relations[relation].get(str(index.number))
        return None if found is None else class_by_id(int(found))

    def subclass_with(self, index: SubRegIndex | None) -> RegClass | None:
        """The largest subclass whose registers all have the part `index`."""
        return self._related("with_subreg", index)

    def class_of_part(self, index: SubRegIndex | None) -> RegClass | None:
        """The class of the part `index` of these registers."""
        return self._related("of_subreg", index)

    def subclass_whose_part_is(self, index: SubRegIndex, part: RegClass) -> RegClass | None:
        """The largest subclass whose registers have their part `index` in the class `part`."""
        wider = part._relations["projections"].get(str(index.number), "0")
        return _largest(int(str(wider), 16) & self._subclasses)


def _largest(classes: int) -> RegClass | None:
    # LLVM numbers a class before its subclasses.
    return class_by_id((classes & -classes).bit_length() - 1) if classes else None


@cache
def class_by_id(number: int) -> RegClass:
    row = table("registers")["classes"][number]
    name, bits, allocatable, priority, is_global, cost, flags, lanes, subclasses, members = row
    masks = int(lanes, 16), int(subclasses, 16)
    return RegClass(
        number, name, bits, allocatable, priority, is_global, cost, flags, *masks, members
    )


@cache
def class_ids() -> dict[str, int]:
    return {row[0].lower(): number for number, row in enumerate(table("registers")["classes"])}


def reg_class(name: str) -> RegClass:
    """The class that MIR calls `name`, such as `vreg_64`."""
    if name not in class_ids():
        hint = did_you_mean(name, class_ids())
        raise TargetError(f"there is no register class '{name}'", hint=hint)
    return class_by_id(class_ids()[name])


def base_class(reg: PhysReg) -> RegClass | None:
    """The class that LLVM takes a physical register to have; None for the likes of $mode."""
    return class_by_id(reg.base_class_id) if reg.base_class_id >= 0 else None


def class_for(kind: str, bits: int, *, aligned: bool = False) -> RegClass:
    """The usual class for `bits` bits of the kind "sgpr", "vgpr", "agpr" or "av"."""
    if kind == "sgpr":
        return reg_class({16: "sreg_32", 32: "sreg_32", 64: "sreg_64"}.get(bits, f"sgpr_{bits}"))
    if bits <= 32:
        narrow = {("vgpr", 1): "vreg_1", ("vgpr", 16): "vgpr_16", ("agpr", 16): "agpr_lo16"}
        return reg_class(narrow.get((kind, bits), f"{kind}_32"))
    prefix = {"vgpr": "vreg", "agpr": "areg", "av": "av"}[kind]
    return reg_class(f"{prefix}_{bits}{'_align2' if aligned else ''}")
