"""The results of scans, cached as DuckDB tables within a memory budget."""

import gc
import weakref
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from lite.engine.loading import create_table, streaming_query
from lite.engine.scan import Parts, ScanResult, Source, new_table_name
from lite.errors import LiteError
from lite.runtime.contracts import Database
from lite.sql.compiler import ORDINAL

_MAX_TABLES = 128
_Key = tuple[Source, Parts]


@dataclass(frozen=True)
class SourceQuery:
    """A query that gives some columns of a source, and the row number."""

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
        self._tables: dict[_Key, _Table] = {}  # The least recently used comes first.
        self._in_use: list[set[_Key]] = []

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """The tables that are handed out within this block are not evicted until it ends."""
        keys: set[_Key] = set()
        self._in_use.append(keys)
        try:
            yield
        finally:
            self._in_use = [other for other in self._in_use if other is not keys]

    def is_cached(self, source: Source, columns: Collection[str]) -> bool:
        """Whether these columns are cached for all of the source's parts."""
        table = self._tables.get((source, None))
        return table is not None and set(columns) <= set(table.columns)

    def rows(self, source: Source, columns: Collection[str], parts: Parts = None) -> SourceQuery:
        """Scans the source unless the columns are cached. A result that exceeds the budget is streamed, if it can be."""
        try:
            return self._rows(source, columns, parts)
        except LiteError as error:
            source.annotate_error(error)
            raise

    def _rows(self, source: Source, wanted: Collection[str], parts: Parts) -> SourceQuery:
        key = source, parts
        self._in_use[-1].add(key)
        table = self._tables.get(key)
        wanted = wanted if source.is_repeatable else source.schema
        if table is None or not set(wanted) <= set(table.columns):
            # Keeping the old columns too saves a parse when the user goes back to the step before.
            columns = _in_schema_order(source, {*wanted, *(table.columns if table else ())})
            if source.estimate_bytes(columns, parts) > self.budget:
                columns = _in_schema_order(source, set(wanted))
            scan = source.scan(columns, parts)
            if source.estimate_bytes(columns, parts) > self.budget and (query := streaming_query(scan)):
                return SourceQuery(query, columns)
            table = self._store(key, columns, scan)
        self._tables[key] = self._tables.pop(key)
        return SourceQuery(f"SELECT *, rowid AS {ORDINAL} FROM {table.name}", table.columns)

    def _store(self, key: _Key, columns: Sequence[str], scan: ScanResult) -> _Table:
        source, parts = key
        self._evict(key)
        self._make_room(source.estimate_bytes(columns, parts))
        name = new_table_name()
        try:
            create_table(self._database, name, source, columns, scan)
        except BaseException:
            self._database.execute(f"DROP TABLE IF EXISTS {name}")
            raise
        self._tables[key] = _Table(name, columns, source.estimate_bytes(columns, parts))
        return self._tables[key]

    def _make_room(self, size: int) -> None:
        for key in [key for key in self._tables if not any(key in keys for keys in self._in_use)]:
            cached_bytes = sum(table.size for table in self._tables.values())
            if cached_bytes + size <= self.budget and len(self._tables) < _MAX_TABLES:
                return
            self._evict(key)

    def _evict(self, key: _Key) -> None:
        if table := self._tables.pop(key, None):
            self._database.execute(f"DROP TABLE {table.name}")

    def forget(self, source: Source) -> None:
        for key in [key for key in self._tables if key[0] is source]:
            self._evict(key)

    def drop_unreachable(self) -> None:
        """Drops the tables of sources that nothing but this cache refers to, since they cannot be asked for again."""
        entries = [(weakref.ref(source), parts, table) for (source, parts), table in self._tables.items()]
        self._tables = {}
        gc.collect()
        for reference, parts, table in entries:
            if (source := reference()) is None:
                self._database.execute(f"DROP TABLE {table.name}")
            else:
                self._tables[source, parts] = table

    def clear(self) -> None:
        self._make_room(self.budget + 1)


def _in_schema_order(source: Source, wanted: set[str]) -> list[str]:
    columns = [name for name in source.schema if name in wanted]
    # Even a count of rows needs one column, so the smallest is used.
    return columns or [min(source.schema, key=lambda name: source.estimate_bytes([name]))]
