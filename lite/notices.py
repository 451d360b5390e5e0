"""Notices: information and warnings about a result, and the helpers that format messages."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace


class Change(Struct, frozen=True):
    """A value to put at `path` in a node's settings."""

    path: tuple[str | int, ...]
    value: Any


class Choice(Struct, frozen=True):
    """A one-click answer: put `value` at `path` in the settings of `node`, or by default of the node that offers it.

    A number in the path is a position in a list. The value `msgspec.UNSET` removes what is there. An answer that takes several
    settings has the others in `also`.
    """

    label: str
    path: tuple[str | int, ...]
    value: Any
    node: str | None = None
    also: tuple[Change, ...] = ()

    @property
    def changes(self) -> tuple[Change, ...]:
        return Change(self.path, self.value), *self.also

    def with_changes(self, changes: Iterable[Change]) -> "Choice":
        first, *others = changes
        return replace(self, path=first.path, value=first.value, also=tuple(others))


class Notice(Struct, frozen=True):
    """Something that the user should know about a result, such as an ambiguous date format. It does not stop a run."""

    text: str
    level: Literal["info", "warning"] = "info"
    choices: tuple[Choice, ...] = ()
    node: str | None = None


class SetAside(Notice, frozen=True, kw_only=True):
    """A notice of rows that went to another output. In a flow that reads that output, `if_read` is shown in its place."""

    output: str
    if_read: str


def format_count(count: int, noun: str) -> str:
    """Format a count with its noun, such as "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_names(names: Iterable[str], limit: int = 6) -> str:
    """Quote the first names and join them with commas, and say how many more there are."""
    quoted = [f'"{name}"' for name in names]
    return ", ".join(quoted[:limit]) + (f" and {len(quoted) - limit:,} more" if len(quoted) > limit else "")


def excerpt(text: str, length: int = 60) -> str:
    """A user's value, quoted and short enough for a message."""
    text = text[: length + 1].replace("\n", "↵").replace("\r", "")
    return f'"{text}"' if len(text) <= length else f'"{text[:length]}…"'
