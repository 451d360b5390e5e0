"""From a sheet to a table. Dates and times are the sheet's own, in no time zone."""

import datetime
from bisect import bisect_left
from collections.abc import Collection, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from lite.dtypes import DataType, Int64, Null
from lite.engine.core import Engine
from lite.engine.scan import check_width
from lite.errors import FileError, LimitError
from lite.formats.cells import SAMPLE_ROWS, Cells, EdgeRows, FormatHints
from lite.formats.codecs.excel.hidden import shown_columns, shown_rows
from lite.formats.codecs.excel.ranges import Area, column_letters, parse_area
from lite.formats.codecs.excel.sheet import Sheet, open_sheet
from lite.formats.codecs.excel.sparse import MAX_SPARSE_CELLS, EmptyRow, StrayCellError
from lite.formats.codecs.excel.tables import PlacedSheet, as_texts, cell_text, place_sheet, sample_of, used_rows
from lite.formats.codecs.records import cells_of
from lite.formats.common import File
from lite.formats.files.expansion import check_expansion
from lite.formats.inference.ambiguities import (
    ambiguity_notice,
    float_noise_notice,
    numeric_dates_notice,
    stored_as_text_notice,
)
from lite.formats.inference.candidates import Guesser, format_hints_of
from lite.formats.inference.footer import LAST_ROWS, Footer
from lite.formats.layout.placement import Part
from lite.formats.layout.questions import area_of
from lite.formats.layout.tables import find_tables
from lite.formats.options import ReadOptions
from lite.formats.values import source_of_columns
from lite.notices import Choice, Notice, format_count

_COMPATIBLE_TYPES: list[set[type]] = [
    {bool},
    {str},
    {datetime.date, datetime.datetime},
    {datetime.time},
    {datetime.timedelta},
]


class _Column(NamedTuple):
    values: Sequence[Any]
    is_inferred: bool = False
    notice: Notice | None = None
    dtype: DataType = Null


def _merged_notice(sheet: Sheet, areas: Sequence[Area]) -> list[Notice]:
    tops = sorted(sheet.merged)
    inside = [
        left
        for area in areas
        for (_, left), _ in tops[bisect_left(tops, ((area.top, 0),)) : bisect_left(tops, ((area.bottom, 0),))]
        if area.left <= left < area.right
    ]
    fill = Choice("Repeat the value in each cell", ("fill_merged",), True)
    text = f"The table has {format_count(len(inside), 'merged range')}. The value of each is in its first cell only."
    return [Notice(text, "warning", (fill,))] if inside else []


def _fill_merged(file: File, sheet: Sheet) -> None:
    cells = text = 0
    for (top, left), (bottom, right) in sheet.merged:
        row_indexes, width = range(len(sheet.rows))[top : bottom + 1], len(sheet.rows[0][left : right + 1])
        if not row_indexes or not width or (value := sheet.rows[top][left]) is None:
            continue
        text += len(row_indexes) * width * len(str(value).encode())
        check_expansion(file.name, file.blob.size, text, "merged cells")
        for index in row_indexes:
            if type(sheet.rows[index]) is EmptyRow:
                sheet.rows[index], cells = list(sheet.rows[index]), cells + len(sheet.rows[index])
                if cells > MAX_SPARSE_CELLS:
                    raise LimitError(f"The merged cells of {file.name} span more than {MAX_SPARSE_CELLS:,} empty ones.")
            sheet.rows[index][left : left + width] = [value] * width


def _numbers(name: str, cells: Sequence[Any]) -> _Column:
    """A workbook has one kind of number, so a column is of integers where all its numbers are whole."""
    all_integers = all(map(float.is_integer, map(float, filter(None, cells))))
    all_integers = all_integers and max(map(abs, filter(None, cells)), default=0) < 2**53
    first = [str(int(cell) if all_integers else cell) for cell in cells[:SAMPLE_ROWS] if cell is not None]
    notice = numeric_dates_notice(name, first) or float_noise_notice(name, first)
    return _Column(cells, notice=notice, dtype=Int64 if all_integers else Null)


