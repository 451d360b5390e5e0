"""Preparing data by pointing at it in the grid."""

from playwright.sync_api import expect

from tests.support.oracles import flow

ORDERS = """who,item,day,amount
 ann ,York - Road,2026-01-31,1.5
,Leeds - Gravel,2026-02-01,20.25
bo,York - Gravel,2026-05-17,
"""


def heading(app, name):
    return app.preview.locator(".column-name").filter(has=app.page.get_by_text(name, exact=True))


def pick(app, place, *items):
    place.click(button="right")
    for item in items:
        app.page.get_by_role("menuitem", name=item, exact=True).click()


def apply(app):
    expect(app.preview.get_by_role("form").get_by_role("status")).not_to_be_empty()
    app.page.keyboard.press("Enter")
    expect(app.preview.get_by_role("form")).to_have_count(0)
    expect(app.preview).to_have_attribute("aria-busy", "false")


def has_columns(app, *names):
    expect(app.preview.locator("thead strong")).to_have_text(list(names))


def has_steps(app, *titles):
    expect(app.nodes.locator("strong")).to_have_text(list(titles))


def test_actions_are_previewed_and_then_become_steps(designer, file):
    app, keys, form = designer, designer.page.keyboard, designer.preview.get_by_role("form")
    app.drop(file(ORDERS))
    app.shows(3)
    pick(app, heading(app, "who"), "Letter case", "UPPER CASE")
    expect(app.preview.locator("td[data-differs]")).to_have_text(["ANN", "BO"])
    keys.press("Escape")
    expect(app.preview.locator("td[data-differs]")).to_have_count(0)
    has_steps(app, "Read data")

    for items in [("Clean", "Trim"), ("Letter case", "Title Case"), ("Fill nulls", "Down")]:
        pick(app, heading(app, "who"), *items)
        apply(app)
    has_steps(app, "Read data", "Clean")
    assert [row[0] for row in app.shows(3)] == ["Ann", "Ann", "Bo"]
    keys.press("Control+z")
    expect(app.preview.locator("tbody tr").nth(1).locator("td").first).to_have_text("null")

    app.choose("Steps for item", "Split", "By a delimiter…")
    expect(form.get_by_label("Delimiter")).to_have_value(" - ")
    expect(app.preview.locator('th[data-mark="new"] strong')).to_have_text(["item 1", "item 2"])
    assert app.barriers() == []
    apply(app)
    keys.press("Control+z")
    has_columns(app, "who", "item", "day", "amount")
    app.click("Redo")
    has_columns(app, "who", "item 1", "item 2", "day", "amount")

    heading(app, "item 2").click()
    heading(app, "who").click(modifiers=["Control"])
    pick(app, heading(app, "who"), "Merge columns…")
    expect(form.get_by_label("Separator")).to_be_focused()
    keys.type("/")
    expect(app.preview.get_by_role("cell", name="Road/Ann")).to_be_visible()
    apply(app)

    pick(app, app.preview.get_by_role("cell", name="1.5", exact=True), 'Exclude "1.5"')
    expect(form).to_contain_text("3 → 2 rows")
    apply(app)
    heading(app, "amount").drag_to(heading(app, "merged"), target_position={"x": 5, "y": 10})
    has_columns(app, "amount", "merged", "item 1", "day")

    # A step that would fail cannot be applied.
    pick(app, heading(app, "amount"), "Change type", "Whole number")
    expect(form.get_by_role("alert")).to_contain_text("20.25")
    keys.press("Enter")
    app.click("Cancel")

    # By keyboard alone.
    heading(app, "item 1").focus()
    for key in ("Shift+ArrowRight", "Shift+F10"):
        keys.press(key)
    expect(app.page.get_by_role("menuitem", name="Remove columns")).to_be_visible()
    for key in ("Escape", "Delete"):
        keys.press(key)
    expect(form).to_contain_text('Removes "item 1", "day". Joins the Select step.')
    apply(app)
    app.shows_rows([["20.25", "Gravel"], ["null", "Gravel/Bo"]])
    has_steps(app, "Read data", "Clean", "Split column", "Merge columns", "Filter", "Select")


def test_actions_go_into_the_middle_of_a_flow(designer):
    app = designer
    rows = "from (values ('a', '03/04/2026', 5), ('b', '05/06/2026', 50)) t(k, day, n)"
    twice = {"formulas": [{"name": "twice", "formula": "[n] * 2"}]}
    app.load(flow(("rows", "sql", {"query": rows}), ("last", "formula", twice, "rows")))
    app.node("rows").click()
    app.shows(2)
    pick(app, heading(app, "day"), "Change type", "Date")
    app.click("Day first")
    apply(app)
    pick(app, heading(app, "day"), "Date parts", "Name of the month")
    apply(app)
    pick(app, heading(app, "n"), "Bins", "Named ranges…")
    app.preview.get_by_label("Edges").fill("10")
    expect(app.preview.get_by_role("cell", name="10 or more", exact=True)).to_be_visible()
    apply(app)
    heading(app, "n").dblclick()
    expect(app.preview.get_by_label("New name")).to_be_focused()
    app.page.keyboard.type("count")
    apply(app)
    app.node("last").dispatch_event("click")
    app.shows_rows(
        [["a", "2026-04-03", "April", "5", "under 10", "10"], ["b", "2026-06-05", "June", "50", "10 or more", "100"]]
    )
    has_columns(app, "k", "day", "day_month_name", "count", "n_bin", "twice")

    # A second rename joins the first, and one Undo takes it back in the later steps too.
    app.node("4").dispatch_event("click")
    has_columns(app, "k", "day", "day_month_name", "count", "n_bin")
    heading(app, "count").press("Space")
    app.page.keyboard.press("F2")
    app.preview.get_by_label("New name").fill("total")
    apply(app)
    expect(app.node("last")).to_contain_text("[total] * 2")
    expect(app.nodes).to_have_count(6)
    app.click("Undo")
    expect(app.node("last")).to_contain_text("[count] * 2")
    has_columns(app, "k", "day", "day_month_name", "count", "n_bin")

    pick(app, heading(app, "count"), "Remove column")
    expect(app.preview.get_by_role("form")).to_contain_text('A later Formula step uses "count"')
    app.click("Cancel")
    pick(app, heading(app, "count"), "Repeat each row this many times…")
    apply(app)
    app.add("Generate rows")
    app.node("last").dispatch_event("click")
    app.shows(550)


def test_a_large_table_shows_a_slow_step_on_its_first_rows_and_then_on_all(designer):
    app = designer
    query = "select if(range = 150000, 'a-b-c', 'a-b') as code from range(150001)"
    app.load(flow(("rows", "sql", {"query": query})))
    app.node("rows").click()
    app.shows(150_001)
    pick(app, heading(app, "code"), "Split", "By a delimiter…")
    expect(app.preview.locator("header output")).to_have_text("Provisional: the first 2,000 rows, 2 columns")
    app.shows(150_001)
    has_columns(app, "code 1", "code 2", "code 3")
    app.click("Cancel")

    # Enter waits for the check of all rows, and here only the last one fails.
    pick(app, heading(app, "code"), "Column from a formula…")
    form = app.preview.get_by_role("form")
    form.get_by_role("textbox", name="Formula").fill('replace([code], "a-b", "1")')
    form.get_by_role("combobox").select_option("Int64")
    form.get_by_label("Column name").press("Enter")
    expect(form.get_by_role("alert")).to_contain_text("1-c")
    has_steps(app, "SQL")
