"""Measures the sheets of .xls, .xlsb and .ods workbooks, so that calamine is not given one that would exhaust memory."""

import re
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile

from lite.errors import LimitError
from lite.formats.codecs.excel.binary_records import xls_records, xlsb_records
from lite.formats.codecs.excel.parts import Parts
from lite.formats.codecs.excel.ranges import Merged
from lite.formats.codecs.excel.sparse import MAX_CELLS, SPARSE
from lite.formats.common import File
from lite.formats.files.expansion import check_expansion, expansion_limit

# Record types of .xls, and those of its cells with a value.
_SST, _CONTINUE, _EOF, _PASSWORD, _LABEL_SST, _MUL_RK = 0xFC, 0x3C, 0x0A, 0x2F, 0xFD, 0xBD
_XLS_CELLS = {_LABEL_SST, _MUL_RK, 0x06, 0x203, 0x204, 0x205, 0x27E}
_XLS_SIZE = re.compile(rb"\x00\x02\x0e\x00(.{12})", re.DOTALL)
# Record types of .xlsb.
_ROW, _CELL_ISST, _SST_ITEM, _DIMENSION = 0, 7, 19, 148
_XLSB_CELLS = range(2, 12)
# Sparse sheets in these formats cannot be compacted, so their limit is higher: the size of the largest .xls sheet.
_MAX_SPARSE_CELLS = 65_536 * 256


@dataclass
class _Size:
    """The rows and columns up to the last value, the cells with a value, and the bytes of their repeated text."""

    height: int = 0
    width: int = 0
    cells: int = 0
    text: int = 0

    def add(self, bottom: int, right: int, cells: int = 1, text: int = 0) -> None:
        self.height, self.width = max(self.height, bottom), max(self.width, right)
        self.cells, self.text = self.cells + cells, self.text + text


def _check(file: File, sheets: Sequence[_Size], repeats: str) -> None:
    check_expansion(file.name, file.blob.size, sum(each.text for each in sheets), repeats)
    span = sum(each.height * each.width for each in sheets)
    is_sparse = span > SPARSE * sum(each.cells for each in sheets)
    if span > (_MAX_SPARSE_CELLS if is_sparse else MAX_CELLS):
        raise LimitError(
            f"{file.name} spans {span:,} cells, empty ones included, which is past the limit. "
            "Clear any cell far from the others, or save it as .xlsx."
        )


def check_xls(file: File, stream: bytes) -> None:
    """calamine loads all the sheets as it opens the file."""
    records, strings, last_kind = xls_records(stream), [], 0
    for kind, data in takewhile(lambda record: record[0] != _EOF, records):
        if kind == _PASSWORD:  # calamine reports it
            return
        last_kind = last_kind if kind == _CONTINUE else kind
        strings += [data] * (last_kind == _SST)
    lengths = list(_xls_lengths(strings))
    # Most files show that they are safe without a look at each cell. Bytes that only look like these records do no harm.
    stated = sum(rows * columns for rows, columns in struct.iter_unpack("<4xI2xH", b"".join(_XLS_SIZE.findall(stream))))
    max_text = max(lengths, default=0) * stream.count(struct.pack("<HH", _LABEL_SST, 10))
    if stated <= _MAX_SPARSE_CELLS and max_text <= expansion_limit(file.blob.size):
        return
    sheets = [_Size()]
    for kind, data in records:
        if kind == _EOF:
            sheets.append(_Size())
        elif kind in _XLS_CELLS:
            row, column = struct.unpack_from("<HH", data)
            count = (len(data) - 6) // 6 if kind == _MUL_RK else 1
            index = int.from_bytes(data[6:10], "little") if kind == _LABEL_SST else len(lengths)
            sheets[-1].add(row + 1, column + count, count, sum(lengths[index : index + 1]))
    _check(file, sheets, "shared strings")


