"""Joins on ranges, on the nearest row, and on keys that differ in case, spaces or type."""

import datetime as dt
import operator
import random
from decimal import Decimal

import polars as pl
import pytest

import lite
from lite import errors
from lite.api import session
from lite.engine.arrow import rows_of
from tests.support.oracles import flow, table

OUTPUTS = ["main", "matched", "left_only", "right_only"]
KINDS = ["inner", "left", "right", "full", "semi", "anti"]
ORDERINGS = {
    "equals": operator.eq,
    "not_equals": operator.ne,
    "less_than": operator.lt,
    "at_most": operator.le,
    "greater_than": operator.gt,
    "at_least": operator.ge,
}
NEAREST = ["before", "after", "nearest"]


def joined(api, left, right, on, outputs=("main",), **settings):
    steps = flow(
        *((name, "external_data", {"name": name}) for name in "lr"),
        ("j", "join", {"on": on, **settings}, "l", "r"),
        *((name, "external_output", {"name": name}, {"node": "j", "output": name}) for name in outputs),
    )
    inputs = {"l": api.from_dict(left), "r": api.from_dict(right)}
    result = api.open_flow(steps).run(inputs=inputs)
    return {name: table(result.outputs[name]).to_pydict() for name in outputs}, list(result.notices)


def key(operator="equals", left="a", right="b", **settings):
    return {"left": left, "right": right, "operator": operator, **settings}


def holds(key, left, right):
    """The meaning of each condition, written with sets of half steps and not with comparisons of the ends."""
    name = key["operator"]
    if name in ORDERINGS:
        a, b = left[key["left"]], right[key["right"]]
        return None not in (a, b) and ORDERINGS[name](a, b)

    def points(row, start, end, is_range):
        low, high = row[start], row[end if is_range else start]
        if is_range and key["open_ended"]:
            low, high = -5 if low is None else low, 50 if high is None else high
        if None in (low, high):
            return set()
        left_out = {"both": [], "start": [high], "end": [low], "neither": [low, high]}[key["ends"]] if is_range else []
        return set(range(2 * low, 2 * high + 1)) - {2 * each for each in left_out}

    return bool(points(left, "a", "a2", name != "between") & points(right, "b", "b2", name != "covers"))


def matches_of(on, left, rights):
    found = [row for row in rights if all(holds(each, left, row) for each in on if each["operator"] not in NEAREST)]
    for each in (each for each in on if each["operator"] in NEAREST):
        gaps = [(row["b"] - left["a"], row) for row in found if None not in (row["b"], left["a"])]
        signs = {"before": [-1], "after": [1], "nearest": [-1, 1]}[each["operator"]] + [0] * each["or_equal"]
        allowed = [
            (gap, row)
            for gap, row in gaps
            if (gap > 0) - (gap < 0) in signs and abs(gap) <= int(each["tolerance"] or 99)
        ]
        found = [row for _, row in sorted(allowed, key=lambda item: (abs(item[0]), -item[0]))[:1]]
    return found


def random_table(rng, start, number, group):
    starts = [rng.randrange(10) for _ in range(12)]
    values = {
        start: starts,
        f"{start}2": [each + rng.randint(1, 4) for each in starts],
        group: rng.choices(range(3), k=12),
    }
    return {number: list(range(12))} | {
        name: [None if rng.random() < 0.12 else each for each in column] for name, column in values.items()
    }


def assert_like_nested_loops(api, rng, name, how, beside):
    left, right = random_table(rng, "a", "l", "g"), random_table(rng, "b", "r", "h")
    ranges = {"left_end": "a2", "right_end": "b2", "ends": rng.choice(["both", "start", "end", "neither"])}
    nearness = {"tolerance": rng.choice(["", "1"]), "or_equal": rng.random() < 0.6}
    on = [key(name, open_ended=rng.random() < 0.5, **ranges, **nearness), *(key(each, "g", "h") for each in beside)]
    lefts, rights = pl.DataFrame(left).to_dicts(), pl.DataFrame(right).to_dicts()
    pairs = [(row["l"], match["r"]) for row in lefts for match in matches_of(on, row, rights)]
    left_only, right_only = ([n for n in range(12) if n not in {pair[side] for pair in pairs}] for side in (0, 1))
    all_left = sorted(pairs + [(n, None) for n in left_only], key=operator.itemgetter(0))
    no_left = [(None, n) for n in right_only]
    wanted = {
        "inner": pairs,
        "left": all_left,
        "right": sorted(pairs + no_left, key=operator.itemgetter(1)),
        "full": all_left + no_left,
        "semi": [(n,) for n in range(12) if n not in left_only],
        "anti": [(n,) for n in left_only],
    }
    outputs, notices = joined(api, left, right, on, OUTPUTS, how=how)
    numbers = {name: list(zip(*(out[n] for n in "lr" if n in out), strict=True)) for name, out in outputs.items()}
    assert (numbers["main"], numbers["matched"]) == (wanted[how], pairs), on
    assert (outputs["left_only"]["l"], outputs["right_only"]["r"]) == (left_only, right_only), on
    assert list(outputs["matched"]) == [*left, *(n for n in right if n != "h" or "equals" not in beside)]
    is_told = f" {len(left_only)} left row" in " ".join(each.text for each in notices if "no match" in each.text)
    assert is_told == (bool(left_only) and how not in ("semi", "anti"))


