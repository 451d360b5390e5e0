"""Functions that search text with a regular expression."""

import re

from lite.dtypes import Boolean, List, String, UInt32
from lite.errors import UnsupportedError
from lite.plan.expressions import Lit
from lite.sql.functions.rules import Rule, typed_argument
from lite.sql.regex import BOUNDARIES, group_names, may_match_nothing, to_re2, with_plain_boundaries
from lite.sql.terms import Result, Term
from lite.sql.text import failure, string

# A letter, mark or digit beyond ASCII.
_NON_ASCII_WORD = r"(?:[^\P{L}\x00-\x7F]|[^\P{Nd}\x00-\x7F]|\p{M})"
_NON_ASCII_SPACE = r"[^\P{Z} ]"
# What RE2 would misread in a pattern that we cannot translate: the edges of words, and operations on classes.
_RUST_ONLY = r"(^|[^\\])(\\\\)*(\\([<>]|b\{[se])|\[(\\.|[^\]\\])+(&&|--|~~|\[[^:][^\]]*\][^\[]*\])|\[\^?\[[^:\]])"
# Unicode sets these two characters aside for a program's own use.
_START, _END = "\ufdd0", "\ufdd1"


def _constant_text(term: Term) -> str | None:
    return term.constant.value if isinstance(term.constant, Lit) and term.dtype == String else None


def _pattern(term: Term, literal: bool = False) -> str:
    sql, constant = typed_argument(term, String, "A pattern"), _constant_text(term)
    return f"regexp_escape({sql})" if literal else sql if constant is None else string(to_re2(constant))


def _text(term: Term) -> str:
    return typed_argument(term, String, "A search")


def _text_to_search(term: Term, pattern: Term, literal: bool = False) -> str:
    """Returns the text to search. The query fails on a text where RE2's ASCII classes could differ from Polars'."""
    text, constant = _text(term), _constant_text(pattern)
    if literal:
        return text
    if constant is None:
        has_class = rf"regexp_matches({_pattern(pattern)}, '(^|[^\\])(\\\\)*\\[wdsbWDSB]')"
        may_differ = f"{has_class} AND regexp_matches({text}, {string(f'{_NON_ASCII_WORD}|{_NON_ASCII_SPACE}')})"
        may_differ += f" OR regexp_matches({_pattern(pattern)}, {string(_RUST_ONLY)})"
        advice = r". In a pattern from a column, \w, \d, \s and \b know only ASCII. Use a class such as \p{L}."
        advice += r" Such a pattern cannot have \<, \>, or a class within a class."
    else:
        parts = with_plain_boundaries(constant)
        if not (bounds := [at for at, part in enumerate(parts) if part in BOUNDARIES]):
            return text
        may_differ = f"regexp_matches({text}, {string(_NON_ASCII_WORD)})"
        if all(
            re.search(r"(^|[|(]|\(\?\w*[:)])$", "".join(parts[:at])) or "".join(parts[at + 1 :])[:1] in "|)"
            for at in bounds
        ):
            # The boundaries are at the ends of a match, so only the characters there matter.
            bare = to_re2("".join(part for part in parts if part not in BOUNDARIES))
            matches = f"regexp_extract_all({text}, {string(f'{_NON_ASCII_WORD}?(?:{bare}){_NON_ASCII_WORD}?')})"
            at_either_end = string(f"(?m)^{_NON_ASCII_WORD}|{_NON_ASCII_WORD}$")
            may_differ += f" AND regexp_matches(array_to_string({matches}, chr(10)), {at_either_end})"
        advice = r". \b knows only ASCII letters. Write (^|\W) or (\W|$) in its place."
    return f"CASE WHEN {may_differ} THEN {failure('The pattern could match wrongly in ', text, advice)} ELSE {text} END"


def _contains(term: Term, pattern: Term, literal: bool) -> Result:
    if literal:
        return f"contains({_text(term)}, {_text(pattern)})", Boolean
    return f"regexp_matches({_text_to_search(term, pattern)}, {_pattern(pattern)})", Boolean


