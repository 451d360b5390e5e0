"""The context that work happens in: a `Session`, which lasts, and a `Run`, which is one transaction within it.

Code is handed one of the two as an argument. The exceptions are the public calls, such as `lite.read`, which have
Polars' signatures and so cannot take one. They look it up with `current_session`, `current_run` or `writing`.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from copy import copy
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast
from weakref import WeakKeyDictionary, WeakValueDictionary

from lite.catalog.catalog import Catalog
from lite.catalog.index import Virtual
from lite.engine.core import Engine
from lite.engine.scan import Source
from lite.errors import CatalogError, LiteError, LiteWarning
from lite.formats.reading.parse_cache import ParseCache
from lite.formats.writing import Outbox
from lite.notices import Notice
from lite.outside.gate import Gate
from lite.plan.relations import Plan, Scan
from lite.runtime.contracts import Files, Runtime, Store
from lite.runtime.parsed_files import ParsedFiles
from lite.runtime.staging import StagedStore

if TYPE_CHECKING:
    from lite.api.frames.lazyframe import LazyFrame


class Subflow(Protocol):
    """A flow that has been opened so that another flow can run it."""

    name: str
    inputs: list[str]
    outputs: list[str]
    parameters: list[str]

    @property
    def tables_read(self) -> list[str]: ...

    @property
    def tables_written(self) -> list[str]: ...

    def require(self) -> None:
        """Raises if one of its nodes needs a capability that is off."""

    def prefetch(self, parameters: Mapping[str, Any]) -> None:
        """Requests the remote data and the packages that a run with these parameters is known to need."""

    def entering(
        self, parameters: Mapping[str, Any], inputs: Mapping[str, Any], writes: bool
    ) -> AbstractContextManager["Run"]:
        """The part of the run in which its nodes are bound."""

    def run(self, parameters: Mapping[str, Any], inputs: Mapping[str, Any], writes: bool) -> dict[str, "LazyFrame"]: ...


class FlowLoader(NamedTuple):
    """How this layer runs flows, which it cannot import because they are built on it. See `lite.flow.subflow`."""

    open_subflow: Callable[["Run", str | Mapping[str, Any]], Subflow]
    bind_virtual_table: Callable[["Run", Virtual], Plan]


class Session:
    """An engine, and what is known about its plans from one run to the next. A process normally has one."""

    def __init__(self, runtime: Runtime, flow_loader: FlowLoader, parsed_files: ParsedFiles | None = None) -> None:
        self.engine = Engine(runtime)
        self.flow_loader = flow_loader
        # Makes the gate of a run that is given none. All is off until `use_connections` replaces it.
        self.new_gate: Callable[[], Gate] = Gate
        self.parse_cache = ParseCache(self.engine, parsed_files) if parsed_files else None
        # These two say how a plan could be rebuilt, which saving it as a virtual table needs: by the name of the
        # catalog table that it reads, or by the query or the flow that made it.
        self.table_names: WeakKeyDictionary[Plan, str] = WeakKeyDictionary()
        self.definitions: WeakKeyDictionary[Plan, Callable[[], Virtual]] = WeakKeyDictionary()
        self._scans: WeakValueDictionary[Source, Plan] = WeakValueDictionary()

    def scan(self, source: Source) -> Plan:
        """The plan that reads `source`. It is always the same object, because later steps are cached by their input."""
        return self._scans.setdefault(source, Scan((), source))


class _ParentStore:
    """A read-only view of a run's staged store, for a dry run nested in that run."""

    def __init__(self, store: StagedStore) -> None:
        self._store = store
        self.get, self.keys = store.peek, store.keys

    def lock(self) -> AbstractContextManager[None]:
        self._store.get("lock")  # Any read makes the outer run take its lock, which it keeps until it ends.
        return nullcontext()


