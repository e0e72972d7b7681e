"""What a wave's accesses cost in cache lines and in LDS cycles, as a table and as a picture."""

from __future__ import annotations

from collections import defaultdict
from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ...errors import LabError
from ...mir import Instruction
from ...sim.observe.traffic import Traffic, traffic_at, traffic_of
from ...target.banks import Banks, line_bytes
from ...wording import counted
from ..base.arguments import Run, as_trace
from ..base.plot import BLUE, RED, Plot, new_plot
from ..code.places import Places
from ..code.table import make_table


def accesses(run: Run, by: Literal["instruction", "source"] = "instruction") -> pd.DataFrame:
    """What the traced wave's accesses cost, against the least that they could, the worst first.

    The cost is in cache lines for memory, and in cycles for LDS, where bank conflicts add to it.
    `by="source"` needs code that was compiled with -g.
    """
    trace = as_trace(run)
    places, groups = (
        Places(trace.function, by),
        defaultdict[tuple[tuple[object, str], str], list[Traffic]](list),
    )
    for each in traffic_of(trace):
        groups[places.of(each.instruction), "LDS cycles" if each.banks else "cache lines"].append(
            each
        )
    rows = []
    for (place, unit), group in groups.items():
        cost, least = sum(each.cost for each in group), sum(each.least for each in group)
        runs, wanted = len({each.step for each in group}), sum(each.wanted for each in group)
        rows.append((*place, runs, wanted, unit, cost, least, round(cost / least, 1)))
    columns = [*places.columns, "runs", "bytes", "unit", "cost", "least", "ratio"]
    frame = pd.DataFrame(sorted(rows, key=lambda row: row[-2] - row[-3]), columns=columns)
    title = f"Accesses of one wave of {trace.function.name}"
    return make_table(title, frame, code=places.code, bars={"ratio": "orange"})


def _draw_lines(axes: Axes, access: Traffic, line: int) -> str:
    lines, rows = np.unique(access.addresses // line, return_inverse=True)
    axes.scatter(
        access.lanes, rows, marker="s", s=26, color=BLUE if access.cost == access.least else RED
    )
    axes.set(ylabel=f"Cache line ({line} bytes)", ylim=(max(len(lines), 4) - 0.3, -0.7))
    used = min(access.wanted / (access.cost * line), 1)
    return f"{counted(access.cost, 'cache line')} for {access.wanted} bytes, so {used:.0%} is used"


def _draw_banks(axes: Axes, access: Traffic, banks: Banks) -> str:
    dwords = access.addresses[:, None] // 4 + np.arange((access.size + 3) // 4)
    lanes, dwords = np.repeat(access.lanes, dwords.shape[1]), dwords.ravel()
    wanted = defaultdict(set)
    places = list(zip(banks.phases[lanes].tolist(), (dwords % banks.number).tolist(), strict=True))
    for place, dword in zip(places, dwords.tolist(), strict=True):
        wanted[place].add(dword)
    clashes = np.array([len(wanted[place]) > 1 for place in places])
    for chosen, colour, marker, label in (
        (~clashes, BLUE, "s", "served at once"),
        (clashes, RED, "x", "must take turns"),
    ):
        if chosen.any():
            axes.scatter(
                lanes[chosen],
                dwords[chosen] % banks.number,
                marker=marker,
                s=22,
                color=colour,
                label=label,
            )
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    axes.set(ylabel="Bank", ylim=(banks.number - 0.1, -0.9))
    return (
        f"{counted(access.cost, 'cycle')} of LDS, where {access.least} would do"
        if access.cost > access.least
        else f"{counted(access.cost, 'cycle')} of LDS, with no conflict"
    )


def plot_access(run: Run, at: int | Instruction | None = None) -> Plot:
    """Draw the lanes of one access against its cache lines or its banks of LDS.

    `at` is an instruction, or the step as the stepper counts it. By default the worst is drawn.
    """
    trace = as_trace(run)
    if isinstance(at, int):
        found = list(traffic_at(trace, at - 1)) if 0 < at <= len(trace) else []
    else:
        found = [each for each in traffic_of(trace) if at in (None, each.instruction)]
    if not found:
        raise LabError("the lanes make no access there", hint="lab.accesses(run) lists those made")
    access = max(found, key=lambda each: each.cost - each.least)
    _, code = Places(trace.function, "instruction").of(access.instruction)
    with new_plot("", height=3.3) as plot:
        axes = plot.subplots()
        line = line_bytes(trace.function.subtarget)
        verdict = (
            _draw_banks(axes, access, access.banks)
            if access.banks
            else _draw_lines(axes, access, line)
        )
        axes.set(xlabel="Lane", xlim=(-1, trace.wave_size), xticks=range(0, trace.wave_size, 8))
        axes.yaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 4, 8]))
        axes.grid(True)
        axes.set_title(code[:80], family="monospace", weight="normal", fontsize=10)
        plot.suptitle(verdict, x=0.01, ha="left", weight="bold")
        plot.description = f"{code}: {verdict}"
    return plot
