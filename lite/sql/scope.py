"""Expressions to SQL, over the columns of one relation."""

from lite.errors import UnsupportedError
from lite.plan.expressions import Alias, Call, Cast, Col, Expression, Lit, Typed, output_name
from lite.sql.aggregations import AGGREGATIONS
from lite.sql.casts import cast
from lite.sql.functions import FUNCTIONS
from lite.sql.relation import Relation
from lite.sql.terms import Term, constant_term


def is_per_row(expression: Expression) -> bool:
    """Whether it has a value for each row, rather than one for all."""
    match expression:
        case Cast(operand) | Alias(operand):
            return is_per_row(operand)
        case Call(function, args):
            return function not in AGGREGATIONS and any(map(is_per_row, args))
    return isinstance(expression, Col)


class Scope:
    """Unless `grouped`, an aggregation becomes a window, and its value stands beside each row."""

    def __init__(self, relation: Relation, grouped: bool = False) -> None:
        self._relation = relation
        self._grouped = grouped
        self._aggregating = False
        self.has_window = False

    def term(self, expression: Expression) -> Term:
        name = output_name(expression)
        match expression:
            case Col():
                column = self._relation.column(name)
                return Term(column.sql, column.dtype, name)
            case Lit() | Typed():
                return constant_term(expression)
            case Alias(operand):
                term = self.term(operand)
                return Term(term.sql, term.dtype, name, term.constant)
            case Cast(operand, dtype, mode):
                term = self.term(operand)
                return Term(cast(term.sql, term.dtype, dtype, mode, name), dtype, name)
            case Call(function, args, options) if function in AGGREGATIONS:
                return Term(*AGGREGATIONS[function](self._aggregate, *self._aggregated(args), **options), name)
            case Call(function, args, options):
                return Term(*FUNCTIONS[function](*map(self.term, args), **options), name)

    def _aggregated(self, args: tuple[Expression, ...]) -> list[Term]:
        if self._aggregating:
            raise UnsupportedError("An aggregation inside another is not supported. Compute it in a step of its own.")
        self._aggregating = True
        try:
            return [self.term(arg) for arg in args]
        finally:
            self._aggregating = False

    def _aggregate(self, function: str, arguments: str, *, ordered: bool = False) -> str:
        order = self._relation.order_by if ordered else ""
        if self._grouped:
            return f"{function}({arguments}{order})"
        self.has_window = True
        frame = f"{order} ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING" if order else ""
        return f"{function}({arguments}) OVER ({frame})"
