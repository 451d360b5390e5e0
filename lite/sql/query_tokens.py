"""A user's query as tokens. DuckDB's parse tree needs an extension that the browser lacks."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lite.sql.user_query import TOKEN

_ANY = re.compile(rf"{TOKEN.pattern} | (?P<word>[^\W\d]\w*) | [\d.]*\d\w* | \S", TOKEN.flags)


class Token(NamedTuple):
    """`key` is its text in lower case, and `name` is that without quotes if it can be a name.

    A bracket has the `depth` of what surrounds it.
    """

    key: str
    name: str | None
    start: int
    end: int
    depth: int


def tokens_of(query: str) -> list[Token]:
    """Without the comments."""
    tokens, depth = [], 0
    for found in (each for each in _ANY.finditer(query) if not each["comment"]):
        key = found[0].lower()
        name = key[1:-1].replace('""', '"') if found["name"] else key if found["word"] else None
        depth -= key in (")", "]", "}")
        tokens.append(Token(key, name, found.start(), found.end(), depth))
        depth += key in ("(", "[", "{")
    return tokens


def key_at(tokens: Sequence[Token], at: int) -> str:
    return tokens[at].key if 0 <= at < len(tokens) else ""


def closing(tokens: Sequence[Token], opening: int) -> int:
    """Where the bracket at `opening` closes."""
    later = (at for at in range(opening + 1, len(tokens)) if tokens[at].depth <= tokens[opening].depth)
    return next(later, len(tokens) - 1)
