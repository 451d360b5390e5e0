"""A file whose name is taken, and the removal of files."""

import polars as pl
from playwright.sync_api import expect

from tests.support.oracles import flow
from tests.support.screens import assert_accessible, listed


def stored(app):
    """Each file's name and users, from the Files screen."""
    app.click("Files")
    expect(app.page.locator(".listing")).to_have_attribute("aria-busy", "false")
    rows = listed(app.page.get_by_role("main"))
    app.click("Flow")
    return {name: users for name, _, _, users, _ in rows}


def toast(app, text):
    return app.page.get_by_role("alert").filter(has_text=text)


def open_flow(app, name):
    app.choose("Flow menu", "Open…")
    app.dialog.get_by_text(name, exact=True).click()
    expect(app.page.get_by_label("Flow name")).to_have_value(name)


def pick(app, button, path):
    with app.page.expect_file_chooser() as chooser:
        app.click(button)
    chooser.value.set_files(path)


def flow_a_reads(app, path, setting=None):
    """Leaves a second flow, B, open."""
    app.click("Files")
    pick(app, "Add folder" if path.is_dir() else "Add file", path)
    parameters = [{"name": "kind", "type": "string", "default": "csv"}]
    app.load(flow(("a", "read", {"path": setting or path.name}), name="A", parameters=parameters))
    app.load(flow(("b", "sql", {"query": "select 0 as n"}), name="B"))


def test_a_file_that_another_flow_reads_is_replaced_only_on_request(designer, file):
    app = designer
    flow_a_reads(app, file("n\n1\n", "export.csv"), "export.${kind}")
    app.drop(file("n\n1\n", "same/export.csv"))
    app.shows_rows([["1"]])
    assert stored(app) == {"export.csv": "B, A"}
    app.click("Undo")

    app.drop(file("n\n2\n", "export.csv"))  # the very file that was added, edited since
    expect(app.dialog).to_contain_text('The stored export.csv is used by the flow "A".')
    assert_accessible(app)
    app.page.keyboard.press("Escape")
    app.shows_rows([["2"]])
    expect(app.field("File or folder")).to_have_value("export (2).csv")

    app.drop(file("n\n3\n", "third/export.csv"))
    app.click("Replace", app.dialog)
    expect(app.field("File or folder")).to_have_value("export.csv")
    app.shows_rows([["3"]])
    assert list(stored(app)) == ["export (2).csv", "export.csv"]
    app.click("Undo", toast(app, "Replaced export.csv."))
    expect(app.field("File or folder")).to_have_value("export (3).csv")

    app.saved()
    app.page.reload()
    open_flow(app, "A")
    app.node("a").click()
    assert app.shows(1) == [["1"]]


def test_the_copy_stays_out_of_another_flows_pattern(designer, file):
    flow_a_reads(designer, file("n\n1\n", "export.csv"), "export*.csv")
    designer.drop(file("n\n2\n", "next/export.csv"))
    designer.click("Keep both", designer.dialog)
    designer.shows_rows([["2"]])
    assert stored(designer) == {"export.csv": "A", "export (2)/export.csv": "B"}


def test_a_file_that_no_other_flow_reads_is_replaced_and_can_be_restored(designer, file):
    app, name = designer, "a${x}.csv"
    app.drop(file("n\n1\n", name))
    app.shows_rows([["1"]])
    app.run()
    app.drop(file("n\n2\n", name))
    app.shows_rows([["2"]])
    expect(app.report).to_contain_text("Out of date")
    app.click("Undo", toast(app, f"Replaced {name}."))
    app.shows_rows([["1"]])
    expect(app.report).not_to_contain_text("Out of date")

    app.page.keyboard.press("Escape")
    app.click("Undo")
    app.drop(file("n\n3\n", f"third/{name}"))
    app.shows_rows([["3"]])
    app.click("Keep both")
    expect(app.field("File or folder")).to_have_value("a$${x} (2).csv")
    expect(app.nodes).to_have_count(1)
    app.shows_rows([["3"]])
    app.page.get_by_role("region", name="Files").get_by_title(name, exact=True).click()
    app.shows_rows([["1"]])


