"""Spells out where a table lies in a text file or a sheet.

A script finds the header by its cells, and the other rows that are no data by their first text. So it also reads a
file with more rows. Each such rule is tried on today's rows here, and the step is refused if it would keep other rows.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

from lite.flow.polars.code import NotInPolarsError
from lite.flow.source_code import Source
from lite.formats.inference.footer import has_total_label
from lite.formats.layout.placement import Part

Cells = Sequence[str]
_MAX_LEFT_OUT = 20


class Grid(NamedTuple):
    """`rows` yields each row's index and cells. `data` has the indexes of the rows that the engine reads.

    `columns` has the position of each of the table's columns among the cells.
    """

    rows: Callable[[], Iterable[tuple[int, Cells]]]
    data: Collection[int]
    columns: dict[str, int]
    parts: Sequence[Part]
    title_column: str | None = None


def heading(cells: Cells) -> list[Any]:
    """A row of the header, as a script compares it."""
    texts: list[Any] = [cell.strip() or None for cell in cells]
    while texts and texts[-1] is None:
        texts.pop()
    return texts


def header_options(header: list[list[Any]], columns: dict[str, int], width: int = 0) -> dict[str, Any]:
    at = {position: name for name, position in columns.items()}
    names = [at.get(position) for position in range(max(width, max(at) + 1))]
    return {"header": header[0] if len(header) == 1 else header, "names": None if [names] == header else names}


def may_be_footer(cells: Cells) -> bool:
    """Whether a script would stop at this last row, unless it is told that the row is data."""
    filled = [cell.strip() for cell in cells]
    return has_total_label(filled) or (len(filled) > 2 and not any(filled[1:]))


def _pattern(label: str, others: Collection[str]) -> str:
    """Matches the label, also with other digits if that catches none of the `others`. A footer often has a date."""
    exact = "^" + re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", label) + "$"
    loose = re.sub("[0-9]+", "[0-9]+", exact)
    if label in others:
        raise NotInPolarsError(f'It leaves out a row that starts with "{label[:40]}", as a row of its data does too.')
    return exact if any(map(re.compile(loose).search, others)) else loose


def table_options(grid: Grid, keeps_totals: bool) -> dict[str, Any]:
    """The arguments with which a script's `table_in` or `scan_csv` finds this table."""
    first = grid.parts[0]
    header_rows = [row.index for row in first.table.header]
    start = header_rows[-1] + 1 if header_rows else first.start
    header, labels, others = [], set(), []
    last_index, last_cells = -1, list[str]()
    stack = _Stack(grid) if grid.title_column else None
    for index, cells in grid.rows():
        own = [cells[at] if at < len(cells) else "" for at in grid.columns.values()]
        label = next(filter(None, map(str.strip, own)), "")
        if index in header_rows:
            header.append(heading(cells))
        if stack and not stack.is_row(index, cells, label):
            continue
        if index >= start and label and index in grid.data:
            labels.add(label)
            last_index, last_cells = index, own
        elif index >= start and label:
            others.append((index, label))
    others = [(index, label) for index, label in others if not (stack and index in stack.title_rows)]
    within = list(dict.fromkeys(label for index, label in others if index < last_index))
    below = [label for index, label in others if index > last_index]
    leave_out = list(dict.fromkeys(_pattern(label, labels) for label in within))
    if len(leave_out) > _MAX_LEFT_OUT:
        raise NotInPolarsError(f"It leaves out more than {_MAX_LEFT_OUT} kinds of rows between those of its table.")
    # A row below the table that is left out anyway, such as the last subtotal, does not end it.
    below = [label for label in below if not any(re.search(pattern, label) for pattern in leave_out)]
    footer = _pattern(below[0], labels) if below else None
    is_unchecked = keeps_totals or may_be_footer(last_cells)
    return {
        **header_options([stack.header] if stack else header, grid.columns),
        "skip_rows": None if header_rows else first.start,
        "title_column": grid.title_column,
        "leave_out": leave_out or None,
        "footer": footer or (False if is_unchecked else None),
    }


class _Stack:
    """Follows tables that have one header, each under a title or with the title in the header's first cell."""

    def __init__(self, grid: Grid) -> None:
        self._data, self._titles = (
            grid.data,
            {part.table.header[0].index: part.title for part in grid.parts if part.table.header},
        )
        if len(self._titles) < len(grid.parts) or any(
            len(part.table.header) != 1 or part.columns != grid.parts[0].columns for part in grid.parts
        ):
            raise NotInPolarsError("It stacks tables whose headers differ, or that lie side by side.")
        cells = next(heading(cells) for index, cells in grid.rows() if index in self._titles)
        corner = next(at for at, cell in enumerate(cells) if cell)
        self._corner = corner if cells[corner] == grid.parts[0].title else None
        self.header = [Source("...") if at == self._corner else cell for at, cell in enumerate(cells)]
        self.title_rows: set[int] = set()
        self._above = 0, ""

    def is_row(self, index: int, cells: Cells, label: str) -> bool:
        """False for a header."""
        texts = heading(cells)
        is_header = [Source("...") if at == self._corner else cell for at, cell in enumerate(texts)] == self.header
        if is_header or index in self._titles:
            title = self._above[1] if self._corner is None else texts[self._corner]
            if not is_header or self._titles.get(index) != title:
                raise NotInPolarsError("The titles of its stacked tables are not all in the same place.")
            self.title_rows |= {self._above[0]} if self._corner is None else set()
        self._above = (index, label) if label else self._above
        return not is_header
