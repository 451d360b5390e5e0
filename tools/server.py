"""A plain static server on loopback, with no special headers."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any


class _Handler(SimpleHTTPRequestHandler):
    extensions_map = {".wasm": "application/wasm", ".js": "text/javascript", ".mjs": "text/javascript"}

    def __init__(self, *args: Any, folders: Mapping[str, Path]) -> None:
        self._folders = folders
        super().__init__(*args)

    def translate_path(self, path: str) -> str:
        prefix = max((prefix for prefix in self._folders if path.startswith(prefix)), key=len, default=None)
        if prefix is None:
            return ""
        self.directory = str(self._folders[prefix])
        return super().translate_path(path[len(prefix) - 1 :])

    def log_message(self, format: str, *args: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request: Any, client_address: Any) -> None:
        pass  # a browser hangs up whenever its worker is stopped


@contextmanager
def serving(folders: Mapping[str, Path], port: int = 0) -> Iterator[str]:
    """Serves each folder under its path, such as "/" or "/lite/", and gives the origin."""
    with _Server(("127.0.0.1", port), partial(_Handler, folders=folders)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
