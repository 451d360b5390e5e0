"""How a sheet of an .xls, .xlsb or .ods workbook is displayed: what it hides, and which numbers it shows as codes.

A search of the bytes comes first, so that only a sheet that may have either pays for a look at each record.
"""

import re
import struct
from collections.abc import Iterable, Iterator, Mapping
from itertools import product, takewhile
from typing import NamedTuple

from lite.formats.codecs.excel.binary_records import xls_records, xlsb_records
from lite.formats.codecs.excel.codes import Masked, style_masks
from lite.formats.codecs.excel.hidden import Hidden
from lite.formats.codecs.excel.parts import Parts
from lite.formats.codecs.excel.ranges import MAX_ROWS

# Record types of .xls, and those of its cells with one number.
_EOF, _BOUND_SHEET, _COLUMN_INFO, _XF, _MUL_RK, _ROW, _FORMAT = 0x0A, 0x85, 0x7D, 0xE0, 0xBD, 0x208, 0x41E
_XLS_NUMBERS = (0x06, 0x203, 0x27E)
# Record types of .xlsb.
_B_ROW, _B_FORMAT, _B_XF, _B_COLUMN_INFO, _B_SHEET_DATA, _B_CELL_XFS = 0, 44, 47, 60, 145, 617
# A short cell leaves out its column, which is the one after the last.
_XLSB_CELLS, _XLSB_SHORT_CELLS = range(1, 12), range(12, 19)


def _with_bit(bit: int) -> bytes:
    return b"[%s]" % re.escape(bytes(byte for byte in range(256) if byte & bit))


_XLS_HIDES = (rb"(?s)\x08\x02\x10\x00.{12}" + _with_bit(0x20), rb"(?s)\x7d\x00[\x0b\x0c]\x00.{8}" + _with_bit(1))
_XLSB_HIDES_ROW = (
    rb"(?s)\x00[\x11\x19\x21\x29\x31\x39\x41]..[\x00-\x0f]\x00..\x00\x00.[\x00-\x20][\x00-\x03]" + _with_bit(0x10)
)
_ODS_HIDES = re.compile(rb"""table:visibility=["'](?:collapse|filter)""")
_ODS_PADS = re.compile(rb"""min-integer-digits=["'](?:[2-9]|1[0-9])""")
# The text of a number that has leading zeros, or groups that are not thousands.
_ODS_CODE = re.compile(rb"<text:p>(?![1-9][0-9]{0,2}(?: [0-9]{3})+<)([0-9][- 0-9]*[0-9])</text:p>")


class Display(NamedTuple):
    hidden: Hidden
    masked: Iterable[Masked] = ()


def xls_display(stream: bytes, position: int) -> Display:
    """`position` is the sheet's place among all the workbook's sheets."""
    formats, styles, starts = {}, [], []
    for kind, data in takewhile(lambda record: record[0] != _EOF, xls_records(stream)):
        if kind == _FORMAT:
            # Excel 95 has one byte for the length. Later versions have two, and one for the width of the characters.
            text = data[3:] if data[3:4] != b"\0" else data[5:]
            formats[data[:2]] = text.replace(b"\0", b"").decode("latin-1")
        elif kind == _XF:
            styles.append(data[2:4])
        elif kind == _BOUND_SHEET:
            starts.append(int.from_bytes(data[:4], "little"))
    masks, hidden, masked = style_masks(formats, styles), Hidden(), list[Masked]()
    start = starts[position] if position < len(starts) else len(stream)
    sheet = stream[start : min((each for each in starts if each > start), default=None)]
    if not masks and not any(re.search(pattern, sheet) for pattern in _XLS_HIDES):
        return Display(hidden)
    for kind, data in takewhile(lambda record: record[0] != _EOF, xls_records(sheet)):
        if kind == _ROW and data[12] & 0x20:
            hidden.rows.add(int.from_bytes(data[:2], "little"))
        elif kind == _COLUMN_INFO and data[8] & 1:
            hidden.add_columns(*struct.unpack_from("<HH", data))
        elif masks and (kind in _XLS_NUMBERS or kind == _MUL_RK):
            row, left = struct.unpack_from("<HH", data)
            used = struct.iter_unpack("<H4x", data[4:-2] if kind == _MUL_RK else data[4:10])
            masked += [(row, column, masks[style]) for column, (style,) in enumerate(used, left) if style in masks]
    return Display(hidden, masked)


