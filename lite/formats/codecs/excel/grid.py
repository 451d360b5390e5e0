"""The rows and cells in a sheet's XML. One that has no `r` attribute comes directly after the one before it."""

import re
from collections.abc import Iterator

from lite.formats.codecs.excel.markup import Element, elements
from lite.formats.codecs.excel.ranges import column_number

# The number of the shared string that a cell refers to.
SHARED_CELL = re.compile(r"""t=["']s["'][^<>]*>\s*<(?:[\w.-]+:)?v>\s*([0-9]+)""")


def rows_in(xml: str) -> Iterator[tuple[int, Element]]:
    """Each row with its zero-based index."""
    index = -1
    for row in elements(xml, "row"):
        index = int(row.get("r") or index + 2) - 1
        yield index, row


def cells_in(row: Element) -> Iterator[tuple[int, Element]]:
    index = -1
    for cell in elements(row.content, "c"):
        index = (column_number(cell.get("r").rstrip("0123456789").upper()) or index + 2) - 1
        yield index, cell
