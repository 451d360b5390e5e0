"""The code that reads the cells of a text file or a sheet, as columns of text."""

import codecs
import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from lite.engine.core import Engine
from lite.flow.polars.code import NotInPolarsError, arguments, literal
from lite.flow.polars.layouts import Cells, Grid, header_options, heading, may_be_footer, table_options
from lite.formats.cells import Cells as FileCells
from lite.formats.codecs.csv.dialect import FIXED, Dialect
from lite.formats.codecs.csv.reader import CsvCells, TextLayout
from lite.formats.codecs.csv.records import lines_of, parse
from lite.formats.codecs.excel.ranges import parse_area
from lite.formats.codecs.excel.sheet import open_sheet
from lite.formats.codecs.excel.tables import cell_text, place_sheet
from lite.formats.common import File
from lite.formats.layout.placement import END
from lite.formats.options import ReadOptions

_PIECE_BYTES = 4 << 20


def _has_stray_quote(layout: TextLayout) -> bool:
    """Whether a field has a quote without being in quotes, as in 5" nails. Polars would lose count of the rows."""
    dialect = layout.text.dialect
    quote, separator = re.escape(dialect.quote.encode()), re.escape(dialect.separator.encode())
    quoted = re.compile(b"(?:^|(?<=[%b\n]))%b(?:[^%b]|%b%b)*+%b" % (separator, quote, quote, quote, quote, quote))
    with layout.survey.table.blob.open() as file:
        piece = file.read(3).removeprefix(codecs.BOM_UTF8)
        while more := file.read(_PIECE_BYTES) + file.readline():
            piece += more
            if piece.count(dialect.quote.encode()) % 2 == 0 or len(piece) > 8 * _PIECE_BYTES:
                if dialect.quote.encode() in piece and dialect.quote.encode() in quoted.sub(b"", piece):
                    return True
                piece = b""
    return dialect.quote.encode() in quoted.sub(b"", piece)


def _is_cut_plainly(dialect: Dialect) -> Callable[[str], bool]:
    """Whether a script cuts a line of aligned columns as the engine does, which also makes room for a long number."""

    def test(line: str) -> bool:
        fields, text = next(dialect.reader([line])), line.rstrip()
        if any(" " not in text[at - 1 : at + 1] for at in dialect.cuts if at < len(text)):
            return fields in ([], [text.strip()])
        return fields in ([], [text[start:end].strip() for start, end in pairwise([0, *dialect.cuts, None])])

    return test


def _in_utf8(path: str, layout: TextLayout, options: ReadOptions) -> str:
    try:
        encoding = codecs.lookup(layout.encoding).name
    except LookupError:
        raise NotInPolarsError(f'Python has no encoding "{layout.encoding}". Save the file as UTF-8.') from None
    if encoding in ("utf-8", "utf-8-sig", "ascii") and not options.row_end:
        return path
    if options.row_end or "lossy" in (options.encoding or ""):
        raise NotInPolarsError("It changes the text of its file before reading it. Save the file as plain CSV.")
    return f"as_utf8({arguments(path, literal(layout.encoding), always=bool(options.encoding) or None)})"


def _dialect_options(dialect: Dialect) -> dict[str, Any]:
    quote = None if dialect.quote == '"' else dialect.quote
    return {"separator": None if dialect.separator == "," else dialect.separator, "quote": quote}


