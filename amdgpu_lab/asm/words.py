"""Splits a line of assembly into its words: the mnemonic, the operands and the modifiers."""

from __future__ import annotations

import re
from typing import NamedTuple

_PIECE = re.compile(r'"[^"]*"|::|[()\[\],]|\s+|(?:(?!::)[^\s()\[\],"])+|"')
# Between two words, these signs join them into one expression: `4 * 2`.
_JOINERS = {"+", "-", "*", "/", "<<", ">>", "&", "^", "|", "%"}


class Word(NamedTuple):
    text: str  # With no spaces in it.
    start: int  # Its offset in the line.


def split_words(line: str) -> list[Word]:
    """Commas and spaces separate words, except inside brackets."""
    if not re.search(r"\([^)]*[\s,]|\[[^\]]*[\s,]|\s[-+*/<>&^|%]+\s|\S::|::\S|\s\[", line):
        return [Word(match[0], match.start()) for match in re.finditer(r"[^\s,]+", line)]
    words: list[Word] = []
    depth, is_open, is_joined = 0, False, False
    for match in _PIECE.finditer(line):
        piece = match[0]
        if piece.isspace() or (piece == "," and not depth):
            is_open = depth > 0 or is_joined
            continue
        if not depth and (piece == "]" or (piece == "[" and not is_open)):
            is_open = False
            continue  # An image's list of addresses: each is an operand of its own.
        is_joined = piece in _JOINERS
        if words and (is_open or is_joined) and piece != "::":
            words[-1] = Word(words[-1].text + piece, words[-1].start)
        else:
            words.append(Word(piece, match.start()))
        depth = max(0, depth + (piece in "([") - (piece in ")]"))
        is_open = piece != "::"
    return words
