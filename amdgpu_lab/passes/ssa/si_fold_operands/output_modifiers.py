"""Merges a clamp, or a multiplication by 0.5, 2 or 4, into the instruction that made the value.

A long (e64) floating-point instruction can do both to its result for free: `omod` multiplies, and
then `clamp` limits to [0, 1]. Selection writes a clamp as `max(x, x)` with the clamp bit set.
"""

from __future__ import annotations

import re
from itertools import pairwise

from ....mir import Function, Imm, Instruction, Reg, VirtReg, build
from ....target import Opcode, opcode
from ....target.constants import float_bits
from ...common.legality import OP_SEL_HIGH, register_kind
from ...framework.decisions import where
from .folding import Folding
from .relatives import THREE_ADDRESS, change_opcode
from .values import definition_of, has_modifiers, is_same

_MAXIMA = (
    "V_MAX_F16_e64", "V_MAX_F16_t16_e64", "V_MAX_F16_fake16_e64", "V_MAX_F32_e64", "V_MAX_F64_e64",
    "V_MAX_NUM_F64_e64", "V_MAX_BF16_PSEUDO_e64", "V_PK_MAX_F16", "V_PK_MAX_NUM_BF16",
)  # fmt: skip
_SCALING = re.compile(r"V_(MUL|ADD)_(F16|F32|F64)(_pseudo|_t16|_fake16)?_e64")
_OMOD = {2.0: 1, 4.0: 2, 0.5: 3}
_UNTIED = THREE_ADDRESS | {"V_MAC_LEGACY_F32_e64": "V_MAD_LEGACY_F32_e64"}
_SHADERS = tuple(f"amdgpu_{stage}" for stage in ("vs", "ls", "hs", "es", "gs", "ps", "cs"))


def fold_clamp(clamp: Instruction, folding: Folding) -> None:
    if clamp.name not in _MAXIMA or not clamp.imm("clamp") or clamp.imm("omod"):
        return
    rule, source, result = "fold-clamp", clamp["src0"], clamp.reg(0).virtual
    if not isinstance(source, Reg) or source.subreg or not is_same(source, clamp["src1"]):
        return
    chain = _producers(source)
    if not chain or not result:
        return
    producer, intro = chain[-1], f"This clamps {source}"
    if not producer.get("clamp") or _clamp_kind(producer.opcode) != _clamp_kind(clamp.opcode):
        reason = f"{intro}, but {producer.name} {where(producer)} has no clamp of that kind."
        folding.context.declined(rule, reason, clamp, producer)
        return
    plain = OP_SEL_HIGH if clamp.opcode.is_vop3p else 0
    if not clamp.imm("src0_modifiers") == clamp.imm("src1_modifiers") == plain:
        if folding.context.blocks(rule, "no-modifiers", f"{intro}, but modifies it first.", clamp):
            return
    if _is_blocked(rule, intro, [clamp, *chain], [clamp, producer], folding):
        return
    for copy in (each for each in chain[:-1] if register_kind(each[0]) != "sgpr"):
        if folding.loop_blocks(rule, intro, copy[1], copy, clamp):
            return
    producer["clamp"] = 1
    _take_over(producer, clamp, result, folding)
    reason = f"{intro}, which {producer.name} {where(producer)} can do with its clamp bit."
    folding.context.applied(rule, reason, clamp, producer)


def fold_omod(scaling: Instruction, folding: Folding) -> bool:
    match = _SCALING.fullmatch(scaling.name)
    found = _scaled_operand(scaling, match[1], match[2].lower()) if match else None
    if not match or not found or has_modifiers(scaling):
        return False
    rule, (source, factor), result = "fold-omod", found, scaling.reg(0).virtual
    producer = None if source.subreg else definition_of(source)
    if not producer or not producer.get("omod") or not result:
        return False
    intro = f"This multiplies {source} by {factor:g}"
    if producer.imm("omod") or producer.imm("clamp") or _result_type(producer) != match[2]:
        reason = f"{intro}, but {producer.name} {where(producer)} has no free multiplier for it."
        folding.context.declined(rule, reason, scaling, producer)
        return False
    if objection := _mode_objection(scaling, match[2], folding.function):
        if folding.context.blocks(
            rule, "float-mode", f"{intro}, but {objection}.", scaling, producer
        ):
            return False
    # Doubling by `x + x` raises nothing that making `x` with a multiplier would not.
    strict = [scaling, producer] if match[1] == "MUL" else [producer]
    if _is_blocked(rule, intro, [scaling, producer], strict, folding):
        return False
    producer["omod"] = _OMOD[factor]
    _take_over(producer, scaling, result, folding)
    folding.extend_life(source.register)
    reason = f"{intro}, which {producer.name} {where(producer)} can do with its output modifier."
    folding.context.applied(rule, reason, scaling, producer)
    return True


