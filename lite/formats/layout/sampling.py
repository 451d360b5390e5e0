"""Picks the rows of a long table that its layout can depend on: the first, the last, and those around a likely header."""

import re
from collections.abc import Callable, Iterable

from lite.formats.layout.rows import FIRST_ROWS, LAST_ROWS, NEAR_ROWS, Sample
from lite.formats.layout.tables import find_tables
from lite.formats.options import TableLayout


def near(marked: Iterable[int], rows: range) -> list[int]:
    indexes = {*rows[:FIRST_ROWS], *rows[-LAST_ROWS:]}
    for index in marked:
        indexes.update(range(max(rows.start, index - NEAR_ROWS), min(rows.stop, index + NEAR_ROWS + 1)))
    return sorted(indexes)


def first_header(sample: Sample) -> list[str]:
    """The cells by which a repeat of the header is known."""
    header = find_tables(Sample(sample.name, sample.rows[:FIRST_ROWS]))[0].header if sample.rows else []
    return list(header[0].cells) if header and len(header[0].filled) > 1 else []


def anchor_search(layout: TableLayout) -> Callable[[str], object] | None:
    """A quick test of whether a row's text may hold one of the layout's anchors."""
    anchors = [*layout.header, *layout.leave_out, layout.after, layout.footer or ""]
    words = [r"\s+".join(map(re.escape, each.split())).replace('"', '"+') for each in anchors if each.strip()]
    return re.compile("|".join(words), re.IGNORECASE).search if words else None
