"""The dependence graph of a block: which instructions must stay after which, and by how long.

In LLVM: ScheduleDAGInstrs::buildSchedGraph.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..mir import Block, Instruction, Reg
from .latency import slot_cycles, timing_of
from .liveness import operand_lanes

_ENDS_A_REGION = "CALL", "BUNDLE", "INLINEASM", "SCHED_", "S_SETREG", "S_SETPRIO", "S_WAIT", "S_NOP"


class Edge(NamedTuple):
    """A "data" edge carries a value. An "order" edge keeps a write from passing another access."""

    node: Node
    kind: Literal["data", "order"]
    latency: int


@dataclass(eq=False, repr=False)
class Node:
    instruction: Instruction
    position: int
    latency: int
    before: list[Edge] = field(default_factory=list)
    after: list[Edge] = field(default_factory=list)
    height: int = 0  # The longest chain of latencies from here to the end of the region.


def _is_boundary(instruction: Instruction) -> bool:
    """Nothing may pass it. A change of exec changes the meaning of every vector instruction."""
    opcode = instruction.opcode
    return (
        instruction.is_terminator
        or instruction.is_phi
        or opcode.is_call
        or len(instruction.bundle()) > 1
        or bool(instruction.previous and len(instruction.previous.bundle()) > 1)
        or any(word in instruction.name for word in _ENDS_A_REGION)
        or (opcode.has_side_effects and not (opcode.may_load or opcode.may_store))
        or any(each.register.name.startswith("exec") for each in instruction.defs)
    )


def regions(block: Block) -> Iterator[list[Instruction]]:
    """The runs of instructions that may be reordered among themselves."""
    run: list[Instruction] = []
    for instruction in block:
        if not _is_boundary(instruction):
            run.append(instruction)
        elif run:
            yield run
            run = []
    if run:
        yield run


def _place(operand: Reg) -> tuple[object, int]:
    """A key, and a mask of the parts within it. All physical registers share one key."""
    return (
        (None, operand.physical.units)
        if operand.physical
        else (operand.register, operand_lanes(operand))
    )


def dependence_graph(region: Sequence[Instruction]) -> list[Node]:
    """Any store may overlap any other access, unless one is to LDS and the other cannot be."""
    cpu = region[0].function.subtarget.cpu
    nodes = [Node(each, n, timing_of(each, cpu).latency) for n, each in enumerate(region)]
    seen: dict[object, list[tuple[Node, int, bool]]] = defaultdict(list)
    for node in nodes:
        needs: dict[Node, bool] = {}  # Whether a value comes from there.
        accesses = list(_accesses(node.instruction))
        for key, mask, writes in accesses:
            for earlier, parts, wrote in reversed(seen[key]):
                if parts & mask and (wrote or writes):
                    is_data = wrote and not writes and key != "memory"
                    needs[earlier] = needs.get(earlier, False) or is_data
                    if wrote and not (mask := mask & ~parts):
                        break
        for key, mask, writes in sorted(accesses, key=lambda access: access[2]):
            seen[key].append((node, mask, writes))
        for earlier, is_data in needs.items():
            edge = Edge(node, "data", earlier.latency) if is_data else Edge(node, "order", 1)
            earlier.after.append(edge)
            node.before.append(edge._replace(node=earlier))
    for node in reversed(nodes):
        node.height = max((edge.latency + edge.node.height for edge in node.after), default=1)
    return nodes


def _accesses(instruction: Instruction) -> Iterator[tuple[object, int, bool]]:
    for operand in instruction.registers:
        key, mask = _place(operand)
        # `undef %0.sub1 = ...` starts a new value, and so ends the other parts too.
        starts_anew = operand.is_def and operand.is_undef and key is not None
        yield key, -1 if starts_anew else mask, operand.is_def
    opcode = instruction.opcode
    if opcode.may_load or opcode.may_store:
        is_anywhere = instruction.name.startswith("FLAT_") or "_LDS" in instruction.name
        memories = 0b11 if is_anywhere else 0b01 if opcode.is_ds else 0b10
        text = str(instruction)
        is_ordered = any(word in text for word in ("volatile", "acquire", "seq_cst", "monotonic"))
        yield "memory", memories, opcode.may_store or opcode.has_side_effects or is_ordered


def cycles_in_order(nodes: Sequence[Node]) -> int:
    """How long one wave takes to issue these, one in each slot, waiting for each operand."""
    issued: dict[Node, int] = {}
    time = 0
    for node in nodes:
        issued[node] = max([time, *(issued[edge.node] + edge.latency for edge in node.before)])
        time = issued[node] + 1
    return time


def block_cycles(block: Block) -> int:
    """For one wave that is alone on its SIMD, with LLVM's latencies."""
    code = [each for each in block if not each.opcode.is_meta and each.name != "BUNDLE"]
    slot = slot_cycles(block.function.subtarget)
    return slot * cycles_in_order(dependence_graph(code)) if code else 0
