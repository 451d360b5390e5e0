"""A computed table, held as Arrow."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from arro3.core import RecordBatch, RecordBatchReader, Table

from lite.api.calls.recipes import as_in_polars
from lite.api.frames.eager import Eager
from lite.dtypes import Date, Datetime, Schema, Time
from lite.engine.arrow import dtype_of, rows_of
from lite.engine.source import MemorySource
from lite.errors import DataError
from lite.formats.common import schema_of
from lite.formats.values import keys_of, source_of_columns
from lite.notices import Notice, counted
from lite.runtime.arrays import fields_of

if TYPE_CHECKING:
    from lite.api.frames.lazyframe import LazyFrame


def speaks_arrow(data: object) -> bool:
    return hasattr(type(data), "__arrow_c_stream__") or hasattr(type(data), "__arrow_c_array__")


def source_of(data: Any, names: Any = None, orient: str | None = None) -> MemorySource:
    if speaks_arrow(data):
        reader = RecordBatchReader.from_arrow(data)
        schema, notices = schema_of(reader.schema)
        return MemorySource("The Arrow table", schema, list(reader), notices)
    names = list(names or ())
    if isinstance(data, Mapping):
        columns = _columns_in(data)
        if set(names) == set(columns):
            columns = {name: columns[name] for name in names}
        elif names:
            columns = _named(names, list(columns.values()))
    elif not isinstance(data, Sequence) or isinstance(data, str):
        raise DataError(f"A {type(data).__name__} is not a table.")
    elif all(row is None or isinstance(row, Mapping) for row in data) and (any(data) or not data):
        columns = {name: [(row or {}).get(name) for row in data] for name in names or keys_of(data)}
    elif not all(map(_is_many, data)):
        columns = _named(names, [list(data)])
    else:
        if fields := getattr(type(data[0]), "_fields", None):  # named tuples
            names, orient = names or list(fields), "row"
        if orient == "row" or (orient is None and names and len(names) != len(data)):
            if len(set(map(len, data))) > 1:
                raise DataError("The rows of the data differ in length.")
            data = list(zip(*data, strict=True))
        own = [getattr(each, "name", "") or f"column_{at}" for at, each in enumerate(data)]
        columns = _named(names or own, list(map(list, data)))
    if not all(isinstance(name, str) for name in columns):
        raise DataError("The names of the columns must be text.")
    return source_of_columns("The data", columns)


def _columns_in(data: Mapping[str, Any]) -> dict[str, list[Any]]:
    """A single value stands in every row, and a dict holds the fields of a struct."""

    def values(given: Any) -> list[Any]:
        if not isinstance(given, Mapping):
            return list(given)
        fields = _columns_in(given)
        if len(set(map(len, fields.values()))) > 1:
            raise DataError("The fields of a struct in the data differ in length.")
        return [dict(zip(fields, row, strict=True)) for row in zip(*fields.values(), strict=True)]

    many = {name: values(each) for name, each in data.items() if _is_many(each)}
    height = next(map(len, many.values()), 1)
    return {name: many[name] if name in many else [each] * height for name, each in data.items()}


def _is_many(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _named(names: list[str], columns: list[list[Any]]) -> dict[str, list[Any]]:
    names = names or ["column_0"]
    if len(set(names)) != len(columns):
        raise DataError(f"The data has {counted(len(columns), 'column')}, but {counted(len(set(names)), 'name')}.")
    return dict(zip(names, columns, strict=False))


class DataFrame(Eager):
    """It has the methods of a LazyFrame too, which give one."""

    _table: Table
    notices: list[Notice]

    @as_in_polars
    def __init__(
        self,
        data: Any = (),
        schema: Mapping[str, Any] | Iterable[str | tuple[str, Any]] | None = None,
        *,
        schema_overrides: Mapping[str, Any] | None = None,
        orient: Literal["row", "col"] | None = None,
    ) -> None:
        vars(self).update(vars(_lazy_frame(data, schema, schema_overrides=schema_overrides, orient=orient).collect()))

    @classmethod
    def of_batches(cls, batches: Sequence[RecordBatch], notices: Sequence[Notice]) -> DataFrame:
        frame = object.__new__(cls)
        frame._table = Table.from_batches([batch for batch in batches if batch.num_rows] or batches[:1])
        frame.notices = list(notices)
        return frame

    def lazy(self) -> LazyFrame:
        return _lazy_frame(self._table)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.lazy(), name)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__(requested_schema)

    @property
    def columns(self) -> list[str]:
        return self._table.column_names

    @property
    def schema(self) -> Schema:
        return {field.name: dtype_of(field) for field in fields_of(self._table.schema)}

    @property
    def height(self) -> int:
        return self._table.num_rows

    def rows(self, *, named: bool = False) -> list[Any]:
        if named:
            return self.to_dicts()
        batches = self._table.to_batches()
        try:
            rows = rows_of(batches)
        except (ValueError, OverflowError) as error:
            raise DataError(f"Python cannot hold a value of this table: {error}. Cast it to String first.") from None
        # arro3 gives None for a date or time beyond its own range.
        for position, (name, dtype) in enumerate(self.schema.items()):
            nulls = sum(batch.column(position).null_count for batch in batches)
            if (dtype in (Date, Time) or isinstance(dtype, Datetime)) and sum(
                row[position] is None for row in rows
            ) > nulls:
                raise DataError(f'Python cannot hold a value of column "{name}". Cast it to String first.')
        return rows

    def __repr__(self) -> str:
        return self.shown(self.shape)

    def shown(self, shape: tuple[int, int]) -> str:
        header = [f"{name} ({dtype})" for name, dtype in self.schema.items()]
        first = rows_of(self._table.slice(0, min(10, self.height)).to_batches())
        lines = [header, *(["null" if value is None else str(value) for value in row] for row in first)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join([f"shape: {shape}", *("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)])


def _lazy_frame(*args: Any, **kwargs: Any) -> LazyFrame:
    from lite.api.frames.lazyframe import LazyFrame  # each of the two gives the other

    return LazyFrame(*args, **kwargs)
