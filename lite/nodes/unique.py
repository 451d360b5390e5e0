from typing import Annotated, Literal

from lite.api.frames.lazyframe import LazyFrame
from lite.nodes.base import Declaration, Node, chosen_columns
from lite.settings import ColumnName, setting

_KEEP = {"first": "The first", "last": "The last", "none": "None of them"}


class Unique(Node, kw_only=True):
    """Removes duplicate rows. Nulls equal each other, and the rows that stay keep their order."""

    declared = Declaration(
        "unique", "Unique", "Transform", "fingerprint-pattern", rank=5, search_terms="duplicates distinct dedupe"
    )

    columns: Annotated[
        list[ColumnName], setting("Compare", "Leave it empty to compare whole rows.", item="column")
    ] = []
    keep: Annotated[Literal["first", "last", "none"], setting("Among duplicate rows, keep", labels=_KEEP)] = "first"

    def apply(self, frame: LazyFrame) -> LazyFrame:
        return frame.unique(chosen_columns(self.columns) or None, keep=self.keep, maintain_order=True)

    def caption(self) -> str:
        return ", ".join(filter(None, self.columns)) or "whole rows"
