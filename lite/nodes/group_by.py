from typing import Annotated

from lite.api.frames.lazyframe import LazyFrame
from lite.nodes.base import Declaration, Node, chosen_column, chosen_columns, required
from lite.nodes.calculations import KEEP_UNIT, Aggregation
from lite.nodes.formula import is_volatile
from lite.settings import ColumnName, Options, setting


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
        initial_settings={"aggregations": [{"function": "len"}]},
        rank=1,
        search_terms="sum total count average aggregate summarise summarize percentile quartile concatenate countif sumif",
    )

    keys: Annotated[list[ColumnName], setting("Group by", item="key")] = []
    aggregations: Annotated[list[Aggregation], setting("Calculate", item="calculation")] = []
    key_names: Annotated[list[KeyName], setting("Rename keys", item="name", advanced=True)] = []

    def apply(self, frame: LazyFrame) -> LazyFrame:
        required([*self.keys, *self.aggregations], "Add a key or a calculation.")
        keys = [required(key, "Choose a column for each key.") for key in self.keys]
        names = {each.key: each.name for each in self.key_names if each.name}
        groups = [chosen_column(key).alias(names[key]) if key in names else chosen_columns([key])[0] for key in keys]
        return frame.group_by(*groups).agg(
            *(each.expr().alias(each.name or each.default_name) for each in self.aggregations)
        )

    def summarized_columns(self, frame: LazyFrame) -> dict[str, str]:
        return {each.name or each.default_name: each.column for each in self.aggregations if each.function in KEEP_UNIT}

    def is_pure(self) -> bool:
        return not any(is_volatile(each.condition) for each in self.aggregations)

    def caption(self) -> str:
        return ", ".join(filter(None, self.keys))
