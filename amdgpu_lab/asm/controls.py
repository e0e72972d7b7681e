"""Immediates that are written field by field, such as `vmcnt(0) lgkmcnt(1)` or `hwreg(...)`.

Each syntax is a pair of functions, one that reads it and one that writes it, side by side.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..errors import ParseError, did_you_mean
from ..target import Subtarget
from ..target.syntax import Field
from ..target.waits import Layout, counter_layout, counts_in, span

_CALL = re.compile(r"(\w+)\s*\(([^()]*)\)[\s,&|]*")
_DELAYS = (
    "NO_DEP", "VALU_DEP_1", "VALU_DEP_2", "VALU_DEP_3", "VALU_DEP_4", "TRANS32_DEP_1",
    "TRANS32_DEP_2", "TRANS32_DEP_3", "FMA_ACCUM_CYCLE_1", "SALU_CYCLE_1", "SALU_CYCLE_2",
    "SALU_CYCLE_3",
)  # fmt: skip
_SKIPS = "SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"
_DELAY_FIELDS = {
    "instid0": (0, 15, _DELAYS),
    "instskip": (4, 7, _SKIPS),
    "instid1": (7, 15, _DELAYS),
}
_INDEXED_OPERANDS = "SRC0", "SRC1", "SRC2", "DST"


def calls(text: str) -> list[tuple[str, list[str]]]:
    """`a(1, 2) b(3)` as names with their arguments."""
    if _CALL.sub("", text):
        raise ParseError(f"expected name(value), found '{text}'")
    return [(name, re.findall(r"[^\s,]+", inside)) for name, inside in _CALL.findall(text)]


def number(text: str, below: int) -> int:
    if not re.fullmatch(r"0|[1-9]\d{0,9}|0x[\da-fA-F]{1,8}", text) or int(text, 0) >= below:
        raise ParseError(f"expected a number from 0 to {below - 1}, found '{text}'")
    return int(text, 0)


def index_in(names: Sequence[str], name: str) -> int:
    if name not in names:
        hint = did_you_mean(name, names) or f"the choices are {', '.join(names)}"
        raise ParseError(f"'{name}' means nothing here", hint=hint)
    return names.index(name)


def _dependencies(subtarget: Subtarget) -> Layout:
    spans = {"hold_cnt": (7, 1)} if subtarget.has("gfx10_b-encoding") else {}
    spans |= {"sa_sdst": (0, 1), "va_vdst": (12, 4), "va_sdst": (9, 3), "va_ssrc": (8, 1)}
    spans |= {"va_vcc": (1, 1), "vm_vsrc": (2, 3)}
    return {f"depctr_{name}": span(*place) for name, place in spans.items()}


def _all_bits(layout: Layout) -> int:
    return sum(1 << bit for bits in layout.values() for bit in bits)


def _read_waits(text: str, layout: Layout) -> int:
    """A counter that is not named stays at its maximum, which waits for nothing."""
    value = _all_bits(layout)
    for name, arguments in calls(text):
        index_in(list(layout), name)
        count = number(",".join(arguments), 1 << len(layout[name]))
        for place, bit in enumerate(layout[name]):
            value = value & ~(1 << bit) | (count >> place & 1) << bit
    return value


def _write_waits(value: int, layout: Layout) -> str:
    counts = counts_in(value, layout)
    waits = [name for name, count in counts.items() if count + 1 < 1 << len(layout[name])]
    return " ".join(f"{name}({counts[name]})" for name in waits or counts)


def _write_dependencies(value: int, _: Field, subtarget: Subtarget) -> str:
    layout, value = _dependencies(subtarget), value & 0xFFFF
    return hex(value) if value & ~_all_bits(layout) else _write_waits(value, layout)


def _read_delay(text: str, _: Field, __: Subtarget) -> int:
    value = 0
    for name, arguments in calls(text):
        index_in(list(_DELAY_FIELDS), name)
        shift, _mask, names = _DELAY_FIELDS[name]
        value |= index_in(names, ",".join(arguments)) << shift
    return value


def _write_delay(value: int, _: Field, __: Subtarget) -> str:
    parts = []
    for name, (shift, mask, names) in _DELAY_FIELDS.items():
        if (index := value >> shift & mask) >= len(names):
            return hex(value)
        parts += [f"{name}({names[index]})"] * bool(index)
    return " | ".join(parts) or "0"


def _read_hardware_register(text: str, field: Field, _: Subtarget) -> int:
    match calls(text):
        case [("hwreg", [name])]:
            offset, size = "0", "32"
        case [("hwreg", [name, offset, size])]:
            pass
        case _:
            raise ParseError("expected hwreg(register) or hwreg(register, offset, size)")
    # Releases of LLVM differ on whether these names have the word WAVE in them.
    known = {known.replace("WAVE_", ""): index for index, known in field.names.items()}
    name = name.replace("WAVE_", "")
    if not name.isdecimal():
        index_in(list(known), name)
    index = known[name] if name in known else number(name, 64)
    return index | number(offset, 32) << 6 | (number(size, 33) - 1 & 31) << 11


def _write_hardware_register(value: int, field: Field, _: Subtarget) -> str:
    name, offset, size = field.names.get(value & 63, value & 63), value >> 6 & 31, value >> 11 & 31
    return f"hwreg({name})" if (offset, size) == (0, 31) else f"hwreg({name}, {offset}, {size + 1})"


def _read_index_mode(text: str, _: Field, __: Subtarget) -> int:
    return sum({1 << index_in(_INDEXED_OPERANDS, name) for name in calls(text)[0][1]})


def _write_index_mode(value: int, _: Field, __: Subtarget) -> str:
    names = [name for bit, name in enumerate(_INDEXED_OPERANDS) if value >> bit & 1]
    return f"gpr_idx({','.join(names)})" if 0 <= value < 16 else hex(value % (1 << 32))


def _read_lanes(text: str, _: Field, __: Subtarget) -> int:
    lanes = text.strip("[]").split(",")
    if len(lanes) != 8:
        raise ParseError("dpp8 takes a list of eight lanes")
    return sum(number(lane, 8) << 3 * place for place, lane in enumerate(lanes))


def _write_lanes(value: int, _: Field, __: Subtarget) -> str:
    return f"[{','.join(str(value >> 3 * place & 7) for place in range(8))}]"


def _read_swizzle(text: str, _: Field, __: Subtarget) -> int:
    """Most modes are one encoding: the source lane is `(lane & keep | set) ^ flip`."""
    match calls(text):
        case [("swizzle", ["QUAD_PERM", *lanes])] if len(lanes) == 4:
            return 0x8000 | sum(number(lane, 4) << 2 * place for place, lane in enumerate(lanes))
        case [("swizzle", ["BITMASK_PERM", mask])] if re.fullmatch(r'"[01pi]{5}"', mask):
            effects = {"0": 0, "1": 1 << 5, "p": 1, "i": 1 | 1 << 10}
            return sum(effects[letter] << bit for bit, letter in enumerate(mask[-2:0:-1]))
        case [("swizzle", ["SWAP", size])]:
            return 31 | number(size, 17) << 10
        case [("swizzle", ["REVERSE", size])]:
            return 31 | (number(size, 33) - 1 & 31) << 10
        case [("swizzle", ["BROADCAST", size, lane])]:
            return -number(size, 33) & 31 | number(lane, int(size, 0)) << 5
        case [("swizzle", ["FFT", pattern])]:
            return 0xE000 | number(pattern, 32)
        case [("swizzle", ["ROTATE", direction, size])]:
            return 0xC000 | number(direction, 2) << 10 | number(size, 32) << 5
    raise ParseError(f"cannot read '{text}'", hint="for example swizzle(QUAD_PERM,1,0,3,2)")


def _write_swizzle(value: int, _: Field, subtarget: Subtarget) -> str:
    value &= 0xFFFF
    keep, set_, flip = value & 31, value >> 5 & 31, value >> 10 & 31
    if value >= 0xC000 and subtarget.generation >= 9:
        mode = f"FFT,{keep}" if value >= 0xE000 else f"ROTATE,{flip & 1},{set_}"
    elif value >> 8 == 0x80:
        mode = f"QUAD_PERM,{','.join(str(value >> 2 * place & 3) for place in range(4))}"
    elif value >> 15:
        return str(value)
    elif (keep, set_) == (31, 0) and flip.bit_count() == 1:
        mode = f"SWAP,{flip}"
    elif (keep, set_) == (31, 0) and flip and (flip + 1).bit_count() == 1:
        mode = f"REVERSE,{flip + 1}"
    elif keep < 31 and (32 - keep).bit_count() == 1 and set_ < 32 - keep and not flip:
        mode = f"BROADCAST,{32 - keep},{set_}"
    else:
        from_zero, from_one = set_ ^ flip, (keep | set_) ^ flip
        letters = ("0ip1"[(from_zero >> b & 1) + 2 * (from_one >> b & 1)] for b in range(4, -1, -1))
        mode = f'BITMASK_PERM,"{"".join(letters)}"'
    return f"swizzle({mode})"


class Control(NamedTuple):
    read: Callable[[str, Field, Subtarget], int]
    write: Callable[[int, Field, Subtarget], str]


CONTROLS = {
    "waitcnt": Control(
        lambda text, _, subtarget: _read_waits(text, counter_layout(subtarget)),
        lambda value, _, subtarget: _write_waits(value, counter_layout(subtarget)),
    ),
    "depctr": Control(
        lambda text, _, subtarget: _read_waits(text, _dependencies(subtarget)), _write_dependencies
    ),
    "delay": Control(_read_delay, _write_delay),
    "hwreg": Control(_read_hardware_register, _write_hardware_register),
    "gpr_idx": Control(_read_index_mode, _write_index_mode),
    "dpp8": Control(_read_lanes, _write_lanes),
    "swizzle": Control(_read_swizzle, _write_swizzle),
}
