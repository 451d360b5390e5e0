"""A total must not be mistaken for data, nor data for a footer."""

import datetime as dt

import openpyxl
import polars as pl
import pytest

import lite
from tests.support.oracles import assert_same, columns

HEADER = ["entry", "memo", "account", "amount"]
ROWS = [[f"E{number}", "rent", "A", amount] for number, amount in enumerate([1000.1, 250.45, -0.2, 0.4], 1)]
AMOUNTS = [row[3] for row in ROWS]


@pytest.fixture(params=["csv", "xlsx"])
def read(request, tmp_path):
    def read(*below, rows=ROWS, **settings):
        path, cells = tmp_path / f"{len(list(tmp_path.iterdir()))}.{request.param}", [HEADER, *rows, *below]
        if request.param == "csv":
            lines = (";".join("" if c is None else str(c).replace(".", ",") for c in row) for row in cells)
            path.write_text("\n".join(lines))
        else:
            workbook = openpyxl.Workbook()
            for row in cells:
                workbook.active.append(row)
            workbook.save(path)
        frame = lite.read(path, **settings)
        notices = frame.collect().notices
        return columns(frame)["amount"], [each for each in notices if each.level == "warning"], notices

    return read


def answer(choice):
    return {choice.path[0]: choice.value}


@pytest.mark.parametrize(
    "footer",
    [
        [["Total", None, None, 1250.75]],
        [["Transactions Total", None, None, 1250.75]],
        [["Total amount", None, None, 1250.75]],
        [[None, "Total for the period January 2026", None, 1250.75]],
        [["Subtotal", None, None, 1250.75], ["Grand total:", None, None, 1250.75]],
        [["Subtotal", None, None, 1250.75], ["Total", None, None, 2501.5]],
        [["Summe", None, None, 1250.75], [None] * 4, ["Printed by Ada", None, None, None]],
    ],
)
def test_a_total_that_adds_up_is_left_out_with_an_offer_to_keep_it(read, footer):
    amounts, warnings, notices = read(*footer)
    assert (amounts, warnings) == (AMOUNTS, [])
    (messages,) = (each for each in notices if each.text.startswith("Left out the total row"))
    amounts, warnings, _ = read(*footer, **answer(messages.choices[0]))
    assert (amounts, warnings) == (AMOUNTS + [row[3] for row in footer if any(row)], [])


@pytest.mark.parametrize(
    "footer",
    [[[None, None, None, 1250.75]], [["Subtotal", None, None, 1250.35], ["Grand total", None, None, 1250.75]]],
)
def test_the_rule_that_drops_an_unverified_total_keeps_all_rows_of_a_file_without_one(read, footer):
    amounts, (offer,), _ = read(*footer)
    assert len(amounts) == len(ROWS + footer) and "looks like a total" in offer.text
    rule = answer(offer.choices[0])
    amounts, warnings, notices = read(*footer, **rule)
    assert (amounts, warnings) == (AMOUNTS, [])
    assert 'The rows add up to the total row in "amount".' in [each.text for each in notices]
    assert read(**rule)[:2] == (AMOUNTS, [])
    assert read(["Total Energies", "fuel", "B", 60], **rule)[:2] == ([*AMOUNTS, 60], [])


def test_a_flow_that_skips_its_total_by_row_count_loses_no_second_row(read):
    assert read(["Total", None, None, 1250.75], skip_footer=1)[:2] == (AMOUNTS, [])
    last = ["Total", "fuel", "B", 1250.75]
    assert read(last, ["Total", None, None, 2501.5], skip_footer=1)[0] == [*AMOUNTS, 1250.75]


def test_subtotals_are_left_out_with_their_total(read):
    fuel = ["Total Energies", "fuel", "B", 7]
    rows = [*ROWS[:2], ["North Total", None, None, 1250.55], fuel, *ROWS[2:], ["South Total", None, None, 7.2]]
    expected = [*AMOUNTS[:2], 7, *AMOUNTS[2:]], []
    assert read(["Grand Total", None, None, 1257.75], rows=rows)[:2] == read(rows=rows)[:2] == expected


