"""Flows of format 1 and Flowfile's flows keep what their formulas meant."""

import pytest

from lite.formula.upgrade import upgrade_formula
from tests.nodes.test_flowfile_import import step
from tests.support.oracles import columns, flow

REWRITTEN = {
    'contains([s], "^a")': 'regex_match([s], "^a")',
    "CONTAINS ( [s], [p] ) // contains": "regex_match ( [s], [p] ) // contains",
    "contains([s], ${p})": "regex_match([s], ${p})",
    'contains([s], "a${p}")': 'regex_match([s], "a${p}")',
    'contains([s], "a" + [p])': 'regex_match([s], "a" + [p])',
    "contains([s], 1.5)": "regex_match([s], 1.5)",
    r'count_match([s], "\d")': r'regex_count([s], "\d")',
    '"a|b" in [s] + [t] and true': 'regex_match([s] + [t], "a|b") and true',
    'not "." + [p] not in [s]': 'not not(regex_match([s], "." + [p]))',
    'if"."in[s]then 1 else 0 endif': 'if regex_match([s], ".")then 1 else 0 endif',
    '"." // a dot\n in [s]': ' // a dot\n regex_match([s], ".")',
    '=IF(to_string(round([x])) in [s], 1, 0)': '=IF(regex_match([s], to_string(round_even([x]))), 1, 0)',
    "round(round([x ${p}], ${places}))": "round_even(round_even([x ${p}], ${places}))",
    "to_decimal([x] + 1, 2)": "round_even(to_float([x] + 1), 2)",
    "to_boolean([s])": "ifnull(to_boolean([s]), false)",
}  # fmt: skip
UNCHANGED = [
    'contains([s], "New York")', "contains([s], 12)", r'count_match([s], "\t")', '"a-b" not in [s]', '[s] in (".", "$")',
    '[round(x)] + "round(1)" // round(2)', "to_decimal([x])", "1 / [x]", "round([x]", '"', "",
]  # fmt: skip


@pytest.mark.parametrize(("old", "new"), [*REWRITTEN.items(), *zip(UNCHANGED, UNCHANGED, strict=True)])
def test_a_call_is_rewritten_only_where_its_meaning_would_change(old, new):
    assert upgrade_formula(old) == new


NAMES = [{"name": "s", "type": "String"}, {"name": "x", "type": "Float64"}]
SOURCE = ("in", "manual_input", {"columns": NAMES, "rows": [["a1", "2.5"], ["b.", "0.125"]]})
MEANT = {
    "contains([s], ${p})": [True, False], '"." in [s]': [True, True], 'count_match([s], ".")': [2, 2], "round([x])": [2.0, 0.0],
    "to_decimal([x], 2)": [2.5, 0.12], "to_boolean([s])": [False, False],
}  # fmt: skip


def result_of(api, kind, settings, version):
    steps = flow(SOURCE, ("it", kind, settings, "in"), version=version, parameters=[{"name": "p", "default": r"\d"}])
    return columns(api.open_flow(steps).frame("it"))


def test_a_saved_formula_keeps_its_result(api):
    formulas = [{"name": f"f{at}", "formula": text} for at, text in enumerate(MEANT)]
    old, new = (list(result_of(api, "formula", {"formulas": formulas}, version).values())[2:] for version in (1, 2))
    assert old == list(MEANT.values())
    assert new == [[False, False], [False, True], [0, 1], [3.0, 0.0], [2.5, 0.13], [None, None]]


def test_a_saved_filter_check_and_rename_keep_their_results(api):
    kept = {"mode": "formula", "formula": '"^a" in [s]'}
    assert [result_of(api, "filter", kept, version)["s"] for version in (1, 2)] == [["a1"], []]
    check = {"rules": [{"kind": "formula", "formula": 'contains([s], "^a")'}], "on_failure": "split"}
    assert [result_of(api, "check", check, version)["s"] for version in (1, 2)] == [["a1"], []]
    rename = {"mode": "formula", "formula": 'concat([column_name], count_match([column_name], "."))'}
    assert [list(result_of(api, "rename", rename, version)) for version in (1, 2)] == [["s1", "x1"], ["s0", "x0"]]


def test_a_flowfile_import_keeps_its_results(api):
    def imported(kind, key, **settings):
        return columns(api.open_flow(step(kind, key, **settings)).frame("9"))

    assert imported("formula", "function", field={"name": "r"}, function="round([n], 0)")["r"] == [2.0, None, 7.0]
    assert imported("filter", "filter_input", mode="advanced", advanced_filter='"^a" in [g]')["id"] == [1, 3]
    counting = 'concat([column_name], count_match([column_name], "."))'
    renamed = imported("dynamic_rename", "dynamic_rename_input", rename_mode="formula", formula=counting)
    assert list(renamed) == ["id2", "g1", "n1"]
