"""RE2's word boundary knows only ASCII. Where that could matter, a search gives Polars' result or fails."""

import polars as pl
import pytest
from hypothesis import given, strategies as st

import lite
from lite.errors import DataError

PATTERNS = [r"\bab\b", r"\b\w+\b", r"(?i)\b(a|é)\b", r"a\b.", r"\Bb", r"\ba\b|\bb\b"]


def replace_matches(api, text, pattern):
    return api.DataFrame({"s": [text]}).select(api.col("s").str.replace_all(pattern, "#")).rows()


@given(st.text("abé ü-", max_size=6))
def test_a_boundary_matches_polars_or_fails(text):
    for pattern in PATTERNS:
        try:
            ours = replace_matches(lite, text, pattern)
        except DataError:
            assert not text.isascii()
        else:
            assert ours == replace_matches(pl, text, pattern)


def test_only_a_letter_at_the_boundary_is_an_error(api):
    assert replace_matches(api, "Zürich St 1", r"\bSt\b") == [("Zürich # 1",)]
    assert replace_matches(api, "Zürich", r"Z(?-u:\b)") == [("#ürich",)]
    with pytest.raises(DataError, match="knows only ASCII letters"):
        replace_matches(api, "Stück", r"\bSt\b")


def test_a_class_in_a_pattern_from_a_column_matches_polars_or_fails(api):
    def matches(text, pattern):
        return api.DataFrame({"s": [text], "p": [pattern]}).select(api.col("s").str.contains(api.col("p"))).rows()

    assert matches("abc", r"^\w+$") == matches("é", r"^\p{L}$") == [(True,)]
    with pytest.raises(DataError, match="pattern from a column"):
        matches("é", r"^\w+$")
