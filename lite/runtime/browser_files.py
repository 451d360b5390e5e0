"""Blobs and the workspace's files, in a Web Worker."""

import io
from functools import cached_property
from pathlib import PurePosixPath
from posixpath import join, normpath
from typing import IO, Any
from uuid import uuid4

from pyodide.ffi import JsException

from lite.errors import FileError, MissingFileError, OutOfMemoryError, did_you_mean
from lite.runtime.bridge import JsBlob, JsHost
from lite.runtime.contracts import Blob, Entry

# A blob of up to this size is assumed to have been stored, without reading it back.
_MAX_UNCHECKED_BYTES = 16 << 20
_PIECE_BYTES = 1 << 18


def _changed_error(name: str) -> FileError:
    return FileError(f"{name} was changed or moved after it was added. Add it again.")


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
            count = self._blob.host.readInto(self._blob.handle, self._position, buffer)
        except JsException:
            raise _changed_error(self._blob.name) from None
        self._position += count
        return count

    def readall(self) -> bytes:
        buffer = bytearray(max(0, self._blob.size - self._position))
        self.readinto(buffer)
        return bytes(buffer)


class BrowserBlob:
    def __init__(self, host: JsHost, handle: JsBlob, identity: str, name: str = "The file") -> None:
        self.host = host
        self.handle = handle
        self.identity = identity
        self.name = name
        self.size = int(handle.size)

    def open(self) -> IO[bytes]:
        # Each read is a round trip to the browser's blob store, so read in large pieces.
        return io.BufferedReader(_BlobReader(self), min(max(self.size, 1), _PIECE_BYTES))


class StoredBlob(BrowserBlob):
    """A blob of the catalog. It never changes, so a small one is fetched once, however often it is opened."""

    @cached_property
    def _content(self) -> bytes:
        return _BlobReader(self).readall()

    def open(self) -> IO[bytes]:
        return io.BytesIO(self._content) if self.size <= _PIECE_BYTES else super().open()


class _BlobWriter(io.RawIOBase):
    def __init__(self, host: JsHost) -> None:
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
    def __init__(self, host: JsHost) -> None:
        self._host = host
        self._writer = _BlobWriter(host)
        self.file: IO[bytes] = io.BufferedWriter(self._writer, 1 << 20)

    def finish(self) -> Blob:
        self.file.close()
        blob = BrowserBlob(self._host, self._host.joinParts(self._writer.parts), uuid4().hex)
        if blob.size > _MAX_UNCHECKED_BYTES:
            try:  # a browser that had no room for a blob says so only when it is read
                self._host.readInto(blob.handle, blob.size - 1, bytearray(1))
            except JsException:
                raise OutOfMemoryError(
                    f"The browser has no room for a file of {blob.size / 1e6:,.0f} MB. "
                    "Free some disk space, leave private browsing, or write fewer rows."
                ) from None
        return blob


def handle_of(blob: Blob) -> JsBlob:
    assert isinstance(blob, BrowserBlob)
    return blob.handle


def part_of(blob: Blob, start: int, end: int) -> Blob:
    assert isinstance(blob, BrowserBlob)
    return BrowserBlob(blob.host, blob.handle.slice(start, end), f"{blob.identity} {start} {end}", blob.name)


class BrowserFiles:
    """The workspace's files. It has no real folders: a folder is a prefix of some files' paths."""

    def __init__(self, host: JsHost, read_from: str = "", write_to: str = "") -> None:
        self._host = host
        self._read_from = PurePosixPath(read_from)
        self._write_to = PurePosixPath(write_to)

    def within(self, read_from: str, write_to: str) -> "BrowserFiles":
        return BrowserFiles(self._host, str(self._read_from / read_from), str(self._write_to / write_to))

    def absolute(self, path: str) -> str:
        return normpath(join(self._read_from, path))

    def open(self, path: str) -> Blob:
        return self._blob(self.absolute(path))

    def _blob(self, path: str) -> Blob:
        file = self._host.file(path)
        if file is None:
            hint = did_you_mean(path, self._host.paths())
            raise MissingFileError(f"There is no file {path} in this workspace.{hint}")
        if getattr(file, "isBusy", False):
            raise FileError(f"{path} is still being written. It is read as soon as it stops changing.")
        if getattr(file, "blob", None) is None:
            raise MissingFileError(f"{path} is too large to keep a copy of, so it must be linked again after a reload.")
        if self._host.isEdited(file):
            raise _changed_error(path)
        return BrowserBlob(self._host, file.blob, file.id, path)

    def entry(self, path: str) -> Entry | None:
        if (file := self._host.file(self.absolute(path))) is not None:
            modified = getattr(file, "modified", None)
            return Entry(path, size=file.size, modified=modified and modified / 1000)
        return Entry(path, is_folder=True) if self.absolute(path) == "." or self._names_in(path) else None

    def _names_in(self, folder: str) -> list[str]:
        prefix = "" if self.absolute(folder) == "." else self.absolute(folder).rstrip("/") + "/"
        return sorted({path[len(prefix) :].partition("/")[0] for path in self._host.paths(prefix)} - {""})

    def children(self, folder: str) -> list[Entry]:
        parent = str(PurePosixPath(folder))
        paths = (name if parent == "." else join(parent, name) for name in self._names_in(folder))
        return list(filter(None, map(self.entry, paths)))

    def previous(self, path: str) -> Blob | None:
        candidates = (normpath(folder / path) for folder in (self._write_to, self._read_from))
        return next((self._blob(candidate) for candidate in candidates if self._host.file(candidate) is not None), None)

    def save(self, path: str, blob: Blob, keep: bool = False) -> None:
        self._host.download(normpath(self._write_to / path), handle_of(blob), keep)

    def create(self, path: str, blob: Blob) -> None:
        self._host.download(self.absolute(path), handle_of(blob), True)
