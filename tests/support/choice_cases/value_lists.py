"""Choices about the values of a column."""

from tests.support.choice_cases.case import Case, sql


def cases():
    bikes = sql("bikes", "from (values ('Road'), ('Rood')) t(bike)")
    return [
        Case("nodes/filter_report.py", {'Use "Road"': "value"}, settings={"conditions": [{"column": "bike", "value": "road"}]}, kinds=("filter",), before=(bikes,)),
    ]  # fmt: skip
