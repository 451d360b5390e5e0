import io
import json
import re
import shutil
import zipfile
from pathlib import Path

import polars as pl
import pytest
from deltalake import DeltaTable, write_deltalake
from playwright.sync_api import expect

from tests.support.delta import rows_at
from tests.support.oracles import flow
from tests.support.screens import MARKUP, assert_accessible, confirm, listed, press, tab_to

NOTE = f"note {MARKUP}"
FIRST = pl.DataFrame({"id": [1, 2, 3], NOTE: ["ash", MARKUP, "cedar"]})
LATER = pl.DataFrame({"id": [3, 4, 5], NOTE: ["cherry", "elm", "fir"]})
MERGED = FIRST.update(LATER, on="id", how="full").sort("id")


def holds(designer, expected):
    """The grid comes to show these rows, in any order."""
    cells = designer.preview.locator("tbody td")
    expect(cells).to_have_count(expected.height * expected.width)
    assert sorted(designer.shows(expected.height)) == sorted(map(list, expected.cast(pl.String).rows()))


def answer(designer, text, refusal=None):
    expect(designer.dialog.get_by_role("textbox")).to_be_focused()
    designer.page.keyboard.insert_text(text)
    designer.page.keyboard.press("Enter")
    if refusal:
        expect(designer.dialog.get_by_role("alert")).to_contain_text(refusal)
    else:
        expect(designer.dialog).to_be_hidden()


def bring_in(designer, button, path, name):
    with designer.page.expect_file_chooser() as chooser:
        designer.click(button)
    chooser.value.set_files(path)
    answer(designer, name)


def exported(designer, folder):
    _, content = designer.download("Table menu", "Export with its history (Delta zip)")
    zipfile.ZipFile(io.BytesIO(content)).extractall(folder)
    return folder


