"""Python's side of the worker pool in web/src/engine/worker/pool.ts.

Waiting needs JSPI, and is impossible inside a call from DuckDB. The work is then done here, with the same result.
"""

import io
import json
import pickle
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic

from arro3.core import RecordBatch
from arro3.io import read_ipc_stream, write_ipc_stream
from pyodide.ffi import can_run_sync, run_sync

from lite.runtime.bridge import JsPending, JsWorkerPool
from lite.runtime.browser_files import handle_of
from lite.runtime.contracts import Job, Key, Pool, Result

# A smaller job is done in less time than it takes to hand it over.
MIN_SHARED_BYTES = 1 << 19
_JOBS_AHEAD_PER_CORE = 3


class _Task(Generic[Result]):
    """A job that has been taken ahead. Its error waits until its result is asked for, however the jobs were shared."""

    def __init__(self, pool: JsWorkerPool, job: Job[Result]) -> None:
        self.size = job.size
        self.is_free = self._is_large = job.size > 0 and job.size >= MIN_SHARED_BYTES
        self._pool, self._job = pool, job
        self._blob, self._ranges = handle_of(job.blob) if job.blob and job.ranges else None, json.dumps(job.ranges)
        self._content: JsPending | None = None
        self._reply: JsPending | None = None
        self._results: list[Result] = []
        self._error: BaseException | None = None

    @property
    def is_elsewhere(self) -> bool:
        return self._reply is not None and not self._reply.isSettled

    def submit(self) -> None:
        self.is_free, self._content = False, None
        self._reply = self._pool.submit(_pack(self._job.call), self._blob, self._ranges)

    def read_ahead(self) -> None:
        """The browser reads a blob in a process of its own, which takes about as long as decoding it."""
        if self.is_free and self._blob is not None and self._content is None:
            self._content = self._pool.read(self._blob, self._ranges)

    def run_here(self) -> None:
        self.is_free, started = False, time.monotonic()
        try:
            # If reading ahead has failed, reading again raises the error that names the file.
            content = _bytes_of(self._content)
            self._results.append(self._job.run() if content is None else self._job.call(content))
        except BaseException as error:  # A Rust panic is not an Exception.
            self._error = error
        if self._is_large and not self._error and can_run_sync():
            run_sync(self._pool.countWork(time.monotonic() - started))

    def result(self) -> Result:
        """A job that failed in a worker is run again here, which raises its error or shows that the worker was at fault."""
        if (packed := _bytes_of(self._reply)) is not None:
            return _unpack(packed)  # type: ignore[no-any-return]
        if not self._results and not self._error:
            self.run_here()
        if self._error:
            raise self._error
        return self._results.pop()


class BrowserPool(Pool):
    """The jobs that are taken ahead hold about `max_bytes` at most."""

    def __init__(self, pool: JsWorkerPool, max_bytes: int) -> None:
        self._pool = pool
        self._max_bytes = max_bytes

    def map(self, jobs: Iterable[tuple[Key, Job[Result]]]) -> Iterator[tuple[Key, Callable[[], Result]]]:
        remaining = iter(jobs)
        keys: deque[Key] = deque()
        tasks: deque[_Task[Result]] = deque()
        error: Exception | None = None
        while True:
            try:
                while self._wants_more(tasks) and (taken := next(remaining, None)):
                    keys.append(taken[0])
                    tasks.append(_Task(self._pool, taken[1]))
                    self._share(tasks)
            except Exception as raised:  # It is raised in its turn, however far ahead the jobs were taken.
                error, remaining = raised, iter(())
            if not tasks:
                break
            # Rather than wait for a worker, this core takes the next job that none has.
            while self._share(tasks) and tasks[0].is_elsewhere and (free := [task for task in tasks if task.is_free]):
                free[0].run_here()
            yield keys.popleft(), tasks.popleft().result
        if error:
            raise error

    def _wants_more(self, tasks: deque[_Task[Result]]) -> bool:
        count = _JOBS_AHEAD_PER_CORE * (1 + self._pool.pythonWorkers) if can_run_sync() else 1
        return len(tasks) < count and sum(task.size for task in tasks) < self._max_bytes

    def _share(self, tasks: Iterable[_Task[Result]]) -> bool:
        """Gives free jobs to the workers that have room. Returns whether there are workers that can be waited for."""
        if not can_run_sync():
            return False
        has_workers = self._pool.pythonWorkers > 0
        for task in tasks:
            if not has_workers:
                task.read_ahead()
            elif task.is_free and self._pool.hasRoom:
                task.submit()
        return has_workers


def _bytes_of(pending: JsPending | None) -> bytearray | None:
    if pending is not None and not pending.isSettled and can_run_sync():
        run_sync(pending.wait())
    if pending is None or not pending.isSettled or pending.hasFailed:
        return None
    pending.copyTo(content := bytearray(pending.size))
    return content


def run_job(call: JsPending, content: JsPending) -> memoryview:
    """What a worker of the pool calls, once both have arrived."""
    return _pack(_unpack(_bytes_of(call) or bytearray())(_bytes_of(content)))


def _pack(value: object) -> memoryview:
    """The batches as Arrow streams, then a pickle that refers to them, and then where that starts."""
    packed, pickled = io.BytesIO(), io.BytesIO()

    def place_of(each: object) -> tuple[int, int] | None:
        if not isinstance(each, RecordBatch):
            return None
        start = packed.tell()
        write_ipc_stream(each, packed, compression=None)
        return start, packed.tell()

    pickler = pickle.Pickler(pickled, protocol=5)
    pickler.persistent_id = place_of  # type: ignore[method-assign]
    pickler.dump(value)
    end = packed.tell()
    packed.write(pickled.getbuffer())
    packed.write(end.to_bytes(8, "little"))
    return packed.getbuffer()


def _unpack(packed: bytearray) -> Any:
    view = memoryview(packed)
    unpickler = pickle.Unpickler(io.BytesIO(view[int.from_bytes(view[-8:], "little") :]))
    unpickler.persistent_load = lambda place: read_ipc_stream(view[slice(*place)]).read_next_batch()  # type: ignore
    return unpickler.load()
