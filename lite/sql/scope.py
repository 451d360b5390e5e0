"""Compiles expressions to SQL, over the columns of one relation.

SQL does not allow one window inside another, so the inner one is computed in a subquery (a layer) under a generated
name. Long operands get a name in the same way, since the SQL for a function may repeat its operands.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from lite import dtypes
from lite.dtypes import is_nested
from lite.errors import LimitError, LiteError, UnsupportedError
from lite.plan import expressions as trees
from lite.plan.expansion import with_parts
from lite.plan.expressions import ELEMENT, Call, Col, Expression, SortKey, output_name, parts_of
from lite.sql.aggregations import AGGREGATIONS
from lite.sql.casts import cast
from lite.sql.functions import FUNCTIONS
from lite.sql.functions.nested import items_of
from lite.sql.functions.rules import typed_argument
from lite.sql.relation import Column, OrderKey, Relation
from lite.sql.terms import Result, Term, constant_term
from lite.sql.text import FAILURE_MARK, attempt, failure, string
from lite.sql.types import field_of, sort_key
from lite.sql.windows import WINDOWS, Group, Window, repeatable_row_counts

_MAX_INLINE, _MAX_REPEATED, _MAX_INLINE_IN_BRANCH = 120, 400, 4_000
_MAX_DEPTH = 200
# These functions do not compute every operand for every row.
_LAZY = ("when", "and", "or", "coalesce", "attempt")
# These functions use their operand only to count rows, so they accept a single value too.
_COUNTING = ("row_index", "tile")


def is_per_row(expression: Expression) -> bool:
    """Whether it has a value for each row, rather than one for all."""
    match expression:
        case Call(function, args):
            makes_rows = function in WINDOWS or function == trees.EXPLODE
            return makes_rows or (function not in AGGREGATIONS and any(map(is_per_row, args)))
        case trees.Lit() | trees.Typed():
            return False
        case Col() | trees.Columns() | trees.Over():
            return True
    return is_per_row(expression.operand)


def _is_item_by_item(body: Expression) -> bool:
    """Whether the body of a `list.eval` needs only one item at a time, so that an SQL lambda can compute it."""
    return not any(
        isinstance(part, trees.Over | trees.Sorted)
        or (isinstance(part, Call) and part.function not in FUNCTIONS)
        or (isinstance(part, trees.ListEval) and not _is_item_by_item(part.body))
        for part in parts_of(body)
    )


class Value(Struct, frozen=True):
    """A term that depends on the first `layers` layers. `only` is a filter on its rows, and `order` is their order."""

    term: Term
    layers: int = 0
    has_window: bool = False
    only: str | None = None
    order: tuple[OrderKey, ...] | None = None

    @property
    def guarded(self) -> Term:
        """The term, computed only for the rows that pass its filter, since it may raise an error for the others."""
        if not self.only or self.term.sql.isidentifier():
            return self.term
        return replace(self.term, sql=f"CASE WHEN {self.only} THEN {self.term.sql} END")


def _apply(rule: Callable[..., Result], values: Sequence[Value], grouped: bool) -> Result:
    """Applies a rule. If it repeats a long operand, which could not move to a layer, the operands get a name in a lambda."""
    terms = [value.term for value in values]
    variables = {at: term.sql for at, term in enumerate(terms) if term.constant is None}
    if long := [at for at, sql in variables.items() if len(sql) > _MAX_REPEATED]:
        # A lambda's body cannot hold an aggregate or a window.
        bound = {at: sql for at, sql in variables.items() if at in long or grouped or values[at].has_window}
        # One struct holds them all, since DuckDB takes twice as long to bind a lambda for each lambda around it.
        name = f"long{sum(map(len, bound.values()))}"
        fields = {at: field_of(name, f"v{at}") for at in bound}
        sql, dtype = rule(*(replace(term, sql=fields.get(at, term.sql)) for at, term in enumerate(terms)))
        if any(sql.count(fields[at]) > 1 for at in long):
            packed = ", ".join(f"v{at} := {operand}" for at, operand in bound.items())
            return f"list_transform([struct_pack({packed})], lambda {name}: {sql})[1]", dtype
    return rule(*terms)


class _Context(Struct, frozen=True):
    window: Window
    layers: int = 0
    # Whether an aggregation here is that of a GROUP BY.
    grouped: bool = False
    # A layer is computed for every row, even where a branch is not taken, so more SQL stays inline within a branch.
    max_inline: int = _MAX_INLINE
    # Whether an error here is caught, row by row, by an enclosing "attempt".
    catches: bool = False
    item: Term | None = None
    depth: int = 0


class Scope:
    def __init__(self, relation: Relation, fresh: Callable[[], str]) -> None:
        self._relation = relation
        self._fresh = fresh
        self._layers: list[dict[str, str]] = []
        self._top = _Context(Window((), relation.order))
        self.has_window = False

    @property
    def rows(self) -> str:
        """The FROM clause, with its layers."""
        rows = self._relation.name
        for layer in self._layers:
            rows = f"(SELECT *, {', '.join(f'{sql} AS {name}' for sql, name in layer.items())} FROM {rows})"
        return rows

    def value(self, expression: Expression) -> Value:
        """Compile an expression. An aggregation becomes a window, so its result is repeated in each row."""
        return self._value(expression, self._top)

    def term(self, expression: Expression) -> Term:
        if isinstance(expression, Col):  # A shortcut, since a wide select is mostly plain columns.
            column = self._relation.column(expression.name)
            return Term(column.sql, column.dtype, expression.name)
        return self._in_row_order(self.value(expression), self._top).term

    def plain_term(self, expression: Expression) -> Term:
        return self.plain(self._in_row_order(self.value(expression), self._top)).term

    def plain(self, value: Value) -> Value:
        """Move a window into a layer, so that the value can be used in WHERE, in GROUP BY or in another window."""
        return self._move_to_layer(value) if value.has_window else value

    def group_by(self, keys: Iterable[Expression]) -> list[Term]:
        values = [self._key(key, self._top) for key in keys]
        window = Window(tuple(value.term.sql for value in values), self._relation.order)
        self._top = _Context(window, max((value.layers for value in values), default=0))
        return [value.term for value in values]

    def aggregated(self, expression: Expression) -> Term:
        """One value for each group. As in Polars, an expression with a value for each row becomes a list."""
        aggregate = Call("implode", (expression,)) if is_per_row(expression) else expression
        return self._value(aggregate, replace(self._top, grouped=True)).term

    def _move_to_layer(self, value: Value) -> Value:
        self._layers += [{} for _ in range(value.layers + 1 - len(self._layers))]
        layer, sql = self._layers[value.layers], value.guarded.sql
        name = layer[sql] = layer.get(sql) or self._fresh()
        return Value(replace(value.term, sql=name), value.layers + 1, False, value.only, value.order)

    def _key(self, expression: Expression, context: _Context) -> Value:
        value = self._value(expression, replace(context, grouped=False))
        value = self._in_row_order(replace(value, only=None), context)  # Filtered-out rows are ignored anyway.
        return value if isinstance(expression, Col) else self._move_to_layer(value)

    def _keys(self, keys: Sequence[SortKey], context: _Context) -> tuple[tuple[OrderKey, ...], int]:
        values = [self._key(key.by, context) for key in keys]
        order = (
            OrderKey(sort_key(value.term.sql, value.term.dtype), key.descending, key.nulls_last)
            for key, value in zip(keys, values, strict=True)
        )
        return tuple(order), max((value.layers for value in values), default=0)

    def _as_sort_key(self, value: Value) -> Value:
        if not is_nested(value.term.dtype):
            return value
        value = self._move_to_layer(value)
        return replace(value, term=replace(value.term, sql=sort_key(value.term.sql, value.term.dtype)))

    def _in_row_order(self, value: Value, context: _Context) -> Value:
        """One value for each row, in the rows' own order."""
        if value.only:
            raise UnsupportedError(
                f'"{value.term.name}" has fewer values than the table has rows. Aggregate it, or select it alone.'
            )
        if value.order is None:
            return value
        self.has_window = True
        value = self.plain(value)
        place = self._move_to_layer(Value(Term(f"row_number() {context.window.over()}", dtypes.Int64), context.layers))
        all_rows = replace(context.window, order=value.order).within("UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING")
        sql = f"nth_value({value.term.sql}, {place.term.sql}) {all_rows.over()}"
        return Value(replace(value.term, sql=sql), max(value.layers, place.layers), True)

    def _value(self, expression: Expression, context: _Context) -> Value:
        if context.depth > _MAX_DEPTH:
            raise LimitError(f"An expression nests more than {_MAX_DEPTH} levels deep, which is the limit.")
        context = replace(context, depth=context.depth + 1)
        match expression:
            case Col(name) if name == ELEMENT and context.item:
                return Value(context.item)
            case Col(name):
                column = self._relation.column(name)
                return Value(Term(column.sql, column.dtype, name))
            case trees.Lit() | trees.Typed():
                return Value(constant_term(expression))
            case trees.Columns():
                raise UnsupportedError("A selector cannot be used here. Name one column.")
            case trees.Alias(operand):
                value = self._value(operand, context)
                return replace(value, term=replace(value.term, name=output_name(expression)))
            case trees.Located(operand, place):
                try:
                    return self._value(operand, context)
                except LiteError as error:
                    raise error.at(place) from None
            case trees.Cast(operand, dtype, mode):
                value = self._operand(operand, context)
                sql, _ = _apply(
                    lambda term: (cast(term.sql, term.dtype, dtype, mode, term.name), dtype), [value], context.grouped
                )
                return replace(value, term=Term(sql, dtype, value.term.name))
            case trees.ListEval(body=body) if not _is_item_by_item(body):
                return self._over_items(expression, context)
            case trees.ListEval(operand, body):
                value = self._operand(operand, context)
                items, inner = items_of(value.term, "list.eval")
                item = Term(self._fresh(), inner, value.term.name)
                each = self._value(body, replace(context, item=item))
                items = f"list_filter({items}, lambda {item.sql}: {each.only})" if each.only else items
                sql = f"list_transform({items}, lambda {item.sql}: {each.term.sql})"
                return replace(value, term=Term(sql, dtypes.List(each.term.dtype), value.term.name))
            case trees.Filtered(operand, condition):
                value, test = map(self.plain, self._align((operand, condition), context))
                _require_rows([operand], "filter")
                only = typed_argument(replace(test, only=test.only or value.only).guarded, dtypes.Boolean, "A filter")
                only = f"{value.only} AND {only}" if value.only else only
                return replace(value, layers=max(value.layers, test.layers), only=f"({only})")
            case Call(trees.FROM_PYTHON):
                raise UnsupportedError(
                    "A Series cannot be used within a group, nor map_elements or its like on a single value or on the "
                    "items of a list. Make it a column first."
                )
            case Call(trees.EXPLODE | trees.UNNEST):
                raise UnsupportedError(
                    "explode, a range and struct.unnest work only in select and with_columns, and the first two in agg."
                )
            case Call(function, args, options) if function in FUNCTIONS:
                inner_context = replace(context, max_inline=_MAX_INLINE_IN_BRANCH) if function == "when" else context
                values = self._align(args, replace(inner_context, catches=context.catches or function == "attempt"))
                rule = partial(FUNCTIONS[function], **options)
                result = (
                    rule(*(each.term for each in values))
                    if function in _LAZY
                    else _apply(rule, values, context.grouped)
                )
                return replace(
                    _shared_properties(values), term=Term(*result, values[0].term.name if values else function)
                )
        return self._across_rows(expression, context)

    def _over_items(self, expression: trees.ListEval, context: _Context) -> Value:
        """Compile the body of a `list.eval` as a subquery, over a table that has a row for each item."""
        value = self._value(expression.operand, context)
        value = value if context.grouped else self._move_to_layer(value)
        items, inner = items_of(value.term, "list.eval")
        item, place = self._fresh(), self._fresh()
        rows = f"(SELECT unnest({items}) AS {item}, unnest(range(len({items}))) AS {place})"
        columns = self._relation.columns | {ELEMENT: Column(item, inner)}
        scope = Scope(Relation(rows, "", columns, (OrderKey(place),), in_order=False), self._fresh)

        def with_fixed_columns(part: Expression) -> Expression:
            """Another column has one value for the whole list."""
            if not isinstance(part, Col) or part.name == ELEMENT:
                return with_parts(part, with_fixed_columns)
            return Call("fixed", (), {"column": self._relation.column(part.name)})

        body = trees.Alias(with_fixed_columns(expression.body), value.term.name)
        term = scope.aggregated(body)
        if not (expression.unwraps or is_per_row(body)):
            term = Term(f"[{term.sql}]", dtypes.List(term.dtype), term.name)
        sql = f"CASE WHEN {items} IS NOT NULL THEN (SELECT {term.sql} FROM {scope.rows} GROUP BY ()) END"
        self.has_window = True  # DuckDB runs the subquery as a join, which may reorder the rows.
        result = replace(value, term=replace(term, sql=sql))
        # A later function may put its operand in a lambda, which cannot hold a subquery.
        return result if context.grouped else self._move_to_layer(result)

    def _group_after_group(self, expression: trees.Over, context: _Context, outer: Window) -> Value:
        """The values of each group, in the order in which the groups first appear. An aggregate gives one for a group."""
        operand = expression.operand
        value = self.plain(self._value(operand, context))
        self.has_window = True
        place = self._move_to_layer(Value(Term(f"row_number() {outer.over()}", dtypes.Int64), context.layers))
        start = self._move_to_layer(Value(Term(context.window("min", place.term.sql), dtypes.Int64), place.layers))
        return replace(
            value,
            layers=max(value.layers, start.layers),
            only=value.only if is_per_row(operand) else f"({place.term.sql} = {start.term.sql})",
            order=(OrderKey(start.term.sql), *(value.order or context.window.order)),
        )

    def _operand(self, expression: Expression, context: _Context) -> Value:
        value = self._value(expression, context)
        is_long = len(value.term.sql) > context.max_inline and value.term.constant is None
        if not is_long or context.grouped or context.item:
            return value
        if context.catches:
            return self._move_with_errors(value)
        # A layer would raise its error also for the rows that take another branch.
        must_stay = context.max_inline == _MAX_INLINE_IN_BRANCH and FAILURE_MARK in value.term.sql
        return value if must_stay and not value.has_window else self._move_to_layer(value)

    def _move_with_errors(self, value: Value) -> Value:
        """A layer lies outside the attempt. So it catches its own errors, and they are raised again where it is read."""
        moved = self._move_to_layer(replace(value, term=replace(value.term, sql=attempt(value.term.sql))))
        name, error = moved.term.sql, failure("A part of ", string(value.term.name), " failed.")
        return replace(moved, term=replace(moved.term, sql=f"CASE WHEN {name} IS NULL THEN {error} ELSE {name}[1] END"))

    def _align(self, expressions: Sequence[Expression], context: _Context) -> list[Value]:
        """Compile the operands in one row order, since Polars pairs the values of two columns by position."""
        values = [self._operand(each, context) for each in expressions]
        if all(value.order is None for value in values):
            return values
        if len({value.order for value, each in zip(values, expressions, strict=True) if is_per_row(each)}) == 1:
            return values
        if any(value.only for value in values):
            raise UnsupportedError("Filtered columns that are sorted in different ways cannot be combined.")
        return [self._in_row_order(value, context) for value in values]

    def _sort(self, expression: trees.Sorted, context: _Context) -> Value:
        value, *keys = self._align([expression.operand, *(key.by for key in expression.keys)], context)
        value = self.plain(value)
        keys = [replace(key, only=key.only or value.only, layers=max(key.layers, value.layers)) for key in keys]
        keys = [self._move_to_layer(self._as_sort_key(key)) for key in keys]
        before = context.window.order if value.order is None else value.order
        first = (
            OrderKey(key.term.sql, requested.descending, requested.nulls_last)
            for key, requested in zip(keys, expression.keys, strict=True)
        )
        order = (*first, *before) if keys else tuple(key.reversed() for key in before)
        return replace(value, layers=max(each.layers for each in (value, *keys)), order=order)

    def _across_rows(self, expression: Call | trees.Over | trees.Sorted, context: _Context) -> Value:
        per_row = replace(context, grouped=False, max_inline=_MAX_INLINE)
        if isinstance(expression, trees.Sorted):
            operand = expression.operand
            return self._sort(expression, per_row) if is_per_row(operand) else self._value(operand, context)
        if isinstance(expression, trees.Over):
            partition, layers = self._keys(list(map(SortKey, expression.partition)), per_row)
            keys, more = self._keys(expression.order, per_row)
            window = Window(
                context.window.partitioned_by(*(key.sql for key in partition)).partition, (*keys, *context.window.order)
            )
            inner = replace(per_row, window=window, layers=max(context.layers, layers, more))
            if expression.by_group:
                return self._group_after_group(expression, inner, context.window)
            return self._in_row_order(self._value(expression.operand, inner), inner)

        values = list(map(self.plain, self._align(expression.args, per_row)))
        if values and expression.function not in _COUNTING:
            _require_rows(expression.args, expression.function)
        terms, rows = [value.guarded for value in values], _shared_properties(values)
        name, layers = terms[0].name if terms else expression.function, max(rows.layers, context.layers)
        window = context.window if rows.order is None else replace(context.window, order=rows.order)
        self.has_window = self.has_window or not context.grouped
        if expression.function in WINDOWS:
            window = window.partitioned_by(f"({rows.only}) IS TRUE") if rows.only else window
            if counts := repeatable_row_counts(window, expression.function, terms, expression.options):
                before, after = (self._move_to_layer(Value(Term(sql, dtypes.Int64), layers)) for sql in counts)
                window, layers = replace(window, row_count_columns=(before.term.sql, after.term.sql)), layers + 1
            term = Term(*WINDOWS[expression.function](window, *terms, **expression.options), name)
            return Value(term, layers, True, rows.only, rows.order)
        window = replace(window, only=rows.only)
        aggregate = Group(window) if context.grouped else window
        term = Term(*AGGREGATIONS[expression.function](aggregate, *terms, **expression.options), name)
        return Value(term, layers, not context.grouped)


def _shared_properties(values: Sequence[Value]) -> Value:
    only = {value.only for value in values} - {None}
    if len(only) > 1:
        raise UnsupportedError("Columns that are filtered in different ways cannot be combined.")
    return Value(
        Term("", dtypes.Null),
        max((value.layers for value in values), default=0),
        any(value.has_window for value in values),
        only.pop() if only else None,
        next((value.order for value in values if value.order is not None), None),
    )


def _require_rows(operands: Sequence[Expression], action: str) -> None:
    """SQL would see a single value once for each row, where Polars sees it once."""
    if not any(map(is_per_row, operands)):
        raise UnsupportedError(f"{action} needs a column, but was given a single value. Make that a column first.")
