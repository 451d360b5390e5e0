"""Backups, restores, and the samples of what each version stored."""

import base64
import json
import random
import re
import zipfile

from playwright.sync_api import expect

import lite
from tests.support.delta import rows
from tests.support.designer import Designer
from tests.support.oracles import flow
from tests.support.screens import assert_accessible, confirm, listed, press
from tests.support.stored import (
    fill_storage,
    sample,
    sample_backup,
    stored,
    unzipped,
    wait_until_upgraded,
    without_engine,
    zipped,
)
from tools.setup import DIST

MANIFEST, LOAD = "lite-backup.json", "first-1767312000000"
COUNT_ASKING = """{
  const persist = navigator.storage.persist.bind(navigator.storage);
  window.asked = 0;
  navigator.storage.persist = () => (window.asked++, persist());
}"""
# No Blob is streamed until `release()`.
HOLD_STREAMS = """() => {
  const [stream, { promise, resolve }] = [Blob.prototype.stream, Promise.withResolvers()];
  Blob.prototype.stream = function () {
    window.release = resolve;
    return stream.call(this).pipeThrough(new TransformStream({ start: () => promise }));
  };
}"""
AUDIT = flow(
    ("new", "read_catalog", {"table": "orders", "changes": "last_run", "cursor": "audit"}),
    ("ids", "sql", {"query": "select id from input_1"}, "new"),
    ("save", "write_catalog", {"table": "audit", "write_mode": "append", "if_gone": "new_rows"}, "ids"),
    name="Audit",
)


def storage_of(app):
    app.page.locator(".save-state").click()
    return app.page.get_by_role("region", name="Storage")


def open_flow(app, name):
    app.choose("Flow menu", "Open…")
    app.dialog.get_by_text(name, exact=True).click()


def pick(app, data):
    with app.page.expect_file_chooser() as chooser:
        app.click("Restore a backup")
    chooser.value.set_files({"name": "mine.zip", "mimeType": "application/zip", "buffer": data})


def restore(app, button="Restore"):
    app.click(button, app.dialog)
    expect(app.dialog).to_be_hidden()


def work_in(page):
    """What a backup must bring back."""
    stores = stored(page)
    blobs = {name: {key: each | {"id": ""} for key, each in stores[name].items()} for name in ("files", "catalog")}
    return {"flows": stores["flows"], **blobs}


def with_manifest(entries, change):
    manifest = json.loads(entries[MANIFEST])
    change(manifest)
    return entries | {MANIFEST: json.dumps(manifest).encode()}


def with_entry(entries, part, key, name, data):
    def change(manifest):
        others = [each for each in manifest[part] if each["key"] != key]
        manifest[part] = [*others, {"key": key, "entry": name, "size": len(data)}]

    return with_manifest(entries, change) | {name: data}


