"""MySQL and MariaDB, through PyMySQL. Values arrive as the server's text, and Arrow parses them a column at a time."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc
import pymysql
from pyarrow import types
from pymysql.constants import FIELD_TYPE, FLAG
from pymysql.cursors import Cursor, SSCursor

from lite.connectors.connection import Connection
from lite.connectors.connector import Call
from lite.connectors.databases.columns import (
    AnyDecimal,
    Column,
    Hinted,
    as_durations,
    as_flags,
    as_times,
    fetch_batches,
)
from lite.connectors.databases.database import Database, Login, Result, Select
from lite.connectors.databases.fitting import as_text, fitted, refuse
from lite.connectors.databases.writing import Target, Transaction, temporary_name
from lite.dtypes import MAX_PRECISION
from lite.errors import BackendError, SettingsError, SqlError, UnsupportedError

_BINARY_CHARSET, _SYNTAX_ERROR, _NO_SUCH_TABLE = 63, 1064, 1146
# The scale of a float that was not declared with one, as in DOUBLE(9, 2).
_ANY_PLACES = 31
_NO_LIMIT = 2**64 - 1
_INTEGER_BITS = {
    FIELD_TYPE.TINY: 8,
    FIELD_TYPE.SHORT: 16,
    FIELD_TYPE.INT24: 32,
    FIELD_TYPE.LONG: 32,
    FIELD_TYPE.LONGLONG: 64,
}
_PLAIN = {
    FIELD_TYPE.DOUBLE: pa.float64(),
    FIELD_TYPE.FLOAT: pa.float32(),
    FIELD_TYPE.YEAR: pa.int16(),
    FIELD_TYPE.DATE: pa.date32(),
    FIELD_TYPE.NEWDATE: pa.date32(),
    FIELD_TYPE.JSON: pa.string(),
    FIELD_TYPE.NULL: pa.string(),
}
_INTEGER_NAMES = {8: "TINYINT", 16: "SMALLINT", 32: "INT", 64: "BIGINT"}
_DECLARED = {
    pa.bool_(): "BOOLEAN",
    pa.float32(): "FLOAT",
    pa.float64(): "DOUBLE",
    pa.binary(): "LONGBLOB",
    pa.date32(): "DATE",
}
# How much of a text the index of staged keys holds. An index has at most 3,072 bytes, and a character takes up to 4.
_INDEXED_CHARACTERS = 700


class _Settings(Login):
    """With `ssl_ca`, a file of certificates, the connection must be encrypted, and the server's name is checked."""

    ssl_ca: str | None = None
    ssl_cert: str | None = None
    ssl_key: str | None = None
    unix_socket: str | None = None


class _Bits(Column):
    def convert(self, values: pa.Array) -> pa.Array:
        numbers = [None if each is None else int.from_bytes(each) for each in values.to_pylist()]
        return pa.array(numbers, pa.uint64()).cast(self.type)


class _Durations(Column):
    def convert(self, values: pa.Array) -> pa.Array:
        return as_durations(values)


class _Instants(Column):
    def convert(self, values: pa.Array) -> pa.Array:
        return values.cast(pa.timestamp("us")).cast(self.type)  # The session's zone is UTC.


def _column(field: Any) -> Column:
    name, code, is_unsigned, digits = (
        field.name,
        field.type_code,
        bool(field.flags & FLAG.UNSIGNED),
        min(field.scale, 6),
    )
    if code in _INTEGER_BITS:
        column = Column(name, pa.type_for_alias(f"{'u' * is_unsigned}int{_INTEGER_BITS[code]}"))
        # BOOLEAN is another name for TINYINT(1), which can hold other numbers too.
        return Hinted(column, pa.bool_(), as_flags) if (code, field.length) == (FIELD_TYPE.TINY, 1) else column
    match code:
        case FIELD_TYPE.NEWDECIMAL | FIELD_TYPE.DECIMAL:
            precision = field.length - (field.scale > 0) - (not is_unsigned)
            fits = max(field.scale, 1) <= precision <= MAX_PRECISION
            return Column(name, pa.decimal128(precision, field.scale)) if fits else AnyDecimal(name, field.scale)
        case FIELD_TYPE.FLOAT | FIELD_TYPE.DOUBLE if field.scale < _ANY_PLACES:
            return Column(name, _PLAIN[code], places=field.scale)
        case FIELD_TYPE.DATETIME:
            return Column(name, pa.timestamp("us"), digits)
        case FIELD_TYPE.TIMESTAMP:
            return _Instants(name, pa.timestamp("us", "UTC"), digits)
        case FIELD_TYPE.TIME:
            return Hinted(_Durations(name, pa.duration("us"), digits), pa.time64("us"), as_times)
        case FIELD_TYPE.BIT:
            return _Bits(name, pa.bool_() if field.length == 1 else pa.uint64())
    return Column(name, _PLAIN.get(code, pa.binary() if field.charsetnr == _BINARY_CHARSET else pa.string()))


