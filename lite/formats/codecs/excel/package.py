"""The fixed parts of a new .xlsx package: everything except the sheets' rows."""

import zipfile
from collections.abc import Mapping, Sequence
from html import escape
from typing import IO, NamedTuple

from lite.formats.codecs.excel.markup import quoted
from lite.formats.codecs.excel.parts import CONTENT_TYPES, SPREADSHEET_TYPE, Pieces, write_part
from lite.formats.codecs.excel.ranges import Area, column_letters
from lite.formats.codecs.excel.rows import NUMBER_FORMATS

_SCHEMAS = "http://schemas.openxmlformats.org"
MAIN_NAMESPACE, _RELATIONS = f"{_SCHEMAS}/spreadsheetml/2006/main", f"{_SCHEMAS}/officeDocument/2006/relationships"
_PROLOG = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
FIRST_OWN_FORMAT = 164


class NewSheet(NamedTuple):
    """`pieces` is its XML up to the end of its rows. `filtered` is the table, if its header has filter buttons."""

    pieces: Pieces
    filtered: Area | None = None

    @property
    def end(self) -> str:
        return f'</sheetData><autoFilter ref="{self.filtered}"/></worksheet>' if self.filtered else SHEET_END


def filter_name(position: int, sheet: str, area: Area) -> str:
    """Spreadsheets expect a hidden name for the range that has filter buttons."""
    name = escape(sheet.replace("'", "''"), quote=False)
    cells = f"${column_letters(area.left)}${area.top + 1}:${column_letters(area.right - 1)}${area.bottom}"
    return f"""<definedName name="_xlnm._FilterDatabase" localSheetId="{position}" hidden="1">'{name}'!{cells}</definedName>"""


def column_widths(widths: list[int], prefix: str = "") -> str:
    each = (
        f'<{prefix}col min="{index}" max="{index}" width="{width}" customWidth="1"/>'
        for index, width in enumerate(widths, 1)
    )
    return f"<{prefix}cols>{''.join(each)}</{prefix}cols>" if widths else ""


def sheet_start(widths: list[int], is_frozen: bool) -> str:
    pane = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    views = f'<sheetViews><sheetView workbookViewId="0">{pane}</sheetView></sheetViews>' * is_frozen
    return f'{_PROLOG}<worksheet xmlns="{MAIN_NAMESPACE}">{views}{column_widths(widths)}<sheetData>'


SHEET_END = "</sheetData></worksheet>"


def _relationships(targets: list[tuple[str, str]]) -> str:
    each = (
        f'<Relationship Id="rId{index}" Type="{_RELATIONS}/{kind}" Target="{path}"/>'
        for index, (kind, path) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{"".join(each)}</Relationships>'


def our_styles(more_formats: Sequence[str] = ()) -> str:
    """The styles.xml of a new workbook. Its cell styles are in the order of `Style`, and then of `more_formats`."""
    numbered = list(enumerate([*NUMBER_FORMATS.values(), *more_formats], FIRST_OWN_FORMAT))
    formats = "".join(f'<numFmt numFmtId="{number}" formatCode={quoted(code)}/>' for number, code in numbered)
    fonts = "".join(f'<font>{weight}<sz val="11"/><name val="Calibri"/></font>' for weight in ("", "<b/>"))
    fills = "".join(f'<fill><patternFill patternType="{kind}"/></fill>' for kind in ("none", "gray125"))
    styles = "".join(
        f'<xf numFmtId="{number}" fontId="{font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>'
        for number, font in [(0, 0), (0, 1), *((number, 0) for number, _ in numbered)]
    )
    return (
        f'<styleSheet xmlns="{MAIN_NAMESPACE}"><numFmts count="{len(numbered)}">{formats}</numFmts><fonts count="2">{fonts}</fonts>'
        f'<fills count="2">{fills}</fills><borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
        '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
        f'<cellXfs count="{len(numbered) + 2}">{styles}</cellXfs>'
        '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
    )


def write_package(file: IO[bytes], sheets: Mapping[str, NewSheet], more_formats: Sequence[str] = ()) -> None:
    paths = [f"worksheets/sheet{index}.xml" for index in range(1, len(sheets) + 1)]
    kinds = [("workbook.xml", "sheet.main"), ("styles.xml", "styles"), *((path, "worksheet") for path in paths)]
    overrides = "".join(
        f'<Override PartName="/xl/{path}" ContentType="{SPREADSHEET_TYPE.format(kind)}"/>' for path, kind in kinds
    )
    named = "".join(
        f'<sheet name={quoted(name)} sheetId="{index}" r:id="rId{index}"/>' for index, name in enumerate(sheets, 1)
    )
    filters = "".join(
        filter_name(position, name, sheet.filtered)
        for position, (name, sheet) in enumerate(sheets.items())
        if sheet.filtered
    )
    defined = f"<definedNames>{filters}</definedNames>" if filters else ""
    parts = {
        CONTENT_TYPES: f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>',
        "_rels/.rels": _relationships([("officeDocument", "xl/workbook.xml")]),
        "xl/workbook.xml": f'<workbook xmlns="{MAIN_NAMESPACE}" xmlns:r="{_RELATIONS}">'
        f"<bookViews><workbookView/></bookViews><sheets>{named}</sheets>{defined}</workbook>",
        "xl/_rels/workbook.xml.rels": _relationships(
            [*(("worksheet", path) for path in paths), ("styles", "styles.xml")]
        ),
        "xl/styles.xml": our_styles(more_formats),
    }
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, xml in parts.items():
            archive.writestr(name, _PROLOG + xml)
        for path, sheet in zip(paths, sheets.values(), strict=True):
            write_part(archive, f"xl/{path}", [*sheet.pieces, sheet.end])
