"""Formulas that no spreadsheet program has calculated. A library saves them with no result, or with a zero."""

import re
from collections import defaultdict

from lite.formats.codecs.excel.ranges import cell_name, column_number
from lite.formats.codecs.excel.workbook import StoredSheet
from lite.formats.options import ReadOptions
from lite.notices import Choice, Notice, format_count

_RECALCULATES = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")
_FORMULA = re.compile(rb'<c r="([A-Z]+)([0-9]+)"[^<>]*><f(?:[^<>]*/>|[^<>]*>[^<]*</f>)<v>([^<]+)')
_REMEDY = "Open it in a spreadsheet program and save it."


def count_uncalculated(xml: bytes) -> int:
    """The number of formulas that were saved without their results."""
    if b"</f>" not in xml:
        return 0
    bare = len(re.findall(rb"(?:</f>|<f [^<>]*/>)(?:<v ?/>)?</c>", xml))
    return bare + (len(re.findall(rb'<c(?![^>]* t="str")[^>]*><f>[^<]*</f><v></v>', xml)) if b"<v></v>" in xml else 0)


def find_placeholders(workbook_xml: bytes, xml: bytes) -> list[tuple[int, int]]:
    """In a workbook that asks to be recalculated, the formulas of each column where all of them were saved as zero."""
    if not _RECALCULATES.search(workbook_xml) or b"</f><v>0" not in xml:
        return []
    zeros, calculated = defaultdict(list), set()
    for letters, row, value in _FORMULA.findall(xml):
        if value in (b"0", b"0.0"):
            zeros[letters].append(int(row) - 1)
        else:
            calculated.add(letters)
    columns = {
        column_number(letters.decode()) - 1: rows for letters, rows in zeros.items() if letters not in calculated
    }
    return sorted((row, column) for column, rows in columns.items() for row in rows)


def settle_formulas(sheet: StoredSheet, options: ReadOptions) -> list[Notice]:
    """Tells of these formulas, and empties the placeholders if the user chose that."""
    text = f"The sheet has {format_count(sheet.uncalculated, 'formula')} with no saved result, which read as empty."
    notices = [Notice(f"{text} {_REMEDY}", "warning")] if sheet.uncalculated else []
    rows = sheet.rows
    places = [(row, column) for row, column in sheet.placeholders if row < len(rows) and column < len(rows[row])]
    if not places or options.placeholders == "keep":
        return notices
    count = format_count(len(places), "formula")
    if options.placeholders == "empty":
        for row, column in places:
            rows[row][column] = None
        return [*notices, Notice(f"Read {count} that had not been calculated as empty.")]
    text = (
        f"The sheet has {count} saved as 0, first in {cell_name(*places[0])}. The workbook asks to be recalculated, "
        f"so these zeros are likely placeholders and not results. {_REMEDY}"
    )
    choices = (
        Choice("Read them as empty", ("placeholders",), "empty"),
        Choice("Keep the zeros", ("placeholders",), "keep"),
    )
    return [*notices, Notice(text, "warning", choices)]
