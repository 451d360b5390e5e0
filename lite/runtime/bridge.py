"""The types of the JavaScript objects that Python receives in the worker.

Each protocol mirrors a class or an interface in web/src/engine/worker, so its names are in camel case. Pyodide turns
`undefined` into None. An optional property may also be absent, so read those with `getattr`.
"""

from collections.abc import Awaitable, Iterator
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from lite.runtime.outside import HttpFailure

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer, WriteableBuffer

_T_co = TypeVar("_T_co", covariant=True)


class JsObject(Protocol[_T_co]):
    def to_py(self) -> _T_co: ...


class JsArray(JsObject[list[Any]], Protocol[_T_co]):
    def __iter__(self) -> Iterator[_T_co]: ...


class JsBytes(Protocol):
    """A Uint8Array."""

    def to_bytes(self) -> bytes: ...


class JsBlob(Protocol):
    size: int

    def slice(self, start: int, end: int) -> "JsBlob": ...


class JsStoredBlob(Protocol):
    """`StoredBlob`. Its id changes whenever its content does."""

    id: str
    blob: JsBlob


class JsDataset(JsStoredBlob, Protocol):
    name: str
    fileName: str


class JsFile(JsStoredBlob, Protocol):
    """`WorkspaceFile`. `blob` is absent until a large file is linked again, and `modified` is optional."""

    size: int
    modified: float


class JsWorkspace(Protocol):
    grants: JsObject[dict[str, Any]]


class JsCursor(Protocol):
    """`Cursor` in cursor.ts."""

    done: bool

    def fetch(self) -> int: ...
    def copyTo(self, target: "WriteableBuffer") -> None: ...
    def close(self) -> None: ...


class JsMemoryFile(Protocol):
    """`MemoryFile` in files.ts."""

    def toBlob(self) -> JsBlob: ...


class JsDatabase(Protocol):
    """`Database` in duckdb.ts."""

    deviceGigabytes: float | None
    spillFolder: str | None

    def query(self, sql: str) -> JsCursor: ...
    def insert(self, table: str, stream: "ReadableBuffer") -> None: ...
    def registerArrowScan(self, name: str, sources: object) -> None: ...
    def mount(self, path: str, blob: JsBlob) -> None: ...
    def unmount(self, path: str) -> None: ...
    def draft(self, path: str, blob: JsBlob) -> JsMemoryFile: ...


class JsPending(Protocol):
    """`Pending` in pending.ts."""

    isSettled: bool
    hasFailed: bool
    size: int

    def wait(self) -> Awaitable[None]: ...
    def copyTo(self, target: "WriteableBuffer") -> None: ...


class JsWorkerPool(Protocol):
    """`WorkerPool` in pool.ts."""

    maxWorkers: int
    pythonWorkers: int
    hasRoom: bool

    def runQueries(self, own: str, others: JsArray[str], table: str | None, setup: JsArray[str]) -> Awaitable[str]: ...
    def countWork(self, seconds: float) -> Awaitable[None]: ...
    def submit(self, call: "ReadableBuffer", blob: JsBlob | None, ranges: str) -> JsPending: ...
    def read(self, blob: JsBlob, ranges: str) -> JsPending: ...


class JsParsedFiles(Protocol):
    """`ParsedFiles` in parsedFiles.ts."""

    maxBytes: float

    def mayKeep(self, id: str) -> bool: ...
    def find(self, key: str) -> JsBlob | None: ...
    def offer(self, key: str, ids: JsArray[str], blob: JsBlob) -> None: ...


class JsBackendFailure(Protocol):
    code: str
    message: str


class JsBackendReply(Protocol):
    """`BackendReply`. `value` is JSON. `data` and `failure` are optional."""

    value: str
    data: JsBlob
    failure: JsBackendFailure


class JsHttpResponse(Protocol):
    status: int
    headers: JsObject[dict[str, str]]
    body: JsBlob
    url: str


class JsOutside(Protocol):
    """`Outside` in outside.ts. Requests are JSON."""

    def ask(self, request: str) -> Awaitable[JsBackendReply]: ...
    def fetch(self, request: str) -> Awaitable[JsHttpResponse | HttpFailure]: ...


class JsHost(Protocol):
    """`PythonHost` in host.ts."""

    database: JsDatabase
    pool: JsWorkerPool
    outside: JsOutside
    parsedFiles: JsParsedFiles
    workspace: JsWorkspace
    generation: int
    replacedBytes: int

    def progress(self, text: str, fraction: float | None = None) -> None: ...
    def trusts(self, codeOrFile: str) -> bool: ...
    def secret(self, name: str) -> str | None: ...

    # Wheels that are fetched on demand.
    def wheelFor(self, module: str) -> JsBytes | None: ...
    def isExtra(self, module: str) -> bool: ...

    # Reading and writing blobs.
    def readInto(self, blob: JsBlob, position: int, target: "WriteableBuffer") -> int: ...
    def newParts(self) -> JsArray[JsBlob]: ...
    def appendPart(self, parts: JsArray[JsBlob], data: "ReadableBuffer") -> None: ...
    def joinParts(self, parts: JsArray[JsBlob]) -> JsBlob: ...

    # The workspace's files, datasets and catalog.
    def file(self, path: str) -> JsFile | None: ...
    def isEdited(self, file: JsFile) -> bool: ...
    def paths(self, prefix: str = "") -> JsArray[str]: ...
    def datasets(self) -> JsArray[JsDataset]: ...
    def stored(self, key: str) -> JsStoredBlob | None: ...
    def storedKeys(self, prefix: str) -> JsArray[str]: ...

    # A call's outputs, which the page receives when the call ends.
    def takeOutputs(self) -> object: ...
    def change(self, key: str, blob: JsBlob | None) -> None: ...
    def download(self, path: str, blob: JsBlob, keep: bool) -> None: ...
    def send(self, request: str, node: str | None, data: JsBlob | None, afterCommit: bool) -> None: ...
    def output(self, name: str, blob: JsBlob) -> None: ...
