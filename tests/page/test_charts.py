import datetime as dt
import struct
from itertools import pairwise
from xml.etree import ElementTree

import polars as pl
import pytest
from playwright.sync_api import expect

from tests.support.screens import MARKUP, assert_accessible, listed, press

SHOP = f"shop {MARKUP}"
N = pl.int_range(12_000)
SALES = pl.select(
    (N * N % 7).replace_strict({0: "North", 1: "South", 2: MARKUP, 4: None}).alias(SHOP),
    day=pl.lit(dt.date(2026, 1, 1)) + pl.duration(days=N.sqrt().cast(int) // 4),
    size=(N % 11 % 3).replace_strict({0: "small", 1: "medium", 2: "large"}),
    items=N % 13,
    price=N * 37 % 1000 // (N % 5 + 1),
)
PRICE, LEN = pl.col("price"), pl.len()
# The title, the settings, and the same by Polars: the keys and the value.
CHARTS = [
    (f"Sum of price by {SHOP}", {"Chart": "bar", "Show": "sum", "Of": "price"}, [SHOP], PRICE.sum()),
    ("Mean of price by day", {"Chart": "line", "Show": "mean", "Of": "price"}, ["day"], PRICE.mean()),
    ("Rows by day", {"Chart": "area", "Colour by": "size"}, ["day", "size"], LEN),
    ("price against items", {"Chart": "scatter"}, ["items", PRICE // 20 * 20], LEN),
    ("Rows by price", {"Chart": "histogram", "X axis": "price"}, [PRICE // 50 * 50], LEN),
    (f"Rows by {SHOP} and size", {"Chart": "heat_map"}, [SHOP, "size"], LEN),
    (
        "Mean of price by size",
        {"X axis": "size", "Show": "mean", "Of": "price", "Colour by": SHOP},
        ["size", SHOP],
        PRICE.mean(),
    ),
]
_LINE_PIXELS = """async (bytes) => {
  const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
  const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
  canvas.drawImage(image, 0, 0);
  const pixels = new Uint32Array(canvas.getImageData(0, 0, image.width, image.height).data.buffer);
  return pixels.filter((abgr) => abgr === 0xfff16663).length;
}"""


def by_polars(keys, value, rows=SALES):
    groups = rows.group_by(keys, maintain_order=True).agg(value.alias("value")).rows()
    return {tuple("(null)" if key is None else str(key) for key in keys): value for *keys, value in groups}


def figure(designer, title):
    return designer.page.get_by_role("figure", name=title, exact=True)


def numbers(designer, chart):
    designer.click("Show the numbers", chart)
    found = {tuple(key.split(" up to ")[0] for key in keys): float(value) for *keys, value in listed(designer.dialog)}
    designer.page.keyboard.press("Escape")
    expect(designer.dialog).to_be_hidden()
    return found


def boxes(chart):
    """The bars as they are drawn. The legend's squares and a tip are not among them."""
    return chart.locator("svg[role=img] > g[aria-hidden] > rect").evaluate_all(
        "all => all.map((bar) => bar.getBoundingClientRect().toJSON())"
    )


def save(designer, chart, label):
    with designer.page.expect_download() as download:
        designer.click("Save the chart", chart)
        designer.page.get_by_role("menuitem", name=label).press("Enter")
    return download.value.suggested_filename, download.value.path().read_bytes()


def test_charts_are_made_kept_pinned_and_saved(designer, file):
    page = designer.page
    designer.click("Dashboard")
    expect(page.get_by_role("main")).to_contain_text("No charts are pinned")
    designer.click("Flow")
    designer.drop(file(SALES.write_csv()))
    designer.shows(SALES.height)
    designer.add("Explore")
    for number, (title, settings, keys, value) in enumerate(CHARTS, 1):
        if number > 1:
            designer.click("Add chart")
        for label, choice in settings.items():
            designer.field(label, f"chart {number}").select_option(choice)
        chart = figure(designer, title)
        expect(chart).to_have_attribute("aria-busy", "false")
        expect(chart.get_by_role("img")).to_be_in_viewport()
        assert numbers(designer, chart) == pytest.approx(by_polars(keys, value)), title
    designer.field("X axis", "chart 5").select_option("size")
    expect(designer.preview.get_by_role("alert")).to_contain_text('needs numbers or dates, but "size" is Text')
    assert_accessible(designer)
    designer.field("X axis", "chart 5").select_option("price")
    designer.field("Title", "chart 2").fill("Prices / day")
    titles = [CHARTS[0][0], "Prices / day", "Rows by price", CHARTS[-1][0]]
    for title in titles:
        designer.click("Pin to the dashboard", figure(designer, title))
    designer.saved()

    page.reload()
    press(page, "Dashboard")
    expect(page.get_by_role("figure").get_by_role("heading")).to_have_text(titles)
    sums, line, histogram, means = (figure(designer, title) for title in titles)
    expect(page.get_by_role("figure").get_by_role("img")).to_have_count(4)
    left, right = sums.bounding_box(), line.bounding_box()
    assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"] and left["width"] >= 520
    assert_accessible(designer)

    totals = list(by_polars(*CHARTS[0][2:]).values())
    areas = [box["width"] * box["height"] for box in boxes(sums)]
    assert [area / areas[0] for area in areas] == pytest.approx([total / totals[0] for total in totals], rel=1e-3)
    bars = sorted(boxes(means), key=lambda box: box["x"])
    assert len(bars) == 12 and len({round(bar["bottom"]) for bar in bars}) == 1, "means are not stacked"
    assert all(one["right"] <= next_one["left"] + 0.1 for one, next_one in pairwise(bars))

    press(sums, "Show the numbers")
    assert [MARKUP, str(by_polars(*CHARTS[0][2:])[(MARKUP,)])] in listed(designer.dialog)
    assert_accessible(designer)
    page.keyboard.press("Escape")

    name, content = save(designer, means, "Save as SVG")
    picture = ElementTree.fromstring(content)
    assert name == f"{titles[3]}.svg"
    assert {titles[3], "small", "medium", "large", "North", "(null)"} <= set(picture.itertext())
    assert any(text.startswith(MARKUP[:12]) and text.endswith(f"…{MARKUP[-4:]}") for text in picture.itertext())
    name, content = save(designer, line, "Save as PNG")
    assert (name, content[:4]) == ("Prices - day.png", b"\x89PNG")
    assert struct.unpack(">II", content[16:24]) >= (2 * 520, 2 * 300)
    assert page.evaluate(_LINE_PIXELS, list(content)) > 1000

    _, content = save(designer, histogram, "Save as SVG")
    assert '"price" is grouped in steps of 50.' in ElementTree.fromstring(content).itertext()

    press(line, "Unpin from the dashboard")
    expect(page.get_by_role("figure")).to_have_count(3)
    designer.click("Flow")
    designer.drop(file(SALES.head(100).write_csv()))
    designer.shows(100)
    designer.click("Dashboard")
    expect(sums).to_have_attribute("aria-busy", "false")
    assert numbers(designer, sums) == by_polars(*CHARTS[0][2:], SALES.head(100))
    press(sums, "Edit the chart")
    expect(designer.preview.get_by_role("figure")).to_have_count(len(CHARTS))
