"""Finds the tables that a user's query names, and renames them.

DuckDB's parser decides what is a table. It cannot hand us its syntax tree, which needs the json extension that the
browser's build lacks, and its `get_table_names` gives no positions and fails on a join with USING. So we ask it about
one name at a time: its grammar accepts the keyword ONLY in front of a table's name, and in front of no other name.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from lite.errors import ParameterError
from lite.runtime.sql_parser import is_valid_prefix
from lite.sql.query_tokens import Token, closing, key_at, tokens_of
from lite.sql.text import identifier
from lite.sql.user_query import TOKEN, fill_text

_DESCRIBING = {"describe", "summarize"}
_TABLE_KEYWORDS = {"from", "join", "table", "pivot", "unpivot", "pivot_wider", "pivot_longer", *_DESCRIBING}


class TableName(NamedTuple):
    """A possibly qualified name, and its offsets in the query's text."""

    start: int
    end: int
    parts: tuple[str, ...]


class _Parsed(NamedTuple):
    """`text` is the query with placeholders of the same length for ${parameters} and for tables named by reserved words."""

    tables: tuple[TableName, ...]
    text: str


class _Cte(NamedTuple):
    """A common table expression: its name in lower case, and the offsets at which the name refers to it."""

    name: str
    scope: range


def cte_names(query: str) -> set[str]:
    """The names that WITH defines anywhere in the query, in lower case."""
    return {cte.name for cte in _ctes(query)}


def table_names(query: str) -> tuple[TableName, ...]:
    """The query's table references, except those that have the name of one of its CTEs."""
    ctes = cte_names(query)
    return tuple(table for table in _parse(query).tables if ".".join(table.parts).lower() not in ctes)


def catalog_names(query: str) -> list[TableName]:
    """Like `table_names`, but a CTE's name counts as a table where that CTE is out of scope."""
    return [
        table
        for table in _parse(query).tables
        if not any(cte.name == ".".join(table.parts).lower() and table.start in cte.scope for cte in _ctes(query))
    ]


def is_input(name: str) -> bool:
    return bool(re.fullmatch(r"(?i)input_\d+", name))


def lacks_alias(query: str, table: TableName) -> bool:
    """Whether the table has no alias and could be given one."""
    text = _parse(query).text
    following = next((token.end for token in _tokens(query) if token.start >= table.end), table.end)
    return is_valid_prefix(
        f"{text[_parse_start(text, table.start) : table.end]} AS alias {text[table.end : following]}"
    )


def rename_tables(
    query: str,
    new_names: Callable[[tuple[str, ...]], Sequence[tuple[str, ...]]],
    keywords: set[str],
    parameters: Mapping[str, Any],
) -> str:
    """The query with its tables renamed.

    `new_names` returns the possible new names of a table, shortest first, or nothing if the table keeps its name.
    """
    tables, ctes = catalog_names(query), cte_names(query)
    other_names = {
        token.name for token in _tokens(query) if not any(table.start <= token.start < table.end for table in tables)
    }
    renamed = query
    for table in reversed(tables):
        try:
            old_parts = tuple(".".join(fill_text(part, parameters) for part in table.parts).split("."))
        except ParameterError:
            continue
        if not (choices := new_names(old_parts)):
            continue
        parts = next((each for each in choices if not _is_taken(".".join(each).lower(), ctes)), choices[-1])
        text = ".".join(_quote_if_needed(part, keywords) for part in parts)
        old, new = old_parts[-1], parts[-1]
        # Columns may be qualified by the old name, and the new one may mean something else in the query.
        if old.lower() != new.lower() and {old.lower(), new.lower()} & other_names and lacks_alias(query, table):
            text += f" as {_quote_if_needed(old, keywords)}"
        renamed = renamed[: table.start] + text + renamed[table.end :]
    return renamed


def _is_taken(name: str, ctes: set[str]) -> bool:
    return name in ctes or is_input(name)


def _quote_if_needed(name: str, keywords: set[str]) -> str:
    is_plain = re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) and name.lower() not in keywords
    return name if is_plain else identifier(name.replace("${", "$${"))


@lru_cache(maxsize=8)
def _tokens(query: str) -> Sequence[Token]:
    return tokens_of(query)


