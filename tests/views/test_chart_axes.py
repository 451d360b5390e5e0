"""The order of a chart's labels, and the periods that it shows."""

import datetime as dt

import polars as pl
import pytest

pytestmark = pytest.mark.parametrize("api", ["cpython"], indirect=True)
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
FINANCIAL_YEAR = MONTHS[3:] + MONTHS[:3]
STARTS = pl.date_range(dt.date(2022, 1, 1), dt.date(2025, 12, 1), "1mo", eager=True)


def table(labels):
    return pl.DataFrame({"x": labels, "n": [at * 7 % 50 for at in range(len(labels))]})


def labels(draw, given, **chart):
    return draw(table(given), x="x", function="sum", value="n", **chart)["x"]["values"]


@pytest.mark.parametrize("kind", ["bar", "line", "heat_map"])
@pytest.mark.parametrize(
    "given",
    [
        MONTHS,
        FINANCIAL_YEAR,
        ["Sunday", "Monday", "Friday"],
        ["low", "medium", None, "high"],
        STARTS.head(24).dt.strftime("%b %Y").to_list(),
        STARTS.dt.strftime("%Y-%m").to_list(),
        [f"shop {number}" for number in range(100, 0, -1)],
    ],
)
def test_every_label_is_shown_in_the_order_of_the_table(draw, kind, given):
    assert labels(draw, given, kind=kind) == given


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (sorted(MONTHS), MONTHS),
        (["Dec 24", "Feb 25", "Jan 25"], ["Dec 24", "Jan 25", "Feb 25"]),
        (["Wed", "Mon", "Fri", "Mon", "Tue"], ["Mon", "Tue", "Wed", "Fri"]),
        (["2025-Q2", "2025-Q1", "2025-Q2"], ["2025-Q1", "2025-Q2"]),
        (FINANCIAL_YEAR * 2, FINANCIAL_YEAR),
        (["Mar", "Jan", "Apr", "Feb"], ["Mar", "Jan", "Apr", "Feb"]),
    ],
)
def test_periods_follow_the_calendar_where_the_order_of_the_table_is_an_accident(draw, given, expected):
    assert labels(draw, given) == expected


def test_labels_can_be_ordered_and_cut_to_a_top(draw):
    rows = pl.DataFrame({"x": ["item 10", "Bob", "item 2", "alice", None], "n": [5, -90, None, 7, 1]})

    def drawn(**chart):
        return draw(rows, function="sum", **chart)

    assert drawn(order="largest")["x"]["values"] == ["alice", "item 10", None, "Bob", "item 2"]
    assert drawn(order="ascending")["x"]["values"] == ["alice", "Bob", "item 2", "item 10", None]
    assert drawn(order="descending")["x"]["values"] == ["item 10", "item 2", "Bob", "alice", None]
    assert drawn(top=2, order="table")["x"]["values"] == ["item 10", "alice"]
    assert drawn(top=2, order="smallest")["x"]["values"] == ["Bob", None]
    top = drawn(top=2)
    assert [mark["x"] for mark in top["marks"]] == ["alice", "item 10"]
    assert top["notes"] == ['The 2 largest of 5 values of "x". The rest have 3 rows.']
    assert labels(draw, [2025, 2023, 2024], order="table") == ["2025", "2023", "2024"]
    assert labels(draw, range(5000), top=2) == ["7", "57"]


@pytest.mark.parametrize("kind", ["bar", "line", "area", "histogram", "heat_map"])
@pytest.mark.parametrize(
    ("series", "date_format"),
    [
        (STARTS, "%b %Y"),
        (STARTS.dt.month_end(), "%b %Y"),
        (STARTS.cast(pl.Datetime), "%b %Y"),
        (STARTS.gather_every(3), "Q%q %Y"),
        (pl.date_range(dt.date(2001, 12, 31), dt.date(2026, 1, 1), "1y", eager=True), "%Y"),
        (pl.Series(range(2010, 2026)), None),
        (pl.Series(range(2010, 2026), dtype=pl.Float64), None),
    ],
)
def test_each_period_has_its_place_and_a_missing_one_stays_empty(draw, kind, series, date_format):
    given = pl.concat([series[:5], series[6:]]).reverse()
    drawing = draw(table(given), kind=kind, x="x", y="n")
    texts = list(map(str, series))
    assert (drawing["x"]["kind"], drawing["x"]["values"]) == ("period", texts)
    assert (drawing["x"]["format"] or {}).get("date_format") == date_format
    assert [mark["x"] for mark in drawing["marks"]] == texts[:5] + texts[6:]


def test_days_weeks_and_months_as_text_have_gaps_too(draw):
    days = pl.date_range(dt.date(2025, 1, 1), dt.date(2025, 12, 31), eager=True)
    for series in (days, days.gather_every(7), days.filter(days.dt.weekday() < 6), STARTS.dt.strftime("%Y-%m")):
        assert labels(draw, pl.concat([series[:9], series[11:]])) == list(map(str, series))


def test_scattered_days_and_codes_are_no_series(draw):
    days = [dt.date(2025, 1, 3), dt.date(2025, 1, 4), dt.date(2025, 6, 20)]
    assert draw(table(days), kind="line")["x"]["kind"] == "time"
    assert labels(draw, [7, 1000, 8]) == ["7", "8", "1000"]
    many = draw(table([dt.date(2020, 1, 1) + dt.timedelta(number**2) for number in range(45)]), x="x")
    assert many["notes"] == ['"x" is grouped in steps of 1 month.']


def test_months_written_as_numbers_are_evenly_spaced(draw):
    assert labels(draw, [202411, 202412, 202502], kind="line") == ["202411", "202412", "202501", "202502"]


@pytest.mark.parametrize("kind", ["bar", "histogram"])
def test_many_years_of_days_are_grouped_by_month(draw, kind):
    days = pl.date_range(dt.date(2014, 1, 1), dt.date(2025, 12, 31), eager=True)
    marks = draw(table(days), kind=kind, x="x")["marks"]
    expected = days.dt.truncate("1mo").value_counts().rows()
    assert {mark["x"]: int(mark["value"]) for mark in marks} == {str(month): count for month, count in expected}
