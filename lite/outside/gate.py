"""Every request to a backend or the web goes through the gate, which checks capabilities and caches the responses.

In a browser the engine cannot wait for a response. A node that needs one raises NotFetchedError, the worker awaits the
request, and the call is repeated. On CPython, `BlockingGate` waits.
"""

from collections.abc import Awaitable, Callable
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from msgspec import json

from lite.errors import CapabilityError, LimitError, LiteError, NotFetchedError
from lite.notices import Notice
from lite.runtime.outside import BlockingOutside, Capability, Grants, HostReply, HostRequest, Outside

T = TypeVar("T")
SAMPLE_ROWS = 1_000
SAMPLED = Notice("These rows are a sample. A run fetches all, and their types may then widen.")
# Each round repeats the call, so a long series of reads takes quadratic time. After this many, we wait where we can.
_ROUNDS_BEFORE_WAITING = 8
# A call that never asks again for what was fetched for it would be repeated for ever.
_MAX_WASTED_ROUNDS = 10
# The number of responses that stay cached for previews.
_MAX_CACHED = 32

_BACKENDS: dict[Capability, str] = {
    "database": "a database",
    "cloud": "cloud storage",
    "kafka": "Kafka",
    "google_analytics": "Google Analytics",
    "sftp": "an SFTP server",
}


def reason_for(capability: Capability) -> str:
    """Why a node that needs it is off."""
    if capability == "network":
        return 'Fetching from the web is off. List the origins under "network", in config.json or a connections file.'
    return (
        f"There is no connection to {_BACKENDS[capability]}. Name one in a connections file, for lite serve or lite run"
        f" with --connections. A site that embeds Lite Flows can instead supply backends.{capability}."
    )


class Fetched(NamedTuple, Generic[T]):
    value: T
    is_sample: bool


class Gate:
    def __init__(self, outside: Outside | None = None) -> None:
        self._outside = outside
        # A preview fetches nothing, so that neither opening a flow nor typing in it sends a request.
        self.fetches: Literal["nothing", "samples", "all"] = "nothing"
        # Increases whenever the cache changes.
        self.version = 0
        self._cache: dict[bytes, Fetched[Any] | LiteError] = {}
        self._fresh: set[bytes] = set()
        self._latest: set[bytes] = set()
        self._last_round: set[bytes] = set()
        self._pending: dict[bytes, tuple[Callable[[bool], Awaitable[Any]], bool]] = {}
        self._rounds = self._wasted_rounds = 0

    @property
    def outside(self) -> Outside:
        assert self._outside, "a capability must be required first"
        return self._outside

    @property
    def grants(self) -> Grants:
        return self._outside.grants() if self._outside else Grants()

    def require(self, capability: Capability, *actions: str) -> None:
        grants = self.grants
        offered = grants.origins if capability == "network" else grants.backends.get(capability)
        if not offered:
            raise CapabilityError(reason_for(capability))
        if missing := next((action for action in actions if action not in offered), None):
            raise CapabilityError(f"This needs backends.{capability}.{missing}, which the site does not supply.")

    def begin_call(self) -> None:
        # Everything from the last fetch stays cached, however much it is. Otherwise its flow could never be previewed.
        self._latest = self._fresh or self._latest
        recent = {*list(self._cache)[-_MAX_CACHED:], *self._latest}
        self._cache = {key: cached for key, cached in self._cache.items() if key in recent}
        self._fresh, self._pending, self._last_round = set(), {}, set()
        self._rounds = self._wasted_rounds = 0

    def fetched(self, what: object, fetch: Callable[[bool], Awaitable[T]]) -> Fetched[T]:
        """The cached response for `what`. If it must be fetched first, queue `fetch` and raise NotFetchedError.

        The argument of `fetch` says whether a sample is enough. A call that fetches never reuses the responses of
        earlier calls.
        """
        key = json.encode(what)
        if self.fetches != "nothing" and key not in self._fresh:
            if self._wasted_rounds >= _MAX_WASTED_ROUNDS:
                raise LimitError(
                    "The request is different each time that the run starts over, so it may depend on the clock or on"
                    " chance. Give such a value as a parameter of the run."
                )
            self._pending[key] = fetch, self.fetches == "samples"
            if self._rounds < _ROUNDS_BEFORE_WAITING or not self.outside.can_wait():
                raise NotFetchedError("Fetching.")
            self.outside.wait_for(self.fetch_pending())
        if key in self._last_round:
            self._wasted_rounds = 0
        cached = self._cache.get(key)
        if cached is None:
            raise NotFetchedError("Nothing is fetched until you ask for it, or run the flow.")
        if isinstance(cached, LiteError):
            raise type(cached)(
                str(cached), choices=cached.choices
            )  # a new one, since the runner marks it with its node
        return cached

    def ask(self, request: HostRequest) -> HostReply:
        self.require(request.capability, request.action)
        return self.fetched(request, lambda _: self.outside.ask(request)).value

    def deliver(self, after_commit: bool) -> None:
        """Called just before and just after a run is saved. In a browser it is the page that delivers the messages."""

    @property
    def is_waiting(self) -> bool:
        return bool(self._pending)

    async def fetch_pending(self) -> None:
        pending, self._pending = self._pending, {}
        self._rounds += 1
        self._wasted_rounds += 1
        self._last_round = set(pending)
        self.version += 1
        self._fresh |= set(pending)
        failure = None
        for key, (fetch, is_sample) in pending.items():
            self._cache.pop(key, None)
            try:
                # One failure fails the run, so do not wait for the other requests.
                self._cache[key] = failure or Fetched(await fetch(is_sample), is_sample)
            except LiteError as error:
                self._cache[key] = failure = error


class BlockingGate(Gate):
    """Serves one run. It fetches each thing in full when it is first needed, and only once."""

    def __init__(self, outside: BlockingOutside) -> None:
        super().__init__(outside)
        self._blocking = outside

    def fetched(self, what: object, fetch: Callable[[bool], Awaitable[T]]) -> Fetched[T]:
        async def fetch_all() -> T:
            return await fetch(False)

        if (key := json.encode(what)) not in self._cache:
            try:
                self._cache[key] = Fetched(self._blocking.wait_for(fetch_all()), is_sample=False)
            except LiteError as error:
                self._cache[key] = error
        return super().fetched(what, fetch)

    def deliver(self, after_commit: bool) -> None:
        self._blocking.deliver(after_commit)
