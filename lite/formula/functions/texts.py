"""Functions that test, change and join text."""

import re

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import call, concat_str, lit, when
from lite.formula.functions.base import Function, as_int64, as_text, as_whole, constant, string_literal


def contains(text: Expr, part: Expr) -> Expr:
    return as_text(text).str.contains(as_text(part), literal=True)


def join_texts(separator: Expr, a: Expr, *more: Expr) -> Expr:
    texts = (as_text(each).replace("", None) for each in (a, *more))
    return concat_str(texts, separator=constant(separator, str), ignore_nulls=True)


def _replace(text: Expr, old: Expr, new: Expr) -> Expr:
    """As in a spreadsheet, empty text is not found. Polars would find it between all characters."""
    replaced = as_text(text).str.replace_all(as_text(old), as_text(new), literal=True)
    return replaced if string_literal(old) else when(as_text(old) == "").then(as_text(text)).otherwise(replaced)


def _replacement(new: Expr) -> Expr:
    """Polars would read $1_a as a group named 1_a, and put nothing there."""
    if (text := string_literal(new)) is None:
        return as_text(new)
    return lit(re.sub(r"\$(\$|\d+)?", lambda match: f"${{{match[1]}}}" if match[0][-1] != "$" else "$$", text))


FUNCTIONS = {
    "concat": Function(
        "Joins them as text. One null makes it null.",
        lambda a, *more: call("concat_str", a, *more, separator="", ignore_nulls=False),
    ),
    "text_join": Function("Joins them with the separator between. Nulls and empty texts are skipped.", join_texts),
    "contains": Function("Whether the part is found, exactly as it is written.", contains),
    "count_match": Function(
        "How often the part is found, exactly as it is written.",
        lambda text, part: as_int64(as_text(text).str.count_matches(as_text(part), literal=True)),
    ),
    "regex_match": Function(
        "Whether the regular expression is found.", lambda text, pattern: as_text(text).str.contains(as_text(pattern))
    ),
    "regex_count": Function(
        "How often the regular expression is found.",
        lambda text, pattern: as_int64(as_text(text).str.count_matches(as_text(pattern))),
    ),
    "starts_with": Function(
        "Whether the text starts with start.", lambda text, start: as_text(text).str.starts_with(as_text(start))
    ),
    "ends_with": Function(
        "Whether the text ends with end.", lambda text, end: as_text(text).str.ends_with(as_text(end))
    ),
    "length": Function("The number of characters.", lambda text: as_int64(as_text(text).str.len_chars())),
    "uppercase": Function("IN CAPITALS.", lambda text: as_text(text).str.to_uppercase()),
    "lowercase": Function("in small letters.", lambda text: as_text(text).str.to_lowercase()),
    "titlecase": Function("A Capital For Each Word.", lambda text: as_text(text).str.to_titlecase()),
    "replace": Function(
        "Replaces every occurrence of old with new.",
        _replace,
    ),
    "regex_replace": Function(
        "Replaces every match of the regular expression. In new, $1 is the first group.",
        lambda text, pattern, new: as_text(text).str.replace_all(as_text(pattern), _replacement(new)),
    ),
    "pad_left": Function(
        "Fills on the left to length n.",
        lambda text, n, fill=" ": as_text(text).str.pad_start(as_whole(n), as_text(fill)),
    ),
    "pad_right": Function(
        "Fills on the right to length n.",
        lambda text, n, fill=" ": as_text(text).str.pad_end(as_whole(n), as_text(fill)),
    ),
    "trim": Function("Without white space at either end.", lambda text: as_text(text).str.strip_chars()),
    "left_trim": Function("Without white space at the start.", lambda text: as_text(text).str.strip_chars_start()),
    "right_trim": Function("Without white space at the end.", lambda text: as_text(text).str.strip_chars_end()),
    "squish": Function(
        "Trimmed, and with one space for each run of white space.",
        lambda text: as_text(text).str.replace_all(r"\s+", " ").str.strip_chars(),
    ),
    "remove_accents": Function(
        "Latin and Greek letters without their accents: Crème gives Creme, and Łódź gives Lodz.",
        lambda text: call("remove_accents", as_text(text)),
    ),
    "reverse": Function("Backwards.", lambda text: as_text(text).str.reverse()),
    "repeat": Function("n copies.", lambda text, n: call("str.repeat", as_text(text), as_whole(n))),
    "string_similarity": Function(
        "From 0 to 1 by levenshtein, damerau_levenshtein, jaro, jaro_winkler, fuzzy, sorensen_dice or jaccard;"
        " or the distance by hamming or optimal_string_alignment.",
        lambda a, b, method="levenshtein": as_text(a).str.similarity(as_text(b), constant(method, str)),
    ),
}
