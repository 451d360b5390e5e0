"""Parses a text table in Python, slowly but exactly: for files that DuckDB refuses, and to find a row's line number."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from lite.formats.codecs.csv.dialect import MAX_LINE_BYTES, Dialect
from lite.notices import format_count
from lite.runtime.contracts import Blob


class Record(NamedTuple):
    line: int
    text: str
    fields: list[str]
    error: str | None


@dataclass(frozen=True)
class Table:
    """The lines of a table, its header included."""

    blob: Blob
    dialect: Dialect
    width: int
    first_line: int
    has_header: bool
    allows_uneven_rows: bool

    def records(self) -> Iterator[Record]:
        """The rows below the header, without blank lines, unless the table has only one column."""
        consumed: list[str] = []

        def recording(lines: io.TextIOWrapper) -> Iterator[str]:
            while line := lines.readline(MAX_LINE_BYTES + 1):
                consumed.append(line)
                yield line

        with io.TextIOWrapper(self.blob.open(), "utf-8-sig", "surrogateescape", newline="") as lines:
            reader = self.dialect.reader(recording(lines), strict=True)
            while True:
                line = self.first_line + reader.line_num
                try:
                    fields = next(reader)
                    error = None if len(fields) == self.width else self._width_error(fields)
                except StopIteration:
                    return
                except csv.Error as cause:
                    fields, error = [], _quote_error(str(cause))
                text = "".join(consumed).rstrip("\r\n")
                consumed.clear()
                if not text.isascii() and not _is_unicode(text):
                    text, error = text.encode(errors="surrogateescape").decode(errors="replace"), NOT_UTF8
                if len(text) > MAX_LINE_BYTES // 4 and len(text.encode()) >= MAX_LINE_BYTES:
                    error = _TOO_LONG
                is_header = self.has_header and line == self.first_line
                if not is_header and (text or self.width == 1):
                    yield Record(line, text, fields, error)

    def is_uneven(self, fields: list[str]) -> bool:
        """Empty fields past the last column do not count, nor does an empty row."""
        return len(fields) != self.width and any(map(str.strip, fields[self.width :] or fields))

    def _width_error(self, fields: list[str]) -> str | None:
        if self.allows_uneven_rows or not self.is_uneven(fields):
            return None
        size = "wide" if len(fields) > self.width else "short"
        return f"the row is too {size}: it has {format_count(len(fields), 'field')}, and the table has {self.width}"

    def line_of(self, record: Record) -> str:
        """The record as DuckDB will take it: as it was, unless its fields need trimming or filling."""
        if len(record.fields) == self.width and not self.dialect.spaced:
            return record.text
        fields = [*record.fields, *[""] * self.width][: self.width]
        quote, separator = self.dialect.quote, self.dialect.separator
        return separator.join(quote + each.replace(quote, quote * 2) + quote if each else "" for each in fields)


NOT_UTF8 = "it is not UTF-8 text, though the lines before it are"
_TOO_LONG = f"the row is longer than the limit of {MAX_LINE_BYTES >> 20} MB, or a quote in it is never closed"


def _quote_error(message: str) -> str:
    if "field limit" in message:
        return _TOO_LONG
    if "unexpected end" in message:
        return "a quote is opened and never closed, so the file may be cut short"
    return "a quoted field has more text after its closing quote"


def _is_unicode(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True
