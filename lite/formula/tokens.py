"""Splits a formula into tokens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lite.errors import FormulaError, Span

COLUMN = r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]"
# A bracket that touches one of these starts an index, as in split([a], ",")[1], and not a column.
_INDEXED = ("<column>", ")", "]", "value")
_TOKEN = re.compile(
    rf"""(?P<skipped>\s+|//[^\n]*)
      | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
      | (?P<column>{COLUMN})
      | (?P<parameter>\$\{{[A-Za-z_]\w*\}})
      | (?P<word>[^\W\d]\w*)
      | (?P<symbol>[=!<>]=|<>|[-+*/%=<>&|(),])""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}
_UNEXPECTED_CHARACTERS = {
    **dict.fromkeys("\"'", "This text has no closing quote."),
    **dict.fromkeys("“”‘’", "Use straight quotes around text."),
    "[": 'This column has no closing ]. If its name contains a bracket, write it as column("name").',
    "]": 'This ] closes nothing. If it is part of a name, write that as column("name").',
    "^": "Use power(x, y) for a power.",
    ";": "Put commas between arguments.",
    "!": "Use not(x).",
}


class Token(NamedTuple):
    """`key` is a symbol itself, a word in lower case, or else the kind in angle brackets."""

    key: str
    text: str
    start: int
    end: int


def tokens(formula: str) -> Iterator[Token]:
    position, open_indexes, key = 0, 0, ""
    while position < len(formula):
        character = formula[position]
        if (character == "[" and key in _INDEXED) or (character == "]" and open_indexes):
            open_indexes += 1 if character == "[" else -1
            yield Token(key := character, character, position, position := position + 1)
            continue
        if not (match := _TOKEN.match(formula, position)):
            raise FormulaError(_UNEXPECTED_CHARACTERS.get(character, "This character is not allowed here.")).at(
                Span(formula, position, position + 1)
            )
        key = match[0].lower() if match.lastgroup in ("word", "symbol") else f"<{match.lastgroup}>"
        if match.lastgroup != "skipped":
            yield Token(key, match[0], position, match.end())
        position = match.end()
    yield Token("<end>", "", position, position)


def unquoted(text: str) -> str:
    """Remove the quotes and resolve the escapes. An unknown escape keeps its backslash, for regular expressions."""
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), text[1:-1])
