"""The calls that are printed from their recipes. Their plans would be long, or would hold for today's rows only."""

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from lite import dtypes
from lite.api.calls.recipes import Recipe
from lite.api.expressions.functions import lit
from lite.api.frames.lazyframe import LazyFrame
from lite.flow.polars.code import arguments, column_name, literal
from lite.flow.polars.joining import named_cast
from lite.flow.polars.values import Site
from lite.plan.expansion import expand
from lite.plan.expressions import Cast, Col, Expression, SortKey
from lite.plan.relations import Plan

if TYPE_CHECKING:
    from lite.flow.polars.frames import Frames


def _given(recipe: Recipe) -> dict[str, Any]:
    """The call's arguments by their names, with the defaults."""
    bound = inspect.signature(getattr(recipe.target, recipe.name)).bind(*recipe.args or (), **recipe.kwargs)
    bound.apply_defaults()
    return bound.arguments


def _names(names: list[str]) -> str:
    return f"[{', '.join(map(column_name, names))}]"


def _unpivot(frames: "Frames", plan: Plan, recipe: Recipe) -> str:
    source, given = recipe.target, _given(recipe)
    *index, variable, value = schema = frames.schema(plan)
    on = (
        [name for name in source.columns if name not in index]
        if given["on"] is None
        else source._resolve_columns(given["on"])
    )
    frame = frames.frame(source.plan)
    if not on:
        return f"{frame}.select({_names(index)}).clear().with_columns({literal({variable: None, value: None})})"
    site, printer = Site(frames.code, dtypes.Null), frames.expressions(source.plan)
    values = [printer.value(Col(name)) for name in on]
    columns = [
        literal(v.name)
        if v.dtype == schema[value] and column_name(v.name) == literal(v.name)
        else named_cast(site, v, schema[value])
        for v in values
    ]
    return f"{frame}.pipe(unpivot, [{', '.join(columns)}], index={_names(index)}, {arguments(variable_name=variable, value_name=value)})"


def _headings(frames: "Frames", source: LazyFrame, given: dict[str, Any]) -> str:
    """The values that become columns, as text and in their order."""
    frame, printer, on = frames.frame(source.plan), frames.expressions(source.plan), Col(given["on"])
    descending, text = given["descending"], Cast(on, dtypes.String)
    distinct = f"{frame}.select({printer.key(on)}).unique(maintain_order=True)"
    if given["order_by"] is not None:
        order = arguments("'__rank'", printer.key(on), descending=[descending, False], nulls_last=[True, False])
        rank = f"{printer.value(Col(given['order_by']))}.min().alias('__rank')"
        distinct = f"{frame}.group_by({printer.key(on)}).agg({rank}).sort({order})"
    elif given["order"] == "appearance":
        distinct += ".reverse()" * descending
    else:
        key: Expression = text if given["order"] == "text" else on
        distinct += f".sort({printer.sorting([SortKey(key, descending, descending)])})"
    if given["order_by"] is not None or frames.schema(source.plan)[given["on"]] != dtypes.String:
        distinct += f".select({printer.value(text)})"
    return frames.code.part(distinct, "headings", is_frame=True)


def _spread(frames: "Frames", plan: Plan, recipe: Recipe) -> str:
    source, given = recipe.target, _given(recipe)
    printer, text = frames.expressions(source.plan), Cast(Col(given["on"]), dtypes.String)
    if given["values"] is None:
        headings = _headings(frames, source, given)
    else:
        given["first"] = [source.select(lit(each).cast(dtypes.String)).item() for each in given["values"]]
        headings = "None"
    schema = frames.schema(source.plan)
    calculations = ", ".join(
        f"{literal(template)}: {printer.value(expand([expr.tree], schema)[0])}"
        for template, expr in given["calculations"].items()
    )
    options = arguments(
        first=list(given["first"]) or None,
        zeros=list(given["zeros"]) or None,
        by_heading=None if given["by_value"] else False,
    )
    listed = f"on={printer.value(text)}, headings={headings}, index={_names(list(given['index']))}"
    return f"{frames.frame(source.plan)}.pipe(pivot, {listed}, values={{{calculations}}}, {options})"


def _join_where(frames: "Frames", plan: Plan, recipe: Recipe) -> str:
    """Its plan is a filter over all pairs, of which Polars' own call computes only those that can match."""
    (pairs,) = plan.inputs if plan.inputs else plan.computed_from.inputs  # type: ignore[attr-defined]
    given, printer = _given(recipe), frames.expressions(pairs)
    left, right = frames.frame(recipe.target.plan), frames.frame(given["other"].lazy().plan)
    conditions = (f"{printer.value(each.tree)}" for each in given["predicates"])
    suffix = given["suffix"] if given["suffix"] != "_right" else None
    return f"{left}.pipe({arguments('join_where', right, *conditions, suffix=suffix)})"


def _join_asof(frames: "Frames", plan: Plan, recipe: Recipe) -> str:
    given = _given(recipe)
    left, right = recipe.target, given.pop("other").lazy()
    for name in ("left_on", "right_on"):
        given[name] = given["on"] or given[name]
    for name, side in (("by_left", left), ("by_right", right)):
        given[name] = side._resolve_columns(given["by"] or given[name]) or None
    options = {name: value for name, value in given.items() if name not in ("on", "by", "check_sortedness")}
    options["coalesce"] = given["coalesce"] and given["left_on"] == given["right_on"]
    options["suffix"] = given["suffix"] if given["suffix"] != "_right" else None
    return f"{frames.frame(left.plan)}.pipe({arguments('join_asof', frames.frame(right.plan), **options)})"


def _sample(frames: "Frames", plan: Plan, recipe: Recipe) -> str:
    given = {name: value for name, value in _given(recipe).items() if value is not False}
    return f"{frames.frame(recipe.target.plan)}.pipe({arguments('sample', **given)})"


def _unnest(frames: "Frames", plan: Plan, recipe: Recipe) -> str:
    given = _given(recipe)
    structs = recipe.target._resolve_columns(*given["columns"] or [dtypes.Struct])
    return f"{frames.frame(recipe.target.plan)}.unnest({arguments(*map(column_name, structs), separator=given['separator'])})"


RECIPES: dict[str, Callable[["Frames", Plan, Recipe], str]] = {
    "unpivot": _unpivot,
    "spread": _spread,
    "join_where": _join_where,
    "join_asof": _join_asof,
    "sample": _sample,
    "unnest": _unnest,
}
