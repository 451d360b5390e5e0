"""Changes the cells of one sheet in a workbook that exists. All else in the workbook stays as it is."""

import re
from collections.abc import Sequence

from lite.errors import FileError
from lite.formats.codecs.excel.grid import cells_in, rows_in
from lite.formats.codecs.excel.leftovers import clear_stale_results, erase_strings, shared_strings_in
from lite.formats.codecs.excel.markup import Element, elements, first, required, substituted, without
from lite.formats.codecs.excel.package import MAIN_NAMESPACE, SHEET_END, column_widths, sheet_start
from lite.formats.codecs.excel.parts import Parts
from lite.formats.codecs.excel.ranges import Area, cell_name, parse_area
from lite.formats.codecs.excel.rows import Style
from lite.formats.codecs.excel.styles import Styles
from lite.formats.common import decoding
from lite.runtime.contracts import Blob, read_bytes


class SheetEditor:
    """The sheet is added if the workbook lacks it."""

    def __init__(self, parts: Parts, name: str, is_frozen: bool) -> None:
        if parts.links("", "origin"):
            raise FileError(f"{parts.name} is signed, and a change would void its signature. Write a new workbook.")
        self._parts, self._styles = parts, Styles(parts)
        self.name = next((each for each in parts.sheets() if each.lower() == name.lower()), None) or name
        if self.name not in parts.sheets():
            self._add_sheet(is_frozen)
        link = parts.sheets()[self.name]
        if link.kind != "worksheet":
            raise FileError(f'The sheet "{self.name}" of {parts.name} has no cells. Choose another name.')
        self._path, xml = link.path, parts.text(link.path)
        self._data = required(xml, "sheetData")
        # Readers find the size of a sheet that does not state it.
        self._head, self._tail = without(xml[: self._data.start], "dimension"), xml[self._data.end :]
        self._column_styles = [
            (int(each.get("min")) - 1, int(each.get("max")), int(each.get("style") or 0))
            for each in elements(self._head, "col")
        ]

    @property
    def counts_from_1904(self) -> bool:
        settings = first(self._parts.text(self._parts.workbook), "workbookPr")
        return bool(settings and settings.get("date1904") in ("1", "true"))

    def style_in_column(self, column: int, ours: Style) -> int:
        with decoding(self._parts.name, "an .xlsx workbook"):
            return self._styles.number(ours, self._column_style(column))

    def _column_style(self, column: int) -> int:
        return next((style for left, right, style in self._column_styles if left <= column < right), 0)

    def _add_sheet(self, is_frozen: bool) -> None:
        parts, link = self._parts, self._parts.add("worksheet", "worksheets/sheet{}.xml")
        listed = required(xml := parts.text(parts.workbook), "sheets")
        others = list(elements(listed.content, "sheet"))
        # Another sheet's entry has the prefixes that this workbook uses.
        id_name = re.findall(r"([\w.-]+:id)\s*=", others[-1].attributes)[0]
        number = max(int(each.get("sheetId")) for each in others) + 1
        entry = others[-1].with_attributes(name=self.name, sheetId=number, state=None, **{id_name: link.id})
        parts.put(parts.workbook, listed.with_content(f"{listed.content}{entry}").put_in(xml))
        start = sheet_start([], is_frozen and bool(first(xml, "workbookView")))
        parts.put(link.path, start.replace(MAIN_NAMESPACE, _namespace(xml, "workbook")) + SHEET_END)

    def replace_cells(self, rows: Blob, area: Area, header: Sequence[str], widths: list[int]) -> list[str]:
        """All of them, with their merges and links. Gives the sheets whose formulas lost their results."""
        self._check_pivots(None)
        self._fit_tables(area, header, is_whole_sheet=True)
        self._parts.unlink(self._path, [each.get("id") for each in elements(self._tail, "hyperlink")])
        self._tail = without(self._tail, "mergeCells", "hyperlinks")
        if not first(self._head, "cols"):
            self._head += column_widths(widths, self._data.prefix)
        return self._finish(rows)

    def write_cells(self, rows: Blob, area: Area, header: Sequence[str]) -> list[str]:
        """Those in the area, which keep their look. `rows` has each cell's `Style` in place of its style's number."""
        if area.top == area.bottom:
            return []
        self._check_pivots(area)
        self._check_merges(area)
        self._check_formulas(area)
        self._fit_tables(area, header, is_whole_sheet=False)
        merged = dict(rows_in(self._data.content))
        for at, new in rows_in(read_bytes(rows).decode()):
            merged[at] = self._merged_row(merged.get(at) or Element("", "row"), new, at, area)
        return self._finish("".join(str(merged[at].with_attributes(r=at + 1)) for at in sorted(merged)))

    def _merged_row(self, old: Element, new: Element, at: int, area: Area) -> Element:
        cells, given = dict(cells_in(old)), dict(cells_in(new))
        row_style = old.get("s") if old.get("customFormat") in ("1", "true") else ""
        for column in range(area.left, area.right):
            own = int((cells[column].get("s") or 0) if column in cells else row_style or self._column_style(column))
            if column in given:
                ours = Style(int(given[column].get("s") or 0))
                style = self._styles.number(Style.PLAIN if ours == Style.HEADER else ours, own)
                cells[column] = given[column].with_attributes(s=style)
            elif column in cells:
                cells[column] = Element("", "c").with_attributes(s=own)
        placed = (cells[column].with_attributes(r=cell_name(at, column)) for column in sorted(cells))
        return old.with_attributes(spans=None).with_content("".join(map(str, placed)))

    def _finish(self, rows: str | Blob) -> list[str]:
        parts, name = self._parts, f"{self._data.prefix}sheetData"
        # Our rows have no prefix.
        namespace = _namespace(self._head, "worksheet") if self._data.prefix else ""
        opening = f'<{name} xmlns="{namespace}">' if namespace else f"<{name}>"
        parts.put(self._path, self._head + opening, rows, f"</{name}>{self._tail}")
        if first(self._data.content, "f"):
            parts.remove("calcChain")  # Excel rebuilds this list of formulas, but takes a wrong one for damage.
        erase_strings(parts, shared_strings_in(self._data.content))
        return clear_stale_results(parts, self.name)

    def _refusal(self, problem: str) -> FileError:
        return FileError(f'The sheet "{self.name}" of {self._parts.name} {problem}')

    def _check_pivots(self, area: Area | None) -> None:
        for link in self._parts.links(self._path, "pivotTable"):
            place = parse_area(required(self._parts.text(link.path), "location").get("ref"))
            if area is None or area.overlaps(place):
                raise self._refusal(f"has a pivot table in {place}, which cannot be written over.")

    def _check_merges(self, area: Area) -> None:
        for each in elements(self._tail, "mergeCell"):
            merged = parse_area(each.get("ref"))
            if area.overlaps(merged) and (shared := area.within(merged)) != merged.corner:
                hidden = cell_name(shared.bottom - 1, shared.right - 1)
                raise FileError(f"The cell {hidden} is part of a merged range, and cannot be written.")

    def _check_formulas(self, area: Area) -> None:
        """A formula may fill a range of cells, and is then stored in the first."""
        formulas = list(elements(self._data.content, "f"))
        for formula in (each for each in formulas if each.get("ref")):
            place = parse_area(formula.get("ref"))
            is_hit = area.overlaps(place.corner if formula.get("t") == "shared" else place)
            if is_hit and area.within(place) != place:
                raise self._refusal(f"has one formula for all of {place}, so a part of that cannot be written.")

    def _fit_tables(self, area: Area, header: Sequence[str], is_whole_sheet: bool) -> None:
        """A table follows rows that have its header. Excel takes one with another header for damage."""
        for link in self._parts.links(self._path, "table"):
            table = required(xml := self._parts.text(link.path), "table")
            place = parse_area(table.get("ref"))
            has_header = table.get("headerRowCount") != "0"
            if not is_whole_sheet and not (has_header and area.overlaps(place._replace(bottom=place.top + 1))):
                continue
            names = [each.get("name") for each in elements(table.content, "tableColumn")]
            if (
                area.corner != place.corner
                or names != list(header)
                or not has_header
                or int(table.get("totalsRowCount") or 0)
            ):
                raise self._refusal(
                    f'has the table "{table.get("displayName")}" in {place}, which these rows would break. '
                    "Write its columns at its place with no total row, convert it to a range, or write another sheet."
                )
            fitted = area._replace(bottom=max(area.bottom, area.top + 2 if is_whole_sheet else place.bottom))
            content = without(table.content, "sortState")
            content = substituted(
                content, [(each, each.with_attributes(ref=fitted)) for each in elements(content, "autoFilter")]
            )
            self._parts.put(link.path, table.with_attributes(ref=fitted).with_content(content).put_in(xml))


def _namespace(xml: str, root: str) -> str:
    """That of the root element."""
    prefix, attributes = re.findall(rf"<(?:([\w.-]+):)?{root}(\s[^>]*)>", xml)[0]
    return Element("", root, attributes).get(prefix or "xmlns")
