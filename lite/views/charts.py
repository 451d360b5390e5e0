"""A chart's marks, aggregated over all the rows."""

from collections.abc import Callable
from typing import Annotated, Literal

from msgspec import Struct

from lite.api.expr import Expr
from lite.api.frame import LazyFrame
from lite.api.functions import len_, lit, named, when
from lite.api.steps import WORKING
from lite.dtypes import DataType, String, is_numeric
from lite.errors import SchemaError, missing_column
from lite.formats.options import Options
from lite.notices import counted
from lite.settings import setting
from lite.views.bins import bins_of, has_scale, is_moment, on_scale
from lite.views.grid import kept
from lite.views.texts import as_text

_MOST_BARS, _MOST_COLORS, _MOST_POINTS = 40, 10, 5_000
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
    "n_unique": "Count distinct",
}


class Chart(Options, kw_only=True):
    kind: Annotated[Literal[tuple(_KINDS)], setting("Chart", labels=_KINDS)] = "bar"  # type: ignore[valid-type]
    x: Annotated[str, setting("Across", editor="column", placeholder="Automatic")] = ""
    y: Annotated[
        str, setting("Up", editor="column", placeholder="Automatic", when={"kind": ["scatter", "heat_map"]})
    ] = ""
    function: Annotated[
        Literal[tuple(_FUNCTIONS)],  # type: ignore[valid-type]
        setting("Show", labels=_FUNCTIONS, when={"kind": ["bar", "line", "area", "heat_map"]}),
    ] = "len"
    value: Annotated[
        str,
        setting(
            "Of",
            editor="column",
            placeholder="Automatic",
            when={"kind": ["bar", "line", "area", "heat_map"], "function": [*_FUNCTIONS][1:]},
        ),
    ] = ""
    color: Annotated[
        str, setting("Colour by", editor="column", placeholder="Nothing", when={"kind": [*_KINDS][:-1]})
    ] = ""
    title: Annotated[str, setting("Title", placeholder="Title (optional)")] = ""
    pinned: Annotated[bool, setting("Pin to the dashboard")] = False


class Axis(Struct):
    label: str
    kind: Literal["category", "number", "time"]


class Mark(Struct):
    """Each part is exact text. An end is there if the axis is cut into bins."""

    x: str | None
    x_end: str | None
    y: str | None
    y_end: str | None
    color: str | None
    value: str | None


class Drawing(Struct):
    kind: str
    title: str
    x: Axis
    y: Axis | None
    color: str
    value: str
    marks: list[Mark]
    notes: list[str]


