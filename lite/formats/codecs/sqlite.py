"""A table in a SQLite file. The file is worked on in memory."""

import decimal
import re
import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import IO, Any

from lite import dtypes
from lite.dtypes import DataType, Schema
from lite.engine.core import Engine
from lite.errors import DataError, SchemaError, SqlError
from lite.formats.cells import Cells, FormatHints
from lite.formats.codecs.databases import check_append, choose_table, must_create
from lite.formats.codecs.records import BATCH_RECORDS, Record, cells_of, check_document_size, table_of
from lite.formats.common import File, Written, decoding, unique_names
from lite.formats.options import ReadOptions
from lite.formats.write_options import WriteOptions
from lite.notices import Notice, format_count
from lite.plan.relations import Plan
from lite.runtime.contracts import read_bytes
from lite.sql.printing import display_text
from lite.sql.relation import Relation
from lite.sql.text import identifier

READ_ONLY_ACTIONS = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
_TABLES = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite!_%' ESCAPE '!'"
_DECLARED: dict[DataType, str] = {
    dtypes.Boolean: "BOOLEAN",
    dtypes.Binary: "BLOB",
    dtypes.Date: "DATE",
    **dict.fromkeys(dtypes.FLOATS, "REAL"),
    **dict.fromkeys(dtypes.INTEGERS, "INTEGER"),
    dtypes.UInt64: "TEXT",  # as a Decimal is: a numeric column would round these to 15 digits
}
# SQLite converts a value by the first of these words that its column's declared type holds.
_AFFINITIES = {"INT": "INTEGER", "CHAR|CLOB|TEXT": "TEXT", "BLOB|^$": "BLOB", "REAL|FLOA|DOUB": "REAL", "": "NUMERIC"}


def _check_length(content: bytearray) -> None:
    """Refuse a truncated file. SQLite reads the missing end of a page as zeros, which its integrity check accepts."""
    if not content.startswith(b"SQLite format 3\0"):
        return
    size, changes, pages, counted_at = struct.unpack_from(">16xH6xII60xI", content)
    page_size = 65_536 if size == 1 else size
    # Very old versions of SQLite leave the count of pages stale, which these two counters show.
    if len(content) < pages * page_size if pages and changes == counted_at else len(content) % page_size:
        raise ValueError("its end is missing, so it may be cut short")


