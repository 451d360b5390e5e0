"""Converts Python values to Arrow columns, a whole column at a time."""

import datetime
import decimal
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate, chain
from typing import Any

from arro3.core import Array, Field, RecordBatch, list_array, struct_array

from lite import dtypes
from lite.dtypes import DataType, Datetime, Decimal, Duration, List, Map, Null, Schema, String, Struct
from lite.engine.arrow import arrow_type, from_storage, without_null
from lite.engine.scan import MemorySource, check_width
from lite.errors import DataError, LimitError
from lite.notices import Notice, format_names
from lite.runtime.patches.arro3 import nulls

MAX_DEPTH = 32
_EPOCH = datetime.datetime(1970, 1, 1)
_EPOCH_IN_UTC = _EPOCH.replace(tzinfo=datetime.UTC)
_MICROSECOND = datetime.timedelta(microseconds=1)
Column = tuple[Array, DataType]


def nesting_error(name: str) -> LimitError:
    return LimitError(f"{name} nests more than {MAX_DEPTH} levels deep, which is the limit.")


class ColumnBuilder:
    """A column whose values have no common type becomes text, and `mixed` names it.

    With `trusts_hints`, the values were decoded from a schema, so they fit the hinted types.
    """

    def __init__(self, source: str, trusts_hints: bool = False) -> None:
        self._source = source
        self._trusts_hints = trusts_hints
        self.mixed: dict[str, None] = {}

    def build(self, values: Sequence[Any], name: str, hint: DataType = Null, depth: int = 0) -> Column:
        """The type is `hint`, or one that is wider."""
        if depth > MAX_DEPTH:
            raise nesting_error(self._source)
        types = set(map(type, values)) - {type(None)}
        column: Column | None = None
        if not types:
            column = nulls(len(values)).cast(arrow_type(without_null(hint))), hint
        elif types <= {list, tuple} and (hint == Null or isinstance(hint, List)):
            column = self._lists(values, name, hint.inner if isinstance(hint, List) else Null, depth)
        elif types == {dict} and isinstance(hint, Map):
            column = self._maps(values, name, hint, depth)
        elif types == {dict} and (hint == Null or isinstance(hint, Struct)):
            column = self._structs(values, name, dict(hint.fields) if isinstance(hint, Struct) else {}, depth)
        elif not dtypes.is_nested(hint):
            column = self._build_scalars(values, types, hint)
        if column is None:
            self.mixed[name] = None
        return column or _plain(_map_non_null(values, as_text), String)

    def _build_scalars(self, values: Sequence[Any], types: set[type], hint: DataType) -> Column | None:
        # Beside exact numbers, a float counts as the decimal that it prints as.
        is_exact = isinstance(hint, Decimal) and types <= {int, float, decimal.Decimal}
        column = _decimals(values) if is_exact else _scalars(values, types)
        if column is None or hint in (Null, column[1]):
            return column
        array, dtype = column
        if self._trusts_hints:
            return array.cast(arrow_type(hint)), hint
        if dtypes.Float64 in (hint, dtype) and types <= {int, float, decimal.Decimal} and dtypes.is_numeric(hint):
            return _numbers(values, types | {float})
        if (wider := dtypes.supertype(hint, dtype)) is None:
            return None
        converted = array.cast(arrow_type(wider))
        return (converted, wider) if converted.null_count == array.null_count else None

    def _lists(self, values: Sequence[Any], name: str, hint: DataType, depth: int) -> Column:
        items, inner = self.build(list(chain.from_iterable(filter(None, values))), name, hint, depth + 1)
        return _in_lists(values, items, List(inner)), List(inner)

    def _maps(self, values: Sequence[Any], name: str, hint: Map, depth: int) -> Column:
        maps = list(filter(None, values))
        keys, key = self.build(list(chain.from_iterable(maps)), name, hint.key, depth + 1)
        items, item = self.build([each for one in maps for each in one.values()], name, hint.value, depth + 1)
        entries = struct_array(
            [keys, items], fields=[Field("key", keys.type, nullable=False), Field("value", items.type)]
        )
        # A map is laid out as a list of entries, and arro3 can only build the list.
        _, as_list = _in_lists(values, entries, None).__arrow_c_array__()
        dtype = Map(key, item)
        return Array.from_arrow_pycapsule(arrow_type(without_null(dtype)).__arrow_c_schema__(), as_list), dtype

    def _structs(self, values: Sequence[Any], name: str, hints: Schema, depth: int) -> Column | None:
        keys = list(dict.fromkeys([*hints, *keys_of(values)]))
        check_width(f'Column "{name}" of {self._source}', len(keys))
        if not keys or len({str(key).lower() for key in keys if key != ""}) < len(keys):
            return None  # DuckDB has no struct without fields, or with names that differ only in case.
        records = [value or {} for value in values]
        fields = {
            str(key): self.build(
                [record.get(key) for record in records], f"{name}.{key}", hints.get(key, Null), depth + 1
            )
            for key in keys
        }
        arrow_fields = [Field(key, array.type) for key, (array, _) in fields.items()]
        array = struct_array([array for array, _ in fields.values()], fields=arrow_fields, mask=_nulls(values))
        return array, Struct(tuple((key, dtype) for key, (_, dtype) in fields.items()))

    @property
    def notices(self) -> list[Notice]:
        return mixed_notices(list(self.mixed))


def mixed_notices(columns: Sequence[str]) -> list[Notice]:
    return [Notice(f"Values of several kinds are all kept as text in {format_names(columns)}.")] if columns else []


