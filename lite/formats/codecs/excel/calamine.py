"""The workbooks that calamine reads: .xlsx, .xlsb, .xls and .ods. It is given only sheets that are safe to open."""

import io
import re
from collections import Counter
from collections.abc import Hashable
from functools import cached_property
from typing import Any

from lite.errors import FileError, LimitError
from lite.formats.codecs.excel import display
from lite.formats.codecs.excel.binary_records import OLE_MAGIC, workbook_stream, xlsb_path, xlsb_records
from lite.formats.codecs.excel.codes import format_codes, masked_in_xlsx, xlsx_masks
from lite.formats.codecs.excel.formulas import count_uncalculated, find_placeholders
from lite.formats.codecs.excel.grid import SHARED_CELL
from lite.formats.codecs.excel.hidden import Hidden, hidden_in_xlsx
from lite.formats.codecs.excel.parts import Link, Parts
from lite.formats.codecs.excel.ranges import Area
from lite.formats.codecs.excel.size_checks import check_ods, check_xls, check_xlsb
from lite.formats.codecs.excel.sparse import MAX_CELLS, compact_sheet, is_sparse, span_of
from lite.formats.codecs.excel.workbook import FIRST_ROWS, StoredSheet, Workbook, texts_in
from lite.formats.common import File
from lite.formats.files.expansion import check_expansion, expansion_limit
from lite.runtime.contracts import read_bytes

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
# A shared string's number, or a string that is in the cell itself.
_TEXT_CELL = re.compile(SHARED_CELL.pattern.encode() + rb"|<(?:\w+:)?t\b[^<>]*>([^<]+)")
_FIRST_BYTES = 1 << 15
# Record types of .xlsb: a row, and the cells with text, each with the place of its string or the string's number.
_ROW, _TEXT_CELLS = 0, {6: 8, 7: 8, 17: 4, 18: 4}


