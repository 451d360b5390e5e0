"""Where a large text table can be split, so that several cores parse it.

A line break may lie within quotes, so a cut is only a guess. A wrong one leaves a quote open at the end of the part before
it, which DuckDB refuses, and the file is then read in one part.
"""

import codecs
import csv
from contextlib import suppress
from itertools import islice

from lite.formats.codecs.csv.records import Table
from lite.runtime.contracts import Blob

# For a smaller part, starting a worker costs more than it saves, while the browser is still optimising DuckDB's code.
MIN_PART_BYTES = 80 << 20
_WINDOW_BYTES = 1 << 16
_ROWS_TRIED = 3


def cuts(table: Table, blob: Blob, line_end: str, max_parts: int) -> list[int]:
    """The start of each part but the first. With one column, a blank line is a row, and might be lost at a cut."""
    count = min(max_parts, blob.size // MIN_PART_BYTES) if table.width > 1 else 1
    head = MIN_PART_BYTES // 4  # about what the first core reads while the others start
    targets = (head + (blob.size - head) * part // count for part in range(1, count))
    return list(filter(None, (row_start(table, blob, line_end, target) for target in targets)))


def row_start(table: Table, blob: Blob, line_end: str, position: int) -> int | None:
    with blob.open() as content:
        content.seek(position)
        lines = [line + line_end.encode() for line in content.read(_WINDOW_BYTES).split(line_end.encode())[:-1]]
    for skipped in range(1, min(len(lines), 100)):
        position += len(lines[skipped - 1])
        rows = table.dialect.reader((line.decode(errors="replace") for line in lines[skipped:]), strict=True)
        with suppress(csv.Error):
            widths = [len(row) for row in islice(rows, _ROWS_TRIED)]
            if set(widths) == {table.width} and not lines[skipped].startswith(codecs.BOM_UTF8):
                return position
    return None
