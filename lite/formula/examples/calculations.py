"""The formulas that explain wanted numbers: by rounding or scaling one number, or by arithmetic on two."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import permutations
from typing import Any

from lite.formula.examples.candidates import Candidate
from lite.formula.examples.joining import cost_of_nulls
from lite.formula.examples.number_operations import SCALINGS, roundings, writings
from lite.formula.examples.terms import Column, Term, Terms

_MAX_OPERANDS = 8
# A leading zero or a trailing one after the point asks for text, since a number would not show it.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]*[1-9])?")
_ARITHMETIC = {"*": operator.mul, "+": operator.add, "-": operator.sub, "/": lambda a, b: a / b if b else None}


def is_same(result: object, wanted: str) -> bool:
    """Whether a result is the wanted one. A number is compared by its value, apart from a float's error."""
    if isinstance(result, int | float | Decimal) and not isinstance(result, bool) and _NUMBER.fullmatch(wanted):
        return abs(float(result) - float(wanted)) <= 1e-14 * abs(float(wanted))
    return result == wanted


def _combined(a: Term, b: Term, formula: str, combine: Callable[[Any, Any], Any]) -> Term:
    def each(left: Sequence[Any], right: Sequence[Any]) -> list[Any]:
        return [None if None in pair else combine(*pair) for pair in zip(left, right, strict=True)]

    column = Column(formula, "number", each(a.everywhere, b.everywhere), a.cost + b.cost + 1.8)
    return Term(column, tuple(each(a.values, b.values)))


def _arithmetic(terms: Terms) -> Iterator[Term]:
    for a, b in permutations(terms.numbers[:_MAX_OPERANDS], 2):
        for sign, combine in _ARITHMETIC.items():
            yield _combined(a, b, f"{a.formula} {sign} {b.formula}", combine)
    for a, b in permutations(sorted(terms.dates, key=lambda each: each.cost)[:_MAX_OPERANDS], 2):
        yield _combined(a, b, f"date_diff_days({a.formula}, {b.formula})", lambda x, y: Decimal((x - y).days))


def calculations(terms: Terms, wanted: Sequence[str]) -> Iterator[Candidate]:
    if not re.fullmatch(r"\W*\d[\d\W]*", wanted[0]):
        return
    operands = [each for each in _arithmetic(terms) if None not in each.values]
    ways = list(writings(wanted[0]))
    if all(map(_NUMBER.fullmatch, wanted)):
        operands += [each for term in terms.numbers for each in (term, *term.followed_by(SCALINGS))]
        ways = roundings(max(wanted, key=lambda each: len(each.partition(".")[2])))
    for term in (each for operand in operands for each in (operand, *operand.followed_by(ways))):
        if all(map(is_same, term.values, wanted)):
            missing = term.everywhere.count(None) - term.column.values.count(None)
            yield Candidate(
                1 + term.cost + cost_of_nulls(missing / len(term.everywhere)), term.formula, term.everywhere
            )
