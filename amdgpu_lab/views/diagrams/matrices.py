"""Which lane and register holds each element of a matrix instruction's operands."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch, Rectangle

from ...errors import LabError
from ...mir import Instruction
from ...target import find_opcode, subtarget
from ...target.matrix import Layout, MatrixShape, matrix_shape
from ...target.syntax import plain_mnemonic
from ..base.plot import INK, Plot, new_plot

_TINTS = ListedColormap(["#d6e6f8", "#fbe3cb", "#d2eee2", "#ead9f1"])
_MARKED = "#ffd84d"


def _shape_of(name: str | Instruction, mcpu: str, mattr: str) -> tuple[str, MatrixShape]:
    if isinstance(name, Instruction):
        formats = name.imm("cbsz"), name.imm("blgp")
        target, title = name.function.subtarget, name.name
        found = [matrix_shape(name.opcode, target, formats)]
    else:
        target, title = subtarget(mcpu, mattr), name.lower()
        other_size = f"_w{96 - target.wave_size}"
        spelt = (o for o, text in target.mnemonics.items() if plain_mnemonic(text) == title)
        opcodes = (find_opcode(each) for each in spelt if other_size not in each)
        found = [matrix_shape(opcode, target) for opcode in opcodes if opcode]
    if not (shape := next(filter(None, found), None)):
        hint = 'name one as assembly does, such as "v_mfma_f32_16x16x16_f16" with mcpu="gfx942"'
        raise LabError(f"{title} is not a matrix instruction of {target.cpu}", hint=hint)
    return title, shape


def _draw(axes: Axes, title: str, layout: Layout, lane: int | None, inches: float) -> None:
    lanes, registers = layout.lane[0], layout.register()[0]
    axes.imshow(registers % 4, cmap=_TINTS, vmin=0, vmax=3)
    is_marked = lanes == (-1 if lane is None else lane % 16 if layout.copies > 1 else lane)
    axes.imshow(np.ma.masked_array(is_marked, ~is_marked), cmap=ListedColormap([_MARKED]))
    for row, column in np.argwhere(is_marked):  # A tint alone is lost in the dark theme.
        axes.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, fill=False, edgecolor=INK))
    for (row, column), number in np.ndenumerate(lanes) if inches > 0.11 else ():
        size = min(inches * 44, 10)
        axes.text(column, row, str(number), ha="center", va="center", fontsize=size, color=INK)
    axes.set_title(title, fontsize=11)
    rows, columns = lanes.shape
    axes.set(
        xticks=range(0, columns, max(columns // 4, 1)), yticks=range(0, rows, max(rows // 4, 1))
    )
    axes.tick_params(length=0, labelsize=9)
    axes.spines[:].set_visible(False)


def plot_matrix(
    instruction: str | Instruction,
    *,
    mcpu: str = "gfx942",
    mattr: str = "",
    lane: int | None = None,
) -> Plot:
    """Draw A, B and D of a matrix instruction. An element shows its lane, and is tinted by
    register.

    `lane` marks the elements that one lane holds. Of several blocks, the first is drawn.
    """
    title, shape = _shape_of(instruction, mcpu, mattr)
    if lane is not None and not 0 <= lane < shape.subtarget.wave_size:
        raise LabError(f"the lanes are 0 to {shape.subtarget.wave_size - 1}, and not {lane}")
    widths, heights = [shape.stored_k, shape.n], [shape.k, shape.m]
    inches = min(7.0 / max(sum(widths), sum(heights)), 0.4)
    description = f"Where {title} keeps each element: {shape}"
    with new_plot(description, height=sum(heights) * inches + 1.3) as plot:
        (key, b), (a, d) = plot.subplots(2, 2, width_ratios=widths, height_ratios=heights)
        for axes, name, layout in (a, "A", shape.a), (b, "B", shape.b), (d, "C and D", shape.d):
            _draw(axes, name, layout, lane, inches)
        key.axis("off")
        keys = [Patch(color=_TINTS(n), label=f"register {n}, {n + 4}, …") for n in range(4)]
        if lane is not None:
            keys.append(Patch(facecolor=_MARKED, edgecolor=INK, label=f"held by lane {lane}"))
        copies = "\nLanes 16 apart hold the same A and B." * (shape.a.copies > 1)
        key.legend(handles=keys, title=f"Each number is a lane.{copies}", loc="center", fontsize=10)
        plot.suptitle(f"{title}: {shape}", x=0.01, ha="left", weight="bold")
    return plot
