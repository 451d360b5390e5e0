"""What the engine tells the user about a result, short of refusing it."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct


class Choice(Struct, frozen=True):
    """A one-click answer: put `value` at `path` in the settings of `node`, or else of the node that offers it.

    A number in the path is a position in a list. The value `msgspec.UNSET` removes what is there.
    """

    label: str
    path: tuple[str | int, ...]
    value: Any
    node: str | None = None


class Notice(Struct, frozen=True):
    text: str
    level: Literal["info", "warning"] = "info"
    choices: tuple[Choice, ...] = ()
    node: str | None = None


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[str], most: int = 6) -> str:
    quoted = [f'"{name}"' for name in names]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most:,} more" if len(quoted) > most else "")


def excerpt(text: str, length: int = 60) -> str:
    """A user's value, quoted and short enough for a message."""
    text = text[: length + 1].replace("\n", "↵").replace("\r", "")
    return f'"{text}"' if len(text) <= length else f'"{text[:length]}…"'
