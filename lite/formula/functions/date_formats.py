"""Reads and writes dates as text, by strftime codes or by a spreadsheet's."""

import re
from collections.abc import Callable
from typing import Any

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import call, coalesce, concat_str, when
from lite.dtypes import DataType, Time
from lite.formula.functions.base import as_temporal, as_text, constant
from lite.formula.functions.number_formats import ordinal

_MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
    "December",
)  # fmt: skip
MONTH_NUMBERS = {word.lower(): n for n, name in enumerate(_MONTHS, 1) for word in (name, name[:3])} | {"sept": 9}
_SPREADSHEET_CODES = {
    "yyyy": "%Y", "yy": "%y", "mmmm": "%B", "mmm": "%b", "mm": "%m", "m": "%-m", "dddd": "%A", "ddd": "%a", "dd": "%d",
    "d": "%-d", "hh": "%H", "h": "%-H", "ss": "%S", "s": "%-S", "am/pm": "%p",
}  # fmt: skip
_SPREADSHEET_PART = re.compile(r'(?i)am/pm|([ymdhs])\1*|"[^"]*"|.', re.DOTALL)
_CLOCKS = ("%H:%M", "%H:%M:%S%.f", "%I:%M %p", "%I:%M%p", "%I:%M:%S %p", "%I:%M:%S%p")


def from_spreadsheet(format: str) -> str | None:
    """Translate a format such as dd/mm/yyyy to strftime codes, or return None if it is not one."""
    parts = [match[0] for match in _SPREADSHEET_PART.finditer(format)]
    codes = [part.lower() for part in parts if part.lower() in _SPREADSHEET_CODES]
    if not codes or not all(re.fullmatch(r'"[^"]*"|[^\w%#]|T', p) or p.lower() in _SPREADSHEET_CODES for p in parts):
        return None
    translated = []
    for before, code, after in zip(["", *codes], codes, [*codes[1:], ""], strict=False):
        is_minute = code in ("m", "mm") and (before.startswith("h") or after.startswith("s"))
        strftime = _SPREADSHEET_CODES[code].replace("m", "M") if is_minute else _SPREADSHEET_CODES[code]
        translated.append(strftime.replace("H", "I") if "am/pm" in codes else strftime)
    return "".join(
        translated.pop(0) if part.lower() in _SPREADSHEET_CODES else part.strip('"').replace("%", "%%")
        for part in parts
    )


def _strftime_format(format: Any) -> str:
    written: str = constant(format, str)
    return from_spreadsheet(written) or written


def _split_at_ordinals(format: str) -> list[str]:
    return re.sub("%.", lambda code: "\0" if code[0] == "%o" else code[0], format).split("\0")


def format_date(date: Expr, format: Any = "%Y-%m-%d") -> Expr:
    date = as_temporal(date)
    first, *rest = (date.dt.to_string(part) for part in _split_at_ordinals(_strftime_format(format)))
    return concat_str(first, *(each for part in rest for each in (ordinal(date.dt.day()), part))) if rest else first


def date_reader(dtype: DataType, usual: str) -> Callable[..., Expr]:
    return lambda text, format=usual: call(
        "to_date_or_datetime", text, dtype=dtype, format="%d".join(_split_at_ordinals(_strftime_format(format)))
    )


def to_time(text: Expr, format: Any = None) -> Expr:
    written = as_text(text)
    if format is not None:
        return written.str.to_time(_strftime_format(format), strict=False)
    clocks = (written.str.to_time(clock, strict=False) for clock in _CLOCKS)
    # A cast alone would take a number for nanoseconds.
    return when(written.str.contains(":", literal=True)).then(coalesce(text.cast(Time, strict=False), *clocks))
