"""DuckDB's optimized plan for a statement, as typed data.

It comes from `EXPLAIN (FORMAT JSON)`. `json_serialize_plan` would give expressions as trees too, but it belongs to the
json extension, which DuckDB-Wasm does not include. So operators and columns are structured, and a filter is SQL text.
"""

import json
from typing import Any, NamedTuple

from lite.engine.arrow import rows_of
from lite.runtime.contracts import Database

# The operators that take all of their input, unlike a limit or a join.
_READ_ALL = {"READ_CSV", "PROJECTION", "FILTER", "STREAMING_WINDOW", "WINDOW", "ORDER_BY"}
_READ_ALL |= {"HASH_GROUP_BY", "PERFECT_HASH_GROUP_BY", "UNGROUPED_AGGREGATE"}


class TableScan(NamedTuple):
    """An operator that reads a table, or a table function if `table` is None."""

    table: str | None
    columns: list[str]
    filters: list[str]


def _explain(database: Database, sql: str) -> list[dict[str, Any]]:
    ((_, text),) = rows_of(database.batches(f"EXPLAIN (FORMAT JSON) {sql}"))
    try:
        return list(json.loads(text))
    except RecursionError:  # A very long flow may nest deeper than Python's parser allows.
        return []


def table_scans(database: Database, sql: str) -> list[TableScan] | None:
    """Returns the scans in the statement's plan, or None if they may not be all that the statement depends on."""
    if not (operators := _explain(database, sql)):
        return None
    scans = []
    while operators:
        operator = operators.pop()
        operators += operator["children"]
        details = operator["extra_info"]
        if operator["name"] == "EMPTY_RESULT":
            # The optimizer has removed a branch, together with its scans.
            return None
        if "Table" in details or "Function" in details:
            scans.append(
                TableScan(details.get("Table"), _list_of(details, "Projections"), _list_of(details, "Filters"))
            )
    return scans


def reads_every_row(database: Database, sql: str, subquery: str, column: str) -> bool:
    """Whether a statement that runs to its end computes `column` for each row that its `subquery` would give alone."""
    filters = _filters_before(database, sql, column)
    return filters is not None and filters == _filters_before(database, subquery, column)


def _filters_before(database: Database, sql: str, column: str) -> list[str] | None:
    """The filters that run before `column` is computed. None if it never is, or if the plan may stop early."""
    operators, filters = _explain(database, sql), None
    while len(operators) == 1 and (operator := operators[0])["name"].strip() in _READ_ALL:
        details, operators = operator["extra_info"], operator["children"]
        if column in _list_of(details, "Projections"):
            filters = list[str]()
        elif filters is not None and operator["name"] == "FILTER":
            filters += _list_of(details, "Expression")
        if not operators:
            return filters
    return None


def _list_of(details: dict[str, Any], key: str) -> list[str]:
    """DuckDB writes a list of one item as that item."""
    value = details.get(key) or []
    return [value] if isinstance(value, str) else value
