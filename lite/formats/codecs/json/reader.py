"""JSON, as one document or as one for each line. The content decides which, whatever the file's name says."""

import codecs
import re
from collections.abc import Iterator
from typing import Any

from lite.engine.core import Engine
from lite.errors import FileError
from lite.formats.cells import Cells, Reject
from lite.formats.codecs.json import parser
from lite.formats.codecs.records import Record, RecordFinder, cells_of, check_document_size, table_of
from lite.formats.common import File
from lite.formats.files.encoding import as_utf8
from lite.formats.options import ReadOptions
from lite.formats.rejects import reject_rows
from lite.notices import Choice, Notice, excerpt, format_count
from lite.runtime.contracts import read_bytes

_PIECE_BYTES = 4 << 20
_LIST_OF_VALUES = re.compile(rb"(?:\xef\xbb\xbf)?\s*\[\s*[^\s{\]]")
_REPAIR = Choice("Try to repair it", ("repair",), True)


class _NdjsonReader:
    def __init__(self, file: File, options: ReadOptions, finder: RecordFinder) -> None:
        self._file = file
        self._options = options
        self._finder = finder
        self.rejects: list[Reject] = []
        self.repairs = 0
        self.numbers: list[int] = []

    def batches(self) -> Iterator[list[Record]]:
        self.rejects, self.repairs, self.numbers = [], 0, []
        first_line = 1
        with self._file.blob.open() as content:
            content.seek(3 * (content.read(3) == codecs.BOM_UTF8))
            while piece := content.read(_PIECE_BYTES) + content.readline():
                parser.check_depth(self._file.name, piece)
                count = piece.count(b"\n") + (not piece.endswith(b"\n"))
                values = parser.parse_fast(piece, as_lines=True) or []
                records = self._finder.in_documents(values)
                if len(values) == len(records) == count:
                    self.numbers += range(first_line, first_line + count)
                else:
                    records = list(self._line_by_line(piece, first_line))
                first_line += count
                yield records

    def _line_by_line(self, piece: bytes, first_line: int) -> Iterator[Record]:
        for number, line in enumerate(piece.split(b"\n"), first_line):
            records = self._finder.in_documents(self._parse(line, number))
            self.numbers += [number] * len(records)
            yield from records

    def _parse(self, line: bytes, number: int) -> list[Any]:
        try:
            return parser.parse_exact(line.decode())
        except ValueError as error:
            text = line.decode(errors="replace").rstrip("\r")
            if self._options.repair and not isinstance(error, UnicodeError) and (values := parser.repaired(text)):
                self.repairs += 1
                return values
            reason = "it is not UTF-8 text" if isinstance(error, UnicodeError) else parser.cause_of(error, text)
            reject_rows(self.rejects, Reject(self._file.name, number, reason, text), self._options, [_REPAIR])
            return []


def _has_one_per_line(file: File, is_named_ndjson: bool) -> bool:
    lines = [
        line.strip() for line in read_bytes(file.blob, 1 << 20).removeprefix(codecs.BOM_UTF8).split(b"\n", 50)[:50]
    ]
    lines = list(filter(None, lines))
    is_complete = [line[:1] + line[-1:] in (b"{}", b"[]") for line in lines]
    if is_named_ndjson:
        return not lines or (lines[0] not in (b"{", b"[") and (is_complete[0] or not lines[0].startswith(b"[")))
    return len(lines) > 1 and is_complete[0] and lines[1][:1] == b"{"


def _documents(file: File, options: ReadOptions, notices: list[Notice]) -> list[Any]:
    check_document_size(file.name, file.blob.size)
    content = read_bytes(file.blob).removeprefix(codecs.BOM_UTF8)
    parser.check_depth(file.name, content)
    if (documents := parser.parse_fast(content, as_lines=False)) is not None:
        return documents
    try:
        return parser.parse_exact(text := content.decode())
    except UnicodeError as error:
        raise FileError(f"{file.name} is not UTF-8 text ({error}). Choose its encoding.") from None
    except ValueError as error:
        if options.repair:
            notices.append(
                Notice("The file is not valid JSON, and was repaired by guessing. Check the result.", "warning")
            )
            return parser.repaired(text)
        line = getattr(error, "lineno", None)
        place = f", line {line}" if line else ""
        near = (
            f" It reads {excerpt(text[max(0, error.pos - 20) : error.pos + 30].strip())}."
            if hasattr(error, "pos")
            else ""
        )
        raise FileError(f"{file.name}{place}: {parser.cause_of(error, text)}.{near}", choices=[_REPAIR]) from None


def read_json(engine: Engine, file: File, options: ReadOptions) -> Cells:
    file, encoding, notices = as_utf8(engine.runtime, file, options.encoding)
    finder = RecordFinder(file.name, options.record_path, options.record_shape)
    # A header or the widest row may decide the columns of lines that are lists, so they are parsed together.
    has_lists = options.record_shape != "plain" and _LIST_OF_VALUES.match(read_bytes(file.blob, 64))
    if not has_lists and _has_one_per_line(file, is_named_ndjson=options.format == "ndjson"):
        lines = _NdjsonReader(file, options, finder)
        table = table_of(file.name, lines.batches, options.flatten)
        cells = finder.described(cells_of(engine, table, lines=lines.numbers))
        cells.rejects, cells.row_word = lines.rejects, "line"
        if lines.repairs:
            notices.append(
                Notice(f"Repaired {format_count(lines.repairs, 'line')} by guessing. Check the result.", "warning")
            )
    else:
        cells = finder.cells_in(engine, _documents(file, options, notices), options.flatten)
    cells.found += notices
    cells.detected["encoding"] = encoding
    return cells
