"""What a statement's filters demand of a source's rows, so that the source can skip what cannot match.

DuckDB's optimizer is asked which filters it pushes down to a stand-in table, so they come through SQL, joins and
virtual tables alike, and only where that is sound.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from lite import dtypes
from lite.dtypes import DataType, Datetime, Decimal
from lite.engine.cache import Rows
from lite.engine.projection_pushdown import optimized
from lite.engine.source import Bound, Source, new_table_name
from lite.runtime.contracts import Database
from lite.sql.compiler import ORDINAL
from lite.sql.steps import NUMBERING
from lite.sql.types import null_of, sql_type

_LITERAL = r"(?:'(?:[^']|'')*'(?:::[A-Z_]+)?|-?[0-9][0-9.e+-]*|true|false)"
_TEST = rf"(c[0-9]+)(?:(=|<=|>=|<|>)({_LITERAL})| IN \(({_LITERAL}(?:, {_LITERAL})*)\)|!={_LITERAL}| IS NOT NULL)"


def _extremes(dtype: DataType) -> list[str] | None:
    """With these in it, the stand-in's statistics tell the optimizer nothing."""
    if dtype in dtypes.INTEGERS:
        return [str(dtypes.integer_range(dtype).start), str(dtypes.integer_range(dtype).stop - 1)]
    if isinstance(dtype, Decimal):
        most = f"{'9' * (dtype.precision - dtype.scale)}.{'9' * dtype.scale}"
        return [f"'-{most}'", f"'{most}'"]
    if dtype == dtypes.Date or isinstance(dtype, Datetime):
        return ["'-infinity'", "'infinity'"]
    if dtype in dtypes.FLOATS:
        return ["'-inf'", "'nan'"]
    known: dict[DataType, list[str]] = {dtypes.String: ["''", "repeat(chr(1114111), 9)"], dtypes.Boolean: ["0", "1"]}
    return known.get(dtype)


def _scans(node: dict[str, Any], table: str) -> Iterator[list[str]]:
    if node["extra_info"].get("Table") == table:
        filters = node["extra_info"].get("Filters", [])
        yield [filters] if isinstance(filters, str) else filters
    for child in node["children"]:
        yield from _scans(child, table)


def _bounds(filters: list[str], names: Mapping[str, str]) -> Iterator[Bound]:
    for text in (each.removeprefix("optional: ") for each in filters):
        if re.fullmatch(f"{_TEST}(?: AND (?:optional: )?{_TEST})*", text):
            for held, operator, value, listing in re.findall(_TEST, text):
                if operator or listing:
                    yield Bound(names[held], operator or "=", tuple(re.findall(_LITERAL, listing or value)))


def bounds_on(database: Database, source: Source, statement: Callable[[Rows], str]) -> list[list[Bound]]:
    """For each time that the statement reads the source, the bounds that all the rows it uses meet."""
    extremes = {name: found for name, dtype in source.schema.items() if (found := _extremes(dtype))}
    table = new_table_name()
    columns = [
        f"unnest(CAST([{', '.join(f'CAST({v} AS VARCHAR)' for v in found)}, NULL] AS {sql_type(source.schema[name])}[])) AS {source.sql_names[name]}"
        for name, found in extremes.items()
    ]
    # Nothing can be assumed of a volatile value, so nothing is derived from the other columns.
    others = [
        f"CASE WHEN random() < 0 THEN {null_of(dtype)} END AS {source.sql_names[name]}"
        for name, dtype in source.schema.items()
        if name not in extremes
    ]
    database.execute(
        f"CREATE TABLE {table} AS SELECT {', '.join([*columns, f'unnest([0, 1 << 30, NULL]) AS {ORDINAL}'])}"
    )
    try:
        sql = statement(Rows(f"SELECT {', '.join(['*', *others])} FROM {table}", list(source.schema)))
        # Rows that a filter drops later may as well not be numbered.
        plan = optimized(database, sql.replace(NUMBERING, "0"))
    finally:
        database.execute(f"DROP TABLE {table}")
    names = {held: name for name, held in source.sql_names.items()}
    scans = [list(_bounds(filters, names)) for root in json.loads(plan) for filters in _scans(root, table)]
    return [[]] if not scans or "EMPTY_RESULT" in plan else scans
