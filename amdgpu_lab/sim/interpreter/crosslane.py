"""The intrinsics that depend on which lane runs them, or on which others do."""

from __future__ import annotations

import numpy as np

from ..errors import Unsupported
from ..lanes import Array
from . import floats, integers
from .shapes import combined
from .table import Run, immediate, means, operation_of, require_defined
from .values import NEVER, Bits, choose, computed, held

_PREDICATES = dict(
    enumerate("false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true".split())
)
_PREDICATES |= dict(enumerate("eq ne ugt uge ult ule sgt sge slt sle".split(), 32))


def _ids(run: Run) -> Array:
    return np.arange(run.waves.lanes.size, dtype=np.uint64)[None, None]


@means(
    " ".join(f"@work{what}.id.{axis}" for what in ("item", "group") for axis in "xyz")
    + " @wave.id @dispatch.ptr @queue.ptr @kernarg.segment.ptr @implicitarg.ptr @dispatch.id"
)
def hardware_input(run: Run) -> Bits:
    """Gives an id, or a pointer that the runtime has set up."""
    name = operation_of(run.instruction).removeprefix("amdgcn.")
    if name not in run.inputs:
        raise Unsupported("this kind of function is not given it")
    return Bits(held(run.inputs[name], run.instruction.type.bits))


@means("@wavefrontsize")
def wave_size(run: Run) -> Bits:
    """Gives the number of lanes in a wave."""
    return Bits(held(run.waves.lanes.size, 32))


@means("@s.barrier @s.barrier.wait")
def barrier(run: Run, *_: Bits) -> None:
    """Waits for the other waves of the work-group."""
    run.barrier()


def _taken(run: Run, value: Bits, source: Array) -> Bits:
    """What each lane's source lane has."""

    def take(part: Array) -> Array:
        whole = np.broadcast_to(part, (len(part), *run.waves.shape))
        return np.take_along_axis(
            whole, np.broadcast_to(source.astype(np.intp), (1, *run.waves.shape)), 2
        )

    return value.each(take)


def _is_active(run: Run, source: Array) -> Array:
    return _taken(run, Bits(run.active), source).bits


def _or_unknown(run: Run, value: Bits, is_known: Array) -> Bits:
    """A lane that is not active has no value that the IR knows of."""
    return choose(
        is_known,
        value,
        Bits(value.bits, held(-1, run.instruction.type.scalar.bits), NEVER | run.is_strict),
    )


def _first_lane(run: Run) -> Array:
    return np.asarray(run.active.argmax(axis=2, keepdims=True))


def require_uniform(run: Run, value: Bits, what: str) -> Array:
    require_defined(run, value, what)
    first = _taken(run, value, _first_lane(run)).bits
    run.undefined(value.bits != first, f"{what} must be the same in every lane")
    return first


@means("@readfirstlane")
def read_first_lane(run: Run, value: Bits) -> Bits:
    """Reads the value of the first active lane."""
    return _taken(run, value, _first_lane(run))


@means("@readlane")
def read_lane(run: Run, value: Bits, lane: Bits) -> Bits:
    """Reads the value of one lane."""
    source = require_uniform(run, lane, "the lane's number")
    run.undefined(source >= run.waves.lanes.size, "there is no such lane")
    source = source % run.waves.lanes.size
    return _or_unknown(run, _taken(run, value, source), _is_active(run, source))


@means("@writelane")
def write_lane(run: Run, value: Bits, lane: Bits, rest: Bits) -> Bits:
    """Replaces the value of one lane."""
    require_uniform(run, value, "the value")
    run.undefined(lane.bits >= run.waves.lanes.size, "there is no such lane")
    return choose(_ids(run) == require_uniform(run, lane, "the lane's number"), value, rest)


def _ballot(run: Run, flags: Bits, width: int) -> Bits:
    bits, unknown = (
        ((each != 0) & run.active) << _ids(run) for each in (flags.bits, flags.unknown)
    )
    masks = (
        held(np.bitwise_or.reduce(each, axis=2, keepdims=True), width) for each in (bits, unknown)
    )
    return Bits(*masks).poisoned((flags.poison & run.active).max(axis=2, keepdims=True))


@means("@ballot")
def ballot(run: Run, flag: Bits) -> Bits:
    """Gives one bit for each active lane in which the condition holds."""
    return _ballot(run, flag, run.instruction.type.bits)


