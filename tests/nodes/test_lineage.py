"""Columns know where they come from, and a rename is carried through the later steps."""

import random
from contextlib import contextmanager

import msgspec
import pytest

import lite
from lite import errors
from lite.flow.lineage import carry_rename, column_origins
from lite.formula.columns import column_tokens, rename_columns
from lite.nodes import NODES
from lite.nodes.column_settings import column_references
from tests.support.oracles import flow
from tests.support.remote import evaluate

ROWS = [[1, 5, 2], [1, 7, None], [2, 5, 9], [3, None, 4], [2, 6, 9]]


def typed_in(node_id, *names):
    columns = [{"name": name, "type": "Int64"} for name in names]
    return node_id, "manual_input", {"columns": columns, "rows": [row[: len(names)] for row in ROWS]}


@contextmanager
def bound(content):
    opened = lite.open_flow(content, trusted=True)
    with opened.running(None, None, writes=False) as runner:
        yield runner


def origins(content, node, column):
    with bound(content) as runner:
        return [(each.node, each.column) for each in column_origins(runner, node, column)]


def rename(content, old, new):
    """Rename a column of the first step, and carry that through the others."""
    with bound(content) as runner:
        result = carry_rename(runner, runner.document.nodes[0].id, old, new)
    renamed = msgspec.to_builtins(result.document)
    for column in renamed["nodes"][0]["settings"]["columns"]:
        column["name"] = new if column["name"] == old else column["name"]
    return renamed, result


def settings_at(content, node_id):
    return next(node["settings"] for node in content["nodes"] if node["id"] == node_id)


def test_a_column_is_traced_through_renames_casts_joins_and_unions():
    content = flow(
        typed_in("a", "k", "x"),
        typed_in("b", "k", "x"),
        typed_in("c", "price"),
        ("select", "select", {"columns": [{"name": "x", "rename": "price", "type": "Float64"}]}, "a"),
        ("formula", "formula", {"formulas": [{"name": "x", "formula": "[price] * 2"}]}, "select"),
        ("join", "join", {"on": [{"left": "k", "right": "k"}], "how": "full"}, "formula", "b"),
        ("number", "record_id", {}, "join"),
        ("unique", "unique", {}, "number"),
        ("union", "union", {}, "unique", "c"),
        ("group", "group_by", {"keys": ["price"], "aggregations": [{"column": "x"}]}, "union"),
    )
    content["nodes"][5]["cache"] = True
    assert origins(content, "union", "x") == [("formula", "x")]
    assert origins(content, "union", "x_right") == [("b", "x")]
    assert origins(content, "union", "record_id") == [("number", "record_id")]
    assert origins(content, "group", "price") == [("a", "x"), ("c", "price")]
    assert origins(content, "group", "x_sum") == [("group", "x_sum")]


def test_a_setting_says_which_input_its_column_belongs_to():
    settings = {"on": [{"left": "a", "right": "b"}], "right_columns": [{"name": "c", "rename": "d"}], "suffix": "e"}
    assert [each[:2] for each in column_references(NODES["join"], settings)] == [("a", 0), ("b", 1), ("c", 1)]


def test_a_value_that_looks_like_a_column_is_not_one():
    settings = {"conditions": [{"column": "a", "value": "b"}, {"column": "${chosen}"}, 7], "formula": "[c] > '[d]'"}
    assert [each.name for each in column_references(NODES["filter"], settings)] == ["a", "c"]


def test_a_formula_is_renamed_by_its_tokens():
    text = 'if [a] > 1 then "[a]" else column("a") + [ab] endif // [a]'
    assert [each.name for each in column_tokens(text)] == ["a", "a", "ab"]
    renamed = rename_columns(text, lambda name: "z" if name == "a" else name)
    assert renamed == 'if [z] > 1 then "[a]" else column("z") + [ab] endif // [a]'
    assert rename_columns('[a] + "unfinished', str.upper) == '[A] + "unfinished'


def test_sql_and_code_that_name_the_column_are_listed_and_left_alone():
    content = flow(
        typed_in("in", "k", "x"),
        ("star", "sql", {"query": "select *, 'x' as letter from input_1 -- x"}, "in"),
        ("names", "sql", {"query": 'select "X" from input_1'}, "star"),
        ("code", "code", {"code": "output_df = input_df.select('x')"}, "star"),
        ("other", "code", {"code": "output_df = input_df.select('k')"}, "star"),
        ("sort", "sort", {"by": [{"column": "x"}]}, "star"),
    )
    renamed, result = rename(content, "x", "z")
    assert (result.code_nodes, result.notices) == (["names", "code"], [])
    assert settings_at(renamed, "names") == settings_at(content, "names")
    assert settings_at(renamed, "sort") == {"by": [{"column": "z"}]}


def test_another_column_of_the_same_name_is_left_alone():
    content = flow(
        typed_in("in", "k", "x"),
        typed_in("other", "k", "x"),
        ("join", "join", {"on": [{"left": "k", "right": "k"}]}, "in", "other"),
        ("sort", "sort", {"by": [{"column": "x_right"}, {"column": "x"}]}, "join"),
        ("beside", "sort", {"by": [{"column": "x"}]}, "other"),
    )
    renamed, _ = rename(content, "x", "z")
    assert settings_at(renamed, "sort") == {"by": [{"column": "x"}, {"column": "z"}]}
    assert settings_at(renamed, "beside") == {"by": [{"column": "x"}]}


