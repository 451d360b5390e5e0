"""Help for Manual input's sheet: which cells do not fit, and pasted text as cells."""

from typing import Any, Literal

from msgspec import Struct

from lite.api import session
from lite.api.functions import col
from lite.api.io import from_cells
from lite.api.reading import read_with
from lite.dtypes import Null, is_nested
from lite.errors import LimitError
from lite.formats.folders import Tree
from lite.formats.options import ReadOptions
from lite.notices import Notice
from lite.runtime.lent import LentFile
from lite.views.texts import all_as_text

_MOST_CELLS = 100_000


class CellsRequest(Struct):
    types: list[str | None]
    rows: list[list[Any]]


class Misfits(Struct):
    places: list[list[int]]


class PasteRequest(Struct):
    text: str
    format: Literal["csv", "json"]
    separator: str | None = None
    has_header: bool = True


class Pasted(Struct):
    names: list[str]
    types: list[str]
    rows: list[tuple[str, ...]]
    notices: list[Notice]


def misfits(request: CellsRequest) -> Misfits:
    """The row and column of each cell that its column's type cannot hold."""
    types, rows = request.types, request.rows
    read = from_cells([(str(at), dtype) for at, dtype in enumerate(types)], rows, strict=False)
    nulls = read.select(col("*").is_null()).rows()
    places = [
        [row, column]
        for row, (cells, lost) in enumerate(zip(rows, nulls, strict=True))
        for column, cell in enumerate(cells)
        if lost[column] and cell is not None and str(cell).strip()
    ]
    return Misfits(places)


def pasted(request: PasteRequest) -> Pasted:
    """Read as a file would be, and then spelled plainly, so that the cells fit the types."""
    engine, name = session.engine(), "The pasted text"
    tree = Tree(engine, LentFile(name, engine.runtime.blob_of(request.text.encode(errors="replace"))))
    options = ReadOptions(format=request.format, separator=request.separator, has_header=request.has_header)
    frame = read_with(name, options, tree=tree).rows
    schema = frame.schema
    if frame.height * len(schema) > _MOST_CELLS:
        raise LimitError(f"Manual input takes up to {_MOST_CELLS:,} pasted cells. Save them as a file, and drop that.")
    rows = frame.select(text.fill_null("") for text in all_as_text(frame)).rows()
    types = [
        "String" if is_nested(t) or t == Null else str(t).replace("Datetime(us)", "Datetime") for t in schema.values()
    ]
    return Pasted(list(schema), types, rows, [notice for notice in frame.notices if notice.level == "warning"])