def _replacement(value: Term, pattern: Term, literal: bool) -> str:
    """Rewrites the group references $1 and ${name} in RE2's syntax."""
    constant = _constant_text(value)
    if constant is None or literal:
        return rf"replace({_text(value)}, '\', '\\')"
    names = group_names(_constant_text(pattern) or "")

    def reference(match: re.Match[str]) -> str:
        if not (name := match[1] or match[2]):
            return {"\\": "\\\\", "$$": "$"}[match[0]]
        number = int(name) if name.isdecimal() else names.index(name) + 1 if name in names else len(names) + 1
        if 9 < number <= len(names):
            raise UnsupportedError("A replacement can refer to the first nine groups only.")
        return f"\\{number}" if number <= len(names) else ""

    return string(re.sub(r"\\|\$\$|\$\{(\w+)\}|\$(\w+)", reference, constant, flags=re.ASCII))


def _replace(term: Term, pattern: Term, value: Term, literal: bool, every: bool) -> Result:
    if literal and every and _constant_text(pattern):
        return f"replace({_text(term)}, {_text(pattern)}, {_text(value)})", String
    text, regex, flags = _text_to_search(term, pattern, literal), _pattern(pattern, literal), "'g'" if every else "''"
    replaced = f"regexp_replace({text}, {regex}, {_replacement(value, pattern, literal)}, {flags})"
    if literal and every:
        # A plain replace is quicker, but does not find an empty text between the characters.
        plain = f"replace({text}, {_text(pattern)}, {_text(value)})"
        return f"CASE WHEN {_text(pattern)} = '' THEN {replaced} ELSE {plain} END", String
    return replaced, String


def _extract(term: Term, pattern: Term, group: int) -> Result:
    # regexp_extract would give empty text where there is no match.
    return f"regexp_extract_all({_text_to_search(term, pattern)}, {_pattern(pattern)}, {int(group)})[1]", String


def _may_match_nothing(pattern: Term, literal: bool = False) -> bool:
    constant = _constant_text(pattern)
    return not constant or (not literal and may_match_nothing(constant))


def _with_marks(text: str, regex: str, replacement: str) -> str:
    """Marks each match. Of DuckDB's functions, only regexp_replace finds the same empty matches as Polars."""
    has_mark = failure("The text ", text, " has the noncharacter U+FDD0 or U+FDD1. Remove it first.")
    marked = f"regexp_replace({text}, {regex}, '{replacement}', 'g')"
    return f"CASE WHEN contains({text}, '{_START}') OR contains({text}, '{_END}') THEN {has_mark} ELSE {marked} END"


def _extract_all(term: Term, pattern: Term, literal: bool = False) -> Result:
    text, regex = _text_to_search(term, pattern, literal), _pattern(pattern, literal)
    if not _may_match_nothing(pattern, literal):
        return f"regexp_extract_all({text}, {regex})", List(String)
    marked = _with_marks(text, regex, rf"{_START}\0{_END}")
    return f"regexp_extract_all({marked}, '{_START}([^{_END}]*)', 1)", List(String)


def _split(term: Term, pattern: Term) -> Result:
    text, regex = _text_to_search(term, pattern), _pattern(pattern)
    if not _may_match_nothing(pattern):
        return f"string_split_regex({text}, {regex})", List(String)
    pieces = f"string_split({_with_marks(text, regex, _START)}, '{_START}')"
    return f"CASE WHEN {regex} = '' THEN regexp_extract_all({text}, '(?s).') ELSE {pieces} END", List(String)


def _count(term: Term, pattern: Term, literal: bool) -> Result:
    return f"CAST(len({_extract_all(term, pattern, literal)[0]}) AS UINTEGER)", UInt32


def _find(term: Term, pattern: Term, literal: bool) -> Result:
    before = f"'^((?s:.*?))(?:' || {_pattern(pattern, literal)} || ')'"
    return (
        f"CAST(length(regexp_extract_all({_text_to_search(term, pattern, literal)}, {before}, 1)[1]) AS UINTEGER)",
        UInt32,
    )


RULES: dict[str, Rule] = {
    "str.contains": _contains,
    "str.replace": _replace,
    "str.extract": _extract,
    "str.extract_all": _extract_all,
    "str.split_pattern": _split,
    "str.count_matches": _count,
    "str.find": _find,
}
