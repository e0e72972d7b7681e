"""Shows which values of LLVM IR are divergent and why, beside what a run has found."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd

from ... import ir
from ...analysis.uniformity import Uniformity
from ...analysis.uniformity.costs import costs_of
from ...errors import LabError
from ...sim.interpreter import IRTrace, StandIn
from ...sim.lanes import lane_list
from ..base.arguments import Run, as_trace
from ..base.markup import card, heading, paragraph, table
from .listings import inline_code
from .table import make_table

IRCode = ir.Function | ir.Module | Run


def _function_and_run(code: IRCode) -> tuple[ir.Function, IRTrace | None]:
    if isinstance(code, ir.Function | ir.Module):
        return code if isinstance(code, ir.Function) else code.only_function(), None
    if not isinstance(trace := as_trace(code), IRTrace):
        raise LabError("uniformity is a property of LLVM IR, and this is a run of machine code")
    return trace.ir, trace


def _observed(trace: IRTrace) -> dict[ir.Value, bool]:
    """For each value that the wave has computed: whether its active lanes ever disagreed."""
    found: dict[ir.Value, bool] = {}
    for step in range(len(trace)):
        stand_in, lanes = trace.instruction(step), lane_list(int(trace.exec_before[step]))
        assert isinstance(stand_in, StandIn)
        for value, operand in zip(stand_in.values, stand_in.registers, strict=True):
            if (operand.is_def or isinstance(value, ir.Argument)) and not found.get(value):
                dwords = (
                    trace.value(name, step)
                    for name in trace.dword_names(operand, stand_in.function)
                )
                found[value] = any(each.word.ndim and np.ptp(each.word[lanes]) for each in dwords)
    return found


def _in_the_run(value: ir.Value, observed: dict[ir.Value, bool], *, is_divergent: bool) -> str:
    if value not in observed:
        return "not reached"
    return (
        "lanes differed"
        if observed[value]
        else "same in all lanes" + ", though the analysis cannot tell" * is_divergent
    )


def uniformity(code: IRCode) -> pd.DataFrame:
    """List each value of an IR function as uniform or divergent, with the reason.

    Given a run of IR, it also says which values really differed between the lanes of that wave.
    """
    function, trace = _function_and_run(code)
    analysis, observed, rows = Uniformity(function), _observed(trace) if trace else {}, []
    for value in function.values():
        reason = analysis.reasons.get(value)
        row = {
            "value": value.reference,
            "line": getattr(value, "line", function.signature.line),
            "divergent": bool(reason),
        }
        row |= (
            {"in the run": _in_the_run(value, observed, is_divergent=bool(reason))} if trace else {}
        )
        rows.append(
            row | {"because": reason.because if reason else analysis.always_uniform.get(value, "")}
        )
    columns = ["value", "line", "divergent", *["in the run"] * bool(trace), "because"]
    return make_table(
        f"Uniformity of {function.name}", pd.DataFrame(rows, columns=columns).set_index("value")
    )


@dataclass(frozen=True, repr=False)
class Divergence:
    """The answer of `why` for LLVM IR. `chain` leads from a source of divergence to the value."""

    value: ir.Local
    chain: list[tuple[ir.Local, str]]  # Each link, with its sentence.
    conclusions: list[str]

    def __repr__(self) -> str:
        return "\n".join([*(sentence for _, sentence in self.chain), *self.conclusions])

    def _repr_html_(self) -> str:
        rows = [
            [str(getattr(link, "line", "")), inline_code(repr(link), "ir"), escape(text)]
            for link, text in self.chain
        ]
        body = table(["Line", "Value", "Why"], rows, numeric=[0]) if rows else ""
        return card(
            heading("Why?", self.value.reference), body + "".join(map(paragraph, self.conclusions))
        )


def why_divergent(code: IRCode, name: str) -> Divergence:
    function, trace = _function_and_run(code)
    analysis, value, users = Uniformity(function), function.value(name), function.users()
    chain = [(link.value, str(link)) for link in analysis.chain(value)]
    if not chain:
        because = analysis.always_uniform.get(value, "no source of divergence reaches it")
        return Divergence(
            value, [], [f"{value.reference} is uniform, because {because}. It can live in an SGPR."]
        )
    home = (
        "is a lane mask, with one bit for each lane"
        if value.type == ir.types.I1
        else "lives in a VGPR"
    )
    conclusions = [f"So {value.reference} {home}."]
    reached = [
        each
        for each in analysis.divergent
        if value in (link.value for link in analysis.chain(each))
    ]
    for each in reached:
        through = "It is" if each is value else f"It makes {each.reference}"
        conclusions += [
            f"{through} divergent, and {cost}."
            for user in users[each]
            for cost in costs_of(user, each)
        ]
    if trace:
        conclusions.append(
            f"In this run: {_in_the_run(value, _observed(trace), is_divergent=True)}."
        )
    return Divergence(value, chain, conclusions)
