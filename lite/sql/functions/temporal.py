"""The parts of dates, times and durations, and arithmetic on them. Parts are in the column's own time zone."""

import re
from functools import partial

from lite import dtypes
from lite.dtypes import (
    NANOSECONDS,
    Boolean,
    DataType,
    Date,
    Datetime,
    Duration,
    Float64,
    Int8,
    Int32,
    Int64,
    Time,
    TimeUnit,
)
from lite.errors import SchemaError, SettingsError, UnsupportedError
from lite.sql.casts import cast
from lite.sql.functions.rules import Rule, typed_argument
from lite.sql.terms import Result, Term
from lite.sql.text import floor_div, floor_mod, let
from lite.sql.types import from_ticks, sql_type, ticks_of, without_nanoseconds
from lite.sql.zones import (
    Ambiguous,
    add_seconds,
    in_microseconds,
    instant_from,
    instant_of,
    offset_of,
    wall_clock,
    zone_named,
)

# The number of nanoseconds in each unit.
SPANS = {"ns": 1, "us": 10**3, "ms": 10**6, "s": 10**9, "m": 60 * 10**9, "h": 3600 * 10**9, "d": 86_400 * 10**9}
_MONTHS = {"mo": 1, "q": 3, "y": 12}
_DAYS = {"d": 1, "w": 7}
_CALENDAR_PARTS: dict[str, tuple[str, DataType]] = {
    "year": ("year", Int32),
    "iso_year": ("isoyear", Int32),
    "quarter": ("quarter", Int8),
    "month": ("month", Int8),
    "week": ("week", Int8),
    "weekday": ("isodow", Int8),
    "day": ("day", Int8),
    "ordinal_day": ("dayofyear", dtypes.Int16),
}
# For each part: its length in nanoseconds, the count at which it wraps around, and its type.
_CLOCK_PARTS: dict[str, tuple[int, int, DataType]] = {
    "hour": (SPANS["h"], 24, Int8),
    "minute": (SPANS["m"], 60, Int8),
    "second": (SPANS["s"], 60, Int8),
    "millisecond": (10**6, 10**3, Int32),
    "microsecond": (10**3, 10**6, Int32),
    "nanosecond": (1, 10**9, Int32),
}


def as_timestamp(term: Term, action: str) -> tuple[str, Datetime]:
    term.require(dtypes.is_date_or_datetime(term.dtype), action, "a date")
    dtype = term.dtype if isinstance(term.dtype, Datetime) else Datetime()
    return term.as_type(dtype), dtype


def _day(term: Term, action: str) -> str:
    if term.dtype == Date:
        return term.sql
    return f"CAST({without_nanoseconds(wall_clock(*as_timestamp(term, action)), term.dtype)} AS DATE)"


def _time(term: Term, action: str = "time") -> str:
    if term.dtype == Time:
        return term.sql
    timestamp, dtype = as_timestamp(term, action)
    unit: TimeUnit = "ns" if dtype.time_unit == "ns" else "us"
    per_day = SPANS["d"] // NANOSECONDS[unit]
    return f"({floor_mod(ticks_of(wall_clock(timestamp, dtype), unit), per_day)} * {NANOSECONDS[unit]})"


def _calendar_part(name: str, term: Term) -> Result:
    function, dtype = _CALENDAR_PARTS[name]
    return f"CAST({function}({_day(term, name)}) AS {sql_type(dtype)})", dtype


def _clock_part(name: str, term: Term) -> Result:
    length, count, dtype = _CLOCK_PARTS[name]
    return f"CAST({_time(term, name)} // {length} % {count} AS {sql_type(dtype)})", dtype


