"""Python values as Arrow columns, a whole column at a time."""

import datetime
import decimal
import json
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, chain
from typing import Any

from arro3.core import Array, Field, RecordBatch, list_array, struct_array

from lite import dtypes
from lite.dtypes import DataType, Datetime, Decimal, Duration, List, Struct
from lite.engine.arrow import arrow_type, from_held, without_null
from lite.engine.source import MemorySource, check_width
from lite.errors import DataError, LimitError
from lite.notices import Notice

MAX_DEPTH = 32
_EPOCH = datetime.datetime(1970, 1, 1)
_MICROSECOND = datetime.timedelta(microseconds=1)
Column = tuple[Array, DataType]


class ColumnBuilder:
    """A column whose values have no common type becomes text, and `mixed` names it."""

    def __init__(self, source: str) -> None:
        self._source = source
        self.mixed: list[str] = []

    def build(self, values: Sequence[Any], name: str, depth: int = 0) -> Column:
        if depth > MAX_DEPTH:
            raise LimitError(f"{self._source} nests more than {MAX_DEPTH} levels deep, which is the limit.")
        kinds = set(map(type, values)) - {type(None)}
        if kinds <= {list, tuple} and kinds:
            return self._lists(values, name, depth)
        column = self._structs(values, name, depth) if kinds == {dict} else _flat(values, kinds)
        if column is None:
            self.mixed.append(name)
            return _plain(_each(values, as_text), dtypes.String)
        return column

    def _lists(self, values: Sequence[Any], name: str, depth: int) -> Column:
        items, inner = self.build(list(chain.from_iterable(filter(None, values))), name, depth + 1)
        offsets = Array(list(accumulate((len(value or ()) for value in values), initial=0)), arrow_type(dtypes.Int32))
        return list_array(offsets, items, type=arrow_type(without_null(List(inner))), mask=_nulls(values)), List(inner)

    def _structs(self, values: Sequence[Any], name: str, depth: int) -> Column | None:
        keys = keys_of(values)
        check_width(f'Column "{name}" of {self._source}', len(keys))
        if not keys or len({str(key).lower() for key in keys if key != ""}) < len(keys):
            return None  # DuckDB has no struct for these
        records = [value or {} for value in values]
        fields = {str(key): self.build([r.get(key) for r in records], f"{name}.{key}", depth + 1) for key in keys}
        array = struct_array(
            [array for array, _ in fields.values()],
            fields=[Field(key, array.type) for key, (array, _) in fields.items()],
            mask=_nulls(values),
        )
        return array, Struct(tuple((key, dtype) for key, (_, dtype) in fields.items()))


def keys_of(records: Sequence[Mapping[Any, Any] | None]) -> list[Any]:
    """In order of first appearance."""
    return list(dict.fromkeys(chain.from_iterable(filter(None, records))))


def as_text(value: Any) -> str:
    if isinstance(value, bool | dict | list | tuple):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def _nulls(values: Sequence[Any]) -> Array:
    return Array([value is None for value in values], arrow_type(dtypes.Boolean))


def _each(values: Sequence[Any], change: Callable[[Any], Any]) -> list[Any]:
    return [None if value is None else change(value) for value in values]


def _plain(values: Sequence[Any], dtype: DataType) -> Column:
    return Array(values, arrow_type(without_null(dtype))), dtype


def _counted(values: Sequence[Any], count: Callable[[Any], int], dtype: DataType) -> Column:
    array = Array(_each(values, count), arrow_type(dtypes.Int32 if dtype == dtypes.Date else dtypes.Int64))
    return from_held(array.cast(arrow_type(Datetime())) if isinstance(dtype, Datetime) else array, dtype), dtype


def _flat(values: Sequence[Any], kinds: set[type]) -> Column | None:
    plain = {bool: dtypes.Boolean, str: dtypes.String, bytes: dtypes.Binary, float: dtypes.Float64}
    if not kinds:
        return _plain(values, dtypes.Null)
    if len(kinds) == 1 and kinds <= plain.keys():
        return _plain(values, plain[next(iter(kinds))])
    if kinds <= {int, float, decimal.Decimal}:
        return _numbers(values, kinds)
    if kinds == {datetime.date}:
        return _counted(values, lambda day: day.toordinal() - _EPOCH.toordinal(), dtypes.Date)
    if kinds <= {datetime.date, datetime.datetime}:
        return _moments(values)
    if kinds == {datetime.time}:
        return _counted(values, lambda time: _micros(datetime.datetime.combine(_EPOCH, time)) * 1000, dtypes.Time)
    if kinds == {datetime.timedelta}:
        return _counted(values, lambda span: span // _MICROSECOND, Duration())
    return None


def _numbers(values: Sequence[Any], kinds: set[type]) -> Column | None:
    whole = [value for value in values if type(value) is int] or [0]
    low, high = min(whole), max(whole)
    if kinds == {int}:
        for dtype in (dtypes.Int64, dtypes.UInt64):
            if low in dtypes.integer_range(dtype) and high in dtypes.integer_range(dtype):
                return _plain(values, dtype)
    if kinds == {int, float} and max(-low, high) <= 2**53:
        return _plain(values, dtypes.Float64)
    exact = [decimal.Decimal(str(value)) for value in values if value is not None]
    if not all(number.is_finite() for number in exact):
        return None
    scale = max(0, *(-int(number.as_tuple().exponent) for number in exact))
    if scale + max(0, *(number.adjusted() + 1 for number in exact)) > dtypes.MAX_PRECISION:
        return None
    texts, _ = _plain(_each(values, lambda number: f"{decimal.Decimal(str(number)):f}"), dtypes.String)
    return texts.cast(arrow_type(Decimal(scale=scale))), Decimal(scale=scale)


def _micros(moment: datetime.date) -> int:
    if not isinstance(moment, datetime.datetime):
        moment = datetime.datetime.combine(moment, datetime.time())
    return (moment.replace(tzinfo=None) - _EPOCH - (moment.utcoffset() or datetime.timedelta())) // _MICROSECOND


def _moments(values: Sequence[Any]) -> Column | None:
    zones = {getattr(value, "tzinfo", None) for value in values if value is not None}
    if None in zones and len(zones) > 1:
        return None
    names = {zone and getattr(zone, "key", "UTC") for zone in zones}
    return _counted(values, _micros, Datetime("us", names.pop() if len(names) == 1 else "UTC"))


def source_of_columns(name: str, columns: Mapping[str, Sequence[Any]], notices: Sequence[Notice] = ()) -> MemorySource:
    check_width(name, len(columns))
    if not columns:
        raise DataError(f"{name} has no columns.")
    if len({len(values) for values in columns.values()}) > 1:
        raise DataError(f"The columns of {name} differ in length.")
    builder = ColumnBuilder(name)
    built = {column: builder.build(values, column) for column, values in columns.items()}
    batch = RecordBatch.from_pydict({column: array for column, (array, _) in built.items()})
    mixed = [
        Notice(f'Column "{column}" holds values of several kinds, so they are all text.') for column in builder.mixed
    ]
    return MemorySource(name, {column: dtype for column, (_, dtype) in built.items()}, [batch], [*notices, *mixed])
