"""On real Polars, a script gives the flow's values, types and order, or the export is refused."""

from contextlib import suppress

import pyarrow as pa
import pytest

import lite
from lite.errors import LiteError, UnsupportedError
from tests.engine.test_formulas import RESULTS, ROW
from tests.nodes.test_examples import KINDS, as_shown, example_of, prepared
from tests.prep.solutions import SOLUTIONS
from tests.prep.test_tasks import flow_of
from tests.support.oracles import flow, table
from tests.support.real_polars import assert_same_tables


@pytest.mark.parametrize("kind", KINDS)
def test_the_example_of_a_node(polars, kind, file, tmp_path):
    example = example_of(kind)
    opened, inputs = prepared(lite, kind, example, file, tmp_path), example.get("datasets", {})
    arguments = {f"{name}_data": columns for name, columns in inputs.items()}
    found = polars.run(opened.to_polars(inputs=inputs), tmp_path, **arguments)
    shown = {name: as_shown(found[name].to_arrow(), wanted) for name, wanted in example["gives"].items()}
    assert shown == example["gives"]
    for name, content in example.get("writes", {}).items():
        assert (tmp_path / name).read_text() == content
    for name, values in example.get("stores", {}).items():
        assert sorted(table(lite.read_catalog_table(name))["n"].to_pylist()) == values


@pytest.mark.parametrize("task", SOLUTIONS)
def test_a_public_task(polars, shared, task):
    folder = shared / "prep" / task / "inputs"
    opened = lite.open_flow(flow_of(task, folder), files=folder)
    assert_same_tables(polars.run(opened.to_polars(), folder), opened.run().outputs)


def test_each_formula_gives_its_expected_result(polars):
    # Only hash is refused.
    expected = {text: (type(value), value) for text, value in RESULTS.items() if not text.startswith("hash(")}
    steps = [(text, "formula", {"formulas": [{"name": "result", "formula": text}]}, "in") for text in expected]
    ends = [(f"out {text}", "external_output", {"name": text}, text) for text in expected]
    script = lite.open_flow(flow(("in", "external_data", {}), *steps, *ends)).to_polars(inputs={"input": pa.table(ROW)})
    found = {text: table["result"].to_list()[0] for text, table in polars.run(script, input_data=pa.table(ROW)).items()}
    assert {text: (type(value), value) for text, value in found.items()} == expected


@pytest.mark.parametrize(("name", "least"), [("messy", 11), ("awkward", 28)])
def test_a_public_file_gives_the_same_rows_or_is_refused(polars, shared, name, least):
    exported = 0
    for path in sorted((shared / name).rglob("*.*")):
        opened = lite.open_flow(flow(("in", "read", {"path": str(path)}), ("out", "external_output", {}, "in")))
        try:
            expected = opened.run().outputs
        except LiteError:
            continue
        with suppress(UnsupportedError):
            assert_same_tables(polars.run(opened.to_polars()), expected)
            exported += 1
    assert exported >= least
