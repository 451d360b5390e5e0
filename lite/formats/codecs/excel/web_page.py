"""The tables of a web page, each as a sheet of text. Nothing is fetched, and no script runs."""

import re
from dataclasses import dataclass, field
from html import unescape
from html.parser import HTMLParser

from lite.errors import FileError, LimitError
from lite.formats.codecs.excel.sparse import MAX_SPARSE_CELLS
from lite.formats.codecs.excel.workbook import ParsedWorkbook, StoredSheet, as_rectangle
from lite.formats.common import unique_names

_BLOCKS = {"br", "p", "div", "li", "h1", "h2", "h3", "h4", "h5", "h6"}
_NOT_SHOWN = {"script", "style", "template", "select"}
_TABLE_TAGS = {"table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th"}
_DISPLAY_NONE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\r\n\f]+")
# A whole cell with no markup in it. The groups are its attributes and its text.
_ATTRIBUTES = r"""((?: [a-z:-]++(?:=(?:"[^"<>]*+"|'[^'<>]*+'|[\w#%.]++))?+)*+) ?"""
_PLAIN_CELL = re.compile(rf"<t[dh]{_ATTRIBUTES}>([^<]*+)</t[dh]>\s*+", re.IGNORECASE | re.ASCII)
_MAY_SPAN_OR_HIDE = re.compile("span|hidden|display|&", re.IGNORECASE)
# The limits of the HTML standard.
_MAX_COLSPAN, _MAX_ROWSPAN = 1000, 65534
# A table of up to this much text, within a cell, is also that cell's text.
_SHORT_TEXT = 500


def _collapsed(line: str) -> str:
    return (line if line.isprintable() and "  " not in line else _SPACES.sub(" ", line)).strip()


@dataclass
class _Cell:
    across: int = 1
    down: int = 1
    is_hidden: bool = False
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(filter(None, map(_collapsed, "".join(self.pieces).split("\n"))))


@dataclass
class _Row:
    """A plain cell is only its text."""

    is_hidden: bool = False
    cells: list[_Cell | str] = field(default_factory=list)


@dataclass
class _Table:
    """`groups` has the rows of each thead, tbody and tfoot. `row` and `cell` are those that are open."""

    groups: list[tuple[str, list[_Row]]] = field(default_factory=lambda: [("tbody", [])])
    caption: _Cell = field(default_factory=_Cell)
    row: _Row | None = None
    cell: _Cell | None = None


class _TableParser(HTMLParser):
    """End tags are optional in a table, so each start tag closes what it must."""

    def __init__(self) -> None:
        super().__init__()
        self.tables: list[_Table] = []
        self.open: list[_Table] = []
        # The element whose text is not shown, once for each level to which it is nested in itself.
        self._skipped: list[str] = []

    def parse_starttag(self, start: int) -> int:
        """Takes a run of plain cells at once, which is many times as fast as a tag at a time. Returns where it ends."""
        end = start
        if self.open and not self._skipped and (row := self.open[-1].row):
            while (cell := _PLAIN_CELL.match(self.rawdata, end)) and not _MAY_SPAN_OR_HIDE.search(cell[1]):
                row.cells.append(_collapsed(unescape(cell[2])))
                self.open[-1].cell, end = None, cell.end()
        return end if end > start else super().parse_starttag(start)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        is_hidden = bool(given) and ("hidden" in given or bool(_DISPLAY_NONE.search(given.get("style") or "")))
        if tag in _TABLE_TAGS and self._skipped[:1] != ["template"]:
            self._skipped.clear()
            self._start_part(tag, given, is_hidden)
        elif self._skipped:
            self._skipped += [tag] * (tag == self._skipped[0])
        elif tag in _NOT_SHOWN or (is_hidden and tag in ("span", "div")):
            self._skipped.append(tag)
        elif tag in _BLOCKS:
            self._add("\n")

    def _start_part(self, tag: str, given: dict[str, str | None], is_hidden: bool) -> None:
        if tag == "table":
            if self.open and self.open[-1].cell is None:
                self.open.pop()
            self.tables.append(_Table())
            self.open.append(self.tables[-1])
        if tag == "table" or not self.open:
            return
        table = self.open[-1]
        if tag == "caption":
            table.cell = table.caption
        elif tag in ("thead", "tbody", "tfoot"):
            table.groups.append((tag, []))
            table.row = table.cell = None
        else:
            if tag == "tr" or table.row is None:
                table.row, table.cell = _Row(is_hidden and tag == "tr"), None
                table.groups[-1][1].append(table.row)
            if tag != "tr":
                across, down = _span(given.get("colspan"), _MAX_COLSPAN), _span(given.get("rowspan"), _MAX_ROWSPAN)
                # A rowspan of 0 reaches to the end of its group of rows.
                table.cell = _Cell(across or 1, down or _MAX_ROWSPAN, is_hidden)
                table.row.cells.append(table.cell)

    def handle_endtag(self, tag: str) -> None:
        if self._skipped[-1:] == [tag]:
            self._skipped.pop()
        elif not self.open or self._skipped[:1] == ["template"]:
            return
        elif tag in ("body", "html"):
            # Some exports put a whole document in a cell.
            self.open = self.open if self.open[-1].cell else []
        elif tag == "table":
            inner = self.open.pop()
            if self.open:
                cells = (cell for _, rows in inner.groups for row in rows for cell in row.cells)
                text = " ".join(cell if isinstance(cell, str) else cell.text for cell in cells)
                self._add(f"\n{text}\n" * (len(text) <= _SHORT_TEXT))
        elif tag in _TABLE_TAGS:
            table = self.open[-1]
            table.row, table.cell = table.row if tag in ("td", "th") else None, None
            table.groups += [("tbody", [])] * (tag in ("thead", "tfoot"))
        elif tag in _BLOCKS:
            self._add("\n")

    def handle_data(self, data: str) -> None:
        self._add(data.replace("\n", " "))

    def _add(self, text: str) -> None:
        if self.open and not self._skipped and (cell := self.open[-1].cell):
            cell.pieces.append(text)


