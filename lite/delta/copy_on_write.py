"""Copy-on-write: updates and deletes rows by rewriting only the data files that contain them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from lite import dtypes
from lite.delta.actions import Add
from lite.delta.data_files import FILE_ROWS
from lite.delta.scan import DataFileSource, FileToScan
from lite.delta.statistics import rows_in
from lite.delta.transaction import CHANGE_TYPE, Transaction
from lite.dtypes import Schema
from lite.engine.arrow import rows_of
from lite.engine.temp_table import TempTable

# The column that numbers the file a row came from. The control character keeps it from clashing with a real column.
FILE = "\x01file"


class Change(NamedTuple):
    """An update or a delete, as SQL in which `t` is the table's rows and `s` is `source`.

    `on` matches at most one source row to each table row. The rows that meet `affected` get `values`, by column name,
    or are deleted if `values` is None.
    """

    source: TempTable
    on: str
    affected: str
    values: Mapping[str, str] | None


def load(transaction: Transaction, files: Sequence[Add], schema: Schema) -> TempTable:
    assert transaction.before
    pieces = [FileToScan(file, {FILE: number}) for number, file in enumerate(files)]
    source = DataFileSource(transaction.log, transaction.before, {**schema, FILE: dtypes.Int64}, pieces)
    return TempTable.of_source(transaction.log.engine, source)


def same_keys(t: TempTable, s: TempTable, keys: Sequence[str]) -> str:
    """Null keys match each other, so that loading twice is harmless."""
    return " AND ".join(f"t.{t.sql_names[key]} IS NOT DISTINCT FROM s.{s.sql_names[key]}" for key in keys)


def differ(t: TempTable, s: TempTable, columns: Sequence[str]) -> str:
    return f"({' OR '.join(f't.{t.sql_names[name]} IS DISTINCT FROM s.{s.sql_names[name]}' for name in columns) or 'FALSE'})"


def in_groups(files: Sequence[Add], max_rows: int = 2 * FILE_ROWS) -> Iterator[list[Add]]:
    """Split the files into groups of limited size, so that memory use does not grow with the table."""
    group: list[Add] = []
    rows = 0
    for file in files:
        group, rows = [*group, file], rows + (rows_in(file) or FILE_ROWS // 4)
        if rows >= max_rows:
            yield group
            group, rows = [], 0
    if group:
        yield group


def rewrite(transaction: Transaction, files: Sequence[Add], change_of: Callable[[TempTable], Change]) -> int:
    """Apply the change to these files. Returns the number of rows that were changed."""
    engine, schema, changed = transaction.log.engine, transaction.schema, 0
    for group in in_groups(files):
        t = load(transaction, group, schema)
        change = change_of(t)
        joined = f"{t.table} t LEFT JOIN {change.source.table} s ON {change.on}"
        affected = f"coalesce(s.rowid IS NOT NULL AND {change.affected}, FALSE)"
        with engine.working():
            counting = f"SELECT t.{t.sql_names[FILE]}, count(*) FROM {joined} WHERE {affected} GROUP BY ALL"
            rows_by_file = dict(rows_of(engine.database.batches(counting)))
        if not rows_by_file:
            continue
        changed += sum(rows_by_file.values())
        old = [f"t.{t.sql_names[name]}" for name in schema]
        new = [(change.values or {}).get(name, sql) for name, sql in zip(schema, old, strict=True)]
        select_list = ", ".join(
            a if a == b else f"CASE WHEN {affected} THEN {b} ELSE {a} END" for a, b in zip(old, new, strict=True)
        )
        wanted = f"t.{t.sql_names[FILE]} IN ({', '.join(map(str, rows_by_file))})" + (
            f" AND NOT {affected}" if change.values is None else ""
        )
        transaction.remove(group[number] for number in sorted(rows_by_file))
        transaction.add_rows(
            TempTable.of_query(
                engine, schema, f"SELECT {select_list} FROM {joined} WHERE {wanted} ORDER BY t.rowid"
            ).plan
        )
        if transaction.tracks_changes:
            images = (
                [(old, "delete")] if change.values is None else [(old, "update_preimage"), (new, "update_postimage")]
            )
            rows = " UNION ALL ".join(
                f"SELECT {', '.join(items)}, '{kind}' FROM {joined} WHERE {affected}" for items, kind in images
            )
            transaction.add_changes(TempTable.of_query(engine, {**schema, CHANGE_TYPE: dtypes.String}, rows).plan)
    return changed


def insert(transaction: Transaction, rows: str) -> int:
    """Insert the rows of a query, and return their number.

    Call it after any `rewrite`: a commit that has change data files must record its inserts in them too.
    """
    engine = transaction.log.engine
    new = TempTable.of_query(engine, transaction.schema, rows)
    if transaction.has_changes:
        schema = {**transaction.schema, CHANGE_TYPE: dtypes.String}
        transaction.add_changes(TempTable.of_query(engine, schema, f"SELECT *, 'insert' FROM {new.table}").plan)
    return transaction.add_rows(new.plan)
