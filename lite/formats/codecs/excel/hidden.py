"""Rows and columns that a sheet does not show. They are read unless the user says otherwise, and are told."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from lite.formats.codecs.excel.markup import elements
from lite.formats.codecs.excel.ranges import MAX_COLUMNS
from lite.formats.options import ReadOptions
from lite.notices import Choice, Notice, format_count, format_names

_HIDDEN = re.compile(rb"""hidden=["'](?:1|true)""")
_ROW_TAG = re.compile(rb"<(?:[\w.-]+:)?row[\s/>][^<>]*")
_ROW_NUMBER = re.compile(rb"""\sr=["']([0-9]+)""")
_LISTED_ROWS = 5


@dataclass
class Hidden:
    """Indexes, which count from A1."""

    rows: set[int] = field(default_factory=set)
    columns: set[int] = field(default_factory=set)

    def add_columns(self, first: int, last: int) -> None:
        self.columns.update(range(first, min(last + 1, MAX_COLUMNS)))


def hidden_in_xlsx(xml: bytes) -> Hidden:
    hidden = Hidden()
    if b"hidden=" not in xml or not _HIDDEN.search(xml):
        return hidden
    for column in elements(xml[: xml.find(b"sheetData")].decode(), "col"):
        if column.get("hidden") in ("1", "true"):
            hidden.add_columns(int(column.get("min")) - 1, int(column.get("max")) - 1)
    index = -1
    for tag in _ROW_TAG.findall(xml):
        index = int(number[1]) - 1 if (number := _ROW_NUMBER.search(tag)) else index + 1
        if _HIDDEN.search(tag):
            hidden.rows.add(index)
    return hidden


def shown_rows(hidden: Hidden, indexes: list[int], options: ReadOptions) -> tuple[list[int], list[Notice]]:
    """The rows to read, out of a table's rows."""
    found = sorted(hidden.rows.intersection(indexes)) if hidden.rows else []
    if not found or options.hidden_rows == "keep":
        return indexes, []
    count = format_count(len(found), "hidden row")
    if options.hidden_rows == "skip":
        return [index for index in indexes if index not in hidden.rows], [Notice(f"Left out {count}.")]
    numbers = ", ".join(str(index + 1) for index in found[:_LISTED_ROWS]) + ", …" * (len(found) > _LISTED_ROWS)
    choices = Choice("Leave out hidden rows", ("hidden_rows",), "skip"), Choice("Keep them", ("hidden_rows",), "keep")
    text = f"Read {count}, which the sheet or its filter does not show: row{'s' * (len(found) > 1)} {numbers}."
    return indexes, [Notice(text, "warning", choices)]


def shown_columns(hidden: Hidden, names: Mapping[int, str], options: ReadOptions) -> tuple[list[str], list[Notice]]:
    """The names of the columns to read, out of a table's columns, which are given by their index on the sheet."""
    shown = [name for index, name in names.items() if index not in hidden.columns]
    found = [name for index, name in names.items() if index in hidden.columns]
    if not found or not shown or options.hidden_columns == "keep":
        return list(names.values()), []
    told = f"{format_count(len(found), 'hidden column')}: {format_names(found)}."
    if options.hidden_columns == "skip":
        return shown, [Notice(f"Left out {told}")]
    choices = (
        Choice("Leave out hidden columns", ("hidden_columns",), "skip"),
        Choice("Keep them", ("hidden_columns",), "keep"),
    )
    return list(names.values()), [Notice(f"Read {told}", "warning", choices)]
