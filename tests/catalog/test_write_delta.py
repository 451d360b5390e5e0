"""`write_delta` does what Polars does, and leaves another writer's table open to that writer."""

import datetime
import json

import polars as pl
import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake
from deltalake.exceptions import DeltaError

from lite import errors
from tests.support.delta import rows_at

FIRST = {"id": [1], "n": [1.5]}
TIMESTAMP = datetime.datetime(2026, 1, 31, 12)
MERGE, REPLACE = ({"delta_write_options": {"schema_mode": mode}} for mode in ("merge", "overwrite"))
CALLS = [
    (FIRST, {}),
    *(({"n": [2], "id": [2]}, {"mode": mode}) for mode in ("error", "ignore", "append", "overwrite")),
    *(
        (data, {"mode": mode, **options})
        for data in ({"id": [2]}, {"id": [2], "n": [2.5], "new": ["x"]})
        for mode in ("append", "overwrite")
        for options in ({}, MERGE, REPLACE)
    ),
    (FIRST, {"mode": "overwrite", "delta_write_options": {"partition_by": "id"}}),
    (FIRST, {"mode": "overwrite", "delta_write_options": {"partition_by": "id", "schema_mode": "overwrite"}}),
]


def state(path):
    table = DeltaTable(path)
    types = {field.name: field.type.type for field in table.schema().fields}
    return table.version(), types, table.metadata().partition_columns, rows_at(path)


def test_each_mode_does_what_it_does_in_polars(api, tmp_path):
    for number, (data, arguments) in enumerate(CALLS):
        ours, theirs = tmp_path / f"ours{number}", tmp_path / f"theirs{number}"
        for path in (ours, theirs):
            pl.DataFrame(FIRST).write_delta(path)
        try:
            pl.DataFrame(data).write_delta(theirs, **arguments)
        except (DeltaError, pl.exceptions.PolarsError, ValueError):
            with pytest.raises(errors.LiteError, match="mode"):
                api.from_dict(data).write_delta(ours, **arguments)
        else:
            api.from_dict(data).write_delta(ours, **arguments)
        assert state(ours) == state(theirs), arguments


@pytest.mark.parametrize("mode", ["error", "append", "overwrite", "ignore"])
def test_each_mode_creates_a_table(api, tmp_path, mode):
    api.from_dict(FIRST).write_delta(tmp_path / "t", mode=mode, storage_options=None, credential_provider="auto")
    assert rows_at(tmp_path / "t") == [{"id": 1, "n": 1.5}]


def test_what_we_cannot_do_as_polars_would_is_refused(api, tmp_path):
    (frame := api.from_dict(FIRST)).write_delta(path := tmp_path / "t")
    for cause, arguments in {
        "predicate": {"mode": "overwrite", "delta_write_options": {"predicate": "id = 2"}},
        "upsert": {"mode": "merge"},
        "either": {"mode": "append", "write_mode": "overwrite"},
        "mode": {"mode": "replace"},
    }.items():
        with pytest.raises(errors.LiteError, match=cause):
            frame.write_delta(path, **arguments)
    assert DeltaTable(path).version() == 0


def test_flowfiles_overwrite_replaces_the_columns_too(api, tmp_path):
    api.from_dict(FIRST).write_delta(path := tmp_path / "t")
    api.from_dict({"other": ["x"]}).write_delta(path, write_mode="overwrite")
    assert rows_at(path) == [{"other": "x"}]


def with_protocol(path, reader, writer, data=FIRST, configuration=None):
    write_deltalake(path, pa.table(data), configuration=configuration)
    protocol = {"protocol": {"minReaderVersion": reader, "minWriterVersion": writer}}
    (path / "_delta_log" / f"{1:020}.json").write_text(json.dumps(protocol))
    return path


def protocol_of(path):
    """As the log has it."""
    lines = (line for commit in sorted(path.glob("_delta_log/*.json")) for line in commit.read_text().splitlines())
    return [action["protocol"] for action in map(json.loads, lines) if "protocol" in action][-1]


@pytest.mark.parametrize("mode", ["append", "overwrite"])
def test_another_writers_protocol_is_not_raised_unasked(api, tmp_path, mode):
    path = with_protocol(tmp_path / "t", 1, 2)
    with pytest.raises(errors.CatalogError, match='"at" has no time zone.*timestampNtz'):
        api.from_dict(FIRST | {"at": [TIMESTAMP]}).write_delta(path, write_mode=mode)
    api.from_dict(FIRST | {"at": [TIMESTAMP.replace(tzinfo=datetime.UTC)]}).write_delta(path, write_mode=mode)
    assert protocol_of(path) == {"minReaderVersion": 1, "minWriterVersion": 2}


def test_a_feature_that_the_table_already_used_raises_nothing(api, tmp_path):
    path = with_protocol(tmp_path / "t", 1, 2, {"at": [TIMESTAMP]}, {"delta.enableChangeDataFeed": "true"})
    api.from_dict({"at": [TIMESTAMP]}).write_delta(path, mode="append")
    assert protocol_of(path) == {"minReaderVersion": 1, "minWriterVersion": 2}
    assert api.scan_delta(path).collect().rows() == [(TIMESTAMP,)] * 2


def test_a_table_that_only_we_write_takes_a_datetime_with_no_zone(api, tmp_path):
    api.from_dict(FIRST).write_delta(path := tmp_path / "t")
    api.from_dict({"at": [TIMESTAMP]}).write_delta(path, write_mode="append")
    assert protocol_of(path)["readerFeatures"] == ["timestampNtz"]
    assert {row["at"] for row in rows_at(path)} == {None, TIMESTAMP}
