import datetime as dt

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lite import errors
from tests.support.oracles import columns, table
from tests.support.samples import every_type


def test_every_type_is_read_and_written(api, tmp_path):
    pq.write_table(every_type(), tmp_path / "in.parquet", row_group_size=2)
    api.read(tmp_path / "in.parquet").write_parquet(tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").equals(every_type())


def test_only_the_needed_columns_are_decoded(api, tmp_path):
    path = tmp_path / "data.parquet"
    pq.write_table(every_type(), path)
    damaged = pq.read_metadata(path).row_group(0).column(1)
    content = bytearray(path.read_bytes())
    content[damaged.dictionary_page_offset : damaged.data_page_offset + 8] = bytes(
        damaged.data_page_offset + 8 - damaged.dictionary_page_offset
    )
    path.write_bytes(content)
    assert table(api.read(path).select("map", "i8")).equals(every_type().select(["map", "i8"]))
    assert columns(api.read(path).sql("select max(u8) m from self")) == {"m": [255]}
    with pytest.raises(errors.FileError, match="data.parquet is damaged"):
        api.read(path).collect()


def test_int96_neither_wraps_nor_loses_digits(api, tmp_path):
    data = pa.table({"far": [dt.datetime(9999, 12, 31)], "fine": pa.array([123_456_789], pa.timestamp("ns"))})
    pq.write_table(data, tmp_path / "spark.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    assert table(api.read(tmp_path / "spark.parquet")).equals(data)


def test_an_empty_table_keeps_its_columns(api, tmp_path):
    api.from_arrow(every_type()).head(0).write_parquet(tmp_path / "none.parquet")
    assert table(api.read(tmp_path / "none.parquet")).equals(every_type().slice(0, 0))


def test_a_truncated_or_misnamed_file_is_an_error(api, file, tmp_path):
    pq.write_table(every_type(), tmp_path / "good.parquet")
    content = (tmp_path / "good.parquet").read_bytes()
    with pytest.raises(errors.FileError, match=r"cut.parquet is damaged.*cut short"):
        api.read(file(content[:-20], "cut.parquet"))
    with pytest.raises(errors.FileError, match="text.parquet is named as Parquet, but is not"):
        api.read(file("a,b\n1,2\n", "text.parquet"))
    with pytest.raises(errors.FileError, match="table.csv is named as CSV, but holds Parquet"):
        api.read(file(content, "table.csv"))
    assert table(api.read(file(content, "download"))).equals(every_type())


def test_a_failed_write_leaves_the_old_file(api, file):
    path = file(b"old", "out.parquet")
    with pytest.raises(errors.DataError):
        api.from_dict({"n": ["1"] * 200_000 + ["x"]}).select(api.col("n").cast("Int64")).write_parquet(path)
    assert path.read_bytes() == b"old"
