import datetime as dt

import polars as pl
import pytest

import lite
from lite import errors
from tests.support.oracles import assert_same
from tests.support.steps import after, cells, told, with_step


def test_two_header_rows_are_joined_and_the_types_found_again(api):
    table = cells(
        a=["Title", None, "Store", "York", "Store"],
        b=[None, "Jan", "Sales", "1,200.5", "Sales"],
        c=[None, None, "Code", "007", "Code"],
        d=[None, "Feb", "Day", "31/01/2026", "Day"],
        e=[None] * 5,
    )
    assert after(api, "use_row_as_headers", {"row": 2, "rows": 2}, table) == {
        "Store": ["York"],
        "Jan Sales": [1200.5],
        "Jan Code": ["007"],
        "Feb Day": [dt.date(2026, 1, 31)],
        "e": [None],
    }
    text = told(api, "use_row_as_headers", {"row": 2, "rows": 2}, table)
    assert "1 row above the headers" in text and "1 row where the headers are repeated" in text


def test_headers_from_numbers_repeats_and_the_current_names():
    table = cells(**{"Year__Float64": [1, 2020, 2020], "Column 2": [2, 2020, 2020]})
    assert after(lite, "use_row_as_headers", {"row": 2, "keep_above": True}, table) == {
        "2020": [1.0, 2020.0],
        "2020_2": [2, 2020],
    }
    assert list(after(lite, "use_row_as_headers", {"with_names": True}, table)) == ["Year 1", "Year 2"]
    with pytest.raises(errors.DataError, match="no row 4"):
        after(lite, "use_row_as_headers", {"row": 4}, table)


def test_transposing_twice_gives_the_table_back(api):
    table = cells(name=["a", "b"], n=[1, None], x=[2.0, 0.5], day=["2026-01-31", None], code=["007", "1"])
    turned = after(api, "transpose", {}, table)
    assert turned["a"] == ["1", "2", "2026-01-31", "007"]
    assert after(api, "transpose", {}, cells(**turned)) == after(api, "select", {}, table)


@pytest.mark.parametrize("given", [{}, {"include_header": True}, {"column_names": ["p", "q"]}])
def test_transpose_is_that_of_polars(given):
    data = {"a": [1, None], "b": [2.5, 4.0]}
    assert_same(lite.from_dict(data).transpose(**given), pl.DataFrame(data).transpose(**given))


def test_a_long_table_is_not_transposed():
    with pytest.raises(errors.LimitError, match="1,000 rows"):
        lite.from_dict({"n": range(1001)}).transpose()


def test_one_answer_about_the_dates_sets_the_types_of_all_their_columns():
    table = cells(a=["from", "01/02/2026"], b=["to", "03/04/2026"])
    (question,) = (each for each in with_step(lite, "use_row_as_headers", {}, table).run().notices if each.choices)
    assert [change.path[:2] for change in question.choices[0].changes] == [("types", "from"), ("types", "to")]
    types = {change.path[1]: {change.path[2]: change.value} for change in question.choices[0].changes}
    assert after(lite, "use_row_as_headers", {"types": types}, table)["to"] == [dt.date(2026, 4, 3)]
