"""Helpers for binding any step: unique SQL names, and building a relation from terms."""

import re
from collections.abc import Iterable
from itertools import chain, count, repeat

from lite import dtypes
from lite.errors import DuplicateColumnError, SettingsError
from lite.plan.expressions import Alias, Cast, Col, Expression, Located
from lite.sql.relation import Column, Lineage, OrderKey, Relation
from lite.sql.scope import Scope
from lite.sql.terms import Term
from lite.sql.types import null_of

# The comment distinguishes it from a row_number() that a user wrote.
NUMBERING = "row_number(/* lite:ordinal */) OVER ()"
_KEEP_LINEAGE = (Alias, Cast, Located)


class Names:
    """Generates unique SQL names. For SQL that people will read, each starts with the name of its column."""

    def __init__(self, readable_names: bool = False) -> None:
        self._numbers = count()
        self._readable_names = readable_names

    def fresh(self, hint: str = "v") -> str:
        stem = re.sub(r"^\d|\W", "_", hint.lower(), flags=re.ASCII)[:30] + "_" if self._readable_names else "v"
        return f"{stem}{next(self._numbers)}"

    def scope(self, relation: Relation) -> Scope:
        return Scope(relation, self.fresh)

    def relation(self, body: str, columns: dict[str, Column], order: Iterable[OrderKey], in_order: bool) -> Relation:
        return Relation(self.fresh("step"), body, columns, tuple(order), in_order)

    def numbered(self, body: str, columns: dict[str, Column], ordinal: str) -> Relation:
        return Relation(self.fresh("step"), body, columns, (OrderKey(ordinal),), in_order=True, is_numbered=True)

    def with_order_of(self, source: Relation, body: str, columns: dict[str, Column], in_order: bool = True) -> Relation:
        """A relation whose rows keep the order that they have in `source`."""
        in_order = in_order and source.in_order
        return Relation(
            self.fresh("step"), body, columns, source.order, in_order, source.is_numbered, source.is_stacked
        )

    def select_items(
        self, terms: Iterable[Term], columns: dict[str, Column], lineage: Iterable[Lineage] = ()
    ) -> list[str]:
        """Add the terms to `columns`, and return their select items. `lineage` has an entry for each term, if given."""
        items = []
        for term, copied_from in zip(terms, chain(lineage, repeat(())), strict=False):
            if term.name in columns:
                raise DuplicateColumnError(f'Two columns would be named "{term.name}". Rename one of them.')
            if not term.name:
                raise SettingsError("A column needs a name.")
            if "\0" in term.name:
                raise SettingsError(f"A column's name cannot contain a NUL character, as {term.name!r} does.")
            columns[term.name] = Column(self.fresh(term.name), term.dtype, copied_from)
            sql = null_of(term.dtype) if term.dtype == dtypes.Null else term.sql
            items.append(f"{sql} AS {columns[term.name].sql}")
        return items


def lineage_of(expression: Expression) -> Lineage:
    """The input column that an expression only renames or casts. Any other expression computes a new column."""
    while isinstance(expression, _KEEP_LINEAGE):
        expression = expression.operand
    return ((0, expression.name),) if isinstance(expression, Col) else ()


def numbered_rows(relation: Relation) -> tuple[str, str]:
    """Return a FROM clause, and the name of a column in it that increases in row order."""
    if relation.is_numbered:
        return relation.name, relation.order[0].sql
    return f"(SELECT *, row_number() OVER () AS place FROM (FROM {relation.for_numbering}))", "place"
