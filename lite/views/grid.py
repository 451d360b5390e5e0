"""A result as the grid shows it: searched, sorted, and a window at a time."""

import io

from msgspec import Struct

from lite.api.expressions.functions import any_horizontal, named
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import FLOATS, is_nested
from lite.errors import LimitError
from lite.formats.codecs.csv.writer import write_csv
from lite.formats.write_options import WriteOptions
from lite.formats.writing import resolve_write_options
from lite.notices import Notice
from lite.sql.printing import display_text
from lite.sql.relation import Relation
from lite.views.natural_order import natural_keys
from lite.views.texts import all_as_text, shown_as

_MAX_CELL_LENGTH = 2_000
_MAX_COPIED_CELLS = 1_000_000


class View(Struct, frozen=True):
    """The user's search and sort in the grid. They are not part of the flow."""

    search: str = ""
    sort: str | None = None
    descending: bool = False


class Area(Struct, frozen=True):
    offset: int
    limit: int
    first_column: int = 0
    width: int = 1 << 30


def apply_view(frame: LazyFrame, view: View) -> LazyFrame:
    def search_and_sort() -> LazyFrame:
        rows = frame
        if view.search:
            found = [
                text.str.to_lowercase().str.contains(view.search.lower(), literal=True) for text in all_as_text(frame)
            ]
            if bounds := shown_as(view.search):
                found += [named(name).is_between(*bounds) for name, dtype in frame.schema.items() if dtype in FLOATS]
            rows = rows.filter(any_horizontal(found))
        if view.sort is not None and view.sort in frame.columns:
            rows = rows.sort(
                *natural_keys(frame, view.sort), named(view.sort), descending=view.descending, nulls_last=True
            )
        return rows

    return frame if view == View() else frame.engine.remember((frame.plan, view), search_and_sort)


def cache_if_reordered(frame: LazyFrame) -> LazyFrame:
    """For a result that is read many times, so that a sort, a grouping or a join is not repeated for each read."""
    engine = frame.engine
    return frame if engine.bind(frame.plan).in_order else engine.remember((frame.plan, "kept"), frame.cache)


def _slice_area(frame: LazyFrame, area: Area) -> LazyFrame:
    # The first rows of a sort are quick to find. Only later rows need the full sort.
    rows = cache_if_reordered(frame) if area.offset else frame
    return rows.slice(area.offset, area.limit).select(map(named, frame.columns[area.first_column :][: area.width]))


def window(frame: LazyFrame, area: Area) -> list[list[str | None]]:
    def as_text(relation: Relation) -> str:
        cells = (display_text(column.sql, column.dtype) for column in relation.columns.values())
        shown = (
            f"CASE WHEN length({c}) > {_MAX_CELL_LENGTH} THEN left({c}, {_MAX_CELL_LENGTH}) || '…' ELSE {c} END"
            for c in cells
        )
        return f"SELECT {', '.join(shown)} FROM {relation.ordered}"

    return list(map(list, frame.engine.rows(_slice_area(frame, area).plan, as_text)))


def copy_as_text(frame: LazyFrame, area: Area, with_names: bool) -> tuple[str, list[Notice]]:
    """Tab-separated text to paste into a spreadsheet. Text that a spreadsheet would run as a formula is escaped."""
    if area.limit * min(area.width, frame.width) > _MAX_COPIED_CELLS:
        raise LimitError(f"At most {_MAX_COPIED_CELLS:,} cells can be copied. Download the table instead.")
    cells = _slice_area(frame, area)
    schema = cells.schema
    flat = cells.select(
        text if is_nested(schema[name]) else named(name) for name, text in zip(schema, all_as_text(cells), strict=True)
    )
    options, file = resolve_write_options("copy.tsv", WriteOptions(include_header=with_names)), io.BytesIO()
    written = write_csv(frame.engine, flat.plan, file, options)
    return file.getvalue().decode().removesuffix("\n"), written.notices
