"""Choices about a text file's encoding."""

from tests.support.choice_cases.case import Case


def cases():
    return [
        Case("formats/files/encoding.py", {"Cyrillic": "encoding"}, "a.csv", "a,b\ncafé crème,1\n".encode("cp1252")),
        Case("formats/files/encoding.py", {"Find the encoding": "encoding"}, "a.csv", b"a,b\ncaf\xe9,1\n", {"encoding": "utf8-lossy"}),
    ]  # fmt: skip
