"""One sheet's cells as Python values, and what there is to tell about them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from lite.engine.core import Engine
from lite.errors import FileError
from lite.formats.codecs.excel.formulas import settle_formulas
from lite.formats.codecs.excel.hidden import Hidden
from lite.formats.codecs.excel.opening import open_workbook
from lite.formats.codecs.excel.ranges import Area, Merged
from lite.formats.codecs.excel.sheet_choice import choose_sheets, sheet_choices, stacking_choices
from lite.formats.codecs.excel.workbook import StoredSheet, Workbook
from lite.formats.common import File, decoding
from lite.formats.options import ReadOptions
from lite.notices import Notice, format_count, format_names

_MAX_COVER_LINES = 10


@dataclass
class Sheet:
    """`rows` start at A1. With `is_text`, every cell is text whose type is still to be inferred."""

    name: str
    rows: list[list[Any]]
    merged: Merged
    all_names: list[str]
    notices: list[Notice]
    hidden: Hidden = field(default_factory=Hidden)
    is_text: bool = False


class EmptySheetError(FileError):
    """A stack of sheets passes over an empty one."""


def sheet_names(engine: Engine, file: File) -> list[str]:
    return list(open_workbook(engine, file, ReadOptions()).names)


def open_sheet(engine: Engine, file: File, options: ReadOptions, area: Area | None = None) -> Sheet:
    """Open the first chosen sheet that holds a table. The cells below and to the right of `area` may be left out."""
    workbook = open_workbook(engine, file, options)
    candidates = choose_sheets(file.name, workbook, options).names if options.sheet else workbook.likeliest_first
    with decoding(file.name, "a workbook"):
        found = _first_table((name, workbook.load(name, area)) for name in candidates)
        if found is None:
            raise EmptySheetError(
                f'The sheet "{candidates[0]}" of {file.name} is empty.' if options.sheet else f"{file.name} is empty."
            )
        name, stored = found
        notices = [*workbook.notices, *([] if options.sheet else _others_notice(workbook, name))]
    if stored.codes:
        notices.append(
            Notice(f"Read {format_count(stored.codes, 'number')} as text, with the zeros that the sheet shows.")
        )
    notices += settle_formulas(stored, options)
    return Sheet(name, stored.rows, stored.merged, workbook.names, notices, stored.hidden, workbook.is_text)


def _others_notice(workbook: Workbook, name: str) -> list[Notice]:
    if not (others := [other for other in workbook.names if other != name]):
        return []
    stack = stacking_choices(workbook)
    text = f'Read the {"largest table," if workbook.is_text else "sheet"} "{name}", and not {format_names(others)}.'
    # A page often splits one table into several.
    return [Notice(text, "warning" if stack and workbook.is_text else "info", (*stack, *sheet_choices(others)))]


def _first_table(sheets: Iterator[tuple[str, StoredSheet]]) -> tuple[str, StoredSheet] | None:
    """An empty sheet is passed over, and so is a cover sheet of a few sentences, if a table follows it."""
    cover = None
    for name, sheet in sheets:
        # A range may have cut a sparse sheet down to what looks like either.
        if sheet.is_cropped or (sheet.rows and not _is_cover(sheet.rows)):
            return name, sheet
        cover = cover or ((name, sheet) if sheet.rows else None)
    return cover


def _is_cover(rows: list[list[Any]]) -> bool:
    filled = ((column, cell) for row in rows for column, cell in enumerate(row) if cell not in (None, ""))
    cells = list(islice(filled, _MAX_COVER_LINES + 1))
    is_small = len(cells) <= _MAX_COVER_LINES and len({column for column, _ in cells}) <= 1
    return is_small and all(" " in str(cell) for _, cell in cells)
