"""Our cell styles, added to those of a workbook that exists."""

import re
from functools import cache

from lite.formats.codecs.excel.markup import Element, elements, first, required, without
from lite.formats.codecs.excel.package import FIRST_OWN_FORMAT, our_styles
from lite.formats.codecs.excel.parts import Parts
from lite.formats.codecs.excel.rows import NUMBER_FORMATS, AnyStyle, Style

# The built-in number formats that show a day, and those that show only a time.
_DATE_FORMATS, _TIME_FORMATS = {14, 15, 16, 17, 22}, {18, 19, 20, 21, 45, 47}


class Styles:
    """The workbook's own styles keep their numbers. A style that it has already is not added again."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._path = parts.of_workbook("styles") or parts.add("styles", "styles{}.xml").path
        xml = parts.text(self._path)
        self._xml = xml if first(xml, "cellXfs") and first(xml, "font") else our_styles()
        parts.put(self._path, self._xml)
        self.number = cache(self._number)

    def _number(self, ours: AnyStyle, existing: int) -> int:
        """The style for a value of that kind, in a cell that has the style `existing`."""
        styles = list(elements(required(self._xml, "cellXfs").content, "xf"))
        style = styles[existing if existing < len(styles) else 0]
        if ours == Style.HEADER:
            font = list(elements(required(self._xml, "fonts").content, "font"))[int(style.get("fontId") or 0)]
            bold = font.with_content(f"<{font.prefix}b/>{without(font.content, 'b')}")
            return self._add_entry("cellXfs", style.with_attributes(fontId=self._add_entry("fonts", bold), applyFont=1))
        if isinstance(ours, Style) and (
            ours == Style.PLAIN or self._is_suitable_format(int(style.get("numFmtId") or 0), ours)
        ):
            return existing
        number_format = self._format_number(NUMBER_FORMATS[ours] if isinstance(ours, Style) else ours)
        return self._add_entry("cellXfs", style.with_attributes(numFmtId=number_format, applyNumberFormat=1))

    def _formats(self) -> dict[int, str]:
        listed = first(self._xml, "numFmts")
        found = elements(listed.content if listed else "", "numFmt")
        return {int(each.get("numFmtId")): each.get("formatCode") for each in found}

    def _is_suitable_format(self, number_format: int, ours: Style) -> bool:
        """Only its format tells a reader that a number is a date or a time."""
        code = re.sub(r'"[^"]*"|\\.|\[[^]]*]', "", self._formats().get(number_format, "")).lower()
        has_day = number_format in _DATE_FORMATS or bool(re.search("[dy]", code))
        if ours in (Style.DATE, Style.DATETIME):
            return has_day
        if ours == Style.TIME:
            return not has_day and (number_format in _TIME_FORMATS or "h" in code)
        return ours == Style.CENTS and number_format != 0 and code != "general"

    def _format_number(self, code: str) -> int:
        known = self._formats()
        if found := next((number for number, each in known.items() if each == code), None):
            return found
        root = required(self._xml, "styleSheet")
        if not first(self._xml, "numFmts"):
            self._xml = root.with_content(f"<{root.prefix}numFmts/>{root.content}").put_in(self._xml)
        # Conditional formats number their own among these.
        taken = [int(each.get("numFmtId")) for each in elements(self._xml, "numFmt")]
        number = max([FIRST_OWN_FORMAT - 1, *taken]) + 1
        self._add_entry("numFmts", Element(root.prefix, "numFmt").with_attributes(numFmtId=number, formatCode=code))
        return number

    def _add_entry(self, tag: str, entry: Element) -> int:
        """Add an entry to one of the style lists unless it is there already, and return its index."""
        listed = required(self._xml, tag)
        present = [str(each) for each in elements(listed.content, entry.tag)]
        if str(entry) in present:
            return present.index(str(entry))
        longer = listed.with_content(f"{listed.content}{entry}").with_attributes(count=len(present) + 1)
        self._xml = longer.put_in(self._xml)
        self._parts.put(self._path, self._xml)
        return len(present)
