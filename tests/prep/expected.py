"""Compares a table with a task's expected file, by the rules in ../shared/prep/README.md."""

import csv
import datetime as dt
import re
from collections import Counter
from contextlib import suppress

_DATE_FORMATS = ("%d/%m/%Y", "%Y-%m-%d", "%d/%m/%Y %H:%M:%S", "%Y-%m-%d %H:%M:%S")


def _karaoke(row):
    came_at_the_start = {73: "316313", 178: "316313", 88: "8e86fe", 137: "abae4d", 255: "a04f42", 258: "14e19f"}
    return {"Customer ID": (came_at_the_start | {273: "2559000"}).get(int(row["Session #"]), row["Customer ID"])}


def _films(row):
    letters = {"La casa de los esp": "Íí", "PelÍculas para no dormir": "Íí", "á annan veg": "áÁ", "António Um": "êÊ"}
    wrong, right = next((pair for start, pair in letters.items() if row["Movie"].startswith(start)), "  ")
    return {"Movie": row["Movie"].replace(wrong, right)}


def _prime_ministers(row):
    right = {
        "Margaret Thatcher": "551 225 165 161 0.41",
        "Tony Blair": "555 323 106 126 0.58",
        "Gordon Brown": "174 114 20 40 0.66",
        "David Cameron": "343 190 72 81 0.55",
    }
    names = "Matches", "Matches Won", "Matches Lost", "Matches Drawn", "Win %"
    return dict(zip(names, right.get(row["Prime Ministers"], "").split(), strict=False))


# The tasks' own texts name these wrong rows, and give the right values.
_CORRECTIONS = {"2021-08": _karaoke, "2022-10": _films, "2022-47": _prime_ministers}


def _comparable(value):
    text = "" if value is None else str(value)
    if re.fullmatch(r"-?[0-9.]+([eE]\+[0-9]+)?", text):
        with suppress(ValueError):
            return round(float(text), 5)
    for date_format in _DATE_FORMATS if re.match("[0-9]+[-/][0-9]+[-/]", text) else ():
        with suppress(ValueError):
            return dt.datetime.strptime(text, date_format)
    return text.lower() if text.lower() in ("true", "false") else text


def assert_as_expected(rows, path):
    """`rows` are dicts, and may have more columns than the file."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        correct = _CORRECTIONS.get(path.parent.parent.name, lambda _: {})
        expected = [row | correct(row) for row in csv.DictReader(file)]
    ours, theirs = (
        Counter(tuple(_comparable(row[n]) for n in expected[0]) for row in each) for each in (rows, expected)
    )
    assert ours == theirs, f"Not expected: {list(ours - theirs)[:3]}. Missing: {list(theirs - ours)[:3]}."
