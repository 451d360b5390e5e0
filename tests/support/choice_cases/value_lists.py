"""Choices about the values of a column."""

import base64
import hashlib

from tests.support.choice_cases.case import Case, sql


def cases():
    bikes = sql("bikes", "from (values ('Road'), ('Rood')) t(bike)")
    names = sql("names", "from (values ('Road', 'a'), ('Road', 'b')) t(old, new)")
    lookup = {"column": "bike", "lookup": True, "lookup_old": "old", "lookup_new": "new"}
    twice = {"column": "bike", "replacements": [{"old": "a", "new": "b"}, {"old": "a", "new": "c"}]}
    only_road = {"column": "bike", "hashes": base64.b64encode(hashlib.md5(b"Road").digest()[:4]).decode()}
    answers = {'Replace "Rood" with "Road"': "replacements", "Accept the new values": "seen", "Stop telling of new values": "tell_new"}  # fmt: skip
    replacing = ("replace_values",)
    return [
        Case("nodes/replace_report.py", answers, settings={"column": "bike", "seen": only_road}, kinds=replacing, before=(bikes,)),
        Case("nodes/replace_values.py", {"Remove the second": "replacements"}, settings=twice, kinds=replacing, before=(bikes,)),
        Case("nodes/replace_values.py", {"Use the first": "repeated", "Use the last": "repeated"}, settings=lookup, kinds=replacing, before=(bikes, names)),
        Case("nodes/filter_report.py", {'Use "Road"': "value"}, settings={"conditions": [{"column": "bike", "value": "road"}]}, kinds=("filter",), before=(bikes,)),
    ]  # fmt: skip
