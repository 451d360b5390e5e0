"""The calculations that sum up several rows, which Group by, Pivot and Window functions share."""

from collections.abc import Callable
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import len_, when
from lite.nodes.base import chosen_column, required
from lite.nodes.formula import expression
from lite.settings import ColumnName, FormulaText, Options, setting

Percent = Annotated[float, Meta(ge=0, le=100)]
PERCENTILE_HELP = "From 0 to 100."
JOINING = ["concat", "concat_distinct"]
# The sum of prices is a price, but their count is not.
KEEP_UNIT = ("sum", "mean", "median", "percentile", "min", "max", "first", "last", "mode", "std")


class Calculation(NamedTuple):
    """One of `FUNCTIONS`, with the settings that some of them take."""

    function: str
    percent: float
    separator: str

    @property
    def suffix(self) -> str:
        """Its word in a default column name."""
        return f"p{self.percent:g}" if self.function == "percentile" else self.function

    def of(self, value: Expr) -> Expr:
        return FUNCTIONS[self.function][1](value, self)


def _join(value: Expr, calculation: Calculation) -> Expr:
    return value.str.join("\n" if calculation.separator == r"\n" else calculation.separator)


FUNCTIONS: dict[str, tuple[str, Callable[[Expr, Calculation], Expr]]] = {
    "sum": ("Sum", lambda value, _: value.sum(wide=True)),
    "mean": ("Mean", lambda value, _: value.mean()),
    "median": ("Median", lambda value, _: value.median()),
    "percentile": ("Percentile", lambda value, given: value.quantile(given.percent / 100, "linear")),
    "min": ("Minimum", lambda value, _: value.min()),
    "max": ("Maximum", lambda value, _: value.max()),
    "len": ("Count rows", lambda value, _: value.len()),
    "count": ("Count values", lambda value, _: value.count()),
    "count_distinct": ("Count distinct", lambda value, _: value.drop_nulls().n_unique()),
    "n_unique": ("Count distinct, with null", lambda value, _: value.n_unique()),
    "first": ("First", lambda value, _: value.first()),
    "last": ("Last", lambda value, _: value.last()),
    "mode": ("Most frequent", lambda value, _: value.drop_nulls().mode().first()),
    "concat": ("Join as text", _join),
    "concat_distinct": ("Join distinct values", lambda value, given: _join(value.unique(maintain_order=True), given)),
    "std": ("Standard deviation", lambda value, _: value.std()),
    "var": ("Variance", lambda value, _: value.var()),
}
LABELS = {name: label for name, (label, _) in FUNCTIONS.items()}


class Aggregation(Options, kw_only=True):
    function: Annotated[Literal[tuple(FUNCTIONS)], setting("Function", labels=LABELS)] = "sum"  # type: ignore[valid-type]
    column: Annotated[
        ColumnName, setting("Column", when={"function": [name for name in FUNCTIONS if name != "len"]})
    ] = ""
    percent: Annotated[Percent, setting("Percentile", PERCENTILE_HELP, when={"function": ["percentile"]})] = 90
    separator: Annotated[str, setting("Separator", when={"function": JOINING})] = ","
    name: Annotated[str, setting("Name", placeholder="Name (optional)")] = ""
    has_condition: Annotated[bool, setting("Only some rows")] = False
    condition: Annotated[
        FormulaText,
        setting("Rows where", placeholder='[result] = "Won"', when={"has_condition": [True]}, verbatim=True),
    ] = ""

    @property
    def calculation(self) -> Calculation:
        return Calculation(self.function, self.percent, self.separator)

    @property
    def default_name(self) -> str:
        return "rows" if self.function == "len" else f"{self.column}_{self.calculation.suffix}"

    def expr(self) -> Expr:
        test = expression(required(self.condition, "Write which rows count.")) if self.has_condition else None
        if self.function == "len":
            return len_() if test is None else when(test).then(1).count()
        value = chosen_column(self.column, "Choose a column for each calculation.")
        return self.calculation.of(value if test is None else value.filter(test))
