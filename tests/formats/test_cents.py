"""Amounts that a spreadsheet's formulas have left with floating-point error."""

from decimal import Decimal

import openpyxl
import pytest

from lite import errors
from tests.support.oracles import columns

CENTS = {"amount": {"type": "Decimal(18, 2)"}}
COMPUTED = {
    0.1 + 0.2: "0.30",
    1250.75 - 1250.7: "0.05",
    0.3 - (0.1 + 0.2): "0.00",
    98765432.1 + 0.1 + 0.1: "98765432.30",
}


@pytest.fixture
def sheet(tmp_path):
    def save(*amounts):
        workbook = openpyxl.Workbook()
        workbook.active.append(["amount"])
        for row, amount in enumerate(amounts, 2):
            # openpyxl would round a float to 16 digits.
            workbook.active.cell(row, 1, str(amount)).data_type = "s" if isinstance(amount, str) else "n"
        workbook.save(tmp_path / "ledger.xlsx")
        return tmp_path / "ledger.xlsx"

    return save


def test_amounts_are_not_rounded_until_exact_cents_are_chosen(api, sheet):
    frame = api.read(path := sheet(*COMPUTED))
    assert columns(frame)["amount"] == list(COMPUTED)
    (offer,) = (choice for notice in frame.collect().notices for choice in notice.choices)
    exact = api.read(path, columns={"amount": {"type": offer.value}})
    assert columns(exact)["amount"] == list(map(Decimal, COMPUTED.values()))


@pytest.mark.parametrize("api", ["cpython"], indirect=True)
def test_a_real_fraction_of_a_cent_is_refused(api, sheet):
    for amount in (100 / 3, 0.30000001, 0.305):
        assert api.read(sheet(0.1 + 0.2, amount)).collect().notices == []
        with pytest.raises(errors.DataError, match="row 3"):
            api.read(sheet(0.1 + 0.2, amount), columns=CENTS).collect()
    beside_text = api.read(sheet(0.1 + 0.2, "open", "1234567890123456.78"), columns=CENTS, bad_rows="reject")
    assert columns(beside_text)["amount"] == [Decimal("0.30"), Decimal("1234567890123456.78")]