def test_settings_that_are_switched_off_and_steps_that_fail_are_renamed_too():
    content = flow(
        typed_in("in", "k", "x"),
        ("fails", "filter", {"mode": "formula", "formula": "[x] > [gone]"}, "in"),
        ("sort", "sort", {"by": [{"column": "x"}]}, "fails"),
    )
    content["nodes"][1]["inactive"] = {"conditions": [{"column": "x", "value": "x"}]}
    renamed, _ = rename(content, "x", "z")
    assert renamed["nodes"][1]["inactive"] == {"conditions": [{"column": "z", "value": "x"}]}
    assert settings_at(renamed, "fails")["formula"] == "[z] > [gone]"
    assert settings_at(renamed, "sort") == {"by": [{"column": "z"}]}


@pytest.mark.parametrize(
    "step",
    [
        ("union", {}, "in", "other"),
        ("formula", {"formulas": [{"name": "z", "formula": "1"}]}, "in"),
        ("unpivot", {"index": ["k"]}, "in"),
        ("write_catalog", {"table": "sales"}, "in"),
    ],
    ids=lambda step: step[0],
)
def test_a_step_whose_result_would_change_gets_a_warning(step):
    _, result = rename(flow(typed_in("in", "k", "x"), typed_in("other", "k", "x"), ("step", *step)), "x", "z")
    assert [(notice.node, notice.level) for notice in result.notices] == [("step", "warning")]


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [("x", "k", errors.DuplicateColumnError), ("y", "z", errors.ColumnNotFoundError), ("x", "", errors.SettingsError)],
)
def test_an_impossible_rename_is_refused(old, new, error):
    with pytest.raises(error):
        rename(flow(typed_in("in", "k", "x")), old, new)


def random_step(rng, names, number):
    """A step's type and settings over these columns, which are all numbers."""
    a, b, c = (rng.choice(names) for _ in range(3))
    result = rng.choice([f"new{number}", c])
    return rng.choice(
        [
            ("filter", {"conditions": [{"column": a, "operator": "not_equals", "value": "7"}]}),
            ("filter", {"mode": "formula", "formula": f'is_empty([{a}]) or column("{b}") != length("[{a}]") + 1'}),
            (
                "formula",
                {"formulas": [{"name": result, "formula": f"[{a}] + [{b}]"}, {"name": a, "formula": f"-[{c}]"}]},
            ),
            ("select", {"columns": [{"name": a, "rename": f"new{number}"}]}),
            ("select", {"columns": [{"name": a, "type": "Float64"}], "missing": "skip"}),
            ("sort", {"by": [{"column": a, "order": "desc"}, {"column": b}]}),
            ("unique", {"columns": [a]}),
            ("record_id", {"name": f"new{number}", "group_by": [a]}),
            ("rename", {"prefix": f"p{number}_", "which": "list", "columns": [a]}),
            ("clean", {"which": "list", "columns": [a], "fill": "zero", "skip_missing": True}),
            ("window", {"functions": [{"column": a, "name": rng.choice(["", result])}], "order_by": [{"column": b}]}),
            ("group_by", {"keys": [a], "aggregations": [{"column": b, "function": "max"}, {"column": c}]}),
            ("check", {"rules": [{"kind": "range", "column": a, "most": "8"}], "on_failure": "split"}),
            ("sql", {"query": "select * from input_1"}),
            ("union", {}),
            *[("join", {"how": how}) for how in ("inner", "left", "right", "full")],
        ]
    )


def random_flow(rng):
    nodes = [typed_in("in", "x", "k", "y"), typed_in("other", "k", "x")]
    columns, last = {"in": ["x", "k", "y"], "other": ["k", "x"]}, "in"
    for number in range(6):
        kind, settings = random_step(rng, columns[last], number)
        inputs = [last, last] if kind == "union" else [last]
        if kind == "join":
            inputs = rng.sample([last, rng.choice(list(columns))], 2)
            settings["on"] = [{"left": rng.choice(columns[inputs[0]]), "right": rng.choice(columns[inputs[1]])}]
        step = (f"step{number}", kind, settings, *inputs)
        try:
            columns[step[0]] = lite.open_flow(flow(*nodes, step)).frame(step[0]).columns
        except errors.DuplicateColumnError:
            continue
        nodes, last = [*nodes, step], step[0]
    return flow(*nodes), last


@pytest.mark.parametrize("seed", range(40))
def test_a_renamed_flow_gives_the_same_rows(seed):
    rng = random.Random(seed)
    content, last = random_flow(rng)
    renamed, result = rename(content, rng.choice("xky"), rng.choice(["total", "net price", 'size] "\\', "${rate}"]))
    assert (result.code_nodes, result.notices) == ([], [])
    assert lite.open_flow(renamed).frame(last).collect().rows() == lite.open_flow(content).frame(last).collect().rows()


RENAME_IN_RUNTIME = """
from msgspec import to_builtins
from lite.flow.lineage import carry_rename, column_origins
with pl.open_flow(content).running(None, None, writes=False) as runner:
    result = to_builtins([carry_rename(runner, "in", "x", "z").document, column_origins(runner, "sort", "x_sum")])
"""


def test_a_derived_name_follows_the_rename_in_both_runtimes(api):
    content = flow(
        typed_in("in", "k", "x"),
        ("group", "group_by", {"keys": ["k"], "aggregations": [{"column": "x"}]}, "in"),
        ("sort", "sort", {"by": [{"column": "x_sum"}]}, "group"),
    )
    renamed, found = evaluate(api, "exec(code, globals()) or result", code=RENAME_IN_RUNTIME, content=content)
    assert settings_at(renamed, "sort") == {"by": [{"column": "z_sum"}]}
    assert found == [{"node": "group", "output": "main", "column": "x_sum"}]
