from typing import Annotated

from lite.api.frames.lazyframe import LazyFrame
from lite.formats.column_format import ColumnFormat
from lite.nodes.base import Declaration, Node
from lite.nodes.detected_types import with_detected_types
from lite.nodes.some_columns import SomeColumns
from lite.notices import Notice
from lite.settings import ColumnName, setting


class DetectColumnTypes(SomeColumns, Node, kw_only=True):
    """Reads text as numbers or dates, as Read data does with a file's text. Codes such as 007 stay text."""

    declared = Declaration(
        "detect_types",
        "Detect types",
        "Transform",
        "scan-search",
        search_terms="parse convert text to date number format locale currency",
    )

    types: Annotated[
        dict[ColumnName, ColumnFormat],
        setting("Types", "A type that you choose refuses any value that does not fit.", editor="column_formats"),
    ] = {}
    null_values: Annotated[list[str], setting("Read as empty", "Such as NA or -.", item="value")] = []

    def apply(self, frame: LazyFrame) -> LazyFrame:
        names = None if self.which == "all" else self.names_in(frame)
        return with_detected_types(frame, names, self.types, self.null_values)

    def row_notices(self, frame: LazyFrame) -> list[Notice]:
        return self.skipped_column_notices(frame)

    def caption(self) -> str:
        return ", ".join(dict.fromkeys([*(self.columns if self.which == "list" else []), *self.types]))