class _Drawer:
    """Works on `rows`, to which it adds a column for each part of a mark."""

    def __init__(self, frame: LazyFrame, chart: Chart) -> None:
        self._chart, self._schema = chart, frame.schema
        self._rows = kept(frame)
        self._parts: dict[str, Expr] = {}
        self._notes: list[str] = []

    def _first(self, test: Callable[[DataType], bool], but: str = "") -> str:
        """Until the user chooses, a column that suits."""
        fitting = [name for name, dtype in self._schema.items() if test(dtype) and name != but]
        return next(iter(fitting or self._schema))

    def _dtype(self, name: str) -> DataType:
        if name not in self._schema:
            raise missing_column(name, self._schema)
        return self._schema[name]

    def _distinct(self, value: Expr) -> int:
        return int(self._rows.select(value.n_unique()).item())

    def _category(self, part: str, name: str, most: int) -> Axis:
        """The rarer values are drawn together, so that every row still counts."""
        value, text = named(name), as_text(named(name)).fill_null("null")
        self._parts[part] = value
        if (count := self._distinct(value)) > most:
            common = self._rows.group_by(text.alias("text")).len().top_k(most - 1, by="len").to_series().to_list()
            self._parts[part] = when(text.is_in(common)).then(text).otherwise(lit(f"{count - len(common):,} others"))
            self._notes.append(f'The {most - 1} commonest values of "{name}" are shown, and the rest together.')
        return Axis(name, "category")

    def _scale(self, part: str, name: str, bins: int | None) -> Axis:
        dtype = self._dtype(name)
        if not has_scale(dtype):
            raise SchemaError(f'This chart needs numbers or dates, but "{name}" is {dtype}.')
        self._parts[part] = value = on_scale(named(name), dtype)
        if absent := self._rows.filter(value.is_null()).height:
            self._rows = self._rows.filter(value.is_not_null())
            self._notes.append(f'{counted(absent, "row")} cannot be placed, for want of a value of "{name}".')
        if bins:
            self._parts[part], self._parts[f"{part}_end"], width = bins_of(self._rows, value, dtype, bins)
            self._notes += [f'"{name}" is cut into steps of {width}.'] * (self._chart.kind != "histogram")
        return Axis(name, "time" if is_moment(dtype) else "number")

    def _axis(self, part: str, name: str, most: int, as_scale: bool) -> Axis:
        is_scale, is_many = has_scale(self._dtype(name)), self._distinct(named(name)) > most
        if is_scale and (as_scale or is_many):
            return self._scale(part, name, min(most, 200) if is_many else None)
        return self._category(part, name, min(most, _MOST_BARS))

    def _axes(self) -> tuple[Axis, Axis | None]:
        chart = self._chart
        if chart.kind == "histogram":
            return self._scale("x", chart.x or self._first(has_scale), 40), None
        if chart.kind == "scatter":
            x, bins = chart.x or self._first(is_numeric), 70 if self._rows.height > _MOST_POINTS else None
            return self._scale("x", x, bins), self._scale("y", chart.y or self._first(is_numeric, x), bins)
        if chart.kind in ("line", "area"):
            return self._axis("x", chart.x or self._first(is_moment), _MOST_POINTS // 5, as_scale=True), None
        x = chart.x or self._first(lambda dtype: dtype == String)
        across = self._axis("x", x, _MOST_BARS, as_scale=False)
        if chart.kind == "bar":
            return across, None
        return across, self._axis(
            "y", chart.y or self._first(lambda dtype: dtype == String, x), _MOST_BARS, as_scale=False
        )

    def _measure(self) -> tuple[str, Expr]:
        chart = self._chart
        if chart.function == "len" or chart.kind in ("scatter", "histogram"):
            return "Rows", len_()
        name = chart.value or self._first(is_numeric)
        if chart.function != "n_unique" and not is_numeric(self._dtype(name)):
            raise SchemaError(
                f'A {_FUNCTIONS[chart.function].lower()} needs numbers, but "{name}" is {self._dtype(name)}.'
            )
        value = named(name)
        label = f"{_FUNCTIONS[chart.function]} of {name}".replace("distinct of", "of distinct")
        return label, value.sum(wide=True) if chart.function == "sum" else getattr(value, chart.function)()

    def drawing(self) -> Drawing:
        chart = self._chart
        x, y = self._axes()
        color = chart.color if chart.kind != "heat_map" else ""
        if color:
            self._dtype(color)
            self._category("color", color, _MOST_COLORS)
        label, measure = self._measure()
        groups = self._rows.group_by(value.alias(WORKING + part) for part, value in self._parts.items())
        totals = groups.agg(measure.alias(WORKING + "value"))
        if chart.kind == "bar" and x.kind == "category" and not has_scale(self._schema[x.label]):
            totals = totals.sort(named(WORKING + "value").sum().over(WORKING + "x"), descending=True)
        parts = (
            (as_text(named(WORKING + part)) if part in (*self._parts, "value") else lit(None, String)).alias(part)
            for part in Mark.__struct_fields__
        )
        marks = [Mark(*row) for row in totals.select(parts).rows()]
        by = " and ".join(axis.label for axis in (x, y) if axis)
        title = chart.title or (f"{y.label} against {x.label}" if y and chart.kind == "scatter" else f"{label} by {by}")
        return Drawing(chart.kind, title, x, y, color, label, marks, self._notes)


def draw(frame: LazyFrame, chart: Chart) -> Drawing:
    return _Drawer(frame, chart).drawing()
