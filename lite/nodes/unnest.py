from typing import Annotated

from lite import dtypes
from lite.api.frames.lazyframe import LazyFrame
from lite.errors import SchemaError
from lite.nodes.base import Declaration, Node, chosen_column, required
from lite.settings import ColumnName, setting


class Unnest(Node, kw_only=True):
    """Expands nested columns: a list gives a row for each item, and a struct a column for each field."""

    declared = Declaration(
        "unnest",
        "Unnest",
        "Reshape",
        "braces",
        initial_settings={"columns": [""]},
        search_terms="explode flatten list struct",
    )

    columns: Annotated[list[ColumnName], setting("Columns", "They are expanded one after another.", item="column")] = []
    prefix: Annotated[bool, setting("Start a field's name with its column's", "As in user.name.")] = True
    keep_empty: Annotated[bool, setting("Keep the row of an empty or null list")] = True

    def apply(self, frame: LazyFrame) -> LazyFrame:
        for name in required(self.columns, "Choose a column."):
            dtype = frame.select(chosen_column(name)).schema[name]
            if not dtypes.is_nested(dtype):
                raise SchemaError(
                    f'Column "{name}" is {dtype}, which is not a list, a struct or a map. For text, use Text to rows.'
                )
            if isinstance(dtype, dtypes.Map):
                frame = frame.with_columns(chosen_column(name).entries())
            if not isinstance(dtype, dtypes.Struct):
                frame = frame.explode(name, empty_as_null=self.keep_empty, keep_nulls=self.keep_empty)
            if isinstance(dtype, dtypes.Map) or isinstance(getattr(dtype, "inner", dtype), dtypes.Struct):
                frame = frame.unnest(name, separator="." if self.prefix else None)
        return frame

    def caption(self) -> str:
        return ", ".join(filter(None, self.columns))
