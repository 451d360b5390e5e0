import json

import pytest

from lite import errors
from tests.support.oracles import columns, flow

NUMBERS = ("in", "manual_input", {"columns": [{"name": "n", "type": "Int64"}], "rows": [["1"], ["2"]]})


def coded(api, code, *more, trusted=True):
    return api.open_flow(flow(NUMBERS, ("it", "code", {"code": code}, "in", *more)), trusted=trusted)


@pytest.mark.parametrize(
    "code",
    [
        "input_df.select(pl.col('n') * 2)", "result = input_lf.select(pl.col('n') * 2)\nprint(result)", "return input_df.select(col('n') * 2)",
        "def double(frame):\n    return frame.select(pl.col('n') * 2)", "import polars as p\nimport polars.selectors as s\ndf = input_df.select(s.numeric() * p.lit(2))",
        "output_df = pl.DataFrame({'n': [2 * n for n in input_df['n']]})", "from arro3.core import Table\nTable.from_arrow(input_df_1.select(pl.col('n') * 2).collect())",
    ],
)  # fmt: skip
def test_code_can_give_its_result_in_several_ways(api, code):
    assert columns(coded(api, code).frame("it")) == {"n": [2, 4]}


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("print('so far')\ndef f():\n    return 1 / 0\nf()", "Line 4: f\\(\\)\nLine 3: return 1 / 0\nZeroDivisionError.*\n\nPrinted before that:\nso far"),
        ("x = 1\ny = (", "Line 2: y = \\(\nSyntaxError"), ("a = input_df.select('m')\nb = a.head()", 'Line 1: .*\nThere is no column "m"'),
        ("raise SystemExit(3)", "SystemExit"), ("output_df = 5", "Put a table in output_df"), ("import not_there", "No module named 'not_there'"),
    ],
)  # fmt: skip
def test_an_error_has_the_users_lines(api, code, message):
    with pytest.raises(errors.CodeError, match=message) as raised:
        coded(api, code).frame("it")
    assert raised.value.node == "it"


def test_a_parameter_is_never_code(api):
    text = '\'); raise SystemExit #\n"""{0}'
    opened = coded(api, "pl.DataFrame({'a': [${p}], 'b': ['<${p}>'], 'c': [f'{1}${p}'], 'd': ['$${p}']})")
    assert opened.frame("it", parameters={"p": text}).rows() == [(text, f"<{text}>", f"1{text}", "${p}")]


def test_code_writes_only_in_a_run_and_only_if_trusted(api):
    code = "input_df.write_catalog_table('kept')"
    coded(api, code).frame("it").collect()
    with pytest.raises(errors.UntrustedError):
        coded(api, code, trusted=False).run()
    assert api.default_schema().list_tables() == []
    coded(api, code).run()
    assert columns(api.read_catalog_table("kept")) == {"n": [1, 2]}


def calling(path, *inputs, **settings):
    return flow(NUMBERS, ("sub", "run_flow", {"path": path, **settings}, *inputs))


def test_a_subflow_has_its_own_ports_and_its_sample(api, file, tmp_path):
    child = flow(
        ("a", "flow_input", {"columns": [{"name": "n", "type": "Int64"}], "rows": [["9"]]}),
        ("big", "filter", {"conditions": [{"column": "n", "operator": "greater_than", "value": "${least}"}]}, "a"),
        ("x", "flow_output", {"name": "big"}, "big"),
        ("y", "flow_output", {"name": "small"}, {"node": "big", "output": "others"}),
        parameters=[{"name": "least", "type": "integer", "default": 0}],
    )
    file(json.dumps(child), "child.json")
    opened = api.open_flow(
        calling("child.json", None, "in", parameters=[{"parameter": "least", "value": "1"}]), files=tmp_path
    )
    assert (columns(opened.frame("sub")), columns(opened.frame("sub", "small"))) == ({"n": [2]}, {"n": [1]})
    assert columns(api.open_flow(calling("child.json"), files=tmp_path).frame("sub")) == {"n": [9]}


