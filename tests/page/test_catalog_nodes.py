from playwright.sync_api import expect

from tests.support.designer import Designer
from tests.support.oracles import flow

LOADING = flow(("read", "read", {"path": "data.csv"}), ("save", "write_catalog", {"table": "t"}, "read"))


def test_a_load_is_merged_seen_in_the_history_and_undone(designer, file):
    designer.load(LOADING)
    designer.drop(file("id,name\n1,ash\n2,birch\n"))
    designer.shows(2)
    designer.run()
    designer.node("save").click()
    designer.field("Mode").select_option("upsert")
    designer.click("Add key")
    designer.drawer.get_by_role("combobox").last.select_option("id")
    designer.drop(file("id,name\n2,beech\n3,cedar\n", "later/data.csv"))
    designer.node("save").click()
    designer.run("Added 1 row and updated 1 row in t, version 1")
    designer.run("Nothing changed in t")
    designer.field("Mode").select_option("append")
    designer.run("version 2")

    designer.load(flow(("manage", "manage_table", {"table": "t"})))
    designer.node("manage").click()
    designer.shows(3)
    designer.field("Action").select_option("restore")
    designer.field("Version or tag").fill("0")
    designer.run("restored 0 as version 3")
    expect(designer.catalog).to_contain_text("2 rows, version 3")


def test_f26_two_tabs_that_overwrite_at_once_do_not_mix(designer, context, site):
    slow = "select range as n from range(2) where (select count(*) from range(200000000)) > 0"
    designer.load(flow(("sql", "sql", {"query": slow}), ("save", "write_catalog", {"table": "t"}, "sql")))
    designer.saved()
    tabs = [designer, Designer(context.new_page(), site)]
    expect(tabs[1].node("save")).to_be_visible()
    for app in tabs:
        app.click("Run")
    for app in tabs:
        expect(app.report).to_contain_text("Finished")
    designer.page.reload()
    expect(designer.catalog).to_contain_text("2 rows, version 1")
