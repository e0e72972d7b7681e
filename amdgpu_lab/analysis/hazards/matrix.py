"""The rules of the matrix core, which works beside the vector unit and tells it nothing.

A matrix instruction takes 2 to 16 *passes* of one wait state each. It reads its accumulator and
writes its result along the way, so most gaps are its passes plus a few.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial

from ...mir import Reg
from ...target import Subtarget
from .code import EXEC, Op, units
from .rules import Gap, rule, valu, written

_LONGEST = 20


def is_gfx908(subtarget: Subtarget) -> bool:
    return subtarget.has("mai-insts") and not subtarget.has("gfx90a-insts")


def _is_double(op: Op) -> bool:
    return op.is_mfma and op.name.startswith("V_MFMA_F64")


def _is_xdl(op: Op) -> bool:
    """Whether it runs on the unit for narrow types. From gfx942, products of floats do not."""
    takes_floats = op.subtarget.has("gfx940-insts") and re.search(r"X\d+F32", op.name)
    return op.is_mfma and not _is_double(op) and not takes_floats


def _after_mfma(operand: Reg, needs: Callable[[Op], int], field: str = "vdst") -> Gap:
    mask, verb = units(operand), "writes" if field == "vdst" else "reads"

    def is_cause(earlier: Op) -> object:
        return earlier.is_mfma and earlier[field] & mask

    return Gap(_LONGEST, is_cause, f"{verb} {operand.register}", needs)


def _until_written(mfma: Op) -> int:
    """The wait states before its result is in the registers."""
    subtarget, passes = mfma.subtarget, mfma.passes
    if _is_double(mfma):
        return 6 if "4X4X4" in mfma.name else 19 if subtarget.has("gfx950-insts") else 11
    if not _is_xdl(mfma):
        return passes + 2
    return passes + 3 + (passes > 2 and subtarget.has("gfx950-insts"))


def _until_accumulated(second: Op, first: Op) -> int:
    """The wait states before the result of `first` can be the accumulator of `second`."""
    is_940, is_950 = (first.subtarget.has(f"gfx{n}-insts") for n in (940, 950))
    passes = first.passes
    if _is_double(first) and not _is_double(second) and not is_940:
        return 0
    if first["vdst"] == second["src2"]:  # The same registers are handed on inside the core.
        if all("F64_4X4X4" in each.name for each in (first, second)):
            return 4
        return 2 if is_940 and passes == 2 else 0
    if _is_xdl(second) and not _is_xdl(first):
        return 0
    if _is_double(first):
        return 4 if "4X4X4" in first.name else 17 if is_950 else 9
    if not is_940:
        return passes + _is_double(second)
    return passes + _is_xdl(first) * (1 + (is_950 and (passes > 2 or _is_xdl(second))))


@rule("gfx90a-insts")
def matrix_reads_operands(op: Op) -> Iterator[Gap]:
    if op.is_mfma:
        yield written(4, EXEC, lambda earlier: earlier.is_valu and not earlier.is_mfma, "$exec")
        for use in op.sources:
            yield written(2, use, lambda op: op.is_valu and not (op.is_mfma or op.opcode.is_dot))
            is_accumulator = use is op.instruction.get("src2")
            yield _after_mfma(
                use, partial(_until_accumulated, op) if is_accumulator else _until_written
            )


@rule("gfx90a-insts")
def uses_matrix_result(op: Op) -> Iterator[Gap]:
    leaves_the_simd = op.is_memory or op.opcode.is_export
    if op.is_mfma or not op.code.has_matrix or not (op.is_valu or leaves_the_simd):
        return

    def until_readable(mfma: Op) -> int:
        if _is_double(mfma) and leaves_the_simd:
            return 9 if "4X4X4" in mfma.name else 18
        return _until_written(mfma)

    for use in op.vector_sources():
        yield _after_mfma(use, until_readable)
        yield _after_dot(op, use, may_chain=use is op.instruction.get("src2"))
        if op.is_memory and not op.subtarget.has("gfx940-insts") and op.nearest(_is_double, 1):
            yield written(2, use, lambda earlier: earlier.is_valu and not _is_double(earlier))
    if op.name.startswith(("V_FMA_F64", "V_FMAC_F64")):
        yield Gap(2, _is_double, "uses the same multiplier")
    for result in op.vector_results():
        yield _after_dot(op, result, may_chain=True)
        yield _after_mfma(
            result, lambda mfma: min(_until_written(mfma), 11 if _is_double(mfma) else _LONGEST)
        )
        mask = units(result)
        yield Gap(
            _LONGEST,
            lambda earlier, mask=mask: (
                earlier.is_mfma and earlier["src2"] & mask and _is_xdl(earlier)
            ),  # type: ignore[misc]
            f"reads {result.register}",
            lambda mfma: mfma.passes - 1,
        )


def _after_dot(op: Op, operand: Reg, *, may_chain: bool) -> Gap:
    """Dot products of one kind may follow each other through their accumulator."""
    gap = written(3, operand, lambda earlier: earlier.opcode.is_dot)
    return gap._replace(needs=lambda dot: 0 if may_chain and dot.opcode is op.opcode else 3)


@rule(is_gfx908)
def uses_agprs(op: Op) -> Iterator[Gap]:
    if not op.opcode.is_mai:
        return
    is_read, is_write = ("ACCVGPR_READ" in op.name), ("ACCVGPR_WRITE" in op.name)

    def may_be_valu(earlier: Op) -> bool:
        return earlier.is_valu or earlier.instruction.is_inline_asm

    if not is_read:
        yield written(4, EXEC, may_be_valu, "$exec")
        vgprs = (use for use in op.sources if use.physical and use.physical.file == "vgpr")
        yield from (written(2, use, may_be_valu) for use in vgprs)
    for operand in [*op.sources, *op.vector_results() * is_write]:
        if operand.physical and operand.physical.file == "agpr":
            yield from _agpr_gaps(op, operand)
    if is_write:
        yield _after_mfma(op.instruction.reg(0), lambda mfma: mfma.passes - 3, "src2")


def _agpr_gaps(op: Op, operand: Reg) -> Iterator[Gap]:
    mask, is_accumulator = units(operand), op.is_mfma and operand is op.instruction.get("src2")

    def writes_a_part(earlier: Op) -> object:
        return earlier.is_mfma and earlier["vdst"] & mask and earlier["vdst"] != mask

    def needs(mfma: Op) -> int:
        if op.is_mfma:
            return 2 if is_accumulator else 4
        return mfma.passes + (-1 if operand.is_def else 2)

    yield Gap(_LONGEST, writes_a_part, f"writes to {operand.register}", needs)
    yield written(1 if is_accumulator else 3, operand, lambda op: "ACCVGPR_WRITE" in op.name)


@rule(is_gfx908)
def memory_follows_agpr_move(op: Op) -> Iterator[Gap]:
    for use in op.vector_sources() if op.is_memory and op.code.has_matrix else ():
        yield written(2, use, lambda earlier: "ACCVGPR_READ" in earlier.name)
        fresh = written(3, use, lambda earlier: valu(earlier) and not earlier.opcode.is_mai)
        if op.nearest(fresh.is_cause, 2):
            yield Gap(1, lambda earlier: "ACCVGPR" in earlier.name, "moves an AGPR")
