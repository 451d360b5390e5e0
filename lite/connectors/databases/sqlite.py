"""A SQLite file, through Python's own module. A column there may hold any value, so its declared type is only a hint."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any
from urllib.parse import unquote

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import types

from lite.connectors.connection import Connection
from lite.connectors.connector import Call
from lite.connectors.databases.columns import Column, Hinted, as_flags, as_times, fetch_batches
from lite.connectors.databases.database import Database, Result, Select, split_at_placeholders
from lite.connectors.databases.fitting import as_text, fitted, lite_type, refuse
from lite.connectors.databases.writing import Target, Transaction
from lite.dtypes import MAX_PRECISION
from lite.errors import BackendError, DataError, MissingFileError, SettingsError, SqlError
from lite.formats.codecs.sqlite import READ_ONLY_ACTIONS, affinity_of, check_lossless
from lite.sql.text import identifier

_BY_CLASS = {int: pa.int64(), float: pa.float64(), str: pa.string(), bytes: pa.binary()}
_BY_AFFINITY = {"INTEGER": pa.int64(), "REAL": pa.float64(), "NUMERIC": pa.float64(), "TEXT": pa.string()}
_DURATION = "INTERVAL_MICROSECONDS"
_DECLARED = {pa.bool_(): "BOOLEAN", pa.binary(): "BLOB", pa.date32(): "DATE", pa.uint64(): "DECIMAL_TEXT(20, 0)"}
# A numeric column keeps this many digits. One whose type has TEXT in its name keeps them all.
_NUMERIC_DIGITS = 15


class _Dynamic(Column):
    """It has the one type of its values. Integers and floats are floats, if that is exact. Any other mix is text."""

    is_open = True

    def __init__(self, name: str, declared: str) -> None:
        super().__init__(
            name, pa.binary() if "BLOB" in declared else _BY_AFFINITY.get(affinity_of(declared), pa.string())
        )
        self._seen: set[pa.DataType] = set()
        self._fits_float = True

    def see(self, values: pa.Array) -> None:
        if values.null_count == len(values):
            return
        self._seen.add(values.type)
        if types.is_integer(values.type):
            self._fits_float &= all(abs(each) <= 2**53 for each in pc.min_max(values).as_py().values())
        if len(self._seen) > 1 and pa.binary() in self._seen:
            raise _mixed_bytes(self.name)
        is_float = self._seen == {pa.int64(), pa.float64()} and self._fits_float
        self.type = values.type if len(self._seen) == 1 else pa.float64() if is_float else pa.string()


def _mixed_bytes(name: str) -> DataError:
    return DataError(f'Column "{name}" mixes bytes with other values. Read it with a query that casts it to one type.')


def _as_array(names: Sequence[str], position: int, values: Sequence[Any]) -> pa.Array:
    classes = set(map(type, values)) - {type(None)}
    if len(classes) < 2:
        return pa.array(values, _BY_CLASS[classes.pop()] if classes else pa.null())
    if bytes in classes:
        raise _mixed_bytes(names[position])
    if str not in classes:
        with suppress(pa.ArrowInvalid):  # An integer is too large for a float.
            return pa.array(values, pa.float64())
    return pa.array([None if each is None else str(each) for each in values], pa.string())


def _hint(declared: str) -> pa.DataType | None:
    if sizes := re.match(r"(?:DECIMAL|NUMERIC)\w*\s*\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\)", declared):
        precision, scale = int(sizes[1]), int(sizes[2] or 0)
        return pa.decimal128(precision, scale) if max(scale, 1) <= precision <= MAX_PRECISION else None
    if declared.startswith(("DATETIME", "TIMESTAMP")):
        return pa.timestamp("us", "UTC" if declared == "TIMESTAMPTZ" else None)
    named = {"DATE": pa.date32(), "TIME": pa.time64("us"), _DURATION: pa.duration("us")}
    return pa.bool_() if declared.startswith("BOOL") else named.get(declared)


def _narrow(hint: pa.DataType, values: pa.Array) -> pa.Array:
    if types.is_boolean(hint) or types.is_time(hint):
        return as_flags(values) if types.is_boolean(hint) else as_times(values)
    # Through text, so that a number is not taken for a count of days.
    return values.cast(hint) if types.is_duration(hint) else values.cast(pa.string()).cast(hint)


def _column(name: str, declared: str) -> Column:
    plain, hint = _Dynamic(name, declared), _hint(declared)
    return plain if hint is None else Hinted(plain, hint, partial(_narrow, hint))


def _declared_types(connection: sqlite3.Connection, query: str) -> list[str]:
    """Python does not give the types of a query's columns, but those of a view over it can be asked for."""
    try:
        connection.execute(f"CREATE TEMPORARY VIEW described AS {' NULL '.join(split_at_placeholders(query))}")
        return [row[2].upper() for row in connection.execute("PRAGMA temp.table_info(described)")]
    except sqlite3.Error:
        return []  # The query itself says what is wrong with it.
    finally:
        connection.execute("DROP VIEW IF EXISTS temp.described")


