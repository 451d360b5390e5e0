"""Finds and renames the columns that a node's stored settings name, going by the types of those settings."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

from msgspec import inspect as types

from lite.formula.columns import rename_columns
from lite.nodes.base import Node
from lite.settings import ColumnRole
from lite.sql.user_query import REFERENCE


class ColumnReference(NamedTuple):
    """`input` is the position of the node's input that has the column."""

    name: str
    input: int
    role: ColumnRole


def column_references(kind: type[Node], settings: Mapping[str, Any]) -> list[ColumnReference]:
    found = []

    def record(reference: ColumnReference) -> str:
        found.append(reference)
        return reference.name

    rename_in_settings(kind, settings, record)
    return found


def rename_in_settings(
    kind: type[Node], settings: Mapping[str, Any], new_name: Callable[[ColumnReference], str]
) -> dict[str, Any]:
    """Return a copy of the settings in which each column has the name that `new_name` gives it."""

    def rename(value: Any, declared: types.Type, extra: Mapping[str, Any]) -> Any:
        # A list passes its `input` and `verbatim` on to the settings inside it.
        match declared, value:
            case types.Metadata(), _:
                return rename(value, declared.type, {**extra, **(declared.extra or {})})
            case types.ListType(item_type=item), list():
                return [rename(each, item, extra) for each in value]
            case types.DictType(key_type=key), dict():
                # Parameters are never filled into keys.
                return {rename(name, key, {**extra, "verbatim": True}): each for name, each in value.items()}
            case types.StructType(), dict():
                fields = {field.name: field.type for field in declared.fields}
                return {key: rename(each, fields[key], extra) if key in fields else each for key, each in value.items()}
            case _, str() if value and "column_role" in extra:
                return _rename_in_text(value, extra, new_name)
        return value  # It names no column, or it is malformed, which binding the node reports.

    return dict(rename(dict(settings), _type_of(kind), {}))


@cache
def _type_of(kind: type[Node]) -> types.Type:
    return types.type_info(kind)


def _rename_in_text(text: str, extra: Mapping[str, Any], new_name: Callable[[ColumnReference], str]) -> str:
    role = extra["column_role"]
    # A formula fills in its own parameters, and those of its result's name, even in a verbatim list.
    has_parameters = role != "name" or not extra.get("verbatim")

    def rename(stored: str) -> str:
        if has_parameters and any(not escaped for escaped, _ in REFERENCE.findall(stored)):
            return stored  # A parameter decides which column this is.
        old = REFERENCE.sub(r"${\2}", stored) if has_parameters else stored
        new = new_name(ColumnReference(old, extra.get("input", 0), role))
        return stored if new == old else REFERENCE.sub(r"$\g<0>", new) if has_parameters else new

    return rename_columns(text, rename) if role == "formula" else rename(text)
