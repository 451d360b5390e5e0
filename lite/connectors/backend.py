"""The hosts' backend contract, answered from a connections file. `lite run`, `lite serve` and Python all use it."""

import asyncio
import tempfile
import weakref
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from functools import cache, cached_property, partial
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any, TypeVar

from lite.connectors.connection import redact
from lite.connectors.connections_file import read_connections
from lite.connectors.connector import Call, Connector
from lite.connectors.kinds import ACTIONS, KINDS, missing_extra
from lite.errors import BackendError, LiteError, TimedOutError, did_you_mean
from lite.runtime.contracts import Blob, Spool
from lite.runtime.disk import DiskSpool
from lite.runtime.outside import Capability, Grants, HostReply, HostRequest, HttpFailure, HttpRequest, HttpResponse

if TYPE_CHECKING:
    from lite.connectors.web import Web

T = TypeVar("T")


async def in_thread(work: Callable[[], T]) -> T:
    """As `asyncio.to_thread`, except that a thread which hangs on a dead server cannot keep the process from ending."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    """It lasts as long as the process, because a frame may outlive the backend that fetched its rows."""
    return tempfile.TemporaryDirectory(prefix="lite-", ignore_cleanup_errors=True)


def _close(connectors: Mapping[Capability, Mapping[str, Connector]]) -> None:
    for named in connectors.values():
        for connector in named.values():
            connector.close()


class Backend:
    """Making one checks the whole file, and contacts no server."""

    def __init__(self, path: Path) -> None:
        file = read_connections(path)
        self.origins, self.secrets = file.origins, file.secrets
        self._connectors: dict[Capability, dict[str, Connector]] = {}
        # Made now: threads that asked at once would each make one, and all but one would be deleted.
        self._folder = Path(_scratch().name)
        self.close = weakref.finalize(self, _close, self._connectors)
        for connection in file.connections:
            kind = KINDS[connection.parts.scheme]
            try:
                self._connectors.setdefault(kind.capability, {})[connection.name] = kind.connector_for(connection)
            except LiteError as error:
                raise type(error)(
                    f"{path}, [{connection.name}]: {redact(str(error), connection.credentials)}"
                ) from None

    def grants(self) -> Grants:
        return Grants({capability: ACTIONS[capability] for capability in self._connectors}, self.origins)

    def spool(self) -> Spool:
        return DiskSpool(self._folder)

    async def fetch(self, request: HttpRequest) -> HttpResponse | HttpFailure:
        return await in_thread(partial(self._web.fetch, request))

    @cached_property
    def _web(self) -> "Web":
        try:
            from lite.connectors.web import Web
        except ImportError as error:
            raise missing_extra(error) from None
        return Web(self.origins, self.spool)

    async def answer(self, request: HostRequest, data: Blob | None = None) -> HostReply:
        """Raises BackendError or TimedOutError, with no credential in it. Cancelling the task cancels the call."""
        if request.action == "connections":
            return HostReply(list(self._connectors.get(request.capability, ())), None)
        connector = self.connector_for(request)
        connection, call = connector.connection, Call(request.settings, request.seconds, self.spool, data)
        deadline = asyncio.timeout(request.seconds)
        try:
            async with deadline:
                result: Any = await in_thread(lambda: getattr(connector, request.action)(call))
            return result if isinstance(result, HostReply) else HostReply(result, None)
        except Exception as error:
            if deadline.expired() or call.is_overdue:
                failure: LiteError = TimedOutError(
                    f'The connection "{connection.name}" did not finish in {request.seconds:g} seconds,'
                    " which is the step's time-out."
                )
            else:
                cause = redact(str(error).strip() or type(error).__name__, connection.credentials)
                failure = BackendError(f'The connection "{connection.name}" failed: {cause}')
        finally:
            call.cancel()
        # Raised out here, so that no traceback shows the library's own exception.
        raise failure

    def connector_for(self, request: HostRequest) -> Connector:
        """Raises if the file does not allow the request. It contacts no server."""
        if request.action not in self.grants().backends.get(request.capability, ()):
            raise BackendError(f"The connections file offers no {request.capability}.{request.action}.")
        connector = self._chosen(request)
        if request.action in ("write", "upsert"):
            connector.connection.require_writable()
        return connector

    def _chosen(self, request: HostRequest) -> Connector:
        named, name = self._connectors[request.capability], request.settings.get("connection")
        listing = f" Choose one of: {', '.join(named)}."
        if name:
            if name not in named:
                kind = request.capability.replace("_", " ")
                raise BackendError(f'There is no {kind} connection "{name}".{did_you_mean(name, named) or listing}')
            return named[name]
        fitting = [each for each in named.values() if len(named) == 1 or each.serves(request.settings)]
        if len(fitting) != 1:
            raise BackendError(f"The step names no connection.{listing}")
        return fitting[0]
