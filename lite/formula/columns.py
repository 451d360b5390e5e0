"""Finds and renames the columns that a formula names. It works on tokens, so quoted text and comments stay as they are."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from lite.errors import FormulaError
from lite.formula.tokens import Token, tokens, unquoted


class ColumnToken(NamedTuple):
    """A column's name in a formula, as `[name]` or as the quoted text in `column("name")`."""

    name: str
    token: Token


def _readable_tokens(formula: str) -> list[Token]:
    """An unfinished formula gives the tokens before its first error."""
    found: list[Token] = []
    with suppress(FormulaError):
        for token in tokens(formula):
            found.append(token)
    return found


def column_tokens(formula: str) -> Iterator[ColumnToken]:
    """Yield the columns in the order that they are written. Parameters in their names are not filled in."""
    found = _readable_tokens(formula)
    for index, token in enumerate(found):
        if token.key == "<column>":
            yield ColumnToken(token.text[1:-1], token)
        elif token.key == "<text>" and [each.key for each in found[max(index - 2, 0) : index]] == ["column", "("]:
            yield ColumnToken(unquoted(token.text), token)


def rename_columns(formula: str, new_name: Callable[[str], str]) -> str:
    for name, token in reversed(list(column_tokens(formula))):
        if (new := new_name(name)) != name:
            text = _reference_to(new) if token.key == "<column>" else _quote(new)
            formula = formula[: token.start] + text + formula[token.end :]
    return formula


def _reference_to(name: str) -> str:
    """A name with an unmatched bracket cannot be written in brackets. The space keeps a keyword before it apart."""
    bracketed = f"[{name}]"
    fits = [token.text for token in _readable_tokens(bracketed)] == [bracketed, ""]
    return bracketed if fits else f" column({_quote(name)})"


def _quote(text: str) -> str:
    return '"{}"'.format(text.replace("\\", "\\\\").replace('"', '\\"'))
