from typing import Annotated

from lite.api.expr import Expr
from lite.api.frame import LazyFrame
from lite.errors import LiteError
from lite.formats.options import Options
from lite.formula.parser import formula, parse
from lite.nodes.base import Declaration, Node, parameters_in, required
from lite.nodes.select import losses
from lite.notices import Notice, counted
from lite.plan.expressions import Col, parts_of
from lite.settings import setting
from lite.sql.user_query import fill_text


def expression(text: str) -> Expr:
    required(text.strip(), "Write a formula.")
    return formula(text, **parameters_in(text))


def is_volatile(text: str) -> bool:
    try:
        return parse(text, parameters_in(text)).is_volatile
    except LiteError:
        return False  # it has no result to remember


def unread(frame: LazyFrame, text: str) -> list[Notice]:
    """Counts the rows that lose their result because a function such as to_date could not read a value."""
    whole, misses, _ = parse(text, parameters_in(text))
    if not misses:
        return []
    counts = frame.select((missed & whole.is_null()).sum().alias(str(at)) for at, (_, missed) in enumerate(misses))
    return [
        Notice(f"{name} could not read the value in {counted(count, 'row')}, where the result is null.", "warning")
        for (name, _), count in zip(misses, counts.row(0), strict=True)
        if count
    ]


def _reads(text: str, name: str) -> bool:
    return Col(name) in parts_of(expression(text).tree)


class Computed(Options, kw_only=True):
    name: Annotated[str, setting("Column name", "A new one, or one to replace.")] = ""
    type: Annotated[str | None, setting("Type", editor="type", placeholder="Automatic type")] = None
    formula: Annotated[str, setting("Formula", editor="formula", placeholder="[price] * [quantity]")] = ""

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
    cut_to_type: Annotated[
        bool, setting("Let a type cut values", "As from 5.7 to 5. A notice counts them.", advanced=True)
    ] = False

    def apply(self, frame: LazyFrame) -> LazyFrame:
        for computed in self.formulas:
            frame = computed.added_to(frame, self.cut_to_type)
        return frame

    def findings(self, frame: LazyFrame) -> list[Notice]:
        found = []
        for computed in (each for each in self.formulas if each.formula.strip()):
            found += unread(frame, computed.formula)
            if computed.name in frame.columns and not _reads(computed.formula, computed.name):
                found.append(Notice(f'Replaced the column "{computed.name}". To keep it, choose another name.'))
            if computed.type and self.cut_to_type:
                found += losses(
                    frame.select(expression(computed.formula).alias(computed.name)), {computed.name: computed.type}
                )
            frame = computed.added_to(frame, self.cut_to_type)
        return found

    def is_pure(self) -> bool:
        return not any(is_volatile(computed.formula) for computed in self.formulas)

    def caption(self) -> str:
        return ", ".join(f"{each.name} = {each.formula}" for each in self.formulas if each.formula.strip())
