"""The text that a program was read from, for messages and listings."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

from ..errors import Location


@dataclass(frozen=True)
class Source:
    name: str = "<text>"
    text: str = ""

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def find(self, pattern: str) -> Location | None:
        """Where a regular expression first matches."""
        match = re.search(pattern, self.text, re.M)
        if not match:
            return None
        start = match.start()
        line_start = self.text.rfind("\n", 0, start) + 1
        return self.locate(self.text.count("\n", 0, start) + 1, start - line_start + 1)

    def locate(self, line: int, column: int = 0) -> Location:
        """A place by line and column, both from 1; by default the line's first character."""
        text = self.lines[line - 1] if 0 < line <= len(self.lines) else ""
        return Location(self.name, line, column or len(text) - len(text.lstrip()) + 1, text)
