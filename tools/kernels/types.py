"""The OpenCL types that random kernels compute with."""

from __future__ import annotations

from dataclasses import dataclass, replace

_BITS = {"char": 8, "short": 16, "int": 32, "long": 64, "f16": 16, "float": 32, "double": 64}


@dataclass(frozen=True)
class Type:
    element: str
    length: int = 1

    def __str__(self) -> str:
        return f"{self.element}{self.length}" if self.is_vector else self.element

    @property
    def is_vector(self) -> bool:
        return self.length > 1

    @property
    def is_float(self) -> bool:
        return self.element in ("f16", "float", "double")

    @property
    def is_signed(self) -> bool:
        return not self.element.startswith("u")

    @property
    def bits(self) -> int:
        return _BITS[self.element.removeprefix("u")]

    @property
    def scalar(self) -> Type:
        return Type(self.element)

    @property
    def unsigned(self) -> Type:
        """The unsigned integers of the same size."""
        return replace(self, element={8: "uchar", 16: "ushort", 32: "uint", 64: "ulong"}[self.bits])

    def convert(self, text: str) -> str:
        return f"convert_{self}({text})" if self.is_vector else f"(({self})({text}))"


UINT, INT, ULONG, FLOAT = Type("uint"), Type("int"), Type("ulong"), Type("float")
INTEGERS = [Type(sign + name) for name in ("char", "short", "int", "long") for sign in ("", "u")]
FLOATS = [Type("f16"), FLOAT, Type("double")]
# The reference has no vectors of f16.
VECTORS = [
    Type(element, length)
    for element, lengths in {
        "uchar": (2, 4, 8),
        "char": (4,),
        "short": (2, 4),
        "ushort": (2, 3),
        "int": (2, 3, 4),
        "uint": (4, 8, 16),
        "long": (2,),
        "float": (2, 4, 8),
        "double": (2,),
    }.items()
    for length in lengths
]
