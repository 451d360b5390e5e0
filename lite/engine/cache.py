"""The results of scans, cached within a memory budget: as Arrow columns where DuckDB can read those, or as tables."""

import gc
import weakref
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from arro3.core import RecordBatch

from lite.engine.columns import Columns, read_columns, side_by_side
from lite.engine.loading import SourceQuery as SourceQuery, arrow_query, create_table, streaming_query
from lite.engine.scan import Parts, ScanResult, Source, SqlScan, new_table_name
from lite.errors import LiteError
from lite.runtime.contracts import Database
from lite.sql.compiler import ORDINAL

_MAX_TABLES = 128
_Key = tuple[Source, Parts]


@dataclass(frozen=True)
class _Entry:
    """Its rows are in `table`, or else in `arrays`. Nothing in it refers to its source."""

    query: SourceQuery
    size: int
    table: str | None = None
    arrays: Columns = field(default_factory=dict)


class TableCache:
    def __init__(self, database: Database, budget: int) -> None:
        self._database = database
        self.budget = budget
        self._entries: dict[_Key, _Entry] = {}  # The least recently used comes first.
        self._in_use: list[dict[_Key, list[SourceQuery]]] = []
        # What a scan took at least, where it was given up because it turned out not to fit.
        self._too_large: weakref.WeakKeyDictionary[Source, dict[tuple[Parts, str], int]] = weakref.WeakKeyDictionary()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """The queries that are handed out within this block stay valid until it ends."""
        queries: dict[_Key, list[SourceQuery]] = {}
        self._in_use.append(queries)
        try:
            yield
        finally:
            self._in_use = [other for other in self._in_use if other is not queries]

    def is_cached(self, source: Source, columns: Collection[str]) -> bool:
        """Whether these columns are cached for all of the source's parts."""
        entry = self._entries.get((source, None))
        return entry is not None and set(columns) <= set(entry.query.columns)

    def rows(self, source: Source, columns: Collection[str], parts: Parts = None) -> SourceQuery:
        """Scans the source unless the columns are cached. A result that exceeds the budget is streamed, if it can be."""
        handed_out = self._in_use[-1].setdefault((source, parts), [])
        try:
            handed_out.append(self._rows((source, parts), columns if source.is_repeatable else source.schema))
        except LiteError as error:
            source.annotate_error(error)
            raise
        return handed_out[-1]

    def _rows(self, key: _Key, wanted: Collection[str]) -> SourceQuery:
        source, parts = key
        entry = self._entries.get(key)
        if entry and set(wanted) <= set(entry.query.columns):
            self._entries[key] = self._entries.pop(key)
            return entry.query
        needed = _in_schema_order(source, set(wanted))
        if self._database.arrow_scan and source.is_repeatable and not (entry and entry.table):
            held = entry.arrays if entry else {}
            missing = [name for name in needed if name not in held]
            if not isinstance(scan := source.scan(missing, parts), SqlScan):
                if query := self._keep_arrays(key, held, missing, scan):
                    return query
                if query := streaming_query(self._database, source, needed, parts, source.scan(needed, parts)):
                    return query
        # Keeping the old columns too saves a parse when the user goes back to the step before.
        columns = _in_schema_order(source, {*wanted, *(entry.query.columns if entry else ())})
        if source.estimate_bytes(columns, parts) > self.budget:
            columns = needed
        scan = source.scan(columns, parts)
        streams = source.estimate_bytes(columns, parts) > self.budget or (isinstance(scan, SqlScan) and scan.is_cheap)
        query = streaming_query(self._database, source, columns, parts, scan) if streams else None
        return query or self._keep_table(key, columns, scan)

    def _keep_arrays(
        self, key: _Key, held: Columns, missing: Sequence[str], scan: Iterator[RecordBatch]
    ) -> SourceQuery | None:
        """Adds the missing columns, if they fit. Unlike a table, arrays cannot go to disk, so the budget is strict."""
        source, parts = key
        in_use = sum(entry.size for other, entry in self._entries.items() if self._is_in_use(other))
        room = max(0, self.budget - in_use)
        measured = self._too_large.setdefault(source, {})
        expected = max(source.estimate_bytes(missing, parts), sum(measured.get((parts, name), 0) for name in missing))
        if expected > room:
            return None
        self._make_room(expected)
        added, sizes = read_columns(source, missing, scan, room)
        if added is None:
            measured |= {(parts, name): size for name, size in sizes.items()}
            return None
        self._make_room(size := sum(sizes.values()))
        size += old.size if (old := self._entries.pop(key, None)) else 0
        arrays = {**held, **added}
        height = sum(map(len, added[missing[0]]))
        columns = _in_schema_order(source, set(arrays))
        query = arrow_query(self._database, source, columns, height, partial(side_by_side, arrays))
        self._entries[key] = _Entry(query, size, arrays=arrays)
        return query

    def _keep_table(self, key: _Key, columns: Sequence[str], scan: ScanResult) -> SourceQuery:
        source, parts = key
        self._evict(key)
        self._make_room(source.estimate_bytes(columns, parts))
        name = new_table_name()
        try:
            create_table(self._database, name, source, columns, scan)
        except BaseException:
            self._database.execute(f"DROP TABLE IF EXISTS {name}")
            raise
        query = SourceQuery(f"SELECT *, rowid AS {ORDINAL} FROM {name}", columns)
        self._entries[key] = _Entry(query, source.estimate_bytes(columns, parts), name)
        return query

    def _is_in_use(self, key: _Key) -> bool:
        return any(key in queries for queries in self._in_use)

    def _make_room(self, size: int) -> None:
        for key in [key for key in self._entries if not self._is_in_use(key)]:
            cached_bytes = sum(entry.size for entry in self._entries.values())
            if cached_bytes + size <= self.budget and len(self._entries) < _MAX_TABLES:
                return
            self._evict(key)

    def _evict(self, key: _Key) -> None:
        if entry := self._entries.pop(key, None):
            self._drop(entry)

    def _drop(self, entry: _Entry) -> None:
        if entry.table:
            self._database.execute(f"DROP TABLE {entry.table}")

    def forget(self, source: Source) -> None:
        for key in [key for key in self._entries if key[0] is source]:
            self._evict(key)

    def drop_unreachable(self) -> None:
        """Drops the rows of sources that nothing but this cache refers to, since they cannot be asked for again."""
        entries = [(weakref.ref(source), parts, entry) for (source, parts), entry in self._entries.items()]
        self._entries = {}
        gc.collect()
        for reference, parts, entry in entries:
            if (source := reference()) is None:
                self._drop(entry)
            else:
                self._entries[source, parts] = entry

    def clear(self) -> None:
        self._make_room(self.budget + 1)


def _in_schema_order(source: Source, wanted: set[str]) -> list[str]:
    columns = [name for name in source.schema if name in wanted]
    # Even a count of rows needs one column, so the smallest is used.
    return columns or [min(source.schema, key=lambda name: source.estimate_bytes([name]))]
