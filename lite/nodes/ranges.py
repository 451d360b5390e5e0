"""Ranges of numbers, dates and times, for the steps that make a row for each value of one."""

import datetime
import decimal
import re
from typing import Annotated, Literal, NamedTuple

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import col, date_ranges, duration, element, int_ranges, lit, when
from lite.api.frames.base import TEMP_PREFIX
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import DataType, Date, Datetime, Decimal, Float64, Int64, Time
from lite.errors import SchemaError, SettingsError
from lite.notices import excerpt
from lite.settings import setting

MAX_ROWS, MAX_ROWS_OF_RANGE = 100_000_000, 10_000_000
_DAY = 86_400
# A range of floats is rounded, so that it has 0.3 and not 0.30000000000000004.
_PLACES = 12
_INDEX = f"{TEMP_PREFIX}index"


class TimeUnit(NamedTuple):
    """`code` is Polars' name for the unit. `seconds` is its average length."""

    label: str
    code: str
    seconds: int


UNITS = {
    "day": TimeUnit("Days", "d", _DAY),
    "weekday": TimeUnit("Days, Monday to Friday", "d", _DAY),
    "week": TimeUnit("Weeks", "w", 7 * _DAY),
    "month": TimeUnit("Months", "mo", 2_629_746),
    "quarter": TimeUnit("Quarters", "q", 3 * 2_629_746),
    "year": TimeUnit("Years", "y", 12 * 2_629_746),
    "hour": TimeUnit("Hours", "h", 3600),
    "minute": TimeUnit("Minutes", "m", 60),
    "second": TimeUnit("Seconds", "s", 1),
}
MONTHLY = ("month", "quarter", "year")
Step = Annotated[int | float, setting("In steps of")]
Unit = Annotated[
    Literal["day", "weekday", "week", "month", "quarter", "year", "hour", "minute", "second"] | None,
    setting(
        "Unit", labels={name: unit.label for name, unit in UNITS.items()}, placeholder="Numbers, or days for dates"
    ),
]


def constant(text: str) -> Expr:
    """The number, date or time that a user typed."""
    for read in (int, decimal.Decimal, datetime.date.fromisoformat, datetime.datetime.fromisoformat, _time):
        try:
            value = read(text.strip())
        except (ValueError, ArithmeticError):
            continue
        if not isinstance(value, decimal.Decimal) or value.is_finite():
            return lit(value)
    raise SettingsError(f"{excerpt(text)} is not a number, date or time. Write it like 12, 2026-01-31 or 08:15.")


def _time(text: str) -> datetime.time:
    # Python would also read 2026-01, as 20:26 in a zone that is one hour behind.
    if not re.fullmatch(r"\d\d?(:\d\d){1,2}", text):
        raise ValueError(text)
    return datetime.time.fromisoformat(text if text[2] == ":" else f"0{text}")


