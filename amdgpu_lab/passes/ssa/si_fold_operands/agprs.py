"""Keeps values in AGPRs, the registers of the matrix unit, instead of copying them to and fro.

On gfx908 an AGPR is written only from a VGPR or an inline constant. From gfx90a on, loads and
stores can use AGPRs too.
"""

from __future__ import annotations

from ....mir import Imm, Instruction, Operand, Reg, SubRegRef, VirtReg, build, class_of
from ....target import RegClass, SubRegIndex, is_inline_value
from ...common.legality import is_legal, register_kind
from ...framework.decisions import where
from .folding import Folding
from .reg_sequences import has_uniform_parts
from .values import become, definition_of, only_use, origin_of


def build_tuple_in_agprs(copy: Instruction, folding: Folding) -> bool:
    """A tuple that is built elsewhere and copied to AGPRs: build it there, part by part."""
    if not copy.is_copy or register_kind(copy[0]) != "agpr" or copy.reg(1).subreg:
        return False
    sequence, target, built = definition_of(copy[1]), copy.reg(0).reg_class, copy.reg(1).reg_class
    if not sequence or sequence.name != "REG_SEQUENCE" or not target or not built:
        return False
    if not any(_comes_from_elsewhere(part, place, target) for part, place in sequence.parts()):
        return False
    intro = f"{copy[1]} is built {where(sequence)} and copied to AGPRs"
    if register_kind(copy[1]) != "sgpr":
        for part in sequence.uses:
            if folding.loop_blocks("agpr-tuple", intro, part, sequence, copy):
                return False
    staged: dict[str, VirtReg] = {}
    operands: list[Operand] = []
    for part, place in sequence.parts():
        operands += [_stage(part, place, built, copy, staged, folding), SubRegRef(place)]
    become(copy, "REG_SEQUENCE", *operands)
    folding.context.applied("agpr-tuple", f"{intro}, so it is built in them.", copy, sequence)
    return True


def _comes_from_elsewhere(part: Reg, place: SubRegIndex, target: RegClass) -> bool:
    origin = origin_of(part)
    held_in = class_of((origin if isinstance(origin, Reg) else part).register)
    is_agpr = held_in and target.subclass_whose_part_is(place, held_in)
    return not part.subreg and (not is_agpr or isinstance(origin, Imm))


def _stage(
    part: Reg,
    place: SubRegIndex,
    built: RegClass,
    copy: Instruction,
    staged: dict[str, VirtReg],
    folding: Folding,
) -> Reg:
    """A register that the part can be copied to an AGPR from, made before `copy` if need be."""
    origin, function = origin_of(part), folding.function
    if isinstance(origin, Imm) and place.bits == 32:
        if is_inline_value(origin.value, "i32", folding.subtarget):
            agpr = function.new_register("agpr_32")
            copy.insert_before(build("V_ACCVGPR_WRITE_B32_e64", agpr, origin, like=copy))
            return Reg(agpr)
    if part.is_kill:
        part.is_kill = False
        part.instruction.note_change()
    wanted = built.class_of_part(place)
    if not wanted or (part.reg_class and wanted.includes(part.reg_class)):
        return part
    if str(part) not in staged:
        staged[str(part)] = function.new_register(wanted)
        copy.insert_before(build("COPY", staged[str(part)], part, like=copy))
    return Reg(staged[str(part)])


def store_from_agprs(sequence: Instruction, folding: Folding) -> None:
    """A VGPR tuple made of copies of AGPRs, for one user that takes AGPRs: skip the VGPRs."""
    if not folding.subtarget.has("gfx90a-insts") or not has_uniform_parts(sequence):
        return
    parts = [(agpr, place) for part, place in sequence.parts() if (agpr := _agpr_behind(part))]
    use = _final_use(sequence) if len(parts) == len(sequence.uses) else None
    required = use.instruction.required_class(use.position) if use else None
    if not use or use.subreg or not required or required.kind != "av":
        return
    user, vgprs = use.instruction, use.register
    agprs = VirtReg("", 0, folding.subtarget.class_for("agpr", use.bits))
    if not is_legal(user, use.position, Reg(agprs)):
        return
    use.register = folding.function.new_register(agprs.reg_class)
    rebuilt = sequence.insert_before(build("REG_SEQUENCE", use.register, like=sequence))
    for agpr, place in parts:
        rebuilt.add(agpr, place)
    for part in rebuilt.uses:
        folding.extend_life(part.register, part)
    if sequence.reg(0).register is vgprs:
        sequence.remove()
    reason = f"{vgprs} is made of copies of AGPRs, which {user.name} can read directly."
    folding.context.applied("agpr-store", reason, user, sequence)


def _agpr_behind(part: Reg) -> Reg | None:
    origin = origin_of(part)
    if not isinstance(origin, Reg):
        return None
    if register_kind(origin) == "agpr":
        return origin
    copy = definition_of(origin)
    if copy and copy.is_copy and not copy.reg(1).subreg and register_kind(copy[1]) == "agpr":
        return Reg(copy.reg(1).register, origin.subreg) if copy.reg(1).virtual else None
    return None


def _final_use(instruction: Instruction) -> Reg | None:
    """The one use of a VGPR result, past any copies."""
    while register_kind(instruction[0]) == "vgpr":
        use = only_use(instruction.reg(0).register)
        if not use or use.subreg or not use.instruction.is_copy:
            return use
        instruction = use.instruction
    return None


def load_into_agprs(load: Instruction, folding: Folding) -> None:
    """A load whose value only ever ends up in AGPRs can write them itself."""
    if not folding.subtarget.has("gfx90a-insts") or load.opcode.num_defs != 1:
        return
    result = load.reg(0)
    carriers = _carriers_to_agprs(result) if register_kind(result) == "vgpr" else []
    if not carriers:
        return
    in_agprs = VirtReg("", 0, folding.subtarget.class_for("agpr", result.bits))
    if not is_legal(load, 0, Reg(in_agprs, is_def=True)):
        return
    for carrier in carriers:
        assert carrier.virtual
        carrier.virtual.reg_class = folding.subtarget.class_for("agpr", carrier.bits)
        carrier.instruction.note_change()
    reason = f"{result} is only copied to AGPRs, which {load.name} can write directly."
    folding.context.applied("agpr-load", reason, load)


def _carriers_to_agprs(result: Reg) -> list[Reg]:
    """The result and the copies and tuples between it and AGPRs; empty if it goes elsewhere too."""
    if not result.virtual or not result.virtual.first_uses(1):
        return []
    carriers = [result]
    for carrier in carriers:
        for user in carrier.virtual.users if carrier.virtual else []:
            if user.name not in ("COPY", "REG_SEQUENCE") or user.reg(0).physical:
                return []
            if register_kind(user[0]) != "agpr" and user[0] not in carriers:
                carriers.append(user.reg(0))
    return carriers
