from typing import Annotated, Any, Literal

from lite.api.frames.lazyframe import LazyFrame
from lite.api.io.constructors import from_dict
from lite.errors import DataError
from lite.nodes.base import Declaration, Node, chosen_column
from lite.nodes.formula import expression, is_volatile, upgrade_formula_setting
from lite.nodes.some_columns import SomeColumns
from lite.notices import Notice
from lite.settings import setting


def _for(mode: str) -> dict[str, list[str]]:
    return {"mode": [mode]}


class Rename(SomeColumns, Node, kw_only=True):
    """Renames many columns at once: by a prefix, a suffix or a formula, or from the first row."""

    declared = Declaration("rename", "Rename columns", "Transform", "text-cursor-input")

    mode: Annotated[
        Literal["prefix", "suffix", "formula", "first_row"],
        setting(
            "How",
            labels={
                "prefix": "Add a prefix",
                "suffix": "Add a suffix",
                "formula": "By a formula",
                "first_row": "From the first row",
            },
        ),
    ] = "prefix"
    prefix: Annotated[str, setting("Prefix", when=_for("prefix"))] = ""
    suffix: Annotated[str, setting("Suffix", when=_for("suffix"))] = ""
    formula: Annotated[
        str,
        setting(
            "Formula",
            "[column_name] is the old name.",
            editor="formula",
            placeholder="lowercase([column_name])",
            when=_for("formula"),
            verbatim=True,
        ),
    ] = ""

    @classmethod
    def upgrade_settings(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return upgrade_formula_setting(settings)

    def apply(self, frame: LazyFrame) -> LazyFrame:
        if not (old := self.names_in(frame)):
            return frame
        if self.mode == "first_row":
            first = frame.head(1).select(chosen_column(name).cast("String") for name in old).rows()
            if not first:
                raise DataError("The table has no row to take the names from.")
            frame, new = frame.slice(1), list(first[0])
        elif self.mode == "formula":
            new_name = expression(self.formula).cast("String")
            new = from_dict({"column_name": old}).with_columns(column_name=new_name).to_series().to_list()
        else:
            new = [self.prefix + name if self.mode == "prefix" else name + self.suffix for name in old]
        for before, after in zip(old, new, strict=True):
            if not (after or "").strip():
                raise DataError(f'Column "{before}" would have no name.')
        return frame.rename(dict(zip(old, new, strict=True)))

    def row_notices(self, frame: LazyFrame) -> list[Notice]:
        return self.skipped_column_notices(frame)

    def is_pure(self) -> bool:
        return not is_volatile(self.formula)

    def caption(self) -> str:
        return {"prefix": f"{self.prefix}…", "suffix": f"…{self.suffix}", "formula": self.formula}.get(
            self.mode, "from the first row"
        )
