"""Rewrites a formula of flow format 1, or of Flowfile, so that it keeps its meaning.

There, `contains`, `in` and `count_match` took regular expressions, a half was rounded to the even digit, and
`to_boolean` gave false for what it could not read.
"""

import re
from itertools import pairwise

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import lit
from lite.errors import LiteError
from lite.formula.parser import Parser
from lite.formula.tokens import Token, unquoted

_REGEX_VERSIONS = {"contains": "regex_match", "count_match": "regex_count"}
# Characters that are special in a regular expression. A ${parameter} matches too, since its value may be a pattern.
_SPECIAL = re.compile(r"[\\.+*?()|\[\]{}^$]")


class _Upgrader(Parser):
    """Follows the grammar only, so it needs no parameter's value. Inner calls are rewritten before outer ones."""

    def __init__(self, text: str) -> None:
        super().__init__(text, {})
        self._words = [token.text for token in self._tokens]
        # The white space and comments before each token.
        self._gaps = [text[a.end : b.start] for a, b in pairwise([Token("", "", 0, 0), *self._tokens])]

    def rewrite(self) -> str:
        self.parse()
        return self._gaps[0] + self._text_of(0, len(self._tokens))

    def _text_of(self, start: int, end: int) -> str:
        return self._words[start] + "".join(self._gaps[index] + self._words[index] for index in range(start + 1, end))

    def _is_plain(self, start: int, end: int) -> bool:
        """Whether these tokens are a value that means the same as text and as a regular expression."""
        token = self._tokens[start]
        is_text = token.key == "<text>" and not _SPECIAL.search(unquoted(token.text))
        return end == start + 1 and (is_text or token.text.isdecimal())

    def _operand_starting_with(self, token: Token) -> Expr:
        return (
            lit(None) if token.key in ("<text>", "<column>", "<parameter>") else super()._operand_starting_with(token)
        )

    def _membership(self, value: Expr, start: int, negated: bool) -> Expr:
        operator, text = self._position - 1, self._position + negated
        result = super()._membership(value, start, negated)
        if self._tokens[text].key != "(" and not self._is_plain(start, operator):
            search = f"regex_match({self._text_of(text, self._position)}, {self._text_of(start, operator)})"
            comments = "".join(gap for gap in self._gaps[operator : text + 1] if gap.strip())
            follows_word = start > 0 and not self._gaps[start] and self._tokens[start - 1].key.isalpha()
            self._words[start] = " " * follows_word + comments + (f"not({search})" if negated else search)
            for index in range(start + 1, self._position):
                self._words[index] = self._gaps[index] = ""
        return result

    def _call(self, name: Token) -> Expr:
        start = self._position - 1
        self._expect("(", "A ( is missing.")
        ends = [self._position for _ in self._each_argument()]
        if name.key in _REGEX_VERSIONS and len(ends) == 2 and not self._is_plain(ends[0] + 1, ends[1]):
            self._words[start] = _REGEX_VERSIONS[name.key]
        elif name.key == "round":
            self._words[start] = "round_even"
        elif name.key == "to_decimal" and len(ends) == 2:
            self._words[start] = "round_even(to_float"
            self._words[ends[0]] = "),"
        elif name.key == "to_boolean":
            self._words[start] = f"ifnull({name.text}"
            self._words[self._position - 1] = "), false)"
        return lit(None)


def upgrade_formula(text: str) -> str:
    try:
        return _Upgrader(text).rewrite()
    except LiteError:
        return text  # An unfinished formula has no meaning to keep.
