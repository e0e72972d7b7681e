"""Holds what `launch` is given to the types that the kernel declares.

A number is converted if it keeps its value. An array is never converted, since it is updated in
place. A value of another type is taken as raw bits, with a warning, only if one side is
unsigned and it cannot have been meant as numbers: 0x3f800000 for a float, or 0.3 for a uint.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Set
from typing import Any, NamedTuple

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from ...abi.arguments import is_described, slots_of
from ...demangling import demangled
from ...errors import SimulationError, warn_assumed
from ...mir import Function
from .inputs import Buffer, as_array

_OPENCL = {"char": "i1", "short": "i2", "int": "i4", "long": "i8"}
_OPENCL |= {f"u{name}": code.replace("i", "u") for name, code in _OPENCL.items()}
_OPENCL |= {"half": "f2", "float": "f4", "double": "f8"}
_OPENCL |= {"bfloat": "bfloat16"}
# C++ names them otherwise, and its mangled names say which a kernel takes.
_CPP = {
    "unsigned char": "uchar",
    "signed char": "char",
    "bool": "uchar",
    "unsigned short": "ushort",
}
_CPP |= {"unsigned int": "uint", "unsigned long": "ulong", "long long": "long"}
_CPP |= {"unsigned long long": "ulong", "_Float16": "half", "__half": "half"}
_CPP |= {"std::bfloat16_t": "bfloat", "__hip_bfloat16": "bfloat"}
_IR = {f"i{8 * size}": f"i{size}" for size in (1, 2, 4, 8)}
_TYPE_NAME = re.compile(
    rf"(?:atomic_|_Atomic\()?({'|'.join([*_OPENCL, *_IR])})\)?"
    r"(?:(\d\d?)|\s*__attribute__\(\(ext_vector_type\((\d\d?)\)\)\))?\s*\*?"
)


class Declared(NamedTuple):
    """An argument's type, or for a pointer the type that it points to."""

    text: str
    element: np.dtype[Any]
    length: int  # Of a vector; 1 for a scalar.
    has_sign: bool  # LLVM IR does not say whether an integer is signed.

    @staticmethod
    def named(text: str) -> Declared | None:
        if not (match := _TYPE_NAME.fullmatch(text)):
            return None
        element = np.dtype((_OPENCL | _IR)[match[1]])
        return Declared(text, element, int(match[2] or match[3] or 1), match[1] in _OPENCL)


def as_declared(kernel: Function, arguments: Iterable[Any]) -> list[Any]:
    """The arguments, with each number in the type that the kernel declares for it."""
    if isinstance(arguments, str | Mapping | Set) or not isinstance(arguments, Iterable):
        cause = f"a kernel's arguments go in a list, not in a {type(arguments).__name__}"
        raise SimulationError(cause, hint="give them in the kernel's order, as in [x, y, n]")
    values = list(arguments)
    slots = slots_of(kernel) if is_described(kernel) else []
    if 0 < len(slots) - len(values) <= kernel.info.get("optionalArguments", 0):
        values += [None] * (len(slots) - len(values))
    if len(slots) != len(values):
        for number, value in enumerate(values if not is_described(kernel) else ()):
            _warn_if_plain(value, f"argument {number}")
        return values
    for number, (slot, text) in enumerate(zip(slots, _type_names(kernel), strict=False)):
        value, name, declared = values[number], slot.label(number), Declared.named(text)
        if slot.kind == "global":
            array = value.array if isinstance(value, Buffer) else value
            if declared and isinstance(array, np.ndarray):
                _check_array(array, declared, name)
        elif slot.kind != "local" and declared:
            values[number] = _by_value(value, declared, name)
        elif slot.kind == "value":
            _warn_if_plain(value, name)
    return values


def _type_names(kernel: Function) -> list[str]:
    rows = kernel.info.get("metadata", {}).get(".args", [])
    if not kernel.signature.type_names or kernel.name.startswith("_Z"):
        if (cpp := demangled(kernel.name)) and len(cpp.parameters) == len(slots_of(kernel)):
            return list(map(_from_cpp, cpp.parameters))
    return list(kernel.signature.type_names) or [str(row.get(".type_name", "")) for row in rows]


def _from_cpp(text: str) -> str:
    text = re.sub(r" (const|volatile|restrict)\b", "", text)
    element = text.rstrip("*")
    return _CPP.get(element, element) + text[len(element) :]


def _warn_if_plain(value: object, name: str) -> None:
    if type(value) in (int, float) and value != 0:
        kind, example = ("a float", "float32") if type(value) is float else ("an integer", "int32")
        warn_assumed(
            f"the kernel does not declare the type of {name}, so it is passed as {kind}; "
            f"to say which it is, pass a NumPy scalar such as np.{example}(...)"
        )


def _is_narrow_float(dtype: np.dtype[Any]) -> bool:
    return dtype.type.__module__ == ml_dtypes.__name__


