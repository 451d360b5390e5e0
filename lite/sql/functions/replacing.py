"""Replaces several plain strings in one pass."""

from collections.abc import Sequence

from lite.dtypes import String
from lite.sql.functions.rules import Rule, typed_argument
from lite.sql.terms import Result, Term
from lite.sql.text import string, strings


def _replace_many(term: Term, old: Sequence[str], new: Sequence[str]) -> Result:
    """Splits the text at the matches, and puts each match's replacement after the piece before it."""
    text = typed_argument(term, String, "replace_many")
    if not old:
        return text, String
    pattern = string("|".join("".join(rf"\x{{{ord(letter):x}}}" for letter in each) for each in old))
    pairs = f"list_zip(string_split_regex({text}, {pattern}), regexp_extract_all({text}, {pattern}))"
    replaced = f"concat(pair[1], {strings(new)}[list_position({strings(old)}, pair[2])])"
    joined = f"array_to_string(list_transform({pairs}, lambda pair: {replaced}), '')"
    return f"CASE WHEN {text} IS NOT NULL THEN {joined} END", String


RULES: dict[str, Rule] = {"str.replace_many": _replace_many}
