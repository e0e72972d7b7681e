"""Marks an answer that is code by running it against code that is known to be right."""

from __future__ import annotations

from textwrap import indent

from ..analysis.verify import verify
from ..check.equivalence import equivalent
from ..loading import parse
from ..mir import Function
from .marking import Wrong


def function_of(body: str) -> Function:
    """A gfx900 function from its blocks, however their lines are indented."""
    lines = (line.strip() for line in body.splitlines())
    text = "\n".join(line if line.startswith("bb.") else f"  {line}" for line in lines if line)
    function = parse(f"---\nname: answer\nbody: |\n{indent(text, '  ')}\n...\n", mcpu="gfx900")[0]
    function.number_lines("<answer>")
    return function


def require_same(right: Function, answer: Function, hint: str, context: str = "") -> None:
    """`context` is a sentence that says what was run."""
    verify(answer)
    if verdict := equivalent(right, answer, runs=40):
        return
    cause = f"{context} {verdict.reason}".strip()
    if not (example := verdict.counterexample):
        raise Wrong(cause, hint)
    inputs = repr(example).replace("\n", "; ")
    cause += f" That is with {inputs}. (Before is the code as given, and after is yours.)"
    raise Wrong(cause, hint, lanes=example.lanes, trace=example.after)
