"""Works out which subtarget a function is for, from what the caller and the file say."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from ..errors import expect, warn_assumed
from ..ir import Signature
from ..target import Subtarget, subtarget
from ..target.naming import current_name, plain_triple, processor_in_commands, processor_of_triple
from ..target.requests import ignored_features, split_mcpu

_RUN_LINE = re.compile(r"RUN:.*\b(?:llc|llvm-mc)\b(?:.*\\\n)*.*")
_FLAG = re.compile(r"-(mcpu|mattr|mtriple|triple|march)[= ](\S+)")
_TRIPLE = re.compile(r'target triple\s*=\s*"([^"]*)"')
_WAVE32_ONLY = re.compile(r"\$exec_lo = |_SAVEEXEC_B32|COPY \$exec_lo|implicit(-def)? \$vcc_lo")
_WAVE64_ONLY = re.compile(r"\$exec = |_SAVEEXEC_B64|COPY \$exec\b|:sreg_64\w* = (V_CMP|SI_IF)")


@dataclass(frozen=True)
class TargetOptions:
    """llc's `-mcpu`, `-mattr` and `-mtriple`. None means that the caller did not say."""

    mcpu: str | None = None
    mattr: str | None = None
    triple: str | None = None
    suggested: str | None = None  # A processor that the text around the code speaks of.
    is_assumed: bool = False  # Nobody said which processor, and `mcpu` stands in.

    @staticmethod
    def given(mcpu: str | None, mattr: str | None, triple: str | None = None) -> TargetOptions:
        """From a user, whose `mcpu` may be a target ID, and whose features may be misspelt."""
        for option, value in ("mcpu", mcpu), ("mattr", mattr):
            expect(value, str | None, f"a string for {option}")
        if mcpu:
            mcpu, features = split_mcpu(mcpu)
            mattr = ",".join(filter(None, [*features, mattr])) or mattr
        for problem in ignored_features(mcpu, mattr or ""):
            warn_assumed(problem)
        return TargetOptions(mcpu, mattr, triple)

    def stated_in(self, text: str) -> TargetOptions:
        """These options, with the gaps filled from the first RUN line of a file, or its triple."""
        run_line = _RUN_LINE.search(text)
        flags = dict(_FLAG.findall(run_line[0] if run_line else ""))
        triple = self.triple or flags.get("mtriple") or flags.get("triple") or flags.get("march")
        if self.mcpu is not None:
            return replace(self, triple=triple)
        triples = [triple or "", *_TRIPLE.findall(text)]
        mcpu = flags.get("mcpu") or next(filter(None, map(processor_of_triple, triples)), None)
        suggested = None if mcpu else self.suggested or processor_in_commands(text)
        return TargetOptions(mcpu, self.mattr or flags.get("mattr"), triple, suggested)

    def completed_from(self, text: str) -> TargetOptions:
        """As `stated_in`, but MIR that names no processor gets one that suits its lane masks."""
        stated = self.stated_in(text)
        if stated.mcpu is not None:
            return stated
        if _RUN_LINE.search(text):
            return replace(stated, mcpu="generic")  # Which is what that llc command compiles for.
        mcpu, mattr = stated.suggested or "gfx900", stated.mattr
        has_wave32 = subtarget(mcpu).generation >= 10
        if _WAVE32_ONLY.search(text):
            mcpu = mcpu if has_wave32 else "gfx1030"
        elif has_wave32 and _WAVE64_ONLY.search(text):
            mattr = mattr or "+wavefrontsize64"
        return replace(stated, mcpu=mcpu, mattr=mattr, is_assumed=True)

    def subtarget_for(self, signature: Signature, module_triple: str = "") -> Subtarget:
        """As in llc, a function's own "target-cpu" wins, and `-mattr` adds to its features."""
        attributes, triple = signature.attributes, self.triple or module_triple
        features = ",".join(filter(None, [attributes.get("target-features"), self.mattr]))
        cpu = attributes.get("target-cpu") or self.mcpu or processor_of_triple(triple) or "generic"
        return subtarget(current_name(cpu), features, plain_triple(triple) or "amdgcn-amd-amdhsa")


def assumed_target(target: Subtarget) -> str:
    return f"the code names no processor, so {target} was assumed; give mcpu to say which it is"
