"""Functions of dates and times."""

import datetime
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from lite.api.expressions import functions as api
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import call, coalesce, duration, lit, when
from lite.dtypes import Int64, String
from lite.errors import FormulaError
from lite.formula.functions.base import Function, as_int64, as_temporal, as_whole, constant
from lite.formula.functions.date_formats import MONTH_NUMBERS, format_date, to_time
from lite.plan.expressions import Lit

_NO_SUCH_DATE, _NO_SUCH_TIME = (
    "{name} was given a date that does not exist",
    "{name} was given a time that does not exist",
)
_NANOSECONDS_IN_DAY = 86_400 * 10**9
# The first of January 1970 was a Thursday, so a Monday lies this many days before it.
_DAYS_SINCE_MONDAY = 3
_WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


def _date_part(name: str) -> Callable[[Expr], Expr]:
    return lambda date: as_int64(call(f"dt.{name}", as_temporal(date)))


def _add_duration(unit: str) -> Callable[[Expr, Expr], Expr]:
    return lambda date, n: as_temporal(date) + duration(time_unit=None, **{unit: n})


def _add_months(months: int) -> Callable[[Expr, Expr], Expr]:
    return lambda date, n: call("dt.add_calendar", as_temporal(date), as_whole(n), months=months, days=0)


def _trim_date(date: Expr, part: Expr) -> Expr:
    lengths = {"year": "1y", "month": "1mo", "day": "1d", "hour": "1h", "minute": "1m", "second": "1s"}
    if (name := constant(part, str)) not in lengths:
        raise FormulaError(f'"{name}" is not a part of a date. Use {", ".join(lengths)}.')
    return as_temporal(date).dt.truncate(lengths[name])


def _number_within(part: Any, low: int, high: Any) -> Expr:
    number = lit(part).cast(Int64, strict=False)
    return when(number.is_between(low, high)).then(number)


def _constant_date(*parts: Expr) -> datetime.date | None:
    """DuckDB can take seconds to fold the checks of `_date` over constants, once other functions repeat them."""
    match [part.tree for part in parts]:
        case [Lit(int(year)), Lit(int() | str() as month), Lit(int(day))] if year >= 100:
            number = MONTH_NUMBERS.get(month.lower(), 0) if isinstance(month, str) else month
            with suppress(ValueError, OverflowError):
                return datetime.date(year, number, day)
    return None


def _date(year: Expr, month: Expr, day: Expr) -> Expr:
    if known := _constant_date(year, month, day):
        return lit(known)
    by_name = month.cast(String).str.strip_chars().str.to_lowercase().replace_strict(MONTH_NUMBERS, default=None)
    first = api.date(_number_within(year, 100, 9999), coalesce(_number_within(month, 1, 12), by_name), 1)
    return first + duration(days=_number_within(day, 1, first.dt.days_in_month()) - 1)


def _time(hour: Expr, minute: Any = 0, second: Any = 0) -> Expr:
    return api.time(_number_within(hour, 0, 23), _number_within(minute, 0, 59), _number_within(second, 0, 59))


def _datetime(date: Expr, time: Expr) -> Expr:
    return as_temporal(date).dt.combine(to_time(time))


def months_between(a: Expr, b: Expr) -> Expr:
    """A month is complete once the same day of the month and the same time are reached."""

    def month(date: Expr) -> Expr:
        return as_int64(date.dt.year()) * 12 + date.dt.month()

    def within_month(date: Expr) -> Expr:
        return as_int64(date.dt.day()) * _NANOSECONDS_IN_DAY + as_int64(date.dt.time())

    a, b = as_temporal(a), as_temporal(b)
    months, rest = month(a) - month(b), within_month(a) - within_month(b)
    return when(months.sign() * rest.sign() < 0).then(months - months.sign()).otherwise(months)