@lru_cache(maxsize=256)
def _parse(query: str) -> _Parsed:
    text = TOKEN.sub(lambda token: " 1".ljust(len(token[0])) if token["reference"] else token[0], query)
    tables = []
    for keyword, name in _candidates(query):
        before, word = text[_parse_start(text, name.start) : name.start], text[name.start : name.end]
        # DESCRIBE and SUMMARIZE do not take ONLY, but they take the query "TABLE ONLY name".
        probe = f"{before} TABLE ONLY" if keyword in _DESCRIBING else f"{before} ONLY"
        if is_valid_prefix(f"{probe} {word}"):
            tables.append(name)
        elif is_valid_prefix(f"{probe} t") and not is_valid_prefix(f"{before} {word}"):
            # A reserved word where only a table makes sense, as in FROM default.orders. We quote it before it runs.
            tables.append(name)
            text = text[: name.start] + "t".ljust(len(word)) + text[name.end :]
    return _Parsed(tuple(tables), text)


_is_valid = lru_cache(maxsize=8)(is_valid_prefix)


def _parse_start(text: str, offset: int) -> int:
    """Where to start parsing in order to reach `offset`.

    A saved query may have a syntax error, and must still follow a rename. Then we start at the nearest FROM before it.
    """
    if _is_valid(text) or is_valid_prefix(text[:offset]):
        return 0
    starts = (token.start for token in reversed(_tokens(text)) if token.key == "from" and token.start < offset)
    return next((start for start in starts if is_valid_prefix(text[start:offset])), 0)


def _candidates(query: str) -> Iterator[tuple[str, TableName]]:
    """The names that are worth asking the parser about, each with the token before it.

    Each question parses the query up to that name, so the many names of a select list are skipped.
    """
    tokens, in_select_list = _tokens(query), {0: False}
    for index, token in enumerate(tokens):
        previous = key_at(tokens, index - 1)
        if token.key in ("(", "[", "{"):
            in_select_list[token.depth + 1] = in_select_list.get(token.depth, False)
        elif token.key == "select" or token.key in _TABLE_KEYWORDS:
            in_select_list[token.depth] = token.key == "select"
        if token.name and previous in (*_TABLE_KEYWORDS, ",", "(", ":") and not in_select_list.get(token.depth):
            last = index
            while key_at(tokens, last + 1) == "." and last + 2 < len(tokens) and tokens[last + 2].name:
                last += 2
            # Before "(" it is a function, and before ":" an alias.
            if key_at(tokens, last + 1) not in ("(", ":"):
                parts = ".".join(_unquote(query[each.start : each.end]) for each in tokens[index : last + 1 : 2])
                yield previous, TableName(token.start, tokens[last].end, tuple(parts.split(".")))


def _unquote(name: str) -> str:
    return name[1:-1].replace('""', '"') if name.startswith('"') else name


@lru_cache(maxsize=256)
def _ctes(query: str) -> tuple[_Cte, ...]:
    tokens = _tokens(query)
    clauses = (_ctes_of_clause(tokens, index) for index, token in enumerate(tokens) if token.key == "with")
    return tuple(cte for clause in clauses for cte in clause)


def _ctes_of_clause(tokens: Sequence[Token], keyword: int) -> Iterator[_Cte]:
    """Each CTE is `name [(columns)] [USING KEY (columns)] AS [[NOT] MATERIALIZED] (body)`."""
    depth, is_recursive = tokens[keyword].depth, key_at(tokens, keyword + 1) == "recursive"
    scope_end = next((token.start for token in tokens[keyword:] if token.depth < depth), tokens[-1].end)
    index = keyword + 1 + is_recursive
    while index < len(tokens) and (name := tokens[index].name):
        index += 1
        while key_at(tokens, index) in ("(", "using", "key"):
            index = closing(tokens, index) + 1 if tokens[index].key == "(" else index + 1
        while key_at(tokens, index) in ("as", "not", "materialized"):
            index += 1
        if key_at(tokens, index) != "(":
            return  # WITH has other uses, such as WITH TIME ZONE
        body = tokens[index : closing(tokens, index) + 1]
        # Only a recursive CTE, which is always a union, sees its own name.
        sees_itself = is_recursive and any(token.key == "union" for token in body)
        yield _Cte(name, range(body[0].end if sees_itself else body[-1].end, scope_end))
        if key_at(tokens, index + len(body)) != ",":
            return
        index += len(body) + 1
