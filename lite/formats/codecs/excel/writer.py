"""Writes sheets into a new workbook, or cells into one that exists."""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import IO, NamedTuple

from lite.engine.arrow import rows_of
from lite.engine.core import Engine
from lite.errors import LimitError, SettingsError
from lite.formats.codecs.excel.editing import SheetEditor
from lite.formats.codecs.excel.package import NewSheet, sheet_start, write_package
from lite.formats.codecs.excel.parts import Parts
from lite.formats.codecs.excel.presentation import Presentation, present
from lite.formats.codecs.excel.ranges import MAX_COLUMNS, MAX_ROWS, Area, parse_area
from lite.formats.codecs.excel.rows import AnyStyle, Layout, Style, data_rows, header_row
from lite.formats.common import File, Written, decoding
from lite.formats.write_options import WriteOptions
from lite.notices import Notice, format_count, format_names
from lite.plan.relations import Plan
from lite.runtime.contracts import Blob

_WHOLE_SHEET = Area(0, 0, MAX_ROWS, MAX_COLUMNS)


class _Table(NamedTuple):
    sheet: str
    plan: Plan
    header: list[str]
    area: Area
    look: Presentation


def check_sheet_name(name: str) -> None:
    if not re.fullmatch(r"(?!')[^\\/?*:\[\]\x00-\x1f]{1,31}(?<!')", name):
        raise SettingsError(f'"{name}" cannot name a sheet: use 1 to 31 characters, and none of \\ / ? * : [ ].')


def _area(height: int, width: int, options: WriteOptions) -> Area:
    """The cells that the table fills."""
    top, left, *_ = parse_area(options.cell or "A1")
    room = MAX_ROWS - options.include_header - top
    if height > room:
        raise LimitError(f"A sheet holds {room:,} rows, and this table has {height:,}. Write CSV or Parquet instead.")
    if left + width > MAX_COLUMNS:
        raise LimitError(f"The table's {width:,} columns do not fit between {options.cell} and the end of the sheet.")
    return Area(top, left, top + options.include_header + height, left + width)


def _rows(engine: Engine, plan: Plan, header: list[str], layout: Layout) -> tuple[Blob, Written]:
    spool, written, as_text = engine.runtime.spool(), Written(), 0
    if header:
        spool.file.write(rows_of(engine.database.batches(header_row(header, layout)))[0][0].encode())
    below = layout._replace(top=layout.top + bool(header))
    for batch in written.counting(engine.read(plan, lambda relation: data_rows(relation, below))):
        spool.file.write("".join(batch.column(0).to_pylist()).encode())
        as_text += sum(batch.column(1).to_pylist())
    if as_text:
        earliest = "1904" if layout.counts_from_1904 else "March 1900"
        why = f"long numbers, NaN, zoned or very exact times, and dates before {earliest}"
        written.notices.append(
            Notice(f"Wrote {format_count(as_text, 'value')} as text, which a cell would change: {why}.", "warning")
        )
    return spool.finish(), written


@dataclass
class Workbook:
    """A workbook as one run builds it up. `base` is the file that it changes, if it does."""

    base: File | None = None
    _sheets: dict[str, NewSheet] = field(default_factory=dict)
    _styles: list[AnyStyle] = field(default_factory=lambda: list(Style))
    _written: list[tuple[str, Area]] = field(default_factory=list)

    def write(self, engine: Engine, plans: Mapping[str, Plan], file: IO[bytes], options: WriteOptions) -> Written:
        """Writes a table to each of these sheets, and then the whole workbook to `file`."""
        tables = [self._reserve(engine, plan, sheet, options) for sheet, plan in plans.items()]
        if self.base is None and not options.cell:
            results = [self._add_sheet(engine, table, options.filters) for table in tables]
            write_package(file, self._sheets, [style for style in self._styles if isinstance(style, str)])
        else:
            name = self.base.name if self.base else "The workbook"
            with self.base.blob.open() if self.base else _empty_workbook(tables[0].sheet) as content:
                with decoding(name, "an .xlsx workbook"):
                    parts = Parts(name, content)
                results = [self._edit_sheet(engine, parts, table, options) for table in tables]
                with decoding(name, "an .xlsx workbook"):
                    parts.save(file)
        return Written(sum(each.rows for each in results), [notice for each in results for notice in each.notices])

    def _style_index(self, _: int, style: AnyStyle) -> int:
        if style not in self._styles:
            self._styles.append(style)
        return self._styles.index(style)

    def _add_sheet(self, engine: Engine, table: _Table, has_filters: bool) -> Written:
        layout = Layout(self._style_index, formats=table.look.suggested | table.look.chosen)
        rows, written = _rows(engine, table.plan, table.header, layout)
        start = sheet_start(table.look.widths, bool(table.header))
        self._sheets[table.sheet] = NewSheet([start, rows], table.area if has_filters and table.header else None)
        return written

    def _edit_sheet(self, engine: Engine, parts: Parts, table: _Table, options: WriteOptions) -> Written:
        """The sheet's own number formats stay, unless the user chose others."""
        (sheet, plan, header, area, look), keeps_cells = table, bool(options.cell)
        with decoding(parts.name, "an .xlsx workbook"):
            editor = SheetEditor(parts, sheet, is_frozen=bool(header) and not keeps_cells)
            style = self._style_index if keeps_cells else editor.style_in_column
            is_ours = editor.is_new and not keeps_cells
            formats = look.suggested | look.chosen if is_ours else look.chosen
            layout = Layout(style, area.top, area.left, formats, editor.counts_from_1904)
            if is_ours and header and options.filters:
                editor.add_filters(area)
        rows, written = _rows(engine, plan, header, layout)
        with decoding(parts.name, "an .xlsx workbook"):
            stale = (
                editor.write_cells(rows, area, header, self._styles)
                if keeps_cells
                else editor.replace_cells(rows, area, header, look.widths)
            )
        if stale:
            text = f"The formulas on {format_names(stale)} have no results until {parts.name} is opened in a spreadsheet program."
            written.notices.append(Notice(text, "warning"))
        return written

    def _reserve(self, engine: Engine, plan: Plan, sheet: str, options: WriteOptions) -> _Table:
        """Steps may share a sheet, but no step writes over the cells of another."""
        check_sheet_name(sheet)
        look = present(engine, plan, options)
        area = _area(look.height, len(look.widths), options)
        reserved = area if options.cell else _WHOLE_SHEET
        if any(name == sheet.lower() and reserved.overlaps(each) for name, each in self._written):
            raise SettingsError(f'Another step writes the sheet "{sheet}" too, so one result would be lost.')
        self._written.append((sheet.lower(), area))
        return _Table(sheet, plan, list(engine.schema(plan)) if options.include_header else [], area, look)


def _empty_workbook(sheet: str) -> IO[bytes]:
    write_package(content := io.BytesIO(), {sheet: NewSheet([sheet_start([], is_frozen=False)])})
    return content
