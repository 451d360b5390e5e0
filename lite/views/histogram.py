"""A profile's bars, from a table that has each distinct `value` once, with its number of rows as `len`."""

import re

from msgspec import Struct

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import col
from lite.api.frames.lazyframe import LazyFrame
from lite.api.frames.reshaping import concat
from lite.engine.temp_table import TempTable
from lite.views.bins import Bins, bins_of, to_axis_value
from lite.views.texts import as_text

_BINS = 24
# More distinct values than `_MAX_BINNED` are first gathered in about `_SLICES` slices of their range.
_MAX_BINNED, _SLICES = 10_000, 4_096


class BarCondition(Struct):
    """A condition of a Filter step, without its column."""

    operator: str
    value: str = ""
    values: list[str] = []


class Bar(Struct):
    """The rows that it counts are those that meet all its `conditions`. It has none if it cannot be filtered by."""

    label: str
    rows: int
    conditions: list[BarCondition] = []


def stored(frame: LazyFrame) -> LazyFrame:
    """The rows in any order, computed now, and freed with the result."""
    return LazyFrame(TempTable.in_any_order(frame.engine, frame.plan).plan)


def _binned(counts: LazyFrame, dtype: dtypes.DataType, distinct: int) -> tuple[LazyFrame, Bins]:
    """The bins, and counts that fall in them as the given ones do.

    Finding a value's bin exactly is slow. A slice whose least and greatest values share a bin counts as a whole, so
    only the values of the few slices that an edge cuts are placed one by one.
    """
    value = col("value")
    if distinct <= _MAX_BINNED:
        return counts, bins_of(counts, value, dtype, _BINS)

    def position(of: Expr) -> Expr:
        return (of.dt.epoch("ms") if dtypes.is_date_or_datetime(dtype) else of).cast(dtypes.Float64, strict=False)

    (width,) = counts.select(position(value.max()) / _SLICES - position(value.min()) / _SLICES).row(0)
    sliced = counts.with_columns(slice=(position(value) / (width or 1.0)).floor())
    slices = stored(sliced.group_by("slice").agg(col("len").sum(wide=True), least=value.min(), most=value.max()))
    ends = concat([slices.select("slice", "len", value="least"), slices.select("slice", col("len") * 0, value="most")])
    bins = bins_of(ends, value, dtype, _BINS)
    cut = ends.group_by("slice").agg(starts=bins.start.n_unique()).filter(col("starts") > 1)
    parts = [ends.join(cut, "slice", "anti"), sliced.join(cut, "slice", "semi")]
    return concat([part.select("len", "value") for part in parts], how="vertical_relaxed"), bins


def _placed(counts: LazyFrame, dtype: dtypes.DataType, distinct: int) -> tuple[LazyFrame, Expr, Expr]:
    """The counts of the values that an axis can show, and the start and the end of each one's bin."""

    def binned(value: Expr) -> tuple[LazyFrame, Bins]:
        placed = counts.select("len", value=to_axis_value(value, dtype))
        return _binned((stored(placed) if zone not in (None, "UTC") else placed).drop_nulls(), dtype, distinct)

    zone = getattr(dtype, "time_zone", None)
    rows, bins = binned(col("value"))
    if not zone or not re.search("second|minute", bins.width):
        return rows, bins.start, bins.end
    # When clocks go back, a short bin of local time would hold two separate spans.
    rows, bins = binned(col("value").dt.convert_time_zone("UTC"))
    start, end = (edge.dt.replace_time_zone("UTC").dt.convert_time_zone(zone) for edge in (bins.start, bins.end))
    return rows, start, end


def histogram(counts: LazyFrame, dtype: dtypes.DataType, distinct: int) -> list[Bar]:
    rows, starts, ends = _placed(counts, dtype, distinct)
    value = col("value")
    totals = rows.group_by(start=starts).agg(value.min(), col("len").sum(wide=True), most=value.max())
    texts = totals.sort("value").select(
        as_text(col("start")), as_text(ends).alias("end"), as_text(value), as_text(col("most")), "len"
    )
    bars: list[Bar] = []
    last_end = None
    for start, end, least, most, count in texts.rows():
        # Empty bins show as one gap.
        bars += [Bar(f"{last_end} up to {start}", 0)] if last_end not in (None, start) else []
        # A Float32 may have too few digits for the edges.
        if dtype == dtypes.Float32:
            conditions = [BarCondition("greater_than_or_equals", least), BarCondition("less_than_or_equals", most)]
        else:
            conditions = [BarCondition("greater_than_or_equals", start), BarCondition("less_than", end)]
        bars.append(Bar(f"{start} up to {end}", count, conditions))
        last_end = end
    return bars
