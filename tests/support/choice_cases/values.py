"""Choices about types and formats."""

from tests.support.choice_cases.case import SHEETS, Case, book, of_cells, of_records

_VERSIONS = {"Read as numbers": "type", "Keep as text": "type"}
_DATES = {"Day first": "date_format", "Month first": "date_format", "Keep as text": "type"}


def cases():
    return [
        *of_cells(_DATES, day=["03/04/2026"], n=["1"]),
        *of_cells({"Read as numbers, without %": "unit"}, share=["15%"], n=["1"]),
        *of_cells({"Read as 1.250": "number_format", "Read as 1250": "number_format"}, sum=["1,250"], n=["1"]),
        *of_cells({'Read "${x}" as empty': "null_values"}, m=["1", "2", "3", "4", "${x}"], n=list("12345")),
        *of_cells({"Read as dates": "date_format"}, date=["45000"], n=["1"]),
        *of_cells({"Day first, in 1958": "date_format"}, born=["16.07.58"], n=["1"]),
        *of_cells({"DR is negative": "signs"}, sum=["5.00 DR", "1.50 CR"], n=["1", "2"]),
        *of_cells({"Read both as decimal marks": "number_format"}, sum=["1.5", "2,5"], n=["1", "2"]),
        *of_cells({"Read as whole numbers": "type"}, change=["+5"], n=["1"]),
        Case("formats/inference/ambiguities.py", {"In 1958": "first_year"}, "a.csv", "d,n\n16.07.58,1\n", {"columns": {"d": {"date_format": "%d.%m.%y"}}}, ("read",)),
        *of_records({"Read as Whole number (Int64)": "type"}, n="12"),
        *of_records(_DATES, day="03/04/2026"),
        Case("formats/inference/ambiguities.py", {"Read as exact cents": "type"}, "a.xlsx", book(["sum"], [1234.56 + 2e-12])),
        Case("formats/inference/ambiguities.py", _VERSIONS, data={"v": ["1.10", "1.1"]}, kinds=SHEETS),
        Case("formats/inference/ambiguities.py", _VERSIONS, "a.csv", b"v,n\n1.10,1\n1.1,2\n", kinds=("read",)),
        Case(
            "formats/inference/ambiguities.py", {"Day first": "date_format"}, kinds=SHEETS,
            settings={"columns": [{"name": "n"}, {"name": "0", "type": "Date"}], "rows": [["1", "03/04/2026"]]},
        ),
    ]  # fmt: skip
