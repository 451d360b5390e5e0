"""A backup's catalog, brought into one that has gone its own way."""

import json
import shutil

import pytest

import lite
from lite import errors
from lite.api import session
from lite.api.session import Run
from lite.catalog.restoring import restore
from lite.runtime.disk import DiskBlob
from tests.support.delta import rows
from tests.support.stored import content, sample


def put(name, *values, mode="append"):
    lite.from_dict({"n": list(values)}).write_catalog_table(name, write_mode=mode, track_changes=mode == "append")
    return lite.CatalogTable(name)


def stored_values(name, **options):
    return sorted(row[0] for row in lite.read_catalog_table(name, **options).collect().rows())


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def take_new_files(folder):
    with lite.transaction():
        return lite.read(folder, cursor="inbox").collect().rows()


@pytest.fixture
def bring(home, tmp_path, file):
    """Backs up a catalog with a bit of everything, and gives the way to restore that."""
    lite.CatalogReference("sales", auto_create=True).schema("empty", auto_create=True)
    put("t", 1).tag("first")
    table = put("t", 2)
    table.reset_cursor("audit", 0)
    table.create_branch("trial")
    table.clone("twin")
    put("gone", 1).drop()
    lite.create_virtual_table("view", "from t")
    take_new_files(file("n\n1\n", "inbox/1.csv").parent)
    folder = shutil.copytree(home, tmp_path / "backup")

    def bring(choices=None):
        with Run(session.current_session()).active() as run:
            items = restore(run.catalog, {key: DiskBlob(folder / key) for key in files_in(folder)}, choices)
        return {item.name: item.copy or item.state for item in items}

    return bring


def test_an_empty_catalog_becomes_the_backup(bring, home):
    before = files_in(home)
    assert set(bring({}).values()) == {"same"}
    assert files_in(home) == before
    shutil.rmtree(home)
    assert bring() == dict.fromkeys(["sales.empty", "t", "twin", "view", "inbox"], "added")
    assert files_in(home) == {}
    bring({})
    assert files_in(home) == before


def test_both_are_kept_intact_and_separate(bring, home, file):
    put("t", 3)
    lite.CatalogTable("view").drop()
    lite.create_virtual_table("view", "select 9 as n")
    inbox = file("n\n2\n", "inbox/2.csv").parent
    take_new_files(inbox)
    before = files_in(home)
    assert bring({}) == {"t": "t (restored)", "twin": "same", "view": "view (restored)", "inbox": "inbox-restored"}
    after = files_in(home)
    assert [key for key in before if after[key] != before[key]] == ["catalog.json"]
    assert set(bring({}).values()) == {"same"}
    assert (stored_values("t"), stored_values("view"), take_new_files(inbox)) == ([1, 2, 3], [9], [])

    for name in ("view", "view (restored)", "t", "twin"):
        lite.CatalogTable(name).drop()
    copy = "t (restored)"
    assert (stored_values(copy, tag="first"), stored_values(copy, branch="trial")) == ([1], [1, 2])
    assert (rows(home, copy), lite.CatalogTable(copy).cursors) == ([{"n": 1}, {"n": 2}], {"audit": 0})


def test_two_tables_of_one_version_and_size_can_differ(bring, home):
    log = next(home.glob("tables/twin_*/_delta_log/*1.json"))
    log.write_text(log.read_text().replace("Append", "APPEND"))
    assert bring()["twin"] == "twin (restored)"


def test_mine_is_replaced_only_by_choice_and_its_clones_stay_intact(bring, home):
    put("t", 7, mode="overwrite").clone("later")
    put("twin", 8)
    bring({"table General.default.t": "backup", "table General.default.twin": "mine"})
    assert (stored_values("t"), stored_values("twin"), stored_values("later")) == ([1, 2], [1, 2, 8], [7])
    for name in ("view", "t", "twin", "later"):
        lite.CatalogTable(name).drop()
    assert list(files_in(home)) == ["catalog.json"]


def test_a_clone_comes_back_though_its_base_was_vacuumed(bring):
    lite.CatalogTable("twin").drop()
    table = put("t", 7, mode="overwrite")
    table.delete_tag("first")
    table.delete_branch("trial")
    table.reset_cursor("audit", None)
    assert table.vacuum(0, dry_run=False)
    bring({"table General.default.t": "mine"})
    assert (stored_values("t"), stored_values("twin")) == ([7], [1, 2])


def test_a_renamed_table_keeps_its_folder(bring):
    lite.CatalogTable("t").rename("renamed")
    put("renamed", 3)
    assert bring({})["t"] == "added"
    put("t", 4)
    assert (stored_values("t"), stored_values("renamed")) == ([1, 2, 4], [1, 2, 3])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [('"version": 2,\n  "schemas', '"version": 3,\n  "schemas', "newer"), ('"tables/', '"../', "not a table's folder")],
)
def test_a_newer_or_damaged_list_of_tables_is_refused(bring, home, tmp_path, old, new, cause):
    index, before = tmp_path / "backup/catalog.json", files_in(home)
    index.write_text(index.read_text().replace(old, new))
    with pytest.raises(errors.CatalogError, match=cause):
        bring({})
    assert files_in(home) == before


def test_the_samples_of_a_flow_file_and_a_catalog_open_and_newer_ones_do_not(home, tmp_path):
    stores = sample("storage-1-of-0.1.0")["stores"]
    for folder, records in [(home, stores["catalog"]), (tmp_path, stores["files"])]:
        for key in (key for key in records if "blob" in records[key]):
            (folder / key).parent.mkdir(parents=True, exist_ok=True)
            (folder / key).write_bytes(content(records[key]["blob"]))
    lite.open_flow(stores["flows"]["main"], files=tmp_path).run()
    assert (stored_values("orders"), stored_values("orders", tag="first"), stored_values("orders", branch="trial")) == (
        [1, 2, 3],
        [1, 2],
        [1, 2],
    )
    assert (stored_values("pens"), lite.CatalogTable("orders").cursors) == ([1], {"audit": 0})
    for name in ("flow-1", "flow-2"):
        assert lite.open_flow(sample(name), trusted=True).run().outputs["result"].rows() == [(7,)]

    with pytest.raises(errors.FlowError, match="version 3, from a newer Lite Flows"):
        lite.open_flow(sample("flow-1") | {"version": 3})
    (home / "catalog.json").write_text(newer := json.dumps({"format": "lite-catalog", "version": 3}))
    with pytest.raises(errors.CatalogError, match="saved by a newer Lite Flows"):
        put("orders", 4)
    assert (home / "catalog.json").read_text() == newer
