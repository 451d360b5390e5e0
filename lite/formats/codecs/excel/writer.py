"""Writes sheets into a new workbook, or cells into one that exists."""

import io
import re
from dataclasses import dataclass, field
from typing import IO

from lite import dtypes
from lite.engine.arrow import rows_of
from lite.engine.core import Engine
from lite.errors import LimitError, SettingsError
from lite.formats.codecs.excel.editing import SheetEditor
from lite.formats.codecs.excel.package import SHEET_END, sheet_start, write_package
from lite.formats.codecs.excel.parts import Parts, Pieces
from lite.formats.codecs.excel.ranges import MAX_COLUMNS, MAX_ROWS, Area, parse_area
from lite.formats.codecs.excel.rows import Layout, data_rows, header_row
from lite.formats.common import File, Written, decoding
from lite.formats.write_options import WriteOptions
from lite.notices import Notice, format_count, format_names
from lite.plan.relations import Plan
from lite.runtime.contracts import Blob

_WHOLE_SHEET = Area(0, 0, MAX_ROWS, MAX_COLUMNS)


def check_sheet_name(name: str) -> None:
    if not re.fullmatch(r"(?!')[^\\/?*:\[\]\x00-\x1f]{1,31}(?<!')", name):
        raise SettingsError(f'"{name}" cannot name a sheet: use 1 to 31 characters, and none of \\ / ? * : [ ].')


def _area(engine: Engine, plan: Plan, options: WriteOptions) -> Area:
    """The cells that the table fills."""
    top, left, *_ = parse_area(options.cell or "A1")
    width, room = len(engine.schema(plan)), MAX_ROWS - options.include_header - top
    if (height := engine.count(plan)) > room:
        raise LimitError(f"A sheet holds {room:,} rows, and this table has {height:,}. Write CSV or Parquet instead.")
    if left + width > MAX_COLUMNS:
        raise LimitError(f"The table's {width:,} columns do not fit between {options.cell} and the end of the sheet.")
    return Area(top, left, top + options.include_header + height, left + width)


def _widths(schema: dtypes.Schema) -> list[int]:
    return [
        min(60, max(len(name) + 3, 20 if isinstance(dtype, dtypes.Datetime) else 12)) for name, dtype in schema.items()
    ]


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

    sheets: dict[str, Pieces] = field(default_factory=dict)
    base: File | None = None
    _written: list[tuple[str, Area]] = field(default_factory=list)

    def write(self, engine: Engine, plan: Plan, file: IO[bytes], options: WriteOptions) -> Written:
        check_sheet_name(options.sheet)
        schema, area = engine.schema(plan), _area(engine, plan, options)
        self._reserve(options, area)
        header = list(schema) if options.include_header else []
        if self.base is None and not options.cell:
            rows, written = _rows(engine, plan, header, Layout())
            self.sheets[options.sheet] = [sheet_start(_widths(schema), bool(header)), rows, SHEET_END]
            write_package(file, self.sheets)
            return written

        name = self.base.name if self.base else "The workbook"
        with self.base.blob.open() if self.base else _empty_workbook(options.sheet) as content:
            with decoding(name, "an .xlsx workbook"):
                parts = Parts(name, content)
                editor = SheetEditor(parts, options.sheet, is_frozen=bool(header) and not options.cell)
                layout = Layout(area.top, area.left, counts_from_1904=editor.counts_from_1904)
            if not options.cell:
                layout = layout._replace(style=editor.style_in_column)
            rows, written = _rows(engine, plan, header, layout)
            with decoding(name, "an .xlsx workbook"):
                stale = (
                    editor.write_cells(rows, area, header)
                    if options.cell
                    else editor.replace_cells(rows, area, header, _widths(schema))
                )
                parts.save(file)
        if stale:
            text = f"The formulas on {format_names(stale)} have no results until {name} is opened in a spreadsheet program."
            written.notices.append(Notice(text, "warning"))
        return written

    def _reserve(self, options: WriteOptions, area: Area) -> None:
        """Steps may share a sheet, but no step writes over the cells of another."""
        sheet, reserved = options.sheet.lower(), area if options.cell else _WHOLE_SHEET
        earlier = [each for name, each in self._written if name == sheet]
        if any(reserved.overlaps(each) for each in earlier):
            raise SettingsError(f'Another step writes the sheet "{options.sheet}" too, so one result would be lost.')
        self._written.append((sheet, area))


def _empty_workbook(sheet: str) -> IO[bytes]:
    write_package(content := io.BytesIO(), {sheet: [sheet_start([], is_frozen=False), SHEET_END]})
    return content
