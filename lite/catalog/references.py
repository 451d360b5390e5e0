"""Resolves the table names in queries and flows, and updates them when a table is renamed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import Any, Literal

from msgspec.structs import replace

from lite.catalog.index import DEFAULT_NAMESPACE, Entry, TablePath, Virtual
from lite.errors import ParameterError
from lite.sql.table_names import is_input, rename_tables
from lite.sql.user_query import REFERENCE, fill_text

Use = Literal["read", "write", "sql"]
# For each type of step that names a table of the catalog, the setting that does.
NAMING_SETTINGS: dict[str, tuple[str, Use]] = {
    "read_catalog": ("table", "read"),
    "write_catalog": ("table", "write"),
    "manage_table": ("table", "read"),
    "sql": ("query", "sql"),
}


def matching(paths: Sequence[TablePath], parts: tuple[str, ...], use: Use) -> list[TablePath]:
    """The tables that a name could mean. SQL ignores letter case, unless the exact name is there."""
    if use == "write" and len(parts) == 1:
        parts = (*DEFAULT_NAMESPACE, *parts)
    exact = [path for path in paths if path[-len(parts) :] == parts]
    if exact or use != "sql":
        return exact
    folded = [part.lower() for part in parts]
    return [path for path in paths if [part.lower() for part in path[-len(parts) :]] == folded]


@dataclass(frozen=True)
class Rename:
    """The rename of one table, after which every name must still refer to the same table.

    `paths` lists all tables before the rename.
    """

    old: TablePath
    new: TablePath
    paths: Sequence[TablePath]
    keywords: set[str]

    def _replacements(self, parts: tuple[str, ...], use: Use) -> list[tuple[str, ...]]:
        """The replacements for a name, shortest first, or none if it is still right.

        Another table's name must change too if the rename makes it ambiguous.
        """
        matches = matching(self.paths, parts, use)
        if len(matches) != 1 or (use == "sql" and is_input(".".join(parts))):
            return []
        target = self.new if matches == [self.old] else matches[0]
        after = [self.new if path == self.old else path for path in self.paths]
        if matching(after, parts, use) == [target]:
            return []
        is_short = len(parts) == 1 and matching(after, target[2:], use) == [target]
        return [target[2:], target] if is_short else [target]

    def in_query(self, query: str, fixed: dict[str, Any] | None = None) -> str:
        return rename_tables(query, lambda parts: self._replacements(parts, "sql"), self.keywords, fixed or {})

    def in_flow(self, flow: dict[str, Any], fixed: dict[str, Any] | None = None) -> dict[str, Any]:
        """A name that contains a parameter is left alone, unless the parameters have permanently `fixed` values."""
        changed = flow | {"nodes": [self._in_node(node, fixed or {}) for node in flow["nodes"]]}
        if subflows := flow.get("subflows"):
            changed["subflows"] = {path: self.in_flow(each) for path, each in subflows.items()}
        return changed

    def in_virtual(self, virtual: Virtual) -> Virtual:
        if virtual.flow is None:
            return replace(virtual, query=self.in_query(virtual.query))
        return replace(virtual, flow=self.in_flow(virtual.flow, virtual.parameters))

    def _in_node(self, node: dict[str, Any], parameters: dict[str, Any]) -> dict[str, Any]:
        settings = node.get("settings") or {}
        key, use = NAMING_SETTINGS.get(node["type"], ("", "read"))
        # A rename or an import refers to the name itself, whichever table has it.
        if not isinstance(text := settings.get(key), str) or settings.get("action") in ("rename", "import"):
            return node
        changed = self.in_query(text, parameters) if use == "sql" else self._in_name(text, use, parameters)
        return node | {"settings": settings | {key: changed}}

    def _in_name(self, text: str, use: Use, parameters: dict[str, Any]) -> str:
        with suppress(ParameterError):
            if names := self._replacements(tuple(part.strip() for part in fill_text(text, parameters).split(".")), use):
                return escape_parameters(".".join(names[0]))
        return text


def escape_parameters(name: str) -> str:
    """Escape a name for a setting, so that no part of it is read as a ${parameter}."""
    return REFERENCE.sub(lambda found: f"${found[0]}", name)


class VirtualRenames:
    """Updates the definitions of virtual tables for the renames of one run.

    If the run gives the old name to another table, it is swapping the two, so the definitions keep the old name.
    """

    def __init__(self) -> None:
        # By the id of each virtual table's entry: the entry, its definition before, and the renames since.
        self._changed: dict[int, tuple[Entry, Virtual, list[Rename]]] = {}

    def apply(self, rename: Rename, tables: Sequence[Entry]) -> None:
        for entry in tables:
            if entry.virtual:
                self._changed.setdefault(id(entry), (entry, entry.virtual, []))[2].append(rename)
                entry.virtual = rename.in_virtual(entry.virtual)

    def undo_renames_from(self, path: TablePath) -> None:
        """Undo the updates for renames away from `path`, because that name is in use again."""
        for entry, virtual, renames in self._changed.values():
            if any(rename.old == path for rename in renames):
                renames[:] = [rename for rename in renames if rename.old != path]
                entry.virtual = reduce(lambda before, rename: rename.in_virtual(before), renames, virtual)

    def forget(self, entry: Entry) -> None:
        """Stop tracking a virtual table that has been given a new definition."""
        self._changed.pop(id(entry), None)
