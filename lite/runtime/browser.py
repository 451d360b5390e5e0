"""The runtime in a Web Worker, over the `PythonHost` object of web/src/engine/worker/host.ts."""

import io
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from uuid import uuid4

from arro3.core import RecordBatch
from arro3.io import read_ipc_stream, write_ipc_stream
from pyodide.ffi import JsException, can_run_sync, run_sync, to_js

from lite.runtime.bridge import JsCursor, JsHost
from lite.runtime.browser_files import BrowserBlob, BrowserFiles, BrowserSpool, StoredBlob, handle_of, part_of
from lite.runtime.browser_pool import BrowserPool
from lite.runtime.browser_scans import ArrowScans
from lite.runtime.contracts import Blob, DatabaseError, Draft, Runtime, lockdown
from lite.runtime.patches.arro3 import empty_batch

_MOUNTS = "in/"


def _address_space(host: JsHost) -> int:
    """What WebAssembly can address, or the device's memory if that is less."""
    return int(min(host.database.deviceGigabytes or 4, 4) * (1 << 30))


def _memory_settings(host: JsHost) -> list[str]:
    if not (folder := host.database.spillFolder):
        return [f"SET memory_limit = '{_address_space(host) * 3 // 4} bytes'"]
    return [
        f"SET memory_limit = '{_address_space(host) * 3 // 8} bytes'",
        f"SET temp_directory = '{folder}'",
        # DuckDB cannot see the disk, and would assume 1.7 GB. The browser's quota is the limit.
        "SET max_temp_directory_size = 'none'",
    ]


class BrowserDatabase:
    def __init__(self, host: JsHost) -> None:
        self._host = host
        self._duckdb = host.database
        self._scans = ArrowScans(host.database)
        self.arrow_scan = self._scans.from_item
        for statement in [*_memory_settings(host), *lockdown(_MOUNTS)]:
            self.execute(statement)

    @contextmanager
    def _as_database_error(self) -> Iterator[None]:
        try:
            yield
        except JsException as error:
            raise self._scans.take_error() or DatabaseError(error.message) from None

    def execute(self, sql: str) -> None:
        with self._as_database_error():
            cursor = self._duckdb.query(sql)
            try:
                while not cursor.done:
                    self._fetch(cursor)
            finally:
                cursor.close()

    def _fetch(self, cursor: JsCursor) -> int:
        """DuckDB cannot wait for the pool, so it pauses now and then, and its sources then work ahead."""
        while not (size := cursor.fetch()):
            self._scans.work_ahead()
        return size

    @property
    def max_parallel_queries(self) -> int:
        return 1 + self._host.pool.maxWorkers if can_run_sync() else 1

    def run_in_parallel(self, queries: Sequence[str], table: str | None) -> None:
        own = f"CREATE TABLE {table} AS {queries[0]}" if table else queries[0]
        if len(queries) == 1:
            return self.execute(own)
        if error := run_sync(self._host.pool.runQueries(own, to_js(queries[1:]), table, to_js(lockdown(_MOUNTS)))):
            if table:
                self.execute(f"DROP TABLE IF EXISTS {table}")
            raise self._scans.take_error() or DatabaseError(error)

    def batches(self, sql: str) -> Iterator[RecordBatch]:
        with self._as_database_error():
            cursor = self._duckdb.query(sql)
            try:
                while True:
                    piece = bytearray(self._fetch(cursor))
                    cursor.copyTo(piece)
                    rows = read_ipc_stream(piece).read_all()
                    schema = rows.schema
                    # DuckDB's batches are so small that Python's work on each would cost more than joining them.
                    yield from (rows.combine_chunks() if len(rows.chunk_lengths) > 1 else rows).to_batches()
                    if cursor.done:
                        break
            finally:
                cursor.close()
        yield empty_batch(schema)

    def insert(self, table: str, batch: RecordBatch) -> None:
        stream = io.BytesIO()
        write_ipc_stream(batch, stream, compression=None)
        with self._as_database_error():
            self._duckdb.insert(table, stream.getbuffer())

    def mount(self, blob: Blob) -> str:
        path = f"{_MOUNTS}{uuid4().hex}"
        self._duckdb.mount(path, handle_of(blob))
        weakref.finalize(blob, self._duckdb.unmount, path)
        return path

    def draft(self, blob: Blob) -> Draft:
        return _BrowserDraft(self._host, blob)


class _BrowserDraft:
    def __init__(self, host: JsHost, blob: Blob) -> None:
        self.path = f"{_MOUNTS}{uuid4().hex}"
        self._host = host
        self._file = host.database.draft(self.path, handle_of(blob))
        for path in (f"{self.path}.wal", self.path):
            weakref.finalize(self, host.database.unmount, path)

    def finish(self) -> Blob:
        return BrowserBlob(self._host, self._file.toBlob(), uuid4().hex)


class BrowserStore:
    """Reads the page's handles to the blobs in IndexedDB. The page takes the lock, and commits a call's changes."""

    def __init__(self, host: JsHost) -> None:
        self._host = host

    def get(self, key: str) -> Blob | None:
        stored = self._host.stored(key)
        return None if stored is None else StoredBlob(self._host, stored.blob, stored.id, key)

    def keys(self, prefix: str) -> list[str]:
        return sorted(self._host.storedKeys(prefix).to_py())

    def lock(self) -> AbstractContextManager[object]:
        return nullcontext()

    def commit(self, changes: Mapping[str, Blob | None]) -> None:
        for key, blob in changes.items():
            self._host.change(key, handle_of(blob) if blob else None)


def browser_runtime(host: JsHost) -> Runtime:
    return Runtime(
        database=BrowserDatabase(host),
        store=lambda: BrowserStore(host),
        files=BrowserFiles(host),
        spool=lambda: BrowserSpool(host),
        # Less than DuckDB's limit, so that cached tables go to disk only while a step needs their memory.
        cache_bytes=_address_space(host) * 5 // 16,
        progress=host.progress,
        pool=BrowserPool(host.pool, max_bytes=_address_space(host) // 8),
        slice_blob=part_of,
    )
