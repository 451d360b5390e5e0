"""Predicate pushdown: finds the filters that a statement applies to a source, so that the source can skip parts.

DuckDB plans the statement over a placeholder table, and we read the filters that it pushed down to that table. So
filters pass through users' SQL, joins and virtual tables alike, and only where that is correct.
"""

import re
from collections.abc import Callable, Iterator, Mapping

from lite import dtypes
from lite.dtypes import DataType, Datetime, Decimal
from lite.engine.cache import SourceQuery
from lite.engine.query_plan import table_scans
from lite.engine.scan import Comparison, Predicate, Source, new_table_name
from lite.runtime.contracts import Database
from lite.sql.compiler import ORDINAL
from lite.sql.steps import NUMBERING
from lite.sql.types import null_of, sql_type

# The plan gives each filter as SQL text. We use only comparisons of a column with literals, and ignore any other filter.
_LITERAL = r"(?:'(?:[^']|'')*'(?:::[A-Z_]+)?|-?[0-9][0-9.e+-]*|true|false)"
_COMPARISON = rf"(c[0-9]+)(?:(=|<=|>=|<|>)({_LITERAL})| IN \(({_LITERAL}(?:, {_LITERAL})*)\)|!={_LITERAL}| IS NOT NULL)"
_CONJUNCT = rf"(?:{_COMPARISON}|\(NOT \(c[0-9]+ IS NULL\)\))"


def _extreme_values(dtype: DataType) -> list[str] | None:
    """The type's lowest and highest values. With these in the placeholder, its statistics rule out no filter."""
    if dtype in dtypes.INTEGERS:
        return [str(dtypes.integer_range(dtype).start), str(dtypes.integer_range(dtype).stop - 1)]
    if isinstance(dtype, Decimal):
        largest = f"{'9' * (dtype.precision - dtype.scale)}.{'9' * dtype.scale}"
        return [f"'-{largest}'", f"'{largest}'"]
    if dtype == dtypes.Date or isinstance(dtype, Datetime):
        return ["'-infinity'", "'infinity'"]
    if dtype in dtypes.FLOATS:
        return ["'-inf'", "'nan'"]
    known: dict[DataType, list[str]] = {dtypes.String: ["''", "repeat(chr(1114111), 9)"], dtypes.Boolean: ["0", "1"]}
    return known.get(dtype)


def _as_texts(values: list[str]) -> str:
    return ", ".join(f"CAST({value} AS VARCHAR)" for value in values)


def _parse_filters(filters: list[str], names: Mapping[str, str]) -> Iterator[Comparison]:
    # The plan cuts a filter at each line break, also within a literal, whose lines might then pass for filters.
    if any(each.count("'") % 2 for each in filters):
        return
    for text in (each.removeprefix("optional: ") for each in filters):
        if re.fullmatch(f"{_CONJUNCT}(?: AND (?:optional: )?{_CONJUNCT})*", text):
            for sql_name, operator, value, listing in re.findall(_COMPARISON, text):
                if operator or listing:
                    yield Comparison(names[sql_name], operator or "=", tuple(re.findall(_LITERAL, listing or value)))


def predicate_for(database: Database, source: Source, statement: Callable[[SourceQuery], str]) -> Predicate:
    """Every row that the statement uses matches the result. It is the OR of the filters of the source's scans."""
    extremes = {name: values for name, dtype in source.schema.items() if (values := _extreme_values(dtype))}
    table = new_table_name()
    columns = [
        f"unnest(CAST([{_as_texts(values)}, NULL] AS {sql_type(source.schema[name])}[])) AS {source.sql_names[name]}"
        for name, values in extremes.items()
    ]
    # The other columns get a volatile expression, about which the optimizer can assume nothing.
    others = [
        f"CASE WHEN random() < 0 THEN {null_of(dtype)} END AS {source.sql_names[name]}"
        for name, dtype in source.schema.items()
        if name not in extremes
    ]
    database.execute(
        f"CREATE TABLE {table} AS SELECT {', '.join([*columns, f'unnest([0, 1 << 30, NULL]) AS {ORDINAL}'])}"
    )
    try:
        sql = statement(SourceQuery(f"SELECT {', '.join(['*', *others])} FROM {table}", list(source.schema)))
        # Row numbering would stop the pushdown, and the rows that a filter drops later need no number.
        scans = table_scans(database, sql.replace(NUMBERING, "0"))
    finally:
        database.execute(f"DROP TABLE {table}")
    names = {sql_name: name for name, sql_name in source.sql_names.items()}
    alternatives = [list(_parse_filters(scan.filters, names)) for scan in scans or () if scan.table == table]
    return alternatives or [[]]
