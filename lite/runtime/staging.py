"""Stages a run's writes to the store until the run succeeds."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from lite.runtime.contracts import Blob, Store


class StagedStore:
    """A store as one run sees it: the committed data, overlaid with the run's own writes."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._changes: dict[str, Blob | None] = {}
        self._lock: ExitStack | None = None

    def get(self, key: str) -> Blob | None:
        self._acquire_lock()
        return self.peek(key)

    def peek(self, key: str) -> Blob | None:
        """For a file that never changes. It takes no lock, so a frame may read it after its run has ended."""
        return self._changes[key] if key in self._changes else self._store.get(key)

    def keys(self, prefix: str) -> list[str]:
        self._acquire_lock()
        staged = {key: blob for key, blob in self._changes.items() if key.startswith(prefix)}
        if not staged:
            return self._store.keys(prefix)
        return sorted(key for key in {*self._store.keys(prefix), *staged} if staged.get(key, key) is not None)

    def put(self, key: str, blob: Blob) -> None:
        self._acquire_lock()
        self._changes[key] = blob

    def delete(self, key: str) -> None:
        self._acquire_lock()
        self._changes[key] = None

    @contextmanager
    def rollback_on_error(self) -> Iterator[None]:
        before = dict(self._changes)
        try:
            yield
        except BaseException:
            self._changes = before
            raise

    def commit(self) -> None:
        if self._changes:
            self._store.commit(self._changes)

    def close(self) -> None:
        self._changes = {}
        if self._lock:
            self._lock.close()
            self._lock = None

    def _acquire_lock(self) -> None:
        # The lock is acquired on first use, so that a run which never touches the catalog waits for no one.
        if self._lock is None:
            lock = ExitStack()
            lock.enter_context(self._store.lock())
            self._lock = lock
