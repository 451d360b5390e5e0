"""DuckDB's own catalog holds our working tables and none of the user's, so a query must not list it."""

import re
from collections.abc import Collection, Iterable

from lite.errors import SqlError
from lite.sql.query_tokens import key_at, tokens_of
from lite.sql.table_names import table_names
from lite.sql.text import strings

_LISTING = re.compile(
    r"duckdb_(tables|columns|views|constraints|indexes|dependencies|schemas|databases)|sqlite_(temp_)?(master|schema)"
    r"|pragma_(database_list|show|table_info|storage_info)"
    r"|pg_(tables|class|attribute|attrdef|views|constraint|index|indexes|depend|description|namespace|database)"
)
_SCHEMAS = {"information_schema", "pg_catalog"}


def shows_tables(query: str) -> bool:
    keys = [token.key for token in tokens_of(query) if token.key not in (";", "all")]
    return keys in (["show", "tables"], ["describe", "tables"], ["show"], ["describe"])


def listing_of(tables: Iterable[str]) -> str:
    """The query that answers SHOW TABLES."""
    return f"SELECT unnest(CAST({strings(tables)} AS VARCHAR[])) AS name"


def refuse_system_tables(query: str, inputs: Collection[str]) -> None:
    if _lists_tables(query, {name.lower() for name in inputs}):
        raise SqlError(
            "DuckDB's system tables do not know your tables. "
            "To list those, run SHOW TABLES by itself. For the columns of one, run DESCRIBE and its name."
        )


def _lists_tables(query: str, inputs: set[str]) -> bool:
    for table in table_names(query):
        *path, name = (part.lower() for part in table.parts)
        if _SCHEMAS.intersection(path) or (_LISTING.fullmatch(name) and name not in inputs):
            return True
    tokens = tokens_of(query)
    for index, token in enumerate(tokens):
        following, argument = key_at(tokens, index + 1), key_at(tokens, index + 2)
        if following == "(" and _LISTING.fullmatch(token.name or ""):
            return True
        starts_query = key_at(tokens, index - 1) in ("", "(") and token.key in ("show", "describe", "desc", "summarize")
        if starts_query and following in ("", ";", "all", "tables", "databases", "schemas"):
            return True
        if token.name in ("query", "query_table") and following == "(" and argument.startswith("'"):
            inner = argument[1:-1].replace("''", "'")
            if _lists_tables(inner if token.name == "query" else f"FROM {inner}", inputs):
                return True
    return False
