"""Splits a formula into tokens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lite.errors import FormulaError, Span

_TOKEN = re.compile(
    r"""(?P<skipped>\s+|//[^\n]*)
      | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
      | (?P<column>\[(?:[^\[\]]|\[[^\[\]]*\])*\])
      | (?P<parameter>\$\{[A-Za-z_]\w*\})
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
    position = 0
    while position < len(formula):
        if not (match := _TOKEN.match(formula, position)):
            raise FormulaError(_UNEXPECTED_CHARACTERS.get(formula[position], "This character is not allowed here.")).at(
                Span(formula, position, position + 1)
            )
        if match.lastgroup != "skipped":
            key = match[0].lower() if match.lastgroup in ("word", "symbol") else f"<{match.lastgroup}>"
            yield Token(key, match[0], position, match.end())
        position = match.end()
    yield Token("<end>", "", position, position)


def unquoted(text: str) -> str:
    """Remove the quotes and resolve the escapes. An unknown escape keeps its backslash, for regular expressions."""
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), text[1:-1])