def _check_array(array: NDArray[Any], declared: Declared, name: str) -> None:
    given, wanted = array.dtype, declared.element
    if given.kind == "c":
        given = array.real.dtype
    if _is_narrow_float(given) or _is_narrow_float(wanted):
        if given != wanted and "float" in given.name and "float" in wanted.name:
            cause = f"{name} is declared as {declared.text}, and it was given an array of {given}"
            raise SimulationError(cause, hint=f"convert it to {wanted} with .astype")
        return  # Code that has no such type holds these in integers.
    if given.kind not in "biuf" or not given.isnative:
        return  # Records are laid out by their maker; the rest is refused when it is placed.
    is_same_kind = (given.kind == "f") == (wanted.kind == "f")
    if is_same_kind and given.itemsize == wanted.itemsize:
        return
    cause = f"{name} is declared as {declared.text}, and it was given an array of {array.dtype}"
    if _may_be_raw_bits(array, given, wanted):
        warn_assumed(f"{cause}, whose bits are passed as they are; .view(np.{wanted}) says so")
        return
    hint = f"make it with dtype=np.{wanted}; to pass its bits as they are, .view(np.{wanted})"
    raise SimulationError(cause, hint=hint)


def _may_be_raw_bits(array: NDArray[Any], given: np.dtype[Any], wanted: np.dtype[Any]) -> bool:
    """Raw bits travel in chars and unsigned integers. 64 bits are what NumPy gives by default."""
    if wanted.itemsize == 1:
        return given.itemsize < 8
    if wanted.kind == "f":
        is_as_wide = given.kind == "u" and given.itemsize == wanted.itemsize
        return is_as_wide and not _are_small_integers(array, wanted)
    if wanted.kind != "u" or given.kind != "f":
        return wanted.kind == "u" and given == np.uint8
    with np.errstate(all="ignore"):
        are_whole_numbers = array.any() and (array.real % 1 == 0).all()
    return given.itemsize <= min(wanted.itemsize, 4) and not are_whole_numbers


def _are_small_integers(array: NDArray[Any], wanted: np.dtype[Any]) -> bool:
    """As the bits of floats, these would all be denormal."""
    return 0 < int(array.max(initial=0)) < 1 << np.finfo(wanted).nmant


def _by_value(value: Any, declared: Declared, name: str) -> Any:
    wanted = declared.element
    cause = f"{name} is declared as {declared.text}, and cannot take"
    given = as_array(value)
    is_typed = isinstance(value, np.ndarray | np.generic)
    if _is_narrow_float(wanted) and given.dtype.kind in "iuf" and given.size == declared.length:
        return given.astype(wanted)
    size = wanted.itemsize * (4 if declared.length == 3 else declared.length)
    if given.size != declared.length or given.dtype.kind not in "biuf":
        # These are what NumPy gives by default, so they are no sign that bytes were packed.
        is_by_default = given.dtype in (np.int64, np.float64) and given.dtype != wanted
        if is_typed and given.nbytes == size and given.dtype.isnative and not is_by_default:
            if given.dtype.kind in "if" and given.dtype != wanted:
                packed = f"the bits of its {given.dtype} are passed; .view(np.uint8) says so"
                warn_assumed(f"{name} is declared as {declared.text}, and {packed}")
            return value  # Packed by the caller.
        shown = f"{given.size} values" if given.ndim else repr(value)[:40]
        raise SimulationError(f"{cause} {shown}", hint=f"pass {_example(declared)}")
    is_same_size = is_typed and given.itemsize == wanted.itemsize and given.dtype.isnative
    if is_same_size and given.dtype.kind == "u" and wanted.kind == "f":
        if given.any() and not _are_small_integers(given, wanted):
            warn_assumed(f"{name} is declared as {declared.text}; {value} is taken as its bits")
            return given.view(wanted)
    with np.errstate(all="ignore"):
        converted = given.astype(wanted)
        if wanted.kind == "f":
            is_kept = np.array_equal(np.isfinite(converted), np.isfinite(given))
        else:
            unsigned = given.astype(f"u{wanted.itemsize}")
            readings = [converted] if declared.has_sign else [converted, unsigned]
            is_kept = any(each.tolist() == given.tolist() for each in readings)
            converted = converted if converted.tolist() == given.tolist() else unsigned
    if not is_kept and is_same_size and given.dtype.kind in "iu":
        warn_assumed(f"{name} is declared as {declared.text}, so {value} is {given.view(wanted)}")
    elif not is_kept:
        raise SimulationError(f"{cause} {value}", hint=f"pass {_example(declared)}")
    return converted


def _example(declared: Declared) -> str:
    element = declared.element
    if declared.length > 1:
        return f"an array of {declared.length} np.{element}"
    if "float" in element.name:
        return f"a number of at most {ml_dtypes.finfo(element).max:.3g}"
    return f"a whole number from {np.iinfo(element).min} to {np.iinfo(element).max}"
