"""Works out which processor and wave size a listing is for."""

from __future__ import annotations

import re

from ..mir.choose_target import TargetOptions
from ..target import Subtarget, subtarget
from ..target.syntax import syntax
from .parse_instruction import forms_for, mnemonic_of
from .statements import Statement
from .words import split_words

_TARGET_ID = re.compile(r"\b(amdgcn-\w*-\w*)-\w*-(gfx[\w-]+)((?:[:+][\w-]+\+?)*)")
_STATED_WAVE32 = re.compile(r"wavefront_size32\s+([01])|\.wavefront_size:\s+(32|64)")
_WAVE32 = re.compile(r"saveexec_b32|^s_\w+ exec_lo,|^v_(cmp|cndmask|\w+_co_).*\bvcc_lo\b|^v_dual_")
_WAVE64 = re.compile(r"saveexec_b64|^s_\w+ exec,|^v_.*\bvcc\b|^v_cmp\w+_e64 s\[")
# For a listing that names no processor: the first of these that has all of its instructions.
_GUESSES = "gfx900", "gfx1030", "gfx1100", "gfx942", "gfx1200", "gfx1250", "gfx803", "gfx700"


def choose_subtarget(text: str, statements: list[Statement], options: TargetOptions) -> Subtarget:
    code = list(dict.fromkeys(each.text for each in statements if each.kind == "instruction"))
    named = _TARGET_ID.search(text)
    wave_size = _wave_size(text, code)
    cpu = options.mcpu or (named[2] if named else _guess_processor(code, wave_size))
    triple = options.triple or (named[1] if named else "amdgcn-amd-amdhsa")
    settings = re.findall(r":(\w+)([-+])", named[3] if named else "")
    features = [sign + feature for feature, sign in settings]
    if wave_size == 64 and subtarget(cpu).generation >= 10:
        features.append("+wavefrontsize64")
    return subtarget(cpu, ",".join(filter(None, [*features, options.mattr])), triple)


def _wave_size(text: str, code: list[str]) -> int | None:
    if stated := _STATED_WAVE32.search(text):
        return 32 if (stated[1] or stated[2]) in ("1", "32") else 64
    if any(map(_WAVE64.search, code)):
        return 64
    return 32 if any(map(_WAVE32.search, code)) else None


def _guess_processor(code: list[str], wave_size: int | None) -> str:
    mnemonics = {mnemonic_of(words) for words in map(split_words, code) if words}
    missing = {}
    for candidate in map(subtarget, _GUESSES):
        if wave_size == 32 and candidate.generation < 10:
            continue
        missing[candidate.cpu] = sum(not _spells(candidate, mnemonic) for mnemonic in mnemonics)
        if not missing[candidate.cpu]:
            break
    return min(missing, key=missing.__getitem__)


def _spells(candidate: Subtarget, mnemonic: str) -> bool:
    """Whether this is the processor's own name for an instruction, not one that it tolerates."""
    if mnemonic in syntax(candidate).mnemonics:
        return True
    return any(form.mnemonic.startswith(mnemonic) for form in forms_for(mnemonic, candidate))
