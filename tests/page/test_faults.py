"""Faults of similar tools that only the page can show."""

from decimal import Decimal

import polars as pl
import pytest
from playwright.sync_api import expect

from tests.support.designer import VIEWPORT, Designer
from tests.support.oracles import flow
from tests.support.screens import listed

SUMS = {"aggregations": [{"column": "money"}, {"column": "n"}]}


@pytest.fixture
def prices(tmp_path):
    money = pl.Series([Decimal("19.99"), Decimal("-0.05")], dtype=pl.Decimal(9, 2))
    pl.DataFrame({"k": "a", "money": money, "n": [3, 4]}).write_parquet(tmp_path / "prices.parquet")
    return tmp_path / "prices.parquet"


def test_a_choice_is_saved_and_applies_to_next_months_file(designer, file):
    designer.drop(file("d\n03/04/2026\n05/06/2026\n"))
    designer.click("Day first")
    designer.shows_rows([["2026-04-03"], ["2026-06-05"]])
    expect(designer.page.get_by_role("button", name="Day first")).to_have_count(0)
    assert designer.flow_file()["nodes"][0]["settings"]["columns"]["d"]["date_format"] == "%d/%m/%Y"
    designer.drop(file("d\n03/04/2026\n03/25/2026\n", "next/data.csv"))
    expect(designer.preview).to_contain_text('line 3: "03/25/2026"')


def test_a_file_of_the_same_name_replaces_the_old_one_and_brackets_are_not_a_pattern(designer, file, tmp_path):
    for height in (2, 500):
        pl.select(n=pl.int_range(height)).write_parquet(path := file("", f"{height}/stock.parquet"))
        designer.drop(path)
        designer.shows(height)
    for name, value in [("stock[1].csv", "1"), ("stock1.csv", "999")]:
        designer.drop(file(f"n\n{value}\n", name))
        designer.shows_rows([[value]])
    designer.nodes.filter(has_text="stock[1].csv").click()
    designer.shows_rows([["1"]])


def test_sums_keep_their_scale_in_a_chart(designer, prices):
    charts = [{"x": "k", "function": "sum", "value": name} for name in ("money", "n")]
    designer.load(flow(("read", "read", {"path": prices.name}), ("draw", "explore", {"charts": charts}, "read")))
    designer.drop(prices)
    designer.shows(2)
    designer.node("draw").click()
    for name, total in [("money", "19.94"), ("n", "7")]:
        designer.click("Show the numbers", designer.page.get_by_role("figure", name=f"Sum of {name} by k"))
        assert listed(designer.dialog) == [["a", total]]
        designer.page.keyboard.press("Escape")
        expect(designer.dialog).to_be_hidden()


def test_sums_keep_their_scale_for_a_host(host, prices):
    steps = flow(("in", "external_data", {}), ("sum", "group_by", SUMS, "in"), ("out", "external_output", {}, "sum"))
    script = """async ([flow, bytes]) => {
      const lite = await embed(place, { flow, headless: true });
      await lite.setInput("input", new Uint8Array(bytes));
      return (await lite.run()).outputs.result.toRows();
    }"""
    assert host.evaluate(script, [steps, list(prices.read_bytes())]) == [{"money_sum": 19.94, "n_sum": 7}]


@pytest.mark.parametrize("place", ["Asia/Tokyo", "America/Denver"])
def test_a_month_follows_the_flows_zone_and_not_the_browsers(browser, site, file, place):
    formulas = [{"name": "month", "formula": "month(convert_time_zone([at], ${zone}))"}]
    formulas.append({"name": "by default", "formula": "month([at])"})
    grouping = {"keys": ["month", "by default"], "aggregations": [{"function": "len"}]}
    with browser.new_context(viewport=VIEWPORT, timezone_id=place, service_workers="block") as context:
        app = Designer(context.new_page(), site)
        app.drop(file("at\n2026-03-31T23:30:00Z\n"))
        app.shows(1)
        for zone, month in [("UTC", "3"), ("Europe/Amsterdam", "4")]:
            steps = flow(
                ("read", "read", {"path": "data.csv"}),
                ("month", "formula", {"formulas": formulas}, "read"),
                (zone, "group_by", grouping, "month"),
                parameters=[{"name": "zone", "type": "string", "default": zone}],
            )
            app.load(steps)
            app.node(zone).click()
            app.shows_rows([[month, "3", "1"]])
