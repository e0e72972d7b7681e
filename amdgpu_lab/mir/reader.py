"""Reads a MIR file: its YAML documents, or a bare body with no YAML around it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import yaml

from .. import target
from ..errors import ParseError, TargetError, did_you_mean
from . import schema
from .choose_target import TargetOptions
from .frame import StackSlot
from .function import Function, Module
from .ir import IRModule, Signature
from .operands import Register
from .parse_body import BodyParser
from .scanner import Scanner
from .scope import Scope
from .source import Source

_IS_YAML = re.compile(r"^(?:---|name\s*:|body\s*:)", re.M)
_FUNCTION_KEYS = {
    *schema.PROPERTIES, *schema.LISTS_BEFORE_INFO, *schema.KEYS_AFTER_INFO, *schema.STRUCTURED_KEYS
}  # fmt: skip
_SLOT_FIELDS = {
    "id": 0,
    "size": 0,
    "alignment": 1,
    "offset": 0,
    "type": "",
    "stack-id": "",
    "name": "",
}


def read_mir(source: Source, options: TargetOptions) -> Module:
    """The module in `source`, whose lines end in a bare newline."""
    module = Module(source)
    if _IS_YAML.search(source.text):
        _FileReader(module, options).documents()
    else:
        function = Function("snippet", options.subtarget_for(Signature("snippet")), module)
        lines = [Scanner(source, number, text) for number, text in enumerate(source.lines, 1)]
        BodyParser(Scope(function)).body([line for line in lines if not line.sees("#")])
        module.functions.append(function)
    return module


class _FileReader:
    def __init__(self, module: Module, options: TargetOptions) -> None:
        self.module, self.source, self.options = module, module.source, options

    def error(self, node: yaml.Node, cause: str, hint: str = "") -> ParseError:
        mark = node.start_mark
        return ParseError(cause, self.source.locate(mark.line + 1, mark.column + 1), hint)

    @contextmanager
    def blaming(self, node: yaml.Node) -> Iterator[None]:
        try:
            yield
        except TargetError as error:
            raise self.error(node, error.cause, error.hint) from None

    def documents(self) -> None:
        try:
            nodes = list(yaml.compose_all(self.source.text, yaml.CBaseLoader))
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            place = self.source.locate(mark.line + 1, mark.column + 1) if mark else None
            cause = f"this is not valid YAML: {getattr(error, 'problem', error)}"
            hint = "check the indentation: every line of a body is indented under 'body: |'"
            raise ParseError(cause, place or self.source.locate(1), hint) from None
        for node in nodes:
            if isinstance(node, yaml.ScalarNode) and node is nodes[0]:
                self.module.ir = IRModule(node.value)
            elif node.value:
                self.module.functions.append(self.function(node))

    # YAML nodes

    def mapping(self, node: yaml.Node | None) -> dict[str, yaml.Node]:
        if node is None or not node.value:
            return {}
        if not isinstance(node, yaml.MappingNode):
            raise self.error(node, "expected 'key: value' pairs here")
        return {str(key.value): value for key, value in node.value}

    def sequence(self, node: yaml.Node | None) -> list[yaml.Node]:
        if node is None or not node.value:
            return []
        if not isinstance(node, yaml.SequenceNode):
            raise self.error(node, "expected a list here", "start each entry with '- '")
        return list(node.value)

    def value(self, node: yaml.Node, like: Any = None) -> Any:
        """A node as plain Python, checked to be of the same type as `like`."""
        found: Any
        if isinstance(node, yaml.MappingNode):
            found = {key: self.value(item) for key, item in self.mapping(node).items()}
        elif isinstance(node, yaml.SequenceNode):
            found = [self.value(item) for item in node.value]
        elif isinstance(like, str) or (like is None and node.style):  # type: ignore[attr-defined]
            found = node.value
        elif re.fullmatch(r"-?\d{1,20}|0x[0-9a-fA-F]{1,16}", node.value):
            found = int(node.value, 16 if "x" in node.value else 10)
        else:
            found = {"true": True, "false": False}.get(node.value.lower(), node.value)
        if like is not None and type(found) is not type(like):
            if found == "":
                return like
            wanted = {bool: "true or false", int: "a number", str: "a name"}
            raise self.error(node, f"expected {wanted.get(type(like), 'key: value pairs')} here")
        return found

    def values(self, node: yaml.Node | None, defaults: dict[str, Any]) -> dict[str, Any]:
        return {
            key: self.value(item, defaults.get(key)) for key, item in self.mapping(node).items()
        }

    def required(self, node: yaml.Node, fields: dict[str, yaml.Node], key: str, like: Any) -> Any:
        if key not in fields:
            raise self.error(node, f"this entry has no '{key}'")
        return self.value(fields[key], like)

    # The parts of a function

    def function(self, node: yaml.Node) -> Function:
        fields = self.mapping(node)
        for key, _ in node.value:
            if str(key.value) not in _FUNCTION_KEYS:
                hint = did_you_mean(str(key.value), _FUNCTION_KEYS)
                raise self.error(key, f"a machine function has no key '{key.value}'", hint)
        name = self.required(node, fields, "name", "")
        ir = self.module.ir
        subtarget = self.options.subtarget_for(ir.functions.get(name) or Signature(name), ir.triple)
        function = Function(name, subtarget, self.module)
        function.properties = {
            key: self.value(item, schema.PROPERTIES.get(key))
            for key, item in fields.items()
            if key not in schema.STRUCTURED_KEYS or key == "calleeSavedRegisters"
        }
        function.frame.info = self.values(fields.get("frameInfo"), schema.FRAME_INFO)
        function.info = self.values(fields.get("machineFunctionInfo"), schema.FUNCTION_INFO)
        scope = Scope(function)
        for entry in self.sequence(fields.get("registers")):
            self.virtual_register(entry, scope)
        for entry in self.sequence(fields.get("liveins")):
            self.live_in(entry, scope)
        for key in ("fixedStack", "stack"):
            for entry in self.sequence(fields.get(key)):
                self.stack_slot(entry, scope, is_fixed=key == "fixedStack")
        if "body" in fields:
            BodyParser(scope).body(self.body_lines(fields["body"]))
        return function

    def register(self, name: str, scope: Scope) -> Register:
        return scope.virtual(name[1:]) if name.startswith("%") else target.register(name)

    def virtual_register(self, node: yaml.Node, scope: Scope) -> None:
        fields = self.mapping(node)
        register = scope.virtual(str(self.required(node, fields, "id", 0)))
        with self.blaming(fields.get("class", node)):
            scope.classify(register, self.required(node, fields, "class", ""))
        if (hint := fields.get("preferred-register")) and hint.value:
            with self.blaming(hint):
                register.hint = self.register(self.value(hint, ""), scope)
        register.flags = tuple(self.value(flag, "") for flag in self.sequence(fields.get("flags")))

    def live_in(self, node: yaml.Node, scope: Scope) -> None:
        fields = self.mapping(node)
        with self.blaming(node):
            physical = target.register(self.required(node, fields, "reg", ""))
        name = self.value(fields["virtual-reg"], "") if "virtual-reg" in fields else ""
        scope.function.live_ins.append((physical, scope.virtual(name[1:]) if name else None))

    def stack_slot(self, node: yaml.Node, scope: Scope, *, is_fixed: bool) -> None:
        number = self.required(node, self.mapping(node), "id", 0)
        if (is_fixed, number) in scope.slots:
            raise self.error(node, f"stack slot {number} is defined twice")
        values = self.values(node, _SLOT_FIELDS | {"callee-saved-register": ""})
        fields = {key.replace("-", "_"): values.pop(key) for key in _SLOT_FIELDS if key in values}
        saved = values.pop("callee-saved-register", "")
        with self.blaming(node):
            register = target.register(saved) if saved else None
        slot = StackSlot(**fields, is_fixed=is_fixed, callee_saved=register, other=values)
        scope.add_slot(slot)
        if not is_fixed and slot.stack_id == "default":
            info = scope.function.frame.info
            info["maxAlignment"] = max(info.get("maxAlignment", 1), slot.alignment)

    def body_lines(self, node: yaml.Node) -> list[Scanner]:
        if not isinstance(node, yaml.ScalarNode) or (node.value and node.style != "|"):
            raise self.error(node, "a body is a block of text", "write 'body: |' and indent it")
        # YAML has taken the indentation off; the source lines still have it.
        first, count = node.start_mark.line + 1, len(node.value.rstrip("\n").split("\n"))
        lines = self.source.lines[first : first + count] if node.value.strip() else []
        return [Scanner(self.source, number, text) for number, text in enumerate(lines, first + 1)]
