"""COPY and the pseudos that are copies in disguise."""

from __future__ import annotations

from collections.abc import Sequence

from ...mir import Imm, Instruction, Operand, Reg, SubRegRef
from ...target import SubRegIndex, compose
from ..errors import Unsupported
from ..lanes import (
    UINT,
    Word,
    int32,
    select,
    uint32,
)
from ..state.keys import SCC
from ..state.registers import VECTOR, other_worlds
from ..state.steps import Step, Target, in_every_lane, in_turn, nothing, operation
from ..state.waves import Waves, Words
from .operands import Operands, Reader, Sink
from .results import SCC_SINK, before

_COPIES = {"COPY", "COPY_TO_REGCLASS", "WQM", "SOFT_WQM", "STRICT_WQM", "STRICT_WWM", "ARITH_FENCE"}
Move = tuple[Reader, Sink]


def decode(instruction: Instruction, operands: Operands) -> Step | None:
    name = instruction.name
    if name in ("IMPLICIT_DEF", "INIT_UNDEF"):
        return _undefine(instruction, operands)
    if name in _COPIES or name == "WWM_COPY":
        moves = copy(instruction.reg(0), instruction[1], operands)
        step = as_step(instruction, moves, f"Copies {operands.name(instruction[1])}")
        return in_every_lane(step) if name == "WWM_COPY" else step
    if name == "KILL":
        return _kill(instruction, operands)
    if name == "REG_SEQUENCE":
        parts = instruction.parts()
        if len(instruction.explicit_operands) != 1 + 2 * len(parts):
            raise Unsupported("it needs registers, with a subregister index after each")
        moves = [
            m for part, at in parts for m in copy(_part(instruction.reg(0), at), part, operands)
        ]
        names = ", ".join(operands.name(part) for part, _ in parts)
        return as_step(instruction, moves, f"Puts {names} side by side")
    if name == "EXTRACT_SUBREG":
        source = _part(instruction.reg(1), _index(instruction[2]))
        return as_step(instruction, copy(instruction.reg(0), source, operands), f"Copies {source}")
    if name in ("INSERT_SUBREG", "SUBREG_TO_REG"):
        return _insert(instruction, operands)
    return None


def _index(operand: Operand) -> SubRegIndex:
    if not isinstance(operand, SubRegRef):
        raise Unsupported(f"{operand} is not a subregister index")
    return operand.index


def _part(whole: Reg, index: SubRegIndex) -> Reg:
    if whole.physical is None:
        if index.offset + index.bits > whole.bits:
            raise Unsupported(f"{whole} has no part {index}")
        return Reg(whole.register, compose(whole.subreg, index))
    if part := whole.physical.part(index):
        return Reg(part)
    raise Unsupported(f"{whole} has no part {index}")


def as_step(instruction: Instruction, moves: Sequence[Move], meaning: str) -> Step:
    """All the reads, then all the writes. Two halves of one dword are merged."""
    targets = [target for _, sink in moves for target in sink.targets]
    if len(set(targets)) < len(targets):
        return in_turn(instruction, [as_step(instruction, [m], meaning) for m in moves], meaning)

    def compute(waves: Waves) -> Words:
        words: list[Word] = []
        for read, (_, spread) in moves:
            words += spread(waves, read(waves)) if spread else (read(waves),)
        return words

    reads_across = any(target.mode != "masked" for target in targets)
    return operation(instruction, compute, targets, meaning, across_lanes=reads_across)


