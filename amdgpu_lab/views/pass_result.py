"""What a pass did to a function: the diff, and the reason for each decision."""

from __future__ import annotations

from html import escape

from ..passes import PassResult
from .diff import diff_html
from .markup import card, heading, paragraph, scrolling, table

MOST_DECISIONS = 300


def pass_result_html(result: PassResult) -> str:
    applied = sum(decision.applied for decision in result.decisions)
    tally = f"{applied} applied, {len(result.decisions) - applied} declined"
    title = heading(result.name, f"on {result.before.name}", tally)
    return card(title, diff_html(result.before, result.after) + _decisions_html(result))


def _decisions_html(result: PassResult) -> str:
    if not result.decisions:
        return ""
    rows = [
        [
            '<b class="lab-good">✓&nbsp;applied</b>' if decision.applied else "✗&nbsp;declined",
            escape(decision.rule),
            escape(decision.reason),
        ]
        for decision in result.decisions[:MOST_DECISIONS]
    ]
    html = table(["Decision", "Rule", "Reason"], rows)
    if rest := len(result.decisions) - len(rows):
        html += paragraph(f"… and {rest:,} more in .decisions", "muted")
    return scrolling("Decisions", html)
