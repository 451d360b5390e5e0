"""Groups rows by windows of time, or of whole numbers, and fills in the times that have no row."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, get_args

from lite import dtypes
from lite.api.expressions.expr import ROLLING_AGGREGATIONS, Closed, Expr
from lite.api.expressions.functions import call, col, int_ranges, named
from lite.api.frames import exploding, reshaping
from lite.api.frames.base import TEMP_PREFIX
from lite.api.frames.group_by import GroupBy
from lite.errors import SettingsError
from lite.plan import relations as plans
from lite.plan.expansion import expand
from lite.plan.expressions import Alias, Call, Col, Expression, output_name
from lite.sql.functions.ranges import index_steps
from lite.sql.functions.temporal import SPANS, interval_parts

if TYPE_CHECKING:
    from lite.api.frames.lazyframe import LazyFrame

Weekday: TypeAlias = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_TIME, _START, _END, _ORIGIN, _EARLIEST, _STEP, _ROW, _GROUP, _FIRST, _LAST = (
    f"{TEMP_PREFIX}window {name}"
    for name in ("time", "start", "end", "origin", "earliest", "step", "row", "group", "first", "last")
)


class Windows(NamedTuple):
    """The arguments of `group_by_dynamic`, with the lengths in Polars' notation."""

    every: str
    period: str
    offset: str | None
    closed: str
    label: str
    include_boundaries: bool
    start_by: str


def _longest(length: str) -> int:
    """At most how many whole numbers or nanoseconds a length spans. It must be positive."""
    if length.endswith("i"):
        longest = index_steps(length)
    else:
        months, days, rest = interval_parts(length)
        longest = (31 * months + days) * SPANS["d"] + rest + 2 * SPANS["h"] * (months > 0 or days > 0)
    if longest <= 0:
        raise SettingsError(f'The length of a window must be positive, and "{length}" is not.')
    return longest


def _moved(time: Expr, length: str, times: Any = 1) -> Expr:
    return call("step", time, times, every=length)


def _in_order(frame: LazyFrame, index: Expr, keys: Sequence[Expr]) -> LazyFrame:
    """Sort the rows, and add the index in the type that its arithmetic has. A row without one would be in no window."""
    (dtype,) = frame.select(index).dtypes
    time = index.cast(dtypes.Int64 if dtype.is_integer() else dtypes.Datetime() if dtype == dtypes.Date else dtype)
    checked = frame.require(index.is_not_null(), f'"{output_name(index.tree)}" needs a value in each row')
    return checked.sort(*keys, index, nulls_last=True).with_columns(time.alias(_TIME))


def _origin(earliest: Expr, windows: Windows) -> Expr:
    if windows.start_by == "datapoint":
        return earliest
    every = windows.every
    start = earliest - earliest % index_steps(every) if every.endswith("i") else earliest.dt.truncate(every)
    if windows.start_by != "window" and "w" in every:
        start = _moved(earliest.dt.truncate("1w"), "1d", get_args(Weekday).index(windows.start_by))
    return start if windows.offset is None else _moved(start, windows.offset)


def _with_windows(frame: LazyFrame, keys: Sequence[Expr], windows: Windows) -> LazyFrame:
    """Repeat each row for each window that it is in. The windows are numbered from the origin of the row's group."""
    time, origin, earliest, step, start = map(col, (_TIME, _ORIGIN, _EARLIEST, _STEP, _START))
    every, has_start, has_end = windows.every, windows.closed in ("left", "both"), windows.closed in ("right", "both")
    span = f"{_longest(windows.period)}i" if every.endswith("i") else f"{_longest(windows.period)}ns"
    first, last = (call("steps_between", origin, each, every=every) for each in (_moved(time, span, -1), time))
    candidates = (
        frame.with_columns(time.min().over(keys).alias(_EARLIEST))
        .with_columns(_origin(earliest, windows).alias(_ORIGIN))
        .with_columns(int_ranges(first - 1, last + 2).alias(_STEP))
        .explode(_STEP)
        .with_columns(_moved(origin, every, step).alias(_START))
    )
    end, following = _moved(start, windows.period), _moved(origin, every, step + 1)
    # As in Polars, windows before the origin exist only as far back as the group's earliest row needs one.
    exists = (step >= 0) | (following > earliest if has_start else following >= earliest)
    is_inside = (time >= start if has_start else time > start) & (time <= end if has_end else time < end)
    return candidates.filter(exists, is_inside).drop(_TIME, _ORIGIN, _EARLIEST, _STEP)


def group_by_dynamic(frame: LazyFrame, index: Expr, keys: Sequence[Expr], windows: Windows) -> GroupBy:
    every = windows.every
    _longest(every)
    if windows == Windows(every, every, None, "left", "left", False, "window") and not every.endswith("i"):
        in_order = frame.sort(*keys, index, nulls_last=True)
        return in_order.group_by(*keys, index.dt.truncate(every), maintain_order=True)
    (dtype,) = frame.select(index).dtypes
    rows = _with_windows(_in_order(frame, index, keys), keys, windows).sort(*keys, _START, nulls_last=True)
    lower, upper = col(_START), _moved(col(_START), windows.period)
    label = {"left": lower, "right": upper, "datapoint": index.min().over(*keys, _START)}[windows.label]
    bounds = [each.cast(dtype) if dtype.is_integer() else each for each in (lower, upper)]
    boundaries = [bounds[0].alias("_lower_boundary"), bounds[1].alias("_upper_boundary")] * windows.include_boundaries
    groups = [*keys, *boundaries, label.cast(dtype).alias(output_name(index.tree)), lower]
    return GroupBy(rows, tuple(each.tree for each in groups), maintain_order=True, hidden=[_START])


