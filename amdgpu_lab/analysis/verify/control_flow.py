"""The rules for blocks: PHIs first, terminators last, and edges that match the branches."""

from __future__ import annotations

from collections.abc import Iterator

from ...errors import VerifyError
from ...mir import Block, BlockRef, Function, Instruction, Reg, depth_first
from .report import block_problem, problem

_CONDITIONS = "SCC0", "SCC1", "VCCZ", "VCCNZ", "EXECZ", "EXECNZ"
_BRANCHES = "S_BRANCH", *(f"S_CBRANCH_{condition}" for condition in _CONDITIONS)
_ENTERED_UNSEEN = "landing-pad", "inlineasm-br-indirect-target"


def check(function: Function) -> Iterator[VerifyError]:
    reachable = set(depth_first(function))
    for block, following in zip(function.blocks, [*function.blocks[1:], None], strict=False):
        if misplaced := list(_order(block)):
            yield misplaced[0]
            continue
        yield from _edges(block, following)
        for phi in block.phis:
            yield from _phi(phi, is_reachable=block in reachable)


def _order(block: Block) -> Iterator[VerifyError]:
    terminator, phis = None, set(block.phis)
    for instruction in block:
        if instruction.is_bundled or instruction.is_debug:
            continue
        if instruction.is_phi and instruction not in phis:
            cause = "a PHI must come before every other instruction of its block"
            yield problem(instruction, cause, f"move it to the top of {block}")
        if instruction.is_terminator:
            terminator = terminator or instruction
        elif terminator and block.function.language != "asm":
            cause = f"{instruction.name} comes after {terminator.name}, a terminator of {block}"
            hint = (
                f"only terminators end a block: move it above {terminator.name}, or to a new block"
            )
            yield problem(instruction, cause, hint)


def _edges(block: Block, following: Block | None) -> Iterator[VerifyError]:
    if len(set(block.successors)) < len(block.successors):
        yield block_problem(block, f"{block} lists a successor twice")
    # As in llc, only plain branches are understood: not SI_IF, a return or an indirect jump.
    branches = [each for each in block.terminators if not each.name.endswith("_term")]
    shape = [each.name == "S_BRANCH" for each in branches]
    if shape not in ([], [True], [False], [False, True]):
        return
    if any(each.name not in _BRANCHES or not each.targets for each in branches):
        return
    for branch in branches:
        if (to := branch.targets[0]) not in block.successors:
            cause = f"{block} branches to {to}, which is not among its successors"
            yield problem(branch, cause, f"add %{to} to its 'successors:'", at=branch[0])
    if shape == [False] and following is None:
        cause = "when this branch is not taken, control runs off the end of the function"
        yield problem(branches[0], cause, "add a block after this one, ending in S_ENDPGM 0")
    elif shape == [False] and following not in block.successors:
        cause = f"{block} falls through to {following}, which is not among its successors"
        yield problem(branches[0], cause, f"add %{following} to its 'successors:'")
    reached = [branch.targets[0] for branch in branches] + [following] * (True not in shape)
    for successor in block.successors:
        if successor not in reached and not set(successor.attributes) & set(_ENTERED_UNSEEN):
            cause = f"{block} lists {successor} as a successor, but never goes there"
            yield block_problem(
                block, cause, f"add a branch to %{successor}, or take it off the list"
            )


def _phi(phi: Instruction, *, is_reachable: bool) -> Iterator[VerifyError]:
    block, values, sources = phi.block, phi.operands[1::2], phi.operands[2::2]
    is_paired = len(values) == len(sources) and all(isinstance(each, Reg) for each in values)
    if not is_paired or not all(isinstance(each, BlockRef) for each in sources):
        hint = "it is written %result = PHI %value, %bb.0, %other, %bb.1"
        yield problem(phi, "a PHI takes pairs of a register and a block", hint)
        return
    if not phi.reg(0).virtual:
        yield problem(phi, "the result of a PHI must be a virtual register", at=phi[0])
    for source in phi.targets:
        if source not in block.predecessors:
            known = ", ".join(map(str, block.predecessors)) or "none"
            cause = f"this PHI has a value from {source}, which does not lead to {block}"
            yield problem(phi, cause, f"the predecessors are {known}", at=BlockRef(source))
    for source in block.predecessors if is_reachable else ():
        if source not in phi.targets:
            cause = f"this PHI has no value for {source}, which leads to {block}"
            yield problem(phi, cause, f"add ', %value, %{source}'")
