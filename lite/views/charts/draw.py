"""Draws a chart of any kind, and gives it its titles and formats."""

from msgspec import json
from msgspec.structs import replace

from lite.api.expressions.functions import named
from lite.api.frames.lazyframe import LazyFrame
from lite.views import grid
from lite.views.charts.boxes import draw_boxes
from lite.views.charts.drawing import Axis, Drawing
from lite.views.charts.marks import draw_marks
from lite.views.charts.settings import COUNTS, Chart, with_default_columns
from lite.views.display_format import DisplayFormat, Formats

_TABLE_ROWS, _MAX_TABLE_COLUMNS = 100, 40


def _draw_table(frame: LazyFrame, chart: Chart) -> Drawing:
    names, notes = chart.columns or frame.columns, []
    if len(names) > _MAX_TABLE_COLUMNS:
        notes.append(f"The first {_MAX_TABLE_COLUMNS} of {len(names):,} columns.")
    shown = frame.select(map(named, names[:_MAX_TABLE_COLUMNS]))
    rows = grid.window(shown, grid.Area(0, chart.top or _TABLE_ROWS))
    if (height := frame.height) > len(rows):
        notes.append(f"The first {len(rows):,} of {height:,} rows.")
    columns = [Axis(name, str(dtype)) for name, dtype in shown.schema.items()]
    return Drawing(chart.kind, "Table", Axis("Rows", "Int64"), columns=columns, rows=rows, notes=notes)


def _styled(drawing: Drawing, chart: Chart, formats: Formats) -> Drawing:
    """What the chart does not format itself is shown as in the grid."""

    def styled(axis: Axis, format: DisplayFormat | None = None, title: str = "") -> Axis:
        return replace(axis, format=format or formats.get(axis.label) or axis.format, title=title)

    is_scatter = chart.kind == "scatter"
    measured = chart.y if chart.kind == "box" else None if chart.function in COUNTS else chart.value
    value_format = None if is_scatter else chart.format or formats.get(measured or "")
    return replace(
        drawing,
        title=chart.title or drawing.title,
        value=replace(drawing.value, format=value_format, title="" if drawing.y else chart.y_title),
        x=drawing.x and styled(drawing.x, chart.x_format, chart.x_title),
        y=drawing.y and styled(drawing.y, chart.format if is_scatter else None, chart.y_title),
        color=drawing.color and styled(drawing.color),
        columns=list(map(styled, drawing.columns)),
        notes=list(drawing.notes),
    )


def draw(frame: LazyFrame, chart: Chart, formats: Formats | None = None) -> Drawing:
    """`formats` are the display formats of the frame's columns."""
    chart = with_default_columns(chart, frame.schema)
    draw_kind = {"box": draw_boxes, "table": _draw_table}.get(chart.kind, draw_marks)
    # The page asks for every chart again when one is edited or pinned, so the numbers of each are worked out once.
    plain = replace(chart, pinned=False, title="", x_title="", y_title="", format=None, x_format=None)
    key = (frame.plan, str(frame.schema), json.encode(plain))
    return _styled(frame.engine.remember(key, lambda: draw_kind(frame, plain)), chart, formats or {})
