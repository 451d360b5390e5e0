"""Building frames from Python values, and writing workbooks with several sheets."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from lite.api import session
from lite.api.calls.arguments import options_of
from lite.api.calls.recipes import checks_arguments, recorded
from lite.api.frames.lazyframe import LazyFrame, frame_of
from lite.api.frames.python_data import has_arrow_interface
from lite.api.frames.writing import PathLike
from lite.api.io.files import Outputs, only_rows, read_outputs, read_single_file
from lite.errors import DataError
from lite.formats.codecs.arrow.ipc import as_stream
from lite.formats.codecs.manual import typed_table
from lite.formats.column_format import ColumnFormat
from lite.formats.common import File
from lite.formats.options import ReadOptions


@recorded
def from_dict(data: Mapping[str, Sequence[Any]], schema: Any = None) -> LazyFrame:
    """Builds a frame from a dict that maps each column's name to its values.

    >>> lite.from_dict({"id": [1, 2], "name": ["Ann", "Bo"]}).rows()
    [(1, 'Ann'), (2, 'Bo')]
    """
    return LazyFrame(data, schema)


@recorded
def from_dicts(rows: Sequence[Mapping[str, Any]], schema: Any = None) -> LazyFrame:
    """Builds a frame from a dict for each row.

    >>> lite.from_dicts([{"id": 1, "name": "Ann"}, {"id": 2}]).rows()
    [(1, 'Ann'), (2, None)]
    """
    return LazyFrame(rows, schema)


@recorded
def from_records(
    data: Sequence[Any],
    schema: Any = None,
    *,
    schema_overrides: Any = None,
    orient: Literal["row", "col"] | None = None,
) -> LazyFrame:
    """Builds a frame from a list of rows, or of columns.

    >>> lite.from_records([(1, "Ann"), (2, "Bo")], ["id", "name"], orient="row").rows()
    [(1, 'Ann'), (2, 'Bo')]
    """
    return LazyFrame(data, schema, schema_overrides=schema_overrides, orient=orient)


@checks_arguments
def from_arrow(table: Any) -> LazyFrame:
    """Builds a frame from anything with the Arrow PyCapsule interface, such as a PyArrow table or a Polars frame.

    >>> from arro3.core import Array, DataType, Table
    >>> lite.from_arrow(Table.from_pydict({"id": Array([1, 2], DataType.int64())})).rows()
    [(1,), (2,)]
    """
    if not has_arrow_interface(table):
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
    """Parses cells as the Manual input node does. Each column has a name and a type, or None to infer the type.

    In place of the type, a dict may give `type`, `date_format`, `number_format` and `unit`.

    >>> lite.from_cells([("code", "String"), ("amount", None)], [["7", "2.5"]]).rows()
    [('7', 2.5)]
    """
    current = session.current_session()
    engine = current.engine
    formats = [
        (name, options_of(ColumnFormat, **given) if isinstance(given, Mapping) else ColumnFormat(type=given))
        for name, given in columns
    ]
    key = repr((columns, rows, strict, null_values))
    return frame_of(engine.remember(key, lambda: typed_table(engine, formats, rows, not strict, null_values)), current)


def from_anything(data: Any, **settings: Any) -> LazyFrame:
    """Builds a frame from a path, a dict of columns, a list of rows or an Arrow table, with the settings of Read data.

    >>> lite.from_anything([{"id": "7"}], columns={"id": {"type": "Int64"}}).rows()
    [(7,)]
    """
    return outputs_from_anything(data, **settings).rows


def outputs_from_anything(data: Any, **settings: Any) -> Outputs:
    """Like `from_anything`, but returns the `rows` together with the `rejects` and a report on the `files`.

    >>> outputs = lite.outputs_from_anything({"id": [1, 2]})
    >>> outputs.rows.height, outputs.rejects.height
    (2, 0)
    """
    match data:
        case File():
            with session.current_run() as run:
                return read_single_file(run, data, options_of(ReadOptions, **settings))
        case str() | os.PathLike():
            return read_outputs(data, **settings)
        case LazyFrame():
            frame = data._with_plain_types()
        case Mapping():
            frame = from_dict(data)
        case list():
            frame = from_dicts(data)
        case _:
            frame = from_arrow(data)
    if not settings:
        return only_rows(session.current_session(), frame.plan)
    # A host sends its rows as an Arrow stream. Reading these as one too gives the settings the same meaning.
    return outputs_from_anything(File("rows.arrows", as_stream(frame.engine, frame.plan)[0]), **settings)


def write_excel(sheets: Mapping[str, LazyFrame], file: PathLike) -> None:
    """Writes one workbook, with a sheet for each frame.

    >>> orders, returns = lite.from_dict({"id": [1, 2]}), lite.from_dict({"id": [2]})
    >>> lite.write_excel({"Orders": orders, "Returns": returns}, "report.xlsx")
    >>> lite.list_sheets("report.xlsx")
    ['Orders', 'Returns']
    """
    with session.current_run():
        for name, frame in sheets.items():
            frame.write_excel(file, worksheet=name)


def write_excel_cell(file: PathLike, cell: str, value: Any, *, sheet_name: str = "Sheet1") -> None:
    """Writes one value to a cell of a workbook.

    >>> lite.write_excel_cell("report.xlsx", "B2", "Total")
    >>> lite.read_excel_cell("report.xlsx", "B2")
    'Total'
    """
    from_dict({"value": [value]}).write_excel(file, worksheet=sheet_name, cell=cell, include_header=False)
