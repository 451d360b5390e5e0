"""Several files as one table: stacked by column name, with types widened."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from lite import dtypes
from lite.dtypes import DataType
from lite.engine.core import Engine
from lite.engine.source import Source
from lite.formats.cells import Cells
from lite.formats.options import ColumnFormat, ReadOptions
from lite.formats.typed import TypedSource
from lite.runtime.contracts import Database
from lite.sql.casts import cast
from lite.sql.text import literal
from lite.sql.types import null_of, sql_type


@dataclass
class Part:
    """A file that could be opened. `facts` are its values of the columns that tell of the file."""

    cells: Cells
    names: list[str]
    options: ReadOptions
    source: TypedSource
    facts: dict[str, Any]

    def keep_text(self, engine: Engine, columns: Sequence[str]) -> None:
        formats = self.options.columns | {name: ColumnFormat(type="String") for name in columns}
        self.options = msgspec.structs.replace(self.options, columns=formats)
        self.source = TypedSource(engine, self.cells, self.options, self.names)


class Stack(Source):
    """`added` has the types of the columns that no file need have."""

    def __init__(
        self, engine: Engine, name: str, parts: list[Part], order: Sequence[str], added: dict[str, DataType]
    ) -> None:
        self._engine = engine
        self._parts = parts
        self._added = added
        super().__init__(name, {column: self._widest(column) for column in order})

    def _widest(self, column: str) -> DataType:
        widest: DataType | None = self._added.get(column, dtypes.Null)
        for source in (part.source for part in self._parts):
            if widest and column in source.schema and not source.is_blank(column):
                widest = dtypes.supertype(widest, source.schema[column])
        return dtypes.String if widest in (None, dtypes.Null) else widest or dtypes.String

    @property
    def unproven(self) -> list[str]:
        return list(dict.fromkeys(column for part in self._parts for column in part.source.unproven))

    def bytes_of(self, columns: Sequence[str]) -> int:
        return sum(part.source.bytes_of([c for c in columns if c in part.source.schema]) for part in self._parts)

    def _rows(self, part: Part, columns: Sequence[str]) -> str:
        return self._engine.cache.rows(part.source, [column for column in columns if column in part.source.schema]).sql

    def load(self, database: Database, table: str, columns: Sequence[str]) -> None:
        # Each file has a block of its own, so that the cache may let go of one to make room for the next.
        for part in self._parts:
            if set(part.source.unproven) & set(columns):
                with self._engine.cache.in_use():
                    self._rows(part, columns)
        proven = {column: self._widest(column) for column in columns}
        if any(self.schema[column] != dtype for column, dtype in proven.items()):
            self.schema.update(proven)
            self._engine.types_changed()

        database.execute(
            f"CREATE TABLE {table} ({', '.join(f'{self.held[c]} {sql_type(t)}' for c, t in proven.items())})"
        )
        for part in self._parts:
            source = part.source
            # Where another file makes a column text, 1.50 must stay 1.50.
            if retyped := [
                c
                for c in columns
                if proven[c] == dtypes.String != source.schema.get(c, dtypes.String) and source.is_inferred(c)
            ]:
                self._engine.cache.forget(source)
                part.keep_text(self._engine, retyped)
            with self._engine.cache.in_use():
                rows = self._rows(part, columns)
                database.execute(
                    f"INSERT INTO {table} SELECT {', '.join(self._value(part, c) for c in columns)} FROM ({rows})"
                )
            self._engine.cache.forget(part.source)

    def _value(self, part: Part, column: str) -> str:
        source, dtype = part.source, self.schema[column]
        if column in part.facts:
            return f"CAST({literal(part.facts[column])[0]} AS {sql_type(dtype)})"
        if column not in source.schema or source.is_blank(column):
            return null_of(dtype)
        return cast(source.held[column], source.schema[column], dtype, "exact", f'{column}" of "{source.name}')
