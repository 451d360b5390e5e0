"""Statistics of every column of a frame."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from lite import dtypes
from lite.api.expressions import selectors
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import col, lit, named
from lite.plan.expressions import Call

if TYPE_CHECKING:
    from lite.api.frames.lazyframe import LazyFrame


def aggregate_columns(frame: LazyFrame, aggregation: str, *args: Any) -> LazyFrame:
    """Call the Expr method of this name on each column. A column whose type does not support it gives null."""
    supported = frame._resolve_columns(_columns_supporting(aggregation))
    return frame.select(
        getattr(named(name), aggregation)(*args) if name in supported else lit(None, dtype).alias(name)
        for name, dtype in frame.schema.items()
    )


def _columns_supporting(aggregation: str) -> Any:
    numbers = selectors.numeric() | selectors.boolean()
    match aggregation:
        case "sum":
            return numbers | selectors.duration()
        case "mean" | "median":
            return numbers | selectors.temporal()
        case "quantile":
            return selectors.numeric()
        case "std" | "var":
            return numbers
    return col("*")


def describe(frame: LazyFrame, percentiles: Sequence[float], interpolation: str) -> LazyFrame:
    """Compute each column's statistics as a list in a single row, and then explode the lists into rows."""
    fractions = sorted(percentiles)
    labels = ["count", "null_count", "mean", "std", "min", *(f"{fraction * 100:g}%" for fraction in fractions), "max"]

    def statistics(name: str, dtype: dtypes.DataType) -> Expr:
        value, null, is_number = named(name), lit(None), dtypes.is_numeric(dtype)
        is_temporal, is_number_or_boolean = dtypes.is_temporal(dtype), is_number or dtype == dtypes.Boolean

        def percentile(fraction: float) -> Expr:
            if is_temporal:
                return value.cast(dtypes.Int64).quantile(fraction, interpolation).cast(dtypes.Int64).cast(dtype)
            return value.quantile(fraction, interpolation) if is_number else null

        minimum, maximum = (null, null) if dtypes.is_nested(dtype) else (value.min(), value.max())
        results = [value.count(), value.null_count(), value.mean() if is_number_or_boolean or is_temporal else null]
        results += [value.std() if is_number else null, minimum, *map(percentile, fractions), maximum]
        output_type = dtypes.Float64 if is_number_or_boolean or dtypes.is_nested(dtype) else dtypes.String
        return Expr(Call("concat_list", tuple(result.cast(output_type).tree for result in results))).alias(name)

    columns = [statistics(name, dtype) for name, dtype in frame.schema.items()]
    return frame.select(lit(labels).alias("statistic"), *columns).explode(col("*"))
