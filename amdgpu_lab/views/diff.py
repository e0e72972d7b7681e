"""Two versions of a function side by side, with the words that differ marked."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from html import escape
from itertools import zip_longest

from ..mir import Function, Line, listing
from .code import MOST_LINES, Token, line_html, tokens, tokens_html
from .markup import count, paragraph, scrolling

Pair = tuple[Line | None, Line | None]


def diff_html(
    before: Function,
    after: Function,
    titles: tuple[str, str] = ("Before", "After"),
    context: int = 3,
) -> str:
    """The changed lines, with `context` unchanged ones around each."""
    pairs = aligned(listing(before), listing(after))
    changed = [position for position, pair in enumerate(pairs) if _differ(*pair)]
    if not changed:
        return paragraph("The code is unchanged.", "muted")
    near = {position + step for position in changed for step in range(-context, context + 1)}
    rows, last = [], -1
    for position in sorted(near & set(range(len(pairs))))[:MOST_LINES]:
        rows += _gap(position - last - 1, "unchanged line")
        rows.append(_row(*pairs[position], before.language, after.language))
        last = position
    rows += _gap(len(pairs) - last - 1, "unchanged line" if last >= changed[-1] else "more line")
    head = "".join(f"<th>{escape(title)}</th>" for title in titles)
    table = f"<thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody>"
    return scrolling(
        f"Changes to {before.name}", f'<table class="lab-diff highlight">{table}</table>'
    )


def aligned(old: Sequence[Line], new: Sequence[Line]) -> list[Pair]:
    """The lines of two listings in pairs: equal text first, and then the same opcode."""
    pairs: list[Pair] = []
    for left, right in _runs(old, new, [line.text for line in old], [line.text for line in new]):
        for ours, theirs in _runs(left, right, [*map(_kind, left)], [*map(_kind, right)]):
            pairs += zip_longest(ours, theirs)
    return pairs


def _runs(
    old: Sequence[Line], new: Sequence[Line], old_keys: list[str], new_keys: list[str]
) -> Iterator[tuple[Sequence[Line], Sequence[Line]]]:
    matcher = SequenceMatcher(None, old_keys, new_keys, autojunk=len(new) > MOST_LINES)
    for _, start, stop, new_start, new_stop in matcher.get_opcodes():
        yield old[start:stop], new[new_start:new_stop]


def _kind(line: Line) -> str:
    return line.instruction.name if line.instruction else line.text.partition(":")[0]


def _differ(old: Line | None, new: Line | None) -> bool:
    return not (old and new and old.text == new.text)


def _gap(lines: int, noun: str) -> list[str]:
    return [f'<tr><td class="lab-gap" colspan="2">⋯ {count(lines, noun)}</td></tr>'] * (lines > 0)


def _row(old: Line | None, new: Line | None, old_language: str, new_language: str) -> str:
    left = _words(old.text, old_language) if old else []
    right = _words(new.text, new_language) if new else []
    if not _differ(old, new):
        return f"<tr>{_cell(old, tokens_html(left))}{_cell(new, tokens_html(right))}</tr>\n"
    matcher = SequenceMatcher(None, left, right, autojunk=False)
    # When little is shared, marking every word would only add noise.
    is_edit = matcher.ratio() > 0.6
    removed = added = ""
    for tag, start, stop, new_start, new_stop in matcher.get_opcodes():
        gone, come = tokens_html(left[start:stop]), tokens_html(right[new_start:new_stop])
        is_marked = is_edit and tag != "equal"
        removed += f"<del>{gone}</del>" if is_marked and gone else gone
        added += f"<ins>{come}</ins>" if is_marked and come else come
    return f"<tr>{_cell(old, removed, '−')}{_cell(new, added, '+')}</tr>\n"


def _words(text: str, language: str) -> list[Token]:
    return [
        (kind, word)
        for kind, piece in tokens(text, language)
        for word in re.findall(r"[^\s,]+|[\s,]+", piece)
    ]


def _cell(line: Line | None, html: str, sign: str = " ") -> str:
    if line is None:
        return "<td></td>"
    shade = {"−": ' class="lab-removed"', "+": ' class="lab-added"', " ": ""}[sign]
    return f"<td{shade}><pre>{line_html(line.number, html, sign)}</pre></td>"
