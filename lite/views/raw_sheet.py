"""A file as it lies, with the role that the layout gives each row; and the settings that a user's selection stands for."""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import Struct

from lite.engine.core import Engine
from lite.errors import FileError, SettingsError
from lite.formats.codecs.csv.dialect import FIXED, NO_SEPARATOR
from lite.formats.codecs.csv.records import lines_of, parse, readable
from lite.formats.codecs.csv.text import HEAD_BYTES, Text
from lite.formats.codecs.excel.sheet import open_sheet
from lite.formats.codecs.excel.tables import as_texts, place_sheet
from lite.formats.common import File
from lite.formats.files.encoding import encoding_of, to_utf8
from lite.formats.layout.placement import END, Placement
from lite.formats.layout.questions import anchors_of, area_of
from lite.formats.layout.rows import Row, non_empty_cells
from lite.formats.layout.selection import Selection, layout_for
from lite.formats.layout.tables import titles_of
from lite.formats.options import FORMAT_LABELS, SHEET_FORMATS, ReadOptions, TableLayout
from lite.formats.reading.single_file import identify
from lite.runtime.contracts import read_bytes

Role: TypeAlias = Literal["title", "header", "data", "left_out", "footer", "empty", "other"]
# The settings that place a table by counting, which a selection replaces.
_COUNTED = ("range", "skip_rows", "skip_footer", "table_number", "has_header")
_MAX_TABLES, _MAX_COLUMNS, _MAX_CHARACTERS, _MAX_ROWS = 50, 500, 2000, 1000


class Box(Struct):
    top: int
    left: int
    bottom: int
    right: int


class RawRow(Struct):
    """`index` is the row of the sheet, or the line of the file. `text` is that line."""

    index: int
    cells: list[str]
    role: Role
    text: str | None = None


class RawTable(Struct):
    box: Box
    title: str
    names: list[str]
    first_rows: list[list[str]]
    is_read: bool


class RawSheet(Struct):
    """`problem` says why the table cannot be placed as the settings ask. The roles are then those that were detected."""

    kind: Literal["cells", "lines"]
    file: str
    files: list[str]
    sheet: str | None
    sheets: list[str]
    rows: list[RawRow]
    height: int
    is_height_exact: bool
    width: int
    merged: list[Box]
    tables: list[RawTable]
    selection: Selection
    problem: str | None


def _without_counts(options: ReadOptions, layout: TableLayout) -> ReadOptions:
    defaults = {name: getattr(ReadOptions(), name) for name in _COUNTED}
    return msgspec.structs.replace(options, layout=layout, **defaults)