def test_work_from_0_1_0_opens_and_is_restored_after_site_data_is_cleared(context, site, file, tmp_path, monkeypatch):
    page = context.new_page()
    fill_storage(page, site, sample("storage-1-of-0.1.0"))
    app = Designer(page, site)
    expect(app.catalog).to_contain_text("3 rows, version 1")
    wait_until_upgraded(page)
    for number, line in enumerate(["1,pen\n2,ink", "3,pad", "4,clip"], 1):
        inbox = file(f"id,item\n{line}\n", f"inbox/{number}.csv").parent
    app.drop(inbox)
    app.shows(1)
    app.run("Saved 1 row to orders, version 2")
    app.load(AUDIT)
    app.run("Saved 2 rows to audit, version 0")
    app.load(sample("flow-1"))
    app.node("1").click()
    app.click("Trust this flow", app.drawer)
    assert app.shows(1) == [["7"]]
    app.saved()

    expect(page.get_by_role("banner")).to_contain_text("Saved only in this browser")
    expect(storage_of(app)).to_contain_text("the only copy of your flows, files and tables, which were never backed up")
    expect(storage_of(app)).to_contain_text(re.compile(r"This site uses [\d.]+.?B of [\d.]+.B"))
    assert_accessible(app)
    name, backup = app.download("Back up")
    expect(app.dialog).to_contain_text("3 flows, 3 files")
    expect(app.dialog).to_contain_text("Not included: huge.csv (300MB)")
    assert_accessible(app)
    press(app.dialog, "Done")
    expect(storage_of(app)).to_contain_text("Nothing has changed since the backup")
    expect(page.get_by_role("banner")).not_to_contain_text("only in this browser")
    before = work_in(page)

    zipfile.ZipFile(path := file(backup, "renamed.zip")).extractall(tmp_path / "out")
    monkeypatch.setenv("LITE_HOME", str(tmp_path / "out/catalog"))
    assert [len(rows(tmp_path / "out/catalog", "orders", version)) for version in range(3)] == [2, 3, 4]
    assert lite.read_catalog_table("pens").collect().rows() == [(1, "pen")]
    assert lite.open_flow(tmp_path / "out/flows/Seven.lite.json", trusted=True).run().outputs["result"].rows() == [(7,)]
    assert name.startswith("lite-backup-") and b"trusted" not in backup

    origin = site.removesuffix("/apps/lite/")
    context.new_cdp_session(page).send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
    page.reload()
    expect(storage_of(app)).to_contain_text("Nothing is stored yet")
    app.click("Flow")
    app.drop(path)
    expect(app.dialog).to_contain_text("Will be added (9)")
    expect(app.dialog).to_contain_text("orders version 2, 1 tag, 2 branches, cursor audit at 2")
    assert work_in(page) == {"flows": {}, "files": {}, "catalog": {}}
    restore(app)
    path.unlink()
    assert work_in(page) == before
    expect(storage_of(app)).to_contain_text("Nothing has changed since the backup")

    open_flow(app, "Seven")
    app.node("1").click()
    expect(app.drawer.get_by_role("button", name="Trust this flow")).to_be_visible()
    open_flow(app, "Untitled flow")
    app.run("Nothing changed in orders, which stays at version 2")
    app.drop(file("id,item\n5,tape\n", "inbox/4.csv").parent)
    app.shows(1)
    app.run("Saved 1 row to orders, version 3")
    open_flow(app, "Audit")
    app.run("Saved 1 row to audit, version 1")
    app.load(flow(("tag", "read_catalog", {"table": "orders", "tag": "first"})))
    app.node("tag").click()
    assert app.shows(2) == [["1", "pen"], ["2", "ink"]]
    expect(storage_of(app)).to_contain_text("the only copy of what has changed since the backup")
    assert app.complaints == []


