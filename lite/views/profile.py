"""A column's statistics and distribution, over all its rows."""

import re

from msgspec import Struct

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import col, len_, lit, named
from lite.api.frames.lazyframe import LazyFrame
from lite.errors import DataError
from lite.views.bins import bins_of, has_scale, to_axis_value
from lite.views.grid import cache_if_reordered
from lite.views.texts import as_text
from lite.views.values import MAX_VALUE_LENGTH

_BINS, _TOP_VALUES = 24, 5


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


class Profile(Struct):
    """`bars` is a histogram, or else the most frequent values. `distinct` leaves null out."""

    rows: int
    nulls: int
    empty: int
    distinct: int
    least: str | None
    most: str | None
    mean: str | None
    sum: str | None
    is_histogram: bool
    bars: list[Bar]


def profile(frame: LazyFrame, name: str) -> Profile:
    rows, value = cache_if_reordered(frame).select(value=named(name)), col("value")
    dtype = rows.schema["value"]
    is_ordered, null = not dtypes.is_nested(dtype), lit(None, dtypes.String)
    count, present, empty, distinct, minimum, maximum, mean = rows.select(
        rows=len_(),
        present=value.count(),
        empty=(value == "").sum() if dtype == dtypes.String else lit(0),
        distinct=value.drop_nulls().n_unique(),
        minimum=as_text(value.min()).str.head(200) if is_ordered else null,
        maximum=as_text(value.max()).str.head(200) if is_ordered else null,
        mean=value.mean().cast(dtypes.Float64) if dtypes.is_numeric(dtype) else null,
    ).row(0)
    total = _sum(rows, dtype) if present and dtypes.is_numeric(dtype) else None
    is_histogram = has_scale(dtype) and distinct > _TOP_VALUES
    bars = _histogram(rows, dtype) if is_histogram else _top_values(rows)
    return Profile(
        count, count - present, empty, distinct, minimum, maximum, _format_rounded(mean), total, is_histogram, bars
    )


def _sum(rows: LazyFrame, dtype: dtypes.DataType) -> str | None:
    if dtype in dtypes.FLOATS:
        return _format_rounded(rows.select(col("value").sum(wide=True)).row(0)[0])
    exact = col("value").cast(dtypes.Decimal(scale=0)) if dtype in dtypes.INTEGERS else col("value")
    try:
        return str(rows.select(as_text(exact.sum())).row(0)[0])
    except DataError:  # The sum has more than 38 digits.
        return None


def _format_rounded(mean: float | None) -> str | None:
    """To six places, or more if a small number needs them."""
    if mean is None:
        return None
    return str(round(mean, 6) if abs(mean) >= 1 else float(f"{mean:.7g}")).replace("nan", "NaN")


def _top_values(rows: LazyFrame) -> list[Bar]:
    counts = rows.drop_nulls().group_by("value").len().sort("len", descending=True).head(_TOP_VALUES)
    return [
        Bar(text[:200], count, [BarCondition("one_of", values=[text])] if len(text) <= MAX_VALUE_LENGTH else [])
        for text, count in counts.select(as_text(col("value")).str.head(MAX_VALUE_LENGTH + 1), "len").rows()
    ]


def _bins(rows: LazyFrame, dtype: dtypes.DataType) -> tuple[Expr, Expr, Expr]:
    """The value that places each row, and the start and the end of its bin."""
    value = to_axis_value(col("value"), dtype)
    bins = bins_of(rows, value, dtype, _BINS)
    if not (zone := getattr(dtype, "time_zone", None)) or not re.search("second|minute", bins.width):
        return value, bins.start, bins.end
    # When clocks go back, a short bin of local time would hold two separate spans.
    value = to_axis_value(col("value").dt.convert_time_zone("UTC"), dtype)
    start, end, _ = bins_of(rows, value, dtype, _BINS)
    start, end = (edge.dt.replace_time_zone("UTC").dt.convert_time_zone(zone) for edge in (start, end))
    return value, start, end


def _histogram(rows: LazyFrame, dtype: dtypes.DataType) -> list[Bar]:
    placed, starts, ends = _bins(rows, dtype)
    value = col("value")
    counts = rows.filter(placed.is_not_null()).group_by(start=starts).agg(value.min(), len_(), most=value.max())
    texts = counts.sort("value").select(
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