def _column(name: str, cells: Sequence[Any], options: ReadOptions) -> _Column:
    kinds = set(map(type, cells)) - {type(None)}
    if str in kinds and "" in cells:
        return _column(name, [cell if cell != "" else None for cell in cells], options)
    if kinds and kinds <= {int, float}:
        return _numbers(name, cells)
    texts = list(
        islice(
            (text for cell in cells if isinstance(cell, str) and (text := cell.strip())), SAMPLE_ROWS * (str in kinds)
        )
    )
    if any(kinds <= alike for alike in _COMPATIBLE_TYPES):
        return _Column(cells, notice=stored_as_text_notice(name, texts) if options.infer_types else None)

    # Mixed cells all become text for type inference, so the numbers must use the same decimal separator as the text.
    guess = Guesser(FormatHints(has_ambiguous_points=True), options.columns.get(name)).guess(texts)
    point = "," if getattr(guess.value_format, "format", None) == "1.234,5" else "."
    as_text = [
        cell if cell is None else cell_text(cell).replace(".", point if type(cell) is float else ".") for cell in cells
    ]
    is_ambiguous = bool(guess.candidates) and not guess.is_decided
    return _Column(
        as_text, is_inferred=not is_ambiguous, notice=ambiguity_notice(name, guess, texts) if is_ambiguous else None
    )


def read_excel(engine: Engine, file: File, options: ReadOptions) -> Cells:
    try:
        sheet = open_sheet(engine, file, options, parse_area(options.range) if options.range else None)
    except StrayCellError as error:
        raise LimitError(str(error), choices=_range_choices(engine, file, options, error.width)) from None
    if options.range and ":" not in options.range and options.range[-1].isdigit():
        return _one_cell(engine, file, sheet, options)
    placed = place_sheet(f'The sheet "{sheet.name}" of {file.name}', sheet, options)
    if placed.placement.question:
        raise placed.placement.question
    if options.fill_merged:
        _fill_merged(file, sheet)
    return _table(engine, file, sheet, options, placed)


def _range_choices(engine: Engine, file: File, options: ReadOptions, width: int) -> list[Choice]:
    """Offer a range that leaves out a stray cell. It has no last row, so that it also works for a longer file."""
    if not width or options.range:
        return []
    start = Area(0, 0, 200, width)
    has_known_start = options.skip_rows is not None or not options.has_header
    sheet = open_sheet(engine, file, options, start)
    first = find_tables(sample_of(file.name, sheet, start.within(_whole(sheet)), options))[0]
    top = 0 if has_known_start else first.rows[first.head.top].index
    near = f"A{top + 1}:{column_letters(width - 1)}"
    return [Choice(f"Read {near}", ("range",), near)]


def _whole(sheet: Sheet) -> Area:
    return Area(0, 0, len(sheet.rows), len(sheet.rows[0]))


def _one_cell(engine: Engine, file: File, sheet: Sheet, options: ReadOptions) -> Cells:
    area = parse_area(options.range or "")
    if options.fill_merged:
        _fill_merged(file, sheet)
    value = sheet.rows[area.top][area.left] if area.overlaps(_whole(sheet)) else None
    cells = _cells(engine, file, sheet, options, {"Column 1": [value]}, [area.top])
    cells.detected |= {"range": str(area), "skip_rows": "0"}
    return cells


def _cells(
    engine: Engine, file: File, sheet: Sheet, options: ReadOptions, columns: dict[str, list[Any]], rows: Sequence[int]
) -> Cells:
    built = {
        name: _Column(cells, is_inferred=True) if sheet.is_text else _column(name, cells, options)
        for name, cells in columns.items()
    }
    types = {name: column.dtype for name, column in built.items()}
    source = source_of_columns(file.name, {name: column.values for name, column in built.items()}, schema=types)
    inferred = [name for name, column in built.items() if column.is_inferred]
    cells = cells_of(engine, source, inferred, [index + 1 for index in rows])
    cells.format_hints = (
        format_hints_of(chain.from_iterable(cells.samples.values())) if sheet.is_text else FormatHints(has_numbers=True)
    )
    cells.found += [*sheet.notices, *filter(None, (column.notice for column in built.values()))]
    cells.detected, cells.suggestions = {"sheet": sheet.name}, {"sheet": sheet.all_names}
    return cells


