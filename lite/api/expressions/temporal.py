"""The methods under `Expr.dt`."""

from __future__ import annotations

from datetime import timedelta
from typing import TYPE_CHECKING, Any, Literal

from lite.api.expressions.base import Namespace, to_tree
from lite.dtypes import TimeUnit
from lite.errors import UnsupportedError
from lite.sql.functions.temporal import SPANS
from lite.sql.zones import Ambiguous

if TYPE_CHECKING:
    from lite.api.expressions.expr import Expr


def interval_text(given: object) -> str:
    """Returns an interval in Polars' notation, such as "3d", from a string or a timedelta."""
    if isinstance(given, timedelta):
        is_days = not given % timedelta(days=1)
        return f"{given.days}d" if is_days else f"{given // timedelta(microseconds=1)}us"
    if not isinstance(given, str):
        raise UnsupportedError(
            "The interval must be a timedelta or a string such as '3d'. To vary it by row, add a duration() instead."
        )
    return given


class ExprDateTimeNamespace(Namespace):
    """Methods for dates, times and durations. The parts of a datetime are those in its own time zone."""

    _prefix = "dt"

    def year(self) -> Expr:
        """Returns the calendar year.

        >>> from datetime import date
        >>> frame = lite.DataFrame({"day": [date(2024, 2, 29)]})
        >>> frame.select(lite.col("day").dt.year()).to_series().to_list()
        [2024]
        """
        return self._call("year")

    def iso_year(self) -> Expr:
        """Returns the year that the ISO week belongs to, which can differ from the calendar year around New Year.

        >>> from datetime import date
        >>> frame = lite.DataFrame({"day": [date(2024, 12, 30)]})
        >>> frame.select(lite.col("day").dt.iso_year()).to_series().to_list()
        [2025]
        """
        return self._call("iso_year")

    def quarter(self) -> Expr:
        """Returns the quarter, from 1 to 4.

        >>> from datetime import date
        >>> frame = lite.DataFrame({"day": [date(2024, 2, 29)]})
        >>> frame.select(lite.col("day").dt.quarter()).to_series().to_list()
        [1]
        """
        return self._call("quarter")

    def month(self) -> Expr:
        """Returns the month, from 1 to 12.

        >>> from datetime import date
        >>> frame = lite.DataFrame({"day": [date(2024, 2, 29)]})
        >>> frame.select(lite.col("day").dt.month()).to_series().to_list()
        [2]
        """
        return self._call("month")

    def week(self) -> Expr:
        """Returns the ISO week number, from 1 to 53.

        >>> from datetime import date
        >>> frame = lite.DataFrame({"day": [date(2024, 2, 29)]})
        >>> frame.select(lite.col("day").dt.week()).to_series().to_list()
        [9]
        """
        return self._call("week")

    def weekday(self) -> Expr:
        """Returns the day of the week, from 1 for Monday to 7 for Sunday.

        >>> from datetime import date
        >>> frame = lite.DataFrame({"day": [date(2024, 2, 29)]})
        >>> frame.select(lite.col("day").dt.weekday()).to_series().to_list()
        [4]
        """
        return self._call("weekday")

    def day(self) -> Expr:
        """Returns the day of the month.

        >>> from datetime import date
        >>> frame = lite.DataFrame({"day": [date(2024, 2, 29)]})
        >>> frame.select(lite.col("day").dt.day()).to_series().to_list()
        [29]
        """
        return self._call("day")

    def ordinal_day(self) -> Expr:
        """Returns the day of the year, from 1 to 366.

        >>> from datetime import date
        >>> frame = lite.DataFrame({"day": [date(2024, 2, 29)]})
        >>> frame.select(lite.col("day").dt.ordinal_day()).to_series().to_list()
        [60]
        """
        return self._call("ordinal_day")

    def is_leap_year(self) -> Expr:
        """Tests whether the date is in a leap year.

        >>> from datetime import date
        >>> frame = lite.DataFrame({"day": [date(2024, 2, 29)]})
        >>> frame.select(lite.col("day").dt.is_leap_year()).to_series().to_list()
        [True]
        """
        return self._call("is_leap_year")

    def hour(self) -> Expr:
        """Returns the hour, from 0 to 23.

        >>> from datetime import datetime
        >>> frame = lite.DataFrame({"ts": [datetime(2024, 2, 29, 13, 45, 30, 123456)]})
        >>> frame.select(lite.col("ts").dt.hour()).to_series().to_list()
        [13]
        """
        return self._call("hour")

    def minute(self) -> Expr:
        """Returns the minute, from 0 to 59.

        >>> from datetime import datetime
        >>> frame = lite.DataFrame({"ts": [datetime(2024, 2, 29, 13, 45, 30, 123456)]})
        >>> frame.select(lite.col("ts").dt.minute()).to_series().to_list()
        [45]
        """
        return self._call("minute")

    def second(self) -> Expr:
        """Returns the second, from 0 to 59.

        >>> from datetime import datetime
        >>> frame = lite.DataFrame({"ts": [datetime(2024, 2, 29, 13, 45, 30, 123456)]})
        >>> frame.select(lite.col("ts").dt.second()).to_series().to_list()
        [30]
        """
        return self._call("second")

    def millisecond(self) -> Expr:
        """Returns the fraction of the second, in milliseconds.

        >>> from datetime import datetime
        >>> frame = lite.DataFrame({"ts": [datetime(2024, 2, 29, 13, 45, 30, 123456)]})
        >>> frame.select(lite.col("ts").dt.millisecond()).to_series().to_list()
        [123]
        """
        return self._call("millisecond")

    def microsecond(self) -> Expr:
        """Returns the fraction of the second, in microseconds.

        >>> from datetime import datetime
        >>> frame = lite.DataFrame({"ts": [datetime(2024, 2, 29, 13, 45, 30, 123456)]})
        >>> frame.select(lite.col("ts").dt.microsecond()).to_series().to_list()
        [123456]
        """
        return self._call("microsecond")

    def nanosecond(self) -> Expr:
        """Returns the fraction of the second, in nanoseconds.

        >>> from datetime import datetime
        >>> frame = lite.DataFrame({"ts": [datetime(2024, 2, 29, 13, 45, 30, 123456)]})
        >>> frame.select(lite.col("ts").dt.nanosecond()).to_series().to_list()
        [123456000]
        """
        return self._call("nanosecond")

    def date(self) -> Expr:
        """Returns the date of a datetime.

        >>> from datetime import datetime
        >>> frame = lite.DataFrame({"ts": [datetime(2024, 2, 29, 13, 45, 30, 123456)]})
        >>> frame.select(lite.col("ts").dt.date()).to_series().to_list()
        [datetime.date(2024, 2, 29)]
        """
        return self._call("date")

    def time(self) -> Expr:
        """Returns the time of day of a datetime.

        >>> from datetime import datetime
        >>> frame = lite.DataFrame({"ts": [datetime(2024, 2, 29, 13, 45, 30, 123456)]})
        >>> frame.select(lite.col("ts").dt.time()).to_series().to_list()
        [datetime.time(13, 45, 30, 123456)]
        """
        return self._call("time")

    def month_start(self) -> Expr:
        """Moves the date to the first day of its month. The time of day is kept.

        >>> from datetime import date
        >>> frame = lite.DataFrame({"day": [date(2024, 2, 29)]})
        >>> frame.select(lite.col("day").dt.month_start()).to_series().to_list()
        [datetime.date(2024, 2, 1)]
        """
        return self._call("month_start")

    def month_end(self) -> Expr:
        """Moves the date to the last day of its month. The time of day is kept.

        >>> from datetime import date
        >>> frame = lite.DataFrame({"day": [date(2024, 2, 10)]})
        >>> frame.select(lite.col("day").dt.month_end()).to_series().to_list()
        [datetime.date(2024, 2, 29)]
        """
        return self._call("month_end")

    def total_days(self, *, fractional: bool = False) -> Expr:
        """Returns a duration in whole days, or with `fractional=True` as a float.

        >>> from datetime import timedelta
        >>> frame = lite.DataFrame({"gap": [timedelta(days=1, hours=12)]})
        >>> frame.select(lite.col("gap").dt.total_days()).to_series().to_list()
        [1]
        >>> frame.select(lite.col("gap").dt.total_days(fractional=True)).to_series().to_list()
        [1.5]
        """
        return self._call("total", length=SPANS["d"], fractional=fractional)

    def total_hours(self, *, fractional: bool = False) -> Expr:
        """Returns a duration in whole hours, or with `fractional=True` as a float.

        >>> from datetime import timedelta
        >>> frame = lite.DataFrame({"gap": [timedelta(days=1, hours=12)]})
        >>> frame.select(lite.col("gap").dt.total_hours()).to_series().to_list()
        [36]
        """
        return self._call("total", length=SPANS["h"], fractional=fractional)

    def total_minutes(self, *, fractional: bool = False) -> Expr:
        """Returns a duration in whole minutes, or with `fractional=True` as a float.

        >>> from datetime import timedelta
        >>> frame = lite.DataFrame({"gap": [timedelta(days=1, hours=12)]})
        >>> frame.select(lite.col("gap").dt.total_minutes()).to_series().to_list()
        [2160]
        """
        return self._call("total", length=SPANS["m"], fractional=fractional)

    def total_seconds(self, *, fractional: bool = False) -> Expr:
        """Returns a duration in whole seconds, or with `fractional=True` as a float.

        >>> from datetime import timedelta
        >>> frame = lite.DataFrame({"gap": [timedelta(days=1, hours=12)]})
        >>> frame.select(lite.col("gap").dt.total_seconds()).to_series().to_list()
        [129600]
        """
        return self._call("total", length=SPANS["s"], fractional=fractional)

    def total_milliseconds(self, *, fractional: bool = False) -> Expr:
        """Returns a duration in whole milliseconds, or with `fractional=True` as a float.

        >>> from datetime import timedelta
        >>> frame = lite.DataFrame({"gap": [timedelta(seconds=2)]})
        >>> frame.select(lite.col("gap").dt.total_milliseconds()).to_series().to_list()
        [2000]
        """
        return self._call("total", length=SPANS["ms"], fractional=fractional)

    def total_microseconds(self, *, fractional: bool = False) -> Expr:
        """Returns a duration in whole microseconds, or with `fractional=True` as a float.

        >>> from datetime import timedelta
        >>> frame = lite.DataFrame({"gap": [timedelta(seconds=2)]})
        >>> frame.select(lite.col("gap").dt.total_microseconds()).to_series().to_list()
        [2000000]
        """
        return self._call("total", length=SPANS["us"], fractional=fractional)

    def total_nanoseconds(self, *, fractional: bool = False) -> Expr:
        """Returns a duration in nanoseconds.

        >>> from datetime import timedelta
        >>> frame = lite.DataFrame({"gap": [timedelta(seconds=2)]})
        >>> frame.select(lite.col("gap").dt.total_nanoseconds()).to_series().to_list()
        [2000000000]
        """
        return self._call("total", length=SPANS["ns"], fractional=fractional)

    def days_in_month(self) -> Expr:
        """Returns the number of days in the date's month.

        >>> from datetime import date
        >>> frame = lite.DataFrame({"day": [date(2024, 2, 29)]})
        >>> frame.select(lite.col("day").dt.days_in_month()).to_series().to_list()
        [29]
        """
        return self.month_end().dt.day()

    def epoch(self, time_unit: Literal[TimeUnit, "s", "d"] = "us") -> Expr:
        """Returns the time since 1970-01-01 UTC in the given unit. `timestamp` is another name for this.

        >>> from datetime import date
        >>> frame = lite.DataFrame({"day": [date(1970, 1, 2)]})
        >>> frame.select(lite.col("day").dt.epoch("s")).to_series().to_list()
        [86400]
        """
        count = self._call("epoch", length=SPANS[time_unit])
        return count.cast("Int32") if time_unit == "d" else count

    timestamp = epoch

    def truncate(self, every: Any) -> Expr:
        """Rounds down to the start of a period, such as "15m", "1d", "1w" or "1mo". Weeks start on Monday.

        >>> from datetime import datetime
        >>> frame = lite.DataFrame({"ts": [datetime(2024, 2, 29, 13, 45, 30, 123456)]})
        >>> frame.select(lite.col("ts").dt.truncate("1h")).to_series().to_list()
        [datetime.datetime(2024, 2, 29, 13, 0)]
        """
        return self._call("truncate", every=interval_text(every))

    def round(self, every: Any) -> Expr:
        """Rounds to the nearest multiple of a fixed interval. Months and time zones other than UTC are not supported.

        >>> from datetime import datetime
        >>> frame = lite.DataFrame({"ts": [datetime(2024, 2, 29, 13, 45, 30, 123456)]})
        >>> frame.select(lite.col("ts").dt.round("1h")).to_series().to_list()
        [datetime.datetime(2024, 2, 29, 14, 0)]
        """
        return self._call("round", every=interval_text(every))

    def offset_by(self, by: Any) -> Expr:
        """Adds an interval, such as "3d" or "-1mo". A day that the new month does not have becomes its last day.

        >>> from datetime import date
        >>> frame = lite.DataFrame({"day": [date(2024, 2, 29)]})
        >>> frame.select(lite.col("day").dt.offset_by("1y")).to_series().to_list()
        [datetime.date(2025, 2, 28)]
        """
        return self._call("offset_by", by=interval_text(by))

    def replace(
        self,
        *,
        year: Any = None,
        month: Any = None,
        day: Any = None,
        hour: Any = None,
        minute: Any = None,
        second: Any = None,
        microsecond: Any = None,
        ambiguous: Ambiguous = "raise",
    ) -> Expr:
        """Replaces some parts of a date or a datetime, and keeps the others.

        >>> from datetime import date
        >>> frame = lite.DataFrame({"day": [date(2024, 2, 29)]})
        >>> frame.select(lite.col("day").dt.replace(day=1)).to_series().to_list()
        [datetime.date(2024, 2, 1)]
        """
        return self._call(
            "replace", *map(to_tree, [year, month, day, hour, minute, second, microsecond]), ambiguous=ambiguous
        )

    def combine(self, time: Any, time_unit: TimeUnit = "us") -> Expr:
        """Combines the date with a time of day into a datetime.

        >>> from datetime import date, time
        >>> frame = lite.DataFrame({"day": [date(2024, 2, 29)]})
        >>> frame.select(lite.col("day").dt.combine(time(9, 30))).to_series().to_list()
        [datetime.datetime(2024, 2, 29, 9, 30)]
        """
        return self._call("combine", to_tree(time), unit=time_unit)

    def to_string(self, format: str | None = None) -> Expr:
        """Formats the value as text with a strftime format, or else as ISO 8601. `strftime` is another name for this.

        >>> from datetime import date
        >>> frame = lite.DataFrame({"day": [date(2024, 2, 29)]})
        >>> frame.select(lite.col("day").dt.to_string("%d %B %Y")).to_series().to_list()
        ['29 February 2024']
        """
        return self._call("to_string", format=format)

    strftime = to_string

    def convert_time_zone(self, time_zone: str) -> Expr:
        """Shows the same instant in another time zone. A datetime without a zone is treated as UTC.

        >>> from datetime import datetime
        >>> frame = lite.DataFrame({"ts": [datetime(2024, 2, 29, 13, 45, 30, 123456)]})
        >>> frame.select(lite.col("ts").dt.convert_time_zone("Asia/Tokyo").dt.hour()).to_series().to_list()
        [22]
        """
        return self._call("convert_time_zone", zone=time_zone)

    def replace_time_zone(
        self, time_zone: str | None, *, ambiguous: Ambiguous = "raise", non_existent: Literal["raise", "null"] = "raise"
    ) -> Expr:
        """Keeps the local time and changes the time zone, so the instant changes. `None` removes the zone.

        `ambiguous` and `non_existent` decide what happens to a time that a clock change repeats or skips.

        >>> from datetime import datetime
        >>> frame = lite.DataFrame({"ts": [datetime(2024, 2, 29, 13, 45, 30, 123456)]})
        >>> expr = lite.col("ts").dt.replace_time_zone("Asia/Tokyo").dt.to_string("%H:%M %z")
        >>> frame.select(expr).to_series().to_list()
        ['13:45 +0900']
        """
        return self._call("replace_time_zone", zone=time_zone, ambiguous=ambiguous, non_existent=non_existent)

    def cast_time_unit(self, time_unit: TimeUnit) -> Expr:
        """Changes the precision of a datetime or a duration to "ms", "us" or "ns".

        >>> from datetime import datetime
        >>> frame = lite.DataFrame({"ts": [datetime(2024, 2, 29, 13, 45, 30, 123456)]})
        >>> frame.select(lite.col("ts").dt.cast_time_unit("ms").dt.microsecond()).to_series().to_list()
        [123000]
        """
        return self._call("cast_time_unit", unit=time_unit)
