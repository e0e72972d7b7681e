"""Learn the LLVM AMDGPU back end by running it: read MIR, run passes, and step through a wave."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

# Each name is imported on first use, so that `import amdgpu_lab` stays quick.
_PUBLIC = {
    "LabError": "errors",
    "example": "course.examples",
    "load": "loading",
    "parse": "loading",
    "run_pass": "passes",
}

if TYPE_CHECKING:
    from .course.examples import example as example
    from .errors import LabError as LabError
    from .loading import load as load
    from .loading import parse as parse
    from .passes import run_pass as run_pass

__all__ = sorted(_PUBLIC)


def __getattr__(name: str) -> object:
    if name not in _PUBLIC:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f".{_PUBLIC[name]}", __name__), name)


def __dir__() -> list[str]:
    return list(__all__)
