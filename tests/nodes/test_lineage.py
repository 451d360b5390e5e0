"""Columns know where they come from, and a rename is carried through the later steps."""

import copy
import random
from contextlib import contextmanager

import msgspec
import pytest

import lite
from lite import errors
from lite.flow.lineage import column_origins
from lite.formula.columns import column_tokens, rename_columns
from lite.nodes import NODES
from lite.nodes.column_settings import column_references
from lite.worker.lineage_calls import EditRequest
from tests.support.calls import answer
from tests.support.oracles import flow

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
        return [(each.node, each.change) for each in column_origins(runner, node, column)]


def follow(before, after, node):
    """The edited flow with its later steps rewritten, and the engine's reply."""
    result = answer("follow_renames", EditRequest(after, before=before, node=node))
    rewritten = {each.id: msgspec.to_builtins(each) for each in result.nodes}
    nodes = [rewritten.get(each["id"], each) | {"inputs": each.get("inputs", [])} for each in after["nodes"]]
    return after | {"nodes": nodes}, result


def rename(content, old, new):
    """Rename a column of the first step, and carry that through the others."""
    edited = copy.deepcopy(content)
    for column in edited["nodes"][0]["settings"]["columns"]:
        column["name"] = new if column["name"] == old else column["name"]
    return follow(content, edited, content["nodes"][0]["id"])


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
    assert origins(content, "union", "x") == [("formula", "computed")]
    assert origins(content, "union", "x_right") == [("b", "read"), ("join", 'renamed from "x"')]
    assert origins(content, "union", "record_id") == [("number", "computed")]
    assert sorted(origins(content, "group", "price")) == [
        ("a", "read"),
        ("c", "read"),
        ("select", 'renamed from "x", changed to Float64'),
    ]
    assert origins(content, "group", "x_sum") == [("group", "computed")]


def test_a_column_is_traced_through_the_steps_that_replaced_it():
    double = {"formulas": [{"name": "x", "formula": "[x] * 2"}]}
    content = flow(typed_in("in", "k", "x"), ("double", "formula", double, "in"), ("unique", "unique", {}, "double"))
    assert origins(content, "unique", "x") == [("in", "read"), ("double", "computed")]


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
    assert [(notice.node, notice.text) for notice in result.notices] == [
        (node, 'It still names "x". Change that to "z".') for node in ("names", "code")
    ]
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


def test_an_edit_that_breaks_its_step_is_not_followed():
    with pytest.raises(errors.DuplicateColumnError):
        follow(sorted_after(None, "x"), sorted_after(select(x="k"), "x"), "step")


def select(**renames):
    return "select", {"columns": [{"name": old, "rename": new} for old, new in renames.items()]}


def formula(name):
    return "formula", {"formulas": [{"name": name, "formula": "[x] + 1"}]}


def total(**more):
    return "group_by", {"keys": ["k"], "aggregations": [{"column": "x", **more}]}


def sorted_after(step, column):
    between = [("step", *step, "in")] if step else []
    sort = "sort", "sort", {"by": [{"column": column}]}, "step" if step else "in"
    return flow(typed_in("in", "k", "x"), *between, sort)


@pytest.mark.parametrize(
    ("before", "after", "old", "new"),
    [
        pytest.param(None, select(x="z"), "x", "z", id="inserted"),
        pytest.param(select(x="z"), None, "z", "x", id="removed"),
        pytest.param(select(x="z"), select(x="w"), "z", "w", id="changed"),
        pytest.param(select(), select(x="k", k="x"), "x", "k", id="swapped"),
        pytest.param(("select", {"columns": [{"name": "gone"}]}), select(x="z"), "x", "z", id="mended"),
        pytest.param(("rename", {}), ("rename", {"prefix": "p_"}), "x", "p_x", id="prefix"),
        pytest.param(formula("a"), formula("b"), "a", "b", id="formula"),
        pytest.param(formula("a"), formula("$${b}"), "a", "$${b}", id="escaped"),
        pytest.param(total(), total(name="all"), "x_sum", "all", id="aggregation"),
        pytest.param(("record_id", {}), ("record_id", {"name": "n"}), "record_id", "n", id="default name"),
        pytest.param(formula("x"), formula("b"), "x", "x", id="no longer replaced"),
        pytest.param(formula("a"), formula("x"), "x", "x", id="now replaced"),
        pytest.param(None, total(), "x", "x", id="summed"),
        pytest.param(
            ("sql", {"query": "select k + 1 as a from input_1"}),
            ("sql", {"query": "select x + 1 as b from input_1"}),
            "a",
            "a",
            id="other data",
        ),
    ],
)
def test_later_steps_follow_an_edit_only_where_it_renames_a_column(before, after, old, new):
    renamed, result = follow(sorted_after(before, old), sorted_after(after, old), "step")
    assert (settings_at(renamed, "sort"), result.notices) == ({"by": [{"column": new}]}, [])


def test_a_step_inserted_before_one_reader_leaves_the_others_alone():
    before = sorted_after(None, "x")
    after = sorted_after(select(x="z"), "x")
    for each in (before, after):
        each["nodes"].append({"id": "other", "type": "unique", "settings": {"columns": ["x"]}, "inputs": ["in"]})
    assert [node.id for node in follow(before, after, "step")[1].nodes] == ["sort"]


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
    renamed, result = rename(content, rng.choice("xky"), rng.choice(["total", "net price", 'size] "\\', "$${rate}"]))
    assert result.notices == []
    assert lite.open_flow(renamed).frame(last).collect().rows() == lite.open_flow(content).frame(last).collect().rows()


def test_a_derived_name_follows_the_rename():
    content = flow(
        typed_in("in", "k", "x"), ("group", *total(), "in"), ("sort", "sort", {"by": [{"column": "x_sum"}]}, "group")
    )
    assert settings_at(rename(content, "x", "z")[0], "sort") == {"by": [{"column": "z_sum"}]}
