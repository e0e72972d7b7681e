"""Runs steps of the pipeline on every function of a module."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ...errors import UnknownName
from ...mir import Function, Module
from ..common.calls import callee_name
from ..registry import find_pass, pass_names
from ..runner import apply
from .order import Step
from .passed_over import PASSED_OVER


def check_available(steps: Sequence[Step]) -> None:
    """Refuse, before any work is done, a run that needs passes that we lack."""
    for step in steps:
        if step.instance is None:
            find_pass(step.name)
    known = {*pass_names(), *PASSED_OVER}
    if lacking := list(dict.fromkeys(step.name for step in steps if step.name not in known)):
        more = f" and {len(lacking) - 3} more" if len(lacking) > 3 else ""
        cause = f"this run needs passes that amdgpu_lab lacks: {', '.join(lacking[:3])}{more}"
        hint = f"only the -O0 pipeline is complete. The passes are: {', '.join(pass_names())}"
        raise UnknownName(cause, hint=hint)


def callees_first(module: Module) -> list[Function]:
    """The order in which llc compiles, so that a caller knows what its callees overwrite."""
    order: dict[Function, None] = {}
    seen: set[Function] = set()

    def visit(function: Function) -> None:
        if function not in seen:
            seen.add(function)
            for name in filter(None, map(callee_name, function.instructions())):
                if name in module:
                    visit(module[name])
            order[function] = None

    for function in sorted(module, key=lambda each: "internal" in each.signature.linkage):
        visit(function)
    return list(order)


def run_steps(
    functions: Sequence[Function],
    steps: Sequence[Step],
    *,
    optimize: bool,
    after_each: Callable[[Function, Step], None] | None = None,
) -> None:
    """Change the functions in place, each through all of the steps before the next begins."""
    compiled: dict[str, Function] = {}
    for function in functions:
        shared: dict[str, Any] = {"compiled": compiled}
        for step in steps:
            if step.name not in pass_names():
                PASSED_OVER[step.name].refuse_in(function, step.name)
                continue
            settings = {"optimize": optimize, "instance": step.instance, "shared": shared}
            apply(find_pass(step.name), function, **settings)
            if after_each:
                after_each(function, step)
        if any(step.name == "RegUsageInfoCollector" for step in steps):
            compiled[function.name] = function
