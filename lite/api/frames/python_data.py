"""Turns the data that a frame's constructor is column (dicts, rows or an Arrow table) into a source."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from arro3.core import RecordBatchReader

from lite.api.expressions.base import python_value
from lite.engine.scan import MemorySource
from lite.errors import DataError
from lite.formats.common import schema_of
from lite.formats.values import keys_of, source_of_columns
from lite.notices import format_count


def has_arrow_interface(data: object) -> bool:
    """Whether it has the Arrow PyCapsule interface."""
    return hasattr(type(data), "__arrow_c_stream__") or hasattr(type(data), "__arrow_c_array__")


def source_of(data: Any, names: Any = None, orient: str | None = None) -> MemorySource:
    if has_arrow_interface(data):
        reader = RecordBatchReader.from_arrow(data)
        schema, notices = schema_of(reader.schema)
        return MemorySource("The Arrow table", schema, list(reader), notices)
    if hasattr(data, "ndim"):  # An array of NumPy, in which a row is a row.
        data, orient = python_value(data), orient or "row"
    names = list(names or ())
    if isinstance(data, Mapping):
        columns = _columns_in(data)
        if set(names) == set(columns):
            columns = {name: columns[name] for name in names}
        elif names:
            columns = _name_columns(names, list(columns.values()))
    elif not isinstance(data, Sequence) or isinstance(data, str):
        raise DataError(f"A {type(data).__name__} is not a table.")
    elif all(row is None or isinstance(row, Mapping) for row in data) and (any(data) or not data):
        columns = {name: [(row or {}).get(name) for row in data] for name in names or keys_of(data)}
    elif not all(map(_is_collection, data)):
        columns = _name_columns(names, [list(data)])
    else:
        if fields := getattr(type(data[0]), "_fields", None):  # named tuples
            names, orient = names or list(fields), "row"
        if orient == "row" or (orient is None and names and len(names) != len(data)):
            if len(set(map(len, data))) > 1:
                raise DataError("The rows of the data differ in length.")
            data = list(zip(*data, strict=True))
        default_names = [getattr(each, "name", "") or f"column_{index}" for index, each in enumerate(data)]
        columns = _name_columns(names or default_names, list(map(list, data)))
    if not all(isinstance(name, str) for name in columns):
        raise DataError("The names of the columns must be text.")
    return source_of_columns("The data", {name: _python_values(values) for name, values in columns.items()})


def _python_values(values: list[Any]) -> list[Any]:
    has_numpy = any(kind.__module__ == "numpy" for kind in set(map(type, values)))
    return list(map(python_value, values)) if has_numpy else values


def _columns_in(data: Mapping[str, Any]) -> dict[str, list[Any]]:
    """A single value is repeated in every row, and a nested dict gives the fields of a struct column."""

    def values(column: Any) -> list[Any]:
        if not isinstance(column, Mapping):
            return list(python_value(column))
        fields = _columns_in(column)
        if len(set(map(len, fields.values()))) > 1:
            raise DataError("The fields of a struct in the data differ in length.")
        return [dict(zip(fields, row, strict=True)) for row in zip(*fields.values(), strict=True)]

    lists = {name: values(each) for name, each in data.items() if _is_collection(each)}
    height = next(map(len, lists.values()), 1)
    return {name: lists[name] if name in lists else [each] * height for name, each in data.items()}


def _is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _name_columns(names: list[str], columns: list[list[Any]]) -> dict[str, list[Any]]:
    names = names or ["column_0"]
    if len(set(names)) != len(columns):
        raise DataError(
            f"The data has {format_count(len(columns), 'column')}, but {format_count(len(set(names)), 'name')}."
        )
    return dict(zip(names, columns, strict=False))
