"""The outside as a Web Worker reaches it, over web/src/engine/worker/outside.ts."""

from typing import Any
from uuid import uuid4

from msgspec import json

from lite.errors import BackendError, TimedOutError
from lite.runtime.browser_files import BrowserBlob, handle_of
from lite.runtime.contracts import Blob
from lite.runtime.outside import Grants, HostReply, HostRequest, HttpFailure, HttpRequest, HttpResponse, OutboundMessage


def _text(message: Any) -> str:
    return json.encode(message._asdict()).decode()


class BrowserOutside:
    def __init__(self, host: Any) -> None:
        self._host = host

    def _blob(self, handle: Any) -> Blob:
        return BrowserBlob(self._host, handle, uuid4().hex)

    def grants(self) -> Grants:
        return Grants(**self._host.workspace.grants.to_py())

    def secret(self, name: str) -> str | None:
        secret: str | None = self._host.secret(name)
        return secret

    async def ask(self, request: HostRequest) -> HostReply:
        reply = await self._host.outside.ask(_text(request))
        if failure := getattr(reply, "failure", None):
            raise (TimedOutError if failure.code == "timeout" else BackendError)(failure.message)
        data = getattr(reply, "data", None)
        return HostReply(json.decode(reply.value), None if data is None else self._blob(data))

    async def fetch(self, request: HttpRequest) -> HttpResponse | HttpFailure:
        reply: Any = await self._host.outside.fetch(_text(request))
        if isinstance(reply, str):
            return reply  # type: ignore[return-value]
        return HttpResponse(reply.status, reply.headers.to_py(), self._blob(reply.body), reply.url)

    def send(self, outbound_message: OutboundMessage) -> None:
        self._host.send(
            _text(outbound_message.request),
            outbound_message.node,
            outbound_message.data and handle_of(outbound_message.data),
            outbound_message.after_commit,
        )
