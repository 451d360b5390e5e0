"""Joins two like steps in a row into one, where that gives exactly the same rows for any input.

The rules work on stored settings, so text stays escaped as it is.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
from msgspec.structs import asdict, replace

from lite.flow.document import FlowDocument
from lite.flow.parameters import parameter_names
from lite.flow.settings import kind_of
from lite.nodes.base import MAIN, Node
from lite.nodes.clean import Clean
from lite.nodes.date_parts import DateParts
from lite.nodes.filter import Filter
from lite.nodes.replace_text import ReplaceText
from lite.nodes.replace_values import ReplaceValues
from lite.nodes.select import Select, Selected
from lite.nodes.sort import Sort

N = TypeVar("N", bound=Node)
_ListedColumns = TypeVar("_ListedColumns", Clean, ReplaceText)

# Clean's settings in the order in which it applies them. Trimming and letter case give the same in either order.
_CLEANING_ORDER = {"remove": 0, "collapse": 1, "trim": 2, "case": 2, "empty_as_null": 3, "fill": 4, "value": 4}
_NO_CLEANING = Clean(trim=False)


def _differences(first: Node, second: Node) -> set[str]:
    others = asdict(second)
    return {key for key, value in asdict(first).items() if value != others[key]}


def _appended(first: N, second: N, key: str) -> N | None:
    """For a step that works through a list in order."""
    if _differences(first, second) <= {key}:
        return replace(first, **{key: [*getattr(first, key), *getattr(second, key)]})
    return None


def _on_more_columns(first: _ListedColumns, second: _ListedColumns) -> _ListedColumns | None:
    is_apart = first.which == "list" and not {*first.columns} & {*second.columns}
    return _appended(first, second, "columns") if is_apart else None


def _filters(first: Filter, second: Filter) -> Filter | None:
    # A regex may refuse a text, so it must not see the rows that the first step removes.
    has_regex = any(each.operator.endswith("matches") for each in second.conditions)
    is_plain = first.mode == "conditions" and first.match == "all" and not has_regex
    return _appended(first, second, "conditions") if is_plain else None


def _sorts(first: Sort, second: Sort) -> Sort | None:
    """Rows that tie keep their order, so the earlier keys decide only among the ties of the later ones."""
    later = {key.column for key in second.by}
    return _appended(second, replace(first, by=[key for key in first.by if key.column not in later]), "by")


def _date_parts(first: DateParts, second: DateParts) -> DateParts | None:
    """New parts stand just after their column, so the later ones come first."""
    return _appended(second, first, "parts")


def _replacements(first: ReplaceText, second: ReplaceText) -> ReplaceText | None:
    return _appended(first, second, "replacements") or _on_more_columns(first, second)


def _cleanings(first: Clean, second: Clean) -> Clean | None:
    if any(each.drop_empty_rows or each.drop_empty_columns for each in (first, second)):
        return None
    if not _differences(first, second) <= _CLEANING_ORDER.keys():
        return _on_more_columns(first, second)
    earlier, later = (_differences(each, _NO_CLEANING) & _CLEANING_ORDER.keys() for each in (first, second))
    is_in_order = all(
        _CLEANING_ORDER[a] < _CLEANING_ORDER[b] or {a, b} == {"trim", "case"} for a in earlier for b in later
    )
    return replace(first, **{key: getattr(second, key) for key in later}) if is_in_order else None


def _selections(first: Select, second: Select) -> Select | None:
    if any(not _differences(each, Select()) <= {"columns", "keep_others"} for each in (first, second)):
        return None
    listed = {each.name for each in first.columns}
    if len(listed) < len(first.columns) or len({each.name for each in second.columns}) < len(second.columns):
        return None
    untouched = {each.rename or each.name: each for each in first.columns if each.keep}
    columns = []
    for later in second.columns:
        passes_through = first.keep_others and later.name not in listed
        earlier = untouched.pop(later.name, Selected(name=later.name) if passes_through else None)
        # A column has one type setting, and a value may change on its way through two types.
        if earlier is None or (earlier.type and later.type):
            return None
        name = later.rename or later.name
        rename = "" if name == earlier.name else name
        columns.append(replace(earlier, keep=later.keep, rename=rename, type=later.type or earlier.type))
    columns += [replace(each, keep=second.keep_others) for each in untouched.values()]
    columns += [each for each in first.columns if not each.keep]
    return Select(columns=columns, keep_others=first.keep_others and second.keep_others)


_RULES: dict[str, Callable[[Any, Any], Node | None]] = {
    "clean": _cleanings,
    "date_parts": _date_parts,
    "filter": _filters,
    "formula": lambda first, second: _appended(first, second, "formulas"),
    "replace_text": _replacements,
    "replace_values": ReplaceValues.followed_by,
    "select": _selections,
    "sort": _sorts,
}


def joined_settings(document: FlowDocument, node_id: str) -> dict[str, Any] | None:
    """The settings with which the step before this one does the work of both, or None. Both must be valid."""
    nodes = {node.id: node for node in document.nodes}
    second = nodes[node_id]
    if second.type not in _RULES or not (port := second.ports[0]) or port.output != MAIN:
        return None
    first = nodes[port.node]
    readers = [each for node in document.nodes for each in node.ports if each and each.node == first.id]
    # A name or a description would no longer be true, and a parameter could stand for any column.
    is_described = first.name or first.description
    is_apart = is_described or first.cache or first.inactive or parameter_names([first.settings, second.settings])
    if first.type != second.type or len(readers) > 1 or is_apart:
        return None
    pair = (msgspec.convert(each.settings, kind_of(each), strict=False) for each in (first, second))
    joined = _RULES[first.type](*pair)
    return None if joined is None else dict(msgspec.to_builtins(joined))
