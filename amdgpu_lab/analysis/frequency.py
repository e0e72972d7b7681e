"""Block frequency: how often each block is expected to run, from the branch probabilities alone.

One unit of *mass* enters a loop's header and flows along the edges, dividing at each branch. If a
share `b` of it comes back to the header, the loop runs 1 / (1 - b) times. The loop then counts as
a single block in the loop around it, and so on out to the function.

The allocator compares sums of frequencies that are often equal on paper, so the rounding decides
what it does. The arithmetic here is therefore LLVM's: 64-bit masses and 64-bit mantissas.
A cycle with two entries is not a loop, and its back edges carry nothing; LLVM models those too.
"""

from __future__ import annotations

from fractions import Fraction

from ..mir import CERTAIN, Block, Function, reverse_post_order
from .loops import Loop, Loops

_FULL = (1 << 64) - 1
_ENDLESS_LOOP_RUNS = 4096
_HOTTEST = 1 << 54


class BlockFrequencies:
    """`frequencies[block]` is an integer to compare with others; `relative` is per call."""

    def __init__(self, function: Function, loops: Loops | None = None) -> None:
        exact = _Flow(function, Loops(function) if loops is None else loops).frequencies()
        scale = _rounded(_HOTTEST / max(exact.values(), default=Fraction(1)))
        self._counts = dict.fromkeys(function.blocks, 0)
        self._counts |= {block: max(1, int(_rounded(f * scale))) for block, f in exact.items()}
        self.entry = self._counts[function.entry] if function.blocks else 1

    def __getitem__(self, block: Block) -> int:
        return self._counts[block]

    def relative(self, block: Block) -> float:
        """How many times the block runs for each time that the function does."""
        return float(self._counts[block]) / float(self.entry)


def share(amount: int, numerator: int, denominator: int) -> int:
    """A fraction of `amount`, with the fraction first rounded to a branch probability."""
    return amount * ((numerator * CERTAIN + denominator // 2) // denominator) // CERTAIN


def _rounded(number: Fraction) -> Fraction:
    """To 64 significant bits."""
    if not number:
        return number
    exponent = number.numerator.bit_length() - number.denominator.bit_length()
    exponent += number >= Fraction(2) ** exponent
    unit = Fraction(2) ** (exponent - 64)
    return int(number / unit + Fraction(1, 2)) * unit


def _fraction(mass: int) -> Fraction:
    return Fraction(mass + 1, 1 << 64)


class _Flow:
    def __init__(self, function: Function, loops: Loops) -> None:
        self.loops = loops
        self.rank = {block: rank for rank, block in enumerate(reverse_post_order(function))}
        self.mass: dict[Block | Loop, int] = {}  # Within the loop around it.
        self.exits: dict[Loop, list[tuple[Block, int]]] = {}
        self.runs: dict[Loop, Fraction] = {}

    def frequencies(self) -> dict[Block, Fraction]:
        for loop in reversed(list(self.loops)):
            self.exits[loop] = []
            leaving = _FULL - self.flow(loop)
            self.runs[loop] = (
                _rounded(1 / _fraction(leaving)) if leaving else Fraction(_ENDLESS_LOOP_RUNS)
            )
        self.flow(None)
        scales: dict[Loop | None, Fraction] = {None: Fraction(1)}
        for loop in self.loops:
            runs = _rounded(scales[loop.parent] * self.runs[loop])
            scales[loop] = _rounded(runs * _fraction(self.mass.get(loop, 0)))
        return {
            block: _rounded(
                scales[self.loops.innermost(block)] * _fraction(self.mass.get(block, 0))
            )
            for block in self.rank
        }

    def node(self, block: Block, within: Loop | None) -> Block | Loop:
        """The block, or the loop directly inside `within` that stands for it."""
        found: Block | Loop = block
        loop = self.loops.innermost(block)
        while loop and loop is not within:
            found, loop = loop, loop.parent
        return found

    def flow(self, loop: Loop | None) -> int:
        """Let a full mass run through a loop or the function. Returns what comes back."""
        nodes = list(
            dict.fromkeys(self.node(b, loop) for b in (loop.blocks if loop else self.rank))
        )
        returned = 0
        self.mass |= dict.fromkeys(nodes[:1], _FULL)
        for node in nodes:
            for target, mass in self.divide(self.mass.get(node, 0), self.edges(node)):
                if loop and target is loop.header:
                    returned += mass
                elif loop and target not in loop:
                    self.exits[loop].append((target, mass))
                else:
                    receiver = self.node(target, loop)
                    self.mass[receiver] = min(self.mass.get(receiver, 0) + mass, _FULL)
        return min(returned, _FULL)

    def edges(self, node: Block | Loop) -> list[tuple[Block, int]]:
        if isinstance(node, Loop):
            return self.exits[node]
        return list(zip(node.successors, node.edge_probabilities(), strict=True))

    def divide(self, mass: int, edges: list[tuple[Block, int]]) -> list[tuple[Block, int]]:
        """Share out all of `mass` by weight, so that rounding loses none of it."""
        weights: dict[Block, int] = {}
        for target, weight in sorted(edges, key=lambda edge: self.rank[edge[0]]):
            weights[target] = weights.get(target, 0) + max(weight, 1)
        if (excess := sum(weights.values()).bit_length() - 31) > 1:
            weights = {to: max(1, ((w >> (excess - 1)) + 1) >> 1) for to, w in weights.items()}
        shares, left = [], sum(weights.values())
        for target, weight in weights.items():
            shares.append((target, share(mass, weight, left)))
            mass, left = mass - shares[-1][1], left - weight
        return shares
