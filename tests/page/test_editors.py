"""Writing formulas, SQL and Python, and taking them elsewhere."""

import runpy

import duckdb
from playwright.sync_api import expect

from tests.support.oracles import flow

COLUMNS = [{"name": "unit price", "type": "Int64"}, {"name": "name", "type": "String"}]
PRICES = ("n", "manual_input", {"columns": COLUMNS, "rows": [["2", "ash"], ["5", "elm"]]})


def write(app, label, text, offer):
    """Replaces what an editor holds, and takes the completion that it offers."""
    app.field(label).press("Control+a")
    app.page.keyboard.type(text)
    app.page.locator(".cm-tooltip-autocomplete").get_by_role("option", name=offer).first.click()


def test_editors_complete_help_and_point_at_errors(designer):
    designer.load(flow(PRICES))
    keys, error = designer.page.keyboard, designer.drawer.get_by_role("alert")
    designer.node("n").click()
    designer.shows(2)  # There are no columns to offer until the engine has started.
    designer.add("Formula")
    designer.field("Column name").fill("result")
    write(designer, "Formula", "10 * [un", "unit price")
    designer.shows_rows([["2", "ash", "20"], ["5", "elm", "50"]])
    designer.field("Formula").fill("1 + uppercas([name])")
    expect(designer.drawer.locator(".fault")).to_have_text("uppercas")
    expect(error).to_contain_text("uppercase")
    assert designer.barriers() == []
    designer.field("Formula").fill("")
    designer.drawer.get_by_text("Columns and functions").click()
    for words in ("uppercase(", "[name]"):
        designer.field("Search the help").fill(words)
        designer.drawer.locator(".function-help .side-item").first.click()
    designer.shows_rows([["2", "ash", "ASH"], ["5", "elm", "ELM"]])

    designer.add("SQL")
    write(designer, "Query", "from input_1 select resu", "result")
    designer.shows_rows([["ASH"], ["ELM"]])

    designer.add("Polars code")
    write(designer, "Code", 'print("<b>hi</b>")\noutput_df = input_df.rev', "reverse")
    keys.press("End")
    if not designer.field("Code").inner_text().endswith(")"):
        keys.type("()")
    designer.shows_rows([["ELM"], ["ASH"]])
    expect(designer.drawer.get_by_role("note")).to_contain_text("<b>hi</b>")
    designer.field("Code").fill("x = 0\noutput_df = 1 / x")
    expect(error).to_contain_text("Line 2: output_df = 1 / x")
    expect(error).to_contain_text("ZeroDivisionError")
    designer.page.emulate_media(color_scheme="dark")
    assert designer.barriers() == []


def test_completion_writes_any_name_so_that_a_formula_reads_it(designer):
    names = ['size "x"] \\', "span [m]"]
    odd = ("n", "manual_input", {"columns": [{"name": name} for name in names], "rows": [["1", "2"]]})
    designer.load(flow(odd, ("it", "formula", {"formulas": [{"name": "new", "formula": "0"}]}, "n")))
    designer.node("it").click()
    designer.shows_rows([["1", "2", "0"]])
    write(designer, "Formula", "[siz", "size")
    designer.shows_rows([["1", "2", "1"]])
    write(designer, "Formula", "[spa", "span")
    designer.shows_rows([["1", "2", "2"]])
    expect(designer.field("Formula")).to_have_text("[span [m]]")


def test_a_flow_leaves_as_a_script_and_a_step_as_sql(designer, tmp_path, monkeypatch):
    doubled = ("twice", "formula", {"formulas": [{"name": "twice", "formula": "[unit price] * 2"}]}, "n")
    designer.load(flow(PRICES, doubled, ("out", "write", {"path": "out.csv"}, "twice")))
    designer.node("twice").click()
    designer.shows(2)
    designer.choose("Export", "Show as SQL…")
    query = designer.dialog.get_by_label("SQL").input_value()
    assert duckdb.connect().sql(query).fetchall() == [(2, "ash", 4), (5, "elm", 10)]
    designer.page.keyboard.press("Escape")

    designer.choose("Flow menu", "Export as Python…")
    (tmp_path / "script.py").write_bytes(designer.download("Download")[1])
    monkeypatch.chdir(tmp_path)
    runpy.run_path("script.py", run_name="__main__")
    written = (tmp_path / "out.csv").read_text()
    assert written == "unit price,name,twice\n2,ash,4\n5,elm,10\n"

    (tmp_path / "out.csv").unlink()
    designer.page.keyboard.press("Escape")
    designer.choose("Flow menu", "Export as Polars…")
    script = designer.download("Download")[1].decode()
    assert "import lite" not in script
    exec(script, {"__name__": "__main__"})
    assert (tmp_path / "out.csv").read_text() == written


def test_typing_is_not_lost_by_a_reload_nor_undone_into_another_formula(designer):
    both = {"formulas": [{"name": "a", "formula": "1"}, {"name": "b", "formula": "2"}]}
    designer.load(flow(PRICES, ("f", "formula", both, "n")))
    designer.node("f").click()
    designer.drawer.get_by_role("button", name="Remove formula").first.click()
    designer.shows_rows([["2", "ash", "2"], ["5", "elm", "2"]])
    for key in ("Control+z", "End", "0"):
        designer.field("Formula").press(key)
    # The browser asks before it leaves a page that is still saving.
    designer.page.once("dialog", lambda dialog: dialog.dismiss())
    designer.page.evaluate("location.reload()")
    designer.saved()
    designer.page.reload()
    designer.node("f").click()
    designer.shows_rows([["2", "ash", "20"], ["5", "elm", "20"]])
