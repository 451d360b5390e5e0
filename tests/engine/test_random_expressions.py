"""Whole expressions, drawn at random, give Polars' values. The differences that the manual states are pinned apart."""

import datetime as dt
import os
import re
from decimal import Decimal

import polars as pl
import pytest
from polars.testing import assert_series_equal

import lite
from lite.errors import LiteError
from tests.support.oracles import table
from tests.support.random_expressions import ZONE, edge_table, expressions
from tests.support.remote import evaluate

SEEDS = [int(seed) for seed in os.environ.get("LITE_SEEDS", "1").split(",")]
# The errors that the manual promises where Polars gives a value.
STATED_ERRORS = re.compile(
    "Overflow|out of range|does not fit U?Int|knows only ASCII|dt.round does not support|Cannot access group|divided by zero"
)


def compare(api, seed, depth):
    data, differences, compared = edge_table(seed), [], 0
    frame, sources = api.from_arrow(data).collect(), expressions(seed, depth)
    for source in sources:
        query = f"f.with_columns(result={source}).select('result').collect()"
        try:
            expected = evaluate(pl, query, f=data.lazy())["result"]
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
            continue
        try:
            ours = pl.from_arrow(table(evaluate(api, query, f=frame)))["result"]
            assert_series_equal(ours, expected, rel_tol=1e-5, abs_tol=1e-9)
            compared += 1
        except (LiteError, AssertionError) as error:
            if not (isinstance(error, LiteError) and STATED_ERRORS.search(str(error))):
                differences.append(f"{source}: {error}")
    assert not "\n".join(differences)
    assert compared > 0.9 * len(sources)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_call_on_other_calls_matches_polars(api, seed):
    compare(api, seed, depth=1)


@pytest.mark.parametrize("seed", SEEDS)
def test_deeper_expressions_match_polars(seed):
    compare(lite, seed, depth=3)


def results(api, sources):
    return evaluate(api, "[" + ", ".join(f"({source}).to_series().to_list()" for source in sources) + "]")


def on(values, expression, dtype=None):
    return f'pl.DataFrame({{"v": pl.Series({values}, dtype={dtype})}}).select(c("v").{expression})'


def test_known_traps_match_polars(api):
    before_changes = "[dt.datetime(2026, month, day, 2, 30) for month, day in [(3, 28), (3, 30), (10, 24), (10, 26)]]"
    zoned = f'dt.replace_time_zone("{ZONE}")'
    right = 'pl.DataFrame({"k": [1, 1, 3, 3, 3], "v": list("abcde")})'
    sources = [
        on([0.125, 0.135, 1.005, 2.675, -0.125, 1e-7], "cast(pl.Decimal(9, 2))"),
        on(["19.999", "0.125", "0.1251", "1.25e-1", "1e3", "1.", "x"], "cast(pl.Decimal(10, 2), strict=False)"),
        on(["2.5", "3.5", "-.5"], "cast(pl.Decimal(10, 0))"),
        on(["1.", "1.e2", "+INF", "."], "cast(pl.Float64, strict=False)"),
        on(["69-01-31", "70-01-31"], 'str.to_date("%y-%m-%d")'),
        *(on(["a,b", ",é", ""], f'str.{call}("[^,]*")') for call in ("extract_all", "count_matches")),
        on(["a,b", ""], 'str.split(",?", literal=False)'),
        on(["ab"], 'str.replace_all("", "-", literal=True)'),
        *(
            on(["mc hello [mcd]"], f"str.replace_all({pattern!r}, '#')")
            for pattern in (r"\<mc\>", r"\<(he|mc)", "[a-z--l]", "[a-z&&[^c-h]]", r"[\[\]]", "(?x) m c # a comment")
        ),
        *(on(before_changes, f'{zoned}.dt.offset_by("{by}").dt.epoch()') for by in ("1d", "-1d")),
        on(before_changes, f"{zoned}.cast(pl.Time)"),
        *(on([[0], [None], None, [0, None], []], f"sort(descending={flag})") for flag in (True, False)),
        'pl.DataFrame({"v": [{"x": 0}, {"x": None}, {"x": 1}]}).sort("v")',
        f'pl.DataFrame({{"k": [0, 1, 2, 3, 4]}}).join_asof({right}, on="k", strategy="nearest").select("v")',
        'pl.DataFrame({"a_low": 1, "a_high": 2}).select(c("^.*_high$", "^.*_low$"))',
    ]
    assert dict(zip(sources, results(api, sources), strict=True)) == dict(
        zip(sources, results(pl, sources), strict=True)
    )


STATED = {
    on(["1.0"], "cast(pl.Int64, strict=False)"): 1,
    on(["9007199254740993"], "cast(pl.Float64, strict=False)"): None,
    on([1e21], "cast(pl.Decimal(30, 6))"): Decimal(10**21),
    on("[dt.time(8, 15, 0, 500)]", "cast(pl.String)"): "08:15:00.0005",
    on(["26-01-31"], 'str.to_date("%Y-%m-%d", strict=False)'): None,
    on(["5 January 2026 "], 'str.to_date("%d %b %Y", strict=False)'): dt.date(2026, 1, 5),
    on("[dt.timedelta(microseconds=each) for each in (0, 1, 1)]", "mean()"): dt.timedelta(microseconds=1),
    on("[dt.datetime(2026, 1, 1, 0, 0, 0, 5)]", 'fill_null(c("v").dt.cast_time_unit("ms")).dt.microsecond()'): 5,
}


def test_the_stated_differences_are_as_the_manual_says(api):
    expected = [[value] for value in STATED.values()]
    assert results(api, STATED) == expected
    assert all(theirs != ours for theirs, ours in zip(results(pl, STATED), expected, strict=True))


@pytest.mark.parametrize("pattern", [r"\<.", r"[\w--\d]", "(?i)[a-z--L]"])
def test_a_pattern_that_cannot_be_translated_is_refused(pattern):
    with pytest.raises(LiteError, match="supported only|Nested character classes"):
        results(lite, [on(["a"], f"str.contains({pattern!r})")])


@pytest.mark.parametrize("pattern", [r"\<a", "[a-z--l]", "[[a-c][x-z]]"])
def test_a_pattern_from_a_column_that_would_be_misread_is_refused(pattern):
    with pytest.raises(LiteError, match="pattern from a column"):
        results(lite, [on([pattern], 'str.contains(c("v"))')])


def test_formulas_keep_their_spreadsheet_meanings(api):
    frame = api.DataFrame({"s": ["31/01/69"], "nothing": [""]})
    formulas = {"day": 'to_date([s], "%d/%m/%y")', "same": 'replace([s], [nothing], "x")'}
    assert frame.select(**{name: api.formula(text) for name, text in formulas.items()}).rows() == [
        (dt.date(1969, 1, 31), "31/01/69")
    ]
