"""Choices about a text file's dialect, and where a table lies."""

from tests.support.choice_cases.case import Case, book

_TWO_TABLES = [["a", "b"], [1, 2], [], [], ["c", "d"], [3, 4]]
_DAYS = "day,text,n\n2026-03-14,Rent,5\n2026-03-15,Pay,6\n"


def _asked(text, *labels, **settings):
    return Case(
        "formats/layout/questions.py", dict.fromkeys(labels, "layout"), "a.csv", text, settings, kinds=("read",)
    )


def cases():
    remedies, sniffing = "formats/codecs/csv/remedies.py", "formats/codecs/csv/sniffing.py"
    return [
        Case(remedies, {"Read quotes as plain text": "quote"}, "a.csv", 'a,b\n"Big" box,1\n'),
        Case(remedies, {"Leave out the last row": "skip_footer"}, "a.csv", "a,b,c\n1,2,3\n4,5,6\n7\n"),
        Case(remedies, {"Fill short rows with empty cells": "layout"}, "a.csv", "a,b,c\n1,2\n4,5,6\n7,8\n", kinds=("read",)),
        Case("formats/rejects.py", {"Send such rows to the rejects": "bad_rows"}, "a.csv", "a\n1\nx\n", {"columns": {"a": {"type": "Int64"}}}),
        Case(sniffing, {"The first row is a title": "skip_rows"}, "a.csv", "Title\nx;y\nz;w\nu;v\n"),
        Case(sniffing, {"They are plain text": "quote", "They are quotes": "quoting"}, "a.tsv", 'a\tb\n1\t"x\n2\ty"\n', kinds=("read",)),
        Case(sniffing, {'Split at ";"': "separator"}, "a.csv", "a;b,c\nx;y,z\n", kinds=("read",)),
        Case(sniffing, {'Split at "~"': "separator"}, "a.csv", "a~b\nx~y\n", kinds=("read",)),
        Case("formats/layout/questions.py", {"Read the first table": "layout", "It is one table": "layout"}, "a.csv", "a,b\n1,2\n3,4\n\nc,d\n5,6\n"),
        _asked("N,a,b\nx,1,2\n\nS,a,b\ny,3,4\n", "Stack them"),
        _asked("Title,,\na,b,c\nx,y,z\n", "The header is row 1"),
        Case("formats/layout/questions.py", {"Start at the first row": "skip_rows"}, "a.csv", "Report,\n,\na,b\n1,2\n"),
        _asked("1,2\n3,4\n", "It is data", "It is the header"),
        _asked(",A,,B,\nk,x,y,x,y\nz,1,2,3,4\n", "Only the first is the header"),
        _asked("k,a,b\n,kg,m\nx,1,2\n", "Leave it out", "Add it to the names", "Keep it as data"),
        _asked(_DAYS.replace("\n", "\nOpening balance,,1\n", 1), 'Leave out rows that start with "Opening balance"', "Keep that row"),
        _asked(_DAYS + "2026-03-31,Closing balance,\n", "End the table above it", "Keep the last rows"),
        _asked("a,b\nx,y\na,b\nz,w\n", "Leave out repeats of the header"),
        _asked(",People,\nk,a,b\nx,1,2\n", 'Add "People" to the header'),
        _asked(_DAYS * 2, "Number the pages in a column"),
        _asked(_DAYS, "Find the table again", layout={"header": ["gone"]}),
        _asked(_DAYS, "Find the table's end again", layout={"footer": "gone"}),
        _asked(_DAYS, "Some files have no such rows", "Forget that rule", layout={"leave_out": ["gone"]}),
        Case("formats/inference/totals.py", {"Leave it out": "total_row", "Keep it": "total_row"}, "a.csv", "a,b\nx,1\ny,2\nTotal,9\n"),
        Case("formats/inference/footer.py", {"Keep that row": "skip_footer"}, "a.csv", "a,b\nx,1\ny,2\nz,7\n", {"skip_footer": 1}),
        Case("formats/layout/questions.py", {"Read A1:B2": "layout", "It is one table": "layout"}, "a.xlsx", book(*_TWO_TABLES)),
        Case("formats/codecs/excel/reader.py", {"Read A1:B": "range"}, "a.xlsx", book(["a", "b"], [1, 2], stray="XFD1000000")),
        Case("formats/codecs/excel/reader.py", {"Repeat the value in each cell": "fill_merged"}, "a.xlsx", book(["a", "b"], ["x", 1], [None, 2], merge="A2:A3")),
    ]  # fmt: skip