def _columns_of(cursor: Cursor) -> list[Column]:
    # A cursor's public description lacks the sign and the character set.
    return list(map(_column, cursor._result.fields))  # type: ignore[attr-defined]


def _quoted(name: str) -> str:
    return f"`{name.replace('`', '``')}`"


def _as_array(columns: Sequence[Column], position: int, values: Sequence[bytes | None]) -> pa.Array:
    array, column = pa.array(values, pa.binary()), columns[position]
    return array if types.is_binary(column.type) or isinstance(column, _Bits) else array.cast(pa.string())


class MySql(Database):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        parts, settings = connection.parts, connection.settings_as(_Settings)
        if parts.query:
            raise SettingsError("Its url cannot have a ?. Give ssl_ca, ssl_cert, ssl_key or unix_socket as settings.")
        files = {name: getattr(settings, name) for name in ("ssl_ca", "ssl_cert", "ssl_key", "unix_socket")}
        self._parameters: dict[str, Any] = {
            "host": parts.hostname,
            "port": parts.port,
            "user": unquote(parts.username or ""),
            "password": (settings.password or unquote(parts.password or "")).encode(),
            "database": unquote(parts.path[1:]) or None,
            **{name: str(connection.path(file)) for name, file in files.items() if file},
            **dict.fromkeys(["ssl_verify_cert", "ssl_verify_identity"] if settings.ssl_ca else [], True),
        }

    def _connect(self, seconds: float) -> "pymysql.Connection[Cursor]":
        time_outs: dict[str, Any] = dict.fromkeys(["connect_timeout", "read_timeout", "write_timeout"], seconds)
        # With no decoders, each value stays the bytes that the server sent.
        encoders: Any = pymysql.converters.encoders
        return pymysql.Connection(**self._parameters, **time_outs, conv=encoders, use_unicode=False, autocommit=True)

    def _execute_apart(self, sql: str) -> None:
        with closing(self._connect(seconds=30)) as connection:
            connection.query(sql)

    @contextmanager
    def _connected(self, call: Call, read_only: bool) -> Iterator["pymysql.Connection[Cursor]"]:
        try:
            # The time-out of the socket is the later one, so that the query is still there to be killed.
            with closing(self._connect(call.seconds + 5)) as connection:
                kill = partial(self._execute_apart, f"KILL {connection.thread_id()}")  # type: ignore[no-untyped-call]
                with call.interruptible(kill):
                    connection.query(f"SET time_zone = '+00:00', sql_select_limit = {_NO_LIMIT}")
                    connection.query(f"SET SESSION TRANSACTION READ {'ONLY' if read_only else 'WRITE'}")
                    yield connection
        except pymysql.Error as error:
            raise BackendError(f"{str(error.args[-1]).rstrip('.')}.") from None

    @contextmanager
    def selecting(self, call: Call, select: Select) -> Iterator[Result]:
        with self._reading(call) as cursor:
            _execute(cursor, select.statement(_quoted), select)
            columns = _columns_of(cursor)
            if not any(types.is_float32(column.type) for column in columns):
                yield columns, fetch_batches(cursor.fetchmany, partial(_as_array, columns))
                return
        # The server prints only six digits of a FLOAT, but all those of a DOUBLE. So we ask again for those.
        with self._reading(call) as cursor:
            names = [f"c{position}" if select.query else _quoted(each.name) for position, each in enumerate(columns)]
            values = (name + " * 1e0" * types.is_float32(each.type) for name, each in zip(names, columns, strict=True))
            if select.query:
                query = f"WITH q ({', '.join(names)}) AS (\n{_with_limit(cursor, select.query)}\n) SELECT {', '.join(values)} FROM q"
            else:
                query = f"SELECT {', '.join(values)} FROM {select.table_name(_quoted)}"
            _execute(cursor, query, select)
            yield columns, fetch_batches(cursor.fetchmany, partial(_as_array, columns))

    @contextmanager
    def _reading(self, call: Call) -> Iterator[Cursor]:
        with self._connected(call, read_only=True) as connection:
            cursor = connection.cursor(SSCursor)
            try:
                yield cursor
            finally:
                # PyMySQL would otherwise read all the remaining rows, even from a connection that has closed.
                if result := connection._result:  # type: ignore[attr-defined]
                    result.unbuffered_active = False

    @contextmanager
    def transaction(self, call: Call) -> Iterator[Transaction]:
        leftovers: list[str] = []
        try:
            with self._connected(call, self.connection.read_only) as connection:
                # Without strict mode, the server cuts what does not fit, with only a warning.
                connection.query(
                    "SET sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION', autocommit = 0"
                )
                yield _Transaction(connection, leftovers)
        finally:
            for table in leftovers:
                with suppress(pymysql.Error):
                    self._execute_apart(f"DROP TABLE IF EXISTS {table}")