@pytest.mark.parametrize("name", [*list(ORDERINGS)[1:], "between", "covers", "overlaps", *NEAREST])
def test_each_condition_gives_the_rows_of_nested_loops(name):
    rng = random.Random(name)
    for how, beside in zip(rng.sample(KINDS, 3), [[], ["equals"], ["at_most"]], strict=True):
        assert_like_nested_loops(lite, rng, name, how, beside)


@pytest.mark.parametrize(("name", "how"), [("overlaps", "full"), ("nearest", "left")])
def test_both_engines_agree_with_nested_loops(api, name, how):
    assert_like_nested_loops(api, random.Random(name), name, how, ["equals"])


def test_two_orderings_beside_equal_keys():
    assert_like_nested_loops(lite, random.Random(1), "less_than", "full", ["at_least", "equals"])


@pytest.mark.parametrize("beside", [[], [key("equals", "g", "g")]])
def test_ranges_are_joined_by_sorting(beside, monkeypatch):
    rows = "select range as {}, range + 1 as stop, range % 2 as g from range(5000)"
    on = [key("between", right_end="stop", open_ended=True), *beside]
    sides = [(name, "sql", {"query": rows.format(name)}) for name in "ab"]
    steps = flow(*sides, ("j", "join", {"how": "full", "on": on}, "a", "b"))
    database, plans = session.current_session().engine.database, []

    def explain_and_execute(sql, execute=database.execute):
        if " AS WITH " in sql:
            plans.append(rows_of(database.batches(f"EXPLAIN {sql}"))[0][1])
        execute(sql)

    monkeypatch.setattr(database, "execute", explain_and_execute)
    assert lite.open_flow(steps).frame("j").height == (5000 if beside else 9999)
    assert "IE_JOIN" in "".join(plans)


@pytest.mark.parametrize(
    ("low", "high"),
    [
        (1.5, 2.5),
        (Decimal("1.50"), Decimal("2.50")),
        ("a", "b"),
        (dt.date(2020, 1, 1), dt.date(2021, 1, 1)),
        (dt.datetime(2020, 1, 1, tzinfo=dt.UTC), dt.datetime(2021, 1, 1, tzinfo=dt.UTC)),
        (dt.time(1), dt.time(2)),
        (dt.timedelta(1), dt.timedelta(2)),
    ],
)
def test_an_empty_end_is_told_and_can_mean_no_limit(low, high):
    sides = {"a": [low, high]}, {"b": [None, high], "b2": [low, None], "r": [0, 1]}
    outputs, (notice, *_) = joined(lite, *sides, [key("between", right_end="b2")])
    assert (outputs["main"]["r"], notice.choices[0].path) == ([], ("on", 0, "open_ended"))
    assert joined(lite, *sides, [key("between", right_end="b2", open_ended=True)])[0]["main"]["r"] == [0, 1]


def test_a_date_stands_for_its_whole_day():
    times = [dt.datetime(2026, 1, 31, 14), dt.datetime(2026, 2, 1)]
    month = {"b": [dt.date(2026, 1, 1)], "b2": [dt.date(2026, 1, 31)]}
    assert joined(lite, {"a": times}, month, [key("between", right_end="b2")])[0]["main"]["a"] == times[:1]


@pytest.mark.parametrize(
    ("values", "tolerance"),
    [
        ([1.0, 1.1, 1.11], "0.1"),
        ([Decimal("1.00"), Decimal("1.10"), Decimal("1.11")], ".1"),
        ([dt.datetime(2026, 1, 1, 9, minute) for minute in (0, 10, 11)], "10 Minutes"),
        ([dt.time(9), dt.time(10, 30), dt.time(11)], "1.5h"),
        ([dt.date(2026, 1, day) for day in (1, 4, 5)], "3"),
        ([dt.date(2026, 1, 31), dt.date(2026, 2, 28), dt.date(2026, 3, 1)], "1 month"),
    ],
)
def test_a_tolerance_includes_its_limit(values, tolerance):
    outputs, _ = joined(lite, {"a": values}, {"b": values[:1]}, [key("nearest", tolerance=tolerance)])
    assert outputs["main"]["a"] == values[:2]


