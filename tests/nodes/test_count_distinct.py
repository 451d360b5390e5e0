from tests.support.oracles import columns, flow

ROWS = [["a", "x", "1"], ["a", "x", ""], ["a", "x", "1"], ["b", "x", ""]]
SOURCE = (
    "in",
    "manual_input",
    {"columns": [{"name": "k"}, {"name": "on"}, {"name": "n", "type": "Int64"}], "rows": ROWS},
)


def counts(api, function, version):
    group = {"keys": ["k"], "aggregations": [{"function": function, "column": "n"}]}
    pivot = {"index": ["k"], "on": "on", "values": "n", "functions": [function]}
    opened = api.open_flow(
        flow(SOURCE, ("group", "group_by", group, "in"), ("pivot", "pivot", pivot, "in"), version=version)
    )
    return columns(opened.frame("group"))[f"n_{function}"], columns(opened.frame("pivot"))["x"]


def test_count_distinct_leaves_null_out(api):
    assert counts(api, "count_distinct", version=2) == ([1, 0], [1, 0])


def test_a_saved_flow_still_counts_null(api):
    assert counts(api, "n_unique", version=1) == ([2, 1], [2, 1])