class Range:
    """The values from `start` to `end`, which are expressions over `frame`."""

    def __init__(
        self, frame: LazyFrame, start: Expr, end: Expr, step: float, unit: str | None, includes_end: bool = True
    ) -> None:
        first, last = frame.select(start.alias("start"), end.alias("end")).schema.values()
        common = dtypes.supertype(first, last)
        if common is None or not (dtypes.is_numeric(common) or dtypes.is_date_or_datetime(common) or common == Time):
            raise SchemaError(f"A range needs two numbers, dates or times, but its ends are {first} and {last}.")
        self._frame, self._step = frame, int(step) if float(step).is_integer() else step
        self.unit = unit or (None if dtypes.is_numeric(common) else "hour" if common == Time else "day")
        self._check(common)
        self.dtype: DataType = Datetime() if common == Date and self._seconds < _DAY else common
        self.start, self.end = (
            bound if dtype == self.dtype else bound.cast(self.dtype) for bound, dtype in ((start, first), (end, last))
        )
        self._includes_end = includes_end

    def _check(self, dtype: DataType) -> None:
        if self.unit and dtypes.is_numeric(dtype):
            raise SettingsError(f"Numbers cannot be counted in {self.unit}s. Use dates, or leave the unit empty.")
        if dtype == Time and self._seconds >= _DAY:
            raise SettingsError("Times of day are counted in hours, minutes or seconds.")
        if self.unit and (self._step < 1 or not isinstance(self._step, int)):
            raise SettingsError("A step of time must be a whole number, 1 or more. For less, choose a smaller unit.")
        if self.unit == "weekday" and self._step != 1:
            raise SettingsError("Days from Monday to Friday can only be counted in steps of 1.")
        if not self._step:
            raise SettingsError("The step cannot be 0.")

    @property
    def _seconds(self) -> int:
        return UNITS[self.unit].seconds if self.unit else 0

    @property
    def _is_of_integers(self) -> bool:
        return self.dtype in dtypes.INTEGERS and isinstance(self._step, int)

    @property
    def interval(self) -> str:
        """The step of a range of time, in Polars' notation."""
        return f"{self._step}{UNITS[str(self.unit)].code}"

    @property
    def is_empty(self) -> Expr:
        return ~self._is_within(self.start).fill_null(False)

    def _is_within(self, value: Expr) -> Expr:
        low, high = (value, self.end) if self._step > 0 else (self.end, value)
        return low <= high if self._includes_end else low < high

    @property
    def _count(self) -> Expr:
        """The number of values, as a float so that it cannot overflow. For calendar units it is an estimate."""
        if self.unit:
            steps = (self.end - self.start).dt.total_milliseconds() / (self._step * self._seconds * 1000)
        else:
            steps = (self.end.cast(Float64, strict=False) - self.start.cast(Float64, strict=False)) / self._step
            # In floats, 0.3 / 0.1 is just under 3.
            steps = steps if self._is_of_integers else steps.round(9)
        return (steps.floor() + 1).clip(0)

    def rows(self, name: str, keeps_empty: bool) -> LazyFrame:
        """The frame with a row for each value, in the column `name`. A row whose range is empty may be kept, with null."""
        count = col(_INDEX)
        frame = self._frame.with_columns(self._count.alias(_INDEX)).require(
            (count.sum() <= MAX_ROWS) & (count.max().fill_null(0) <= MAX_ROWS_OF_RANGE),
            f"This would make too many rows. The limit is {MAX_ROWS_OF_RANGE:,} for one range, and {MAX_ROWS:,} in all. "
            "Check the ends, or take larger steps",
        )
        items, value = self._items()
        rows = frame.with_columns(items.alias(_INDEX)).explode(
            _INDEX, empty_as_null=keeps_empty, keep_nulls=keeps_empty
        )
        if not self._includes_end:
            rows = rows.filter(self._is_within(value) | (self.is_empty if keeps_empty else False))
            value = when(self._is_within(value)).then(value)
        return rows.with_columns(value.alias(name)).drop(_INDEX)

    def _items(self) -> tuple[Expr, Expr]:
        """A list with an item for each value, and how to compute the value from its item."""
        start, end, step, item = self.start, self.end, self._step, col(_INDEX)
        if self._seconds >= _DAY:
            if self.dtype != Date:
                # The last day counts only if its time has come.
                last = end.dt.date() - duration(days=(end.dt.time() < start.dt.time()).cast(Int64))
                start, end, item = start.dt.date(), last, self._at_start_time(item)
            days = date_ranges(start, end, self.interval)
            return days.list.filter(element().dt.weekday() <= 5) if self.unit == "weekday" else days, item
        if self._is_of_integers:
            return int_ranges(start, end.cast(Int64) + (1 if step > 0 else -1), step), item
        indexes = int_ranges(0, self._count.cast(Int64))
        if self.dtype == Time:
            return indexes, (start.cast(Int64) + item * (step * self._seconds * 10**9)).cast(Time)
        if self.unit:
            return indexes, start + duration(seconds=item * (step * self._seconds))
        if isinstance(self.dtype, Decimal):
            return indexes, start + item * lit(decimal.Decimal(repr(step)))
        return indexes, (start + item * step).round(_PLACES)

    def _at_start_time(self, day: Expr) -> Expr:
        assert isinstance(self.dtype, Datetime)
        timestamp = day.dt.combine(self.start.dt.time(), self.dtype.time_unit)
        zone = self.dtype.time_zone
        return timestamp.dt.replace_time_zone(zone, ambiguous="earliest") if zone else timestamp
