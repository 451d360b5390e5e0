"""Prints frames as Polars code: from their recipes where Polars has the call, and otherwise from their plans.

Polars keeps the order of rows only where it is asked to, so each sort, join and group says which order it gives.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence

from lite.api.calls.recipes import Recipe, Recorded
from lite.api.expressions.base import ExprLike, Namespace
from lite.api.frames.lazyframe import LazyFrame
from lite.dtypes import Schema
from lite.engine.core import Engine
from lite.flow.polars.code import Code, NotInPolarsError, arguments, column_name, is_plain_name, literal
from lite.flow.polars.expressions import Expressions, without_places
from lite.flow.polars.joining import concat, join
from lite.flow.polars.queries import as_frame
from lite.flow.polars.reshaping import RECIPES
from lite.flow.printing import parts_of
from lite.flow.source_code import is_identifier
from lite.plan import relations as plans
from lite.plan.expansion import expand, expand_keys
from lite.plan.expressions import Alias, Call, Col, Expression, Lit, output_name
from lite.plan.relations import Plan


def recipes_within(frames: Iterable[LazyFrame], known: Mapping[Plan, str]) -> dict[Plan, Recipe]:
    """The calls that a step made on its way from the `known` frames to these, by the plans that they gave."""
    found: dict[Plan, Recipe] = {}
    pending: list[Recorded] = list(frames)
    seen = set()
    while pending:
        value = pending.pop()
        plan = value.plan if isinstance(value, LazyFrame) else None
        if id(value) in seen or plan in known or isinstance(value, ExprLike | Namespace):
            continue
        seen.add(id(value))
        if plan and value.recipe and value.recipe.name in RECIPES:
            found[plan] = value.recipe
        pending += [*parts_of(value.recipe), *parts_of(vars(value).get("_copied_from"))]
    return found


def _source_of(expression: Expression) -> str | None:
    """The column that an expression only passes on, perhaps under another name."""
    operand = without_places(expression.operand if isinstance(expression, Alias) else expression)
    return operand.name if isinstance(operand, Col) else None


class Frames:
    """`known` has the code of the step's inputs. `read` prints a plan that has no inputs, such as a file's."""

    def __init__(
        self,
        code: Code,
        engine: Engine,
        known: Mapping[Plan, str],
        recipes: Mapping[Plan, Recipe],
        read: Callable[[plans.Scan], str],
    ) -> None:
        self.code, self._engine, self._recipes, self._read = code, engine, recipes, read
        self._printed = dict(known)

    def schema(self, plan: Plan) -> Schema:
        return self._engine.bind(plan).schema

    def expressions(self, plan: Plan) -> Expressions:
        return Expressions(self.code, self.schema(plan))

    def frame(self, plan: Plan) -> str:
        if plan not in self._printed:
            recipe = self._recipes.get(plan)
            source = RECIPES[recipe.name](self, plan, recipe) if recipe else self._operation(plan)
            self._printed[plan] = self.code.part(source, "rows", is_frame=True)
        return self._printed[plan]

    def _operation(self, plan: Plan) -> str:
        match plan:
            case plans.Scan(computed_from=computed_from):
                return self.frame(computed_from) if computed_from else self._read(plan)
            case plans.Join():
                return join(self, plan)
            case plans.Concat():
                return concat(self, plan)
            case plans.Query():
                return self.frame(as_frame(self._engine, plan).plan)
        (source,) = plan.inputs
        frame, schema, printer = self.frame(source), self.schema(source), self.expressions(source)
        match plan:
            case plans.Select(columns=wanted):
                return frame + self._select(printer, expand(wanted, schema), list(schema))
            case plans.WithColumns(columns=wanted):
                return frame + self._with_columns(printer, expand(wanted, schema))
            case plans.Filter(predicate=Call("ne_missing", (removed, Lit(True)))):
                return f"{frame}.remove({self._conditions(printer, expand([removed], schema))})"
            case plans.Filter(predicate=predicate):
                return f"{frame}.filter({self._conditions(printer, expand([predicate], schema))})"
            case plans.Sort(keys=keys):
                return f"{frame}.sort({printer.sorting(expand_keys(keys, schema))})"
            case plans.Slice(offset=offset, length=length):
                return f"{frame}.head({length})" if not offset and length is not None else _slice(frame, offset, length)
            case plans.GroupBy():
                return frame + self._group_by(printer, plan, schema)
            case plans.Distinct(keys=keys, last=last):
                names = list(map(output_name, expand(keys, schema)))
                subset = [f"[{', '.join(map(column_name, names))}]"] * (names != list(schema))
                return f"{frame}.unique({arguments(*subset, keep='last' if last else 'first', maintain_order=True)})"
            case plans.RowIndex(name=name, offset=offset):
                return f"{frame}.with_row_index({literal(name)}{f', {offset}' * bool(offset)})"
            case plans.Explode(by_position=False):
                options = {"empty_as_null": plan.empty_as_null, "keep_nulls": plan.keep_nulls}
                return f"{frame}.explode({arguments(*map(printer.key, expand(plan.columns, schema)), **options)})"
            case plans.Guarded(condition=condition, rule=rule):
                self.code.add(f"check({frame}, {printer.value(condition)}, {literal(rule)})")
                return frame
        raise NotInPolarsError("It reshapes its table in a way that a script does not have.")

    def _conditions(self, printer: Expressions, conditions: Sequence[Expression]) -> str:
        return ", ".join(f"{printer.value(each)}" for each in conditions)

    def columns(self, printer: Expressions, wanted: Sequence[Expression]) -> str:
        """The arguments of a call that makes these columns. The last ones get their names from keywords, if they can."""
        items: list[str] = []
        takes_keywords = True
        for each in reversed(wanted):
            name = output_name(each)
            code = column_name(name) if _source_of(each) == name else f"{printer.value(each)}"
            if _source_of(each) == name or self.code.name_of(code) == name:
                takes_keywords = False
            elif takes_keywords := takes_keywords and is_identifier(name) and name != "self":
                code = f"{name}={code}"
            else:
                code = f"{code}.alias({literal(name)})"
            items.insert(0, code)
        return ", ".join(items)

    def _with_columns(self, printer: Expressions, wanted: Sequence[Expression]) -> str:
        changed = [each for each in wanted if _source_of(each) != output_name(each)]
        return f".with_columns({self.columns(printer, changed)})" if changed else ""

    def _select(self, printer: Expressions, wanted: Sequence[Expression], before: list[str]) -> str:
        """Says only what changes, where that is shorter than a list of all the columns."""
        names, sources = list(map(output_name, wanted)), list(map(_source_of, wanted))
        is_passed_on = [source is not None and source not in sources[:at] for at, source in enumerate(sources)]
        # The column whose place each one takes. A new column has none.
        places = [
            s if passed else n if n in before else None
            for s, n, passed in zip(sources, names, is_passed_on, strict=True)
        ]
        kept = [place for place in places if place is not None]
        dropped = [name for name in before if name not in kept]
        renamed = {place: name for place, name in zip(places, names, strict=True) if place not in (None, name)}
        computed = [each for each, passed in zip(wanted, is_passed_on, strict=True) if not passed]
        is_in_order = places[: len(kept)] == kept == [name for name in before if name in kept]
        untouched = len(wanted) - len(computed) - len(renamed)
        is_shorter = len(dropped) < untouched or (not dropped and not computed)
        if not (is_in_order and is_shorter and all(map(is_plain_name, before))) or (computed and renamed):
            return f".select({self.columns(printer, wanted)})"
        drop = f".drop({', '.join(map(literal, dropped))})" * bool(dropped)
        return self._with_columns(printer, computed) + drop + f".rename({literal(renamed)})" * bool(renamed)

    def _group_by(self, printer: Expressions, plan: plans.GroupBy, schema: Schema) -> str:
        keys = expand(plan.keys, schema)
        names = list(map(output_name, keys))
        totals = expand(plan.aggregations, {name: dtype for name, dtype in schema.items() if name not in names})
        if not keys:
            return f".select({self.columns(printer, totals)})"
        by = [
            column_name(name) if _source_of(key) == name else f"{printer.value(key)}.alias({literal(name)})"
            for key, name in zip(keys, names, strict=True)
        ]
        grouped = f".group_by({arguments(*by, maintain_order=plan.maintain_order or None)})"
        in_order = "" if plan.maintain_order else f".sort({', '.join(map(column_name, names))})"
        return f"{grouped}.agg({self.columns(printer, totals)}){in_order}"


def _slice(frame: str, offset: int, length: int | None) -> str:
    return f"{frame}.slice({offset}{f', {length}' * (length is not None)})" if offset else frame
