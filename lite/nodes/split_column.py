import re
from collections.abc import Callable
from itertools import pairwise
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import len_, max_horizontal, when
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import Int64, String
from lite.errors import LimitError, SettingsError
from lite.nodes.base import Declaration, Node, chosen_column, chosen_columns, required
from lite.nodes.detected_types import DetectTypes, NullValues, Types, with_detected_types
from lite.notices import Notice, excerpt, format_count
from lite.settings import ColumnName, setting
from lite.sql.combining import free_name

_MAX_PARTS = 200
_BY = {
    "delimiter": "A delimiter",
    "position": "Positions",
    "digits": "Where numbers begin and end",
    "pattern": "A pattern between the parts",
    "groups": "The groups of a pattern",
}
_AT = {"every": "Every occurrence", "first": "The first occurrence", "last": "The last occurrence"}
_SEPARATED = {"by": ["delimiter", "pattern"]}
_ESCAPES = {r"\t": "\t", r"\n": "\n"}
_NUMBERS_AND_REST = r"\d+(?:[.,]\d+)*|\D+"
# Escapes and brackets are matched only so that a parenthesis in them is skipped.
_GROUP = re.compile(r"\\.|\[(?:\\.|[^\]])*\]|(\((?:\?P?<(\w+)>|(?!\?)))")


class _Pieces(NamedTuple):
    """A text's pieces as a list, and the text that follows a number of them, or that comes before the last."""

    items: Expr
    after: Callable[[int], Expr]
    before_last: Expr

    def most_in(self, frame: LazyFrame) -> int:
        return frame.select(self.items.list.len().max()).row(0)[0] or 0


def _by_delimiter(text: Expr, delimiter: str, items: Expr | None = None) -> _Pieces:
    items = text.str.split(delimiter) if items is None else items
    leading = items.list.head(items.list.len().cast(Int64) - 1).list.join(delimiter)
    return _Pieces(items, lambda count: items.list.slice(count).list.join(delimiter), leading)


def _by_pattern(text: Expr, pattern: str) -> _Pieces:
    items = text.str.split(pattern, literal=False)
    ending = text.str.extract_all(pattern).list.last().str.len_chars() + items.list.last().str.len_chars()

    def after(count: int) -> Expr:
        return text.str.replace(f"^(?:(?s:.*?)(?:{pattern})){{{count}}}", "")

    return _Pieces(items, after, text.str.head(text.str.len_chars() - ending))


def _by_position(text: Expr, positions: list[int]) -> list[Expr]:
    starts = sorted({0, *(position for position in positions if position > 0)})
    length = text.str.len_chars().cast(Int64)
    # In a short text, a cut from the end stops at the last cut from the start, so that no character is given twice.
    ends = [max_horizontal(length + position, starts[-1]) for position in sorted(set(positions)) if position < 0]
    cuts: list[Any] = [*starts, *ends]
    return [*(text.str.slice(start, end - start) for start, end in pairwise(cuts)), text.str.slice(cuts[-1])]


