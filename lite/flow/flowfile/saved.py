"""A node as Flowfile saved it, and the node that it is converted to."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, NamedTuple, TypeAlias
from urllib.parse import unquote, urlsplit

from lite.dtypes import as_dtype
from lite.errors import LiteError, SettingsError
from lite.formats.files.file_tree import FileTree, has_wildcard
from lite.nodes.base import MAIN

_MAX_DEPTH = 8
_TYPE_NAMES = {"Integer": "Int64", "Double": "Float64", "Float": "Float64", "Utf8": "String", "Bool": "Boolean"}


class Converted(NamedTuple):
    """One of our nodes. A setting of None keeps its default. `outputs` has our outputs' names in Flowfile's order."""

    kind: str
    settings: dict[str, Any]
    outputs: tuple[str, ...] = (MAIN,)


@dataclass
class Saved:
    """A Flowfile node. `is_lite` is consulted only where its settings do not show which build saved it."""

    node: dict[str, Any]
    settings: dict[str, Any]
    is_lite: bool
    tree: FileTree
    flow_id: str
    # The paths that the flow's nodes have named so far. They all share this set.
    paths: set[tuple[str, ...]]
    warnings: list[str] = field(default_factory=list)
    # The types and settings of extra nodes that must follow the converted one to give Flowfile's result.
    after: list[tuple[str, dict[str, Any]]] = field(default_factory=list)

    def part(self, *keys: str) -> dict[str, Any]:
        """The value of the first of these keys that the settings have."""
        return next((self.settings[key] for key in keys if self.settings.get(key)), {})

    def file_named(self, path: str, is_folder: bool = False) -> str:
        """Find a path from the Flowfile user's disk among our files. A pattern keeps the folder that it starts from."""
        parts = re.split(r"[/\\]", unquote(urlsplit(path).path) if "://" in path else path.rstrip("/\\"))
        wild = next((index for index, part in enumerate(parts) if has_wildcard(part)), None) if is_folder else None
        if wild is None:
            return self._locate(parts)
        return "/".join(filter(None, [self._locate(parts[:wild]) if wild else "", *parts[wild:]]))

    def file_written(self, folder: str, name: str) -> str:
        """An output's path. It has no folder, unless the flow names another file of that name."""
        return "/".join(self._distinct_suffix([*filter(None, re.split(r"[/\\]", folder)), name])) if folder else name

    def _distinct_suffix(self, parts: list[str]) -> list[str]:
        """The shortest end of the path that tells it from the flow's other paths."""
        plain = _relative_suffix(parts) or parts[-1:]
        self.paths.add(tuple(plain))
        size = 1
        for other in self.paths:
            pairs = enumerate(zip(reversed(plain), reversed(other), strict=False), start=1)
            size = max(size, next((count for count, (ours, theirs) in pairs if ours != theirs), 1))
        return plain[-size:]

    def _locate(self, parts: list[str]) -> str:
        """The longest end of the path that exists, so that 2025/sales.csv is not taken for 2026/sales.csv."""
        needed = self._distinct_suffix(parts)
        for count in range(min(len(_relative_suffix(parts)), _MAX_DEPTH), len(needed) - 1, -1):
            if self.tree.files.entry(end := "/".join(parts[-count:])):
                return end
        name = "/".join(needed)
        if not name or "${" in name or has_wildcard(name):
            return name
        with suppress(LiteError):  # There may be too many files to search.
            nearby = (f"/{entry.path.removeprefix('./')}" for entry in self.tree.walk(".", depth=3))
            found = [path[1:] for path in nearby if path.casefold().endswith(f"/{name.casefold()}")]
            if len(found) == 1 and not _is_other_period(parts, found[0].split("/")):
                return found[0]
        return name


def _relative_suffix(parts: list[str]) -> list[str]:
    return [*takewhile(lambda part: part not in ("", ".", "..") and ":" not in part, reversed(parts))][::-1]


def _is_other_period(wanted: list[str], found: list[str]) -> bool:
    """Whether two of their folders differ only in digits, as 2025 and 2026 do."""
    pairs = zip(reversed(wanted), reversed(found), strict=False)
    return any(a != b and re.sub(r"\d+", "0", a) == re.sub(r"\d+", "0", b) for a, b in pairs)


Converter: TypeAlias = Callable[[Saved], Converted]


def convert_type(name: str | None) -> str | None:
    """Our name for a type that Flowfile or Polars names, or None if we have no such type."""
    if not name or name.lower() == "auto":
        return None
    name = re.sub(r"\w+=|'|,\s*(?:time_zone=)?None", "", _TYPE_NAMES.get(name, name)).replace("μs", "us")
    try:
        return str(as_dtype("Decimal(38, 2)" if name == "Decimal" else name))
    except SettingsError:
        return None