def _without_aliases(tree: Expression) -> Expression:
    return _without_aliases(tree.operand) if isinstance(tree, Alias) else tree


def _is_plain_aggregation(tree: Expression) -> bool:
    total = _without_aliases(tree)
    return (
        isinstance(total, Call)
        and total.function in ROLLING_AGGREGATIONS
        and all(isinstance(each, Col) for each in total.args)
    )


class RollingGroups(GroupBy):
    """A group for each row, which has the rows within a window around it. The window may be empty."""

    def __init__(
        self, frame: LazyFrame, index: Expr, keys: Sequence[Expr], period: str, offset: str | None, closed: Closed
    ) -> None:
        _longest(period)
        rows = _in_order(frame, index, keys).with_row_index(_ROW).with_columns(col(_ROW).min().over(keys).alias(_GROUP))
        rows = rows.cache()
        start = _moved(col(_TIME), period, -1) if offset is None else _moved(col(_TIME), offset)
        end = col(_TIME) if offset is None else _moved(start, period)
        # In sorted rows, a window is a range of row numbers. Two as-of joins find its ends.
        times = rows.group_by(_GROUP, _TIME).agg(col(_ROW).min().alias(_FIRST), col(_ROW).max().alias(_LAST))
        windows = rows.select(_ROW, _GROUP, start.alias(_START), end.alias(_END))
        firsts, lasts = (
            times.select(_GROUP, _FIRST, col(_TIME).alias(_START)),
            times.select(_GROUP, _LAST, col(_TIME).alias(_END)),
        )
        has_start, has_end = closed in ("left", "both"), closed in ("right", "both")
        windows = windows.join_asof(firsts, on=_START, by=_GROUP, strategy="forward", allow_exact_matches=has_start)
        windows = windows.join_asof(lasts, on=_END, by=_GROUP, allow_exact_matches=has_end)
        numbers = int_ranges(_FIRST, col(_LAST).cast(dtypes.Int64) + 1)
        members = windows.select(_ROW, numbers.alias(_STEP)).explode(_STEP, keep_nulls=False)
        values = rows.select(col(_ROW).alias(_STEP), *map(named, frame.columns))
        self._rows, self._index, self._by, self._period, self._closed = rows, index, keys, period, closed
        self._ends_at_row = offset is None and closed in ("right", "both")
        self._labels = rows.select(_ROW, *keys, index)
        super().__init__(members.join(values, _STEP).drop(_STEP), (col(_ROW).tree,), maintain_order=False)

    def _aggregate(self, trees: Sequence[Expression]) -> LazyFrame:
        trees = expand(trees, {name: dtype for name, dtype in self._frame.schema.items() if name not in self._labels})
        if self._ends_at_row and all(map(_is_plain_aggregation, trees)):
            return self._rows.select(*self._by, self._index, *map(self._as_sql_window, trees))
        filled, nothing = super()._aggregate(trees), self._frame.clear()
        if_empty = exploding.aggregate(
            trees, lambda parts: nothing._derive(plans.GroupBy((nothing.plan,), (), tuple(parts)))
        )
        empty = self._labels.select(_ROW).join(self._frame, _ROW, "anti").join(if_empty, how="cross")
        return self._labels.join(reshaping.concat([filled, empty]), _ROW, suffix="").drop(_ROW)

    def _as_sql_window(self, tree: Expression) -> Expr:
        """This is much quicker, since it does not list the rows of each group."""
        total = Expr(_without_aliases(tree)).rolling(_TIME, period=self._period, closed=self._closed)
        return total.over(self._by).alias(output_name(tree))

    def _rows_in_groups(self) -> LazyFrame:
        raise SettingsError("Rolling groups can only be aggregated.")


def upsample(frame: LazyFrame, name: str, keys: Sequence[str], every: str) -> LazyFrame:
    time, dtype, by = named(name), frame.select(named(name)).dtypes[0], list(map(named, keys))
    checked = frame.require(time.is_not_null(), f'"{name}" needs a value in each row')
    ends = checked.group_by(by, maintain_order=True).agg(time.min().alias(_START), time.max().alias(_END))
    grid = ends.select(*by, call("ranges", col(_START), col(_END), every=every).alias(name)).explode(
        time, keep_nulls=False
    )
    if dtype == dtypes.Date and not every.endswith("i") and interval_parts(every)[2] % SPANS["d"]:
        raise SettingsError(f'Dates cannot be "{every}" apart. Cast "{name}" to Datetime first.')
    rows = grid.with_columns(time.cast(dtype)).join(frame, [*by, time], "left", nulls_equal=True)
    return rows.select(map(named, frame.columns)) if keys else rows
