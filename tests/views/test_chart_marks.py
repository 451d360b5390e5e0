import datetime as dt
import math
from decimal import Decimal

import polars as pl
import pytest

from lite.errors import LiteError
from tests.support.samples import every_type

# For what does not depend on the build of the engine.
ON_CPYTHON = pytest.mark.parametrize("api", ["cpython"], indirect=True)
NAN, INF = math.nan, math.inf
KINDS = ["bar", "line", "area", "scatter", "histogram", "box", "heat_map", "table"]
SALES = pl.DataFrame(
    {
        "shop": ["a", "null", None, "", "a", None, "b", "a"],
        "value": [1, 2, 40, None, 5, 6, -7, 5],
        "year": [10, 9, 10, 9, 2, 2, 10, 10],
    }
)


def values(drawing, *parts):
    return {tuple(mark[part] for part in parts): mark["value"] and float(mark["value"]) for mark in drawing["marks"]}


@pytest.mark.parametrize("function", ["len", "sum", "mean", "median", "min", "max", "n_unique"])
@ON_CPYTHON
def test_bars_keep_null_empty_and_the_word_null_apart(draw, function):
    drawing = draw(SALES, x="shop", function=function, value="value")
    result = getattr(pl.col("value"), function)()
    # A sum of nothing but nulls is a gap, where Polars has 0.
    result = pl.when(pl.col("value").count() > 0).then(result) if function == "sum" else result
    expected = SALES.group_by("shop", maintain_order=True).agg(result.alias("value"))
    assert values(drawing, "x") == pytest.approx({(shop,): value for shop, value in expected.rows()})
    assert drawing["x"]["values"] == expected["shop"].to_list()
    assert drawing["adds_up"] == (function in ("len", "sum"))


@ON_CPYTHON
def test_count_distinct_leaves_null_out(draw):
    drawing = draw(pl.DataFrame({"k": ["a", "a"], "v": ["x", None]}), x="k", function="count_distinct", value="v")
    assert values(drawing, "x") == {("a",): 1}


@ON_CPYTHON
def test_numbers_as_categories_are_in_their_own_order(draw):
    assert draw(SALES, x="year")["x"]["values"] == ["2", "9", "10"]
    assert draw(SALES, x="shop", color="year")["color"]["values"] == ["2", "9", "10"]
    heat = draw(SALES, kind="heat_map", x="shop", y="year")
    assert heat["y"]["values"] == ["2", "9", "10"]
    assert values(heat, "x", "y") == {
        (shop, str(year)): n for shop, year, n in SALES.group_by("shop", "year").len().rows()
    }


@pytest.mark.parametrize("of_null", [1, 10**6])
@ON_CPYTHON
def test_of_very_many_categories_the_largest_are_shown_and_the_rest_are_noted(draw, of_null):
    rows = pl.DataFrame(
        {
            "name": [*(f"n{n}" for n in range(20_000)), None],
            "amount": [*(n * 7919 % 20_000 for n in range(20_000)), of_null],
        }
    )
    drawing = draw(rows, x="name", function="sum", value="amount")
    expected = rows.sort("amount", descending=True).head(20).rows()
    assert [(mark["x"], int(mark["value"])) for mark in drawing["marks"]] == expected
    assert drawing["notes"] == ['The 20 largest of 20,001 values of "name". The rest have 19,981 rows.']
    colored = draw(rows, kind="histogram", x="amount", color="name")
    assert len(colored["color"]["values"]) == 10
    assert sum(values(colored, "x", "color").values()) == rows.height


def test_sums_are_exact(draw):
    rows = pl.DataFrame(
        {"k": ["a", "a"], "big": [2**63 - 1] * 2, "money": [Decimal("12345678901234567.89"), Decimal("0.02")]}
    )
    assert draw(rows, function="sum", value="big")["marks"][0]["value"] == str(2**64 - 2)
    assert draw(rows, function="sum", value="money")["marks"][0]["value"] == str(rows["money"].sum())


def test_what_cannot_be_drawn_is_noted(draw):
    rows = pl.DataFrame({"k": list("aabbcd"), "x": [1.0, NAN, INF, 2.0, None, 4.0]})
    drawing = draw(rows, kind="scatter", x="x", y="x")
    assert values(drawing, "x", "y") == {(str(x), str(x)): 1 for x in rows["x"].filter(rows["x"].is_finite())}
    assert drawing["notes"] == ['Left out: 3 rows where "x" is null, NaN or infinite.']
    means = draw(rows, x="k", function="mean", value="x")
    assert means["notes"] == ["Not drawn: 3 groups whose result is null, NaN or infinite."]


@ON_CPYTHON
def test_a_stacked_area_lists_only_the_groups_that_have_rows(draw):
    drawing = draw(SALES, kind="area", x="year", color="shop")
    counts = {(str(year), shop): n for year, shop, n in SALES.group_by("year", "shop").len().rows()}
    assert values(drawing, "x", "color") == counts
    assert drawing["is_count"] and drawing["adds_up"]


def test_a_long_line_is_grouped_by_the_calendar(draw):
    days = pl.date_range(dt.date(1965, 3, 9), dt.date(1975, 1, 1), eager=True)
    rows = pl.DataFrame({"day": days, "n": range(len(days))}).reverse()
    drawing = draw(rows, kind="line", function="mean")
    expected = rows.group_by(pl.col("day").dt.truncate("1mo")).mean().sort("day")
    assert list(values(drawing, "x").items()) == [((str(day),), mean) for day, mean in expected.rows()]
    assert drawing["notes"] == ['"day" is grouped in steps of 1 month.']


