"""Excel 2003 XML, also called SpreadsheetML, which many systems export under the name .xls."""

import datetime
from typing import Any
from xml.etree.ElementTree import Element

from lite.formats.codecs.excel.codes import format_codes, mask_of
from lite.formats.codecs.excel.ranges import MAX_ROWS
from lite.formats.codecs.excel.workbook import ParsedWorkbook, StoredSheet, as_rectangle
from lite.formats.codecs.xml.reader import parse_xml
from lite.formats.common import File, unique_names

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_CELL, _DATA, _STYLE_ID = (_SS + name for name in ("Cell", "Data", "StyleID"))
# A time of day is stored on this date.
_NO_DATE = datetime.date(1899, 12, 31)


def read_xml_2003(file: File) -> ParsedWorkbook:
    """`file` is UTF-8."""
    root = parse_xml(file)
    masks: dict[str, str] = {}
    for style in root.iterfind(f"{_SS}Styles/{_SS}Style"):
        own, inherited = style.find(f"{_SS}NumberFormat"), masks.get(_get(style, "Parent"), "")
        masks[_get(style, "ID")] = inherited if own is None else mask_of(_get(own, "Format"))
    sheets = root.findall(f"{_SS}Worksheet")
    named = dict(zip(unique_names(_get(sheet, "Name") or "Sheet" for sheet in sheets)[0], sheets, strict=True))
    hidden = (name for name, sheet in named.items() if "Hidden" in sheet.findtext("{*}WorksheetOptions/{*}Visible", ""))
    return ParsedWorkbook({name: _sheet(file.name, sheet, masks) for name, sheet in named.items()}, hidden)


def _get(element: Element, name: str) -> str:
    return element.get(_SS + name) or element.get(name, "")


def _place(element: Element, following: int, span: str) -> range:
    """The indexes that a row, column or cell takes. Without an index of its own, it follows the one before."""
    if not element.attrib:
        return range(following, following + 1)
    start = max(0, int(_get(element, "Index") or following + 1) - 1)
    return range(start, start + 1 + min(MAX_ROWS, max(0, int(_get(element, span) or 0))))


def _sheet(file: str, worksheet: Element, masks: dict[str, str]) -> StoredSheet:
    sheet, columns, rows = StoredSheet([]), range(0), range(0)
    column_styles: list[tuple[range, str]] = []
    for column in worksheet.iterfind(f"{_SS}Table/{_SS}Column"):
        columns = _place(column, columns.stop, "Span")
        if masks.get(style := _get(column, "StyleID")):
            column_styles.append((columns, style))
        if _get(column, "Hidden") == "1":
            sheet.hidden.add_columns(columns[0], columns[-1])
    values: dict[int, dict[int, Any]] = {}
    masked = []
    for row in worksheet.iterfind(f"{_SS}Table/{_SS}Row"):
        rows, following, row_style = _place(row, rows.stop, "Span"), 0, _get(row, "StyleID")
        top = rows.start
        found = values.setdefault(top, {})
        if _get(row, "Hidden") == "1":
            sheet.hidden.rows.add(top)
        for cell in row.findall(_CELL):
            left, following = following, following + 1
            if cell.keys() not in ([], [_STYLE_ID]):  # Most cells have no more than a style.
                columns, down = _place(cell, left, "MergeAcross"), int(_get(cell, "MergeDown") or 0)
                left, following = columns.start, columns.stop
                if down or len(columns) > 1:
                    sheet.merged.append(((top, left), (top + down, columns[-1])))
            if (value := _value(cell.find(_DATA))) is None:
                sheet.uncalculated += bool(_get(cell, "Formula")) and len(cell) == 0
                continue
            found[left] = value
            style = _get(cell, "StyleID") or row_style
            if column_styles and not style:
                style = next((each for among, each in column_styles if left in among), "")
            if mask := masks.get(style):
                masked.append((top, left, mask))
    sheet.rows = as_rectangle(file, values)
    sheet.codes = format_codes(sheet.rows, masked)
    return sheet


def _value(data: Element | None) -> Any:
    """A value that is not of its stated type stays text."""
    if data is None or not (text := "".join(data.itertext()) if len(data) else data.text):
        return None
    try:
        match _get(data, "Type"):
            case "Number":
                return text if len(text) > 15 and text.isdecimal() else float(text)
            case "Boolean":
                return {"1": True, "true": True, "0": False, "false": False}.get(text.lower(), text)
            case "DateTime":
                moment = datetime.datetime.fromisoformat(text).replace(tzinfo=None)
                if moment.date() == _NO_DATE:
                    return moment.time()
                return moment.date() if moment.time() == datetime.time() else moment
    except ValueError:
        pass
    return text
