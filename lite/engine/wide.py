"""Computes a very wide table a group of columns at a time.

DuckDB gives each part of an expression a vector of its own, outside its memory limit, however few rows there are. That
is about 1 KB for each character of SQL, so one query that converts some thousands of columns fills the browser's heap.
"""

from collections.abc import Callable, Sequence

from lite.engine.scan import new_table_name
from lite.runtime.contracts import Database

_MAX_SQL_CHARACTERS = 300_000


def column_groups(columns: Sequence[str], sql_of: Callable[[str], str]) -> list[list[str]]:
    groups: list[list[str]] = [[]]
    length = 0
    for column in columns:
        if length > _MAX_SQL_CHARACTERS:
            groups.append([])
            length = 0
        groups[-1].append(column)
        length += len(sql_of(column))
    return groups


def fill_by_groups(
    database: Database, table: str | None, groups: Sequence[list[str]], fill: Callable[[list[str], str | None], None]
) -> None:
    """`fill` creates a table of a group's columns, always with the same rows in the same order."""
    if table is None or len(groups) == 1:
        for group in groups:
            fill(group, table)
        return
    parts = [new_table_name() for _ in groups]
    try:
        for group, part in zip(groups, parts, strict=True):
            fill(group, part)
        database.execute(f"CREATE TABLE {table} AS FROM {' POSITIONAL JOIN '.join(parts)}")
    finally:
        for part in parts:
            database.execute(f"DROP TABLE IF EXISTS {part}")
