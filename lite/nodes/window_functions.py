"""The functions of the Window functions step, with their settings."""

from collections.abc import Callable, Sequence
from typing import Annotated, Literal

from msgspec import Meta

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import len_, row_index, struct, when
from lite.dtypes import Float64, Int64
from lite.nodes.base import chosen_column, required
from lite.nodes.calculations import FUNCTIONS, JOINING, PERCENTILE_HELP, Calculation, Percent
from lite.nodes.ranges import MONTHLY, UNITS
from lite.settings import ColumnName, Options, ResultName, setting

_WORDS = {"sum": "sum", "mean": "mean", "min": "minimum", "max": "maximum", "std": "standard deviation"}
_ROLLING = {f"rolling_{name}": f"Rolling {_WORDS.get(name, name)}" for name in (*_WORDS, "median", "count")}
_LABELS = {
    "row_number": "Row number",
    "rank": "Rank",
    "order_rank": "Rank in the chosen order",
    "percent_rank": "Percent rank",
    "lag": "Earlier value (lag)",
    "lead": "Later value (lead)",
    "diff": "Difference from an earlier value",
    "pct_change": "Relative change from an earlier value",
    "forward_fill": "Fill down",
    "backward_fill": "Fill up",
    "run_number": "Number that rises when the value changes",
    **{f"cum_{name}": f"Running {_WORDS.get(name, name)}" for name in ("sum", "mean", "count", "min", "max")},
    **_ROLLING,
    "tile": "Equal parts (tile)",
    "share": "Share of the group's sum",
    **{name: f"Group {_WORDS.get(name, name)}" for name in (*_WORDS, "median", "percentile", "count", "first", "last")},
    "nth": "Group's nth value",
    "len": "Group's number of rows",
    "count_distinct": "Group's distinct count",
    "concat": "Group's values, joined as text",
    "concat_distinct": "Group's distinct values, joined",
}
_WITHOUT_COLUMN = ("row_number", "order_rank", "tile", "len")
_WITH_OFFSET = ("lag", "lead", "diff", "pct_change")
_EDGES = {
    "require_full": "Null until the window is full",
    "partial": "Use the available rows",
    "fill_zero": "Use the available rows, or 0",
}
_TIES = {
    "ordinal": "Ties by row order",
    "dense": "Ties share, no gaps",
    "min": "Ties get the lowest",
    "max": "Ties get the highest",
    "average": "Ties get the mean",
}
_ALIGNMENTS = {"end": "Ends here", "centre": "Is centred", "start": "Starts here"}
_SPANS = {
    name: f"Calendar {unit.label.lower()}" if name in MONTHLY else unit.label
    for name, unit in UNITS.items()
    if name != "weekday"
} | {"number": "Whole numbers, such as years"}
Positive = Annotated[int, Meta(ge=1)]


def _for(*functions: str) -> dict[str, list[str]]:
    return {"function": list(functions)}


_IS_ROLLING = _for(*_ROLLING)
_BY_ROWS = _IS_ROLLING | {"unit": ["row"]}


def _ratio(part: Expr, whole: Expr) -> Expr:
    return when(whole != 0).then(part.cast(Float64) / whole)


def rank_in_order(keys: Sequence[Expr], ties: str) -> Expr:
    """For a window that is ordered by `keys`: each row's place, where rows with equal keys tie."""
    key, place = struct(each.alias(str(index)) for index, each in enumerate(keys)), row_index() + 1
    lowest = when(key.is_first_distinct()).then(place).forward_fill()
    highest = when(key.is_last_distinct()).then(place).backward_fill()
    ranks = {
        "ordinal": place,
        "dense": key.rle_id() + 1,
        "min": lowest,
        "max": highest,
        "average": (lowest + highest) / 2,
    }
    return ranks[ties]


def _percent_rank(value: Expr, given: "WindowFunction") -> Expr:
    below = value.rank("min", descending=given.descending) - 1
    return below / (value.count().cast(Int64) - 1).clip(1)


def _running_mean(value: Expr, _: "WindowFunction") -> Expr:
    return value.cast(Float64).cum_sum() / value.cum_count()


_RULES: dict[str, Callable[[Expr, "WindowFunction"], Expr]] = {
    "rank": lambda value, given: value.rank(given.ties, descending=given.descending),
    "percent_rank": _percent_rank,
    "lag": lambda value, given: value.shift(given.offset),
    "lead": lambda value, given: value.shift(-given.offset),
    "diff": lambda value, given: value.diff(given.offset),
    "pct_change": lambda value, given: _ratio(value.diff(given.offset), value.shift(given.offset)),
    "run_number": lambda value, _: value.rle_id() + 1,
    "cum_mean": _running_mean,
    "share": lambda value, _: _ratio(value, value.sum(wide=True)),
    "nth": lambda value, given: value.slice(given.position - 1, 1).first(),
}


