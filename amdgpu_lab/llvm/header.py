"""The header that gives OpenCL C its built-ins."""

from __future__ import annotations

import re
from pathlib import Path

BUILTINS = Path(__file__).with_name("builtins.h")
_TYPE = r"(u?(?:char|short|int|long)|half|float|double)(2|3|4|8|16|)"
_CAST = re.compile(rf"\b(?:as_{_TYPE}|convert_{_TYPE})\b")


def cast_definitions(source: str) -> list[str]:
    """clang flags that define the `as_T` and `convert_T` that a source uses.

    There are 132 of these, and a C macro cannot define other macros.
    """
    flags = {}
    for match in _CAST.finditer(source):
        kind, _, type_name = match[0].partition("_")
        if kind == "as":
            meaning = f"__builtin_astype(x, {type_name})"
        else:
            meaning = (
                f"__builtin_convertvector(x, {type_name})" if match[4] else f"(({type_name})(x))"
            )
        flags[match[0]] = f"-D{match[0]}(x)={meaning}"
    return list(flags.values())
