"""A read from the parse cache gives what a read of the files gives. tests/page/test_parse_cache.py has its storage."""

import json
from pathlib import Path

import msgspec
import pytest

import lite
from lite.formats.reading.parsed_file import StoredNotice
from lite.notices import Change, Choice, Notice
from tests.support.remote import evaluate

VISITS = (Path(__file__).parents[1] / "support" / "visits.py").read_text()
ROWS = 2_100


@pytest.fixture
def visits(browser_engine):
    scope = {"__name__": "lite.api.visits"}  # Objects of that package stay in the worker.
    made = evaluate(browser_engine.fresh(), "exec(code, scope) or scope['Visits']()", code=VISITS, scope=scope)
    yield made
    made.end()


@pytest.fixture
def orders(file):
    """Its last rows are malformed, are empty, widen a type and settle a date format."""
    lines = [f"{n},{n % 7},03/04/2026,05/06/2026,0{n % 90},{n % 2 > 0},0.{n:020}1,ü{n}" for n in range(ROWS)]
    last = ["1,2,3,4,5,6,7,8,9", ",,,,,,,", "7,2.5,25/04/2026,,,,,"]
    return file("\n".join(["id,amount,day,due,code,paid,exact,note", *lines, *last]) + "\n", "orders.csv")


def test_an_entry_gains_columns_and_damage_to_it_changes_nothing(visits, orders):
    few = visits.read(orders, ["amount"], bad_rows="reject")
    assert (few[0], len(few[1]), len(few[2])) == ({"amount": lite.Float64}, ROWS + 1, 1)
    visits.next()
    assert (visits.read(orders, ["amount"], bad_rows="reject"), visits.has_parsed()) == (few, False)
    whole = visits.read(orders, bad_rows="reject")
    assert (whole[0]["amount"], whole[0]["day"], whole[0]["due"]) == (lite.Float64, lite.Date, lite.String)
    assert any(notice.choices for notice in whole[3])
    visits.next()
    for _ in range(2):  # from the disk, and then from memory
        assert (visits.read(orders, bad_rows="reject"), visits.has_parsed()) == (whole, False)
    for share, is_cut in [(0.5, False), (0.999, False), (0.5, True)]:
        visits.next()
        visits.damage(share, is_cut)
        assert (visits.read(orders, bad_rows="reject"), visits.has_parsed()) == (whole, True)
    visits.next()
    assert (visits.read(orders, bad_rows="reject"), visits.has_parsed()) == (whole, False)


def test_an_entry_serves_only_the_same_files_settings_and_names(visits, file, tmp_path):
    file("Id,code\n1,NA\n", "in/a.csv")

    def read_anew(**options):
        visits.next()
        schema, rows, *_ = visits.read(tmp_path / "in", **options)
        return list(schema), rows, visits.has_parsed()

    assert read_anew() == (["Id", "code"], [(1, "NA")], True)
    assert read_anew() == (["Id", "code"], [(1, "NA")], False)
    assert read_anew(null_values=["NA"]) == (["Id", "code"], [(1, None)], True)
    assert read_anew(known=["id"]) == (["id", "code"], [(1, "NA")], True)
    file("Id,code\n2,NA\n", "in/a.csv")
    assert read_anew() == (["Id", "code"], [(2, "NA")], True)
    file("Id,code\n2.5,b\n", "in/b.csv")
    assert read_anew() == (["Id", "code"], [(2.0, "NA"), (2.5, "b")], True)


def test_nested_values_and_instants_come_back(visits, file):
    rows = [{"at": "2026-01-01T10:00:00+02:00", "tags": [{"k": "a", "v": [1, None]}], "no": None}, {"tags": []}]
    path = file(json.dumps(rows), "rows.json")
    parsed = visits.read(path)
    visits.next()
    assert (visits.read(path), visits.has_parsed()) == (parsed, False)


def test_a_stored_choice_can_still_remove_a_setting():
    choice = Choice("Clear", ("columns", 0), msgspec.UNSET, also=(Change(("a",), None), Change(("b",), msgspec.UNSET)))
    notice = Notice("Text", "warning", (choice,))
    assert StoredNotice.of(notice).restored() == notice
