"""Expands an expression that selects several columns into one expression for each column."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from lite.dtypes import Schema
from lite.errors import SettingsError
from lite.plan.expressions import (
    ELEMENT,
    FOLD,
    Call,
    Col,
    Columns,
    Expression,
    Filtered,
    Lit,
    Over,
    Sorted,
    SortKey,
    Typed,
    parts_of,
)


def selectors_in(expression: Expression) -> list[Columns]:
    return [part for part in parts_of(expression) if isinstance(part, Columns)]


def expand(expressions: Iterable[Expression], schema: Schema) -> list[Expression]:
    return [one for each in expressions for one in (_expand_one(each, schema) if selectors_in(each) else [each])]


def expand_keys(keys: Iterable[SortKey], schema: Schema) -> tuple[SortKey, ...]:
    return tuple(replace(key, by=by) for key in keys for by in expand([key.by], schema))


def _expand_one(expression: Expression, schema: Schema) -> list[Expression]:
    match expression:
        case Columns(pick):
            return list(map(Col, pick(schema)))
        case Col() | Lit() | Typed():
            return [expression]
        case Call(function, args, options) if function == FOLD:
            return [options["combine"](expand(args, schema))]
        case Call(args=args, is_horizontal=True):
            return [replace(expression, args=tuple(expand(args, schema)))]
        case Call(args=args):
            return [replace(expression, args=each) for each in _expand_arguments(args, schema)]
        case Filtered(operand, condition):
            return [Filtered(*each) for each in _expand_arguments((operand, condition), schema)]
        case Sorted(operand, (key,)) if key.by is operand:
            return [Sorted(each, (replace(key, by=each),)) for each in _expand_one(operand, schema)]
        case Sorted(operand, keys):
            expression = Sorted(operand, expand_keys(keys, schema))
        case Over(operand, partition, order):
            expression = Over(
                operand, tuple(expand(partition, schema)), expand_keys(order, schema), expression.by_group
            )
    return [replace(expression, operand=each) for each in _expand_one(expression.operand, schema)]


def _expand_arguments(args: tuple[Expression, ...], schema: Schema) -> list[tuple[Expression, ...]]:
    """Expands the arguments and pairs them up by position. An argument that is one column is repeated."""
    columns = [_expand_one(arg, schema) for arg in args]
    counts = {len(each) for each in columns} - {1}
    if len(counts) > 1:
        raise SettingsError("Two selectors in one expression must choose the same number of columns.")
    return [tuple(each[index % len(each)] for each in columns) for index in range(counts.pop() if counts else 1)]


def with_parts(expression: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """Applies `change` to each direct child, except for the body of a `list.eval`."""

    def keys(old: tuple[SortKey, ...]) -> tuple[SortKey, ...]:
        return tuple(replace(key, by=change(key.by)) for key in old)

    match expression:
        case Col() | Columns() | Lit() | Typed():
            return expression
        case Call(args=args):
            return replace(expression, args=tuple(map(change, args)))
        case Filtered(operand, condition):
            return Filtered(change(operand), change(condition))
        case Sorted(operand, order):
            return Sorted(change(operand), keys(order))
        case Over(operand, partition, order):
            return Over(change(operand), tuple(map(change, partition)), keys(order), expression.by_group)
    return replace(expression, operand=change(expression.operand))


def with_element(expression: Expression, name: str) -> Expression:
    """Replaces `element()` with the column of that name."""
    return Col(name) if expression == Col(ELEMENT) else with_parts(expression, lambda part: with_element(part, name))


def with_fields_of(expression: Expression, struct: Expression) -> Expression:
    """Points each `field()`, which is a call that still lacks its operand, at this struct."""
    if isinstance(expression, Call) and expression.function == "struct.field" and not expression.args:
        return replace(expression, args=(struct,))
    return with_parts(expression, lambda part: with_fields_of(part, struct))
