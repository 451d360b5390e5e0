from functools import lru_cache
from typing import Annotated, Literal

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import any_horizontal, col, column, lit, named, typed, when
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import DataType
from lite.errors import LiteError
from lite.nodes.base import Declaration, Node, chosen_columns
from lite.nodes.some_columns import SomeColumns
from lite.notices import Notice, format_count, format_names
from lite.settings import setting

_CASES = {"keep": "Unchanged", "lower": "lower case", "upper": "UPPER CASE", "title": "Title Case"}
_FILLS = {
    "keep": "Stay null",
    "value": "Get a value",
    "zero_or_blank": "Become 0, or empty text",
    "zero": "Become 0 in numbers",
    "blank": "Become empty text",
    "forward": "Get the value above",
    "backward": "Get the value below",
}
_REMOVED = {"spaces": r"\s", "letters": r"\p{L}", "digits": r"\d", "punctuation": "[[:punct:]]"}


@lru_cache
def _fits_type(dtype: DataType, text: str) -> bool:
    try:
        LazyFrame({"": [None]}).select(lit(None, dtype).fill_null(typed(text))).collect()
    except LiteError:
        return False
    return True


class Clean(SomeColumns, Node, kw_only=True):
    """Tidies text and fills nulls. The settings for text change only text columns."""

    declared = Declaration(
        "clean", "Clean", "Transform", "brush-cleaning", rank=6, search_terms="trim case fill nulls blank"
    )

    trim: Annotated[bool, setting("Trim white space at the ends")] = True
    collapse: Annotated[bool, setting("Replace repeated white space with one space")] = False
    case: Annotated[Literal["keep", "lower", "upper", "title"], setting("Letter case", labels=_CASES)] = "keep"
    empty_as_null: Annotated[bool, setting("Make empty text null")] = False
    fill: Annotated[Literal[tuple(_FILLS)], setting("Nulls", labels=_FILLS)] = "keep"  # type: ignore[valid-type]
    value: Annotated[str, setting("Value", "Read as each column's type.", when={"fill": ["value"]})] = ""
    remove: Annotated[
        list[Literal[tuple(_REMOVED)]],  # type: ignore[valid-type]
        setting("Remove from text", item="kind", labels={name: name.title() for name in _REMOVED}, advanced=True),
    ] = []
    drop_empty_rows: Annotated[bool, setting("First drop the rows that are all null", advanced=True)] = False
    drop_empty_columns: Annotated[bool, setting("First drop the columns that are all null", advanced=True)] = False

    def _empty_columns(self, frame: LazyFrame) -> list[str]:
        """The columns to drop because they have only nulls. A table with no value at all keeps its columns."""
        filled = frame.select(col("*").is_not_null().any()).row(0, named=True) if self.drop_empty_columns else {}
        return [name for name, has_value in filled.items() if not has_value] if any(filled.values()) else []

    def _clean_text(self, text: Expr) -> Expr:
        if self.remove:
            text = text.str.replace_all("|".join(_REMOVED[kind] for kind in self.remove), "")
        text = text.str.replace_all(r"\s+", " ") if self.collapse else text
        text = text.str.strip_chars() if self.trim else text
        text = text if self.case == "keep" else getattr(text.str, f"to_{self.case}case")()
        return when(text != "").then(text) if self.empty_as_null else text

    def _skips_fill(self, dtype: DataType) -> bool:
        """When all columns are filled, a value such as n/a is used only in those whose type can store it."""
        return self.fill == "value" and self.which == "all" and not _fits_type(dtype, self.value)

    def _clean_column(self, value: Expr, dtype: DataType) -> Expr:
        value = self._clean_text(value) if dtype == dtypes.String else value
        if self.fill in ("forward", "backward"):
            return value.fill_null(strategy=self.fill)
        if self.fill == "value":
            return value if self._skips_fill(dtype) else value.fill_null(typed(self.value))
        if "zero" in self.fill and dtypes.is_numeric(dtype):
            return value.fill_null(0)
        return value.fill_null("") if "blank" in self.fill and dtype == dtypes.String else value

    def apply(self, frame: LazyFrame) -> LazyFrame:
        empty = self._empty_columns(frame)
        names = [name for name in self.names_in(frame) if name not in empty]
        frame = frame.drop(chosen_columns(empty)) if empty else frame
        # Asking for a column's type reads that column, so ask only about the chosen ones.
        schema = (frame if names == frame.columns else frame.select(map(column, names))).schema if names else {}
        if self.drop_empty_rows:
            frame = frame.filter(any_horizontal(col("*").is_not_null()))
        values = [(name, column(name)) for name in names]
        changed = [new for name, old in values if (new := self._clean_column(old, schema[name])) is not old]
        return frame.with_columns(*changed) if changed else frame

    def row_notices(self, frame: LazyFrame) -> list[Notice]:
        notices = self.skipped_column_notices(frame)
        if empty := self._empty_columns(frame):
            notices.append(
                Notice(f"Dropped {format_count(len(empty), 'column')} of only nulls: {format_names(empty)}.")
            )
        if others := [name for name, dtype in frame.schema.items() if self._skips_fill(dtype)]:
            nulls = frame.select(named(name).null_count() for name in others).row(0, named=True)
            if unfilled := [name for name in others if nulls[name]]:
                notices.append(
                    Notice(f'"{self.value}" does not fit {format_names(unfilled)}, whose nulls stay.', "warning")
                )
        return notices

    def caption(self) -> str:
        steps = {
            f"remove {', '.join(self.remove)}": self.remove,
            "collapse spaces": self.collapse,
            "trim": self.trim,
            _CASES[self.case]: self.case != "keep",
            "empty to null": self.empty_as_null,
            {"forward": "fill down", "backward": "fill up"}.get(self.fill, "fill nulls"): self.fill != "keep",
        }
        done = ", ".join(label for label, is_on in steps.items() if is_on)
        return f"{', '.join(self.columns)}: {done}" if done and self.which == "list" and self.columns else done
