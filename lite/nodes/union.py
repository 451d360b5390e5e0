from collections.abc import Sequence
from itertools import zip_longest
from typing import Annotated, Literal

from lite.api.expressions.functions import col, lit
from lite.api.frames.lazyframe import LazyFrame
from lite.api.frames.reshaping import concat
from lite.dtypes import Boolean, DataType, Null, String, is_numeric
from lite.engine.core import sources_read
from lite.errors import DuplicateColumnError, MissingInputError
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
        "union",
        "Union",
        "Combine",
        "layers",
        inputs=(),
        variadic=True,
        rank=2,
        search_terms="append stack concat combine tables source table names",
    )

    mode: Annotated[
        Literal["by_name", "same_columns"],
        setting(
            "Columns", labels={"by_name": "Match by name, and fill gaps with null", "same_columns": "Must be the same"}
        ),
    ] = "by_name"

    source_column: Annotated[
        str, setting("Column for the source", "Name it, to see which input each row is from.", placeholder="None")
    ] = ""
    source_names: Annotated[
        list[str],
        setting("Names of the inputs", "In their order. By default, each is named after its file.", item="name"),
    ] = []

    def _with_source(self, frames: Sequence[LazyFrame]) -> list[LazyFrame]:
        if any(self.source_column in frame.columns for frame in frames):
            raise DuplicateColumnError(f'An input has a column "{self.source_column}" already. Choose another name.')
        files = [", ".join(source.name for source in sources_read(frame.plan)) for frame in frames]
        defaults = files if len(set(files)) == len(files) else [f"Input {n}" for n in range(1, len(files) + 1)]
        names = [given or default for given, default in zip_longest(self.source_names[: len(frames)], defaults)]
        return [
            frame.select(lit(name).alias(self.source_column), col("*"))
            for frame, name in zip(frames, names, strict=True)
        ]

    def apply(self, *frames: LazyFrame) -> LazyFrame:
        if not frames:
            raise MissingInputError("Connect the tables to stack.")
        frames = tuple(self._with_source(frames)) if self.source_column else frames
        return concat(frames, how="diagonal_relaxed" if self.mode == "by_name" else "vertical_relaxed")

    def row_notices(self, *frames: LazyFrame) -> list[Notice]:
        schemas = [frame.schema for frame in frames]
        names = dict.fromkeys(name for schema in schemas for name in schema)
        gaps = [name for name in names if any(name not in schema for schema in schemas)]
        found = widening_notices({name: {schema.get(name, Null) for schema in schemas} for name in names})
        return found + [
            Notice(f"Not every input has {format_names(gaps)}, so its rows are null there.", "warning")
        ] * bool(gaps)
