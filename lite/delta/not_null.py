"""Enforces NOT NULL at any depth. A single null in a non-nullable field makes a table unreadable to other readers."""

import json
from collections.abc import Iterator
from typing import Any

from lite.delta.log import DeltaLog
from lite.engine.arrow import rows_of
from lite.engine.temp_table import TempTable
from lite.errors import DataError
from lite.plan.relations import Plan
from lite.sql.text import string


def enforce_not_null(log: DeltaLog, plan: Plan, schema_string: str) -> Plan:
    """Raise an error for a null in a non-nullable field. Otherwise return a plan of the same rows.

    Rows that need checking are materialized first, so that the rows written are exactly the rows checked.
    """
    fields = json.loads(schema_string)["fields"]
    if not any(any(_field_checks(field, "", "")) for field in fields):
        return plan
    rows = TempTable.of_plan(log.engine, plan)
    checks = [each for field in fields for each in _field_checks(field, rows.sql_names[field["name"]], field["name"])]
    tests = ", ".join(f"bool_or({test})" for _, test in checks)
    with log.engine.working():
        (found,) = rows_of(log.engine.database.batches(f"SELECT {tests} FROM {rows.table}"))
    for (path, _), is_violated in zip(checks, found, strict=True):
        if is_violated:
            raise DataError(f'Column "{path}" of table "{log.name}" may not be null.')
    return rows.plan


def _field_checks(field: dict[str, Any], sql: str, path: str) -> Iterator[tuple[str, str]]:
    return _null_checks(field["type"], field.get("nullable", True), sql, path)


def _null_checks(delta_type: Any, nullable: bool, sql: str, path: str) -> Iterator[tuple[str, str]]:
    """The path of each non-nullable field, with a SQL condition that is true for a row in which it is null."""
    if not nullable:
        yield path, f"{sql} IS NULL"
    match delta_type:
        case {"type": "struct"}:
            for field in delta_type["fields"]:
                child = f"struct_extract({sql}, {string(field['name'])})"
                for field_path, test in _field_checks(field, child, f"{path}.{field['name']}"):
                    yield field_path, f"({sql} IS NOT NULL AND {test})"
        case {"type": "array"}:
            yield from _item_checks(
                delta_type["elementType"], delta_type.get("containsNull", True), sql, f"{path}.element"
            )
        case {"type": "map"}:
            allows_null = delta_type.get("valueContainsNull", True)
            yield from _item_checks(delta_type["keyType"], True, f"map_keys({sql})", f"{path}.key")
            yield from _item_checks(delta_type["valueType"], allows_null, f"map_values({sql})", f"{path}.value")


def _item_checks(delta_type: Any, nullable: bool, items: str, path: str) -> Iterator[tuple[str, str]]:
    for field_path, test in _null_checks(delta_type, nullable, "item", path):
        yield field_path, f"list_contains([{test} FOR item IN {items}], TRUE)"
