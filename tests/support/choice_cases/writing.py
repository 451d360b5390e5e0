"""Choices about writing files."""

from tests.support.choice_cases.case import Case, sql


def cases():
    one, log = sql("one", "select 1 as n"), {"path": "edited.csv", "cursor": "edited"}
    save = ("save", "write_catalog", {"table": "edited", "write_mode": "append"}, "it")
    labels = "Load only the rows beyond those loaded", "Skip changed files", "Reload changed files in full"
    first = [("it", "read", log), save], {"edited.csv": "n\n2\n"}
    return [
        Case("formats/writing.py", {"Do not append": "append"}, settings={"path": "a.parquet", "append": True}, kinds=("write",), before=(one,)),
        Case("formats/writing.py", {"Write it anyway": "write_mode"}, "a.csv", "n\n1\n", {"write_mode": "create"}, ("write",), before=(one,), press="Run"),
        Case("formats/reading/file_cursor.py", dict.fromkeys(labels, "changed_files"), "edited.csv", "n\n1\n", log, ("read",), first, after=(save,), press="Run"),
    ]  # fmt: skip
