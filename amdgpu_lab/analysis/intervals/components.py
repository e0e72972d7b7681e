"""Takes apart an interval whose values do not flow into one another.

Two values must share a register if one merges into the other or is partly rewritten to make it.
Groups of values with no such link are really different variables, and are better off apart.
"""

from __future__ import annotations

from collections.abc import Callable

from .ranges import LiveInterval, LiveRange, SubRange, Value, operands_of
from .slots import SlotIndexes


def connected_values(slots: SlotIndexes, live: LiveRange) -> dict[Value, int]:
    """The number of each value's group. Groups are numbered as their first values come."""
    leaders = {value: value for value in live.values}

    def leader(value: Value) -> Value:
        while leaders[value] is not value:
            leaders[value] = value = leaders[leaders[value]]
        return value

    for value in live.values:
        fed_at = [value.slot]
        if value.is_merge:
            fed_at = [slots.end(block) for block in slots.block(value.slot).predecessors]
        for source in filter(None, map(live.value_before, fed_at)):
            leaders[leader(source)] = leader(value)
    numbers: dict[Value, int] = {}
    return {value: numbers.setdefault(leader(value), len(numbers)) for value in live.values}


def split_components(
    slots: SlotIndexes, interval: LiveInterval, create: Callable[[], LiveInterval]
) -> list[LiveInterval]:
    """Leave the first group in `interval`, and move each other one to a new interval."""
    if len(interval.values) < 2:
        return []
    groups = connected_values(slots, interval)
    homes = [interval, *(create() for _ in range(max(groups.values())))]
    if len(homes) == 1:
        return []
    whole = interval.snapshot()
    for operand in operands_of(interval.register):
        slot = slots.of(operand.instruction)
        value = whole.value_at(slot) if operand.reads else whole.value_written(slot)
        if value:
            operand.register = homes[groups[value]].register
    parts, interval.subranges = interval.subranges, []
    for part in parts:
        owners = {
            value: groups[whole.value_at(value.slot) or whole.values[0]] for value in part.values
        }
        shares = [SubRange(part.lanes) for _ in homes]
        _deal(part, owners, list(shares))
        for home, share in zip(homes, shares, strict=True):
            if not share.is_empty:
                home.subranges.append(share)
    _deal(whole, groups, list(homes))
    return homes[1:]


def _deal(live: LiveRange, groups: dict[Value, int], shares: list[LiveRange]) -> None:
    segments: list[list[tuple[int, int, Value]]] = [[] for _ in shares]
    for share in shares:
        share.values = []
    for value in live.values:
        shares[groups[value]].values.append(value)
    for segment in live:
        segments[groups[segment[2]]].append(segment)
    for share, own in zip(shares, segments, strict=True):
        share.set_segments(own)
