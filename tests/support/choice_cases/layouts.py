"""Choices about a text file's dialect, and where a table lies."""

from tests.support.choice_cases.case import Case, book

_TWO_TABLES = [["a", "b"], [1, 2], [], [], ["c", "d"], [3, 4]]


def cases():
    two = {"Read the first table": "skip_footer", "Read the second table": "skip_rows", "It is one table": "skip_rows"}
    return [
        Case("formats/codecs/csv/reader.py", {"Read quotes as plain text": "quote"}, "a.csv", 'a,b\n"Big" box,1\n'),
        Case("formats/codecs/csv/reader.py", {"Leave out the last row": "skip_footer"}, "a.csv", "a,b,c\n1,2,3\n4,5,6\n7\n"),
        Case("formats/rejects.py", {"Send such rows to the rejects": "bad_rows"}, "a.csv", "a\n1\nx\n", {"columns": {"a": {"type": "Int64"}}}),
        Case("formats/codecs/csv/survey.py", two, "a.csv", "a,b\n1,2\n3,4\n\nc,d\n5,6\n"),
        Case("formats/codecs/csv/survey.py", {"The first row is a title": "skip_rows"}, "a.csv", "Title\nx;y\nz;w\nu;v\n"),
        Case("formats/inference/header.py", {"The header is row 1": "skip_rows", "The header is row 2": "skip_rows"}, "a.csv", "Title,,\na,b,c\nx,y,z\n"),
        Case("formats/inference/header.py", {"Start at the first row": "skip_rows"}, "a.csv", "Report\n\na,b\n1,2\n"),
        Case("formats/inference/header.py", {"It is data": "has_header"}, "a.csv", "1.5,2.5\n3.5,4.5\n"),
        Case("formats/inference/totals.py", {"Leave it out": "total_row", "Keep it": "total_row"}, "a.csv", "a,b\nx,1\ny,2\nTotal,9\n"),
        Case("formats/inference/footer.py", {"Keep that row": "skip_footer"}, "a.csv", "a,b\nx,1\ny,2\nz,7\n", {"skip_footer": 1}),
        Case("formats/codecs/excel/reader.py", {"Read A1:B2": "table_number", "It is one table": "range"}, "a.xlsx", book(*_TWO_TABLES)),
        Case("formats/codecs/excel/reader.py", {"Read A1:B": "range"}, "a.xlsx", book(["a", "b"], [1, 2], stray="XFD1000000")),
        Case("formats/codecs/excel/reader.py", {"Repeat the value in each cell": "fill_merged"}, "a.xlsx", book(["a", "b"], ["x", 1], [None, 2], merge="A2:A3")),
    ]  # fmt: skip
