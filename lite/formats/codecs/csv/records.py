"""Parses a text table in Python, slowly but exactly: for files that DuckDB refuses, and to find a row's line number."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from lite.formats.codecs.csv.dialect import MAX_LINE_BYTES, SPACINGS, Dialect
from lite.notices import format_count
from lite.runtime.contracts import Blob

NOT_UTF8 = "it is not UTF-8 text, though the lines before it are"
OPEN_QUOTE = "a quote is opened and never closed, so the file may be cut short"
TEXT_AFTER_QUOTE = "a quoted field has more text after its closing quote"
_TOO_LONG = f"the row is longer than the limit of {MAX_LINE_BYTES >> 20} MB, or a quote in it is never closed"


class Record(NamedTuple):
    """`line` counts from 1."""

    line: int
    text: str
    fields: list[str]
    error: str | None


def lines_of(blob: Blob, skipped: int = 0) -> Iterator[str]:
    with io.TextIOWrapper(blob.open(), "utf-8-sig", "surrogateescape", newline="") as text:
        yield from islice(iter(partial(text.readline, MAX_LINE_BYTES + 1), ""), skipped, None)


def parse(lines: Iterable[str], dialect: Dialect, line: int = 1) -> Iterator[Record]:
    """A row whose quotes are wrong has an error, and the fields that a lenient reading gives."""
    consumed: list[str] = []

    def recording() -> Iterator[str]:
        for text in lines:
            consumed.append(text)
            yield text.removeprefix("\ufeff")  # Files that were joined each bring their byte order mark.

    reader = dialect.reader(recording(), strict=True)
    while True:
        try:
            fields, error = next(reader), None
        except StopIteration:
            return
        except csv.Error as cause:
            error = (
                _TOO_LONG if "field limit" in str(cause) else OPEN_QUOTE if "end of" in str(cause) else TEXT_AFTER_QUOTE
            )
            fields = [] if error == _TOO_LONG else next(dialect.reader(consumed), [])
        yield Record(line, "".join(consumed).rstrip("\r\n"), fields, error)
        line += len(consumed)
        consumed.clear()


class Stretch(NamedTuple):
    """The lines from `start` up to `end` are rows of `width` fields.

    `fields` has each column's position among them, or None if they lack it. `title` is added as the last column.
    """

    start: int
    end: int
    width: int
    fields: Sequence[int | None] | None = None
    title: str | None = None

    def is_uneven(self, fields: list[str]) -> bool:
        """Empty fields past the last column do not count, nor does an empty row."""
        return len(fields) != self.width and any(map(str.strip, fields[self.width :] or fields))


@dataclass(frozen=True)
class Table:
    """The lines of a table, from `first_line`. With `has_header`, the first of them is its header."""

    blob: Blob
    dialect: Dialect
    width: int
    first_line: int
    has_header: bool
    stretches: Sequence[Stretch]
    left_out: Collection[int] = ()
    allows_short_rows: bool = False
    allows_long_rows: bool = False

    @cached_property
    def rewritten_dialect(self) -> Dialect:
        dialect = self.dialect
        is_kept = dialect.separator not in SPACINGS and (dialect.quote or self.stretches[0].title is None)
        return Dialect(dialect.separator, dialect.quote) if is_kept else Dialect(",", '"')

    def records(self) -> Iterator[tuple[Record, Stretch]]:
        """The rows of data, without blank lines, unless the table has only one column."""
        stretches = iter(self.stretches)
        stretch = next(stretches)
        for record in parse(lines_of(self.blob), self.dialect, self.first_line):
            while record.line >= stretch.end:
                if (following := next(stretches, None)) is None:
                    return
                stretch = following
            is_row = record.fields or record.error or self.width == 1
            if is_row and record.line >= stretch.start and record.line not in self.left_out:
                yield self._checked(record, stretch), stretch

    def _checked(self, record: Record, stretch: Stretch) -> Record:
        _, text, fields, error = record
        if len(text) > MAX_LINE_BYTES // 4 and len(text.encode(errors="replace")) >= MAX_LINE_BYTES:
            return record._replace(error=_TOO_LONG)
        if not text.isascii() and not _is_unicode(text):
            return record._replace(text=readable(text), error=NOT_UTF8)
        if error or not stretch.is_uneven(fields):
            return record
        is_wide = len(fields) > stretch.width
        if self.allows_long_rows if is_wide else self.allows_short_rows:
            return record
        if self.dialect.cuts:
            return record._replace(error="the row does not line up with the columns")
        size = f"{'wide' if is_wide else 'short'}: it has {format_count(len(fields), 'field')}"
        return record._replace(error=f"the row is too {size}, and the table has {stretch.width}")

    def line_of(self, record: Record, stretch: Stretch) -> str:
        """The record as DuckDB will take it: as it was, unless its fields need changing."""
        if len(record.fields) == self.width and stretch.fields is None and self.dialect.is_standard:
            return record.text
        quote, separator = self.rewritten_dialect.quote, self.rewritten_dialect.separator
        fields = columns_of(record.fields, stretch)
        return separator.join([quote + each.replace(quote, quote * 2) + quote if each else "" for each in fields])


def columns_of(fields: Sequence[str], stretch: Stretch) -> list[str]:
    padded = [*fields[: stretch.width], *[""] * (stretch.width - len(fields))]
    if stretch.fields is None:
        return padded
    picked = ["" if position is None else padded[position] for position in stretch.fields]
    return picked if stretch.title is None else [*picked, stretch.title if any(map(str.strip, picked)) else ""]


def readable(text: str) -> str:
    return text.encode(errors="surrogateescape").decode(errors="replace")


def _is_unicode(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True
