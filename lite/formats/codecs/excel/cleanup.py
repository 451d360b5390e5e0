"""Cleans up after replaced cells: the cached results of formulas that used them, and their shared strings."""

import re
from html import unescape

from lite.formats.codecs.excel.grid import SHARED_CELL, cells_in, rows_in
from lite.formats.codecs.excel.markup import Element, elements, first, replace_elements, required, without
from lite.formats.codecs.excel.parts import Parts
from lite.formats.codecs.excel.ranges import Area, parse_area

# These may reach a sheet without naming it: INDIRECT, and a span of sheets such as Jan:Dec!A1.
_INDIRECT_REFERENCE = r"indirect\(|:[^\s!(),:+*/&=<>-]+!|:[^'!]+'!"


def shared_strings_in(xml: str) -> set[int]:
    return set(map(int, SHARED_CELL.findall(xml)))


def erase_strings(parts: Parts, candidates: set[int]) -> None:
    """Blank the shared strings that are no longer used, so that replaced text does not leak with the file.

    The entries themselves stay, because cells refer to them by index.
    """
    if not candidates or not (path := parts.of_workbook("sharedStrings")):
        return
    for link in parts.sheets().values():
        candidates = candidates - shared_strings_in(parts.text(link.path))
    if candidates:
        xml = parts.text(path)
        unused = (each for index, each in enumerate(elements(xml, "si")) if index in candidates)
        parts.put(path, replace_elements(xml, [(each, each.with_content(f"<{each.prefix}t/>")) for each in unused]))


def clear_stale_results(parts: Parts, written: str) -> list[str]:
    """Removes the saved results on each sheet whose formulas may depend on the written one, and names those sheets."""
    sheets = parts.sheets()
    formulas = {name: _formulas(parts.text(link.path)) for name, link in sheets.items()}
    stale = [name for name in _dependents(parts, formulas, written) if formulas[name]]
    for name in stale:
        parts.put(sheets[name].path, _without_results(parts.text(sheets[name].path)))
    if stale:
        parts.put(parts.workbook, _set_recalculate_on_load(parts.text(parts.workbook)))
    return stale


def _formulas(xml: str) -> str:
    """The formulas of a sheet's cells. Sparklines and dropdowns have formulas too, but no cached results."""
    cells = first(xml, "sheetData")
    return "".join(f"{unescape(each.content).lower()}\n" for each in elements(cells.content if cells else "", "f"))


def _dependents(parts: Parts, formulas: dict[str, str], written: str) -> list[str]:
    """The written sheet and those that depend on it, through its name, one of its tables, or a defined name."""
    defined = [
        (each.get("name"), unescape(each.content).lower())
        for each in elements(parts.text(parts.workbook), "definedName")
    ]
    sheets, reached, words = parts.sheets(), [written], set[str]()
    while True:
        tables = (link.path for name in reached for link in parts.links(sheets[name].path, "table"))
        words |= {required(parts.text(path), "table").get("displayName") for path in tables}
        names = [re.escape(name.lower().replace("'", "''")) for name in reached]
        mentions = [f"'{name}'!|{name}!" for name in names]
        mentions += [re.escape(word.lower()) + r"(?![\w.(])" for word in words]
        pattern = re.compile(rf"{_INDIRECT_REFERENCE}|(?<![\w.])(?:{'|'.join(mentions)})")
        more_sheets = [name for name, text in formulas.items() if name not in reached and pattern.search(text)]
        more_words = {name for name, text in defined if name not in words and pattern.search(text)}
        if not more_sheets and not more_words:
            return reached
        reached, words = [*reached, *more_sheets], words | more_words


def _without_results(xml: str) -> str:
    data = required(xml, "sheetData")
    # An array formula stands in its first cell, and the others hold only results.
    arrays: list[Area] = []
    rows: list[tuple[Element, object]] = []
    for top, row in rows_in(data.content):
        arrays = [area for area in arrays if top < area.bottom]
        if not arrays and not first(row.content, "f"):
            continue
        cells: list[tuple[Element, object]] = []
        for left, cell in cells_in(row):
            formula = first(cell.content, "f")
            if formula and formula.get("t") in ("array", "dataTable"):
                arrays.append(parse_area(formula.get("ref")))
            if formula or any(area.left <= left < area.right for area in arrays):
                cells.append(
                    (cell, cell.with_content(without(cell.content, "v", "is")).with_attributes(t=None, vm=None))
                )
        rows.append((row, row.with_content(replace_elements(row.content, cells))))
    return data.with_content(replace_elements(data.content, rows)).put_in(xml)


def _set_recalculate_on_load(xml: str) -> str:
    if settings := first(xml, "calcPr"):
        return settings.with_attributes(fullCalcOnLoad=1).put_in(xml)
    # The schema fixes the order of a workbook's elements.
    before = ("definedNames", "externalReferences", "functionGroups", "sheets")
    last = next(filter(None, (first(xml, tag) for tag in before)))
    return f'{xml[: last.end]}<{last.prefix}calcPr fullCalcOnLoad="1"/>{xml[last.end :]}'
