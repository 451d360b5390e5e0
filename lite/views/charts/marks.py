"""The charts that group the rows, and draw a mark for each group."""

import math

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import len_, lit, named, when
from lite.api.frames.base import TEMP_PREFIX
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import INTEGERS, DataType, Decimal, String, is_date_or_datetime
from lite.notices import format_count
from lite.views.bins import has_scale
from lite.views.charts.axes import Axes
from lite.views.charts.drawing import Axis, Drawing, Mark
from lite.views.charts.settings import COUNTS, FUNCTIONS, Chart
from lite.views.texts import as_text

_MAX_LABELS = {"bar": 400, "histogram": 400, "heat_map": 120, "line": 2_000, "area": 2_000}
_BINS, _TIME_BINS, _LINE_BINS, _SCATTER_BINS, _MAX_SCATTER_POINTS = 40, 120, 200, 70, 5_000
_VALUE = TEMP_PREFIX + "value"


def _measure(chart: Chart, dtype: DataType | None) -> tuple[str, Expr]:
    """What the chart shows of each group, in words and as an expression."""
    if chart.function == "len":
        return "Rows", len_()
    value = named(chart.value)
    if chart.function in COUNTS:
        counted = value if chart.function == "n_unique" else value.drop_nulls()
        return f"Count of distinct {chart.value}", counted.n_unique()
    label = f"{FUNCTIONS[chart.function]} of {chart.value}"
    if chart.function != "sum":
        return label, getattr(value, chart.function)()
    # No total of whole numbers is too large for a decimal. A sum of nothing but nulls is missing, not 0.
    return label, when(value.count() > 0).then((value.cast(Decimal(scale=0)) if dtype in INTEGERS else value).sum())


def _grouping_axis(axes: Axes, chart: Chart, part: str, name: str) -> Axis:
    """Gives each value its own place while they fit. Then numbers and dates are cut into bins."""
    dtype, limit, is_line = axes.rows.schema[name], _MAX_LABELS[chart.kind], chart.kind in ("line", "area")
    order, top = (chart.order, chart.top) if part == "x" else (None, None)
    if not has_scale(dtype) or top or order in ("table", "largest", "smallest"):
        return axes.categories(part, name, limit, order, top, is_line)
    count, is_time = axes.distinct(name), is_date_or_datetime(dtype)
    if is_line and count > limit:
        return axes.scale(part, name, _LINE_BINS, limit)
    if is_line:
        axes.placeable(name)
        if order != "descending" and not axes.periods(name, limit):
            return axes.scale(part, name)
    elif count > limit or (count > _BINS and not (dtype in INTEGERS or axes.periods(name, limit))):
        return axes.scale(part, name, _TIME_BINS if is_time else _BINS, limit)
    return axes.categories(part, name, limit, order, None, is_line)


def _histogram_axis(axes: Axes, name: str) -> Axis:
    """A few whole numbers in a row, such as years, are bins already. So are dates that stand for months."""
    axes.placeable(name)
    is_time = is_date_or_datetime(axes.rows.schema[name])
    limit = _MAX_LABELS["histogram"] if is_time else _BINS
    if (periods := axes.periods(name, limit)) and (periods.date_format or not is_time):
        return axes.categories("x", name, limit)
    return axes.scale("x", name, _BINS, limit)


def _axes_of(axes: Axes, chart: Chart) -> tuple[Axis | None, Axis | None]:
    if chart.kind == "figure":
        return None, None
    if chart.kind == "histogram":
        return _histogram_axis(axes, chart.x), None
    if chart.kind == "scatter":
        bins = _SCATTER_BINS if axes.rows.height > _MAX_SCATTER_POINTS else None
        return axes.scale("x", chart.x, bins), axes.scale("y", chart.y, bins)
    return _grouping_axis(axes, chart, "x", chart.x), _grouping_axis(axes, chart, "y", chart.y) if chart.y else None


def _marks(groups: LazyFrame, x: Axis | None) -> list[Mark]:
    texts = (
        (as_text(named(TEMP_PREFIX + part)) if TEMP_PREFIX + part in groups.columns else lit(None, String)).alias(part)
        for part in Mark.__struct_fields__
    )
    places = {value: place for place, value in enumerate(x.values if x else ())}
    return sorted((Mark(*row) for row in groups.select(texts).rows()), key=lambda mark: places.get(mark.x, 0))


def draw_marks(frame: LazyFrame, chart: Chart) -> Drawing:
    label, measure = _measure(chart, frame.schema.get(chart.value))
    axes = Axes(frame, measure)
    # Before an axis leaves rows out, so that a value has the same colour in each chart of a table.
    color = axes.colors(chart.color) if chart.color else None
    x, y = _axes_of(axes, chart)
    keys = [value.alias(TEMP_PREFIX + part) for part, value in axes.parts.items()]
    groups = axes.rows.group_by(keys).agg(measure.alias(_VALUE)) if keys else axes.rows.select(measure.alias(_VALUE))
    marks = _marks(groups, x)
    if x and (undrawn := sum(mark.value is None or not math.isfinite(float(mark.value)) for mark in marks)):
        axes.notes.append(f"Not drawn: {format_count(undrawn, 'group')} whose result is null, NaN or infinite.")
    by = " and ".join(filter(None, (chart.x, chart.y)))
    return Drawing(
        chart.kind,
        f"{chart.y} against {chart.x}" if chart.kind == "scatter" else f"{label} by {by}" if by else label,
        Axis(label, str(groups.schema[_VALUE])),
        x,
        y,
        color,
        adds_up=chart.function in ("len", "sum"),
        is_count=chart.function in COUNTS,
        marks=marks,
        notes=axes.notes,
    )
