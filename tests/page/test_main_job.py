"""A file, through a visual flow, into the catalog; and all of it there after a restart."""

import io
import json
import random
import shutil

import polars as pl
import pytest
from deltalake import DeltaTable
from playwright.sync_api import expect
from polars.testing import assert_frame_equal

from tests.support.designer import VIEWPORT, Designer
from tools.browsers.chromium import launch_options

REGIONS = {"Texas": "South", "Louisiana": "South", "California": "West", "New York": "East"}


@pytest.fixture(params=["birdstrikes", "generated"])
def strikes(request, tmp_path):
    path = tmp_path / "birdstrikes.csv"
    if request.param == "birdstrikes":
        return shutil.copy(request.getfixturevalue("shared") / "corpus/csv/birdstrikes.csv", path)
    rng = random.Random(2)
    states = rng.choices([*REGIONS, "Ohio", None], k=30_000)
    costs = [rng.choice([0, 0, rng.randrange(100_000)]) for _ in states]
    pl.DataFrame({"Origin State": states, "Cost Total $": costs}).write_csv(path)
    return path


def draw_the_flow(app, strikes):
    """Checks the preview at each node against Polars, and gives the final table."""
    expected = pl.read_csv(strikes)
    app.drop(strikes)
    first_row = app.shows(expected.height)[0]
    assert first_row[:2] == ["null" if value is None else str(value) for value in expected.row(0)[:2]]

    app.add("Manual input")
    app.field("Name of column 1").fill("state")
    app.field("Name of column 2").fill("region")
    for number, (state, region) in enumerate(REGIONS.items(), start=1):
        if number > 1:
            app.click("Add row")
        app.field(f"Row {number}, column 1").click()
        app.page.keyboard.type(state)
        app.page.keyboard.press("Tab")
        app.page.keyboard.type(region)
    assert app.shows(4) == [list(pair) for pair in REGIONS.items()]

    app.node(1).click()
    app.add("Join")
    app.wire(2, 3, slot=1)
    app.field("Left column").select_option("Origin State")
    app.field("Right column").select_option("state")
    lookup = pl.DataFrame({"state": list(REGIONS), "region": list(REGIONS.values())})
    expected = expected.join(lookup, left_on="Origin State", right_on="state")
    app.shows(expected.height)

    app.add("Filter")
    app.field("Column").select_option("Cost Total $")
    app.field("Test").select_option(label="is more than")
    app.field("Value").fill("1000")
    expected = expected.filter(pl.col("Cost Total $") > 1000)
    app.shows(expected.height)

    app.add("Group by")
    app.field("region", "Group by").check()
    app.click("Add calculation")
    app.field("Column", "calculation 2").select_option("Cost Total $")
    app.field("Name", "calculation 2").fill("cost")
    expected = expected.group_by("region").agg(rows=pl.len(), cost=pl.col("Cost Total $").sum())
    assert app.shows(3) == as_text(expected.sort("region"))

    app.add("Sort")
    app.field("Column").select_option("cost")
    app.field("Order").select_option("desc")
    expected = expected.sort("cost", descending=True)
    assert app.shows(3) == as_text(expected)
    return expected


def as_text(frame):
    return [list(map(str, row)) for row in frame.rows()]


@pytest.mark.quick
def test_the_main_job_runs_from_a_file_to_its_outputs(playwright, site, strikes, tmp_path):
    requests = []

    def start_browser():
        context = playwright.chromium.launch_persistent_context(
            tmp_path / "profile", viewport=VIEWPORT, **launch_options()
        )
        context.on("request", lambda request: requests.append(request.url))
        return context

    with start_browser() as context:
        app = Designer(context.pages[0], site)
        expected = draw_the_flow(app, strikes)
        assert_frame_equal(pl.read_parquet(io.BytesIO(app.download("Export", "Download Parquet")[1])), expected)

        app.add("Write data")
        app.field("File name").fill("costs.csv")
        app.node(6).click()
        app.add("Write to Catalog")
        app.field("Table").fill("strike costs")
        assert app.download("Run") == ("costs.csv", expected.write_csv().encode())
        expect(app.report).to_contain_text("Saved 3 rows to strike costs, version 0")
        app.saved()
        assert app.complaints == []

    strikes.unlink()
    with start_browser() as context:
        app = Designer(context.pages[0], site)
        expect(app.page.locator(".react-flow__node")).to_have_count(8)
        app.node(6).click()
        assert app.shows(3) == as_text(expected)
        app.catalog.get_by_role("button", name="strike costs").click()
        app.click("Read in the flow")
        expect(app.drawer).to_contain_text("Read from Catalog")
        assert app.shows(3) == as_text(expected)
        stored = app.stored_catalog()
        assert app.complaints == []

    for key, content in stored.items():
        (tmp_path / "copy" / key).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "copy" / key).write_bytes(content)
    (entry,) = json.loads(stored["catalog.json"])["tables"]
    theirs = pl.from_arrow(
        DeltaTable(tmp_path / "copy" / entry["branches"]["main"]["folder"]).to_pyarrow_table(engine="datafusion")
    )
    assert theirs.to_dicts() == expected.to_dicts()

    assert any(url.endswith(".wasm") for url in requests), "the worker's own requests must be seen"
    origin = site.removesuffix("/apps/lite/")
    assert [url for url in requests if not url.startswith((site, f"blob:{origin}"))] == []
