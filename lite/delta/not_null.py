"""NOT NULL, at any depth. One null where the schema allows none makes a table unreadable to others."""

import json
from collections.abc import Iterator
from typing import Any

from lite.delta.log import DeltaLog
from lite.engine.arrow import rows_of
from lite.engine.scratch import Scratch
from lite.errors import DataError
from lite.plan.relations import Plan
from lite.sql.text import string


def checked_for_nulls(log: DeltaLog, plan: Plan, schema_string: str) -> Plan:
    """The same rows, held if they had to be checked, so that those checked are those written."""
    fields = json.loads(schema_string)["fields"]
    if not any(any(_in_field(field, "", "")) for field in fields):
        return plan
    rows = Scratch.of_plan(log.engine, plan)
    breaches = [each for field in fields for each in _in_field(field, rows.sql_names[field["name"]], field["name"])]
    tests = ", ".join(f"bool_or({test})" for _, test in breaches)
    with log.engine.working():
        (found,) = rows_of(log.engine.database.batches(f"SELECT {tests} FROM {rows.table}"))
    for (path, _), is_breached in zip(breaches, found, strict=True):
        if is_breached:
            raise DataError(f'Column "{path}" of table "{log.name}" may not be null.')
    return rows.plan


def _in_field(field: dict[str, Any], sql: str, path: str) -> Iterator[tuple[str, str]]:
    return _breaches(field["type"], field.get("nullable", True), sql, path)


def _breaches(described: Any, nullable: bool, sql: str, path: str) -> Iterator[tuple[str, str]]:
    """Each place that may not be null, with SQL that is true of a row in which it is."""
    if not nullable:
        yield path, f"{sql} IS NULL"
    match described:
        case {"type": "struct"}:
            for field in described["fields"]:
                child = f"struct_extract({sql}, {string(field['name'])})"
                for place, test in _in_field(field, child, f"{path}.{field['name']}"):
                    yield place, f"({sql} IS NOT NULL AND {test})"
        case {"type": "array"}:
            yield from _in_items(described["elementType"], described.get("containsNull", True), sql, f"{path}.element")
        case {"type": "map"}:
            allows_null = described.get("valueContainsNull", True)
            yield from _in_items(described["keyType"], True, f"map_keys({sql})", f"{path}.key")
            yield from _in_items(described["valueType"], allows_null, f"map_values({sql})", f"{path}.value")


def _in_items(described: Any, nullable: bool, items: str, path: str) -> Iterator[tuple[str, str]]:
    for place, test in _breaches(described, nullable, "item", path):
        yield place, f"list_contains([{test} FOR item IN {items}], TRUE)"