def _span(text: str | None, limit: int) -> int:
    return min(int(digits[1]), limit) if text and (digits := re.match(r"\s*([0-9]{1,9})", text)) else 1


def _sheet(file: str, table: _Table) -> StoredSheet:
    sheet, values = StoredSheet([]), dict[int, dict[int, str]]()
    shown: set[int] = set()
    spanned = 0
    # The head is shown first and the foot last, wherever they are written.
    for _, rows in sorted(table.groups, key=lambda group: (group[0] == "tfoot") - (group[0] == "thead")):
        end = len(values) + len(rows)
        # By column, the first row that a cell from above no longer covers.
        covered: dict[int, int] = {}
        for top, row in enumerate(rows, len(values)):
            values[top], left = {}, 0
            sheet.hidden.rows.update([top] * row.is_hidden)
            for cell in row.cells:
                while covered.get(left, 0) > top:
                    left += 1
                if text := cell if isinstance(cell, str) else cell.text:
                    values[top][left] = text
                if isinstance(cell, str):
                    shown.add(left)
                    left += 1
                    continue
                (sheet.hidden.columns if cell.is_hidden else shown).add(left)
                bottom, right = min(top + cell.down, end), left + cell.across
                if bottom > top + 1 or cell.across > 1:
                    if (spanned := spanned + (bottom - top) * cell.across) > MAX_SPARSE_CELLS:
                        raise LimitError(f"The merged cells of {file} span more than {MAX_SPARSE_CELLS:,} cells.")
                    sheet.merged.append(((top, left), (bottom - 1, right - 1)))
                    covered.update(dict.fromkeys(range(left, right), bottom))
                left = right
    sheet.hidden.columns -= shown
    sheet.rows = as_rectangle(file, values)
    return sheet


class WebPage(ParsedWorkbook):
    """A table is named by its caption, or else by its number."""

    def __init__(self, file: str, html: str) -> None:
        parser = _TableParser()
        parser.feed(html)
        parser.close()
        if parser.open and not re.search(r"(?i)</(?:body|html)>\s*$", html[-200:]):
            raise FileError(f"{file} ends within a table, so it may be cut short.")
        found = [(table.caption.text, sheet) for table in parser.tables if (sheet := _sheet(file, table)).rows]
        if not found:
            if "<frameset" in html.lower():
                raise FileError(f"{file} only points to other pages. Read those, which are in a folder beside it.")
            raise FileError(f"{file} is a web page with no table, as a failed download often is.")
        names = (" ".join(caption.split())[:80] or f"Table {number}" for number, (caption, _) in enumerate(found, 1))
        super().__init__(dict(zip(unique_names(names)[0], (sheet for _, sheet in found), strict=True)))
        self.is_text = True

    @property
    def likeliest_first(self) -> list[str]:
        """Pages also use small tables for titles, menus and layout."""
        return sorted(self.names, key=lambda name: -sum(len(row) - row.count(None) for row in self.sheets[name].rows))
