"""The settings of a node that does the same to several columns: all of them, a list, or those of a type."""

from collections.abc import Callable
from typing import Annotated, Literal

from lite import dtypes
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import DataType
from lite.nodes.base import chosen_columns
from lite.nodes.select import missing_column_notices
from lite.notices import Notice
from lite.settings import ColumnName, Options, setting

_KINDS: dict[str, tuple[str, Callable[[DataType], bool]]] = {
    "numeric": ("Numbers", dtypes.is_numeric),
    "float": ("Floats", dtypes.FLOATS.__contains__),
    "string": ("Text", lambda dtype: dtype == dtypes.String),
    "temporal": ("Dates and times", dtypes.is_temporal),
    "date": ("Dates", lambda dtype: dtype == dtypes.Date),
    "boolean": ("True or false", lambda dtype: dtype == dtypes.Boolean),
    "binary": ("Bytes", lambda dtype: dtype == dtypes.Binary),
    "nested": ("Lists and structs", dtypes.is_nested),
    "other": ("No type", lambda dtype: dtype == dtypes.Null),
}


class SomeColumns(Options, kw_only=True):
    which: Annotated[
        Literal["all", "list", "type"],
        setting("Columns", labels={"all": "All", "list": "Chosen columns", "type": "Columns of a type"}),
    ] = "all"
    columns: Annotated[list[ColumnName], setting("Chosen", item="column", when={"which": ["list"]})] = []
    kind: Annotated[
        Literal[tuple(_KINDS)],  # type: ignore[valid-type]
        setting("Type", labels={name: label for name, (label, _) in _KINDS.items()}, when={"which": ["type"]}),
    ] = "numeric"
    skip_missing: Annotated[bool, setting("Skip a missing column", when={"which": ["list"]}, advanced=True)] = False

    def names_in(self, frame: LazyFrame) -> list[str]:
        if self.which == "type":
            return [name for name, dtype in frame.schema.items() if _KINDS[self.kind][1](dtype)]
        if self.which == "all":
            return frame.columns
        chosen_columns(self.columns)
        present = frame.columns_including([] if self.skip_missing else self.columns)
        return [name for name in dict.fromkeys(self.columns) if name in present]

    def skipped_column_notices(self, frame: LazyFrame) -> list[Notice]:
        return missing_column_notices(frame, self.columns) if self.which == "list" else []
