"""An import tells all that a read would."""

import openpyxl
import pytest

import lite
from lite.errors import LiteWarning
from tests.support.oracles import flow


@pytest.fixture
def book(tmp_path):
    book = openpyxl.Workbook()
    for row in [("item", "amount"), ("a", 1), ("b", 2), ("c", 4), ("Total", 7)]:
        book.active.append(row)
    book.create_sheet("Returns").append(["item"])
    book.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


def assert_all_told(texts):
    assert [any(word in text for text in texts) for word in ("total", "Returns")] == [True, True], texts


def test_python_warns_of_other_sheets_and_a_total_row(book):
    with pytest.warns(LiteWarning) as caught:
        lite.import_catalog_table(book, "t")
    assert_all_told([str(each.message) for each in caught])


def test_the_step_reports_them(api, book):
    steps = flow(("bring", "manage_table", {"action": "import", "table": "t", "path": book.name}))
    notices = api.open_flow(steps, files=book.parent).run().notices
    assert_all_told([each.text for each in notices if each.level == "warning" and not each.choices])