class Run:
    """A transaction: its files and its catalog writes are staged, and saved only once all of it has succeeded."""

    def __init__(
        self,
        session: Session,
        *,
        files: Files | None = None,
        parameters: Mapping[str, Any] | None = None,
        datasets: Mapping[str, Any] | None = None,
        subflows: Mapping[str, Any] | None = None,
        keeps_writes: bool = True,
        trusts: Callable[[str], bool] = lambda _: False,
        gate: Gate | None = None,
    ) -> None:
        self.session = session
        self.engine = self.session.engine
        self.gate = gate or session.new_gate()
        self.files = files or self.engine.runtime.files
        self.parameters = parameters or {}
        self.datasets = datasets or {}
        self.store = StagedStore(self.engine.runtime.store())
        self.catalog = Catalog(self.engine, self.store)
        self.outbox = Outbox(self.engine, self.files)
        # These callbacks move cursors. They are called only after a complete flow or a `transaction` has succeeded.
        self.on_success: list[Callable[[], None]] = []
        self.failed_writes: list[BaseException] = []
        self._keeps_writes = keeps_writes
        # Whether the output nodes of subflows write. In a preview they do not.
        self.delivers = keeps_writes
        # Says whether code may run, given its text or the identity of the flow file that contains it.
        self.trusts = trusts
        # The code that has run within subflows and virtual tables.
        self.nested_code: set[str] = set()
        # The flow files that are running, outermost first.
        self.flows: tuple[str, ...] = ()
        # The subflows embedded in the running flows, by path. They take precedence over files with the same path.
        self.subflows = subflows or {}
        # The id of the outermost flow's current node.
        self.node: str | None = None
        # The notices collected while the current node is bound.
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
    def nested(
        self,
        *,
        files: Files | None = None,
        parameters: Mapping[str, Any] | None = None,
        datasets: Mapping[str, Any] | None = None,
        subflows: Mapping[str, Any] | None = None,
        trusts: Callable[[str], bool] | None = None,
        flow: str | None = None,
        dry_run: bool = False,
        own_notices: bool = False,
        virtual_table: bool = False,
    ) -> Iterator["Run"]:
        """Enters a part of this transaction that has some settings of its own. Those left out are inherited.

        `flow` is the path of the flow that starts to run. A `dry_run` writes nothing and moves no cursor. With
        `own_notices`, notices do not reach the current node. A `virtual_table` is a dry run that refuses to write.
        """
        inner = copy(self)
        inner.files = self.files if files is None else files
        inner.parameters = self.parameters if parameters is None else parameters
        inner.datasets = self.datasets if datasets is None else datasets
        inner.subflows = self.subflows if subflows is None else subflows
        inner.trusts = trusts or self.trusts
        inner.flows = self.flows if flow is None else (*self.flows, flow)
        inner.bind_notices = [] if own_notices else self.bind_notices
        inner.is_virtual_table = self.is_virtual_table or virtual_table
        if dry_run or virtual_table:
            inner.delivers, inner.on_success = False, []
        if self.delivers and not inner.delivers and not inner.is_virtual_table:
            # Code in a dry run may still write. Those writes must not be saved with the real run around it.
            inner.store = StagedStore(cast(Store, _ParentStore(self.store)))
            inner.discard_writes()
        else:
            inner.outbox = self.outbox.for_files(inner.files)
        token = _active_run.set(inner)
        try:
            yield inner
        finally:
            _active_run.reset(token)

    @contextmanager
    def trusting(self, trusted: bool) -> Iterator[None]:
        """If `trusted`, all code may run within the block. Otherwise, only the code that was trusted before may."""
        before = self.trusts
        self.trusts = lambda code: trusted or before(code)
        try:
            yield
        finally:
            self.trusts = before

    @contextmanager
    def writing(self) -> Iterator["Run"]:
        """Wraps a write. If it fails, the transaction fails even if the caller catches the error.

        Otherwise a cursor would move past rows that were never written.
        """
        try:
            if self.is_virtual_table:
                raise CatalogError("A virtual table is only read, so its code cannot write.")
            yield self
        except BaseException as error:
            self.failed_writes.append(error)
            raise

    @contextmanager
    def active(self) -> Iterator["Run"]:
        """Makes this the run that public calls join, and commits it if the block succeeds."""
        token = _active_run.set(self)
        try:
            yield self
            if self._keeps_writes:
                self.outbox.send()
                self.gate.deliver(after_commit=False)
                self.outbox.save()
                self.store.commit()
                self._send_offsets()
        finally:
            _active_run.reset(token)
            self.store.close()

    def _send_offsets(self) -> None:
        """The run is saved by now, so a failure is only a warning."""
        try:
            self.gate.deliver(after_commit=True)
        except LiteError as error:
            text = f"The run's offsets may not have moved, so the next may read the same messages. {error}"
            warnings.warn(text, LiteWarning, stacklevel=1)


# The only ambient state of the package. Only the lookups below read it.
_default_session: Session | None = None
_active_run: ContextVar[Run | None] = ContextVar("run", default=None)


def set_default_session(session: Session) -> None:
    """Chooses the session that public calls use outside any run."""
    global _default_session
    _default_session = session


def current_session() -> Session:
    """The session of the run in progress, or else the default one, which CPython starts on first use."""
    global _default_session
    if run := _active_run.get():
        return run.session
    if _default_session is None:
        # This is where the package is put together on CPython, as `RpcHandler` does it in the browser.
        from lite.flow.subflow import FLOW_LOADER
        from lite.runtime.native import native_runtime

        _default_session = Session(native_runtime(), FLOW_LOADER)
    return _default_session


def run_in_progress() -> Run | None:
    return _active_run.get()


@contextmanager
def current_run() -> Iterator[Run]:
    """Joins the run in progress. If there is none, it starts one that commits when the block ends."""
    if run := _active_run.get():
        yield run
    else:
        with Run(current_session()).active() as run:
            yield run


@contextmanager
def writing() -> Iterator[Run]:
    """`current_run`, for a public call that writes. See `Run.writing`."""
    with current_run() as run, run.writing():
        yield run


@contextmanager
def transaction(*, trusted: bool = False) -> Iterator[None]:
    """Saves all the writes and cursor moves of the block together when it ends, or none of them.

    If it is `trusted`, the code nodes of the subflows and virtual tables that it uses may run.

    >>> with lite.transaction():
    ...     _ = lite.from_dict({"id": [1]}).write_catalog_table("orders")
    ...     _ = lite.from_dict({"id": [7]}).write_catalog_table("customers")
    >>> lite.read_catalog_table("customers").rows()
    [(7,)]
    """
    if outer := _active_run.get():
        with outer.writing(), outer.trusting(trusted):
            yield
        return
    with Run(current_session()).active() as run, run.trusting(trusted):
        yield
        if run.failed_writes:
            raise CatalogError(f"Nothing was saved, since a write in the transaction failed: {run.failed_writes[0]}")
        run.move_cursors()


def warn(notices: Iterable[Notice]) -> None:
    """Issues the warnings among `notices` as Python warnings, except within a run, which reports its own notices."""
    for notice in notices if _active_run.get() is None else ():
        if notice.level == "warning":
            warnings.warn(notice.text, LiteWarning, stacklevel=3)
