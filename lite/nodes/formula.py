from collections.abc import Mapping, Sequence
from typing import Annotated, Any, cast

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import any_horizontal, named
from lite.api.frames.base import TEMP_PREFIX
from lite.api.frames.lazyframe import LazyFrame
from lite.errors import LiteError
from lite.formula.parser import formula, parse
from lite.formula.upgrade import upgrade_formula
from lite.nodes import flowfile_switches
from lite.nodes.base import Declaration, Node, T, parameters_in, required
from lite.nodes.select import lossy_cast_notices
from lite.notices import Notice, format_count
from lite.plan.expressions import Col, parts_of
from lite.settings import FormulaText, Options, ResultName, setting
from lite.sql.user_query import fill_text


def expression(text: str) -> Expr:
    required(text.strip(), "Write a formula.")
    return formula(text, **parameters_in(text))


def is_volatile(text: str) -> bool:
    try:
        return parse(text, parameters_in(text)).is_volatile
    except LiteError:
        return False  # An invalid formula has no result to cache.


def upgrade_formula_setting(settings: T) -> T:
    """Upgrade the "formula" in format 1 settings, or in a list of them. Malformed settings are refused later."""
    if isinstance(settings, list):
        return cast(T, list(map(upgrade_formula_setting, settings)))
    if isinstance(settings, dict) and isinstance(text := settings.get("formula"), str):
        return cast(T, settings | {"formula": upgrade_formula(text)})
    return settings


def count_rows(frame: LazyFrame, tests: Sequence[Expr]) -> tuple[int, ...]:
    """How many rows pass each test. Each becomes a column first, since a formula may name none."""
    columns = {f"{TEMP_PREFIX}{index}": test for index, test in enumerate(tests)}
    return frame.with_columns(**columns).select(named(name).sum() for name in columns).row(0) if tests else ()


class NullResults:
    """Counts the rows in which a part of a formula has no result, such as a division by zero or an unreadable date.

    Each test becomes a column of the frame, so that one query counts them all, also for formulas that build on each other.
    """

    def __init__(self) -> None:
        self._causes: dict[str, tuple[str, str]] = {}
        self._differences: list[str] = []

    def with_tests(self, frame: LazyFrame, formulas: Mapping[str, str]) -> LazyFrame:
        """`formulas` has each formula by the name of its column, which may be empty."""
        causes: dict[tuple[str, str], list[Expr]] = {}
        for column, text in formulas.items():
            parsed = parse(text, parameters_in(text))
            self._differences += parsed.differences
            for failure in parsed.failures:
                causes.setdefault((failure.cause, f' of "{column}"' if column else ""), []).append(failure.happened)
        added = {f"{TEMP_PREFIX}null{number}": cause for number, cause in enumerate(causes, len(self._causes))}
        self._causes |= added
        tests = {name: any_horizontal(causes[cause]) for name, cause in added.items()}
        return frame.with_columns(**tests) if tests else frame

    def notices(self, tested: LazyFrame) -> list[Notice]:
        counts = count_rows(tested, list(map(named, self._causes)))
        return [
            Notice(f"{cause} in {format_count(count, 'row')}{of_column}, which gives null.", "warning")
            for (cause, of_column), count in zip(self._causes.values(), counts, strict=True)
            if count
        ] + [
            Notice(f"{each} To hide this note, write the name in small letters.")
            for each in dict.fromkeys(self._differences)
        ]


def null_result_notices(frame: LazyFrame, text: str) -> list[Notice]:
    return null_result_notices_by_column(frame, {"": text})


def null_result_notices_by_column(frame: LazyFrame, formulas: Mapping[str, str]) -> list[Notice]:
    """The notices of several formulas over the same rows."""
    nulls = NullResults()
    return nulls.notices(nulls.with_tests(frame, formulas))


def _reads(text: str, name: str) -> bool:
    return Col(name) in parts_of(expression(text).tree)


class FormulaColumn(Options, kw_only=True):
    name: Annotated[ResultName, setting("Column name", "A new column, or an existing one to replace.")] = ""
    type: Annotated[str | None, setting("Type", editor="type", placeholder="Automatic type")] = None
    formula: Annotated[FormulaText, setting("Formula", placeholder="[price] * [quantity]")] = ""

    def add_to(self, frame: LazyFrame, truncates: bool) -> LazyFrame:
        if not self.formula.strip():
            return frame
        value = expression(self.formula)
        value = value.cast(self.type, exact=not truncates) if self.type else value
        name = fill_text(required(self.name, "Give the column a name."), parameters_in(self.name))
        return frame.with_columns(value.alias(name))


class Formula(Node, kw_only=True):
    """Adds or replaces columns by formulas. Each formula can use the results of those before it."""

    declared = Declaration(
        "formula",
        "Formula",
        "Transform",
        "square-function",
        initial_settings={"formulas": [{}]},
        rank=3,
        search_terms="calculated computed add column if",
    )

    formulas: Annotated[list[FormulaColumn], setting("Formulas", item="formula", verbatim=True)] = []

    cut_to_type: flowfile_switches.CutToType = False

    @classmethod
    def upgrade_settings(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return {key: upgrade_formula_setting(value) if key == "formulas" else value for key, value in settings.items()}

    def apply(self, frame: LazyFrame) -> LazyFrame:
        for entry in self.formulas:
            frame = entry.add_to(frame, self.cut_to_type)
        return frame

    def row_notices(self, frame: LazyFrame) -> list[Notice]:
        notices, nulls = [], NullResults()
        for entry in (each for each in self.formulas if each.formula.strip()):
            if entry.name in frame.columns and not _reads(entry.formula, entry.name):
                notices.append(Notice(f'Replaced the column "{entry.name}". To keep it, choose another name.'))
            if entry.type and self.cut_to_type:
                before_cast = frame.with_columns(expression(entry.formula).alias(entry.name))
                notices += lossy_cast_notices(before_cast, {entry.name: entry.type})
            frame = entry.add_to(nulls.with_tests(frame, {entry.name: entry.formula}), self.cut_to_type)
        return nulls.notices(frame) + notices

    def is_pure(self) -> bool:
        return not any(is_volatile(entry.formula) for entry in self.formulas)

    def caption(self) -> str:
        return ", ".join(f"{each.name} = {each.formula}" for each in self.formulas if each.formula.strip())
