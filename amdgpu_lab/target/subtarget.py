"""Subtargets: one processor with its features and wave size."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property

from ..errors import TargetError, did_you_mean
from ._tables import table
from .classes import RegClass, class_by_id, class_for, reg_class
from .opcodes import Opcode, OperandInfo, opcode
from .registers import PhysReg, register

_GENERATIONS = {
    "gfx12": 12,
    "gfx11": 11,
    "gfx10": 10,
    "gfx9": 9,
    "volcanic-islands": 8,
    "sea-islands": 7,
}
# llc turns these on for the HSA runtime.
_HSA_FEATURES = "+flat-for-global,+unaligned-access-mode,+trap-handler"


@dataclass(frozen=True, eq=False)
class Subtarget:
    """A processor as LLVM sees it. Get one from `subtarget()`."""

    cpu: str
    mattr: str
    triple: str
    features: frozenset[str]

    def __repr__(self) -> str:
        return f"{self.cpu} (wave{self.wave_size})"

    def has(self, feature: str) -> bool:
        """Whether a feature is on, by its `-mattr` name."""
        if feature in self.features:
            return True
        _implied(feature)  # A misspelt feature must not pass for an absent one.
        return False

    @cached_property
    def generation(self) -> int:
        """6 for gfx6xx up to 12 for gfx12xx."""
        found = (number for name, number in _GENERATIONS.items() if name in self.features)
        return next(found, 7 if self.is_hsa and self.cpu.startswith("generic") else 6)

    @property
    def is_hsa(self) -> bool:
        return "amdhsa" in self.triple

    @cached_property
    def wave_size(self) -> int:
        return 64 if self.generation < 10 or "wavefrontsize64" in self.features else 32

    @cached_property
    def exec(self) -> PhysReg:
        """$exec, or $exec_lo in wave32."""
        return register("exec" if self.wave_size == 64 else "exec_lo")

    @cached_property
    def vcc(self) -> PhysReg:
        """$vcc, or $vcc_lo in wave32."""
        return register("vcc" if self.wave_size == 64 else "vcc_lo")

    @property
    def bool_class(self) -> RegClass:
        """The widest class that holds a lane mask."""
        return reg_class(f"sreg_{self.wave_size}")

    @property
    def lane_mask_class(self) -> RegClass:
        """The class for a lane mask that must not be exec itself."""
        return reg_class("sreg_64_xexec" if self.wave_size == 64 else "sreg_32_xm0_xexec")

    def mask_opcode(self, stem: str, suffix: str = "") -> Opcode:
        """The scalar opcode as wide as a lane mask: "S_AND" gives S_AND_B64 or S_AND_B32."""
        return opcode(f"{stem}_B{self.wave_size}{suffix}")

    @property
    def aligns_vgpr_tuples(self) -> bool:
        return self.has("vgpr-align2")

    @property
    def uses_flat_scratch(self) -> bool:
        """Whether the stack is reached with scratch instructions rather than buffer ones."""
        asked = self.has("enable-flat-scratch") and self.has("flat-scratch-insts")
        return asked or self.has("architected-flat-scratch")

    def class_for(self, kind: str, bits: int) -> RegClass:
        """The usual class here for `bits` bits of the kind "sgpr", "vgpr", "agpr" or "av"."""
        return class_for(kind, bits, aligned=self.aligns_vgpr_tuples)

    @cached_property
    def _classes_by_mode(self) -> dict[str, int]:
        facts = table("processors")
        mode = facts["processors"][self.cpu]["modes"][str(self.wave_size)]
        classes: dict[str, int] = facts["modes"][mode]
        return classes

    def operand_class(self, info: OperandInfo) -> RegClass | None:
        """The class that a register in this operand must have, if the opcode sets one."""
        number = info.class_id
        if info.class_depends_on_mode:
            number = self._classes_by_mode[str(number)]
        return class_by_id(number) if number >= 0 else None

    @cached_property
    def mnemonics(self) -> dict[str, str]:
        """The assembly mnemonic of each pseudo opcode that can be encoded here.

        It is "" for those that are never encoded, such as COPY and SI_IF.
        """
        encoding = table("processors")["processors"][self.cpu]["encoding"]
        mnemonics: dict[str, str] = table(f"mnemonics{encoding}")
        return mnemonics

    def can_encode(self, opcode: Opcode) -> bool:
        """Whether this processor's family has an encoding for the opcode, or it needs none."""
        return not opcode.is_pseudo or opcode.name in self.mnemonics


def processors() -> list[str]:
    """The names that `mcpu` takes."""
    return list(table("processors")["processors"])


@cache
def _implied(feature: str) -> frozenset[str]:
    """The feature and all that it turns on."""
    known = table("processors")["features"]
    if feature not in known:
        raise TargetError(f"there is no feature '{feature}'", hint=did_you_mean(feature, known))
    return frozenset({feature}).union(*map(_implied, known[feature]))


@cache
def subtarget(mcpu: str, mattr: str = "", triple: str = "amdgcn-amd-amdhsa") -> Subtarget:
    """The subtarget for llc's `-mcpu`, `-mattr` and `-mtriple`.

    Like llc, this passes over features that LLVM 22 does not know: old files name some.
    """
    facts = table("processors")
    if mcpu not in facts["processors"]:
        hint = did_you_mean(mcpu, facts["processors"]) or "try gfx900, gfx942, gfx1030 or gfx1100"
        raise TargetError(f"LLVM 22 has no processor '{mcpu}'", hint=hint)
    features = set(facts["processors"][mcpu]["features"].split())
    for setting in f"{_HSA_FEATURES if 'amdhsa' in triple else ''},{mattr}".split(","):
        name = setting.strip().lstrip("+-").lower()
        if name not in facts["features"]:
            continue
        if setting.strip().startswith("-"):
            features = {feature for feature in features if name not in _implied(feature)}
        else:
            if name.startswith("wavefrontsize"):
                features -= {"wavefrontsize32", "wavefrontsize64"}
            features |= _implied(name)
    return Subtarget(mcpu, mattr, triple, frozenset(features))
