from typing import Annotated

from msgspec import Meta

from lite.api.frames.lazyframe import LazyFrame
from lite.nodes.base import Declaration, Node
from lite.nodes.detected_types import DetectTypes, NullValues, Types, with_detected_types
from lite.settings import setting


class UseRowAsHeaders(Node, kw_only=True):
    """Names the columns after one of the rows, or after several. A column whose cell is empty keeps its name."""

    declared = Declaration(
        "use_row_as_headers",
        "Use a row as headers",
        "Reshape",
        "panel-top",
        search_terms="promote headers first row as header headings column names field names dynamic rename",
    )

    row: Annotated[int, Meta(ge=1), setting("Row", "Its number in the input, from 1.")] = 1
    rows: Annotated[
        int,
        Meta(ge=1, le=20),
        setting("Number of header rows", "They are joined. An upper heading also covers the empty cells to its right."),
    ] = 1
    with_names: Annotated[
        bool, setting("Put the current names in front", "For a header whose first row has been used already.")
    ] = False
    keep_above: Annotated[bool, setting("Keep the rows above it")] = False
    keep_repeats: Annotated[bool, setting("Keep later rows that repeat the headers", advanced=True)] = False
    detect_types: DetectTypes = True
    types: Types = {}
    null_values: NullValues = []

    def apply(self, frame: LazyFrame) -> LazyFrame:
        switches = {name: True for name in ("with_names", "keep_above", "keep_repeats") if getattr(self, name)}
        named = frame.use_row_as_headers(self.row, rows=self.rows, **switches)
        return with_detected_types(named, None, self.types, self.null_values) if self.detect_types else named

    def caption(self) -> str:
        return f"row {self.row}" if self.rows == 1 else f"rows {self.row} to {self.row + self.rows - 1}"
