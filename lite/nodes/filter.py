import csv
import io
from collections.abc import Callable, Sequence
from functools import partial, reduce
from operator import and_, eq, ge, gt, le, lt, ne, or_
from typing import Annotated, Any, Literal, NamedTuple

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import lit, typed
from lite.api.frames.lazyframe import LazyFrame
from lite.nodes import flowfile_switches
from lite.nodes.base import MAIN, Declaration, Node, chosen_column, required
from lite.nodes.exact_values import describe, dtype_in, is_one_of
from lite.nodes.filter_report import is_partly_fetched, unmatched_value_notices
from lite.nodes.formula import expression, is_volatile, null_result_notices, upgrade_formula_setting
from lite.notices import Notice
from lite.settings import ColumnName, FormulaText, Options, setting


def _items(listing: str) -> list[str]:
    return [item.strip() for items in csv.reader(listing.splitlines(), skipinitialspace=True) for item in items]


def _listing(items: Sequence[str]) -> str:
    csv.writer(text := io.StringIO()).writerow(items)
    return text.getvalue().rstrip("\r\n")


class _Test(NamedTuple):
    """An operator. `takes` says what `build` gets: a value of the column's type, a list of them, or the text itself.

    For "ticks" it gets the test of whether a row has one of the ticked values.
    """

    label: str
    build: Callable[[Expr, Any], Expr]
    takes: Literal["value", "list", "text", "ticks", "nothing"] = "value"


