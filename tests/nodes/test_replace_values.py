import json

import msgspec
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, strategies as st

import lite
from lite.errors import CheckError, DataError, SettingsError
from lite.flow.migration import parse_document
from lite.flow.virtual import definition
from lite.nodes.column_settings import rename_in_settings
from lite.nodes.replace_values import ReplaceValues
from lite.nodes.seen_values import MAX_SEEN
from lite.views.texts import as_text
from tests.support.oracles import flow
from tests.support.samples import every_type

TEXTS = st.sampled_from(["a", "A", " a", "b,c", "", "null", "1.5", "1.50", None])
PAIRS = st.dictionaries(TEXTS, TEXTS, max_size=5)
LOOKUP = {"lookup": True, "lookup_old": "k", "lookup_new": "v"}


def listed(pairs):
    return [{"old": old, "new": new} for old, new in pairs.items()]


def opened(api, settings, **rest):
    names = ["rows", "table"] if settings.get("lookup") else ["rows"]
    inputs = [(name, "external_data", {"name": name}) for name in names]
    step = "it", "replace_values", {"column": "c"} | settings, *names
    return api.open_flow(flow(*inputs, step, ("out", "external_output", {"name": "out"}, "it"), **rest))


def replaced(api, column, pairs=None, table=None, **settings):
    inputs = {"rows": pa.table({"c": column})} | ({"table": pa.table(table)} if table else {})
    result = opened(api, {"replacements": listed(pairs or {})} | (LOOKUP if table else {}) | settings).run(
        inputs=inputs
    )
    notices = [notice for notice in result.notices if notice.node == "it"]
    return pa.table(result.outputs["out"]).column(-1).to_pylist(), notices


def step(pairs, **settings):
    return msgspec.convert({"column": "c", "replacements": listed(pairs)} | settings, ReplaceValues)


@given(st.lists(TEXTS), PAIRS, st.booleans())
def test_a_short_or_a_long_list_does_what_a_dictionary_does(column, pairs, is_long):
    pairs |= {f"x{n}": "y" for n in range(60 * is_long)}
    assert replaced(lite, pa.array(column, pa.string()), pairs)[0] == [pairs.get(text, text) for text in column]


def test_a_long_list_keeps_the_order_and_can_be_exported(api):
    pairs = {str(n): f"<{n}>" for n in range(0, 200, 2)}
    column = [f"{n * 7 % 200}" for n in range(500)] + ["x"]
    assert replaced(api, column, pairs)[0] == [pairs.get(text, text) for text in column]
    script = opened(lite, {"replacements": listed(pairs)}).to_python(inputs={"rows": pa.table({"c": column})})
    exec(script, scope := {"__name__": "exported"})
    assert scope["run"]({"rows": pa.table({"c": ["2", "x"]})})["out"].rows() == [("<2>",), ("x",)]


@given(PAIRS, PAIRS)
def test_two_steps_become_one_that_does_the_same(first, second):
    if joined := step(first).followed_by(step(second)):
        pairs = {each.old: each.new for each in joined.replacements}
        for text in [*first, *second]:
            once = first.get(text, text)
            assert pairs.get(text, text) == second.get(once, once)


def test_steps_stay_apart_where_one_would_differ():
    assert step({"a": "b"}).followed_by(step({"b": "c"})) == step({"a": "c", "b": "c"})
    assert step({"1": "1.50"}).followed_by(step({"1.5": "2"})) is None
    assert step({"a": "b"}, ignore_case=True).followed_by(step({"c": "d"})) is None


def test_a_value_of_any_type_can_become_null(api):
    rows = every_type()
    (shown,) = lite.from_arrow(rows).select(as_text(lite.named(name)) for name in rows.column_names).head(1).rows()
    steps = [
        (str(at + 1), "replace_values", {"column": name, "replacements": [{"old": text, "new": None}]}, str(at))
        for at, (name, text) in enumerate(zip(rows.column_names, shown, strict=True))
    ]
    ends = ("0", "external_data", {"name": "rows"}), ("out", "external_output", {"name": "out"}, steps[-1][0])
    result = pa.table(api.open_flow(flow(*ends, *steps)).run(inputs={"rows": rows}).outputs["out"])
    assert [name for name in result.column_names if result[name].is_null().to_pylist() != [True, False, True]] == []
    assert result.schema == pa.table(lite.from_arrow(rows).collect()).schema


@pytest.mark.parametrize(
    ("column", "pairs", "expected", "is_told"),
    [
        ([1, -999, None], {"-999": None, None: "0"}, [1, None, 0], False),
        ([1.0, 2.5], {"1": "3"}, [3.0, 2.5], False),
        ([1, 2], {"n/a": None, "": ""}, [1, 2], False),
        ([1, 2, None], {"1": "Female"}, ["Female", "2", None], True),
        ([7, 2], {"7": "007"}, ["007", "2"], True),
        ([True, False], {"true": "Yes", "false": "No"}, ["Yes", "No"], True),
    ],
)
def test_a_column_keeps_its_type_if_the_new_values_fit(column, pairs, expected, is_told):
    values, notices = replaced(lite, column, pairs)
    assert (values, ["now text" in notice.text for notice in notices]) == (expected, [True] * is_told)