def _is_valid(cursor: Cursor, query: str) -> bool:
    try:
        cursor.execute("PREPARE checked FROM %s", [query])
    except pymysql.Error as error:
        if error.args[0] != _SYNTAX_ERROR:
            raise
        return False
    return True


def _with_limit(cursor: Cursor, query: str) -> str:
    """The server ignores the ORDER BY of a subquery that has no LIMIT."""
    limited = f"{query}\nLIMIT {_NO_LIMIT}"
    return limited if _is_valid(cursor, limited) else query


def _execute(cursor: Cursor, query: str, select: Select) -> None:
    """The server finds the placeholders, and takes only one statement."""
    cursor.execute("PREPARE wanted FROM %s", [query])
    # Other statements could leave the read-only transaction, or write a file.
    if not _is_valid(cursor, f"SELECT EXISTS (\n{query}\n)"):
        raise SqlError("The query must be one SELECT.")
    variables = [f"@value{position}" for position in range(len(select.values))]
    assignments = ", ".join(f"{name} = %s" for name in ["sql_select_limit", *variables])
    cursor.execute(f"SET {assignments}", [_NO_LIMIT if select.limit is None else select.limit, *select.values])
    cursor.execute(f"EXECUTE wanted {'USING' * bool(variables)} {', '.join(variables)}")


