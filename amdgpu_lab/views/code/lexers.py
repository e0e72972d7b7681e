"""Defines Pygments lexers for MIR and AMDGPU assembly.

They highlight what matters on a GPU: which registers are scalar, which are vector, and where exec
is named. Flags and implicit operands count as comments, so that they recede.
"""

from __future__ import annotations

from pygments.lexer import RegexLexer, bygroups
from pygments.token import Comment, Keyword, Name, Number, String, Text

VECTOR, SCALAR, EXEC = Name.Attribute, Name.Builtin, Name.Builtin.Pseudo
_FLAGS = (
    "killed|dead|undef|renamable|internal|early-clobber|debug-use|frame-setup|frame-destroy|"
    "nofpexcept|nnan|ninf|nsz|arcp|contract|afn|reassoc|nuw|nsw|exact|disjoint|nneg|samesign"
)
_NUMBER = r"-?(0x[0-9a-fA-F]+|\d+(\.\d+)?(e[-+]?\d+)?)\b"


class MirLexer(RegexLexer):
    """Highlights the body of a machine function."""

    name = "AMDGPU MIR"
    tokens = {  # noqa: RUF012
        "root": [
            (r"(;|::).*|/\*.*?\*/", Comment),
            (r'"[^"\n]*"', String),
            (r"successors:|liveins:|\(0x\w{8}\)", Comment),
            (r"%?bb\.\d+[\w.-]*", Name.Label),
            (r"(implicit-def (?:dead )?)(\$exec\w*)", bygroups(Comment, EXEC)),
            (rf"implicit(-def)?( ({_FLAGS}))* \$\w+,?", Comment),
            (rf"(implicit-def|implicit|{_FLAGS})\b", Comment),
            (r"\$exec\w*", EXEC),
            (r"\$[va]gpr\w+|(?<=:)([va]gpr|[va]reg|av)\w*", VECTOR),
            (r"\$\w+|(?<=:)(sgpr|sreg|ccr|vcc)\w*", SCALAR),
            (r"%[\w.-]+", Name.Variable),
            (r"[A-Z][A-Z0-9]\w*|[A-Z]_\w+", Keyword),
            (_NUMBER, Number),
            (r"[@&]?[\w.]+|\s+|.", Text),
        ]
    }


class AssemblyLexer(RegexLexer):
    """Highlights assembly as llc and llvm-objdump print it."""

    name = "AMDGPU assembly"
    tokens = {  # noqa: RUF012
        "root": [
            (r"^; %bb\.\d+:|^[\w.$]+:|\.L[\w$]+", Name.Label),
            (r"(;|//).*", Comment),
            (r"exec(_lo|_hi)?\b", EXEC),
            (r"[va](\d+(\.[lh])?\b|\[\d+(:\d+)?\])", VECTOR),
            (r"(s|ttmp)(\d+\b|\[\d+(:\d+)?\])|(vcc(_lo|_hi)?|scc|m0|null)\b", SCALAR),
            (r"^(\s*)([a-z]\w+)", bygroups(Text, Keyword)),
            (r"v_dual_\w+", Keyword),
            (_NUMBER, Number),
            (r"[\w.@]+|[ \t]+|\n|.", Text),
        ]
    }


class IRLexer(RegexLexer):
    """Highlights a function of LLVM IR in the same colours as machine code."""

    name = "LLVM IR"
    tokens = {  # noqa: RUF012
        "root": [
            (r"^[\w.$-]+:|(?<=label )%[\w.$-]+|%[\w.$-]+(?= \])", Name.Label),
            (r";.*|(, align \d+|, ![\w.]+ !\d+| #\d+)\b", Comment),
            (r'"[^"\n]*"', String),
            (r"^(\s*)(%[\w.$-]+ = )?((?:tail )?[a-z_]+\b)", bygroups(Text, Name.Variable, Keyword)),
            (r"@llvm\.amdgcn\.(if|else|loop|end\.cf)\b[\w.]*", EXEC),
            (rf"({_FLAGS}|noundef|inbounds)\b", Comment),
            (r"%[\w.$-]+", Name.Variable),
            (_NUMBER, Number),
            (r"[\w.@]+|[ \t]+|\n|.", Text),
        ]
    }
