"""Type inference for text that a step computed, such as the parts of a split. It follows the same rules as a file's."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lite.dtypes import DataType
from lite.engine.computed_once import computed_once
from lite.engine.core import Engine, all_rows, sources_of
from lite.formats.cells import SAMPLE_ROWS, SourceCells
from lite.formats.column_format import ColumnFormat
from lite.formats.inference.candidates import format_hints_of
from lite.formats.inference.typed_column import TextReading
from lite.formats.inference.typed_source import TypedSource
from lite.formats.options import ReadOptions
from lite.notices import Notice
from lite.plan.relations import Plan, Slice


class Conversion(NamedTuple):
    """`sql` gives the typed value of the text that is named `variable`."""

    variable: str
    sql: str
    dtype: DataType
    reading: TextReading | None


class _ComputedText(TypedSource):
    def conversions(self) -> dict[str, Conversion]:
        if self.unproven or self._required:
            with self._engine.working():
                self._prove(self._engine.database, self.unproven or list(self.schema), None)
        found = {
            name: Conversion(self.sql_names[name], self._value(name), self.schema[name], reading)
            for name, (_, reading) in self.stored.items()
        }
        return {name: each for name, each in found.items() if each.sql != each.variable}


def infer_conversions(
    engine: Engine, plan: Plan, formats: Mapping[str, ColumnFormat], null_values: Sequence[str]
) -> tuple[dict[str, Conversion], list[Notice]]:
    """How to read each of the plan's text columns, checked against all rows. Those that stay as they are have no entry."""
    first_rows = engine.rows(Slice((plan,), 0, SAMPLE_ROWS), all_rows)
    (stored,) = sources_of(computed_once(engine, plan))
    cells = SourceCells(engine, stored)
    cells.samples = {name: [row[index] or "" for row in first_rows] for index, name in enumerate(cells.schema)}
    cells.format_hints = format_hints_of(cell for sample in cells.samples.values() for cell in sample)
    source = _ComputedText(engine, cells, ReadOptions(columns=dict(formats), null_values=list(null_values)))
    try:
        return source.conversions(), source.notices
    finally:
        engine.cache.forget(stored)
