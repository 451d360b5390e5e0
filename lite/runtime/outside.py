"""What a platform may offer beyond the user's own files: the backends of a host page, and HTTP."""

from collections.abc import Coroutine, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias, TypeVar

from lite.runtime.contracts import Blob

T = TypeVar("T")
Capability: TypeAlias = Literal["database", "cloud", "kafka", "google_analytics", "sftp", "network"]


class Grants(NamedTuple):
    """The actions that the host offers for each capability, and the origins that the deployer allows."""

    backends: Mapping[str, Sequence[str]] = {}
    origins: Sequence[str] = ()


class HostRequest(NamedTuple):
    capability: Capability
    action: str
    settings: Mapping[str, Any]
    seconds: float


class HostReply(NamedTuple):
    """A read gives `data`, unless it found no rows, and `value` is then a name for it. Other actions give a value."""

    value: Any
    data: Blob | None


class OutboundMessage(NamedTuple):
    """A request with side effects, which is sent only once its run has succeeded."""

    request: HostRequest
    node: str | None
    data: Blob | None = None
    after_commit: bool = False


class HttpRequest(NamedTuple):
    url: str
    seconds: float
    method: str = "GET"
    headers: Sequence[tuple[str, str]] = ()
    body: str | None = None
    # With "manual", a redirect is not followed, and gives status 0.
    redirect: Literal["follow", "manual"] = "follow"


class HttpResponse(NamedTuple):
    """The names of its headers are in lower case. `url` is where any redirects ended."""

    status: int
    headers: Mapping[str, str]
    body: Blob
    url: str = ""


HttpFailure: TypeAlias = Literal["timeout", "unreachable", "cors"]


class Outside(Protocol):
    def grants(self) -> Grants: ...

    def secret(self, name: str) -> str | None: ...

    async def ask(self, request: HostRequest) -> HostReply:
        """Raise BackendError if the host fails, or TimedOutError."""

    async def fetch(self, request: HttpRequest) -> HttpResponse | HttpFailure: ...

    def send(self, message: OutboundMessage) -> None:
        """Queues it. The page delivers a run's messages."""

    def can_wait(self) -> bool:
        """Whether `wait_for` works just now. In a browser it needs JSPI."""

    def wait_for(self, work: Coroutine[Any, Any, T]) -> T: ...


class BlockingOutside(Outside, Protocol):
    """On CPython the engine can always wait, and there is no page to deliver a run's messages."""

    def deliver(self, after_commit: bool) -> None: ...
