"""Type 2 slowly changing dimensions: every version of a row is kept, with the period in which it was current."""

import datetime
import re
from collections.abc import Sequence
from typing import Any

import msgspec

from lite import dtypes
from lite.delta.copy_on_write import FILE, Change, differ, insert, load, rewrite, same_keys
from lite.delta.options import TableOptions
from lite.delta.schema_evolution import cast_to_table, check_columns, check_unique, evolve_schema
from lite.delta.snapshot import Snapshot
from lite.delta.statistics import may_match
from lite.delta.transaction import Transaction
from lite.dtypes import DataType, Datetime, Schema
from lite.engine.arrow import rows_of
from lite.engine.scan import Comparison
from lite.engine.temp_table import TempTable
from lite.errors import CatalogError, DataError, SchemaError, SettingsError
from lite.plan.expressions import Call, Col, Expression, Lit
from lite.plan.relations import Filter, Join, Plan, Select
from lite.sql.text import literal, string

SETTING = "lite.scd2"


class Layout(msgspec.Struct, frozen=True):
    """The names of a table's keys and its four SCD2 columns. It is stored in the table's configuration."""

    keys: tuple[str, ...]
    surrogate_key: str
    valid_from: str
    valid_to: str
    is_current: str

    @property
    def columns(self) -> dict[str, DataType]:
        instant = Datetime("us", "UTC")
        return {
            self.surrogate_key: dtypes.String,
            self.valid_from: instant,
            self.valid_to: instant,
            self.is_current: dtypes.Boolean,
        }


def layout_of(snapshot: Snapshot | None) -> Layout | None:
    text = snapshot and snapshot.configuration.get(SETTING)
    return msgspec.json.decode(text, type=Layout) if text else None


def _call(function: str, *args: Expression) -> Expression:
    return Call(function, args)


def active(plan: Plan, layout: Layout, as_of: datetime.datetime | None) -> Plan:
    """The rows that were current at `as_of`, or are now. `valid_from` is inclusive, and `valid_to` is exclusive."""
    if as_of is None:
        return Filter((plan,), _call("eq", Col(layout.is_current), Lit(True)))
    is_open = _call("or", _call("is_null", Col(layout.valid_to)), _call("gt", Col(layout.valid_to), Lit(as_of)))
    return Filter((plan,), _call("and", _call("le", Col(layout.valid_from), Lit(as_of)), is_open))


def validate_layout(given: Schema, options: TableOptions) -> tuple[Layout, list[str]]:
    """The layout that the options ask for, and the columns to compare."""
    names = [
        options.scd2_surrogate_key_column,
        options.scd2_valid_from_column,
        options.scd2_valid_to_column,
        options.scd2_is_current_column,
    ]
    layout = Layout(tuple(options.merge_keys), *names)
    if len({name.lower() for name in names}) < 4 or not all(re.fullmatch(r"[\w-]+", name) for name in names):
        raise SettingsError("The four SCD2 columns need different names, of letters, digits, _ and -.")
    if reserved := [name for name in given if name in names or name.startswith("__scd2_")]:
        raise SchemaError(f'The input has a column "{reserved[0]}", which SCD2 needs for itself. Rename one of them.')
    check_columns([*layout.keys, *options.scd2_compare_columns], given)
    for key in layout.keys:
        if given[key] not in (*dtypes.INTEGERS, dtypes.String, dtypes.Boolean, dtypes.Date) and not isinstance(
            given[key], Datetime
        ):
            raise SchemaError(
                f'The key "{key}" is {given[key]}. An SCD2 key is text, a whole number, a boolean, a date or a time.'
            )
    compared = [name for name in options.scd2_compare_columns or given if name not in layout.keys]
    if not compared:
        raise SettingsError("SCD2 needs a column to compare, other than the keys.")
    if {layout.surrogate_key, layout.valid_from} & set(options.partition_by):
        raise SettingsError("An SCD2 table cannot be partitioned by its surrogate key or by its start.")
    return layout, compared


def surrogate_key(parts: Sequence[tuple[str, DataType]], instant: datetime.datetime) -> str:
    """The SQL for a row's surrogate key. It is the same key that Flowfile generates."""
    texts = [
        f"strftime({sql}, '%Y-%m-%dT%H:%M:%S.%f')" if isinstance(t, Datetime) else f"CAST({sql} AS VARCHAR)"
        for sql, t in parts
    ]
    length_prefixed = (f"strlen({text}) || ':' || {text}" for text in [*texts, string(instant.isoformat())])
    return f"left(sha256({' || chr(31) || '.join(length_prefixed)}), 32)"


