"""Numbers that a format such as 00000 displays as codes. calamine does not report a cell's format, so we read it."""

import re
from typing import Any
from xml.etree import ElementTree

from lite.formats.codecs.excel.parts import Parts
from lite.formats.codecs.excel.ranges import column_number

# Zeros, perhaps in groups, as in a postcode or an account number.
_CODE = re.compile(r"0[- 0]*0")
_CELL = re.compile(rb'<(?:\w+:)?c (?=[^>]*\br="([A-Z]+)([0-9]+)")[^>]*\bs="([0-9]+)"')


def _code_styles(parts: Parts) -> dict[int, str]:
    if b"00" not in (xml := parts.stored(parts.of_workbook("styles") or "xl/styles.xml")):
        return {}
    styles = ElementTree.fromstring(xml)
    masks = {
        each.get("numFmtId"): re.sub(r'\[\$[^]]*\]|[\\"]|;.*', "", each.get("formatCode", ""))
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (masks.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {number: mask for number, mask in enumerate(used) if _CODE.fullmatch(mask)}


def _format_code(number: int, mask: str) -> str:
    digits = str(number).zfill(mask.count("0"))
    extra = len(digits) - mask.count("0")
    return digits[:extra] + mask.replace("0", "{}").format(*digits[extra:])


def format_codes(parts: Parts, sheet: bytes, rows: list[list[Any]]) -> int:
    """Replace each such number in `rows` by the text that the sheet shows, and count them."""
    if not (masks := _code_styles(parts)):
        return 0
    count = 0
    for cell in _CELL.finditer(sheet):
        if mask := masks.get(int(cell[3])):
            row, column = int(cell[2]) - 1, column_number(cell[1].decode()) - 1
            value = rows[row][column] if row < len(rows) and column < len(rows[row]) else None
            if isinstance(value, int | float) and not isinstance(value, bool) and value >= 0 and value % 1 == 0:
                rows[row][column] = _format_code(int(value), mask)
                count += 1
    return count
