"""si-memory-legalizer: make atomics and fences keep the order that the program asked for.

Memory operations finish in any order, and each compute unit has a cache of its own that others do
not update. A *release* must therefore wait for this wave's earlier accesses, and an *acquire* must
wait for its own and then drop the stale cache. How much is needed depends on the *scope*: the set
of threads that must agree. Within a work-group the cache is shared, so only LDS needs a wait.

    ATOMIC_FENCE acquire, agent    =>   S_WAITCNT_soft vmcnt(0) lgkmcnt(0)
                                        BUFFER_WBINVL1_VOL

Legality: this pass only adds waits and sets cache bits. The rules here are those of gfx6 to gfx9
without gfx90a and later; elsewhere an atomic, volatile or non-temporal access is refused.

In LLVM: SIMemoryLegalizer.cpp, expandLoad, expandStore and expandAtomicFence.
"""

from __future__ import annotations

from ....mir import Function, Instruction, Stage, build
from ....mir.waits import Wait, build_wait
from ....target import Subtarget
from ...common.bundles import accesses_memory, unbundle
from ...framework.context import Context
from .ordering import Ordering, Scope, ordering_of

STAGES = Stage.SSA, Stage.FINAL


_PAST_THE_CACHE, _STREAMING = 1, 2  # The glc and slc bits.
_ACQUIRES = "acquire", "acq_rel", "seq_cst"
_RELEASES = "release", "acq_rel", "seq_cst"


def run(function: Function, context: Context) -> None:
    for instruction in function.instructions():
        if instruction.name == "BUNDLE" and any(map(accesses_memory, instruction.bundle())):
            unbundle(instruction)
            context.applied(
                "open_bundle", "Waits may have to go between these accesses.", instruction
            )
        elif _may_need_ordering(instruction) and (ordering := ordering_of(instruction, context)):
            enforce(instruction, ordering, context)


def enforce(instruction: Instruction, ordering: Ordering, context: Context) -> None:
    subtarget, opcode = instruction.function.subtarget, instruction.opcode
    if subtarget.generation > 9 or subtarget.has("gfx90a-insts"):
        raise context.refusal(instruction, f"the memory model of {subtarget.cpu} is not covered")
    if opcode.name == "ATOMIC_FENCE":
        order_fence(instruction, ordering, context)
    elif ordering.order:
        bypass_cache(instruction, ordering, context)
        release(instruction, ordering, context)
        acquire(instruction, ordering, context)
    elif opcode.may_load != opcode.may_store:
        (order_volatile if ordering.is_volatile else stream)(instruction, ordering, context)


def _may_need_ordering(instruction: Instruction) -> bool:
    is_fence = instruction.name == "ATOMIC_FENCE"
    return is_fence or (instruction.opcode.may_be_atomic and accesses_memory(instruction))


def order_fence(fence: Instruction, ordering: Ordering, context: Context) -> None:
    code = _completion(ordering, ordering.ordered_spaces, fence.function.subtarget)
    if ordering.order in _ACQUIRES:
        code += _invalidation(ordering, fence.function.subtarget)
    for instruction in code:
        fence.insert_before(instruction)
    fence.remove()
    needs = "waits for the accesses that those threads could see late" if code else "needs no code"
    context.applied("order_fence", f"This {ordering} fence {needs}.", fence)


def bypass_cache(atomic: Instruction, ordering: Ordering, context: Context) -> None:
    is_ordered_load = not atomic.opcode.may_store and ordering.order != "unordered"
    if is_ordered_load and ordering.passes_caches(ordering.ordered_spaces):
        _set_cache_bits(atomic, _PAST_THE_CACHE)
        context.applied(
            "bypass_cache", f"This {ordering} load must not come from the cache.", atomic
        )


def release(atomic: Instruction, ordering: Ordering, context: Context) -> None:
    subtarget = atomic.function.subtarget
    code = _completion(ordering, ordering.ordered_spaces, subtarget)
    if code and ordering.order in _RELEASES:
        for instruction in code:
            atomic.insert_before(instruction)
        context.applied(
            "release", f"Earlier accesses must finish before this {ordering} one.", atomic
        )


def acquire(atomic: Instruction, ordering: Ordering, context: Context) -> None:
    subtarget = atomic.function.subtarget
    code = _completion(ordering, ordering.spaces, subtarget) + _invalidation(ordering, subtarget)
    if code and ordering.order in _ACQUIRES and atomic.opcode.may_load:
        for instruction in reversed(code):
            atomic.insert_after(instruction)
        context.applied("acquire", f"Later accesses must not pass this {ordering} one.", atomic)


def order_volatile(access: Instruction, ordering: Ordering, context: Context) -> None:
    if access.opcode.may_load:
        _set_cache_bits(access, _PAST_THE_CACHE)
    for instruction in _completion(ordering, ordering.spaces, access.function.subtarget):
        access.insert_after(instruction)
    context.applied(
        "order_volatile", "A volatile access goes to memory, and is waited for.", access
    )


def stream(access: Instruction, _: Ordering, context: Context) -> None:
    if access.get("cpol"):  # LDS has no cache.
        _set_cache_bits(access, _PAST_THE_CACHE | _STREAMING)
        context.applied("stream", "A non-temporal access is not worth keeping in a cache.", access)


def _set_cache_bits(access: Instruction, bits: int) -> None:
    if access.get("cpol"):
        access["cpol"] = access.imm("cpol") | bits


def _completion(
    ordering: Ordering, spaces: frozenset[str], subtarget: Subtarget
) -> list[Instruction]:
    """A wait for the accesses to `spaces` that the threads of the scope could see out of order."""
    wait: Wait = {}
    if spaces & {"global", "scratch"} and ordering.scope >= Scope.AGENT:
        wait["load"] = 0
    # LDS accesses keep their order among themselves, but not against other memory.
    sharing = {"lds": Scope.WORKGROUP, "gds": Scope.AGENT}
    is_shared = any(ordering.scope >= sharing[space] for space in spaces & sharing.keys())
    if ordering.crosses_spaces and is_shared:
        wait["ds"] = 0
    code = [build_wait("S_WAITCNT", wait, subtarget, soft=True)] if wait else []
    is_lds_release = ordering.order in _RELEASES and "lds" in spaces
    is_within_group = ordering.scope is Scope.WORKGROUP
    if is_lds_release and is_within_group and subtarget.has("vmem-to-lds-load-insts"):
        code.append(build("S_WAITCNT_lds_direct"))  # For loads that go straight into LDS.
    return code


def _invalidation(ordering: Ordering, subtarget: Subtarget) -> list[Instruction]:
    if not ordering.passes_caches(ordering.ordered_spaces):
        return []
    is_graphics = "amdpal" in subtarget.triple or "mesa3d" in subtarget.triple
    drops_all = subtarget.generation == 6 or is_graphics
    return [build("BUFFER_WBINVL1" if drops_all else "BUFFER_WBINVL1_VOL")]
