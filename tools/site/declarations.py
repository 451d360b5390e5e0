"""The nodes' declarations as plain data, for the page and for the reference."""

import inspect
from typing import Any, Literal

import msgspec
from msgspec import Struct, inspect as types

from lite.nodes import NODES
from lite.nodes.base import Action, Group, Node
from lite.outside.gate import reason_for
from lite.runtime.outside import Capability
from lite.settings import Editor


class Option(Struct):
    value: str
    label: str


class FieldSpec(Struct, kw_only=True):
    """A list has `fields` when its items are records; otherwise its items are text."""

    key: str
    label: str
    kind: Literal["text", "integer", "number", "boolean", "choice", "list", "map", "record"]
    nullable: bool
    initial: Any
    help: str | None
    options: list[Option]
    fields: list["FieldSpec"]
    editor: Editor | None = None
    suggestions: list[str] = []
    placeholder: str | None = None
    item: str | None = None
    when: dict[str, list[Any]] = {}
    advanced: bool = False
    verbatim: bool = False
    flowfile: bool = False


class NodeSpec(Struct):
    kind: str
    title: str
    group: Group
    icon: str
    help: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    variadic: bool
    optional: bool
    in_palette: bool
    search_terms: str
    initial_settings: dict[str, Any]
    fields: list[FieldSpec]
    capability: Capability | None
    uses: tuple[str, ...]
    # The explanation to show when its capability is not granted.
    reason: str
    actions: tuple[Action, ...]


_KINDS: dict[type, Any] = {
    types.StrType: "text",
    types.IntType: "integer",
    types.FloatType: "number",
    types.BoolType: "boolean",
    types.LiteralType: "choice",
    types.ListType: "list",
    types.DictType: "map",
    types.StructType: "record",
}
# The editor of a setting that names columns, by its role and the input that it belongs to.
_COLUMN_EDITORS: dict[tuple[Any, int], Editor] = {
    ("name", 0): "column",
    ("name", 1): "right_column",
    ("formula", 0): "formula",
}


def _fields(record: types.Type | None) -> list[FieldSpec]:
    return [_field(field) for field in record.fields] if isinstance(record, types.StructType) else []


def _field(field: types.Field) -> FieldSpec:
    assert isinstance(field.type, types.Metadata), f"{field.name} needs a setting() annotation"
    schema, extra, kind = field.type.extra_json_schema or {}, dict(field.type.extra or {}), field.type.type
    nullable = isinstance(kind, types.UnionType)
    kind = kind.types[0] if isinstance(kind, types.UnionType) else kind
    kind = kind.type if isinstance(kind, types.Metadata) else kind
    item = getattr(kind, "item_type", None) or getattr(kind, "value_type", None)
    role = extra.pop("column_role", None) or (getattr(item, "extra", None) or {}).get("column_role")
    if editor := _COLUMN_EDITORS.get((role, extra.pop("input", 0))):
        extra["editor"] = editor
    choices = kind if isinstance(kind, types.LiteralType) else item
    labels = extra.pop("labels", {})
    values = [str(value) for value in choices.values] if isinstance(choices, types.LiteralType) else []
    ordered = [value for value in labels if value in values] or values
    initial = field.default_factory() if field.default_factory is not msgspec.NODEFAULT else field.default
    return FieldSpec(
        key=field.name,
        label=schema["title"],
        kind=_KINDS[type(kind)],
        nullable=nullable,
        initial="" if initial is msgspec.NODEFAULT else msgspec.to_builtins(initial),
        help=schema.get("description"),
        options=[Option(value, labels.get(value, value)) for value in ordered],
        fields=_fields(item or kind),
        **extra,
    )


def _node(node: type[Node]) -> NodeSpec:
    declared = node.declared
    # A class's own settings come before those that it inherits.
    keys = [*declared.shown_first, *(key for each in node.__mro__ for key in inspect.get_annotations(each))]
    own_first = sorted(_fields(types.type_info(node)), key=lambda field: keys.index(field.key))
    return NodeSpec(
        declared.kind,
        declared.title,
        declared.group,
        declared.icon,
        " ".join(inspect.cleandoc(node.__doc__ or "").split()),
        declared.inputs,
        declared.outputs,
        declared.variadic,
        declared.optional,
        declared.in_palette,
        declared.search_terms,
        declared.initial_settings,
        own_first,
        declared.capability,
        declared.uses,
        reason_for(declared.capability) if declared.capability else "",
        declared.actions,
    )


def node_specs() -> list[NodeSpec]:
    return [_node(node) for node in NODES.values()]
