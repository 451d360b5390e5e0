"""Cuts a range of numbers or times into bins with round edges."""

import math
from decimal import Decimal
from typing import NamedTuple

from lite import dtypes
from lite.api.expr import Expr
from lite.api.frame import LazyFrame
from lite.api.functions import when
from lite.dtypes import DataType, Datetime, Float64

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


class Bins(NamedTuple):
    """Where each row's bin starts and ends, and the width in words."""

    start: Expr
    end: Expr
    width: str


def is_moment(dtype: DataType) -> bool:
    return dtype == dtypes.Date or isinstance(dtype, Datetime)


def has_scale(dtype: DataType) -> bool:
    return dtypes.is_numeric(dtype) or is_moment(dtype)


def on_scale(value: Expr, dtype: DataType) -> Expr:
    """Null for what has no place on an axis. A zoned time is drawn as its clock reads."""
    if isinstance(dtype, Datetime):
        return value.dt.replace_time_zone(None)
    return when(value.is_finite()).then(value) if dtype in dtypes.FLOATS else value


def bins_of(frame: LazyFrame, value: Expr, dtype: DataType, most: int) -> Bins:
    """`value` is on its scale."""
    place = value.dt.epoch("ms") / 1000 if is_moment(dtype) else value.cast(Float64)
    low, high = frame.select(low=place.min(), high=place.max()).row(0)
    least = ((high or 0) / most - (low or 0) / most) or (0 if is_moment(dtype) else 1)
    if is_moment(dtype):
        least = max(least, _DAY if dtype == dtypes.Date else 0)
        every = next((name for name, seconds in _PERIODS.items() if seconds >= least), "1000y")
        return Bins(start := value.dt.truncate(every), start.dt.offset_by(every), every)
    power = math.floor(math.log10(least))
    step = next(each for factor in (1, 2, 5, 10) if (each := Decimal(factor).scaleb(power)) >= Decimal(least))
    if dtype in dtypes.INTEGERS or (isinstance(dtype, dtypes.Decimal) and step >= 1):
        whole = max(int(step), 1)
        start = value.cast(dtypes.Decimal(scale=getattr(dtype, "scale", 0))) // whole * whole
        return Bins(start, start + whole, f"{whole:,}")
    # Rounded, since 0.3 / 0.1 falls just short of 3.
    number = (place / float(step)).round(9).floor()
    places = min(max(-power, 0), 300)
    return Bins((number * float(step)).round(places), ((number + 1) * float(step)).round(places), f"{step:,f}")
