import datetime as dt
import json

import pyarrow as pa
import pytest

from lite import errors
from tests.support.oracles import columns, flow

NUMBERS = ("in", "sql", {"query": "from range(5) t(n)"})


def test_a_flow_file_runs(api, file, tmp_path):
    file("id,total\n007,2.5\n", "orders.csv")
    steps = flow(
        ("a", "read", {"path": "orders.csv"}),
        ("b", "sql", {"query": "select * from input_1"}, "a"),
        ("c", "external_output", {"name": "result"}, "b"),
    )
    result = api.open_flow(file(json.dumps(steps), "flow.json"), files=tmp_path).run()
    assert pa.table(result.outputs["result"]).to_pylist() == [{"id": "007", "total": 2.5}]


@pytest.mark.parametrize(
    ("document", "error", "message"),
    [
        ({"nodes": []}, errors.FlowError, "not a flow"),
        (flow(version=3), errors.FlowError, "newer"),
        (flow(NUMBERS, NUMBERS), errors.FlowError, "Two nodes"),
        (flow(("a", "sort", {}, "b")), errors.FlowError, "not in the flow"),
        (flow(("a", "sort", {}, "b"), ("b", "sort", {}, "a")), errors.FlowError, "circle"),
        (flow(("a", "sorted", {})), errors.FlowError, 'Did you mean "sort"'),
        (flow(("a", "read", {"paht": "x"})), errors.SettingsError, 'no setting "paht". Did you mean "path"'),
        (flow(("a", "join", {"how": "outer"})), errors.SettingsError, "not valid in how"),
    ],
)
def test_a_bad_flow_is_refused(api, document, error, message):
    with pytest.raises(error, match=message):
        api.open_flow(document)


def test_parameters_are_typed(api):
    declared = [
        {"name": "least", "type": "integer", "default": 3},
        {"name": "last", "type": "boolean", "default": "no"},
        {"name": "day", "type": "date", "default": "2026-01-31"},
    ]
    steps = flow(
        NUMBERS,
        ("some", "filter", {"conditions": [{"column": "n", "operator": "greater_than", "value": "${least}"}]}, "in"),
        ("sorted", "sort", {"by": [{"column": "n"}], "nulls_last": "${last}"}, "some"),
        ("out", "sql", {"query": "select n + ${least} as n, ${day} + 1 as day from input_1"}, "sorted"),
        parameters=declared,
    )
    opened = api.open_flow(steps)
    assert columns(opened.frame("out")) == {"n": [7], "day": [dt.date(2026, 2, 1)]}
    assert columns(opened.frame("out", parameters={"least": "2"}))["n"] == [5, 6]
    with pytest.raises(errors.ParameterError, match="must be a whole number"):
        opened.run({"least": 2.5})
    with pytest.raises(errors.ParameterError, match='Did you mean "least"'):
        opened.run({"leest": 2})


def test_a_parameter_with_no_value_is_an_error(api):
    with pytest.raises(errors.ParameterError, match=r"\$\{month\} has no value"):
        api.open_flow(flow(("a", "read", {"path": "${month}.csv"}))).run()


def test_an_error_belongs_to_the_node_that_caused_it(api, file, tmp_path):
    steps = flow(
        ("read", "read", {"path": "data.csv"}),
        ("cast", "select", {"columns": [{"name": "amount", "type": "Int64"}]}, "read"),
        ("sort", "sort", {"by": [{"column": "amount"}]}, "cast"),
        ("write", "write", {}, "sort"),
    )
    cases = {"amount,b\n1,2\n1,2,3\n": "read", "amount,b\n1.5,2\n": "cast", "Net amount,b\n1,2\n": "cast", "": "read"}
    for content, culprit in cases.items():
        file(content)
        with pytest.raises(errors.LiteError) as caught:
            api.open_flow(steps, files=tmp_path).run()
        assert caught.value.node == culprit
    assert not (tmp_path / "output.csv").exists()


@pytest.mark.parametrize("kind", ["write", "external_output"])
def test_one_result_cannot_replace_another(api, kind, tmp_path):
    with pytest.raises(errors.SettingsError, match="would be lost"):
        api.open_flow(flow(NUMBERS, ("a", kind, {}, "in"), ("b", kind, {}, "in")), files=tmp_path).run()


def test_a_missing_dataset_is_named(api):
    with pytest.raises(errors.MissingInputError, match='"orders" has not been sent. Did you mean "order"'):
        api.open_flow(flow(("a", "external_data", {"name": "orders"}))).run(inputs={"order": {"n": [1]}})


def test_a_long_chain_runs(api):
    keep = {"conditions": [{"column": "n", "operator": "greater_than", "value": "2"}]}
    chain = [(str(i), "filter", keep, str(i - 1) if i else "in") for i in range(200)]
    assert columns(api.open_flow(flow(NUMBERS, *chain)).frame("199")) == {"n": [3, 4]}


def test_yaml_keeps_a_text_that_looks_like_an_exponent(api, file):
    text = """
format: lite-flow
version: 1
nodes:
- {id: a, type: sql, settings: {query: from range(10)}}
- {id: b, type: sample, settings: {method: random_fraction, percent: 5e1}, inputs: [a]}
- {id: c, type: record_count, settings: {name: 1e3}, inputs: [b], position: {x: 1.0e+3, y: 0}}
"""
    assert columns(api.open_flow(file(text, "flow.yaml")).frame("c")) == {"1e3": [5]}


@pytest.mark.parametrize(
    "document",
    [flow(("a", "sql", {"query": "select '\ud800'"})), flow(("\udc00", "sql", {})), flow(("a", "sql", {"\ud800": 1})),
     {"flowfile_version": "0.5.0", "flowfile_name": "\ud800", "nodes": []}],
)  # fmt: skip
def test_a_lone_surrogate_is_refused(api, file, document):
    with pytest.raises(errors.FlowError, match=r"lone surrogate.*\\ud[8c]00"):
        api.open_flow(file(json.dumps(document), "flow.json"))
