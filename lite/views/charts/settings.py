"""The settings of a chart, and the columns that it takes where the user has chosen none."""

from collections.abc import Callable, Mapping
from typing import Annotated, Literal

from msgspec import Meta, structs

from lite.dtypes import DataType, String, is_date_or_datetime, is_numeric
from lite.errors import SchemaError, missing_column
from lite.settings import ColumnName, Options, setting
from lite.views.bins import has_scale
from lite.views.display_format import DisplayFormat

_KINDS = {
    "bar": "Bar",
    "line": "Line",
    "area": "Area",
    "scatter": "Scatter",
    "histogram": "Histogram",
    "box": "Box plot",
    "heat_map": "Heat map",
    "figure": "Single figure",
    "table": "Table",
}
FUNCTIONS = {
    "len": "Count rows",
    "sum": "Sum",
    "mean": "Mean",
    "median": "Median",
    "min": "Minimum",
    "max": "Maximum",
    "count_distinct": "Count distinct",
    "n_unique": "Count distinct, with null",
}
COUNTS = ("len", "count_distinct", "n_unique")
_ORDERS = {
    "table": "As in the table",
    "largest": "Largest first",
    "smallest": "Smallest first",
    "ascending": "By label, ascending",
    "descending": "By label, descending",
}
_WITH_AXES = ["bar", "line", "area", "scatter", "histogram", "box", "heat_map"]
_WITH_Y = ["scatter", "box", "heat_map"]
_WITH_FUNCTION = ["bar", "line", "area", "heat_map", "figure"]
_WITH_COLOR = ["bar", "line", "area", "scatter", "histogram"]
_WITH_ORDER = ["bar", "line", "area", "box", "heat_map"]
_WITH_TOP = ["bar", "box", "heat_map", "table"]
_PREFERRED_TYPES: dict[str, Callable[[DataType], bool]] = {
    "histogram": has_scale,
    "scatter": is_numeric,
    "box": is_numeric,
    "line": is_date_or_datetime,
    "area": is_date_or_datetime,
}
_ADVICE = "Choose another column, or change its type."


class Chart(Options, kw_only=True):
    kind: Annotated[Literal[tuple(_KINDS)], setting("Chart", labels=_KINDS)] = "bar"  # type: ignore[valid-type]
    x: Annotated[ColumnName, setting("X axis", placeholder="Automatic", when={"kind": _WITH_AXES})] = ""
    y: Annotated[ColumnName, setting("Y axis", placeholder="Automatic", when={"kind": _WITH_Y})] = ""
    function: Annotated[
        Literal[tuple(FUNCTIONS)],  # type: ignore[valid-type]
        setting("Show", labels=FUNCTIONS, when={"kind": _WITH_FUNCTION}),
    ] = "len"
    value: Annotated[
        ColumnName,
        setting("Of", placeholder="Automatic", when={"kind": _WITH_FUNCTION, "function": [*FUNCTIONS][1:]}),
    ] = ""
    color: Annotated[ColumnName, setting("Colour by", placeholder="Nothing", when={"kind": _WITH_COLOR})] = ""
    columns: Annotated[
        list[ColumnName], setting("Columns", "With none chosen, it shows all.", item="column", when={"kind": ["table"]})
    ] = []
    order: Annotated[
        Literal[tuple(_ORDERS)] | None,  # type: ignore[valid-type]
        setting("Order", labels=_ORDERS, when={"kind": _WITH_ORDER}),
    ] = None
    top: Annotated[
        Annotated[int, Meta(ge=1, le=1000)] | None,
        setting("Top N", placeholder="All that fit", when={"kind": _WITH_TOP}),
    ] = None
    title: Annotated[str, setting("Title", placeholder="Title (optional)")] = ""
    pinned: Annotated[bool, setting("Pin to the dashboard")] = False
    format: Annotated[
        DisplayFormat | None,
        setting("Format of the values", editor="display_format", when={"kind": [*_WITH_AXES, "figure"]}, advanced=True),
    ] = None
    x_format: Annotated[
        DisplayFormat | None,
        setting("Format of the X axis", editor="display_format", when={"kind": _WITH_AXES}, advanced=True),
    ] = None
    x_title: Annotated[str, setting("Title of the X axis", when={"kind": _WITH_AXES}, advanced=True)] = ""
    y_title: Annotated[str, setting("Title of the Y axis", when={"kind": _WITH_AXES}, advanced=True)] = ""


def with_default_columns(chart: Chart, schema: Mapping[str, DataType]) -> Chart:
    """Picks a suitable column wherever the user chose none, and clears the settings that its kind does not use.

    Raises if it cannot be drawn from these columns.
    """
    if not schema:
        raise SchemaError("There are no columns to draw.")

    def column(chosen: str, is_preferred: Callable[[DataType], bool] = bool, excluding: str = "") -> str:
        if chosen and chosen not in schema:
            raise missing_column(chosen, schema)
        candidates = [name for name, dtype in schema.items() if is_preferred(dtype) and name != excluding]
        return chosen or next(iter(candidates or schema))

    def require(name: str, fits: Callable[[DataType], bool], need: str) -> None:
        if name and not fits(schema[name]):
            raise SchemaError(f'{need}, but "{name}" is {schema[name]}. {_ADVICE}')

    kind = chart.kind
    function = chart.function if kind in _WITH_FUNCTION else "len"
    value = column(chart.value, is_numeric) if function != "len" else ""
    if function not in COUNTS:
        may_be_date = kind == "figure" and function in ("min", "max")
        require(value, has_scale if may_be_date else is_numeric, f"A {FUNCTIONS[function].lower()} needs numbers")
    is_preferred = _PREFERRED_TYPES.get(kind, lambda dtype: dtype == String)
    # A box plot without groups is one box.
    x = column(chart.x, is_preferred) if kind in _WITH_AXES and (chart.x or kind != "box") else ""
    y = column(chart.y, is_preferred, excluding=x) if kind in _WITH_Y else ""
    if kind in ("scatter", "histogram"):
        for name in (x, y):
            require(name, has_scale, "This chart needs numbers or dates")
    elif kind == "box":
        require(y, is_numeric, "A box plot needs numbers")
    return structs.replace(
        chart,
        x=x,
        y=y,
        function=function,
        value=value,
        color=column(chart.color) if chart.color and kind in _WITH_COLOR else "",
        columns=[column(name) for name in dict.fromkeys(chart.columns) if name and kind == "table"],
        order=chart.order if kind in _WITH_ORDER else None,
        top=chart.top if kind in _WITH_TOP else None,
    )
