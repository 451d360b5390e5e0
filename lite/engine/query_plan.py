"""DuckDB's optimized plan for a statement, as typed data.

It comes from `EXPLAIN (FORMAT JSON)`. `json_serialize_plan` would give expressions as trees too, but it belongs to the
json extension, which DuckDB-Wasm does not include. So operators and columns are structured, and a filter is SQL text.
"""

import json
from typing import Any, NamedTuple

from lite.engine.arrow import rows_of
from lite.runtime.contracts import Database


class TableScan(NamedTuple):
    """An operator that reads a table, or a table function if `table` is None."""

    table: str | None
    columns: list[str]
    filters: list[str]


def table_scans(database: Database, sql: str) -> list[TableScan] | None:
    """Returns the scans in the statement's plan, or None if they may not be all that the statement depends on."""
    ((_, text),) = rows_of(database.batches(f"EXPLAIN (FORMAT JSON) {sql}"))
    try:
        operators = json.loads(text)
    except RecursionError:  # A very long flow may nest deeper than Python's parser allows.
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


def _list_of(details: dict[str, Any], key: str) -> list[str]:
    """DuckDB writes a list of one item as that item."""
    value = details.get(key) or []
    return [value] if isinstance(value, str) else value
