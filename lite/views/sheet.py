"""Supports the sheet of Manual input: it finds invalid cells, and parses pasted text into cells."""

import re
from collections.abc import Sequence
from typing import Any, Literal

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from lite.api.expressions.functions import col
from lite.api.frames.lazyframe import LazyFrame
from lite.api.io.constructors import from_cells
from lite.api.io.files import read_with
from lite.api.session import Run
from lite.dtypes import String
from lite.errors import DataError, FileError, LimitError
from lite.formats.files.file_tree import FileTree
from lite.formats.options import ReadOptions
from lite.formats.values import keys_of
from lite.notices import Notice
from lite.runtime.single_file import SingleFile

_MAX_PASTED_CELLS = 100_000
_NAME = "The pasted text"


class CellsRequest(Struct):
    """`formats` has each column's type, date format, number format and unit."""

    formats: list[dict[str, Any]]
    rows: list[list[Any]]
    null_values: list[str] = []


class InvalidCells(Struct):
    places: list[list[int]]


class PasteRequest(Struct):
    text: str
    format: Literal["csv", "json"]
    separator: str | None = None
    has_header: bool = True


class Pasted(Struct):
    """The cells have the text that was pasted. A type of None is left to type inference."""

    names: list[str]
    types: list[str | None]
    rows: list[list[str]]
    notices: list[Notice]


def invalid_cells(request: CellsRequest) -> InvalidCells:
    """The row and column of each cell that its column's type cannot hold."""
    columns = [(str(index), given) for index, given in enumerate(request.formats)]
    read = from_cells(columns, request.rows, strict=False, null_values=request.null_values)
    nulls = read.select(col("*").is_null()).rows()
    places = [
        [row, column]
        for row, (cells, is_null_now) in enumerate(zip(request.rows, nulls, strict=True))
        for column, cell in enumerate(cells)
        if is_null_now[column] and cell is not None and str(cell).strip() not in ("", *request.null_values)
    ]
    return InvalidCells(places)


def parse_paste(run: Run, request: PasteRequest) -> Pasted:
    content = request.text.encode(errors="replace")
    if request.format == "json":
        return _from_json(content)
    options = ReadOptions(format="csv", separator=request.separator, has_header=request.has_header)
    try:
        return _from_csv(run, content, options)
    except FileError as error:
        if not any(choice.path == ("quote",) for choice in error.choices):
            raise
    # Spreadsheets copy a cell such as "Big" box as it is.
    as_text = _from_csv(run, content, replace(options, quote=""))
    return replace(as_text, notices=[*as_text.notices, Notice("The quotes were kept as part of the text.")])


def _check_size(cells: int) -> None:
    if cells > _MAX_PASTED_CELLS:
        raise LimitError(
            f"Manual input takes up to {_MAX_PASTED_CELLS:,} pasted cells. Save them as a file, and drop that."
        )


def _from_csv(run: Run, content: bytes, options: ReadOptions) -> Pasted:
    engine = run.engine
    tree = FileTree(engine, SingleFile(_NAME, engine.runtime.blob_of(content)))
    texts = read_with(run, _NAME, replace(options, infer_types=False), tree=tree).rows
    _check_size(texts.height * len(texts.columns))
    rows = [list(row) for row in texts.fill_null("").rows()]
    as_file = read_with(run, _NAME, options, tree=tree).rows
    # Type inference in the sheet does not know the separator. Between semicolons, 1.250 may be more than a thousand.
    ambiguous = _text_columns(as_file) - _text_columns(from_cells([(name, None) for name in texts.columns], rows))
    paths = {("columns", name) for name in ambiguous}
    ambiguity_notices = [
        each for each in as_file.notices if any(c.path[:2] in paths for choice in each.choices for c in choice.changes)
    ]
    types = ["String" if name in ambiguous else None for name in texts.columns]
    return Pasted(texts.columns, types, rows, [*texts.notices, *ambiguity_notices])


def _text_columns(frame: LazyFrame) -> set[str]:
    return {name for name, dtype in frame.schema.items() if dtype == String}


def _from_json(content: bytes) -> Pasted:
    try:
        records = _records(content)
        names = keys_of(records)
        _check_size(len(records) * len(names))
        raw = [[bytes(record.get(name, b"null")) for name in names] for record in records]
        rows = [[_text(value) for value in row] for row in raw]
    except msgspec.ValidationError:
        raise DataError('The JSON must be a list of records, such as [{"name": "Ann"}].') from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise DataError(f"The text is not valid JSON: {str(error).removeprefix('JSON is malformed: ')}.") from None
    return Pasted(names, [_type_of(column) for column in zip(*raw, strict=True)], rows, [])


def _records(content: bytes) -> list[dict[str, Raw]]:
    """Values stay unparsed, so that a number keeps its digits. An object may wrap the list, or be the one record."""
    if re.match(rb"\s*\{.*\}\s*\n\s*\{", content):  # One record on each line.
        return msgspec.json.Decoder(dict[str, Raw]).decode_lines(content)
    found = msgspec.json.decode(content, type=list[dict[str, Raw]] | dict[str, Raw])
    if isinstance(found, list):
        return found
    inner = [bytes(value) for value in found.values()]
    wraps = len(inner) == 1 and b"".join(inner[0].split()).startswith(b"[{")
    return _records(inner[0]) if wraps else [found]


def _text(value: bytes) -> str:
    return "" if value == b"null" else msgspec.json.decode(value, type=str) if value[:1] == b'"' else value.decode()


def _type_of(values: Sequence[bytes]) -> str | None:
    """JSON tells text from numbers, so "42" stays text."""
    return "String" if any(value[:1] in b'"[{' for value in values) else None
