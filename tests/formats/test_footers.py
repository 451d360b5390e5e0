"""A total must not pass for data, nor data for a footer."""

import openpyxl
import pytest

import lite
from tests.support.oracles import columns

HEADER = ["entry", "memo", "account", "amount"]
ROWS = [[f"E{number}", "rent", "A", amount] for number, amount in enumerate([1000.1, 250.45, -0.2, 0.4], 1)]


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


@pytest.mark.parametrize(
    "footer",
    [
        [["Total", None, None, 1250.75]],
        [[None, "Total for the period January 2026", None, 1250.75]],
        [[None, None, None, 1250.75]],
        [["Subtotal", None, None, 1250.35], ["Grand total", None, None, 1250.75]],
        [["Summe", None, None, 1250.75], [None] * 4, ["Printed by Ada", None, None, None]],
    ],
)
def test_a_total_is_pointed_out_and_then_holds_the_rows_to_account(read, footer):
    (offer,) = (each for each in read(*footer)[1] if "looks like a total" in each.text)
    amounts, warnings, notices = read(*footer, skip_footer=offer.choices[0].value)
    assert (amounts, warnings) == ([row[3] for row in ROWS], [])
    assert 'The rows add up to the total row in "amount".' in [each.text for each in notices]


def test_a_total_that_is_a_cent_off_is_told(read):
    (warning,) = read(["Total", None, None, 1250.76], skip_footer=1)[1]
    assert warning.text.replace("1250,76", "1250.76") == (
        'The total row has 1250.76 for "amount", but the rows add up to 1250.75.'
    )


def test_a_total_with_no_saved_result_is_pointed_out(read):
    assert any("looks like a total" in each.text for each in read(["Total", None, None, None])[1])


@pytest.mark.parametrize("rows", [ROWS, ROWS[:1], [*ROWS, ["E5", None, None, 3.5]]])
def test_data_where_last_month_had_its_total_is_told(read, rows):
    (warning,) = read(rows=rows, skip_footer=1)[1]
    assert rows[-1][0] in warning.text and "looks like data" in warning.text
    assert read(rows=rows, skip_footer=warning.choices[0].value)[:2] == ([row[3] for row in rows], [])
