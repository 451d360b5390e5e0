"""The code that the page shows for one step gives that step's rows, in a plain DuckDB and in Polars."""

import duckdb
import polars as pl
import pytest
from msgspec import to_builtins

import lite
from lite.api import session
from lite.flow.polars.script import step_code
from lite.flow.step_sql import step_sql
from tests.nodes.test_examples import KINDS, as_shown, example_of, prepared
from tests.support.oracles import table
from tests.support.steps import cells, with_step


def by_query(opened, output="main"):
    with opened.running(None, None, writes=False) as runner, duckdb.connect() as database:
        query, step = step_sql(runner, "it", output), runner.step("it")
        for position, frame in enumerate(step.inputs):
            name = (step.node.ports()[0] or [None] * 9)[position]
            name = f"input_{position + 1}" if name is None else "input" if name == "input" else f"{name}_input"
            database.from_arrow(table(frame)).create(f'"{name}"')
        return query, database.sql(query).to_arrow_table()


@pytest.mark.parametrize("kind", [kind for kind in KINDS if example_of(kind)["inputs"] or kind == "manual_input"])
def test_the_example_in_sql(kind, file, tmp_path):
    example = example_of(kind)
    opened = prepared(lite, kind, example, file, tmp_path)
    for output, wanted in example["gives"].items():
        assert as_shown(by_query(opened, output)[1], wanted) == wanted


@pytest.mark.parametrize("kind", ["filter", "sort", "split_column", "join", "union", "run_flow", "write"])
def test_the_polars_code_runs_from_top_to_bottom(kind, file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = example_of(kind)
    opened = prepared(lite, kind, example, file, tmp_path)
    with opened.running(None, None, writes=False) as runner, session.current_run() as run:
        code, step = "\n".join(step_code(opened.document, run, "it")), runner.step("it")
        names = ["df" if port == "input" else port for port in step.node.ports()[0] or ["df_1", "df_2"]]
        given = {name: pl.from_arrow(table(frame)).lazy() for name, frame in zip(names, step.inputs, strict=True)}
    scope = dict(given)
    exec(code, scope)
    tables = [each.collect().to_arrow() for each in scope.values() if isinstance(each, pl.LazyFrame)]
    for wanted in example["gives"].values():
        assert wanted in [as_shown(each, wanted) for each in tables]
    for name, content in example.get("writes", {}).items():
        assert (tmp_path / name).read_text() == content


def test_a_simple_step_reads_as_a_person_would_write_it():
    condition = {"column": "units", "operator": "greater_than", "value": "1"}
    opened = with_step(lite, "filter", {"conditions": [condition]}, cells(city=["Oslo"], units=[2]))
    assert by_query(opened)[0] == 'SELECT "city", "units"\nFROM input\nWHERE "units" > 1;\n'


NAMES = [("a", "n"), ("row", "select"), ('it\'s "x", FROM (', "step_1"), ("k", "k_2"), ("k_0", "v_3"), ("input", "c0")]


@pytest.mark.parametrize(("text", "number"), NAMES)
def test_names_and_values_that_look_like_sql(text, number):
    given = cells(**{text: ["b, FROM (", "a' AS x", "b, FROM (", "CAST(1 AS INTEGER)"], number: [3, 1, 2, 4]})
    code = f"output_df = input_df.sort({number!r}).with_columns(-pl.col({number!r}))"
    for kind, settings, inputs in [
        ("filter", {"conditions": [{"column": text, "operator": "not_equals", "value": "CAST(1 AS INTEGER)"}]}, 1),
        ("select", {"columns": [{"name": text, "rename": number}, {"name": number, "rename": text}]}, 1),
        ("sort", {"by": [{"column": text}], "natural": True}, 1),
        ("group_by", {"keys": [text], "aggregations": [{"column": number, "name": number}]}, 1),
        ("top_rows", {"by": [{"column": number}], "groups": [text]}, 1),
        ("join", {"on": [{"left": text, "right": text}]}, 2),
        ("union", {}, 2),
        ("code", {"code": f"output_df = input_df.select(pl.col({number!r}).add(1).mul(pl.col({number!r})))"}, 1),
        ("code", {"code": code}, 1),
    ]:
        opened = lite.open_flow(to_builtins(with_step(lite, kind, settings, *[given] * inputs).document), trusted=True)
        assert by_query(opened)[1].to_pylist() == opened.frame("it").to_dicts(), kind