def test_a_table_is_imported_loaded_compared_restored_and_maintained(designer, file, tmp_path):
    page, main = designer.page, designer.page.get_by_role("main")
    versions = page.get_by_role("list", name="Versions").get_by_role("button")
    task = lambda name: page.get_by_role("form", name=name)  # noqa: E731
    press(page, "Catalog")
    expect(main).to_contain_text("The catalog is empty")
    bring_in(designer, "Import a file", file(FIRST.write_csv(), "first.csv"), "trees")
    designer.run("3 rows to trees")
    designer.catalog.get_by_role("button", name="trees").click()
    holds(designer, FIRST)
    press(main, "Columns")
    assert [[name, kind.strip()] for name, kind in listed(main)] == [
        ["id", "Whole number (Int64)"],
        [NOTE, "Text (String)"],
    ]
    press(main, "Maintenance")
    press(main, "Enable change tracking")
    expect(main).to_contain_text("Changes are tracked")

    upsert = {"table": "trees", "write_mode": "upsert", "merge_keys": ["id"]}
    designer.load(flow(("read", "read", {"path": "data.csv"}), ("save", "write_catalog", upsert, "read")))
    designer.drop(file(LATER.write_csv()))
    holds(designer, LATER)
    designer.run("version 2")
    changes = {"table": "trees", "changes": "last_run", "cursor": "nightly", "start": "beginning"}
    designer.load(flow(("new", "read_catalog", changes), ("copy", "write_catalog", {"table": "log"}, "new")))
    designer.run("3 rows to log")
    designer.catalog.get_by_role("button", name="trees").click()
    holds(designer, MERGED)

    press(main, "History")
    expect(versions).to_contain_text(["Version 2 · Upsert", "Change tracking enabled", "3 added"])
    expect(versions.first.locator(".chip")).to_have_text(["2 added", "1 updated"])
    press(main, "Compare")
    changed = [
        ["before update", "3", "cedar"],
        ["after update", "3", "cherry"],
        ["added", "4", "elm"],
        ["added", "5", "fir"],
    ]
    assert designer.shows(4) == changed
    main.get_by_label("id", exact=True).uncheck()
    main.get_by_label(NOTE).check()
    expect(designer.preview).to_contain_text("deleted")
    press(main, "Tag")
    answer(designer, "two words", "cannot name a tag")
    assert_accessible(designer)
    designer.dialog.get_by_label("Name").clear()
    answer(designer, "loaded")
    expect(versions.first).to_contain_text("loaded")
    assert_accessible(designer)

    press(main, "Branch")
    answer(designer, "trial")
    expect(main.get_by_role("combobox", name="Branch")).to_have_value("trial")
    press(main, "Maintenance")
    for condition, said in [("nope > 1", "nope"), ("id > 9", "No row matches")]:
        main.get_by_label("Rows to delete").fill(condition)
        page.keyboard.press("Enter")
        expect(task("Delete rows")).to_contain_text(said)
    main.get_by_label("Rows to delete").fill("id % 2 = 1")
    page.keyboard.press("Enter")
    confirm(designer, "3 of 5 rows will be deleted from the table", "Delete rows")
    designer.click("Rows")
    holds(designer, MERGED.filter(pl.col("id") % 2 == 0))
    main.get_by_role("combobox", name="Branch").select_option("main")
    holds(designer, MERGED)

    designer.click("Maintenance")
    cursors = task("Changes and cursors")
    expect(cursors).to_contain_text("nightlyhas read up to version 2")
    press(main, "Rewind")
    confirm(designer, "read every tracked change again", "Move")
    expect(cursors).to_contain_text("has read up to version 0")
    press(main, "Optimize")
    expect(task("Optimize")).to_contain_text("2 files became 1")
    assert_accessible(designer)
    press(main, "Skip to now")
    confirm(designer, "will be skipped", "Move")
    expect(cursors).to_contain_text("has read up to version 3")
    for name, loss in [
        ("nightly", "position will be lost"),
        ("loaded", "no longer kept"),
        ("trial", "permanently lost"),
    ]:
        designer.click(f"Delete {name}")
        confirm(designer, loss, "Delete")
        expect(main.get_by_role("button", name=f"Delete {name}")).to_be_hidden()

    designer.click("History")
    tab_to(versions.last)
    page.keyboard.press("Enter")
    holds(designer, FIRST)
    press(main, "Restore")
    confirm(designer, "version 0 again, as version 4", "Restore")
    expect(versions.first).to_contain_text("Back to version 0")
    folder = exported(designer, tmp_path / "restored")
    assert [rows_at(folder, version) for version in (0, 2, 3, 4)] == [
        each.to_dicts() for each in (FIRST, MERGED, MERGED, FIRST)
    ]
    assert DeltaTable(folder).metadata().configuration["delta.enableChangeDataFeed"] == "true"
    (current,) = DeltaTable(folder).file_uris()
    size = re.search(r"3 rows · ([\d.]+)(K?)B in 1 file · version 4", main.locator("header").first.inner_text())
    assert float(size[1]) * (1000 if size[2] else 1) == pytest.approx(Path(current).stat().st_size, abs=50)

    designer.click("Maintenance")
    designer.click("Find old files")
    expect(task("Vacuum")).to_contain_text("No files are old enough")
    main.get_by_label("Days of history to keep").fill("0")
    page.keyboard.press("Enter")
    confirm(designer, "never be read or restored again", "Remove files")
    designer.click("History")
    expect(versions.first).to_contain_text("Vacuum")
    versions.filter(has_text="Version 2").click()
    expect(main).to_contain_text("Version 2 can no longer be read or restored")
    for name in ("Restore", "Tag", "Branch"):
        expect(main.get_by_role("button", name=name, exact=True)).to_be_disabled()
    versions.filter(has_text="Version 4").click()
    expect(main.get_by_role("button", name="Restore", exact=True)).to_be_enabled()
    folder = exported(designer, tmp_path / "vacuumed")
    assert (rows_at(folder), len(list(folder.rglob("*.parquet")))) == (FIRST.to_dicts(), 1)


