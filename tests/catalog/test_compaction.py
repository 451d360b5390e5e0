"""Small files are joined as part of a write, and nothing that a reader sees changes."""

import polars as pl
import pytest
from deltalake import DeltaTable, write_deltalake

import lite
from tests.support.delta import actions, delta, folder_of, rows
from tests.support.oracles import columns


def append(api, number, **options):
    data = {"n": [number, -number], "day": [number // 10] * 2}
    api.from_dict(data).write_catalog_table("t", write_mode="append", **options)


def up_to(count):
    return [each for number in range(1, count + 1) for each in (number, -number)]


def values(api, **options):
    return columns(api.read_catalog_table("t", **options))["n"]


def test_appends_keep_their_order_versions_and_changes(api, home):
    for number in range(1, 21):
        append(api, number, track_changes=True)
        if number == 6:
            api.CatalogTable("t").create_branch("early")
    table = api.CatalogTable("t")
    assert len(delta(home, "t").file_uris()) <= 8
    assert columns(table.history().sort("version"))["rows_added"] == [2] * 20
    for version in (6, 8, 9, 19):
        assert values(api, version=version) == up_to(version + 1)
        assert sorted(row["n"] for row in rows(home, "t", version)) == sorted(up_to(version + 1))

    expected = [(value, "insert", abs(value) - 1) for value in up_to(20)]
    theirs = pl.DataFrame(delta(home, "t").load_cdf(starting_version=0).read_all())
    assert sorted(theirs.select("n", "_change_type", "_commit_version").rows()) == sorted(expected)
    ours = api.read_catalog_table("t", changes_since=0).select("n", "_change_type", "_commit_version")
    assert ours.collect().rows() == expected[2:]

    table.restore(11)
    assert values(api) == up_to(12)
    undone = sorted((value, "delete") for value in up_to(20)[24:])
    assert api.read_catalog_table("t", changes_since=19).select("n", "_change_type").collect().rows() == undone
    theirs = pl.DataFrame(delta(home, "t").load_cdf(starting_version=20).read_all())
    assert sorted(theirs.select("n", "_change_type").rows()) == undone
    table.vacuum(0, dry_run=False)
    assert (values(api), values(api, branch="early")) == (up_to(12), up_to(6))


def test_a_cursor_reads_each_row_once(home):
    seen = []
    for number in range(1, 13):
        append(lite, number, track_changes=True)
        if number % 3 == 0:
            with lite.transaction():
                seen += values(lite, changes_since="last_run", changes_consumer="c", changes_start="beginning")
    assert len(delta(home, "t").file_uris()) < 8
    assert seen == up_to(12)


def test_a_restore_that_only_splits_files_has_no_changes(home):
    for number in range(1, 10):
        append(lite, number, track_changes=True)
    table = lite.CatalogTable("t")
    table.delete_rows(lite.col("n").abs() == 9)
    table.restore(7)
    assert (values(lite), values(lite, changes_since=9)) == (up_to(8), [])


def test_files_stay_few_and_rows_are_rewritten_only_a_few_times(home):
    with lite.transaction():
        for number in range(1, 61):
            append(lite, number)
    added = [each for version in range(60) for each in actions(home, "t", version, "add")]
    assert len(delta(home, "t").file_uris()) <= 10
    assert len(added) < 70
    assert values(lite) == up_to(60)


def test_partitions_keep_the_order_of_their_rows(home):
    for number in range(1, 26):
        append(lite, number, partition_by=["day"])
    assert len(delta(home, "t").file_uris()) < 15
    assert values(lite) == up_to(25)


def test_merges_that_insert_are_joined_too(home):
    for number in range(12):
        lite.from_dict({"n": [number]}).write_catalog_table("t", write_mode="upsert", merge_keys=["n"])
    assert len(delta(home, "t").file_uris()) < 8
    assert values(lite) == list(range(12))


def test_a_missing_file_fails_no_append(home):
    append(lite, 1)
    next(folder_of(home, "t").glob("*.parquet")).unlink()
    for number in range(2, 12):
        append(lite, number)
    assert lite.CatalogTable("t").version == 10


@pytest.mark.parametrize(("setting", "files"), [("false", 11), ("true", 4)])
def test_another_writers_files_and_setting_are_respected(tmp_path, setting, files):
    configuration = {"delta.autoOptimize.autoCompact": setting}
    write_deltalake(tmp_path, pl.DataFrame({"n": [0]}), configuration=configuration)
    for number in range(1, 11):
        lite.from_dict({"n": [number]}).write_delta(tmp_path, mode="append")
    assert len(DeltaTable(tmp_path).file_uris()) == files
    assert columns(lite.scan_delta(tmp_path))["n"] == list(range(11))