SPREADS = {
    "tenths": pl.Series([n / 10 for n in range(-15, 16)]),
    "singles": pl.Series([n / 10 for n in range(-15, 16)], dtype=pl.Float32),
    "tiny": pl.Series([n * 1e-12 for n in (1, 3, 7, 20)]),
    "vast": pl.Series([-1e300, 0.0, 3.3e299, 1e300]),
    "far from zero": pl.Series([1e9 + n / 8 for n in range(9)]),
    "constant": pl.Series([2.5, 2.5]),
    "vast constant": pl.Series([1e300]),
    "negative": pl.Series(range(-1000, 77, 7)),
    "bytes": pl.Series([-128, 0, 127], dtype=pl.Int8),
    "all of Int64": pl.Series([-(2**63), 0, 2**63 - 1]),
    "long ids": pl.Series([2**62 + n * 9 for n in range(100)]),
    "cents": pl.Series([Decimal(n) / 100 for n in range(-30, 31)], dtype=pl.Decimal(9, 2)),
    "money": pl.Series([Decimal(n * 1999) / 100 for n in range(-30, 31)], dtype=pl.Decimal(9, 2)),
    "days": pl.Series([dt.date(1969, 12, 1) + dt.timedelta(n * 3) for n in range(60)]),
    "centuries": pl.Series([dt.date(1066, 10, 14), dt.date(1815, 6, 18), dt.date(2026, 1, 1)]),
    "minutes": pl.Series([dt.datetime(2026, 3, 29) + dt.timedelta(minutes=n * 7) for n in range(60)]),
    "one timestamp": pl.Series([dt.datetime(2026, 3, 29, 1, 2, 3, 4567)]),
}


@pytest.mark.parametrize("name", SPREADS)
def test_each_value_is_in_the_bin_between_its_edges(draw, name):
    column = SPREADS[name]
    marks = draw(pl.DataFrame({"x": column.extend_constant(None, 1)}), kind="histogram")["marks"]
    parse = dt.datetime.fromisoformat if column.dtype.is_temporal() else Decimal
    parsed = [parse(text) for text in column.cast(pl.String)]
    counts = [sum(parse(mark["x"]) <= each < parse(mark["x_end"]) for each in parsed) for mark in marks]
    assert [int(mark["value"]) for mark in marks] == counts
    assert sum(counts) == len(column)
    assert min(2, column.n_unique()) <= len(marks) <= 41


def test_a_large_scatter_counts_every_row(draw):
    rows = pl.select(x=pl.int_range(50_000) % 701, y=pl.int_range(50_000) / 7)
    drawing = draw(rows, kind="scatter")
    expected = rows.group_by(pl.col("x") // 10 * 10, pl.col("y") // 200 * 200).len()
    assert {(float(x), float(y)): n for (x, y), n in values(drawing, "x", "y").items()} == {
        (x, y): n for x, y, n in expected.rows()
    }


@pytest.mark.parametrize("kind", KINDS)
@ON_CPYTHON
def test_no_rows_make_no_marks(draw, kind):
    drawing = draw(SALES.clear(), kind=kind, color="shop")
    assert drawing["marks"] + drawing["boxes"] + drawing["rows"] == []


@ON_CPYTHON
def test_every_type_can_be_counted(draw):
    rows = every_type()
    for name in rows.column_names:
        assert sorted(values(draw(rows, x=name, color=name), "x", "color").values()) == [1, 1, 1], name


@pytest.mark.parametrize(
    ("chart", "message"),
    [
        ({"kind": "histogram", "x": "shop"}, 'needs numbers or dates, but "shop" is String. Choose another'),
        ({"function": "mean", "value": "shop"}, 'A mean needs numbers, but "shop" is String'),
        ({"kind": "box", "y": "shop"}, 'A box plot needs numbers, but "shop" is String'),
        ({"kind": "table", "columns": ["shops"]}, "shops"),
        ({"x": "shops"}, "shops"),
        ({"color": "shops"}, "shops"),
        ({"function": "n_unique", "value": "shops"}, "shops"),
    ],
)
@ON_CPYTHON
def test_an_unsuitable_column_is_named_in_the_error(draw, chart, message):
    with pytest.raises(LiteError, match=message):
        draw(SALES, **chart)


def test_a_figure_sums_up_all_rows(draw):
    def figure(rows, **chart):
        (mark,) = draw(rows, kind="figure", x="gone", **chart)["marks"]
        return mark["value"]

    assert figure(SALES, function="sum", value="value") == str(SALES["value"].sum())
    assert (figure(SALES.clear()), figure(SALES.clear(), function="sum")) == ("0", None)
    assert figure(pl.DataFrame({"day": [dt.date(2026, 3, 1), None]}), function="max") == "2026-03-01"


@ON_CPYTHON
def test_a_table_has_the_first_rows_and_says_so(draw):
    drawing = draw(SALES, kind="table", columns=["value", "shop"], top=4)
    assert [(column["label"], column["type"]) for column in drawing["columns"]] == [
        ("value", "Int64"),
        ("shop", "String"),
    ]
    assert drawing["rows"] == [["1", "a"], ["2", "null"], ["40", None], [None, ""]]
    assert drawing["notes"] == ["The first 4 of 8 rows."]
