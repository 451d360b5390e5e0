"""The parse cache's entries in a Web Worker, over `ParsedFiles` of web/src/engine/worker/parsedFiles.ts."""

from collections.abc import Sequence

from pyodide.ffi import to_js

from lite.runtime.bridge import JsHost
from lite.runtime.browser_files import BrowserBlob, handle_of
from lite.runtime.contracts import Blob


class BrowserParsedFiles:
    def __init__(self, host: JsHost) -> None:
        self._host = host
        self._files = host.parsedFiles

    @property
    def max_bytes(self) -> int:
        return int(self._files.maxBytes)

    def may_keep(self, identity: str) -> bool:
        return self._files.mayKeep(identity)

    def get(self, key: str) -> Blob | None:
        handle = self._files.find(key)
        return None if handle is None else BrowserBlob(self._host, handle, key)

    def put(self, key: str, identities: Sequence[str], blob: Blob) -> None:
        self._files.offer(key, to_js(list(identities)), handle_of(blob))