class Sqlite(Database):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        connection.settings_as(msgspec.defstruct("NoSettings", []))
        if connection.parts.netloc or connection.parts.query or len(connection.parts.path) < 2:
            raise SettingsError("Its url must be sqlite:///file, beside the connections file, or sqlite:////full/path.")
        self._path = connection.path(unquote(connection.parts.path[1:]))

    @contextmanager
    def _connected(self, call: Call, read_only: bool) -> Iterator[sqlite3.Connection]:
        if read_only and not self._path.is_file():
            raise MissingFileError(f"There is no file {self._path}.")
        uri = f"{self._path.as_uri()}?mode={'ro' if read_only else 'rwc'}"
        try:
            with (
                closing(sqlite3.connect(uri, call.seconds, isolation_level=None, uri=True)) as connection,
                call.interruptible(connection.interrupt),
            ):
                yield connection
        except sqlite3.Error as error:
            raise BackendError(f"{str(error).rstrip('.')}.") from None

    @contextmanager
    def selecting(self, call: Call, select: Select) -> Iterator[Result]:
        query = select.statement(identifier)
        with self._connected(call, read_only=True) as connection:
            declared = _declared_types(connection, query)
            # A file that is open read-only would still let a statement attach or write another.
            connection.set_authorizer(_authorize)
            try:
                cursor = connection.execute(query, select.values)
            except sqlite3.DatabaseError as error:
                raise (SqlError("The query must be one SELECT.") if "authoriz" in str(error) else error) from None
            if not (names := [each[0] for each in cursor.description or ()]):
                raise SqlError("The query must be one SELECT.")
            columns = list(map(_column, names, declared or [""] * len(names)))
            yield columns, fetch_batches(cursor.fetchmany, partial(_as_array, names))

    @contextmanager
    def transaction(self, call: Call) -> Iterator[Transaction]:
        with self._connected(call, self.connection.read_only) as connection:
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("BEGIN IMMEDIATE")
            yield _Transaction(connection)


def _authorize(action: int, subject: str | None, *_: object) -> int:
    # A table function, such as json_each, asks to update the schema's table, and does not.
    is_allowed = action in READ_ONLY_ACTIONS or (action, subject) == (sqlite3.SQLITE_UPDATE, "sqlite_master")
    return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY


class _Transaction(Transaction):
    null_safe_equals = "t.{0} IS s.{0}"
    unstage_matched = (
        "DELETE FROM {staged} WHERE _rowid_ IN (SELECT s._rowid_ FROM {staged} AS s JOIN {table} AS t ON {match})"
    )

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._declared: dict[str, str] = {}

    def execute(self, sql: str) -> list[tuple[Any, ...]]:
        return self._connection.execute(sql).fetchall()

    def exists(self, target: Target) -> bool:
        if target.schema.lower() not in ("", "main"):
            raise SettingsError("SQLite has no schemas. Leave Schema empty.")
        return bool(self.execute(f"PRAGMA table_info({identifier(target.table)})"))

    def qualified(self, schema: str, table: str) -> str:
        return identifier(table)

    def create(self, target: Target, definitions: str, replaces: bool) -> str:
        # Dropping a table would delete the rows that refer to it, where their foreign key cascades.
        children = self._connection.execute(
            "SELECT child.name FROM sqlite_master AS child, pragma_foreign_key_list(child.name) AS link"
            ' WHERE link."table" = ?1 COLLATE NOCASE AND child.name <> ?1 COLLATE NOCASE',
            [target.table],
        ).fetchall()
        if replaces and children:
            raise SettingsError(f'"{target.table}" cannot be replaced, since "{children[0][0]}" refers to it.')
        return super().create(target, definitions, replaces)

    def columns(self, table: str) -> list[Column]:
        self._declared = {row[1]: row[2].upper() for row in self.execute(f"PRAGMA table_info({table})")}
        return [_column(name, declared) for name, declared in self._declared.items()]

    def declared_type(self, kind: pa.DataType) -> str:
        if types.is_decimal(kind):
            return f"DECIMAL{'_TEXT' * (kind.precision > _NUMERIC_DIGITS)}({kind.precision}, {kind.scale})"
        if types.is_timestamp(kind):
            return "TIMESTAMPTZ" if kind.tz else "TIMESTAMP"
        families = {
            types.is_integer: "INTEGER",
            types.is_floating: "REAL",
            types.is_time: "TIME",
            types.is_duration: _DURATION,
        }
        return _DECLARED.get(kind) or next((name for has, name in families.items() if has(kind)), "TEXT")

    def fitted(self, name: str, values: pa.Array, column: Column) -> pa.Array:
        declared = self._declared[column.name]
        if types.is_floating(values.type):
            refuse(name, values, pc.is_nan(values), "SQLite")
        is_number = types.is_integer(values.type) or types.is_floating(values.type) or types.is_boolean(values.type)
        takes_any = affinity_of(declared) in ("BLOB", "NUMERIC") and not isinstance(column, Hinted)
        if not takes_any:
            values = fitted(name, values, column)
        elif not (is_number or types.is_binary(values.type)):
            values = values if types.is_decimal(values.type) else as_text(values)
        if types.is_duration(values.type):
            return values.cast(pa.int64())
        if types.is_decimal(values.type) or types.is_string(values.type):
            # SQLite turns text that looks like a number into one, by its column's type.
            check_lossless(name, lite_type(values.type), declared, as_text(values).to_pylist())
        return as_text(values) if types.is_decimal(values.type) or types.is_temporal(values.type) else values

    def insert(self, table: str, columns: Sequence[Column], arrays: Sequence[pa.Array]) -> None:
        statement = f"INSERT INTO {table} ({self.listed(columns)}) VALUES ({', '.join('?' * len(columns))})"
        self._connection.executemany(statement, zip(*(array.to_pylist() for array in arrays), strict=True))
