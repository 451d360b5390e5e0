"""Prints an expression tree as Polars code. The engine's own rules give the type of each part."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lite import dtypes
from lite.dtypes import Schema
from lite.flow.polars import across_rows, arithmetic, dates, logic, texts
from lite.flow.polars.code import Code, NotInPolarsError, arguments, column_name, dtype_code, literal
from lite.flow.polars.values import Site, Value
from lite.plan import expressions as trees
from lite.plan.expressions import ELEMENT, Call, Col, Expression, Filtered, Lit, SortKey, output_name
from lite.sql.aggregations import AGGREGATIONS
from lite.sql.functions import FUNCTIONS
from lite.sql.windows import WINDOWS, Window

# A rule is a template for the arguments and the options, or a function that takes the site and then those.
RULES: dict[str, str | Callable[..., str]] = {
    name: rule for module in (across_rows, arithmetic, dates, logic, texts) for name, rule in module.RULES.items()
}
# These do not simply give null for a null.
_TAKING_NULL = {*logic.RULES, "concat_str", "sum_horizontal", "mean_horizontal", *AGGREGATIONS, *WINDOWS} - {"not"}
_NEGATED = {"is_null": "is_not_null", "is_nan": "is_not_nan", "is_unique": "is_duplicated"}


def without_places(tree: Expression) -> Expression:
    return without_places(tree.operand) if isinstance(tree, trees.Located) else tree


class Expressions:
    """Prints expressions over a table with this schema. `item` is the current item within `list.eval`."""

    def __init__(self, code: Code, schema: Schema, catches: bool = False, item: Value | None = None) -> None:
        self._code, self._schema, self._catches, self._item = code, schema, catches, item
        # A formula uses one tree many times. The tree is kept with its value, so that its id stays its own.
        self._printed: dict[int, tuple[Expression, Value]] = {}

    def value(self, tree: Expression) -> Value:
        if id(tree) not in self._printed:
            self._printed[id(tree)] = tree, self._value(tree)
        return self._printed[id(tree)][1]

    def key(self, tree: Expression) -> str:
        """For a place where Polars takes a column's name as well as an expression."""
        tree = without_places(tree)
        return column_name(tree.name) if isinstance(tree, Col) and tree.name in self._schema else f"{self.value(tree)}"

    def sorting(self, keys: Sequence[SortKey]) -> str:
        """The arguments of a sort. As in the engine, rows that tie keep their order."""

        def flags(values: list[bool]) -> bool | list[bool] | None:
            return values if len(set(values)) > 1 else values[0] or None

        descending, nulls_last = flags([key.descending for key in keys]), flags([key.nulls_last for key in keys])
        by = (self.key(key.by) for key in keys)
        return arguments(*by, descending=descending, nulls_last=nulls_last, maintain_order=True)

    def _made(self, source: str, like: Value, dtype: dtypes.DataType | None = None, hint: str = "") -> Value:
        return Value(self._code.part(source, f"{like.name} {hint}"), dtype or like.dtype, like.name, fails=like.fails)

    def _value(self, tree: Expression) -> Value:
        match tree:
            case Col(name) if name == ELEMENT and self._item:
                return self._item
            case Col(name):
                return Value(self._code.part(f"pl.col({column_name(name)})", name), self._schema[name], name)
            case Lit() | trees.Typed():
                return Value.of(tree)
            case trees.Alias(operand):
                return replace(self.value(operand), name=output_name(tree))
            case trees.Located(operand):
                return self.value(operand)
            case trees.Cast(operand, dtype, mode):
                value, site = self.value(operand), Site(self._code, dtype, self._catches)
                cast = site.cast(value, dtype, mode)
                cast = self._made(f"{cast}", cast) if cast.constant else cast
                return replace(cast, fails=self._any([value.fails, *site.failures]))
            case trees.Over():
                return self._over(tree)
            case Filtered(operand, condition):
                return self._filtered(operand, condition)
            case trees.Sorted(operand, keys):
                value = self.value(operand)
                return self._made(f"{value}.sort_by({self.sorting(keys)})" if keys else f"{value}.reverse()", value)
            case trees.ListEval(operand, body):
                return self._each_item(self.value(operand), body)
            case Call():
                return self._as_polars_has_it(tree) or self._call(tree)
        raise NotInPolarsError("It chooses columns in a way that a script cannot follow.")

    def _any(self, conditions: Sequence[str | None]) -> str | None:
        distinct = [each for each in dict.fromkeys(conditions) if each]
        return self._code.part(" | ".join(distinct), "fails") if distinct else None

    def _over(self, tree: trees.Over) -> Value:
        if tree.by_group:
            raise NotInPolarsError("It explodes the results of a window.")
        value, items = self.value(tree.operand), [*map(self.key, tree.partition)]
        if len(tree.order) == 1:
            (key,) = tree.order
            flags = arguments(descending=key.descending or None, nulls_last=key.nulls_last or None)
            items += filter(None, [f"order_by={self.key(key.by)}", flags])
        elif tree.order:
            items.append(f"order_by=place_by({self.sorting(tree.order).removesuffix(', maintain_order=True')})")
        return self._made(f"{value}.over({', '.join(items)})", value) if items else value

    def _filtered(self, operand: Expression, condition: Expression) -> Value:
        value = self.value(operand)
        match condition:
            case Call("and", (Call("not", (Call("is_null", (tested,)),)),)) if tested is operand:
                return self._made(f"{value}.drop_nulls()", value)
            case Call("and", (Call("is_first_distinct", (tested,), {"last": False}),)) if tested is operand:
                return self._made(f"{value}.unique(maintain_order=True)", value)
            case Call("and", (Call("eq", (Call("occurrences", (tested,)), _)), _)) if tested is operand:
                return self._made(f"modes({value})", value)
        return self._made(f"{value}.filter({self.value(condition)})", value)

    def _each_item(self, items: Value, body: Expression) -> Value:
        inner = getattr(items.dtype, "inner", dtypes.Null)
        each = Expressions(self._code, self._schema, item=Value("pl.element()", inner, items.name))
        if isinstance(body, Filtered) and body.operand == Col(ELEMENT):
            return self._made(f"{items}.list.filter({each.value(body.condition)})", items)
        if any(isinstance(part, Call) and part.function not in FUNCTIONS for part in trees.parts_of(body)):
            raise NotInPolarsError("It aggregates within list.eval.")
        result = each.value(body)
        return self._made(f"{items}.list.eval({result})", items, dtypes.List(result.dtype))

    def _as_polars_has_it(self, tree: Call) -> Value | None:
        """The engine builds some of Polars' methods out of others. This finds them again."""
        match tree:
            case Call("not", (Call(function, (operand,)),)) if function in _NEGATED:
                value = self.value(operand)
                return self._made(f"{value}.{_NEGATED[function]}()", value, dtypes.Boolean)
            case Call("is_null" | "list.get", (Call("attempt", (operand,)), *_)):
                value = Expressions(self._code, self._schema, True, self._item).value(operand)
                if tree.function == "is_null":
                    return self._made(value.fails or "pl.lit(False)", replace(value, fails=None), dtypes.Boolean)
                source = f"pl.when(~{value.fails}).then({value})" if value.fails else f"{value}"
                return self._made(source, replace(value, fails=None))
            case Call("truediv" | "mod" | "floordiv", (left, Call("null_if_zero", (right,))), {"wide": True}):
                # The script's own division is null for 0, whether or not the divisor is a constant.
                return self._call(Call(tree.function, (left, right), tree.options))
        return None

    def _call(self, tree: Call) -> Value:
        function, values = tree.function, list(map(self.value, tree.args))
        if function not in RULES:
            raise NotInPolarsError(f"It uses {function}, which a script does not have.")
        terms, options = [each.term for each in values], tree.options
        if function in FUNCTIONS:
            _, dtype = FUNCTIONS[function](*terms, **options)
        else:
            _, dtype = (WINDOWS | AGGREGATIONS)[function](Window((), ()), *terms, **options)
        site, rule = Site(self._code, dtype, self._catches), RULES[function]
        operands = values if function in arithmetic.RULES or function in dates.RULES else values[:1]
        if function not in _TAKING_NULL and (null := next((v for v in operands if v.dtype == dtypes.Null), None)):
            source = f"pl.lit(None, {dtype_code(dtype)})" if null.constant else f"{null}.cast({dtype_code(dtype)})"
        elif isinstance(rule, str):
            source = rule.format(*values, **{key: literal(value) for key, value in options.items()})
        else:
            source = rule(site, *values, **options)
        name = values[0].name if values else function
        earlier = [] if function == "when" else [each.fails for each in values]
        part = self._code.part(source, f"{name} {function.rpartition('.')[2]}".removeprefix("literal "))
        return Value(part, dtype, name, fails=self._any([*earlier, *site.failures]))