def _whole_times(count: Expr, length: int) -> Expr:
    return count.sign() * (count.abs() // length)


def years_between(a: Expr, b: Expr) -> Expr:
    return _whole_times(months_between(a, b), 12)


def _elapsed(a: Expr, b: Expr) -> Expr:
    return as_temporal(a) - as_temporal(b)


def _workdays(start: Expr, end: Expr) -> Expr:
    def workdays_before(day: Expr) -> Expr:
        return day // 7 * 5 + (day % 7).clip(upper_bound=5)

    first, last = (as_int64(as_temporal(each).dt.date()) + _DAYS_SINCE_MONDAY for each in (start, end))
    forward = workdays_before(last + 1) - workdays_before(first)
    return when(first <= last).then(forward).otherwise(workdays_before(last) - workdays_before(first + 1))


def _add_workdays(date: Expr, n: Expr) -> Expr:
    count, weekday = as_whole(n), as_int64(as_temporal(date).dt.weekday()) - 1
    # From a weekend, counting starts at the Friday before or, going back, at the Monday after.
    target = weekday.clip(upper_bound=when(count > 0).then(4).otherwise(5)) + count
    days = when(count == 0).then(0).otherwise(target // 5 * 7 + target % 5 - weekday)
    return call("dt.add_calendar", as_temporal(date), days, months=0, days=1)


def _start_of(length: str) -> Callable[[Expr], Expr]:
    return lambda date: as_temporal(date).dt.truncate(length)


def _days_into_week(date: Expr, first_day: Any) -> Expr:
    if (name := constant(first_day, str).title()) not in _WEEKDAYS:
        raise FormulaError(f'"{name}" is not a day of the week. Write one like "Sunday".')
    return (as_int64(date.dt.weekday()) - 1 - _WEEKDAYS.index(name)) % 7


def _start_of_week(date: Expr, first_day: Any = None) -> Expr:
    date = as_temporal(date)
    if first_day is None:
        return date.dt.truncate("1w")
    return call("dt.add_calendar", date, -_days_into_week(date, first_day), months=0, days=1).dt.truncate("1d")


def _week(date: Expr, first_day: Any = None) -> Expr:
    date = as_temporal(date)
    if first_day is None:
        return as_int64(date.dt.week())
    return (as_int64(date.dt.ordinal_day()) - _days_into_week(date, first_day) + 12) // 7


_weekday = Function("Monday is 1 and Sunday is 7.", _date_part("weekday"))

FUNCTIONS = {
    "now": Function(
        "The local date and time.", lambda: Expr(Lit(datetime.datetime.now(), is_now=True)), is_volatile=True
    ),
    "today": Function("The local date.", lambda: Expr(Lit(datetime.date.today(), is_now=True)), is_volatile=True),
    "date": Function(
        "The date. The month may be an English name. One that does not exist is null, and is counted in a notice.",
        _date,
        _NO_SUCH_DATE,
    ),
    "time": Function(
        "The time of day. One that does not exist is null, and is counted in a notice.", _time, _NO_SUCH_TIME
    ),
    "datetime": Function('Joins a date and a time, which may be text such as "2:30 PM".', _datetime, _NO_SUCH_TIME),
    **{
        name: Function(f"The {name}, as a number.", _date_part(name))
        for name in ("year", "quarter", "month", "day", "hour", "minute", "second")
    },
    "week": Function(
        'The ISO week. With a first day such as "Sunday", week 1 is the one with the first of January.', _week
    ),
    "iso_year": Function("The year that the ISO week belongs to.", _date_part("iso_year")),
    "month_name": Function("In English, such as March.", lambda date: as_temporal(date).dt.to_string("%B")),
    "weekday_name": Function("In English, such as Friday.", lambda date: as_temporal(date).dt.to_string("%A")),
    **dict.fromkeys(["weekday", "dayofweek"], _weekday),
    "dayofyear": Function("1 for the first of January.", _date_part("ordinal_day")),
    **{
        f"add_{unit}": Function(f"n {unit} later.", _add_duration(unit))
        for unit in ("weeks", "days", "hours", "minutes", "seconds")
    },
    "add_months": Function("n months later, or the last day of that month.", _add_months(1)),
    "add_years": Function("n calendar years later.", _add_months(12)),
    "add_workdays": Function("n days later, counting only Monday to Friday.", _add_workdays),
    "workdays": Function("The number of days from Monday to Friday, with both ends included.", _workdays),
    "date_diff_years": Function("a minus b, in whole years, as an age is counted.", years_between),
    "date_diff_months": Function("a minus b, in whole months.", months_between),
    "date_diff_weeks": Function(
        "a minus b, in whole weeks.", lambda a, b: _whole_times(_elapsed(a, b).dt.total_days(), 7)
    ),
    "date_diff_days": Function("a minus b, in whole days.", lambda a, b: _elapsed(a, b).dt.total_days()),
    "date_diff_hours": Function("a minus b, in whole hours.", lambda a, b: _elapsed(a, b).dt.total_hours()),
    "date_diff_minutes": Function("a minus b, in whole minutes.", lambda a, b: _elapsed(a, b).dt.total_minutes()),
    "datetime_diff_seconds": Function("a minus b, in whole seconds.", lambda a, b: _elapsed(a, b).dt.total_seconds()),
    "datetime_diff_nanoseconds": Function(
        "a minus b, in nanoseconds.", lambda a, b: _elapsed(a, b).dt.total_nanoseconds()
    ),
    "date_trim": Function("Rounds down to the year, month, day, hour, minute or second.", _trim_date),
    "date_truncate": Function(
        'Rounds down to a length such as "1mo" or "15m".',
        lambda date, every: as_temporal(date).dt.truncate(constant(every, str)),
    ),
    "date_round": Function(
        'Rounds to the nearest length, such as "1s" or "15m". A half goes up.',
        lambda date, every: as_temporal(date).dt.round(constant(every, str)),
    ),
    "start_of_week": Function("""The week's Monday, or another first day such as "Sunday".""", _start_of_week),
    "start_of_quarter": Function("The quarter's first day.", _start_of("1q")),
    "start_of_year": Function("The year's first day.", _start_of("1y")),
    "start_of_month": Function("The month's first day.", lambda date: as_temporal(date).dt.month_start()),
    "end_of_month": Function("The month's last day.", lambda date: as_temporal(date).dt.month_end()),
    "format_date": Function('Text, by codes such as "%d/%m/%Y" or "dd/mm/yyyy". %o is the day as 1st.', format_date),
    "convert_time_zone": Function(
        'The same instant in a zone such as "Europe/Amsterdam". A time with no zone counts as UTC.',
        lambda date, zone: as_temporal(date).dt.convert_time_zone(constant(zone, str)),
    ),
    "set_time_zone": Function(
        "The same clock time, now in that zone.",
        lambda date, zone: as_temporal(date).dt.replace_time_zone(constant(zone, str)),
    ),
}
