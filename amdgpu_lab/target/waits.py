"""Where the counts lie in the immediate of `s_waitcnt`."""

from __future__ import annotations

from .subtarget import Subtarget

Layout = dict[str, tuple[int, ...]]  # The bits of each field, lowest first.


def span(low: int, width: int) -> tuple[int, ...]:
    return tuple(range(low, low + width))


def counter_layout(subtarget: Subtarget) -> Layout:
    generation = subtarget.generation
    if generation >= 11:
        return {"vmcnt": span(10, 6), "expcnt": span(0, 3), "lgkmcnt": span(4, 6)}
    return {
        "vmcnt": span(0, 4) + span(14, 2 if generation >= 9 else 0),
        "expcnt": span(4, 3),
        "lgkmcnt": span(8, 6 if generation == 10 else 4),
    }


def counts_in(code: int, layout: Layout) -> dict[str, int]:
    return {
        name: sum((code >> bit & 1) << place for place, bit in enumerate(bits))
        for name, bits in layout.items()
    }
