"""Compare tables."""

import datetime as dt
import random
from collections import Counter
from decimal import Decimal

import pytest

import lite
from lite import errors
from tests.support.oracles import flow, table

OUTPUTS = ["main", "added", "removed", "changed", "cells"]
NAN, INF = float("nan"), float("inf")


def steps(outputs, **settings):
    return flow(
        *((name, "external_data", {"name": name}) for name in ("old", "new")),
        ("c", "compare", settings, "old", "new"),
        *((name, "external_output", {"name": name}, {"node": "c", "output": name}) for name in outputs),
    )


def compared(api, old, new, outputs=("main",), **settings):
    result = api.open_flow(steps(outputs, **settings)).run(
        inputs={"old": api.from_dict(old), "new": api.from_dict(new)}
    )
    rows = {name: [tuple(row.values()) for row in table(result.outputs[name]).to_pylist()] for name in outputs}
    return rows, [notice.text for notice in result.notices]


@pytest.mark.parametrize("keys", [[], ["k"], ["k", "*"], ["k", "*", "new"]])
@pytest.mark.parametrize("seed", range(2))
def test_the_differences_turn_the_old_table_into_the_new(keys, seed):
    rng = random.Random(seed)
    choices = {"k": [1, 2, 3, None], "*": ["a", "", None], "new": [0.5, 1.5, None]}
    old, new = ({name: rng.choices(values, k=count) for name, values in choices.items()} for count in (25, 28))
    rows, _ = compared(lite, old, new, OUTPUTS, keys=keys)
    before, after = (Counter(zip(*each.values(), strict=True)) for each in (old, new))
    assert Counter(rows["added"] + rows["changed"]) == after - before
    assert Counter(rows["removed"]) <= before - after
    width = len(keys) or 3
    old_keys, new_keys = (Counter(row[:width] for row in each.elements()) for each in (before, after))
    assert Counter(row[:width] for row in rows["added"]) == new_keys - old_keys
    assert Counter(row[:width] for row in rows["removed"]) == old_keys - new_keys
    assert {row[:width] for row in rows["cells"]} == {row[:width] for row in rows["changed"]}
    assert all(was != now for *_, was, now in rows["cells"])
    assert len(rows["main"]) == len(rows["cells"] + rows["added"] + rows["removed"])


def test_nulls_nan_and_the_tolerance(api):
    pairs = [
        (None, None),
        (NAN, NAN),
        (INF, INF),
        (0.0, -0.0),
        (1.0, 1.1),
        (1.0, 1.11),
        (None, NAN),
        (5.0, INF),
        (0.0, None),
    ]
    old, new = ({"id": list(range(len(pairs))), "x": list(values)} for values in zip(*pairs, strict=True))
    rows, notices = compared(api, old, new, ["cells"], keys=["id"], tolerance=0.1)
    assert rows["cells"] == [
        (5, "x", "1.0", "1.11"),
        (6, "x", None, "NaN"),
        (7, "x", "5.0", "inf"),
        (8, "x", "0.0", None),
    ]
    assert notices == ['0 rows added, 0 removed and 4 changed, in 4 cells of "x".']


def test_rounding_is_told_and_can_be_allowed():
    old, new = (
        {"city": ["a", "a", "b"], "x": [0.3, 7.0, 1.0]},
        {"city": ["b", "a", "a"], "x": [2.0, 7.0 + 1e-9, 0.1 + 0.2]},
    )
    assert compared(lite, old, new)[1][-1] == "Rounding of less than a millionth causes 4 differences."
    by_id = ({"id": [1, 2], "x": values} for values in ([0.3, 1.0], [0.1 + 0.2, 2.0]))
    assert compared(lite, *by_id, keys=["id"])[1][-1] == "Rounding of less than a millionth causes 1 difference."
    assert compared(lite, old, new, tolerance=1e-6)[0]["main"] == [("added", "b", 2.0), ("removed", "b", 1.0)]


