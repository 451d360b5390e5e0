from collections.abc import Callable
from typing import Annotated, Literal

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import len_
from lite.api.frames.lazyframe import LazyFrame
from lite.nodes.base import Declaration, Node, chosen_column, chosen_columns, required
from lite.settings import ColumnName, Options, setting

FUNCTIONS: dict[str, tuple[str, Callable[[Expr], Expr]]] = {
    "sum": ("Sum", lambda column: column.sum(wide=True)),
    "mean": ("Mean", Expr.mean),
    "median": ("Median", Expr.median),
    "min": ("Minimum", Expr.min),
    "max": ("Maximum", Expr.max),
    "len": ("Count rows", Expr.len),
    "count": ("Count values", Expr.count),
    "count_distinct": ("Count distinct", lambda column: column.drop_nulls().n_unique()),
    "n_unique": ("Count distinct, with null", Expr.n_unique),
    "first": ("First", Expr.first),
    "last": ("Last", Expr.last),
    "concat": ("Join with commas", lambda column: column.str.join(",")),
    "std": ("Standard deviation", Expr.std),
    "var": ("Variance", Expr.var),
}


class Aggregation(Options, kw_only=True):
    function: Annotated[
        Literal[tuple(FUNCTIONS)],  # type: ignore[valid-type]
        setting("Function", labels={name: label for name, (label, _) in FUNCTIONS.items()}),
    ] = "sum"
    column: Annotated[
        ColumnName, setting("Column", when={"function": [name for name in FUNCTIONS if name != "len"]})
    ] = ""
    name: Annotated[
        str, setting("Name", "By default the column's name and the function's.", placeholder="Name (optional)")
    ] = ""

    def expr(self) -> Expr:
        if self.function == "len":
            return len_().alias(self.name or "rows")
        column = chosen_column(self.column, "Choose a column for each calculation.")
        return FUNCTIONS[self.function][1](column).alias(self.name or f"{self.column}_{self.function}")


class KeyName(Options, kw_only=True):
    key: Annotated[ColumnName, setting("Key")] = ""
    name: Annotated[str, setting("New name")] = ""


class GroupBy(Node, kw_only=True):
    """Gives one row for each group, in the order of the keys. With no keys, all rows are one group."""

    declared = Declaration(
        "group_by",
        "Group by",
        "Reshape",
        "sigma",
        initial_settings={"keys": [""], "aggregations": [{"function": "len"}]},
        rank=1,
        search_terms="sum total count average aggregate summarise summarize",
    )

    keys: Annotated[list[ColumnName], setting("Group by", item="key")] = []
    aggregations: Annotated[list[Aggregation], setting("Calculate", item="calculation")] = []
    key_names: Annotated[list[KeyName], setting("Rename keys", item="name", advanced=True)] = []

    def apply(self, frame: LazyFrame) -> LazyFrame:
        required([*self.keys, *self.aggregations], "Add a key or a calculation.")
        keys = [required(key, "Choose a column for each key.") for key in self.keys]
        names = {each.key: each.name for each in self.key_names if each.name}
        groups = [chosen_column(key).alias(names[key]) if key in names else chosen_columns([key])[0] for key in keys]
        return frame.group_by(*groups).agg(*(aggregation.expr() for aggregation in self.aggregations))

    def caption(self) -> str:
        return ", ".join(filter(None, self.keys))
