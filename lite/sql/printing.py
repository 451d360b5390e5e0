"""Formats values as text in SQL. Python's own conversions would drop nanoseconds."""

from lite import dtypes
from lite.dtypes import DataType, Datetime, Duration, TimeUnit
from lite.sql.types import change_leaves
from lite.sql.zones import offset_text, wall_clock

_FRACTION: dict[TimeUnit, str] = {"ms": "%g", "us": "%f", "ns": "%n"}


def timestamp_text(sql: str, dtype: Datetime, separator: str, colon: str) -> str:
    """Formats a timestamp with every digit of its time unit, and with its UTC offset if it has a zone."""
    clock = f"strftime({wall_clock(sql, dtype)}, '%Y-%m-%d{separator}%H:%M:%S.{_FRACTION[dtype.time_unit]}')"
    return f"({clock} || {offset_text(sql, dtype.time_zone, colon)})" if dtype.time_zone else clock


def time_text(sql: str) -> str:
    return f"strftime(make_timestamp_ns({sql}), '%H:%M:%S.%n')"


def _without_trailing_zeros(text: str) -> str:
    return f"rtrim(rtrim({text}, '0'), '.')"


def duration_text(sql: str, dtype: Duration) -> str:
    """Formats a duration as ISO 8601, in seconds."""
    per_second = 10**9 // dtypes.NANOSECONDS[dtype.time_unit]
    digits = len(str(per_second)) - 1
    seconds = f"printf('%d.%0{digits}d', abs({sql}) // {per_second}, abs({sql}) % {per_second})"
    return f"(CASE WHEN {sql} < 0 THEN '-PT' ELSE 'PT' END || {_without_trailing_zeros(seconds)} || 'S')"


def _readable_leaf(sql: str, dtype: DataType) -> str:
    if isinstance(dtype, Datetime) and dtype.time_zone:
        offset = "'Z'" if dtype.time_zone == "UTC" else offset_text(sql, dtype.time_zone)
        return f"(CAST({wall_clock(sql, dtype)} AS VARCHAR) || {offset})"
    if isinstance(dtype, Duration):
        return duration_text(sql, dtype)
    return _without_trailing_zeros(time_text(sql)) if dtype == dtypes.Time else sql


def display_text(sql: str, dtype: DataType) -> str:
    """Formats a value for the grid and for messages: as briefly as possible without losing precision."""
    return f"CAST({change_leaves(sql, dtype, _readable_leaf)} AS VARCHAR)"


def polars_text(sql: str, dtype: DataType) -> str:
    """Formats a value as Polars does when it casts it to String."""
    if isinstance(dtype, Datetime):
        return timestamp_text(sql, dtype, " ", ":")
    if dtype in dtypes.FLOATS:
        return f"replace(replace(replace(CAST({sql} AS VARCHAR), '-nan', 'nan'), 'nan', 'NaN'), 'e-0', 'e-')"
    return display_text(sql, dtype)
