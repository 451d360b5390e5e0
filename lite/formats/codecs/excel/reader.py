"""From a sheet to a table. Dates and times are the sheet's own, in no time zone."""

import datetime
from collections.abc import Collection, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from lite.dtypes import DataType, Int64, Null
from lite.engine.core import Engine
from lite.engine.source import check_width
from lite.errors import FileError, LimitError, SettingsError
from lite.formats.cells import SAMPLE_ROWS, Cells, Edges, FormatHints
from lite.formats.codecs.excel.ranges import Area, column_letters, parse_area
from lite.formats.codecs.excel.sheet import Sheet, open_sheet
from lite.formats.codecs.excel.sparse import MAX_SPARSE_CELLS, EmptyRow, StrayCellError
from lite.formats.codecs.excel.tables import as_texts, cell_text, find_tables, used_rows
from lite.formats.codecs.records import cells_of
from lite.formats.common import File, unique_names
from lite.formats.files.expansion import check_expansion
from lite.formats.inference.ambiguities import nearly_cents, question, serial_dates, stored_as_text
from lite.formats.inference.candidates import Guesser
from lite.formats.inference.footer import LAST_ROWS, Footer
from lite.formats.inference.header import check_title, find_header, headless_notice, title_notice
from lite.formats.options import ReadOptions
from lite.formats.values import source_of_columns
from lite.notices import Choice, Notice, counted

_ALIKE: list[set[type]] = [{bool}, {str}, {datetime.date, datetime.datetime}, {datetime.time}, {datetime.timedelta}]


class _Column(NamedTuple):
    values: Sequence[Any]
    is_inferred: bool = False
    notice: Notice | None = None
    dtype: DataType = Null


def _area(file: File, sheet: Sheet, options: ReadOptions, notices: list[Notice]) -> Area:
    whole = Area(0, 0, len(sheet.rows), len(sheet.rows[0]))
    if options.range:
        wanted = parse_area(options.range)
        whole = wanted._replace(bottom=min(wanted.bottom, whole.bottom), right=min(wanted.right, whole.right))
    if options.range and not options.table_number:
        return whole
    tables = find_tables(sheet.rows, whole)
    if options.table_number:
        if options.table_number > len(tables):
            raise SettingsError(f'The sheet "{sheet.name}" of {file.name} has only {counted(len(tables), "table")}.')
        return tables[options.table_number - 1]
    if len(tables) > 1:
        choices = tuple(Choice(f"Read {area}", ("table_number",), number) for number, area in enumerate(tables[:8], 1))
        # Read as one, a lower table's header and rows would pass for rows of the upper one.
        if options.has_header and options.skip_rows is None and _is_above_another(tables, whole, options.skip_footer):
            as_one = Choice("It is one table", ("range",), str(whole._replace(top=_header_row(sheet, whole))))
            raise FileError(
                f'The sheet "{sheet.name}" of {file.name} seems to hold {len(tables)} tables. Choose one.',
                choices=[*choices, as_one],
            )
        notices.append(
            Notice(f"The sheet seems to hold {len(tables)} tables, which were read as one.", "warning", choices)
        )
    return whole


def _is_above_another(tables: Sequence[Area], whole: Area, skip_footer: int) -> bool:
    return any(tables[0].bottom <= table.top < whole.bottom - skip_footer for table in tables)


def _header_row(sheet: Sheet, area: Area) -> int:
    return area.top + find_header(as_texts(sheet.rows[area.top : area.top + 200]))


def _merged_notice(sheet: Sheet, data: Area) -> list[Notice]:
    inside = [
        first for first, _ in sheet.merged if data.top <= first[0] < data.bottom and data.left <= first[1] < data.right
    ]
    fill = Choice("Repeat the value in each cell", ("fill_merged",), True)
    text = f"The table has {counted(len(inside), 'merged range')}. The value of each is in its first cell only."
    return [Notice(text, "warning", (fill,))] if inside else []


def _fill_merged(file: File, sheet: Sheet) -> None:
    cells = text = 0
    for (top, left), (bottom, right) in sheet.merged:
        places, width = range(len(sheet.rows))[top : bottom + 1], len(sheet.rows[0][left : right + 1])
        if not places or not width or (value := sheet.rows[top][left]) is None:
            continue
        text += len(places) * width * len(str(value).encode())
        check_expansion(file.name, file.blob.size, text, "merged cells")
        for at in places:
            if type(sheet.rows[at]) is EmptyRow:
                sheet.rows[at], cells = list(sheet.rows[at]), cells + len(sheet.rows[at])
                if cells > MAX_SPARSE_CELLS:
                    raise LimitError(f"The merged cells of {file.name} span more than {MAX_SPARSE_CELLS:,} empty ones.")
            sheet.rows[at][left : left + width] = [value] * width


def _columns(sheet: Sheet, places: Sequence[int], area: Area) -> list[list[Any]]:
    cells = list(chain.from_iterable(map(sheet.rows.__getitem__, places)))
    return [cells[at :: len(sheet.rows[0])] for at in range(area.left, area.right)]


