import pytest

import lite
from lite import errors
from tests.support.oracles import columns, flow
from tests.support.steps import after, cells

SALES = cells(
    shop=["a", "a", "a", "b"],
    month=["Mar", "Jan", "Jan", "Feb"],
    number=[3, 1, 1, 2],
    sold=[1, 2, 4, 8],
    who=list("xyyz"),
)
PIVOT = {"index": ["shop"], "on": "month", "values": "sold"}


def test_percentiles_and_joined_text(api):
    calculations = [
        {"function": "percentile", "column": "sold", "percent": 75},
        {"function": "concat", "column": "who", "separator": " & "},
        {"function": "concat_distinct", "column": "who"},
        {"function": "mode", "column": "who"},
    ]
    assert after(api, "group_by", {"keys": ["shop"], "aggregations": calculations}, SALES) == {
        "shop": ["a", "b"],
        "sold_p75": [3, 8],
        "who_concat": ["x & y & y", "z"],
        "who_concat_distinct": ["x,y", "z"],
        "who_mode": ["y", "z"],
    }


def test_a_pivot_of_several_values_in_a_chosen_order(api):
    more = [{"function": "first", "column": "who", "name": "By {}"}]
    result = after(api, "pivot", PIVOT | {"more": more, "order": "column", "order_by": "number"}, SALES)
    assert list(result) == ["shop", "Jan_sold", "By Jan", "Feb_sold", "By Feb", "Mar_sold", "By Mar"]
    assert (result["Jan_sold"], result["By Feb"]) == ([6, None], [None, "z"])
    result = after(api, "pivot", PIVOT | {"first": ["Dec", "Jan"], "descending": True, "zeros": True}, SALES)
    assert list(result.items())[1:] == [("Dec", [0, 0]), ("Jan", [6, 0]), ("Mar", [1, 0]), ("Feb", [0, 8])]


def test_unpivot_splits_the_headings(api):
    table = cells(**{"id": [1], "2025 - Bike bells": [2], "2026 - Locks - large": [3], "2026 - Pumps__Int64": [None]})
    given = {"index": ["id"], "headings": "split", "part_names": ["Year"], "detect_types": True, "drop_nulls": True}
    assert after(api, "unpivot", given, table) == {
        "id": [1, 1],
        "Year": [2025, 2026],
        "Part 2": ["Bike bells", "Locks - large"],
        "value": [2, 3],
    }


@pytest.mark.parametrize(
    ("headings", "names", "labels", "measures"),
    [
        ("label_first", ["Jan Sales", "Jan Unit Price", "Feb Sales", "Feb Unit Price"], ["Jan", "Feb"], ["Sales", "Unit Price"]),
        ("label_first", ["New York In", "New York Out", "Oslo In", "Oslo Out"], ["New York", "Oslo"], ["In", "Out"]),
        ("label_last", ["Item1", "Qty1", "Item2", "Qty2"], ["1", "2"], ["Item", "Qty"]),
    ],
)  # fmt: skip
def test_unpivot_gives_a_column_for_each_kind_of_value(api, headings, names, labels, measures):
    table = cells(id=[9], **{name: [value] for name, value in zip(names, ["a", 1, "b", 2], strict=True)})
    given = {"which": "list", "columns": names, "keep_others": True, "headings": headings}
    expected = {"id": [9, 9], "variable": labels, measures[0]: ["a", "b"], measures[1]: [1, 2]}
    assert after(api, "unpivot", given, table) == expected


def test_a_heading_that_cannot_be_split_is_named():
    with pytest.raises(errors.SchemaError, match='"Total" cannot be split'):
        after(lite, "unpivot", {"headings": "split"}, cells(**{"a - b": [1], "Total": [1]}))


def test_a_union_names_the_source_of_each_row(api):
    given = {"source_column": "from", "source_names": ["old"]}
    assert after(api, "union", given, cells(n=[1]), cells(n=[2])) == {"from": ["old", "Input 2"], "n": [1, 2]}


def test_a_calculation_may_take_only_some_rows(api):
    only = {"has_condition": True, "condition": '[month] = "Jan"'}
    calculations = [{"function": "len", **only}, {"function": "max", "column": "sold", **only}]
    result = after(api, "group_by", {"keys": ["shop"], "aggregations": calculations}, SALES)
    assert result == {"shop": ["a", "b"], "rows": [2, 0], "sold_max": [4, None]}


def test_unpivot_picks_the_headings_that_are_dates():
    table = cells(**{name: [1] for name in ["Market", "2026-01-31 00:00:00", "FY26 Q1", "Feb-26", "2026-03"]})
    result = after(lite, "unpivot", {"only": "dates", "keep_others": True}, table)
    assert list(result) == ["Market", "FY26 Q1", "variable", "value"] and len(result["value"]) == 3


def test_a_parameter_enters_a_condition_as_a_value():
    calculation = {"function": "len", "has_condition": True, "condition": "[month] = ${month}"}
    steps = ("in", "manual_input", SALES), ("it", "group_by", {"aggregations": [calculation]}, "in")
    opened = lite.open_flow(flow(*steps, parameters=[{"name": "month", "default": "Jan"}]))
    assert columns(opened.frame("it")) == {"rows": [2]}
