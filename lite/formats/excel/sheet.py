"""A sheet's cells as Python values, once it is known to be safe to open."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from lite.errors import FileError, LimitError, SettingsError, did_you_mean
from lite.formats.common import File, decoding
from lite.formats.compression import check_unpacked_size
from lite.formats.excel.codes import spell_codes
from lite.formats.excel.ranges import column_number
from lite.notices import Choice, Notice, counted, listed
from lite.runtime.contracts import read_bytes

# calamine holds every cell between the first and the last, empty or not.
MAX_CELLS = 40_000_000
_MAX_UNPACKED_BYTES = 2 << 30
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


@dataclass
class Sheet:
    """`rows` start at A1. `merged` has the first and last (row, column) of each merged range."""

    name: str
    rows: list[list[Any]]
    merged: list[tuple[tuple[int, int], tuple[int, int]]]
    all_names: list[str]
    notices: list[Notice]


def _inspect_archive(file: File, content: IO[bytes]) -> int:
    """Refuse what would exhaust memory, and count the formulas that were saved without their results."""
    archive = zipfile.ZipFile(content)
    check_unpacked_size(
        file.name, file.blob.size, sum(each.file_size for each in archive.infolist()), _MAX_UNPACKED_BYTES
    )
    uncalculated = 0
    for name in filter(re.compile(r"(?i)xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
        xml = archive.read(name)
        last_rows = re.findall(rb' r="[A-Z]*([0-9]+)"', xml[max(0, xml.rfind(b' r="')) :][:40])
        height = int(last_rows[0]) if last_rows else 1
        if height * 16_384 > MAX_CELLS:
            letters = max(
                set(re.findall(rb' r="([A-Z][A-Z][A-Z]?)[0-9]', xml)), key=lambda each: (len(each), each), default=b"Z"
            )
            if height * column_number(letters.decode()) > MAX_CELLS and _holds_values_far_out(xml):
                raise LimitError(f"A sheet of {file.name} spans more than {MAX_CELLS:,} cells, which is the limit.")
        if b"</f>" in xml:
            uncalculated += xml.count(b"</f><v/>") + xml.count(b"</f><v />") + xml.count(b"</f></c>")
            uncalculated += (
                len(re.findall(rb'<c(?![^>]* t="str")[^>]*><f>[^<]*</f><v></v>', xml)) if b"<v></v>" in xml else 0
            )
    return uncalculated


def _holds_values_far_out(xml: bytes) -> bool:
    """Cells that only have a style do not count."""
    places = re.findall(rb' r="([A-Z]+)([0-9]+)"[^>/]*>', xml)
    width = max((column_number(letters.decode()) for letters in {letters for letters, _ in places}), default=0)
    return bool(places) and width * int(places[-1][1]) > MAX_CELLS


def _workbook(file: File, content: bytes) -> tuple[Any, int]:
    from python_calamine import CalamineWorkbook

    is_archive = content.startswith(b"PK")
    if not is_archive and _ENCRYPTED in content:
        raise FileError(f"{file.name} is protected by a password. Save a copy without one.")
    uncalculated = _inspect_archive(file, io.BytesIO(content)) if is_archive else 0
    return CalamineWorkbook.from_filelike(io.BytesIO(content)), uncalculated


def sheet_names(file: File) -> list[str]:
    with decoding(file.name, "a workbook"):
        return list(_workbook(file, read_bytes(file.blob))[0].sheet_names)


def open_sheet(file: File, wanted: str | None) -> Sheet:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    with decoding(file.name, "a workbook"):
        content = read_bytes(file.blob)
        workbook, uncalculated = _workbook(file, content)
        sheets = [each for each in workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        names = [each.name for each in sheets]
        if wanted:
            candidates = [name for name in names if name.strip().lower() == wanted.strip().lower()]
            if not candidates:
                hint = did_you_mean(wanted, names) or f" It has {listed(names)}."
                raise SettingsError(f'{file.name} has no sheet "{wanted}".{hint}', choices=_sheet_choices(names))
        else:
            candidates = [
                each.name for each in sorted(sheets, key=lambda each: each.visible != SheetVisibleEnum.Visible)
            ]
        opened = (workbook.get_sheet_by_name(name, load_merged_cells=True) for name in candidates)
        sheet = _first_table(opened)
        if sheet is None:
            raise FileError(f'The sheet "{wanted}" of {file.name} is empty.' if wanted else f"{file.name} is empty.")
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
        notices = []
        if codes := spell_codes(io.BytesIO(content), sheet.name, rows):
            notices.append(Notice(f"Read {counted(codes, 'number')} as text, with the zeros that the sheet shows."))
        if not wanted and (others := [name for name in names if name != sheet.name]):
            notices.append(
                Notice(f'Read the sheet "{sheet.name}", and not {listed(others)}.', choices=_sheet_choices(others))
            )
        if uncalculated:
            text = f"The workbook has {counted(uncalculated, 'formula')} with no saved result, which read as empty."
            notices.append(Notice(f"{text} Open it in a spreadsheet program and save it.", "warning"))
        return Sheet(sheet.name, rows, list(sheet.merged_cell_ranges or []), names, notices)


def _first_table(sheets: Iterator[Any]) -> Any:
    """An empty sheet is passed over, and so is a cover sheet of a few sentences, if a table follows it."""
    cover = None
    for sheet in (each for each in sheets if each.height):
        is_cover = (
            sheet.width == 1
            and sheet.height <= 10
            and all(" " in str(text) for (text,) in sheet.to_python() if text != "")
        )
        if not is_cover:
            return sheet
        cover = cover or sheet
    return cover


def _sheet_choices(names: list[str]) -> tuple[Choice, ...]:
    return tuple(Choice(name, ("sheet",), name) for name in names[:6])
