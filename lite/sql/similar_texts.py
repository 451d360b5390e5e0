"""Narrows the pairs of texts that can reach a similarity, without losing any. Two filters are combined.

Segments: if a text is cut into k + 1 segments, then k edits leave one of them whole, and near its old position. So the
candidates come from a join on equal segments. The bounds on the position are those of Pass-Join (Li et al., 2011).

Characters: similar texts share most of their characters. Each text has a bit mask of its characters, and the bits in
which two masks differ are at most as many as the characters that the texts do not share.
"""

from collections.abc import Iterator, Mapping
from math import ceil
from typing import NamedTuple

_EDIT_METHODS = ("levenshtein", "damerau_levenshtein", "same_places")
# Every bound is loosened by this, so that floating-point rounding cannot make it lose a pair.
_ROUNDING = 1e-7
# Shorter segments are in so many texts that they narrow nothing.
_MIN_SEGMENT = 2
# Looking up one segment costs about as much as comparing this many masks.
_MASKS_PER_LOOKUP = 4
# Jaro-Winkler adds a bonus for each of the first equal characters, but only to a Jaro score above a floor.
_WINKLER_PREFIX, _WINKLER_BONUS, _WINKLER_FLOOR = 4, 0.1, 0.7


class Segment(NamedTuple):
    """A part of each right text of this length. `start` counts from 0. An empty segment matches every left text."""

    length: int
    start: int
    size: int


class Lookup(NamedTuple):
    """Left texts of this length look for the segment at `start`. A candidate's mask may differ in `max_bits` bits."""

    length: int
    start: int
    max_bits: int
    segment: Segment


def lookups(method: str, minimum: float, left_length: int, right_counts: Mapping[int, int]) -> Iterator[Lookup]:
    """What a left text must look up to find all its matches. `right_counts` has the number of texts of each length."""
    for right_length, count in right_counts.items():
        for prefix in range(1 + min(_WINKLER_PREFIX, left_length, right_length) if method == "jaro_winkler" else 1):
            shared = _min_shared_characters(method, minimum, left_length, right_length, prefix)
            if shared > min(left_length, right_length):
                continue
            places = [(0, Segment(right_length, 0, prefix))]
            if method in _EDIT_METHODS:
                edits = max(left_length, right_length) - shared
                places = _segment_places(method, edits, left_length, right_length, count) or places
            for start, segment in places:
                yield Lookup(left_length, start, left_length + right_length - 2 * shared, segment)
            if not shared:
                break  # These lookups already find every text that a longer prefix would.


def _min_shared_characters(method: str, minimum: float, left: int, right: int, prefix: int) -> int:
    """How many characters texts of these lengths must have in common, in any order, to reach the minimum."""
    if method in _EDIT_METHODS:
        shared = minimum * max(left, right)
    elif method == "fuzzy":
        shared = minimum * (left + right) / 2
    elif method in ("jaro", "jaro_winkler"):
        bonus = prefix * _WINKLER_BONUS
        jaro = min(minimum, max(_WINKLER_FLOOR, (minimum - bonus) / (1 - bonus)))
        shared = (3 * jaro - 1) * left * right / max(left + right, 1)
    else:
        shared = 0
    return max(0, ceil(shared - _ROUNDING))


def _segment_places(method: str, edits: int, left: int, right: int, count: int) -> list[tuple[int, Segment]]:
    """The right texts' segments, each with the starts that it may have in a left text. Empty if they would not pay."""
    # With a character left out between the segments, one swap cannot change two of them.
    gap = int(method == "damerau_levenshtein")
    if (right + gap) // (edits + 1) - gap < _MIN_SEGMENT:
        return []
    places, growth = [], left - right
    for index in range(edits + 1):
        start, end = (each * (right + gap) // (edits + 1) for each in (index, index + 1))
        segment = Segment(right, start, end - gap - start)
        # Some segment is whole, and has at most `index` edits before it and the rest after it.
        after = edits - index
        shifts = [0] if method == "same_places" else range(max(-index, growth - after), min(index, growth + after) + 1)
        places += [(start + shift, segment) for shift in shifts if 0 <= start + shift <= left - segment.size]
        if len(places) * _MASKS_PER_LOOKUP > count:
            return []
    return places


def with_masks(texts: str) -> str:
    """A query of the `id`, `text`, `length` and `mask` of each row of `texts`, which has the first two.

    A character sets a bit, and one more for each of its first two repeats. Characters may share a bit.
    """
    bits = " | ".join(f"(CAST(n > {repeat} AS BIGINT) << ((code + {63 + 26 * repeat}) % 63))" for repeat in range(3))
    return f"""
        WITH characters AS (SELECT id, unicode(unnest(string_split(text, ''))) AS code FROM {texts} WHERE text <> ''),
        counts AS (SELECT id, code, count(*) AS n FROM characters GROUP BY ALL),
        masks AS (SELECT id, bit_or({bits}) AS mask FROM counts GROUP BY id)
        SELECT id, text, length(text) AS length, coalesce(mask, 0) AS mask FROM {texts} LEFT JOIN masks USING (id)"""
