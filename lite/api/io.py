"""Where frames come from."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from arro3.core import RecordBatchReader

from lite.api import session
from lite.api.frame import LazyFrame, frame_of
from lite.api.reading import read, read_with
from lite.api.writing import PathLike
from lite.engine.source import MemorySource
from lite.errors import DataError
from lite.formats.common import File, schema_of
from lite.formats.folders import Tree
from lite.formats.options import ReadOptions
from lite.formats.values import keys_of, source_of_columns
from lite.runtime.lent import LentFile


def from_dict(data: Mapping[str, Sequence[Any]]) -> LazyFrame:
    return frame_of(source_of_columns("The data", {name: list(values) for name, values in data.items()}))


def from_dicts(rows: Sequence[Mapping[str, Any]]) -> LazyFrame:
    return from_dict({name: [row.get(name) for row in rows] for name in keys_of(rows)})


def from_arrow(table: Any) -> LazyFrame:
    """Anything with the Arrow PyCapsule interface, such as a PyArrow table or a Polars frame."""
    if not hasattr(table, "__arrow_c_stream__") and not hasattr(table, "__arrow_c_array__"):
        raise DataError(f"A {type(table).__name__} is not an Arrow table.")
    reader = RecordBatchReader.from_arrow(table)
    schema, notices = schema_of(reader.schema)
    return frame_of(MemorySource("The Arrow table", schema, list(reader), notices))


def from_anything(data: Any) -> LazyFrame:
    """A dataset as a host or a caller hands it over."""
    match data:
        case LazyFrame():
            return data
        case File():
            return read_with(data.name, ReadOptions(), tree=Tree(session.engine(), LentFile(data.name, data.blob))).rows
        case str() | os.PathLike():
            return read(data)
        case Mapping():
            return from_dict(data)
        case list():
            return from_dicts(data)
    return from_arrow(data)


def write_excel(sheets: Mapping[str, LazyFrame], file: PathLike) -> None:
    """One workbook, with a sheet for each frame."""
    with session.current_run():
        for name, frame in sheets.items():
            frame.write_excel(file, worksheet=name)


def write_excel_cell(file: PathLike, cell: str, value: Any, *, sheet_name: str = "Sheet1") -> None:
    from_dict({"value": [value]}).write_excel(file, worksheet=sheet_name, cell=cell, include_header=False)
