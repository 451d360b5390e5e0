from typing import Annotated, Any, Literal

from msgspec import field

from lite.api.expressions.expr import Expr
from lite.api.frames.lazyframe import LazyFrame
from lite.errors import DuplicateColumnError
from lite.nodes.base import Declaration, Node, chosen_column, chosen_columns, required
from lite.nodes.calculations import FUNCTIONS, KEEP_UNIT, LABELS, PERCENTILE_HELP, Aggregation, Calculation, Percent
from lite.nodes.formula import is_volatile
from lite.settings import ColumnName, setting

_ZERO_WHEN_EMPTY = ("sum", "count", "count_distinct", "len")
_ORDERS = {"value": "By value", "text": "As text", "appearance": "As they appear", "column": "By another column"}


def _template(name: str) -> str:
    """In a name, {} stands for the value that the column is made for."""
    return name if "{}" in name else f"{{}}_{name}"


class Pivot(Node, kw_only=True):
    """Makes a column of each value of one column, as a pivot table does."""

    declared = Declaration(
        "pivot",
        "Pivot",
        "Reshape",
        "table-columns-split",
        rank=2,
        search_terms="crosstab cross tab wide rows to columns spread unstack",
    )

    index: Annotated[list[ColumnName], setting("A row for each", item="column")] = []
    on: Annotated[ColumnName, setting("A column for each")] = ""
    values: Annotated[ColumnName, setting("Values")] = ""
    functions: Annotated[
        list[Literal[tuple(FUNCTIONS)]],  # type: ignore[valid-type]
        setting("Calculate", item="calculation", labels=LABELS),
    ] = field(default_factory=lambda: ["sum"])
    more: Annotated[list[Aggregation], setting("More values", item="value")] = []
    zeros: Annotated[bool, setting("A sum or count of no rows is 0", "Otherwise it is null.")] = False
    order: Annotated[
        Literal["value", "text", "appearance", "column"], setting("Order of the columns", labels=_ORDERS)
    ] = "value"
    order_by: Annotated[
        ColumnName, setting("Order by", "Such as a date, for the names of months.", when={"order": ["column"]})
    ] = ""
    descending: Annotated[bool, setting("In reverse")] = False
    first: Annotated[
        list[str],
        setting("Columns that come first", "They are made even if no row has their value.", item="heading"),
    ] = []
    by_calculation: Annotated[
        bool, setting("Keep each calculation's columns together", "Otherwise those of each heading are.", advanced=True)
    ] = False
    name: Annotated[
        str,
        setting(
            "Names of the columns",
            "Such as Sales {}, where {} stands for the heading. The names of more values can use it too.",
            placeholder="Automatic",
            advanced=True,
        ),
    ] = ""
    percent: Annotated[Percent, setting("Percentile", PERCENTILE_HELP, advanced=True)] = 90
    separator: Annotated[str, setting("Separator for joined text", advanced=True)] = ","

    def _calculations(self) -> list[tuple[str, str, Expr]]:
        """For each: the template of its columns' names, its function and its expression."""
        value, found = chosen_column(self.values, "Choose the values."), []
        functions = dict.fromkeys(required(self.functions, "Add a calculation."))
        for function in functions:
            calculation = Calculation(function, self.percent, self.separator)
            template = _template(self.name or self.values) if self.name or self.more else "{}"
            found.append(
                (template + f"_{calculation.suffix}" * (len(self.functions) > 1), function, calculation.of(value))
            )
        columns = [self.values, *(each.column for each in self.more)]
        for each in self.more:
            is_only_use = each.function != "len" and columns.count(each.column) == 1
            found.append(
                (
                    _template(each.name or (each.column if is_only_use else each.default_name)),
                    each.function,
                    each.expr(),
                )
            )
        if len({template for template, _, _ in found}) < len(found):
            raise DuplicateColumnError("Two of the values would give columns of the same names. Give one a name.")
        return found

    def apply(self, frame: LazyFrame) -> LazyFrame:
        on, found = required(self.on, "Choose the column to make columns of."), self._calculations()
        index = [required(name, "Choose the columns to make rows of.") for name in self.index]
        zeros = [template for template, function, _ in found if self.zeros and function in _ZERO_WHEN_EMPTY]
        order: dict[str, Any] = {"order": self.order}
        if self.order == "column":
            order = {"order_by": required(self.order_by, "Choose the column that orders the new columns.")}
        order |= {"descending": True} if self.descending else {}
        order |= {"first": list(filter(None, self.first))} if any(self.first) else {}
        order |= {"by_value": False} if self.by_calculation else {}
        wide = frame.spread(on, index, {template: expr for template, _, expr in found}, zeros=zeros, **order)
        return wide.sort(chosen_columns(index)) if index else wide

    def summarized_columns(self, frame: LazyFrame) -> dict[str, str]:
        is_one_unit = not self.more and {*self.functions} <= {*KEEP_UNIT}
        return {name: self.values for name in frame.columns if is_one_unit and name not in self.index}

    def is_pure(self) -> bool:
        return not any(is_volatile(each.condition) for each in self.more)

    def caption(self) -> str:
        return f"{self.values} by {self.on}" if self.on else ""