def text_cells(path: str, cells: CsvCells, options: ReadOptions) -> str:
    layout = cells.layout
    text, found, dialect = layout.text, layout.survey, layout.text.dialect
    table, part, source = found.table, found.first_part, _in_utf8(path, layout, options)
    if cells.rejects:
        raise NotInPolarsError(f"It rejects the malformed line {cells.rejects[0].line}, which Polars would not skip.")
    if dialect.is_boxed or dialect.quoting == "rows":
        raise NotInPolarsError("Its file has no separator that Polars can split at. Save it as plain CSV.")
    header = part.table.header
    top = header[0].index if header else part.start
    first_row = header[0].cells if header else next((row.cells for row in part.rows), ())
    width, is_uneven = max(len(first_row), part.width), table.allows_short_rows or table.allows_long_rows
    can_scan = (
        dialect.is_standard
        and (dialect.separator + dialect.quote).isascii()
        and found.line_end != "\r"
        and len(table.stretches) == 1
        and len(first_row) == part.width
        and table.stretches[0].title is None
        and not table.allows_long_rows
        and not (dialect.quote and _has_stray_quote(layout))
    )
    scan = {**_dialect_options(dialect), "skip_lines": top or None, "quoted_nulls": found.quotes_all or None}
    is_whole = part.end == END and not (part.left_out or part.footer or layout.totals or text.skipped_footer)
    if can_scan and is_whole and not layout.is_rewritten and part.start == (header[-1].index + 1 if header else top):
        is_unchecked = options.total_row == "keep" or any(map(may_be_footer, found.last_rows[-1:]))
        names = header_options([heading(row.cells) for row in header], part.columns, width)
        rest = {"short_rows": "any" if is_uneven else None, "footer": False if is_unchecked else None}
        return f"scan_csv({arguments(source, **names, **scan, **rest)})"

    def rows() -> Iterator[tuple[int, Cells]]:
        return ((record.line - 1, record.fields) for record in parse(lines_of(text.blob, top), dialect, top + 1))

    empty_text = re.compile(
        rf"(?:^|{re.escape(dialect.separator)}){re.escape(dialect.quote * 2)}(?:$|{re.escape(dialect.separator)})"
    )
    data, has_empty_text = set(), False
    for ordinal, (record, _) in enumerate(table.records()):
        data |= set() if ordinal in layout.totals else {record.line - 1}
        has_empty_text = has_empty_text or bool(dialect.quote and empty_text.search(record.text))
    placement = text.place(found.is_thorough)[0]
    grid = Grid(rows, data, part.columns, placement.parts, placement.title_column)
    if any(each.columns != part.columns for each in placement.parts):
        raise NotInPolarsError("Its file has several tables whose columns differ.")
    given = table_options(grid, options.total_row == "keep")
    sizes = [len(fields) for _, fields in rows() if len(fields) != width and fields]
    if can_scan and max(sizes, default=0) <= width:
        given |= header_options([heading(row.cells) for row in header], part.columns, width) | {"skip_rows": None}
        return f"scan_csv({arguments(source, **given, **scan, short_rows='any' if is_uneven else len(sizes) or None)})"
    if has_empty_text and dialect.is_standard and not found.quotes_all:
        raise NotInPolarsError('Its file is irregular, and tells "" from a missing value. Save it as plain CSV.')
    if dialect.separator == FIXED and not all(map(_is_cut_plainly(dialect), lines_of(text.blob, top))):
        raise NotInPolarsError("The columns of its file are not all aligned. Save it as plain CSV.")
    split = {
        "cuts": list(dialect.cuts) or None,
        **_dialect_options(dialect),
        "skip_lines": top or None,
        "spaced": dialect.spaced or None,
        "backslash": dialect.quoting == "backslash" or None,
        "uneven_rows": "any" if is_uneven else len(sizes) or None,
    }
    given["skip_rows"] = None
    return f"table_in({arguments(f'split_rows({arguments(source, str(width), **split)})', **given)})"


def sheet_cells(engine: Engine, path: str, sheet_code: str, file: File, cells: FileCells, options: ReadOptions) -> str:
    """`sheet_code` is the code of the sheet's name."""
    if options.range and ":" not in options.range:
        raise NotInPolarsError("It reads a single cell. Give a range, or read the whole sheet.")
    sheet = open_sheet(engine, file, options)
    if sheet.is_text or file.blob.open().read(2) not in (b"PK", b"\xd0\xcf"):
        raise NotInPolarsError("Its file is not a real workbook. Save it as .xlsx.")
    if options.fill_merged and sheet.merged:
        raise NotInPolarsError("It repeats the values of merged cells, which Polars does not see.")
    if "skip" in (options.hidden_rows, options.hidden_columns) or options.placeholders == "empty":
        raise NotInPolarsError("It leaves out hidden cells or placeholders, which Polars does not tell from others.")
    if any("zeros that the sheet shows" in notice.text for notice in sheet.notices):
        raise NotInPolarsError("Its sheet shows numbers with leading zeros, which Polars does not see.")
    area, placement, _ = place_sheet(sheet.name, sheet, options)
    # A script gets an error cell as empty, and its cells start at the first column that has a value.
    texts = [["" if hasattr(cell, "value") else cell_text(cell) for cell in row] for row in sheet.rows]
    left = min((next(at for at, cell in enumerate(row) if cell) for row in texts if any(row)), default=0)
    part = placement.parts[0]
    columns = {name: area.left + at - left for name, at in part.columns.items()}
    if any(each.columns != part.columns for each in placement.parts) or min(columns.values()) < 0:
        raise NotInPolarsError("Its sheet has several tables whose columns differ.")
    data = {place.line - 1 for place in cells.locate(range(cells.count(engine))).values()}
    for index in data:
        if error := next((c for at in columns.values() if hasattr(c := sheet.rows[index][at + left], "value")), None):
            raise NotInPolarsError(
                f"Row {index + 1} of its sheet has the error {error.value}, which Polars reads as empty."
            )
    top = part.table.header[0].index if part.table.header else 0
    bottom = parse_area(options.range).bottom if options.range else END
    rows = [(index, row[left:]) for index, row in enumerate(texts[:bottom])]
    given = table_options(
        Grid(lambda: rows, data, columns, placement.parts, placement.title_column), options.total_row == "keep"
    )
    # The script takes the first row that has the header's cells.
    is_repeated = not placement.title_column and any(heading(row) == heading(rows[top][1]) for _, row in rows[:top])
    given["skip_rows"] = top if is_repeated else given["skip_rows"]
    cut = f".head({bottom})" * bool(options.range and options.range[-1].isdigit())
    return f"table_in({arguments(f'read_sheet({path}, {sheet_code}){cut}', **given)})"
