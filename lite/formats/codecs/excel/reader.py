"""From a sheet to a table. Dates and times are the sheet's own, in no time zone."""

import datetime
from collections.abc import Collection, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from lite.dtypes import DataType, Int64, Null
from lite.engine.core import Engine
from lite.engine.scan import check_width
from lite.errors import FileError, LimitError, SettingsError
from lite.formats.cells import SAMPLE_ROWS, Cells, EdgeRows, FormatHints
from lite.formats.codecs.excel.hidden import shown_columns, shown_rows
from lite.formats.codecs.excel.ranges import Area, column_letters, parse_area
from lite.formats.codecs.excel.sheet import Sheet, open_sheet
from lite.formats.codecs.excel.sparse import MAX_SPARSE_CELLS, EmptyRow, StrayCellError
from lite.formats.codecs.excel.tables import as_texts, cell_text, find_tables, used_rows
from lite.formats.codecs.records import cells_of
from lite.formats.common import File, unique_names
from lite.formats.files.expansion import check_expansion
from lite.formats.inference.ambiguities import (
    ambiguity_notice,
    float_noise_notice,
    numeric_dates_notice,
    stored_as_text_notice,
)
from lite.formats.inference.candidates import Guesser, format_hints_of
from lite.formats.inference.footer import LAST_ROWS, Footer
from lite.formats.inference.header import check_title, find_header, missing_header_notice, title_notice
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


def _area(file: File, sheet: Sheet, options: ReadOptions, notices: list[Notice]) -> Area:
    full_area = Area(0, 0, len(sheet.rows), len(sheet.rows[0]))
    if options.range:
        wanted = parse_area(options.range)
        full_area = wanted._replace(
            bottom=min(wanted.bottom, full_area.bottom), right=min(wanted.right, full_area.right)
        )
    if options.range and not options.table_number:
        return full_area
    tables = find_tables(sheet.rows, full_area)
    if options.table_number:
        if options.table_number > len(tables):
            raise SettingsError(
                f'The sheet "{sheet.name}" of {file.name} has only {format_count(len(tables), "table")}.'
            )
        return tables[options.table_number - 1]
    if len(tables) > 1:
        choices = tuple(Choice(f"Read {area}", ("table_number",), number) for number, area in enumerate(tables[:8], 1))
        # Read as one, a lower table's header and rows would pass for rows of the upper one.
        if (
            options.has_header
            and options.skip_rows is None
            and _is_above_another(tables, full_area, options.skip_footer)
        ):
            as_one = Choice("It is one table", ("range",), str(full_area._replace(top=_header_row(sheet, full_area))))
            raise FileError(
                f'The sheet "{sheet.name}" of {file.name} seems to hold {len(tables)} tables. Choose one.',
                choices=[*choices, as_one],
            )
        notices.append(
            Notice(f"The sheet seems to hold {len(tables)} tables, which were read as one.", "warning", choices)
        )
    return full_area


def _is_above_another(tables: Sequence[Area], full_area: Area, skip_footer: int) -> bool:
    return any(tables[0].bottom <= table.top < full_area.bottom - skip_footer for table in tables)


def _header_row(sheet: Sheet, area: Area) -> int:
    return area.top + find_header(as_texts(sheet.rows[area.top : area.top + 200]))


