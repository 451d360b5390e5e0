"""A text file's lines, and the sample of its rows that its layout is found in."""

import codecs
import re
from collections import deque
from collections.abc import Collection, Sequence
from itertools import accumulate, islice

from lite.errors import FileError, LimitError, SettingsError
from lite.formats.codecs.csv.dialect import MAX_LINE_BYTES, Dialect, split_lines
from lite.formats.codecs.csv.records import Record, lines_of, parse
from lite.formats.codecs.csv.sniffing import declared_separator, find_dialect
from lite.formats.common import File
from lite.formats.files.encoding import is_utf8
from lite.formats.layout.placement import END, MissingAnchorError, Placement, needs_all_rows, place
from lite.formats.layout.rows import FIRST_ROWS, LAST_ROWS, NEAR_ROWS, Row, Sample
from lite.formats.layout.sampling import anchor_search, first_header
from lite.formats.options import ReadOptions
from lite.notices import Notice
from lite.runtime.contracts import Blob, Runtime, read_bytes

HEAD_BYTES = 1 << 16
_PIECE_BYTES = 1 << 22
_MAX_SAMPLE_ROWS = 1_000_000
# The index of the first of the last lines, when the lines before it have not been counted.
_UNCOUNTED = END // 2
_AMOUNT = re.compile(r"(?!(19|20)[0-9]{2}$)-?[0-9][0-9.,]*$")


