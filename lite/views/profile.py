"""A column's statistics and distribution, over all its rows.

One pass over the rows counts each distinct value, and the rest is worked out from those counts.
"""

from contextlib import suppress
from fractions import Fraction

from msgspec import Struct

from lite import dtypes
from lite.api.expressions.functions import col, lit, named
from lite.api.frames.lazyframe import LazyFrame
from lite.errors import DataError
from lite.views.bins import has_scale
from lite.views.grid import cache_if_reordered
from lite.views.histogram import Bar, BarCondition, histogram, stored
from lite.views.texts import as_text
from lite.views.values import MAX_VALUE_LENGTH

_TOP_VALUES = 5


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
    rows, value, times = cache_if_reordered(frame).select(value=named(name)), col("value"), col("len")
    counts = stored(rows.group_by("value").len())
    dtype = counts.schema["value"]
    is_ordered, null = not dtypes.is_nested(dtype), lit(None, dtypes.String)
    count, nulls, empty, distinct, minimum, maximum = counts.select(
        rows=times.sum(wide=True),
        nulls=times.filter(value.is_null()).sum(),
        empty=times.filter(value == "").sum() if dtype == dtypes.String else lit(0),
        distinct=value.count(),
        minimum=as_text(value.min()).str.head(200) if is_ordered else null,
        maximum=as_text(value.max()).str.head(200) if is_ordered else null,
    ).row(0)
    has_sum = distinct and dtypes.is_numeric(dtype)
    mean, total = _mean_and_sum(rows, counts, dtype, count - nulls) if has_sum else (None, None)
    is_histogram = has_scale(dtype) and distinct > _TOP_VALUES
    bars = histogram(counts, dtype, distinct) if is_histogram else _top_values(counts)
    return Profile(count, nulls, empty, distinct, minimum, maximum, _format_rounded(mean), total, is_histogram, bars)


def _mean_and_sum(rows: LazyFrame, counts: LazyFrame, dtype: dtypes.DataType, present: int) -> tuple[float, str | None]:
    value = col("value")
    # A float times its count would be rounded, so floats are added up from the rows, as in a Group by step.
    if dtype in dtypes.FLOATS:
        mean, total = rows.select(value.mean().cast(dtypes.Float64), total=value.sum(wide=True)).row(0)
        return mean, _format_rounded(total)
    # A product of 38 digits takes several times as long, so 64 bits are tried first.
    for factor in [dtypes.Int64] * (dtype in dtypes.INTEGERS) + [dtypes.Decimal(10, 0)]:
        exact = value.cast(factor) if factor == dtypes.Int64 else value
        with suppress(DataError):
            (text,) = counts.select(as_text((exact * col("len").cast(factor)).sum())).row(0)
            return float(Fraction(text) / present), text
    return rows.select(value.mean()).row(0)[0], None  # The sum has more than 38 digits.


def _format_rounded(mean: float | None) -> str | None:
    """To six places, or more if a small number needs them."""
    if mean is None:
        return None
    return str(round(mean, 6) if abs(mean) >= 1 else float(f"{mean:.7g}")).replace("nan", "NaN")


def _top_values(counts: LazyFrame) -> list[Bar]:
    top = counts.drop_nulls().sort("len", "value", descending=[True, False]).head(_TOP_VALUES)
    return [
        Bar(text[:200], count, [BarCondition("one_of", values=[text])] if len(text) <= MAX_VALUE_LENGTH else [])
        for text, count in top.select(as_text(col("value")).str.head(MAX_VALUE_LENGTH + 1), "len").rows()
    ]
