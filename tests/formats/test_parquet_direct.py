"""On CPython, DuckDB reads a Parquet file's plain columns itself. It must give what our own reader and PyArrow give."""

import datetime as dt
import math
import os
import random
from decimal import Decimal

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lite
from lite import errors
from lite.formats.codecs.parquet import direct
from lite.formats.codecs.parquet.reader import ParquetSource
from lite.formats.common import File
from lite.runtime import disk, native
from lite.runtime.disk import DiskBlob
from tests.support.oracles import assert_same, table
from tests.support.samples import every_type


@pytest.fixture(autouse=True)
def decoded(monkeypatch):
    """The columns that our own reader was asked for, when files of any size may be left to DuckDB."""
    asked, scan = set(), ParquetSource.scan
    monkeypatch.setattr(direct, "MIN_BYTES", 0)
    monkeypatch.setattr(
        ParquetSource, "scan", lambda self, names, *rest: asked.update(names) or scan(self, names, *rest)
    )
    return asked


def _read_directly(path, decoded):
    """Compares each column that DuckDB reads with the other two readers, and returns their names."""
    frame, names = lite.read(path), []
    for name in frame.columns:
        decoded.clear()
        found = table(frame.select(lite.col(name)))[0]
        if not decoded:
            ours = [pa.array(batch.column(0)) for batch in ParquetSource(File(path.name, DiskBlob(path))).scan([name])]
            for other in (pa.chunked_array(ours), pq.read_table(path, columns=[name])[0]):
                assert found.equals(other.cast(found.type)), (path.name, name)
            names.append(name)
        frame.engine.cache.clear()
    return names


def test_public_files_give_the_same_values(shared, decoded):
    counts = {path.stem: len(_read_directly(path, decoded)) for path in (shared / "corpus/parquet").glob("*.parquet")}
    assert counts["alltypes_plain"] and counts["byte_stream_split.zstd"] and counts["delta_encoding_optional_column"]
    # The second has only the first form of statistics.
    assert not counts["int96_from_spark"] and not counts["fixed_length_decimal"]


@pytest.mark.parametrize("options", [{}, {"use_dictionary": False, "data_page_version": "2.0", "compression": "zstd"}])
def test_plain_types_are_left_to_duckdb(tmp_path, decoded, options):
    pq.write_table(every_type(), path := tmp_path / "types.parquet", row_group_size=2, **options)
    others = set(every_type().column_names) - set(_read_directly(path, decoded))
    assert others == {"clock", "zoned nanos", "struct", "map"}
    assert table(lite.read(path)).equals(every_type())


def test_times_in_microseconds_are_left_to_duckdb(tmp_path, decoded):
    pq.write_table(pa.table({"clock": [dt.time.min, dt.time.max, None]}), path := tmp_path / "times.parquet")
    assert _read_directly(path, decoded) == ["clock"]


def test_statistics_lose_no_rows(tmp_path, decoded):
    values = {
        "float": pa.array([1.0, math.nan, -0.0, 0.0, None, math.inf, -5.0]),
        "unsigned": pa.array([1, 2**63, 2**64 - 1, None], pa.uint64()),
        "text": pa.array(["a", "z", "é", "", "a" * 20 + "b", "a" * 20, "東京", None]),
        "money": pa.array([Decimal("-1.50"), Decimal("0.01"), Decimal(10**20), None], pa.decimal128(30, 2)),
        "time": pa.array([dt.datetime(1, 1, 2), dt.datetime(2026, 1, 1), None], pa.timestamp("ms", "UTC")),
    }
    draw = random.Random(1)
    rows = pa.table({name: each.take(draw.choices(range(len(each)), k=60)) for name, each in values.items()})
    pq.write_table(rows, path := tmp_path / "groups.parquet", row_group_size=2)
    ours, theirs = lite.read(path).with_row_index(), pl.from_arrow(rows).with_row_index()
    for name, each in values.items():
        for value in each.drop_null().to_pylist()[:4]:
            for test in ("eq", "gt", "le"):
                expected = theirs.filter(getattr(pl.col(name), test)(value)).drop("index")
                assert_same(lite.read(path).filter(getattr(lite.col(name), test)(value)), expected)
        assert_same(ours.sort(name).head(5), theirs.sort(name, maintain_order=True).head(5))
    assert not decoded


