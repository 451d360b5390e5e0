"""The runtime in a Web Worker, over the `PythonHost` object of web/src/engine/worker/host.ts."""

import io
import weakref
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import PurePosixPath
from typing import IO, Any
from uuid import uuid4

from arro3.core import RecordBatch
from arro3.io import read_ipc_stream, write_ipc_stream
from pyodide.ffi import JsException

from lite.errors import FileError, MissingFileError, did_you_mean
from lite.runtime.arrays import empty_batch
from lite.runtime.contracts import Blob, DatabaseError, Runtime, lockdown

_MOUNTS = "in/"


class _BlobReader(io.RawIOBase):
    def __init__(self, blob: "BrowserBlob") -> None:
        self._blob = blob
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._blob.size)[whence]
        if position < 0:
            raise OSError("negative seek position")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        try:
            count: int = self._blob.host.readInto(self._blob.handle, self._position, buffer)
        except JsException:
            raise FileError(f"{self._blob.name} was changed or moved after it was added. Add it again.") from None
        self._position += count
        return count

    def readall(self) -> bytes:
        buffer = bytearray(max(0, self._blob.size - self._position))
        self.readinto(buffer)
        return bytes(buffer)


class BrowserBlob:
    def __init__(self, host: Any, handle: Any, identity: str, name: str = "The file") -> None:
        self.host = host
        self.handle = handle
        self.identity = identity
        self.name = name
        self.size = int(handle.size)

    def open(self) -> IO[bytes]:
        # Each read is a round trip to the browser's blob store, so read in large pieces.
        return io.BufferedReader(_BlobReader(self), min(max(self.size, 1), 1 << 18))


class _BlobWriter(io.RawIOBase):
    def __init__(self, host: Any) -> None:
        self._host = host
        self._written = 0
        self.parts = host.newParts()

    def writable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._written

    def write(self, data: Any) -> int:
        self._host.appendPart(self.parts, data)
        self._written += len(data)
        return len(data)


class BrowserSpool:
    def __init__(self, host: Any) -> None:
        self._host = host
        self._writer = _BlobWriter(host)
        self.file: IO[bytes] = io.BufferedWriter(self._writer, 1 << 20)

    def finish(self) -> Blob:
        self.file.close()
        return BrowserBlob(self._host, self._host.joinParts(self._writer.parts), uuid4().hex)


@contextmanager
def _as_database_error() -> Iterator[None]:
    try:
        yield
    except JsException as error:
        raise DatabaseError(error.message) from None


class BrowserDatabase:
    def __init__(self, host: Any) -> None:
        self._host = host
        self._duckdb = host.database
        for statement in lockdown(_MOUNTS):
            self.execute(statement)

    def execute(self, sql: str) -> None:
        with _as_database_error():
            self._duckdb.execute(sql)

    def batches(self, sql: str) -> Iterator[RecordBatch]:
        with _as_database_error():
            cursor = self._duckdb.query(sql)
            try:
                while True:
                    piece = bytearray(cursor.fetch())
                    cursor.copyTo(piece)
                    reader = read_ipc_stream(io.BytesIO(piece))
                    schema = reader.schema
                    yield from reader
                    if cursor.done:
                        break
            finally:
                cursor.close()
        yield empty_batch(schema)

    def insert(self, table: str, batch: RecordBatch) -> None:
        stream = io.BytesIO()
        write_ipc_stream(batch, stream, compression=None)
        with _as_database_error():
            self._duckdb.insert(table, stream.getbuffer())

    def mount(self, blob: Blob) -> str:
        assert isinstance(blob, BrowserBlob)
        # DuckDB-Wasm matches registered names by prefix, so all have one length.
        path = f"{_MOUNTS}{uuid4().hex}"
        self._duckdb.mount(path, blob.handle)
        weakref.finalize(blob, self._duckdb.unmount, path)
        return path


class BrowserStore:
    """The page's copy of IndexedDB's handles. The page itself locks and commits what a call hands back."""

    def __init__(self, host: Any) -> None:
        self._host = host

    def get(self, key: str) -> Blob | None:
        stored = self._host.stored(key)
        return None if stored is None else BrowserBlob(self._host, stored.blob, stored.id, key)

    def keys(self, prefix: str) -> list[str]:
        return sorted(self._host.storedKeys(prefix))

    def lock(self) -> AbstractContextManager[object]:
        return nullcontext()

    def commit(self, changes: Mapping[str, Blob | None]) -> None:
        for key, blob in changes.items():
            self._host.change(key, handle_of(blob) if blob else None)


class BrowserFiles:
    def __init__(self, host: Any, read_from: str = "", write_to: str = "") -> None:
        self._host = host
        self._read_from = PurePosixPath(read_from)
        self._write_to = PurePosixPath(write_to)

    def within(self, read_from: str, write_to: str) -> "BrowserFiles":
        return BrowserFiles(self._host, str(self._read_from / read_from), str(self._write_to / write_to))

    def open(self, path: str) -> Blob:
        file = self._host.file(str(self._read_from / path))
        if file is None:
            raise MissingFileError(
                f"There is no file {path} in this workspace.{did_you_mean(path, self._host.paths())}"
            )
        return BrowserBlob(self._host, file.blob, file.id, path)

    def save(self, path: str, blob: Blob) -> None:
        self._host.download(str(self._write_to / path), handle_of(blob))


def handle_of(blob: Blob) -> Any:
    assert isinstance(blob, BrowserBlob)
    return blob.handle


def browser_runtime(host: Any) -> Runtime:
    return Runtime(
        database=BrowserDatabase(host),
        store=lambda: BrowserStore(host),
        files=BrowserFiles(host),
        spool=lambda: BrowserSpool(host),
        # DuckDB-Wasm has about 3 GiB; the rest is for sorts, joins and groups.
        cache_bytes=1280 << 20,
        progress=host.progress,
    )
