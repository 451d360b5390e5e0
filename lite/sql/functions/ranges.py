"""Evenly spaced dates, timestamps and whole numbers."""

from lite import dtypes
from lite.dtypes import NANOSECONDS, Date, Datetime, Duration, Int64, List, TimeUnit
from lite.errors import SettingsError
from lite.sql.casts import cast
from lite.sql.functions import temporal
from lite.sql.functions.rules import Rule
from lite.sql.functions.temporal import SPANS, as_timestamp, interval_parts, temporal_arithmetic
from lite.sql.terms import Result, Term, unify
from lite.sql.text import floor_div
from lite.sql.types import ticks_of

_MEAN_MONTH = 2_629_746 * SPANS["s"]


def index_steps(text: str) -> int:
    """Parses a length over whole numbers, such as "3i"."""
    if not (text.endswith("i") and text[:-1].lstrip("+-").isdecimal()):
        raise SettingsError(f'A window over whole numbers cannot span "{text}". Use a date, or a length such as 3i.')
    return int(text[:-1])


def _step(origin: Term, count: Term, every: str) -> Result:
    """The value `count` intervals after the origin. Counting from there, the 31st comes back after a short month."""
    times = count.as_type(Int64)
    if origin.dtype in dtypes.INTEGERS:
        return f"({origin.as_type(Int64)} + {times} * {index_steps(every)})", Int64
    months, days, rest = interval_parts(every)
    timestamp, dtype = as_timestamp(origin, "A range")
    moved = Term(timestamp, dtype, origin.name)
    if months or days:
        moved = Term(*temporal.RULES["dt.add_calendar"](moved, count, months, days))
    if not rest:
        return moved.sql, moved.dtype
    span = Term(f"({times} * {rest // NANOSECONDS[dtype.time_unit]})", Duration(dtype.time_unit))
    return temporal_arithmetic("+", moved, span)


def _steps_between(start: Term, end: Term, every: str) -> Result:
    """The number of whole intervals. Months and days vary in length, so with those it may be off by one."""
    if start.dtype in dtypes.INTEGERS:
        distance, length = f"{end.as_type(Int64)} - {start.as_type(Int64)}", index_steps(every)
    else:
        (first, dtype), (last, _) = as_timestamp(start, "A range"), as_timestamp(end, "A range")
        months, days, rest = interval_parts(every)
        distance = f"{ticks_of(last, dtype.time_unit)} - {ticks_of(first, dtype.time_unit)}"
        length = (months * _MEAN_MONTH + days * SPANS["d"] + rest) // NANOSECONDS[dtype.time_unit]
    if length <= 0:
        raise SettingsError(f'Values cannot be "{every}" apart. Use a positive length that the column can hold.')
    return floor_div(distance, length), Int64


def _ranges(start: Term, end: Term, every: str, closed: str = "both") -> Result:
    """Dates give timestamps, since an interval may have hours."""
    bounds, dtype = unify(start, end, action="make a range of")
    first, last = (Term(sql, dtype, start.name) for sql in bounds)
    value, dtype = _step(first, Term("step", Int64), every)
    values = f"list_transform(range({_steps_between(first, last, every)[0]} + 2), lambda step: {value})"
    above, below = ">" + "=" * (closed in ("both", "left")), "<" + "=" * (closed in ("both", "right"))
    inside = f"each {above} {first.as_type(dtype)} AND each {below} {last.as_type(dtype)}"
    return f"list_filter({values}, lambda each: {inside})", List(dtype)


def _date_ranges(start: Term, end: Term, every: str, closed: str = "both") -> Result:
    if interval_parts(every)[2]:
        raise SettingsError(f'Dates cannot be "{every}" apart. Use days, weeks, months or years.')
    first, last = (Term(*temporal.RULES["dt.date"](term), term.name) for term in (start, end))
    sql, dtype = _ranges(first, last, every, closed)
    return cast(sql, dtype, List(Date), "lenient", start.name), List(Date)


def _datetime_ranges(
    start: Term, end: Term, every: str, closed: str, unit: TimeUnit | None, zone: str | None
) -> Result:
    def bound(term: Term) -> Term:
        timestamp, own = as_timestamp(term, "datetime_range")
        dtype = Datetime(unit or ("ns" if "ns" in every else own.time_unit), own.time_zone)
        term = Term(cast(timestamp, own, dtype, "strict", term.name), dtype, term.name)
        if zone and own.time_zone:
            return Term(*temporal.RULES["dt.convert_time_zone"](term, zone), term.name)
        return Term(*temporal.RULES["dt.replace_time_zone"](term, zone, "raise", "raise"), term.name) if zone else term

    return _ranges(bound(start), bound(end), every, closed)


RULES: dict[str, Rule] = {
    "step": _step,
    "steps_between": _steps_between,
    "ranges": _ranges,
    "date_ranges": _date_ranges,
    "datetime_ranges": _datetime_ranges,
}
