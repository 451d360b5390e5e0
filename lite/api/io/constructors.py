"""Where frames come from."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from lite.api import session
from lite.api.calls.arguments import options_of
from lite.api.calls.recipes import as_in_polars, recorded
from lite.api.frames.lazyframe import LazyFrame, frame_of
from lite.api.frames.python_data import speaks_arrow
from lite.api.frames.writing import PathLike
from lite.api.io.files import Outputs, only_rows, read_outputs, read_single_file
from lite.errors import DataError
from lite.formats.codecs.arrow.ipc import as_stream
from lite.formats.codecs.manual import typed_table
from lite.formats.common import File
from lite.formats.options import ColumnFormat, ReadOptions


@recorded
def from_dict(data: Mapping[str, Sequence[Any]], schema: Any = None) -> LazyFrame:
    return LazyFrame(data, schema)


@recorded
def from_dicts(rows: Sequence[Mapping[str, Any]], schema: Any = None) -> LazyFrame:
    return LazyFrame(rows, schema)


@as_in_polars
def from_arrow(table: Any) -> LazyFrame:
    """Anything with the Arrow PyCapsule interface, such as a PyArrow table or a Polars frame."""
    if not speaks_arrow(table):
        raise DataError(f"A {type(table).__name__} is not an Arrow table.")
    return LazyFrame(table)


@recorded
def from_cells(
    columns: Sequence[tuple[str, str | Mapping[str, Any] | None]],
    rows: Sequence[Sequence[Any]],
    *,
    strict: bool = True,
    null_values: Sequence[str] = (),
) -> LazyFrame:
    """As Manual input reads what is typed. Each column has a name and a type, or None to detect it.

    In place of the type, a dict may give `type`, `date_format`, `number_format` and `unit`.
    """
    engine = session.current_session().engine
    formats = [
        (name, options_of(ColumnFormat, **given) if isinstance(given, Mapping) else ColumnFormat(type=given))
        for name, given in columns
    ]
    key = repr((columns, rows, strict, null_values))
    return frame_of(engine.remember(key, lambda: typed_table(engine, formats, rows, not strict, null_values)), engine)


def from_anything(data: Any, **settings: Any) -> LazyFrame:
    """A dataset as a host or a caller hands it over, with the settings of the Read data node."""
    return outputs_from_anything(data, **settings).rows


def outputs_from_anything(data: Any, **settings: Any) -> Outputs:
    """Also its rejects, and a report on its files."""
    match data:
        case File():
            with session.current_run() as run:
                return read_single_file(run, data, options_of(ReadOptions, **settings))
        case str() | os.PathLike():
            return read_outputs(data, **settings)
        case LazyFrame():
            frame = data
        case Mapping():
            frame = from_dict(data)
        case list():
            frame = from_dicts(data)
        case _:
            frame = from_arrow(data)
    if not settings:
        return only_rows(frame.engine, frame.plan)
    # As a host's rows come, so that the settings mean the same here.
    return outputs_from_anything(File("rows.arrows", as_stream(frame.engine, frame.plan)[0]), **settings)


def write_excel(sheets: Mapping[str, LazyFrame], file: PathLike) -> None:
    """One workbook, with a sheet for each frame."""
    with session.current_run():
        for name, frame in sheets.items():
            frame.write_excel(file, worksheet=name)


def write_excel_cell(file: PathLike, cell: str, value: Any, *, sheet_name: str = "Sheet1") -> None:
    from_dict({"value": [value]}).write_excel(file, worksheet=sheet_name, cell=cell, include_header=False)
