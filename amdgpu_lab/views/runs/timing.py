"""The timing model's views: its summary, a timeline of waves, stalls by line, and a roofline."""

from __future__ import annotations

import math
from collections import defaultdict
from html import escape
from itertools import cycle
from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.patches import Patch

from ...demangling import readable
from ...errors import LabError
from ...sim.timing import Estimate
from ...sim.timing.clock import SIMDS, STATES
from ...sim.timing.costs import MATRIX
from ...sim.timing.estimating import duration
from ...target.occupancy import Resources
from ...wording import counted
from ..base.markup import bar, card, heading, paragraph, table
from ..base.plot import BLUE, GREEN, INK, MUTED, Plot, new_plot
from ..base.slider import Slider
from ..code.places import Places
from ..code.table import make_table

_COLOURS = BLUE, "#f6c99a", "#9fd8c0", "#d7b3e2", "#f3a9a9", "#c9ccd1"
_LABELS = "issuing", *(f"waiting for {'a barrier' if s == 'barrier' else s}" for s in STATES[1:])
_MOST_SPANS = 40_000


def estimate_html(result: Estimate) -> str:
    def shares(title: str, named: dict[str, float], colour: str) -> str:
        rows = [[escape(n), f"{s:.0%}{bar(s, colour)}"] for n, s in named.items() if s >= 0.005]
        return f"<div>{table([title, 'of the time'], rows, [1])}</div>"

    stalls = sorted(zip(_LABELS, result.stalls.values(), strict=True), key=lambda pair: -pair[1])
    tables = shares("busy", result.busy, "blue") + shares("a wave is", dict(stalls), "orange")
    title = f"{readable(result.kernel.name)}: about {duration(result.seconds)}"
    facts = result.gpu.name, f"{counted(result.waves_per_simd, 'wave')} fit on a SIMD"
    return card(
        heading(title, *facts, "a model, not a measurement"),
        paragraph(result.bottleneck)
        + f'<div style="display:flex;flex-wrap:wrap;gap:0 2em">{tables}</div>'
        + "".join(paragraph(f"⚠ {finding}", "bad") for finding in result.findings),
    )


def stalls(result: Estimate, by: Literal["instruction", "source"] = "instruction") -> pd.DataFrame:
    """The cycles that an average wave waits at each line in the model, and for what; the worst
    first."""
    places = Places(result.kernel, by)
    totals = defaultdict[tuple[object, str], np.ndarray](lambda: np.zeros(len(STATES) - 1))
    for instruction, cycles in result.by_instruction.items():
        totals[places.of(instruction)] += cycles[1:]
    rows = [
        (*place, round(cycles.sum()), STATES[1 + int(cycles.argmax())])
        for place, cycles in totals.items()
        if cycles.sum() >= 0.5
    ]
    columns = [*places.columns, "cycles", "mostly for"]
    frame = pd.DataFrame(sorted(rows, key=lambda row: -row[2]), columns=columns)
    title = f"Where a wave of {readable(result.kernel.name)} waits, by a model"
    return make_table(title, frame, code=places.code, bars={"cycles": "orange"})