class WindowFunction(Options, kw_only=True):
    function: Annotated[Literal[tuple(_LABELS)], setting("Function", labels=_LABELS)] = "cum_sum"  # type: ignore[valid-type]
    column: Annotated[
        ColumnName,
        setting("Column", when=_for(*(name for name in _LABELS if name not in _WITHOUT_COLUMN))),
    ] = ""
    align: Annotated[Literal["end", "centre", "start"], setting("The window", labels=_ALIGNMENTS, when=_IS_ROLLING)] = (
        "end"
    )
    size: Annotated[
        Positive, setting("Length of the window", placeholder="3", when=_IS_ROLLING | {"align": ["end", "start"]})
    ] = 3
    each_side: Annotated[
        Positive,
        setting(
            "On each side",
            "3 makes a window of 7.",
            placeholder="1",
            when=_IS_ROLLING | {"align": ["centre"]},
        ),
    ] = 1
    unit: Annotated[
        Literal[("row", *_SPANS)],  # type: ignore[valid-type]
        setting("Counted in", labels={"row": "Rows", **_SPANS}, when=_IS_ROLLING),
    ] = "row"
    by: Annotated[
        ColumnName,
        setting("Of the column", "Rows with the same value share a window.", when=_IS_ROLLING | {"unit": list(_SPANS)}),
    ] = ""
    edge: Annotated[
        Literal["require_full", "partial", "fill_zero"], setting("At the edges", labels=_EDGES, when=_BY_ROWS)
    ] = "require_full"
    least: Annotated[
        Positive | None,
        setting("Values needed", placeholder="Values needed: all", when=_BY_ROWS | {"edge": ["require_full"]}),
    ] = None
    offset: Annotated[Positive, setting("Offset in rows", placeholder="1 row away", when=_for(*_WITH_OFFSET))] = 1
    ties: Annotated[Literal[tuple(_TIES)], setting("Ties", labels=_TIES, when=_for("rank", "order_rank"))] = "ordinal"  # type: ignore[valid-type]
    descending: Annotated[bool, setting("Largest first", when=_for("rank", "percent_rank"))] = False
    groups: Annotated[Positive, setting("Parts", placeholder="4 parts", when=_for("tile"))] = 4
    position: Annotated[Positive, setting("Position in the group", when=_for("nth"))] = 2
    percent: Annotated[Percent, setting("Percentile", PERCENTILE_HELP, when=_for("percentile"))] = 90
    separator: Annotated[str, setting("Separator", when=_for(*JOINING))] = ","
    has_own_groups: Annotated[bool, setting("Use other groups for this function")] = False
    partition_by: Annotated[
        list[ColumnName],
        setting("Its groups", "With none, it takes the whole table.", item="group", when={"has_own_groups": [True]}),
    ] = []
    name: Annotated[ResultName, setting("Name", placeholder="Name (optional)")] = ""

    @property
    def is_complete(self) -> bool:
        return bool(self.column) or self.function in _WITHOUT_COLUMN

    @property
    def _calculation(self) -> Calculation:
        return Calculation(self.function, self.percent, self.separator)

    @property
    def label(self) -> str:
        if self.name or self.function in _WITHOUT_COLUMN:
            return self.name or ("rows" if self.function == "len" else self.function)
        return self.column if self.function.endswith("_fill") else f"{self.column}_{self._calculation.suffix}"

    def expr(self, order: Sequence[Expr]) -> Expr:
        """`order` has the keys that the window is ordered by."""
        if self.function == "order_rank":
            return rank_in_order(required(order, 'Add the columns to rank by, under "In the order of".'), self.ties)
        if self.function in _WITHOUT_COLUMN:
            return {"row_number": row_index() + 1, "tile": len_().tile(self.groups), "len": len_()}[self.function]
        value = chosen_column(self.column, "Choose a column for each function.")
        if self.function in _ROLLING:
            return self._over_rows(value) if self.unit == "row" else self._over_span(value)
        if self.function in _RULES:
            return _RULES[self.function](value, self)
        return self._calculation.of(value) if self.function in FUNCTIONS else getattr(value, self.function)()

    def _over_rows(self, value: Expr) -> Expr:
        function = self.function
        if function == "rolling_count":
            value, function = value.is_not_null().cast(Int64), "rolling_sum"
        size, centre = (2 * self.each_side + 1, {"center": True}) if self.align == "centre" else (self.size, {})
        min_samples = self.least if self.edge == "require_full" else 1
        in_order = value.reverse() if self.align == "start" else value
        rolled: Expr = getattr(in_order, function)(size, min_samples=min_samples, **centre)
        rolled = rolled.reverse() if self.align == "start" else rolled
        return rolled.fill_null(0) if self.edge == "fill_zero" else rolled

    def _over_span(self, value: Expr) -> Expr:
        index = chosen_column(self.by, "Choose the column that the window is counted in, such as a date.")
        code = "i" if self.unit == "number" else UNITS[self.unit].code
        # Counted from 30 April, three months would reach back to 31 January, and so hold four month ends.
        index = index.dt.truncate(f"1{code}") if self.unit in MONTHLY else index
        total = FUNCTIONS[self.function.removeprefix("rolling_")][1](value, self._calculation)
        if self.align == "centre":
            period, offset = f"{2 * self.each_side}{code}", f"-{self.each_side}{code}"
            return total.rolling(index, period=period, offset=offset, closed="both")
        if self.align == "start":
            return total.rolling(index, period=f"{self.size}{code}", offset=f"0{code}", closed="left")
        return total.rolling(index, period=f"{self.size}{code}")
