"""Exported scripts and SQL give what the flow gives, and exporting writes nothing."""

import duckdb
import pytest

import lite
from lite.api import session
from lite.api.session import Run
from lite.flow.migration import parse_document
from lite.flow.parameters import resolve
from lite.flow.runner import Runner
from lite.flow.step import StepCache
from tests.support.oracles import flow

NUMBERS = ("in", "manual_input", {"columns": [{"name": "n", "type": "Int64"}], "rows": [["2"], ["1"]]})


def by_script(opened):
    scope = {"__name__": "exported"}
    exec(opened.to_python(), scope)
    return scope["run"]()["result"].rows()


def by_sql(opened):
    with duckdb.connect(config={"memory_limit": "500MB"}) as database:
        return database.sql(opened.to_sql("out")).fetchall()


@pytest.mark.parametrize("height", [0, 1, 2])
def test_typed_cells_are_written_into_the_sql(height):
    cells = {"String": "it's", "Int64": "-9007199254740993", "Float32": "0.1", "Boolean": "true", "Time": "08:15"}
    cells |= {"Date": "2026-03-01", "Datetime": "2026-03-01 08:15:00.000001", "Decimal(10, 2)": "-0.05"}
    settings = {
        "columns": [{"name": kind, "type": kind} for kind in cells],
        "rows": [[""] * 8, [*cells.values()]][:height],
    }
    opened = lite.open_flow(flow(("out", "manual_input", settings)))
    assert by_sql(opened) == opened.frame("out").collect().rows()


@pytest.mark.parametrize(
    ("rule", "message"),
    [({"kind": "range", "column": "n", "least": "${least}"}, "n must be at least"), ({"kind": "row_count", "least": "${least}"}, "The number of rows")],
)  # fmt: skip
def test_sql_keeps_a_check_even_if_no_row_is_left(rule, message):
    nothing = ("out", "filter", {"mode": "formula", "formula": "[n] > 5"}, "check")
    opened = lite.open_flow(flow(NUMBERS, ("check", "check", {"rules": [rule]}, "in"), nothing))
    assert duckdb.sql(opened.to_sql("check", parameters={"least": 1})).fetchall() == [(2,), (1,)]
    with pytest.raises(duckdb.Error, match=message):
        duckdb.sql(opened.to_sql("out", parameters={"least": 3})).fetchall()


def test_sql_refuses_a_lookup_with_a_repeated_key():
    def query(*keys):
        right = ("right", "manual_input", NUMBERS[2] | {"rows": [[key] for key in keys]})
        lookup = {"how": "left", "on": [{"left": "n", "right": "n"}], "lookup": True}
        return lite.open_flow(flow(NUMBERS, right, ("out", "join", lookup, "in", "right"))).to_sql("out")

    assert duckdb.sql(query("1", "", "")).fetchall() == [(2,), (1,)]
    with pytest.raises(duckdb.Error, match="only one row of the right table"):
        duckdb.sql(query("1", "1")).fetchall()


def test_a_chain_of_cached_nodes():
    adding = {"formulas": [{"name": "n", "formula": "[n] + 1"}]}
    steps = [(f"f{index}", "formula", adding, f"f{index - 1}" if index else "in") for index in range(20)]
    document = flow(NUMBERS, *steps, ("out", "external_output", {}, "f19"))
    opened = lite.open_flow(document | {"nodes": [node | {"cache": True} for node in document["nodes"]]})
    assert by_script(opened) == by_sql(opened) == [(22,), (21,)]


@pytest.mark.parametrize("text", ['a"b', "x\n\n y", "{a}", "*", "^a$", "class", "a\\", "é '"])
def test_odd_names_and_texts(text):
    cells = {"columns": [{"name": text, "type": "String"}], "rows": [[text], ["other"]]}
    test = {"conditions": [{"column": text, "operator": "equals", "value": text}]}
    opened = lite.open_flow(
        flow(("in", "manual_input", cells), ("f", "filter", test, "in"), ("out", "external_output", {}, "f"))
    )
    assert by_script(opened) == by_sql(opened) == [(text,)]


def test_a_preview_or_an_export_within_a_transaction_writes_nothing(tmp_path):
    code = "pl.read_catalog_table('before').write_csv('n.csv').write_catalog_table('coded')"
    nodes = [("c", "code", {"code": code}), ("w", "write_catalog", {"table": "t"}, "in")]
    opened = lite.open_flow(flow(NUMBERS, *nodes, ("r", "read_catalog", {"table": "t"})), files=tmp_path, trusted=True)
    with lite.transaction():
        lite.from_dict({"n": [5]}).write_catalog_table("before")
        assert opened.frame("c").rows() == [(5,)]
        opened.to_python()
    assert len(lite.default_schema().list_tables()) == 1
    assert not (tmp_path / "n.csv").exists()


def test_the_step_cache_distinguishes_a_date_from_its_text():
    memory, found = StepCache(), []
    for kind in ("string", "date"):
        parameters = [{"name": "p", "type": kind, "default": "2026-01-31"}]
        query = ("q", "sql", {"query": "select ${p} as p from input_1"}, "in")
        document = parse_document(flow(NUMBERS, query, parameters=parameters))
        with Run(session.current_session(), parameters=resolve(document, {}), keeps_writes=False).active() as run:
            found += Runner(document, run, memory, workspace=1).frame("q").dtypes
    assert found == [lite.String, lite.Date]


def test_a_script_leaves_out_a_default():
    opened = lite.open_flow(flow(NUMBERS, ("it", "unique", {}, "in"), ("out", "external_output", {}, "it")))
    assert '.unique(keep="first"' in opened.to_python()
    assert by_script(opened) == [(2,), (1,)]


@pytest.mark.parametrize(
    ("kind", "settings"), [("select", {"columns": [{"name": "n"}]}), ("rename", {"mode": "prefix", "prefix": "x"})]
)
def test_a_script_refuses_a_new_column_that_its_flow_would_take(file, kind, settings):
    steps = ("in", "read", {"path": str(file("n\n1\n"))}), ("it", kind, settings, "in")
    scope = {"__name__": "exported"}
    exec(lite.open_flow(flow(*steps, ("out", "external_output", {}, "it"))).to_python(), scope)
    assert scope["run"]()["result"].rows() == [(1,)]
    file("n,tax\n1,2\n")
    with pytest.raises(lite.errors.SchemaError, match='without the column "tax"'):
        scope["run"]()


def test_a_script_takes_the_parameters_as_arguments(file, tmp_path):
    for month, rows in (("jan", "1\n2\n"), ("feb", "3\n4\n5\n")):
        file(f"n\n{rows}", f"{month}.csv")
    steps = [
        ("in", "read", {"path": f"{tmp_path}/${{month}}.csv"}),
        ("big", "filter", {"mode": "formula", "formula": "[n] >= ${least}"}, "in"),
        ("it", "formula", {"formulas": [{"name": "${heading}", "formula": '"in ${month}"'}]}, "big"),
        ("out", "external_output", {}, "it"),
    ]
    scope = {"__name__": "exported"}
    exec(lite.open_flow(flow(*steps)).to_python({"month": "jan", "least": 2, "heading": "when"}), scope)
    assert scope["run"]()["result"].rows() == [(2, "in jan")]
    assert scope["run"](month="feb", least=4)["result"].rows() == [(4, "in feb"), (5, "in feb")]
    with pytest.raises(ValueError, match="For this value of heading, Formula needs other code"):
        scope["run"](heading="other")