def _merged_notice(sheet: Sheet, data: Area) -> list[Notice]:
    inside = [
        first for first, _ in sheet.merged if data.top <= first[0] < data.bottom and data.left <= first[1] < data.right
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


def _columns(sheet: Sheet, row_indexes: Sequence[int], area: Area) -> list[list[Any]]:
    cells = list(chain.from_iterable(map(sheet.rows.__getitem__, row_indexes)))
    return [cells[index :: len(sheet.rows[0])] for index in range(area.left, area.right)]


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
    return _table(engine, file, sheet, options)


def _range_choices(engine: Engine, file: File, options: ReadOptions, width: int) -> list[Choice]:
    """Offer a range that leaves out a stray cell. It has no last row, so that it also works for a longer file."""
    if not width or options.range:
        return []
    start = Area(0, 0, 200, width)
    has_known_start = options.skip_rows is not None or not options.has_header
    top = 0 if has_known_start else _header_row(open_sheet(engine, file, options, start), start)
    near = f"A{top + 1}:{column_letters(width - 1)}"
    return [Choice(f"Read {near}", ("range",), near)]


def _table(engine: Engine, file: File, sheet: Sheet, options: ReadOptions, left_out: Collection[int] = ()) -> Cells:
    notices = list(sheet.notices)
    area = _area(file, sheet, options, notices)
    is_one_cell = bool(options.range) and ":" not in (options.range or "") and (options.range or "")[-1].isdigit()
    has_header = options.has_header and not is_one_cell
    top = area.top + (options.skip_rows or 0)
    first = as_texts([row[area.left : area.right] for row in sheet.rows[top : min(area.bottom, top + 200)]])
    # A range says where the table starts, as a count of rows does.
    has_known_start = options.skip_rows is not None or not has_header or (options.range and not options.table_number)
    start = next((index for index, row in enumerate(first) if any(row)), 0) if has_known_start else find_header(first)
    # A cell that is merged across columns is a title.
    titles = {row - top for (row, left), (_, right) in sheet.merged if right > left}
    if not has_known_start:
        untitled = [[] if index in titles and index < start else row for index, row in enumerate(first)]
        check_title(file.name, untitled, start, range(len(first)))
    if options.fill_merged:
        _fill_merged(file, sheet)
    header = first[start] if has_header and first else []
    data = area._replace(top=top + start + has_header)

    row_indexes = list(range(data.top, data.bottom)) if is_one_cell else used_rows(sheet.rows, data)
    is_off_sheet = is_one_cell and not row_indexes and not options.skip_footer
    blank = row_indexes[-1] + 1 - data.top - len(row_indexes) if row_indexes else 0
    last_indexes = row_indexes[-options.skip_footer - LAST_ROWS :] * (not is_one_cell)
    row_indexes = row_indexes[: max(0, len(row_indexes) - options.skip_footer)]
    row_indexes, hidden_rows = shown_rows(sheet.hidden, row_indexes, options)
    row_indexes = (
        [index for ordinal, index in enumerate(row_indexes) if ordinal not in left_out] if left_out else row_indexes
    )
    lines = [index + 1 for index in row_indexes]
    no_rows: list[list[Any]] = [[None]] if is_off_sheet else [[]] * len(header)
    columns = _columns(sheet, row_indexes, data) if row_indexes else no_rows
    names = [" ".join(cell.split()) for cell in header] or [""] * len(columns)
    used = [
        index for index, cells in enumerate(columns) if names[index] or cells.count(None) < len(cells) or is_one_cell
    ]
    if not used:
        raise FileError(f'There are no values to read in the sheet "{sheet.name}" of {file.name}.')
    check_width(file.name, used[-1] + 1 - used[0])
    names, renamed = unique_names(names[used[0] : used[-1] + 1])
    shown, hidden_columns = shown_columns(sheet.hidden, dict(enumerate(names, data.left + used[0])), options)
    built = {
        name: _Column(cells, is_inferred=True) if sheet.is_text else _column(name, cells, options)
        for name, cells in zip(names, columns[used[0] :], strict=False)
        if len(shown) == len(names) or name in shown
    }
    kept = [index for index, name in enumerate(names, used[0]) if name in built]

    types = {name: column.dtype for name, column in built.items()}
    source = source_of_columns(file.name, {name: column.values for name, column in built.items()}, schema=types)
    cells = cells_of(engine, source, [name for name, column in built.items() if column.is_inferred], lines)
    notices += [*title_notice(first[:start]), *renamed, *hidden_rows, *hidden_columns, *missing_header_notice(header)]
    last_rows = as_texts([[sheet.rows[index][data.left + each] for each in kept] for index in last_indexes])
    footer = Footer(shown, last_rows, options.skip_footer)
    notices += footer.notices
    notices += [] if options.fill_merged else _merged_notice(sheet, data)
    notices += [Notice(f"Skipped {format_count(blank, 'empty row')}.")] if blank else []
    notices += filter(None, (column.notice for column in built.values()))
    cells.format_hints = (
        format_hints_of(chain.from_iterable(cells.samples.values())) if sheet.is_text else FormatHints(has_numbers=True)
    )
    cells.total = footer.total
    first_rows = [[row[each] for each in kept] for row in first[start + has_header :]]
    cells.edges = EdgeRows(first_rows, last_rows, partial(_table, engine, file, sheet, options))
    cells.found += notices
    cells.detected = {"sheet": sheet.name, "range": str(area), "skip_rows": str(top - area.top + start)}
    cells.suggestions = {"sheet": sheet.all_names}
    return cells
