"""What the engine needs from a platform."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import IO, Generic, Protocol, TypeVar

from arro3.core import DataType as ArrowType, RecordBatch

from lite.errors import LiteError

Key = TypeVar("Key")
Result = TypeVar("Result")

_PIECE_BYTES = 1 << 22
# Only a user's import may bring in the wheels that a deployer has added.
is_user_import = ContextVar("is_user_import", default=False)


class Blob(Protocol):
    """Bytes that need not be in memory."""

    @property
    def size(self) -> int: ...

    @property
    def identity(self) -> str:
        """Differs whenever the content does: caches rely on it."""

    def open(self) -> IO[bytes]:
        """A seekable reader."""


class Spool(Protocol):
    """A temporary file that collects bytes outside Python's heap."""

    @property
    def file(self) -> IO[bytes]: ...

    def finish(self) -> Blob: ...


class Draft(Protocol):
    """A copy of a file that SQL can change."""

    @property
    def path(self) -> str: ...

    def finish(self) -> Blob: ...


class DatabaseError(LiteError):
    """DuckDB's own message. The engine turns it into one for users."""


@dataclass(frozen=True, eq=False)
class ArrowRows:
    """Rows that stay outside DuckDB. `height` helps it to order joins, and may be an estimate.

    `read` is called for each pass, with the positions of at least one column. Its arrays have exactly these `types`,
    except that text may be a dictionary with 32-bit keys.
    """

    types: Sequence[ArrowType]
    height: int
    read: Callable[[Sequence[int]], Iterator[RecordBatch]]


class Database(Protocol):
    """A DuckDB that can read no file but those mounted, and load no extension."""

    @property
    def arrow_scan(self) -> Callable[[ArrowRows], str] | None:
        """Gives a FROM item that reads the row number and then the columns, for as long as the rows object lives.

        It is None on CPython, where DuckDB can read an Arrow stream only once, and cannot be told its length.
        """

    def execute(self, sql: str) -> None: ...

    @property
    def max_parallel_queries(self) -> int:
        """How many queries `run_in_parallel` runs at once. It is 1 where DuckDB has threads of its own."""

    def run_in_parallel(self, queries: Sequence[str], table: str | None) -> None:
        """Run the queries, and store their rows in order in a new `table` if one is named. Raise the first error."""

    def batches(self, sql: str) -> Iterator[RecordBatch]:
        """Stream a result. There is at least one batch, so an empty result has its schema."""

    def insert(self, table: str, batch: RecordBatch) -> None:
        """Append to an existing table, matching columns by position."""

    def mount(self, blob: Blob) -> str:
        """A path at which SQL can read the blob for as long as the blob object lives."""

    def draft(self, blob: Blob) -> Draft: ...


@dataclass(frozen=True)
class Job(Generic[Result]):
    """Work that another core can do. `call` is given the bytes of the blob's `ranges`, joined.

    It must be a pure function. It and its result are pickled, and may hold Arrow batches.
    `size` is about how many bytes the job takes in memory. A job of size 0 stays on this core, and is not pickled.
    """

    call: Callable[[bytearray], Result]
    size: int = 0
    blob: Blob | None = None
    ranges: Sequence[tuple[int, int]] = ()

    def run(self) -> Result:
        content = bytearray()
        if self.blob and self.ranges:
            with self.blob.open() as file:
                for start, end in self.ranges:
                    file.seek(start)
                    content += file.read(end - start)
        return self.call(content)


class Pool:
    """Runs jobs ahead of their use and on other cores, where a platform has a way to. This one runs them here."""

    def map(self, jobs: Iterable[tuple[Key, Job[Result]]]) -> Iterator[tuple[Key, Callable[[], Result]]]:
        """Each job's key, in order, with a function to call once. That returns the job's result, or raises its error."""
        return ((key, job.run) for key, job in jobs)


class Store(Protocol):
    """Durable blobs by key. Keys are paths with forward slashes."""

    def get(self, key: str) -> Blob | None: ...

    def keys(self, prefix: str) -> list[str]:
        """The keys under a folder, sorted. `prefix` ends with a slash."""

    def lock(self) -> AbstractContextManager[object]:
        """Keep other writers out, from a run's first read to its commit."""

    def commit(self, changes: Mapping[str, Blob | None]) -> None:
        """Apply all changes or none. None deletes a key."""


@dataclass(frozen=True)
class Entry:
    """A file or a folder. Times are seconds since 1970, and what a platform cannot know is None."""

    path: str
    is_folder: bool = False
    size: int | None = None
    modified: float | None = None
    created: float | None = None
    permissions: str | None = None


class ReadableFiles(Protocol):
    def open(self, path: str) -> Blob:
        """Raise MissingFileError if there is no such file."""

    def entry(self, path: str) -> Entry | None: ...

    def children(self, folder: str) -> list[Entry]:
        """What is directly in a folder, with paths that start with `folder`."""

    def absolute(self, path: str) -> str: ...


class Files(ReadableFiles, Protocol):
    """The user's files: a folder on disk, or the page's workspace."""

    def previous(self, path: str) -> Blob | None:
        """The file that saving to `path` would build on."""

    def save(self, path: str, blob: Blob, keep: bool = False) -> None:
        """With `keep`, a later run must be able to find it: the page otherwise only downloads it."""

    def create(self, path: str, blob: Blob) -> None:
        """Add a file to a Delta table's folder, under the read path. Fail if it exists, except for _last_checkpoint."""

    def within(self, read_from: str, write_to: str) -> "Files":
        """The same files, with relative paths taken from these folders."""


class Progress(Protocol):
    def __call__(self, text: str, fraction: float | None = None) -> None:
        """Say what the engine is doing and, if it is known, how much of that is done, from 0 to 1."""


@dataclass(frozen=True)
class Runtime:
    database: Database
    store: Callable[[], Store]
    files: Files
    spool: Callable[[], Spool]
    cache_bytes: int
    # Where DuckDB has its own Parquet reader, this mounts a file of so many rows for it. The content outlasts our own
    # write to that file.
    mount_parquet: Callable[[Blob, int], str] | None = None
    progress: Progress = lambda text, fraction=None: None
    pool: Pool = field(default_factory=Pool)
    # Returns a part of a blob without copying it, on a platform that can.
    slice_blob: Callable[[Blob, int, int], Blob] | None = None

    def part_of(self, blob: Blob, start: int, end: int) -> Blob:
        if (start, end) == (0, blob.size):
            return blob
        if self.slice_blob:
            return self.slice_blob(blob, start, end)
        spool = self.spool()
        with blob.open() as file:
            file.seek(start)
            for position in range(start, end, _PIECE_BYTES):
                spool.file.write(file.read(min(_PIECE_BYTES, end - position)))
        return spool.finish()

    def blob_of(self, data: bytes) -> Blob:
        spool = self.spool()
        spool.file.write(data)
        return spool.finish()


def read_bytes(blob: Blob, limit: int = -1) -> bytes:
    with blob.open() as file:
        return file.read(limit)


def lockdown(folder: str) -> list[str]:
    """Statements that confine DuckDB to one folder permanently. Their order matters."""
    return [
        "SET autoinstall_known_extensions = false",
        "SET autoload_known_extensions = false",
        "SET allowed_directories = ['{}']".format(folder.replace("'", "''")),
        "SET enable_external_access = false",
        "SET lock_configuration = true",
    ]
