"""A flow file or a script holds its subflows, and a copy of a flow has its own cursors."""

import json

import pytest

import lite
from lite import errors
from lite.flow.migration import parse_document
from lite.flow.sharing import with_own_cursors
from tests.support.oracles import columns, flow

NUMBERS = ("in", "manual_input", {"columns": [{"name": "n", "type": "Int64"}], "rows": [["1"], ["2"]]})


def through(step, **rest):
    return flow(("in", "flow_input", {}), ("it", *step), ("out", "flow_output", {}, "it"), **rest)


@pytest.fixture
def nested(file):
    file(json.dumps(through(("code", {"code": "input_df.select(pl.col('n') * 2)"}, "in"))), "sender/double.json")
    file(json.dumps(through(("run_flow", {"path": "double.json"}, None, "in"), name="Middle")), "sender/middle.json")
    top = flow(NUMBERS, ("sub", "run_flow", {"path": "middle.json"}, None, "in"), ("out", "external_output", {}, "sub"))
    return file(json.dumps(top), "sender/top.json")


def test_a_flow_file_runs_where_its_subflows_are_not(api, nested, file):
    shared = json.loads(api.open_flow(nested, files=nested.parent).to_json())
    assert sorted(each["name"] for each in shared["subflows"].values()) == ["Middle", "double"]
    elsewhere = file(json.dumps(through(("sort", {}, "in"))), "recipient/middle.json").parent
    assert columns(api.open_flow(shared, files=elsewhere, trusted=True).frame("out")) == {"n": [2, 4]}
    assert json.loads(api.open_flow(shared, files=elsewhere).to_json()) == shared
    with pytest.raises(errors.UntrustedError, match=r"^In Middle, step it: In double, step it"):
        api.open_flow(shared, files=elsewhere).run()


def test_a_script_runs_where_its_subflows_are_not(nested, tmp_path, monkeypatch):
    script = lite.open_flow(nested, trusted=True).to_python()
    assert "lite.run_flow(MIDDLE_FLOW" in script.replace("(\n", "(").replace("  ", "")
    monkeypatch.chdir(tmp_path)
    exec(script, scope := {"__name__": "exported"})
    assert scope["run"]()["result"].rows() == [(2,), (4,)]


def test_a_script_gives_no_consent_that_it_does_not_need():
    coded = flow(NUMBERS, ("it", "code", {"code": "input_df"}, "in"))
    assert "trusted" not in lite.open_flow(coded, trusted=True).to_python()


@pytest.mark.parametrize(
    ("subflows", "message"),
    [
        ({"a.json": flow()}, "must be .flows/ and an id"),
        ({".flows/a": flow(subflows={".flows/b": flow()})}, "only the outermost"),
        ({".flows/a": flow(version=3)}, "newer"),
        ({".flows/a": flow(NUMBERS, NUMBERS)}, "Two nodes"),
    ],
)
def test_bad_subflows_are_refused(subflows, message):
    with pytest.raises(errors.FlowError, match=message):
        lite.open_flow(flow(subflows=subflows))


def test_a_copy_has_its_own_cursors_and_resets_those():
    document = parse_document(
        flow(
            ("reset", "manage_table", {"action": "reset_file_cursor", "name": "inbox"}),
            ("other", "manage_table", {"action": "reset_file_cursor", "name": "elsewhere"}),
            ("files", "read", {"path": "inbox", "cursor": "inbox"}),
            ("changes", "read_catalog", {"table": "t", "changes": "last_run", "cursor": "audit"}),
            ("topic", "kafka_source", {"topic": "t", "sync_name": "sync"}),
        )
    )

    def names(each):
        return [
            next(node.settings[key] for key in ("cursor", "sync_name", "name") if key in node.settings)
            for node in each.nodes
        ]

    copy = with_own_cursors(document)
    first, second = names(copy), names(with_own_cursors(copy))
    assert first[0] == first[2] and first[1] == "elsewhere"
    assert len({*names(document)[2:], *first[2:], *second[2:]}) == 9
    assert list(map(len, first)) == list(map(len, second))


def test_two_parameters_of_one_name_get_distinct_names_and_the_later_is_still_used(api):
    parameters = [{"name": "p", "default": "a"}, {"name": "p_2", "default": "x"}, {"name": "p", "default": "b"}]
    opened = api.open_flow(flow(("q", "sql", {"query": "select ${p} as p"}), parameters=parameters, version=1))
    assert opened.frame("q").rows() == [("b",)]
    assert [each["name"] for each in json.loads(opened.to_json())["parameters"]] == ["p_3", "p_2", "p"]
