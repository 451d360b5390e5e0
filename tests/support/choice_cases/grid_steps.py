"""Choices of the steps that the grid's actions make."""

from tests.support.choice_cases.case import Case, sql


def cases():
    orders = {"Like 31/12/2026": "format", "Like 12/31/2026": "format"}
    days = sql("days", "select '03/04/2026' as day")
    return [
        Case("nodes/text_to_date.py", orders, settings={"columns": ["day"]}, kinds=("text_to_date",), before=(days,))
    ]
