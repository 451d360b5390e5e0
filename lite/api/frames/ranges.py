"""Columns that are made from nothing: ranges and repeats. Each is an expression or, with `eager=True`, a Series."""

from typing import Any

from lite import dtypes
from lite.api.calls.recipes import recorded
from lite.api.expressions.expr import Closed, Expr
from lite.api.expressions.functions import call, date_ranges, datetime_ranges, int_ranges, len_, lit
from lite.api.frames.lazyframe import select
from lite.dtypes import TimeUnit, TypeLike
from lite.errors import SettingsError
from lite.plan.expressions import EXPLODE
from lite.sql.scope import is_per_row


def _column(values: Expr, eager: bool, dtype: TypeLike | None = None) -> Any:
    """`values` is one list."""
    if is_per_row(values.tree):
        raise SettingsError("A range needs one start and one end. For a list in each row, use date_ranges or its like.")
    column = call(EXPLODE, values if dtype is None else values.cast(dtypes.List(dtypes.as_dtype(dtype))))
    return select(column).to_series() if eager else column


def _is_row_count(count: Any, plus: int = 0) -> bool:
    """A column with one value for each row needs no list, and so also works in `over` and `filter`."""
    return isinstance(count, Expr) and count.tree == (len_() + plus if plus else len_()).tree


@recorded
def int_range(
    start: Any = 0, end: Any = None, step: int = 1, *, dtype: TypeLike = dtypes.Int64, eager: bool = False
) -> Any:
    """Counts from `start` up to but not including `end`. `arange` is another name for this.

    >>> frame = lite.DataFrame({"s": ["a", "b", "a", "c"]})
    >>> frame.select(lite.int_range(1, lite.len() + 1)).to_series().to_list()
    [1, 2, 3, 4]
    >>> lite.int_range(0, 9, 3, eager=True).to_list()
    [0, 3, 6]
    """
    start, end = (0, start) if end is None else (start, end)
    if not step:
        raise SettingsError("The step of a range cannot be 0.")
    if isinstance(start, int) and step == 1 and not eager and _is_row_count(end, start):
        return (call("row_index") + start).cast(dtype).alias("literal")
    return _column(int_ranges(start, end, step), eager, dtype)


@recorded
def date_range(start: Any, end: Any, interval: Any = "1d", *, closed: Closed = "both", eager: bool = False) -> Any:
    """Returns the dates from `start` to `end`, at an interval of days, weeks, months or years.

    >>> from datetime import date
    >>> lite.date_range(date(2026, 1, 1), date(2026, 2, 1), "1mo", eager=True).to_list()
    [datetime.date(2026, 1, 1), datetime.date(2026, 2, 1)]
    """
    return _column(date_ranges(start, end, interval, closed=closed), eager)


@recorded
def datetime_range(
    start: Any,
    end: Any,
    interval: Any = "1d",
    *,
    closed: Closed = "both",
    time_unit: TimeUnit | None = None,
    time_zone: str | None = None,
    eager: bool = False,
) -> Any:
    """Returns the datetimes from `start` to `end`. `closed` says which of those are included.

    >>> from datetime import date
    >>> lite.datetime_range(date(2026, 1, 1), date(2026, 1, 2), "12h", closed="left", eager=True).to_list()
    [datetime.datetime(2026, 1, 1, 0, 0), datetime.datetime(2026, 1, 1, 12, 0)]
    """
    return _column(
        datetime_ranges(start, end, interval, closed=closed, time_unit=time_unit, time_zone=time_zone), eager
    )


@recorded
def repeat(value: Any, n: int | Expr, *, dtype: TypeLike | None = None, eager: bool = False) -> Any:
    """Repeats one value `n` times.

    >>> lite.repeat("a", 3, eager=True).to_list()
    ['a', 'a', 'a']
    """
    constant = lit(value, dtype).alias("repeat")
    if not eager and _is_row_count(n):
        return constant._call("nullif_null", call("row_index"))
    return _column(constant.repeat_by(n), eager)