def xlsb_masks(parts: Parts) -> dict[int, str]:
    formats, styles = {}, list[bytes]()
    for kind, data in xlsb_records(parts.stored(parts.of_workbook("styles"))):
        if kind == _B_FORMAT:
            formats[data[:2]] = data[6:].decode("utf-16-le", "replace")
        elif kind == _B_CELL_XFS:  # Those before it belong to named styles.
            styles.clear()
        elif kind == _B_XF:
            styles.append(data[2:4])
    return style_masks(formats, styles)


def xlsb_display(sheet: bytes, masks: Mapping[int, str]) -> Display:
    hidden, masked, row, column = Hidden(), [], 0, -1
    for kind, data in xlsb_records(sheet):
        if kind == _B_COLUMN_INFO and data[16] & 1:
            hidden.add_columns(*struct.unpack_from("<II", data))
        elif kind == _B_SHEET_DATA and not masks and not re.search(_XLSB_HIDES_ROW, sheet):
            break
        elif kind == _B_ROW:
            row, column = int.from_bytes(data[:4], "little"), -1
            if data[11] & 0x10:
                hidden.rows.add(row)
        elif masks and (kind in _XLSB_CELLS or kind in _XLSB_SHORT_CELLS):
            is_short = kind in _XLSB_SHORT_CELLS
            column = column + 1 if is_short else int.from_bytes(data[:4], "little")
            if mask := masks.get(int.from_bytes(data[:3] if is_short else data[4:7], "little")):
                masked.append((row, column, mask))
    return Display(hidden, masked)


def ods_displays(parts: Parts, content: bytes) -> list[Display]:
    """One for each sheet, or none if all are plain. A cell has the text that it shows, which gives its mask."""
    styles = content[: content.find(b"<table:table ")] + parts.stored("styles.xml")
    is_padded = bool(_ODS_PADS.search(styles))
    if not is_padded and not _ODS_HIDES.search(content):
        return []
    displays = []
    for table in re.split(rb"<table:table[\s>]", content)[1:]:
        hidden, masked = Hidden(), list[Masked]()
        for columns, column in _repeated(rb"<table:table-column\b(?!s|-)", b"columns", table):
            if _ODS_HIDES.search(column, 0, column.find(b">")):
                hidden.add_columns(columns[0], columns[-1])
        for rows, row in _repeated(rb"<table:table-row\b(?!s|-)", b"rows", table):
            if _ODS_HIDES.search(row, 0, row.find(b">")):
                hidden.rows.update(rows)
            if is_padded and _ODS_CODE.search(row):
                masked += _ods_masked(rows, row)
        displays.append(Display(hidden, masked))
    return displays


def _ods_masked(rows: range, row: bytes) -> Iterator[Masked]:
    for columns, cell in _repeated(rb"<table:(?:covered-)?table-cell", b"columns", row):
        shown, value = _ODS_CODE.search(cell), re.search(rb'office:value="([0-9]+)(?:\.0)?"', cell)
        if (
            shown
            and value
            and shown[1] != value[1]
            and re.sub(rb"[- ]", b"", shown[1]).lstrip(b"0") == value[1].lstrip(b"0")
        ):
            yield from product(rows, columns, [re.sub("[0-9]", "0", shown[1].decode())])


def _repeated(opening: bytes, kind: bytes, xml: bytes) -> Iterator[tuple[range, bytes]]:
    """Each element, from just after its name, with the indexes that it stands for."""
    start, repeats = 0, re.compile(rb"""number-%s-repeated=["']([1-9][0-9]*)""" % kind)
    for element in re.split(opening, xml)[1:]:
        count = repeats.search(element, 0, element.find(b">"))
        if indexes := range(start, start := min(MAX_ROWS, start + (int(count[1]) if count else 1))):
            yield indexes, element