_TESTS = {
    "equals": _Test("is", eq),
    "not_equals": _Test("is not", ne),
    "one_of": _Test("is a ticked value", lambda _, is_ticked: is_ticked, "ticks"),
    "none_of": _Test("is not a ticked value", lambda _, is_ticked: ~is_ticked, "ticks"),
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
_WITH_VALUE = [name for name, test in _TESTS.items() if test.takes not in ("ticks", "nothing")]
_WITH_TICKS = ["one_of", "none_of"]
_EXCLUDING = ("not_equals", "not_in", "none_of")


class Condition(Options, kw_only=True):
    column: Annotated[ColumnName, setting("Column")] = ""
    operator: Annotated[
        Literal[tuple(_TESTS)],  # type: ignore[valid-type]
        setting("Test", labels={name: test.label for name, test in _TESTS.items()}),
    ] = "equals"
    value: Annotated[
        str,
        setting(
            "Value",
            "Read as the column's type. A list has commas between its items.",
            editor="value",
            when={"operator": _WITH_VALUE},
        ),
    ] = ""
    value2: Annotated[str, setting("Up to and including", when={"operator": ["between"]})] = ""
    values: Annotated[
        list[str | None],
        setting("Values", editor="values", when={"operator": _WITH_TICKS}),
    ] = []

    def _column(self) -> Expr:
        return chosen_column(self.column, "Choose a column for each condition.")

    def test(self, frame: LazyFrame) -> Expr:
        if self.operator in _WITH_TICKS:
            ticked = required(self.values, "Tick at least one value.")
            return _TESTS[self.operator].build(self._column(), self._matches(frame, ticked))
        return self._test(self._column(), typed)

    def _matches(self, frame: LazyFrame, texts: Sequence[str | None]) -> Expr:
        if self.operator in _WITH_TICKS:
            return is_one_of(self._column(), dtype_in(frame, self.column), texts)
        return self._column().is_in([typed(text or "") for text in texts])

    def lenient_test(self, frame: LazyFrame) -> Expr:
        """The test as Flowfile makes it."""
        if self.operator in _WITH_TICKS:
            return self.test(frame)
        column, dtype = self._column(), dtype_in(frame, self.column)
        if _TESTS[self.operator].takes == "text" and dtype != dtypes.String:
            column = column.cast("String")
        return self._test(column, lambda text: flowfile_switches.lenient_value(text, dtype))

    def _test(self, column: Expr, read: Callable[[str], Expr]) -> Expr:
        _, build, takes = _TESTS[self.operator]
        if takes in ("text", "nothing"):
            return build(column, self.value)

        test = build(column, list(map(read, _items(self.value))) if takes == "list" else read(self.value))
        return test & (column <= read(self.value2)) if self.operator == "between" else test

    def _sought_values(self) -> Sequence[str | None]:
        """The values that it compares for equality."""
        if self.operator in ("equals", "not_equals"):
            return [self.value] if self.value else []
        return {"ticks": self.values, "list": _items(self.value)}.get(_TESTS[self.operator].takes, [])  # type: ignore[return-value]

    def _corrected(self, position: int, wrong: str, right: str) -> tuple[tuple[str | int, ...], str]:
        if self.operator in _WITH_TICKS:
            return ("conditions", position, "values", self.values.index(wrong)), right
        if _TESTS[self.operator].takes == "list":
            right = _listing([right if item == wrong else item for item in _items(self.value)])
        return ("conditions", position, "value"), right

    def unmatched_notices(self, frame: LazyFrame, position: int) -> list[Notice]:
        matches, correct = partial(self._matches, frame), partial(self._corrected, position)
        excludes = self.operator in _EXCLUDING
        return unmatched_value_notices(frame, self.column, self._sought_values(), matches, correct, excludes)

    @property
    def compares_order(self) -> bool:
        return _TESTS[self.operator].build in (gt, ge, lt, le)

    def __str__(self) -> str:
        if self.operator in _WITH_TICKS:
            verb = "is not" if self.operator in _EXCLUDING else "is"
            return f"{self.column} {verb} {' or '.join(map(describe, self.values))}".strip()
        value = self.value * (self.operator in _WITH_VALUE) + f" and {self.value2}" * (self.operator == "between")
        return f"{self.column} {_TESTS[self.operator].label} {value}".strip()


_BASIC = {"mode": ["conditions"]}


class Filter(Node, kw_only=True):
    """Keeps the rows that meet your conditions, and sends the rest to its other output.

    A null meets no test but "is null" and those of ticked values, where it is a value like any other.
    """

    declared = Declaration(
        "filter",
        "Filter",
        "Transform",
        "funnel",
        outputs=(MAIN, "others"),
        initial_settings={"conditions": [{}]},
        rank=1,
        search_terms="where keep remove rows split",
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
        FormulaText,
        setting("Formula", placeholder="[amount] > 100", when={"mode": ["formula"]}, verbatim=True),
    ] = ""

    undecided: flowfile_switches.UndecidedRows = "others"
    lenient: flowfile_switches.LenientTypes = False

    @classmethod
    def upgrade_settings(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return upgrade_formula_setting(settings)

    def _test(self, frame: LazyFrame) -> Expr:
        if self.mode == "formula":
            return expression(self.formula)
        tests = [each.lenient_test(frame) if self.lenient else each.test(frame) for each in self.conditions]
        return reduce(and_ if self.match == "all" else or_, tests) if tests else lit(True)

    def apply(self, frame: LazyFrame) -> dict[str, LazyFrame]:
        test = self._test(frame)
        return {
            MAIN: frame.filter(test),
            "others": frame.remove(test) if self.undecided == "others" else frame.filter(~test),
        }

    def row_notices(self, frame: LazyFrame) -> list[Notice]:
        notices = null_result_notices(frame, self.formula) if self.mode == "formula" else []
        checked = self.conditions if self.mode == "conditions" and not self.lenient else []
        searched = frame
        if checked and is_partly_fetched(frame):
            # Only the rows that it keeps are at hand. They have all that a condition finds, unless others must be met too.
            searched = frame.filter(self._test(frame))
            checked = checked if self.match == "any" or len(checked) == 1 else []
        for position, condition in enumerate(checked):
            notices += condition.unmatched_notices(searched, position)
        return notices + self._flowfile_notices(frame)

    def _flowfile_notices(self, frame: LazyFrame) -> list[Notice]:
        notices = []
        for condition in self.conditions if self.lenient and self.mode == "conditions" else []:
            if condition.compares_order:
                notices += flowfile_switches.text_comparison_notices(frame, condition.column, condition.value)
        if self.undecided == "drop":
            notices += flowfile_switches.undecided_row_notices(frame, self._test(frame))
        return notices

    def is_pure(self) -> bool:
        return not is_volatile(self.formula)

    def caption(self) -> str:
        if self.mode == "formula":
            return self.formula
        return (" and " if self.match == "all" else " or ").join(str(each) for each in self.conditions if each.column)