class SplitColumn(Node, kw_only=True):
    """Splits a text into several columns, as many as its longest row needs. A missing or empty part is null."""

    declared = Declaration(
        "split_column",
        "Split column",
        "Transform",
        "columns-3",
        rank=5,
        search_terms="text to columns separate delimiter parse tokenize textsplit custom split fixed width regex",
    )

    column: Annotated[ColumnName, setting("Column")] = ""
    by: Annotated[Literal[tuple(_BY)], setting("Split by", labels=_BY)] = "delimiter"  # type: ignore[valid-type]
    delimiter: Annotated[
        str,
        setting(
            "Delimiter",
            r"Any text, such as a space. Type \t for a tab, or \n for a line break.",
            suggestions=(",", ";", " - ", "-", "/", "|", "_", ":"),
            when={"by": ["delimiter"]},
        ),
    ] = ","
    positions: Annotated[
        str,
        setting(
            "Cut after character",
            "Such as 3, or 2, 5 for two cuts. A negative number counts from the end.",
            when={"by": ["position"]},
        ),
    ] = ""
    pattern: Annotated[
        str,
        setting(
            "Pattern",
            r"A regular expression, such as [,;] between parts, or (\d+) x (\d+) with a group for each.",
            when={"by": ["pattern", "groups"]},
        ),
    ] = ""
    at: Annotated[Literal["every", "first", "last"], setting("At", labels=_AT, when=_SEPARATED)] = "every"
    names: Annotated[list[str], setting("Names of the parts", item="name")] = []
    keep: Annotated[
        bool, setting("Keep the original column", when={"by": [each for each in _BY if each != "groups"]})
    ] = False
    trim: Annotated[bool, setting("Trim the parts")] = True
    parts: Annotated[
        Annotated[int, Meta(ge=2, le=_MAX_PARTS)] | None,
        setting(
            "Number of columns",
            "The last one keeps the rest of a longer text.",
            when={"by": ["delimiter", "pattern", "digits"], "at": ["every"]},
            advanced=True,
        ),
    ] = None
    detect_types: DetectTypes = True
    types: Types = {}
    null_values: NullValues = []

    @property
    def _text(self) -> Expr:
        return chosen_column(self.column, "Choose the column to split.").cast(String)

    @property
    def _at(self) -> str:
        return self.at if self.by in _SEPARATED["by"] else "every"

    def _pieces(self) -> _Pieces:
        text = self._text
        if self.by == "digits":
            text = text.str.strip_chars() if self.trim else text
            return _by_delimiter(text, "", text.str.extract_all(_NUMBERS_AND_REST))
        if self.by == "pattern":
            return _by_pattern(text, required(self.pattern, "Give a pattern."))
        if self.delimiter == " " and self.trim:
            return _by_pattern(text.str.strip_chars(), " +")
        return _by_delimiter(text, _ESCAPES.get(self.delimiter, required(self.delimiter, "Give a delimiter.")))

    def _group_names(self) -> list[str]:
        found = [match[2] or "" for match in _GROUP.finditer(required(self.pattern, "Give a pattern.")) if match[1]]
        return required(found, r"Put each part of the pattern in parentheses, as in (\d+) x (\d+).")

    def _count(self, frame: LazyFrame, pieces: _Pieces) -> int:
        if (longest := pieces.most_in(frame)) > _MAX_PARTS:
            raise LimitError(
                f'A row of "{self.column}" has {longest:,} parts, and the limit is {_MAX_PARTS} columns. '
                "Set the number of columns, or use Text to rows."
            )
        return max(2, longest, len(self.names))

    def _parts(self, frame: LazyFrame) -> list[Expr]:
        text = self._text
        if self.by == "groups":
            return [text.str.extract(self.pattern, number) for number, _ in enumerate(self._group_names(), 1)]
        if self.by == "position":
            cuts = self.positions.replace(",", " ").split()
            if not cuts or not all(re.fullmatch("-?[1-9][0-9]{0,8}", cut) for cut in cuts):
                raise SettingsError("Give the positions as whole numbers other than 0, such as 2, 5.")
            return _by_position(text, list(map(int, cuts)))
        pieces = self._pieces()
        length = pieces.items.list.len()
        if self._at == "last":
            return [
                when(length > 1).then(pieces.before_last).otherwise(text),
                when(length > 1).then(pieces.items.list.last()),
            ]
        last = 1 if self._at == "first" else (self.parts or self._count(frame, pieces)) - 1
        # An exported script has this number of columns too, so the last always takes whatever is left.
        *leading, final = (pieces.items.list.get(index, null_on_oob=True) for index in range(last + 1))
        return [*leading, when(length > last + 1).then(pieces.after(last)).otherwise(final)]

    def _names(self, count: int, taken: list[str]) -> list[str]:
        if any(self.names[count:]):
            raise SettingsError(f"There are {len(self.names)} names, but only {format_count(count, 'part')}.")
        suggested = self._group_names() if self.by == "groups" else []
        # "Store - Bike" names its own parts, but "Full name" and "order_id" do not.
        if self.by == "delimiter" and self.delimiter.strip(" _") and self.delimiter in self.column:
            in_heading = [part.strip() for part in self.column.split(self.delimiter)]
            suggested = in_heading if len(in_heading) <= count else []
        names: list[str] = []
        for index in range(count):
            given, default = ("".join(each[index : index + 1]) for each in (self.names, suggested))
            names.append(
                given or free_name(default or f"{self.column} {index + 1}", "_2", [*taken, *self.names, *names])
            )
        return names

    def _typed_names(self, frame: LazyFrame, names: list[str]) -> list[str]:
        """The part that keeps the rest of a list stays text, or the 2,3 of 1,2,3 would be read as one number."""
        may_be_in_number = self.by == "pattern" or (self.by == "delimiter" and self.delimiter in ",.' ")
        if may_be_in_number and (self.parts or self._at != "every") and self._pieces().most_in(frame) > len(names):
            return names[1:] if self._at == "last" else names[:-1]
        return names

    def apply(self, frame: LazyFrame) -> LazyFrame:
        parts = self._parts(frame)
        columns = frame.columns_including([self.column])
        position = columns.index(self.column)
        # A pattern's groups may not cover all of the text, so its column stays.
        before, after = columns[: position + (self.keep or self.by == "groups")], columns[position + 1 :]
        names = self._names(len(parts), [*before, *after])
        cleaned = ((part.str.strip_chars() if self.trim else part).replace("", None) for part in parts)
        split = frame.select(*chosen_columns(before), *map(Expr.alias, cleaned, names), *chosen_columns(after))
        if not self.detect_types:
            return split
        return with_detected_types(split, self._typed_names(frame, names), self.types, self.null_values)

    def row_notices(self, frame: LazyFrame) -> list[Notice]:
        if self.by == "position":
            return []
        text = self._text

        def rows_where(test: Expr, outcome: str, level: Literal["info", "warning"]) -> list[Notice]:
            count, example = frame.filter(test, text != "").select(len_(), text.min().alias("example")).row(0)
            return (
                [Notice(f"{format_count(count, 'row')} {outcome}, such as {excerpt(example)}.", level)] if count else []
            )

        if self.by == "groups":
            return rows_where(~text.str.contains(self.pattern), "did not match the pattern", "warning")
        length = self._pieces().items.list.len()
        notices = rows_where(length == 1, "had nothing to split at", "info")
        if self.parts and self._at == "every":
            outcome = f"had more than {self.parts} parts and kept the rest in the last column"
            notices += rows_where(length > self.parts, outcome, "warning")
        return notices

    def caption(self) -> str:
        return f'{self.column} at "{self.delimiter}"' if self.column and self.by == "delimiter" else self.column
