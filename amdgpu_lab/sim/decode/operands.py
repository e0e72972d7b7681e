"""How a function's operands are read and written: from the model to register keys."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from ...abi.stack import FrameLayout
from ...analysis.per_lane import per_lane_scalars
from ...mir import (
    FrameIndex,
    Function,
    Imm,
    Instruction,
    Operand,
    Reg,
    Register,
    Symbol,
    VirtReg,
    stage_of,
)
from ...target import NOREG, PhysReg
from ..errors import Unsupported
from ..lanes import (
    UINT,
    ZERO,
    Word,
    join,
    lanes_of,
    split,
    uint32,
)
from ..memory.spaces import PRIVATE_REGION, SHARED_REGION
from ..state.keys import FRAME, SCC, physical_key
from ..state.linked import Linked
from ..state.names import short_name
from ..state.registers import PAIR, VECTOR
from ..state.steps import NOWHERE, Target, constant
from ..state.waves import Waves, Words
from .modes import Mode

Reader = Callable[[Waves], Word]

_CONSTANT_REGISTERS = {
    "src_shared_base": SHARED_REGION << 32,
    "src_shared_limit": (SHARED_REGION << 32) + 0xFFFFFFFF,
    "src_private_base": PRIVATE_REGION << 32,
    "src_private_limit": (PRIVATE_REGION << 32) + 0xFFFFFFFF,
    "src_flat_scratch_base": PRIVATE_REGION << 32,
    "src_flat_scratch_base_hi": PRIVATE_REGION,
}
# Graphics code names these as sources. They are no registers, so they are not merely undefined.
_NOT_SIMULATED = "lds_direct", "src_pops_exiting_wave_id"
_SIXTEEN, _LOW, _HIGH = uint32(16), uint32(0xFFFF), uint32(0xFFFF0000)


class Sink(NamedTuple):
    """Where a result goes, and what turns it into one word per target (None: it is one)."""

    targets: tuple[Target, ...]
    spread: Callable[[Waves, Word], Words] | None = None


class Operands:
    """The operands of one function within a program."""

    def __init__(self, program: Linked, function: Function) -> None:
        self.program, self.function = program, function
        self.subtarget, self.stage = function.subtarget, stage_of(function)
        self.lanes = lanes_of(function.subtarget.wave_size)
        self.frame = FrameLayout(function)
        self.per_lane = set() if program.as_hardware else per_lane_scalars(function)
        self.exec, self.vcc = Reg(self.subtarget.exec), Reg(self.subtarget.vcc)

    @cached_property
    def mode(self) -> Mode:
        return Mode(self.program)

    @cached_property
    def uses_gpr_indexing(self) -> bool:
        """Whether the function turns GPR indexing on, itself or in inline assembly."""
        return any(
            each.name == "S_SET_GPR_IDX_ON" or each.is_inline_asm
            for each in self.function.instructions()
        ) and self.subtarget.generation in (8, 9)

    # Places

    def key(self, operand: Reg) -> int:
        """The key of the operand's first dword."""
        offset = operand.subreg.offset // 32 if operand.subreg else 0
        return self.register_key(operand.register) + offset

    def register_key(self, register: Register) -> int:
        if isinstance(register, PhysReg):
            return physical_key(register)
        if register.reg_class is None:
            raise Unsupported(f"{register} has no register class")
        is_vector = register.reg_class.kind != "sgpr" or register in self.per_lane
        return self.program.keys.of(register, register.reg_class.dwords, is_vector)

    def keys(self, operand: Reg) -> range:
        first = self.key(operand)
        return range(first, first + (operand.bits + 31) // 32)

    def varies(self, operand: Operand | None) -> bool:
        """Whether the operand may hold a different value in each lane."""
        if not isinstance(operand, Reg):
            return False
        key = self.key(operand)
        return key >= VECTOR or (key == SCC and bool(self.per_lane))

    @staticmethod
    def is_high_half(operand: Reg) -> bool:
        if isinstance(operand.register, PhysReg):
            return bool(operand.register.start % 2)
        return bool(operand.subreg and operand.subreg.offset % 32)

    # Reading

    def read(self, operand: Operand, bits: int = 32, *, high: bool = False) -> Reader:
        """The low `bits` bits as an unsigned word; with `high`, the upper half of a dword."""
        unsigned = UINT[bits]
        if (value := self.constant_value(operand)) is not None:
            return constant(unsigned((value >> 16 * high) & (1 << bits) - 1))
        if isinstance(operand, FrameIndex):
            offset = uint32(self.frame.offsets[operand.slot])
            return lambda waves: unsigned(waves[FRAME] + offset)
        if not isinstance(operand, Reg) or (operand.physical or NOREG).name in _NOT_SIMULATED:
            raise Unsupported(f"the operand {operand} has no value that can be simulated")
        if flag := self._status_bit(operand):
            return lambda waves: unsigned(flag(waves))
        key = self.key(operand)
        if bits == 64 and operand.bits > 32:
            if key < VECTOR and key % 2 == 0:
                return itemgetter(PAIR + key)
            return lambda waves: join(waves[key], waves[key + 1])
        if self.is_high_half(operand) if operand.bits == 16 else high:
            return lambda waves: unsigned(waves[key] >> _SIXTEEN)
        return itemgetter(key) if bits == 32 else lambda waves: unsigned(waves[key])

    def constant_value(self, operand: Operand) -> int | None:
        if isinstance(operand, Imm):
            return operand.value
        if isinstance(operand, Symbol):
            return self.program.symbols.value(operand, self.function)
        if isinstance(operand, Reg) and (register := operand.physical):
            if register is NOREG or register.is_constant or register.name.startswith("sgpr_null"):
                return _CONSTANT_REGISTERS.get(register.name, 0)
        return None

    def _status_bit(self, operand: Reg) -> Reader | None:
        match operand.physical and operand.physical.name:
            case "scc" | "src_scc":
                return itemgetter(SCC)
            case "src_execz":
                return lambda waves: waves.exec == 0
            case "src_vccz":
                vcc = self.read(self.vcc, self.lanes.size)
                return lambda waves: vcc(waves) == 0
        return None

    def read_dwords(self, operand: Operand, count: int = 0) -> list[Reader]:
        """One reader per dword; by default as many as the register has."""
        count = count or (len(self.keys(operand)) if isinstance(operand, Reg) else 1)
        if (value := self.constant_value(operand)) is not None:
            return [constant(uint32(value >> 32 * i & 0xFFFFFFFF)) for i in range(count)]
        if not isinstance(operand, Reg) or operand.bits <= 32:
            return [self.read(operand), *[constant(ZERO)] * (count - 1)]
        return [itemgetter(self.key(operand) + index) for index in range(count)]

    def read_flags(self, operand: Operand) -> Reader:
        """A lane mask, as one bool per lane."""
        if isinstance(operand, Reg) and operand.bits == 1:  # A vreg_1.
            word = self.read(operand)
            return lambda waves: word(waves) != 0
        mask, unpack = self.read(operand, self.lanes.size), self.lanes.unpack
        return lambda waves: unpack(mask(waves))

    def read_mask(self, operand: Operand) -> Reader:
        """A lane mask, as a scalar word."""
        if not self.varies(operand):
            return self.read(operand, self.lanes.size)
        flags, pack = self.read_flags(operand), self.lanes.pack
        return lambda waves: pack(flags(waves)) & waves.exec

    # Writing

    def target(self, operand: Reg, dword: int = 0) -> Target:
        if self.constant_value(operand) is not None:
            return NOWHERE
        key = self.key(operand) + dword
        return Target(key, "masked" if key >= VECTOR else "whole")

    def sink(
        self,
        operand: Reg,
        bits: int,
        *,
        high: bool = False,
        clears: bool = False,
        tied: Operand | None = None,
    ) -> Sink:
        """The destination of an unsigned word of `bits` bits.

        Sixteen bits go to the low half of a dword, or the `high` one, and the other half is kept
        (or taken from a `tied` operand) unless the instruction `clears` it.
        """
        target = self.target(operand)
        key = target.key
        if target is NOWHERE:
            return Sink((NOWHERE,), lambda waves, word: (ZERO,))
        if bits == 64:
            if key < VECTOR and key % 2 == 0:
                return Sink((Target(key, "pair"),))
            return Sink((target, self.target(operand, 1)), lambda waves, word: split(word))
        if bits == 32:
            return Sink((target,))
        if operand.bits == 16:
            is_whole = isinstance(operand.register, VirtReg) and not operand.subreg
            high, clears = self.is_high_half(operand), is_whole
        old = self.key(tied) if isinstance(tied, Reg) and operand.bits > 16 else key
        if high:
            return Sink((target,), lambda w, word: (w[old] & _LOW | uint32(word) << _SIXTEEN,))
        if clears:
            return Sink((target,), lambda waves, word: (uint32(word),))
        return Sink((target,), lambda waves, word: (waves[old] & _HIGH | word,))

    def flags_sink(self, operand: Reg) -> Sink:
        """The destination of one bool per lane. Inactive lanes get 0."""
        if operand.bits == 1:
            return Sink((self.target(operand),), lambda waves, flags: (uint32(flags),))
        targets, spread = self.sink(operand, self.lanes.size)
        pack = self.lanes.pack
        if spread:
            return Sink(targets, lambda waves, flags: spread(waves, pack(flags) & waves.exec))
        return Sink(targets, lambda waves, flags: (pack(flags) & waves.exec,))

    def is_scalar_place(self, operand: Reg) -> bool:
        return self.key(operand) < VECTOR

    # Words for people

    def name(self, operand: Operand | None) -> str:
        return short_name(operand, self.function)


def needed(instruction: Instruction, name: str) -> Operand:
    """A named operand that the instruction cannot run without."""
    operand = instruction.get(name)
    if operand is None:
        raise Unsupported(f"it has no '{name}' operand")
    return operand
