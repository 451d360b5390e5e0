"""Parsed sources, kept as DuckDB tables under a memory budget."""

import gc
import weakref
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from lite.engine.source import Source, new_table_name
from lite.errors import LiteError
from lite.runtime.contracts import Database
from lite.sql.compiler import ORDINAL

_MOST_TABLES = 128


@dataclass(frozen=True)
class Rows:
    """A query that gives some columns of a source, and the ordinal."""

    sql: str
    columns: Sequence[str]


@dataclass(frozen=True)
class _Table:
    name: str
    columns: Sequence[str]
    size: int


class TableCache:
    def __init__(self, database: Database, budget: int) -> None:
        self._database = database
        self.budget = budget
        self._tables: dict[Source, _Table] = {}  # least recently used first
        self._in_use: list[set[Source]] = []

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Tables handed out within this block stay until it ends."""
        mine: set[Source] = set()
        self._in_use.append(mine)
        try:
            yield
        finally:
            self._in_use = [other for other in self._in_use if other is not mine]

    def holds(self, source: Source, columns: Collection[str]) -> bool:
        return source in self._tables and set(columns) <= set(self._tables[source].columns)

    def rows(self, source: Source, wanted: Collection[str]) -> Rows:
        try:
            return self._rows(source, wanted)
        except LiteError as error:
            error.source = error.source if source.is_derived else source
            raise

    def _rows(self, source: Source, wanted: Collection[str]) -> Rows:
        self._in_use[-1].add(source)
        table = self._tables.get(source)
        wanted = wanted if source.is_repeatable else source.schema
        if table is None or not set(wanted) <= set(table.columns):
            # Keeping the old columns too saves a parse when the user goes back to the step before.
            both = _in_order(source, {*wanted, *(table.columns if table else ())})
            columns = both if source.bytes_of(both) <= self.budget else _in_order(source, set(wanted))
            if source.bytes_of(columns) > self.budget and (stream := source.stream(self._database, columns)):
                return Rows(stream, columns)
            table = self._load(source, columns)
        self._tables[source] = self._tables.pop(source)
        return Rows(f"SELECT *, rowid AS {ORDINAL} FROM {table.name}", table.columns)

    def _load(self, source: Source, columns: Sequence[str]) -> _Table:
        self.forget(source)
        self._make_room(source.bytes_of(columns))
        name = new_table_name()
        try:
            source.load(self._database, name, columns)
        except BaseException:
            self._database.execute(f"DROP TABLE IF EXISTS {name}")
            raise
        self._tables[source] = _Table(name, columns, source.bytes_of(columns))
        return self._tables[source]

    def _make_room(self, size: int) -> None:
        for source in [source for source in self._tables if not any(source in used for used in self._in_use)]:
            held = sum(table.size for table in self._tables.values())
            if held + size <= self.budget and len(self._tables) < _MOST_TABLES:
                return
            self.forget(source)

    def forget(self, source: Source) -> None:
        if table := self._tables.pop(source, None):
            self._database.execute(f"DROP TABLE {table.name}")

    def drop_unreachable(self) -> None:
        """A source that only this cache holds can never be asked for again."""
        held = [(weakref.ref(source), table) for source, table in self._tables.items()]
        self._tables = {}
        gc.collect()
        for reference, table in held:
            if (source := reference()) is None:
                self._database.execute(f"DROP TABLE {table.name}")
            else:
                self._tables[source] = table

    def clear(self) -> None:
        self._make_room(self.budget + 1)


def _in_order(source: Source, wanted: set[str]) -> list[str]:
    # Even a count of rows needs one column.
    return [name for name in source.schema if name in wanted] or [
        min(source.schema, key=lambda c: source.bytes_of([c]))
    ]
