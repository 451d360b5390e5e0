"""Choices about a text file's encoding."""

from tests.support.choice_cases.case import Case


def cases():
    return [
        Case("formats/files/encoding.py", {"cafй crиme (windows-1251)": "encoding"}, "a.csv", "a,b\ncafé crème,1\n".encode("cp1252")),
        Case("formats/files/encoding.py", {"Find the encoding": "encoding"}, "a.csv", b"a,b\ncaf\xe9,1\n", {"encoding": "utf8-lossy"}),
        Case("formats/codecs/csv/remedies.py", {"Read such bytes as windows-1252": "encoding"}, "a.csv", b"a,b\nx,1\ncaf\xe9,1\n", {"encoding": "utf-8"}, ("read",)),
    ]  # fmt: skip
