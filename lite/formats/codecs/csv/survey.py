"""Sniffs a text file from its first and last lines: where its table is, and what its columns are."""

import codecs
import re
from dataclasses import dataclass
from itertools import islice

from lite.engine.scan import check_width
from lite.errors import FileError, LimitError, SettingsError
from lite.formats.codecs.csv.dialect import (
    MAX_LINE_BYTES,
    NO_SEPARATOR,
    Layout,
    find_layout,
    separator_label,
    split_lines,
    without_footer,
)
from lite.formats.codecs.csv.records import Table
from lite.formats.common import File, unique_names
from lite.formats.files.encoding import is_utf8
from lite.formats.inference.candidates import looks_typed
from lite.formats.inference.footer import LAST_ROWS, Footer
from lite.formats.inference.header import (
    check_title,
    missing_header_notice,
    non_empty_cells,
    second_header,
    title_notice,
)
from lite.formats.options import ReadOptions
from lite.notices import Choice, Notice
from lite.runtime.contracts import Blob, Runtime, read_bytes

HEAD_BYTES = 1 << 16
_PIECE_BYTES = 1 << 22


@dataclass(frozen=True)
class Survey:
    """`quotes_all`: even numbers are quoted, so quotes cannot be what marks an empty text."""

    table: Table
    samples: dict[str, list[str]]
    line_end: str
    quotes_all: bool
    needs_rewriting: bool
    blank_lines: int
    is_complete: bool
    is_empty: bool
    estimated_rows: int
    notices: list[Notice]
    total: dict[str, str]
    last_rows: list[list[str]]


def survey(runtime: Runtime, file: File, options: ReadOptions) -> Survey:
    """`file` is in UTF-8."""
    text = _with_line_breaks(runtime, file.blob, options)
    lines, is_complete = _first_lines(File(file.name, text), options)
    layout = find_layout(lines, is_complete, options)
    if layout.start >= len(layout.rows) or not non_empty_cells(layout.rows[layout.start]):
        raise FileError(f"{file.name} has no rows left." if options.skip_rows else f"{file.name} is empty.")
    if options.skip_rows is None and options.has_header:
        _check_one_table(
            file.name, layout, is_complete and len(lines) - layout.lines_before[-1] == 1, options.skip_footer
        )
    dialect, first = layout.dialect, layout.rows[layout.start]
    check_width(file.name, len(first))
    rows = layout.body if options.has_header else [first, *layout.body]
    width = len(first)
    while (
        width > 1 and options.has_header and not any(non_empty_cells(row[width - 1 : width]) for row in [first, *rows])
    ):
        width -= 1  # a separator at the end of each line does not add a column
    names, renamed = unique_names(cell.strip() if options.has_header else "" for cell in first[:width])
    rows = rows[: len(rows) - options.skip_footer * is_complete]
    full_rows = [row for row in rows if len(row) >= width and not non_empty_cells(row[width:])]

    skipped = layout.lines_before[layout.start]
    start = len("".join(lines[:skipped]).encode(errors="surrogateescape"))
    start += 3 * (skipped > 0 and read_bytes(text, 3) == codecs.BOM_UTF8)
    end, last_lines = _end_of_table(File(file.name, text), start, options.skip_footer, options.has_header)
    last_rows = [next(dialect.reader([line])) for line in last_lines]
    footer = Footer(names, last_rows, options.skip_footer)
    notices = [
        *title_notice(layout.rows[: layout.start]),
        *renamed,
        *(missing_header_notice(first) if options.has_header else []),
        *footer.notices,
    ]
    if dialect.separator == NO_SEPARATOR and not options.separator:
        notices += _one_column_notice(lines[skipped + 1 :])
    first_lines = islice(filter(str.strip, lines[skipped:]), 20)
    last_filled = max(index for index, row in enumerate(layout.rows) if non_empty_cells(row))
    return Survey(
        Table(runtime.part_of(text, start, end), dialect, width, skipped + 1, options.has_header, options.uneven_rows),
        samples={name: [row[position] for row in full_rows] for position, name in enumerate(names)},
        line_end=lines[skipped][len(lines[skipped].rstrip("\r\n")) :] or "\n",
        quotes_all=bool(dialect.quote) and all(line.count(dialect.quote) >= 2 * width for line in first_lines),
        needs_rewriting=dialect.spaced or len(first) > width or any("\n" in cell or "\r" in cell for cell in first),
        blank_lines=sum(not row for row in layout.rows[layout.start : last_filled]) if width > 1 else 0,
        is_complete=is_complete and len(layout.rows) == len(lines),
        is_empty=not rows and not last_lines,
        estimated_rows=int(text.size / max(1, sum(map(len, lines))) * len(lines)),
        notices=notices,
        total=footer.total,
        last_rows=last_rows,
    )


