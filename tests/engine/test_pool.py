"""In the browser, other workers decode and encode Parquet. Here any job counts as large, and the workers start at once."""

import polars as pl
import pyarrow.parquet as pq
import pytest

from lite import errors
from tests.support.delta import actions, folder_of, rows
from tests.support.every_type import every_type
from tests.support.oracles import assert_same, columns, table

_LOWER = """
from unittest.mock import patch
lowered = [
    patch("lite.runtime.browser_pool.MIN_SHARED_BYTES", 1),
    patch("lite.formats.codecs.parquet.reader._MIN_JOB_ROWS", 1),
    patch("lite.delta.data_files.FILE_ROWS", 700),
]
for each in lowered: each.start()
"""
_COUNT_REPLIES = """() => {
  const { pool } = host, { submit } = Object.getPrototypeOf(pool);
  Object.assign(pool, { usualWorkers: pool.maxWorkers, replies: [] });
  pool.submit = (...given) => pool.replies[pool.replies.push(submit.apply(pool, given)) - 1];
}"""
_USE_WORKERS = """async (count) => {
  const { pool } = host;
  if (pool.members.length > count) pool.stopWorkers();
  pool.maxWorkers = count;
  while (pool.pythonWorkers < count) await pool.countWork(10).then(() => new Promise((resolve) => setTimeout(resolve, 20)));
  pool.replies = [];
}"""
_REPLIES = "() => host.pool.replies.splice(0).filter((reply) => reply.isSettled).map((reply) => !reply.hasFailed)"
_RESTORE = """() => {
  const { pool } = host;
  pool.stopWorkers();
  pool.maxWorkers = pool.usualWorkers;
  delete pool.submit;
  pyodide.runPython("for each in lowered: each.stop()");
}"""


@pytest.fixture(scope="module")
def worker(browser_engine):
    browser_engine.fresh()
    worker = browser_engine.worker
    worker.evaluate("source => { pyodide.runPython(source); }", _LOWER)
    worker.evaluate(_COUNT_REPLIES)
    yield worker
    worker.evaluate(_RESTORE)


@pytest.fixture
def api(browser_engine, worker):
    worker.evaluate(_USE_WORKERS, 2)
    return browser_engine.fresh()


@pytest.fixture
def streaming(api):
    cache = api.api.session.current_session().engine.cache
    budget, cache.budget = cache.budget, 1
    yield
    cache.budget = budget


def numbers(path, damaged=()):
    pl.select(n=pl.int_range(400_000)).write_parquet(path, row_group_size=10_000, compression="snappy")
    content = bytearray(path.read_bytes())
    for group in damaged:
        start = pq.read_metadata(path).row_group(group).column(0).data_page_offset
        content[start : start + 20] = b"\xff" * 20
    path.write_bytes(content)
    return path


def test_a_streamed_file_is_decoded_by_workers_while_the_query_runs(api, worker, streaming, tmp_path):
    frame = api.read(numbers(tmp_path / "a.parquet"))
    # The hashes make the query slow enough to pause.
    slow = frame.sql("select n from self where sha256(repeat(n::varchar, 20)) <> ''")
    assert table(slow)["n"].to_pylist() == list(range(400_000))
    assert len(replies := worker.evaluate(_REPLIES)) > 5 and all(replies)


def test_damage_fails_only_a_query_that_reads_that_far(api, streaming, tmp_path):
    frame = api.read(numbers(tmp_path / "a.parquet", damaged=[39]))
    slow = frame.sql("select n from self where sha256(repeat(n::varchar, 20)) <> ''")
    assert columns(slow.head(150_000).select(api.len())) == {"len": [150_000]}


def test_a_job_that_fails_or_whose_worker_dies_is_run_by_the_engine(api, worker, browser_engine, tmp_path):
    dying = next(each for each in browser_engine._page.workers if each is not worker)
    dying.evaluate("() => { self.onmessage = () => { throw new Error('dead'); }; }")
    assert table(api.read(numbers(tmp_path / "a.parquet")))["n"].to_pylist() == list(range(400_000))
    assert set(worker.evaluate(_REPLIES)) == {True, False}

    with pytest.raises(errors.FileError, match="b.parquet is damaged"):
        api.read(numbers(tmp_path / "b.parquet", damaged=[1])).collect()
    assert False in worker.evaluate(_REPLIES)


def test_files_and_rows_are_the_same_with_any_number_of_workers(api, worker, home, tmp_path):
    pq.write_table(data := every_type(5_000).drop(["instant"]), path := tmp_path / "a.parquet", row_group_size=900)
    expected = pl.from_arrow(data).with_columns(pl.col("few").cast(pl.String))
    written = {}
    for count in (2, 0):
        worker.evaluate(_USE_WORKERS, count)
        api.api.session.current_session().engine.cache.clear()
        name = f"t{count}"
        for step in (
            lambda: assert_same(api.read(path), expected),
            lambda name=name: api.read(path).write_catalog_table(name),
            lambda name=name: assert_same(api.read_catalog_table(name), expected),
        ):
            step()
            assert set(worker.evaluate(_REPLIES)) == ({True} if count else set())
        written[count] = [(folder_of(home, name) / add["path"]).read_bytes() for add in actions(home, name, 0, "add")]
    assert len(written[0]) == 8 and written[0] == written[2]
    assert len(rows(home, "t2")) == 5_000
