"""Choices about a workbook's sheets."""

from tests.support.choice_cases.case import Case, book


def cases():
    return [
        Case("formats/codecs/excel/sheet.py", {"${x}": "sheet"}, "a.xlsx", book(["a"], [1], others=["${x}"])),
    ]  # fmt: skip
