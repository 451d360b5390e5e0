"""The text around a value that is not part of it: a unit, a mark for debit or credit, or the ="…" that protects a code."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lite.errors import SettingsError
from lite.formats.column_format import ColumnFormat
from lite.sql.text import string
from lite.sql.value_formats import SPACES

CURRENCY_SIGNS = "$¢£¤¥֏؋৳฿៛﷼￥＄￡\u20a0-\u20c0"
_GAP = f"[{SPACES}]*"
_PROTECTED = '^="(.*)"$'
_WORD = r"[^\W\d_]"
# Letters before a number are as often a code, such as AB12, so only a currency counts there.
_BEFORE = rf"[A-Z]{{0,3}}[{CURRENCY_SIGNS}]|[A-Z]{{3}}(?=[{SPACES}]|-?[0-9,'’]+\.[0-9]{{2}}$)|kr\.?|S?Fr\.|Rs\.?|R(?=[{SPACES}])"
_BEFORE += (
    rf"|(?:{_WORD}{{2,3}}\.?(?=[{SPACES}])|R[Mp]?|S/\.?|KSh)(?={_GAP}-?[0-9][0-9.,{SPACES}]*[.,][0-9]{{2,3}}\)?$)"
)
_AFTER = rf"[{CURRENCY_SIGNS}%‰円元원]|(?<=[{SPACES}])(?:[A-Z]{{1,3}}\$|°?{_WORD}{{1,4}}\.?)|°[CF]?|kg|km|cm|mm|kr\.?|zł|Kč|Ft|EUR|USD|GBP|CHF"
_UNIT = re.compile(rf"[-+−(]?{_GAP}({_BEFORE}){_GAP}[-+−(0-9].*|.*[0-9)-]{_GAP}({_AFTER})\)?")
# What banks write for debit and credit, in English, German and Dutch.
_MARK_PAIRS = (("DR", "CR"), ("DB", "CR"), ("Debit", "Credit"), ("D", "C"), ("S", "H"), ("Af", "Bij"))


class Rewrite(NamedTuple):
    """A regular expression and its replacement, which Python and DuckDB read alike."""

    pattern: str
    replacement: str


def _literally(text: str) -> str:
    return re.sub(r"[.^$*+?()\[\]{}|\\]", r"\\\g<0>", text)


def _marked(mark: str) -> str:
    """A pattern for a number with this mark after or before it. The number is in the first or the second group."""
    mark = rf"(?i:{_literally(mark)})\.?"
    return f"^{_GAP}(?:(.*[0-9]){_GAP}{mark}|{mark}{_GAP}([0-9].*)){_GAP}$"


def _sign_rewrites(signs: str) -> list[Rewrite]:
    negative, slash, positive = (part.strip() for part in signs.partition("/"))
    if not slash or negative.lower() == positive.lower():
        raise SettingsError(
            f'"{signs}" must be the mark of a negative number, a slash, and that of a positive one: DR/CR.'
        )
    minus = Rewrite(_marked(negative), r"-\1\2") if negative else Rewrite(f"^{_GAP}([0-9][0-9.,'’{SPACES}]*)$", r"-\1")
    return [minus, *[Rewrite(_marked(positive), r"\1\2")] * bool(positive), Rewrite("^-([0.,]+)$", r"\1")]


def rewrites_for(given: ColumnFormat) -> list[Rewrite]:
    """What leaves a bare number, by a column's settings."""
    unit = [Rewrite(f"{_GAP}{_literally(given.unit)}{_GAP}", "")] if given.unit else []
    return unit + (_sign_rewrites(given.signs) if given.signs else [])


def rewritten(text: str, rewrites: Sequence[Rewrite]) -> str:
    for pattern, replacement in rewrites:
        text = re.sub(pattern, replacement, text)
    return text


def rewritten_sql(sql: str, rewrites: Sequence[Rewrite]) -> str:
    for pattern, replacement in rewrites:
        sql = f"regexp_replace({sql}, {string(pattern)}, {string(replacement)}, 'g')"
    return sql


UNPROTECT = Rewrite(_PROTECTED, r"\1")


def has_protected_code(values: Sequence[str]) -> bool:
    """Exports write ="00123" so that a spreadsheet keeps the zeros."""
    return any(value[:2] == '="' and value.count('"') == 2 and value[-1] == '"' for value in values)


def is_protected_sql(sql: str) -> str:
    return f"""CASE WHEN starts_with({sql}, '="') THEN regexp_full_match({sql}, '="[^"]*"') ELSE FALSE END"""


def unit_of(values: Sequence[str]) -> str | None:
    found = next(filter(None, map(_UNIT.fullmatch, values[:20])), None)
    return found and (found[1] or found[2])


def sign_settings(values: Sequence[str]) -> dict[str, str]:
    """If the values have marks for debit and credit, a label for each meaning that they may have, and its setting."""
    words = set(map(str.lower, re.findall("[A-Za-z]+", " ".join(values))))
    for debit, credit in _MARK_PAIRS:
        seen = [mark for mark in (debit, credit) if mark.lower() in words]
        # One letter alone is more likely a unit or part of a code.
        if len(seen) == 2 or (seen and len(debit) > 1):
            if len(seen) == 1 and not all(re.search(f"(?i){seen[0]}", value) for value in values):
                return {f"{seen[0]} is negative": f"{seen[0]}/", f"Without {seen[0]} is negative": f"/{seen[0]}"}
            return {f"{debit} is negative": f"{debit}/{credit}", f"{credit} is negative": f"{credit}/{debit}"}
    return {}
