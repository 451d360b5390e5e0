"""Prints a frame as a table: as text for a terminal, and as HTML for a notebook. `Config` has the settings."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Sequence
from html import escape
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

from lite import dtypes
from lite.api import session
from lite.api.config import DEFAULTS, settings
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import call, named
from lite.dtypes import DataType

if TYPE_CHECKING:
    from lite.api.frames.lazyframe import LazyFrame

_GAP = "…"
# For each style: the top line, a row, the line below the header and the bottom line, as left, fill, middle and right.
_BOXES = {
    "UTF8": ("┌─┬┐", "│ ┆│", "╞═╪╡", "└─┴┘"),
    "ASCII": ("+-++", "| ||", "+==+", "+-++"),
    "MARKDOWN": ("", "| ||", "|-||", ""),
}
_SHORT_NAMES = {"String": "str", "Boolean": "bool"}
# A terminal would obey a control character in a cell, and the others break a line or reverse its direction.
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_MIN_WIDTH = 12


class _Column(NamedTuple):
    name: str
    type: str
    cells: list[str]
    is_number: bool = False


def _type_name(dtype: DataType) -> str:
    """The short name that Polars prints."""
    match dtype:
        case dtypes.Simple(name):
            return re.sub(r"(u|i|f)(?:int|nt|loat)", r"\1", _SHORT_NAMES.get(name, name.lower()))
        case dtypes.Datetime() | dtypes.Duration():
            details = [dtype.time_unit.replace("u", "μ"), getattr(dtype, "time_zone", None)]
            return f"{type(dtype).__name__.lower()}[{', '.join(filter(None, details))}]"
        case dtypes.Decimal(precision, scale):
            return f"decimal[{precision},{scale}]"
        case dtypes.Array(inner):
            return f"array[{_type_name(inner)}, {dtype.size}]"
        case dtypes.List(inner):
            return f"list[{_type_name(inner)}]"
        case dtypes.Struct(fields):
            return f"struct[{len(fields)}]"
    return type(dtype).__name__.lower()


def _number(value: Any) -> str:
    text = f"{value:,}" if isinstance(value, int) else f"{value:,f}"
    if isinstance(value, float):
        if not math.isfinite(value):
            return str(value).replace("nan", "NaN")
        if (precision := settings["float_precision"]) is not None:
            text = f"{value:,.{max(precision, 0)}f}"
        elif settings["fmt_float"] == "full" or (value and not 1e-4 <= abs(value) < 1e15):
            text = f"{value:,}"
        else:
            text = re.sub(r"(?<=\d)0+$", "", text)
    return text.translate({ord(","): settings["thousands_separator"], ord("."): settings["decimal_separator"]})


def _cell(value: Any, dtype: DataType, quote: str = "") -> str:
    match value, dtype:
        case None, _:
            return "null"
        case list(), dtypes.List(inner):
            limit = settings["fmt_table_cell_list_len"]
            items = [*value[: max(limit - 1, 0)], *value[-1:]] if 0 <= limit < len(value) else value
            texts = [_cell(item, inner, '"') for item in items]
            return (
                "[" + ", ".join([*texts[:-1], *(f"{_GAP} " * (items is not value) + last for last in texts[-1:])]) + "]"
            )
        case dict(), dtypes.Struct(fields):
            return "{" + ",".join(_cell(value[name], field, '"') for name, field in fields) + "}"
        case bool(), _:
            return str(value).lower()
        case _ if dtype.is_numeric():
            return _number(value)
        case str(), dtypes.String | dtypes.Enum():
            text, length = _visible(value), settings["fmt_str_lengths"]
            return quote + (text[:length] + _GAP if 0 <= length < len(text) else text + quote)
    return _visible(str(value))


def _visible(text: str) -> str:
    return _CONTROLS.sub(lambda found: repr(found[0])[1:-1], text)


def _shown(count: int, limit: int) -> list[int | None]:
    """The positions of the first and the last few. None stands for those between."""
    if limit < 0 or count <= limit:
        return list(range(count))
    return [*range((limit + 1) // 2), None, *range(count - limit // 2, count)]


def _printable(name: str, dtype: DataType) -> Expr:
    """Dates and times are formatted in SQL, since Python holds neither all their years nor nanoseconds."""
    return call("readable", named(name)) if any(leaf.is_temporal() for leaf in dtypes.leaves(dtype)) else named(name)


def _columns(frame: LazyFrame, max_rows: int, max_columns: int, quote: str = "") -> tuple[int, list[_Column]]:
    """The frame's height, and the cells that are shown."""
    schema, height = list(frame.schema.items()), frame.height
    places, rows = _shown(len(schema), max(max_columns, 1) if max_columns >= 0 else -1), _shown(height, max_rows)
    values = frame.select(_printable(*schema[at]) for at in places if at is not None)
    first = rows.index(None) if None in rows else height
    head = values.head(first)._fetch_rows()
    tail = values.slice(height - last)._fetch_rows() if (last := len(rows[first + 1 :])) else []
    session.warn(frame.notices)
    columns, position = [], 0
    for at in places:
        if at is None:
            columns.append(_Column(_GAP, "", [_GAP] * len(rows)))
            continue
        name, dtype = schema[at]
        cells = [_cell(row[position], dtype, quote) for row in [*head, *tail]]
        cells[first:first] = [_GAP] * (first < height)
        columns.append(_Column(_visible(name), _type_name(dtype), cells, dtype.is_numeric()))
        position += 1
    return height, columns


