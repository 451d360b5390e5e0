"""Writes sheets into a new workbook, or cells into one that exists."""

import io
import re
import zipfile
from dataclasses import dataclass, field
from typing import IO, Any

from lite import dtypes
from lite.engine.arrow import rows_of
from lite.engine.core import Engine
from lite.errors import FileError, LimitError, SettingsError
from lite.formats.common import File, Written, decoding
from lite.formats.excel.package import SHEET_END, sheet_start, write_package
from lite.formats.excel.ranges import MAX_ROWS, parse_area
from lite.formats.excel.rows import data_rows, header_row
from lite.formats.options import WriteOptions
from lite.notices import Notice, counted
from lite.plan.relations import Plan
from lite.runtime.contracts import Blob


def check_sheet_name(name: str) -> None:
    if not re.fullmatch(r"(?!')[^\\/?*:\[\]\x00-\x1f]{1,31}(?<!')", name):
        raise SettingsError(f'"{name}" cannot name a sheet: use 1 to 31 characters, and none of \\ / ? * : [ ].')


def _sheet(engine: Engine, plan: Plan, options: WriteOptions, top: int) -> tuple[Blob, Written]:
    check_sheet_name(options.sheet)
    schema, room = engine.schema(plan), MAX_ROWS - options.include_header - top
    if (height := engine.count(plan)) > room:
        raise LimitError(f"A sheet holds {room:,} rows, and this table has {height:,}. Write CSV or Parquet instead.")
    widths = [
        min(60, max(len(name) + 3, 20 if isinstance(dtype, dtypes.Datetime) else 12)) for name, dtype in schema.items()
    ]
    spool, written, as_text = engine.runtime.spool(), Written(), 0
    spool.file.write(sheet_start(widths, options.include_header).encode())
    if options.include_header:
        spool.file.write(rows_of(engine.database.batches(header_row(list(schema))))[0][0].encode())
    for batch in written.counting(engine.read(plan, lambda relation: data_rows(relation, 1 + options.include_header))):
        spool.file.write("".join(batch.column(0).to_pylist()).encode())
        as_text += sum(batch.column(1).to_pylist())
    spool.file.write(SHEET_END.encode())
    if as_text:
        why = "long numbers, NaN, zoned or very exact times, and dates before March 1900"
        written.notices.append(
            Notice(f"Wrote {counted(as_text, 'value')} as text, which a cell would change: {why}.", "warning")
        )
    return spool.finish(), written


@dataclass
class Workbook:
    """A workbook as one run builds it up. `base` is the file that it changes, if it does."""

    sheets: dict[str, Blob] = field(default_factory=dict)
    base: File | None = None
    _written: set[tuple[str, str]] = field(default_factory=set)

    def write(self, engine: Engine, plan: Plan, file: IO[bytes], options: WriteOptions) -> Written:
        place = options.sheet.lower(), options.cell.upper()
        if place in self._written or (not options.cell and any(sheet == place[0] for sheet, _ in self._written)):
            raise SettingsError(f'Another node writes the sheet "{options.sheet}" too, so one result would be lost.')
        self._written.add(place)
        corner = parse_area(options.cell) if options.cell else None
        rows, written = _sheet(engine, plan, options, corner.top if corner else 0)
        if self.base is None and corner is None:
            self.sheets[options.sheet] = rows
            write_package(file, self.sheets)
        else:
            width = len(engine.bind(plan).columns)
            written.notices += self._edit(file, rows, options, written.rows + options.include_header, width)
        return written

    def _edit(self, file: IO[bytes], rows: Blob, options: WriteOptions, height: int, width: int) -> list[Notice]:
        import openpyxl

        new = io.BytesIO()
        write_package(new, {options.sheet: rows})
        source = openpyxl.load_workbook(new).worksheets[0]
        notices = []
        if self.base:
            with decoding(self.base.name, "an .xlsx workbook"), self.base.blob.open() as content:
                notices = _check_editable(self.base.name, content)
                workbook = openpyxl.load_workbook(content, rich_text=True)
        else:
            workbook = openpyxl.Workbook()
            workbook.worksheets[0].title = options.sheet
        target = next((each for each in workbook.worksheets if each.title.lower() == options.sheet.lower()), None)
        if target is None or not options.cell:
            position = workbook.index(target) if target else None
            if target:
                workbook.remove(target)
            target = workbook.create_sheet(options.sheet, position)
        top, left, *_ = parse_area(options.cell or "A1")
        for row in source.iter_rows(max_row=height, max_col=width) if height else ():
            for cell in row:
                copy = target.cell(top + (cell.row or 0), left + (cell.column or 0))
                if isinstance(copy, openpyxl.cell.MergedCell):
                    raise FileError(f"The cell {copy.coordinate} is part of a merged range, and cannot be written.")
                copy.value = cell.value
                copy.data_type = {"f": "s", "e": "s"}.get(cell.data_type, cell.data_type)
                if cell.data_type == "d" or copy.number_format == "General":
                    copy.number_format = cell.number_format
        _keep_digits(workbook)
        workbook.save(file)
        return notices


def _keep_digits(workbook: Any) -> None:
    """openpyxl rounds a number to 16 digits as it saves, but leaves one that is handed over as text."""
    for cell in (cell for sheet in workbook.worksheets for cell in sheet._cells.values()):
        if isinstance(cell.value, float) and cell.data_type == "n":
            cell.value, cell.data_type = repr(cell.value), "n"


def _check_editable(name: str, content: IO[bytes]) -> list[Notice]:
    """openpyxl leaves out the parts that it does not know, so a workbook that has any is refused."""
    archive = zipfile.ZipFile(content)
    fragile = {
        "charts": "charts",
        "media": "pictures",
        "vbaProject": "macros",
        "slicers": "slicers",
        "threadedComments": "comment threads",
        "connections": "data connections",
        "drawings/drawing": "drawings",
    }
    for part, what in fragile.items():
        if any(path.startswith(f"xl/{part}") for path in archive.namelist()):
            raise FileError(f"{name} holds {what}, which changing it would lose. Write a new workbook instead.")
    if any(
        b"<f" in archive.read(path).partition(b"<sheetData")[2].partition(b"</sheetData")[0]
        for path in archive.namelist()
        if path.startswith("xl/worksheets/")
    ):
        return [
            Notice(f"The formulas in {name} have no results until it is opened in a spreadsheet program.", "warning")
        ]
    return []
