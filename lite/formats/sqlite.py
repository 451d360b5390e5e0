"""A table in a SQLite file. The file is worked on in memory."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import IO

from lite import dtypes
from lite.dtypes import DataType, Decimal
from lite.engine.core import Engine
from lite.errors import DataError, SchemaError, SqlError
from lite.formats.cells import Cells, Habits
from lite.formats.common import File, Written, decoding, unique_names
from lite.formats.databases import check_append, choose_table, must_create
from lite.formats.options import ReadOptions, WriteOptions
from lite.formats.records import BATCH_RECORDS, Record, cells_of, check_document_size, table_of
from lite.notices import Notice, counted
from lite.plan.relations import Plan
from lite.runtime.contracts import read_bytes
from lite.sql.printing import readable
from lite.sql.relation import Relation
from lite.sql.text import identifier

_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
_TABLES = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite!_%' ESCAPE '!'"


@contextmanager
def _opened(file: File | None) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(":memory:")) as connection:
        if file:
            check_document_size(file.name, file.blob.size)
            with decoding(file.name, "a SQLite database"):
                content = bytearray(read_bytes(file.blob))
                content[18:20] = b"\1\1"  # in memory there is no write-ahead log
                connection.deserialize(content)
                (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
                if verdict != "ok":
                    raise ValueError(verdict)
        yield connection


def read_sqlite(engine: Engine, file: File, options: ReadOptions) -> Cells:
    with _opened(file) as connection, decoding(file.name, "a SQLite database"):
        tables = [name for (name,) in connection.execute(_TABLES)]
        table = None if options.query else choose_table(file.name, tables, options.table)
        declared = {
            row[1]: row[2].upper() for row in connection.execute(f"PRAGMA table_xinfo({identifier(table or '')})")
        }
        connection.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY)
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
    dated = [name for name in names if "DATE" in declared.get(name, "") or "TIMESTAMP" in declared.get(name, "")]
    cells = cells_of(engine, source, dated)
    flags = [
        name for name in names if declared.get(name, "").startswith("BOOL") and source.schema[name] == dtypes.Int64
    ]
    cells.declared = {
        name: dtypes.Boolean
        for name in flags
        if {value for batch in source.batches([name]) for value in batch.column(0).to_pylist()} <= {0, 1, None}
    }
    cells.habits = Habits(iso_only=True)
    cells.found += renamed
    cells.detected, cells.suggestions = {"table": table or ""}, {"table": tables}
    return cells


def _declared(dtype: DataType) -> str:
    if dtypes.is_nested(dtype):
        raise SchemaError(f"SQLite cannot hold {dtype}. Drop that column, or write a DuckDB file.")
    named: dict[DataType, str] = {
        dtypes.Boolean: "BOOLEAN",
        dtypes.Binary: "BLOB",
        dtypes.Date: "DATE",
        **dict.fromkeys(dtypes.FLOATS, "REAL"),
    }
    # A numeric column would round these to 15 digits.
    if dtype == dtypes.UInt64 or isinstance(dtype, Decimal):
        return "TEXT"
    return (
        "INTEGER"
        if dtype in dtypes.INTEGERS
        else "TIMESTAMP"
        if isinstance(dtype, dtypes.Datetime)
        else named.get(dtype, "TEXT")
    )


def _values(relation: Relation) -> str:
    values = (
        column.sql
        if _declared(column.dtype) in ("BOOLEAN", "BLOB", "REAL", "INTEGER")
        else readable(column.sql, column.dtype)
        for column in relation.columns.values()
    )
    return f"SELECT {', '.join(values)} FROM {relation.ordered}"


def write_sqlite(engine: Engine, plan: Plan, file: IO[bytes], options: WriteOptions, before: File | None) -> Written:
    schema, table, written = engine.schema(plan), identifier(options.table), Written()
    with _opened(before) as connection:
        try:
            columns = {row[1]: row[2].upper() for row in connection.execute(f"PRAGMA table_info({table})")}
            if must_create(options, exists=bool(columns)):
                connection.execute(f"DROP TABLE IF EXISTS {table}")
                described = ", ".join(f"{identifier(name)} {_declared(dtype)}" for name, dtype in schema.items())
                connection.execute(f"CREATE TABLE {table} ({described})")
            else:
                _check_affinities(
                    options.table,
                    dict(zip(schema, (columns[c] for c in check_append(options.table, schema, columns)), strict=True)),
                    schema,
                )
            insert = (
                f"INSERT INTO {table} ({', '.join(map(identifier, schema))}) VALUES ({', '.join('?' * len(schema))})"
            )
            not_numbers = 0
            for batch in written.counting(engine.read(plan, _values)):
                columns_of_values = [array.to_pylist() for array in batch.columns]
                floats = (
                    values
                    for values, dtype in zip(columns_of_values, schema.values(), strict=True)
                    if dtype in dtypes.FLOATS
                )
                not_numbers += sum(value != value for values in floats for value in values)
                connection.executemany(insert, zip(*columns_of_values, strict=True))
            connection.commit()
        except sqlite3.Error as error:
            raise DataError(f'SQLite refused the rows for table "{options.table}": {error}.') from None
        file.write(connection.serialize())
    if not_numbers:
        written.notices.append(Notice(f"SQLite has no NaN, so {counted(not_numbers, 'value')} became null.", "warning"))
    return written


def _check_affinities(table: str, declared: dict[str, str], schema: dtypes.Schema) -> None:
    """SQLite would turn the text 00420 into the number 420 in a column that is not declared as text."""
    for name, kind in declared.items():
        keeps_text = not kind or any(word in kind for word in ("CHAR", "CLOB", "TEXT", "BLOB", "DATE", "TIME"))
        if schema[name] == dtypes.String and not keeps_text:
            raise SchemaError(f'Column "{name}" is text, but {kind} in table "{table}". Give it that type first.')
