"""The frame API against real Polars: values, types and order."""

import datetime as dt

import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, strategies as st

from lite import errors
from tests.support.oracles import assert_same, columns, table
from tests.support.samples import every_type

SCHEMA = {"k": pl.String, "K": pl.Int8, "n": pl.Int64, "x": pl.Float64, "d": pl.Date, "b": pl.Boolean}
ROWS = st.lists(
    st.tuples(
        st.sampled_from([None, "", "a", "A", "é", "it's"]),
        st.none() | st.integers(-2, 2),
        st.none() | st.integers(-(10**9), 10**9),
        st.sampled_from([None, 0.0, -1.5, 2.25, 1e9, float("nan"), float("inf")]),
        st.none() | st.dates(dt.date(1960, 1, 1), dt.date(2100, 1, 1)),
        st.none() | st.booleans(),
    ),
    max_size=12,
)
FRAMES = ROWS.map(lambda rows: pl.DataFrame(rows, SCHEMA, orient="row"))


def check(api, data, steps):
    assert_same(steps(api, api.from_arrow(data)), steps(pl, data.lazy()))


@given(FRAMES)
def test_expressions(api, data):
    def steps(p, frame):
        n, x, k, b = map(p.col, "nxkb")
        return frame.with_columns(
            sum=n + p.col("K"), scaled=2 * n - 1, ratio=n / p.col("K"), mixed=x * n, joined=k + "!", minus=-x,
            more=x > 1, either=b | (n < 0), both=~b & k.is_not_null(), listed=k.is_in(["a", "é"]),
            within=n.is_between(0, 1000), filled=n.fill_null(0), late=p.col("d") >= dt.date(2000, 1, 1),
            found=k.str.contains("^[aA]"), quoted=k.str.contains("'", literal=True), text=x.cast(p.String),
            whole=x.cast(p.Int32, strict=False), share=n - n.max(),
        )  # fmt: skip

    check(api, data, steps)


@given(FRAMES)
def test_aggregations(api, data):
    def steps(p, frame):
        numeric = ["sum", "mean", "median", "min", "max", "std", "var"]
        wanted = [(c, f) for c in "Knx" for f in numeric if (c, f) != ("x", "median")]
        wanted += [(c, f) for c in "ndb" for f in ["count", "n_unique", "first", "last", "min"]][1:]
        exprs = {f"{c}_{f}": getattr(p.col(c), f)() for c, f in wanted}
        return frame.group_by("k", maintain_order=True).agg(
            p.len(), joined=p.col("n").str.join(",") if p is api else p.col("n").cast(p.String).str.join(","), **exprs
        )

    check(api, data, steps)


@given(FRAMES, st.booleans(), st.booleans())
def test_sort_is_stable_and_carries_through_later_steps(api, data, descending, nulls_last):
    def steps(p, frame):
        stable = {"maintain_order": True} if p is pl else {}
        ordered = frame.sort("k", "x", descending=[descending, False], nulls_last=nulls_last, **stable)
        return ordered.filter(p.col("K") != 1).drop("k").slice(1, 7).rename({"n": "k"})

    check(api, data, steps)


@pytest.mark.parametrize("how", ["inner", "left", "right", "full", "semi", "anti", "cross"])
@given(left=FRAMES, right=FRAMES)
def test_joins(api, how, left, right):
    on = None if how == "cross" else ["k"]
    order = "left" if how in ("semi", "anti") else "right_left" if how == "right" else "left_right"
    ours = api.from_arrow(left).join(api.from_arrow(right), on, how)
    assert_same(ours, left.join(right, on, how, maintain_order=order))


def test_a_frame_joins_to_itself(api):
    frame = api.from_dict({"id": [1, 2, 3], "boss": [None, 1, 1]}).sort("id", descending=True)
    joined = frame.join(frame, how="left", left_on="boss", right_on="id")
    assert columns(joined) == {"id": [3, 2, 1], "boss": [1, 1, None], "boss_right": [None, None, None]}


def test_order_holds_across_many_row_groups(api):
    data = pl.DataFrame({"i": range(300_000)}).with_columns(k=pl.col("i") * 7919 % 1000)
    lookup = pl.DataFrame({"k": range(0, 1000, 2)}).with_columns(v=pl.col("k") * 2)
    kept = api.from_arrow(data).filter(api.col("k").is_in(list(range(0, 1000, 3))))
    expected = data.filter(pl.col("k") % 3 == 0)
    assert_same(kept, expected)
    assert_same(
        kept.join(api.from_arrow(lookup), "k", "left"), expected.join(lookup, "k", "left", maintain_order="left")
    )


