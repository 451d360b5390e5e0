from decimal import Decimal, InvalidOperation
from itertools import pairwise
from typing import Annotated, Literal

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import lit, typed, when
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import DataType
from lite.errors import LimitError, SchemaError, SettingsError
from lite.nodes.base import Declaration, Node, chosen_column, required
from lite.nodes.new_columns import with_new_columns
from lite.notices import excerpt, format_count
from lite.settings import ColumnName, setting
from lite.views.bins import number_bins, to_axis_value

_MAX_EDGES = 200
_BY_EDGES = {"by": ["edges"]}


def _number(text: str) -> Decimal:
    try:
        if (number := Decimal(text)).is_finite() and abs(number.adjusted()) < dtypes.MAX_PRECISION:
            return number
    except InvalidOperation:
        pass
    raise SettingsError(f"{excerpt(text)} is not a number that bins can use. Write it like 1250.5.")


class Bins(Node, kw_only=True):
    """Adds a column that says which range each number is in. Null and NaN are in no range, and give null."""

    declared = Declaration(
        "bins", "Bins", "Transform", "chart-no-axes-column", search_terms="bucket band range bracket cut tile"
    )

    column: Annotated[ColumnName, setting("Column")] = ""
    by: Annotated[
        Literal["edges", "width"],
        setting("Cut", labels={"edges": "At edges, into named ranges", "width": "Into ranges of one width"}),
    ] = "edges"
    edges: Annotated[str, setting("Edges", "Rising, with commas between.", placeholder="18, 65", when=_BY_EDGES)] = ""
    closed: Annotated[
        Literal["left", "right"],
        setting(
            "A number on an edge", labels={"left": "Starts the next range", "right": "Ends its range"}, when=_BY_EDGES
        ),
    ] = "left"
    labels: Annotated[
        list[str], setting("Names of the ranges", "Optional. One more than the edges.", item="name", when=_BY_EDGES)
    ] = []
    width: Annotated[str, setting("Width", "Each row gets the start of its range.", when={"by": ["width"]})] = "10"
    name: Annotated[str, setting("New column", placeholder="The column's name and _bin")] = ""

    def _edges(self) -> list[str]:
        edges = required([each.strip() for each in self.edges.split(",") if each.strip()], "Give at least one edge.")
        if len(edges) > _MAX_EDGES:
            raise LimitError(f"There are {len(edges):,} edges. The limit is {_MAX_EDGES}. Use ranges of one width.")
        for low, high in pairwise(edges):
            if _number(low) >= _number(high):
                raise SettingsError(f"The edges must rise, but {high} follows {low}. Use no thousands separator.")
        return edges

    def _labels(self, edges: list[str]) -> list[str]:
        if self.closed == "left":
            inner = [f"{low} to under {high}" for low, high in pairwise(edges)]
            usual = [f"under {edges[0]}", *inner, f"{edges[-1]} or more"]
        else:
            inner = [f"over {low} to {high}" for low, high in pairwise(edges)]
            usual = [f"{edges[0]} or less", *inner, f"over {edges[-1]}"]
        if self.labels and len(self.labels) > len(usual):
            raise SettingsError(f"There are {len(self.labels)} names for {format_count(len(usual), 'range')}.")
        given = dict(enumerate(self.labels))
        return [given.get(index) or label for index, label in enumerate(usual)]

    def _named_range(self, value: Expr, dtype: DataType) -> Expr:
        edges = self._edges()
        *labels, last = map(lit, self._labels(edges))
        # Read as the column's type, so that a Float32 that shows 0.1 is on the edge 0.1.
        bounds = [typed(str(_number(each))) if dtype in dtypes.FLOATS else lit(_exact(each)) for each in edges]
        tests = [value < bound if self.closed == "left" else value <= bound for bound in bounds]
        ranges = when(tests[0]).then(labels[0])
        for test, label in zip(tests[1:], labels[1:], strict=True):
            ranges = ranges.when(test).then(label)
        return ranges.when(value.is_not_nan() if dtype in dtypes.FLOATS else value.is_not_null()).then(last)

    def _range_start(self, value: Expr, dtype: DataType) -> Expr:
        if (width := _number(required(self.width.strip(), "Give a width."))) <= 0:
            raise SettingsError("The width must be more than 0.")
        start = number_bins(to_axis_value(value, dtype), dtype, width).start
        return start.cast("Int64") if dtype in dtypes.INTEGERS and width == int(width) else start

    def apply(self, frame: LazyFrame) -> LazyFrame:
        value = chosen_column(self.column, "Choose a column of numbers.")
        if not dtypes.is_numeric(dtype := frame.select(value).schema[self.column]):
            raise SchemaError(f'Bins need numbers, but "{self.column}" is {dtype}.')
        ranges = self._named_range(value, dtype) if self.by == "edges" else self._range_start(value, dtype)
        return with_new_columns(frame, [(self.name or f"{self.column}_bin", ranges)], after=self.column)

    def caption(self) -> str:
        return self.column and f"{self.column} {f'at {self.edges}' if self.by == 'edges' else f'by {self.width}'}"


def _exact(text: str) -> int | Decimal:
    number = _number(text)
    return int(number) if number == int(number) else number