def _numbers(name: str, cells: Sequence[Any]) -> _Column:
    """A workbook has one kind of number, so a column is of integers where all its numbers are whole."""
    is_whole = all(map(float.is_integer, map(float, filter(None, cells))))
    is_whole = is_whole and max(map(abs, filter(None, cells)), default=0) < 2**53
    first = [str(int(cell) if is_whole else cell) for cell in cells[:SAMPLE_ROWS] if cell is not None]
    notice = serial_dates(name, first) or nearly_cents(name, first)
    return _Column(cells, notice=notice, dtype=Int64 if is_whole else Null)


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
    if any(kinds <= alike for alike in _ALIKE):
        return _Column(cells, notice=stored_as_text(name, texts) if options.infer_types else None)

    # Cells of several kinds all become text, whose type is then found. The numbers must be spelled as the text is.
    guess = Guesser(FormatHints(doubts_points=True), options.columns.get(name)).guess(texts)
    point = "," if getattr(guess.value_format, "format", None) == "1.234,5" else "."
    spelled = [
        cell if cell is None else cell_text(cell).replace(".", point if type(cell) is float else ".") for cell in cells
    ]
    is_doubtful = bool(guess.rivals) and not guess.resolved_options
    return _Column(spelled, is_inferred=not is_doubtful, notice=question(name, guess, texts) if is_doubtful else None)


def read_excel(engine: Engine, file: File, options: ReadOptions) -> Cells:
    try:
        sheet = open_sheet(file, options.sheet, parse_area(options.range) if options.range else None)
    except StrayCellError as error:
        raise LimitError(str(error), choices=_near_columns(file, options, error.width)) from None
    return _table(engine, file, sheet, options)


def _near_columns(file: File, options: ReadOptions, width: int) -> list[Choice]:
    """A range with no last row, so that it also holds for a longer file."""
    if not width or options.range:
        return []
    start = Area(0, 0, 200, width)
    is_placed = options.skip_rows is not None or not options.has_header
    top = 0 if is_placed else _header_row(open_sheet(file, options.sheet, start), start)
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
    is_placed = options.skip_rows is not None or not has_header or (options.range and not options.table_number)
    start = next((at for at, row in enumerate(first) if any(row)), 0) if is_placed else find_header(first)
    # A cell that is merged across columns is a title.
    titles = {row - top for (row, left), (_, right) in sheet.merged if right > left}
    if not is_placed:
        untitled = [[] if at in titles and at < start else row for at, row in enumerate(first)]
        check_title(file.name, untitled, start, range(len(first)))
    if options.fill_merged:
        _fill_merged(file, sheet)
    header = first[start] if has_header and first else []
    data = area._replace(top=top + start + has_header)

    places = list(range(data.top, data.bottom)) if is_one_cell else used_rows(sheet.rows, data)
    is_off_sheet = is_one_cell and not places and not options.skip_footer
    blank = places[-1] + 1 - data.top - len(places) if places else 0
    last_places = places[-options.skip_footer - LAST_ROWS :] * (not is_one_cell)
    places = places[: max(0, len(places) - options.skip_footer)]
    places = [at for ordinal, at in enumerate(places) if ordinal not in left_out] if left_out else places
    lines = [at + 1 for at in places]
    no_rows: list[list[Any]] = [[None]] if is_off_sheet else [[]] * len(header)
    columns = _columns(sheet, places, data) if places else no_rows
    names = [" ".join(cell.split()) for cell in header] or [""] * len(columns)
    used = [at for at, cells in enumerate(columns) if names[at] or cells.count(None) < len(cells) or is_one_cell]
    if not used:
        raise FileError(f'There are no values to read in the sheet "{sheet.name}" of {file.name}.')
    check_width(file.name, used[-1] + 1 - used[0])
    names, renamed = unique_names(names[used[0] : used[-1] + 1])
    built = {name: _column(name, cells, options) for name, cells in zip(names, columns[used[0] :], strict=False)}

    types = {name: column.dtype for name, column in built.items()}
    source = source_of_columns(file.name, {name: column.values for name, column in built.items()}, schema=types)
    cells = cells_of(engine, source, [name for name, column in built.items() if column.is_inferred], lines)
    notices += [*title_notice(first[:start]), *renamed, *headless_notice(header)]
    last_rows = as_texts([sheet.rows[at][data.left + used[0] : data.right] for at in last_places])
    footer = Footer(names, last_rows, options.skip_footer)
    notices += footer.notices
    notices += [] if options.fill_merged else _merged_notice(sheet, data)
    notices += [Notice(f"Skipped {counted(blank, 'empty row')}.")] if blank else []
    notices += filter(None, (column.notice for column in built.values()))
    cells.format_hints, cells.total = FormatHints(has_numbers=True), footer.total
    first_rows = [row[used[0] :] for row in first[start + has_header :]]
    cells.edges = Edges(first_rows, last_rows, partial(_table, engine, file, sheet, options))
    cells.found += notices
    cells.detected = {"sheet": sheet.name, "range": str(area), "skip_rows": str(top - area.top + start)}
    cells.suggestions = {"sheet": sheet.all_names}
    return cells
