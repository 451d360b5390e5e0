"""The parse cache: the proven types and parsed columns of the user's stored files, kept from one visit to the next.

An entry is written while the engine is idle, from the rows that a read has left in memory, so it costs no second parse.
"""

import datetime
import hashlib
import weakref
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from typing import IO, cast

import msgspec
from arro3.core import Array, ChunkedArray

from lite.engine.arrow import to_storage
from lite.engine.core import Engine, all_rows
from lite.engine.loading import SourceQuery
from lite.errors import LiteError
from lite.formats.cells import Reject
from lite.formats.files.file_tree import FileTree
from lite.formats.options import ReadOptions
from lite.formats.reading import parsed_file
from lite.formats.reading.file_selection import FileSelection
from lite.formats.reading.parsed_file import DamagedEntry, Footer, ParsedFile, Piece, StoredNotice
from lite.formats.reading.parsed_source import ParsedSource
from lite.formats.reading.source import FileSource, open_file_source
from lite.plan.relations import Scan
from lite.runtime.parsed_files import ParsedFiles
from lite.sql.compiler import ORDINAL

# Smaller files are parsed in about the time that it takes to open an entry.
_MIN_FILE_BYTES = 1 << 20
# These need no parsing. The rows of a database also depend on its query, which may read the clock.
_NOT_KEPT = {"parquet", "ipc", "ipc_stream", "bytes", "duckdb", "sqlite"}
# A call waits for at most one batch to be written, and a first preview reads one.
_BATCH_BYTES, _MIN_BATCH_ROWS = 2 << 20, 2048
_MAX_REJECTS = 10_000