def _xls_lengths(records: Sequence[bytes]) -> Iterator[int]:
    """The length of each shared string.

    One that continues in the next record states its character width again there.
    """
    data, ends = b"".join(records), accumulate(map(len, records))
    position, end = 8, 0
    while position + 3 <= len(data):
        length, flags = struct.unpack_from("<HB", data, position)
        position += 3
        after = 0
        for flag, width, each in ((8, 2, 4), (4, 4, 1)):  # runs of formatting, and phonetic data
            if flags & flag:
                after += each * int.from_bytes(data[position : position + width], "little")
                position += width
        yield length
        while True:
            while end < position:
                end = next(ends, len(data) + position)
            count = min(length, (end - position) >> (flags & 1))
            length, position = length - count, position + (count << (flags & 1))
            if not length or end >= len(data):
                break
            flags, position = data[end], end + 1
        position += after


def check_xlsb(file: File, parts: Parts, data: bytes) -> None:
    lengths = [
        int.from_bytes(item[1:5], "little")
        for kind, item in xlsb_records(parts.stored(parts.of_workbook("sharedStrings")))
        if kind == _SST_ITEM
    ]
    stated = next((each for kind, each in xlsb_records(data[:4096]) if kind == _DIMENSION), b"")
    _, bottom, _, right = struct.unpack("<4I", stated[:16].ljust(16, b"\xff"))
    # Most sheets show that they are safe without a look at each cell, which takes at least 10 bytes.
    is_dense = (bottom + 1) * (right + 1) <= min(MAX_CELLS, max(_MAX_SPARSE_CELLS, len(data) // 2))
    if is_dense and max(lengths, default=0) * len(data) // 10 <= expansion_limit(file.blob.size):
        return
    size, row = _Size(), 0
    for kind, record in xlsb_records(data):
        if kind == _ROW:
            row = int.from_bytes(record[:4], "little")
        elif kind in _XLSB_CELLS:
            index = int.from_bytes(record[8:12], "little") if kind == _CELL_ISST else len(lengths)
            size.add(row + 1, int.from_bytes(record[:4], "little") + 1, text=sum(lengths[index : index + 1]))
    _check(file, [size], "shared strings")


def check_ods(file: File, content: bytes) -> list[Merged]:
    """A row, a cell or a space may each say how many times it repeats. calamine loads all the sheets at once.

    Gives the merged ranges of each sheet, which calamine does not tell.
    """

    def repeats(kind: bytes, xml: bytes) -> list[int]:
        return list(map(int, re.findall(rb"""%s\s*=\s*["']([0-9]+)""" % kind, xml)))

    def text_in(cell: bytes) -> int:
        values = re.findall(rb"""string-value=("[^"]*"|'[^']*')""", cell)
        return len(re.sub(rb"^[^>]*>|<[^>]*>", b"", cell)) + sum(map(len, values)) + sum(repeats(b"text:c", cell))

    sheets = []
    merged: list[Merged] = []
    for table in re.split(rb"<table:table[\s>]", content)[1:]:
        size, bottom = _Size(), 0
        merged.append([])
        for row in re.split(rb"<table:table-row\b(?!-)", table)[1:]:
            height = max(repeats(b"rows-repeated", row[: row.find(b">")]), default=1)
            bottom += height
            if (last := row.rfind(b":value-type")) < 0:
                continue
            if height == 1 and b"-spanned" not in row and b"columns-repeated" not in row[: row.find(b">", last)]:
                count = row.count(b"table-cell", 0, last) - row.count(b"table-cell>", 0, last)
                size.add(bottom, count, count, sum(repeats(b"text:c", row)))
                continue
            right = 0
            for cell in re.split(rb"<table:(?:covered-)?table-cell", row)[1:]:
                right += (width := max(repeats(b"columns-repeated", cell), default=1))
                if b":value-type" in cell:
                    size.add(bottom, right, height * width, height * width * text_in(cell))
                    down, across = (
                        max(repeats(kind, cell), default=1) for kind in (b"rows-spanned", b"columns-spanned")
                    )
                    if down * across > 1:
                        merged[-1].append(((bottom - 1, right - 1), (bottom + down - 2, right + across - 2)))
        sheets.append(size)
    _check(file, sheets, "repeated cells")
    return merged