def _in_unit(count: str, old: int, new: int, floored: bool = False) -> str:
    """Converts a count from one unit to another. `old` and `new` are the lengths of the units in nanoseconds."""
    if old >= new:
        return f"({count} * {old // new})" if old > new else count
    return floor_div(count, new // old) if floored else f"({count} // {new // old})"


def _ticks(term: Term, unit: TimeUnit) -> str:
    if isinstance(term.dtype, Duration):
        return _in_unit(term.sql, NANOSECONDS[term.dtype.time_unit], NANOSECONDS[unit])
    if not isinstance(term.dtype, Datetime):
        return ticks_of(term.as_type(Datetime(unit)), unit)
    own = term.dtype.time_unit
    return _in_unit(ticks_of(term.sql, own), NANOSECONDS[own], NANOSECONDS[unit], floored=True)


def temporal_arithmetic(operator: str, left: Term, right: Term) -> Result:
    # Put a duration on the right of + and on the left of *, so that there are fewer cases below.
    if operator in "+*" and isinstance((left if operator == "+" else right).dtype, Duration):
        left, right = right, left
    a, b = left.dtype, right.dtype
    a, b = (b if a == dtypes.Null else a), (a if b == dtypes.Null else b)
    # As in Polars, the coarser unit wins.
    units: list[TimeUnit] = [each.time_unit for each in (a, b) if isinstance(each, Datetime | Duration)]
    unit: TimeUnit = max(units, key=NANOSECONDS.__getitem__) if units else "us"
    if operator == "-" and a == b == Time:
        return f"({left.as_type(Time)} - {right.as_type(Time)})", Duration("ns")
    if operator == "-" and dtypes.is_date_or_datetime(a) and dtypes.supertype(a, b):
        return f"({_ticks(left, unit)} - {_ticks(right, unit)})", Duration(unit)
    if operator in "+-" and isinstance(b, Duration) and a != Time and dtypes.is_temporal(a):
        count = f"({_ticks(left, unit)} {operator} {_ticks(right, unit)})"
        if isinstance(a, Datetime):
            return from_ticks(count, unit), Datetime(unit, a.time_zone)
        return (count, Duration(unit)) if a != Date else (f"CAST({from_ticks(count, unit)} AS DATE)", Date)
    if operator == "/" and isinstance(a, Duration) and isinstance(b, Duration):
        return f"({_ticks(left, unit)} / {_ticks(right, unit)})", Float64
    if operator in "*/" and isinstance(a, Duration) and dtypes.is_numeric(b):
        if b not in dtypes.INTEGERS:
            return f"TRY_CAST(trunc({left.sql} {operator} {right.as_type(Float64)}) AS BIGINT)", a
        factor = right.as_type(Int64)
        return f"({left.sql} * {factor})" if operator == "*" else floor_div(left.sql, f"nullif({factor}, 0)"), a
    raise SchemaError(f"Cannot compute {left.describe()} {operator} {right.describe()}.")


def _duration(*terms: Term, lengths: list[int], unit: TimeUnit) -> Result:
    def count(term: Term, length: int) -> str:
        if term.dtype in dtypes.INTEGERS:
            return _in_unit(term.as_type(Int64), length, NANOSECONDS[unit])
        return f"CAST(round({typed_argument(term, Float64, 'A duration')} * {length} / {NANOSECONDS[unit]}) AS BIGINT)"

    return f"({' + '.join(map(count, terms, lengths)) or 'CAST(0 AS BIGINT)'})", Duration(unit)


def _total(term: Term, length: int, fractional: bool) -> Result:
    term.require(isinstance(term.dtype, Duration), "A total", "a duration")
    own = NANOSECONDS[getattr(term.dtype, "time_unit", "us")]
    count = term.as_type(Int64) if term.dtype == dtypes.Null else term.sql
    return (f"({count} / {length / own!r}::DOUBLE)", Float64) if fractional else (_in_unit(count, own, length), Int64)


def _epoch(term: Term, length: int) -> Result:
    timestamp, dtype = as_timestamp(term, "epoch")
    return _in_unit(ticks_of(timestamp, dtype.time_unit), NANOSECONDS[dtype.time_unit], length, floored=True), Int64


def interval_parts(text: str) -> tuple[int, int, int]:
    """Parses an interval in Polars' notation, such as "1mo3d", into months, days and nanoseconds."""
    if not re.fullmatch(r"[-+]?(\d+(ns|us|ms|mo|[smhdwqy]))+", text):
        raise SettingsError(f'"{text}" is not a length of time. Write one like 1mo, 2w, 3d, 4h or 15m.')
    sign = -1 if text.startswith("-") else 1
    parts = [(sign * int(count), unit) for count, unit in re.findall(r"(\d+)([a-z]+)", text)]
    months, days = (sum(count * table.get(unit, 0) for count, unit in parts) for table in (_MONTHS, _DAYS))
    return months, days, sum(count * SPANS.get(unit, 0) for count, unit in parts if unit != "d")


def _on_day(term: Term, day: str, keeps_time: bool = True, is_offset: bool = False) -> Result:
    """Moves the value to another day in its own time zone."""
    if not isinstance(term.dtype, Datetime):
        return f"CAST({day} AS DATE)", Date
    unit = term.dtype.time_unit
    time = f" + {_time(term)} // {NANOSECONDS[unit]}" * keeps_time
    local_time = from_ticks(f"{ticks_of(in_microseconds(day), unit)}{time}", unit)
    dtype = term.dtype
    if dtype.time_zone in (None, "UTC"):
        return local_time, dtype
    if is_offset:
        return let(local_time, lambda local: instant_from(local, dtype, term.sql)), dtype
    return let(local_time, lambda local: instant_of(local, dtype, "earliest", "later")), dtype


def _add_calendar(term: Term, count: Term, months: int, days: int) -> Result:
    times = f"CAST({typed_argument(count, Int64, 'A number of days or months')} AS INTEGER)"
    day = f"({_day(term, 'Adding days')} + to_months({times} * {months}) + to_days({times} * {days}))"
    return _on_day(term, day, is_offset=True)


def _offset_by(term: Term, by: str) -> Result:
    months, days, rest = interval_parts(by)
    moved = Term(*_add_calendar(term, Term("1", Int64), months, days)) if months or days else term
    as_timestamp(moved, "offset_by")
    unit: TimeUnit = getattr(moved.dtype, "time_unit", "us")
    span = Term(f"CAST({rest // NANOSECONDS[unit]} AS BIGINT)", Duration(unit))
    return temporal_arithmetic("+", moved, span) if rest else (moved.sql, moved.dtype)


def _truncate(term: Term, every: str) -> Result:
    months, days, rest = interval_parts(every)
    if sorted([months, days, rest])[:2] != [0, 0] or not months + days + rest:
        raise SettingsError(f'Cannot round down to "{every}". Use one positive length, such as 1mo or 15m.')
    day = _day(term, "truncate")
    if months:
        excess = floor_mod(f"(year({day}) - 1970) * 12 + month({day}) - 1", months)
        return _on_day(term, f"(date_trunc('month', {day}) - to_months(CAST({excess} AS INTEGER)))", keeps_time=False)
    if days:
        start = "1970-01-05" if "w" in every else "1970-01-01"
        excess = floor_mod(f"{day} - DATE '{start}'", days)
        return _on_day(term, f"({day} - CAST({excess} AS INTEGER))", keeps_time=False)
    timestamp, dtype = as_timestamp(term, "truncate")
    unit = dtype.time_unit
    excess = floor_mod(ticks_of(wall_clock(timestamp, dtype), unit), max(rest // NANOSECONDS[unit], 1))
    start = from_ticks(f"{ticks_of(timestamp, unit)} - {excess}", unit)
    if (zone := dtype.time_zone) and zone != "UTC" and SPANS["h"] % rest:
        # The clocks may have changed since the period began.
        start = let(
            start,
            lambda instant: add_seconds(instant, dtype, f"{offset_of(timestamp, zone)} - {offset_of(instant, zone)}"),
        )
    return f"CAST({start} AS {sql_type(term.dtype)})", term.dtype


def _round(term: Term, every: str) -> Result:
    months, days, rest = interval_parts(every)
    if months or getattr(term.dtype, "time_zone", None) not in (None, "UTC"):
        raise UnsupportedError("dt.round does not support months or a time zone other than UTC. Use dt.truncate.")
    timestamp, dtype = as_timestamp(term, "round")
    later = _offset_by(Term(timestamp, dtype), f"{(days * SPANS['d'] + rest) // 2}ns")
    return f"CAST({_truncate(Term(*later), every)[0]} AS {sql_type(term.dtype)})", term.dtype


def _convert_zone(term: Term, zone: str) -> Result:
    timestamp, dtype = as_timestamp(term, "convert_time_zone")
    zone_named(zone)
    return timestamp, Datetime(dtype.time_unit, zone)


def _replace_zone(term: Term, zone: str | None, ambiguous: Ambiguous, non_existent: str) -> Result:
    timestamp, old = as_timestamp(term, "replace_time_zone")
    new = Datetime(old.time_unit, zone)
    if old == new:
        return timestamp, new
    return let(wall_clock(timestamp, old), lambda local: instant_of(local, new, ambiguous, non_existent)), new


def _combine(term: Term, time: Term, unit: TimeUnit) -> Result:
    time.require(time.dtype == Time, "combine", "a time")
    dtype = Datetime(unit, getattr(term.dtype, "time_zone", None))
    count = f"{ticks_of(in_microseconds(_day(term, 'combine')), unit)} + {time.as_type(Time)} // {NANOSECONDS[unit]}"
    return let(from_ticks(count, unit), lambda local: instant_of(local, dtype)), dtype


def _make_date(*parts: Term) -> Result:
    return f"make_date({', '.join(typed_argument(part, Int64, 'A date') for part in parts)})", Date


def _make_time(*parts: Term) -> Result:
    hour, minute, second, micros = (typed_argument(part, Int64, "A time") for part in parts)
    return f"epoch_ns(DATE '1970-01-01' + make_time({hour}, {minute}, {second}) + to_microseconds({micros}))", Time


def _replace_parts(term: Term, *given: Term, ambiguous: Ambiguous) -> Result:
    """`given` is the new year, month and so on down to the microsecond, each of which may be null."""
    timestamp, dtype = as_timestamp(term, "dt.replace")
    naive = Datetime(dtype.time_unit)

    def replaced(local: str) -> str:
        names = ("year", "month", "day", "hour", "minute", "second", "microsecond")
        parts = [
            Term(f"coalesce({typed_argument(new, Int64, name)}, {RULES[f'dt.{name}'](Term(local, naive))[0]})", Int64)
            for name, new in zip(names, given, strict=True)
        ]
        moved = _combine(Term(*_make_date(*parts[:3])), Term(*_make_time(*parts[3:])), dtype.time_unit)[0]
        if dtype.time_unit == "ns" and given[-1].dtype == dtypes.Null:
            moved = from_ticks(f"{ticks_of(moved, 'ns')} + {floor_mod(ticks_of(local, 'ns'), 1000)}", "ns")
        return let(moved, lambda each: instant_of(each, dtype, ambiguous))

    result = f"CASE WHEN {timestamp} IS NOT NULL THEN {let(wall_clock(timestamp, dtype), replaced)} END"
    return (f"CAST({result} AS DATE)", Date) if term.dtype == Date else (result, dtype)


def _cast_unit(term: Term, unit: TimeUnit) -> Result:
    dtype = (
        Duration(unit)
        if isinstance(term.dtype, Duration)
        else Datetime(unit, as_timestamp(term, "A unit")[1].time_zone)
    )
    return cast(term.sql, term.dtype, dtype, "strict", term.name), dtype


RULES: dict[str, Rule] = {
    **{f"dt.{name}": partial(_calendar_part, name) for name in _CALENDAR_PARTS},
    **{f"dt.{name}": partial(_clock_part, name) for name in _CLOCK_PARTS},
    "dt.date": lambda term: (_day(term, "date"), Date),
    "dt.time": lambda term: (_time(term), Time),
    "dt.is_leap_year": lambda term: (f"(dayofyear(make_date(year({_day(term, 'year')}), 12, 31)) = 366)", Boolean),
    "dt.month_start": lambda term: _on_day(term, f"date_trunc('month', {_day(term, 'month_start')})"),
    "dt.month_end": lambda term: _on_day(term, f"last_day({_day(term, 'month_end')})"),
    "dt.add_calendar": _add_calendar,
    "dt.offset_by": _offset_by,
    "dt.truncate": _truncate,
    "dt.round": _round,
    "dt.total": _total,
    "dt.epoch": _epoch,
    "dt.convert_time_zone": _convert_zone,
    "dt.replace_time_zone": _replace_zone,
    "dt.combine": _combine,
    "dt.replace": _replace_parts,
    "dt.cast_time_unit": _cast_unit,
    "date": _make_date,
    "time": _make_time,
    "duration": _duration,
}
