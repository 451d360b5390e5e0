import re
from typing import Annotated, Literal

from msgspec import Meta

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import len_
from lite.api.frames.lazyframe import LazyFrame
from lite.formula.parser import formula
from lite.formula.writing import quote, reference_to
from lite.nodes.base import Declaration, Node, chosen_column, required
from lite.nodes.new_columns import with_new_columns
from lite.notices import Notice, excerpt, format_count
from lite.settings import ColumnName, setting

_PARTS = {
    "before": "Text before a delimiter",
    "after": "Text after a delimiter",
    "between": "Text between two delimiters",
    "first": "First characters",
    "last": "Last characters",
    "range": "Characters from a position",
    "digits": "The first run of digits",
    "letters": "The first run of letters",
    "pattern": "The match of a regex",
    "length": "The length",
}


class Extract(Node, kw_only=True):
    """Takes a part of each text. A text that has no such part gives null, and a notice counts those."""

    declared = Declaration(
        "extract", "Extract", "Transform", "text-select", search_terms="substring left right mid part of text regex"
    )

    column: Annotated[ColumnName, setting("Column")] = ""
    part: Annotated[Literal[tuple(_PARTS)], setting("Take", labels=_PARTS)] = "before"  # type: ignore[valid-type]
    delimiter: Annotated[str, setting("Delimiter", when={"part": ["before", "after", "between"]})] = ""
    end: Annotated[str, setting("Closing delimiter", when={"part": ["between"]})] = ""
    at: Annotated[
        Literal["first", "last"],
        setting(
            "If it occurs several times",
            labels={"first": "Use the first", "last": "Use the last"},
            when={"part": ["before", "after"]},
        ),
    ] = "first"
    start: Annotated[int, Meta(ge=1), setting("From position", "The first is 1.", when={"part": ["range"]})] = 1
    count: Annotated[int, Meta(ge=1), setting("Characters", when={"part": ["first", "last", "range"]})] = 1
    pattern: Annotated[
        str, setting("Regex", "Gives its first group, or else the whole match.", when={"part": ["pattern"]})
    ] = ""
    name: Annotated[str, setting("New column", placeholder="Replace the column")] = ""

    def _text(self) -> Expr:
        return chosen_column(self.column, "Choose the column to extract from.").cast("String")

    def _regex(self) -> str:
        if self.part in ("digits", "letters"):
            return r"(\d+)" if self.part == "digits" else r"([\p{L}\p{M}]+)"
        delimiter = re.escape(required(self.delimiter, "Give a delimiter."))
        if self.part == "between":
            return f"(?s){delimiter}(.*?){re.escape(required(self.end, 'Give a closing delimiter.'))}"
        up_to = ".*?" if self.at == "first" else ".*"
        return f"(?s)^({up_to}){delimiter}" if self.part == "before" else f"(?s)^{up_to}{delimiter}(.*)"

    def _value(self) -> Expr:
        text = self._text().str
        match self.part:
            case "first":
                return text.head(self.count)
            case "last":
                return text.tail(self.count)
            case "range":
                return text.slice(self.start - 1, self.count)
            case "length":
                return text.len_chars().cast("Int64")
            case "pattern":
                pattern = quote(required(self.pattern, "Write a regex."))
                return formula(f"regex_extract({reference_to(self.column)}, {pattern})").alias(self.column)
        return text.extract(self._regex())

    def apply(self, frame: LazyFrame) -> LazyFrame:
        if self.name in ("", self.column):
            return frame.with_columns(self._value())
        return with_new_columns(frame, [(self.name, self._value())], after=self.column)

    def row_notices(self, frame: LazyFrame) -> list[Notice]:
        missed = frame.filter(self._text().is_not_null() & self._value().is_null())
        count, example = missed.select(rows=len_(), example=self._text().min()).row(0)
        if not count:
            return []
        text = f'{format_count(count, "value")} of "{self.column}" had no such part, and gave null'
        return [Notice(f"{text}, such as {excerpt(example)}.", "warning")]

    def caption(self) -> str:
        return self.column and f"{_PARTS[self.part].lower()} of {self.column}"
