"""A formula's words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lite.errors import FormulaError, Place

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
_STRAYS = {
    **dict.fromkeys("\"'", "This text has no closing quote."),
    **dict.fromkeys("“”‘’", "Use straight quotes around text."),
    "[": 'This column has no closing ]. If its name holds a bracket, write it as column("name").',
    "]": 'This ] closes nothing. If a name holds it, write that as column("name").',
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
    at = 0
    while at < len(formula):
        if not (found := _TOKEN.match(formula, at)):
            raise FormulaError(_STRAYS.get(formula[at], "This has no meaning here.")).at(Place(formula, at, at + 1))
        if found.lastgroup != "skipped":
            key = found[0].lower() if found.lastgroup in ("word", "symbol") else f"<{found.lastgroup}>"
            yield Token(key, found[0], at, found.end())
        at = found.end()
    yield Token("<end>", "", at, at)


def unquoted(text: str) -> str:
    """Any other backslash stays, for regular expressions."""
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), text[1:-1])
