"""The dashboard as a small app, and display formats from the grid to a chart."""

import datetime as dt

import polars as pl
from playwright.sync_api import expect

from tests.support.embedded import Framed
from tests.support.oracles import flow
from tests.support.screens import listed

MONTHS = pl.date_range(dt.date(2022, 1, 1), dt.date(2025, 12, 1), "1mo", eager=True)
SALES = pl.DataFrame({"month": MONTHS}).join(pl.DataFrame({"shop": ["North", "South"]}), how="cross")
SALES = SALES.with_columns(
    year=pl.col("month").dt.year(), amount=pl.when(pl.col("month") != MONTHS[10]).then(pl.int_range(96) * 10.1 + 50)
)
TOTAL = {"function": "sum", "value": "amount", "pinned": True}
CHARTS = [
    {"kind": "figure", "title": "Total", **TOTAL},
    {"kind": "bar", "title": "Bars", "x": "month", **TOTAL},
    {"kind": "line", "title": "Line", "x": "month", **TOTAL},
    {"kind": "scatter", "title": "Years", "x": "year", "y": "amount", "pinned": True},
    {"kind": "box", "title": "Boxes", "x": "year", "y": "amount", "pinned": True},
    {"kind": "table", "title": "Rows", "columns": ["shop", "amount"], "top": 2, "pinned": True},
]


def tap(page, target):
    target.scroll_into_view_if_needed()
    box, session = target.bounding_box(), page.context.new_cdp_session(page)
    finger = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    session.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [finger]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_read_only_embed_opens_as_an_app_on_a_phone(host):
    errors = []
    host.on("pageerror", lambda error: errors.append(error))
    host.set_viewport_size({"width": 360, "height": 740})
    steps = flow(
        ("in", "external_data", {"name": "sales"}),
        ("one", "filter", {"conditions": [{"column": "shop", "value": "${shop}"}]}, "in"),
        ("look", "explore", {"charts": CHARTS}, "one"),
        name="Shops",
        opens_on="dashboard",
        parameters=[{"name": "shop", "type": "enum", "choices": ["North", "South"], "default": "North"}],
    )
    host.evaluate(
        """async ([flow, rows]) => {
          place.style.cssText = "position: fixed; inset: 0; width: auto; height: auto";
          window.lite = await embed(place, { flow, readonly: true });
          await lite.setInput("sales", rows);
        }""",
        [steps, SALES.write_csv()],
    )
    app = Framed(host)
    total, bars, line, years, boxes, rows = (app.page.get_by_role("figure", name=each["title"]) for each in CHARTS)

    def shows(shop):
        amounts = SALES.filter(shop=shop)["amount"]
        expect(total.get_by_role("paragraph")).to_have_text(f"{amounts.sum():,.2f}")
        expect(rows.locator("td")).to_have_text([text for each in amounts[:2] for text in (shop, f"{each:.1f}")])

    shows("North")
    expect(app.page.get_by_role("heading", name="Shops")).to_be_visible()
    expect(app.page.get_by_role("button", name="Run", exact=True)).to_have_count(0)
    drawn = bars.locator("g[aria-hidden] > rect")
    expect(drawn).to_have_count(47)
    expect(boxes.locator("g[aria-hidden] > rect")).to_have_count(4)
    assert line.locator("path[d^=M][d*=L]").last.get_attribute("d").count("M") == 2, "the line has a gap"
    ticks = years.locator("svg[role=img] text").all_text_contents()
    assert [text for text in ticks if text.startswith("2") and len(text) > 3] == ["2022", "2023", "2024", "2025"]
    assert app.page.get_by_role("main").evaluate("main => main.scrollWidth <= main.clientWidth")
    tap(host, drawn.nth(23))
    expect(bars.get_by_role("img")).to_contain_text("month: Jan 2024")
    for scheme in ("dark", "light"):
        host.emulate_media(color_scheme=scheme)
        assert app.barriers() == [], scheme

    app.page.get_by_label("shop", exact=True).select_option("South")
    shows("South")
    assert host.evaluate("lite.getFlow()")["parameters"] == steps["parameters"]
    app.click("Reset")
    shows("North")
    app.click("Show the flow")
    expect(app.page.get_by_role("button", name="Run", exact=True)).to_be_disabled()
    assert errors == []


def test_a_display_format_follows_its_column_and_changes_no_value(designer):
    page, exact = designer.page, "7835.289999999999"
    rows = ("1", "sql", {"query": f"select 'a' as shop, {exact}::double as price where ${{least}} < 5"})
    charts = [{"kind": "figure", "function": "sum", "value": "cost", "pinned": True}]
    renamed = ("2", "select", {"columns": [{"name": "price", "rename": "cost"}]}, "1")
    parameters = [{"name": "least", "type": "integer", "default": 1}]
    designer.load(flow(rows, renamed, ("3", "explore", {"charts": charts}, "2"), parameters=parameters))
    designer.node(2).click()
    designer.shows_rows([["7835.29", "a"]])
    designer.choose("Steps for cost", "Display format", "€1,234.57")
    designer.shows_rows([["€7,835.29", "a"]])
    designer.choose("Steps for cost", "Display format", "Other…")
    designer.dialog.get_by_label("Decimals").select_option("0")
    expect(designer.dialog.get_by_role("status")).to_have_text("€7,835")
    designer.click("Apply", designer.dialog)
    designer.shows_rows([["€7,835", "a"]])
    designer.click("Undo")

    designer.choose("Steps for cost", "Rename…")
    page.keyboard.type("paid\n")
    expect(designer.preview.get_by_role("button", name="Steps for paid")).to_be_visible()
    designer.shows_rows([["€7,835.29", "a"]])
    cell = designer.preview.locator("tbody td").first
    cell.click()
    expect(designer.preview.locator(".marked-value p")).to_have_text(exact)
    page.keyboard.press("Control+C")
    expect(page.get_by_text("Copied 1 cell.")).to_be_visible()
    assert designer.clipboard == exact
    assert designer.download("Export", "Download CSV")[1].decode().split() == ["paid,shop", f"{exact},a"]
    cell.click(button="right")
    page.get_by_role("menuitem", name='Keep only "7835.29"').click()
    designer.click("Apply", designer.preview)
    expect(designer.nodes).to_have_count(4)
    designer.saved()

    page.reload()
    designer.click("Dashboard")
    figure = page.get_by_role("figure", name="Sum of paid")
    expect(figure.get_by_role("paragraph")).to_have_text("€7,835.29")
    designer.click("Show the numbers")
    designer.dialog.get_by_label("Exact values").check()
    assert listed(designer.dialog) == [[exact]]
    page.keyboard.press("Escape")
    page.get_by_label("least", exact=True).fill("9")
    expect(figure.get_by_role("paragraph")).to_have_text("No value")
    designer.click("Keep in the flow")
    page.get_by_label("Open demos and embeds here").check()
    saved = designer.flow_file()
    assert (saved["parameters"][0]["default"], saved["opens_on"]) == ("9", "dashboard")
