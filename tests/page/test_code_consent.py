"""No way of editing gets foreign code to run before the user trusts it."""

from playwright.sync_api import expect

from tests.page.test_foreign_flows import MARKING, has_run
from tests.support.oracles import flow

OWN = "output_df = pl.select(n=1)"


def press(app, *keys):
    for key in keys:
        app.field("Code").press(key)


def is_blank(app):
    expect(app.drawer).to_contain_text("Write some code")


def waits_for_trust(app):
    expect(app.field("Code")).to_contain_text("has_run")
    expect(app.drawer.get_by_role("button", name="Trust this flow")).to_be_visible()
    assert not has_run(app)


def reopen(app, id="code"):
    app.click("Close", app.drawer)
    app.node(id).click()


def test_foreign_code_that_is_removed_and_brought_back_still_waits_for_trust(designer):
    designer.load(flow(("code", "code", {"code": MARKING})))
    designer.node("code").click()
    for remove, restore in [
        ("Delete", lambda: press(designer, "Control+z")),
        ("Delete", lambda: designer.click("Undo")),
        ("Control+x", lambda: press(designer, "Control+v")),
        ("Control+x", lambda: [reopen(designer), press(designer, "Control+v")]),
        (
            "Control+x",
            lambda: [
                designer.saved(),
                designer.page.reload(),
                designer.node("code").click(),
                press(designer, "Control+v"),
            ],
        ),
    ]:
        press(designer, "Control+a", remove)
        is_blank(designer)
        restore()
        waits_for_trust(designer)

    designer.node("code").click()
    designer.page.keyboard.press("Control+d")
    expect(designer.nodes).to_have_count(2)
    waits_for_trust(designer)
    press(designer, "Control+a", "Control+c")
    designer.add("Polars code")
    expect(designer.field("Code")).to_have_text("output_df = input_df")
    designer.click("Close", designer.drawer)
    designer.node("code").click()
    designer.click("Delete step")
    designer.node("1").click()
    designer.click("Delete step")
    designer.node("2").click()
    press(designer, "Control+a", "Control+v")
    waits_for_trust(designer)


def test_trust_covers_the_code_that_was_shown_and_later_edits_but_not_the_history(designer):
    designer.load(flow(("code", "code", {"code": MARKING})))
    designer.node("code").click()
    press(designer, "Control+a", "Delete")
    is_blank(designer)
    designer.field("Code").fill(OWN)
    designer.click("Trust this flow", designer.drawer)
    designer.shows_rows([["1"]])
    press(designer, "Control+z", "Control+z", "Control+End", "ArrowLeft", "2")
    designer.shows_rows([["12"]])
    assert not has_run(designer)
