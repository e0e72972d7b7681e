"""Registers by the names that people write, and back."""

from __future__ import annotations

import re

from ...errors import UnknownName, did_you_mean, expect
from ...mir import Function, Operand, Reg
from ...target import numbered, register, subreg

_SHORT_NAME = re.compile(r"\$?([sva])(?:gpr)?(?:(\d+)|\[(\d+):(\d+)\])")


def find_register(name: str, function: Function) -> Reg:
    """The register written as in MIR (`%3.sub0`, `$vgpr0_vgpr1`) or assembly (`v[0:1]`)."""
    expect(name, str, "a register's name", 'write it like "v0", "$vgpr0" or "%3"')
    if name.startswith("%"):
        whole, _, part = name[1:].partition(".")
        known = {virtual.name: virtual for virtual in function.virtual_registers}
        if whole not in known:
            hint = did_you_mean(whole, known, "%")
            raise UnknownName(f"{function.name} has no register %{whole}", hint=hint)
        return Reg(known[whole], subreg(part) if part else None)
    if short := _SHORT_NAME.fullmatch(name):
        first, last = int(short[2] or short[3]), int(short[2] or short[4])
        found = numbered(f"{short[1]}gpr", first, last - first + 1)
        if found is None:
            raise UnknownName(f"there is no register {name}")
        return Reg(found)
    if half := re.fullmatch(r"v(\d+)\.([lh])", name):
        return Reg(register(f"vgpr{half[1]}_{'hi' if half[2] == 'h' else 'lo'}16"))
    if name.lstrip("$") in ("exec", "vcc"):
        return Reg(getattr(function.subtarget, name.lstrip("$")))
    return Reg(register(name))


def short_name(operand: Operand | None, function: Function) -> str:
    """An operand as the listing writes it, but short: `$vgpr[0:3]` for a long tuple."""
    register = operand.physical if isinstance(operand, Reg) else None
    if register is None:
        return str(operand)
    is_asm = function.language == "asm"
    if register.file not in ("sgpr", "vgpr", "agpr"):
        return register.name if is_asm else str(register)
    first, last = register.index, register.index + (register.size - 1) // 2
    stem = register.file[0] if is_asm else f"${register.file}"
    if last == first:
        half = (".h" if register.start % 2 else ".l") * (register.size == 1)
        return f"{stem}{first}{half}" if is_asm else str(register)
    return f"{stem}[{first}:{last}]" if is_asm or last > first + 1 else str(register)
