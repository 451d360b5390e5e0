"""How each column type is stored in DuckDB.

A Datetime is a TIMESTAMP in UTC, because zoned types need an extension that the browser does not have. A Time is a
count of nanoseconds and a Duration is a count of its unit, because DuckDB's own types would drop digits.
"""

from collections.abc import Callable

from lite import dtypes
from lite.dtypes import DataType, Datetime, Decimal, Duration, Enum, List, Map, Struct, TimeUnit
from lite.errors import UnsupportedError
from lite.sql.text import floor_div, identifier, string

_NAMES: dict[DataType, str] = {
    **dict(zip(dtypes.SIGNED, ("TINYINT", "SMALLINT", "INTEGER", "BIGINT"), strict=True)),
    **dict(zip(dtypes.UNSIGNED, ("UTINYINT", "USMALLINT", "UINTEGER", "UBIGINT"), strict=True)),
    dtypes.Float32: "FLOAT",
    dtypes.Float64: "DOUBLE",
    dtypes.Boolean: "BOOLEAN",
    dtypes.String: "VARCHAR",
    dtypes.Binary: "BLOB",
    dtypes.Date: "DATE",
}


def storage_type(dtype: DataType) -> DataType:
    def leaf(inner: DataType) -> DataType:
        if isinstance(inner, Datetime):
            return Datetime("ns" if inner.time_unit == "ns" else "us")
        if inner == dtypes.Time or isinstance(inner, Duration):
            return dtypes.Int64
        return dtypes.String if inner == dtypes.Null else inner

    return dtypes.map_leaves(dtype, leaf)


def sql_type(dtype: DataType) -> str:
    match stored := storage_type(dtype):
        case Decimal(precision, scale):
            return f"DECIMAL({precision}, {scale})"
        case Datetime(unit):
            return "TIMESTAMP_NS" if unit == "ns" else "TIMESTAMP"
        case Enum(categories):
            return f"ENUM({', '.join(map(string, categories))})"
        case List(inner):
            return f"{sql_type(inner)}[]"
        case Map(key, value):
            return f"MAP({sql_type(key)}, {sql_type(value)})"
        case Struct(fields):
            if not fields or len({name.lower() for name, _ in fields if name}) < len(fields):
                raise UnsupportedError(
                    f"{dtype} is not supported: a struct needs fields with names that differ by more than case."
                )
            return f"STRUCT({', '.join(f'{identifier(name)} {sql_type(field)}' for name, field in fields)})"
    return _NAMES[stored]


def null_of(dtype: DataType) -> str:
    return f"CAST(NULL AS {sql_type(dtype)})"


def ticks_of(sql: str, unit: TimeUnit) -> str:
    """Converts a timestamp to a count of the unit since 1970."""
    return f"epoch_{unit}({sql})"


def from_ticks(count: str, unit: TimeUnit) -> str:
    if unit == "ns":
        return f"make_timestamp_ns({count})"
    return f"make_timestamp(({count}) * 1000)" if unit == "ms" else f"make_timestamp({count})"


def without_nanoseconds(sql: str, dtype: DataType) -> str:
    """Rounds down to microseconds. DuckDB's cast rounds toward 1970, which moves older timestamps forward."""
    if not isinstance(dtype, Datetime) or dtype.time_unit != "ns":
        return sql
    return from_ticks(floor_div(ticks_of(sql, "ns"), 1000), "us")


def time_of(sql: str) -> str:
    """Converts DuckDB's TIME or TIMESTAMP to a Time, which is a count of nanoseconds."""
    return f"epoch_ns(DATE '1970-01-01' + CAST({sql} AS TIME))"


def field_of(sql: str, name: str) -> str:
    return f"struct_extract({sql}, {string(name)})"


def struct_of(sql: str, fields: dict[str, str]) -> str:
    """Builds a struct of `fields` that is null wherever `sql` is null."""
    packed = ", ".join(f"{identifier(name)} := {value}" for name, value in fields.items())
    return f"CASE WHEN {sql} IS NOT NULL THEN struct_pack({packed}) END"


def each_item(sql: str, change: Callable[[str], str]) -> str:
    # The length of the text differs at each depth, so nested lambdas never shadow each other's items.
    item = f"item{len(sql)}"
    return f"list_transform({sql}, lambda {item}: {change(item)})"


def each_entry(sql: str, key: Callable[[str], str], value: Callable[[str], str]) -> str:
    def entry(item: str) -> str:
        return f"struct_pack(key := {key(field_of(item, 'key'))}, value := {value(field_of(item, 'value'))})"

    return f"map_from_entries({each_item(f'map_entries({sql})', entry)})"


def change_leaves(sql: str, dtype: DataType, change: Callable[[str, DataType], str]) -> str:
    """Applies `change` to each innermost value of a nested type. Parts that do not change are not rebuilt."""
    if all(change("x", leaf) == "x" for leaf in dtypes.leaves(dtype)):
        return sql
    match dtype:
        case List(inner):
            return each_item(sql, lambda item: change_leaves(item, inner, change))
        case Struct(fields):
            return struct_of(sql, {name: change_leaves(field_of(sql, name), field, change) for name, field in fields})
        case Map(key, value):
            return each_entry(sql, lambda k: change_leaves(k, key, change), lambda v: change_leaves(v, value, change))
    return change(sql, dtype)


def sort_key(sql: str, dtype: DataType) -> str:
    """A value that sorts as in Polars, where a null within a list or a struct is the smallest, and not the largest."""

    def part(item: str, inner: DataType) -> str:
        return f"row({item} IS NOT NULL, {sort_key(item, inner)})"

    match dtype:
        case List(inner):
            return each_item(sql, lambda item: part(item, inner))
        case Struct(fields):
            return struct_of(sql, {name: part(field_of(sql, name), field) for name, field in fields})
    return sql


def any_leaf(sql: str, dtype: DataType, test: Callable[[str, DataType], str | None]) -> str:
    """Tests whether any innermost value passes `test`, which returns None for a type that can never pass."""
    if all(test("x", leaf) is None for leaf in dtypes.leaves(dtype)):
        return "FALSE"
    match dtype:
        case List(inner):
            return f"list_bool_or({each_item(sql, lambda item: any_leaf(item, inner, test))})"
        case Struct(fields):
            return f"({' OR '.join(any_leaf(field_of(sql, name), field, test) for name, field in fields)})"
        case Map(_, value):
            return any_leaf(f"map_values({sql})", List(value), test)
    return test(sql, dtype) or "FALSE"
