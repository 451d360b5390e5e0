"""Splits a CSV file into its header and rows as Polars does: by the settings alone, with nothing detected."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain, dropwhile, islice
from typing import IO, NamedTuple

from lite.errors import FileError, LimitError
from lite.formats.codecs.csv.dialect import MAX_LINE_BYTES
from lite.formats.codecs.csv.records import OPEN_QUOTE, TEXT_AFTER_QUOTE
from lite.formats.common import File
from lite.notices import format_count
from lite.runtime.contracts import Blob, Runtime

_PIECE_BYTES = 1 << 22


class Syntax(NamedTuple):
    """The arguments of Polars' `read_csv` that say where the rows and fields are."""

    separator: bytes
    quote: bytes
    row_end: bytes
    comment_prefix: bytes
    has_header: bool
    skip_lines: int
    skip_rows: int
    skip_rows_after_header: int
    truncates: bool


class _Row(NamedTuple):
    """`line` counts from 1. The fields still have their quotes, and `end` is the byte after the row."""

    line: int
    fields: list[bytes]
    end: int


class PlainRows:
    """`header` is None for a file without rows. `width` is that of the header, or else of the widest of the first rows."""

    def __init__(self, file: File, syntax: Syntax) -> None:
        self.file, self.syntax = file, syntax
        quote, separator = re.escape(syntax.quote), re.escape(syntax.separator)
        self._needs_care = re.compile(rb'[,"\r\n\x80-\xff%s]' % quote).search
        self._field = (
            re.compile(b"(?:%s(?:[^%s]++|%s%s)*+%s|(?!%s)[^%s]*+)" % (*[quote] * 6, separator)) if quote else None
        )
        with file.blob.open() as content:
            rows = self._rows(content, syntax.skip_lines)
            above = list(islice(rows, syntax.skip_rows))
            first = list(islice(dropwhile(lambda row: syntax.has_header and row.fields == [b""], rows), 1))
            above += first * syntax.has_header
            rows = chain(first * (not syntax.has_header), rows)
            above += islice(rows, syntax.skip_rows_after_header)
            sample = first if syntax.has_header else [*first, *islice(rows, 100)]
        self.width = max((len(row.fields) for row in sample), default=0)
        self.header = (
            [self._text(field, first[0].line) for field in first[0].fields] if first and syntax.has_header else None
        )
        self._start = above[-1].end if above else 0

    def _text(self, field: bytes, line: int) -> str:
        quote = self.syntax.quote
        try:
            return (field[1:-1].replace(2 * quote, quote) if quote and field.startswith(quote) else field).decode()
        except UnicodeDecodeError:
            raise self._error(line, "it is not UTF-8 text. Give the file's `encoding`") from None

    def _error(self, line: int, cause: str) -> FileError:
        return FileError(f"{self.file.name}, line {line}: {cause}.")

    def _lines(self, content: IO[bytes]) -> Iterator[bytes]:
        """Each line with its ending."""
        row_end, rest = self.syntax.row_end, b""
        while piece := content.read(1 << 16):
            *lines, rest = (rest + piece).split(row_end)
            yield from (line + row_end for line in lines)
            self._check_length(rest)
        yield from filter(None, [rest])

    def _check_length(self, text: bytes | bytearray) -> None:
        if len(text) >= MAX_LINE_BYTES:
            raise LimitError(
                f"{self.file.name} has a row of over {MAX_LINE_BYTES >> 20} MB, or a quote that is never closed."
            )

    def _rows(self, content: IO[bytes], skip_lines: int) -> Iterator[_Row]:
        syntax = self.syntax
        end = content.seek(3 * (content.read(3) == codecs.BOM_UTF8))
        lines = enumerate(self._lines(content), 1)
        for number, text in lines:
            end += len(text)
            if number <= skip_lines or (syntax.comment_prefix and text.startswith(syntax.comment_prefix)):
                continue
            while (fields := self._split(text.removesuffix(syntax.row_end).removesuffix(b"\r"), number)) is None:
                more = bytearray()
                for _, line in lines:
                    more += line
                    self._check_length(more)
                    if line.count(syntax.quote) % 2:
                        break
                if not more:
                    raise self._error(number, OPEN_QUOTE)
                text, end = text + more, end + len(more)
            yield _Row(number, fields, end)

    def _split(self, text: bytes, line: int) -> list[bytes] | None:
        """None if the text ends within quotes."""
        if not self._field or self.syntax.quote not in text:
            return text.split(self.syntax.separator)
        fields, position = [], 0
        while position <= len(text):
            if not (found := self._field.match(text, position)):
                return None
            if text[found.end() : found.end() + 1] not in (self.syntax.separator, b""):
                raise self._error(line, TEXT_AFTER_QUOTE)
            fields.append(found[0])
            position = found.end() + 1
        return fields

    def in_place(self, runtime: Runtime) -> tuple[Blob, str] | None:
        """The rows below the header and their line ending, unless they have something that DuckDB reads in another way."""
        syntax = self.syntax
        if syntax.row_end != b"\n" or self._start == self.file.blob.size or (syntax.skip_lines and not self._start):
            return None
        # DuckDB skips an empty line, and a space beside a quoted field.
        irregular = [b"\n\n", b"\n\r\n", *[b"\n" + syntax.comment_prefix] * bool(syntax.comment_prefix)]
        spaced = [start + b" " + syntax.quote for start in (b"\n", syntax.separator)]
        returns = line_feeds = 0
        with self.file.blob.open() as content:
            content.seek(self._start)
            while piece := content.read(_PIECE_BYTES) + content.readline(MAX_LINE_BYTES):
                wanted = irregular + spaced * (bool(syntax.quote) and syntax.quote in piece)
                piece = b"\n" + piece
                if any(each in piece for each in wanted) or not (piece.isascii() or _is_utf8(piece)):
                    return None
                returns, line_feeds = (
                    returns + (b"\r" in piece and piece.count(b"\r")),
                    line_feeds + piece.count(b"\n") - 1,
                )
        if returns not in (0, line_feeds):
            return None
        return runtime.part_of(self.file.blob, self._start, self.file.blob.size), "\r\n" if returns else "\n"

    def rewritten(self, runtime: Runtime) -> Blob:
        """The rows below the header with commas and double quotes, and with one more field so that no line is empty."""
        spool, width = runtime.spool(), self.width
        with self.file.blob.open() as content:
            for line, fields, end in self._rows(content, self.syntax.skip_lines):
                if end <= self._start:
                    continue
                if len(fields) > width and not self.syntax.truncates:
                    cause = f"the row has {format_count(len(fields), 'field')}, and the table has {width}"
                    raise self._error(line, f"{cause}. To leave out the others, pass truncate_ragged_lines=True")
                kept = fields[:width]
                spool.file.write(self._as_standard(kept, line) + b"," * (width - len(kept)) + b",0\n")
        return spool.finish()

    def _as_standard(self, fields: list[bytes], line: int) -> bytes:
        if not self._needs_care(b"".join(fields)):
            return b",".join(fields)
        return ",".join(
            '"' + self._text(each, line).replace('"', '""') + '"' if each else "" for each in fields
        ).encode()


def _is_utf8(piece: bytes) -> bool:
    try:
        piece.decode()
    except UnicodeDecodeError:
        return False
    return True