class Text:
    """`file` is in UTF-8. The table ends at the byte `end`, above the `skipped_footer`.

    `offsets` has the byte at which each of the first and last lines starts.
    """

    def __init__(self, runtime: Runtime, file: File, options: ReadOptions) -> None:
        self.name, self._options, self._runtime = file.name, options, runtime
        self.blob = _with_line_breaks(runtime, file.blob, options)
        self.lines, self.is_complete = _first_lines(File(file.name, self.blob), options)
        mark = 3 * (read_bytes(self.blob, 3) == codecs.BOM_UTF8)
        sizes = map(len if all(map(str.isascii, self.lines)) else _size, self.lines)
        self.offsets = dict(enumerate(accumulate(sizes, initial=mark)))
        self._declared = declared_separator(self.lines[0])
        self.skipped = bool(self._declared) + (options.skip_rows or 0)
        start = self.offsets.get(self.skipped, self.blob.size)
        self.end, self.skipped_footer = _end_of_table(File(file.name, self.blob), start, options.skip_footer)
        if self.end <= self.offsets.get(len(self.lines), 0):
            self.lines = split_lines(read_bytes(self.blob, self.end).decode("utf-8-sig", "surrogateescape"))
            self.is_complete = True
        self.dialect, self.notices = self.dialect_with([])

    def dialect_with(self, later_lines: Sequence[str]) -> tuple[Dialect, list[Notice]]:
        """`later_lines` are from beyond the first ones, and may show more."""
        first = self.lines[self.skipped :]
        if later_lines:
            kept = [record.text + "\n" for record in islice(parse(first, self.dialect), FIRST_ROWS // 2)][:-1]
            first = [*split_lines("".join(kept)), *later_lines]
        return find_dialect(first, self.is_complete or bool(later_lines), self._options, self._declared)

    def place(
        self, is_thorough: bool = False, height: int | None = None, marked: Collection[int] = ()
    ) -> tuple[Placement, bool]:
        """Every row is looked at only if the first and last ones are not enough, which the second result says.

        `height` is the number of lines up to `end`, if they have been counted. The `marked` lines are put in the sample.
        """
        options = self._options
        known = options.skip_rows is not None, bool(options.skip_footer)
        sample, has_all = self._first_and_last(height)
        if not any(row.filled for row in sample.rows):
            raise FileError(f"{self.name} has no rows left." if options.skip_rows else f"{self.name} is empty.")
        if has_all:
            return place(sample, options, *known), True
        if not is_thorough and not needs_all_rows(options.layout) and set(marked) <= {row.index for row in sample.rows}:
            try:
                if len((placement := place(sample, options, *known)).tables) == 1:
                    return placement, False
            except MissingAnchorError:
                pass
        self._runtime.progress(f"Finding the tables in {self.name}")
        return place(self._irregular_rows(first_header(sample), marked), options, *known), True

    def _first_and_last(self, height: int | None) -> tuple[Sample, bool]:
        records = list(islice(parse(self.lines[self.skipped :], self.dialect, self.skipped + 1), FIRST_ROWS + 1))
        has_all = self.is_complete and len(records) <= FIRST_ROWS
        if not has_all and len(records) > 1:
            # The last one may have been cut within a quoted field.
            records += self._last_records(records.pop().line - 1, len(records[-1].fields), height)
        return Sample(self.name, list(map(_row, records))), has_all

    def _last_records(self, first_index: int, width: int, height: int | None) -> list[Record]:
        """A line break may lie within quotes, so they start at a line from which all the quotes are right."""
        start = self.offsets[first_index]
        with self.blob.open() as content:
            position = content.seek(max(start, self.end - HEAD_BYTES))
            tail = content.read(self.end - position).splitlines(keepends=True)
        tail = tail[position > start :][-LAST_ROWS:]
        position = self.end - sum(map(len, tail))
        index = first_index if position == start else height - len(tail) if height else _UNCOUNTED
        self.offsets |= enumerate(accumulate(map(len, tail), initial=position), index)
        lines = [line.decode(errors="surrogateescape") for line in tail]
        for skipped in range(1 if position == start else len(lines)):
            records = list(parse(lines[skipped:], self.dialect, index + skipped + 1))
            if position == start or (len(records[0].fields) == width and not any(each.error for each in records)):
                return records
        return []

    def _irregular_rows(self, header: Sequence[str], marked: Collection[int]) -> Sample:
        """The first and last rows, and those around a row that could be a header or has one of the layout's anchors."""
        search, kept = anchor_search(self._options.layout), list[Record]()
        recent = deque[Record](maxlen=LAST_ROWS)
        wanted, follows_gap = FIRST_ROWS, False
        for record in parse(lines_of(self.up_to_end(), self.skipped), self.dialect, self.skipped + 1):
            fields = record.fields
            is_gap = len(fields) - fields.count("") < 2
            could_be_header = fields == header or (follows_gap and not is_gap and not any(map(_AMOUNT.match, fields)))
            if (fields and could_be_header) or record.line - 1 in marked or (search and search(record.text)):
                kept += list(recent)[-NEAR_ROWS:]
                recent.clear()
                wanted = max(wanted, NEAR_ROWS + 1)
                if len(kept) > _MAX_SAMPLE_ROWS:
                    raise LimitError(
                        f"{self.name} has more than {_MAX_SAMPLE_ROWS:,} rows around its titles and headers."
                    )
            (kept if wanted > 0 else recent).append(record)
            wanted, follows_gap = wanted - 1, is_gap
        return Sample(self.name, list(map(_row, [*kept, *recent])))

    def up_to_end(self) -> Blob:
        return self._runtime.part_of(self.blob, 0, self.end)


def has_words_after_empty_line(blob: Blob, dialect: Dialect) -> bool:
    """Whether a line without numbers follows an empty one, as a title or a header does. DuckDB does not show empty lines."""
    field_start = re.escape(dialect.separator.encode())
    search = re.compile(
        rb'\n\r?\n(?!(?:.*%s)?"?-?[0-9][0-9.,]*"?(?:%s|\r?\n))[^\r\n]' % (field_start, field_start)
    ).search
    with blob.open() as content:
        piece = b""
        while more := content.read(_PIECE_BYTES) + content.readline():
            piece = piece[-3:] + more
            if (b"\n\n" in piece or b"\n\r\n" in piece) and search(piece):
                return True
    return False


def _row(record: Record) -> Row:
    return Row(record.line - 1, record.fields)


def _size(line: str) -> int:
    return len(line.encode(errors="surrogateescape"))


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


def _end_of_table(file: File, start: int, footer_rows: int) -> tuple[int, list[str]]:
    """Where the footer that `skip_footer` counts starts, and its lines."""
    with file.blob.open() as content:
        end = content.seek(max(start, file.blob.size - 4096 * (footer_rows + 1) - HEAD_BYTES * bool(footer_rows)))
        tail = content.read().splitlines(keepends=True)
    with_values = [index for index, line in enumerate(tail) if line.strip(b" \t\r\n,;|\x1a")]
    if len(with_values) <= footer_rows:
        if footer_rows:
            raise FileError(f"{file.name} has too few rows to leave out {footer_rows} at the end.")
        return file.blob.size, []
    last, *footer = with_values[-1 - footer_rows :]
    is_cut = footer_rows or tail[-1] == b"\x1a"  # the end-of-file mark of DOS
    lines = [tail[index].decode(errors="replace") for index in footer]
    return end + sum(map(len, tail[: last + 1])) if is_cut else file.blob.size, lines
