"""A new node cannot be left out of the benchmark, and a changed one cannot break it."""

import json

import duckdb
import pytest

import lite
from lite.nodes import NODES
from tests.support.oracles import flow
from tools.bench.node_cases import CASES, SUBFLOW, SUBFLOW_PATH, UNTIMED, tables


def test_each_node_is_timed_or_has_a_reason():
    offered = [kind for kind, node in NODES.items() if node.declared.in_palette]
    assert sorted([*(case.kind for case in CASES), *UNTIMED]) == sorted(offered)


@pytest.mark.parametrize("case", [case for case in CASES if not case.is_random], ids=lambda case: case.kind)
def test_a_node_gives_the_rows_of_the_sql_that_it_is_timed_against(case, file):
    with duckdb.connect(config={"threads": 1}) as database:
        inputs = {name: database.sql(tables(100, seed=1)[name]).to_arrow_table() for name in case.inputs}
        for name, rows in inputs.items():
            database.from_arrow(rows).project("*, row_number() over () as n").create(name)
        expected = database.sql(case.query).fetchall()
    sources = [(name, "external_data", {"name": name}) for name in inputs]
    steps = flow(*sources, ("it", case.kind, case.settings, *case.inputs), ("out", "external_output", {}, "it"))
    opened = lite.open_flow(steps, files=file(json.dumps(SUBFLOW), SUBFLOW_PATH).parent, trusted=True)
    found = opened.run(inputs=inputs).outputs["result"].rows()
    assert found == [
        tuple(pytest.approx(each) if isinstance(each, float) else each for each in row) for row in expected
    ]
