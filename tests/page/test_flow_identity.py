"""A flow keeps its identity through an update, a restore, a link and a copy."""

import json

from playwright.sync_api import expect

from tests.page.test_backup import open_flow, pick, restore, storage_of, with_entry, with_manifest
from tests.support.designer import Designer
from tests.support.oracles import flow
from tests.support.stored import (
    fill_storage,
    sample,
    sample_backup,
    stored,
    wait_until_upgraded,
    without_engine,
    zipped,
)


def giving(number, **rest):
    return flow(("n", "sql", {"query": f"select {number} as n"}), ("out", "flow_output", {}, "n"), **rest)


def running(id, **rest):
    return flow(("sub", "run_flow", {"path": f".flows/{id}"}), **rest)


def layout(version, flows, **meta):
    times = {f"modified {id}": str(1000 + place) for place, id in enumerate(flows)}
    return {"version": version, "stores": {"flows": flows, "files": {}, "catalog": {}, "meta": times | meta}}


def backup_of(flows, version):
    def change(manifest):
        manifest.update(flows=[], files=[], catalog=[], version=version)

    entries = with_manifest(sample_backup(), change)
    for id, each in flows.items():
        entries = with_entry(entries, "flows", id, f"{id}.json", json.dumps(each).encode())
    return zipped(entries)


def result_of(app, name):
    app.click("Flow")
    open_flow(app, name)
    app.node("sub").click()
    return app.shows(1)[0][0]


def names(page):
    return sorted(each["name"] for each in stored(page)["flows"].values())


def test_the_sample_of_storage_1_is_upgraded_and_keeps_its_trust(context, site):
    fill_storage(page := context.new_page(), site, sample("storage-1"))
    app = Designer(page, site)
    wait_until_upgraded(page)
    assert stored(page) == sample("storage-2")["stores"]
    app.node("1").click()
    assert app.shows(1) == [["7"]]
    assert app.flow_file()["version"] == 2
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


def test_no_step_is_added_to_a_flow_that_awaits_its_upgrade(context, site):
    fill_storage(page := context.new_page(), site, sample("storage-1"))
    app = without_engine(page, site)
    app.add("Sort")
    expect(page.locator(".toasts")).to_contain_text("being updated")
    assert stored(page)["flows"] == sample("storage-1")["stores"]["flows"]


def test_the_first_flows_of_two_browsers_get_different_ids(context, site):
    mine = {"main": giving(1, name="Mine", version=1), "a": running("main", name="My caller", version=1)}
    virtual = {"flow": mine["a"], "node": "sub"}
    table = {"catalog": "General", "schema": "default", "name": "view", "virtual": virtual}
    index = {"id": "x", "blob": {"text": json.dumps({"format": "lite-catalog", "version": 1, "tables": [table]})}}
    old = layout(1, mine, open="main", revision="r")
    old["stores"]["catalog"]["catalog.json"] = index
    fill_storage(page := context.new_page(), site, old)
    app = Designer(page, site)
    expect(page.get_by_label("Flow name")).to_have_value("Mine")
    wait_until_upgraded(page)
    assert stored(page)["flows"].keys() == {"first-1000", "a"}

    storage_of(app)
    theirs = {"main": giving(2, name="Theirs", version=1), "b": running("main", name="Their caller", version=1)}
    pick(app, backup_of(theirs, version=1))
    expect(app.dialog).to_contain_text("Will be added (2)")
    restore(app)
    assert (result_of(app, "Their caller"), result_of(app, "My caller")) == ("2", "1")
    app.load(flow(("view", "read_catalog", {"table": "view"})))
    app.node("view").click()
    app.shows_rows([["1"]])

    app.choose("Flow menu", "Open…")
    app.dialog.get_by_text("Mine", exact=True).hover()
    app.click("Delete Mine")
    expect(app.dialog).to_contain_text(
        'It is run by the flow "flow", the flow "My caller", and the virtual table "view"'
    )
    app.click("Delete flow", app.dialog)
    open_flow(app, "My caller")
    app.node("sub").click()
    expect(app.field("Flow").locator(":checked")).to_have_text("A flow that is not saved here")
    assert app.complaints == []


