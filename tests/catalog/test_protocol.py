"""What the Delta protocol allows another writer, with delta-rs as that writer and as the judge."""

import datetime
import json
import os
import time
import zipfile

import pyarrow as pa
import pytest
from arro3.core import Array
from deltalake import DeltaTable, QueryBuilder, write_deltalake

from lite import dtypes, errors
from lite.engine.arrow import to_storage
from tests.support.oracles import columns

DAY_MS = 86_400_000
TIMESTAMP = datetime.datetime(2020, 1, 1)
FINE = TIMESTAMP.replace(microsecond=123456)
TRACKED = {"delta.enableChangeDataFeed": "true"}
FROM_THE_START = {"changes_since": "last_run", "changes_consumer": "c", "changes_start": "beginning"}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "t"


def theirs(path, column):
    found = QueryBuilder().register("t", DeltaTable(path)).execute(f"select {column} from t order by id")
    return pa.table(found.read_all())[column].to_pylist()


def append(path, configuration=None, **data):
    write_deltalake(path, pa.table(data), mode="append", configuration=configuration)


def commit_file(path, version):
    return path / "_delta_log" / f"{version:020}.json"


def edit(path, version, kind, change):
    """`change` gives the new action of that kind, or None to drop it."""
    actions = map(json.loads, commit_file(path, version).read_text().splitlines())
    changed = ({kind: change(each[kind])} if kind in each else each for each in actions)
    commit_file(path, version).write_text("\n".join(json.dumps(each) for each in changed if all(each.values())))


def configure(path, version, settings):
    edit(path, version, "metaData", lambda metadata: metadata | {"configuration": settings})