def test_a_subflow_writes_with_the_run_or_not_at_all(api, file, tmp_path):
    file(
        json.dumps(flow(("a", "flow_input", {}), ("w", "write_catalog", {"table": "t", "write_mode": "append"}, "a"))),
        "save.json",
    )
    steps = calling("save.json", None, "in")
    api.open_flow(steps, files=tmp_path).frame("sub").collect()
    failing = steps | {
        "nodes": [
            *steps["nodes"],
            {
                "id": "no",
                "type": "check",
                "settings": {"rules": [{"kind": "row_count", "least": "5"}]},
                "inputs": ["in"],
            },
        ]
    }
    with pytest.raises(errors.CheckError, match="number of rows must be at least 5"):
        api.open_flow(failing, files=tmp_path).run()
    assert api.default_schema().list_tables() == []
    reading = [
        {"id": "r", "type": "read_catalog", "settings": {"table": "t"}},
        {"id": "o", "type": "external_output", "inputs": ["r"]},
    ]
    assert api.open_flow(steps | {"nodes": reading + steps["nodes"]}, files=tmp_path).run().outputs[
        "result"
    ].rows() == [(1,), (2,)]


def test_a_cycle_of_flows_is_refused_and_trust_covers_subflows(api, file, tmp_path):
    file(json.dumps(calling("b.json")), "a.json")
    file(json.dumps(calling("a.json")), "b.json")
    file(
        json.dumps(flow(("c", "code", {"code": "pl.DataFrame({'n': [1]})"}), ("o", "flow_output", {}, "c"))),
        "code.json",
    )
    with pytest.raises(errors.FlowError, match="circle: a.json → b.json → a.json"):
        api.open_flow(calling("a.json"), files=tmp_path).run()
    with pytest.raises(errors.UntrustedError, match="In code.json") as raised:
        api.open_flow(calling("code.json"), files=tmp_path).frame("sub")
    assert raised.value.node == "sub"


def test_many_runs_are_stacked_and_too_many_refused(api, file, tmp_path):
    child = flow(
        ("a", "flow_input", {}),
        ("f", "formula", {"formulas": [{"name": "n", "formula": "[n] * ${k}"}]}, "a"),
        ("o", "flow_output", {}, "f"),
    )
    path, numbers = file(json.dumps(child), "times.json"), {"input": api.from_dict({"n": [1, 2]})}
    result = columns(api.run_flow(path, numbers, each_row=api.from_dict({"k": list(range(120))}))["output"])
    assert result["n"] == [n * k for k in range(120) for n in (1, 2)]
    with pytest.raises(errors.LimitError, match="1,000 times"):
        api.run_flow(path, numbers, each_row=api.from_dict({"k": list(range(1001))}))


def test_a_parameter_can_name_a_keyword(api):
    opened = coded(api, "input_df.select(${name}=col('n'), twice_${name}=col('n') * ${by})")
    assert columns(opened.frame("it", parameters={"name": "a b", "by": 2})) == {"a b": [1, 2], "twice_a b": [2, 4]}


def test_trust_covers_the_code_behind_a_virtual_table(api):
    saving = ("save", "write_catalog", {"table": "t", "write_mode": "virtual"}, "it")
    api.open_flow(flow(NUMBERS, ("it", "code", {"code": "input_df.reverse()"}, "in"), saving), trusted=True).run()
    reading = flow(("t", "read_catalog", {"table": "t"}), ("sql", "sql", {"query": "from t"}))
    for node in ("t", "sql"):
        assert columns(api.open_flow(reading, trusted=True).frame(node)) == {"n": [2, 1]}
        with pytest.raises(errors.UntrustedError):
            api.open_flow(reading).frame(node)


def test_a_blank_name_of_an_output_or_an_input_is_refused(api, file, tmp_path):
    file(json.dumps(flow(NUMBERS)), "child.json")
    with pytest.raises(errors.FlowError, match='has no output ""'):
        api.open_flow(calling("child.json", outputs=[""]), files=tmp_path).frame("sub")
    with pytest.raises(errors.FlowError, match='takes its input from ""'):
        api.open_flow(calling("child.json", ""), files=tmp_path)
