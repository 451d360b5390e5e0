"""Schema enforcement and evolution on write: the table's types win, and new columns are added at the end."""

from collections.abc import Iterable, Sequence

from lite import dtypes
from lite.dtypes import Schema
from lite.engine.arrow import rows_of
from lite.engine.core import Engine
from lite.engine.temp_table import TempTable
from lite.errors import DataError, missing_column
from lite.notices import Notice, format_names
from lite.plan.expressions import Alias, Cast, Col, Lit
from lite.plan.relations import Plan, Select
from lite.sql.printing import display_text


def check_columns(names: Iterable[str], schema: Schema) -> None:
    for name in names:
        if name not in schema:
            raise missing_column(name, schema)


def evolve_schema(table: Schema, given: Schema, partition_by: Sequence[str] = ()) -> Schema:
    """The table's schema with the input's new columns added.

    A column of type Null takes the input's type. The exception is a table that has only such columns, because its data
    files then store them.
    """
    untyped = {name for name, dtype in table.items() if dtype == dtypes.Null}
    retypable = untyped if table.keys() - untyped - set(partition_by) else set()
    return {**table, **{name: dtype for name, dtype in given.items() if name not in table or name in retypable}}


def cast_to_table(plan: Plan, given: Iterable[str], schema: Schema) -> Plan:
    """Select the table's columns, cast to its types. A value that the cast would change is an error."""
    present = set(given)
    return Select(
        (plan,), tuple(Alias(Cast(Col(n) if n in present else Lit(None), t, "implicit"), n) for n, t in schema.items())
    )


def column_notices(table: Schema, given: Schema, adds_rows: bool = True) -> list[Notice]:
    notices = []
    if table and (new := [name for name in given if name not in table]):
        notices.append(Notice(f"Added to the table, and empty in its older rows: {format_names(new)}.", "warning"))
    if adds_rows and (absent := [name for name in table if name not in given]):
        notices.append(Notice(f"Not in the input, and empty in any new rows: {format_names(absent)}.", "warning"))
    return notices


def check_unique(engine: Engine, rows: TempTable, keys: Sequence[str], subject: str = "The input") -> None:
    key_columns = ", ".join(rows.sql_names[key] for key in keys)
    key_texts = ", ".join(f"coalesce({display_text(rows.sql_names[key], rows.schema[key])}, 'null')" for key in keys)
    sql = f"SELECT count(*), {key_texts} FROM {rows.table} GROUP BY {key_columns} HAVING count(*) > 1 ORDER BY min(rowid) LIMIT 1"
    for count, *values in rows_of(engine.database.batches(sql)):
        key = ", ".join(f"{name} = {value}" for name, value in zip(keys, values, strict=True))
        raise DataError(f"{subject} has {count} rows with the key {key}. Keep one row for each key.")