def test_columns_types_and_keys_that_differ_are_told(api):
    old = {"id": ["007", "7", "7", None], "n": [1, 2, 2, 3], "gone": [1] * 4, "loaded": [1] * 4}
    new = {"id": [7, 7, None], "n": [2.0, 2.5, 3.0], "loaded": [2] * 3, "extra": [1] * 3}
    rows, notices = compared(api, old, new, keys=["id"], ignore=["loaded"])
    assert rows["main"] == [("changed", "7", "n", "2.0", "2.5"), ("removed", "007", None, None, None)]
    assert notices[1:6] == [
        'Only the old table has "gone". Only the new table has "extra".',
        'The type of "id" changed from String to Int64, and was compared as text.',
        'The type of "n" changed from Int64 to Float64, and was compared by value.',
        'The old table repeats 1 key, such as "7". Identical rows were paired first, and then the others in turn.',
        "The old table has a null key in 1 row. It matches a null.",
    ]


def test_numbers_with_more_digits_than_a_float_are_compared_by_value(api):
    big = 2**53
    old, new = {"id": [1, 2, 3, 4, 5], "n": [big + 1, 2**62, 5, 7, None]}, {"id": [1, 2, 3, 4, 5]}
    new["n"] = [float(big), float(2**62), 5.0, 7.25, NAN]
    rows, notices = compared(api, old, new, ["cells"], keys=["id"])
    assert rows["cells"] == [(1, "n", str(big + 1), str(big)), (4, "n", "7", "7.25"), (5, "n", None, "NaN")]
    assert 'The type of "n" changed from Int64 to Float64, and was compared by value.' in notices
    assert [row[0] for row in compared(api, old, new, ["cells"], keys=["id"], tolerance=1)[0]["cells"]] == [5]

    long = Decimal("0.12345678901234567891")
    rows, _ = compared(api, {"k": [0.1, float(long)]}, {"k": [Decimal("0.1"), long]}, ["added"], keys=["k"])
    assert rows["added"] == [(long,)]
    old, new = {"id": [1, 2], "n": [0.12, 0.2]}, {"id": [1, 2], "n": [long, long]}
    assert compared(api, old, new, ["changed"], keys=["id"], tolerance=0.01)[0]["changed"] == [(2, long)]


def test_values_of_each_kind_are_compared(api):
    old = {
        "id": [1],
        "list": [[1, None]],
        "struct": [{"a": 1}],
        "day": [dt.date(2026, 1, 1)],
        "sum": [Decimal("1.50")],
        "raw": [b"\xff"],
    }
    new = {
        "id": [1],
        "list": [[1, 2]],
        "struct": [{"a": 2}],
        "day": [dt.date(2026, 1, 2)],
        "sum": [Decimal("1.52")],
        "raw": [b"\xfe"],
    }
    rows, _ = compared(api, old, new, ["cells"], keys=["id"], tolerance=0.01)
    assert [name for _, name, was, now in rows["cells"] if was != now] == list(old)[1:]


@pytest.mark.parametrize(("new", "cause"), [({"n": [2]}, "1 row added and 1 removed"), ({"n": [1], "m": [1]}, '"m"')])
def test_a_difference_can_fail_the_run_and_the_script(new, cause):
    with pytest.raises(errors.CheckError, match=cause):
        compared(lite, {"n": [1]}, new, ["added"], fail=True)
    opened, inputs = lite.open_flow(steps([], fail=True)), {"old": [{"n": 1}], "new": lite.from_dict(new)}
    assert opened.frame("c", "removed", inputs=inputs).height == new["n"][0] - 1
    exec(opened.to_python(inputs=inputs), script := {"__name__": "exported"})
    with pytest.raises(errors.CheckError, match="The tables differ"):
        script["run"](inputs)


def test_equal_tables_pass_in_any_order():
    rows, notices = compared(lite, {"a": [1, 1, 2], "b": list("xxy")}, {"b": list("yxx"), "a": [2, 1, 1]}, fail=True)
    assert (rows["main"], notices) == ([], ["No differences in 3 rows and 2 columns."])


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"keys": ["a"]}, '"a"'), ({"ignore_new": ["a"]}, '"a"'), ({"ignore": ["n"]}, "no column in common")],
)
def test_wrong_settings_are_refused(settings, message):
    with pytest.raises(errors.LiteError, match=message):
        compared(lite, {"n": [1], "a": [1]}, {"n": [1]}, **settings)
