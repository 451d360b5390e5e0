import datetime as dt

import pytest

from lite import errors
from lite.nodes import NODES
from tests.support.oracles import columns, flow

TYPES = {"name": "String", "n": "Int64", "day": "Date", "x": "Float64", "ok": "Boolean"}
PEOPLE = (
    "in",
    "manual_input",
    {
        "columns": [{"name": name, "type": dtype} for name, dtype in TYPES.items()],
        "rows": [["Ann, Jr", "1", "2026-01-31", "0.1", "true"], ["Bo.", 2, "2026-02-01", "2", False], ["", "3"]],
    },
)


def after(api, kind, settings, source=PEOPLE):
    return columns(api.open_flow(flow(source, ("it", kind, settings, "in")), trusted=True).frame("it"))


def test_manual_input_applies_its_types(api):
    assert after(api, "select", {}) == {
        "name": ["Ann, Jr", "Bo.", None],
        "n": [1, 2, 3],
        "day": [dt.date(2026, 1, 31), dt.date(2026, 2, 1), None],
        "x": [0.1, 2.0, None],
        "ok": [True, False, None],
    }


def test_manual_input_refuses_a_bad_cell(api):
    source = ("in", "manual_input", {"columns": [{"name": "n", "type": "Int64"}], "rows": [["1"], ["two"]]})
    with pytest.raises(errors.DataError, match='row 2: "two" in column "n" does not fit Int64'):
        after(api, "select", {}, source)


@pytest.mark.parametrize(
    ("column", "operator", "value", "kept"),
    [
        ("n", "equals", "2", [2]), ("n", "greater_than", "1.5", [2, 3]), ("n", "less_than_or_equals", "2", [1, 2]),
        ("n", "between", "2", [2, 3]), ("n", "not_in", "1, 3", [2]), ("x", "equals", "0.1", [1]),
        ("day", "less_than", "2026-02-01", [1]), ("day", "greater_than_or_equals", "2026-02-01", [2]),
        ("ok", "not_equals", "TRUE", [2]), ("name", "in", '"Ann, Jr", Cy', [1]), ("name", "contains", ".", [2]),
        ("name", "not_contains", ".", [1]), ("name", "matches", "^A.+r$", [1]), ("name", "starts_with", "B", [2]),
        ("name", "ends_with", "Jr", [1]), ("name", "is_null", "", [3]), ("name", "is_not_null", "", [1, 2]),
    ],
)  # fmt: skip
def test_filter_keeps_the_rows_that_meet_a_condition(api, column, operator, value, kept):
    condition = {"column": column, "operator": operator, "value": value, "value2": "3"}
    assert after(api, "filter", {"conditions": [condition]})["n"] == kept


def test_filter_combines_conditions_and_explains_a_bad_value(api):
    either = [{"column": "n", "value": "1"}, {"column": "name", "operator": "is_null"}]
    assert after(api, "filter", {"conditions": either, "match": "any"})["n"] == [1, 3]
    assert after(api, "filter", {"conditions": either})["n"] == []
    with pytest.raises(errors.SchemaError, match='"31/01/2026" cannot be compared.*like 2026-01-31'):
        after(api, "filter", {"conditions": [{"column": "day", "value": "31/01/2026"}]})


def test_select_keeps_renames_and_casts_columns(api):
    chosen = [{"name": "n", "rename": "id", "type": "String"}, {"name": "day", "keep": False}]
    assert list(after(api, "select", {"columns": chosen})) == ["id", "name", "x", "ok"]
    assert after(api, "select", {"columns": chosen, "keep_others": False}) == {"id": ["1", "2", "3"]}


def test_sort_and_group(api):
    assert after(api, "sort", {"by": [{"column": "x", "order": "desc"}]})["n"] == [3, 2, 1]
    assert after(api, "sort", {"by": [{"column": "x", "order": "desc"}], "nulls_last": True})["n"] == [2, 1, 3]
    sums = [{"column": "n"}, {"function": "len"}, {"function": "concat", "column": "day", "name": "days"}]
    assert after(api, "group_by", {"aggregations": sums}) == {
        "n_sum": [6],
        "rows": [3],
        "days": ["2026-01-31,2026-02-01"],
    }
    assert after(api, "group_by", {"keys": ["ok"]}) == {"ok": [None, False, True]}


