"""An edit loses nothing, and a step that is not valid can be fixed."""

import pytest
from playwright.sync_api import expect

from tests.support.designer import Designer
from tests.support.oracles import flow
from tests.support.stored import fill_storage, sample, without_engine

NUMBERS = ("n", "manual_input", {"columns": [{"name": "n", "type": "Int64"}], "rows": [["1"], ["2"], ["3"]]})


@pytest.fixture
def app(context, site):
    opened = without_engine(context.new_page(), site)
    yield opened
    assert opened.complaints == []


def with_saved(context, site, document):
    """As a flow that an earlier visit left in the browser, which no import has checked."""
    layout = sample("storage-1")
    for saved in layout["stores"]["flows"].values():
        saved.get("flow", saved).update(document)
    fill_storage(page := context.new_page(), site, layout)
    return Designer(page, site)


def test_settings_that_a_switch_hides_have_no_effect_and_come_back(designer):
    big = {"conditions": [{"column": "n", "operator": "greater_than", "value": "2"}]}
    designer.load(flow(NUMBERS, ("f", "filter", big, "n")))
    designer.node("f").click()
    designer.field("Filter by").select_option("formula")
    designer.field("Formula").fill("[n] < 3")
    designer.shows_rows([["1"], ["2"]])
    saved = designer.flow_file()
    assert saved["nodes"][1]["settings"] == {"mode": "formula", "formula": "[n] < 3"}

    designer.load(saved | {"name": "Reopened"})
    expect(designer.drawer).to_have_count(0)
    designer.node("f").click()
    designer.field("Filter by").select_option("conditions")
    designer.shows_rows([["3"]])
    designer.field("Filter by").select_option("formula")
    designer.shows_rows([["1"], ["2"]])
    designer.click("Forget the unused settings")
    assert "greater_than" not in str(designer.flow_file())


def test_parameters_cannot_share_a_name_and_keep_a_value_that_fits(app):
    app.click("Parameters")
    for _ in range(2):
        app.click("Add parameter")
    second = app.dialog.get_by_role("group", name="Parameter 2")
    name, kind, value = (second.get_by_label(label, exact=True) for label in ("Name", "Type", "Value"))
    for key in ("End", "Backspace", "Backspace"):
        name.press(key)
    expect(second.get_by_role("alert")).to_have_text('Another parameter is named "value".')
    value.fill("12")
    expect(name).to_have_value("value_2")
    for chosen, kept in [("integer", "12"), ("float", "12"), ("date", ""), ("string", "12"), ("enum", "12")]:
        kind.select_option(chosen)
        expect(value).to_have_value(kept)
    second.get_by_label("Choices").fill("")
    second.get_by_label("Choices").press_sequentially("6, 12")
    app.click("Close", app.dialog)
    assert app.flow_file()["parameters"] == [
        {"name": "value", "default": ""},
        {"name": "value_2", "type": "enum", "choices": ["6", "12"], "default": "12"},
    ]


def test_undo_in_an_editor_leaves_the_edits_of_another_tab(app, context, site):
    app.add("SQL")
    query = app.field("Query")
    query.fill("select 1\nfrom t\nwhere a")
    app.click("Close", app.drawer)
    app.node("1").click()
    for key in ("Control+Home", "ArrowDown", "End", "x", "Tab"):
        query.press(key)
    app.saved()
    other = without_engine(context.new_page(), site)
    other.node("1").click()
    expect(other.field("Query")).to_contain_text("from tx")
    other.field("Query").fill("select 2\nfrom tx\nwhere b")
    expect(query).to_contain_text("where b")
    for _ in range(2):
        query.press("Control+z")
    for each in (app, other):
        expect(each.field("Query").locator(".cm-line")).to_have_text(["select 2", "from t", "where b"])


def test_a_step_that_cannot_be_drawn_leaves_the_page_up_and_can_be_fixed(context, site):
    broken = ("f", "filter", {"conditions": {"a": 1}, "skip_rows": 1}, "n")
    app = with_saved(context, site, flow(NUMBERS, broken))
    app.node("f").click()
    expect(app.drawer).to_contain_text("The settings could not be shown")
    app.click('Reset "Conditions"', app.drawer)
    expect(app.field("Filter by")).to_be_visible()
    app.click("Undo")
    expect(app.drawer).to_contain_text("The settings could not be shown")
    app.click("Redo")
    app.click('Remove "skip_rows"', app.drawer)
    app.shows_rows([["1"], ["2"], ["3"]])


def test_a_manual_input_that_was_saved_broken_opens_with_a_choice_that_fixes_it(context, site):
    columns = {"0": {"name": "share", "type": None}, "share": {"unit": "%"}}
    app = with_saved(context, site, flow(("m", "manual_input", {"columns": columns, "rows": [["15%"]]}), version=1))
    app.node("m").click()
    app.shows_rows([["15"]])
    expect(app.field("Row 1, column 1")).to_have_value("15%")
