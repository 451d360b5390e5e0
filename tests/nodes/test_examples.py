"""Each node has an example in examples/, named after its type. It runs as a flow, as a script and as SQL.

An input is the cells of a Manual input, or the name of a file. `gives` has the table of each output, in which dates and
decimals are text. The nodes that need a capability are tested in tests/outside.
"""

import json
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest

import lite
from lite.nodes import NODES
from tests.support.oracles import flow, table
from tests.support.remote import evaluate

EXAMPLES = Path(__file__).with_name("examples")
KINDS = [kind for kind, node in NODES.items() if node.declared.in_palette and not node.declared.capability]
RUN_SCRIPT = "(lambda scope: exec(script, scope) or scope['run'](inputs))({'__name__': 'exported'})"


def example_of(kind):
    return json.loads((EXAMPLES / f"{kind}.json").read_text())


def flow_of(kind, example, folder):
    settings = {key: f"{folder}/{value}" if key == "path" else value for key, value in example["settings"].items()}
    sources = [
        (f"in{at}", "read", {"path": f"{folder}/{given}"})
        if isinstance(given, str)
        else (f"in{at}", "manual_input", given)
        for at, given in enumerate(example["inputs"])
    ]
    ends = [(name, "external_output", {"name": name}, {"node": "it", "output": name}) for name in example["gives"]]
    return flow(*sources, ("it", kind, settings, *(source[0] for source in sources)), *ends)


def prepared(api, kind, example, file, folder):
    for name, content in example.get("files", {}).items():
        file(content if isinstance(content, str) else json.dumps(content), name)
    for name, columns in example.get("tables", {}).items():
        api.from_dict(columns).write_catalog_table(name)
    return api.open_flow(flow_of(kind, example, folder), files=folder, trusted=True)


def as_shown(result, expected):
    result = result.select(expected["columns"]) if expected.get("partial") else result
    rows = json.loads(json.dumps([list(row.values()) for row in result.to_pylist()], default=str))
    return expected | {"columns": result.column_names, "rows": rows}


@pytest.mark.parametrize("way", ["flow", "script"])
@pytest.mark.parametrize("kind", KINDS)
def test_the_example(api, kind, way, file, tmp_path):
    example = example_of(kind)
    opened, inputs = prepared(api, kind, example, file, tmp_path), example.get("datasets", {})
    if way == "flow":
        result = opened.run(inputs=inputs)
        outputs, told = result.outputs, " ".join(notice.text for notice in result.notices if notice.node == "it")
        assert [text for text in example.get("notices", []) if text not in told] == []
    else:
        outputs = evaluate(api, RUN_SCRIPT, script=opened.to_python(inputs=inputs), inputs=inputs)
    assert {name: as_shown(pa.table(outputs[name]), wanted) for name, wanted in example["gives"].items()} == example[
        "gives"
    ]
    for name, content in example.get("writes", {}).items():
        assert (tmp_path / name).read_text() == content
    for name, values in example.get("stores", {}).items():
        assert sorted(table(api.read_catalog_table(name))["n"].to_pylist()) == values


@pytest.mark.parametrize(
    "kind", [kind for kind in KINDS if NODES[kind].declared.group != "Input" and kind != "manage_table"]
)
def test_the_example_as_sql_in_a_plain_duckdb(kind, file, tmp_path):
    example = example_of(kind)
    opened = prepared(lite, kind, example, file, tmp_path)
    with duckdb.connect() as database:
        for at, given in enumerate(example["inputs"]):
            if isinstance(given, str):
                database.register(Path(given).stem, table(opened.frame(f"in{at}")))
        for name, wanted in example["gives"].items():
            assert as_shown(database.sql(opened.to_sql("it", name)).to_arrow_table(), wanted) == wanted
