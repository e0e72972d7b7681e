"""The names that LLVM 11 to 21 had for opcodes, registers, classes and register masks."""

from __future__ import annotations

import re
from functools import cache

from .. import target
from ..errors import TargetError
from ..target import Opcode, PhysReg, Subtarget
from ..target.registers import preserved_units, register_masks
from .operands import RegMask

# Each is tried in turn, and only on a name that LLVM 22 does not have.
_RENAMINGS = (
    (r"V_(ADD|SUB|SUBREV)_I32_(e32|e64|sdwa)", r"V_\1_CO_U32_\2"),
    (r"V_(ADD|SUB)_I32_gfx9", r"V_\1_I32_e64"),
    (r"V_DUAL_\w+", r"\g<0>_gfx11"),
    (r"(V_(?:AND|OR|XOR|CNDMASK)_B16)_(e32|e64)", r"\1_fake16_\2"),
    (r"V_INTERP_\w+_inreg", r"\g<0>_fake16"),
    (r"V_MOV_B32_indirect", r"\g<0>_write"),
    (r"([SV]_INDIRECT_REG_WRITE)(_B\d\d_V\d+)", r"\1_MOVREL\2"),
    (r"(\w+_ATOMIC_)F(MIN|MAX)_X2(\w*)", r"\1\2_F64\3"),
    (r"(ENTER_|EXIT_|)WWM", r"\1STRICT_WWM"),
    (r"SI_MASK_BRANCH", "S_CBRANCH_EXECZ"),
    (r"SI_INIT_EXEC_LO", "SI_INIT_EXEC"),
    (r"S_SETPC_B64_return_gfx", "S_SETPC_B64_return"),
    (r"G_AMDGPU_ATOMIC_(INC|DEC)", r"G_ATOMICRMW_U\1_WRAP"),
    (r"G_AMDGPU_ATOMIC_(FMIN|FMAX)", r"G_ATOMICRMW_\1"),
    (r"G_AMDGPU_INTRIN_(BVH_INTERSECT_RAY)", r"G_AMDGPU_\1"),
)
# Opcodes with nothing like them in LLVM 22, by the last version that had them.
_RETIRED = {
    11: r"[SV]_MOV_FED_B32\w*|S_MOV_REGRD_B32|S_WAITCNT_IDLE|V_INDIRECT_REG_WRITE_B32_V\d+",
    12: r"SI_KILL_CLEANUP",
    14: r"BUFFER_LOAD_DWORDX2_LDS_\w+",
    15: r"S_(ADD|SUB)_U64_CO_PSEUDO",
    18: r"(ENTER|EXIT)_PSEUDO_WM|G_AMDGPU_BUFFER_ATOMIC_FADD_BF16",
    19: r"V_SET_INACTIVE_B64|SI_NON_UNIFORM_BRCOND_PSEUDO|S_SINGLEUSE_VDST",
    20: r"BUFFER_LOAD_LDS_[BIU]\d\w+|S_BARRIER_LEAVE_IMM",
}


def old_opcode(name: str, subtarget: Subtarget) -> Opcode | None:
    """What LLVM 22 calls an old opcode, or a stand-in that keeps its name but cannot run."""
    # Without `movrel`, the indirect write of LLVM 11 meant something else.
    if not name.startswith("V_INDIRECT") or subtarget.has("movrel"):
        for pattern, replacement in _RENAMINGS:
            match = re.fullmatch(pattern, name)
            if match and (found := target.find_opcode(match.expand(replacement))):
                return found
    # Until LLVM 12, an opcode that exists only in the long encoding had no suffix.
    if name.startswith("V_") and not target.find_opcode(f"{name}_e32"):
        if found := target.find_opcode(f"{name}_e64"):
            return found
    return _stand_in(name) if last_version_with(name) else None


def last_version_with(name: str) -> int | None:
    """For an opcode that has been retired, the last LLVM that had it."""
    return next((last for last, names in _RETIRED.items() if re.fullmatch(names, name)), None)


@cache
def _stand_in(name: str) -> Opcode:
    traits = frozenset({"is_pseudo", "is_variadic", "has_side_effects", "is_retired"})
    return Opcode(name, (), 0, 0, (), (), traits, {})


@cache
def physical_register(name: str) -> PhysReg:
    """A register of LLVM 22's, or one of the SGPR triples that once started at multiples of 3."""
    try:
        return target.register(name)
    except TargetError:
        first = re.match(r"sgpr(\d{1,3})_", name)
        number = int(first[1]) if first else 0
        triple = "_".join(f"sgpr{number + n}" for n in range(3))
        if name != triple or number % 3 or not target.numbered("sgpr", number + 2):
            raise
        return PhysReg(triple, "sgpr", 2 * number, 6)


def current_class_name(name: str, subtarget: Subtarget) -> str:
    match name:
        case "sreg_1":
            return subtarget.bool_class.name
        case "sreg_1_xexec":
            return subtarget.lane_mask_class.name
        case "gfx_ccr_sgpr_64":
            return "sgpr_64"
    return name


def register_mask(name: str) -> RegMask | None:
    """The register mask that LLVM 22, or LLVM 14 and earlier, calls `name`."""
    if name in register_masks():
        return RegMask(name, preserved_units(name))
    if name not in ("csr_amdgpu_highregs", "csr_amdgpu_highregs_with_agprs"):
        return None
    # The old convention kept every SGPR from s32 up, and the caller's code relies on that.
    current = "csr_amdgpu_gfx90ainsts" if name.endswith("agprs") else "csr_amdgpu"
    high = sum(sgpr.units for sgpr in target.reg_class("sgpr_32").members if sgpr.index >= 32)
    return RegMask(current, preserved_units(current) | high)
