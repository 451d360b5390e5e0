"""Sorts text as people expect: alice, Bob, Émile, and item 2 before item 10.

The keys use only calls that Polars has too, so an exported flow sorts in the same way.
"""

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import column, element, when
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import String

# Numbers are padded to this length. Longer ones are compared digit by digit.
_DIGITS = 24
# Each plain spelling, and the letters that sort as it does. The last are accents that were typed apart from their letter.
_LATIN = {
    "a": "àáâãäåāăąạ-ặ",
    "c": "çćĉċč",
    "d": "ðďđ",
    "e": "èéêëēĕėęěẹ-ệ",
    "g": "ĝğġģ",
    "i": "ìíîïĩīĭįıỉị",
    "k": "ķ",
    "l": "ĺļľŀł",
    "n": "ñńņň",
    "o": "òóôõöøōŏőơọ-ợ",
    "r": "ŕŗř",
    "s": "śŝşšș",
    "t": "ţťŧț",
    "u": "ùúûüũūŭůűųưụ-ự",
    "y": "ýÿŷỳ-ỹ",
    "z": "źżž",
    "ae": "æ",
    "oe": "œ",
    "ss": "ß",
    "": r"\x{300}-\x{36f}",
}
_GREEK_AND_CYRILLIC = {"α": "ά", "ε": "έ", "η": "ή", "ι": "ίϊΐ", "ο": "ό", "υ": "ύϋΰ", "ω": "ώ", "е": "ё"}


def _respelled(text: Expr, spellings: dict[str, str]) -> Expr:
    for plain, letters in spellings.items():
        text = text.str.replace_all(f"[{letters}]", plain)
    return text


def natural_key(text: Expr) -> Expr:
    """The text's runs of digits and of other characters, without letter case and accents."""
    lower = text.str.to_lowercase()
    # Each spelling takes a pass over the text, so a row goes only through those that it may need.
    plain = (
        when(text.str.len_bytes() == text.str.len_chars())
        .then(lower)
        .when(text.str.contains(r"[\p{Greek}\p{Cyrillic}]"))
        .then(_respelled(lower, _GREEK_AND_CYRILLIC))
        .otherwise(_respelled(lower, _LATIN))
    )
    piece = element()
    # The colon is the character after 9.
    padded = when((piece >= "0") & (piece < ":")).then(piece.str.pad_start(_DIGITS, "0")).otherwise(piece)
    return plain.str.extract_all("[0-9]+|[^0-9]+").list.eval(padded)


def natural_keys(frame: LazyFrame, name: str) -> list[Expr]:
    """The key of a column of text, and none for any other.

    Sort by the column itself after it, so that texts that differ only in case, accents or leading zeros have a fixed order.
    """
    return [natural_key(column(name))] if frame.select(column(name)).dtypes == [String] else []
