"""Tables that others wrote, and ours in other hands."""

import datetime
import json
import zipfile

import polars as pl
import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

from lite import errors
from tests.support.delta import folder_of, rows, rows_at
from tests.support.oracles import columns, table


def ours(frame):
    return sorted(table(frame).to_pylist(), key=str)


def same(found, expected):
    """By value: the two libraries spell the zone UTC differently."""
    return len(found) == len(expected) and all(found.count(row) == expected.count(row) for row in expected[:200])


def unzipped(path):
    zipfile.ZipFile(path).extractall(path.with_suffix(""))
    return path.with_suffix("")


def test_every_public_table_is_read_imported_and_exported(api, shared, tmp_path):
    expected = json.loads((shared / "corpus" / "expected.json").read_text())
    paths = sorted((shared / "corpus" / "delta").glob("*.zip"))
    assert len(paths) >= 13
    for number, path in enumerate(paths):
        print(path.name)
        facts = expected.get("files", expected)[f"delta/{path.name}"]
        zipfile.ZipFile(path).extractall(tmp_path / path.stem)
        theirs, found = rows_at(tmp_path / path.stem), table(api.scan_delta(path))
        assert (found.num_rows, found.column_names) == (facts["rows"], facts["columns"])
        assert same(found.to_pylist(), theirs)
        imported = api.import_catalog_table(path, f"t{number}")
        assert (imported.version, imported.row_count) == (facts["version"], facts["rows"])
        imported.export(tmp_path / f"out{number}.zip")
        assert same(rows_at(unzipped(tmp_path / f"out{number}.zip")), theirs)


def test_another_writers_change_feed(api, shared, tmp_path):
    path = shared / "corpus" / "delta" / "cdf-table.zip"
    zipfile.ZipFile(path).extractall(tmp_path / "t")
    theirs = pa.table(DeltaTable(tmp_path / "t").load_cdf(starting_version=0)).drop_columns("_commit_timestamp")
    found = table(api.scan_delta(path, changes_since=-1, include_change_preimage=True)).select(theirs.column_names)
    assert same(found.to_pylist(), theirs.to_pylist())


def test_a_merge_into_a_table_with_deletion_vectors_keeps_its_deletions(api, shared, home):
    api.import_catalog_table(shared / "corpus" / "delta" / "table-with-dv-small.zip", "t")
    api.from_dict({"value": [3]}).write_catalog_table("t", write_mode="delete", merge_keys=["value"])
    assert [row["value"] for row in rows(home, "t")] == [1, 2, 4, 5, 6, 7, 8]


def test_we_and_delta_rs_take_turns_on_a_folder(api, tmp_path):
    path = tmp_path / "orders"
    keyed = {"write_mode": "upsert", "merge_keys": ["order_id"], "track_changes": True}
    api.from_dict({"order_id": [1, 2], "status": ["new", "new"]}).write_delta(path, **keyed)
    api.from_dict({"order_id": [2, 3], "status": ["shipped", "new"]}).write_delta(path, **keyed)
    changes = api.scan_delta(path, changes_since=0).select("order_id", "status", "_change_type").sort("order_id")
    assert changes.collect().rows() == [(2, "shipped", "update_postimage"), (3, "new", "insert")]
    write_deltalake(path, pa.table({"order_id": [4], "status": ["lost"]}), mode="append")
    DeltaTable(path).create_checkpoint()
    api.from_dict({"order_id": [1]}).write_delta(path, write_mode="delete", merge_keys=["order_id"], description="Gone")
    assert [row["order_id"] for row in rows_at(path)] == [2, 3, 4]
    assert ours(api.read(path)) == rows_at(path)
    assert ours(api.scan_delta(path, version=0)) == rows_at(path, 0)


