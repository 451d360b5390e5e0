"""A box plot. Its quartiles are interpolated, as by a spreadsheet's QUARTILE.INC."""

from lite.api.expressions.functions import col, len_, lit, named
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import Float64, String
from lite.views.bins import as_written, to_axis_value
from lite.views.charts.axes import Axes
from lite.views.charts.drawing import Axis, BoxMark, Drawing
from lite.views.charts.settings import Chart
from lite.views.texts import as_text
from lite.views.values import computed

_MAX_BOXES, _MAX_OUTLIERS = 120, 2_000


def draw_boxes(frame: LazyFrame, chart: Chart) -> Drawing:
    dtype = frame.schema[chart.y]
    number = as_written(to_axis_value(named(chart.y), dtype), dtype).cast(Float64)
    axes = Axes(frame, number.median())
    x = axes.categories("x", chart.x, _MAX_BOXES, chart.order, chart.top) if chart.x else None
    axes.placeable(chart.y)
    rows, value = axes.rows.select(x=as_text(named(chart.x)) if x else lit(None, String), value=number), col("value")
    quartiles = rows.group_by("x").agg(
        lower=value.quantile(0.25, "linear"), median=value.median(), upper=value.quantile(0.75, "linear")
    )
    placed = rows.join(computed(quartiles), "x", nulls_equal=True)
    reach = (col("upper") - col("lower")) * 1.5
    is_within = value.is_between(col("lower") - reach, col("upper") + reach)
    within, quartile_names = value.filter(is_within), ("lower", "median", "upper")
    summaries = placed.group_by("x", *quartile_names).agg(
        count=len_(), least=value.min(), low=within.min(), high=within.max(), most=value.max()
    )
    texts = (as_text(col(name)) for name in ("least", "low", *quartile_names, "high", "most"))
    boxes = {row[0]: BoxMark(*row) for row in summaries.select("x", "count", *texts).rows()}

    outliers = computed(placed.filter(~is_within).select("x", "value", distance=(value - col("median")).abs()).unique())
    farthest = outliers.sort("distance", "x", "value", descending=True).head(_MAX_OUTLIERS)
    for label, text in farthest.sort("value").select("x", as_text(value)).rows():
        boxes[label].outliers.append(text)
    if (count := outliers.height) > _MAX_OUTLIERS:
        axes.notes.append(f"The {_MAX_OUTLIERS:,} farthest of {count:,} outlying values have a dot.")
    return Drawing(
        chart.kind,
        f"Spread of {chart.y}" + (f" by {chart.x}" if x else ""),
        Axis(chart.y, str(Float64)),
        x,
        boxes=[boxes[label] for label in (x.values if x else [None]) if label in boxes],
        notes=axes.notes,
    )
