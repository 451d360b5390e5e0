"""Gives cells their types, and proves these over the whole file.

Only the columns that a flow needs are proven, in the same pass that parses them. A surprise costs one more pass,
which gathers the surprises of all those columns at once.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

from lite import dtypes
from lite.engine.arrow import rows_of
from lite.engine.core import Engine
from lite.engine.source import Source
from lite.errors import DataError, missing_column
from lite.formats.cells import Cells
from lite.formats.guess import Guesser, question
from lite.formats.options import ColumnFormat, ReadOptions
from lite.formats.typed_column import SURPRISE, TypedColumn
from lite.notices import Notice, excerpt
from lite.runtime.contracts import Database, DatabaseError
from lite.sql.compiler import ORDINAL
from lite.sql.spellings import trimmed


class TypedSource(Source):
    def __init__(self, engine: Engine, cells: Cells, options: ReadOptions) -> None:
        super().__init__(cells.name, dict(cells.schema))
        self._engine = engine
        self._cells = cells
        self._columns: dict[str, TypedColumn] = {}
        self._scanned: set[str] = set()
        if unknown := next((name for name in options.columns if name not in self.schema), None):
            raise missing_column(unknown, self.schema)
        for name, stored in cells.schema.items():
            given = options.columns.get(name, ColumnFormat())
            if given == ColumnFormat() and name in cells.samples and not options.infer_types:
                given = ColumnFormat(type="String")
            guesser = Guesser(given, cells.decimal_comma)
            if name in cells.samples or (guesser.is_chosen and dtypes.as_dtype(given.type or "Null") != stored):
                sample = cells.samples.get(name, [])
                self._columns[name] = TypedColumn(name, self.held[name], stored, guesser, sample, options.null_values)
                self.schema[name] = self._columns[name].guess.dtype

    @property
    def unproven(self) -> list[str]:
        return [name for name, column in self._columns.items() if not column.proven]

    @property
    def detected(self) -> dict[str, str]:
        return self._cells.detected

    @property
    def notices(self) -> list[Notice]:
        formats = defaultdict(list)
        for name, column in self._columns.items():
            if column.found_format:
                formats[column.found_format].append(f'"{name}"')
        return [
            *self._cells.notices,
            *(Notice(f"Read {', '.join(names)} in the format {found}.") for found, names in formats.items()),
            *filter(None, (column.notice() for column in self._columns.values())),
        ]

    def bytes_of(self, columns: Sequence[str]) -> int:
        return self._cells.bytes_of(columns)

    def load(self, database: Database, table: str, columns: Sequence[str]) -> None:
        self._prove(database, columns, lambda rows: database.execute(f"CREATE TABLE {table} AS {rows}"))

    def stream(self, database: Database, columns: Sequence[str]) -> str:
        if not set(columns) <= self._scanned:
            counts = ", ".join(f"count({self.held[name]})" for name in columns)
            self._prove(database, columns, lambda rows: database.execute(f"SELECT {counts} FROM ({rows})"))
        return self._select(columns, numbered=True)

    def _select(self, columns: Sequence[str], numbered: bool) -> str:
        items = [f"{self._columns[c].value} AS {self.held[c]}" if c in self._columns else self.held[c] for c in columns]
        return f"SELECT {', '.join(items + [ORDINAL] * numbered)} FROM ({self._cells.query(columns, numbered)})"

    def _prove(self, database: Database, columns: Sequence[str], scan: Callable[[str], None]) -> None:
        self._engine.runtime.progress(f"Reading {self.name}")
        # A chosen type refuses what does not fit, whether or not the flow uses its column.
        doubted = [name for name in self.unproven if self._columns[name].is_chosen and name not in columns]
        while True:
            try:
                while doubted := [name for name in doubted if not self._columns[name].proven]:
                    self._gather_surprises(database, doubted)
                    doubted = [name for name in doubted if name not in columns]
                scan(self._select(columns, numbered=False))
                break
            except DatabaseError as error:
                if SURPRISE in str(error):
                    doubted = [name for name in self.unproven if name in columns]
                elif not self._cells.recover(error):
                    raise
        for name in columns:
            if name in self._columns:
                self._accept(self._columns[name])
        self._scanned |= set(columns)

    def _gather_surprises(self, database: Database, names: Sequence[str]) -> None:
        self._engine.runtime.progress(f"Checking the types in {self.name}")
        columns = [self._columns[name] for name in names]
        flagged = ", ".join(
            f"CASE WHEN {c.is_surprise} THEN {trimmed(c.text)} END AS s{i}" for i, c in enumerate(columns)
        )
        examples = ", ".join(f"[min(s{i}), max(s{i}), arg_max(s{i}, strlen(s{i}))]" for i in range(len(columns)))
        sql = f"SELECT {examples} FROM (SELECT {flagged} FROM ({self._cells.query(names, numbered=False)}))"
        for column, found in zip(columns, rows_of(database.batches(sql))[0], strict=True):
            if found[0] is None:
                self._accept(column)
            elif not column.learn(database, list(dict.fromkeys(found))):
                raise self._misfit(database, column)
            if self.schema[column.name] != column.guess.dtype:
                self.schema[column.name] = column.guess.dtype
                self._engine.types_changed()

    def _accept(self, column: TypedColumn) -> None:
        if column.is_chosen and column.guess.rivals and not column.guess.settled:
            asked = question(column.name, column.guess, column.values, outcome="needs a format")
            raise DataError(f"{self.name}: {asked.text}", choices=asked.choices)
        column.proven = True

    def _misfit(self, database: Database, column: TypedColumn) -> DataError:
        rows = self._cells.query([column.name], numbered=True)
        sql = f"SELECT {ORDINAL}, {column.text} FROM ({rows}) WHERE {column.is_surprise} ORDER BY {ORDINAL} LIMIT 1"
        ((ordinal, value),) = rows_of(database.batches(sql))
        line = self._cells.locate([ordinal])[ordinal].line
        return DataError(f"{self.name}, {self._cells.row_word} {line}: {_reason(column, value)}")


def _reason(column: TypedColumn, value: str) -> str:
    spelled = getattr(column.guess.rivals[0], "format", "1234.5")
    wanted = f"{column.guess.rivals[0].dtype}{'' if spelled == '1234.5' else f' in the format {spelled}'}"
    return f'{excerpt(value)} in column "{column.name}" does not fit {wanted}.'
