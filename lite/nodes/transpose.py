from typing import Annotated

from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import FLOATS, Null, String, is_numeric
from lite.nodes.base import Declaration, Node, chosen_column
from lite.nodes.detected_types import DetectTypes, NullValues, Types, with_detected_types
from lite.settings import ColumnName, setting


class Transpose(Node, kw_only=True):
    """Swaps rows and columns, for a table of up to 1,000 rows. The old column names become the first column."""

    declared = Declaration(
        "transpose",
        "Transpose",
        "Reshape",
        "flip-horizontal-2",
        search_terms="flip rotate swap switch rows and columns sideways",
    )

    use_header: Annotated[bool, setting("Name the new columns after a column", "Otherwise they are numbered.")] = True
    header: Annotated[
        ColumnName, setting("Column with the new names", placeholder="The first column", when={"use_header": [True]})
    ] = ""
    name_column: Annotated[str, setting("Column for the old names", placeholder="Automatic")] = ""
    detect_types: DetectTypes = True
    types: Types = {}
    null_values: NullValues = []

    def apply(self, frame: LazyFrame) -> LazyFrame:
        header = (self.header or frame.columns[0]) if self.use_header else None
        kinds = {name: dtype for name, dtype in frame.schema.items() if name != header and dtype != Null}
        mixed = set(kinds.values())
        if len(mixed) > 1 and not all(map(is_numeric, mixed)):
            # Each new column has a value of every old one, and only text holds them all.
            texts = {name: chosen_column(name).cast(String) for name, dtype in kinds.items() if dtype != String}
            frame = frame.with_columns(
                *(text.str.strip_suffix(".0") if kinds[name] in FLOATS else text for name, text in texts.items())
            )
        turned = frame.transpose(
            include_header=True, header_name=self.name_column or header or "column", column_names=header
        )
        return with_detected_types(turned, None, self.types, self.null_values) if self.detect_types else turned

    def caption(self) -> str:
        return self.header if self.use_header else ""
