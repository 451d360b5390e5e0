"""Rectangles of cells."""

import re
from typing import NamedTuple, TypeAlias

from lite.errors import SettingsError

MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384
# The first and the last (row, column) of each merged range.
Merged: TypeAlias = list[tuple[tuple[int, int], tuple[int, int]]]


class Area(NamedTuple):
    """A rectangle of cells. The indexes are zero-based, and `bottom` and `right` are exclusive."""

    top: int
    left: int
    bottom: int
    right: int

    def __str__(self) -> str:
        return f"{cell_name(self.top, self.left)}:{cell_name(self.bottom - 1, self.right - 1)}"

    @property
    def corner(self) -> "Area":
        """Its first cell."""
        return Area(self.top, self.left, self.top + 1, self.left + 1)

    def within(self, other: "Area") -> "Area":
        return Area(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def overlaps(self, other: "Area") -> bool:
        shared = self.within(other)
        return shared.top < shared.bottom and shared.left < shared.right


def cell_name(row: int, column: int) -> str:
    return f"{column_letters(column)}{row + 1}"


def column_letters(position: int) -> str:
    return (column_letters(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)


def column_number(letters: str) -> int:
    return column_number(letters[:-1]) * 26 + ord(letters[-1]) - ord("A") + 1 if letters else 0


def parse_area(text: str) -> Area:
    match = re.fullmatch(
        r"([A-Z]{0,3})([1-9][0-9]{0,6})?(?:(:)([A-Z]{0,3})([1-9][0-9]{0,6})?)?", re.sub(r"[\s$]", "", text.upper())
    )
    if match and (match[1] or match[2]):
        first_column, first_row, colon, last_column, last_row = match.groups()
        last_column, last_row = (last_column, last_row) if colon else (first_column, first_row)
        top, left = int(first_row or 1) - 1, max(column_number(first_column) - 1, 0)
        area = Area(top, left, int(last_row or MAX_ROWS), column_number(last_column) or MAX_COLUMNS)
        if area.top < area.bottom <= MAX_ROWS and area.left < area.right <= MAX_COLUMNS:
            return area
    raise SettingsError(f'"{text}" is not a range of cells. Write it like B3:F20, B3: or B:F.')
