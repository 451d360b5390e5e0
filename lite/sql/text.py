"""Quotes names and values for SQL."""

import datetime
import decimal
from collections.abc import Callable, Iterable
from functools import reduce

from lite import dtypes
from lite.dtypes import DataType
from lite.errors import SchemaError

# Surrounds the message of an error that our own SQL raises, so that it can be extracted and shown unchanged.
FAILURE_MARK = "\x02"
# The SQL of a failure starts and ends with these. Their quotes keep them from matching within a quoted text.
_FAILURE_START, _FAILURE_END = f"error('{FAILURE_MARK}' || ", f" || CAST('{FAILURE_MARK}' AS TEXT))"
_EMPTY_LIST_ITEM_TYPE: DataType | None = dtypes.Null


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def string(value: str) -> str:
    quoted = "'" + value.replace("'", "''") + "'"
    return "(" + quoted.replace("\0", "' || chr(0) || '") + ")" if "\0" in value else quoted


def strings(values: Iterable[str]) -> str:
    return f"[{', '.join(map(string, values))}]"


def let(sql: str, body: Callable[[str], str]) -> str:
    """Binds `sql` to a name and passes that name to `body`, so that `sql` is written and computed only once."""
    name = f"let{len(sql)}"  # Nested SQL is always shorter, so nested names never shadow each other.
    return f"list_transform([{sql}], lambda {name}: {body(name)})[1]"


def floor_mod(sql: str, divisor: object) -> str:
    """Returns a remainder that is never negative, unlike that of SQL's %. The divisor must be positive."""
    return f"((({sql}) % {divisor} + {divisor}) % {divisor})"


def floor_div(sql: str, divisor: object) -> str:
    return f"((({sql}) - {floor_mod(sql, divisor)}) // {divisor})"


def failure(before: str, value_sql: str, after: str) -> str:
    """Returns SQL that fails the query. The message quotes the value of `value_sql`, between two fixed texts."""
    message = f"""{string(before)} || '"' || left({value_sql}, 80) || '"' || {string(after)}"""
    return _FAILURE_START + message + _FAILURE_END


def attempt(sql: str) -> str:
    """Returns a list with the one value of `sql`, or null in a row where computing it fails."""
    # TRY refuses error(), so each failure becomes a cast that cannot succeed.
    catchable = sql.replace(_FAILURE_START, "[NULL][CAST(").replace(_FAILURE_END, " AS INTEGER)]")
    # DuckDB computes a repeated part beforehand, outside TRY, unless it is in a lambda.
    return let("0", lambda _: f"TRY([{catchable}])")


def literal(value: object) -> tuple[str, DataType]:
    """Converts a Python value to SQL, and returns it with the type that Polars would give it."""
    match value:
        case None:
            return "NULL", dtypes.Null
        case bool():
            return str(value).upper(), dtypes.Boolean
        case int():
            for dtype, name in ((dtypes.Int32, "INTEGER"), (dtypes.Int64, "BIGINT"), (dtypes.UInt64, "UBIGINT")):
                if value in dtypes.integer_range(dtype):
                    return f"CAST({value} AS {name})", dtype
            return literal(decimal.Decimal(value))
        case float():
            return f"CAST('{value!r}' AS DOUBLE)", dtypes.Float64
        case decimal.Decimal() if value.is_finite() and abs(value.adjusted()) < dtypes.MAX_PRECISION:
            integer_part, _, fraction = f"{value:f}".lstrip("-").partition(".")
            if (digits := len(integer_part.lstrip("0")) + len(fraction)) <= dtypes.MAX_PRECISION:
                exact = dtypes.Decimal(max(digits, 1), len(fraction))
                return f"CAST('{value:f}' AS DECIMAL({exact.precision}, {exact.scale}))", exact
        case str():
            return string(value), dtypes.String
        case list() | tuple():
            items = [literal(item) for item in value]
            inner = reduce(
                lambda a, b: a and dtypes.supertype(a, b), (dtype for _, dtype in items), _EMPTY_LIST_ITEM_TYPE
            )
            if inner == dtypes.Int32:  # Polars gives the integers in a list 64 bits.
                return f"CAST([{', '.join(sql for sql, _ in items)}] AS BIGINT[])", dtypes.List(dtypes.Int64)
            if inner:
                return f"[{', '.join(sql for sql, _ in items)}]", dtypes.List(inner)
        case bytes():
            return f"unhex('{value.hex()}')", dtypes.Binary
        case datetime.datetime() if value.tzinfo:
            instant = value.astimezone(datetime.UTC).replace(tzinfo=None)
            return literal(instant)[0], dtypes.Datetime("us", getattr(value.tzinfo, "key", "UTC"))
        case datetime.datetime():
            return f"TIMESTAMP '{value.isoformat(' ')}'", dtypes.Datetime()
        case datetime.date():
            return f"DATE '{value.isoformat()}'", dtypes.Date
        case datetime.time():
            seconds = (value.hour * 60 + value.minute) * 60 + value.second
            return f"CAST({seconds * 10**9 + value.microsecond * 1000} AS BIGINT)", dtypes.Time
        case datetime.timedelta():
            return f"CAST({value // datetime.timedelta(microseconds=1)} AS BIGINT)", dtypes.Duration()
    raise SchemaError(f"No column type can store the value {value!r}.")
