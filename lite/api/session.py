"""The engine of this process, and the run in progress."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from copy import copy
from typing import Any, cast

from lite.catalog.catalog import Catalog
from lite.engine.core import Engine
from lite.errors import CatalogError, LiteWarning
from lite.formats.writing import Outbox
from lite.notices import Notice
from lite.outside.gate import Gate
from lite.runtime.contracts import Files, Runtime, Store
from lite.runtime.staging import StagedStore

_engine: Engine | None = None
_run: ContextVar["Run | None"] = ContextVar("run", default=None)


def start(runtime: Runtime) -> Engine:
    global _engine
    _engine = Engine(runtime)
    return _engine


def engine() -> Engine:
    if _engine is None:
        from lite.runtime.native import native_runtime

        return start(native_runtime())
    return _engine


class _Beneath:
    """The store of a run, for a preview within it to read."""

    def __init__(self, store: StagedStore) -> None:
        self._store = store
        self.get, self.keys = store.peek, store.keys

    def lock(self) -> AbstractContextManager[None]:
        self._store.get("lock")  # any read makes the run take its lock, which it holds to its end
        return nullcontext()


class Run:
    """A transaction: its files and its catalog writes are held back until all of it has succeeded."""

    def __init__(
        self,
        *,
        files: Files | None = None,
        parameters: Mapping[str, Any] | None = None,
        datasets: Mapping[str, Any] | None = None,
        keeps_writes: bool = True,
        trusts: Callable[[str], bool] = lambda _: False,
        gate: Gate | None = None,
    ) -> None:
        self.engine = engine()
        self.gate = gate or Gate()
        self.files = files or self.engine.runtime.files
        self.parameters = parameters or {}
        self.datasets = datasets or {}
        self.store = StagedStore(self.engine.runtime.store())
        self.catalog = Catalog(self.engine, self.store)
        self.outbox = Outbox(self.engine, self.files)
        # The moving of cursors. Only a whole run of a flow, or a transaction, does these.
        self.on_success: list[Callable[[], None]] = []
        self.failed_writes: list[BaseException] = []
        self._keeps_writes = keeps_writes
        # Whether the flows within it act, as they do not in a preview.
        self.delivers = keeps_writes
        # Takes the text of some code, or the identity of a flow's file.
        self.trusts = trusts
        # The code that has run within subflows and virtual tables.
        self.nested_code: set[str] = set()
        # The flow files that are running, outermost first.
        self.flows: tuple[str, ...] = ()
        # The subflows that the running flows carry with them, by path. They go before files of the same path.
        self.subflows: Mapping[str, Any] = {}
        # The node of the outermost flow that is at work, and what the node that is being bound has to say.
        self.node: str | None = None
        self.bind_notices: list[Notice] = []
        self.is_virtual_table = False

    def discard_writes(self) -> None:
        self.store.close()
        self.catalog = Catalog(self.engine, self.store)
        self.outbox = Outbox(self.engine, self.files)

    def move_cursors(self) -> None:
        while self.on_success:
            self.on_success.pop(0)()

    @contextmanager
    def nested(self, **own: Any) -> Iterator["Run"]:
        """The same transaction, with some things of its own, such as parameters."""
        inner = copy(self)
        vars(inner).update(own)
        if self.delivers and not inner.delivers and not inner.is_virtual_table:
            # What a preview within a real run writes, as its code may, must not land with that run.
            inner.store = StagedStore(cast(Store, _Beneath(self.store)))
            inner.discard_writes()
        else:
            inner.outbox = self.outbox.for_files(inner.files)
        token = _run.set(inner)
        try:
            yield inner
        finally:
            _run.reset(token)

    @contextmanager
    def trusting(self, trusted: bool) -> Iterator[None]:
        """If `trusted`, all code may run meanwhile. Otherwise what was trusted before still is."""
        before = self.trusts
        self.trusts = lambda code: trusted or before(code)
        try:
            yield
        finally:
            self.trusts = before

    @contextmanager
    def active(self) -> Iterator["Run"]:
        token = _run.set(self)
        try:
            yield self
            if self._keeps_writes:
                self.outbox.send()
                self.store.commit()
        finally:
            _run.reset(token)
            self.store.close()


@contextmanager
def current_run() -> Iterator[Run]:
    """Join the run in progress, or be a run of one's own."""
    if (run := _run.get()) is not None:
        yield run
    else:
        with Run().active() as run:
            yield run


def run_in_progress() -> Run | None:
    return _run.get()


@contextmanager
def writing() -> Iterator[Run]:
    """A write that fails spoils its transaction even if the error is caught: a cursor would pass its rows by."""
    with current_run() as run:
        try:
            if run.is_virtual_table:
                raise CatalogError("A virtual table is only read, so its code cannot write.")
            yield run
        except BaseException as error:
            run.failed_writes.append(error)
            raise


@contextmanager
def transaction(*, trusted: bool = False) -> Iterator[None]:
    """All the writes and cursor moves within land together when it ends, or none does.

    If it is `trusted`, the code nodes of the subflows and virtual tables that it uses may run.
    """
    if _run.get() is not None:
        with writing() as outer, outer.trusting(trusted):
            yield
        return
    with Run().active() as run, run.trusting(trusted):
        yield
        if run.failed_writes:
            raise CatalogError(f"Nothing was saved, since a write in the transaction failed: {run.failed_writes[0]}")
        run.move_cursors()


def warn(notices: Iterable[Notice]) -> None:
    """A flow's run reports its notices itself."""
    for notice in notices if _run.get() is None else ():
        if notice.level == "warning":
            warnings.warn(notice.text, LiteWarning, stacklevel=3)
