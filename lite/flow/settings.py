"""From a node of the document to its declared, typed settings."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, get_type_hints

import msgspec

from lite.errors import FlowError, SettingsError, did_you_mean
from lite.flow.document import FlowNode
from lite.flow.parameters import fill
from lite.nodes import NODES
from lite.nodes.base import Node
from lite.notices import Choice


class MistypedNumberError(SettingsError):
    """The one setting that does not fit its declaration, and that a drawer lets the user leave so."""


@cache
def _verbatim(kind: type[Node]) -> set[str]:
    hints = get_type_hints(kind, include_extras=True)
    return {name for name in kind.__struct_fields__ if hints[name].__metadata__[-1].extra.get("verbatim")}


def kind_of(node: FlowNode) -> type[Node]:
    if node.type not in NODES:
        raise FlowError(f'There is no node of the type "{node.type}".{did_you_mean(node.type, NODES)}')
    return NODES[node.type]


def build_node(node: FlowNode, parameters: Mapping[str, Any]) -> Node:
    kind = kind_of(node)
    filled = {key: value if key in _verbatim(kind) else fill(value, parameters) for key, value in node.settings.items()}
    try:
        # Not strict, so that a parameter's text can stand for a number or a boolean.
        return msgspec.convert(filled, kind, strict=False)
    except msgspec.ValidationError as error:
        raise _in_plain_words(kind, str(error)) from None


def _in_plain_words(kind: type[Node], message: str) -> SettingsError:
    problem, _, place = message.partition(" - at `$.")
    where, path = f" in {place.rstrip('`')}" if place else "", _path(place)
    if unknown := re.search("unknown field `(.*)`", problem):
        hint = "" if place else did_you_mean(unknown[1], kind.__struct_fields__)
        remove = Choice(f'Remove "{unknown[1]}"', (*path, unknown[1]), msgspec.UNSET)
        return SettingsError(
            f'{kind.declared.title} has no setting "{unknown[1]}"{where}.{hint}',
            choices=_resets(kind, path) if "[...]" in place else [remove],
        )
    if place and (expected := re.match(r"Expected `(int|float)[^`]*`(, got .*| [<>].*)", problem)):
        bound = expected[2] if expected[2].startswith(" ") else ", with no unit"
        number = "a whole number" if expected[1] == "int" else "a number"
        return MistypedNumberError(
            f'"{_label(kind, place)}" must be {number}{bound.replace(">=", "of at least").replace("<=", "of at most")}.',
            choices=_resets(kind, path),
        )
    return SettingsError(
        f"A setting of {kind.declared.title} is not valid{where}: {problem.replace('`', '')}.",
        choices=_resets(kind, path),
    )


def _path(place: str) -> tuple[str | int, ...]:
    """From a place such as on[0].threshold. It ends at a dict, whose keys msgspec does not name."""
    parts = re.findall(r"\[(\d+)\]|(\w+)", place.partition("[...]")[0])
    return tuple(key or int(position) for position, key in parts)


def _resets(kind: type[Node], path: tuple[str | int, ...]) -> list[Choice]:
    """The way out for a value that the drawer may be unable to show."""
    match path:
        case (*_, str(key)):
            return [Choice(f'Reset "{_label(kind, key)}"', path, msgspec.UNSET)]
        case (*_, str(key), int(position)):
            return [Choice(f'Remove item {position + 1} of "{_label(kind, key)}"', path, msgspec.UNSET)]
        case (*_, int(), int()):  # a cell, whose neighbours must keep their columns
            return [Choice("Empty the cell", path, "")]
    return []


def _label(kind: type[Node], place: str) -> str:
    """What the drawer calls the setting at a place such as on[0].threshold."""
    key = re.findall(r"[a-z_]\w*", place)[-1]
    records = msgspec.json.schema_components([kind])[1].values()
    return next((str(each["properties"][key].get("title", key)) for each in records if key in each["properties"]), key)