def test_a_parameter_is_filled_in_and_escaped_text_is_not():
    steps = opened(lite, {"replacements": listed({"$${x}": "${x}"})}, parameters=[{"name": "x", "default": "filled"}])
    assert steps.run(inputs={"rows": pa.table({"c": ["${x}"]})}).outputs["out"].rows() == [("filled",)]


def test_a_value_that_is_listed_twice_is_refused():
    with pytest.raises(SettingsError, match="replaced twice"):
        replaced(lite, ["a"], {"a": "x", "A ": "y"}, ignore_case=True)


def test_a_lookup_table_never_adds_rows(api):
    table = {"k": [1, 1, 2, 3, 3, 4], "v": ["one", "one", "two", "three", "drei", None]}
    values, notices = replaced(api, [2, 1, 4, None, 1], {"2": "listed"}, table, name="new")
    assert values == ["listed", "one", "4", None, "one"]
    assert [notice.text for notice in notices] == ['Kept 1 value with no replacement, in 1 row: "4".']
    assert replaced(api, [3], None, table, repeated="last")[0] == ["drei"]


def test_a_lookup_table_that_contradicts_itself_is_refused():
    with pytest.raises(DataError, match='"3" both with "three" and with "drei"'):
        replaced(lite, ["3"], None, {"k": [3, 3], "v": ["three", "drei"]})
    assert replaced(lite, ["3"], {"3": "tre"}, {"k": [3.0, 3.0], "v": ["three", "drei"]})[0] == ["tre"]


def test_a_renamed_column_keeps_what_the_step_has_seen():
    settings = {"column": "c"} | seen_in(["a"])
    renamed = rename_in_settings(ReplaceValues, settings, lambda _: "d")
    assert renamed == {"column": "d", "seen": settings["seen"] | {"column": "d"}}


def test_other_values_become_null_or_fail():
    table = {"k": ["a"], "v": [5]}
    values, (notice,) = replaced(lite, ["a", "b", "b", None], None, table, others="null")
    assert (values, notice.level) == ([5, None, None, None], "warning")
    assert replaced(lite, ["a", None], None, table, others="fail")[0] == [5, None]
    with pytest.raises(CheckError, match="first in row 2"):
        replaced(lite, ["a", "b"], None, table, others="fail")


def seen_in(column):
    return msgspec.to_builtins(step({}).learned_from_rows(lite.LazyFrame({"c": column})))


def test_a_later_file_brings_new_values_and_each_answer_settles_them(api):
    settings = seen_in(["Road", "Rood", "Gravel"]) | {"replacements": listed({"Rood": "Road", "MTB": "Mountain"})}
    assert "Gravel" not in json.dumps(settings)
    assert replaced(api, ["Gravel", "MTB", "Mountain", None], **settings)[1] == []
    later = ["Raod", "Raod", "${x}", "Gravel"]
    (notice,) = replaced(api, later, **settings)[1]
    assert notice.text == '"c" has 2 new values, in 3 rows: "Raod", "${x}".'
    merge, accept, stop = ({each.path[0]: each.value} for each in notice.choices)
    values, (rest,) = replaced(api, later, **settings | merge)
    assert (values[0], rest.text) == ("Road", '"c" has 1 new value, in 1 row: "${x}".')
    assert replaced(api, [*later, "Road"], **settings | accept)[1] == []
    assert replaced(api, later, **settings | stop)[1] == []


@pytest.mark.parametrize("is_shared", [False, True])
def test_hashes_of_the_values_are_exported_only_on_request(is_shared):
    settings = {"column": "c", "share_seen": is_shared} | seen_in(["Ann"])
    inner = flow(("in", "sql", {"query": "select 'Ann' as c"}), ("r", "replace_values", settings, "in"))
    outer = flow(("sub", "run_flow", {"path": ".flows/a"}), subflows={".flows/a": inner})
    for each in (inner, outer):
        assert (settings["seen"]["hashes"] in lite.open_flow(each).to_json()) == is_shared
    virtual = definition(parse_document(inner), "r", "main", {}, "")
    assert ("seen" in virtual.flow["nodes"][1]["settings"]) == is_shared


def test_what_is_remembered_stays_small():
    assert len(json.dumps(seen_in(pl.int_range(MAX_SEEN, eager=True).cast(str).to_list()))) < 28_000
    many = seen_in([str(n) for n in range(MAX_SEEN + 1)])
    assert len(json.dumps(many)) < 100
    assert "too many" in replaced(lite, ["a"], **many)[1][0].text
    assert seen_in([1.5]) == {}
