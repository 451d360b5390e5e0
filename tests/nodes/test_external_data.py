"""A host's table is read as a file is: with settings, questions and rejects."""

import datetime
from decimal import Decimal

import pyarrow as pa
import pytest

import lite
from lite import errors
from tests.support.oracles import flow

TYPED = {"columns": {"n": {"type": "Int64"}, "price": {"type": "Decimal(18, 2)"}}}


def reading(settings):
    return flow(
        ("in", "external_data", {"name": "t", **settings}),
        ("rows", "external_output", {"name": "rows"}, "in"),
        ("rejects", "external_output", {"name": "rejects"}, {"node": "in", "output": "rejects"}),
    )


@pytest.mark.parametrize("form", ["file", "columns"])
def test_a_row_that_does_not_fit_a_type_is_rejected_on_request(form, file):
    given = {"t": file("n,price\n1,0.10\ntwo,3\n") if form == "file" else {"n": ["1", "two"], "price": ["0.10", "3"]}}
    with pytest.raises(errors.DataError, match="two"):
        lite.open_flow(reading(TYPED)).run(inputs=given)

    opened, script = lite.open_flow(reading(TYPED | {"bad_rows": "reject"})), {"__name__": "exported"}
    exec(opened.to_python(inputs=given), script)
    for outputs in (opened.run(inputs=given).outputs, script["run"](given)):
        assert outputs["rows"].rows() == [(1, Decimal("0.10"))]
        assert pa.table(outputs["rejects"])["raw"].to_pylist() == ["two,3" if form == "file" else "two\t3"]


def test_the_answer_to_a_question_is_a_setting_of_the_node(file):
    given = {"t": file("day\n03/04/2026\n")}
    (question,) = lite.open_flow(reading({})).run(inputs=given).notices
    days = set()
    for choice in question.choices:
        settings = choice.value
        for key in reversed(choice.path):
            settings = {key: settings}
        days.add(lite.open_flow(reading(settings)).run(inputs=given).outputs["rows"].item())
    assert days >= {datetime.date(2026, 4, 3), datetime.date(2026, 3, 4)}
