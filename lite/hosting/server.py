"""A plain static server on loopback."""

import errno
import os
import sys
import time
import webbrowser
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any

from lite.errors import SettingsError

# Left to guess, a browser would keep the old index.html for a while after an upgrade.
NO_CACHE = {"Cache-Control": "no-cache"}


class SiteHandler(SimpleHTTPRequestHandler):
    # The system's table of MIME types may lack these, or on Windows have them wrong.
    extensions_map = {
        ".css": "text/css",
        ".html": "text/html",
        ".js": "text/javascript",
        ".json": "application/json",
        ".mjs": "text/javascript",
        ".svg": "image/svg+xml",
        ".txt": "text/plain; charset=utf-8",
        ".wasm": "application/wasm",
        ".webmanifest": "application/manifest+json",
        ".woff2": "font/woff2",
    }

    def __init__(self, *args: Any, folders: Mapping[str, Path], headers: Mapping[str, str]) -> None:
        self._folders, self._added_headers = folders, headers
        super().__init__(*args)

    def translate_path(self, path: str) -> str:
        prefix = max((prefix for prefix in self._folders if path.startswith(prefix)), key=len, default=None)
        if prefix is None:
            return ""
        self.directory = str(self._folders[prefix])
        return super().translate_path(path[len(prefix) - 1 :])

    def end_headers(self) -> None:
        for name, value in self._added_headers.items():
            self.send_header(name, value)
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64
    allow_reuse_address = os.name != "nt"  # there it would take a port that is in use

    def handle_error(self, request: Any, client_address: Any) -> None:
        pass  # a browser hangs up whenever its worker is stopped


def _listen(port: int, handler: Callable[..., SiteHandler]) -> _Server:
    try:
        return _Server(("127.0.0.1", port), handler)
    except OverflowError:
        raise SettingsError(f"A port is a number up to 65535, not {port}.") from None
    except OSError as error:
        problem = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
        raise SettingsError(f"Port {port} {problem}. Choose another with --port.") from None


@contextmanager
def listening(port: int, handler: Callable[..., SiteHandler]) -> Iterator[str]:
    """Yields the origin."""
    with _listen(port, handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def serving(
    folders: Mapping[str, Path], port: int = 0, headers: Mapping[str, str] | None = None
) -> AbstractContextManager[str]:
    """Serves each folder under its path, such as "/" or "/lite/", and yields the origin."""
    return listening(port, partial(SiteHandler, folders=folders, headers=headers or {}))


def show_until_interrupted(address: str, for_browser: str) -> None:
    with suppress(KeyboardInterrupt):
        print(f"Lite Flows is at {address} (Ctrl+C stops it)", flush=True)
        if sys.stdout.isatty():
            webbrowser.open(for_browser)
        while True:
            time.sleep(60)  # on Windows, Ctrl+C does not end a wait for a lock
