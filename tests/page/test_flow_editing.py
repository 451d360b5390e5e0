"""Steps go into the flow, renames reach the later steps, and steps and columns are easy to find."""

from playwright.sync_api import expect

from tests.support.oracles import flow

COLUMNS = [{"name": "region"}, {"name": "price", "type": "Int64"}, {"name": "units", "type": "Int64"}]
SALES = ("sales", "manual_input", {"columns": COLUMNS, "rows": [["N", "2", "3"], ["", "5", "1"], ["S", "4", "4"]]})
TOTALS = flow(
    SALES,
    ("value", "formula", {"formulas": [{"name": "value", "formula": "[price] * [units]"}]}, "sales"),
    ("group", "group_by", {"keys": ["region"], "aggregations": [{"column": "value"}]}, "value"),
    ("query", "sql", {"query": "select price from input_1"}, "value"),
    ("sort", "sort", {"by": [{"column": "value_sum", "order": "desc"}]}, "group"),
)


def steps(app):
    return {node["id"]: node for node in app.flow_file()["nodes"]}


def test_a_rename_reaches_the_later_steps_in_one_undo(designer):
    designer.load(TOTALS)
    renamed = designer.page.get_by_role("region", name="Renamed columns")
    designer.node("value").click()
    designer.shows(3)
    before = steps(designer)
    # On the way, the name is empty, and then that of another column.
    designer.field("Column name").fill("")
    designer.field("Column name").press_sequentially("units sold", delay=20)
    expect(renamed).to_contain_text("Renamed “value” to “units sold” in 2 later steps.")
    assert steps(designer)["sort"]["settings"]["by"][0]["column"] == "units sold_sum"
    designer.click("Undo")
    expect(renamed).to_have_count(0)
    assert steps(designer) == before
    designer.click("Redo")
    assert steps(designer)["group"]["settings"]["aggregations"] == [{"column": "units sold"}]

    designer.node("sales").click()
    designer.add("Select")
    designer.field("New name", "price").fill("cost")
    expect(renamed).to_contain_text('It still names "price". Change that to "cost".')
    assert steps(designer)["value"]["settings"]["formulas"][0]["formula"] == "[cost] * [units]"
    assert designer.barriers() == []
    designer.click("Go to SQL", renamed)
    expect(designer.drawer.get_by_role("heading", name="SQL")).to_be_visible()

    designer.node("1").click()
    designer.click("Delete step")
    expect(renamed).to_contain_text("Renamed “cost” to “price” in 1 later step.")
    designer.node("sort").click()
    assert designer.shows(3) == [["S", "16"], ["N", "6"], ["null", "5"]]


def test_a_column_renamed_in_the_grid_reaches_the_output_and_shows_its_steps(designer):
    large = (
        "large",
        "filter",
        {"conditions": [{"column": "price", "operator": "greater_than_or_equals", "value": "4"}]},
        "sales",
    )
    designer.load(flow(SALES, large, ("write", "write", {"path": "large.csv"}, "large")))
    designer.node("sales").click()
    designer.shows(3)
    designer.choose("Steps for price", "Rename…")
    designer.page.keyboard.press("Control+a")
    designer.page.keyboard.type("cost")
    designer.click("Apply")
    assert designer.download("Run")[1] == b"region,cost,units\n,5,1\nS,4,4\n"

    designer.node("large").click()
    designer.shows(2)
    designer.preview.get_by_title("cost", exact=True).click()
    expect(designer.page.locator('.card[data-traced="true"] .card-origin')).to_have_text(
        ["read", 'renamed from "price"']
    )
    assert designer.barriers() == []
    designer.click("Go to Select")
    expect(designer.drawer.get_by_role("heading", name="Select")).to_be_visible()


def test_a_step_is_found_by_what_it_does_and_goes_where_the_user_chooses(designer):
    designer.load(TOTALS)
    designer.node("sales").click()
    designer.page.get_by_label("Search steps").fill("fill down")
    first = designer.page.get_by_role("navigation", name="Palette").get_by_role("button").first
    expect(first).to_have_text("CleanFor “fill down”. Starts with Nulls: Get the value above")
    first.click()
    designer.field("region", "Chosen").check()
    designer.shows_rows([["N", "2", "3"], ["N", "5", "1"], ["S", "4", "4"]])
    assert steps(designer)["value"]["inputs"] == ["1"]
    designer.click("Make it a branch")
    assert [steps(designer)[each]["inputs"] for each in ("value", "1")] == [["sales"], ["sales"]]

    for choice, group in [("Only before SQL", "value"), ("On a new branch", "value"), ("In the flow", "4")]:
        # The + must lie within the canvas, and stay while the view glides from under the pointer.
        designer.click("Show all")
        designer.node("value").press("Enter")
        designer.click("Add the next step", designer.node("value"))
        designer.dialog.get_by_role("radio", name=choice).check()
        assert designer.barriers() == []
        designer.dialog.get_by_label("Search steps").fill("distinct")
        designer.page.keyboard.press("Enter")
        now = steps(designer)
        assert (now["group"]["inputs"], now["query"]["inputs"]) == ([group], ["2"])


def test_columns_are_ticked_among_more_than_are_drawn(designer, file):
    numbers = [*range(0, 2000, 500), 77, *range(770, 780), *range(1850, 1999)]
    names = [f"{'t' if number % 500 == 0 else 'n'}{number}" for number in numbers] + ["${x}"]
    designer.drop(file(",".join(names) + "\n" + ",".join("a" if name[0] == "t" else "1" for name in names) + "\n"))
    designer.shows(1)
    designer.add("Group by")
    keys = designer.field("Group by")
    designer.click("Text", keys)
    search = keys.get_by_role("searchbox")
    search.fill("{x")
    keys.get_by_role("checkbox").check()
    search.fill("n199")
    designer.field("n1991", "Group by").check()
    designer.field("n1993", "Group by").click(modifiers=["Shift"])
    search.fill("")
    designer.click("Reorder")
    designer.click("Move t500 up")
    designer.click("Tick columns…")
    designer.dialog.get_by_role("searchbox").fill("n77")
    designer.click("Tick these")
    designer.click("Add 11 columns")
    settings = steps(designer)["2"]["settings"]
    assert settings["keys"] == ["t500", "t0", "t1000", "t1500", "$${x}", "n1991", "n1992", "n1993"]
    assert [each.get("column") for each in settings["aggregations"]] == [None, "n77", *(f"n77{n}" for n in range(10))]
    designer.shows(1)

    designer.add("Select")
    designer.drawer.get_by_role("searchbox").fill("sum")
    designer.click("Keep none of these")
    expect(designer.preview.locator("header output")).to_contain_text("9 columns")
    assert designer.barriers() == []
