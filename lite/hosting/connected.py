"""`lite serve --connections`: the site, and a backend that only the page which was opened with the token can use.

web/src/app/localBackend.ts is the page's side. A request and its reply are each a line of JSON, followed by any data.
"""

import asyncio
import hmac
import select
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from http import HTTPStatus
from pathlib import Path
from secrets import token_urlsafe
from threading import Lock
from typing import Any
from urllib.parse import urlsplit

import msgspec

from lite.connectors.backend import Backend
from lite.errors import LiteError
from lite.hosting.folder import CONFIG
from lite.hosting.server import NO_CACHE, SiteHandler, listening
from lite.runtime.contracts import Blob
from lite.runtime.outside import HostReply, HostRequest, HttpRequest

_MAX_REQUEST_BYTES = 16 << 20
_PIECE_BYTES = 1 << 20


class Tokens:
    """`lasting` is good until the server stops. `once` is for the browser's command line, which other users can read."""

    def __init__(self) -> None:
        self.lasting, self.once = token_urlsafe(32), token_urlsafe(32)
        self._is_spent = Lock()

    def admits(self, given: str, to_start: bool) -> bool:
        if hmac.compare_digest(given.encode(), self.lasting.encode()):
            return True
        is_once = to_start and hmac.compare_digest(given.encode(), self.once.encode())
        return is_once and self._is_spent.acquire(blocking=False)


class _Request(msgspec.Struct):
    capability: Any
    action: str
    settings: dict[str, Any]
    seconds: float


class _Handler(SiteHandler):
    def __init__(self, *args: Any, site: Path, backend: Backend, tokens: Tokens) -> None:
        self._site, self._backend, self._tokens = site, backend, tokens
        super().__init__(*args, folders={"/": site}, headers=NO_CACHE)

    def parse_request(self) -> bool:
        """Another site can point its own name at 127.0.0.1, but its requests then carry that name."""
        if not super().parse_request():
            return False
        port = self.connection.getsockname()[1]
        hosts = [name if port == 80 else f"{name}:{port}" for name in ("127.0.0.1", "localhost")]
        if self.headers["Host"] not in hosts:
            self.send_error(HTTPStatus.FORBIDDEN, f"Open http://{hosts[0]}/ instead")
        return self.headers["Host"] in hosts

    def do_GET(self) -> None:
        if urlsplit(self.path).path != f"/{CONFIG}":
            return super().do_GET()
        config: dict[str, Any] = {}
        with suppress(OSError, msgspec.DecodeError):
            config = msgspec.json.decode((self._site / CONFIG).read_bytes(), type=dict[str, Any])
        self._reply(config | {"network": self._backend.origins, "connectors": True})

    def do_POST(self) -> None:
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        if self.headers["Origin"] != f"http://{self.headers['Host']}":
            self.send_error(HTTPStatus.FORBIDDEN, "Only the page that this server serves may ask")
        elif not self._tokens.admits(token, to_start=self.path == "/connectors/start"):
            self.send_error(HTTPStatus.UNAUTHORIZED, "Open the address that lite serve printed")
        elif self.path == "/connectors/start":
            backends = {**self._backend.grants().backends, "network": ["fetch"]}
            self._reply({"token": self._tokens.lasting, "backends": backends})
        elif self.path == "/connectors/ask":
            self._ask()
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _ask(self) -> None:
        try:
            reply = asyncio.run(self._answer(*self._read_request()))
        except LiteError as error:
            self._reply({"failure": {"code": error.code, "message": str(error)}})
        except (ValueError, TypeError):
            self.send_error(HTTPStatus.BAD_REQUEST)
        else:
            self._reply({"value": reply.value, "hasData": reply.data is not None}, reply.data)

    def _read_request(self) -> tuple[HostRequest, Blob | None]:
        size = int(self.headers.get("Content-Length", 0))
        line = self.rfile.readline(max(0, min(size, _MAX_REQUEST_BYTES)))
        request = HostRequest(*msgspec.structs.astuple(msgspec.json.decode(line, type=_Request)))
        if not line.endswith(b"\n"):
            return request, None
        spool, left = self._backend.spool(), size - len(line)
        while left:
            if not (piece := self.rfile.read(min(left, _PIECE_BYTES))):
                raise ConnectionAbortedError  # A part of the rows must not be written.
            left -= spool.file.write(piece)
        return request, spool.finish()

    async def _answer(self, request: HostRequest, data: Blob | None) -> HostReply:
        """The page hangs up on Stop. Leaving the event loop then cancels the call."""
        is_web = request.capability == "network"
        task = asyncio.create_task(self._fetch(request) if is_web else self._backend.answer(request, data))
        while not (await asyncio.wait([task], timeout=0.1))[0]:
            if select.select([self.connection], [], [], 0)[0]:
                raise ConnectionAbortedError
        return task.result()

    async def _fetch(self, request: HostRequest) -> HostReply:
        """Fetches for the page, so that an API which works with `lite run` needs no CORS here."""
        response = await self._backend.fetch(HttpRequest(**request.settings))
        if isinstance(response, str):
            return HostReply(response, None)
        return HostReply({"status": response.status, "headers": response.headers, "url": response.url}, response.body)

    def _reply(self, value: Mapping[str, Any], data: Blob | None = None) -> None:
        line = msgspec.json.encode(value) + b"\n"
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "application/octet-stream" if data else "application/json")
        self.send_header("Content-Length", str(len(line) + (data.size if data else 0)))
        self.send_header("Lite-Json-Length", str(len(line)))
        self.end_headers()
        self.wfile.write(line)
        if data:
            with data.open() as content:
                shutil.copyfileobj(content, self.wfile, _PIECE_BYTES)


@contextmanager
def serving_connected(site: Path, connections: Path, port: int = 0) -> Iterator[tuple[str, str]]:
    """Yields the page's address twice: to show to the user, and to start a browser with."""
    backend, tokens = Backend(connections), Tokens()
    try:
        with listening(port, partial(_Handler, site=site, backend=backend, tokens=tokens)) as origin:
            yield f"{origin}/#token={tokens.lasting}", f"{origin}/#token={tokens.once}"
    finally:
        backend.close()
