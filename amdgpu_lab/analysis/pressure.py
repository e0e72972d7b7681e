"""Register pressure: how many 32-bit registers hold a value that is still needed.

Before allocation this counts virtual registers, as `llc -run-pass=amdgpu-print-rp` does: only the
live parts of a tuple count, and a class that may go to either vector file counts as VGPRs. Once a
file has no virtual registers left, its physical ones are counted, with `vcc` among the SGPRs.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .. import target
from ..mir import Block, Function, Instruction, Register, VirtReg
from .live_units import UnitLiveness, file_units, registers_in, units_written
from .liveness import Liveness, LiveSet, whole_lanes

FILES = "sgpr", "vgpr", "agpr"
# While counting, the classes that may go to either vector file are a file of their own.
_TALLIES = {"sgpr": 0, "vcc": 0, "vgpr": 1, "vs": 1, "agpr": 2, "av": 3}
_LOW_HALVES = int("01" * 4096, 2)


class Counts(NamedTuple):
    """A number of 32-bit registers in each file."""

    sgpr: int = 0
    vgpr: int = 0
    agpr: int = 0


@dataclass(frozen=True)
class PressurePoint:
    """The pressure around one instruction.

    `during` is the most that it needs at once. That is more than both `before` and `after` when a
    result is never read, or is early-clobber and so cannot share a register with a source. As in
    llc, a value of an `av` class and one of a VGPR class do not share one either.
    """

    instruction: Instruction
    before: Counts
    during: Counts
    after: Counts


@dataclass(frozen=True)
class LiveValue:
    """A live register, or the live part of one: `dwords` are its live 32-bit positions."""

    register: Register
    file: str
    dwords: tuple[int, ...] = (0,)

    def __str__(self) -> str:
        whole = isinstance(self.register, VirtReg) and _dwords(whole_lanes(self.register))
        if not whole or len(self.dwords) == whole:
            return str(self.register)
        return f"{self.register}.{'_'.join(f'sub{dword}' for dword in self.dwords)}"


class Pressure:
    """The pressure at each instruction of a function, debug instructions aside."""

    def __init__(self, function: Function) -> None:
        self.function = function
        kinds = {register: _kind_of(register) for register in function.virtual_registers}
        self._tally = {register: _TALLIES[kind] for register, kind in kinds.items() if kind}
        self._file = {register: (*FILES, "vgpr")[tally] for register, tally in self._tally.items()}
        self._counted_units = _allocated_units(set(self._file.values()))
        self._virtual = Liveness(function)
        self._physical = UnitLiveness(function)
        self._live_in_block: dict[Instruction, _Around] = {}
        self.points = [point for b in function.blocks for point in list(self._points(b))[::-1]]

    @property
    def peak(self) -> Counts:
        """The highest pressure in each file. The three need not be at one instruction."""
        return Counts(*map(max, zip(*(point.during for point in self.points), strict=True)))

    def peak_point(self, file: str) -> PressurePoint | None:
        """The first point at which "sgpr", "vgpr" or "agpr" pressure is highest."""
        return max(self.points, key=lambda point: point.during[FILES.index(file)], default=None)

    def file_of(self, register: Register) -> str | None:
        """The file in whose pressure a register counts, if it counts at all."""
        if isinstance(register, VirtReg):
            return self._file.get(register)
        files = zip(FILES, self._counted_units, strict=True)
        return next((file for file, counted in files if register.units & counted), None)

    def live_before(self, instruction: Instruction) -> list[LiveValue]:
        """The values that make up the point's `before`."""
        return self._values(*self._live_around(instruction)[0])

    def live_after(self, instruction: Instruction) -> list[LiveValue]:
        """The values that make up the point's `after`."""
        return self._values(*self._live_around(instruction)[1])

    def _live_around(self, instruction: Instruction) -> _Around:
        # One block is kept at a time: every live set of a large function would not fit.
        if instruction not in self._live_in_block:
            block = instruction.block
            both = zip(self._virtual.walk(block), self._physical.walk(block), strict=True)
            self._live_in_block = {v[0]: ((v[1], p[1]), (v[2], p[2])) for v, p in both}
        return self._live_in_block[instruction]

    def _values(self, virtual: LiveSet, units: int) -> list[LiveValue]:
        values = [
            LiveValue(register, self._file[register], _dword_positions(virtual[register]))
            for register in sorted(virtual.keys() & self._file.keys(), key=lambda r: r.index)
        ]
        for file, counted in zip(FILES, self._counted_units, strict=True):
            values += [LiveValue(register, file) for register in registers_in(units & counted)]
        return values

    def _points(self, block: Block) -> Iterator[PressurePoint]:
        """From the block's end to its start, keeping running totals for the virtual registers."""
        live = dict(self._virtual.live_out[block])
        totals = self._plus([0, 0, 0, 0], live)

        def change(register: VirtReg, lanes: int) -> None:
            if register in self._tally:
                totals[self._tally[register]] += _dwords(lanes) - _dwords(live.get(register, 0))
            live[register] = lanes

        steps = zip(self._virtual.effects[block][::-1], self._physical.walk(block), strict=True)
        for (instruction, reads, writes), (_, units_before, units_after) in steps:
            after = self._with_units(totals, units_after)
            for register, lanes in writes.items():
                change(register, live.get(register, 0) & ~lanes)
            written = units_after | units_written(instruction)
            writing = self._with_units(self._plus(totals, writes), written)
            for register, lanes in reads.items():
                change(register, live.get(register, 0) | lanes)
            reading = before = self._with_units(totals, units_before)
            if early := [op.register for op in instruction.defs if op.is_early_clobber]:
                virtual = {register: writes[register] for register in writes if register in early}
                units = sum(r.units for r in set(early) if not isinstance(r, VirtReg))
                reading = self._with_units(self._plus(totals, virtual), units_before | units)
            if not instruction.is_debug:
                during = list(map(max, reading, writing))
                yield PressurePoint(instruction, *map(_as_counts, (before, during, after)))

    def _plus(self, totals: list[int], live: LiveSet) -> list[int]:
        totals = list(totals)
        for register, lanes in live.items():
            if register in self._tally:
                totals[self._tally[register]] += _dwords(lanes)
        return totals

    def _with_units(self, totals: list[int], units: int) -> list[int]:
        pairs = zip(totals, (*self._counted_units, 0), strict=True)
        return [total + _dwords(units & counted) for total, counted in pairs]


_Around = tuple[tuple[LiveSet, int], tuple[LiveSet, int]]


def _kind_of(register: VirtReg) -> str | None:
    """None for a register that nothing names, or that GlobalISel has not yet given a bank."""
    if not register.operands:
        return None
    return register.reg_class.kind if register.reg_class else register.bank


def _allocated_units(virtual_files: set[str]) -> tuple[int, int, int]:
    """For each file, the physical registers that count: none while it has virtual ones."""
    sgprs = 0 if "sgpr" in virtual_files else file_units("sgpr") | target.register("vcc").units
    if virtual_files & {"vgpr", "agpr"}:
        return sgprs, 0, 0
    return sgprs, file_units("vgpr"), file_units("agpr")


def _dwords(halves: int) -> int:
    """How many 32-bit registers a lane mask or a set of units touches."""
    return ((halves | halves >> 1) & _LOW_HALVES).bit_count()


def _dword_positions(lanes: int) -> tuple[int, ...]:
    return tuple(dword for dword in range(lanes.bit_length() + 1 >> 1) if lanes >> 2 * dword & 3)


def _as_counts(totals: list[int]) -> Counts:
    sgprs, vgprs, agprs, either = totals
    return Counts(sgprs, vgprs + either, agprs)