def test_a_total_above_the_rows_is_left_out(read):
    assert read(rows=[["Total", None, None, 1250.75], *ROWS])[:2] == (AMOUNTS, [])


@pytest.mark.parametrize(
    ("text", "height"),
    [
        ("name,n\nShell,50\nTotal Energies,50\n", 2),
        ("id,name,n\n1,Shell,50\n2,BP,70\n3,Total,60\n", 3),
        ("name,n\na,1\nb,2\nc,3\n", 3),
        ("name,n\na,1\nb,2\nDim sum,3\n", 3),
        ("name,n\na,1.5\nb,2.5\nTotal,40\n", 3),
        ("name,n\na,1\nb,1\nColgate Total,2\nc,9\n", 4),
        ("name,n,m\na,1,1\nb,2,1\nc,3,1\nTotal,6,999\n", 4),
        ("name,n,price\na,1,10\nb,2,20\nc,3,30\nTotal,6,20\n", 3),
        ('name,n\na,"$1,000.50"\nb,($0.25)\nTOTAL,"$1,000.25"\n', 2),
        ("name;n\na;1.000,50 €\nb;2,00- \nGesamt;998,50 €\n", 2),
        ("name,n\na,5\nb,-5\nTotal,0\n", 2),
        ("name,n\nTotal,0\n", 0),
        ('name,n\n"a\nTotal,1",1\n,\nb,2\nTotal,3\n', 2),
    ],
)
def test_a_row_is_left_out_only_if_both_its_label_and_its_numbers_mark_a_total(file, text, height):
    assert lite.read(file(text)).collect().height == height


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_the_label_of_a_total_does_not_affect_the_types(api, file, tmp_path, suffix):
    rows = [[dt.date(2026, 1, 1) + dt.timedelta(days), days, days / 8] for days in range(300)]
    cells = [["day", "n", "amount"], *rows, ["Total", 44850, 5606.25]]
    path = file("\n".join(",".join(map(str, row)) for row in cells))
    if suffix == "xlsx":
        workbook = openpyxl.Workbook()
        for row in cells:
            workbook.active.append(row)
        workbook.save(path := tmp_path / "book.xlsx")
    assert_same(api.read(path), pl.DataFrame(rows, schema=cells[0], orient="row"))
    assert len(columns(api.read(path, total_row="keep"))["n"]) == 301


def test_a_total_that_is_a_cent_off_is_reported(read):
    (warning,) = read(["Total", None, None, 1250.76], skip_footer=1)[1]
    assert warning.text.replace("1250,76", "1250.76") == (
        'The total row has 1250.76 for "amount", but the rows add up to 1250.75.'
    )


def test_a_total_with_no_saved_result_is_pointed_out(read):
    assert any("looks like a total" in each.text for each in read(["Total", None, None, None])[1])


@pytest.mark.parametrize("rows", [ROWS, ROWS[:1], [*ROWS, ["E5", None, None, 3.5]]])
def test_data_where_last_month_had_its_total_is_reported(read, rows):
    (warning,) = read(rows=rows, skip_footer=1)[1]
    assert rows[-1][0] in warning.text and "looks like data" in warning.text
    assert read(rows=rows, skip_footer=warning.choices[0].value)[:2] == ([row[3] for row in rows], [])


def test_one_notice_reports_the_totals_of_a_stack(file, tmp_path):
    for number in range(35):
        file(f"id,n\na,{number}\n" + f"Total,{number}\n" * (number > 0), f"in/{number}.csv")
    frame = lite.read(tmp_path / "in").collect()
    assert columns(frame)["n"] == list(range(35))
    assert '"1.csv", "2.csv", "3.csv" and 31 more: Left out the total row.' in [each.text for each in frame.notices]
