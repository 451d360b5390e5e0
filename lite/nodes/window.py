from typing import Annotated, Any, Literal

from msgspec import Meta

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import col, len_, row_index
from lite.api.frames.base import TEMP_PREFIX
from lite.api.frames.lazyframe import LazyFrame
from lite.engine.core import sources_of
from lite.nodes.base import Declaration, Node, chosen_column, chosen_columns, required
from lite.nodes.group_by import FUNCTIONS
from lite.nodes.sort import SortColumn
from lite.settings import ColumnName, Options, ResultName, setting

_WORDS = {"sum": "sum", "mean": "mean", "min": "minimum", "max": "maximum", "std": "standard deviation"}
_ROLLING = {f"rolling_{name}": f"Rolling {word}" for name, word in _WORDS.items()}
_LABELS = {
    "row_number": "Row number",
    "rank": "Rank",
    "lag": "Earlier value (lag)",
    "lead": "Later value (lead)",
    **{f"cum_{name}": f"Running {_WORDS.get(name, name)}" for name in ("sum", "count", "min", "max")},
    **_ROLLING,
    "tile": "Equal parts (tile)",
    **{name: f"Group {_WORDS.get(name, name)}" for name in (*_WORDS, "median", "count", "first", "last")},
}
_WITHOUT_COLUMN = ("row_number", "tile")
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
Positive = Annotated[int, Meta(ge=1)]


def _for(*functions: str) -> dict[str, list[str]]:
    return {"function": list(functions)}


class WindowFunction(Options, kw_only=True):
    function: Annotated[Literal[tuple(_LABELS)], setting("Function", labels=_LABELS)] = "cum_sum"  # type: ignore[valid-type]
    column: Annotated[
        ColumnName,
        setting("Column", when=_for(*(name for name in _LABELS if name not in _WITHOUT_COLUMN))),
    ] = ""
    size: Annotated[Positive, setting("Rows in the window", placeholder="3 rows", when=_for(*_ROLLING))] = 3
    edge: Annotated[
        Literal["require_full", "partial", "fill_zero"], setting("At the start", labels=_EDGES, when=_for(*_ROLLING))
    ] = "require_full"
    least: Annotated[
        Positive | None,
        setting("Values needed", placeholder="Values needed: all", when=_for(*_ROLLING) | {"edge": ["require_full"]}),
    ] = None
    offset: Annotated[Positive, setting("Offset in rows", placeholder="1 row away", when=_for("lag", "lead"))] = 1
    ties: Annotated[Literal[tuple(_TIES)], setting("Ties", labels=_TIES, when=_for("rank"))] = "ordinal"  # type: ignore[valid-type]
    descending: Annotated[bool, setting("Largest first", when=_for("rank"))] = False
    groups: Annotated[Positive, setting("Parts", placeholder="4 parts", when=_for("tile"))] = 4
    name: Annotated[ResultName, setting("Name", placeholder="Name (optional)")] = ""

    @property
    def label(self) -> str:
        return self.name or (self.function if self.function in _WITHOUT_COLUMN else f"{self.column}_{self.function}")

    def expr(self) -> Expr:
        if self.function in _WITHOUT_COLUMN:
            return row_index() + 1 if self.function == "row_number" else len_().tile(self.groups)
        value = chosen_column(self.column, "Choose a column for each function.")
        if self.function in _ROLLING:
            min_samples = self.least if self.edge == "require_full" else 1
            rolled: Expr = getattr(value, self.function)(self.size, min_samples=min_samples)
            return rolled.fill_null(0) if self.edge == "fill_zero" else rolled
        if self.function == "rank":
            return value.rank(self.ties, descending=self.descending)
        if self.function in ("lag", "lead"):
            return value.shift(self.offset if self.function == "lag" else -self.offset)
        return FUNCTIONS[self.function][1](value) if self.function in FUNCTIONS else getattr(value, self.function)()


def _is_large(frame: LazyFrame) -> bool:
    size = sum(source.estimate_bytes(list(source.schema)) for source in sources_of(frame.plan))
    return size > frame.engine.cache.budget // 2


def _compute_and_join(frame: LazyFrame, values: list[tuple[Expr, str]]) -> LazyFrame:
    """Compute the windows apart and join them back. On wide rows a window runs out of memory, but a join can spill."""
    row, *working = (f"{TEMP_PREFIX}window{index}" for index in range(len(values) + 1))
    numbered = frame.with_row_index(row)
    computed = numbered.select(
        row, *(expr.alias(temporary) for (expr, _), temporary in zip(values, working, strict=True))
    )
    named = (col(temporary).alias(name) for (_, name), temporary in zip(values, working, strict=True))
    return numbered.join(computed, row).with_columns(*named).drop(row, *working)


class Window(Node, kw_only=True):
    """Adds columns that look at other rows: running totals, ranks, moving averages, and the row before or after."""

    declared = Declaration(
        "window",
        "Window functions",
        "Transform",
        "chart-no-axes-gantt",
        initial_settings={"functions": [{}], "nulls_last": True},
        search_terms="running total rolling rank lag lead previous newest latest",
    )

    functions: Annotated[list[WindowFunction], setting("Calculate", item="function")] = []
    partition_by: Annotated[list[ColumnName], setting("Within each", item="group")] = []
    order_by: Annotated[
        list[SortColumn],
        setting("In the order of", "Leave it empty to take the rows in the order that they have.", item="column"),
    ] = []
    nulls_last: Annotated[bool, setting("Nulls last", "Otherwise they come first, in both directions.")] = False
    sort_rows: Annotated[bool, setting("Sort the result in that order too", advanced=True)] = False

    def apply(self, frame: LazyFrame) -> LazyFrame:
        keys, descending = (
            chosen_columns([key.column for key in self.order_by]),
            [key.order == "desc" for key in self.order_by],
        )
        directions: dict[str, Any] = {"descending": descending} | ({"nulls_last": True} if self.nulls_last else {})
        order = {"order_by": keys, **directions} if keys else {}
        if keys and self.sort_rows:
            frame, order = frame.sort(keys, **directions), {}
        groups = chosen_columns(self.partition_by)
        values = [(each.expr(), each.label) for each in required(self.functions, "Add a function.")]
        values = [(expr.over(*groups, **order) if groups or order else expr, name) for expr, name in values]
        if _is_large(frame):
            return _compute_and_join(frame, values)
        return frame.with_columns(*(expr.alias(name) for expr, name in values))

    def caption(self) -> str:
        return ", ".join(
            each.label for each in self.functions if each.column or each.name or each.function in _WITHOUT_COLUMN
        )