def keys_of(records: Iterable[Mapping[Any, Any] | None]) -> list[Any]:
    """In order of first appearance."""
    # Records mostly share their keys, so the distinct sets of keys are few.
    return list(dict.fromkeys(chain.from_iterable(dict.fromkeys(map(tuple, filter(None, records))))))


def as_text(value: Any) -> str:
    if isinstance(value, bool | dict | list | tuple):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def _nulls(values: Sequence[Any]) -> Array:
    return Array([value is None for value in values], arrow_type(dtypes.Boolean))


def _in_lists(values: Sequence[Any], items: Array, dtype: List | None) -> Array:
    offsets = Array(list(accumulate((len(value or ()) for value in values), initial=0)), arrow_type(dtypes.Int32))
    return list_array(offsets, items, type=arrow_type(without_null(dtype)) if dtype else None, mask=_nulls(values))


def _map_non_null(values: Sequence[Any], change: Callable[[Any], Any]) -> list[Any]:
    return [None if value is None else change(value) for value in values]


def _plain(values: Sequence[Any], dtype: DataType) -> Column:
    try:
        return Array(values, arrow_type(dtype)), dtype
    except UnicodeEncodeError as error:
        raise DataError(f"{error.object[:60]!a} is not valid Unicode: it contains half of a surrogate pair.") from None


def _from_integers(counts: Sequence[int | None], dtype: DataType) -> Column:
    array = Array(counts, arrow_type(dtypes.Int32 if dtype == dtypes.Date else dtypes.Int64))
    return from_storage(array.cast(arrow_type(Datetime())) if isinstance(dtype, Datetime) else array, dtype), dtype


def _scalars(values: Sequence[Any], types: set[type]) -> Column | None:
    plain = {bool: dtypes.Boolean, str: String, bytes: dtypes.Binary, float: dtypes.Float64}
    if len(types) == 1 and types <= plain.keys():
        return _plain(values, plain[next(iter(types))])
    if types <= {int, float, decimal.Decimal}:
        return _numbers(values, types)
    if types == {datetime.date}:
        epoch = _EPOCH.toordinal()
        return _from_integers([day and day.toordinal() - epoch for day in values], dtypes.Date)
    if types <= {datetime.date, datetime.datetime}:
        return _timestamps(values)
    if types == {datetime.time}:
        nanos = _map_non_null(values, lambda time: _micros(datetime.datetime.combine(_EPOCH, time)) * 1000)
        return _from_integers(nanos, dtypes.Time)
    if types == {datetime.timedelta}:
        return _from_integers(_map_non_null(values, lambda span: span // _MICROSECOND), Duration())
    return None


def _numbers(values: Sequence[Any], types: set[type]) -> Column | None:
    if types == {int}:
        for dtype in (dtypes.Int64, dtypes.UInt64):
            with suppress(OverflowError):
                return _plain(values, dtype)
    if types <= {int, float} and max(map(abs, [value for value in values if type(value) is int]), default=0) <= 2**53:
        return _plain(values, dtypes.Float64)
    return _decimals(values)


def _decimals(values: Sequence[Any]) -> Column | None:
    exact = _map_non_null(values, lambda number: decimal.Decimal(str(number)))
    present = [number for number in exact if number is not None]
    if not all(number.is_finite() for number in present):
        return None
    scale = max(0, *(-number.as_tuple().exponent for number in present))
    if scale + max(0, *(number.adjusted() + 1 for number in present)) > dtypes.MAX_PRECISION:
        return None
    texts, _ = _plain(_map_non_null(exact, "{:f}".format), String)
    return texts.cast(arrow_type(Decimal(scale=scale))), Decimal(scale=scale)


def _micros(timestamp: datetime.date) -> int:
    if not isinstance(timestamp, datetime.datetime):
        timestamp = datetime.datetime.combine(timestamp, datetime.time())
    return (timestamp - (_EPOCH if timestamp.utcoffset() is None else _EPOCH_IN_UTC)) // _MICROSECOND


def _timestamps(values: Sequence[Any]) -> Column | None:
    zones = {getattr(value, "tzinfo", None) for value in values if value is not None}
    if None in zones and len(zones) > 1:
        return None
    names = {zone and getattr(zone, "key", "UTC") for zone in zones}
    return _from_integers(_map_non_null(values, _micros), Datetime("us", names.pop() if len(names) == 1 else "UTC"))


def source_of_columns(
    name: str, columns: Mapping[str, Sequence[Any]], notices: Sequence[Notice] = (), schema: Schema | None = None
) -> MemorySource:
    check_width(name, len(columns))
    if not columns:
        raise DataError(f"{name} has no columns.")
    if len({len(values) for values in columns.values()}) > 1:
        raise DataError(f"The columns of {name} differ in length.")
    builder = ColumnBuilder(name, trusts_hints=schema is not None)
    built = {
        column: builder.build(values, column, (schema or {}).get(column, Null)) for column, values in columns.items()
    }
    batch = RecordBatch.from_pydict({column: array for column, (array, _) in built.items()})
    return MemorySource(
        name, {column: dtype for column, (_, dtype) in built.items()}, [batch], [*notices, *builder.notices]
    )


def source_of_rows(
    name: str, schema: Schema, rows: Sequence[Sequence[Any]], notices: Sequence[Notice] = ()
) -> MemorySource:
    columns = {column: [row[position] for row in rows] for position, column in enumerate(schema)}
    return source_of_columns(name, columns, notices, schema)
