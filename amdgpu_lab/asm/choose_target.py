"""Works out which processor and wave size a listing is for."""

from __future__ import annotations

import re

from ..mir.choose_target import TargetOptions
from ..target import Subtarget, subtarget
from ..target.naming import current_name, plain_triple, processor_of_triple
from ..target.requests import target_id_features
from ..target.syntax import syntax
from .encodings import generations_in
from .parse_instruction import forms_for, mnemonic_of
from .statements import Statement
from .words import split_words

_TARGET_ID = re.compile(r"\b(amd(?:gcn|gpu[\d.a-f]*)-\w*-\w*)-\w*-(gfx[\w-]+)?((?:[:+][\w-]+\+?)*)")
# Code object version 2 gives the processor as three numbers.
_ISA_VERSION = re.compile(
    r"\.hsa_code_object_isa\s+(\d{1,2}),\s*(\d),\s*(\d{1,2})"
    r"|amd_machine_version_major = (\d{1,2})\s+\w+_minor = (\d)\s+\w+_stepping = (\d{1,2})"
)
_WITH_XNACK = {"gfx901": "gfx900", "gfx903": "gfx902", "gfx905": "gfx904", "gfx907": "gfx906"}
_STATED_WAVE32 = re.compile(
    r"wavefront_size32\s+([01])|\.wavefront_size:\s+(32|64)|\bwavefront_size = ([56])"
)
_WAVE32 = re.compile(r"saveexec_b32|^s_\w+ exec_lo,|^v_(cmp|cndmask|\w+_co_).*\bvcc_lo\b|^v_dual_")
_WAVE64 = re.compile(r"saveexec_b64|^s_\w+ exec,|^v_.*\bvcc\b|^v_cmp\w+_e64 s\[")
# For a listing that names no processor: the first of these that has all of its instructions.
_GUESSES = (
    "gfx900", "gfx1030", "gfx1100", "gfx942", "gfx1200", "gfx1250", "gfx803", "gfx700", "gfx90a",
    "gfx950",
)  # fmt: skip


def stated_subtarget(text: str, options: TargetOptions) -> Subtarget:
    """As far as it can be told before the instructions are known."""
    return choose_subtarget(text, [], options)[0]


def choose_subtarget(
    text: str, statements: list[Statement], options: TargetOptions
) -> tuple[Subtarget, bool]:
    """The subtarget, and whether its processor had to be assumed."""
    code = list(dict.fromkeys(each.text for each in statements if each.kind == "instruction"))
    named, wave_size = _TARGET_ID.search(text), _wave_size(text, code)
    cpu = options.mcpu or (named and (named[2] or processor_of_triple(named[1]))) or _isa(text)
    mattr, suggested = options.mattr, None
    if not cpu:
        stated = options.stated_in(text)
        cpu, mattr, suggested = stated.mcpu, stated.mattr, stated.suggested
    is_assumed = not cpu
    cpu = current_name(cpu or _guess_processor(code, wave_size, generations_in(text), suggested))
    triple = plain_triple(options.triple or (named[1] if named else "amdgcn-amd-amdhsa"))
    features = target_id_features(named[3] if named else "")
    if wave_size == 64 and subtarget(cpu).generation >= 10:
        features.append("+wavefrontsize64")
    return subtarget(cpu, ",".join(filter(None, [*features, mattr])), triple), is_assumed


def _isa(text: str) -> str | None:
    if not (version := _ISA_VERSION.search(text)):
        return None
    major, minor, stepping = map(int, filter(None, version.groups()))
    name = f"gfx{major}{minor}{stepping:x}"
    return _WITH_XNACK.get(name, name)


def _wave_size(text: str, code: list[str]) -> int | None:
    if stated := _STATED_WAVE32.search(text):
        return 32 if (stated[1] or stated[2] or stated[3]) in ("1", "32", "5") else 64
    if any(map(_WAVE64.search, code)):
        return 64
    return 32 if any(map(_WAVE32.search, code)) else None


def _guess_processor(
    code: list[str], wave_size: int | None, generations: set[int], suggested: str | None
) -> str:
    mnemonics = {mnemonic_of(words) for words in map(split_words, code) if words}
    missing = {}
    for candidate in map(subtarget, filter(None, [suggested, *_GUESSES])):
        if wave_size == 32 and candidate.generation < 10:
            continue
        missing[candidate.cpu] = sum(not _spells(candidate, mnemonic) for mnemonic in mnemonics)
        missing[candidate.cpu] += candidate.generation not in generations
        if not missing[candidate.cpu]:
            break
    return min(missing, key=missing.__getitem__)


def _spells(candidate: Subtarget, mnemonic: str) -> bool:
    """Whether this is the processor's own name for an instruction, not one that it tolerates."""
    if mnemonic in syntax(candidate).mnemonics:
        return True
    return any(form.mnemonic.startswith(mnemonic) for form in forms_for(mnemonic, candidate))