@contextmanager
def _open_database(file: File | None) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(":memory:")) as connection:
        if file:
            check_document_size(file.name, file.blob.size)
            with decoding(file.name, "a SQLite database"):
                content = bytearray(read_bytes(file.blob))
                _check_length(content)
                content[18:20] = b"\1\1"  # in memory there is no write-ahead log
                connection.deserialize(content)
                (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
                if verdict != "ok":
                    raise ValueError(verdict)
        yield connection


def read_sqlite(engine: Engine, file: File, options: ReadOptions) -> Cells:
    with _open_database(file) as connection, decoding(file.name, "a SQLite database"):
        tables = [name for (name,) in connection.execute(_TABLES)]
        table = None if options.query else choose_table(file.name, tables, options.table)
        declared = {
            row[1]: row[2].upper() for row in connection.execute(f"PRAGMA table_xinfo({identifier(table or '')})")
        }
        connection.set_authorizer(
            lambda action, *_: sqlite3.SQLITE_OK if action in READ_ONLY_ACTIONS else sqlite3.SQLITE_DENY
        )
        query = options.query or f"SELECT * FROM {identifier(table or '')}"
        try:
            names, renamed = unique_names(column[0] for column in connection.execute(query).description or ())
        except (sqlite3.Error, sqlite3.Warning) as error:
            raise SqlError(f"The query on {file.name} must be one valid SELECT: {error}.") from None

        def batches() -> Iterator[list[Record]]:
            cursor = connection.execute(query)
            while rows := cursor.fetchmany(BATCH_RECORDS):
                yield [dict(zip(names, row, strict=True)) for row in rows]

        source = table_of(file.name, batches, columns=names)
    # SQLite has no dates or booleans: a column's declared type is only a hint of what its values mean.
    date_columns = [name for name in names if "DATE" in declared.get(name, "") or "TIMESTAMP" in declared.get(name, "")]
    cells = cells_of(engine, source, date_columns)
    flags = [
        name for name in names if declared.get(name, "").startswith("BOOL") and source.schema[name] == dtypes.Int64
    ]
    cells.declared = {
        name: dtypes.Boolean
        for name in flags
        if {value for batch in source.scan([name]) for value in batch.column(0).to_pylist()} <= {0, 1, None}
    }
    cells.format_hints = FormatHints(iso_only=True)
    cells.found += renamed
    cells.detected, cells.suggestions = {"table": table or ""}, {"table": tables}
    return cells


def _declared_type(dtype: DataType) -> str:
    if dtypes.is_nested(dtype):
        raise SchemaError(f"SQLite cannot hold {dtype}. Drop that column, or write a DuckDB file.")
    return "TIMESTAMP" if isinstance(dtype, dtypes.Datetime) else _DECLARED.get(dtype, "TEXT")


def _values(relation: Relation) -> str:
    values = (
        column.sql
        if _declared_type(column.dtype) in ("BOOLEAN", "BLOB", "REAL", "INTEGER")
        else display_text(column.sql, column.dtype)
        for column in relation.columns.values()
    )
    return f"SELECT {', '.join(values)} FROM {relation.ordered}"


def write_sqlite(engine: Engine, plan: Plan, file: IO[bytes], options: WriteOptions, before: File | None) -> Written:
    schema, written, nan_count = engine.schema(plan), Written(), 0
    names, places = ", ".join(map(identifier, schema)), ", ".join("?" * len(schema))
    insert = f"INSERT INTO {identifier(options.table)} ({names}) VALUES ({places})"
    with _open_database(before) as connection:
        try:
            declared = _prepare_table(connection, schema, options)
            for batch in written.counting(engine.read(plan, _values)):
                columns = [array.to_pylist() for array in batch.columns]
                for (name, dtype), values in zip(schema.items(), columns, strict=True):
                    check_lossless(name, dtype, declared[name], values)
                    nan_count += sum(value != value for value in values) if dtype in dtypes.FLOATS else 0
                connection.executemany(insert, zip(*columns, strict=True))
            connection.commit()
        except sqlite3.Error as error:
            raise DataError(f'SQLite refused the rows for table "{options.table}": {error}.') from None
        file.write(connection.serialize())
    if nan_count:
        written.notices.append(
            Notice(f"SQLite has no NaN, so {format_count(nan_count, 'value')} became null.", "warning")
        )
    return written


def _prepare_table(connection: sqlite3.Connection, schema: Schema, options: WriteOptions) -> dict[str, str]:
    """Create the table, or check that the rows can be appended. Returns the declared type of each column."""
    table = identifier(options.table)
    present = {row[1]: row[2].upper() for row in connection.execute(f"PRAGMA table_info({table})")}
    if must_create(options, exists=bool(present)):
        declared = {name: _declared_type(dtype) for name, dtype in schema.items()}
        described = ", ".join(f"{identifier(name)} {kind}" for name, kind in declared.items())
        connection.execute(f"DROP TABLE IF EXISTS {table}")
        connection.execute(f"CREATE TABLE {table} ({described})")
        return declared
    table_columns = check_append(options.table, schema, present)
    declared = {name: present[table_column] for name, table_column in zip(schema, table_columns, strict=True)}
    for name, kind in declared.items():
        is_for_text = affinity_of(kind) in ("TEXT", "BLOB") or "DATE" in kind or "TIME" in kind
        if schema[name] == dtypes.String and not is_for_text:
            message = f'Column "{name}" is text, but {kind} in table "{options.table}". Give it that type first.'
            raise SchemaError(message)
    return declared


def affinity_of(declared: str) -> str:
    return next(affinity for words, affinity in _AFFINITIES.items() if re.search(words, declared))


def check_lossless(name: str, dtype: DataType, declared: str, values: list[Any]) -> None:
    """Raise an error if the column's type affinity would change a value.

    We find out by inserting into a scratch table.
    """
    if dtype == dtypes.Boolean or (affinity := affinity_of(declared)) in ("BLOB", affinity_of(_declared_type(dtype))):
        return
    with _open_database(None) as trial:
        trial.execute(f"CREATE TABLE trial (given, stored {affinity})")
        trial.executemany("INSERT INTO trial VALUES (?, ?)", zip(values, values, strict=True))
        for given, stored in trial.execute("SELECT * FROM trial WHERE typeof(given) <> typeof(stored)"):
            if dtype == dtypes.String or decimal.Decimal(str(given)) != decimal.Decimal(str(stored)):
                raise DataError(f'Column "{name}" holds "{given}", which a {declared} column would store as {stored}.')