def test_a_restore_is_atomic_and_asks_before_replacing_newer_work(context, site, file):
    page, origin = context.new_page(), site.removesuffix("/apps/lite/")
    context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 2_000_000})
    app, other = Designer(page, site), without_engine(context.new_page(), site)
    entries = sample_backup("backup-2")
    storage_of(app)
    empty = stored(page)

    pick(app, zipped(with_entry(entries, "files", "large.csv", "files/large.csv", bytes(3_000_000))))
    app.click("Restore", app.dialog)
    expect(app.dialog).to_contain_text("the browser's storage is full. Nothing was restored.")
    app.click("Cancel", app.dialog)
    newer = entries["catalog/catalog.json"].replace(b'"version": 2', b'"version": 3', 1)
    pick(app, zipped(entries | {"catalog/catalog.json": newer}))
    expect(app.dialog).to_contain_text("saved by a newer Lite Flows")
    app.click("Close", app.dialog)
    assert stored(page) == empty

    pick(app, zipped(entries, zipfile.ZIP_DEFLATED))
    restore(app)
    expect(other.page.get_by_label("Flow name")).to_have_value("Load")
    expect(other.page.get_by_role("region", name="Files")).to_contain_text("inbox2 files")
    while "seen" not in stored(page)["flows"][LOAD]["nodes"][0]["settings"]:  # the page notes the file's columns
        page.wait_for_timeout(100)
    original = work_in(page)

    # The other tab's backup is paused at its first byte, while this one replaces files, edits and commits.
    storage_of(other)
    other.page.evaluate(HOLD_STREAMS)
    other.click("Back up")
    other.page.wait_for_function("() => window.release")
    app.click("Flow")
    app.drop(file("id,item\n4,clip\n", "inbox/3.csv").parent)
    press(app.dialog, "Keep")
    app.shows(1)
    app.run("Saved 1 row to orders, version 2")
    page.get_by_label("Flow name").fill("Newer")
    app.saved()
    with other.page.expect_download() as download:
        other.page.evaluate("release()")
    paused_backup = unzipped(download.value.path().read_bytes())
    assert paused_backup.keys() == entries.keys()
    assert [name for name in entries if paused_backup[name] != entries[name]] == [MANIFEST, "flows/Load.lite.json"]
    assert json.loads(paused_backup["flows/Load.lite.json"]) == original["flows"][LOAD]
    other.click("Done")
    expect(storage_of(other)).to_contain_text("the only copy of what has changed since the backup")

    storage_of(app)
    pick(app, backup := download.value.path().read_bytes())
    assert [(name, choice.rpartition("mine")[2]) for name, _, _, choice in listed(app.dialog)] == [
        ("Flow Load", "Adds Load (restored)"),
        ("File inbox", "Adds inbox (restored)"),
        ("Table orders", "Adds orders (restored)"),
        ("Cursor inbox", "Adds inbox-restored"),
    ]
    expect(app.dialog).to_contain_text("The same as here (2)")
    assert_accessible(app)
    app.dialog.get_by_label("Table orders").select_option("Replace mine")
    expect(app.dialog).to_contain_text("With yours for the cursor and the backup's for the table")
    app.click("Restore, and replace 1", app.dialog)
    expect(app.dialog.get_by_label("Restore them anyway")).to_be_focused()
    app.dialog.get_by_label("Table orders").select_option("Keep both")
    app.dialog.get_by_label("Flow Load").select_option("Replace mine")
    other.page.get_by_label("Flow name").fill("Newest")
    other.saved()
    mine = work_in(page)
    app.click("Restore, and replace 1", app.dialog)
    expect(app.dialog).to_contain_text(
        "Your work changed in the meantime, so it was compared again. Nothing was restored."
    )
    assert work_in(page) == mine
    restore(app)
    both = work_in(page)
    assert [key for part in mine for key in mine[part] if both[part][key] != mine[part][key]] == ["catalog.json"]
    assert sorted(each["name"] for each in both["flows"].values()) == ["Load (restored)", "Newest", "Seven"]
    assert both["files"]["inbox (restored)/2.csv"] == original["files"]["inbox/2.csv"]
    app.click("Flow")
    expect(app.catalog.get_by_role("button")).to_contain_text(["4 rows, version 2", "(restored)3 rows, version 1", ""])

    storage_of(app)
    pick(app, backup)
    expect(app.dialog).to_contain_text("All of it is here already")
    app.click("Cancel", app.dialog)
    changed = with_entry(entries, "files", "inbox/2.csv", "files/inbox/2.csv", b"id,item\n3,PAD\n")
    pick(app, zipped(changed))
    expect(app.dialog).to_contain_text("Adds inbox (restored 2)")
    app.dialog.get_by_label("File inbox").select_option("Replace mine")
    restore(app, "Restore, and replace 1")
    files = work_in(page)["files"]
    assert [path for path in files if path.startswith("inbox/")] == ["inbox/1.csv", "inbox/2.csv"]
    assert base64.b64decode(files["inbox/2.csv"]["blob"]) == b"id,item\n3,PAD\n"
    assert app.complaints == other.complaints == []


