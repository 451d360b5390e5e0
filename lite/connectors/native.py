"""The engine's way out on CPython, where it can wait for an answer."""

import asyncio
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any, TypeVar

from lite.connectors.backend import Backend
from lite.connectors.connector import CANCEL_SECONDS
from lite.errors import LiteError, TimedOutError
from lite.outside.gate import BlockingGate
from lite.runtime.outside import Grants, HostReply, HostRequest, HttpFailure, HttpRequest, HttpResponse, OutboundMessage

T = TypeVar("T")


def wait_for(work: Coroutine[Any, Any, T]) -> T:
    """Runs it in a thread of its own, because the caller's may have an event loop already, as in a notebook."""
    loop, has_ended = asyncio.new_event_loop(), Event()
    task = loop.create_task(work)

    def run() -> None:
        loop.run_until_complete(asyncio.wait([task]))
        has_ended.set()

    Thread(target=run, daemon=True).start()
    try:
        while not has_ended.wait(0.2):
            pass  # On Windows, Ctrl+C does not end a wait that has no time-out.
    except KeyboardInterrupt:
        loop.call_soon_threadsafe(task.cancel)
        has_ended.wait(CANCEL_SECONDS)
        raise
    loop.close()
    return task.result()


class NativeOutside:
    """One run's use of a backend."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._messages: list[OutboundMessage] = []

    def grants(self) -> Grants:
        return self._backend.grants()

    def secret(self, name: str) -> str | None:
        return self._backend.secrets.get(name)

    def can_wait(self) -> bool:
        return True

    def wait_for(self, work: Coroutine[Any, Any, T]) -> T:
        return wait_for(work)

    async def ask(self, request: HostRequest) -> HostReply:
        return await self._backend.answer(request)

    async def fetch(self, request: HttpRequest) -> HttpResponse | HttpFailure:
        return await self._backend.fetch(request)

    def send(self, message: OutboundMessage) -> None:
        self._messages.append(message)

    def deliver(self, after_commit: bool) -> None:
        """Sends nothing if one of them names a connection that is missing or read-only."""
        due = [message for message in self._messages if message.after_commit == after_commit]
        for message in due:
            with _blaming(message, earlier=0):
                self._backend.connector_for(message.request)
        for earlier, message in enumerate(due):
            with _blaming(message, earlier):
                wait_for(self._backend.answer(message.request, message.data))


@contextmanager
def _blaming(message: OutboundMessage, earlier: int) -> Iterator[None]:
    try:
        yield
    except LiteError as error:
        doubt = " It may have acted all the same." * isinstance(error, TimedOutError)
        error.args = (f"{error}{doubt}{' What was sent before this has arrived.' * bool(earlier)}",)
        error.node = message.node
        raise


def new_gate(backend: Backend) -> BlockingGate:
    return BlockingGate(NativeOutside(backend))
