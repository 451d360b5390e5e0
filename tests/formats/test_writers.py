"""Other libraries read what we write, with each compression."""

import gzip
import io
import json
from decimal import Decimal

import fastavro
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lite import errors
from tests.support.oracles import columns, flow, table
from tests.support.samples import every_type


@pytest.mark.parametrize("codec", ["zstd", "snappy", "gzip", "lz4", "brotli", "uncompressed"])
def test_parquet(api, tmp_path, codec):
    api.from_arrow(every_type()).write_parquet(tmp_path / "a.parquet", compression=codec, description="as in Flowfile")
    assert pq.read_table(tmp_path / "a.parquet").equals(every_type())
    assert pq.read_metadata(tmp_path / "a.parquet").row_group(0).column(0).compression == codec.upper()


@pytest.mark.parametrize("name", ["a.arrow", "a.arrows"])
@pytest.mark.parametrize("codec", ["uncompressed", "lz4", "zstd"])
def test_arrow(api, tmp_path, name, codec):
    api.from_arrow(every_type()).write(tmp_path / name, compression=codec)
    assert (
        (pa.ipc.open_file if name == "a.arrow" else pa.ipc.open_stream)(tmp_path / name).read_all().equals(every_type())
    )
    assert table(api.read(tmp_path / name)).equals(every_type())


@pytest.mark.parametrize(("name", "codec"), [("a.arrow", "lz4"), ("a.arrow", "zstd"), ("a.arrows", "zstd")])
@pytest.mark.parametrize("height", [0, 300_000])
def test_arrow_is_compressed_batch_after_batch(api, tmp_path, name, codec, height):
    rows = api.sql(
        f"select range // 9 as n, nullif(range % 5, 0)::varchar as text, hash(range) as noise from range({height})"
    )
    rows.write(path := tmp_path / name, compression=codec)
    expected = table(rows)
    assert (pa.ipc.open_file if name == "a.arrow" else pa.ipc.open_stream)(path).read_all().equals(expected)
    assert (pl.read_ipc if name == "a.arrow" else pl.read_ipc_stream)(path).equals(pl.from_arrow(expected))
    assert not height or path.stat().st_size < 0.75 * expected.nbytes


@pytest.mark.parametrize("codec", ["uncompressed", "gzip", "zstd"])
def test_ndjson(api, tmp_path, codec):
    data = pl.DataFrame({"n": [2**62, None], "t": ["é\n", ""], "l": [[0.1], []]})
    api.from_arrow(data).sink_ndjson(tmp_path / "a.ndjson", compression=codec)
    assert pl.read_ndjson(tmp_path / "a.ndjson").equals(data)
    assert (tmp_path / "a.ndjson").read_bytes().startswith(b"{") == (codec == "uncompressed")
    assert columns(api.read(tmp_path / "a.ndjson")) == data.to_dict(as_series=False)


def test_json_holds_every_type_and_tells_of_infinity(api, tmp_path):
    steps = flow(("in", "external_data", {}), ("out", "write", {"path": "a.json"}, "in"))
    (notice,) = api.open_flow(steps, files=tmp_path).run(inputs={"input": every_type()}).notices
    assert '"f32", "f64"' in notice.text
    first = json.loads((tmp_path / "a.json").read_text(), parse_float=Decimal)[0]
    assert (first["money"], first["nanos"]) == (Decimal("19.99"), "2026-03-31T23:30:00.123456789")
    assert first["zoned"] == "2026-04-01T01:30:00.000750+02:00"


@pytest.mark.parametrize("codec", ["uncompressed", "snappy", "deflate"])
def test_avro(api, tmp_path, codec):
    data = every_type().drop_columns("clock")
    api.from_arrow(data).write_avro(tmp_path / "a.avro", compression=codec)
    ours = table(api.read(tmp_path / "a.avro"))
    assert ours.cast(data.schema).equals(data)
    with (tmp_path / "a.avro").open("rb") as content:
        reader = fastavro.reader(content)
        assert reader.codec == codec.replace("uncompressed", "null")
        names = ["i64", "u64", "money", "bytes", "day", "local", "zoned", "list"]
        assert [{name: row[name] for name in names} for row in reader] == data.select(names).to_pylist()


def test_avro_decimals_and_strings_across_batches(api, file):
    price = {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}
    fields = [
        {"name": "price", "type": price},
        {"name": "tag", "type": ["null", "string"]},
        {"name": "any", "type": ["int", "string"]},
    ]
    rows = [{"price": Decimal("12.34"), "tag": f"t{n}", "any": n or "x"} for n in range(5000)]
    fastavro.writer(content := io.BytesIO(), {"type": "record", "name": "r", "fields": fields}, rows)
    totals = api.read(file(content.getvalue(), "a.avro")).select(
        api.col("price").sum(), api.col("tag").count(), api.col("any").last()
    )
    assert totals.collect().rows() == [(Decimal("61700.00"), 5000, "4999")]


def test_csv_in_another_encoding_or_gzipped(api, tmp_path):
    frame = api.from_dict({"a": ["€ é"], "n": [1.5]})
    frame.write(tmp_path / "a.csv.gz", separator=";", encoding="windows-1252")
    assert gzip.decompress((tmp_path / "a.csv.gz").read_bytes()) == "a;n\n€ é;1.5\n".encode("cp1252")
    with pytest.raises(errors.DataError, match='ascii cannot hold "€"'):
        frame.write_csv(tmp_path / "b.csv", encoding="ascii")


def test_a_column_as_text_or_bytes(api, tmp_path):
    frame = api.from_dict({"line": ['a,"b"', "é"], "raw": [b"\0\xff", b"\n"]})
    frame.write(tmp_path / "a.txt", column="line")
    frame.write(tmp_path / "a.bin", column="raw")
    assert (tmp_path / "a.txt").read_text() == 'a,"b"\né\n'
    assert columns(api.read(tmp_path / "a.bin", format="bytes"))["value"] == [b"\0\xff\n"]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.parquet", "a.arrow", "a.avro", "a.sqlite", "a.duckdb"])
def test_a_table_with_no_rows_keeps_its_columns(api, tmp_path, name):
    api.from_dict({"a": [1], "b": ["x"]}).head(0).write(tmp_path / name)
    assert columns(api.read(tmp_path / name)) == {"a": [], "b": []}


@pytest.mark.parametrize(
    ("name", "settings"), [("a.xls", {}), ("a.parquet.gz", {}), ("a.avro", {"compression": "lz4"}), ("a", {})]
)
def test_a_name_or_compression_that_does_not_fit_is_refused(api, tmp_path, name, settings):
    with pytest.raises(errors.SettingsError):
        api.from_dict({"a": [1]}).write(tmp_path / name, **settings)
