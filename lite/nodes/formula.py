from collections.abc import Sequence
from typing import Annotated, Any, cast

from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import any_horizontal, named
from lite.api.frames.lazyframe import LazyFrame
from lite.api.frames.steps import WORKING
from lite.errors import LiteError
from lite.formula.parser import formula, parse
from lite.formula.upgrade import upgraded_formula
from lite.nodes import flowfile_switches
from lite.nodes.base import Declaration, Node, T, parameters_in, required
from lite.nodes.select import losses
from lite.notices import Notice, counted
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
        return False  # it has no result to remember


def with_upgraded_formula(settings: T) -> T:
    """Format 1 settings that hold a "formula", or a list of such, in format 2. What is malformed is refused later."""
    if isinstance(settings, list):
        return cast(T, list(map(with_upgraded_formula, settings)))
    if isinstance(settings, dict) and isinstance(text := settings.get("formula"), str):
        return cast(T, settings | {"formula": upgraded_formula(text)})
    return settings


def count_rows(frame: LazyFrame, tests: Sequence[Expr]) -> tuple[int, ...]:
    """How many rows pass each test. Each becomes a column first, since a formula may name none."""
    columns = {f"{WORKING}{at}": test for at, test in enumerate(tests)}
    return frame.with_columns(**columns).select(named(name).sum() for name in columns).row(0) if tests else ()


def unread(frame: LazyFrame, text: str, column: str = "") -> list[Notice]:
    """Counts the rows in which a part of the formula has no result, such as a division by zero or an unreadable date."""
    causes: dict[str, list[Expr]] = {}
    for cause, happened in parse(text, parameters_in(text)).failures:
        causes.setdefault(cause, []).append(happened)
    counts = count_rows(frame, list(map(any_horizontal, causes.values())))
    of_column = f' of "{column}"' if column else ""
    return [
        Notice(f"{cause} in {counted(count, 'row')}{of_column}, which gives null.", "warning")
        for cause, count in zip(causes, counts, strict=True)
        if count
    ]


def _reads(text: str, name: str) -> bool:
    return Col(name) in parts_of(expression(text).tree)


class Computed(Options, kw_only=True):
    name: Annotated[ResultName, setting("Column name", "A new one, or one to replace.")] = ""
    type: Annotated[str | None, setting("Type", editor="type", placeholder="Automatic type")] = None
    formula: Annotated[FormulaText, setting("Formula", placeholder="[price] * [quantity]")] = ""

    def added_to(self, frame: LazyFrame, lenient: bool) -> LazyFrame:
        if not self.formula.strip():
            return frame
        value = expression(self.formula)
        value = value.cast(self.type, exact=not lenient) if self.type else value
        name = fill_text(required(self.name, "Give the column a name."), parameters_in(self.name))
        return frame.with_columns(value.alias(name))


class Formula(Node, kw_only=True):
    """Adds or replaces columns by formulas. Each sees the results of those before it."""

    declared = Declaration(
        "formula",
        "Formula",
        "Transform",
        "square-function",
        starter={"formulas": [{}]},
        rank=3,
        also="calculated computed add column if",
    )

    formulas: Annotated[list[Computed], setting("Formulas", item="formula", verbatim=True)] = []

    cut_to_type: flowfile_switches.CutToType = False

    @classmethod
    def upgraded(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return {key: with_upgraded_formula(value) if key == "formulas" else value for key, value in settings.items()}

    def apply(self, frame: LazyFrame) -> LazyFrame:
        for computed in self.formulas:
            frame = computed.added_to(frame, self.cut_to_type)
        return frame

    def row_notices(self, frame: LazyFrame) -> list[Notice]:
        found = []
        for computed in (each for each in self.formulas if each.formula.strip()):
            found += unread(frame, computed.formula, computed.name)
            if computed.name in frame.columns and not _reads(computed.formula, computed.name):
                found.append(Notice(f'Replaced the column "{computed.name}". To keep it, choose another name.'))
            if computed.type and self.cut_to_type:
                uncut = frame.with_columns(expression(computed.formula).alias(computed.name))
                found += losses(uncut, {computed.name: computed.type})
            frame = computed.added_to(frame, self.cut_to_type)
        return found

    def is_pure(self) -> bool:
        return not any(is_volatile(computed.formula) for computed in self.formulas)

    def caption(self) -> str:
        return ", ".join(f"{each.name} = {each.formula}" for each in self.formulas if each.formula.strip())