class CalamineWorkbook(Workbook):
    def __init__(self, file: File) -> None:
        from python_calamine import SheetTypeEnum, SheetVisibleEnum

        self._file, content = file, read_bytes(file.blob)
        if not content.startswith(b"PK") and _ENCRYPTED in content:
            raise FileError(f"{file.name} is protected by a password. Save a copy without one.")
        parts = Parts(file.name, io.BytesIO(content)) if content.startswith(b"PK") else None
        self._xlsx = parts if parts and parts.workbook in parts and parts.workbook.endswith(".xml") else None
        self._xlsb = parts if parts and parts.workbook.endswith(".bin") else None
        self._xls = workbook_stream(content) if content.startswith(OLE_MAGIC) else b""
        ods = parts.stored("content.xml") if parts else b""
        self._ods_merged = check_ods(file, ods)
        self._ods_displays = display.ods_displays(parts, ods) if parts and ods else []
        check_xls(file, self._xls)
        self.book = _calamine(content)
        sheets = [each for each in self.book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        hidden = {each.name for each in sheets if each.visible != SheetVisibleEnum.Visible}
        super().__init__([each.name for each in sheets], hidden)

    @cached_property
    def _links(self) -> dict[str, Link]:
        return self._xlsx.sheets() if self._xlsx else {}

    @cached_property
    def _masks(self) -> dict[int, str]:
        return xlsx_masks(self._xlsx) if self._xlsx else display.xlsb_masks(self._xlsb) if self._xlsb else {}

    def load(self, name: str, wanted: Area | None) -> StoredSheet:
        """calamine is not given a sheet that would exhaust memory, since it cannot recover from that."""
        if self._xlsx and name in self._links:
            return self._load_xlsx(self._xlsx, name, wanted)
        position, shown = self.book.sheet_names.index(name), display.Display(Hidden())
        if self._xlsb:
            check_xlsb(self._file, self._xlsb, records := self._xlsb.stored(xlsb_path(self._xlsb, name)))
            shown = display.xlsb_display(records, self._masks)
        elif self._xls:
            shown = display.xls_display(self._xls, position)
        elif self._ods_displays:
            shown = self._ods_displays[position]
        sheet = _cells(self.book, name, has_merged=not self._ods_merged)
        sheet.merged = self._ods_merged[position] if self._ods_merged else sheet.merged
        sheet.hidden, sheet.codes = shown.hidden, format_codes(sheet.rows, shown.masked)
        return sheet

    def _load_xlsx(self, parts: Parts, name: str, wanted: Area | None) -> StoredSheet:
        path, label = self._links[name].path, f'The sheet "{name}" of {self._file.name}'
        span = span_of(xml := parts.stored(path))
        self._check_shared_strings(xml)
        # calamine parses the whole sheet a second time to find its merged cells.
        has_merged = b"mergeCell" in xml
        if is_sparse(xml, span):
            smaller = compact_sheet(label, xml.decode(), wanted)
            parts.put(path, smaller.xml)
            parts.save(content := io.BytesIO())
            sheet = _cells(_calamine(content.getvalue()), name, has_merged)
            if sheet.rows or smaller.is_cropped:
                sheet.rows, sheet.is_cropped = smaller.expanded(sheet.rows), smaller.is_cropped
        elif span > MAX_CELLS:
            raise LimitError(f"{label} spans more than {MAX_CELLS:,} cells, which is the limit.")
        else:
            sheet = _cells(self.book, name, has_merged)
        sheet.hidden, sheet.codes = hidden_in_xlsx(xml), format_codes(sheet.rows, masked_in_xlsx(xml, self._masks))
        sheet.uncalculated = count_uncalculated(xml)
        sheet.placeholders = find_placeholders(parts.stored(parts.workbook), xml)
        return sheet

    def first_texts(self, name: str) -> list[set[Hashable]]:
        if self._xlsx:
            start = self._xlsx.start_of(self._links[name].path, _FIRST_BYTES) if name in self._links else b""
            return [set(_TEXT_CELL.findall(row)) for row in start.split(b"row>", FIRST_ROWS)[:FIRST_ROWS]]
        if not self._xlsb:
            return texts_in(self.book.get_sheet_by_name(name, load_merged_cells=False).to_python(nrows=FIRST_ROWS))
        rows: list[set[Hashable]] = [set()]
        for kind, data in xlsb_records(self._xlsb.start_of(xlsb_path(self._xlsb, name), _FIRST_BYTES)):
            if kind == _ROW:
                rows.append(set())
            elif kind in _TEXT_CELLS:
                rows[-1].add(data[_TEXT_CELLS[kind] :])
        return rows[:FIRST_ROWS]

    @cached_property
    def _shared_strings(self) -> list[int]:
        """The size of each, in bytes of XML."""
        parts = self._xlsx
        strings = parts.stored(parts.of_workbook("sharedStrings") or "xl/sharedStrings.xml") if parts else b""
        is_plain = strings.count(b"<si") == strings.count(b"<si>") > 0
        return list(map(len, (strings.split(b"<si>") if is_plain else re.split(rb"<(?:\w+:)?si[\s/>]", strings))[1:]))

    def _check_shared_strings(self, xml: bytes) -> None:
        lengths, size = self._shared_strings, self._file.blob.size
        # A cell that refers to a string takes at least 20 bytes.
        if max(lengths, default=0) * (len(xml) // 20) > expansion_limit(size):
            uses = Counter(re.findall(SHARED_CELL.pattern.encode(), xml))
            expanded = sum(lengths[int(index)] * count for index, count in uses.items() if int(index) < len(lengths))
            check_expansion(self._file.name, size, expanded, "shared strings")


def _calamine(content: bytes) -> Any:
    import python_calamine

    return python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))


def _cells(book: Any, name: str, has_merged: bool) -> StoredSheet:
    sheet = book.get_sheet_by_name(name, load_merged_cells=has_merged)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True) if sheet.height else []
    return StoredSheet(rows, list(sheet.merged_cell_ranges or []) if has_merged else [])