@means("@icmp @fcmp")
def compare_all(run: Run, a: Bits, b: Bits, _: Bits) -> Bits:
    """Compares in every active lane, and gives one bit for each."""
    number, is_float = immediate(run, 2), operation_of(run.instruction).endswith("fcmp")
    if number not in _PREDICATES or (number < 32) != is_float:
        return Bits(held(0, 64), poison=~NEVER)
    return ballot(run, (floats if is_float else integers).compare(run, a, b, _PREDICATES[number]))


def _own_bit(run: Run, mask: Bits) -> Bits:
    return Bits(mask.bits >> _ids(run) & 1, mask.unknown >> _ids(run) & 1, mask.poison)


@means("@inverse.ballot")
def inverse_ballot(run: Run, mask: Bits) -> Bits:
    """Gives each lane its own bit of a mask."""
    require_uniform(run, mask, "the mask")
    return _own_bit(run, mask)


@means("@mbcnt.lo @mbcnt.hi")
def count_lanes_below(run: Run, mask: Bits, start: Bits) -> Bits:
    """Counts the lanes below this one that are on in half of a mask."""
    below = (np.uint64(1) << _ids(run)) - np.uint64(1) >> 32 * operation_of(
        run.instruction
    ).endswith("hi")
    return computed(np.bitwise_count(mask.bits & below) + start.bits, 32, mask, start)


@means(" ".join(f"@wave.reduce.{name}" for name in "add and or xor min max umin umax".split()))
def reduce_wave(run: Run, value: Bits, _: Bits) -> Bits:
    """Combines the values of all the active lanes."""
    name = operation_of(run.instruction).rpartition(".")[2]
    name, first = {"min": "smin", "max": "smax"}.get(name, name), _first_lane(run)
    result = _taken(run, value, first)
    for lane in range(run.waves.lanes.size):
        own = value.each(lambda part, lane=lane: part[..., lane % part.shape[2], None])  # type: ignore[misc]
        result = choose(
            run.active[..., lane, None] & (first != lane), combined(run, name, result, own), result
        )
    return result


@means("@set.inactive")
def set_inactive(run: Run, value: Bits, otherwise: Bits) -> Bits:
    """Gives the inactive lanes a value, for code that runs in the whole wave."""
    return choose(run.active, value, otherwise)


def _from_active_lanes(run: Run, value: Bits, source: Array) -> Bits:
    zero = Bits(held(0, run.instruction.type.scalar.bits))
    return choose(_is_active(run, source), _taken(run, value, source), zero)


@means("@ds.bpermute")
def pull(run: Run, address: Bits, value: Bits) -> Bits:
    """Reads from the lane whose number is a quarter of the address."""
    size = run.waves.lanes.size
    require_defined(run, address, "the lane to read from")
    if size == 64 and run.subtarget.generation in (10, 11):  # It stays within each half.
        return _from_active_lanes(run, value, (address.bits >> 2 & 31) | (_ids(run) & 32))
    return _from_active_lanes(run, value, (address.bits >> 2) % size)


@means("@ds.swizzle")
def swizzle(run: Run, value: Bits, _: Bits) -> Bits:
    """Reads from another lane, by a fixed pattern."""
    pattern, ids = immediate(run, 1), _ids(run)
    if pattern >> 8 == 0x80:
        return _from_active_lanes(run, value, ids - ids % 4 + (pattern >> 2 * (ids % 4) & 3))
    if pattern >> 15:
        raise Unsupported("its rotating and FFT patterns are not simulated in IR")
    source = ((ids & pattern | pattern >> 5) ^ pattern >> 10) & 31
    return _from_active_lanes(run, value, source | ids & 32)


def _dpp_source(control: int, lane: int) -> int | None:
    row, within, count = lane - lane % 16, lane % 16, control & 15
    if control < 0x100:
        return lane - lane % 4 + (control >> 2 * (lane % 4) & 3)
    in_row = {
        0x10: within + count,
        0x11: within - count,
        0x12: (within - count) % 16,
        0x15: count,
        0x16: within ^ count,
    }
    if control >> 4 in in_row:
        return row + in_row[control >> 4] if 0 <= in_row[control >> 4] < 16 else None
    source = {
        0x130: lane + 1, 0x134: (lane + 1) % 64, 0x138: lane - 1, 0x13C: (lane - 1) % 64,
        0x140: lane ^ 15, 0x141: lane ^ 7, 0x142: row - 1, 0x143: 31 if lane > 31 else -1,
    }.get(control)  # fmt: skip
    if source is None:
        raise Unsupported(f"{control:#x} is no DPP control")
    return source if 0 <= source < 64 else None