class _Transaction(Transaction):
    """Creating or dropping a table commits at once. So a new table is filled under another name, and then renamed."""

    null_safe_equals = "t.{0} <=> s.{0}"
    update_matched = "UPDATE {table} AS t JOIN {staged} AS s ON {match} SET {assignments}"
    unstage_matched = "DELETE s FROM {staged} AS s JOIN {table} AS t ON {match}"
    assignment = "t.{0} = s.{0}"

    def __init__(self, connection: "pymysql.Connection[Cursor]", leftovers: list[str]) -> None:
        self._cursor, self._leftovers = connection.cursor(), leftovers
        self._renames: list[str] = []
        # The default collation would take "a", "A" and "a " for one key.
        is_mariadb = "MariaDB" in connection.get_server_info()
        self._text = f"LONGTEXT COLLATE {'utf8mb4_nopad_bin' if is_mariadb else 'utf8mb4_0900_bin'}"

    def quoted(self, name: str) -> str:
        return _quoted(name)

    def execute(self, sql: str, values: Sequence[Any] | None = None) -> list[tuple[Any, ...]]:
        self._cursor.execute(sql, values)
        return list(self._cursor.fetchall())

    def exists(self, target: Target) -> bool:
        try:
            self.columns(self.qualified(target.schema, target.table))
        except pymysql.Error as error:
            if error.args[0] == _NO_SUCH_TABLE:
                return False
            raise
        self._check_safe_to_write(target)
        return True

    def _check_safe_to_write(self, target: Target) -> None:
        names, place = [target.schema, target.table], "{} = coalesce(nullif(%s, ''), database()) AND {} = %s"
        engines = self.execute(
            "SELECT engine, transactions FROM information_schema.tables LEFT JOIN information_schema.engines USING (engine)"
            f" WHERE {place.format('table_schema', 'table_name')}",
            names,
        )
        engine, has_transactions = engines[0] if engines else (None, None)
        if target.if_exists == "append" and has_transactions == b"NO":
            raise UnsupportedError(
                f'The table "{target.table}" uses {engine.decode()}, which has no transactions, so a failed write'
                " would leave some rows in it. Convert it to InnoDB."
            )
        if target.if_exists != "replace":
            return
        if not engine:
            raise UnsupportedError(f'"{target.table}" is a view, so it cannot be replaced.')
        children = self.execute(
            "SELECT table_name FROM information_schema.key_column_usage"
            f" WHERE {place.format('referenced_table_schema', 'referenced_table_name')} AND table_name <> referenced_table_name",
            names,
        )
        if children:
            raise UnsupportedError(
                f'"{target.table}" cannot be replaced, since "{children[0][0].decode()}" refers to it.'
            )

    def columns(self, table: str) -> list[Column]:
        self.execute(f"SELECT * FROM {table} LIMIT 0")
        # A hint is for reading. The column takes whatever its plain type holds.
        return [each.plain if isinstance(each, Hinted) else each for each in _columns_of(self._cursor)]

    def declared_type(self, kind: pa.DataType) -> str:
        if types.is_integer(kind):
            return _INTEGER_NAMES[kind.bit_width] + (" UNSIGNED" if types.is_unsigned_integer(kind) else "")
        if types.is_decimal(kind):
            return f"DECIMAL({kind.precision}, {kind.scale})"
        if types.is_timestamp(kind):
            return "DATETIME(6)"  # A TIMESTAMP would end in 2038.
        if types.is_time(kind) or types.is_duration(kind):
            return "TIME(6)"
        return "JSON" if types.is_nested(kind) else _DECLARED.get(kind, self._text)

    def create(self, target: Target, definitions: str, replaces: bool) -> str:
        table = self.qualified(target.schema, target.table)
        draft, old = (self.qualified(target.schema, temporary_name()) for _ in range(2))
        self._leftovers += [draft] + [old] * replaces
        self._renames = [f"{table} TO {old}"] * replaces + [f"{draft} TO {table}"]
        self.execute(f"CREATE TABLE {draft} ({definitions})")
        return draft

    def stage(self, staged: str, table: str, columns: Sequence[Column], keys: Sequence[Column]) -> None:
        """With no index on either side, the server would compare each row with every other."""
        declared = {row[0].decode(): row[1].decode() for row in self.execute(f"SHOW COLUMNS FROM {table}")}
        length = _INDEXED_CHARACTERS // len(keys)
        parts = (_quoted(key.name) + f"({length})" * _is_long(declared[key.name], length) for key in keys)
        self.execute(
            f"CREATE TEMPORARY TABLE {staged} (KEY ({', '.join(parts)})) SELECT {self.listed(columns)} FROM {table} LIMIT 0"
        )

    def fitted(self, name: str, values: pa.Array, column: Column) -> pa.Array:
        if types.is_floating(values.type):
            refuse(name, values, pc.invert(pc.is_finite(values)), "MySQL")
        if types.is_time(values.type) and types.is_duration(column.type):
            values = values.cast(pa.int64()).cast(pa.duration(values.type.unit))
        return fitted(name, values, column)

    def insert(self, table: str, columns: Sequence[Column], arrays: Sequence[pa.Array]) -> None:
        # PyMySQL formats the statement with %, which a name may hold.
        into = f"{table} ({self.listed(columns)})".replace("%", "%%")
        rows = list(zip(*map(_parameters, arrays), strict=True))
        self._cursor.executemany(f"INSERT INTO {into} VALUES ({', '.join(['%s'] * len(columns))})", rows)

    def commit(self) -> None:
        self.execute("COMMIT")
        if self._renames:
            self.execute(f"RENAME TABLE {', '.join(self._renames)}")


def _is_long(declared: str, length: int) -> bool:
    kind, _, size = declared.partition("(")
    is_string = kind.endswith(("char", "binary"))
    return kind.endswith(("text", "blob")) or (is_string and int(size.partition(")")[0]) > length)


def _parameters(values: pa.Array) -> list[Any]:
    if types.is_timestamp(values.type):
        values = values.cast(pa.timestamp("us"))  # The session's zone is UTC.
    as_written = types.is_temporal(values.type) or types.is_decimal(values.type)
    return list((as_text(values) if as_written else values).to_pylist())
