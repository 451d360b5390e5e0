from typing import Annotated, Literal

from msgspec import field

from lite.api.frames.lazyframe import LazyFrame
from lite.nodes.base import Declaration, Node, chosen_column, chosen_columns, required
from lite.nodes.group_by import FUNCTIONS
from lite.settings import ColumnName, setting

_ZERO_WHEN_EMPTY = ("sum", "count", "count_distinct", "len")


class Pivot(Node, kw_only=True):
    """Makes a column of each value of one column, as a pivot table does."""

    declared = Declaration(
        "pivot",
        "Pivot",
        "Reshape",
        "table-columns-split",
        initial_settings={"index": [""]},
        rank=2,
        search_terms="crosstab wide",
    )

    index: Annotated[list[ColumnName], setting("A row for each", item="column")] = []
    on: Annotated[ColumnName, setting("A column for each")] = ""
    values: Annotated[ColumnName, setting("Values")] = ""
    functions: Annotated[
        list[Literal[tuple(FUNCTIONS)]],  # type: ignore[valid-type]
        setting("Calculate", item="calculation", labels={name: label for name, (label, _) in FUNCTIONS.items()}),
    ] = field(default_factory=lambda: ["sum"])
    zeros: Annotated[bool, setting("A sum or count of no rows is 0", "Otherwise it is null.")] = False
    order: Annotated[
        Literal["value", "text", "appearance"],
        setting(
            "Order of the columns",
            labels={"value": "By value", "text": "As text", "appearance": "As they appear"},
            advanced=True,
        ),
    ] = "value"

    def apply(self, frame: LazyFrame) -> LazyFrame:
        on, values = (
            required(self.on, "Choose the column to make columns of."),
            chosen_column(self.values, "Choose the values."),
        )
        index = [required(name, "Choose a column in each row.") for name in self.index]
        names = {
            name: "{}" + f"_{name}" * (len(self.functions) > 1)
            for name in required(self.functions, "Add a calculation.")
        }
        calculations = {label: FUNCTIONS[name][1](values) for name, label in names.items()}
        zeros = [label for name, label in names.items() if self.zeros and name in _ZERO_WHEN_EMPTY]
        wide = frame.spread(on, index, calculations, order=self.order, zeros=zeros)
        return wide.sort(chosen_columns(index)) if index else wide

    def caption(self) -> str:
        return f"{self.values} by {self.on}" if self.on else ""
