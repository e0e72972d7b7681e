"""Reads MIR in any of its forms: a YAML file, or a bare body with no YAML around it."""

from __future__ import annotations

import re

from ..errors import ParseError
from .choose_target import TargetOptions
from .function import Function, Module
from .ir import IRModule, Signature
from .parse_body import BodyParser
from .scanner import Scanner
from .scope import Scope
from .source import Source

_IS_YAML = re.compile(r"^(?:---|[ \t]*(?:name|body)[ \t]*:)", re.M)


def read_mir(source: Source, options: TargetOptions) -> Module:
    """The module in `source`, whose lines end in a bare newline."""
    module = Module(source)
    if _IS_YAML.search(source.text):
        _read_file(module, options)
    else:
        function = Function("snippet", options.subtarget_for(Signature("snippet")), module)
        lines = [Scanner(source, number, text) for number, text in enumerate(source.lines, 1)]
        BodyParser(Scope(function)).body([line for line in lines if not line.sees("#")])
        module.functions.append(function)
    return module


def _read_file(module: Module, options: TargetOptions) -> None:
    from .documents import documents
    from .header import function_name, read_header

    for document in documents(module.source):
        if document.header:
            name, ir = function_name(document.header), module.ir
            subtarget = options.subtarget_for(ir.functions.get(name) or Signature(name), ir.triple)
            scope = Scope(Function(name, subtarget, module))
            read_header(document.header, scope)
            BodyParser(scope).body(document.body)
            module.functions.append(scope.function)
        elif module.functions or module.ir.text:
            raise ParseError(f"{module.source.name}: the IR must be the first document")
        else:
            module.ir = IRModule(document.ir or "")
