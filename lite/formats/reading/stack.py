"""Several files as one table: stacked by column name, with types widened."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product
from typing import Any

from lite import dtypes
from lite.dtypes import DataType, Decimal
from lite.engine.arrow import rows_of
from lite.engine.core import Engine
from lite.engine.scan import Comparison, Parts, Predicate, Source, SqlScan, new_table_name
from lite.formats.inference.candidates import convention
from lite.formats.reading.groups import MEMBER, Group, can_group, groups_of, prove_together
from lite.formats.reading.member import MemberSource
from lite.notices import format_names
from lite.runtime.contracts import Database
from lite.sql.casts import cast
from lite.sql.compiler import ORDINAL
from lite.sql.text import literal
from lite.sql.types import null_of, sql_type

_FLOAT_DIGITS = 15
_TEXT = "CAST(v AS VARCHAR)"
_EXPONENT = f"coalesce(TRY_CAST(split_part({_TEXT}, 'e', 2) AS INTEGER), 0)"
# The most digits before and after the point, and whether a value is not finite.
_DIGITS = (
    f"max(length(regexp_extract({_TEXT}, '[0-9]+')) + {_EXPONENT}),"
    f" max(length(regexp_extract({_TEXT}, '[.]([0-9]*[1-9])', 1)) - {_EXPONENT}),"
    " bool_or(NOT isfinite(CAST(v AS DOUBLE)))"
)


@dataclass
class StackedFile:
    """A file that could be opened. `constants` are its values for the columns that describe the file, such as its
    name, and for the partition columns.
    """

    names: list[str]
    source: MemberSource
    constants: dict[str, Any]

    def estimate_bytes(self, columns: Sequence[str]) -> int:
        return self.source.estimate_bytes([column for column in columns if column in self.source.schema])


class Stack(Source):
    """Its parts are its files. `added` has the types of the columns that need not be in any file."""

    def __init__(
        self, engine: Engine, name: str, files: list[StackedFile], order: Sequence[str], added: dict[str, DataType]
    ) -> None:
        self._engine = engine
        self._files = files
        self._added = added
        # The columns whose files have been compared, and those among them that a float cannot hold.
        self._compared: set[str] = set()
        self._exact: dict[str, DataType] = {}
        super().__init__(name, {column: self._widest_type(column) for column in order})

    def _widest_type(self, column: str) -> DataType:
        if column in self._exact:
            return self._exact[column]
        widest: DataType | None = self._added.get(column, dtypes.Null)
        for file in self._files_with(column):
            widest = widest and dtypes.supertype(widest, file.source.schema[column])
        return widest if widest and widest != dtypes.Null else dtypes.String

    @property
    def unproven(self) -> list[str]:
        unproven = [column for file in self._files for column in file.source.unproven]
        uncompared = (column for column in self.schema if column not in self._compared)
        return list(
            dict.fromkeys(
                [*unproven, *(c for c in uncompared if self._has_conflicting_formats(c) or self._may_round(c))]
            )
        )

    def _files_with(self, column: str) -> list[StackedFile]:
        return [file for file in self._files if column in file.source.schema and not file.source.is_blank(column)]

    def _has_conflicting_formats(self, column: str) -> bool:
        return len({each for file in self._files for each in file.source.conventions(column)}) > 1

    def _may_round(self, column: str) -> bool:
        types = {file.source.schema[column] for file in self._files_with(column)}
        return any(map(_may_exceed_float, types)) and self._widest_type(column) == dtypes.Float64

    def _agree_on_format(self, database: Database, column: str) -> None:
        """A file whose values fit several formats follows the files that fit only one."""
        possible_formats = {}
        for source in (file.source for file in self._files if file.source.conventions(column)):
            with self._engine.cache.in_use():
                possible_formats[source] = source.possible_formats(database, column)
        decided = (
            guess.candidates[0]
            for guess in possible_formats.values()
            if guess.is_decided and len(guess.candidates) == 1
        )
        proven = set(filter(None, map(convention, decided)))
        for source, guess in possible_formats.items():
            if not guess.is_decided:
                source.adopt_format(column, guess, proven)
                self._engine.cache.forget(source)

    def _measure(self, database: Database, file: StackedFile, column: str, items: str) -> Sequence[Any]:
        """`items` are aggregates of the column as `v`."""
        with self._engine.cache.in_use():
            values = f"SELECT {file.source.sql_names[column]} AS v FROM ({self._rows(file, [column])})"
            return rows_of(database.batches(f"SELECT {items} FROM ({values})"))[0]

    def _keep_digits(self, database: Database, column: str) -> None:
        """As within one file, numbers are Decimal where a float would change a digit."""
        typed = [(file, file.source.schema[column]) for file in self._files_with(column)]
        exact = ((p, t) for p, t in typed if _may_exceed_float(t) and not p.source.is_short(column, _FLOAT_DIGITS))
        if not any(self._measure(database, file, column, _would_round(dtype))[0] for file, dtype in exact):
            return
        sizes = [self._measure(database, file, column, _DIGITS) for file, _ in typed]
        integer_digits, scale = (max(0, *(size[index] or 0 for size in sizes)) for index in (0, 1))
        if integer_digits + scale <= dtypes.MAX_PRECISION and not any(size[2] for size in sizes):
            self._exact[column] = Decimal(scale=scale)

    def first_rows(self, count: int) -> Source | None:
        file = self._files[0]
        first = file.source.first_rows(count)
        return first and Stack(self._engine, self.name, [replace(file, source=first)], list(self.schema), self._added)

    def estimate_bytes(self, columns: Sequence[str], parts: Parts = None) -> int:
        return sum(file.estimate_bytes(columns) for file in self._files_in(parts))

    def _files_in(self, parts: Parts) -> list[StackedFile]:
        return self._files if parts is None else [self._files[part] for part in parts]

    def _rows(self, file: StackedFile, columns: Sequence[str]) -> str:
        return self._engine.cache.rows(file.source, [column for column in columns if column in file.source.schema]).sql

    def select_parts(self, predicate: Predicate) -> Parts:
        """Picks the files that have a matching row. The predicate must compare only columns with proven types."""

        def test(bound: Comparison) -> str:
            values = (f"CAST({value} AS {sql_type(self.schema[bound.column])})" for value in bound.values)
            return f"({' OR '.join(f'{self.sql_names[bound.column]} {bound.operator} {value}' for value in values)})"

        columns = list(dict.fromkeys(bound.column for bounds in predicate for bound in bounds))
        wanted = " OR ".join(f"({' AND '.join(map(test, bounds))})" for bounds in predicate)
        names = ", ".join(self.sql_names[column] for column in columns)

        def kept(rows: str) -> list[int]:
            sql = f"SELECT DISTINCT part FROM ({rows}) AS parts(part, {names}) WHERE {wanted}"
            return [position for (position,) in rows_of(self._engine.database.batches(sql))]

        constants, positions = [], []
        for position, file in enumerate(self._files):
            values = f"{position}, {', '.join(self._value(file, column) for column in columns)}"
            if file.source.schema.keys().isdisjoint(columns):
                constants.append(f"({values})")
            else:  # A file that has the column itself may disagree with its folder, so the column is read.
                with self._engine.cache.in_use():
                    positions += kept(f"SELECT {values} FROM ({self._rows(file, columns)})")
        positions += kept(f"VALUES {', '.join(constants)}") if constants else []
        return tuple(sorted(positions)) if len(positions) < len(self._files) else None

    def scan(self, columns: Sequence[str], parts: Parts = None) -> SqlScan:
        return SqlScan(lambda table: self._create_table(self._engine.database, table, columns, parts))

    def _create_table(self, database: Database, table: str, columns: Sequence[str], parts: Parts) -> None:
        """The types are proven over all the files, even if only some of them are read."""
        prove_together(self._engine, [file.source for file in self._files], columns)
        # Each file has its own `in_use` block, so that the cache may evict one to make room for the next.
        for file in self._files:
            if set(file.source.unproven) & set(columns):
                with self._engine.cache.in_use():
                    self._rows(file, columns)
        for column in (column for column in columns if column not in self._compared):
            if self._has_conflicting_formats(column):
                self._agree_on_format(database, column)
            if self._may_round(column):
                self._keep_digits(database, column)
            self._compared.add(column)
        proven = {column: self._widest_type(column) for column in columns}
        if any(self.schema[column] != dtype for column, dtype in proven.items()):
            self.schema.update(proven)
            self._engine.types_changed()

        database.execute(
            f"CREATE TABLE {table} ({', '.join(f'{self.sql_names[c]} {sql_type(t)}' for c, t in proven.items())})"
        )
        files = self._files_in(parts)
        self._keep_text(files, [column for column in columns if proven[column] == dtypes.String])
        may_group = can_group(len(self._files), columns)

        def is_groupable(file: StackedFile) -> bool:
            return may_group and file.source.is_proven(columns) and file.source.regular_rows is not None

        for are_groupable, run in groupby(files, is_groupable):
            insert = self._insert_together if are_groupable else self._insert_each
            insert(database, table, columns, list(run))

    def _keep_text(self, files: Sequence[StackedFile], columns: Sequence[str]) -> None:
        """Where another file makes a column text, 1.50 must stay 1.50."""
        for source, column in product((file.source for file in files), columns):
            if source.is_inferred(column) and source.schema[column] != dtypes.String:
                self._engine.cache.forget(source)
                source.keep_text(column)

    def _insert_each(self, database: Database, table: str, columns: Sequence[str], files: list[StackedFile]) -> None:
        for file in files:
            with self._engine.cache.in_use():
                rows = self._rows(file, columns)
                database.execute(
                    f"INSERT INTO {table} SELECT {', '.join(self._value(file, c) for c in columns)} FROM ({rows})"
                )
            self._engine.cache.forget(file.source)

    def _insert_together(
        self, database: Database, table: str, columns: Sequence[str], files: list[StackedFile]
    ) -> None:
        """The files of different groups may alternate, so the rows are sorted back into their order."""

        def select(group: Group) -> str:
            members = [files[position] for position in group.positions]
            values = ", ".join(self._value_in_group(members, column) for column in columns)
            return f"SELECT {values}, {group.positions}[{MEMBER} + 1] AS file, {ORDINAL} FROM ({group.query})"

        groups = list(groups_of(self._engine, dict(enumerate(file.source for file in files)), columns))
        insert = f"INSERT INTO {table} SELECT * EXCLUDE (file, {ORDINAL}) FROM"
        if len(groups) == 1:
            database.execute(f"{insert} ({select(groups[0])})")
            return
        unsorted = new_table_name()
        try:
            for number, group in enumerate(groups):
                database.execute(
                    f"{f'INSERT INTO {unsorted}' if number else f'CREATE TABLE {unsorted} AS'} {select(group)}"
                )
            database.execute(f"{insert} {unsorted} ORDER BY file, {ORDINAL}")
        finally:
            database.execute(f"DROP TABLE IF EXISTS {unsorted}")

    def _value_in_group(self, members: Sequence[StackedFile], column: str) -> str:
        if column in members[0].constants:
            return f"[{', '.join(self._value(file, column) for file in members)}][{MEMBER} + 1]"
        return self._value(members[0], column, format_names((file.source.name for file in members), 3))

    def _value(self, file: StackedFile, column: str, files: str = "") -> str:
        """`files` names the group for which this one stands."""
        source, dtype = file.source, self.schema[column]
        if column in file.constants:
            return f"CAST({literal(file.constants[column])[0]} AS {sql_type(dtype)})"
        if column not in source.schema or source.is_blank(column):
            return null_of(dtype)
        if column in self._exact:
            # A float counts as the decimal that it prints as.
            return f"CAST(CAST({source.sql_names[column]} AS VARCHAR) AS {sql_type(dtype)})"
        return cast(
            source.sql_names[column], source.schema[column], dtype, "exact", f'{column}" of "{files or source.name}'
        )


def _may_exceed_float(dtype: DataType) -> bool:
    return dtype in (dtypes.Int64, dtypes.UInt64) or isinstance(dtype, Decimal)


def _would_round(dtype: DataType) -> str:
    if isinstance(dtype, Decimal):
        return f"bool_or(TRY_CAST(CAST(CAST({_TEXT} AS DOUBLE) AS VARCHAR) AS {sql_type(dtype)}) IS DISTINCT FROM v)"
    return f"bool_or(abs(CAST(v AS HUGEINT)) > {2**53})"
