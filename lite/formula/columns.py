"""Finds and renames the columns that a formula names. It works on tokens, so quoted text and comments stay as they are."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from lite.errors import FormulaError
from lite.formula.tokens import Token, tokens, unquoted
from lite.formula.writing import escape_parameters, in_brackets, in_quotes, quote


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
            text = _reference_to(new) if token.key == "<column>" else in_quotes(new)
            formula = formula[: token.start] + text + formula[token.end :]
    return formula


def _reference_to(stored: str) -> str:
    """The space keeps a keyword apart from a column() that follows it."""
    reference = in_brackets(stored)
    return reference if reference.startswith("[") else f" {reference}"


def for_column(formula: str, name: str) -> str:
    """Fill in the words `value` and `column_name` of a formula that is applied to many columns."""
    words = {"value": _reference_to(escape_parameters(name)), "column_name": quote(name)}
    for token in reversed(placeholder_tokens(formula)):
        formula = formula[: token.start] + words[token.key] + formula[token.end :]
    return formula


def placeholder_tokens(formula: str) -> list[Token]:
    pairs = pairwise([*_readable_tokens(formula), Token("<end>", "", 0, 0)])
    return [token for token, after in pairs if token.key in ("value", "column_name") and after.key != "("]
