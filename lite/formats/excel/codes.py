"""Numbers that a format such as 00000 shows as codes. calamine does not tell a cell's format."""

import re
import zipfile
from typing import IO, Any
from xml.etree import ElementTree

from lite.formats.excel.ranges import column_number

# Zeros, perhaps in groups, as in a postcode or an account number.
_CODE = re.compile(r"0[- 0]*0")
_CELL = re.compile(rb'<(?:\w+:)?c (?=[^>]*\br="([A-Z]+)([0-9]+)")[^>]*\bs="([0-9]+)"')


def _code_styles(archive: zipfile.ZipFile) -> dict[int, str]:
    if "xl/styles.xml" not in archive.namelist() or b"00" not in (xml := archive.read("xl/styles.xml")):
        return {}
    styles = ElementTree.fromstring(xml)
    masks = {
        each.get("numFmtId"): re.sub(r'\[\$[^]]*\]|[\\"]|;.*', "", each.get("formatCode", ""))
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (masks.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {number: mask for number, mask in enumerate(used) if _CODE.fullmatch(mask)}


def _sheet_xml(archive: zipfile.ZipFile, name: str) -> bytes:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    ids = [value for each in sheets if each.get("name") == name for key, value in each.items() if key.endswith("}id")]
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next((each.get("Target", "") for each in relations if each.get("Id") in ids), "")
    path = target[1:] if target.startswith("/") else f"xl/{target}"
    return archive.read(path) if path in archive.namelist() else b""


def _shown(number: int, mask: str) -> str:
    digits = str(number).zfill(mask.count("0"))
    extra = len(digits) - mask.count("0")
    return digits[:extra] + mask.replace("0", "{}").format(*digits[extra:])


def spell_codes(content: IO[bytes], sheet: str, rows: list[list[Any]]) -> int:
    """Replace each such number in `rows` by the text that the sheet shows, and count them."""
    if content.read(2) != b"PK" or not (masks := _code_styles(archive := zipfile.ZipFile(content))):
        return 0
    count = 0
    for cell in _CELL.finditer(_sheet_xml(archive, sheet)):
        if mask := masks.get(int(cell[3])):
            row, column = int(cell[2]) - 1, column_number(cell[1].decode()) - 1
            value = rows[row][column] if row < len(rows) and column < len(rows[row]) else None
            if isinstance(value, int | float) and not isinstance(value, bool) and value >= 0 and value % 1 == 0:
                rows[row][column] = _shown(int(value), mask)
                count += 1
    return count
