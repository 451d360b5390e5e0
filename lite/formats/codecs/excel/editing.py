"""Changes the cells of one sheet in a workbook that exists. All else in the workbook stays as it is."""

import re
from collections.abc import Sequence
from dataclasses import replace

from lite.errors import FileError
from lite.formats.codecs.excel.cleanup import clear_stale_results, erase_strings, shared_strings_in
from lite.formats.codecs.excel.grid import cells_in, rows_in
from lite.formats.codecs.excel.markup import Element, elements, first, replace_elements, required, without
from lite.formats.codecs.excel.package import MAIN_NAMESPACE, SHEET_END, column_widths, filter_name, sheet_start
from lite.formats.codecs.excel.parts import Parts
from lite.formats.codecs.excel.ranges import Area, cell_name, parse_area
from lite.formats.codecs.excel.rows import AnyStyle, Style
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
        self.is_new = self.name not in parts.sheets()
        if self.is_new:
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

    def style_in_column(self, column: int, ours: AnyStyle) -> int:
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

    def add_filters(self, area: Area) -> None:
        """For a sheet that was just added, and so is the last one."""
        self._tail = f'<autoFilter ref="{area}"/>{self._tail}'
        xml = self._parts.text(self._parts.workbook)
        sheets = required(xml, "sheets")
        name = filter_name(len(list(elements(sheets.content, "sheet"))) - 1, self.name, area)
        # The names come after these elements, in the order that the format fixes.
        end = max(each.end for tag in ("sheets", "functionGroups", "externalReferences") if (each := first(xml, tag)))
        names = first(xml, "definedNames") or Element(sheets.prefix, "definedNames", start=end, end=end)
        added = replace(required(name, "definedName"), prefix=sheets.prefix)
        self._parts.put(self._parts.workbook, names.with_content(f"{names.content}{added}").put_in(xml))

    def replace_cells(self, rows: Blob, area: Area, header: Sequence[str], widths: list[int]) -> list[str]:
        """Replace all cells, with their merges and links.

        Returns the sheets whose formulas lost their cached results.
        """
        self._check_pivots(None)
        self._resize_tables(area, header, is_whole_sheet=True)
        self._parts.unlink(self._path, [each.get("id") for each in elements(self._tail, "hyperlink")])
        self._tail = without(self._tail, "mergeCells", "hyperlinks")
        if (buttons := first(self._tail, "autoFilter")) and header and not first(self._tail, "customSheetViews"):
            self._tail = buttons.with_attributes(ref=area).with_content("").put_in(self._tail)
        if not first(self._head, "cols"):
            self._head += column_widths(widths, self._data.prefix)
        return self._finish(rows)

    def write_cells(self, rows: Blob, area: Area, header: Sequence[str], styles: Sequence[AnyStyle]) -> list[str]:
        """Replace the cells in the area, keeping their formatting.

        The style index of a cell in `rows` is a position in `styles`.
        """
        if area.top == area.bottom:
            return []
        self._check_pivots(area)
        self._check_merges(area)
        self._check_formulas(area)
        self._resize_tables(area, header, is_whole_sheet=False)
        merged = dict(rows_in(self._data.content))
        for index, new in rows_in(read_bytes(rows).decode()):
            merged[index] = self._merge_row(merged.get(index) or Element("", "row"), new, index, area, styles)
        return self._finish("".join(str(merged[index].with_attributes(r=index + 1)) for index in sorted(merged)))

    def _merge_row(self, old: Element, new: Element, index: int, area: Area, styles: Sequence[AnyStyle]) -> Element:
        cells, given = dict(cells_in(old)), dict(cells_in(new))
        row_style = old.get("s") if old.get("customFormat") in ("1", "true") else ""
        for column in range(area.left, area.right):
            existing_style = int(
                (cells[column].get("s") or 0) if column in cells else row_style or self._column_style(column)
            )
            if column in given:
                ours = styles[int(given[column].get("s") or 0)]
                style = self._styles.number(Style.PLAIN if ours == Style.HEADER else ours, existing_style)
                cells[column] = given[column].with_attributes(s=style)
            elif column in cells:
                cells[column] = Element("", "c").with_attributes(s=existing_style)
        placed = (cells[column].with_attributes(r=cell_name(index, column)) for column in sorted(cells))
        return old.with_attributes(spans=None).with_content("".join(map(str, placed)))

    def _finish(self, rows: str | Blob) -> list[str]:
        parts, name = self._parts, f"{self._data.prefix}sheetData"
        # Our rows have no prefix.
        namespace = _namespace(self._head, "worksheet") if self._data.prefix else ""
        opening = f'<{name} xmlns="{namespace}">' if namespace else f"<{name}>"
        parts.put(self._path, self._head + opening, rows, f"</{name}>{self._tail}")
        if first(self._data.content, "f"):
            parts.remove("calcChain")  # Excel rebuilds this list of formulas, but treats a stale one as corruption.
        erase_strings(parts, shared_strings_in(self._data.content))
        return clear_stale_results(parts, self.name)

    def _sheet_error(self, problem: str) -> FileError:
        return FileError(f'The sheet "{self.name}" of {self._parts.name} {problem}')

    def _check_pivots(self, area: Area | None) -> None:
        for link in self._parts.links(self._path, "pivotTable"):
            extent = parse_area(required(self._parts.text(link.path), "location").get("ref"))
            if area is None or area.overlaps(extent):
                raise self._sheet_error(f"has a pivot table in {extent}, which cannot be written over.")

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
            extent = parse_area(formula.get("ref"))
            is_hit = area.overlaps(extent.corner if formula.get("t") == "shared" else extent)
            if is_hit and area.within(extent) != extent:
                raise self._sheet_error(f"has one formula for all of {extent}, so a part of that cannot be written.")

    def _resize_tables(self, area: Area, header: Sequence[str], is_whole_sheet: bool) -> None:
        """Resize each Excel table to the new rows. Its header must match, or Excel would treat the file as corrupt."""
        for link in self._parts.links(self._path, "table"):
            table = required(xml := self._parts.text(link.path), "table")
            extent = parse_area(table.get("ref"))
            has_header = table.get("headerRowCount") != "0"
            if not is_whole_sheet and not (has_header and area.overlaps(extent._replace(bottom=extent.top + 1))):
                continue
            names = [each.get("name") for each in elements(table.content, "tableColumn")]
            if (
                area.corner != extent.corner
                or names != list(header)
                or not has_header
                or int(table.get("totalsRowCount") or 0)
            ):
                raise self._sheet_error(
                    f'has the table "{table.get("displayName")}" in {extent}, which these rows would break. '
                    "Write its columns at its place with no total row, convert it to a range, or write another sheet."
                )
            new_area = area._replace(bottom=max(area.bottom, area.top + 2 if is_whole_sheet else extent.bottom))
            content = without(table.content, "sortState")
            content = replace_elements(
                content, [(each, each.with_attributes(ref=new_area)) for each in elements(content, "autoFilter")]
            )
            self._parts.put(link.path, table.with_attributes(ref=new_area).with_content(content).put_in(xml))


def _namespace(xml: str, root: str) -> str:
    """The XML namespace of the root element."""
    prefix, attributes = re.findall(rf"<(?:([\w.-]+):)?{root}(\s[^>]*)>", xml)[0]
    return Element("", root, attributes).get(prefix or "xmlns")
