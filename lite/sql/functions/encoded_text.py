"""Decodes HTML and URLs, and removes accents. Polars has none of these."""

from functools import cache

from lite.dtypes import String
from lite.sql.functions.rules import Rule, from_templates, typed_argument
from lite.sql.functions.strings import is_ascii
from lite.sql.terms import Result, Term
from lite.sql.text import let, string
from lite.sql.types import each_item

# A name keeps an = that follows it, so that the &copy=1 of a URL is not taken for an entity.
_HTML_PART = "[^&]+|&#[0-9]+;?|&#[xX][0-9A-Fa-f]+;?|&[A-Za-z0-9]*[;=]?"
# HTML reads the numbers 128 to 159 as in Windows-1252, where that has a character.
_WINDOWS_CHARACTERS = "".join(bytes([code]).decode("cp1252", "ignore") or chr(code) for code in range(128, 160))
# The most bytes that a named entity stands for. No entity ends in ~, which fills the rest.
_SLOT = 6
# Unicode does not take these letters apart into a plain letter and an accent.
_STROKED, _UNSTROKED = "ØøŁłĐđÐðĦħŦŧı", "OoLlDdDdHhTti"
_LIGATURES = {"ß": "ss", "Æ": "AE", "æ": "ae", "Œ": "OE", "œ": "oe", "Þ": "Th", "þ": "th"}


@cache
def _named_entities() -> tuple[str, str]:
    """The names as an ENUM type, in which DuckDB finds a text by its hash, and their characters in slots of bytes.

    A list of the characters would be copied for each row.
    """
    from html.entities import html5  # Imported late, since it would add to the memory that every start loads.

    slots = b"".join(each.encode().ljust(_SLOT, b"~") for each in html5.values())
    return f"ENUM({', '.join(map(string, html5))})", f"unhex('{slots.hex()}')"


def _numeric_entity(code: str) -> str:
    is_character = f"{code} BETWEEN 1 AND 1114111 AND {code} NOT BETWEEN 55296 AND 57343"
    windows = f"WHEN {code} BETWEEN 128 AND 159 THEN {string(_WINDOWS_CHARACTERS)}[{code} - 127]"
    return f"CASE {windows} WHEN {is_character} THEN chr({code}) ELSE chr(65533) END"


def _html_part(part: str) -> str:
    names, characters = _named_entities()
    code = f"TRY_CAST('0' || rtrim({part}[3:], ';') AS INTEGER)"
    place = f"CAST(enum_code(TRY_CAST({part}[2:] AS {names})) AS INTEGER) * {_SLOT}"
    found = let(place, lambda at: f"rtrim(decode({characters}[{at} + 1:{at} + {_SLOT}]), '~')")
    named = f"coalesce({found}, {part})"
    numeric = f"WHEN starts_with({part}, '&#') THEN {let(code, _numeric_entity)}"
    return f"CASE {numeric} WHEN starts_with({part}, '&') THEN {named} ELSE {part} END"


def _html_decode(term: Term) -> Result:
    text = typed_argument(term, String, "html_decode")
    parts = each_item(f"regexp_extract_all({text}, '{_HTML_PART}')", _html_part)
    return f"CASE WHEN contains({text}, '&') THEN array_to_string({parts}, '') ELSE {text} END", String


def _url_decode(term: Term) -> Result:
    # TRY must catch only the decoding's error, and not one in the argument.
    return let(typed_argument(term, String, "url_decode"), lambda text: f"TRY(url_decode({text}))"), String


def _remove_accents(term: Term) -> Result:
    """In other scripts a mark is part of the letter, as in й, or is a vowel, so those are left as they are."""
    text = plain = typed_argument(term, String, "remove_accents")
    for letters, replacement in _LIGATURES.items():
        plain = f"replace({plain}, '{letters}', '{replacement}')"
    letter = r"\p{Latin}\p{Greek}"
    runs = rf"regexp_extract_all({plain}, '[{letter}][{letter}\p{{M}}]*|[^{letter}]+')"
    stripped = each_item(
        runs, lambda run: f"CASE WHEN regexp_matches({run}, '^[{letter}]') THEN strip_accents({run}) ELSE {run} END"
    )
    joined = f"translate(array_to_string({stripped}, ''), '{_STROKED}', '{_UNSTROKED}')"
    return f"CASE WHEN {is_ascii(text)} THEN {text} ELSE {joined} END", String


RULES: dict[str, Rule] = {
    "html_decode": _html_decode,
    "url_decode": _url_decode,
    "remove_accents": _remove_accents,
    **from_templates({"url_encode": ("url_encode({0})", (String,), String)}),
}
