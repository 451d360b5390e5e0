from collections.abc import Collection, Sequence
from typing import Annotated

from lite.api.frames.lazyframe import LazyFrame
from lite.errors import DuplicateColumnError, SettingsError
from lite.formula.columns import for_column, placeholder_tokens
from lite.nodes.base import Declaration, Node, required
from lite.nodes.formula import expression, is_volatile, null_result_notices_by_column
from lite.nodes.some_columns import SomeColumns
from lite.notices import Notice
from lite.settings import FormulaText, setting

_COLUMN = "{column}"


class FormulaColumns(SomeColumns, Node, kw_only=True):
    """Applies one formula to many columns, and replaces them or adds the results. Each sees the columns as they came in."""

    declared = Declaration(
        "formula_columns",
        "Multi-column formula",
        "Transform",
        "columns-3-cog",
        initial_settings={"which": "list"},
        search_terms="many multi-field formula across each every column transform columns",
    )

    formula: Annotated[
        FormulaText,
        setting(
            "Formula",
            "The word value stands for each column in turn, and column_name for its name.",
            placeholder="round(value * 100, 1)",
            verbatim=True,
        ),
    ] = ""
    name: Annotated[
        str, setting("Name of each result", f'{_COLUMN} alone replaces each column. "{_COLUMN} %" adds new ones.')
    ] = _COLUMN
    type: Annotated[str | None, setting("Type of each result", editor="type", placeholder="Automatic type")] = None

    def _formulas(self, frame: LazyFrame) -> dict[str, str]:
        """The formula of each result, by its name."""
        if _COLUMN not in self.name:
            raise SettingsError(f"Put {_COLUMN} in the name, so that each result has its own.")
        if not self.formula.strip():
            return {}
        required(placeholder_tokens(self.formula), "Write value, without brackets, for each column: trim(value).")
        return {self.name.replace(_COLUMN, name): for_column(self.formula, name) for name in self.names_in(frame)}

    def apply(self, frame: LazyFrame) -> LazyFrame:
        if not (formulas := self._formulas(frame)):
            return frame
        if self.name != _COLUMN and (taken := [name for name in frame.columns if name in formulas]):
            raise DuplicateColumnError(f'There is already a column "{taken[0]}". Give the results another name.')
        values = {name: expression(text) for name, text in formulas.items()}
        return frame.with_columns(
            (value.cast(self.type, exact=True) if self.type else value).alias(name) for name, value in values.items()
        )

    def row_notices(self, frame: LazyFrame) -> list[Notice]:
        notices = self.skipped_column_notices(frame)
        if self.which == "type" and not self.names_in(frame):
            notices.append(Notice("No column has that type, so nothing was changed.", "warning"))
        return notices + null_result_notices_by_column(frame, self._formulas(frame))

    def rename_notices(self, inputs: Sequence[LazyFrame | None], columns: Collection[str]) -> list[Notice]:
        uses_name = any(token.key == "column_name" for token in placeholder_tokens(self.formula))
        if uses_name and inputs[0] and {*columns} & {*self.names_in(inputs[0])}:
            return [Notice("Its formula uses column_name, so the new name may change its results.", "warning")]
        return []

    def is_pure(self) -> bool:
        return not is_volatile(for_column(self.formula, "any"))

    def caption(self) -> str:
        return self.formula
