"""The tables that a user's query names."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lite.sql.user_query import TOKEN

_NAME = r'(?:"(?:[^"]|"")+"|[^\W\d]\w*)'
_WORD = re.compile(rf"{_NAME}(?:\s*\.\s*{_NAME})*|\S")
_BEFORE_TABLE = {"from", "join", "describe", "summarize", "pivot", "unpivot", "table"}
_AFTER_FROM = {
    "select",
    "where",
    "group",
    "having",
    "order",
    "limit",
    "window",
    "qualify",
    "union",
    "except",
    "intersect",
    "values",
}
# In these, FROM is part of the call.
_CALLS = {"extract", "substring", "trim", "overlay"}


class TableName(NamedTuple):
    start: int
    end: int
    parts: tuple[str, ...]


def _parts(word: str) -> tuple[str, ...]:
    names = (name[1:-1].replace('""', '"') if name[0] == '"' else name for name in re.findall(_NAME, word))
    return tuple(part for name in names for part in name.split("."))


def _without_texts(query: str) -> str:
    return TOKEN.sub(lambda token: token[0] if token["name"] else " " * len(token[0]), query)


def own_names(query: str) -> set[str]:
    """In lower case, the names that WITH or WINDOW defines anywhere in the query."""
    defined = rf"(?i)({_NAME})\s*(?:\([^()]*\)\s*)?\bas\s+(?:not\s+)?(?:materialized\s*)?\("
    return {".".join(_parts(name.lower())) for name in re.findall(defined, _without_texts(query))}


@lru_cache(maxsize=256)
def table_names(query: str) -> tuple[TableName, ...]:
    """What stands where a table could, but for functions and the query's own names."""
    return tuple(_find_tables(query))


def _find_tables(query: str) -> Iterator[TableName]:
    bare, own = _without_texts(query), {tuple(name.split(".")) for name in own_names(query)}
    # For each open bracket: whether we are in its FROM clause, or None if it is such a call.
    in_from: list[bool | None] = [False]
    previous, expects = "", False
    for found in _WORD.finditer(bare):
        word, is_name = found[0].lower(), bool(re.match(_NAME, found[0]))
        if word == "(":
            in_from.append(None if previous in _CALLS else expects)
        elif word == ")" and len(in_from) > 1:
            in_from.pop()
        elif word in _AFTER_FROM or word == "with":
            in_from[-1] = False
        elif word in _BEFORE_TABLE and in_from[-1] is not None and previous != "distinct":
            in_from[-1] = True
        elif expects and is_name and not bare[found.end() :].lstrip().startswith("(") and _parts(word) not in own:
            yield TableName(found.start(), found.end(), _parts(found[0]))
        expects = bool(in_from[-1]) and (word in ("(", ",") or (word in _BEFORE_TABLE and previous != "distinct"))
        previous = word
