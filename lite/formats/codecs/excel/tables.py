"""Finds the separate tables on a sheet."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from lite.formats.codecs.excel.ranges import Area
from lite.formats.codecs.excel.sparse import EmptyRow
from lite.formats.inference.header import find_header, non_empty_cells

Rows = Sequence[Sequence[Any]]


def cell_text(value: Any) -> str:
    """As the sheet would show it in a plain cell."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(getattr(value, "value", value))  # an error cell holds its code


def as_texts(rows: Rows) -> list[list[str]]:
    return [list(map(cell_text, row)) for row in rows]


def find_tables(rows: Rows, area: Area) -> list[Area]:
    """Tables are separated by an empty column, or by an empty row before a new header.

    An empty row alone is no separator.
    """
    found = []
    for band in _split_vertically(rows, area):
        sides = list(_split_horizontally(rows, band))
        found += [table for side in sides for table in _split_vertically(rows, side)] if len(sides) > 1 else sides
    return found


def used_rows(rows: Rows, area: Area) -> list[int]:
    """The indexes of the rows that have a value within the area."""
    left, right = area.left, area.right
    if left >= right:
        return []
    # The first cell settles it for nearly every row.
    return [
        index
        for index, row in enumerate(rows[area.top : area.bottom], area.top)
        if row[left] is not None or (type(row) is not EmptyRow and row[left:right].count(None) < right - left)
    ]


def _split_vertically(rows: Rows, area: Area) -> list[Area]:
    used = used_rows(rows, area)
    if not used:
        return []
    starts, ends = [used[0]], list[int]()
    has_gaps = used[-1] - used[0] >= len(used)
    for above, index in pairwise(used if has_gaps else ()):
        ends_table = index > above + 1 and _is_table(rows, area._replace(top=starts[-1], bottom=above + 1))
        if ends_table and _opens_table(rows, area._replace(top=index), starts[-1]):
            starts, ends = [*starts, index], [*ends, above + 1]
    return [area._replace(top=top, bottom=bottom) for top, bottom in zip(starts, [*ends, used[-1] + 1], strict=True)]


def _first_rows(rows: Rows, area: Area) -> list[Sequence[Any]]:
    return [row[area.left : area.right] for row in rows[area.top : min(area.bottom, area.top + 40)]]


def _is_table(rows: Rows, area: Area) -> bool:
    """Whether the area has a header of text, with at least one row under it."""
    first = _first_rows(rows, area)
    start = find_header(as_texts(first))
    names = [cell for cell in first[start] if cell is not None]
    return len(names) > 1 and start + 1 < len(first) and all(isinstance(n, str) and not n.endswith(":") for n in names)


def _opens_table(rows: Rows, rest: Area, previous_top: int) -> bool:
    """Whether a new table starts here: text above other values, or a header with other columns than the table above."""
    first = _first_rows(rows, rest)
    body = [row for row in first[:6] if len(non_empty_cells(as_texts([row])[0])) > 1][:2]
    if len(body) < 2 or not all(isinstance(cell, str | None) for cell in body[0]):
        return False
    if any(isinstance(name, str) and not isinstance(value, str | None) for name, value in zip(*body, strict=True)):
        return True
    above = _first_rows(rows, rest._replace(top=previous_top))
    header = above[find_header(as_texts(above))]
    return any(name is not None and old is None for name, old in zip(body[0], header, strict=True))


def _last_used(rows: Rows, band: Area) -> int:
    right = band.right
    while all(row[right - 1] is None for row in rows[band.top : band.bottom]):
        right -= 1
    return right


def _split_horizontally(rows: Rows, band: Area) -> Iterator[Area]:
    first = _first_rows(rows, band)
    is_used = [any(row[index] is not None for row in first) for index in range(band.right - band.left)]
    runs = [
        [index for index, _ in run]
        for used, run in groupby(enumerate(is_used, band.left), lambda pair: pair[1])
        if used
    ]
    sides = [band._replace(left=run[0], right=run[-1] + 1) for run in runs]
    yield from (
        sides
        if len(sides) > 1 and all(_is_table(rows, side) for side in sides)
        else [band._replace(right=_last_used(rows, band))]
    )
