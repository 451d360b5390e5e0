"""Handles sheets that have a cell far from the others. calamine allocates every cell in between, even empty ones."""

import re
from operator import methodcaller
from typing import Any, NamedTuple

from lite.engine.scan import MAX_COLUMNS as MAX_TABLE_COLUMNS
from lite.errors import LimitError
from lite.formats.codecs.excel.grid import cells_in, rows_in
from lite.formats.codecs.excel.markup import Element, required
from lite.formats.codecs.excel.ranges import MAX_COLUMNS, MAX_ROWS, Area, cell_name, column_number

MAX_CELLS = 40_000_000
MAX_SPARSE_CELLS = 8_000_000
# A sheet is sparse if it has this many cells for each one with a value.
SPARSE = 8
_FEW_CELLS = 1_000_000
# A shorter run of empty rows stays, which spares renumbering the rows after it.
_LONG_GAP = 32
_REFERENCE = re.compile(r"""(<(?:[\w.-]+:)?c(?:\s[^<>]*?)?\sr=["'][A-Z]+)[0-9]+""")


class EmptyRow(list[Any]):
    """One of these stands for all the rows of a gap, so it must not be changed."""


class StrayCellError(LimitError):
    """`width` is the number of columns that the sheet's other values take."""

    width = 0


class Compacted(NamedTuple):
    """A sheet without its long gaps. `row_indexes` has the original index of each row of `xml`."""

    xml: str
    row_indexes: list[int]
    is_cropped: bool

    def expanded(self, rows: list[list[Any]]) -> list[list[Any]]:
        rows = rows or [[None]]
        row_indexes = self.row_indexes[: len(rows)] or [0]
        spread: list[list[Any]] = [EmptyRow([None] * len(rows[0]))] * (row_indexes[-1] + 1)
        for row_index, row in zip(row_indexes, rows, strict=True):
            spread[row_index] = row
        return spread


def span_of(xml: bytes) -> int:
    """An upper bound on the number of cells from A1 to the last row and column with a value.

    It runs no per-cell Python.
    """
    end = xml.rfind(b"c>")
    last = re.match(rb' r="([A-Z]+)([0-9]+)', xml[max(0, xml.rfind(b' r="', 0, end)) :][:40])
    if end < 0 or last is None:
        numbers = re.findall(rb"""\sr=["'][A-Z]*([0-9]+)""", xml)
        height = max([xml.count(b"row>") // 2, xml.count(b"row/>"), *map(int, set(numbers))])
        columns = set(re.findall(rb"""\sr=["']([A-Z]+)""", xml))
        tags = max(map(methodcaller("count", b"<"), xml.split(b"row>")))
        return height * max([tags, *(column_number(each.decode()) for each in columns)])
    # Only a cell to the right of the last one, or a row that is far out of order, can tell more.
    up_to_last = rb"[A-%s][0-9]" % (last[1] if len(last[1]) == 1 else b"Z")
    # The search is twice as fast if it starts with the letter, and looks back for the space.
    columns = {last[1], *re.findall(rb'r="(?!%s)(?<= r=")([A-Z]{1,3})[0-9]+"[^>/]*>' % up_to_last, xml)}
    rows = [last[2], *re.findall(rb'row r="([0-9]{%d,})"[^>/]*>' % (len(last[2]) + 1), xml)]
    return max(map(int, rows)) * max(column_number(letters.decode()) for letters in columns)


def is_sparse(xml: bytes, span: int) -> bool:
    return span > _FEW_CELLS and span > SPARSE * xml.count(b"c>")


def compact_sheet(sheet: str, xml: str, wanted: Area | None) -> Compacted:
    """Remove long runs of empty rows, and the cells below and to the right of `wanted`."""
    data, bounds = required(xml, "sheetData"), wanted or Area(0, 0, MAX_ROWS, MAX_COLUMNS)
    rows: dict[int, tuple[Element, int]] = {}
    for index, row in rows_in(data.content):
        if index < bounds.bottom and (cropped := _crop_row(row, index, bounds.right))[1]:
            rows[index] = cropped
    row_indexes: list[int] = []
    pieces = []
    for index in sorted(rows):
        start = row_indexes[-1] + 1 if row_indexes else 0
        row_indexes += range(start if index - start < _LONG_GAP else index, index + 1)
        row = rows[index][0].with_attributes(r=len(row_indexes))
        pieces.append(
            str(row) if len(row_indexes) == index + 1 else _REFERENCE.sub(rf"\g<1>{len(row_indexes)}", str(row))
        )
    _check_span(
        sheet,
        {index: row_width for index, (_, row_width) in rows.items()},
        len(row_indexes),
        is_chosen=wanted is not None,
    )
    return Compacted(data.with_content("".join(pieces)).put_in(xml), row_indexes, wanted is not None)


def _crop_row(row: Element, top: int, right: int) -> tuple[Element, int]:
    """The row, and the number of columns up to its last value."""
    last = re.match(r'c r="([A-Z]+)', row.content[max(0, row.content.rfind('c r="')) :])
    if last and row.content.endswith("c>") and (row_width := column_number(last[1])) <= right:
        return row, row_width
    cells = [(index, cell) for index, cell in cells_in(row) if cell.content and index < right]
    content = "".join(str(cell.with_attributes(r=cell_name(top, index))) for index, cell in cells)
    return row.with_content(content), max((index + 1 for index, _ in cells), default=0)


def _check_span(sheet: str, row_widths: dict[int, int], height: int, is_chosen: bool) -> None:
    width, filled = max(row_widths.values(), default=0), sum(row_widths.values())
    near = max(
        (each for each in set(row_widths.values()) if each * height <= SPARSE * filled and each <= MAX_TABLE_COLUMNS),
        default=0,
    )
    is_stray = 0 < near < width and not is_chosen
    if width * height > MAX_CELLS or (is_stray and (width * height > MAX_SPARSE_CELLS or width > MAX_TABLE_COLUMNS)):
        farthest = cell_name(max(row_widths, key=row_widths.__getitem__), width - 1)
        error = StrayCellError(
            f"{sheet} has a value in {farthest}, far from the others. A sheet may span {MAX_CELLS:,} cells, "
            f"or {MAX_SPARSE_CELLS:,} if most are empty, and {MAX_TABLE_COLUMNS:,} columns. Read a range, or clear that cell."
        )
        error.width = near
        raise error
