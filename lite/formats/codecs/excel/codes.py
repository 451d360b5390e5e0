"""Numbers that a format such as 00000 displays as codes. calamine does not report a cell's format, so we read it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias
from xml.etree import ElementTree

from lite.formats.codecs.excel.parts import Parts
from lite.formats.codecs.excel.ranges import column_number

# A cell's row and column, and the mask that it is displayed with.
Masked: TypeAlias = tuple[int, int, str]

# Zeros, perhaps in groups, as in a postcode or an account number.
_CODE = re.compile(r"0[- 0]*0")
_CELL = re.compile(rb'<(?:\w+:)?c (?=[^>]*\br="([A-Z]+)([0-9]+)")[^>]*\bs="([0-9]+)"')


def mask_of(number_format: str) -> str:
    """The zeros and separators of a format that displays a code. For any other format, an empty string."""
    mask = re.sub(r'\[\$[^]]*\]|[\\"]|;.*', "", number_format)
    return mask if _CODE.fullmatch(mask) else ""


def style_masks(formats: Mapping[Any, str], styles: Iterable[Any]) -> dict[int, str]:
    """The mask of each style that has one. `styles` has the key of each style's number format."""
    masks = {key: mask_of(number_format) for key, number_format in formats.items()}
    return {number: masks[key] for number, key in enumerate(styles) if masks.get(key)}


def xlsx_masks(parts: Parts) -> dict[int, str]:
    if b"00" not in (xml := parts.stored(parts.of_workbook("styles") or "xl/styles.xml")):
        return {}
    styles = ElementTree.fromstring(xml)
    formats = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/{*}numFmt")}
    return style_masks(formats, (style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/{*}xf")))


def masked_in_xlsx(sheet: bytes, masks: Mapping[int, str]) -> Iterator[Masked]:
    for cell in _CELL.finditer(sheet) if masks else ():
        if mask := masks.get(int(cell[3])):
            yield int(cell[2]) - 1, column_number(cell[1].decode()) - 1, mask


def _format_code(number: int, mask: str) -> str:
    digits = str(number).zfill(mask.count("0"))
    extra = len(digits) - mask.count("0")
    return digits[:extra] + mask.replace("0", "{}").format(*digits[extra:])


def format_codes(rows: list[list[Any]], cells: Iterable[Masked]) -> int:
    """Replace each such number in `rows` by the text that the sheet shows, and count them."""
    count = 0
    for row, column, mask in cells:
        value = rows[row][column] if row < len(rows) and column < len(rows[row]) else None
        if isinstance(value, int | float) and not isinstance(value, bool) and value >= 0 and value % 1 == 0:
            rows[row][column] = _format_code(int(value), mask)
            count += 1
    return count
