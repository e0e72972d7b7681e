"""Finds a pass by its LLVM name: `si-fold-operands` is the module `si_fold_operands` here."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from ..errors import UnknownName, did_you_mean
from ..mir import Function
from .decisions import Log

_NOT_PASSES = {"common", "decisions", "pipeline", "registry", "runner"}


@dataclass(frozen=True)
class Pass:
    """A name, one entry point, and the legality conditions that can be switched off."""

    name: str
    run: Callable[[Function, Log], None]
    conditions: dict[str, str] = field(default_factory=dict)


@cache
def pass_names() -> list[str]:
    modules = (module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]))
    return sorted(name.replace("_", "-") for name in modules if name not in _NOT_PASSES)


def find_pass(name: str) -> Pass:
    if name not in pass_names():
        hint = f"{did_you_mean(name, pass_names())} The passes are: {', '.join(pass_names())}"
        raise UnknownName(f"amdgpu_lab has no pass '{name}'", hint=hint.strip())
    module = importlib.import_module(f"{__package__}.{name.replace('-', '_')}")
    return Pass(name, module.run, getattr(module, "CONDITIONS", {}))
