"""The runtime on CPython: native DuckDB, and folders."""

import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import duckdb
from arro3.core import Array, DataType as ArrowType, RecordBatch, RecordBatchReader, Table

from lite.errors import LiteError
from lite.runtime.contracts import Blob, DatabaseError, Draft, Runtime, lockdown
from lite.runtime.disk import (
    DiskBlob,
    DiskFiles,
    DiskSpool,
    FolderStore,
    discard,
    kept_blobs,
    temporary_failure,
    temporary_file_errors,
)
from lite.runtime.patches.arro3 import empty_batch

_BATCH_ROWS = 65_536
# DuckDB gives batches of a million rows, and uses fewer threads for a stream. So only longer files are streamed.
STREAMED_ROWS = 1_000_000
_DISK_FULL = re.compile(r"IO Error: .*(No space left on device|Disk quota exceeded|not enough space on the disk)")


class NativeDatabase:
    max_parallel_queries = 1
    arrow_scan = None

    def __init__(self) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="lite-", ignore_cleanup_errors=True)
        self.folder = Path(self._scratch.name).resolve()
        self._mounts = self.folder / "in"
        self._mounts.mkdir()
        self._long_files: weakref.WeakKeyDictionary[Blob, str] = weakref.WeakKeyDictionary()
        self._duckdb = duckdb.connect(config={"temp_directory": str(self.folder / "spill")})
        self._duckdb.execute("SET GLOBAL TimeZone = 'UTC'; SET python_enable_replacements = false")
        for statement in lockdown(f"{self._mounts}{os.sep}"):
            self._duckdb.execute(statement)

    @contextmanager
    def _connection(self) -> Iterator[duckdb.DuckDBPyConnection]:
        try:
            with self._duckdb.cursor() as connection:
                connection.execute("PRAGMA disable_progress_bar")
                yield connection
        except duckdb.Error as error:
            raise self._failure(str(error)) from None
        except RuntimeError as error:
            # DuckDB wraps a Ctrl+C that arrives during a query.
            raise (error.__cause__ if isinstance(error.__cause__, KeyboardInterrupt) else error) from None

    def _failure(self, message: str) -> LiteError:
        full = None if "lite:" in message else _DISK_FULL.search(message)
        return temporary_failure(self.folder, full[1]) if full else DatabaseError(message)

    def execute(self, sql: str) -> None:
        with self._connection() as connection:
            connection.execute(sql)

    def run_in_parallel(self, queries: Sequence[str], table: str | None) -> None:
        (query,) = queries
        self.execute(f"CREATE TABLE {table} AS {query}" if table else query)

    def batches(self, sql: str) -> Iterator[RecordBatch]:
        with self._connection() as connection:
            try:
                result = connection.sql(sql)
                if is_streamed := any(name in sql for name in self._long_files.values()):
                    result.fetchmany(0)  # Otherwise DuckDB computes and holds all the rows before it gives any.
                reader = RecordBatchReader.from_arrow(result)
                schema = reader.schema
                yield from _split_batches(reader, copies=is_streamed)
            except duckdb.Error:
                raise
            except Exception as error:  # arro3 relays an error met in mid-stream as a plain Exception
                raise self._failure(str(error).removeprefix("C Data interface error: ")) from None
            yield empty_batch(schema)

    def insert(self, table: str, batch: RecordBatch) -> None:
        with self._connection() as connection:
            connection.from_arrow(Table.from_batches([batch])).insert_into(table)

    def mount(self, blob: Blob) -> str:
        assert isinstance(blob, DiskBlob)
        link = self._mounts / uuid4().hex
        weakref.finalize(blob, discard, link)
        if not _try_link(link, blob.path):
            with blob.open() as original, temporary_file_errors(self.folder), link.open("wb") as copy:
                shutil.copyfileobj(original, copy, 1 << 22)
        return str(link)

    def mount_and_keep(self, blob: Blob, rows: int) -> str:
        assert isinstance(blob, DiskBlob)
        if blob not in kept_blobs:
            kept_blobs[blob] = Path(self.mount(blob))
        if rows > STREAMED_ROWS:
            self._long_files[blob] = kept_blobs[blob].name
        return str(kept_blobs[blob])

    def draft(self, blob: Blob) -> Draft:
        copy = DiskSpool(self._mounts)
        with blob.open() as original:
            shutil.copyfileobj(original, copy.file)
        copy.close()
        return copy


def _try_link(link: Path, path: Path) -> bool:
    """On Windows an ordinary user may make no symbolic link, and a hard link only within one drive."""
    with suppress(OSError):
        link.symlink_to(path)
        return True
    # There a hard link to a read-only file cannot be deleted without making the file writable.
    if os.access(path, os.W_OK):
        with suppress(OSError):
            os.link(path, link)
            return True
    return False


def _split_batches(reader: RecordBatchReader, copies: bool) -> Iterator[RecordBatch]:
    """Unlike copies, a slice keeps its whole batch in memory while the next is being made."""
    for batch in reader:
        for start in range(0, batch.num_rows, _BATCH_ROWS):
            rows = range(start, min(start + _BATCH_ROWS, batch.num_rows))
            yield batch.take(Array(rows, ArrowType.int64())) if copies else batch.slice(start, len(rows))
        del batch


def native_runtime() -> Runtime:
    database = NativeDatabase()
    return Runtime(
        database=database,
        store=lambda: FolderStore(Path(os.environ.get("LITE_HOME", "~/.lite-flows")).expanduser()),
        files=DiskFiles(),
        spool=lambda: DiskSpool(database.folder),
        cache_bytes=4 << 30,
        mount_parquet=database.mount_and_keep,
    )
