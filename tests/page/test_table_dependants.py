"""Renaming and deleting a table that flows, virtual tables and cursors depend on."""

from playwright.sync_api import expect

from tests.support.oracles import flow
from tests.support.screens import assert_accessible
from tests.support.stored import stored


def open_table(designer, name):
    designer.click("Catalog")
    designer.page.get_by_role("navigation", name="Tables").get_by_role("button", name=name).click()


def name_it(designer, name):
    designer.dialog.get_by_role("textbox").fill(name)
    designer.page.keyboard.press("Enter")
    expect(designer.dialog).to_be_hidden()


def save_query(designer, query, name):
    designer.click("Catalog")
    designer.click("SQL editor")
    designer.page.get_by_role("textbox", name="Query").fill(query)
    designer.click("Save as a virtual table")
    name_it(designer, name)


def test_a_loader_and_its_readers_follow_a_rename_and_are_named_before_a_delete(designer, file):
    page = designer.page
    query = {"query": "select orders.n from orders"}
    designer.load(flow(("q", "sql", query), ("r", "read_catalog", {"table": "orders"}), name="Report"))
    designer.load(flow(("c", "code", {"code": "lite.read_catalog_table('orders')"}), name="Script"))
    by_parameter = {"name": "Any", "parameters": [{"name": "t", "default": "orders"}]}
    designer.load(flow(("p", "read_catalog", {"table": "${t}"}), **by_parameter))
    new_files = ("files", "read", {"path": "inbox", "cursor": "inbox"})
    saving = ("save", "write_catalog", {"table": "orders", "write_mode": "append"}, "files")
    designer.load(flow(new_files, saving, name="Loader"))
    designer.drop(file("n\n1\n2\n", "inbox/1.csv").parent)
    designer.shows(2)
    designer.run("2 rows to orders")
    save_query(designer, "select sum(n) as n from orders ", "total")

    open_table(designer, "orders")
    designer.choose("Table menu", "Rename…")
    for line in ['"Loader" writes it', '"Report" reads it', '"total" reads it', '"Script" reads it in Python code']:
        expect(designer.dialog).to_contain_text(line)
    assert_accessible(designer)
    name_it(designer, "sales")
    expect(page.locator(".toast", has_text="still referred to")).to_contain_text('the flow "Script" and the flow "Any"')
    designer.saved()
    flows = {each.get("name"): each["nodes"] for each in stored(page)["flows"].values()}
    assert [node["settings"] for node in flows["Report"]] == [
        {"query": "select orders.n from sales as orders"},
        {"table": "sales"},
    ]
    assert flows["Loader"][1]["settings"]["table"] == "sales"
    open_table(designer, "total")
    designer.shows_rows([["3"]])

    open_table(designer, "sales")
    designer.choose("Table menu", "Delete table…")
    for line in [
        '"Loader" writes it',
        '"Report" reads it',
        '"total" reads it',
        '"inbox" of the flow "Loader" loads it',
    ]:
        expect(designer.dialog).to_contain_text(line)
    designer.click("Delete table", designer.dialog)
    expect(designer.dialog).to_be_hidden()
    designer.run('Table "sales" was deleted')
    designer.click("Load everything again", designer.report)
    designer.run("2 rows to sales")


def test_a_broken_virtual_table_can_be_edited_and_draft_sql_survives_a_reload(designer):
    page, main = designer.page, designer.page.get_by_role("main")
    query = page.get_by_role("textbox", name="Query")
    designer.load(
        flow(
            ("one", "sql", {"query": "select 1 as n"}),
            ("save", "write_catalog", {"table": "base"}, "one"),
            ("read", "read_catalog", {"table": "base"}),
            ("view", "write_catalog", {"table": "stepped", "write_mode": "virtual"}, "read"),
        )
    )
    designer.run()
    save_query(designer, "from base ", "queried")
    open_table(designer, "base")
    designer.choose("Table menu", "Delete table…")
    designer.click("Delete table", designer.dialog)
    expect(designer.dialog).to_be_hidden()

    open_table(designer, "queried")
    designer.click("Definition")
    expect(main).to_contain_text('Table "base" was deleted')
    expect(main.locator("pre")).to_have_text("from base ")
    designer.click("Edit the query")
    query.fill("from queried ")
    designer.click("Save")
    expect(main).to_contain_text("Not saved. Virtual tables would go round in a circle")
    assert_accessible(designer)
    query.fill("select 5 as n ")
    designer.click("SQL editor")
    page.reload()
    designer.click("Catalog")
    expect(query).to_have_text("from base ")
    open_table(designer, "queried")
    designer.click("Definition")
    expect(query).to_have_text("select 5 as n ")
    designer.click("Save")
    expect(main.locator("pre")).to_have_text("select 5 as n ")

    open_table(designer, "stepped")
    designer.click("Definition")
    expect(page.get_by_role("list", name="Steps")).to_contain_text("Read from CatalogTable: base")
    designer.click("Edit the steps")
    designer.node("read").click()
    designer.field("Table").fill("queried")
    designer.run("Defined the virtual table stepped")
    open_table(designer, "stepped")
    designer.shows_rows([["5"]])
