"""Choices about reading a folder or a zip."""

from tests.support.choice_cases.case import Case
from tests.support.stored import zipped

_SEEN = {"files": "other", "columns": [{"name": "old", "type": "Int64"}]}


def cases():
    one, nested = "a,b\n1,2\n", "<r>" + "<{0}><n>1</n></{0}>" * 3 + "<{1}><n>1</n></{1}>" * 2 + "</r>"
    elements = {"1.xml": nested.format("a", "b"), "2.xml": nested.format("b", "a")}
    return [
        Case("formats/reading/source.py", {"Skip such files": "bad_files"}, "a.zip", zipped({"1.csv": one, "2.csv": 'a,b\n"x'})),
        Case("formats/reading/source.py", {"Read only *.csv": "pattern", "Read every file": "pattern"}, "a.zip", zipped({"1.csv": one, "about.txt": "Read\nthis\n"})),
        Case("formats/reading/source.py", {"Read <a>": "row_element"}, "a.zip", zipped(elements)),
        Case("formats/reading/file_report.py", {'"c" is "b"': "renamed"}, "a.zip", zipped({"1.csv": one, "2.csv": "a,c\n3,4\n"})),
        Case("formats/reading/file_report.py", {'"new" is "old"': "renamed"}, "a.csv", "new\n1\n", after=(("by", "sort", {"by": [{"column": "old"}]}, "it"),)),
        Case("formats/reading/partitions.py", {"Ignore the folders' names": "partitions"}, "a.zip", zipped({"k=1/a.csv": one, "k=2/a.csv": "a,b\n3,4\n"})),
        Case("nodes/read.py", {"Add the file's name": "source_columns"}, "a.zip", zipped({"1.csv": one, "2.csv": one}), kinds=("read",)),
        Case("formats/reading/schema_drift.py", {"Accept the new columns": "seen"}, "a.csv", "${x}\n1\n", {"seen": _SEEN}, ("read",)),
    ]  # fmt: skip
