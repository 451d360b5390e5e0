"""Expr.dt"""

from __future__ import annotations

from datetime import timedelta
from typing import TYPE_CHECKING, Any, Literal, Protocol

from lite.api.expressions.operand import Namespace, calling, to_tree
from lite.dtypes import TimeUnit
from lite.errors import UnsupportedError
from lite.sql.functions.temporal import SPANS
from lite.sql.zones import Ambiguous

if TYPE_CHECKING:
    from lite.api.expressions.expr import Expr


class _Total(Protocol):
    def __call__(self, *, fractional: bool = False) -> Expr: ...


def _total(unit: str) -> _Total:
    def method(self: Namespace, *, fractional: bool = False) -> Expr:
        return self._call("total", length=SPANS[unit], fractional=fractional)

    return method  # type: ignore[return-value]


def interval_text(given: object) -> str:
    if isinstance(given, timedelta):
        is_days = not given % timedelta(days=1)
        return f"{given.days}d" if is_days else f"{given // timedelta(microseconds=1)}us"
    if not isinstance(given, str):
        raise UnsupportedError("A length of time is a text such as 3d here. For one in each row, add a duration().")
    return given


class Temporal(Namespace):
    _prefix = "dt"

    year, iso_year, quarter, month, week = map(calling, ("year", "iso_year", "quarter", "month", "week"))
    weekday, day, ordinal_day, is_leap_year = map(calling, ("weekday", "day", "ordinal_day", "is_leap_year"))
    hour, minute, second = map(calling, ("hour", "minute", "second"))
    millisecond, microsecond, nanosecond = map(calling, ("millisecond", "microsecond", "nanosecond"))
    date, time, month_start, month_end = map(calling, ("date", "time", "month_start", "month_end"))
    total_days, total_hours, total_minutes, total_seconds = map(_total, ("d", "h", "m", "s"))
    total_milliseconds, total_microseconds, total_nanoseconds = map(_total, ("ms", "us", "ns"))

    def days_in_month(self) -> Expr:
        return self.month_end().dt.day()

    def epoch(self, time_unit: Literal[TimeUnit, "s", "d"] = "us") -> Expr:
        count = self._call("epoch", length=SPANS[time_unit])
        return count.cast("Int32") if time_unit == "d" else count

    timestamp = epoch

    def truncate(self, every: Any) -> Expr:
        return self._call("truncate", every=interval_text(every))

    def round(self, every: Any) -> Expr:
        return self._call("round", every=interval_text(every))

    def offset_by(self, by: Any) -> Expr:
        return self._call("offset_by", by=interval_text(by))

    def combine(self, time: Any, time_unit: TimeUnit = "us") -> Expr:
        return self._call("combine", to_tree(time), unit=time_unit)

    def to_string(self, format: str | None = None) -> Expr:
        return self._call("to_string", format=format)

    strftime = to_string

    def convert_time_zone(self, time_zone: str) -> Expr:
        return self._call("convert_time_zone", zone=time_zone)

    def replace_time_zone(
        self, time_zone: str | None, *, ambiguous: Ambiguous = "raise", non_existent: Literal["raise", "null"] = "raise"
    ) -> Expr:
        return self._call("replace_time_zone", zone=time_zone, ambiguous=ambiguous, non_existent=non_existent)

    def cast_time_unit(self, time_unit: TimeUnit) -> Expr:
        return self._call("cast_time_unit", unit=time_unit)
