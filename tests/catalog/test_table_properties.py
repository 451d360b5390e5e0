"""A table's own retention period and protocol bind our writes."""

import time

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

from lite import errors
from tests.catalog.test_protocol import DAY_MS, edit
from tests.catalog.test_write_delta import FIRST, TIMESTAMP, protocol_of, with_protocol
from tests.support.delta import rows_at


def aged(api, path, retention):
    """A table with one file that was removed 10 days ago, and one that was removed 2 days ago."""
    for version, days in enumerate([40, 10, 2]):
        configuration = {"delta.deletedFileRetentionDuration": retention} if version == 0 else None
        write_deltalake(path, pa.table({"id": [version]}), mode="overwrite", configuration=configuration)
        then = time.time_ns() // 10**6 - days * DAY_MS
        edit(path, version, "commitInfo", lambda info, then=then: info | {"timestamp": then})
        edit(path, version, "remove", lambda file, then=then: file | {"deletionTimestamp": then})
    return api.import_catalog_table(path, "t")


@pytest.mark.parametrize(
    ("retention", "doomed"), [("interval 30 days", 0), ("interval 1 week", 1), ("interval 1 day", 2)]
)
def test_a_vacuum_keeps_files_as_long_as_the_table_says(api, tmp_path, retention, doomed):
    assert len(aged(api, tmp_path / "t", retention).vacuum()) == len(DeltaTable(tmp_path / "t").vacuum()) == doomed


def test_a_vacuum_for_less_than_the_tables_period_must_insist(api, tmp_path):
    table = aged(api, tmp_path / "t", "interval 30 days")
    with pytest.raises(errors.CatalogError, match="720 hours"):
        table.vacuum(168, dry_run=False)
    assert api.read_catalog_table("t", version=0).collect().rows() == [(0,)]
    assert len(table.vacuum(168, enforce_retention_duration=False)) == 1


@pytest.mark.parametrize(("version", "doomed"), [(1, 1), (2, 2)])
def test_a_saved_vacuum_step_still_keeps_a_week(api, tmp_path, version, doomed):
    aged(api, tmp_path / "t", "interval 1 day")
    step = {"id": "v", "type": "manage_table", "settings": {"table": "t", "action": "vacuum"}}
    saved = api.open_flow({"format": "lite-flow", "version": version, "nodes": [step]})
    assert saved.frame("v").height == doomed


@pytest.mark.parametrize(("reader", "writer", "maps"), [(1, 2, False), (1, 5, False), (2, 5, True)])
def test_an_upgrade_lists_a_readers_feature_on_both_sides(api, tmp_path, reader, writer, maps):
    path = with_protocol(tmp_path / "t", reader, writer)
    api.from_dict(FIRST | {"at": [TIMESTAMP]}).write_delta(path, write_mode="append", upgrade_protocol=True)
    protocol = protocol_of(path)
    assert set(protocol["readerFeatures"]) == {"timestampNtz", *["columnMapping"] * maps}
    assert set(protocol["writerFeatures"]) & {"timestampNtz", "columnMapping"} == set(protocol["readerFeatures"])
    assert ("changeDataFeed" in protocol["writerFeatures"]) == (writer == 5)
    assert {row["at"] for row in rows_at(path)} == {None, TIMESTAMP}
