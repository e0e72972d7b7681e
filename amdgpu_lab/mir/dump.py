"""Reads what `llc -print-after-all` prints: every function once per pass, in a dialect of MIR.

A dump has no YAML. It has a line of properties, a list of frame objects, and a body that may have
slot indexes in its margin, with register masks and inline assembly spelled another way.
"""

from __future__ import annotations

import re

from ..target import Subtarget
from ..target.classes import class_ids
from .choose_target import TargetOptions
from .frame import StackSlot
from .function import Function, Module
from .ir import IRModule, Signature
from .parse_body import BodyParser
from .parse_operands import register
from .pasted import infer_slots
from .printer import ASM_KINDS, ASM_TRAITS
from .scanner import Scanner
from .scope import Scope

FUNCTION_START = re.compile(r"^[ \t]*# Machine code for function (.*?): ?([\w, ]*)$", re.M)
_BANNER = re.compile(
    r"[#; ]*\*\*\* IR Dump (Before|After) (.*?)(?: \(([^()]*)\))?(?: on .*)? \*\*\*"
)
_MODULE = re.compile(r"^; ModuleID.*\n(?:(?![#; ]*\*\*\* |# Machine code).*\n)*", re.M)
_DEFINE = re.compile(r"^define .*\{$", re.M)
_PROPERTIES = {
    "IsSSA": "isSSA",
    "NoPHIs": "noPhis",
    "NoVRegs": "noVRegs",
    "TracksLiveness": "tracksRegLiveness",
    "Legalized": "legalized",
    "RegBankSelected": "regBankSelected",
    "Selected": "selected",
    "FailedISel": "failedISel",
}
_SLOT = re.compile(r"\s*fi#(-?\d{1,9}): (.*)")
_SLOT_NUMBER = re.compile(r"(id=|size=|align=|\[SP)([-+]?\d{1,12})")
_SLOT_INDEX = re.compile(r"\s*\d+B\s")
_REGISTER_MASK = re.compile(r", <regmask([^>]*)>")
_ASM_TRAITS = re.compile(r'(?<=")((?: \[\w+\])+)')
_ASM_GROUP = re.compile(r"\$\d+:\[([-\w]+)(?::(\w+))?(?: tiedto:\$(\d{1,4}))?[ \w]*\]")
_ASM_EXTRA = re.compile(r", (?:implicit|!|debug-location)")


def read_dump(module: Module, options: TargetOptions) -> None:
    source = module.source
    module.ir = _ir(source.text)
    stage, lines = "", iter(enumerate(source.lines, 1))
    for _, text in lines:
        if banner := _BANNER.match(text):
            stage = f"{banner[1].lower()} {banner[3] or banner[2]}"
        elif start := FUNCTION_START.match(text):
            signature = module.ir.functions.get(start[1]) or Signature(start[1])
            subtarget = options.subtarget_for(signature, module.ir.triple)
            function = Function(start[1], subtarget, module)
            stated = start[2].split(", ")
            function.properties = {key: word in stated for word, key in _PROPERTIES.items()}
            function.properties["form"] = "dump"
            function.info = {} if function.is_entry else _frame_registers(subtarget)
            function.stage, stage = stage, ""
            body = []
            for number, line in lines:
                if line.lstrip().startswith("# End machine code"):
                    break
                body.append(Scanner(source, number, _as_mir(line, subtarget)))
            _read_function(Scope(function), body)
            module.functions.append(function)


def _frame_registers(subtarget: Subtarget) -> dict[str, str]:
    """A dump leaves out the function info, but the calling convention fixes these."""
    pointers = {"stackPtrOffsetReg": "$sgpr32", "frameOffsetReg": "$sgpr33"}
    descriptor = {"scratchRSrcReg": "$sgpr0_sgpr1_sgpr2_sgpr3"}
    return pointers if subtarget.uses_flat_scratch else pointers | descriptor


def _ir(text: str) -> IRModule:
    """The last whole module that was dumped, or else just the first lines of the functions."""
    if modules := _MODULE.findall(text):
        return IRModule(modules[-1])
    ir = IRModule()
    ir.functions = IRModule("\n".join(_DEFINE.findall(text))).functions
    return ir


