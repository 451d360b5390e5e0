"""Changes rows by rewriting the files that hold them, and no others."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from lite import dtypes
from lite.delta.actions import Add
from lite.delta.data_files import FILE_ROWS
from lite.delta.scan import Piece, PieceSource
from lite.delta.statistics import rows_in
from lite.delta.transaction import CHANGE_TYPE, Transaction
from lite.dtypes import Schema
from lite.engine.arrow import rows_of
from lite.engine.scratch import Scratch

# The number of the file that a row is from. The control character keeps it apart from real columns.
FILE = "\x01file"


class Change(NamedTuple):
    """In SQL, where `t` is the table's rows and `s` is `beside`, which has at most one row for each of them.

    The rows that meet `affected` get `values` by column name, or are deleted if that is None.
    """

    beside: Scratch
    on: str
    affected: str
    values: Mapping[str, str] | None


def load(transaction: Transaction, files: Sequence[Add], schema: Schema) -> Scratch:
    assert transaction.before
    pieces = [Piece(file, {FILE: number}) for number, file in enumerate(files)]
    source = PieceSource(transaction.log, transaction.before, {**schema, FILE: dtypes.Int64}, pieces)
    return Scratch.of_source(transaction.log.engine, source)


def same_keys(t: Scratch, s: Scratch, keys: Sequence[str]) -> str:
    """Null keys match each other, so that loading twice is harmless."""
    return " AND ".join(f"t.{t.sql_names[key]} IS NOT DISTINCT FROM s.{s.sql_names[key]}" for key in keys)


def differ(t: Scratch, s: Scratch, columns: Sequence[str]) -> str:
    return f"({' OR '.join(f't.{t.sql_names[name]} IS DISTINCT FROM s.{s.sql_names[name]}' for name in columns) or 'FALSE'})"


def in_groups(files: Sequence[Add], most_rows: int = 2 * FILE_ROWS) -> Iterator[list[Add]]:
    """So that memory does not grow with the table."""
    group: list[Add] = []
    rows = 0
    for file in files:
        group, rows = [*group, file], rows + (rows_in(file) or FILE_ROWS // 4)
        if rows >= most_rows:
            yield group
            group, rows = [], 0
    if group:
        yield group


def rewrite(transaction: Transaction, files: Sequence[Add], change_of: Callable[[Scratch], Change]) -> int:
    """Gives the number of rows that were changed."""
    engine, schema, changed = transaction.log.engine, transaction.schema, 0
    for group in in_groups(files):
        t = load(transaction, group, schema)
        change = change_of(t)
        joined = f"{t.table} t LEFT JOIN {change.beside.table} s ON {change.on}"
        affected = f"coalesce(s.rowid IS NOT NULL AND {change.affected}, FALSE)"
        with engine.working():
            counting = f"SELECT t.{t.sql_names[FILE]}, count(*) FROM {joined} WHERE {affected} GROUP BY ALL"
            hits = dict(rows_of(engine.database.batches(counting)))
        if not hits:
            continue
        changed += sum(hits.values())
        old = [f"t.{t.sql_names[name]}" for name in schema]
        new = [(change.values or {}).get(name, sql) for name, sql in zip(schema, old, strict=True)]
        kept = ", ".join(
            a if a == b else f"CASE WHEN {affected} THEN {b} ELSE {a} END" for a, b in zip(old, new, strict=True)
        )
        wanted = f"t.{t.sql_names[FILE]} IN ({', '.join(map(str, hits))})" + (
            f" AND NOT {affected}" if change.values is None else ""
        )
        transaction.remove(group[number] for number in sorted(hits))
        transaction.add_rows(
            Scratch.of_query(engine, schema, f"SELECT {kept} FROM {joined} WHERE {wanted} ORDER BY t.rowid").plan
        )
        if transaction.tracks_changes:
            images = (
                [(old, "delete")] if change.values is None else [(old, "update_preimage"), (new, "update_postimage")]
            )
            rows = " UNION ALL ".join(
                f"SELECT {', '.join(items)}, '{kind}' FROM {joined} WHERE {affected}" for items, kind in images
            )
            transaction.add_changes(Scratch.of_query(engine, {**schema, CHANGE_TYPE: dtypes.String}, rows).plan)
    return changed


def insert(transaction: Transaction, rows: str) -> int:
    """After any rewrites. A commit that has change files must tell all its changes in them."""
    engine = transaction.log.engine
    new = Scratch.of_query(engine, transaction.schema, rows)
    if transaction.has_changes:
        schema = {**transaction.schema, CHANGE_TYPE: dtypes.String}
        transaction.add_changes(Scratch.of_query(engine, schema, f"SELECT *, 'insert' FROM {new.table}").plan)
    return transaction.add_rows(new.plan)
