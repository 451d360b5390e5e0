import re
from typing import Annotated, Literal

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import any_horizontal, column, lit, when
from lite.api.frames.lazyframe import LazyFrame
from lite.errors import SchemaError
from lite.nodes.base import Declaration, Node, required
from lite.nodes.some_columns import SomeColumns
from lite.notices import Notice, excerpt
from lite.settings import Options, setting

_MATCHES = {"part": "Anywhere in the text", "whole": "As the whole text", "pattern": "As a regex"}


class Replacement(Options, kw_only=True):
    find: Annotated[str, setting("Find")] = ""
    replace: Annotated[str, setting("Replace with", "After a regex, $1 is its first group.")] = ""
    match: Annotated[Literal["part", "whole", "pattern"], setting("Match", labels=_MATCHES)] = "part"
    ignore_case: Annotated[bool, setting("Ignore letter case")] = False

    @property
    def _is_literal(self) -> bool:
        return self.match != "pattern" and not self.ignore_case

    @property
    def _pattern(self) -> str:
        find = required(self.find, "Type the text to find.")
        if self._is_literal:
            return find
        return "(?i)" * self.ignore_case + (find if self.match == "pattern" else re.escape(find))

    def is_found_in(self, text: Expr) -> Expr:
        if self.match != "whole":
            return text.str.contains(self._pattern, literal=self._is_literal)
        return text.str.to_lowercase() == lit(self.find).str.to_lowercase() if self.ignore_case else text == self.find

    def apply_to(self, name: str) -> Expr:
        text = column(name)
        if self.match == "whole":
            return when(self.is_found_in(text)).then(lit(self.replace)).otherwise(text).alias(name)
        new = self.replace.replace("$", "$$") if self.match == "part" and self.ignore_case else self.replace
        return text.str.replace_all(self._pattern, new, literal=self._is_literal)


class ReplaceText(SomeColumns, Node, kw_only=True):
    """Finds text in text columns and replaces it. Each replacement works on the result of the one before it."""

    declared = Declaration(
        "replace_text",
        "Replace text",
        "Transform",
        "replace",
        initial_settings={"replacements": [{}]},
        search_terms="find substitute remove characters regex",
    )

    replacements: Annotated[list[Replacement], setting("Replacements", item="replacement")] = []

    def _text_columns(self, frame: LazyFrame) -> list[str]:
        names = self.names_in(frame)
        schema = frame.select(map(column, names)).schema if names else {}
        if self.which == "list" and (others := [name for name in names if schema[name] != dtypes.String]):
            raise SchemaError(f'"{others[0]}" is {schema[others[0]]}, not text. Change its type first.')
        return [name for name in names if schema[name] == dtypes.String]

    def apply(self, frame: LazyFrame) -> LazyFrame:
        if names := self._text_columns(frame):
            for each in self.replacements:
                frame = frame.with_columns(*map(each.apply_to, names))
        return frame

    def row_notices(self, frame: LazyFrame) -> list[Notice]:
        notices, names = self.skipped_column_notices(frame), self._text_columns(frame)
        if not names:
            return [*notices, Notice("None of these columns is text, so nothing was replaced.", "warning")]
        for each in self.replacements:
            if not frame.filter(any_horizontal(each.is_found_in(column(name)) for name in names)).head(1).height:
                notices.append(Notice(f"{excerpt(each.find)} was not found."))
            frame = frame.with_columns(*map(each.apply_to, names))
        return notices

    def caption(self) -> str:
        return ", ".join(f"{excerpt(each.find)} → {excerpt(each.replace)}" for each in self.replacements if each.find)
