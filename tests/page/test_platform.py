"""The edges of WebAssembly: addresses above 2 GiB, offsets above 4 GiB, a full heap, a full stack and a trap."""

import polars as pl
import pyarrow as pa
import pytest
from playwright.sync_api import expect

from lite.errors import LimitError, OutOfMemoryError, SqlError
from tests.support.designer import Designer
from tests.support.every_type import every_type
from tests.support.oracles import assert_same, columns, flow
from tests.support.remote import BrowserEngine, evaluate

# Pages that are never written to cost no memory.
TAKE_ALL_BELOW = """([heaps, end, least]) => {
  const modules = { duckdb: host.database.duckdb.mod, python: pyodide._module };
  for (const module of heaps.map((name) => modules[name])) {
    for (let size = 2 ** 26, address; size >= least; size /= 2) {
      do address = module._malloc(size) >>> 0; while (address && address < end);
      module._free(address);
    }
  }
}"""
STACK = "host.database.duckdb.mod.stackSave()"
STACK_USED = """() => {
  const { mod } = host.database.duckdb, stack = mod.HEAPU8.subarray(Math.max(0, mod.stackSave() - 2 ** 23), mod.stackSave());
  return stack.length - stack.findIndex((byte) => byte !== 0);
}"""


@pytest.fixture
def engine(designer):
    """One that no other test will use."""
    own = BrowserEngine(designer.page)
    return own.fresh(), own.worker


def test_files_and_late_packages_load_above_2_gib(engine, file, tmp_path):
    api, worker = engine
    rows = {"n": list(range(5000)), "text": [f"é{n}" for n in range(5000)]}
    source = file("n,text\n" + "".join(f"{n},é{n}\n" for n in range(5000)))
    for name in ("copy.csv", "copy.parquet", "copy.duckdb", "copy.xlsx"):
        worker.evaluate(TAKE_ALL_BELOW, [["duckdb", "python"], 2**31, 8])
        api.read(source).write(source := tmp_path / name)
    assert columns(api.read(source)) == rows
    table = every_type(3000)
    worker.evaluate(TAKE_ALL_BELOW, [["duckdb", "python"], 2**31, 8])
    assert_same(api.from_arrow(table), pl.from_arrow(table).with_columns(pl.col("few").cast(pl.String)))
    assert evaluate(api, "__import__('statistics').median([1, 2, 9])") == 2
    there_and_back = "from pyodide.ffi import to_js; to_js(b'abc' * 9999).to_bytes().decode()"
    assert worker.evaluate("code => pyodide.runPython(code)", there_and_back) == "abc" * 9999


def test_duckdb_still_works_after_rows_do_not_fit_in_its_memory(engine):
    api, worker = engine
    large = api.from_arrow(pa.table({"text": ["x" * 6000] * 3000}))
    spare = worker.evaluate("host.database.duckdb.mod._malloc(4 << 20)")
    worker.evaluate(TAKE_ALL_BELOW, [["duckdb"], 2**32, 1 << 20])
    worker.evaluate("address => host.database.duckdb.mod._free(address)", spare)
    for _ in range(20):  # more than the spare memory would bear, if a failed scan kept any
        with pytest.raises(OutOfMemoryError):
            large.collect()
    assert columns(api.sql("select 6 * 7 as n")) == {"n": [42]}


def test_a_deep_query_stays_within_the_stack_and_one_too_deep_gives_it_back(engine):
    api, worker = engine
    top = worker.evaluate(STACK)
    assert api.sql(" union all ".join(["select 1 as n"] * 950)).collect().height == 950
    assert 2**20 < worker.evaluate(STACK_USED) < 2**22  # more than DuckDB's own has
    with pytest.raises(SqlError, match="nested too deeply"):
        api.sql(f"select {'abs(' * 990}range{')' * 990} from range(2)").collect()
    assert worker.evaluate(STACK) == top
    assert columns(api.sql("select 6 * 7 as n")) == {"n": [42]}


@pytest.mark.parametrize("name", ["large.parquet", "large.arrow"])
def test_a_file_whose_offsets_would_wrap_round_is_not_written(browser_engine, tmp_path, name):
    api = browser_engine.fresh()
    writing = api.formats.writing
    assert writing.MAX_INDEXED_BYTES == 2**32 - 1
    writing.MAX_INDEXED_BYTES = 1000
    try:
        with pytest.raises(LimitError, match=r"only up to 4\.2 GB"):
            api.sql("from range(9999)").write(tmp_path / name)
    finally:
        writing.MAX_INDEXED_BYTES = 2**32 - 1
    assert list(tmp_path.iterdir()) == []


def test_a_truncated_python_download_is_reported_and_can_be_retried(context, site):
    def cut_short(route):
        response = route.fetch()
        route.fulfill(body=response.body()[:1_000_000], content_type="application/wasm")

    context.route("**/pyodide.asm.wasm", cut_short, times=1)
    app = Designer(context.new_page(), site)
    expect(app.page.locator(".activity")).to_contain_text("The engine could not start")
    app.click("Try again")
    expect(app.page.locator("html")).to_have_attribute("data-engine", "ready")


def test_an_engine_whose_duckdb_has_trapped_is_replaced(designer):
    designer.load(flow(("n", "sql", {"query": "select 1 as n"}), ("save", "write_catalog", {"table": "t"}, "n")))
    designer.run()
    before = designer.stored_catalog()
    # During a run, DuckDB is given an address at which it has no memory.
    designer.page.workers[0].evaluate("""() => {
      const { duckdb } = host.database, start = duckdb.startPendingQuery.bind(duckdb), receive = onmessage;
      onmessage = (event) => {
        if (event.data.name === "run") duckdb.startPendingQuery = (_, ...rest) => start(2 ** 32 - 2 ** 16, ...rest);
        return receive(event);
      };
    }""")
    designer.run("The engine crashed")
    assert designer.stored_catalog() == before
    designer.run()
