"""Finds the tables on a sheet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count, filterfalse, repeat
from operator import eq, is_, itemgetter
from typing import Any, NamedTuple

from lite.formats.codecs.excel.ranges import MAX_ROWS, Area, parse_area
from lite.formats.codecs.excel.sheet import Sheet
from lite.formats.codecs.excel.sparse import EmptyRow
from lite.formats.layout.placement import Placement, place
from lite.formats.layout.rows import FIRST_ROWS, Row, Sample
from lite.formats.layout.sampling import anchor_search, first_header, near
from lite.formats.options import ReadOptions

Rows = Sequence[Sequence[Any]]


class PlacedSheet(NamedTuple):
    """The placement counts columns from the left of `area`. `skipped` are the rows that `skip_footer` took off it."""

    area: Area
    placement: Placement
    skipped: list[int]


def cell_text(value: Any) -> str:
    """As the sheet would show it in a plain cell."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(getattr(value, "value", value))  # an error cell holds its code


def as_texts(rows: Rows) -> list[list[str]]:
    return [list(map(cell_text, row)) for row in rows]


def _rows_with(rows: Rows, area: Area, column: int, value: str | None) -> list[int]:
    """The indexes of the area's rows that have this value in the column. It runs no per-row Python."""
    cells = map(itemgetter(column), rows[area.top : area.bottom])
    return list(compress(count(area.top), map(is_ if value is None else eq, cells, repeat(value))))


def _count_values(row: Sequence[Any], area: Area) -> int:
    return 0 if type(row) is EmptyRow else area.right - area.left - row[area.left : area.right].count(None)


def used_rows(rows: Rows, area: Area) -> list[int]:
    """The indexes of the rows that have a value within the area."""
    if area.left >= area.right:
        return []
    # The first cell settles it for nearly every row.
    empty = {index for index in _rows_with(rows, area, area.left, None) if not _count_values(rows[index], area)}
    return list(filterfalse(empty.__contains__, range(len(rows))[area.top : area.bottom]))


def place_sheet(name: str, sheet: Sheet, options: ReadOptions, marked: Iterable[int] = ()) -> PlacedSheet:
    """The `marked` rows are put in the sample, whatever they look like."""
    area = Area(0, 0, len(sheet.rows), len(sheet.rows[0]))
    wanted = parse_area(options.range) if options.range else area._replace(bottom=MAX_ROWS)
    area = area.within(wanted)
    inner, skipped = area, []
    if not options.table_number:  # With a table's number, these count from that table's edges.
        inner = area._replace(top=area.top + (options.skip_rows or 0))
        skipped = used_rows(sheet.rows, inner)[-options.skip_footer :] if options.skip_footer else []
        inner = inner._replace(bottom=skipped[0]) if skipped else inner
    # A range says where the table starts, as a count of rows does.
    has_known_start = options.skip_rows is not None or bool(options.range and not options.table_number)
    has_known_end = bool(options.skip_footer) or wanted.bottom < MAX_ROWS
    sample = sample_of(name, sheet, inner, options, marked)
    return PlacedSheet(inner, place(sample, options, has_known_start, has_known_end), skipped)


def sample_of(name: str, sheet: Sheet, area: Area, options: ReadOptions, marked: Iterable[int] = ()) -> Sample:
    spans = defaultdict(list)
    for (top, left), (_, right) in sheet.merged:
        if right > left >= area.left:
            spans[top].append(range(left - area.left, right + 1 - area.left))

    def has_values(column: int, start: int, end: int) -> bool:
        cells = list(map(itemgetter(area.left + column), sheet.rows[start : min(end, area.bottom)]))
        return cells.count(None) < len(cells)

    def sample(indexes: Iterable[int]) -> Sample:
        rows = [Row(i, list(map(cell_text, sheet.rows[i][area.left : area.right])), spans.get(i, ())) for i in indexes]
        return Sample(name, rows, is_sheet=True, has_values=has_values)

    every = range(area.top, area.bottom)
    first = sample(every[:FIRST_ROWS])
    if len(every) <= FIRST_ROWS or area.left >= area.right:
        return first
    likely = [*marked, *_after_gaps(sheet.rows, area), *_with_anchors(sheet.rows, area, first_header(first), options)]
    first.rows += sample(near(likely, every)[FIRST_ROWS:]).rows
    return first


def _after_gaps(rows: Rows, area: Area) -> Iterator[int]:
    """The rows that follow an empty row or a title, and have no number but a year. The last row of values is one too."""
    width, second = area.right - area.left, min(area.left + 1, area.right - 1)
    unfilled = {*_rows_with(rows, area, area.left, None), *_rows_with(rows, area, second, None)}
    gaps = {index for index in unfilled if _count_values(rows[index], area) <= min(1, width - 1)}
    for index in gaps:
        ends_gap = index + 1 not in gaps and index + 1 < area.bottom
        if ends_gap and all(1900 <= cell < 2100 for cell in rows[index + 1] if type(cell) in (int, float)):
            yield index + 1
    yield next((index for index in reversed(range(area.top, area.bottom)) if index not in gaps), area.top)


def _with_anchors(rows: Rows, area: Area, header: Sequence[str], options: ReadOptions) -> list[int]:
    numbered, found = rows[area.top : area.bottom], []
    for column, name in [(column, name) for column, name in enumerate(header, area.left) if name][:1]:
        found += _rows_with(rows, area, column, name)
    if search := anchor_search(options.layout):
        texts = ("\t".join([str(cell) for cell in row if cell is not None]) for row in numbered)
        found += [index for index, text in enumerate(texts, area.top) if search(text)]
    return found