def test_a_restored_flow_runs_the_restored_copy_of_its_subflow(context, site):
    fill_storage(page := context.new_page(), site, layout(2, {"s": giving(1, name="Sub")}))
    app = Designer(page, site)
    backup = backup_of({"s": giving(2, name="Sub"), "c": running("s", name="Caller")}, version=2)
    storage_of(app)
    pick(app, backup)
    restore(app)
    assert result_of(app, "Caller") == "2"
    storage_of(app)
    pick(app, backup)
    expect(app.dialog).to_contain_text("All of it is here already")
    assert names(page) == ["Caller", "Sub", "Sub (restored)"]


def test_a_link_and_a_file_bring_their_subflows_and_replace_none(browser, context, site):
    middle = flow(("sub", "run_flow", {"path": ".flows/s"}), ("out", "flow_output", {}, "sub"), name="Middle")
    flows = {"s": giving(1, name="Sub"), "m": middle, "c": running("m", name="Caller")}
    fill_storage(page := context.new_page(), site, layout(2, flows, open="c"))
    app = Designer(page, site)
    app.choose("Flow menu", "Share by link…")
    link = app.dialog.get_by_role("textbox").input_value()
    page.keyboard.press("Escape")
    shared = app.flow_file()

    with browser.new_context(service_workers="block") as other:
        recipient = Designer(other.new_page(), link)
        expect(recipient.node("sub")).to_contain_text("Middle")
        recipient.node("sub").click()
        assert recipient.shows(1) == [["1"]]
        assert ".flows/" not in recipient.page.locator("body").inner_text()
        assert names(recipient.page) == ["Caller", "Middle", "Sub"]

    app.load(shared | {"name": "Again"})
    expect(page.get_by_label("Flow name")).to_have_value("Again")
    assert names(page) == ["Again", "Caller", "Middle", "Sub"]
    shared["subflows"][".flows/s"] = giving(2, name="Sub")
    app.load(shared | {"name": "Changed"})
    expect(page.get_by_label("Flow name")).to_have_value("Changed")
    assert (result_of(app, "Changed"), result_of(app, "Caller")) == ("2", "1")
    assert app.complaints == []


def test_a_copy_takes_no_files_from_the_original(designer, file):
    designer.drop(file("n\n1\n", "inbox/1.csv").parent)
    designer.shows(1)

    def loading(table):
        saving = ("save", "write_catalog", {"table": table, "write_mode": "append"}, "read")
        return flow(("read", "read", {"path": "inbox", "cursor": "inbox"}), saving, name="Load")

    designer.load(loading("first"))
    designer.choose("Flow menu", "Duplicate")
    expect(designer.page.get_by_label("Flow name")).to_have_value("Load copy")
    designer.node("save").click()
    designer.field("Table").fill("second")
    designer.run("Saved 1 row to second")
    open_flow(designer, "Load")
    designer.run("Saved 1 row to first")
    designer.load(loading("third"))
    expect(designer.page.locator(".toasts")).to_contain_text('shares a cursor with the flow "Load", so')


def test_a_flow_deleted_in_another_tab_says_so_and_can_be_saved_again(context, site):
    fill_storage(page := context.new_page(), site, sample("storage-2"))
    one, two = without_engine(page, site), without_engine(context.new_page(), site)
    two.saved()
    one.choose("Flow menu", "Delete…")
    one.click("Delete flow", one.dialog)
    expect(two.page.locator(".save-state")).to_contain_text("Deleted in another tab")
    assert names(page) == ["Later"]
    two.page.locator(".save-state").click()
    two.saved()
    assert names(page) == ["Later", "Seven"]


def test_a_page_opened_from_a_file_offers_no_link(stick, context):
    app = without_engine(context.new_page(), (stick / "lite-offline.html").as_uri())
    app.click("Flow menu")
    expect(app.page.get_by_role("menuitem", name="Export the flow file")).to_be_visible()
    expect(app.page.get_by_role("menuitem", name="Share by link…")).to_have_count(0)