def _data_area(part: Part, area: Area) -> Area:
    columns = [area.left + column for column in part.columns.values()] or [0]
    return Area(part.start, min(columns), min(part.end, area.bottom), max(columns) + 1)


def _table(
    engine: Engine, file: File, sheet: Sheet, options: ReadOptions, placed: PlacedSheet, totals: Collection[int] = ()
) -> Cells:
    """`totals` are the numbers, among the rows of data, of those to leave out."""
    area, placement, skipped = placed
    parts, notices = placement.parts, list(placement.notices)
    if not placement.names:
        raise FileError(f'There are no values to read in the sheet "{sheet.name}" of {file.name}.')
    check_width(file.name, len(placement.names))
    areas = [_data_area(part, area) for part in parts]
    used = [used_rows(sheet.rows, each) for each in areas]
    blank = sum(rows[-1] + 1 - each.top - len(rows) for rows, each in zip(used, areas, strict=True) if rows)
    if options.table_number and options.skip_footer:
        used[-1], skipped = used[-1][: -options.skip_footer], used[-1][-options.skip_footer :]
    rows = list(chain.from_iterable(used))
    left_out = {row.index for part in parts for row in part.left_out}
    rows, hidden_rows = shown_rows(sheet.hidden, [i for i in rows if i not in left_out] if left_out else rows, options)
    last_indexes = [*rows[-LAST_ROWS:], *skipped]
    rows = [index for ordinal, index in enumerate(rows) if ordinal not in totals] if totals else rows
    on_sheet = {area.left + column: name for name, column in parts[0].columns.items()}
    shown, hidden_columns = shown_columns(sheet.hidden, on_sheet, options)
    hidden = set(on_sheet.values()).difference(shown)
    names = [name for name in placement.names if name not in hidden]

    columns: dict[str, list[Any]] = {name: [] for name in [*names, *filter(None, [placement.title_column])]}
    kept = set(rows) if len(parts) > 1 else set()
    for part, own in zip(parts, used, strict=True):
        own = [index for index in own if index in kept] if len(parts) > 1 else rows
        flat, width = list(chain.from_iterable(map(sheet.rows.__getitem__, own))), len(sheet.rows[0])
        for name, values in columns.items():
            filler = part.title if name == placement.title_column else None
            values += flat[area.left + part.columns[name] :: width] if name in part.columns else [filler] * len(own)
    cells = _cells(engine, file, sheet, options, columns, rows)

    def texts(part: Part, indexes: Sequence[int]) -> list[list[str]]:
        positions = [part.columns.get(name) for name in columns]
        return as_texts([[None if at is None else sheet.rows[i][area.left + at] for at in positions] for i in indexes])

    last_rows = texts(parts[-1], last_indexes)
    footer = Footer(list(columns), last_rows, options.skip_footer)
    notices += [*hidden_rows, *hidden_columns, *footer.notices]
    notices += [] if options.fill_merged else _merged_notice(sheet, areas)
    notices += [Notice(f"Skipped {format_count(blank, 'empty row')}.")] if blank else []
    cells.found, cells.total = notices + cells.found, footer.total
    cells.edges = EdgeRows(texts(parts[0], rows[:1]), last_rows, partial(_table, engine, file, sheet, options, placed))
    first = parts[0].table
    whole = _whole(sheet).within(parse_area(options.range)) if options.range else _whole(sheet)
    whole = area_of(first) if options.table_number else whole
    cells.detected |= {"range": str(whole), "skip_rows": str(first.rows[first.head.top].index - whole.top)}
    return cells