def test_what_cannot_work_is_refused():
    times = {"a": [dt.datetime(2026, 1, 1)]}, {"b": [dt.datetime(2026, 1, 1)] * 2}
    for on, settings, message in [
        ([key("before", tolerance="10")], {}, "needs a unit"),
        ([key("before", tolerance="-1 days")], {}, "is not a time"),
        ([key("before"), key("after")], {}, "Only one key"),
        ([key("between")], {}, "Choose the columns"),
        ([key("contains")], {}, "Only text"),
        ([key("at_most")], {"once": True}, "all equal"),
        ([key("at_most")], {"lookup": True}, "at most one right row. It fails in 1 row, first in row 1"),
    ]:
        with pytest.raises(errors.LiteError, match=message):
            joined(lite, *times, on, **settings)
    assert "The first of them was taken" in joined(lite, *times, [key("before")])[1][-1].text


def test_text_is_searched_literally():
    outputs, _ = joined(lite, {"a": ["A.c", "abc"]}, {"b": ["a.", "", None, "B"]}, [key("contains")], ignore="case")
    assert outputs["main"] == {"a": ["A.c", "abc"], "b": ["a.", "B"]}


def test_keys_that_miss_by_case_or_spaces_are_told_and_then_match(api):
    sides = {"*": ["Oslo", "straße\u00a0", "New  York", "Lima"]}, {"*": ["Oslo", "STRASSE", "New York"], "r": [0, 1, 2]}
    on = [key("equals", "*", "*")]
    _, (notice, *_) = joined(api, *sides, on)
    assert (
        notice.text == '2 left rows missed a match only by letter case and spaces, such as "New  York" and "New York".'
    )
    outputs, notices = joined(api, *sides, on, how="left", ignore=notice.choices[0].value)
    assert outputs["main"] == sides[0] | {"r": [0, 1, 2, None]}
    assert [each.text for each in notices] == ['Kept 1 left row with no match, such as "Lima".']


@pytest.mark.parametrize("how", KINDS)
def test_ignoring_case_changes_no_columns(how):
    sides = {"k": ["a", "A", "b"], "l": [0, 1, 2]}, {"k": ["a"], "r": [0]}
    on = [key("equals", "k", "k")]
    exact, (notice, *_) = joined(lite, *sides, on, OUTPUTS, how=how)
    assert notice.choices[0].label == "Ignore letter case"
    loose, _ = joined(lite, *sides, on, OUTPUTS, how=how, ignore="case")
    assert [list(each) for each in loose.values()] == [list(each) for each in exact.values()]
    assert loose["left_only"] == {"k": ["b"], "l": [2]}


def test_keys_of_different_types_are_converted_only_on_request(api):
    sides = {"a": ["007", "7", "x", "7.5", "08"]}, {"b": [7, 8], "r": [0, 1]}
    with pytest.raises(errors.SchemaError) as refused:
        joined(lite, *sides, [key()])
    assert [each.value for each in refused.value.choices] == ["text", "number"]
    outputs, notices = joined(api, *sides, [key(compare_as="text")])
    assert outputs["main"] == {"a": ["7"], "r": [0]}
    assert notices[0].text == '2 left rows missed a match only by leading zeros, such as "007" and "7".'
    outputs, notices = joined(api, *sides, [key(compare_as="number")])
    assert outputs["main"] == {"a": ["007", "7", "08"], "r": [0, 0, 1]}
    assert [each.text for each in notices[:2]] == [
        'In 1 left row, "a" cannot be converted and matches nothing, such as "x".',
        'Different texts of the left column "a" count as one key, such as "007" and "7".',
    ]


def test_floats_and_dates_can_meet_their_texts():
    assert joined(lite, {"a": [7.0, 70.0]}, {"b": ["7"]}, [key(compare_as="text")])[0]["main"] == {"a": [7.0]}
    days = [dt.date(2026, 1, 1), dt.date(2026, 3, 1)]
    outputs, _ = joined(lite, {"a": days}, {"b": ["2026-02-01"]}, [key("less_than", compare_as="date")])
    assert outputs["main"] == {"a": days[:1], "b": ["2026-02-01"]}


@pytest.mark.parametrize(
    "condition", [key("between", right_end="b2", open_ended=True), key("nearest", tolerance="2"), key("not_equals")]
)
def test_a_script_gives_the_same_rows_and_the_column_lists_apply(condition):
    rng = random.Random(2)
    inputs = {
        "l": lite.from_dict(random_table(rng, "a", "l", "g")),
        "r": lite.from_dict(random_table(rng, "b", "r", "h")),
    }
    lists = {"left_columns": [{"name": "a", "rename": "value"}], "right_columns": [{"name": "b", "keep": False}]}
    settings = {"how": "full", "on": [condition, key("equals", "g", "h", compare_as="text")], **lists}
    sources = [(name, "external_data", {"name": name}) for name in inputs]
    opened = lite.open_flow(
        flow(*sources, ("j", "join", settings, "l", "r"), ("o", "external_output", {"name": "o"}, "j"))
    )
    result = opened.run(inputs=inputs).outputs["o"]
    assert result.columns == ["value", "l", "a2", "g", "r", "b2", "h"]
    exec(opened.to_python(inputs=inputs), script := {"__name__": "exported"})
    assert script["run"](inputs)["o"].rows() == result.rows()
