from typing import Annotated, Literal

from lite.api.frames.lazyframe import LazyFrame
from lite.api.frames.reshaping import concat
from lite.dtypes import Boolean, DataType, Null, String, is_numeric
from lite.errors import MissingInputError
from lite.nodes.base import Declaration, Node
from lite.notices import Notice, format_names
from lite.settings import setting


def widening_notices(parts: dict[str, set[DataType]]) -> list[Notice]:
    """Warn of type widening that changes how values look. `parts` has the types that were combined in each column."""
    texts = [name for name, kinds in parts.items() if len(kinds - {Null}) > 1 and String in kinds]
    booleans = [
        name for name, kinds in parts.items() if Boolean in kinds and any(map(is_numeric, kinds)) and name not in texts
    ]
    cases = [(texts, "Values of several types are all text"), (booleans, "True and false became 1 and 0")]
    return [Notice(f"{message} in {format_names(names)}.", "warning") for names, message in cases if names]


class Union(Node, kw_only=True):
    """Stacks tables in the order of its inputs. If a column's types differ, it is widened to a type that fits them all."""

    declared = Declaration(
        "union", "Union", "Combine", "layers", inputs=(), variadic=True, rank=2, search_terms="append stack concat"
    )

    mode: Annotated[
        Literal["by_name", "same_columns"],
        setting(
            "Columns", labels={"by_name": "Match by name, and fill gaps with null", "same_columns": "Must be the same"}
        ),
    ] = "by_name"

    def apply(self, *frames: LazyFrame) -> LazyFrame:
        if not frames:
            raise MissingInputError("Connect the tables to stack.")
        return concat(frames, how="diagonal_relaxed" if self.mode == "by_name" else "vertical_relaxed")

    def row_notices(self, *frames: LazyFrame) -> list[Notice]:
        schemas = [frame.schema for frame in frames]
        names = dict.fromkeys(name for schema in schemas for name in schema)
        gaps = [name for name in names if any(name not in schema for schema in schemas)]
        found = widening_notices({name: {schema.get(name, Null) for schema in schemas} for name in names})
        return found + [
            Notice(f"Not every input has {format_names(gaps)}, so its rows are null there.", "warning")
        ] * bool(gaps)