def _width(text: str) -> int:
    """How many cells of a terminal the text takes."""
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text if not unicodedata.combining(each))


def _padded(text: str, width: int, alignment: str) -> str:
    room = width - _width(text)
    before = {"RIGHT": room, "CENTER": room // 2}.get(alignment, 0)
    return " " * before + text + " " * (room - before)


def _wrapped(text: str, width: int) -> list[str]:
    lines = [""]
    for letter in text:
        lines += [""] * (_width(lines[-1] + letter) > width)
        lines[-1] += letter
    return lines


def _fitting_widths(texts: Sequence[Sequence[str]]) -> list[int]:
    """The widest columns are narrowed until the table fits, and their cells then take several lines."""
    widths, limit = [max(map(_width, column), default=0) for column in texts], settings["tbl_width_chars"]
    while 0 <= limit < sum(widths) + 3 * len(widths) + 1 and max(widths) > _MIN_WIDTH:
        widths[widths.index(max(widths))] -= 1
    return widths


def _header(column: _Column) -> list[str]:
    name, kind = (
        [column.name] * (not settings["tbl_hide_column_names"]),
        [column.type] * (not settings["tbl_hide_column_data_types"]),
    )
    has_rule = name and kind and not settings["tbl_hide_dtype_separator"]
    return [*name, *["---" if column.type else ""] * bool(has_rule), *kind]


def _shape_line(*shape: int) -> list[str]:
    sizes = ", ".join(f"{size:_}" for size in shape) + "," * (len(shape) == 1)
    return [] if settings["tbl_hide_dataframe_shape"] else [f"shape: ({sizes})"]


def as_text(frame: LazyFrame) -> str:
    height, columns = _columns(frame, settings["tbl_rows"], settings["tbl_cols"])
    chosen = settings["tbl_formatting"]
    style = "MARKDOWN" if "MARKDOWN" in chosen else "ASCII" if settings["ascii_tables"] or "ASCII" in chosen else "UTF8"
    top, sides, middle, bottom = _BOXES[style]
    texts = [[*_header(column), *column.cells] for column in columns]
    if style != "UTF8":
        texts = [
            [text.replace(_GAP, "...").replace("|", "\\|" if style == "MARKDOWN" else "|") for text in column]
            for column in texts
        ]
    widths = (
        [max(map(_width, column), default=0) for column in texts] if style == "MARKDOWN" else _fitting_widths(texts)
    )
    alignments = [
        (column.is_number and settings["tbl_cell_numeric_alignment"]) or settings["tbl_cell_alignment"]
        for column in columns
    ]

    def rule(box: str) -> list[str]:
        return [box[0] + box[2].join(box[1] * (width + 2) for width in widths) + box[3]] if box else []

    def lines_of(rows: Sequence[Sequence[str]]) -> list[str]:
        parts = (line for row in rows for line in zip_longest(*map(_wrapped, row, widths), fillvalue=""))
        return [
            f"{sides[0]} {f' {sides[2]} '.join(map(_padded, line, widths, alignments))} {sides[3]}" for line in parts
        ]

    rows, header_rows = list(zip(*texts, strict=True)), len(_header(columns[0]))
    header = [*lines_of(rows[:header_rows]), *rule(middle)] if header_rows else []
    return "\n".join(
        [*_shape_line(height, frame.width), *rule(top), *header, *lines_of(rows[header_rows:]), *rule(bottom)]
    )


def as_html(frame: LazyFrame) -> str:
    # A notebook scrolls sideways, so it has room for more columns than a terminal.
    max_columns = settings["tbl_cols"]
    height, columns = _columns(
        frame, settings["tbl_rows"], 75 if max_columns == DEFAULTS["tbl_cols"] else max_columns, '"'
    )

    def row(tag: str, cells: Sequence[str]) -> str:
        # A notebook would typeset what lies between two dollar signs as mathematics, unless it is within <code>.
        texts = (f"<code>{escape(cell)}</code>" if "$" in cell or "\\" in cell else escape(cell) for cell in cells)
        return "<tr>" + "".join(f'<{tag} style="white-space: pre-wrap">{text}</{tag}>' for text in texts) + "</tr>"

    names = row("th", [column.name for column in columns]) * (not settings["tbl_hide_column_names"])
    types = row("td", [column.type for column in columns]) * (not settings["tbl_hide_column_data_types"])
    body = "".join(row("td", cells) for cells in zip(*(column.cells for column in columns), strict=True))
    shape = "".join(f"<small>{line}</small>" for line in _shape_line(height, frame.width))
    return f'<div>{shape}<table class="dataframe"><thead>{names}{types}</thead><tbody>{body}</tbody></table></div>'


def series_text(name: str, frame: LazyFrame) -> str:
    height, (column,) = _columns(frame, settings["tbl_rows"], 1, '"')
    title = f"Series: '{_visible(name)}' [{column.type}]"
    return "\n".join([*_shape_line(height), title, "[", *(f"\t{cell}" for cell in column.cells), "]"])


def glimpse(frame: LazyFrame, max_rows: int) -> str:
    _, columns = _columns(frame.head(max_rows), -1, -1, "'")
    name_width, type_width = max(_width(each.name) for each in columns), max(len(each.type) for each in columns)
    lines = (
        f"$ {_padded(column.name, name_width, 'LEFT')} {f'<{column.type}>'.rjust(type_width + 2)} {', '.join(column.cells)}"
        for column in columns
    )
    return "\n".join([f"Rows: {frame.height}", f"Columns: {frame.width}", *lines])