def test_rows_keep_their_order_across_threads(tmp_path, decoded):
    rows = pl.select(key=pl.int_range(300_000).hash(1) % 1000, n=pl.int_range(300_000))
    rows.write_parquet(path := tmp_path / "long.parquet", row_group_size=10_000)
    assert_same(lite.read(path).filter(key=7).with_row_index(), rows.filter(key=7).with_row_index())
    assert_same(lite.read(path).unique("key"), rows.unique("key", keep="first", maintain_order=True))
    assert not decoded


@pytest.mark.parametrize("names", [["a", "A"], ["file_row_number", "n"], ["n", "c0"], ['x"y', "a.b"]])
def test_awkward_names_find_their_own_columns(tmp_path, names):
    pq.write_table(pa.table([[5, 3], [1, 2]], names=names), path := tmp_path / "names.parquet")
    assert lite.read(path).reverse().rows() == [(3, 2), (5, 1)]


@pytest.mark.parametrize("group", [0, 14])
def test_our_reader_explains_damage_wherever_it_is(tmp_path, group):
    pl.select(n=pl.int_range(1_500_000)).write_parquet(path := tmp_path / "data.parquet", row_group_size=100_000)
    start = pq.read_metadata(path).row_group(group).column(0).data_page_offset
    with path.open("r+b") as file:
        file.seek(start)
        file.write(bytes(40))
    with pytest.raises(errors.FileError, match="data.parquet is damaged"):
        lite.read(path).collect()


def test_a_failing_step_is_not_blamed_on_the_file(tmp_path, decoded):
    pl.DataFrame({"n": [2**62]}).write_parquet(path := tmp_path / "data.parquet")
    with pytest.raises(errors.DataError, match="Overflow"):
        lite.read(path).select(lite.col("n") * 4).collect()
    assert not decoded


def test_a_replaced_file_is_not_read_with_its_old_columns(tmp_path):
    pl.DataFrame({"n": [1]}).write_parquet(path := tmp_path / "data.parquet")
    frame = lite.scan_parquet(path)
    assert frame.rows() == [(1,)]
    pl.DataFrame({"n": [1.5, 2.5]}).write_parquet(path)
    with pytest.raises(errors.FileError, match="was changed or moved"):
        frame.rows()


@pytest.mark.parametrize("can_link", [True, False])
def test_a_frame_outlasts_our_own_write_to_its_file(tmp_path, monkeypatch, can_link):
    def refuse(*_):
        raise OSError("Invalid cross-device link")

    if not can_link:
        monkeypatch.setattr(os, "link", refuse)
    pl.DataFrame({"n": [1, 2, 3], "items": [[4], [5], [6]]}).write_parquet(path := tmp_path / "data.parquet")
    first = lite.read_parquet(path)
    first.head(2).write_parquet(path)
    second = lite.read_parquet(path)
    second.head(1).write_parquet(path)
    assert (first.height, second.height, lite.read_parquet(path).height) == (3, 2, 1)
    assert first.select(lite.col("n").sum()).rows() == [(6,)]
    assert first.rows() == [(1, [4]), (2, [5]), (3, [6])]
    assert os.listdir(tmp_path) == ["data.parquet"]


def test_the_oldest_replaced_content_gives_way(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "_MAX_KEPT_BYTES", 1)
    pl.DataFrame({"n": [1, 2, 3]}).write_parquet(path := tmp_path / "data.parquet")
    (first := lite.read_parquet(path)).head(2).write_parquet(path)
    (second := lite.read_parquet(path)).head(1).write_parquet(path)
    assert second.rows() == [(1,), (2,)]
    with pytest.raises(errors.FileError, match="data.parquet was changed or moved"):
        first.rows()


def test_the_rows_of_a_large_file_are_streamed(tmp_path, monkeypatch):
    monkeypatch.setattr(native, "STREAMED_ROWS", 0)
    pq.write_table(every_type(), path := tmp_path / "types.parquet")
    assert table(lite.read(path).drop("zoned nanos", "clock", "struct", "map")).equals(
        every_type().drop_columns(["zoned nanos", "clock", "struct", "map"])
    )
    pl.select(n=pl.int_range(3_000_000)).write_parquet(path := tmp_path / "long.parquet")
    last_fails = lite.read(path).select((lite.col("n") // 2_999_999 * 999).cast(lite.Int8))
    batches = last_fails.engine.batches(last_fails.plan)
    assert next(batches).num_rows
    with pytest.raises(errors.DataError, match="999"):
        list(batches)
