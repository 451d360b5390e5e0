"""The slow, exact way through a text table: for the files that DuckDB refuses, and to say on which line a row is."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from lite.formats.codecs.csv.dialect import MAX_LINE_BYTES, Dialect
from lite.notices import counted
from lite.runtime.contracts import Blob


class Record(NamedTuple):
    line: int
    text: str
    fields: list[str]
    fault: str | None


@dataclass(frozen=True)
class Table:
    """The lines of a table, its header included."""

    blob: Blob
    dialect: Dialect
    width: int
    first_line: int
    has_header: bool
    evens_rows: bool

    def records(self) -> Iterator[Record]:
        """The rows below the header, but for blank lines where these cannot be rows."""
        taken: list[str] = []

        def watched(lines: io.TextIOWrapper) -> Iterator[str]:
            while line := lines.readline(MAX_LINE_BYTES + 1):
                taken.append(line)
                yield line

        with io.TextIOWrapper(self.blob.open(), "utf-8-sig", "surrogateescape", newline="") as lines:
            reader = self.dialect.reader(watched(lines), strict=True)
            while True:
                line = self.first_line + reader.line_num
                try:
                    fields = next(reader)
                    fault = None if len(fields) == self.width else self._width_fault(fields)
                except StopIteration:
                    return
                except csv.Error as error:
                    fields, fault = [], _quote_fault(str(error))
                text = "".join(taken).rstrip("\r\n")
                taken.clear()
                if not text.isascii() and not _is_unicode(text):
                    text, fault = text.encode(errors="surrogateescape").decode(errors="replace"), NOT_UTF8
                if len(text) > MAX_LINE_BYTES // 4 and len(text.encode()) >= MAX_LINE_BYTES:
                    fault = _TOO_LONG
                is_header = self.has_header and line == self.first_line
                if not is_header and (text or self.width == 1):
                    yield Record(line, text, fields, fault)

    def is_uneven(self, fields: list[str]) -> bool:
        """Empty fields past the last column do not count, nor does an empty row."""
        return len(fields) != self.width and any(map(str.strip, fields[self.width :] or fields))

    def _width_fault(self, fields: list[str]) -> str | None:
        if self.evens_rows or not self.is_uneven(fields):
            return None
        size = "wide" if len(fields) > self.width else "short"
        return f"the row is too {size}: it has {counted(len(fields), 'field')}, and the table has {self.width}"

    def line_of(self, record: Record) -> str:
        """The record as DuckDB will take it: as it was, unless its fields need trimming or filling."""
        if len(record.fields) == self.width and not self.dialect.spaced:
            return record.text
        fields = [*record.fields, *[""] * self.width][: self.width]
        quote, separator = self.dialect.quote, self.dialect.separator
        return separator.join(quote + each.replace(quote, quote * 2) + quote if each else "" for each in fields)


NOT_UTF8 = "it is not UTF-8 text, though the lines before it are"
_TOO_LONG = f"the row is longer than the limit of {MAX_LINE_BYTES >> 20} MB, or a quote in it is never closed"


def _quote_fault(message: str) -> str:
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