def _read_function(scope: Scope, lines: list[Scanner]) -> None:
    first = next((index for index, line in enumerate(lines) if line.sees("bb.")), len(lines))
    slots = [match for line in lines[:first] if (match := _SLOT.match(line.text))]
    fixed = sum(int(match[1]) < 0 for match in slots)
    for match in slots:
        scope.add_slot(_stack_slot(int(match[1]), match[2], fixed))
    for line in lines[:first]:
        if line.accept("Function Live Ins:"):
            _live_ins(line, scope)
    BodyParser(scope, infers_successors=False).body(lines[first:])
    infer_slots(scope.function)


def _stack_slot(index: int, description: str, fixed: int) -> StackSlot:
    """From a line such as `fi#2: id=1 size=8, align=4, at location [SP+16]`."""
    numbers = {key: int(value) for key, value in _SLOT_NUMBER.findall(description)}
    return StackSlot(
        index + fixed if index < 0 else index,
        numbers.get("size=", 0),
        numbers.get("align=", 1),
        numbers.get("[SP", 0),
        type="variable-sized" if "variable sized" in description else "default",
        stack_id="sgpr-spill" if numbers.get("id=") == 1 else "default",
        is_fixed=index < 0,
        is_dead=description == "dead",
    )


def _live_ins(line: Scanner, scope: Scope) -> None:
    while (given := register(line, scope)) and given.physical:
        copy = register(line, scope) if line.accept("in ") else None
        scope.function.live_ins.append((given.physical, copy.virtual if copy else None))
        line.accept(",")


def _as_mir(line: str, subtarget: Subtarget) -> str:
    if index := _SLOT_INDEX.match(line):
        line = " " * index.end() + line[index.end() :]
    if "<regmask" in line:
        line = _REGISTER_MASK.sub(lambda m: _mask(m[1], subtarget).ljust(len(m[0])), line)
    return _inline_asm(line) if "INLINEASM" in line else line


def _mask(listed: str, subtarget: Subtarget) -> str:
    return f", {name}" if (name := _mask_name(listed, subtarget)) else ""


def _mask_name(listed: str, subtarget: Subtarget) -> str:
    """A dump shows only the first registers of a mask, but enough to tell the conventions apart."""
    kept, suffix = listed.split(), "_gfx90ainsts" if subtarget.has("gfx90a-insts") else ""
    if "$mode" in kept:
        # Worked out from the callee's code. As in assembly, the callee itself must tell.
        return ""
    if "$sgpr4" in kept:
        return f"csr_amdgpu_si_gfx{suffix}"
    if "$sgpr40" in kept:  # Until LLVM 21.
        return "csr_amdgpu_highregs_with_agprs" if suffix else "csr_amdgpu_highregs"
    return f"csr_amdgpu{suffix}" if "more..." in kept else "csr_amdgpu_noregs"


def _inline_asm(line: str) -> str:
    """Turn `[sideeffect]` and `$0:[regdef:VGPR_32]` back into the numbers that they spell out."""
    traits = _ASM_TRAITS.search(line)
    if not traits:
        return line
    flags = sum(bit for bit, name in ASM_TRAITS.items() if f"[{name}]" in traits[0])
    pieces = _ASM_GROUP.split(line[traits.end() :])
    text = f"{line[: traits.start()]}, {flags}{pieces[0]}"
    for start in range(1, len(pieces), 4):
        kind, class_name, tie, operands = pieces[start : start + 4]
        # The last group is followed by operands that belong to none.
        own = _ASM_EXTRA.split(operands.rstrip(", "), maxsplit=1)[0]
        word = (ASM_KINDS.index(kind) if kind in ASM_KINDS else 0) | max(own.count(","), 1) << 3
        if tie:
            word |= 1 << 31 | int(tie) << 16
        elif class_name:
            word |= class_ids().get(class_name.lower(), -1) + 1 << 16
        text += f"{word}{operands}"
    return text
