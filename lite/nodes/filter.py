import csv
import re
from collections.abc import Callable
from functools import reduce
from operator import and_, eq, ge, gt, le, lt, ne, or_
from typing import Annotated, Any, Literal, NamedTuple

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import lit, typed
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import DataType
from lite.nodes.base import MAIN, Declaration, Node, chosen
from lite.nodes.formula import expression, is_volatile, unread, with_upgraded_formula
from lite.notices import Notice, counted
from lite.settings import Options, setting


def _items(listing: str) -> list[str]:
    return [item.strip() for items in csv.reader(listing.splitlines(), skipinitialspace=True) for item in items]


def _loosely(text: str, dtype: DataType) -> Expr:
    if dtype == dtypes.String:
        return lit(text)
    if dtype == dtypes.Boolean:
        return typed({"1": "true", "0": "false"}.get(text.strip(), text))
    is_day = isinstance(dtype, dtypes.Datetime) and len(text.strip()) == len("2026-01-31")
    return typed(f"{text.strip()} 00:00" if is_day else text)


class _Test(NamedTuple):
    """`takes` says what `build` gets: a value of the column's type, a list of them, or the text itself."""

    label: str
    build: Callable[[Expr, Any], Expr]
    takes: Literal["value", "list", "text", "nothing"] = "value"


_TESTS = {
    "equals": _Test("is", eq),
    "not_equals": _Test("is not", ne),
    "greater_than": _Test("is more than", gt),
    "greater_than_or_equals": _Test("is at least", ge),
    "less_than": _Test("is less than", lt),
    "less_than_or_equals": _Test("is at most", le),
    "between": _Test("is between", ge),
    "in": _Test("is one of", lambda column, values: column.is_in(values), "list"),
    "not_in": _Test("is none of", lambda column, values: ~column.is_in(values), "list"),
    "contains": _Test("contains", lambda column, value: column.str.contains(value, literal=True), "text"),
    "not_contains": _Test("does not contain", lambda column, value: ~column.str.contains(value, literal=True), "text"),
    "starts_with": _Test("starts with", lambda column, value: column.str.starts_with(value), "text"),
    "ends_with": _Test("ends with", lambda column, value: column.str.ends_with(value), "text"),
    "matches": _Test("matches the regex", lambda column, value: column.str.contains(value), "text"),
    "not_matches": _Test("does not match the regex", lambda column, value: ~column.str.contains(value), "text"),
    "is_null": _Test("is null", lambda column, _: column.is_null(), "nothing"),
    "is_not_null": _Test("is not null", lambda column, _: column.is_not_null(), "nothing"),
}
_WITH_VALUE = [name for name, test in _TESTS.items() if test.takes != "nothing"]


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

    def _column(self) -> Expr:
        return chosen(self.column, "Choose a column for each condition.")

    def _type(self, frame: LazyFrame) -> DataType:
        return frame.select(self._column()).schema[self.column]

    def test(self, frame: LazyFrame, lenient: bool) -> Expr:
        column, (_, build, takes) = self._column(), _TESTS[self.operator]
        dtype = self._type(frame) if lenient else None
        if takes in ("text", "nothing"):
            as_text = takes == "text" and dtype not in (None, dtypes.String)
            return build(column.cast("String") if as_text else column, self.value)

        def read(text: str) -> Expr:
            return typed(text) if dtype is None else _loosely(text, dtype)

        test = build(column, list(map(read, _items(self.value))) if takes == "list" else read(self.value))
        return test & (column <= read(self.value2)) if self.operator == "between" else test

    def leniencies(self, frame: LazyFrame) -> list[Notice]:
        is_ordering = _TESTS[self.operator].build in (gt, ge, lt, le)
        if is_ordering and re.fullmatch(r"-?[\d.]+", self.value) and self._type(frame) == dtypes.String:
            return [Notice(f'"{self.column}" was compared as text, in which 9 comes after 100.', "warning")]
        return []

    def __str__(self) -> str:
        value = self.value * (self.operator in _WITH_VALUE) + f" and {self.value2}" * (self.operator == "between")
        return f"{self.column} {_TESTS[self.operator].label} {value}".strip()


_BASIC = {"mode": ["conditions"]}


class Filter(Node, kw_only=True):
    """Keeps the rows that meet your conditions, and sends the rest to its other output. A null meets only "is null"."""

    declared = Declaration(
        "filter",
        "Filter",
        "Transform",
        "funnel",
        outputs=(MAIN, "others"),
        starter={"conditions": [{}]},
        rank=1,
        also="where keep remove rows split",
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
    lenient: Annotated[
        bool,
        setting(
            "Be lenient with types",
            "Search any column as text, order text as text, take 1 for true, and take a day for its midnight.",
            when=_BASIC,
            advanced=True,
        ),
    ] = False

    @classmethod
    def upgraded(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return with_upgraded_formula(settings)

    def _test(self, frame: LazyFrame) -> Expr:
        if self.mode == "formula":
            return expression(self.formula)
        tests = [condition.test(frame, self.lenient) for condition in self.conditions]
        return reduce(and_ if self.match == "all" else or_, tests) if tests else lit(True)

    def apply(self, frame: LazyFrame) -> dict[str, LazyFrame]:
        test = self._test(frame)
        return {
            MAIN: frame.filter(test),
            "others": frame.remove(test) if self.undecided == "others" else frame.filter(~test),
        }

    def row_notices(self, frame: LazyFrame) -> list[Notice]:
        found = unread(frame, self.formula) if self.mode == "formula" else []
        if self.lenient and self.mode == "conditions":
            found += [notice for condition in self.conditions for notice in condition.leniencies(frame)]
        if self.undecided == "drop" and (count := frame.filter(self._test(frame).is_null()).height):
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