def test_write_guards_text_that_a_spreadsheet_would_run(api, tmp_path):
    data = {"=head": ["=1+1", "@x", "-5", "+47 22", "-a", "ok"], "n": [-1] * 6}
    steps = flow(("in", "external_data", {}), ("out", "write", {"path": "out.tsv"}, "in"))
    (notice,) = api.open_flow(steps, files=tmp_path).run(inputs={"input": data}).notices
    cells = [line.split("\t") for line in (tmp_path / "out.tsv").read_text().splitlines()]
    assert [first for first, _ in cells] == ["'=head", "'=1+1", "'@x", "-5", "+47 22", "'-a", "ok"]
    assert {second for _, second in cells[1:]} == {"-1"}
    assert (notice.node, "4 cells" in notice.text) == ("out", True)


@pytest.mark.parametrize(
    "kind", [kind for kind, node in NODES.items() if node.declared.in_palette and not node.declared.capability]
)
def test_a_new_node_works_or_says_what_it_lacks(api, kind):
    declared = NODES[kind].declared
    assert NODES[kind].__doc__
    opened = api.open_flow(
        flow(
            PEOPLE,
            (
                "it",
                kind,
                declared.initial_settings,
                *["in"] * (0 if declared.optional else len(declared.inputs) or declared.variadic),
            ),
        ),
        trusted=True,
    )
    try:
        assert opened.frame("it").columns
    except (errors.SettingsError, errors.MissingInputError) as error:
        assert error.node == "it"


def test_filter_matches_a_whole_day_and_does_not_compare_text_as_numbers(api):
    kinds = [{"name": "at", "type": "Datetime"}, {"name": "v"}]
    source = ("in", "manual_input", {"columns": kinds, "rows": [["2026-01-31 10:00", "9"], ["2026-02-01", "100"]]})
    january = {"column": "at", "operator": "between", "value": "2026-01-01", "value2": "2026-01-31"}
    assert after(api, "filter", {"conditions": [january]}, source)["v"] == ["9"]
    assert after(api, "filter", {"conditions": [{"column": "v", "operator": "in", "value": "9\r100"}]}, source)[
        "v"
    ] == ["9", "100"]
    with pytest.raises(errors.SchemaError, match="9 comes after 100"):
        after(api, "filter", {"conditions": [{"column": "v", "operator": "greater_than", "value": "50"}]}, source)


def test_clean_fills_the_columns_that_can_hold_the_value_and_names_the_rest(api):
    opened = api.open_flow(flow(PEOPLE, ("it", "clean", {"fill": "value", "value": "n/a"}, "in")))
    assert columns(opened.frame("it")) == after(api, "select", {}) | {"name": ["Ann, Jr", "Bo.", "n/a"]}
    assert [notice.text for notice in opened.run().notices] == [
        '"n/a" does not fit "day", "x", "ok", whose nulls stay.'
    ]
    with pytest.raises(errors.LiteError, match="n/a"):
        after(api, "clean", {"fill": "value", "value": "n/a", "which": "list", "columns": ["x"]})


def test_likely_mistakes_in_settings_are_reported(api):
    likeness = {"left": "name", "right": "name", "threshold": 0.8}
    replacing = ("f", "formula", {"formulas": [{"name": "n", "formula": "1"}, {"name": "x", "formula": "[x]"}]}, "in")
    opened = api.open_flow(flow(PEOPLE, replacing, ("it", "fuzzy_match", {"on": [likeness]}, "in", "in")))
    texts = " ".join(notice.text for notice in opened.run().notices)
    assert ("For 80%, write 80." in texts, 'column "n"' in texts, 'column "x"' in texts) == (True, True, False)
    for wrong, message in [("60%", ", with no unit"), (101, " of at most 100")]:
        with pytest.raises(errors.SettingsError, match=f'"Minimum similarity, in percent" must be a number{message}'):
            api.open_flow(flow(PEOPLE, ("it", "fuzzy_match", {"on": [{"threshold": wrong}]}, "in", "in"))).run()


def test_a_column_with_no_name_is_written_as_polars_writes_it(api, tmp_path):
    source = ("in", "code", {"code": "output_df = pl.LazyFrame({'': [1], 'b': [2]})"})
    api.open_flow(flow(source, ("out", "write", {"path": "out.csv"}, "in")), files=tmp_path, trusted=True).run()
    assert (tmp_path / "out.csv").read_text() == '"",b\n1,2\n'
