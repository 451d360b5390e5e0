"""Several files as one table: stacked by column name, with types widened."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from lite import dtypes
from lite.dtypes import DataType, Decimal
from lite.engine.arrow import rows_of
from lite.engine.core import Engine
from lite.engine.source import Bound, Source
from lite.formats.inference.candidates import convention
from lite.formats.inference.typed_source import TypedSource
from lite.runtime.contracts import Database
from lite.sql.casts import cast
from lite.sql.text import literal
from lite.sql.types import null_of, sql_type

_TEXT = "CAST(v AS VARCHAR)"
_EXPONENT = f"coalesce(TRY_CAST(split_part({_TEXT}, 'e', 2) AS INTEGER), 0)"
# The most digits before and after the point, and whether a value is not finite.
_DIGITS = (
    f"max(length(regexp_extract({_TEXT}, '[0-9]+')) + {_EXPONENT}),"
    f" max(length(regexp_extract({_TEXT}, '[.]([0-9]*[1-9])', 1)) - {_EXPONENT}),"
    " bool_or(NOT isfinite(CAST(v AS DOUBLE)))"
)


@dataclass
class Part:
    """A file that could be opened. `facts` are its values of the columns that tell of the file, or that its
    folders' names give.
    """

    names: list[str]
    source: TypedSource
    facts: dict[str, Any]

    def bytes_of(self, columns: Sequence[str]) -> int:
        return self.source.bytes_of([column for column in columns if column in self.source.schema])


class Stack(Source):
    """`added` has the types of the columns that no file need have."""

    def __init__(
        self, engine: Engine, name: str, parts: list[Part], order: Sequence[str], added: dict[str, DataType]
    ) -> None:
        self._engine = engine
        self._parts = parts
        self._added = added
        # The columns whose files have been compared, and those among them that a float cannot hold.
        self._compared: set[str] = set()
        self._exact: dict[str, DataType] = {}
        super().__init__(name, {column: self._widest(column) for column in order})

    def _widest(self, column: str) -> DataType:
        if column in self._exact:
            return self._exact[column]
        widest: DataType | None = self._added.get(column, dtypes.Null)
        for part in self._having(column):
            widest = widest and dtypes.supertype(widest, part.source.schema[column])
        return widest if widest and widest != dtypes.Null else dtypes.String

    @property
    def unproven(self) -> list[str]:
        unproven = [column for part in self._parts for column in part.source.unproven]
        uncompared = (column for column in self.schema if column not in self._compared)
        return list(dict.fromkeys([*unproven, *(c for c in uncompared if self._is_disputed(c) or self._may_round(c))]))

    def _having(self, column: str) -> list[Part]:
        return [part for part in self._parts if column in part.source.schema and not part.source.is_blank(column)]

    def _is_disputed(self, column: str) -> bool:
        return len({each for part in self._parts for each in part.source.conventions(column)}) > 1

    def _may_round(self, column: str) -> bool:
        types = {part.source.schema[column] for part in self._having(column)}
        return any(map(_outdoes_float, types)) and self._widest(column) == dtypes.Float64

    def _agree_on_format(self, database: Database, column: str) -> None:
        """A file whose values fit several formats follows the files that fit only one."""
        readings = {}
        for source in (part.source for part in self._parts if part.source.conventions(column)):
            with self._engine.cache.in_use():
                readings[source] = source.readings(database, column)
        sure = (guess.rivals[0] for guess in readings.values() if guess.resolved_options and len(guess.rivals) == 1)
        proven = set(filter(None, map(convention, sure)))
        for source, guess in readings.items():
            if not guess.resolved_options:
                source.follow(column, guess, proven)
                self._engine.cache.forget(source)

    def _measure(self, database: Database, part: Part, column: str, items: str) -> Sequence[Any]:
        """`items` are aggregates of the column as `v`."""
        with self._engine.cache.in_use():
            values = f"SELECT {part.source.sql_names[column]} AS v FROM ({self._rows(part, [column])})"
            return rows_of(database.batches(f"SELECT {items} FROM ({values})"))[0]

    def _keep_digits(self, database: Database, column: str) -> None:
        """As within one file, numbers are Decimal where a float would change a digit."""
        typed = [(part, part.source.schema[column]) for part in self._having(column)]
        if not any(self._measure(database, p, column, _rounds(t))[0] for p, t in typed if _outdoes_float(t)):
            return
        sizes = [self._measure(database, part, column, _DIGITS) for part, _ in typed]
        whole, scale = (max(0, *(size[at] or 0 for size in sizes)) for at in (0, 1))
        if whole + scale <= dtypes.MAX_PRECISION and not any(size[2] for size in sizes):
            self._exact[column] = Decimal(scale=scale)

    def first_rows(self, count: int) -> Source | None:
        part = self._parts[0]
        first = part.source.first_rows(count)
        return first and Stack(self._engine, self.name, [replace(part, source=first)], list(self.schema), self._added)

    def bytes_of(self, columns: Sequence[str]) -> int:
        return sum(part.bytes_of(columns) for part in self._parts)

    def _rows(self, part: Part, columns: Sequence[str]) -> str:
        return self._engine.cache.rows(part.source, [column for column in columns if column in part.source.schema]).sql

    def matching(self, alternatives: Sequence[Sequence[Bound]]) -> list[Part]:
        """The files that have a row within all the bounds of one of the alternatives, which are on proven columns."""

        def test(bound: Bound) -> str:
            values = (f"CAST({value} AS {sql_type(self.schema[bound.column])})" for value in bound.values)
            return f"({' OR '.join(f'{self.sql_names[bound.column]} {bound.operator} {value}' for value in values)})"

        columns = list(dict.fromkeys(bound.column for bounds in alternatives for bound in bounds))
        wanted = " OR ".join(f"({' AND '.join(map(test, bounds))})" for bounds in alternatives)
        names = ", ".join(self.sql_names[column] for column in columns)

        def kept(rows: str) -> list[int]:
            sql = f"SELECT DISTINCT place FROM ({rows}) AS parts(place, {names}) WHERE {wanted}"
            return [place for (place,) in rows_of(self._engine.database.batches(sql))]

        constants, places = [], []
        for place, part in enumerate(self._parts):
            values = f"{place}, {', '.join(self._value(part, column) for column in columns)}"
            if part.source.schema.keys().isdisjoint(columns):
                constants.append(f"({values})")
            else:  # a file that holds the column itself may disagree with its folder, so that column is read
                with self._engine.cache.in_use():
                    places += kept(f"SELECT {values} FROM ({self._rows(part, columns)})")
        places += kept(f"VALUES {', '.join(constants)}") if constants else []
        return [self._parts[place] for place in sorted(places)]

    def load(self, database: Database, table: str, columns: Sequence[str], only: Sequence[Part] | None = None) -> None:
        """The types hold for all the files, even where the rows are `only` those of some."""
        # Each file has a block of its own, so that the cache may let go of one to make room for the next.
        for part in self._parts:
            if set(part.source.unproven) & set(columns):
                with self._engine.cache.in_use():
                    self._rows(part, columns)
        for column in (column for column in columns if column not in self._compared):
            if self._is_disputed(column):
                self._agree_on_format(database, column)
            if self._may_round(column):
                self._keep_digits(database, column)
            self._compared.add(column)
        proven = {column: self._widest(column) for column in columns}
        if any(self.schema[column] != dtype for column, dtype in proven.items()):
            self.schema.update(proven)
            self._engine.types_changed()

        database.execute(
            f"CREATE TABLE {table} ({', '.join(f'{self.sql_names[c]} {sql_type(t)}' for c, t in proven.items())})"
        )
        for part in self._parts if only is None else only:
            source = part.source
            # Where another file makes a column text, 1.50 must stay 1.50.
            if retyped := [
                c
                for c in columns
                if proven[c] == dtypes.String != source.schema.get(c, dtypes.String) and source.is_inferred(c)
            ]:
                self._engine.cache.forget(source)
                for column in retyped:
                    source.keep_text(column)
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
        if column in self._exact:
            # A float counts as the decimal that it prints as.
            return f"CAST(CAST({source.sql_names[column]} AS VARCHAR) AS {sql_type(dtype)})"
        return cast(source.sql_names[column], source.schema[column], dtype, "exact", f'{column}" of "{source.name}')


def _outdoes_float(dtype: DataType) -> bool:
    return dtype in (dtypes.Int64, dtypes.UInt64) or isinstance(dtype, Decimal)


def _rounds(dtype: DataType) -> str:
    if isinstance(dtype, Decimal):
        return f"bool_or(TRY_CAST(CAST(CAST({_TEXT} AS DOUBLE) AS VARCHAR) AS {sql_type(dtype)}) IS DISTINCT FROM v)"
    return f"bool_or(abs(CAST(v AS HUGEINT)) > {2**53})"
