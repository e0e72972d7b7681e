"""Opcodes: the operands, implicit registers and properties of every instruction."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property

from ..errors import TargetError, did_you_mean
from ._tables import table
from .registers import PhysReg, register

_PACKED_BITS = {"splat_f16": 32, "literal_v2f16": 32, "av64": 64}


@dataclass(frozen=True)
class OperandInfo:
    """What one explicit operand of an opcode takes.

    `kind` is "register", "immediate", "source" (a register or any constant), "inline" (a register
    or an inline constant), "literal", "modifiers", "block", "generic", "barrier_id" or "any".
    `value_type` says how a constant is read ("i32", "f16", "v2f16", ...); for a generic operand it
    is the type index. The register class depends on the subtarget: see `Subtarget.operand_class`.
    """

    name: str
    kind: str
    value_type: str
    class_id: int
    class_depends_on_mode: bool
    tied_to: int | None
    is_early_clobber: bool

    @property
    def is_source(self) -> bool:
        """Whether both registers and constants may stand here."""
        return self.kind in ("source", "inline")

    @property
    def constant_bits(self) -> int:
        """The width of a constant in this operand."""
        if self.value_type in _PACKED_BITS:
            return _PACKED_BITS[self.value_type]
        return int(self.value_type[-2:] or 32) * (2 if self.value_type.startswith("v2") else 1)


class _Trait:
    """A yes-or-no property of an opcode, looked up under its attribute's name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, opcode: Opcode, owner: type) -> bool:
        if opcode is None:
            raise AttributeError(self.name)
        found = opcode.__dict__[self.name] = self.name in opcode.traits
        return found


@dataclass(frozen=True, eq=False)
class Opcode:
    """One of LLVM's AMDGPU opcodes. Opcodes are interned: compare them with `is`."""

    name: str
    operands: tuple[OperandInfo, ...]
    num_defs: int
    size: int
    implicit_defs: tuple[PhysReg, ...]
    implicit_uses: tuple[PhysReg, ...]
    traits: frozenset[str]
    _related: dict[str, str]

    is_generic = _Trait()
    is_variadic = _Trait()
    is_pseudo = _Trait()
    is_meta = _Trait()
    is_return = _Trait()
    is_call = _Trait()
    is_barrier = _Trait()
    is_terminator = _Trait()
    is_branch = _Trait()
    is_indirect_branch = _Trait()
    is_compare = _Trait()
    is_move_immediate = _Trait()
    is_move_register = _Trait()
    is_select = _Trait()
    may_load = _Trait()
    may_store = _Trait()
    may_raise_fp_exception = _Trait()
    is_not_duplicable = _Trait()
    has_side_effects = _Trait()
    is_commutable = _Trait()
    is_convertible_to_three_address = _Trait()
    uses_custom_inserter = _Trait()
    has_post_isel_hook = _Trait()
    is_rematerializable = _Trait()
    is_as_cheap_as_a_move = _Trait()
    has_extra_source_constraints = _Trait()
    has_extra_def_constraints = _Trait()
    is_convergent = _Trait()
    is_add = _Trait()
    is_trap = _Trait()

    is_salu = _Trait()
    is_valu = _Trait()
    is_sop1 = _Trait()
    is_sop2 = _Trait()
    is_sopc = _Trait()
    is_sopk = _Trait()
    is_sopp = _Trait()
    is_vop1 = _Trait()
    is_vop2 = _Trait()
    is_vopc = _Trait()
    is_vop3 = _Trait()
    is_vop3p = _Trait()
    is_vintrp = _Trait()
    is_sdwa = _Trait()
    is_dpp = _Trait()
    is_transcendental = _Trait()
    is_mubuf = _Trait()
    is_mtbuf = _Trait()
    is_smem = _Trait()
    is_mimg = _Trait()
    is_vimage = _Trait()
    is_vsample = _Trait()
    is_export = _Trait()
    is_flat = _Trait()
    is_ds = _Trait()
    is_spill = _Trait()
    is_ldsdir = _Trait()
    is_vinterp = _Trait()
    is_vopd3 = _Trait()
    counts_vm = _Trait()
    counts_exp = _Trait()
    counts_lgkm = _Trait()
    needs_wqm = _Trait()
    disables_wqm = _Trait()
    is_gather4 = _Trait()
    counts_tensor = _Trait()
    is_scalar_store = _Trait()
    has_fixed_size = _Trait()
    counts_async = _Trait()
    has_op_sel = _Trait()
    may_be_atomic = _Trait()
    has_float_clamp = _Trait()
    has_integer_clamp = _Trait()
    clamps_low = _Trait()
    clamps_high = _Trait()
    is_packed = _Trait()
    is_d16_buffer = _Trait()
    is_global = _Trait()
    uses_f64_rounding = _Trait()
    is_float_atomic = _Trait()
    is_mai = _Trait()
    is_dot = _Trait()
    is_scratch = _Trait()
    is_atomic_without_return = _Trait()
    is_atomic_with_return = _Trait()
    is_wmma = _Trait()
    tied_source_is_unread = _Trait()
    is_never_uniform = _Trait()
    is_gws = _Trait()
    is_swmmac = _Trait()

    def __repr__(self) -> str:
        return self.name

    @cached_property
    def positions(self) -> dict[str, int]:
        """The index of each named operand."""
        return {info.name: index for index, info in enumerate(self.operands) if info.name}

    @property
    def is_image(self) -> bool:
        return self.is_mimg or self.is_vimage or self.is_vsample

    @property
    def is_vmem(self) -> bool:
        """Whether it goes to memory lane by lane: buffer, image, flat, global or scratch."""
        return self.is_mubuf or self.is_mtbuf or self.is_image or self.is_flat

    def related(self, relation: str) -> Opcode | None:
        """The opcode that one of LLVM's maps gives for this one.

        The maps: e32, e64, sdwa, without_sdwa, dpp, e64_dpp, commuted_rev, commuted_orig, addr64,
        if_addr64, sopk, saddr, vaddr, no_sdst, cmpx, early_clobber, and for scratch addressing
        st_from_ss, ss_from_sv, sv_from_ss and sv_from_svs.
        """
        name = self._related.get(relation)
        return opcode(name) if name else None