def copy(destination: Reg, source: Operand, operands: Operands) -> list[Move]:
    """The moves that copy one operand to a register, whatever their kinds."""
    size = operands.lanes.size
    source_bits = source.bits if isinstance(source, Reg) else destination.bits
    if operands.key(destination) == SCC:
        return [(_as_condition(destination, source, operands), SCC_SINK)]
    if isinstance(source, Reg) and operands.key(source) == SCC:
        return [_from_scc(destination, source, operands)]
    if destination.bits == 1 and source_bits > 1:
        word = operands.read(source)
        is_mask = source_bits == size and isinstance(source, Reg) and not _is_vgpr(source)
        flags = operands.read_flags(source) if is_mask else lambda waves: word(waves) != 0
        return [(flags, operands.flags_sink(destination))]
    if source_bits == 1 and destination.bits > 1 and not _is_vgpr(destination):
        return [(operands.read_flags(source), operands.flags_sink(destination))]
    is_whole_dwords = min(source_bits, destination.bits) >= 32
    if isinstance(source, Reg) and source.is_undef and source.virtual and is_whole_dwords:
        # Whatever the register holds, the result is undefined: read a dword that nothing writes.
        is_vector = not operands.is_scalar_place(destination)
        blank = operands.program.keys.of(("undef", is_vector), 1, is_vector)
        dwords = range(len(operands.keys(destination)))
        return [(lambda w: w[blank], Sink((operands.target(destination, i),))) for i in dwords]
    # A scalar register has room for one value: hardware would take the first active lane's.
    collapses = operands.is_scalar_place(destination) and operands.varies(source)
    finish = Waves.first_active if collapses else None
    if 16 in (destination.bits, source_bits):
        sink = operands.sink(destination, 16)
        return [(operands.read(source, 16), before(sink, finish))]
    count = min(len(operands.keys(destination)), (source_bits + 31) // 32)
    if count == 2 and operands.is_scalar_place(destination):
        return [(operands.read(source, 64), before(operands.sink(destination, 64), finish))]
    return [
        (read, before(Sink((operands.target(destination, index),)), finish))
        for index, read in enumerate(operands.read_dwords(source, count))
    ]


def _is_vgpr(operand: Reg) -> bool:
    return bool(operand.reg_class and operand.reg_class.is_vector)


def _as_condition(destination: Reg, source: Operand, operands: Operands) -> Reader:
    """`$scc = COPY`: of a lane mask in a virtual register, only the active lanes count."""
    is_virtual = isinstance(source, Reg) and source.virtual is not None
    bits = source.bits if isinstance(source, Reg) else 32
    if is_virtual and bits in (1, operands.lanes.size):
        mask = operands.read_mask(source)
        return lambda waves: mask(waves) & waves.exec != 0
    word = operands.read(source, 64 if bits == 64 else 32)
    return lambda waves: waves.first_active(word(waves)) != 0


def _from_scc(destination: Reg, source: Reg, operands: Operands) -> Move:
    """Before allocation SCC is copied as a lane mask, and afterwards as 0 or 1."""
    read, bits = operands.read(source), max(destination.bits, 32)
    is_mask = destination.virtual is not None and destination.bits > 1
    true, false = UINT[bits](2**bits - 1 if is_mask else 1), UINT[bits](0)
    sink = operands.sink(destination, bits)
    if operands.is_scalar_place(destination) and operands.varies(source):
        sink = before(sink, Waves.first_active)
    return lambda waves: select(read(waves) != 0, true, false), sink


def _insert(instruction: Instruction, operands: Operands) -> Step:
    destination, whole, part, index = (instruction[position] for position in range(4))
    assert isinstance(destination, Reg)
    inserted = copy(_part(destination, _index(index)), part, operands)
    kept = copy(destination, whole if isinstance(whole, Reg) else Imm(0), operands)
    return as_step(instruction, [*kept, *inserted], f"Inserts {operands.name(part)} at {index}")


def _kill(instruction: Instruction, operands: Operands) -> Step:
    """KILL emits no code. Between virtual registers it stands for a copy."""
    match instruction.operands:
        case (Reg(is_def=True) as to, Reg(is_def=False) as source, *_) if to.virtual:
            return as_step(instruction, copy(to, source, operands), f"Copies {source}")
    return nothing(instruction, "Marks where a register's life ends; it emits no code")


def _undefine(instruction: Instruction, operands: Operands) -> Step:
    """Emits no code, so the bits stay; but nothing may rely on them."""
    destination = instruction.reg(0)
    targets: list[Target] = [
        operands.target(destination, index) for index in range(len(operands.keys(destination)))
    ]
    bits = uint32(0xFFFFFFFF)
    if destination.bits == 16:
        bits = uint32(0xFFFF0000 if operands.is_high_half(destination) else 0xFFFF)
    origin = int32(operands.program.number(instruction))

    def run(waves: Waves) -> None:
        for key, _ in targets:
            value = uint32(waves.cell(key).value)
            worlds = value, *other_worlds(value, key, waves.lanes, bits)
            waves.write_worlds(key, worlds, origin, masked=key >= VECTOR)

    meaning = f"Says that {operands.name(destination)} holds nothing that matters; it emits no code"
    return Step(run, instruction, tuple(key for key, _ in targets), meaning)
