"""A chart's marks, aggregated over all the rows."""

import math
from collections.abc import Callable, Mapping
from typing import Annotated, Literal

from msgspec import Struct, json, structs

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import col, len_, lit, named, when
from lite.api.frames.base import TEMP_PREFIX
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import FLOATS, INTEGERS, DataType, Decimal, Float64, String, is_date_or_datetime, is_numeric
from lite.errors import SchemaError, missing_column
from lite.notices import format_count
from lite.settings import ColumnName, Options, setting
from lite.views.bins import bins_of, has_scale, to_axis_value
from lite.views.grid import cache_if_reordered
from lite.views.texts import as_text

_MAX_BINS, _MAX_CATEGORIES, _MAX_COLORS, _MAX_LINE_POINTS, _MAX_SCATTER_POINTS = 40, 20, 10, 1_000, 5_000
_KEY, _SIZE = TEMP_PREFIX + "key", TEMP_PREFIX + "value"
_KINDS = {
    "bar": "Bar",
    "line": "Line",
    "area": "Area",
    "scatter": "Scatter",
    "histogram": "Histogram",
    "heat_map": "Heat map",
}
_FUNCTIONS = {
    "len": "Count rows",
    "sum": "Sum",
    "mean": "Mean",
    "median": "Median",
    "min": "Minimum",
    "max": "Maximum",
    "count_distinct": "Count distinct",
    "n_unique": "Count distinct, with null",
}
_PREFERRED_TYPES: dict[str, Callable[[DataType], bool]] = {
    "histogram": has_scale,
    "scatter": is_numeric,
    "line": is_date_or_datetime,
    "area": is_date_or_datetime,
}
_COUNTS_DISTINCT = ("count_distinct", "n_unique")
_ADVICE = "Choose another column, or change its type."


class Chart(Options, kw_only=True):
    kind: Annotated[Literal[tuple(_KINDS)], setting("Chart", labels=_KINDS)] = "bar"  # type: ignore[valid-type]
    x: Annotated[ColumnName, setting("X axis", placeholder="Automatic")] = ""
    y: Annotated[ColumnName, setting("Y axis", placeholder="Automatic", when={"kind": ["scatter", "heat_map"]})] = ""
    function: Annotated[
        Literal[tuple(_FUNCTIONS)],  # type: ignore[valid-type]
        setting("Show", labels=_FUNCTIONS, when={"kind": ["bar", "line", "area", "heat_map"]}),
    ] = "len"
    value: Annotated[
        ColumnName,
        setting(
            "Of",
            placeholder="Automatic",
            when={"kind": ["bar", "line", "area", "heat_map"], "function": [*_FUNCTIONS][1:]},
        ),
    ] = ""
    color: Annotated[ColumnName, setting("Colour by", placeholder="Nothing", when={"kind": [*_KINDS][:-1]})] = ""
    title: Annotated[str, setting("Title", placeholder="Title (optional)")] = ""
    pinned: Annotated[bool, setting("Pin to the dashboard")] = False


class Axis(Struct):
    """Categories have their `values`, in order."""

    label: str
    kind: Literal["category", "number", "time"]
    values: list[str | None] = []


class Mark(Struct):
    """Each part is exact text. An end is there if the axis is cut into bins."""

    x: str | None
    x_end: str | None
    y: str | None
    y_end: str | None
    color: str | None
    value: str | None


class Drawing(Struct):
    """Colours may be stacked only if the value `adds_up`: stacked means would be misleading."""

    kind: str
    title: str
    x: Axis
    y: Axis | None
    color: Axis | None
    value: str
    adds_up: bool
    marks: list[Mark]
    notes: list[str]


