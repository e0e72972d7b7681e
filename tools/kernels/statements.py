"""Random kernels: nested control flow and memory traffic around random expressions.

Each kernel draws a few types and features, so that it stays small and its features meet often.
At the end every variable goes to a slot of its own in `out`.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from textwrap import indent

import numpy as np

from .case import Case
from .expressions import Expressions, Variable
from .types import FLOAT, FLOATS, INT, INTEGERS, UINT, ULONG, VECTORS

FEATURES = "private", "local", "atomics", "calls", "table", "buffer", "narrow", "cap", "return"
_GRIDS = (64, 64), (128, 64), (128, 128), (96, 48), (80, 80)
_ATOMICS = "add", "sub", "and", "or", "xor", "min", "max"
_WORDS = 512
_PARAMETERS = (
    "global const uint *in, global ulong *out, global uint *totals, global ushort *narrow, "
    "uint u0, ulong u1, float u2"
)


def random_case(seed: int, size: int = 8) -> Case:
    """The same seed always gives the same kernel. `size` is its number of outermost statements."""
    kernel = _Kernel(random.Random(seed))
    name = f"random{seed}"
    code = kernel.text(name, size)
    numbers = np.random.default_rng(seed)
    words = numbers.integers(0, 1 << 32, _WORDS, np.uint32) >> numbers.choice(
        [0, 0, 16, 27], _WORDS
    )
    inputs = (
        words.astype(np.uint32),
        np.zeros(kernel.items * kernel.slots, np.uint64),
        numbers.integers(0, 1 << 32, 4 * len(_ATOMICS) + kernel.items, np.uint32),
        numbers.integers(0, 1 << 16, 2 * kernel.items, np.uint16),
        numbers.integers(0, 1 << 32, dtype=np.uint32),
        numbers.integers(0, 1 << 64, dtype=np.uint64),
        np.float32(numbers.uniform(-9, 9)),
    )
    return Case(name, code, inputs, (kernel.items,), (kernel.group,))


class _Kernel:
    def __init__(self, chance: random.Random) -> None:
        self.random = chance
        self.items, self.group = chance.choice(_GRIDS)
        self.features = {feature for feature in FEATURES if chance.random() < 0.35}
        types = [UINT, *chance.sample([*INTEGERS, *FLOATS * 2], 2)]
        types += chance.sample(VECTORS, chance.choice([0, 0, 1]))
        self.values = Expressions(chance, types)
        self.declarations: list[str] = []
        self.actions: list[Callable[[], str]] = []  # Statements that touch memory.
        self.loops = self.names = self.slots = 0

    def text(self, name: str, size: int) -> str:
        functions = [self._function(n) for n in range(2 * ("calls" in self.features))]
        body = self._start() + [line for line in self._features(functions) if line]
        results = [each for each in self.values.variables if not each.is_constant]
        for _ in range(size):
            is_exchange = "local" in self.features and self.random.random() < 0.3
            body.append(self._exchange() if is_exchange else self._statement(3))
        body += self._stores(results)
        caps = f"VGPR_CAP({self.random.choice([24, 32, 40])}) SGPR_CAP(48) "
        is_capped = "cap" in self.features and not functions
        header = f"{caps * is_capped}kernel void {name}({_PARAMETERS})"
        code = "\n".join([*self.declarations, _block(header, body)])
        helpers = [text for helper, text in self.values.helpers.items() if f"{helper}(" in code]
        return "\n".join([*helpers, code, ""])

    def _start(self) -> list[str]:
        lines = ["const uint id = get_global_id(0), group = get_group_id(0);"]
        known = {"group": UINT, "u0": UINT, "u1": ULONG, "u2": FLOAT}
        self.values.variables = [Variable(name, type, True, True) for name, type in known.items()]
        self.values.variables.append(Variable("id", UINT, is_constant=True))
        count = self.random.randint(18, 26) if "cap" in self.features else self.random.randint(4, 7)
        for number in range(count):
            type = self.values.types[number % len(self.values.types)]
            type = type.scalar if number > 7 else type
            is_uniform = self.random.random() < 0.25
            word = f"in[({'group' if is_uniform else 'id'} * 3 + {number * 17}) % {_WORDS}]"
            value = self.values.cast(f"({word} * 0x100000001ul)", ULONG, type)
            if type.is_float:
                value = f"{self.values.cast(f'((int){word} >> 18)', INT, type)} / ({type})64"
            lines.append(f"{type} v{number} = {value};")
            self.values.variables.append(Variable(f"v{number}", type, is_uniform))
        return lines

    def _stores(self, results: list[Variable]) -> Iterator[str]:
        """A NaN's bits are the device's own business, so each becomes 1."""
        self.slots = sum(each.type.length for each in results)
        parts = (
            (each.type.scalar, each.name + f".s{index:x}" * each.type.is_vector)
            for each in results
            for index in range(each.type.length)
        )
        for slot, (type, value) in enumerate(parts):
            if type.is_float:
                bits = f"as_ulong({value})" if type.bits == 64 else f"as_uint((float){value})"
                value = f"{value} != {value} ? 1 : {bits}"
            yield f"out[id * {self.slots} + {slot}] = {value};"

    # Features. Each adds ways to read a value, statements that write one, or both.

    def _features(self, functions: list[Callable[[], str]]) -> Iterator[str]:
        index, sources = self._index, self.values.sources
        sources += [*functions, lambda: f"in[{index(_WORDS)}]"]
        if "table" in self.features:
            element = self.random.choice(INTEGERS)
            entries = ", ".join(self.values.constant(element) for _ in range(16))
            self.declarations.append(f"constant {element} table[16] = {{{entries}}};")
            sources.append(lambda: f"((uint)table[{index(16)}])")
        if "buffer" in self.features:
            sources.append(lambda: f"load_word(in + 64 * ({index(4)}), {index(64)})")
            body = "return read_buffer(p, 60, i);"
            self.declarations.append(
                f"static uint load_word(global const uint *p, uint i) {{ {body} }}"
            )
        if "narrow" in self.features:
            halves = "narrow[2 * id + {}]", "((global char *)narrow)[4 * id + {}]"
            sources.append(lambda: f"((uint){self.random.choice(halves).format(index(2))})")
            self.actions.append(lambda: self._store(self.random.choice(halves).format(index(2))))
        if "atomics" in self.features:
            self.actions += [self._shared_atomic, self._own_atomic]
        if "private" in self.features:
            element, length = self.random.choice(INTEGERS), self.random.choice([4, 8, 13, 40])
            yield f"{element} own[{length}];"
            yield f"for (uint k = 0; k < {length}; k++) own[k] = id * k + u0;"
            sources.append(lambda: f"((uint)own[{index(length)}])")
            self.actions.append(lambda: self._store(f"own[{index(length)}]"))
        if "local" in self.features:
            yield f"local {self.values.types[1]} board[{self.group}];"

    def _index(self, length: int) -> str:
        with self._uniform(self.random.random() < 0.25):
            return f"{self.values.leaf(UINT)} % {length}"

    def _store(self, place: str) -> str:
        return f"{place} = {self.values.any(UINT, 1)};"

    def _shared_atomic(self) -> str:
        """Each operation has counters of its own, so that the order of work-items cannot matter."""
        kind = self.random.randrange(len(_ATOMICS))
        place = self.random.choice([self._index(4), "0"])
        return (
            f"atomic_{_ATOMICS[kind]}(totals + {4 * kind} + {place}, {self.values.any(UINT, 1)});"
        )

    def _own_atomic(self) -> str:
        name = self.random.choice([*_ATOMICS, "xchg", "cmpxchg"])
        operands = ", ".join(self.values.leaf(UINT) for _ in range(1 + (name == "cmpxchg")))
        old = f"atomic_{name}(totals + {4 * len(_ATOMICS)} + id, {operands})"
        target = self._target()
        return f"{target.name} = {self.values.cast(old, UINT, target.type)};"

    def _exchange(self) -> str:
        target, type = self._target(), self.values.types[1]
        theirs = self.values.cast(f"board[{self._index(self.group)}]", type, target.type)
        mine = f"board[get_local_id(0)] = {self.values.any(type, 1)};"
        barrier = "barrier(CLK_LOCAL_MEM_FENCE);"
        return "\n".join([mine, barrier, f"{target.name} = {theirs};", barrier])

    def _function(self, number: int) -> Callable[[], str]:
        """Declare a function that is really called. Returns a maker of calls to it."""
        types = self.random.choices(self.values.types, k=self.random.randint(1, 4))
        self.values.variables = [Variable(f"p{n}", type) for n, type in enumerate(types)]
        self.values.variables.append(Variable("one", UINT, True, True))
        features, self.features = self.features, set()
        body = ["const uint one = 1;", self._statement(2), f"return {self.values.any(UINT)};"]
        self.features = features
        parameters = ", ".join(f"{type} p{n}" for n, type in enumerate(types))
        header = f"__attribute__((noinline)) uint function{number}({parameters})"
        self.declarations.append(_block(header, body))

        def call() -> str:
            return f"function{number}({', '.join(map(self.values.leaf, types))})"

        self.values.sources = [call] if number == 0 else []  # The second may call the first.
        return call

    # Statements

    @contextmanager
    def _uniform(self, is_uniform: bool) -> Iterator[None]:
        """Uniform values are what reach the scalar unit, so some code uses nothing else."""
        before = self.values.only_uniform
        self.values.only_uniform |= is_uniform
        yield
        self.values.only_uniform = before

    def _target(self) -> Variable:
        return self.random.choice([each for each in self.values.variables if not each.is_constant])

    def _statement(self, depth: int) -> str:
        roll = self.random.random()
        if depth and roll < 0.14 * (depth + 1):
            return self.random.choice([self._if, self._if, self._loop, self._switch])(depth - 1)
        if self.actions and roll > 0.8:
            return self.random.choice(self.actions)()
        return self._assignment()

    def _statements(self, depth: int) -> list[str]:
        return [self._statement(depth) for _ in range(self.random.randint(1, 2))]

    def _assignment(self) -> str:
        target = self._target()
        type, name = target.type, target.name
        if type.is_vector and self.random.random() < 0.3:
            element = f"{name}[{self._index(type.length)}]"
            return f"{name}[{self._index(type.length)}] = {element};"
        with self._uniform(target.is_uniform):
            value = self.values.any(type)
        # Most assignments keep something of the old value, so that earlier code stays alive.
        if self.random.random() < 0.7:
            return f"{name} = {name} {'+' if type.is_float else '^'} {value};"
        return f"{name} = {value};"

    def _condition(self) -> str:
        with self._uniform(self.random.random() < 0.2):
            return self.values.condition()

    def _if(self, depth: int) -> str:
        condition, body = self._condition(), self._statements(depth)
        exits = ["break;", "continue;"] * bool(self.loops)
        if "return" in self.features and "local" not in self.features:
            exits.append("if (id % 4 == 1) return;")
        if exits and self.random.random() < 0.4:
            body.append(self.random.choice(exits))
        text = _block(f"if ({condition})", body)
        return text + _block(" else", self._statements(depth)) * (self.random.random() < 0.5)

    def _loop(self, depth: int) -> str:
        self.names += 1
        counter, trips = f"i{self.names}", self._index(self.random.randint(3, 5))
        self.values.variables.append(Variable(counter, UINT, is_constant=True))
        self.loops += 1
        body = [self._assignment(), *self._statements(depth)]
        self.loops -= 1
        self.values.variables.pop()
        limit = f"n{self.names}_{depth}"
        return _block(
            f"for (uint {counter} = 0, {limit} = {trips}; {counter} < {limit}; {counter}++)", body
        )

    def _switch(self, depth: int) -> str:
        labels = [f"case {n}:" for n in sorted(self.random.sample(range(6), 3))] + ["default:"]
        arms = [
            f"{label}\n{indent(self._statement(depth), '  ')}"
            + "\n  break;" * (self.random.random() < 0.75)
            for label in labels
        ]
        return _block(f"switch ({self._index(6)})", arms)


def _block(header: str, body: list[str]) -> str:
    return header + " {\n" + indent("\n".join(body), "  ") + "\n}"
