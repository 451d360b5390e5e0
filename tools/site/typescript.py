"""Writes web/src/generated: the page's types and declarations, from their Python originals."""

import json
from typing import Any, get_type_hints

import msgspec
from msgspec import inspect as types

import lite
from lite.flow.document import VERSION, FlowDocument
from lite.formats.column_format import COLUMN_TYPES
from lite.formula.functions import GROUPS
from lite.formula.parser import KEYWORDS
from lite.outside import credentials
from lite.worker.calls import CALLS
from lite.worker.messages import Failure
from tools.setup import WEB
from tools.site.declarations import FieldSpec, NodeSpec, node_specs
from tools.site.examples import examples
from tools.site.guide import Guide
from tools.site.lessons import Lesson, lessons
from tools.site.public_names import NAMESPACES, public, public_names

GENERATED = WEB / "src" / "generated"
_PLAIN: dict[type, str] = {
    types.StrType: "string",
    types.IntType: "number",
    types.FloatType: "number",
    types.BoolType: "boolean",
    types.NoneType: "null",
    types.AnyType: "unknown",
}
_USUAL_FIELD: dict[str, Any] = {"nullable": False, "help": None, "options": []} | {
    field.name: field.default_factory() if field.default_factory is not msgspec.NODEFAULT else field.default
    for field in msgspec.structs.fields(FieldSpec)
    if not field.required
}


class _Interfaces:
    def __init__(self) -> None:
        self.written: dict[str, str] = {}

    def name(self, python_type: Any, sent_by_page: bool) -> str:
        """What the page sends may leave out its defaults; what it receives has every field."""
        return self._of(types.type_info(python_type), sent_by_page)

    def _of(self, kind: types.Type, sent: bool) -> str:
        match kind:
            case types.Metadata():
                return self._of(kind.type, sent)
            case types.LiteralType():
                return " | ".join(map(json.dumps, kind.values))
            case types.UnionType():
                return " | ".join(self._of(each, sent) for each in kind.types)
            case types.ListType() | types.VarTupleType():
                return f"Array<{self._of(kind.item_type, sent)}>"
            case types.DictType():
                return f"Record<string, {self._of(kind.value_type, sent)}>"
            case types.StructType():
                name = kind.cls.__name__
                if name not in self.written:
                    self.written[name] = ""
                    lines = [
                        f"  {f.name}{'?' * (sent and not f.required)}: {self._of(f.type, sent)};\n" for f in kind.fields
                    ]
                    self.written[name] = f"export interface {name} {{\n{''.join(lines)}}}\n"
                return name
        return _PLAIN[type(kind)]


def _types() -> str:
    interfaces = _Interfaces()
    interfaces.name(FlowDocument, sent_by_page=True)
    interfaces.name(NodeSpec, sent_by_page=False)
    interfaces.name(Failure, sent_by_page=False)
    interfaces.name(Guide, sent_by_page=False)
    interfaces.name(Lesson, sent_by_page=False)
    calls = []
    for name, call in CALLS.items():
        hints = get_type_hints(call)
        request, reply = interfaces.name(hints["request"], True), interfaces.name(hints["return"], False)
        calls.append(f"  {name}: {{ request: {request}; reply: {reply} }};\n")
    return "".join([*interfaces.written.values(), "export interface EngineCalls {\n", *calls, "}\n"])


def _node_specs(specs: list[NodeSpec]) -> str:
    """Many steps have the same settings, such as those for reading a file. Each is written once, to keep the page small."""
    numbers: dict[str, int] = {}

    def written(spec: NodeSpec | FieldSpec) -> str:
        values = msgspec.to_builtins(spec)
        own = {key: value for key, value in values.items() if key != "fields"}
        if isinstance(spec, FieldSpec):
            own = {key: value for key, value in own.items() if key not in _USUAL_FIELD or value != _USUAL_FIELD[key]}
        fields = (f"field{numbers.setdefault(written(field), len(numbers))}" for field in spec.fields)
        usual = "...USUAL, " * isinstance(spec, FieldSpec)
        return f"{{ {usual}{json.dumps(own)[1:-1]}, fields: [{', '.join(fields)}] }}"

    nodes = ", ".join(map(written, specs))
    return (
        f"const USUAL = {json.dumps(_USUAL_FIELD)};\n"
        + "".join(f"const field{number}: FieldSpec = {field};\n" for field, number in numbers.items())
        + f"export const NODE_SPECS: NodeSpec[] = [{nodes}];\n"
    )


def _declarations() -> str:
    specs = node_specs()
    icons = {spec.icon: spec.icon.title().replace("-", "") for spec in specs}
    return (
        f'import {{ type LucideIcon, {", ".join(icons.values())} }} from "lucide-react";\n'
        'import type { FieldSpec, NodeSpec } from "./types";\n'
        f"export const FLOW_VERSION = {VERSION};\n"
        f"export const CREDENTIAL_PATTERNS = {json.dumps(credentials.PATTERNS)};\n"
        f"export const CREDENTIAL_SETTINGS: Record<string, string[]> = {json.dumps(credentials.SETTINGS)};\n"
        f"export const ADDRESS = {json.dumps(credentials.ADDRESS)};\n"
        f"export const SECRET_REFERENCE = {json.dumps(credentials.SECRET_REFERENCE.pattern)};\n"
        f"export const COLUMN_TYPES = {json.dumps(COLUMN_TYPES)};\n"
        f"export const ICONS: Record<string, LucideIcon> = {{ {', '.join(f'{k!r}: {v}' for k, v in icons.items())} }};\n"
        f"export const EXAMPLES = {json.dumps([(each['flow']['name'], each['flow']['notes'][0]['text']) for each in examples()])} as const;\n"
        f"{_node_specs(specs)}"
    )


def _vocabulary() -> dict[str, Any]:
    """What the editors complete."""

    def members(owner: object) -> list[str]:
        return [name for name in public(owner) if name not in ("recipe", "plan", "tree")]

    value = lite.col("any")
    return {
        "functions": [
            {"name": name, "group": group, "usage": function.usage, "help": function.help}
            for group, functions in GROUPS.items()
            for name, function in functions.items()
        ],
        "keywords": KEYWORDS,
        "python": {
            "pl": public_names(),
            "frame": members(lite.LazyFrame),
            "expr": members(lite.Expr),
            **{name: members(type(getattr(value, name))) for name in NAMESPACES},
        },
    }


def generate(assets: dict[str, Any]) -> None:
    GENERATED.mkdir(exist_ok=True)
    (GENERATED / "types.ts").write_text(_types(), "utf-8")
    (GENERATED / "declarations.ts").write_text(_declarations(), "utf-8")
    (GENERATED / "vocabulary.json").write_text(json.dumps(_vocabulary()), "utf-8")
    (GENERATED / "examples.json").write_text(json.dumps(examples()), "utf-8")
    (GENERATED / "lessons.json").write_bytes(msgspec.json.encode(lessons()))
    (GENERATED / "assets.json").write_text(json.dumps(assets, indent=2), "utf-8")
