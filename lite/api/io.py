"""Where frames come from."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from arro3.core import RecordBatchReader

from lite.api import session
from lite.api.arguments import options_of
from lite.api.frame import LazyFrame, PathLike
from lite.engine.source import MemorySource, Source
from lite.errors import DataError
from lite.formats.common import File, schema_of
from lite.formats.options import ReadOptions
from lite.formats.reading import open_source
from lite.formats.values import keys_of, source_of_columns
from lite.plan.relations import Scan


def frame_of(source: Source) -> LazyFrame:
    return LazyFrame(Scan((), source))


def read(path: PathLike, **settings: Any) -> LazyFrame:
    """A file of any format, with the defaults and the settings of the Read data node."""
    return read_with(os.fspath(path), options_of(ReadOptions, **settings))


def read_with(path: str, options: ReadOptions) -> LazyFrame:
    with session.current_run() as run:
        return frame_of(open_source(run.engine, File(os.path.basename(path), run.files.open(path)), options))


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
            return frame_of(open_source(session.engine(), data, ReadOptions()))
        case str() | os.PathLike():
            return read(data)
        case Mapping():
            return from_dict(data)
        case list():
            return from_dicts(data)
    return from_arrow(data)


def read_catalog_table(table_name: str) -> LazyFrame:
    with session.current_run() as run:
        return LazyFrame(run.catalog.read(table_name))


def write_catalog_table(frame: LazyFrame, table_name: str, **options: Any) -> LazyFrame:
    return frame.write_catalog_table(table_name, **options)
