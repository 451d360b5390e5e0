"""A table as the XML of a sheet's rows, built in SQL.

The spreadsheet libraries write a cell at a time in Python, and round numbers to 16 digits.
"""

from collections.abc import Callable, Mapping
from enum import IntEnum
from functools import partial
from typing import NamedTuple, TypeAlias

from lite import dtypes
from lite.dtypes import DataType, Datetime, Decimal, Duration
from lite.errors import SchemaError
from lite.formats.codecs.excel.ranges import column_letters
from lite.sql.printing import display_text, polars_text
from lite.sql.relation import Relation
from lite.sql.text import failure, string

MAX_TEXT = 32_767
_MICROS_PER_DAY = 86_400_000_000


class Style(IntEnum):
    PLAIN = 0
    HEADER = 1
    DATE = 2
    DATETIME = 3
    TIME = 4
    DURATION = 5
    CENTS = 6


# One of the fixed styles, or the code of a number format.
AnyStyle: TypeAlias = Style | str
NUMBER_FORMATS = {
    Style.DATE: "yyyy-mm-dd",
    Style.DATETIME: "yyyy-mm-dd hh:mm:ss",
    Style.TIME: "hh:mm:ss",
    Style.DURATION: "[h]:mm:ss",
    Style.CENTS: "0.00",
}


class Layout(NamedTuple):
    """The style index for each column and style, the position of the first cell, and the workbook's date system.

    `formats` has the number formats that replace the usual `Style`, by the column's position in the table.
    """

    style: Callable[[int, AnyStyle], int]
    top: int = 0
    left: int = 0
    formats: Mapping[int, str] = {}
    counts_from_1904: bool = False


def as_number(sql: str, dtype: DataType, counts_from_1904: bool = False) -> tuple[str, str, Style] | None:
    """For a type that Excel stores as a number: the SQL condition that it is exact, the SQL number, and its style."""
    if dtype in dtypes.INTEGERS:
        return f"abs(CAST({sql} AS HUGEINT)) < 1000000000000000", sql, Style.PLAIN
    if dtype in dtypes.FLOATS:
        return f"isfinite({sql})", sql, Style.PLAIN
    if isinstance(dtype, Decimal):
        exact = f"length(trim(replace(replace(CAST({sql} AS VARCHAR), '.', ''), '-', ''), '0')) <= 15"
        return exact, sql, Style.CENTS if dtype.scale == 2 else Style.PLAIN
    if dtype == dtypes.Date or (isinstance(dtype, Datetime) and not dtype.time_zone):
        # Excel's calendar is wrong before March 1900, and its clock stops at milliseconds.
        day_zero, earliest = ("1904-01-01", "1904-01-02") if counts_from_1904 else ("1899-12-30", "1900-03-01")
        exact = f"{sql} >= DATE '{earliest}' AND year({sql}) <= 9999"
        exact += f" AND nanosecond({sql}) % 1000000 = 0" if dtype != dtypes.Date else ""
        days = f"(epoch_us({sql}) - epoch_us(TIMESTAMP '{day_zero}')) / {_MICROS_PER_DAY}"
        return exact, days, Style.DATE if dtype == dtypes.Date else Style.DATETIME
    if dtype == dtypes.Time or isinstance(dtype, Duration):
        per_ms = 1_000_000 // dtypes.NANOSECONDS[dtype.time_unit if isinstance(dtype, Duration) else "ns"]
        style = Style.TIME if dtype == dtypes.Time else Style.DURATION
        return f"{sql} >= 0 AND {sql} % {per_ms} = 0", f"{sql} / {per_ms * 86_400_000}", style
    return None


def text_cell(sql: str, name: str, style: int) -> str:
    """The SQL for a text cell's XML, after its `r` attribute. Inline text is never run as a formula."""
    escaped = f"replace(replace(replace(replace({sql}, '&', '&amp;'), '<', '&lt;'), '>', '&gt;'), chr(13), '&#13;')"
    # XML cannot hold most control characters, so Excel escapes them as _x0001_. Text that looks like that needs
    # escaping too.
    encoded = f"regexp_replace({escaped}, '_(x[0-9A-Fa-f]{{4}}_)', '_x005F_\\1', 'g')"
    for code in [*range(9), 11, 12, *range(14, 32), 0xFFFE, 0xFFFF]:
        encoded = f"replace({encoded}, chr({code}), '_x{code:04X}_')"
    too_long = failure(f'Column "{name}" holds ', sql, f", which is longer than the {MAX_TEXT:,} characters of a cell.")
    needs_escaping = r"[&<>\x00-\x08\x0b-\x1f\x{FFFE}\x{FFFF}]|_x"
    text = f"CASE WHEN length({sql}) > {MAX_TEXT} THEN {too_long} WHEN regexp_matches({sql}, '{needs_escaping}') THEN {encoded} ELSE {sql} END"
    return f"""' s="{style:d}" t="inlineStr"><is><t xml:space="preserve">' || {text} || '</t></is></c>'"""


def check_fits(name: str, dtype: DataType) -> None:
    if dtypes.is_nested(dtype) or dtype == dtypes.Binary:
        raise SchemaError(f'A sheet cannot hold column "{name}", which is {dtype}. Drop it or write Parquet.')


def _cell(sql: str, name: str, dtype: DataType, layout: Layout, column: int) -> tuple[str, str]:
    """The rest of a cell's tag, and whether a value that is not text had to be written as text."""
    check_fits(name, dtype)
    numbered = partial(layout.style, layout.left + column)
    if dtype == dtypes.Boolean:
        return f"""' s="{numbered(Style.PLAIN)}" t="b"><v>' || CAST({sql} AS INTEGER) || '</v></c>'""", "FALSE"
    as_text = text_cell(
        polars_text(sql, dtype) if dtype in dtypes.FLOATS else display_text(sql, dtype), name, numbered(Style.PLAIN)
    )
    if (number := as_number(sql, dtype, layout.counts_from_1904)) is None:
        return as_text, "FALSE" if dtype == dtypes.String else f"{sql} IS NOT NULL"
    exact, value, style = number
    as_value = f"""' s="{numbered(layout.formats.get(column, style))}"><v>' || CAST({value} AS VARCHAR) || '</v></c>'"""
    return f"CASE WHEN {exact} THEN {as_value} ELSE {as_text} END", f"coalesce(NOT ({exact}), FALSE)"


def _row(number: str, cells: list[str], left: int) -> str:
    placed = (
        f"""'<c r="{column_letters(index)}' || {number} || '"' || {cell}""" for index, cell in enumerate(cells, left)
    )
    return f"""concat('<row r="', {number}, '">', {", ".join(placed)}, '</row>')"""


def header_row(names: list[str], layout: Layout) -> str:
    cells = [
        text_cell(string(name), name, layout.style(index, Style.HEADER))
        for index, name in enumerate(names, layout.left)
    ]
    return f"SELECT {_row(str(layout.top + 1), cells, layout.left)}"


def data_rows(relation: Relation, layout: Layout) -> str:
    """Each row's XML, and the number of its values that became text."""
    cells, as_text = zip(
        *(
            _cell(column.sql, name, column.dtype, layout, index)
            for index, (name, column) in enumerate(relation.columns.items())
        ),
        strict=True,
    )
    numbered = f"SELECT *, CAST(row_number() OVER () + {layout.top} AS VARCHAR) AS place FROM (FROM {relation.ordered})"
    count = f"CAST(list_sum([{', '.join(f'CAST({flag} AS INTEGER)' for flag in as_text)}]) AS INTEGER)"
    return f"SELECT {_row('place', list(cells), layout.left)}, {count} FROM ({numbered})"
