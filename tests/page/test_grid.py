"""The result grid: scrolling, sorting, searching, copying and profiles."""

import polars as pl
from playwright.sync_api import expect

from tests.support.oracles import flow


def open_query(app, query):
    app.load(flow(("q", "sql", {"query": query})))
    app.node("q").click()


def test_the_grid_reaches_ten_million_rows_and_500_columns(designer):
    open_query(designer, "select range as n from range(10000000)")
    assert designer.shows(10_000_000)[0] == ["0"]
    grid = designer.preview.locator(".grid")
    grid.evaluate("grid => grid.scrollTo(0, grid.scrollHeight)")
    expect(designer.preview.get_by_role("cell", name="9999999")).to_be_in_viewport()
    grid.press("Control+Home")
    expect(designer.preview.get_by_role("cell", name="0", exact=True)).to_be_in_viewport()

    wide = ", ".join(f"range * 1000 + {at} as c{at}" for at in range(500))
    designer.field("Query").fill(f"select {wide} from range(3000)")
    designer.shows(3000)
    grid.press("Control+End")
    expect(designer.preview.get_by_role("cell", name="2999499")).to_be_in_viewport()
    expect(designer.preview.get_by_role("columnheader").last).to_contain_text("c499")
    assert designer.preview.get_by_role("cell").count() < 1000

    # Only the columns in view are profiled, so the last does not wait for those before it.
    designer.click("Profile")
    first, middle, last = (designer.preview.get_by_role("article", name=f"c{at}", exact=True) for at in (0, 250, 499))
    expect(first).to_contain_text("2999000")
    last.scroll_into_view_if_needed()
    expect(last).to_contain_text("2999499")
    expect(middle).not_to_contain_text("Distinct")

    designer.add("Formula")
    designer.field("Column name").fill("added")
    designer.field("Formula").fill("[c7] + 0.5")
    expect(designer.preview.get_by_role("cell", name="7.5", exact=True)).to_be_in_viewport()


def test_the_grid_shows_exact_values(designer):
    open_query(
        designer,
        """select sum(a) as money, sum(b) as n, 9007199254740993 as id, '' as blank, null::varchar as missing,
           'null' as word, [{'k': [1, null]}] as nested from (values (19.99, 3), (-0.05, 4)) t(a, b)""",
    )
    assert designer.shows(1) == [["19.94", "7", "9007199254740993", "", "null", "null", "[{'k': [1, NULL]}]"]]
    cells = designer.preview.locator("tbody td")
    assert [cells.nth(at).locator("i").count() for at in (3, 4, 5)] == [0, 1, 0]
    cells.nth(3).click()
    expect(designer.preview.locator(".marked-value")).to_contain_text("empty text")

    types = ["Exact decimal", "Whole number", "Whole number", "Text", "Text", "Text", "List"]
    expect(designer.preview.locator("thead small")).to_have_text(types)
    designer.preview.get_by_role("button", name="id Whole number").press(" ")
    expect(designer.preview.locator(".marked-value")).to_contain_text("Whole number (Int64)")


def test_sorting_searching_copying_and_profiles_cover_all_rows(designer, file):
    table = pl.DataFrame({"n": range(50_000)}).with_columns(
        name=pl.when(pl.col("n") % 4 > 0).then(pl.format("Ré {}", pl.col("n") % 1000))
    )
    designer.drop(file(table.write_csv(), "<img src=x>.csv"))
    designer.shows(50_000)
    expect(designer.node(1)).to_contain_text("<img src=x>.csv")
    for heading in ("Sort the view by n", "Sort the view by n, now ascending"):
        designer.click(heading, designer.preview)
    expect(designer.preview.locator("tbody td").first).to_have_text("49999")

    designer.preview.get_by_label("Search the rows").fill("RÉ 998")
    found = table.filter(name="Ré 998").sort("n", descending=True)
    expect(designer.preview.locator("header output")).to_contain_text(f"{found.height} matching rows")
    expect(designer.preview).to_have_attribute("aria-busy", "false")
    designer.preview.locator("tbody td").first.click()
    for key in ("Shift+ArrowDown", "Shift+ArrowRight", "Control+c"):
        designer.page.keyboard.press(key)
    expect(designer.page.get_by_text("Copied 4 cells.")).to_be_visible()
    assert designer.clipboard.splitlines() == found.head(2).write_csv(separator="\t").splitlines()[1:]
    designer.choose("Export", "Copy the matching rows")
    expect(designer.page.get_by_text("Copied 100 cells.")).to_be_visible()
    assert designer.clipboard.splitlines() == found.write_csv(separator="\t").splitlines()
    name, content = designer.download("Export", "Download the matching rows", "CSV")
    assert name.endswith(" (matching rows).csv") and pl.read_csv(content).equals(found)
    assert pl.read_csv(designer.download("Export", "Download all rows", "CSV")[1]).equals(table)

    designer.click("Profile")
    numbers, names = (designer.preview.get_by_role("article", name=name, exact=True) for name in table.columns)
    expect(numbers.locator("dd")).to_have_text(["0", "50,000", "0", "49999", "24999.5", str(sum(range(50_000)))])
    expect(names.locator("dd")).to_contain_text(["12,500 (25%)", str(table["name"].drop_nulls().n_unique())])
    bars = numbers.get_by_role("list", name="Histogram").locator("span:last-child").all_text_contents()
    assert sum(int(bar.replace(",", "")) for bar in bars) == 50_000
    assert designer.barriers() == []
