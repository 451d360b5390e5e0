"""Choices about a workbook's sheets."""

import io

import xlsxwriter

from tests.support.choice_cases.case import Case, book

CHOICE, HIDDEN = "formats/codecs/excel/sheet_choice.py", "formats/codecs/excel/hidden.py"
TABLE = [["k", "n"], ["a", 1], ["b", 2]]
READ = ("read",)


def workbook(change=lambda sheet: None, **sheets):
    """`change` is applied to the last sheet."""
    with xlsxwriter.Workbook(content := io.BytesIO()) as made:
        for name, rows in sheets.items():
            sheet = made.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
        change(sheet)
    return content.getvalue()


def cases():
    hidden = workbook(lambda sheet: sheet.hide(), A=TABLE, B=TABLE)
    renamed = workbook(A=[["net sum", "net count"], [1, 2]], B=[["sum", "count"], [3, 4]])
    return [
        Case(CHOICE, {"${x}": "sheet", "Stack all 2 sheets": "sheet"}, "a.xlsx", book(["a"], [1], others=["${x}"])),
        Case(CHOICE, {"Stack the 2 like sheets": "sheet"}, "a.xlsx", workbook(A=TABLE, B=TABLE, C=[["x", "y"], [1, 2]]), kinds=READ),
        Case(CHOICE, {"Read hidden sheets too": "hidden_sheets", 'Leave out "B"': "skip_sheets"}, "a.xlsx", hidden, {"sheet": "*"}, READ),
        Case(CHOICE, {"Leave out no sheet": "skip_sheets"}, "a.xlsx", workbook(A=TABLE), {"sheet": "*", "skip_sheets": ["A"]}, READ),
        Case(CHOICE, {"Read the other chosen sheets": "sheet"}, "a.xlsx", workbook(A=TABLE), {"sheet": ["A", "B"]}, READ),
        Case("formats/reading/file_report.py", {'Match them as "net sum", "net count"': "renamed"}, "a.xlsx", renamed, {"sheet": "*"}, READ),
        Case(HIDDEN, {"Leave out hidden rows": "hidden_rows", "Keep them": "hidden_rows"}, "a.xlsx", workbook(lambda sheet: sheet.set_row(1, options={"hidden": True}), A=TABLE), kinds=READ),
        Case(HIDDEN, {"Leave out hidden columns": "hidden_columns", "Keep them": "hidden_columns"}, "a.xlsx", workbook(lambda sheet: sheet.set_column(1, 1, options={"hidden": True}), A=TABLE), kinds=READ),
        Case("formats/codecs/excel/formulas.py", {"Read them as empty": "placeholders", "Keep the zeros": "placeholders"}, "a.xlsx", workbook(A=[*TABLE, ["c", "=B2+B3"]]), kinds=READ),
        Case("formats/files/detect.py", {"Read its table": "format"}, "a.csv", "<html><table><tr><th>k<th>n<tr><td>a<td>1</table></html>", kinds=READ),
    ]  # fmt: skip
