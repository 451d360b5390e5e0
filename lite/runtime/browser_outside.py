"""HTTP and a host's backends in a Web Worker, through web/src/engine/worker/outside.ts."""

from collections.abc import Coroutine
from typing import Any, NamedTuple, TypeVar
from uuid import uuid4

from msgspec import json
from pyodide.ffi import can_run_sync, run_sync

from lite.errors import BackendError, NetworkError, TimedOutError
from lite.runtime.bridge import JsBlob, JsHost
from lite.runtime.browser_files import BrowserBlob, handle_of
from lite.runtime.contracts import Blob
from lite.runtime.outside import Grants, HostReply, HostRequest, HttpFailure, HttpRequest, HttpResponse, OutboundMessage

T = TypeVar("T")
_A_DAY = 86_400


def _to_json(message: NamedTuple) -> str:
    return json.encode(message._asdict()).decode()


class BrowserOutside:
    def __init__(self, host: JsHost) -> None:
        self._host = host

    def _blob(self, handle: JsBlob) -> Blob:
        return BrowserBlob(self._host, handle, uuid4().hex)

    def grants(self) -> Grants:
        return Grants(**self._host.workspace.grants.to_py())

    def secret(self, name: str) -> str | None:
        return self._host.secret(name)

    def can_wait(self) -> bool:
        return bool(can_run_sync())

    def wait_for(self, work: Coroutine[Any, Any, T]) -> T:
        result: T = run_sync(work)
        return result

    async def ask(self, request: HostRequest) -> HostReply:
        reply = await self._host.outside.ask(_to_json(request))
        if failure := getattr(reply, "failure", None):
            raise (TimedOutError if failure.code == "timeout" else BackendError)(failure.message)
        data = getattr(reply, "data", None)
        return HostReply(json.decode(reply.value), None if data is None else self._blob(data))

    async def fetch(self, request: HttpRequest) -> HttpResponse | HttpFailure:
        if "network" in self.grants().backends:
            return await self._fetch_through_server(request)
        reply = await self._host.outside.fetch(_to_json(request))
        if isinstance(reply, str):
            return reply
        return HttpResponse(reply.status, reply.headers.to_py(), self._blob(reply.body), reply.url)

    async def _fetch_through_server(self, request: HttpRequest) -> HttpResponse | HttpFailure:
        """Only `lite serve` offers this. It enforces the request's time-out, which is not one for the whole answer."""
        try:
            value, body = await self.ask(HostRequest("network", "fetch", request._asdict(), _A_DAY))
        except BackendError as error:
            raise NetworkError(str(error)) from None
        failure: HttpFailure = value
        return failure if body is None else HttpResponse(body=body, **value)

    def send(self, message: OutboundMessage) -> None:
        self._host.send(
            _to_json(message.request),
            message.node,
            handle_of(message.data) if message.data else None,
            message.after_commit,
        )
