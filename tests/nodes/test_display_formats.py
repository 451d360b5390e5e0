"""A column's display format follows it through the flow and into its charts, and changes no data."""

import copy

import msgspec
import pytest

import lite
from lite.errors import FlowError
from lite.views.grid import Area, View
from lite.worker.lineage_calls import EditRequest
from lite.worker.messages import ChartRequest, FlowRequest, PreviewRequest
from lite.worker.value_calls import ValuesRequest
from tests.support.calls import answer
from tests.support.oracles import flow

EUROS, PERCENT = {"style": "number", "decimals": 2, "prefix": "€"}, {"style": "percent"}
ROWS = ("rows", "sql", {"query": "select 'a' as shop, 7835.289999999999::double as price, 0.5::double as share"})


def formatted(content, **formats):
    nodes = [node | {"formats": formats[node["id"]]} if node["id"] in formats else node for node in content["nodes"]]
    return content | {"nodes": nodes}


def formats_at(content, node):
    state = answer("inspect", FlowRequest(content)).nodes[node]
    assert state.failure is None
    return msgspec.to_builtins(state.formats.get("main", {}))


def renaming(old, new):
    return {"columns": [{"name": old, "rename": new}]}


def summing(*aggregations):
    return {"keys": ["shop"], "aggregations": [{"column": "price", **each} for each in aggregations]}


@pytest.mark.parametrize(
    ("kind", "settings", "columns"),
    [
        ("sort", {"by": [{"column": "shop"}]}, ["price"]),
        ("select", renaming("price", "cost"), ["cost"]),
        ("formula", {"formulas": [{"name": "price", "formula": "round([price])"}]}, ["price"]),
        ("formula", {"formulas": [{"name": "twice", "formula": "[price] * 2"}]}, ["price"]),
        ("sql", {"query": "select price from input_1"}, ["price"]),
        ("group_by", summing({"function": "sum"}, {"function": "count", "name": "price"}), ["price_sum"]),
        ("pivot", {"on": "shop", "values": "price", "index": ["share"]}, ["a"]),
    ],
)
def test_a_format_follows_its_column(kind, settings, columns):
    content = formatted(flow(ROWS, ("next", kind, settings, "rows")), rows={"price": EUROS})
    assert formats_at(content, "next") == dict.fromkeys(columns, EUROS)


def test_each_side_of_a_join_keeps_its_formats():
    other = ("other", "sql", {"query": "select 'a' as shop, 1 as price"})
    join = ("join", "join", {"on": [{"left": "shop", "right": "shop"}]}, "rows", "other")
    content = formatted(flow(ROWS, other, join), rows={"price": EUROS}, other={"price": PERCENT})
    assert formats_at(content, "join") == {"price": EUROS, "price_right": PERCENT}
    twice = flow(ROWS, ("left", "explore", {}, "rows"), (*join[:3], "left", "rows"))
    assert formats_at(formatted(twice, left={"price": EUROS}), "join")["price"] == EUROS


def test_a_later_step_can_change_or_end_a_format():
    content = flow(ROWS, ("a", "select", {}, "rows"), ("b", "select", {}, "a"))
    content = formatted(
        content, rows={"price": EUROS, "share": EUROS}, a={"price": {}, "share": PERCENT, "gone": EUROS}
    )
    assert formats_at(content, "rows") == {"price": EUROS, "share": EUROS}
    assert formats_at(content, "b") == {"share": PERCENT}


def test_a_rename_reaches_the_formats_of_its_own_step_and_of_later_ones():
    sums = summing({"column": "cost"})
    before = flow(ROWS, ("a", "select", renaming("price", "cost"), "rows"), ("b", "group_by", sums, "a"))
    before = formatted(before, a={"cost": EUROS, "share": PERCENT}, b={"cost_sum": PERCENT})
    after = copy.deepcopy(before)
    after["nodes"][1]["settings"] = renaming("price", "paid")
    followed = answer("follow_renames", EditRequest(after, before=before, node="a"))
    assert msgspec.to_builtins(followed.formats) == {"a": {"paid": EUROS, "share": PERCENT}, "b": {"paid_sum": PERCENT}}


def test_mending_a_step_that_has_formats_still_renames_in_later_steps():
    later = ("b", "sort", {"by": [{"column": "price"}]}, "a")
    before, after = (
        formatted(flow(ROWS, ("a", "select", renaming(name, "cost"), "rows"), later), a={"share": PERCENT})
        for name in ("gone", "price")
    )
    assert answer("follow_renames", EditRequest(after, before=before, node="a")).renames == {"price": "cost"}


def test_a_chart_takes_the_format_of_its_column_unless_it_has_its_own():
    charts = [{"function": "sum"}, {"function": "sum", "format": PERCENT}, {"function": "count_distinct"}]
    content = formatted(flow(ROWS, ("look", "explore", {"charts": charts}, "rows")), rows={"price": EUROS})
    drawn = [answer("chart", ChartRequest(content, node="look", chart=number)) for number in range(3)]
    assert msgspec.to_builtins([drawing.value.format for drawing in drawn]) == [EUROS, PERCENT, None]
    assert drawn[0].marks[0].value == "7835.289999999999"


def test_the_data_stays_exact_and_a_search_finds_the_number_that_is_shown():
    content = formatted(flow(ROWS, ("out", "external_output", {"name": "out"}, "rows")), rows={"price": EUROS})
    assert lite.open_flow(content).run().outputs["out"].rows() == [("a", 7835.289999999999, 0.5)]
    for search, found in [("7835.29", ["7835.289999999999"]), ("7835.3", [])]:
        preview = answer("preview", PreviewRequest(content, node="rows", area=Area(0, 5), view=View(search=search)))
        values = answer("values", ValuesRequest(content, node="rows", column="price", search=search)).values
        assert [row[1] for row in preview.rows] == [value.text for value in values] == found


def test_an_invalid_format_is_refused():
    with pytest.raises(FlowError, match="decimals"):
        lite.open_flow(formatted(flow(ROWS), rows={"price": {"decimals": 99}}))


def test_a_chart_of_the_first_release_keeps_what_was_chosen():
    rows = ("rows", "sql", {"query": "from (values ('a', 'x', 1), ('a', 'x', null), ('b', 'y', 5)) t(shop, size, n)"})
    chart = {"kind": "line", "x": "shop", "function": "n_unique", "value": "n", "color": "size", "title": "Mine"}
    content = flow(rows, ("look", "explore", {"charts": [chart | {"y": "n", "pinned": True}]}, "rows"), version=1)
    drawing = answer("chart", ChartRequest(content, node="look", chart=0))
    assert (drawing.kind, drawing.title) == ("line", "Mine")
    assert [(mark.x, mark.color, mark.value) for mark in drawing.marks] == [("a", "x", "2"), ("b", "y", "1")]