def with_default_columns(chart: Chart, schema: Mapping[str, DataType]) -> Chart:
    """Picks a suitable column wherever the user chose none. Raises if it cannot be drawn from these columns."""
    if not schema:
        raise SchemaError("There are no columns to draw.")

    def column(chosen: str, is_preferred: Callable[[DataType], bool], excluding: str = "") -> str:
        if chosen and chosen not in schema:
            raise missing_column(chosen, schema)
        candidates = [name for name, dtype in schema.items() if is_preferred(dtype) and name != excluding]
        return chosen or next(iter(candidates or schema))

    value, needs_scales = "", chart.kind in ("scatter", "histogram")
    if chart.function != "len" and not needs_scales:
        value = column(chart.value, is_numeric)
        if not is_numeric(schema[value]) and chart.function not in _COUNTS_DISTINCT:
            what = _FUNCTIONS[chart.function].lower()
            raise SchemaError(f'A {what} needs numbers, but "{value}" is {schema[value]}. {_ADVICE}')
    is_preferred = _PREFERRED_TYPES.get(chart.kind, lambda dtype: dtype == String)
    x = column(chart.x, is_preferred)
    y = column(chart.y, is_preferred, excluding=x) if chart.kind in ("scatter", "heat_map") else ""
    for name in (x, y):
        if name and needs_scales and not has_scale(schema[name]):
            raise SchemaError(f'This chart needs numbers or dates, but "{name}" is {schema[name]}. {_ADVICE}')
    color = column(chart.color, is_preferred) if chart.color and chart.kind != "heat_map" else ""
    return structs.replace(chart, x=x, y=y, value=value, color=color)