class Grid:
    """A sheet or a text file, opened once for all the windows of it."""

    def __init__(self, engine: Engine, file: File, options: ReadOptions) -> None:
        self._engine, self._options, self._name = engine, options, file.name
        file, file_format = identify(engine, file, options)
        self._sheet, self._problem = None, None
        if file_format in SHEET_FORMATS:
            self._sheet = open_sheet(engine, file, msgspec.structs.replace(options, format=file_format))
            self._height = len(self._sheet.rows)
        elif file_format == "csv":
            encoding = encoding_of(file, read_bytes(file.blob, HEAD_BYTES), options.encoding)
            self._file = to_utf8(engine.runtime, file, encoding.name)
            self._height = sum(1 for _ in lines_of(self._file.blob)) if options.row_end else _count_lines(self._file)
        else:
            raise SettingsError(f"{file.name} is {FORMAT_LABELS[file_format]}, which has no layout to choose.")
        try:
            self._placement, self._left = self._place(options)
        except (FileError, SettingsError) as error:
            self._problem = str(error)
            self._placement, self._left = self._place(_without_counts(options, TableLayout(cuts=options.layout.cuts)))
        self._shown_text = None if self._sheet else self._text
        self._shown_end = self._end

    def _place(self, options: ReadOptions, marked: Collection[int] = ()) -> tuple[Placement, int]:
        """The placement, and the column from which it counts."""
        if self._sheet:
            area, placement, _ = place_sheet(f'The sheet "{self._sheet.name}"', self._sheet, options, marked)
            self._end = area.bottom
            return placement, area.left
        text = self._text = Text(self._engine.runtime, self._file, options)
        with text.blob.open() as content:
            content.seek(text.end)
            self._end = self._height - len(content.read().splitlines())
        return text.place(bool(options.row_end), self._end, marked)[0], 0

    def window(self, offset: int, limit: int, files: list[str]) -> RawSheet:
        sheet, text, placement, limit = self._sheet, self._shown_text, self._placement, min(limit, _MAX_ROWS)
        if sheet:
            cells = as_texts([row[:_MAX_COLUMNS] for row in sheet.rows[offset : offset + limit]])
            rows = [RawRow(index, row, "empty") for index, row in enumerate(cells, offset)]
        elif text:
            records = islice(parse(lines_of(text.blob, offset), text.dialect, offset + 1), limit)
            rows = [RawRow(r.line - 1, r.fields[:_MAX_COLUMNS], "empty", _shown(r.text.expandtabs())) for r in records]
        for row in rows:
            row.cells = list(map(_shown, row.cells))
        self._give_roles(rows)
        first, last = placement.parts[0], placement.parts[-1]
        columns = [self._left + column for column in first.columns.values()] or [0]
        width = len(sheet.rows[0]) if sheet else max([first.width, *(len(row.cells) for row in rows)])
        bottom = min(last.end, self._shown_end)
        selection = Selection(
            top=first.table.rows[first.table.head.top].index,
            header_rows=first.table.head.height,
            bottom=bottom if bottom < self._height else None,
            left=min(columns),
            right=max(columns) + 1 if max(columns) + 1 < width else None,
            left_out=[row.index for part in placement.parts for row in part.left_out],
            cuts=list(text.dialect.cuts) if text and text.dialect.separator == FIXED else None,
            stack=placement.title_column is not None,
        )
        merged = [Box(*first, bottom + 1, right + 1) for first, (bottom, right) in (sheet.merged if sheet else ())]
        return RawSheet(
            "lines" if text and text.dialect.separator in (FIXED, NO_SEPARATOR) else "cells",
            self._name,
            files,
            sheet.name if sheet else None,
            sheet.all_names if sheet else [],
            rows,
            self._height,
            True,
            min(width, _MAX_COLUMNS),
            [box for box in merged if box.top < offset + limit and box.bottom > offset],
            self._tables(),
            selection,
            self._problem or (str(placement.question) if placement.question else None),
        )

    def _give_roles(self, rows: Sequence[RawRow]) -> None:
        placement = self._placement
        parts = sorted(placement.parts, key=lambda part: part.table.rows[0].index)
        tops = [part.table.rows[0].index for part in parts]
        left_out = {row.index for part in parts for row in part.left_out}
        read = {part.table for part in parts}
        others = [area_of(table) for table in placement.tables[:_MAX_TABLES] if table not in read]
        for row in (row for row in rows if non_empty_cells(row.cells)):
            part = parts[max(0, bisect_right(tops, row.index) - 1)]
            header = [each.index for each in part.table.header]
            if row.index in header or row.index in left_out:
                row.role = "header" if row.index in header else "left_out"
            elif part.start <= row.index < min(part.end, self._shown_end):
                row.role = "data"
            elif any(area.top <= row.index < area.bottom for area in others):
                row.role = "other"
            else:
                row.role = "title" if row.index < part.start else "footer"

    def _tables(self) -> list[RawTable]:
        tables, read = self._placement.tables[:_MAX_TABLES], {part.table for part in self._placement.parts}
        found = []
        for table, title in zip(tables, titles_of(tables)[0], strict=True):
            top, left, bottom, right = area_of(table)
            own = slice(left - table.left, min(right - table.left, _MAX_COLUMNS))
            rows = [list(map(_shown, row.cells[own])) for row in islice((r for r in table.body if r.filled), 3)]
            box = Box(top, self._left + left, bottom, self._left + right)
            found.append(RawTable(box, _shown(title), list(map(_shown, table.names[own])), rows, table in read))
        return found

    def settings_for(self, selection: Selection | None, settings: dict[str, Any]) -> dict[str, Any]:
        """The step's `settings`, with the selection in place of what placed its table before."""
        before = self._options.layout
        unmarked = {name: getattr(before, name) for name in ("cuts", "fill_short_rows", "leave_out_optional")}
        layout = TableLayout(**unmarked) if selection else TableLayout()
        shown = self._shown_text
        if selection and shown and selection.cuts is not None and tuple(selection.cuts) != shown.dialect.cuts:
            layout = msgspec.structs.replace(layout, cuts=sorted(selection.cuts))
        if selection and selection.table is not None:
            tables = self._placement.tables
            if not 0 <= selection.table < len(tables):
                raise SettingsError("That table is no longer in the file.")
            layout = msgspec.structs.replace(layout, **anchors_of(tables[selection.table], tables))
        elif selection and selection.stack:
            layout = msgspec.structs.replace(layout, tables="stack", title_column=before.title_column)
        elif selection:
            marked = {selection.top, *selection.left_out, *[selection.bottom or END] * (selection.bottom is not None)}
            marked = {index for index in marked if index < self._height}

            def place(layout: TableLayout) -> Placement:
                return self._place(_without_counts(self._options, layout), marked)[0]

            rows: dict[int, Row] = {}
            for table in place(msgspec.structs.replace(layout, tables="one")).tables:
                rows |= {row.index: row for row in table.rows}
            layout = layout_for(selection, list(rows.values()), layout, place)
        kept = {name: value for name, value in settings.items() if name not in (*_COUNTED, "layout")}
        return kept | ({"layout": msgspec.to_builtins(layout)} if layout != TableLayout() else {})


def _shown(text: str) -> str:
    return readable(text[:_MAX_CHARACTERS])


def _count_lines(file: File) -> int:
    feeds = returns = 0
    last = b"\n"
    with file.blob.open() as content:
        while piece := content.read(1 << 22):
            feeds, last = feeds + piece.count(b"\n"), piece[-1:]
            returns += 0 if feeds else piece.count(b"\r")
    return (feeds or returns) + (last not in b"\r\n")