def test_a_damaged_backup_is_refused_before_anything_changes(context, site, file):
    page = context.new_page()
    page.add_init_script(COUNT_ASKING)
    app = without_engine(page, site)
    expect(storage_of(app)).to_contain_text("Nothing is stored yet")
    assert page.evaluate("asked") == 0
    for name in ["a.csv", "A.csv", "ü \\:*.csv ", "empty.csv"]:
        with page.expect_file_chooser() as chooser:
            app.click("Add file")
        chooser.value.set_files({"name": name, "mimeType": "", "buffer": b"" if name == "empty.csv" else name.encode()})
        expect(page.get_by_role("main")).to_contain_text(name.strip())
    page.get_by_label("Flow name").fill("../a/b")
    app.saved()
    assert page.evaluate("asked") == 1
    backup = app.download("Back up")[1]
    app.click("Done")
    entries, before = unzipped(backup), stored(page)
    assert [name.lower() for name in entries if name.lower().startswith("files/a")] == ["files/a.csv", "files/a.csv 2"]

    bomb = zipped(with_entry(entries, "files", "zeros", "zeros", bytes(30_000_000)), zipfile.ZIP_DEFLATED)
    modest = with_entry(entries, "files", "zeros", "zeros", bytes(9)) | {"zeros": bytes(30_000_000)}
    liar = zipped(modest, zipfile.ZIP_DEFLATED).replace((30_000_000).to_bytes(4, "little"), (9).to_bytes(4, "little"))
    newer_flow = json.dumps(flow(version=3)).encode()
    for data, cause in [
        (backup[:-30], "cut short"),
        (backup[: len(backup) // 2], "cut short"),
        (backup.replace("ü \\:*".encode() + b".", b"?" * 7), "is corrupted"),
        (zipped({name: data for name, data in entries.items() if name != "files/empty.csv"}), "empty.csv is missing"),
        (zipped(entries | {"files/empty.csv": b"more"}), "has the wrong size"),
        (b"a,b\n1,2\n", "it is not a zip"),
        (zipped({"a.csv": b"a\n1\n"}), "it has no lite-backup.json"),
        (zipped(with_manifest(entries, lambda m: m.update(version=3, files=None))), "version 3, from a newer Lite"),
        (zipped(with_manifest(entries, lambda m: m["files"].append(None))), "lite-backup.json is not valid"),
        (zipped(with_entry(entries, "flows", "x", "x.json", newer_flow)), "x.json has version 3, from a newer Lite"),
        (zipped(with_entry(entries, "flows", "x", "x.json", b'{"nodes": 1}')), "x.json is not a flow"),
        (bomb, "unpacks to 30MB, over 100 times its size"),
        (liar, "zeros is corrupted"),
    ]:
        pick(app, data)
        expect(app.dialog.get_by_role("alert")).to_contain_text(re.compile(f"{cause}.* Nothing was changed"))
        app.click("Close", app.dialog)

    # A change to an insignificant byte, such as a zip's dates, may go unnoticed. The restored work must then be the same.
    outcomes = []
    for at in random.Random(0).sample(range(len(backup)), 16):
        pick(app, backup[:at] + bytes([backup[at] ^ 4]) + backup[at + 1 :])
        expect(app.dialog).to_contain_text(re.compile("Nothing was changed|All of it is here already"))
        outcomes.append(app.dialog.get_by_role("alert").count())
        app.click("Close", app.dialog)
    assert sum(outcomes) > 8

    app.click("Flow")
    app.drop(file(zipped(entries | {"so large that it is read in place": bytes(33_000_000)}), "large.zip"))
    expect(app.dialog).to_contain_text("The same as here (5)")
    app.click("Close", app.dialog)
    app.drop(file(backup[:200]))
    expect(app.dialog).to_contain_text("cut short")
    assert stored(page) == before
    assert app.complaints == []


def test_the_stored_sample_opens_and_a_newer_storage_version_is_refused(browser, site):
    layout = sample("storage-2")
    with browser.new_context() as context:
        fill_storage(page := context.new_page(), site, layout)
        app = without_engine(page, site)
        expect(app.node("3").get_by_role("textbox")).to_have_value("A note")
        assert app.flow_file() == layout["stores"]["flows"]["a1"]
        expect(storage_of(app)).to_contain_text("Nothing has changed since the backup")
        app.click("Runs")
        expect(page.get_by_role("main")).to_contain_text("SevenFinished")
        assert stored(page) == layout["stores"]
        open_flow(app, "Later")
        expect(app.nodes).to_have_count(1)

    with_newer_flow = layout | {"stores": layout["stores"] | {"flows": {"a1": sample("flow-1") | {"version": 3}}}}
    for newer, refusal in [(layout | {"version": 3}, "work"), (with_newer_flow, "a flow")]:
        with browser.new_context() as context:
            fill_storage(page := context.new_page(), site, newer)
            without_engine(page, site)
            expect(page.locator("body")).to_contain_text(f"This browser holds {refusal} saved by a newer Lite Flows")
            assert stored(page) == newer["stores"]


def test_the_single_file_backs_up_and_restores(context, file):
    app = Designer(context.new_page(), (DIST / "lite-offline.html").as_uri())
    app.drop(file("n\n1\n"))
    expect(app.nodes).to_have_count(1)
    storage_of(app)
    backup = app.download("Back up")[1]
    app.click("Done")
    app.click("Remove data.csv")
    confirm(app, "It is used by the flow", "Remove")
    pick(app, backup)
    restore(app)
    assert app.download("Download data.csv") == ("data.csv", b"n\n1\n")
    assert app.complaints == []