def test_choosing_or_relinking_a_file_also_asks_before_replacing(designer, file, tmp_path):
    app = designer
    flow_a_reads(app, file("n\n1\n", "in/one.csv").parent)
    app.load(flow(("c", "read", {"path": "in/two.csv"}), name="C"))
    app.node("c").click()
    file("n\n2\n", "other/one.csv")
    file("n\n3\n", "other/two.csv")
    with app.page.expect_file_chooser() as chooser:
        app.click("Link the file", app.drawer)
    chooser.value.set_files(tmp_path / "other")
    app.click("Keep both", app.dialog)
    expect(app.field("File or folder")).to_have_value("in (2)/two.csv")
    app.shows_rows([["3"]])

    pick(app, "Choose a folder", file("n\n4\n", "next/in/one.csv").parent)
    expect(app.dialog).to_contain_text('used by the flow "A"')
    expect(app.field("File or folder")).to_have_value("in (3)")
    app.click("Replace", app.dialog)
    expect(app.field("File or folder")).to_have_value("in")
    app.shows_rows([["4"]])


def test_a_folder_adds_and_asks_before_it_removes(designer, file):
    app = designer
    flow_a_reads(app, file("n\n1\n", "in/one.csv").parent)
    later = file("n\n2\n", "later/in/two.csv").parent
    app.drop(later)
    expect(app.dialog).to_contain_text('What you added does not include in/one.csv. It is used by the flow "A".')
    app.click("Keep", app.dialog)
    app.shows_rows([["1"], ["2"]])

    app.drop(later)
    app.click("Remove", app.dialog)
    app.shows_rows([["2"]])
    app.click("Dismiss", toast(app, "Removed in/one.csv."))
    app.click("Files")
    app.page.get_by_text("can be undone").click()
    app.click("Undo: Removed in/one.csv.")
    app.saved()
    app.page.reload()
    assert list(stored(app)) == ["in/one.csv", "in/two.csv"]


def test_two_delta_tables_are_never_mixed(designer, tmp_path):
    for name, values in [("first", [1]), ("first", [2]), ("second", [3])]:
        pl.DataFrame({"n": values}).write_delta(tmp_path / name / "table", mode="append")
    designer.drop(tmp_path / "first/table")
    designer.shows(2)
    designer.drop(tmp_path / "second/table")
    expect(designer.dialog).to_contain_text("Replacing also removes 3 files")
    designer.click("Replace", designer.dialog)
    expect(designer.nodes).to_have_count(1)
    designer.shows_rows([["3"]])
    assert len(stored(designer)) == 2


def test_a_removal_names_the_users_and_can_be_undone(designer, file):
    app = designer
    app.click("Files")
    pick(app, "Add file", [file(f"n\n{at}\n", f"{at}.csv") for at in range(3)])
    view = ("v", "write_catalog", {"table": "view", "write_mode": "virtual"}, "a")
    app.load(flow(("a", "read", {"path": "0.csv"}), view, name="A"))
    app.run()
    assert stored(app) == {"0.csv": "A, view (virtual table)", "1.csv": "", "2.csv": ""}
    app.click("Files")
    for at in range(3):  # no row's buttons lie under another's
        assert app.download(f"Download {at}.csv")[1] == f"n\n{at}\n".encode()
    app.click("Remove 0.csv")
    expect(app.dialog).to_contain_text('It is used by the flow "A" and the virtual table "view".')
    app.click("Remove", app.dialog)
    expect(app.page.get_by_role("main")).to_contain_text("2 files")
    app.click("Undo", toast(app, "Removed 0.csv."))
    app.saved()
    app.page.reload()
    app.click("Files")
    assert app.download("Download 0.csv")[1] == b"n\n0\n"
