"""Splits a user's query into tokens. DuckDB's own tokenizer gives neither their ends nor ${parameters}."""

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
    """The query's tokens, without its comments."""
    tokens, depth = [], 0
    for match in (each for each in _ANY.finditer(query) if not each["comment"]):
        key = match[0].lower()
        name = key[1:-1].replace('""', '"') if match["name"] else key if match["word"] else None
        depth -= key in (")", "]", "}")
        tokens.append(Token(key, name, match.start(), match.end(), depth))
        depth += key in ("(", "[", "{")
    return tokens


def key_at(tokens: Sequence[Token], index: int) -> str:
    return tokens[index].key if 0 <= index < len(tokens) else ""


def closing(tokens: Sequence[Token], opening: int) -> int:
    """The index of the token that closes the bracket at index `opening`."""
    later = (index for index in range(opening + 1, len(tokens)) if tokens[index].depth <= tokens[opening].depth)
    return next(later, len(tokens) - 1)
