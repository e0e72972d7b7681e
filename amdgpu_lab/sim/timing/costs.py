"""What one instruction asks of a compute unit, in cycles."""

from __future__ import annotations

import re
from typing import NamedTuple

from ...analysis.kinds import kind_of
from ...analysis.latency import slot_cycles, timing_of
from ...analysis.waits import counters_of, limits, stores_left
from ...mir import Instruction, Reg
from ...target import Subtarget
from ...target.matrix import BITS, matrix_shape

VECTOR, SCALAR, MATRIX, TRANSCENDENTAL = (
    "vector unit",
    "scalar unit",
    "matrix core",
    "transcendental unit",
)
# Each SIMD's operations per cycle in a WMMA, by the bits of its factors, from AMD's peak rates.
_WMMA_RATES = {11: {16: 256, 8: 256, 4: 512}, 12: {16: 512, 8: 1024, 4: 2048}}
_FLOAT = re.compile(
    r"(PK_|DUAL_|_X_)?(FMA|MA[CD]|ADD|SUB|MUL|DOT2)[A-Z0-9]*_(?:MIX_|LEGACY_)?B?F(16|32|64)"
)
# In wave64, gfx11 runs both halves of these at once, on the two ALUs that VOPD uses in wave32.
_BOTH_HALVES = re.compile(r"V_(FMA|FMAC|FMAAK|FMAMK|ADD|SUB|MUL)_F32")


class Cost(NamedTuple):
    unit: str  # One of the SIMD's units, or "" for none.
    busy: float  # For how long that unit takes nothing else.
    issue: float  # Until the same wave may issue again.
    latency: float  # Until its results may be read.
    reads: tuple[int, ...]
    writes: tuple[int, ...]
    joins: tuple[str, ...]  # The queues of the wait counters.
    awaits: tuple[tuple[str, int], ...]  # For a wait, how many of each queue may stay outstanding.
    is_barrier: bool
    flops: int  # For a whole wave.


def _dwords(operands: list[Reg]) -> tuple[int, ...]:
    """A number for each register. Exec and the mode are left out: they seldom hold anything up."""
    found = (each.physical for each in operands if each.physical)
    return tuple({
        (register.units & -register.units).bit_length() // 2 + dword
        for register in found if not register.name.startswith(("exec", "mode"))
        for dword in range((register.size + 1) // 2)
    })  # fmt: skip


def _flops(instruction: Instruction, subtarget: Subtarget) -> int:
    if shape := matrix_shape(instruction.opcode, subtarget):
        return 2 * shape.m * shape.n * shape.k * shape.blocks
    per_lane = sum(
        (1 + (prefix == "PK_")) * {"ADD": 1, "SUB": 1, "MUL": 1, "DOT2": 4}.get(operation, 2)
        for prefix, operation, _ in _FLOAT.findall(instruction.name)
    )
    return per_lane * subtarget.wave_size * instruction.opcode.is_valu


def _vector_unit(instruction: Instruction, subtarget: Subtarget) -> tuple[str, float, float]:
    """The unit, the cycles for which it is busy, and the latency."""
    opcode, latency = instruction.opcode, timing_of(instruction, subtarget.cpu).latency
    if subtarget.generation < 10:  # 16 lanes in a cycle, and no instruction overlaps the next.
        is_matrix = opcode.is_mai and "ACCVGPR" not in opcode.name
        return MATRIX if is_matrix else VECTOR, 4 * latency, 4 * latency
    if shape := matrix_shape(opcode, subtarget):
        rate = _WMMA_RATES[subtarget.generation][BITS[shape.a_type]]
        busy = 2 * shape.m * shape.n * shape.stored_k / rate
        return MATRIX, busy, busy
    # LLVM gives only latencies. The slower kinds run at a half, a quarter, or that of doubles.
    busy = 1 if latency <= 5 else 2 if latency == 6 else 4 if latency <= 10 else latency - 6
    if subtarget.wave_size == 64:
        busy *= 1 if subtarget.generation >= 11 and _BOTH_HALVES.match(opcode.name) else 2
    return TRANSCENDENTAL if opcode.is_transcendental else VECTOR, busy, max(latency, busy)


def cost_of(instruction: Instruction, subtarget: Subtarget) -> Cost:
    kind, name = kind_of(instruction), instruction.name
    slot = slot_cycles(subtarget)
    unit, busy, latency, issue = "", 0.0, 0.0, float(slot)
    if kind == "VALU":
        unit, busy, latency = _vector_unit(instruction, subtarget)
    elif kind == "SALU":
        unit, busy, latency = SCALAR, slot, slot * timing_of(instruction, subtarget.cpu).latency
    elif kind == "branch":
        unit, busy, issue = SCALAR, slot, 16
    elif name == "S_NOP":
        issue *= instruction.imm("simm16") + 1
    elif kind is None or name == "S_DELAY_ALU":
        issue = 0
    joins, awaits = counters_of(instruction, subtarget), limits(instruction, subtarget)
    if (stores := stores_left(instruction)) is not None:
        awaits["store"] = stores
    return Cost(
        unit,
        busy,
        issue,
        latency,
        _dwords(instruction.uses) if kind != "wait" else (),
        _dwords(instruction.defs) if latency > issue else (),
        tuple(joins or ["store"] * (kind == "vector memory")),
        tuple(awaits.items()),
        name in ("S_BARRIER", "S_BARRIER_WAIT"),
        _flops(instruction, subtarget),
    )
