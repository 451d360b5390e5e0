"""Searching and replacing. Polars' patterns are Rust's, and DuckDB's are RE2's, whose classes know only ASCII."""

import re

from lite.dtypes import Boolean, List, String, UInt32
from lite.errors import UnsupportedError
from lite.plan.expressions import Lit
from lite.sql.functions.rules import Rule, given_as
from lite.sql.terms import Result, Term
from lite.sql.text import string

_CLASSES = {"w": r"\p{L}\p{M}\p{Nd}\p{Pc}", "d": r"\p{Nd}", "s": r"\t-\r\x{85}\p{Z}"}
# Brackets cannot hold a negated class, so all that is outside each is listed. RE2 has no class for the newest emoji.
_OUTSIDE = {
    "W": r"\p{Nl}\p{No}\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Po}\p{S}\p{Z}\p{C}\x{1F000}-\x{1FAFF}",
    "D": r"\P{Nd}",
    "S": r"\x00-\x08\x0E-\x1F!-\x{84}\x{86}-\x{9F}\x{A1}-\x{167F}\x{1681}-\x{1FFF}\x{200B}-\x{2027}\x{202A}-\x{202E}"
    r"\x{2030}-\x{205E}\x{2060}-\x{2FFF}\x{3001}-\x{10FFFF}",
}
_PART = re.compile(r"\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\\.|\(\?<(?=\w)", re.DOTALL)


def _combines_classes(brackets: str, rest: str) -> bool:
    """RE2 would take these marks for plain characters."""
    inside = re.sub(r"\\[^wdsp]|\[:\w+:\]", "x", brackets[1:], flags=re.IGNORECASE)
    return bool(re.search(r".(&&|~~|--)[\[\\]|\w(&&|~~)\w", inside) or ("[" in inside and "]" in _PART.sub("", rest)))


def _in_re2(pattern: str) -> str:
    def within_brackets(escape: re.Match[str]) -> str:
        return (_CLASSES | _OUTSIDE).get(escape[1], escape[0])

    def part(found: re.Match[str]) -> str:
        text = found[0]
        if text[0] == "[":
            if _combines_classes(text, pattern[found.end() :]):
                raise UnsupportedError(f"We lack classes within classes, and && -- ~~ between them, as in {pattern}.")
            return re.sub(r"\\(.)", within_brackets, text)
        if text[0] == "(":
            return "(?P<"
        return f"[{'^' * text[1].isupper()}{_CLASSES[text[1].lower()]}]" if text[1].lower() in _CLASSES else text

    return _PART.sub(part, pattern)


def _fixed(term: Term) -> str | None:
    return term.constant.value if isinstance(term.constant, Lit) and term.dtype == String else None


def _pattern(term: Term, literal: bool = False) -> str:
    sql, fixed = given_as(term, String, "A pattern"), _fixed(term)
    return f"regexp_escape({sql})" if literal else sql if fixed is None else string(_in_re2(fixed))


def _text(term: Term) -> str:
    return given_as(term, String, "A search")


def _contains(term: Term, pattern: Term, literal: bool) -> Result:
    if literal:
        return f"contains({_text(term)}, {_text(pattern)})", Boolean
    return f"regexp_matches({_text(term)}, {_pattern(pattern)})", Boolean


def _replacement(value: Term, pattern: Term, literal: bool) -> str:
    """From $1 and ${name} to \\1."""
    fixed = _fixed(value)
    if fixed is None or literal:
        return rf"replace({_text(value)}, '\', '\\')"
    groups = re.findall(r"\\.|\[(?:\\.|[^\]])*\]|(\((?!\?)|\(\?P?<\w+>)", _fixed(pattern) or "")
    names = [group.strip("(?>").removeprefix("P<").removeprefix("<") for group in groups if group]

    def reference(found: re.Match[str]) -> str:
        if not (name := found[1] or found[2]):
            return {"\\": "\\\\", "$$": "$"}[found[0]]
        number = int(name) if name.isdecimal() else names.index(name) + 1 if name in names else len(names) + 1
        if 9 < number <= len(names):
            raise UnsupportedError("A replacement can refer to the first nine groups only.")
        return f"\\{number}" if number <= len(names) else ""

    return string(re.sub(r"\\|\$\$|\$\{(\w+)\}|\$(\w+)", reference, fixed, flags=re.ASCII))


def _replace(term: Term, pattern: Term, value: Term, literal: bool, every: bool) -> Result:
    if literal and every:
        return f"replace({_text(term)}, {_text(pattern)}, {_text(value)})", String
    text, regex, flags = _text(term), _pattern(pattern, literal), "'g'" if every else "''"
    return f"regexp_replace({text}, {regex}, {_replacement(value, pattern, literal)}, {flags})", String


def _extract(term: Term, pattern: Term, group: int) -> Result:
    # regexp_extract would give empty text where there is no match.
    return f"regexp_extract_all({_text(term)}, {_pattern(pattern)}, {int(group)})[1]", String


def _extract_all(term: Term, pattern: Term, literal: bool = False) -> Result:
    return f"regexp_extract_all({_text(term)}, {_pattern(pattern, literal)})", List(String)


def _count(term: Term, pattern: Term, literal: bool) -> Result:
    return f"CAST(len({_extract_all(term, pattern, literal)[0]}) AS UINTEGER)", UInt32


def _find(term: Term, pattern: Term, literal: bool) -> Result:
    before = Term(f"('^((?s:.*?))(?:' || {_pattern(pattern, literal)} || ')')", String)
    return f"CAST(length({_extract(term, before, 1)[0]}) AS UINTEGER)", UInt32


RULES: dict[str, Rule] = {
    "str.contains": _contains,
    "str.replace": _replace,
    "str.extract": _extract,
    "str.extract_all": _extract_all,
    "str.count_matches": _count,
    "str.find": _find,
}
