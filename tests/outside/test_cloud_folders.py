"""Partitioned folders in a host's storage."""

import pyarrow as pa
from deltalake import write_deltalake

from tests.outside.test_backends import put


def test_a_partition_is_read_unless_it_is_of_a_delta_table(granted, tmp_path):
    write_deltalake(tmp_path, pa.table({"n": [1], "year": [2024]}), partition_by=["year"])
    files = {path.relative_to(tmp_path): path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    put(granted, {f"s3://b/t/{path}": content for path, content in files.items()})
    put(granted, {f"s3://b/plain/{path}": content for path, content in files.items() if path.suffix == ".parquet"})
    assert "is a Delta table" in granted.read("cloud_storage_reader", {"path": "s3://b/t/year=2024/"})["message"]
    assert granted.read("cloud_storage_reader", {"path": "s3://b/plain/year=2024"})["rows"] == [{"n": 1}]
    assert granted.read("cloud_storage_reader", {"path": "s3://b/plain"})["rows"] == [{"n": 1, "year": 2024}]
