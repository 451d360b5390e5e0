"""A node as Flowfile saved it, and what it becomes."""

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

_DEEPEST = 8
_TYPE_NAMES = {"Integer": "Int64", "Double": "Float64", "Float": "Float64", "Utf8": "String", "Bool": "Boolean"}


class Converted(NamedTuple):
    """A setting of None is left at its default. `outputs` names ours in the order of Flowfile's."""

    kind: str
    settings: dict[str, Any]
    outputs: tuple[str, ...] = (MAIN,)


@dataclass
class Saved:
    """`is_lite` decides only where no key tells the two dialects apart."""

    node: dict[str, Any]
    settings: dict[str, Any]
    is_lite: bool
    tree: FileTree
    flow_id: str
    # The paths that the flow's nodes have named so far. They all share this set.
    paths: set[tuple[str, ...]]
    bind_notices: list[str] = field(default_factory=list)
    # The types and settings of the nodes that must follow ours, for it to give what Flowfile's did.
    after: list[tuple[str, dict[str, Any]]] = field(default_factory=list)

    def part(self, *keys: str) -> dict[str, Any]:
        """The first of these that it has."""
        return next((self.settings[key] for key in keys if self.settings.get(key)), {})

    def file_named(self, path: str, is_folder: bool = False) -> str:
        """Wherever among the user's files that is. A pattern keeps the folder that it starts from."""
        parts = re.split(r"[/\\]", unquote(urlsplit(path).path) if "://" in path else path.rstrip("/\\"))
        wild = next((at for at, part in enumerate(parts) if has_wildcard(part)), None) if is_folder else None
        if wild is None:
            return self._located(parts)
        return "/".join(filter(None, [self._located(parts[:wild]) if wild else "", *parts[wild:]]))

    def file_written(self, folder: str, name: str) -> str:
        """Without its folder, unless the flow names another file of that name."""
        return "/".join(self._distinct_end([*filter(None, re.split(r"[/\\]", folder)), name])) if folder else name

    def _distinct_end(self, parts: list[str]) -> list[str]:
        """The shortest end of the path that tells it from the flow's other paths."""
        plain = _plain_end(parts) or parts[-1:]
        self.paths.add(tuple(plain))
        size = 1
        for other in self.paths:
            pairs = enumerate(zip(reversed(plain), reversed(other), strict=False), start=1)
            size = max(size, next((count for count, (ours, theirs) in pairs if ours != theirs), 1))
        return plain[-size:]

    def _located(self, parts: list[str]) -> str:
        """The longest end of the path that exists, so that 2025/sales.csv is not taken for 2026/sales.csv."""
        needed = self._distinct_end(parts)
        for count in range(min(len(_plain_end(parts)), _DEEPEST), len(needed) - 1, -1):
            if self.tree.files.entry(end := "/".join(parts[-count:])):
                return end
        name = "/".join(needed)
        if not name or "${" in name or has_wildcard(name):
            return name
        with suppress(LiteError):  # there are too many files to search
            nearby = (f"/{entry.path.removeprefix('./')}" for entry in self.tree.walk(".", depth=3))
            found = [path[1:] for path in nearby if path.casefold().endswith(f"/{name.casefold()}")]
            if len(found) == 1 and not _is_other_period(parts, found[0].split("/")):
                return found[0]
        return name


def _plain_end(parts: list[str]) -> list[str]:
    return [*takewhile(lambda part: part not in ("", ".", "..") and ":" not in part, reversed(parts))][::-1]


def _is_other_period(wanted: list[str], found: list[str]) -> bool:
    """Whether two of their folders differ only in digits, as 2025 and 2026 do."""
    pairs = zip(reversed(wanted), reversed(found), strict=False)
    return any(a != b and re.sub(r"\d+", "0", a) == re.sub(r"\d+", "0", b) for a, b in pairs)


Converter: TypeAlias = Callable[[Saved], Converted]


def lenient_type(name: str | None) -> str | None:
    """Ours for a type as Flowfile or Polars spells it. None where there is none to cast to."""
    if not name or name.lower() == "auto":
        return None
    name = re.sub(r"\w+=|'|,\s*(?:time_zone=)?None", "", _TYPE_NAMES.get(name, name)).replace("μs", "us")
    try:
        return str(as_dtype("Decimal(38, 2)" if name == "Decimal" else name))
    except SettingsError:
        return None
