"""Functions of dates, times and durations, as Polars code."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from lite import dtypes
from lite.dtypes import DataType, Date, Datetime, Duration, Int64, String, TimeUnit
from lite.flow.polars.code import arguments, dtype_code, literal
from lite.flow.polars.text_values import parsed
from lite.flow.polars.values import Site, Value
from lite.sql.date_formats import Iso
from lite.sql.functions.temporal import SPANS

_UNITS = {"d": "days", "h": "hours", "m": "minutes", "s": "seconds"}
_UNITS |= {"ms": "milliseconds", "us": "microseconds", "ns": "nanoseconds"}
_BY_LENGTH = {7 * SPANS["d"]: "weeks"} | {SPANS[unit]: name for unit, name in _UNITS.items()}
_WEEKDAY = r"(?i)\b(?:mon|tue|wed|thu|fri|sat|sun)(?:s|nes|rs|ur)?(?:day)?\b"


def _with_clock(site: Site, value: Value) -> Value:
    """Polars refuses to take the time of a date."""
    return site.cast(value, Datetime()) if value.dtype == Date else value


def _clock_part(name: str, site: Site, value: Value) -> str:
    return f"{_with_clock(site, value)}.dt.{name}()"


def _to_string(site: Site, value: Value, format: str | None) -> str:
    if format is None and not isinstance(value.dtype, Duration):
        return f"{site.cast(value, String)}"
    has_clock = re.search(r"%[-.\d]*[HIMSTRXfklpPrs]", format or "")
    if format == "":
        return f"pl.when({value}.is_not_null()).then(pl.lit(''))"
    return f"{_with_clock(site, value) if has_clock else value}.dt.to_string({literal(format)})"


def _as_text(site: Site, value: Value) -> str:
    is_timestamp = isinstance(value.dtype, Datetime)
    return f"{value}.dt.to_string('%Y-%m-%d %H:%M:%S')" if is_timestamp else f"{site.cast(value, String)}"


def _read(text: str, dtype: DataType, format: str, **options: Any) -> str:
    """The engine reads more than Polars does: it does not check a weekday, and lets a year or minutes be missing."""
    if re.search("%[aA]", format):
        text, format = f"{text}.str.replace({_WEEKDAY!r}, '')", re.sub("%[aA]", "", format).strip()
    if dtype != dtypes.Time and not re.search("%-?[YyGFDxs]", format):
        text, format = f"'1900 ' + {text}", f"%Y {format}"
    if re.search("%-?[HIkl]", format) and not re.search("%-?M", format):
        text, format = f"({text}) + ' 00'", f"{format} %M"
    format = re.sub("%[bh]", "%B", format)
    return f"read_date({arguments(text, literal(format), dtype_code(dtype), **options)})"


def _to_date_or_datetime(site: Site, value: Value, dtype: DataType, format: str) -> str:
    if dtypes.is_date_or_datetime(value.dtype):
        return f"{value}.dt.date()" if dtype == Date else f"{_with_clock(site, value)}"
    text = site.code.part(_as_text(site, value), value.name)
    if re.search(r"%-?[de](?!st|nd|rd|th)", format) and format != "%Y-%m-%d":
        text = f"without_ordinal({text})"
    return _read(text, site.dtype, format)


def _strptime(site: Site, text: Value, dtype: DataType, format: str | None, strict: bool, ambiguous: str) -> str:
    zone = site.dtype.time_zone if isinstance(site.dtype, Datetime) else None
    if zone:
        given = arguments(dtype_code(site.dtype), literal(format), strict=strict, ambiguous=ambiguous)
        return f"{text}.str.strptime({given})"
    if format is None:
        lenient = parsed(site.code, f"{text}", Iso(dtype, chosen=True), trim=False, strict=False)
    else:
        lenient = _read(f"{text}", dtype, format, first_year=1970 if "%y" in format else None)
    return site.checked(lenient, text, f"is not {dtype}") if strict else lenient


def _add_calendar(site: Site, value: Value, count: Value, months: int, days: int) -> str:
    size, unit = (months, "mo") if months else (days, "d")
    size, unit = (1, "y") if (size, unit) == (12, "mo") else (size, unit)
    if count.constant and size == 1:
        return f"{value}.dt.offset_by('{count.known}{unit}')"
    return f"{value}.dt.offset_by(pl.format('{{}}{unit}', {count}{f' * {size}' * (size != 1)}))"


def _duration(site: Site, *parts: Value, lengths: list[int], unit: TimeUnit) -> str:
    def of(part: Value, length: int) -> str:
        if part.dtype in dtypes.INTEGERS:
            return f"pl.duration({arguments(f'{_BY_LENGTH[length]}={part:argument}', time_unit=unit * (unit != 'us') or None)})"
        count = f"{site.cast(part, dtypes.Float64)} * {length / SPANS[unit]!r}"
        return f"({count}).round(0, 'half_away_from_zero').cast(pl.Int64).cast({dtype_code(site.dtype)})"

    return " + ".join(map(of, parts, lengths))


def _total(site: Site, value: Value, length: int, fractional: bool) -> str:
    if fractional:
        return f"divide({value}.dt.total_microseconds(), {length / SPANS['us']!r})"
    return f"{value}.dt.total_{_BY_LENGTH[length]}()"


def _epoch(site: Site, value: Value, length: int) -> str:
    unit = next(unit for unit, each in SPANS.items() if each == length)
    return f"{value}.dt.epoch({unit!r}).cast({dtype_code(Int64)})"


def _replace_zone(site: Site, value: Value, zone: str | None, ambiguous: str, non_existent: str) -> str:
    start = f"{_with_clock(site, value)}.dt.replace_time_zone({literal(zone)}, "
    lenient = start + arguments(ambiguous=ambiguous.replace("raise", "null"), non_existent="null") + ")"
    return site.checked(lenient, value, "", start + arguments(ambiguous=ambiguous, non_existent=non_existent) + ")")


def _date_ranges(site: Site, start: Value, end: Value, every: str, closed: str) -> str:
    first, last = (f"{each}" if each.dtype == Date else f"{each}.dt.date()" for each in (start, end))
    return f"pl.date_ranges({arguments(first, last, repr(every), closed=None if closed == 'both' else closed)})"


_DAY_PARTS = "year iso_year quarter month week weekday day ordinal_day is_leap_year month_start month_end".split()  # noqa: SIM905
_CLOCK_PARTS = ("hour", "minute", "second", "millisecond", "microsecond", "nanosecond")
RULES: dict[str, str | Callable[..., Any]] = {
    **{f"dt.{name}": f"{{0}}.dt.{name}()" for name in _DAY_PARTS},
    **{f"dt.{name}": partial(_clock_part, name) for name in (*_CLOCK_PARTS, "time")},
    "dt.date": lambda site, value: f"{value}" + ".dt.date()" * (value.dtype != Date),
    "dt.add_calendar": _add_calendar,
    "dt.offset_by": "{0}.dt.offset_by({by})",
    "dt.truncate": "{0}.dt.truncate({every})",
    "dt.round": "{0}.dt.round({every})",
    "dt.total": _total,
    "dt.epoch": _epoch,
    "dt.convert_time_zone": lambda site, value, zone: f"{_with_clock(site, value)}.dt.convert_time_zone({zone!r})",
    "dt.replace_time_zone": _replace_zone,
    "dt.combine": "{0}.dt.combine({1}, {unit})",
    "dt.cast_time_unit": "{0}.dt.cast_time_unit({unit})",
    "dt.to_string": _to_string,
    "date_ranges": _date_ranges,
    "date": "pl.date({0:argument}, {1:argument}, {2:argument})",
    "time": "pl.time({0:argument}, {1:argument}, {2:argument}, {3:argument})",
    "duration": _duration,
    "as_text": _as_text,
    "to_date_or_datetime": _to_date_or_datetime,
    "str.strptime": _strptime,
}
