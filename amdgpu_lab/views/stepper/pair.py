"""A counterexample in two steppers side by side."""

from __future__ import annotations

from html import escape
from typing import Any

import ipywidgets

from ...check.equivalence import Verdict
from ...errors import LabError
from ..markup import card, paragraph
from ..verdict import verdict_html
from .widget import Stepper


class StepperPair(ipywidgets.VBox):  # type: ignore[misc]
    """`before` and `after` are the two steppers. They show the same lanes, in the same format."""

    def __init__(self, verdict: Verdict, format: str) -> None:
        example = verdict.counterexample
        if example is None:
            raise LabError(
                f"there is no counterexample to step through: {verdict.headline.lower()}"
            )
        self.verdict = verdict
        self.before = Stepper(example.before, format, "registers")
        self.after = Stepper(example.after, format, "registers")
        self.before.step, self.after.step = (step + 1 for step in example.steps)
        self.before.lane = (*example.lanes, *example.shown_lanes)[0]
        for trait in ("lane", "format", "tab"):
            ipywidgets.link((self.before, trait), (self.after, trait))
        half = {"flex": "1 1 26em", "min_width": "0", "margin": "0 2px"}
        columns = [
            ipywidgets.VBox([ipywidgets.HTML(f"<b>{side}</b>"), stepper], layout=half)
            for side, stepper in (("Before", self.before), ("After", self.after))
        ]
        title = f'<b class="lab-bad">✗&nbsp;{escape(verdict.headline)}</b>'
        heading = ipywidgets.HTML(card(title, paragraph(verdict.reason)))
        super().__init__([heading, ipywidgets.HBox(columns, layout={"flex_flow": "row wrap"})])

    def __repr__(self) -> str:
        return f"<two steppers for {self.verdict.before.name}: {self.verdict.reason}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        still = {"text/plain": repr(self), "text/html": verdict_html(self.verdict)}
        return {**super()._repr_mimebundle_(**kwargs), **still}
