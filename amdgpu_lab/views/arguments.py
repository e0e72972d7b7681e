"""Turns what a user hands to a view into what the view draws."""

from __future__ import annotations

from ..errors import LabError
from ..mir import Function, Module
from ..passes import PassResult

Code = Function | Module | PassResult


def as_function(code: Code) -> Function:
    """A function, the only function of a module, or the function that a pass left."""
    if isinstance(code, PassResult):
        return code.after
    if isinstance(code, Module):
        if len(code) == 1:
            return code[0]
        hint = f"choose one, as in module[{code[0].name!r}]" if len(code) else ""
        raise LabError(f"{code.source.name} has {len(code)} functions", hint=hint)
    if not isinstance(code, Function):
        hint = "get one from lab.example(name), lab.load(path) or lab.parse(text)"
        raise LabError(f"expected a function, not {type(code).__name__}", hint=hint)
    return code