def write_versions(transaction: Transaction, plan: Plan, given: Schema, options: TableOptions) -> tuple[Layout, Plan]:
    """Close the rows that changed, and insert their new versions.

    Returns the layout, and the input cast to the table's types.
    """
    engine, before, name = transaction.log.engine, transaction.before, transaction.log.name
    layout, compared = validate_layout(given, options)
    if before and layout_of(before) != layout:
        cause = "other keys or other names for its four columns" if layout_of(before) else "no SCD2 history"
        raise CatalogError(f'Table "{name}" has {cause}. Write to a new table, or overwrite this one first.')
    schema = evolve_schema(before.schema, given) if before else {**given, **layout.columns}
    by_flag = [layout.is_current] * (
        options.scd2_partition_on_current and layout.is_current not in options.partition_by
    )
    transaction.define(schema, before.partition_by if before else [*options.partition_by, *by_flag])
    transaction.configuration[SETTING] = msgspec.json.encode(layout).decode()

    def query_value(sql: str) -> Any:
        return rows_of(engine.database.batches(sql))[0][0]

    s = TempTable.of_plan(engine, cast_to_table(plan, given, schema))
    if empty := next(
        (key for key in layout.keys if query_value(f"SELECT count(*) - count({s.sql_names[key]}) FROM {s.table}")), None
    ):
        raise DataError(f'The key "{empty}" is null in some rows, and an SCD2 key may not be.')
    check_unique(engine, s, layout.keys)
    now, opened = literal(transaction.instant)[0], f"{s.table} s"
    if before:
        files = may_match(
            engine.database, before, list(before.files.values()), [[Comparison(layout.is_current, "=", ("true",))]]
        )
        t = load(
            transaction, files, {column: schema[column] for column in [*layout.keys, *compared, layout.is_current]}
        )
        current, on = f"(FROM {t.table} WHERE {t.sql_names[layout.is_current]}) t", same_keys(t, s, layout.keys)
        # An empty input is more likely a failed export than a deletion of everything, so it closes no rows.
        closes_absent = options.scd2_full_snapshot and query_value(f"SELECT count(*) FROM {s.table}") > 0
        is_outdated = f"CASE WHEN s.rowid IS NULL THEN {closes_absent} ELSE {differ(t, s, compared)} END"
        closing = TempTable.of_query(
            engine, t.schema, f"SELECT t.* FROM {current} LEFT JOIN {s.table} s ON {on} WHERE {is_outdated}"
        )
        file_numbers = rows_of(
            engine.database.batches(f"SELECT DISTINCT {closing.sql_names[FILE]} FROM {closing.table} ORDER BY 1")
        )

        def close(rows: TempTable) -> Change:
            ends = {layout.valid_to: now, layout.is_current: "FALSE"}
            return Change(
                closing, same_keys(rows, closing, layout.keys), f"t.{rows.sql_names[layout.is_current]}", ends
            )

        transaction.counts["numTargetRowsUpdated"] = rewrite(
            transaction, [files[number] for (number,) in file_numbers], close
        )
        opened += f" LEFT JOIN {current} ON {on} WHERE t.{t.sql_names[FILE]} IS NULL OR {differ(t, s, compared)}"
    key = surrogate_key([(f"s.{s.sql_names[key]}", schema[key]) for key in layout.keys], transaction.instant)
    generated = {layout.surrogate_key: key, layout.valid_from: now, layout.is_current: "TRUE"}
    items = ", ".join(generated.get(column, f"s.{s.sql_names[column]}") for column in schema)
    transaction.counts["numTargetRowsInserted"] = insert(transaction, f"SELECT {items} FROM {opened} ORDER BY s.rowid")
    return layout, Select((s.plan,), tuple(map(Col, given)))


def output(table: Plan, rows: Plan, given: Schema, layout: Layout, mode: str, instant: datetime.datetime) -> Plan:
    """The rows that the write passes on: the input's columns, followed by the four SCD2 columns."""
    if mode == "changed":
        is_new = _call("or", *(_call("eq", Col(name), Lit(instant)) for name in (layout.valid_from, layout.valid_to)))
        selected: Plan = Filter((table,), is_new)
    else:
        selected = active(table, layout, None)
    if mode != "input":
        return Select((selected,), tuple(map(Col, [*given, *layout.columns])))
    generated = Select((selected,), tuple(map(Col, [*layout.keys, *layout.columns])))
    return Join((rows, generated), "left", tuple((key, key) for key in layout.keys))
