"""In the browser, several workers parse a large file. Here any file counts as large."""

import csv
import io

import polars as pl
import pytest
from hypothesis import given, settings, strategies as st

from lite.errors import FileError
from tests.support.oracles import table
from tests.support.remote import evaluate

_PARTS = "__import__('lite.formats.codecs.csv.parts', fromlist=['cuts'])"


@pytest.fixture
def engine(browser_engine):
    """The package, and a way to ask how many scans have been shared among workers."""
    api, worker = browser_engine.fresh(), browser_engine.worker
    usual = evaluate(api, f"{_PARTS}.MIN_PART_BYTES")
    evaluate(api, f"setattr({_PARTS}, 'MIN_PART_BYTES', 8)")
    worker.evaluate("""() => {
      const { pool } = host, runQueries = Object.getPrototypeOf(pool).runQueries.bind(pool);
      Object.assign(pool, { maxWorkers: 2, errors: [], runQueries: (...given) => runQueries(...given).then((error) => (pool.errors.push(error), error)) });
    }""")
    yield api, lambda: worker.evaluate("host.pool.errors.splice(0)")
    evaluate(api, f"setattr({_PARTS}, 'MIN_PART_BYTES', {usual})")


def test_every_type_comes_back_in_order(engine, file):
    api, shared = engine
    lines = [
        f"{n},{n}.25,{n % 2 == 0},2026-01-{n % 28 + 1:02},2026-01-01T10:00:{n % 60:02}.123456789Z,0{n},0.1234567890123456789{n % 10}"
        for n in range(3000)
    ]
    found = table(api.read(file("\r\n".join(["i,f,b,d,t,code,exact", *lines]))))
    assert shared()[-1] == ""
    assert [str(each) for each in found.schema.types] == [
        "int64",
        "double",
        "bool",
        "date32[day]",
        "timestamp[ns, tz=UTC]",
        "string",
        "decimal128(38, 20)",
    ]
    assert found["i"].to_pylist() == list(range(3000))
    last = pl.DataFrame(found).tail(1).cast(pl.String).row(0)
    assert last == (
        "2999",
        "2999.25",
        "false",
        "2026-01-04",
        "2026-01-01 10:00:59.123456789+00:00",
        "02999",
        "0.12345678901234567899",
    )


def test_a_late_surprise_widens_its_column_and_a_late_fault_has_its_line(engine, file):
    api, shared = engine
    rows = "k,n\n" + "a,5\n" * 900
    frame = api.read(file(rows + ",\nb,7.60\n"))
    assert table(frame)["n"].to_pylist() == [5] * 900 + [7.6]
    assert (shared()[-1], [notice.text for notice in frame.notices]) == ("", ["Skipped 1 empty row."])
    with pytest.raises(FileError, match="line 902"):
        table(api.read(file(rows + "b,1,extra\n" + "a,5\n" * 9, "wide.csv")))


def test_assistants_that_cannot_start_leave_the_file_to_the_engine(engine, browser_engine, file):
    api, shared = engine
    browser_engine.worker.evaluate("""() => {
      const { pool, database } = host, { module } = database;
      const lacksAnImport = new WebAssembly.Module(Uint8Array.fromHex("0061736d0100000002080101610162020000"));
      pool.stopWorkers();
      Object.assign(database, { module: lacksAnImport, mend: () => Object.assign(database, { module }) });
    }""")
    try:
        assert table(api.read(file("k,n\n" + "a,5\n" * 900)))["n"].to_pylist() == [5] * 900
    finally:
        browser_engine.worker.evaluate("void host.database.mend()")
    assert "Import #0" in shared()[0]


def test_the_first_rows_are_read_without_the_rest(engine, file):
    api, _ = engine
    frame = api.read(file("k,n\n" + "a,5\n" * 900 + "b,1,extra\n"))
    first = (
        "pl.api.frames.lazyframe.frame_of(frame.plan.origin.first_rows(10), pl.api.session.current_session()).height"
    )
    assert 10 <= evaluate(api, first, frame=frame) < 20


def test_a_cut_within_quotes_is_found_out(engine, file):
    api, shared = engine
    lookalike = "x,y\n" * 200
    assert table(api.read(file(f'k,v\na,b\nc,"{lookalike}"\nd,e\n')))["v"].to_pylist() == ["b", lookalike, "e"]
    assert "unterminated quote" in shared()[0]


@settings(max_examples=12)
@given(st.lists(st.text('ab,"\né\ufeff', max_size=12), min_size=20, max_size=40), st.sampled_from(["\n", "\r\n"]))
def test_any_text_reads_as_it_was_written(engine, file, texts, line_end):
    rows, written = [[f"{text}k", f"v{text}"] for text in texts], io.StringIO()
    csv.writer(written, lineterminator=line_end).writerows([["key", "value"], *rows])
    found = table(engine[0].read(file(written.getvalue()), separator=",", skip_rows=0))
    assert [list(row.values()) for row in found.to_pylist()] == rows