class ParseCache:
    def __init__(self, engine: Engine, files: ParsedFiles) -> None:
        self._engine, self._files = engine, files
        # The key and file ids of each read that parses its files, and the columns that were last offered for it.
        self._watched: weakref.WeakKeyDictionary[FileSource, tuple[str, list[str]]] = weakref.WeakKeyDictionary()
        self._offered: weakref.WeakKeyDictionary[FileSource, set[str]] = weakref.WeakKeyDictionary()
        self._writing: Iterator[bool] = iter(())

    def open(
        self, tree: FileTree, selection: FileSelection, options: ReadOptions, known: Sequence[str]
    ) -> FileSource | ParsedSource:
        """Like `open_file_source`, but from an entry if there is one."""
        engine = self._engine
        if not (identified := self._identify(tree, selection, options)):
            return open_file_source(engine, tree, selection, options, known)

        def open_files() -> FileSource:
            self._watched[source := open_file_source(engine, tree, selection, options)] = identified
            return source

        def find() -> ParsedSource | None:
            with suppress(DamagedEntry):
                if blob := self._files.get(identified[0]):
                    return ParsedSource(engine, ParsedFile(blob, identified[0]), open_files)
            return None

        if (parsed := engine.remember(("parsed", identified[0]), find)) and parsed.schema.keys() >= set(known):
            return parsed
        # A known name that the files lack may rename one of their columns, and that makes it another source.
        plain, source = open_files(), open_file_source(engine, tree, selection, options, known)
        return parsed if parsed and source is plain else source

    def _identify(self, tree: FileTree, selection: FileSelection, options: ReadOptions) -> tuple[str, list[str]] | None:
        if sum(entry.size or 0 for entry in selection.entries) < _MIN_FILE_BYTES:
            return None
        paths = [*(entry.path for entry in selection.entries), *filter(None, [options.xsd])]
        ids = [str(cast(tuple[object, ...], tree.version(path))[-1]) for path in paths]
        if not all(map(self._files.may_keep, ids)):
            return None
        year = datetime.date.today().year  # The question about years of two digits depends on it.
        key = msgspec.json.encode([ids, list(map(tree.files.absolute, paths)), selection, options, year])
        return hashlib.sha256(key).hexdigest(), ids

    def write_some(self) -> bool:
        """Writes one batch of an entry, and returns whether there may be more to do."""
        try:
            if next(self._writing, False):
                return True
        except LiteError:  # There is no memory or room to spare, so the files will be parsed again.
            return True
        for source, (key, ids) in list(self._watched.items()):
            columns = self._columns_in_memory(source)
            if not set(columns) <= self._offered.setdefault(source, set()):
                self._offered[source] = set(columns)
                self._writing = self._write(source, columns, key, ids)
                return True
        return False

    def _cached(self, source: FileSource) -> SourceQuery:
        with self._engine.working():
            return self._engine.cache.rows(source, [])

    def _columns_in_memory(self, source: FileSource) -> Sequence[str]:
        return self._cached(source).columns if self._engine.cache.is_cached(source, []) else []

    def _write(self, source: FileSource, columns: Sequence[str], key: str, ids: list[str]) -> Iterator[bool]:
        """Calls run between its steps, so it gives up if one has changed what is in memory."""
        engine, size = self._engine, source.estimate_bytes(columns)
        formats = {each.cells.detected["format"] for each in source.outcomes if each.cells}
        if formats & _NOT_KEPT or size > self._files.max_bytes:
            return
        schema, height = dict(source.schema), engine.count(Scan((), source))
        rejects = [Reject(*row) for row in engine.rows(Scan((), source.rejects), all_rows)]
        if not height or len(rejects) > _MAX_REJECTS:
            return
        spool, step = engine.runtime.spool(), max(_MIN_BATCH_ROWS, _BATCH_BYTES * height // max(size, 1))
        pieces: dict[str, list[Piece]] = {name: [] for name in columns}
        written = 0
        for arrays in self._batches(source, columns, step):
            yield True
            for name, array in zip(columns, arrays, strict=True):
                pieces[name].append(parsed_file.write_array(spool.file, to_storage(array, schema[name])))
            written += len(arrays[0])
            yield True
            if self._columns_in_memory(source) != columns or source.schema != schema:
                self._offered.pop(source, None)
                return
        parsed_file.write_footer(spool.file, _footer(spool.file, source, key, height, pieces, rejects))
        with suppress(DamagedEntry):
            if written == height and ParsedFile(blob := spool.finish(), key).schema == schema:
                self._files.put(key, ids, blob)

    def _batches(self, source: FileSource, columns: Sequence[str], step: int) -> Iterator[Sequence[Array]]:
        """A table is read by one query for each batch, so that no query stays open while a call runs."""
        engine, names = self._engine, ", ".join(source.sql_names[name] for name in columns)
        if in_place := self._cached(source).rows:
            for batch in in_place.read(range(len(columns))):
                for start in range(0, batch.num_rows, step):
                    yield batch.slice(start, min(step, batch.num_rows - start)).columns
            return
        for start in count(0, step):
            rows = f"({self._cached(source).sql}) WHERE {ORDINAL} >= {start} AND {ORDINAL} < {start + step}"
            with engine.working():
                batches = [each for each in engine.database.batches(f"SELECT {names} FROM {rows}") if each.num_rows]
            if not batches:
                return
            by_column = zip(*(batch.columns for batch in batches), strict=True)
            yield [ChunkedArray(list(arrays)).combine_chunks() for arrays in by_column]


def _footer(
    file: IO[bytes], source: FileSource, key: str, height: int, pieces: dict[str, list[Piece]], rejects: list[Reject]
) -> Footer:
    return Footer(
        key=key,
        name=source.name,
        schema=parsed_file.write_schema(file, source.schema),
        height=height,
        columns=pieces,
        sizes={
            name: sum(piece.size for piece in pieces[name]) if name in pieces else source.estimate_bytes([name])
            for name in source.schema
        },
        unproven=source.unproven,
        notices=list(map(StoredNotice.of, source.notices)),
        detected=source.detected,
        suggestions=source.suggestions,
        fingerprint=source.fingerprint,
        rejects=rejects,
    )
