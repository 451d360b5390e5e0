import csv
from collections.abc import Callable
from functools import reduce
from operator import and_, or_
from typing import Annotated, Literal, NamedTuple

from lite.api.expr import Expr
from lite.api.frame import LazyFrame
from lite.api.functions import lit, typed
from lite.formats.options import Options
from lite.nodes.base import MAIN, Declaration, Node, chosen, required
from lite.nodes.formula import expression, is_volatile, unread
from lite.notices import Notice, counted
from lite.settings import setting


def _is_listed(column: Expr, listing: str) -> Expr:
    lines = csv.reader(listing.splitlines(), skipinitialspace=True)
    return column.is_in(typed(item.strip()) for items in lines for item in items)


class _Test(NamedTuple):
    label: str
    build: Callable[[Expr, str], Expr]


_TESTS = {
    "equals": _Test("is", lambda column, value: column == typed(value)),
    "not_equals": _Test("is not", lambda column, value: column != typed(value)),
    "greater_than": _Test("is more than", lambda column, value: column > typed(value)),
    "greater_than_or_equals": _Test("is at least", lambda column, value: column >= typed(value)),
    "less_than": _Test("is less than", lambda column, value: column < typed(value)),
    "less_than_or_equals": _Test("is at most", lambda column, value: column <= typed(value)),
    "between": _Test("is between", lambda column, value: column >= typed(value)),
    "in": _Test("is one of", _is_listed),
    "not_in": _Test("is none of", lambda column, value: ~_is_listed(column, value)),
    "contains": _Test("contains", lambda column, value: column.str.contains(value, literal=True)),
    "not_contains": _Test("does not contain", lambda column, value: ~column.str.contains(value, literal=True)),
    "starts_with": _Test("starts with", lambda column, value: column.str.starts_with(value)),
    "ends_with": _Test("ends with", lambda column, value: column.str.ends_with(value)),
    "matches": _Test("matches the regex", lambda column, value: column.str.contains(value)),
    "not_matches": _Test("does not match the regex", lambda column, value: ~column.str.contains(value)),
    "is_null": _Test("is null", lambda column, _: column.is_null()),
    "is_not_null": _Test("is not null", lambda column, _: column.is_not_null()),
}
_WITH_VALUE = [name for name in _TESTS if not name.endswith("null")]


class Condition(Options, kw_only=True):
    column: Annotated[str, setting("Column", editor="column")] = ""
    operator: Annotated[
        Literal[tuple(_TESTS)],  # type: ignore[valid-type]
        setting("Test", labels={name: test.label for name, test in _TESTS.items()}),
    ] = "equals"
    value: Annotated[
        str,
        setting(
            "Value", "Read as the column's type. A list has commas between its items.", when={"operator": _WITH_VALUE}
        ),
    ] = ""
    value2: Annotated[str, setting("Up to and including", when={"operator": ["between"]})] = ""

    def test(self) -> Expr:
        column = chosen(self.column, "Choose a column for each condition.")
        test = _TESTS[self.operator].build(column, self.value)
        return test & (column <= typed(self.value2)) if self.operator == "between" else test

    def __str__(self) -> str:
        value = self.value * (self.operator in _WITH_VALUE) + f" and {self.value2}" * (self.operator == "between")
        return f"{self.column} {_TESTS[self.operator].label} {value}".strip()


_BASIC = {"mode": ["conditions"]}


class Filter(Node, kw_only=True):
    """Keeps the rows that meet your conditions, and sends the rest to its other output. A null meets only "is null"."""

    declared = Declaration(
        "filter", "Filter", "Transform", "funnel", outputs=(MAIN, "others"), starter={"conditions": [{}]}
    )

    mode: Annotated[
        Literal["conditions", "formula"],
        setting("Filter by", labels={"conditions": "Conditions", "formula": "A formula"}),
    ] = "conditions"
    conditions: Annotated[list[Condition], setting("Conditions", item="condition", when=_BASIC)] = []
    match: Annotated[
        Literal["all", "any"],
        setting("Keep rows that meet", labels={"all": "All conditions", "any": "Any condition"}, when=_BASIC),
    ] = "all"
    formula: Annotated[
        str,
        setting("Formula", editor="formula", placeholder="[amount] > 100", when={"mode": ["formula"]}, verbatim=True),
    ] = ""
    undecided: Annotated[
        Literal["others", "drop"],
        setting(
            "A row for which the answer is null",
            labels={"others": "Goes to the others", "drop": "Reaches neither output"},
            advanced=True,
        ),
    ] = "others"

    def _test(self) -> Expr:
        if self.mode == "formula":
            return expression(required(self.formula.strip() and self.formula, "Write a formula."))
        tests = [condition.test() for condition in self.conditions]
        return reduce(and_ if self.match == "all" else or_, tests) if tests else lit(True)

    def apply(self, frame: LazyFrame) -> dict[str, LazyFrame]:
        test = self._test()
        return {
            MAIN: frame.filter(test),
            "others": frame.remove(test) if self.undecided == "others" else frame.filter(~test),
        }

    def findings(self, frame: LazyFrame) -> list[Notice]:
        found = unread(frame, self.formula) if self.mode == "formula" else []
        if self.undecided == "drop" and (count := frame.filter(self._test().is_null()).height):
            found.append(
                Notice(f"The answer is null for {counted(count, 'row')}, which reach neither output.", "warning")
            )
        return found

    def is_pure(self) -> bool:
        return not is_volatile(self.formula)

    def caption(self) -> str:
        if self.mode == "formula":
            return self.formula
        return (" and " if self.match == "all" else " or ").join(str(each) for each in self.conditions if each.column)
