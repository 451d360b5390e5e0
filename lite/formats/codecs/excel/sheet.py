"""A sheet's cells as Python values, once it is known to be safe to open."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from lite.errors import FileError, LimitError, SettingsError, did_you_mean
from lite.formats.codecs.excel.codes import format_codes
from lite.formats.codecs.excel.grid import SHARED_CELL
from lite.formats.codecs.excel.parts import Parts
from lite.formats.codecs.excel.ranges import Area, Merged
from lite.formats.codecs.excel.size_checks import OLE_MAGIC, check_ods, check_xls, check_xlsb
from lite.formats.codecs.excel.sparse import MAX_CELLS, Compacted, compact_sheet, is_sparse, span_of
from lite.formats.common import File, decoding
from lite.formats.files.expansion import check_expansion, expansion_limit
from lite.notices import Choice, Notice, format_count, format_names
from lite.runtime.contracts import read_bytes

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


@dataclass
class Sheet:
    """`rows` start at A1."""

    name: str
    rows: list[list[Any]]
    merged: Merged
    all_names: list[str]
    notices: list[Notice]


class _LoadedSheet(NamedTuple):
    """`cells` is calamine's sheet. `xml` is empty unless the workbook is an .xlsx."""

    cells: Any
    merged: Merged
    xml: bytes = b""
    compacted: Compacted | None = None


class _Workbook:
    def __init__(self, file: File) -> None:
        self._file, content = file, read_bytes(file.blob)
        if not content.startswith(b"PK") and _ENCRYPTED in content:
            raise FileError(f"{file.name} is protected by a password. Save a copy without one.")
        parts = Parts(file.name, io.BytesIO(content)) if content.startswith(b"PK") else None
        self.parts = parts if parts and parts.workbook in parts and parts.workbook.endswith(".xml") else None
        self._binary = parts if parts and parts.workbook.endswith(".bin") else None
        self._ods_merged = check_ods(file, parts) if parts and "content.xml" in parts else None
        if content.startswith(OLE_MAGIC):
            check_xls(file, content)
        self.book = _calamine(content)

    def load(self, name: str, wanted: Area | None) -> _LoadedSheet:
        """calamine is not given a sheet that would exhaust memory, since it cannot recover from that."""
        if self._ods_merged:
            return _LoadedSheet(self.book.get_sheet_by_name(name), self._ods_merged[self.book.sheet_names.index(name)])
        if self._binary:
            check_xlsb(self._file, self._binary, name)
        link = self.parts and self.parts.sheets().get(name)
        if not self.parts or not link:
            return _LoadedSheet(*_with_merged(self.book, name))
        xml, label = self.parts.stored(link.path), f'The sheet "{name}" of {self._file.name}'
        book, span, smaller = self.book, span_of(xml), None
        self._check_shared_strings(self.parts, xml)
        if is_sparse(xml, span):
            smaller = compact_sheet(label, xml.decode(), wanted)
            self.parts.put(link.path, smaller.xml)
            self.parts.save(content := io.BytesIO())
            book = _calamine(content.getvalue())
        elif span > MAX_CELLS:
            raise LimitError(f"{label} spans more than {MAX_CELLS:,} cells, which is the limit.")
        return _LoadedSheet(*_with_merged(book, name), xml, smaller)

    def _check_shared_strings(self, parts: Parts, xml: bytes) -> None:
        strings, size = parts.stored(parts.of_workbook("sharedStrings") or "xl/sharedStrings.xml"), self._file.blob.size
        # A cell that refers to a string takes at least 20 bytes.
        max_uses = len(xml) // 20
        if max(map(len, strings.split(b"</si>"))) * max_uses > expansion_limit(size):
            lengths = list(map(len, re.split(rb"<(?:\w+:)?si[\s/>]", strings)[1:]))
            uses = Counter(re.findall(SHARED_CELL.pattern.encode(), xml))
            expanded = sum(lengths[int(index)] * count for index, count in uses.items() if int(index) < len(lengths))
            check_expansion(self._file.name, size, expanded, "shared strings")


def _calamine(content: bytes) -> Any:
    from python_calamine import CalamineWorkbook

    return CalamineWorkbook.from_filelike(io.BytesIO(content))


def _with_merged(book: Any, name: str) -> tuple[Any, Merged]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    return sheet, list(sheet.merged_cell_ranges or [])


def _count_uncalculated(xml: bytes) -> int:
    """The number of formulas that were saved without their results."""
    if b"</f>" not in xml:
        return 0
    bare = len(re.findall(rb"(?:</f>|<f [^<>]*/>)(?:<v ?/>)?</c>", xml))
    return bare + (len(re.findall(rb'<c(?![^>]* t="str")[^>]*><f>[^<]*</f><v></v>', xml)) if b"<v></v>" in xml else 0)


def sheet_names(file: File) -> list[str]:
    with decoding(file.name, "a workbook"):
        return list(_Workbook(file).book.sheet_names)


def open_sheet(file: File, wanted: str | None, area: Area | None = None) -> Sheet:
    """Open a sheet. The cells below and to the right of `area` may be left out."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    with decoding(file.name, "a workbook"):
        workbook = _Workbook(file)
        sheets = [each for each in workbook.book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        names = [each.name for each in sheets]
        if wanted:
            candidates = [name for name in names if name.strip().lower() == wanted.strip().lower()]
            if not candidates:
                hint = did_you_mean(wanted, names) or f" It has {format_names(names)}."
                raise SettingsError(f'{file.name} has no sheet "{wanted}".{hint}', choices=_sheet_choices(names))
        else:
            candidates = [
                each.name for each in sorted(sheets, key=lambda each: each.visible != SheetVisibleEnum.Visible)
            ]
        loaded = _first_table(workbook.load(name, area) for name in candidates)
        if loaded is None:
            raise FileError(f'The sheet "{wanted}" of {file.name} is empty.' if wanted else f"{file.name} is empty.")
        sheet = loaded.cells
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
        rows = loaded.compacted.expanded(rows) if loaded.compacted else rows
        notices = []
        if workbook.parts and (codes := format_codes(workbook.parts, loaded.xml, rows)):
            notices.append(
                Notice(f"Read {format_count(codes, 'number')} as text, with the zeros that the sheet shows.")
            )
        if not wanted and (others := [name for name in names if name != sheet.name]):
            notices.append(
                Notice(
                    f'Read the sheet "{sheet.name}", and not {format_names(others)}.', choices=_sheet_choices(others)
                )
            )
        if uncalculated := _count_uncalculated(loaded.xml):
            text = f"The sheet has {format_count(uncalculated, 'formula')} with no saved result, which read as empty."
            notices.append(Notice(f"{text} Open it in a spreadsheet program and save it.", "warning"))
        return Sheet(sheet.name, rows, loaded.merged, names, notices)


def _first_table(sheets: Iterator[_LoadedSheet]) -> _LoadedSheet | None:
    """An empty sheet is passed over, and so is a cover sheet of a few sentences, if a table follows it."""
    cover = None
    for loaded in sheets:
        sheet = loaded.cells
        # A range may have cut a sparse sheet down to what looks like either.
        if loaded.compacted and loaded.compacted.is_cropped:
            return loaded
        if sheet.height:
            is_small = sheet.width == 1 and sheet.height <= 10
            if not (is_small and all(" " in str(text) for (text,) in sheet.to_python() if text != "")):
                return loaded
            cover = cover or loaded
    return cover


def _sheet_choices(names: list[str]) -> tuple[Choice, ...]:
    return tuple(Choice(name, ("sheet",), name) for name in names[:6])