class _ChartBuilder:
    """Works on `rows`, to which it adds a column for each part of a mark."""

    def __init__(self, frame: LazyFrame, chart: Chart) -> None:
        self._chart, self._schema = with_default_columns(chart, frame.schema), frame.schema
        self._rows = cache_if_reordered(frame)
        self._parts: dict[str, Expr] = {}
        self._notes: list[str] = []
        self._label, self._measure = self._aggregation()

    def _distinct(self, value: Expr) -> int:
        return int(self._rows.select(value.n_unique()).item())

    def _category(self, part: str, name: str, limit: int, largest_first: bool = False) -> Axis:
        """Keeps the `limit` largest values. The rest share one colour, but get no bar, which would dwarf the others."""
        value, count = named(name), self._distinct(named(name))
        sizes = self._rows.group_by(value.alias(_KEY)).agg(self._measure.alias(_SIZE))
        size = col(_SIZE).cast(Float64).fill_nan(None)
        if count > limit:
            sizes = sizes.sort(size.abs(), _KEY, descending=[True, False], nulls_last=True).head(
                limit - (part == "color")
            )
        order = [-size, col(_KEY)] if largest_first else [col(_KEY)]
        values = sizes.sort(order, nulls_last=True).select(as_text(col(_KEY))).to_series().to_list()
        if count <= limit:
            self._parts[part] = value
            return Axis(name, "category", values)
        text, rest = as_text(value), count - len(values)
        is_shown = text.is_in([each for each in values if each is not None]).fill_null(None in values)
        if part == "color":
            self._parts[part] = when(is_shown).then(text).otherwise(lit(f"{rest:,} others"))
            return Axis(name, "category", [*values, f"{rest:,} others"])
        remaining_rows = format_count(self._rows.filter(~is_shown).height, "row")
        self._notes.append(f'The {limit:,} largest of {count:,} values of "{name}". The rest have {remaining_rows}.')
        self._parts[part], self._rows = value, self._rows.filter(is_shown)
        return Axis(name, "category", values)

    def _scale(self, part: str, name: str, bins: int | None) -> Axis:
        dtype = self._schema[name]
        self._parts[part] = value = to_axis_value(named(name), dtype)
        if unplaced := self._rows.filter(value.is_null()).height:
            self._rows = self._rows.filter(value.is_not_null())
            reason = "null, NaN or infinite" if dtype in FLOATS else "null"
            self._notes.append(f'Left out: {format_count(unplaced, "row")} where "{name}" is {reason}.')
        if bins:
            self._parts[part], self._parts[f"{part}_end"], width = bins_of(self._rows, value, dtype, bins)
            self._notes += [f'"{name}" is grouped in steps of {width}.']
        return Axis(name, "time" if is_date_or_datetime(dtype) else "number")

    def _axis(self, part: str, name: str, limit: int, as_scale: bool) -> Axis:
        is_scale, is_many = has_scale(self._schema[name]), self._distinct(named(name)) > limit
        if is_scale and (as_scale or is_many):
            return self._scale(part, name, min(limit, 200) if is_many else None)
        limit = limit if is_scale or as_scale else _MAX_CATEGORIES
        return self._category(part, name, limit, largest_first=self._chart.kind == "bar" and not is_scale)

    def _axes(self) -> tuple[Axis, Axis | None]:
        chart = self._chart
        if chart.kind == "histogram":
            return self._scale("x", chart.x, _MAX_BINS), None
        if chart.kind == "scatter":
            bins = 70 if self._rows.height > _MAX_SCATTER_POINTS else None
            return self._scale("x", chart.x, bins), self._scale("y", chart.y, bins)
        if chart.kind in ("line", "area"):
            return self._axis("x", chart.x, _MAX_LINE_POINTS, as_scale=True), None
        x_axis = self._axis("x", chart.x, _MAX_BINS, as_scale=False)
        if chart.kind == "bar":
            return x_axis, None
        return x_axis, self._axis("y", chart.y, _MAX_BINS, as_scale=False)

    def _aggregation(self) -> tuple[str, Expr]:
        chart = self._chart
        if chart.function == "len" or chart.kind in ("scatter", "histogram"):
            return "Rows", len_()
        name, dtype = chart.value, self._schema[chart.value]
        if chart.function in _COUNTS_DISTINCT:
            values = named(name) if chart.function == "n_unique" else named(name).drop_nulls()
            return f"Count of distinct {name}", values.n_unique()
        # No total of whole numbers is too large for a decimal.
        value = named(name).cast(Decimal(scale=0)) if chart.function == "sum" and dtype in INTEGERS else named(name)
        return f"{_FUNCTIONS[chart.function]} of {name}", getattr(value, chart.function)()

    def _marks(self) -> list[Mark]:
        groups = self._rows.group_by(value.alias(TEMP_PREFIX + part) for part, value in self._parts.items())
        parts = (
            (as_text(named(TEMP_PREFIX + part)) if part in (*self._parts, "value") else lit(None, String)).alias(part)
            for part in Mark.__struct_fields__
        )
        marks = [Mark(*row) for row in groups.agg(self._measure.alias(_SIZE)).select(parts).rows()]
        if undrawn := sum(mark.value is None or not math.isfinite(float(mark.value)) for mark in marks):
            self._notes.append(f"Not drawn: {format_count(undrawn, 'group')} whose result is null, NaN or infinite.")
        return marks

    def drawing(self) -> Drawing:
        chart, label = self._chart, self._label
        x, y = self._axes()
        color = self._category("color", chart.color, _MAX_COLORS) if chart.color else None
        marks, adds_up = self._marks(), chart.function in ("len", "sum") or chart.kind == "histogram"
        if x.values:
            places = {value: index for index, value in enumerate(x.values)}
            marks.sort(key=lambda mark: places.get(mark.x, 0))
        if chart.kind == "area" and color and adds_up:
            marks = _with_zeros(marks, color.values)
        by = " and ".join(axis.label for axis in (x, y) if axis)
        title = chart.title or (f"{y.label} against {x.label}" if y and chart.kind == "scatter" else f"{label} by {by}")
        return Drawing(chart.kind, title, x, y, color, label, adds_up, marks, self._notes)


def _with_zeros(marks: list[Mark], colors: list[str | None]) -> list[Mark]:
    """A layer without a value at some x would be drawn straight across it, over the layers above."""
    known = {(mark.x, mark.color): mark for mark in marks}
    places = dict.fromkeys((mark.x, mark.x_end) for mark in marks)
    return [known.get((x, color)) or Mark(x, end, None, None, color, "0") for x, end in places for color in colors]


def draw(frame: LazyFrame, chart: Chart) -> Drawing:
    """The page asks for every chart again when one is edited or pinned, so each is worked out once."""
    key = (frame.plan, str(frame.schema), json.encode(structs.replace(chart, pinned=False)))
    return frame.engine.remember(key, lambda: _ChartBuilder(frame, chart).drawing())