@cache
def _layout(table_name: str, index: int) -> tuple[OperandInfo, ...]:
    operands = []
    for name, accepts, class_id, by_mode, tied_to, early in table(table_name)["layouts"][index]:
        kind, _, value_type = accepts.partition(":")
        tie = tied_to if tied_to >= 0 else None
        operands.append(OperandInfo(name, kind, value_type, class_id, by_mode, tie, early))
    return tuple(operands)


@cache
def find_opcode(name: str) -> Opcode | None:
    """The opcode with this name, or None."""
    # Image and dual-issue instructions appear in MIR already encoded, and are many.
    for table_name in ("opcodes", "encoded_opcodes"):
        facts = table(table_name)
        if name in facts["opcodes"]:
            row = facts["opcodes"][name].split()
            layout, traits, implicit, num_defs, size = map(int, row[:5])
            defs, uses = (tuple(map(register, names)) for names in facts["implicit"][implicit])
            related = dict(pair.split("=") for pair in row[5:])
            operands, flags = _layout(table_name, layout), frozenset(facts["traits"][traits])
            return Opcode(name, operands, num_defs, size, defs, uses, flags, related)
    return None


def opcode(name: str) -> Opcode:
    """The opcode with this name."""
    found = find_opcode(name)
    if found is None:
        raise TargetError(f"LLVM 22 has no opcode {name}", hint=did_you_mean(name, opcode_names()))
    return found


def opcode_names(*, encoded: bool = False) -> list[str]:
    """The names of the pseudo opcodes, or of those that are tied to one encoding."""
    return list(table("encoded_opcodes" if encoded else "opcodes")["opcodes"])
