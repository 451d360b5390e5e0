from collections.abc import Collection, Sequence
from itertools import chain, repeat
from typing import Annotated, Literal

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import all_horizontal, col, lit
from lite.api.frames.base import TEMP_PREFIX
from lite.api.frames.lazyframe import LazyFrame
from lite.api.frames.reshaping import concat
from lite.dtypes import String
from lite.nodes import flowfile_switches
from lite.nodes.base import Declaration, Node, chosen_column, chosen_columns, required
from lite.nodes.detected_types import NullValues, Types, with_detected_types
from lite.nodes.heading_parts import headings_that, pair_headings, split_headings
from lite.nodes.some_columns import SomeColumns
from lite.nodes.union import widening_notices
from lite.notices import Notice, format_names
from lite.settings import ColumnName, setting

_HEADINGS = {
    "whole": "Become one column",
    "split": "Are split into columns: New - Saddles",
    "label_first": "End in the value's name: Jan Sales",
    "label_last": "Start with the value's name: Sales Jan",
}
_ONLY = {
    "any": "Are anything",
    "dates": "Are dates or months",
    "numbers": "Are numbers or years",
    "containing": "Contain a text",
}
_UNLISTED = {"which": ["all", "type"]}
_PAIRED = ["label_first", "label_last"]
_HEADING = f"{TEMP_PREFIX}heading"
# The input is read once for each label, so for more labels than this it is computed first.
_MAX_UNCACHED = 4


class Unpivot(SomeColumns, Node, kw_only=True):
    """Turns columns into rows, with the column's name beside each value. Nulls stay, unless you leave them out.

    A heading with several parts can be split, or can give a column for each kind of value, such as Sales and Profit.
    """

    declared = Declaration(
        "unpivot",
        "Unpivot",
        "Reshape",
        "table-rows-split",
        initial_settings={"keep_others": True},
        rank=3,
        shown_first=("index", "which", "columns", "kind"),
        search_terms="melt long columns to rows gather stack normalise pivot longer",
    )

    index: Annotated[list[ColumnName], setting("Keep as they are", item="column")] = []
    only: Annotated[
        Literal["any", "dates", "numbers", "containing"],
        setting(
            "Unpivot headings that", "A later file's new columns are then taken too.", labels=_ONLY, when=_UNLISTED
        ),
    ] = "any"
    containing: Annotated[str, setting("Text in the heading", when=_UNLISTED | {"only": ["containing"]})] = ""
    keep_others: Annotated[bool, setting("Keep the columns that are not unpivoted")] = False
    headings: Annotated[Literal[tuple(_HEADINGS)], setting("The headings", labels=_HEADINGS)] = "whole"  # type: ignore[valid-type]
    separator: Annotated[
        str, setting("Separator in the headings", placeholder="Automatic", when={"headings": ["split", *_PAIRED]})
    ] = ""
    part_names: Annotated[list[str], setting("Columns for the parts", item="name", when={"headings": ["split"]})] = []
    name_column: Annotated[str, setting("Column for the names", when={"headings": ["whole", *_PAIRED]})] = "variable"
    value_column: Annotated[str, setting("Column for the values", when={"headings": ["whole", "split"]})] = "value"
    drop_nulls: Annotated[bool, setting("Leave out empty values")] = False
    detect_types: Annotated[
        bool, setting("Detect the types", "For headings that are years or dates, and values that are stored as text.")
    ] = False
    types: Types = {}
    null_values: NullValues = []

    include_kept: flowfile_switches.IncludeKept = False

    def _columns_to_unpivot(self, frame: LazyFrame) -> list[str]:
        names = self.names_in(frame)
        if self.only != "any" and self.which != "list":
            names = required(headings_that(self.only, self.containing, names), "No heading is of that kind.")
        return (
            names if self.include_kept or self.which == "list" else [name for name in names if name not in self.index]
        )

    def _kept(self, frame: LazyFrame) -> list[str]:
        chosen_columns(self.index)
        if not self.keep_others:
            return self.index
        unpivoted = set(self._columns_to_unpivot(frame)) - set(self.index)
        return [name for name in frame.columns_including(self.index) if name not in unpivoted]

    def _value_columns(self, frame: LazyFrame) -> dict[str, list[str]]:
        """For each column of values in the result, the columns that go into it."""
        names = self._columns_to_unpivot(frame)
        if self.headings not in _PAIRED:
            return {self.value_column: names}
        found: dict[str, list[str]] = {}
        for name, (_, measure) in self._pairs(names).items():
            found.setdefault(measure, []).append(name)
        return found

    def _pairs(self, names: list[str]) -> dict[str, tuple[str, str]]:
        return pair_headings(names, self.separator, label_is_first=self.headings == "label_first")

    def _paired(self, frame: LazyFrame, kept: list[str], names: list[str]) -> LazyFrame:
        values: dict[str, list[Expr]] = {}
        for name, (label, measure) in self._pairs(names).items():
            values.setdefault(label, []).append(chosen_column(name).alias(measure))
        source = frame.cache() if len(values) > _MAX_UNCACHED else frame
        parts = [
            source.select(*chosen_columns(kept), lit(label).alias(self.name_column), *each)
            for label, each in values.items()
        ]
        return concat(parts, how="diagonal_relaxed")

    def _split(self, frame: LazyFrame, kept: list[str], names: list[str]) -> LazyFrame:
        parts, heading = split_headings(names, self.separator), col(_HEADING)
        long = frame.unpivot(
            chosen_columns(names), index=chosen_columns(kept), variable_name=_HEADING, value_name=self.value_column
        )
        columns = [
            heading.replace_strict(names, list(texts), return_dtype=String).alias(given or f"Part {number}")
            for number, (texts, given) in enumerate(zip(parts, chain(self.part_names, repeat("")), strict=False), 1)
        ]
        return long.select(*chosen_columns(kept), *columns, chosen_column(self.value_column))

    def apply(self, frame: LazyFrame) -> LazyFrame:
        kept, names = self._kept(frame), self._columns_to_unpivot(frame)
        if self.headings == "whole":
            long = frame.unpivot(
                chosen_columns(names),
                index=chosen_columns(kept),
                variable_name=self.name_column,
                value_name=self.value_column,
            )
        else:
            reshape = self._split if self.headings == "split" else self._paired
            long = reshape(frame, kept, required(names, "Choose the columns to unpivot."))
        if self.detect_types:
            long = with_detected_types(long, long.columns[len(kept) :], self.types, self.null_values)
        if self.drop_nulls:
            long = long.remove(
                all_horizontal(chosen_column(name or "value").is_null() for name in self._value_columns(frame))
            )
        return long

    def row_notices(self, frame: LazyFrame) -> list[Notice]:
        unpivoted = self._columns_to_unpivot(frame)
        schema = frame.select(chosen_columns(unpivoted)).schema if unpivoted else {}
        kinds = {column: {schema[name] for name in names} for column, names in self._value_columns(frame).items()}
        return [*self.skipped_column_notices(frame), *([] if self.detect_types else widening_notices(kinds))]

    def rename_notices(self, inputs: Sequence[LazyFrame | None], columns: Collection[str]) -> list[Notice]:
        renamed = [name for frame in inputs if frame for name in self._columns_to_unpivot(frame) if name in columns]
        text = f'The values of "{self.name_column}" are column names, so {format_names(renamed)} will change there too.'
        return [Notice(text, "warning")] if renamed else []

    def caption(self) -> str:
        return f"keep {', '.join(self.index)}" if any(self.index) else ""
