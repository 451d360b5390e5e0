"""What every kind of workbook gives, whether it is a spreadsheet program's own file, XML or a web page."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lite.errors import LimitError
from lite.formats.codecs.excel.hidden import Hidden
from lite.formats.codecs.excel.ranges import Area, Merged
from lite.formats.codecs.excel.sparse import MAX_CELLS, MAX_SPARSE_CELLS, SPARSE
from lite.notices import Notice

# A sheet's header is looked for in this many rows, when sheets are compared.
FIRST_ROWS = 20


@dataclass
class StoredSheet:
    """`rows` start at A1, and are all as long. With `is_cropped`, cells outside the wanted range were left out.

    `codes` counts the numbers that became text, and `uncalculated` the formulas with no saved result.
    `placeholders` has the row and column of each formula whose saved result stands for none.
    """

    rows: list[list[Any]]
    merged: Merged = field(default_factory=list)
    hidden: Hidden = field(default_factory=Hidden)
    codes: int = 0
    uncalculated: int = 0
    placeholders: Sequence[tuple[int, int]] = ()
    is_cropped: bool = False


@dataclass(eq=False)
class Workbook:
    """`hidden` names the hidden sheets. With `is_text`, all cells are text. `notices` are about the whole file."""

    names: list[str]
    hidden: set[str]
    is_text: bool = False
    notices: list[Notice] = field(default_factory=list)

    @property
    def likeliest_first(self) -> list[str]:
        """The order in which to try the sheets when none is chosen."""
        return sorted(self.names, key=self.hidden.__contains__)

    def load(self, name: str, wanted: Area | None) -> StoredSheet:
        """The cells below and to the right of `wanted` may be left out."""
        raise NotImplementedError

    def first_texts(self, name: str) -> list[set[Hashable]]:
        """For each of the first rows, what stands for its texts, without the cost of loading the sheet."""
        raise NotImplementedError


class ParsedWorkbook(Workbook):
    """A workbook whose sheets were all parsed at once."""

    def __init__(self, sheets: dict[str, StoredSheet], hidden: Iterable[str] = ()) -> None:
        super().__init__(list(sheets), set(hidden))
        self.sheets = sheets

    def load(self, name: str, wanted: Area | None) -> StoredSheet:
        # Filling merged cells changes the rows.
        return replace(self.sheets[name], rows=list(map(list, self.sheets[name].rows)))

    def first_texts(self, name: str) -> list[set[Hashable]]:
        return texts_in(self.sheets[name].rows[:FIRST_ROWS])


def texts_in(rows: Iterable[Sequence[Any]]) -> list[set[Hashable]]:
    return [{cell for cell in row if cell and isinstance(cell, str)} for row in rows]


def as_rectangle(file: str, rows: dict[int, dict[int, Any]]) -> list[list[Any]]:
    """Rows from A1 to the last value, from the values by their row and column."""
    rows = {index: row for index, row in rows.items() if row}
    height, width = max(rows, default=-1) + 1, max(map(max, rows.values()), default=-1) + 1
    if height * width > min(MAX_CELLS, max(MAX_SPARSE_CELLS, SPARSE * sum(map(len, rows.values())))):
        raise LimitError(f"{file} spans {height * width:,} cells, empty ones included, which is past the limit.")
    return [list(map(rows.get(index, {}).get, range(width))) for index in range(height)]
