"""The tables that a user's query names, and the query with other names for them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from lite.errors import ParameterError
from lite.sql.text import identifier
from lite.sql.user_query import TOKEN, fill_text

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
_DEFINITION = re.compile(rf"(?i)({_NAME})\s*(?:\([^()]*\)\s*)?\bas\s+(?:not\s+)?(?:materialized\s*)?\(")
# What may follow a table's name and is not its alias.
_AFTER_TABLE = {
    *_AFTER_FROM, "on", "using", "join", "inner", "left", "right", "full", "cross", "natural", "semi", "anti", "asof",
    "positional", "pivot", "unpivot", "tablesample", "offset", "fetch",
}  # fmt: skip


class TableName(NamedTuple):
    start: int
    end: int
    parts: tuple[str, ...]


def _parts(word: str) -> tuple[str, ...]:
    names = (name[1:-1].replace('""', '"') if name[0] == '"' else name for name in re.findall(_NAME, word))
    return tuple(part for name in names for part in name.split("."))


@lru_cache(maxsize=8)
def _without_texts(query: str) -> str:
    return TOKEN.sub(lambda token: token[0] if token["name"] else " " * len(token[0]), query)


def own_names(query: str) -> set[str]:
    """In lower case, the names that WITH or WINDOW defines anywhere in the query."""
    return {".".join(_parts(name.lower())) for name in _DEFINITION.findall(_without_texts(query))}


@lru_cache(maxsize=256)
def table_names(query: str) -> tuple[TableName, ...]:
    """What stands where a table could, but for functions and the query's own names."""
    own = own_names(query)
    return tuple(found for found in _find_tables(query) if ".".join(found.parts).lower() not in own)


def _closing(bare: str, start: int) -> int:
    """Where the bracket that is open at `start` ends."""
    depth = 0
    for found in _WORD.finditer(bare, start):
        depth += {"(": 1, ")": -1}.get(found[0], 0)
        if depth < 0:
            return found.end()
    return len(bare)


def catalog_names(query: str) -> list[TableName]:
    """As `table_names`, and also the query's own names where they are out of scope and so mean a table."""
    bare, scopes = _without_texts(query), []
    for found in _DEFINITION.finditer(bare):
        end = _closing(bare, found.end())
        # Only a recursive query, which is a union, sees its own name.
        is_recursive = re.search(r"(?is)\brecursive\b", bare[: found.start()]) and re.search(
            r"(?i)\bunion\b", bare[found.end() : end]
        )
        scopes.append((_parts(found[1].lower()), range(found.end() if is_recursive else end, _closing(bare, end))))
    return [
        found
        for found in _find_tables(query)
        if not any(name == _parts(bare[found.start : found.end].lower()) and found.start in at for name, at in scopes)
    ]


def with_table_names(
    query: str,
    new_names: Callable[[tuple[str, ...]], Sequence[tuple[str, ...]]],
    keywords: set[str],
    parameters: Mapping[str, Any],
) -> str:
    """`new_names` gives the ways to name a table, shortest first, or none if its name is to stay."""
    bare, names, own = _without_texts(query), catalog_names(query), own_names(query)
    places = {found.start for found in names}
    words = {part for word in _WORD.finditer(bare) if word.start() not in places for part in _parts(word[0].lower())}
    changed = query
    for found in reversed(names):
        try:
            given = tuple(".".join(fill_text(part, parameters) for part in found.parts).split("."))
        except ParameterError:
            continue
        if not (choices := new_names(given)):
            continue
        parts = next((each for each in choices if not _is_taken(".".join(each).lower(), own)), choices[-1])
        text = ".".join(_spelled(part, keywords) for part in parts)
        old, new = given[-1], parts[-1]
        # Columns may be qualified by the old name, and the new one may mean something else in the query.
        if old.lower() != new.lower() and {old.lower(), new.lower()} & words and lacks_alias(query, found):
            text += f" as {_spelled(old, keywords)}"
        changed = changed[: found.start] + text + changed[found.end :]
    return changed


def is_input(name: str) -> bool:
    return bool(re.fullmatch(r"(?i)input_\d+", name))


def _is_taken(name: str, own: set[str]) -> bool:
    return name in own or is_input(name)


def _spelled(name: str, keywords: set[str]) -> str:
    is_plain = re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) and name.lower() not in keywords
    return name if is_plain else identifier(name.replace("${", "$${"))


def lacks_alias(query: str, table: TableName) -> bool:
    """And stands where it could have one."""
    bare = _without_texts(query)
    following = _WORD.search(bare, table.end)
    has_one = following and re.match(_NAME, following[0]) and following[0].lower() not in _AFTER_TABLE
    return not has_one and not re.search(r"(?i)\b(describe|summarize|table)\s*$", bare[: table.start])


def _find_tables(query: str) -> Iterator[TableName]:
    bare = _without_texts(query)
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
        elif expects and is_name and not bare[found.end() :].lstrip().startswith("("):
            yield TableName(found.start(), found.end(), _parts(found[0]))
        expects = bool(in_from[-1]) and (word in ("(", ",") or (word in _BEFORE_TABLE and previous != "distinct"))
        previous = word
