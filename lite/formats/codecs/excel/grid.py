"""The rows and cells in a sheet's XML. Either may leave out its place, and then follows the one before."""

import re
from collections.abc import Iterator

from lite.formats.codecs.excel.markup import Element, elements
from lite.formats.codecs.excel.ranges import column_number

# The number of the shared string that a cell refers to.
SHARED_CELL = re.compile(r"""t=["']s["'][^<>]*>\s*<(?:[\w.-]+:)?v>\s*([0-9]+)""")


def rows_in(xml: str) -> Iterator[tuple[int, Element]]:
    """Each with its place, counted from 0."""
    at = -1
    for row in elements(xml, "row"):
        at = int(row.get("r") or at + 2) - 1
        yield at, row


def cells_in(row: Element) -> Iterator[tuple[int, Element]]:
    at = -1
    for cell in elements(row.content, "c"):
        at = (column_number(cell.get("r").rstrip("0123456789").upper()) or at + 2) - 1
        yield at, cell