def test_every_type_comes_back_as_it_went_in(api):
    assert table(api.from_arrow(every_type())).equals(every_type())
    assert table(api.from_arrow(every_type()).head(0)).equals(every_type().slice(0, 0))


def test_python_values_keep_their_types(api):
    data = {
        "big": [2**63, 1],
        "when": [dt.datetime(2026, 1, 1, 8, tzinfo=dt.UTC), None],
        "span": [dt.timedelta(days=1, microseconds=1), None],
        "clock": [dt.time(8, 15), None],
        "nested": [{"b": [1.5], "a": dt.date(2026, 1, 1)}, None],
    }
    assert columns(api.from_dict(data)) == data


def test_aggregating_no_rows_gives_one_row(api):
    empty = pl.DataFrame(schema=SCHEMA)
    check(
        api, empty, lambda p, frame: frame.select(p.col("n").sum(), p.col("x").mean(), p.col("k").n_unique(), p.len())
    )


def test_a_sum_of_cents_is_exact(api):
    assert columns(api.from_dict({"x": [0.1] * 10_000}).select(api.col("x").sum())) == {"x": [1000.0]}


def test_overflow_is_an_error_where_polars_would_wrap(api):
    frame = api.from_arrow(pa.table({"n": pa.array([2**31 - 1, 1], pa.int32())}))
    with pytest.raises(errors.DataError):
        frame.select(api.col("n").sum()).collect()
    assert columns(frame.select(api.col("n").sum(wide=True))) == {"n": [2**31]}


@pytest.mark.parametrize(
    ("value", "dtype"),
    [(5.7, "Int64"), ("1.5", "Int64"), ("0x10", "Int64"), (300, "Int8"), (2**53 + 1, "Float64"), (1.005, "Decimal(9, 2)"),
     (dt.datetime(2026, 1, 1, 8), "Date"), (2, "Boolean"), ("2026-02-30", "Date"), (float("nan"), "Int64")],
)  # fmt: skip
def test_an_exact_cast_refuses_what_it_would_change(api, value, dtype):
    with pytest.raises(errors.DataError, match=r'Column "v" holds ".+", which does not fit'):
        api.from_dict({"v": [value]}).select(api.col("v").cast(dtype, exact=True)).collect()


def test_an_exact_cast_accepts_values_that_it_does_not_change(api):
    frame = api.from_dict({"a": [5.0], "b": [" 007 "], "c": [0.1], "d": [dt.datetime(2026, 1, 1)], "e": [19.99]})
    wanted = {"a": "Int8", "b": "Int64", "c": "Float32", "d": "Date", "e": "Decimal(9, 2)"}
    cast = frame.select([api.col(name).cast(dtype, exact=True).cast("String") for name, dtype in wanted.items()])
    assert cast.collect().rows() == [("5", "7", "0.1", "2026-01-01", "19.99")]


def test_an_error_names_the_mistake(api):
    frame = api.from_dict({"Amount": [1], "code": ["1"]})
    with pytest.raises(errors.ColumnNotFoundError, match='no column "amount". Did you mean "Amount"'):
        frame.select("amount").collect()
    with pytest.raises(errors.SchemaError, match=r'join on column "Amount" \(Int64\) and column "code" \(String\)'):
        frame.join(frame, left_on="Amount", right_on="code").collect()
    with pytest.raises(errors.DuplicateColumnError):
        frame.rename({"code": "Amount"}).collect()


@given(st.text(st.characters(codec="utf-8"), min_size=1), st.text(st.characters(codec="utf-8")))
def test_any_name_and_any_text_stay_text(api, name, value):
    name = name.replace("\0", "0")
    frame = api.from_dict({name: [value, value + "x"]})
    assert columns(frame.filter(api.col(name) == value)) == {name: [value]}


def test_keys_that_differ_never_match_by_way_of_a_float(api):
    with pytest.raises(errors.DataError, match="9007199254740993"):
        api.from_dict({"k": [2**53 + 1]}).join(api.from_dict({"k": [2.0**53]}), "k").collect()
