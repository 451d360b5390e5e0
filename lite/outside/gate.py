"""The one way out of the engine. It checks the capabilities, and holds what has been fetched.

The engine cannot wait for an answer. So a step that wants one fails, the worker awaits it, and the call is repeated.
"""

from collections.abc import Awaitable, Callable
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from msgspec import json

from lite.errors import CapabilityError, LimitError, LiteError, NotFetchedError
from lite.notices import Notice
from lite.runtime.outside import Capability, Grants, HostReply, HostRequest, Outside

T = TypeVar("T")
SAMPLE_ROWS = 1_000
SAMPLED = Notice("These rows are a sample. A run fetches all, and their types may then widen.")
MOST_ROUNDS = 200
# Answers, for previews.
_MOST_KEPT = 32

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
        return 'Fetching from the web is off. Whoever serves Lite Flows can allow it, under "network" in config.json.'
    return (
        f"A web page cannot reach {_BACKENDS[capability]} by itself."
        f" This needs a site that embeds Lite Flows and supplies backends.{capability}."
    )


class Fetched(NamedTuple, Generic[T]):
    value: T
    is_sample: bool


class Gate:
    def __init__(self, outside: Outside | None = None) -> None:
        self._outside = outside
        # A preview fetches nothing, so that neither opening a flow nor typing in it sends a request.
        self.fetches: Literal["nothing", "samples", "all"] = "nothing"
        # Rises whenever what is held changes.
        self.version = 0
        self._held: dict[bytes, Fetched[Any] | LiteError] = {}
        self._fresh: set[bytes] = set()
        self._latest: set[bytes] = set()
        self._wanted: dict[bytes, tuple[Callable[[bool], Awaitable[Any]], bool]] = {}
        self._rounds = 0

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
        if lacking := next((action for action in actions if action not in offered), None):
            raise CapabilityError(f"This needs backends.{capability}.{lacking}, which the site does not supply.")

    def begin_call(self) -> None:
        # All that the last fetch brought stays, however much it was, or its flow could never be previewed.
        self._latest = self._fresh or self._latest
        recent = {*list(self._held)[-_MOST_KEPT:], *self._latest}
        self._held = {key: held for key, held in self._held.items() if key in recent}
        self._fresh, self._wanted, self._rounds = set(), {}, 0

    def fetched(self, what: object, fetch: Callable[[bool], Awaitable[T]]) -> Fetched[T]:
        """`fetch` is told whether a sample will do. A call that fetches takes nothing from earlier calls."""
        key = json.encode(what)
        if self.fetches != "nothing" and key not in self._fresh:
            if self._rounds >= MOST_ROUNDS:
                raise LimitError(f"The flow makes more than {MOST_ROUNDS} reads one after another, which is the limit.")
            self._wanted[key] = fetch, self.fetches == "samples"
            raise NotFetchedError("Fetching.")
        held = self._held.get(key)
        if held is None:
            raise NotFetchedError("Nothing is fetched until you ask for it, or run the flow.")
        if isinstance(held, LiteError):
            raise type(held)(str(held), choices=held.choices)  # a new one, since the runner marks it with its node
        return held

    def ask(self, request: HostRequest) -> HostReply:
        self.require(request.capability, request.action)
        return self.fetched(request, lambda _: self.outside.ask(request)).value

    @property
    def is_waiting(self) -> bool:
        return bool(self._wanted)

    async def fetch_wanted(self) -> None:
        wanted, self._wanted = self._wanted, {}
        self._rounds += 1
        self.version += 1
        self._fresh |= set(wanted)
        failure = None
        for key, (fetch, is_sample) in wanted.items():
            self._held.pop(key, None)
            try:
                # After one failure the run is lost, so the rest are not worth their time-outs.
                self._held[key] = failure or Fetched(await fetch(is_sample), is_sample)
            except LiteError as error:
                self._held[key] = failure = error
