"""Arrow batches that DuckDB reads in place in the browser: from the cache, and streamed when they do not fit it."""

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lite import errors
from tests.support.every_type import every_type
from tests.support.oracles import assert_same, columns
from tests.support.remote import evaluate


@pytest.fixture(params=["cached", "streamed"])
def engine_api(request, browser_engine):
    api = browser_engine.fresh()
    cache = api.api.session.current_session().engine.cache
    budget = cache.budget
    cache.budget = budget if request.param == "cached" else 1
    yield api
    cache.budget = budget


def test_every_type_comes_through_at_any_offset(engine_api, tmp_path):
    table = every_type(40_003)
    pq.write_table(table, path := tmp_path / "a.parquet", row_group_size=17_001)
    expected = pl.from_arrow(table).with_columns(pl.col("few").cast(pl.String))
    queries = [
        "frame.group_by('few').agg(pl.len(), pl.col('tiny').sum(), pl.col('money').max()).sort('few')",
        "frame.filter(pl.col('few') != 'a').select('few', 'text').tail(3000)",
        "frame",
        "frame.head(3)",
        "frame.select(pl.len())",
        "frame.select('n', 'few').join(frame.select(pl.col('n') + 1, 'text'), on='n').sort('n').tail(5)",
        "pl.concat([frame.select('few').head(2), frame.select('few').tail(2)])",
    ]
    frame = engine_api.read(path)
    for query in queries:
        assert_same(evaluate(engine_api, query, frame=frame), evaluate(pl, query, frame=expected))
    assert_same(engine_api.from_arrow(table.slice(3, 5_000)), expected.slice(3, 5_000))


@pytest.mark.parametrize("engine_api", ["streamed"], indirect=True)
def test_a_stream_stops_at_a_limit_and_raises_the_error_of_its_source(engine_api, tmp_path):
    pq.write_table(pa.table({"n": range(2_000_000)}), path := tmp_path / "a.parquet", row_group_size=200_000)
    start, content = pq.read_metadata(path).row_group(9).column(0).dictionary_page_offset, path.read_bytes()
    path.write_bytes(content[:start] + b"\xff" * 20 + content[start + 20 :])
    frame = engine_api.read(path)
    for _ in range(2):
        assert columns(frame.head(2)) == {"n": [0, 1]}
        with pytest.raises(errors.FileError, match="a.parquet is damaged"):
            frame.select(engine_api.col("n").sum()).collect()


@pytest.mark.parametrize("engine_api", ["cached"], indirect=True)
def test_a_large_file_that_fits_the_cache_skips_row_groups_if_most_are_ruled_out(engine_api, tmp_path):
    # Its 40M values take 320 MB once decoded.
    same = {f"same{number}": pl.lit(1) for number in range(99)}
    pl.select(n=pl.int_range(400_000), **same).write_parquet(path := tmp_path / "a.parquet", row_group_size=100_000)
    start, content = pq.read_metadata(path).row_group(3).column(0).data_page_offset, path.read_bytes()
    path.write_bytes(content[:start] + b"\xff" * 20 + content[start + 20 :])
    frame = engine_api.read(path).select("n")
    assert columns(frame.filter(engine_api.col("n") < 2)) == {"n": [0, 1]}
    with pytest.raises(errors.FileError, match="a.parquet is damaged"):
        frame.filter(engine_api.col("n") < 250_000).collect()
