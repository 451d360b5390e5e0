"""Without JSPI the worker cannot wait for a read, so it repeats the call after each one."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from types import SimpleNamespace

import pytest

import lite
from lite.api.session import Run, current_session
from lite.errors import CapabilityError, LimitError, NotFetchedError
from lite.outside.gate import Gate
from lite.runtime.outside import Grants
from tests.support.oracles import flow


def repeated(call):
    gate = Gate(SimpleNamespace(can_wait=lambda: False))
    gate.fetches = "all"
    with ThreadPoolExecutor(1) as thread:  # Playwright may have the main thread's event loop.
        while True:
            try:
                return call(lambda what: gate.fetched(what, lambda _: asyncio.sleep(0, what)).value)
            except NotFetchedError:
                thread.submit(asyncio.run, gate.fetch_pending()).result()


def test_a_long_series_of_reads_ends():
    assert repeated(lambda read: [read(n) for n in range(250)]) == list(range(250))


def test_a_request_that_changes_each_time_is_refused():
    clock = count()
    with pytest.raises(LimitError, match="depend on the clock"):
        repeated(lambda read: [read("same"), read(next(clock))])
    assert next(clock) < 20


def test_a_host_that_lacks_upsert_is_not_asked_to_write():
    gate = Gate(SimpleNamespace(grants=lambda: Grants({"database": ["write"]})))
    writer = {"table": "t", "if_exists": "upsert", "merge_keys": ["n"]}
    steps = flow(("one", "sql", {"query": "SELECT 1 AS n"}), ("it", "database_writer", writer, "one"))
    with pytest.raises(CapabilityError, match="backends.database.upsert"), Run(current_session(), gate=gate).active():
        lite.open_flow(steps).run()
