"""What one kind of connection implements. `lite.connectors.backend` does all that the kinds have in common."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from threading import Lock, Thread
from typing import Any

from lite.connectors.connection import Connection
from lite.errors import BackendError
from lite.runtime.contracts import Blob, Spool

CANCEL_SECONDS = 2


class Call:
    """One request. `settings` and `data` are as a host's backend gets them: see docs/guide/capabilities.md.

    A call is cancelled on Stop, on Ctrl+C and once its `seconds` are over. Nobody waits for it after that.
    """

    def __init__(
        self, settings: Mapping[str, Any], seconds: float, spool: Callable[[], Spool], data: Blob | None = None
    ) -> None:
        self.settings, self.seconds, self.spool, self.data = settings, seconds, spool, data
        self._deadline = time.monotonic() + seconds
        self._is_cancelled = False
        self._interrupts: list[Callable[[], object]] = []
        self._lock = Lock()

    @property
    def is_overdue(self) -> bool:
        return time.monotonic() >= self._deadline

    def check(self) -> None:
        """Raises if the call is cancelled. Call it between the pieces of a long job, and before a commit."""
        if self._is_cancelled:
            raise BackendError("The request was cancelled.")

    @contextmanager
    def interruptible(self, interrupt: Callable[[], object]) -> Iterator[None]:
        """If the call is cancelled within the block, another thread calls `interrupt` to end a wait for the server."""
        with self._lock:
            self._interrupts.append(interrupt)
        try:
            self.check()
            yield
        finally:
            with self._lock:
                self._interrupts.remove(interrupt)

    def cancel(self) -> None:
        self._is_cancelled = True
        if self._interrupts:
            # The process may end next, so we wait. But telling a dead server to stop may hang too.
            (thread := Thread(target=self._interrupt, daemon=True)).start()
            thread.join(CANCEL_SECONDS)

    def _interrupt(self) -> None:
        with self._lock:
            for interrupt in self._interrupts:
                with suppress(Exception):  # The server may be gone, and the call has failed already.
                    interrupt()


class Connector:
    """A subclass has a method `action(self, call: Call)` for each action of its capability, except `connections`.

    The methods block, and several may run at once, each in its own thread. `read` returns a `HostReply`, with a file's
    name and its content, and the others return a JSON value. The text of any exception is shown to the user, without
    the connection's credentials. A read-only connection gets no `write` or `upsert`.
    """

    def __init__(self, connection: Connection) -> None:
        """Checks the settings, and raises SettingsError. It must not contact the server."""
        self.connection = connection

    def serves(self, settings: Mapping[str, Any]) -> bool:
        """Whether a request that names no connection could mean this one."""
        return True

    def close(self) -> None:
        """Releases whatever is kept from one call to the next."""
