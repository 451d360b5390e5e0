"""A chart's marks, aggregated over all the rows."""

from typing import Annotated, Literal

from lite.formats.options import Options
from lite.settings import setting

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
    x: Annotated[str, setting("Across", editor="column")] = ""
    y: Annotated[str, setting("Up", editor="column", when={"kind": ["scatter", "heat_map"]})] = ""
    function: Annotated[
        Literal[tuple(_FUNCTIONS)],  # type: ignore[valid-type]
        setting("Show", labels=_FUNCTIONS, when={"kind": ["bar", "line", "area", "heat_map"]}),
    ] = "len"
    value: Annotated[
        str,
        setting(
            "Of", editor="column", when={"kind": ["bar", "line", "area", "heat_map"], "function": [*_FUNCTIONS][1:]}
        ),
    ] = ""
    color: Annotated[str, setting("Colour by", editor="column", when={"kind": [*_KINDS][:-1]})] = ""
    title: Annotated[str, setting("Title", placeholder="Title (optional)")] = ""
    pinned: Annotated[bool, setting("Pin to the dashboard")] = False