@pytest.mark.parametrize(("side", "feature"), [("reader", "variantShredding"), ("writer", "rowTracking")])
def test_a_feature_that_we_cannot_honour_is_refused_by_name(api, tmp_path, side, feature):
    path = tmp_path / "t"
    write_deltalake(path, pa.table({"n": [1]}))
    protocol = {
        "minReaderVersion": 3,
        "minWriterVersion": 7,
        "readerFeatures": [feature] * (side == "reader"),
        "writerFeatures": [feature],
    }
    (path / "_delta_log" / f"{1:020}.json").write_text(json.dumps({"protocol": protocol}))
    with pytest.raises(errors.UnsupportedError, match=feature):
        api.from_dict({"n": [2]}).write_delta(path, write_mode="append")
    if side == "reader":
        with pytest.raises(errors.UnsupportedError, match=feature):
            api.scan_delta(path)
    else:
        assert columns(api.scan_delta(path)) == {"n": [1]}


def test_a_clone_and_a_branch_export_as_tables_of_their_own(api, tmp_path):
    for n in (1, 2):
        api.from_dict({"n": [n]}).write_catalog_table("t", write_mode="append")
    original = api.CatalogTable("t")
    for name, fork in {"clone": original.clone("c"), "branch": original.create_branch("b")}.items():
        api.from_dict({"n": [3]}).write_catalog_table(fork.name, write_mode="append", branch=fork.branch)
        fork.export(tmp_path / f"{name}.zip")
        assert rows_at(unzipped(tmp_path / f"{name}.zip")) == [{"n": 1}, {"n": 2}, {"n": 3}]
    original.export(tmp_path / "t.parquet")
    assert pl.read_parquet(tmp_path / "t.parquet")["n"].to_list() == [1, 2]
    assert api.import_catalog_table(tmp_path / "t.parquet", "back").row_count == 2


def test_awkward_partition_values_come_back(api, home):
    data = {
        "p": ["a/b", "x=y %20", None, "Ünï", "__HIVE_DEFAULT_PARTITION__"],
        "day": [datetime.date(2026, 1, 2)] * 5,
        "n": list(range(5)),
    }
    api.from_dict(data).write_catalog_table("t", partition_by=["p", "day"])
    assert columns(api.read_catalog_table("t").sort("n")) == data
    assert sorted(rows(home, "t"), key=lambda row: row["n"])[:4] == pa.table(data).to_pylist()[:4]
    with pytest.raises(errors.LiteError, match="empty"):
        api.from_dict({"p": [""], "n": [1]}).write_catalog_table("u", partition_by=["p"])


@pytest.mark.parametrize("zone", [datetime.UTC, None])
def test_statistics_hide_no_row_and_a_stale_pointer_does_no_harm(api, home, zone):
    start = datetime.datetime(2026, 1, 1, tzinfo=zone)
    api.from_dict({"at": [start + datetime.timedelta(microseconds=750)], "x": [float("inf")]}).write_catalog_table("t")
    for _ in range(20):
        api.from_dict({"at": [start], "x": [1.0]}).write_catalog_table("t", write_mode="append")
    path, limit = folder_of(home, "t"), start + datetime.timedelta(microseconds=500)
    (path / "_delta_log" / "_last_checkpoint").write_text('{"version": 10, "size": 13}')
    assert columns(api.scan_delta(path).filter(api.col("at") > limit))["x"] == [float("inf")]
    assert columns(api.scan_delta(path).filter(api.col("x") > 1e308))["x"] == [float("inf")]
    assert pl.scan_delta(str(path)).filter(pl.col("at") > limit).collect()["x"].to_list() == [float("inf")]
    assert len(rows_at(path)) == 21
    assert ("timestampNtz" in (DeltaTable(path).protocol().reader_features or [])) == (zone is None)


def test_a_write_to_a_folder_leaves_the_table_beneath_it_alone(api, tmp_path):
    write_deltalake(tmp_path / "sales" / "2025", pa.table({"n": [1]}))
    api.from_dict({"n": [2]}).write_delta(tmp_path / "sales")
    found = [DeltaTable(tmp_path / path).to_pyarrow_table()["n"].to_pylist() for path in ("sales/2025", "sales")]
    assert found == [[1], [2]]