def test_a_table_of_delta_rs_is_queried_renamed_and_deleted(designer, tmp_path):
    page, main = designer.page, designer.page.get_by_role("main")
    tree = page.get_by_role("navigation", name="Tables").locator("details").get_by_role("button")
    for rows in (FIRST, LATER):
        write_deltalake(tmp_path / "theirs", rows.to_arrow(), mode="append")
    both = pl.concat([FIRST, LATER])
    designer.click("Catalog")
    bring_in(designer, "Import a table", shutil.make_archive(tmp_path / "theirs", "zip", tmp_path / "theirs"), "theirs")
    expect(main.get_by_role("heading", name="theirs")).to_be_visible()
    holds(designer, both)
    assert pl.read_csv(designer.download("Export", "Download CSV")[1]).sort(pl.all()).equals(both)
    designer.click("History")
    expect(page.get_by_role("list", name="Versions").get_by_role("button")).to_contain_text(["Version 1", "Version 0"])

    press(page, "SQL editor")
    query = page.get_by_role("textbox", name="Query")
    # A query that ends in a word would open the list of completions.
    query.fill("select * from thiers ")
    page.keyboard.press("Control+Enter")
    expect(main.get_by_role("alert")).to_contain_text('no table "thiers"')
    counting = "select id, count(*) as n from theirs group by id "
    query.fill(counting)
    designer.click("Run query")
    holds(designer, both.group_by("id").len())
    assert_accessible(designer)
    press(page, "Save as a virtual table")
    answer(designer, "counts")
    expect(tree).to_have_text(["countsvirtual", "theirs6 rows, version 1"])
    holds(designer, both.group_by("id").len())
    designer.click("Definition")
    expect(main.locator("pre")).to_have_text(counting)
    designer.click("Read in the flow")
    expect(designer.drawer).to_contain_text("Read from Catalog")
    holds(designer, both.group_by("id").len())

    designer.catalog.get_by_role("button", name="theirs").click()
    designer.choose("Table menu", "Clone…")
    answer(designer, "copy")
    expect(main.get_by_role("heading", level=2)).to_have_text("copy")
    designer.choose("Table menu", "Rename…")
    name = MARKUP.replace(".", " ")
    answer(designer, name)
    expect(main.get_by_role("heading", level=2)).to_have_text(name)
    designer.choose("Table menu", "Describe…")
    answer(designer, MARKUP)
    expect(main.locator("header").first).to_contain_text(f"version 1 · {MARKUP}")
    holds(designer, both)
    assert_accessible(designer)
    designer.choose("Table menu", "Delete table…")
    assert_accessible(designer)
    press(designer.dialog, "Cancel")
    expect(tree).to_have_count(3)
    designer.choose("Table menu", "Delete table…")
    confirm(designer, "Its 6 rows, its 2 versions", "Delete table")
    expect(tree).to_have_text(["countsvirtual", "theirs6 rows, version 1"])


def test_an_import_shows_what_read_data_notices_and_a_column_is_widened(designer, file):
    designer.click("Catalog")
    bring_in(designer, "Import a table", file("item,amount\na,1\nb,2\nc,4\nTotal,8\n"), "sales")
    expect(designer.page.get_by_text("looks like a total").first).to_be_visible()
    designer.page.get_by_role("button", name=re.compile("^(Skip|Leave)")).first.click()
    designer.shows(3)
    designer.run("3 rows to sales")

    designer.click("Catalog")
    bring_in(designer, "Import a table", file("item,amount\nd,0.5\n"), "other")
    expect(designer.nodes.first).to_contain_text("data (2).csv")
    designer.node("2").click()
    designer.field("Table").fill("sales")
    designer.field("Mode").select_option("append")
    designer.run("does not fit")
    designer.click('Widen "amount" to Number (Float64)', designer.report)
    designer.run("Widened the column")
    designer.catalog.get_by_role("button", name="sales").click()
    holds(designer, pl.DataFrame({"item": list("abcd"), "amount": [1, 2, 4, 0.5]}, strict=False))


def test_the_history_pages_back_to_the_first_of_many_versions(designer, tmp_path):
    write_deltalake(folder := tmp_path / "long", FIRST.to_arrow())
    for version in range(1, 520):
        commit = {"commitInfo": {"timestamp": 4_000_000_000_000 + version, "operation": "WRITE"}}
        (folder / "_delta_log" / f"{version:020}.json").write_text(json.dumps(commit))
    designer.click("Catalog")
    bring_in(designer, "Import a table", shutil.make_archive(folder, "zip", folder), "long")
    designer.click("History")
    versions = designer.page.locator(".timeline strong")
    older = designer.page.get_by_text("Show older versions")
    for count in range(100, 520, 100):
        expect(versions).to_have_count(count)
        older.click()
    expect(versions).to_have_count(520)
    expect(older).to_be_hidden()
    versions.last.click()
    holds(designer, FIRST)
    expect(designer.page.get_by_role("button", name="Restore", exact=True)).to_be_enabled()
