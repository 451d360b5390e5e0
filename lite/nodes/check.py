from typing import Annotated, Any, Literal

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import all_horizontal, concat_str, len_, lit, typed, when
from lite.api.frames.lazyframe import LazyFrame
from lite.nodes.base import MAIN, Declaration, Node, chosen_column, parameters_in, required
from lite.nodes.formula import count_rows, expression, is_volatile, null_result_notices, upgrade_formula_setting
from lite.notices import Notice, format_count
from lite.settings import ColumnName, FormulaText, Options, setting
from lite.sql.combining import free_name
from lite.sql.user_query import fill_text

_KINDS = {
    "not_null": "Has a value",
    "unique": "Is unique",
    "range": "Is within a range",
    "row_count": "The number of rows",
    "formula": "A formula is true",
}
_BOUNDED = {"kind": ["range", "row_count"]}


class Rule(Options, kw_only=True):
    kind: Annotated[Literal[tuple(_KINDS)], setting("Rule", labels=_KINDS)] = "not_null"  # type: ignore[valid-type]
    column: Annotated[ColumnName, setting("Column", when={"kind": ["not_null", "unique", "range"]})] = ""
    with_columns: Annotated[list[ColumnName], setting("Together with", item="column", when={"kind": ["unique"]})] = []
    least: Annotated[str, setting("At least", when=_BOUNDED)] = ""
    most: Annotated[str, setting("At most", when=_BOUNDED)] = ""
    formula: Annotated[FormulaText, setting("Formula", when={"kind": ["formula"]})] = ""

    def test(self) -> Expr:
        if self.kind == "formula":
            return expression(self.formula).fill_null(False)
        value = len_() if self.kind == "row_count" else chosen_column(self.column, "Choose a column for each rule.")
        if self.kind == "not_null":
            return value.is_not_null()
        if self.kind == "unique":
            return len_().over(value, *map(chosen_column, self.with_columns)) == 1
        minimum, maximum = (fill_text(bound, parameters_in(bound)) for bound in (self.least, self.most))
        bounds = [value >= typed(minimum)] * bool(minimum) + [value <= typed(maximum)] * bool(maximum)
        # A null is not out of range. A "Has a value" rule can forbid it.
        return all_horizontal(required(bounds, "Give a minimum or a maximum.")).fill_null(True)

    def __str__(self) -> str:
        bounds = " and ".join(
            [f"at least {self.least}"] * bool(self.least) + [f"at most {self.most}"] * bool(self.most)
        )
        return {
            "not_null": f"{self.column} must have a value",
            "unique": f"{' with '.join([self.column, *self.with_columns])} must be unique",
            "range": f"{self.column} must be {bounds}",
            "row_count": f"The number of rows must be {bounds}",
            "formula": f"{self.formula} must be true",
        }[self.kind]


class Check(Node, kw_only=True):
    """Checks the rows against rules. A row that breaks one fails the run, or goes to a second output with the reason."""

    declared = Declaration(
        "check",
        "Check",
        "Transform",
        "shield-check",
        outputs=(MAIN, "failed"),
        initial_settings={"rules": [{}]},
        search_terms="validate test assert quality",
    )

    rules: Annotated[list[Rule], setting("Rules", item="rule", verbatim=True)] = []
    on_failure: Annotated[
        Literal["fail", "split"],
        setting(
            "A row that breaks a rule",
            "A wrong number of rows always fails the run.",
            labels={"fail": "Fails the run", "split": "Goes to the failed rows"},
        ),
    ] = "fail"

    @classmethod
    def upgrade_settings(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return {key: upgrade_formula_setting(value) if key == "rules" else value for key, value in settings.items()}

    def _row_rules(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.kind != "row_count"]

    def apply(self, frame: LazyFrame) -> dict[str, LazyFrame]:
        passed = frame
        for rule in required(self.rules, "Add a rule."):
            if self.on_failure == "fail" or rule.kind == "row_count":
                passed = passed.require(rule.test(), str(rule))
        tests = [rule.test() for rule in self._row_rules()] or [lit(True)]
        reasons = (
            when(~test).then(lit(str(rule))) for test, rule in zip(tests, self._row_rules() or self.rules, strict=False)
        )
        failed_rules = concat_str(reasons, separator="; ", ignore_nulls=True).alias(
            free_name("failed_rules", "_", frame.columns)
        )
        return {
            MAIN: passed if self.on_failure == "fail" else passed.filter(*tests),
            "failed": frame.with_columns(failed_rules).filter(~all_horizontal(tests)),
        }

    def row_notices(self, frame: LazyFrame) -> list[Notice]:
        rules = self._row_rules() if self.on_failure == "split" else []
        counts = count_rows(frame, [~rule.test() for rule in rules])
        nulls = [
            notice
            for rule in self.rules
            if rule.kind == "formula"
            for notice in null_result_notices(frame, rule.formula)
        ]
        return nulls + [
            Notice(f"{rule}: {format_count(count, 'row')} failed.", "warning")
            for rule, count in zip(rules, counts, strict=True)
            if count
        ]

    def is_pure(self) -> bool:
        return not any(is_volatile(rule.formula) for rule in self.rules)

    def caption(self) -> str:
        return format_count(len(self.rules), "rule")