def pad_log(path, until):
    for version in range(DeltaTable(path).version() + 1, until + 1):
        commit_file(path, version).write_text(json.dumps({"commitInfo": {"timestamp": time.time_ns() // 10**6}}))


def write(api, path, data, **options):
    api.from_arrow(pa.table(data)).write_delta(path, **options)


def test_another_writers_values_widen_our_types_and_survive_rewrites(api, path):
    mine = {
        "untyped": pa.nulls(1),
        "untyped_items": pa.array([[]], pa.list_(pa.null())),
        "byte": pa.array([1], pa.uint8()),
        "bytes": pa.array([[1]], pa.list_(pa.uint8())),
        "timestamp": pa.array([TIMESTAMP], pa.timestamp("ms")),
        "fitting": pa.array([1], pa.uint8()),
    }
    added = {"untyped": "hello", "untyped_items": ["a"], "byte": 300, "bytes": [-1], "timestamp": FINE, "fitting": 255}
    write(api, path, {"id": [1], **mine}, write_mode="append", track_changes=True)
    append(path, id=[2, 3], **{name: [value] * 2 for name, value in added.items()})
    expected = {"id": [1, 2]} | {name: [*mine[name].to_pylist(), value] for name, value in added.items()}
    assert columns(api.scan_delta(path).sort("id").head(2)) == expected

    write(api, path, {"id": [3]}, write_mode="delete", merge_keys=["id"])
    assert {name: theirs(path, name) for name in expected} == expected
    assert columns(api.scan_delta(path).sort("id")) == expected
    assert columns(api.scan_delta(path, changes_since=-1).sort("id"))["byte"] == [1, 300, 300, 300]
    types = api.scan_delta(path).collect().schema
    assert (types["byte"], types["fitting"]) == (api.Int16, api.UInt8)


def test_a_number_does_not_retype_a_column_in_which_another_writer_put_text(api, path):
    write(api, path, {"id": [1], "n": pa.nulls(1)})
    append(path, id=[2], n=["hello"])
    write(api, path, {"id": [3], "n": [7]}, write_mode="append")
    assert theirs(path, "n") == columns(api.scan_delta(path).sort("id"))["n"] == [None, "hello", "7"]


def test_partition_values_and_removed_change_files_widen_types(api, path):
    write(
        api,
        path,
        {"id": [1], "p": pa.array([1], pa.uint8())},
        write_mode="append",
        partition_by=["p"],
        track_changes=True,
    )
    append(path, id=[2], p=[300])
    assert columns(api.scan_delta(path).sort("id"))["p"] == [1, 300]
    DeltaTable(path).delete("p = 300")
    assert columns(api.scan_delta(path, changes_since=0))["p"] == [300, 300]
    assert columns(api.scan_delta(path, changes_since=1))["p"] == [300]


def test_zones_and_wide_numbers_keep_their_types_while_another_writers_values_fit(api, path):
    zoned, instant = pa.timestamp("ms", "Europe/Oslo"), TIMESTAMP.replace(tzinfo=datetime.UTC)
    write(api, path, {"at": pa.array([instant], zoned), "big": pa.array([1], pa.uint64())})
    before = api.scan_delta(path).collect().schema
    append(path, at=[instant], big=pa.array([2**64 - 1], pa.decimal128(20, 0)))
    assert api.scan_delta(path).collect().schema == before
    assert columns(api.scan_delta(path).sort("big")) == {"at": [instant] * 2, "big": [1, 2**64 - 1]}


def test_an_integer_that_does_not_fit_is_refused_and_an_encoded_null_is_not():
    with pytest.raises(errors.UnsupportedError, match="out of the range of UInt8"):
        to_storage(Array.from_arrow(pa.array([300], pa.int16())), dtypes.UInt8)
    encoded = pa.RunEndEncodedArray.from_arrays([1, 2], [7, None])
    assert to_storage(Array.from_arrow(encoded), dtypes.Int64).to_pylist() == [7, None]


def required(name, kind):
    return pa.field(name, kind, nullable=False)


NUMBER = pa.int64()
RECORD = pa.struct([required("a", NUMBER), ("b", NUMBER)])


@pytest.mark.parametrize(
    ("field", "good", "bad", "place"),
    [
        (required("x", NUMBER), [1], None, "x"),
        (required("x", pa.list_(NUMBER)), [[None], []], None, "x"),
        (pa.field("x", RECORD), [{"a": 1, "b": None}, None], {"a": None, "b": 2}, "x.a"),
        (pa.field("x", pa.list_(RECORD)), [[{"a": 1, "b": 1}, None], None], [{"a": None, "b": 2}], "x.element.a"),
        (pa.field("x", pa.list_(required("element", NUMBER))), [[1], [], None], [1, None], "x.element"),
        (pa.field("x", pa.map_(pa.string(), required("value", NUMBER))), [[("k", 1)], None], [("k", None)], "x.value"),
    ],
    ids=["plain", "list", "field", "field in list", "element", "map value"],
)
def test_not_null_holds_at_any_depth(api, path, field, good, bad, place):
    write_deltalake(path, pa.table({"id": [0], "x": good[:1]}, schema=pa.schema([("id", NUMBER), field])))
    loose = pa.map_(pa.string(), NUMBER) if pa.types.is_map(field.type) else pa.array(good).type
    with pytest.raises(errors.DataError, match=f'"{place}" .* may not be null'):
        write(
            api,
            path,
            {"id": [9], "x": pa.array([*good, bad], None if place.endswith(".a") else loose)[-1:]},
            write_mode="append",
        )
    write(api, path, {"id": range(1, len(good) + 1), "x": pa.array(good, field.type)}, write_mode="append")
    assert theirs(path, "x") == [good[0], *good]


@pytest.mark.parametrize(
    ("setting", "value", "feature"),
    [("columnMapping.mode", "Name", "columnMapping"), ("enableInCommitTimestamps", "True", "inCommitTimestamp")],
)
def test_a_property_in_capitals_still_bars_a_write(api, path, setting, value, feature):
    append(path, id=[1])
    configure(path, 0, {f"delta.{setting}": value})
    with pytest.raises(errors.UnsupportedError, match=feature):
        write(api, path, {"id": [2]}, write_mode="append")


def test_tracking_that_is_turned_on_in_capitals_counts_from_there(api, path):
    for number in range(2):
        append(path, TRACKED, id=[number])
    configure(path, 0, {"delta.enableChangeDataFeed": "True"})
    api.import_catalog_table(path, "t")
    assert columns(api.read_catalog_table("t", **FROM_THE_START))["id"] == [0, 1]


@pytest.mark.parametrize(("retention", "doomed"), [("interval 30 days", 0), ("interval 1 week", 1)])
def test_a_checkpoint_keeps_tombstones_as_long_as_the_table_says(api, path, retention, doomed):
    append(path, {"delta.deletedFileRetentionDuration": retention}, id=[0])
    os.utime(next(path.glob("*.parquet")), (0, 0))
    write_deltalake(path, pa.table({"id": [1]}), mode="overwrite")
    edit(path, 1, "remove", lambda file: file | {"deletionTimestamp": file["deletionTimestamp"] - 10 * DAY_MS})
    pad_log(path, 9)
    write(api, path, {"id": [2]}, write_mode="append")
    assert (path / "_delta_log" / f"{10:020}.checkpoint.parquet").exists()
    assert len(DeltaTable(path).vacuum(full=True)) == doomed


def test_typed_statistics_outlast_our_tenth_commit(api, path):
    append(path, {"delta.checkpoint.writeStatsAsJson": "false", "delta.checkpoint.writeStatsAsStruct": "true"}, id=[5])
    DeltaTable(path).create_checkpoint()
    pad_log(path, 9)
    write(api, path, {"id": [6]}, write_mode="append")
    assert sorted(pa.table(DeltaTable(path).get_add_actions(flatten=True))["max.id"].to_pylist()) == [5, 6]


def test_a_checkpoint_with_typed_statistics_adds_no_file_of_its_own(api, path):
    append(path, {"delta.checkpoint.writeStatsAsStruct": "true"}, id=[5])
    DeltaTable(path).create_checkpoint()
    assert columns(api.scan_delta(path)) == {"id": [5]}


def test_commits_that_state_no_time_are_dated_by_their_files(api, path):
    now = time.time_ns() // 10**6
    for version, age in enumerate([30, 20, 1]):
        then = now - age * DAY_MS
        write_deltalake(path, pa.table({"id": [version]}), mode="overwrite")
        edit(path, version, "commitInfo", lambda _: None)
        edit(path, version, "add", lambda file, then=then: file | {"modificationTime": then})
        edit(path, version, "remove", lambda file, then=then: file | {"deletionTimestamp": then})
    assert len(api.import_catalog_table(path, "t").vacuum(168)) == 1
    then = datetime.datetime.now(datetime.UTC) - datetime.timedelta(days=10)
    assert columns(api.read_catalog_table("t", as_of=then.isoformat()))["id"] == [1]
    with pytest.raises(errors.CatalogError, match="no version as old"):
        api.read_catalog_table("t", as_of="2000-01-01")


def test_a_clone_has_no_compacted_log_of_its_sources_later_commits(api, path, tmp_path):
    for number in range(4):
        append(path, id=[number])
    DeltaTable(path).compact_logs(1, 3)
    clone = api.import_catalog_table(path, "t").clone("c", 1)
    for number in (20, 30):
        api.from_dict({"id": [number]}).write_catalog_table("c", write_mode="append")
    clone.export(tmp_path / "c.zip")
    zipfile.ZipFile(tmp_path / "c.zip").extractall(tmp_path / "c")
    assert theirs(tmp_path / "c", "id") == [0, 1, 20, 30]


def test_changes_of_a_table_whose_early_log_is_gone(api, path):
    for number in range(4):
        write_deltalake(path, pa.table({"id": [number]}), mode="overwrite", configuration=TRACKED)
        if number == 2:
            DeltaTable(path).create_checkpoint()
    feed = pa.table(DeltaTable(path).load_cdf(starting_version=2))
    expected = sorted(zip(feed["id"].to_pylist(), feed["_change_type"].to_pylist(), strict=True))
    for version in (0, 1):
        commit_file(path, version).unlink()
    imported = api.import_catalog_table(path, "t")
    for options in (FROM_THE_START, {"changes_since": 1}):
        assert sorted(api.read_catalog_table("t", **options).select("id", "_change_type").collect().rows()) == expected
    with pytest.raises(errors.CatalogError, match="before version 2 are unknown"):
        api.read_catalog_table("t", changes_since=0)
    imported.reset_cursor("c", "beginning")
    assert imported.vacuum(0) == []
