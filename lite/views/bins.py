"""Cuts a range of numbers or times into bins with round edges."""

from decimal import Decimal
from string import digits
from typing import NamedTuple

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import when
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import DataType, Datetime, Float64, is_date_or_datetime
from lite.notices import format_count

_DAY = 86_400
_PERIODS = {
    "1ms": 0.001,
    "100ms": 0.1,
    "1s": 1,
    "15s": 15,
    "1m": 60,
    "5m": 300,
    "15m": 900,
    "1h": 3600,
    "6h": 6 * 3600,
    "1d": _DAY,
    "1w": 7 * _DAY,
    "1mo": 30.4 * _DAY,
    "3mo": 91.3 * _DAY,
    **{f"{years}y": years * 365.25 * _DAY for years in (1, 2, 5, 10, 50, 100, 1000)},
}
_UNITS = {
    "ms": "millisecond",
    "s": "second",
    "m": "minute",
    "h": "hour",
    "d": "day",
    "w": "week",
    "mo": "month",
    "y": "year",
}


class Bins(NamedTuple):
    """Where each row's bin starts and ends, and the width in words."""

    start: Expr
    end: Expr
    width: str


def has_scale(dtype: DataType) -> bool:
    return dtypes.is_numeric(dtype) or is_date_or_datetime(dtype)


def to_axis_value(value: Expr, dtype: DataType) -> Expr:
    """Null for a value that cannot be placed on an axis. A time with a zone is drawn at its local time."""
    if isinstance(dtype, Datetime):
        return value.dt.replace_time_zone(None)
    return when(value.is_finite()).then(value) if dtype in dtypes.FLOATS else value


def as_written(value: Expr, dtype: DataType) -> Expr:
    """A Float32 that reads 0.3 belongs with 0.3, though it is a little less or more."""
    return value.cast(dtypes.String).cast(Float64) if dtype == dtypes.Float32 else value


def bins_of(frame: LazyFrame, value: Expr, dtype: DataType, max_bins: int, max_months: int = 0) -> Bins:
    """`value` must come from `to_axis_value`. Up to `max_months` stay months, even if that makes more bins."""
    position = value.dt.epoch("ms") if is_date_or_datetime(dtype) else as_written(value, dtype)
    low, high = (Decimal(str(end or 0)) for end in frame.select(low=position.min(), high=position.max()).row(0))
    min_width = (high - low) / max_bins
    if is_date_or_datetime(dtype):
        seconds, month = float(min_width) / 1000, _PERIODS["1mo"]
        seconds = min(seconds, month) if seconds * max_bins < month * max_months else seconds
        return _time_bins(value, max(seconds, _DAY if dtype == dtypes.Date else 0))
    if dtype in dtypes.INTEGERS or (isinstance(dtype, dtypes.Decimal) and not 0 < min_width < 1):
        return number_bins(value, dtype, round_step(max(min_width, Decimal(1))))
    # A float cannot tell finer steps apart.
    return number_bins(value, dtype, round_step(max(min_width or Decimal(1), max(-low, high).scaleb(-13))))


def number_bins(value: Expr, dtype: DataType, step: Decimal) -> Bins:
    """Bins of one width, with an edge at 0."""
    if dtype in dtypes.FLOATS or step != (width := int(step)):
        return _float_bins(as_written(value, dtype).cast(Float64), step)
    start = value.cast(dtypes.Decimal(scale=getattr(dtype, "scale", 0))) // width * width
    return Bins(start, start + width, f"{width:,}")


def round_step(min_width: Decimal) -> Decimal:
    """The least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least this wide."""
    return next(step for factor in (1, 2, 5, 10) if (step := Decimal(factor).scaleb(min_width.adjusted())) >= min_width)


def _time_bins(value: Expr, min_seconds: float) -> Bins:
    every = next((name for name, seconds in _PERIODS.items() if seconds >= min_seconds), "1000y")
    start, unit = value.dt.truncate(every), every.lstrip(digits)
    return Bins(start, start.dt.offset_by(every), format_count(int(every.removesuffix(unit)), _UNITS[unit]))


def _float_bins(value: Expr, step: Decimal) -> Bins:
    places = min(max(-int(step.normalize().as_tuple().exponent), 0), 300)

    def edge(number: Expr) -> Expr:
        return (number * float(step)).round(places) + 0.0  # Adding 0.0 avoids -0.0.

    # Compare with the rounded edge, because a quotient such as 0.3 / 0.1 falls just short of 3.
    nearest = (value / float(step) + 0.5).floor()
    number = nearest - (value < edge(nearest)).cast(Float64)
    return Bins(edge(number), edge(number + 1), f"{step.normalize():,f}" if abs(step.adjusted()) < 16 else f"{step:g}")
