"""Builds a typed node from its entry in the flow file, and explains invalid settings."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import msgspec

from lite.errors import FlowError, SettingsError, did_you_mean
from lite.flow.document import FlowNode
from lite.flow.parameters import fill
from lite.nodes import NODES
from lite.nodes.base import Node
from lite.notices import Choice


class MistypedNumberError(SettingsError):
    """An invalid number. It is the only kind of invalid setting that a drawer lets the user leave in a flow."""


@cache
def _types_of(kind: type) -> dict[str, Any]:
    return get_type_hints(kind, include_extras=True)


def _fill_settings(kind: type, settings: Mapping[str, Any], parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Leaves the settings whose parameters the node fills in itself, such as code and formulas, also within a list."""

    def filled(hint: Any, value: Any) -> Any:
        declared, *metadata = get_args(hint) if get_origin(hint) is Annotated else [hint]
        if metadata and (metadata[-1].extra or {}).get("verbatim"):
            return value
        if get_origin(declared) is list and isinstance(value, list):
            return [filled(get_args(declared)[0], item) for item in value]
        if isinstance(declared, msgspec.StructMeta) and isinstance(value, dict):
            return _fill_settings(declared, value, parameters)
        return fill(value, parameters)

    return {key: filled(_types_of(kind).get(key), value) for key, value in settings.items()}


def kind_of(node: FlowNode) -> type[Node]:
    if node.type not in NODES:
        raise FlowError(f'There is no step of the type "{node.type}".{did_you_mean(node.type, NODES)}')
    return NODES[node.type]


def build_node(node: FlowNode, parameters: Mapping[str, Any]) -> Node:
    kind = kind_of(node)
    filled = _fill_settings(kind, node.settings, parameters)
    try:
        # Not strict, so that a parameter's text can stand for a number or a boolean.
        return msgspec.convert(filled, kind, strict=False)
    except msgspec.ValidationError as error:
        raise _explain_validation_error(kind, str(error)) from None


def _explain_validation_error(kind: type[Node], message: str) -> SettingsError:
    problem, _, location = message.partition(" - at `$.")
    where, path = f" in {location.rstrip('`')}" if location else "", _path(location)
    if unknown := re.search("unknown field `(.*)`", problem):
        hint = "" if location else did_you_mean(unknown[1], kind.__struct_fields__)
        remove = Choice(f'Remove "{unknown[1]}"', (*path, unknown[1]), msgspec.UNSET)
        return SettingsError(
            f'{kind.declared.title} has no setting "{unknown[1]}"{where}.{hint}',
            choices=_reset_choices(kind, path) if "[...]" in location else [remove],
        )
    if location and (expected := re.match(r"Expected `(int|float)[^`]*`(, got .*| [<>].*)", problem)):
        bound = expected[2] if expected[2].startswith(" ") else ", with no unit"
        number = "a whole number" if expected[1] == "int" else "a number"
        return MistypedNumberError(
            f'"{_label(kind, location)}" must be {number}{bound.replace(">=", "of at least").replace("<=", "of at most")}.',
            choices=_reset_choices(kind, path),
        )
    return SettingsError(
        f"A setting of {kind.declared.title} is not valid{where}: {problem.replace('`', '')}.",
        choices=_reset_choices(kind, path),
    )


def _path(location: str) -> tuple[str | int, ...]:
    """Parses a location such as on[0].threshold. The path ends at a dict, because msgspec does not name its keys."""
    parts = re.findall(r"\[(\d+)\]|(\w+)", location.partition("[...]")[0])
    return tuple(key or int(position) for position, key in parts)


def _reset_choices(kind: type[Node], path: tuple[str | int, ...]) -> list[Choice]:
    """A choice that clears an invalid value, since the drawer may be unable to show that value for editing."""
    match path:
        case (*_, str(key)):
            return [Choice(f'Reset "{_label(kind, key)}"', path, msgspec.UNSET)]
        case (*_, str(key), int(position)):
            return [Choice(f'Remove item {position + 1} of "{_label(kind, key)}"', path, msgspec.UNSET)]
        case (*_, int(), int()):  # Removing a cell would shift its neighbours to other columns.
            return [Choice("Empty the cell", path, "")]
    return []


def _label(kind: type[Node], location: str) -> str:
    """The drawer's label for the setting at a location such as on[0].threshold."""
    key = re.findall(r"[a-z_]\w*", location)[-1]
    records = msgspec.json.schema_components([kind])[1].values()
    return next((str(each["properties"][key].get("title", key)) for each in records if key in each["properties"]), key)
