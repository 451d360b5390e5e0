"""Converts column types and arrays to and from Arrow's."""

from collections.abc import Iterable, Iterator
from typing import Any

from arro3.core import Array, DataType as ArrowType, Field, RecordBatch, Schema as ArrowSchema

from lite import dtypes
from lite.dtypes import DataType, Datetime, Decimal, Duration, List, Map, Schema, Struct, TimeUnit
from lite.errors import UnsupportedError
from lite.runtime.patches.arro3 import c_schema, decimal64, has_null_count
from lite.sql.types import storage_type

_SIMPLE: list[tuple[DataType, ArrowType, str]] = [
    (dtypes.Int8, ArrowType.int8(), "c"),
    (dtypes.Int16, ArrowType.int16(), "s"),
    (dtypes.Int32, ArrowType.int32(), "i"),
    (dtypes.Int64, ArrowType.int64(), "l"),
    (dtypes.UInt8, ArrowType.uint8(), "C"),
    (dtypes.UInt16, ArrowType.uint16(), "S"),
    (dtypes.UInt32, ArrowType.uint32(), "I"),
    (dtypes.UInt64, ArrowType.uint64(), "L"),
    (dtypes.Float32, ArrowType.float32(), "e f"),
    (dtypes.Float64, ArrowType.float64(), "g"),
    (dtypes.Boolean, ArrowType.bool(), "b"),
    (dtypes.String, ArrowType.string(), "u U vu"),
    (dtypes.Binary, ArrowType.binary(), "z Z vz w"),
    (dtypes.Date, ArrowType.date32(), "tdD"),
    (dtypes.Time, ArrowType.time64("ns"), "tts ttm ttu ttn"),
    (dtypes.Null, ArrowType.null(), "n"),
]
_ARROW_TYPES = {dtype: arrow for dtype, arrow, _ in _SIMPLE}
_BY_FORMAT = {code: dtype for dtype, _, codes in _SIMPLE for code in codes.split()}
TEXT_DICTIONARY = ArrowType.dictionary(ArrowType.int32(), ArrowType.string())
_SHORT_DIGITS = 18
_UNITS: dict[str, TimeUnit] = {"s": "ms", "m": "ms", "u": "us", "n": "ns"}


def dtype_of(field: Field) -> DataType:
    capsule = field.__arrow_c_schema__()
    try:
        return _dtype_of_schema(c_schema(capsule))
    except KeyError as error:
        raise UnsupportedError(f'Column "{field.name}" has a type that is not supported: {error.args[0]}.') from None


def _dtype_of_schema(schema: Any) -> DataType:
    if schema.dictionary:
        return _dtype_of_schema(schema.dictionary.contents)
    code, _, detail = schema.format.decode().partition(":")
    children = [schema.children[index].contents for index in range(schema.n_children)]
    match code:
        case "d":
            precision, scale = map(int, detail.split(",")[:2])
            digits = max(precision - min(scale, 0), scale)
            return Decimal(digits, max(scale, 0)) if digits <= dtypes.MAX_PRECISION else dtypes.String
        case "tss" | "tsm" | "tsu" | "tsn":
            return Datetime(_UNITS[code[2]], {"": None, "+00:00": "UTC", "Etc/UTC": "UTC"}.get(detail, detail))
        case "tdm":
            return Datetime("ms")
        case "tDs" | "tDm" | "tDu" | "tDn":
            return Duration(_UNITS[code[2]])
        case "tin" | "tiD":
            return Duration()
        case "+l" | "+L" | "+w" | "+vl" | "+vL":
            return List(_dtype_of_schema(children[0]))
        case "+r":
            return _dtype_of_schema(children[1])
        case "+s":
            return Struct(tuple(((child.name or b"").decode(), _dtype_of_schema(child)) for child in children))
        case "+m":
            return Map(*(_dtype_of_schema(children[0].children[index].contents) for index in (0, 1)))
        case "+ud" | "+us":
            raise KeyError("a union")
        case "tiM":
            raise KeyError("an interval of months")
    return _BY_FORMAT[code]


def arrow_type(dtype: DataType) -> ArrowType:
    match dtype:
        case Decimal(precision, scale):
            return ArrowType.decimal128(precision, scale)
        case Datetime(unit, zone):
            return ArrowType.timestamp(unit, tz=zone)
        case dtypes.Enum():
            return ArrowType.string()
        case Duration(unit):
            return ArrowType.duration(unit)
        case List(inner):
            return ArrowType.list(Field("element", arrow_type(inner)))
        case Struct(fields):
            return ArrowType.struct([Field(name, arrow_type(field)) for name, field in fields])
        case Map(key, value):
            return ArrowType.map(
                Field("key", arrow_type(key), nullable=False), Field("value", arrow_type(value)), False
            )
    return _ARROW_TYPES[dtype]


def compact_type(dtype: DataType) -> ArrowType:
    """The type in which DuckDB reads a column in place. Like Parquet, it keeps a short decimal in 64 bits."""
    if isinstance(dtype, Decimal) and dtype.precision <= _SHORT_DIGITS:
        return decimal64(dtype.precision, dtype.scale)
    return arrow_type(storage_type(dtype))


def arrow_schema(schema: Schema) -> ArrowSchema:
    return ArrowSchema([Field(name, arrow_type(dtype)) for name, dtype in schema.items()])


def _cast_through(array: Array, *steps: DataType) -> Array:
    for step in dict.fromkeys(steps):
        array = array.cast(arrow_type(step))
    return array


def _in_utc(dtype: DataType) -> DataType:
    """Casting a plain timestamp straight to a zone would shift it, so the cast goes through UTC."""

    def leaf(inner: DataType) -> DataType:
        return Datetime(inner.time_unit, "+00:00") if isinstance(inner, Datetime) and inner.time_zone else inner

    return dtypes.map_leaves(dtype, leaf)


def to_storage(array: Array, dtype: DataType, compact: ArrowType | None = None) -> Array:
    """Casts an array from any library to the type in which DuckDB stores the column, and then to its `compact` type."""
    stored = _cast_through(array, without_null(dtype), storage_type(dtype))
    stored = stored if compact is None else stored.cast(compact)
    # An arro3 cast gives null for what does not fit.
    if stored.null_count > array.null_count and has_null_count(array):
        raise UnsupportedError(f"A value is out of the range of {dtype}.")
    return stored


def from_storage(array: Array, dtype: DataType) -> Array:
    dtype = without_null(dtype)
    return _cast_through(array, _in_utc(dtype), dtype)


def without_null(dtype: DataType) -> DataType:
    """A column with no values leaves the engine as text: few readers take Arrow's null type."""
    return dtypes.map_leaves(dtype, lambda leaf: dtypes.String if leaf == dtypes.Null else leaf)


def with_user_schema(schema: Schema, stored: Iterable[RecordBatch]) -> Iterator[RecordBatch]:
    """Gives DuckDB's batches the names and types that the user sees."""
    target = arrow_schema({name: without_null(dtype) for name, dtype in schema.items()})
    for batch in stored:
        yield RecordBatch(list(map(from_storage, batch.columns, schema.values())), schema=target)


def rows_of(batches: Iterable[RecordBatch]) -> list[tuple[Any, ...]]:
    return [row for batch in batches for row in zip(*(column.to_pylist() for column in batch.columns), strict=True)]
