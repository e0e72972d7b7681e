"""Random expressions whose value OpenCL defines to the last bit.

So signed arithmetic wraps through unsigned, divisors avoid 0 and -1, a float is clamped before it
becomes an integer, and the sign of a zero from fmin or fmax is never seen.
"""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass, field

from .types import FLOAT, FLOATS, INT, INTEGERS, UINT, ULONG, Type

_FLOAT_CONSTANTS = "0", "0.5", "1", "-1", "2", "-4", "0.1", "3.25", "-7.5", "255", "1e-3", "1000"


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    is_uniform: bool = False  # The same in every work-item, so long as control flow is.
    is_constant: bool = False


@dataclass
class Expressions:
    random: random.Random
    types: list[Type]
    variables: list[Variable] = field(default_factory=list)
    helpers: dict[str, str] = field(default_factory=dict)  # Definitions that the text needs.
    # Ways to get a uint that the rest of the kernel offers: loads from its tables, calls, ...
    sources: list[Callable[[], str]] = field(default_factory=list)
    only_uniform: bool = False

    def any(self, type: Type, depth: int = 2) -> str:
        if depth <= 0:
            return self.leaf(type)
        roll = self.random.random()
        if roll < 0.1:
            choices = f"{self.any(type, depth - 1)} : {self.leaf(type)}"
            return f"(({type})({self.condition(depth - 1)} ? {choices}))"
        if roll < 0.24:
            return self._converted(type, depth - 1)
        if roll < 0.32 and self.sources and not self.only_uniform:
            return self.cast(self.random.choice(self.sources)(), UINT, type)
        patterns = self._float_patterns(type) if type.is_float else self._integer_patterns(type)
        operands = [self.any(type, depth - self.random.randint(1, 2)) for _ in range(3)]
        pattern = self.random.choice(patterns)
        return f"(({type})({pattern.format(*operands)}))"

    def condition(self, depth: int = 1) -> str:
        roll = self.random.random()
        if roll < 0.2 and depth:
            joiner = self.random.choice(["&&", "||", "^", "&"])
            return f"({self.condition(depth - 1)} {joiner} {self.condition(depth - 1)})"
        if roll < 0.45:
            return f"(({self.any(UINT, depth)} & {1 << self.random.randrange(8)}) != 0)"
        type = self.random.choice(self.types).scalar
        sign = self.random.choice(["<", "<", ">", "<=", ">=", "==", "!="])
        negation = "!" * (self.random.random() < 0.2)
        return f"({negation}({self.any(type, depth)} {sign} {self.leaf(type)}))"

    def leaf(self, type: Type) -> str:
        usable = [each for each in self.variables if each.is_uniform or not self.only_uniform]
        if self.random.random() < 0.17:
            return self.constant(type)
        alike = [each for each in usable if each.type == type]
        chosen = self.random.choice(alike if alike and self.random.random() < 0.75 else usable)
        return self.cast(chosen.name, chosen.type, type)

    def constant(self, type: Type) -> str:
        if type.is_float:
            return f"(({type})({type.element}){self.random.choice(_FLOAT_CONSTANTS)})"
        bit = 1 << self.random.randrange(type.bits)
        choices = [self.random.randint(-16, 64), bit, bit - 1, self.random.getrandbits(type.bits)]
        return f"(({type})({type.element}){self.random.choice(choices) % (1 << 64):#x}ul)"

    def cast(self, text: str, have: Type, want: Type) -> str:
        if have == want:
            return text
        if have.is_vector and have.length != want.length:
            return self.cast(f"({text}).s{self.random.randrange(have.length):x}", have.scalar, want)
        if want.is_vector and not have.is_vector:
            first = self.cast(text, have, want.scalar)
            steps = ", ".join(str(step % 7) for step in range(want.length))
            sign = "*" if want.is_float else "^"
            return f"(({want})({first}) {sign} ({want})({steps}))"
        if have.element == "f16":
            return self.cast(f"((float){text})", FLOAT, want)
        if want.element == "f16" and have != FLOAT:
            return self.cast(self.cast(text, have, FLOAT), FLOAT, want)
        if have.is_float and not want.is_float:
            limit = 2 ** (want.bits - 1) - (2 ** (want.bits - 20) if want.bits > 16 else 1)
            low, high = (f"({have})({bound}.0f)" for bound in (-limit * want.is_signed, limit))
            text = f"fmin(fmax({text}, {low}), {high})"
        return want.convert(text)

    def _converted(self, type: Type, depth: int) -> str:
        if type.is_vector and self.random.random() < 0.5:
            parts = (self.any(type.scalar, depth - 1) for _ in range(type.length))
            return f"(({type})({', '.join(parts)}))"
        if type.is_vector and self.random.random() < 0.5:
            order = "".join(f"{self.random.randrange(type.length):x}" for _ in range(type.length))
            return f"({self.any(type, depth)}).s{order}"
        other = self.random.choice([*self.types, *INTEGERS, *FLOATS[1:]])
        return self.cast(self.any(other, depth), other, type)

    def helper(self, name: str, type: Type, body: str) -> str:
        """A call to a function of `a` and `b`, for a pattern that needs an operand twice."""
        name = f"{name}_{type}"
        self.helpers[name] = f"static {type} {name}({type} a, {type} b) {{ return {body}; }}"
        return f"{name}({{0}}, {{1}})"

    def _integer_patterns(self, type: Type) -> list[str]:
        bits, t = type.bits, str(type)
        wide = "" if type.is_vector else f"({ULONG if bits == 64 else UINT})"
        start = self.random.randrange(bits)
        mask = (1 << self.random.randint(1, bits - 1)) - 1
        divisor = f"((b == ({t})0) | (b == ({t})({type.element})-1) ? ({t})3 : b)"
        amount = f"({{1}} & ({t}){bits - 1})"
        patterns = [f"{wide}{{0}} {sign} {wide}{{1}}" for sign in "++--**&|^"]
        patterns += [
            f"{wide}{{0}} * {wide}{{1}} + {wide}{{2}}",
            f"{wide}{{0}} + {wide}{{1}} + {wide}{{2}}",
            f"{wide}{{0}} << {amount}",
            f"{{0}} >> {amount}",
            f"({wide}{{0}} << {start}) {self.random.choice('+|^')} {wide}{{1}}",
            f"{{0}} >> {start} & ({t})({type.element}){mask:#x}ul",
            f"({t})({wide}{{0}} << {start}) >> {self.random.randrange(bits)}",
            f"{{0}} {self.random.choice('/%')} ({t}){self.random.choice([3, 7, 10, 16, 100])}",
            "~{0} & {1}",
            "~({0} ^ {1})",
            "{0} & {1} | {2}",
            "min({0}, {1})",
            "max({0}, {1})",
            "max(min({0}, {1}), {2})",
            "min(min({0}, {1}), {2})",
            f"clamp({{0}}, ({t})2, ({t})100)",
            f"as_{t}(abs_diff({{0}}, {{1}}))",
            f"as_{t}(abs({{0}}))",
            "add_sat({0}, {1})",
            "sub_sat({0}, {1})",
            "hadd({0}, {1})",
            "rotate({0}, {1})",
            "bitselect({0}, {1}, {2})",
            "popcount({0})",
            "clz({0})",
        ]
        if type.length <= 2 and self.random.random() < 0.6:
            patterns += [self.helper("quotient", type, f"a / {divisor}")]
            patterns += [self.helper("remainder", type, f"a % {divisor}")]
        if type.is_vector:
            return [*patterns, f"as_{t}({{0}} < {{1}})", "{0} > {1} ? {2} : " + f"({t})1"]
        return patterns + self._word_patterns(type) * (bits >= 32)

    def _word_patterns(self, type: Type) -> list[str]:
        suffix = "l" * (type.bits == 64)
        patterns = [
            "mul_hi({0}, {1})",
            f"__builtin_ctz{suffix}({{0}} | ({type.unsigned})1 << {type.bits - 1})",
            f"__builtin_bitreverse{type.bits}({{0}})",
            f"__builtin_bswap{type.bits}({{0}})",
        ]
        if type in (INT, UINT):
            order = "".join(self.random.choices("0123", k=4))
            patterns += [
                "mad24({0} >> 20, {1} >> 16, {2} >> 2)",
                "(uint)({0} >> 8) * (uint)({1} >> 8)",
                f"as_uint(as_uchar4({{0}}).s{order})",
                "{0} & 0xffff | (uint){1} << 16",
                "(uint)((ulong)(uint){0} * (uint){1} + (uint){2} >> 20)",
            ]
        return patterns

    def _float_patterns(self, type: Type) -> list[str]:
        t = str(type)
        patterns = [f"{{0}} {sign} {{1}}" for sign in "++--**/"]
        patterns += ["-{0} * {1}", f"({t})({{0}} * {{1}}) + {{2}}", f"{{0}} * ({t})2"]
        if type.element == "f16":
            return patterns
        patterns += [f"{name}({{0}})" for name in ("floor", "ceil", "trunc", "rint", "round")]
        patterns += [
            "fabs({0}) - {1}",
            "sqrt(fabs({0}))",
            "fma({0}, {1}, {2})",
            "fma(-{0}, fabs({1}), -{2})",
            f"fmin({{0}}, {{1}}) + ({t})0",
            f"fmax(fmax({{0}}, {{1}}), {{2}}) + ({t})0",
            f"fmin(fmax({{0}}, ({t})0), ({t})1) + ({t})0",
            f"fmin(fmax({{0}}, ({t})-2), ({t})100)",
            f"copysign({{0}}, fmin({{1}}, ({t})1) + ({t})0)",
            self.helper("finite", type, "isfinite(a) ? a : b"),
        ]
        if not type.is_vector:
            patterns.append(f"ldexp({{0}}, {self.random.randint(-20, 20)})")
        return patterns
