"""Regular expressions. Polars uses Rust's syntax and DuckDB uses RE2, whose character classes cover only ASCII."""

import re

from lite.dtypes import Boolean, List, String, UInt32
from lite.errors import UnsupportedError
from lite.plan.expressions import Lit
from lite.sql.functions.rules import Rule, typed_argument
from lite.sql.terms import Result, Term
from lite.sql.text import failure, string

_CLASSES = {"w": r"\p{L}\p{M}\p{Nd}\p{Pc}", "d": r"\p{Nd}", "s": r"\t-\r\x{85}\p{Z}"}
# A negated class cannot be nested in brackets, so each complement is listed. RE2 has no class for the newest emoji.
_COMPLEMENTS = {
    "W": r"\p{Nl}\p{No}\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Po}\p{S}\p{Z}\p{C}\x{1F000}-\x{1FAFF}",
    "D": r"\P{Nd}",
    "S": r"\x00-\x08\x0E-\x1F!-\x{84}\x{86}-\x{9F}\x{A1}-\x{167F}\x{1681}-\x{1FFF}\x{200B}-\x{2027}\x{202A}-\x{202E}"
    r"\x{2030}-\x{205E}\x{2060}-\x{2FFF}\x{3001}-\x{10FFFF}",
}
_PART = re.compile(r"\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\\.|\(\?<(?=\w)", re.DOTALL)

_ASCII_BOUNDARY = r"(?-u:\b)"
# A letter, mark or digit beyond ASCII.
_NON_ASCII_WORD = r"(?:[^\P{L}\x00-\x7F]|[^\P{Nd}\x00-\x7F]|\p{M})"
_NON_ASCII_SPACE = r"[^\P{Z} ]"


def _combines_classes(brackets: str, rest: str) -> bool:
    """Detects Rust's nested classes and set operators, which RE2 would read as literal characters."""
    inside = re.sub(r"\\[^wdsp]|\[:\w+:\]", "x", brackets[1:], flags=re.IGNORECASE)
    return bool(re.search(r".(&&|~~|--)[\[\\]|\w(&&|~~)\w", inside) or ("[" in inside and "]" in _PART.sub("", rest)))


def _to_re2(pattern: str) -> str:
    def within_brackets(escape: re.Match[str]) -> str:
        return (_CLASSES | _COMPLEMENTS).get(escape[1], escape[0])

    def part(match: re.Match[str]) -> str:
        text = match[0]
        if text[0] == "[":
            if _combines_classes(text, pattern[match.end() :]):
                raise UnsupportedError(
                    f"Nested character classes and the operators &&, -- and ~~ are not supported: {pattern}."
                )
            return re.sub(r"\\(.)", within_brackets, text)
        if text[0] == "(":
            return "(?P<"
        return f"[{'^' * text[1].isupper()}{_CLASSES[text[1].lower()]}]" if text[1].lower() in _CLASSES else text

    return _PART.sub(part, pattern.replace(_ASCII_BOUNDARY, r"\b"))


def _constant_text(term: Term) -> str | None:
    return term.constant.value if isinstance(term.constant, Lit) and term.dtype == String else None


def _pattern(term: Term, literal: bool = False) -> str:
    sql, constant = typed_argument(term, String, "A pattern"), _constant_text(term)
    return f"regexp_escape({sql})" if literal else sql if constant is None else string(_to_re2(constant))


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
        advice = r". In a pattern from a column, \w, \d, \s and \b know only ASCII. Use a class such as \p{L}."
    else:
        constant = constant.replace(_ASCII_BOUNDARY, "")
        if not (bounds := [each for each in _PART.finditer(constant) if each[0] in (r"\b", r"\B")]):
            return text
        may_differ = f"regexp_matches({text}, {string(_NON_ASCII_WORD)})"
        if all(
            re.search(r"(^|[|(]|\(\?\w*[:)])$", constant[: boundary.start()]) or constant[boundary.end() :][:1] in "|)"
            for boundary in bounds
        ):
            # The boundaries are at the ends of a match, so only the characters there matter.
            bare = _to_re2(_PART.sub(lambda each: "" if each[0] in (r"\b", r"\B") else each[0], constant))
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
    groups = re.findall(r"\\.|\[(?:\\.|[^\]])*\]|(\((?!\?)|\(\?P?<\w+>)", _constant_text(pattern) or "")
    names = [group.strip("(?>").removeprefix("P<").removeprefix("<") for group in groups if group]

    def reference(match: re.Match[str]) -> str:
        if not (name := match[1] or match[2]):
            return {"\\": "\\\\", "$$": "$"}[match[0]]
        number = int(name) if name.isdecimal() else names.index(name) + 1 if name in names else len(names) + 1
        if 9 < number <= len(names):
            raise UnsupportedError("A replacement can refer to the first nine groups only.")
        return f"\\{number}" if number <= len(names) else ""

    return string(re.sub(r"\\|\$\$|\$\{(\w+)\}|\$(\w+)", reference, constant, flags=re.ASCII))


def _replace(term: Term, pattern: Term, value: Term, literal: bool, every: bool) -> Result:
    if literal and every:
        return f"replace({_text(term)}, {_text(pattern)}, {_text(value)})", String
    text, regex, flags = _text_to_search(term, pattern, literal), _pattern(pattern, literal), "'g'" if every else "''"
    return f"regexp_replace({text}, {regex}, {_replacement(value, pattern, literal)}, {flags})", String


def _extract(term: Term, pattern: Term, group: int) -> Result:
    # regexp_extract would give empty text where there is no match.
    return f"regexp_extract_all({_text_to_search(term, pattern)}, {_pattern(pattern)}, {int(group)})[1]", String


def _extract_all(term: Term, pattern: Term, literal: bool = False) -> Result:
    return f"regexp_extract_all({_text_to_search(term, pattern, literal)}, {_pattern(pattern, literal)})", List(String)


def _split(term: Term, pattern: Term) -> Result:
    regex = _pattern(pattern)
    pieces = f"string_split_regex({_text_to_search(term, pattern)}, {regex})"
    return f"CASE WHEN {regex} IS NOT NULL THEN {pieces} END", List(String)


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
