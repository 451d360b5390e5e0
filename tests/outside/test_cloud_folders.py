"""Partitioned folders and Delta tables in a host's storage."""

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable, write_deltalake
from playwright.sync_api import expect

from tests.outside.test_backends import put


def test_a_partition_is_read_unless_it_is_of_a_delta_table(granted, tmp_path):
    write_deltalake(tmp_path, pa.table({"n": [1], "year": [2024]}), partition_by=["year"])
    files = {path.relative_to(tmp_path): path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    put(granted, {f"s3://b/t/{path}": content for path, content in files.items()})
    put(granted, {f"s3://b/plain/{path}": content for path, content in files.items() if path.suffix == ".parquet"})
    assert "is a Delta table" in granted.read("cloud_storage_reader", {"path": "s3://b/t/year=2024/"})["message"]
    assert granted.read("cloud_storage_reader", {"path": "s3://b/plain/year=2024"})["rows"] == [{"n": 1}]
    assert granted.read("cloud_storage_reader", {"path": "s3://b/plain"})["rows"] == [{"n": 1, "year": 2024}]


def test_a_delta_table_fetches_only_the_files_that_it_needs(granted, tmp_path):
    write_deltalake(tmp_path, pa.table({"id": [0]}))
    for id, mode in [(1, "overwrite"), (2, "append"), (3, "append")]:
        write_deltalake(tmp_path, pa.table({"id": [id]}), mode=mode)
        if id == 2:
            DeltaTable(tmp_path).create_checkpoint()
    files = {path.relative_to(tmp_path): path for path in tmp_path.rglob("*") if path.is_file()}
    put(granted, {f"s3://b/t/{name}": path.read_bytes() for name, path in files.items()})

    def fetched():
        """The versions of the log files that were read since the last call, and the ids in the data files."""
        paths = [each["path"].removeprefix("s3://b/t/") for each in granted.asked("read")]
        granted.js("requests = []")
        ids = [pq.read_table(tmp_path / path)["id"][0].as_py() for path in paths if "_delta_log" not in path]
        return sorted({int(path[11:31]) for path in paths if "_delta_log" in path}), sorted(ids)

    table = {"path": "s3://b/t", "format": "delta"}
    reader, second = ("it", "cloud_storage_reader", table), ("f", "sql", {"query": "from input_1 where id = 2"}, "it")
    assert granted.run(reader, second, ("out", "external_output", {}, "f"))["rows"] == [{"id": 2}]
    assert {each["path"] for each in granted.asked("list")} == {"s3://b/t/_delta_log/"}
    assert fetched() == ([2, 3], [2])
    granted.designer.node("f").click()
    assert granted.designer.shows(1) == [["2"]]
    granted.designer.node("it").click()
    expect(granted.designer.preview).to_contain_text("Only a part of this table has been fetched")
    assert fetched() == ([], [])
    granted.designer.click("Fetch now", granted.designer.preview)
    granted.designer.shows(3)
    assert fetched() == ([2, 3], [1, 2, 3])

    assert granted.read("cloud_storage_reader", {"path": "s3://b/t", "version": 0})["rows"] == [{"id": 0}]
    assert fetched() == ([0, 2, 3], [0])
    deleting = ("w", "cloud_storage_writer", table | {"write_mode": "delete", "merge_keys": ["id"]}, "key")
    assert "code" not in granted.run(("key", "sql", {"query": "select 3 as id"}), deleting)
    assert fetched() == ([2, 3], [3])