@means("@update.dpp @mov.dpp")
def move_by_dpp(run: Run, *operands: Bits) -> Bits:
    """Reads from another lane, by a DPP pattern."""
    control, rows, banks, is_bound = (immediate(run, n) for n in range(-4, 0))
    value, ids = operands[-5], _ids(run)
    old = operands[0] if len(operands) == 6 else _or_unknown(run, value, NEVER)
    sources = [_dpp_source(control, lane) for lane in range(run.waves.lanes.size)]
    source = np.array([[[each or 0 for each in sources]]]) % run.waves.lanes.size
    is_valid = np.array([each is not None for each in sources]) & _is_active(run, source)
    otherwise = Bits(held(0, run.instruction.type.scalar.bits)) if is_bound else old
    is_written = (rows >> ids // 16 & banks >> ids // 4 % 4 & 1) != 0
    return choose(is_written, choose(is_valid, _taken(run, value, source), otherwise), old)


@means("@mov.dpp8")
def move_within_eight(run: Run, value: Bits, _: Bits) -> Bits:
    """Reads from another of each eight lanes."""
    source = _ids(run) - _ids(run) % 8 + (immediate(run, 1) >> 3 * (_ids(run) % 8) & 7)
    return _or_unknown(run, _taken(run, value, source), _is_active(run, source))


@means("@permlane16 @permlanex16 @permlane16.var @permlanex16.var")
def permute_row(run: Run, old: Bits, value: Bits, *rest: Bits) -> Bits:
    """Reads from a lane of the same row of sixteen, or of the row beside it."""
    name, ids = operation_of(run.instruction), _ids(run)
    if name.endswith(".var"):
        require_defined(run, rest[0], "the lane to read from")
        picks = rest[0].bits
    else:
        low, high = (require_uniform(run, each, "the pattern") for each in rest[:2])
        picks = (high << 32 | low) >> 4 * (ids % 16)
    source = (ids - ids % 16 ^ 16 * ("x16" in name)) + picks % 16
    return _or_unknown(run, _taken(run, value, source), _is_active(run, source))


@means("@permlane64")
def swap_halves(run: Run, value: Bits) -> Bits:
    """Reads from the same place in the other half of the wave."""
    run.undefined(np.bool_(run.waves.lanes.size == 32) | NEVER, "a wave of 32 has no other half")
    source = (_ids(run) ^ 32) % run.waves.lanes.size
    return _or_unknown(run, _taken(run, value, source), _is_active(run, source))


@means("@permlane16.swap @permlane32.swap")
def swap_rows(run: Run, a: Bits, b: Bits, *_: Bits) -> tuple[Bits, Bits]:
    """Swaps the odd rows of one value with the even rows of the other."""
    step = 16 if "16" in operation_of(run.instruction) else 32
    is_odd, source = _ids(run) & step != 0, _ids(run) ^ step
    run.undefined(~_is_active(run, source), "the lane to swap with is not active")
    return choose(is_odd, _taken(run, b, source), a), choose(is_odd, b, _taken(run, a, source))


# What si-annotate-control-flow adds. Each lane needs only its own bit of these masks.


@means("@if @else")
def open_region(run: Run, given: Bits) -> tuple[Bits, Bits]:
    """Says which lanes go in, and gives the mask of those that wait."""
    goes_in = given if operation_of(run.instruction).endswith("if") else _own_bit(run, given)
    waits = (goes_in.bits ^ 1) << _ids(run)
    return goes_in, Bits(waits, goes_in.unknown << _ids(run), goes_in.poison)


@means("@if.break")
def note_break(run: Run, leaves: Bits, earlier: Bits) -> Bits:
    """Adds the lanes that leave the loop now to those that have left."""
    return Bits(
        leaves.bits << _ids(run) | earlier.bits,
        leaves.unknown << _ids(run) | earlier.unknown,
        leaves.poison,
    )


@means("@loop")
def close_loop(run: Run, left: Bits) -> Bits:
    """Says which lanes are done with the loop."""
    return _own_bit(run, left)
