"""PostgreSQL. ADBC reads rows straight into Arrow. psycopg describes queries, since ADBC hides a decimal's scale, and writes."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, NamedTuple

import psycopg
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from adbc_driver_postgresql import dbapi as adbc
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.sql import Literal
from pyarrow import types

from lite.connectors.connection import Connection
from lite.connectors.connector import Call
from lite.connectors.databases.columns import AnyDecimal, Column, unreadable
from lite.connectors.databases.database import Database, Login, Result, Select, split_at_placeholders
from lite.connectors.databases.fitting import as_text
from lite.connectors.databases.writing import Target, Transaction
from lite.dtypes import MAX_PRECISION
from lite.errors import BackendError, SettingsError, SqlError
from lite.sql.text import identifier

_MAX_NAME_BYTES = 63
_NUMBERS = {
    "bool": pa.bool_(),
    "int2": pa.int16(),
    "int4": pa.int32(),
    "int8": pa.int64(),
    "float4": pa.float32(),
    "float8": pa.float64(),
}
_AS_THEY_ARE = _NUMBERS | {"bytea": pa.binary()} | dict.fromkeys(["text", "varchar", "bpchar", "name"], pa.string())
_MOMENTS = {"date": pa.date32(), "timestamp": pa.timestamp("us"), "timestamptz": pa.timestamp("us", "UTC")}
_DECLARED = {arrow_type: name for name, arrow_type in _NUMBERS.items()} | {
    pa.int8(): "int2",
    pa.uint8(): "int2",
    pa.uint16(): "int4",
    pa.uint32(): "int8",
    pa.uint64(): "numeric(20, 0)",
    pa.string(): "text",
    pa.binary(): "bytea",
    pa.date32(): "date",
}


class _Field(NamedTuple):
    """A column, with SQL templates for the value that is fetched, and for whether a value is one that we cannot hold."""

    column: Column
    value: str = "{0}"
    is_unreadable: str = ""


def _field(described: psycopg.Column, type_name: str, is_array: bool) -> _Field:
    name, precision, scale = described.name, described.precision, described.scale
    digits = 6 if precision is None else precision
    if is_array:
        # ADBC would run the rows of a matrix together.
        item = _NUMBERS.get(type_name.removeprefix("_"))
        column = Column(name, pa.list_(item or pa.string()))
        return _Field(column, "{0}" if item else "{0}::text[]", "array_ndims({0}) > 1")
    match type_name:
        case _ if type_name in _AS_THEY_ARE:
            return _Field(Column(name, _AS_THEY_ARE[type_name]))
        case _ if type_name in _MOMENTS:
            return _Field(Column(name, _MOMENTS[type_name], digits), is_unreadable="NOT isfinite({0})")
        case "time":
            return _Field(Column(name, pa.time64("us"), digits), is_unreadable="{0} = '24:00'")
        case "interval":
            # A month has no fixed length.
            micros = "(extract(epoch FROM {0}) * 1000000)::int8"
            return _Field(Column(name, pa.duration("us"), digits), micros, "date_trunc('month', {0}) <> '0'")
        case "numeric" if precision and 0 <= (scale or 0) <= precision <= MAX_PRECISION:
            return _Field(Column(name, pa.decimal128(precision, scale or 0)))
        case "numeric":
            return _Field(AnyDecimal(name, scale))
        case "money":
            return _Field(AnyDecimal(name, places=2), "{0}::numeric")
        case "oid":
            return _Field(Column(name, pa.int64()), "{0}::int8")
    # Unlike a cast, this gives the text that psql shows.
    return _Field(Column(name, pa.string()), "CASE WHEN num_nulls({0}) = 0 THEN format('%s', {0}) END")


def _describe(connection: psycopg.Connection[Any], query: str) -> list[_Field]:
    # Declaring a cursor runs nothing, and the server accepts only one query that does not write.
    with connection.cursor("described") as cursor:
        described = cursor.execute(query).description or []
    ids = [each.type_code for each in described]
    rows = connection.execute("SELECT oid, typname, typcategory = 'A' FROM pg_type WHERE oid = ANY(%s::oid[])", [ids])
    known = {oid: about for oid, *about in rows}
    return [_field(each, *known[each.type_code]) for each in described]


def _fetching(fields: Sequence[_Field], query: str, limit: int | None) -> str:
    """A query for the fields and one more column, which has the position and the text of a value that we cannot hold."""
    names = [f"c{position}" for position in range(len(fields))]
    values, unreadable_values = [], ["WHEN false THEN ''"]
    for position, (field, name) in enumerate(zip(fields, names, strict=True)):
        value, is_unreadable = field.value.format(name), field.is_unreadable.format(name)
        values.append(f"CASE WHEN {is_unreadable} THEN NULL ELSE {value} END" if is_unreadable else value)
        if is_unreadable:
            unreadable_values.append(f"WHEN {is_unreadable} THEN '{position} ' || {name}::text")
    return (
        f"SELECT {', '.join(values)}, CASE {' '.join(unreadable_values)} END FROM (\n{query}\n) AS q({', '.join(names)})"
        f" LIMIT {'ALL' if limit is None else limit}"
    )


def _with_values(connection: psycopg.Connection[Any], query: str, values: Sequence[Any]) -> str:
    """The COPY that streams the rows takes no parameters, so psycopg quotes the values."""
    pieces = split_at_placeholders(query) if values else [query]
    if len(pieces) != len(values) + 1:
        raise SqlError(
            f"The query has {len(pieces) - 1} question marks for {len(values)} values."
            " In a query with values, write jsonb_exists(a, b) for the operator in a ? b."
        )
    # Text has no brackets, so that it may follow DATE or INTERVAL.
    literals = [
        (" {} " if isinstance(each, str) else " ({}) ").format(Literal(each).as_string(connection)) for each in values
    ]
    return "".join(piece + literal for piece, literal in zip(pieces, [*literals, ""], strict=True))


def _checked_name(name: str) -> str:
    if len(name.encode()) > _MAX_NAME_BYTES:
        raise SettingsError(
            f'The name "{name}" has more than {_MAX_NAME_BYTES} bytes, so PostgreSQL would cut it short.'
        )
    return identifier(name)


def _session_settings(call: Call) -> list[str]:
    # The server gives up by itself too, in case our request to cancel does not reach it.
    return [
        f"SET LOCAL statement_timeout = {math.ceil(call.seconds * 1000)}",
        "SET LOCAL standard_conforming_strings = on",
    ]


def _explained(error: Exception) -> BackendError:
    if isinstance(error, psycopg.Error) and error.diag.message_primary:
        about = error.diag
        place = re.match(r"COPY .*?, line \d+, (column .*)", about.context or "")
        parts = [about.message_primary, about.message_detail, place and f"In {place[1]}"]
        return BackendError(" ".join(f"{part.rstrip('.')}." for part in parts if part))
    # ADBC puts its own codes before the server's words, and our whole query after them.
    text = re.sub(r"^.*\[libpq\]( [^:]*:)?( ERROR:)?|Query was.*|\. SQLSTATE.*", "", " ".join(str(error).split()))
    return BackendError(f"{text.strip(' .')}.")


class Postgres(Database):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        password = connection.settings_as(Login).password
        try:
            self._parameters = conninfo_to_dict(connection.url, password=password, client_encoding="UTF8")
        except psycopg.Error:
            raise SettingsError("Its url is not one that PostgreSQL accepts. Check what follows the ?.") from None

    def _conninfo(self, call: Call) -> str:
        defaults: dict[str, Any] = {"connect_timeout": math.ceil(call.seconds), "application_name": "Lite Flows"}
        return make_conninfo("", **defaults | self._parameters)

    @contextmanager
    def _connected(self, call: Call, read_only: bool) -> Iterator[psycopg.Connection[Any]]:
        try:
            with (
                closing(psycopg.connect(self._conninfo(call))) as connection,
                call.interruptible(connection.cancel_safe),
            ):
                connection.read_only = read_only
                connection.execute("; ".join(_session_settings(call)))
                yield connection
        except (psycopg.Error, adbc.Error) as error:
            raise _explained(error) from None

    @contextmanager
    def selecting(self, call: Call, select: Select) -> Iterator[Result]:
        with self._connected(call, read_only=True) as describing:
            query = _with_values(describing, select.statement(_checked_name), select.values)
            if not (fields := _describe(describing, query)):
                raise SqlError("The query gives no columns.")
            describing.rollback()
            with adbc.connect(self._conninfo(call)) as connection, connection.cursor() as cursor:
                for statement in ["SET TRANSACTION READ ONLY", *_session_settings(call), "SELECT pg_backend_pid()"]:
                    cursor.execute(statement)
                cancel = partial(describing.execute, "SELECT pg_cancel_backend(%s)", cursor.fetchone())
                with call.interruptible(cancel):
                    cursor.execute(_fetching(fields, query, select.limit))
                    columns = [field.column for field in fields]
                    yield columns, _readable(columns, cursor.fetch_record_batch())

    @contextmanager
    def transaction(self, call: Call) -> Iterator[Transaction]:
        with self._connected(call, self.connection.read_only) as connection:
            connection.execute("SET LOCAL TimeZone = 'UTC'")
            yield _Transaction(connection)


def _readable(columns: Sequence[Column], batches: pa.RecordBatchReader) -> Iterator[Sequence[pa.Array]]:
    try:
        for batch in batches:
            *arrays, refused = batch.columns
            if refused.null_count < len(refused):
                position, _, text = refused.drop_null()[0].as_py().partition(" ")
                raise unreadable(columns[int(position)].name, text)
            yield arrays
    except (OSError, pa.ArrowException) as error:
        raise BackendError(f"The read ended before its last row: {_explained(error)}") from None


def _copy_text(values: pa.Array) -> pa.Array:
    """The values in a type that Arrow writes to CSV as PostgreSQL reads it."""
    if types.is_binary(values.type):
        return pa.array([None if each is None else rf"\x{each.hex()}" for each in values.to_pylist()], pa.string())
    if types.is_list(values.type):
        items = pc.replace_substring_regex(_copy_text(values.values).cast(pa.string()), r'["\\]', r"\\\0")
        quoted = pc.binary_join_element_wise('"', items, '"', "").fill_null("NULL")
        joined = pc.binary_join(pa.ListArray.from_arrays(values.offsets, quoted), ",")
        return pc.if_else(values.is_null(), None, pc.binary_join_element_wise("{", joined, "}", ""))
    return as_text(values) if types.is_duration(values.type) or types.is_decimal(values.type) else values


class _Transaction(Transaction):
    # IS NOT DISTINCT FROM would compare each row with every other.
    null_safe_equals = "ARRAY[t.{0}] = ARRAY[s.{0}]"
    unstage_matched = "DELETE FROM {staged} AS s USING {table} AS t WHERE {match}"

    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self._connection = connection

    def quoted(self, name: str) -> str:
        return _checked_name(name)

    def execute(self, sql: str) -> list[tuple[Any, ...]]:
        cursor = self._connection.execute(sql)
        return cursor.fetchall() if cursor.description else []

    def exists(self, target: Target) -> bool:
        table = self.qualified(target.schema, target.table)
        return self._connection.execute("SELECT to_regclass(%s)", [table]).fetchone() != (None,)

    def columns(self, table: str) -> list[Column]:
        return [field.column for field in _describe(self._connection, f"SELECT * FROM {table}")]

    def declared_type(self, kind: pa.DataType) -> str:
        if types.is_list(kind) and (kind.value_type in _NUMBERS.values() or types.is_string(kind.value_type)):
            return f"{_DECLARED[kind.value_type]}[]"
        if types.is_decimal(kind):
            return f"numeric({kind.precision}, {kind.scale})"
        if types.is_timestamp(kind):
            return "timestamptz" if kind.tz else "timestamp"
        return (
            "time" if types.is_time(kind) else "interval" if types.is_duration(kind) else _DECLARED.get(kind, "jsonb")
        )

    def insert(self, table: str, columns: Sequence[Column], arrays: Sequence[pa.Array]) -> None:
        text = pa.BufferOutputStream()
        batch = pa.record_batch(list(map(_copy_text, arrays)), names=[column.name for column in columns])
        pyarrow.csv.write_csv(batch, text, pyarrow.csv.WriteOptions(include_header=False))
        # One COPY for each batch, because libpq would buffer whatever a slower server has not taken yet.
        with self._connection.cursor().copy(f"COPY {table} ({self.listed(columns)}) FROM STDIN (FORMAT csv)") as copy:
            copy.write(memoryview(text.getvalue()).cast("B"))

    def before_merge(self, table: str, staged: str) -> None:
        # Without the lock, two upserts at once could each add the same key. Readers do not wait for it.
        self.execute(f"ANALYZE {staged}; LOCK TABLE {table} IN SHARE ROW EXCLUSIVE MODE")

    def commit(self) -> None:
        self._connection.commit()