def _timeline(result: Estimate, waves: int, rows: int, horizon: float | None) -> tuple[Plot, float]:
    groups = math.ceil(waves * SIMDS / result.group_waves)
    clock = result.play(groups, groups * (1 if horizon is None else 2), keeps_spans=True)
    spans = [span for span in clock.spans or () if span[0] % SIMDS == 0]
    horizon = horizon or min(2 * clock.cycles, spans[:_MOST_SPANS][-1][2] * 2)
    shown = [span for span in spans if span[1] < horizon]
    count = max(slot for slot, *_ in spans) // SIMDS + 1
    each = clock.cycles / (2 * groups * result.group_waves / SIMDS)
    description = f"With {counted(count, 'wave')} on a SIMD, one ends every {each:,.0f} cycles"
    if waves > result.waves_per_simd:
        description += f" (but only {result.waves_per_simd} fit)"
    with new_plot(description, height=1.9 + 0.2 * rows) as plot:
        axes = plot.subplots()
        # Stalls first: a short spell of issuing must not vanish under its neighbours.
        for state in reversed(range(len(STATES))):
            by_row = defaultdict(list)
            for slot, start, end, _ in (span for span in shown if span[3] == state):
                by_row[slot // SIMDS].append((start, end - start))
            for row, bars in by_row.items():
                axes.broken_barh(bars, (row - 0.4, 0.8), color=_COLOURS[state], linewidth=0.2)
        axes.set(xlim=(0, horizon), ylim=(max(rows, count) - 0.4, -0.6), ylabel="Wave")
        axes.set(
            yticks=range(0, count, 1 + count // 11),
            xlabel=f"Cycle, in a model of the {result.gpu.name}",
        )
        used = sorted({span[3] for span in shown})
        patches = [Patch(color=_COLOURS[state], label=_LABELS[state]) for state in used]
        plot.legend(handles=patches, loc="outside lower center", ncols=3, fontsize=10)
        axes.set_title(description)
    return plot, horizon


def plot_timeline(result: Estimate, waves: int | None = None) -> Plot | Slider:
    """The waves of one SIMD against cycles, coloured by what each waits for, in the model.

    Each row runs two waves in turn. Without `waves`, a slider sets how many the SIMD holds. A long
    loop is drawn with only the turns that were recorded.
    """
    most = Resources(result.kernel.subtarget).max_waves
    step = math.ceil(result.group_waves / SIMDS)  # Work-groups come whole.
    _, horizon = _timeline(result, step, most, None)

    def draw(count: int) -> Plot:
        held = min(max(count, 1), most)
        # Under a slider, the plot keeps one height.
        return _timeline(result, held, max(held, step) if waves else most, horizon)[0]

    return (
        draw(waves) if waves else Slider("Waves on a SIMD", range(step, most + 1, step), draw, step)
    )


def plot_roofline(*results: Estimate) -> Plot:
    """Each kernel's rate of arithmetic against its arithmetic per byte of memory, in the model."""
    if len({each.gpu for each in results}) != 1 or not all(each.flops for each in results):
        raise LabError("give estimates for one GPU, of kernels that do floating-point arithmetic")
    gpu, subtarget = results[0].gpu, results[0].kernel.subtarget
    # A compute unit has 64 lanes that multiply and add. Packed floats or VOPD double that.
    doubles = subtarget.has("packed-fp32-ops") or subtarget.generation >= 11
    roofs = {"FP32 vector peak": 128 * (1 + doubles) * gpu.compute_units * gpu.gigahertz}
    rates = [each.flops / each.seconds / 1e9 for each in results]
    for each, rate in zip(results, rates, strict=True):
        if each.busy.get(MATRIX):
            roofs["matrix core, at this kernel's types"] = rate / each.busy[MATRIX]
    # What fits in the caches is set against their traffic instead.
    intensities = [each.flops / (each.memory_bytes or each.cache_bytes or 1) for each in results]
    with new_plot(f"Roofline of the {gpu.name}, by a model", height=4.2) as plot:
        axes = plot.subplots()
        x = np.geomspace(min(*intensities, 1) / 4, max(*intensities, 100) * 8, 200)
        for (name, roof), colour in zip(roofs.items(), (INK, GREEN), strict=False):
            axes.loglog(
                x, np.minimum(x * gpu.memory_bandwidth, roof), color=colour, label=name, ls="-"
            )
        axes.loglog(
            x,
            np.minimum(x * gpu.l2_bandwidth, max(roofs.values())),
            ":",
            color=MUTED,
            label="from L2",
            zorder=1,
        )
        for each, intensity, rate, marker in zip(results, intensities, rates, cycle("osD^vP")):
            name = readable(each.kernel.name)[:30] + " (bytes from cache)" * (not each.memory_bytes)
            axes.plot(intensity, rate, marker, markersize=7, label=name)
        axes.set(xlabel="Floating-point operations for each byte from memory", ylabel="GFLOP/s")
        axes.xaxis.set_major_formatter("{x:,g}")
        axes.yaxis.set_major_formatter("{x:,g}")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=10)
        axes.set_title(plot.description)
    return plot
