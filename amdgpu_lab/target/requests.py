"""Reads the `mcpu` and `mattr` that a user gives, and says what in them can have no effect."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..errors import TargetError, did_you_mean
from ._tables import table
from .gpus import gpu_named
from .subtarget import processors, subtarget

_TARGET_ID = re.compile(r"(gfx[\w-]+)((?::\w+[-+])+)")


def target_id_features(settings: str) -> list[str]:
    """A target ID's `:sramecc+:xnack-`, as `-mattr` spells them."""
    return [sign + feature for feature, sign in re.findall(r":(\w+)([-+])", settings)]


def split_mcpu(mcpu: str) -> tuple[str, list[str]]:
    """The processor and its features. `rocminfo` and `--offload-arch` write both in one word."""
    if match := _TARGET_ID.fullmatch(mcpu):
        return match[1], target_id_features(match[2])
    if gpu := gpu_named(mcpu):
        hint = f"the {gpu.name} is a {gpu.cpu}"
        raise TargetError(f"LLVM 22 has no processor '{mcpu}'", hint=hint)
    return mcpu, []


def ignored_features(mcpu: str | None, mattr: str) -> Iterator[str]:
    """A sentence for each feature that is passed over."""
    known = table("processors")["features"]
    for setting in filter(None, map(str.strip, mattr.lower().split(","))):
        name = setting.lstrip("+-")
        if name not in known:
            near = did_you_mean(name, known)
            yield f"LLVM 22 has no feature '{name}', so it is ignored" + f"; {near}" * bool(near)
        elif setting.lstrip("+") == "wavefrontsize32" and mcpu and mcpu in processors():
            if subtarget(mcpu).generation < 10:
                yield f"{mcpu} has only wave64, so {setting} is ignored"
