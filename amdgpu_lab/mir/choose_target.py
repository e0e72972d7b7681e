"""Works out which subtarget a function is for, from what the caller and the file say."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ..target import Subtarget, subtarget
from .ir import Signature

_RUN_LINE = re.compile(r"RUN:.*\bllc\b.*")
_MERGED_PROCESSORS = {"gfx940": "gfx942", "gfx941": "gfx942"}  # Since LLVM 21.
_WAVE32_ONLY = re.compile(r"\$exec_lo = |_SAVEEXEC_B32|COPY \$exec_lo|implicit(-def)? \$vcc_lo")


@dataclass(frozen=True)
class TargetOptions:
    """llc's `-mcpu`, `-mattr` and `-mtriple`. None means that the caller did not say."""

    mcpu: str | None = None
    mattr: str | None = None
    triple: str | None = None

    def completed_from(self, text: str) -> TargetOptions:
        """These options, with the gaps filled from the first RUN line of a file.

        A file that names no processor anywhere gets gfx900, or gfx1030 if its masks are 32 bits.
        """
        run_line = _RUN_LINE.search(text)
        flags = dict(
            re.findall(r"-(mcpu|mattr|mtriple|march)[= ](\S+)", run_line[0] if run_line else "")
        )
        triple = self.triple or flags.get("mtriple") or flags.get("march")
        if self.mcpu is not None:
            return TargetOptions(self.mcpu, self.mattr, triple)
        fallback = "generic" if run_line else "gfx1030" if _WAVE32_ONLY.search(text) else "gfx900"
        return TargetOptions(flags.get("mcpu", fallback), self.mattr or flags.get("mattr"), triple)

    def subtarget_for(self, signature: Signature, module_triple: str = "") -> Subtarget:
        """As in llc, a function's own "target-cpu" wins, and `-mattr` adds to its features."""
        attributes = signature.attributes
        features = ",".join(filter(None, [attributes.get("target-features"), self.mattr]))
        cpu = attributes.get("target-cpu") or self.mcpu or "generic"
        cpu = _MERGED_PROCESSORS.get(cpu, cpu)
        return subtarget(cpu, features, self.triple or module_triple or "amdgcn-amd-amdhsa")
