"""String similarity scores, from 0 to 1, and edit distances."""

from collections.abc import Callable

from lite.dtypes import Float64, Int64, String
from lite.errors import SettingsError, did_you_mean
from lite.sql.functions.rules import Rule, typed_argument
from lite.sql.functions.strings import is_ascii
from lite.sql.terms import Result, Term
from lite.sql.text import failure, let, string

_ONE_BYTE = "".join(map(chr, range(1, 128)))


def _by_character(function: str, a: str, b: str) -> str:
    """Applies a DuckDB measure to characters. It counts bytes, so non-ASCII text is first mapped to ASCII."""

    def compare_as_ascii(letters: str) -> str:
        many = failure("Too many different characters to compare: ", a, ".")
        texts = (f"translate({text}, {letters}, {string(_ONE_BYTE)})" for text in (a, b))
        return f"CASE WHEN length({letters}) > {len(_ONE_BYTE)} THEN {many} ELSE {function}({', '.join(texts)}) END"

    letters = f"array_to_string(list_distinct(string_split({a} || {b}, '')), '')"
    is_plain = f"{is_ascii(a)} AND {is_ascii(b)}"
    return f"CASE WHEN {is_plain} THEN {function}({a}, {b}) ELSE {let(letters, compare_as_ascii)} END"


def _edit_distance(a: str, b: str, change_costs: int, swaps: bool) -> str:
    """Computes an edit distance by dynamic programming, one row at a time. The state is the last two rows."""
    width = f"(length({b}) + 1)"
    is_swap = f"j > 1 AND i[1] > 1 AND {a}[i[1]] = {b}[j - 1] AND {a}[i[1] - 1] = {b}[j]"
    options = [
        "last[j + 1] + 1",
        f"last[j] + CASE WHEN {a}[i[1]] = {b}[j] THEN 0 ELSE {change_costs} END",
        *[f"CASE WHEN {is_swap} THEN last[{width} + j - 1] + 1 END"] * swaps,
    ]
    direct = f"[i[1]] || list_transform(range(1, {width}), lambda j: least({', '.join(options)}) - j)"
    row = let(direct, lambda cells: f"list_transform(range({width}), lambda j: j + list_min({cells}[:j + 1]))")
    steps = f"[range({width})] || list_transform(range(1, length({a}) + 1), lambda i: [i])"
    return f"list_reduce({steps}, lambda last, i: {row} || last[:{width}])[{width}]"


def _distance_to_score(distance: str, max_distance: str) -> str:
    return f"1 - {distance} / greatest({max_distance}, 1)"


def _both_lengths(a: str, b: str) -> str:
    return f"length({a}), length({b})"


def _shared_pairs(a: str, b: str, score: str) -> str:
    def pairs(text: str) -> str:
        return f"list_distinct(list_transform(range(1, greatest(length({text}), 2)), lambda i: {text}[i:i + 1]))"

    return score.format(both=f"len(list_intersect({pairs(a)}, {pairs(b)}))", all=f"(len({pairs(a)}) + len({pairs(b)}))")


def _count_differences(a: str, b: str) -> str:
    return f"len(list_filter(range(1, greatest({_both_lengths(a, b)}) + 1), lambda i: {a}[i] <> {b}[i]))"


_SCORES: dict[str, Callable[[str, str], str]] = {
    "levenshtein": lambda a, b: _distance_to_score(_by_character("levenshtein", a, b), _both_lengths(a, b)),
    "damerau_levenshtein": lambda a, b: _distance_to_score(
        _by_character("damerau_levenshtein", a, b), _both_lengths(a, b)
    ),
    "jaro": lambda a, b: _by_character("jaro_similarity", a, b),
    "jaro_winkler": lambda a, b: _by_character("jaro_winkler_similarity", a, b),
    "fuzzy": lambda a, b: _distance_to_score(_edit_distance(a, b, 2, swaps=False), f"length({a}) + length({b})"),
    "same_places": lambda a, b: _distance_to_score(_count_differences(a, b), _both_lengths(a, b)),
    "sorensen_dice": lambda a, b: _shared_pairs(a, b, "2 * {both} / {all}"),
    "jaccard": lambda a, b: _shared_pairs(a, b, "{both} / ({all} - {both})"),
}
DISTANCES: dict[str, Callable[[str, str], str]] = {
    "hamming": lambda a, b: f"CASE WHEN length({a}) = length({b}) THEN {_count_differences(a, b)} END",
    "optimal_string_alignment": lambda a, b: _edit_distance(a, b, 1, swaps=True),
}


def similarity(left: Term, right: Term, method: str) -> Result:
    a, b = (typed_argument(term, String, "A similarity") for term in (left, right))
    if method in _SCORES:
        return f"CAST(CASE WHEN {a} = {b} THEN 1 WHEN {a} <> {b} THEN {_SCORES[method](a, b)} END AS DOUBLE)", Float64
    if method in DISTANCES:
        return f"CAST(CASE WHEN {a} = {b} THEN 0 WHEN {a} <> {b} THEN {DISTANCES[method](a, b)} END AS BIGINT)", Int64
    raise SettingsError(f'"{method}" is not a similarity method.{did_you_mean(method, [*_SCORES, *DISTANCES])}')


RULES: dict[str, Rule] = {"str.similarity": similarity}