def _producers(operand: Reg) -> list[Instruction]:
    """The copies that a value came through, and last the instruction that computed it."""
    chain: list[Instruction] = []
    producer = definition_of(operand)
    while producer:
        chain.append(producer)
        producer = definition_of(producer[1]) if producer.is_copy else None
    return chain


def _clamp_kind(kind: Opcode) -> tuple[bool, ...]:
    return kind.has_float_clamp, kind.has_integer_clamp, kind.clamps_low, kind.clamps_high


def _result_type(producer: Instruction) -> str:
    """The first type in an opcode's name is that of its result: V_CVT_F32_I32 makes an F32."""
    match = re.search(r"_([FIU]\d+)", producer.name)
    return match[1] if match else ""


def _scaled_operand(scaling: Instruction, operation: str, type: str) -> tuple[Reg, float] | None:
    first, second = scaling["src0"], scaling["src1"]
    if operation == "ADD":
        return (first, 2.0) if isinstance(first, Reg) and is_same(first, second) else None
    constant, other = (first, second) if isinstance(first, Imm) else (second, first)
    if isinstance(constant, Imm) and isinstance(other, Reg):
        bits = constant.value & (1 << int(type[1:])) - 1
        return next(((other, each) for each in _OMOD if float_bits(each, type) == bits), None)
    return None


def _mode_objection(scaling: Instruction, type: str, function: Function) -> str:
    mode = function.info.get("mode", {})
    is_ieee = mode.get("ieee", True)
    if function.subtarget.generation >= 12:  # It has no IEEE bit, and LLVM goes by the convention.
        is_ieee = not function.signature.convention.startswith(_SHADERS)
    if is_ieee:
        return "the hardware ignores an output multiplier in IEEE mode"
    if "nsz" not in scaling.flags and not function.info.get("noSignedZerosFPMath"):
        return "an output multiplier loses the sign of zero, and the instruction has no nsz flag"
    if mode.get(f"{'fp32' if type == 'F32' else 'fp64-fp16'}-output-denormals", True):
        return "the hardware ignores an output multiplier while denormal results are kept"
    return ""


def _is_blocked(
    rule: str, intro: str, chain: list[Instruction], strict: list[Instruction], folding: Folding
) -> bool:
    """Each instruction of `chain` must feed only the one before, and none of `strict` may trap."""
    for user, producer in pairwise(chain):
        value = producer.reg(0).virtual
        uses = value.first_uses(len(user.operands)) if value else []
        if other := next((use.instruction for use in uses if use.instruction is not user), None):
            reason = f"{intro}, but the unchanged value is also read {where(other)}."
            # llc looks through copies, and does not count the users of what they copy.
            context = folding.context
            blocks = context.blocks if user is chain[0] else context.blocks_unlike_llc
            if blocks(rule, "single-user", reason, chain[0], producer):
                return True
    for each in strict:
        if each.opcode.may_raise_fp_exception and "nofpexcept" not in each.flags:
            reason = f"{intro}, but {each.name} {where(each)} may raise an exception."
            if folding.context.blocks(rule, "float-exceptions", reason, chain[0], chain[-1]):
                return True
    return False


def _take_over(producer: Instruction, old: Instruction, result: VirtReg, folding: Folding) -> None:
    """The producer now computes `result`, so `old` goes."""
    made = producer.reg(0).virtual
    assert made
    if register_kind(producer[0]) == "sgpr":
        old.replace_with(build("COPY", result, made, like=old))
    else:
        old.remove()
        folding.merge(result, made)
    # A modifier rules out the short encoding, which was the only gain of `d += a * b`.
    free = _UNTIED.get(producer.name)
    if free and folding.subtarget.can_encode(opcode(free)):
        change_opcode(producer, opcode(free))
