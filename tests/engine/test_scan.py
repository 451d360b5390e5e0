"""The scan contract: what a source is asked for, and what it may skip."""

import datetime as dt
from decimal import Decimal

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lite
from lite import errors
from lite.engine.scan import Comparison, MemorySource
from lite.formats.values import source_of_columns
from lite.plan.relations import Scan
from tests.support.oracles import assert_same, columns
from tests.support.remote import evaluate

ROWS = pa.table(
    {"n": range(-20, 20), "day": [dt.date(2026, 1, 1) + dt.timedelta(n) if n % 7 else None for n in range(40)]}
)


class TwoParts(MemorySource):
    """Records its scans. Its first part has the negative numbers."""

    can_skip_parts = True

    def __init__(self):
        data = source_of_columns("Two parts", {"n": [-1, 1], "text": ["a", "b"], "unused": [0, 0]})
        (batch,) = data.scan(list(data.schema))
        super().__init__(data.name, data.schema, [batch.slice(0, 1), batch.slice(1, 1)])
        self.scans = []

    def select_parts(self, predicate):
        return (1,) if predicate == [[Comparison("n", ">", ("0",))]] else None

    def scan(self, columns, parts=None):
        self.scans.append((columns, parts))
        return (batch for part, batch in enumerate(super().scan(columns)) if parts is None or part in parts)


def test_a_source_is_scanned_once_for_the_needed_columns_of_the_selected_parts():
    source = TwoParts()
    frame = lite.LazyFrame(Scan((), source))
    for _ in range(2):
        assert columns(frame.filter(lite.col("n") > 0).select("text")) == {"text": ["b"]}
    assert columns(frame.select("text")) == {"text": ["a", "b"]}
    assert source.scans == [(["n", "text"], (1,)), (["text"], None)]


@pytest.fixture
def small_cache(api):
    cache = api.api.session.current_session().engine.cache
    budget, cache.budget = cache.budget, 1
    yield
    cache.budget = budget


def test_a_filter_skips_row_groups_of_a_file_that_exceeds_the_cache(api, tmp_path, small_cache):
    pq.write_table(ROWS, path := tmp_path / "a.parquet", row_group_size=10)
    start, content = pq.read_metadata(path).row_group(3).column(0).dictionary_page_offset, path.read_bytes()
    path.write_bytes(content[:start] + b"\xff" * 20 + content[start + 20 :])
    assert columns(api.read(path).filter(api.col("n") < -18))["n"] == [-20, -19]
    assert columns(api.read(path).filter(api.col("day") == api.date(2026, 1, 13)))["n"] == [-8]
    assert columns(api.read(path).filter(api.col("n") > 99))["n"] == []
    with pytest.raises(errors.FileError, match="a.parquet is damaged"):
        api.read(path).filter(api.col("n") > 18).collect()


def test_skipping_row_groups_changes_no_result(api, tmp_path, small_cache):
    tests = [
        *(f"pl.col('n') {operator} {edge}" for operator in ("==", "<", "<=", ">", ">=") for edge in (-1, 0)),
        *("pl.col('n').is_in([-20, 19])", "pl.col('day').is_null()", "pl.col('day') >= pl.date(2026, 1, 30)"),
        *("(pl.col('n') < -15) | (pl.col('n') > 15)", "pl.col('n') > 8.5"),
    ]
    queries = [f"frame.filter({test})" for test in tests]
    queries += ["frame.with_row_index().filter(pl.col('n') > 5)", "frame.head(25).filter(pl.col('n') > 0)"]
    queries += ["pl.concat([frame.filter(pl.col('n') < -15), frame.filter(pl.col('n') > 15)])"]
    pq.write_table(ROWS, tmp_path / "a.parquet", row_group_size=10)
    frame = api.read(tmp_path / "a.parquet")
    for query in queries:
        api.api.session.current_session().engine.cache.clear()
        assert_same(evaluate(api, query, frame=frame), evaluate(pl, query, frame=pl.from_arrow(ROWS)))


def test_text_timestamps_and_decimals_skip_row_groups(api, tmp_path, small_cache):
    rows = pa.table(
        {
            "n": range(40),
            "text": [f"{'a' if n < 15 else 'é'}'{n:02}" for n in range(40)],
            "at": pa.array([10**18 + 3000 * n for n in range(40)], pa.timestamp("ns")),
            "zoned": pa.array([1500 * (n - 20) for n in range(40)], pa.timestamp("ms", "Asia/Tokyo")),
            "price": pa.array([Decimal(n - 20) / 4 for n in range(40)], pa.decimal128(9, 2)),
        }
    )
    pq.write_table(rows, path := tmp_path / "a.parquet", row_group_size=10, store_decimal_as_integer=True)
    start, content = pq.read_metadata(path).row_group(3).column(0).dictionary_page_offset, path.read_bytes()
    path.write_bytes(content[:start] + b"\xff" * 20 + content[start + 20 :])
    frame, expected = api.read(path), pl.from_arrow(rows)
    for name in ("text", "at", "zoned", "price"):
        for row, operator in [(9, "=="), (10, "<"), (10, "<="), (20, "=="), (20, "<=")]:
            test = f"frame.filter(c('{name}') {operator} value).select('n')"
            value = rows[name].cast(pa.timestamp("us"))[row] if name == "at" else rows[name][row]
            scope = {"value": value.as_py()}
            assert_same(evaluate(api, test, frame=frame, **scope), evaluate(pl, test, frame=expected, **scope))


def test_a_line_of_a_literal_is_not_taken_for_a_filter(api, tmp_path, small_cache):
    text = "a\nc0>5\nb"
    pq.write_table(pa.table({"n": [1, 9], "text": [text, text]}), path := tmp_path / "a.parquet", row_group_size=1)
    assert columns(api.read(path).filter(api.col("text") == text))["n"] == [1, 9]