def _check_one_table(file: str, layout: Layout, is_complete: bool, skip_footer: int) -> None:
    """`is_complete`: the layout has all the rows, so that those below the first table can be counted."""

    def end_before(row: int) -> Choice | None:
        below = sum(bool(non_empty_cells(each)) for each in layout.rows[row:])
        return Choice("Read the first table", ("skip_footer",), below) if is_complete else None

    rows, above = without_footer(layout.rows, skip_footer * is_complete), layout.lines_before
    check_title(file, rows, layout.start, above, end_before(layout.start))
    if (second := second_header(rows, layout.start)) and (is_complete or not skip_footer):
        choices = [
            end_before(second),
            Choice("Read the second table", ("skip_rows",), above[second]),
            Choice("It is one table", ("skip_rows",), above[layout.start]),
        ]
        raise FileError(
            f"{file} may hold two tables: line {above[second] + 1} looks like another header.",
            choices=list(filter(None, choices)),
        )


def _with_line_breaks(runtime: Runtime, text: Blob, options: ReadOptions) -> Blob:
    if not options.row_end or not options.row_end.replace("\\r", "").replace("\\n", "").strip("\r\n"):
        return text
    if (
        len(options.row_end) > 1
        or not options.row_end.isascii()
        or options.row_end in (options.quote, options.separator)
    ):
        raise SettingsError(
            f'A row ending is one character, apart from the separator and quote; not "{options.row_end}".'
        )
    spool, quote, quoted = runtime.spool(), options.quote.encode() or b"\xff", False
    with text.open() as content:
        while piece := content.read(_PIECE_BYTES):
            parts = piece.split(quote)
            parts[quoted::2] = [part.replace(options.row_end.encode(), b"\n") for part in parts[quoted::2]]
            spool.file.write(quote.join(parts))
            quoted ^= len(parts) % 2 == 0
    return spool.finish()


def _first_lines(file: File, options: ReadOptions) -> tuple[list[str], bool]:
    for size in (HEAD_BYTES, 16 * HEAD_BYTES, MAX_LINE_BYTES):
        head = read_bytes(file.blob, size)
        lines = split_lines(head.decode("utf-8-sig", "surrogateescape"))
        if len(head) == file.blob.size or len(lines) > 50 + (options.skip_rows or 0):
            break
    if not lines:
        raise FileError(f"{file.name} is empty.")
    if len(re.findall(b"[\0\x02-\x08\x0e-\x1a]", head[:4096])) > max(2, len(head[:4096]) / 16):
        raise FileError(f"{file.name} is not a text file, and is in no other format that we read.")
    if len(head) < file.blob.size and not (lines := lines[:-1]):
        raise LimitError(f"{file.name}: line 1 is longer than the limit of {MAX_LINE_BYTES >> 20} MB.")
    if options.encoding and not is_utf8(lines[0].encode(errors="surrogateescape")):
        raise FileError(
            f"{file.name} is not {options.encoding} text. Choose its encoding, or leave that setting empty to detect it."
        )
    return lines, len(head) == file.blob.size


def _end_of_table(file: File, start: int, footer_rows: int, has_header: bool) -> tuple[int, list[str]]:
    """Where the footer starts, and the last lines below the header, the footer's among them."""
    with file.blob.open() as content:
        end = content.seek(max(start, file.blob.size - HEAD_BYTES - 4096 * footer_rows))
        tail = content.read().splitlines(keepends=True)
    with_values = [index for index, line in enumerate(tail) if line.strip(b" \t\r\n,;|\x1a")]
    if len(with_values) <= footer_rows:
        if footer_rows:
            raise FileError(f"{file.name} has too few rows to leave out {footer_rows} at the end.")
        return file.blob.size, []
    last = with_values[-1 - footer_rows]
    is_cut = footer_rows or tail[-1] == b"\x1a"  # the end-of-file mark of DOS
    full_rows = with_values[has_header or end > start :]
    last_lines = [tail[index].decode(errors="replace") for index in full_rows[-footer_rows - LAST_ROWS :]]
    return end + sum(map(len, tail[: last + 1])) if is_cut else file.blob.size, last_lines


def _one_column_notice(lines: list[str]) -> list[Notice]:
    if len(lines) < 2 or '"' in lines[0] or looks_typed(lines[0].strip()):
        return []
    for separator in ";,\t|":
        counts = {line.count(separator) for line in lines if line.strip()}
        if len(counts) == 1 and counts != {0}:
            text = f'The first row has no "{separator_label(separator)}" but all others do, so they are one column.'
            return [Notice(text, "warning", (Choice("The first row is a title", ("skip_rows",), 1),))]
    return []
